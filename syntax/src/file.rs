//! Reads the files that a crate names.

use std::io::Read;
use std::path::Path;

use lazuli_hir::{Diagnostic, SourceMap};
use lazuli_ir::{FileId, Span};

use crate::Result;
use crate::limits::MAX_FILE_BYTES;

/// Reads a file, unless it is larger than [`MAX_FILE_BYTES`]. `cause` is the code that names it.
pub(crate) fn read_bytes(path: &Path, cause: Span) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = std::fs::File::open(path).and_then(|file| {
        bytes.reserve(file.metadata()?.len().min(MAX_FILE_BYTES) as usize + 1);
        file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)
    });
    match read {
        Ok(len) if len as u64 > MAX_FILE_BYTES => {
            let message = format!(
                "`{}` is larger than the limit of {} MiB",
                path.display(),
                MAX_FILE_BYTES >> 20
            );
            Err(Diagnostic::limit(cause, message).into())
        }
        Ok(_) => Ok(bytes),
        Err(error) => Err(unreadable(path, cause, &error)),
    }
}

/// Reads a source file into `sources`, unless it is larger than [`MAX_FILE_BYTES`].
/// A failure is reported at `cause`.
pub fn read_source<'s>(
    sources: &'s SourceMap,
    path: &Path,
    cause: Span,
) -> Result<(FileId, &'s str)> {
    let text = String::from_utf8(read_bytes(path, cause)?)
        .map_err(|error| unreadable(path, cause, &error))?;
    let file = sources.add(path, text);
    Ok((file, text_of(sources, file)))
}

pub(crate) fn text_of(sources: &SourceMap, file: FileId) -> &str {
    sources.file(file).and_then(|file| file.text()).unwrap_or_default()
}

fn unreadable(path: &Path, cause: Span, error: &dyn std::error::Error) -> Box<Diagnostic> {
    Diagnostic::error(cause, format!("cannot read `{}`: {error}", path.display())).into()
}
