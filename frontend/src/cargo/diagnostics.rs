//! Passes on the errors that rustc found while it expanded the root crate.

use cargo_metadata::diagnostic::{self as rustc, DiagnosticLevel, DiagnosticSpan};
use lazuli_hir::{Diagnostic, SourceMap};
use lazuli_ir::Span;

use super::unit::Unit;

pub(super) fn expansion_errors(unit: &Unit, sources: &SourceMap) -> Vec<Diagnostic> {
    let said =
        unit.errors.lines().filter_map(|line| serde_json::from_str::<rustc::Diagnostic>(line).ok());
    let errors = said.filter(|said| {
        said.level == DiagnosticLevel::Error && !said.message.starts_with("aborting due to")
    });
    let mut errors: Vec<_> = errors.map(|error| convert(error, unit, sources)).collect();
    if errors.is_empty() && !unit.errors.is_empty() {
        errors.push(
            Diagnostic::undecided(Span::NONE, "rustc failed to expand the crate")
                .note(&unit.errors),
        );
    }
    errors
}

fn convert(error: rustc::Diagnostic, unit: &Unit, sources: &SourceMap) -> Diagnostic {
    let primary = error.spans.iter().find(|span| span.is_primary);
    let span = primary.and_then(|primary| span(primary, unit, sources)).unwrap_or(Span::NONE);
    let mut converted = Diagnostic::error(span, error.message)
        .label(primary.and_then(|primary| primary.label.clone()).unwrap_or_default());
    converted.code = error.code.map(|code| &*code.code.leak());
    for child in error.children.into_iter().filter(|child| child.spans.is_empty()) {
        converted = if child.level == DiagnosticLevel::Help {
            converted.help(child.message)
        } else {
            converted.note(child.message)
        };
    }
    converted
}

/// Goes by line and column, since rustc's byte offsets count carriage returns.
fn span(span: &DiagnosticSpan, unit: &Unit, sources: &SourceMap) -> Option<Span> {
    let (path, here) = (unit.folder.join(&span.file_name), std::env::current_dir().ok()?);
    let file = sources.add_lazy(path.strip_prefix(here).unwrap_or(&path));
    let source = sources.file(file)?;
    let offset = |line: usize, column: usize| {
        let start = *source.line_starts().get(line.checked_sub(1)?)?;
        let before = source.text()?[start as usize..].chars().take(column.checked_sub(1)?);
        Some(start + before.map(char::len_utf8).sum::<usize>() as u32)
    };
    Some(Span {
        file,
        start: offset(span.line_start, span.column_start)?,
        end: offset(span.line_end, span.column_end)?,
    })
}
