//! Turning what the solver could not prove into diagnostics, with rustc's codes.

mod ambiguity;
mod bounds;
mod chain;
mod hints;
mod overflow;
mod regions;
pub(crate) mod words;

use itertools::Itertools;
use lazuli::{Answer, DefId, Infer, MaybeCause, Span, Ty, TypeError, TypeErrorKind, Unsolved};
use lazuli_hir::Diagnostic;

use crate::context::Cx;
pub(crate) use bounds::not_dyn_compatible;
pub use regions::{RegionOrigin, region_error};
use words::Words;

/// The diagnostic for an obligation that failed or stayed open, at the span of its cause.
/// `None` if it follows from an error that has been reported. `scope` names the parameters.
pub fn unsolved(
    cx: Cx<'_>,
    scope: impl Into<Option<DefId>>,
    infer: &mut Infer<'_>,
    unsolved: &Unsolved,
) -> Option<Diagnostic> {
    let (words, obligation) = (Words::new(cx, scope.into()), unsolved.obligation);
    let (goal, span) = (infer.resolve(obligation.predicate), obligation.cause.span);
    if cx.has_error(goal) {
        return None;
    }
    let outer_env = infer.env();
    infer.set_env(obligation.env);
    let diagnostic = match unsolved.answer {
        Answer::Yes => None,
        Answer::No => bounds::unmet(words, infer, goal, obligation.cause),
        Answer::Maybe(MaybeCause::Ambiguity) => {
            ambiguity::ambiguous(words, infer, goal, obligation.cause)
        }
        Answer::Maybe(MaybeCause::Overflow) => {
            Some(overflow::overflow(words, infer, goal, obligation.cause))
        }
        Answer::Maybe(cause) => Some(gave_up(words, goal, span, cause)),
    };
    infer.set_env(outer_env);
    diagnostic
}

/// The diagnostics for the obligations left by one round of solving. Ambiguity is reported once,
/// and only if nothing else went wrong, since anything else may have caused it.
pub fn all_unsolved(
    cx: Cx<'_>,
    scope: impl Into<Option<DefId>>,
    infer: &mut Infer<'_>,
    all: Vec<Unsolved>,
) -> Vec<Diagnostic> {
    let scope = scope.into();
    let (ambiguous, failed): (Vec<_>, Vec<_>) =
        all.iter().partition(|one| one.answer == Answer::Maybe(MaybeCause::Ambiguity));
    if failed.is_empty() {
        return ambiguous
            .iter()
            .find_map(|one| unsolved(cx, scope, infer, one))
            .into_iter()
            .collect();
    }
    let diagnostics = failed.iter().filter_map(|one| unsolved(cx, scope, infer, one));
    diagnostics.unique_by(|diagnostic| (diagnostic.span(), diagnostic.message.clone())).collect()
}

/// The diagnostic for two types that do not relate.
pub fn mismatch(
    cx: Cx<'_>,
    scope: impl Into<Option<DefId>>,
    infer: &mut Infer<'_>,
    span: Span,
    expected: Ty,
    found: Ty,
    error: &TypeError,
) -> Diagnostic {
    let words = Words::new(cx, scope.into());
    let (expected, found) = infer.resolve((expected, found));
    let diagnostic = Diagnostic::error(span, "mismatched types")
        .code("E0308")
        .label(words.expected_found(expected.term(), found.term()));
    let diagnostic = match error.kind {
        TypeErrorKind::Mismatch => diagnostic,
        TypeErrorKind::Cyclic => diagnostic.note("this would be a cyclic type of infinite size"),
        TypeErrorKind::Placeholder => diagnostic.note("one type is more general than the other"),
    };
    let differing = cx.program.mk_list(&[error.left, error.right]);
    let differing = infer.resolve(differing.term());
    hints::hidden_impls(words, infer, differing, diagnostic)
}

/// Sorts a crate's diagnostics, and drops repeats and those that rustc holds back after others.
pub fn in_source_order(mut all: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let has_code = |diagnostic: &Diagnostic, codes: &[&str]| {
        diagnostic.is_error() && diagnostic.code.is_some_and(|code| codes.contains(&code))
    };
    // Faulty impls bring ambiguities about.
    if all.iter().any(|one| has_code(one, &["E0119", "E0207", "E0751"])) {
        all.retain(|one| !has_code(one, &["E0283", "E0284"]));
    }
    // Leaks of private types are looked for only in a crate that is otherwise right.
    if all.iter().any(|one| one.is_error() && !has_code(one, &["E0446", "E0451"])) {
        all.retain(|one| !has_code(one, &["E0446", "E0451"]));
    }
    all.sort_by_key(|one| (one.span().file, one.span().start));
    all.into_iter().unique_by(|one| (one.primary.clone(), one.message.clone())).collect()
}

pub(crate) fn is_overflow(diagnostic: &Diagnostic) -> bool {
    diagnostic.code == Some("E0275")
}

/// The solver stopped for a reason that is no fault of the program.
fn gave_up(words: Words<'_>, goal: lazuli::Predicate, span: Span, cause: MaybeCause) -> Diagnostic {
    let goal = words.goal(goal);
    match cause {
        MaybeCause::Unknown(def) => {
            let unknown = words.unknown(def);
            Diagnostic::undecided(span, format!("cannot decide {goal}: {unknown}"))
                .secondary(words.cx.span(def), "it depends on this")
        }
        _ => Diagnostic::limit(span, format!("gave up on {goal}: {cause}")),
    }
}
