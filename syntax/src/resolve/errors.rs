//! The words of name errors.

use lazuli_hir::Diagnostic;
use lazuli_ir::Span;

use super::path::{Path, SegmentKind};
use super::res::Res;
use super::scopes::Import;

pub(super) fn private(path: &Path, index: usize, res: Res) -> Diagnostic {
    let segment = &path.segments[index];
    let message = format!("{} `{}` is private", res.description(), segment.name);
    Diagnostic::error(segment.span, message)
        .code("E0603")
        .label(format!("private {}", res.description()))
}

pub(super) fn ambiguous(path: &Path, index: usize) -> Diagnostic {
    let segment = &path.segments[index];
    Diagnostic::error(segment.span, format!("`{}` is ambiguous", segment.name))
        .code("E0659")
        .label("ambiguous name")
        .note("more than one glob import gives this name a meaning")
}

/// The segment at `index`, which is not the last, names no module or type.
pub(crate) fn unresolved_prefix(path: &Path, index: usize) -> Diagnostic {
    let segment = &path.segments[index];
    let message = match (segment.kind, index) {
        (kind, _)
            if kind != SegmentKind::Name
                && (path.global
                    || path.segments[..index]
                        .iter()
                        .any(|before| before.kind == SegmentKind::Name)
                    || kind != SegmentKind::Super) =>
        {
            format!("`{}` in paths can only be used in start position", segment.name)
        }
        (SegmentKind::Super, _) => "too many leading `super` keywords".to_owned(),
        (_, 0) => format!("cannot find type, module or crate `{}` in this scope", segment.name),
        _ => format!("cannot find `{}` in `{}`", segment.name, path.prefix(index)),
    };
    Diagnostic::error(segment.span, message).code("E0433").label("not found")
}

pub(super) fn unresolved_import(import: &Import, index: usize) -> Diagnostic {
    let path = &import.path;
    let is_keyword =
        path.segments.get(index).is_some_and(|segment| segment.kind != SegmentKind::Name);
    if is_keyword || index + 2 < path.segments.len() + usize::from(import.is_glob) {
        return unresolved_prefix(path, index);
    }
    let error =
        Diagnostic::error(import.span, format!("unresolved import `{}`", path.prefix(index + 1)))
            .code("E0432");
    match path.segments.get(index) {
        Some(segment) if index > 0 => {
            error.label(format!("no `{}` in `{}`", segment.name, path.prefix(index)))
        }
        _ => error,
    }
}

pub(super) fn from_trait(import: &Import) -> Diagnostic {
    Diagnostic::error(import.span, "`use` associated items of traits is unstable").code("E0658")
}

/// Reported at the later of two definitions.
pub(crate) fn duplicate(name: &str, code: &'static str, a: Span, b: Span) -> Diagnostic {
    let (earlier, later) = if a.is_none() || (!b.is_none() && a < b) { (a, b) } else { (b, a) };
    Diagnostic::error(later, format!("the name `{name}` is defined multiple times"))
        .code(code)
        .label(format!("`{name}` redefined here"))
        .secondary(earlier, format!("previous definition of `{name}` here"))
}
