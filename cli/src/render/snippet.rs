//! A diagnostic as text, in the style of rustc.

use annotate_snippets::{AnnotationKind, Group, Renderer, Snippet};
use itertools::Itertools;
use lazuli::Span;
use lazuli_hir::{Diagnostic, Level, SourceMap};

/// What a level is called.
pub fn level_name(level: Level) -> &'static str {
    match level {
        Level::Error | Level::Limit => "error",
        Level::Warning => "warning",
        Level::Undecided => "undecided",
    }
}

/// `FILE:LINE:COLUMN: error[CODE]: message`
pub fn short(sources: &SourceMap, diagnostic: &Diagnostic) -> String {
    let place = sources.location(diagnostic.span()).map(|at| format!("{at}: ")).unwrap_or_default();
    let code = diagnostic.code.map(|code| format!("[{code}]")).unwrap_or_default();
    let label = &diagnostic.primary.message;
    let colon = if label.is_empty() { "" } else { ": " };
    let line = format!(
        "{place}{}{code}: {}{colon}{label}",
        level_name(diagnostic.level),
        diagnostic.message
    );
    line.replace('\n', " ")
}

pub fn plain(sources: &SourceMap, diagnostic: &Diagnostic) -> String {
    Renderer::plain().render(&[group(sources, diagnostic)])
}

pub fn styled(sources: &SourceMap, diagnostic: &Diagnostic) -> String {
    Renderer::styled().render(&[group(sources, diagnostic)])
}

fn group<'a>(sources: &'a SourceMap, diagnostic: &'a Diagnostic) -> Group<'a> {
    use annotate_snippets::Level as Style;
    let style = match diagnostic.level {
        Level::Error | Level::Limit => Style::ERROR,
        Level::Warning | Level::Undecided => Style::WARNING,
    };
    let title = style.with_name(level_name(diagnostic.level)).primary_title(&diagnostic.message);
    let title = diagnostic.code.into_iter().fold(title, |title, code| title.id(code));
    let secondary = diagnostic.secondary.iter().map(|label| (AnnotationKind::Context, label));
    let labels = [(AnnotationKind::Primary, &diagnostic.primary)].into_iter().chain(secondary);
    let labels =
        labels.map(|(kind, label)| (kind, sources.original(label.span), label.message.as_str()));
    let (placed, unplaced): (Vec<_>, Vec<_>) =
        labels.partition(|&(_, span, _)| sources.snippet(span).is_some());
    let files = placed.iter().map(|(_, span, _)| span.file).unique();
    let snippets = files.filter_map(|file| {
        snippet(
            sources,
            &placed.iter().copied().filter(|(_, span, _)| span.file == file).collect_vec(),
        )
    });
    let stray = unplaced
        .iter()
        .filter(|(kind, _, words)| *kind == AnnotationKind::Primary && !words.is_empty());
    let notes =
        stray.map(|&(_, _, words)| words).chain(diagnostic.notes.iter().map(String::as_str));
    Group::with_title(title)
        .elements(snippets)
        .elements(notes.map(|note| Style::NOTE.message(note)))
        .elements(diagnostic.helps.iter().map(|help| Style::HELP.message(help)))
}

/// The labels of one file, on just the lines from the first to the last of them.
fn snippet<'a>(
    sources: &'a SourceMap,
    labels: &[(AnnotationKind, Span, &'a str)],
) -> Option<Snippet<'a, annotate_snippets::Annotation<'a>>> {
    let whole = labels.iter().map(|&(_, span, _)| span).reduce(|a, b| a.to(b))?;
    let (file, first, last) = (
        sources.file(whole.file)?,
        sources.location(whole)?.line,
        sources.end_location(whole)?.line,
    );
    let (text, starts) = (file.text()?, file.line_starts());
    let (start, end) =
        (starts[first - 1] as usize, starts.get(last).map_or(text.len(), |&end| end as usize));
    let annotations = labels.iter().map(|&(kind, span, words)| {
        let range = span.start as usize - start..span.end as usize - start;
        kind.span(range).label(Some(words).filter(|words| !words.is_empty()))
    });
    Some(
        Snippet::source(&text[start..end])
            .line_start(first)
            .path(file.path().to_string_lossy())
            .annotations(annotations),
    )
}
