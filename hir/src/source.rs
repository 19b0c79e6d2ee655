//! The source map: the path and text behind each [`FileId`], and line and column look-up.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use lazuli_ir::{FileId, Span};

/// Every source file of a run. It grows through `&self`, so it can be shared while loading.
#[derive(Debug, Default)]
pub struct SourceMap {
    files: boxcar::Vec<SourceFile>,
}

impl SourceMap {
    /// Adds a file whose text is at hand. A byte-order mark is dropped and CRLF becomes LF, as in
    /// rustc, so spans index [`SourceFile::text`], not the bytes on disk.
    pub fn add(&self, path: impl Into<PathBuf>, text: String) -> FileId {
        let file = SourceFile::new(path.into());
        file.text.get_or_init(|| Some(normalize(text)));
        FileId::new(self.files.push(file))
    }

    /// Adds a file that is read from disk only if its text is ever asked for.
    pub fn add_lazy(&self, path: impl Into<PathBuf>) -> FileId {
        FileId::new(self.files.push(SourceFile::new(path.into())))
    }

    /// Says that a file is generated, and how to find the code that it was generated from.
    pub fn set_origin(&self, id: FileId, origin: impl Origin + 'static) {
        if let Some(file) = self.file(id) {
            file.origin.get_or_init(|| Box::new(origin));
        }
    }

    /// The place to show the user: where generated code was written, if that can be found.
    pub fn original(&self, span: Span) -> Span {
        let origin = self.file(span.file).and_then(|file| file.origin.get());
        origin.and_then(|origin| origin.locate(self, span)).unwrap_or(span)
    }

    /// Whether a span is in generated code that the user's files do not have: in a macro's output.
    pub fn is_untraced(&self, span: Span) -> bool {
        let origin = self.file(span.file).and_then(|file| file.origin.get());
        origin.is_some_and(|origin| origin.locate(self, span).is_none())
    }

    /// The file with this id. Returns `None` for the file of [`Span::NONE`].
    pub fn file(&self, id: FileId) -> Option<&SourceFile> {
        self.files.get(id.index())
    }

    /// The text that `span` covers, if it has any.
    pub fn snippet(&self, span: Span) -> Option<&str> {
        self.file(span.file)?.text()?.get(span.start as usize..span.end as usize)
    }

    /// Where the [original](Self::original) of `span` starts, if its file can be read.
    pub fn location(&self, span: Span) -> Option<Location<'_>> {
        let span = self.original(span);
        self.file(span.file)?.location(span.start)
    }

    /// Where the [original](Self::original) of `span` ends, if its file can be read.
    pub fn end_location(&self, span: Span) -> Option<Location<'_>> {
        let span = self.original(span);
        self.file(span.file)?.location(span.end)
    }
}

/// Finds where the code of a generated file was written.
pub trait Origin: fmt::Debug + Send + Sync {
    /// The span in another file of `sources` that `span` was generated from.
    fn locate(&self, sources: &SourceMap, span: Span) -> Option<Span>;
}

/// One source file.
#[derive(Debug)]
pub struct SourceFile {
    path: PathBuf,
    text: OnceLock<Option<String>>,
    line_starts: OnceLock<Vec<u32>>,
    origin: OnceLock<Box<dyn Origin>>,
}

impl SourceFile {
    fn new(path: PathBuf) -> Self {
        Self { path, text: OnceLock::new(), line_starts: OnceLock::new(), origin: OnceLock::new() }
    }

    /// The path as it is shown to the user.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The text, or `None` if the file was added lazily and cannot be read.
    pub fn text(&self) -> Option<&str> {
        self.text.get_or_init(|| std::fs::read_to_string(&self.path).ok().map(normalize)).as_deref()
    }

    /// The offset at which each line starts.
    pub fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let breaks = self.text().unwrap_or_default().match_indices('\n');
            std::iter::once(0).chain(breaks.map(|(at, _)| at as u32 + 1)).collect()
        })
    }

    /// The line and column of a byte offset.
    pub fn location(&self, offset: u32) -> Option<Location<'_>> {
        let starts = self.line_starts();
        let line = starts.partition_point(|&start| start <= offset);
        let before = self.text()?.get(starts[line - 1] as usize..offset as usize)?;
        Some(Location { path: &self.path, line, column: before.chars().count() + 1 })
    }
}

/// A place in a file. Prints as `path:line:column`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location<'a> {
    /// The file's path.
    pub path: &'a Path,
    /// The line, from 1.
    pub line: usize,
    /// The column in characters, from 1.
    pub column: usize,
}

impl fmt::Display for Location<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.path.display(), self.line, self.column)
    }
}

fn normalize(mut text: String) -> String {
    const BYTE_ORDER_MARK: char = '\u{feff}';
    if text.starts_with(BYTE_ORDER_MARK) {
        text.remove(0);
    }
    if text.contains('\r') { text.replace("\r\n", "\n") } else { text }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_characters_of_the_normalized_text() {
        let sources = SourceMap::default();
        let file = sources.add("a.rs", "\u{feff}one\r\nü two".to_owned());
        let span = Span { file, start: 7, end: 10 };
        assert_eq!(sources.snippet(span), Some("two"));
        assert_eq!(sources.location(span).unwrap().to_string(), "a.rs:2:3");
        assert_eq!(sources.location(Span::NONE), None);
    }
}
