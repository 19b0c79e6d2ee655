//! Finds the code of an expanded crate in the files that it was expanded from.
//!
//! rustc prints no locations, but code that no macro made has the same tokens in both.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::OnceLock;

use lazuli_hir::SourceMap;
use lazuli_hir::source::Origin;
use lazuli_ir::{FileId, Span};

/// How much of the expanded text around a span is compared, in bytes on each side.
const CONTEXT: usize = 4000;

/// The files that a crate was expanded from. They are read when a span is first looked for.
#[derive(Debug)]
pub(crate) struct ExpandedFrom {
    paths: Vec<PathBuf>,
    files: OnceLock<Vec<(FileId, Vec<Range<usize>>)>>,
}

/// A text and its tokens.
#[derive(Clone, Copy)]
struct Words<'a> {
    text: &'a str,
    ranges: &'a [Range<usize>],
}

impl ExpandedFrom {
    pub fn new(paths: Vec<PathBuf>) -> Self {
        Self { paths, files: OnceLock::new() }
    }

    fn files(&self, sources: &SourceMap) -> &[(FileId, Vec<Range<usize>>)] {
        self.files.get_or_init(|| {
            let here = std::env::current_dir().unwrap_or_default();
            let files = self
                .paths
                .iter()
                .map(|path| sources.add_lazy(path.strip_prefix(&here).unwrap_or(path)));
            files.map(|file| (file, tokens(text(sources, file)))).collect()
        })
    }
}

impl Origin for ExpandedFrom {
    fn locate(&self, sources: &SourceMap, span: Span) -> Option<Span> {
        let expanded = text(sources, span.file);
        let line_start = |at: usize| {
            expanded[..expanded.floor_char_boundary(at)].rfind('\n').map_or(0, |end| end + 1)
        };
        let base = line_start((span.start as usize).saturating_sub(CONTEXT));
        let window =
            expanded.get(base..expanded.floor_char_boundary(span.end as usize + CONTEXT))?;
        let ranges = tokens(window);
        let wanted = Words { text: window, ranges: &ranges };
        let first = ranges.partition_point(|range| base + range.end <= span.start as usize);
        let len = ranges
            .partition_point(|range| base + range.start < span.end as usize)
            .saturating_sub(first)
            .max(1);

        // The statement or item header around the span's start must be there, up to the span's end.
        let needed_before = (0..first)
            .rev()
            .take_while(|&at| !matches!(wanted.get(at), Some(";" | "{" | "}" | "]")))
            .count();
        let needed_after =
            (0..len).take_while(|&at| wanted.get(first + at) != Some("{")).count().max(1);
        let mut candidates = Vec::new();
        for (file, ranges) in self.files(sources) {
            let real = Words { text: text(sources, *file), ranges };
            for at in (0..ranges.len()).filter(|&at| real.get(at) == wanted.get(first)) {
                let before = (1..=first.min(at))
                    .take_while(|back| real.get(at - back) == wanted.get(first - back))
                    .count();
                let after = (0..ranges.len() - at)
                    .take_while(|on| real.get(at + on) == wanted.get(first + on))
                    .count();
                if before >= needed_before && after >= needed_after {
                    let end = ranges[at + after.min(len) - 1].end;
                    candidates.push((
                        before + after,
                        Span { file: *file, start: ranges[at].start as u32, end: end as u32 },
                    ));
                }
            }
        }
        let best =
            itertools::Itertools::max_set_by_key(candidates.into_iter(), |&(matched, _)| matched);
        const ENOUGH_TOKENS: usize = 4;
        match *best {
            [(matched, span)] if matched >= ENOUGH_TOKENS => Some(span),
            _ => None,
        }
    }
}

impl<'a> Words<'a> {
    fn get(self, index: usize) -> Option<&'a str> {
        self.text.get(self.ranges.get(index)?.clone())
    }
}

fn text(sources: &SourceMap, file: FileId) -> &str {
    sources.file(file).and_then(|file| file.text()).unwrap_or_default()
}

/// The tokens but commas, which rustc adds and drops at the ends of lists.
fn tokens(text: &str) -> Vec<Range<usize>> {
    let mut ranges = lazuli_syntax::token_ranges(text);
    ranges.retain(|range| &text[range.clone()] != ",");
    ranges
}
