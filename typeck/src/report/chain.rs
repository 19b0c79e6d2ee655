//! The path from a goal as it was written down to the part of it that is to blame.

use lazuli::{Blame, Cause, ClauseId, Predicate, PredicateKind, Required};
use lazuli_hir::Diagnostic;

use super::words::{Words, count};

/// A longer chain is shown by its two ends.
const MOST_STEPS: usize = 8;

/// The steps of a chain that are bounds, innermost first. The rest only take types apart.
pub(super) fn bounds<'b>(words: Words<'_>, blame: &'b Blame) -> Vec<&'b Required> {
    let is_bound = |step: &&Required| {
        matches!(words.kind(step.parent), PredicateKind::Trait(..) | PredicateKind::Projection(..))
    };
    blame.chain.iter().filter(is_bound).collect()
}

/// The outermost bound on the way to the leaf: the one that the user's code asks for.
pub(super) fn written_goal(words: Words<'_>, blame: &Blame) -> Predicate {
    bounds(words, blame).last().map_or(blame.leaf, |step| step.parent)
}

/// The clause that asks for the written goal.
pub(super) fn written_clause(words: Words<'_>, blame: &Blame, cause: Cause) -> Option<ClauseId> {
    let outermost = blame.chain.iter().rev();
    let structural = outermost
        .take_while(|step| matches!(words.kind(step.parent), PredicateKind::WellFormed(_)));
    structural.filter_map(|step| step.clause).last().or(cause.required_by)
}

/// Adds the "required for" steps, with runs through one impl folded, and the demanding clause.
pub(super) fn explain(
    words: Words<'_>,
    blame: &Blame,
    cause: Cause,
    mut diagnostic: Diagnostic,
) -> Diagnostic {
    let steps = bounds(words, blame);
    let runs = steps.chunk_by(|a, b| a.impl_id.is_some() && a.impl_id == b.impl_id);
    let runs: Vec<_> = runs.collect();
    let hidden = MOST_STEPS / 2..runs.len().saturating_sub(MOST_STEPS / 2);
    for (position, run) in runs.iter().enumerate() {
        if hidden.len() < 2 || !hidden.contains(&position) {
            diagnostic = diagnostic.note(required_for(words, run));
        } else if position == hidden.start {
            let skipped = count(hidden.len(), "more step");
            diagnostic = diagnostic.note(format!("... {skipped}, which `lazuli explain` shows"));
        }
    }
    match written_clause(words, blame, cause) {
        Some(clause) => words.required_by(diagnostic, clause),
        None => diagnostic,
    }
}

fn required_for(words: Words<'_>, run: &[&Required]) -> String {
    let step = run[run.len() - 1];
    let goal = words.quote(step.parent);
    let Some(id) = step.impl_id else {
        let program = words.cx.program;
        let is_auto = program.trait_id(step.parent).is_some_and(|id| program[id].is_auto);
        return match program.self_ty(step.parent).filter(|_| is_auto) {
            Some(ty) => format!("required because it appears within {}", words.quote(ty)),
            None => format!("required for {goal}"),
        };
    };
    let times = if run.len() > 1 { format!(", {} times over", run.len()) } else { String::new() };
    format!("required for {goal} by {}{times}", words.located_impl(id))
}
