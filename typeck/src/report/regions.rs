//! Outlives relations that do not hold.

use lazuli::{DefId, Flags, Head, Param, Region, RegionError, Sort, Term};
use lazuli_hir::Diagnostic;

use super::words::Words;
use crate::context::Cx;

/// What demanded a relation between regions. It decides rustc's code.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RegionOrigin {
    /// This reference type must not outlive what it refers to.
    Reference(Term),
    /// This type must meet an outlives bound.
    TypeBound(Term),
    /// A bound between lifetimes, written or needed by an impl.
    RegionBound,
    /// One type must be a subtype of another.
    Subtyping,
}

/// Reports a missing relation at the place that demanded it, and labels both declarations.
pub fn region_error(
    cx: Cx<'_>,
    scope: impl Into<Option<DefId>>,
    error: &RegionError,
    origin: RegionOrigin,
) -> Diagnostic {
    let (words, span) = (Words::new(cx, scope.into()), error.cause.span);
    let (longer, shorter) = (error.longer, error.shorter.term());
    let is_placeholder = |term| cx.program.has(term, Flags::REGION_PLACEHOLDER);
    let is_on_type = matches!(origin, RegionOrigin::TypeBound(_))
        || cx.program.head(longer).sort() != Sort::Region;
    if (is_placeholder(longer) || is_placeholder(shorter)) && !is_on_type {
        let diagnostic = Diagnostic::error(span, "higher-ranked lifetime error")
            .label("this is required for every lifetime, but holds only for some");
        return if origin == RegionOrigin::Subtyping {
            diagnostic.code("E0308")
        } else {
            diagnostic
        };
    }
    let is_anonymous = |term| {
        is_placeholder(term) || declaration(words, term).is_some_and(|param| param.name == "'_")
    };
    let (code, message) = match origin {
        _ if cx.program.head(longer).sort() != Sort::Region => {
            let code = match error.shorter {
                Region::STATIC => "E0310",
                _ if is_anonymous(shorter) => "E0311",
                _ => "E0309",
            };
            (code, format!("the type {} may not live long enough", words.quote(longer)))
        }
        RegionOrigin::Reference(ty) => {
            let ty = words.quote(ty);
            ("E0491", format!("in type {ty}, the reference outlives the data it refers to"))
        }
        RegionOrigin::TypeBound(ty) => {
            let ty = words.quote(ty);
            ("E0477", format!("the type {ty} does not fulfill the required lifetime"))
        }
        RegionOrigin::RegionBound => ("E0478", "lifetime bound not satisfied".to_owned()),
        RegionOrigin::Subtyping => ("E0308", "mismatched lifetimes".to_owned()),
    };
    let label =
        format!("this requires {} to outlive {}", words.quote(longer), words.quote(shorter));
    let mut diagnostic = Diagnostic::error(span, message).code(code).label(label);
    for term in [longer, shorter] {
        if let Some(param) = declaration(words, term) {
            diagnostic =
                diagnostic.secondary(param.span, format!("`{}` is declared here", param.name));
        }
    }
    if let Some(clause) = error.cause.required_by {
        diagnostic = words.required_by(diagnostic, clause);
    }
    if is_anonymous(longer) || is_anonymous(shorter) {
        return diagnostic;
    }
    let missing = cx.program.mk_outlives(longer, error.shorter);
    diagnostic.help(format!("consider adding the bound {}", words.quote(missing)))
}

fn declaration<'a>(words: Words<'a>, term: Term) -> Option<&'a Param> {
    let Head::Param(_, index) = words.cx.program.head(term) else { return None };
    words.cx.program.param(words.scope?, index)
}
