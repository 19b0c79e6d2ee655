//! Goals whose proof never ends.

use itertools::Itertools;
use lazuli::{Cause, Head, ImplId, Infer, Predicate, PredicateKind, Sort};
use lazuli_hir::Diagnostic;

use super::chain;
use super::words::Words;

const MOST_STEPS: usize = 10;

/// A goal on the way down, and the impl that leads on from it.
type Step = (Predicate, Option<ImplId>);

/// Names the goal as it was written, and shows one round of its cycle or of its growth.
pub(super) fn overflow(
    words: Words<'_>,
    infer: &mut Infer<'_>,
    goal: Predicate,
    cause: Cause,
) -> Diagnostic {
    let blame = infer.blame(goal);
    let outer = chain::bounds(words, &blame).into_iter().rev();
    let path: Vec<Step> =
        outer.map(|step| (step.parent, step.impl_id)).chain([(blame.leaf, None)]).collect();
    let cycle = first_repeat(&path, |&(goal, _)| Some(subject(words, goal)));
    let mut diagnostic = match const_in_cycle(words, blame.leaf).filter(|_| blame.cycle) {
        Some(def) => {
            let message = format!("cycle detected when evaluating {}", words.item(def));
            Diagnostic::error(words.cx.span(def).or(cause.span), message).code("E0391")
        }
        None => {
            let message = format!("overflow evaluating {}", words.goal(path[0].0));
            Diagnostic::error(cause.span, message).code("E0275")
        }
    };
    let limit = words.cx.solver.options().recursion_limit;
    let raise = format!("if it does end, raise `#![recursion_limit = \"{limit}\"]`");
    diagnostic = if let Some(round) = cycle {
        diagnostic.note(format!("the proof runs in a cycle:\n{}", list(words, round)))
    } else if let Some(round) = first_repeat(&path, |&(_, id)| id) {
        let height = |step: &Step| words.cx.program.node(step.0).height;
        let grows = height(&path[path.len() - 1]) > height(&round[0]);
        let pattern =
            if grows { "the goal grows on each round" } else { "the proof repeats these steps" };
        diagnostic.note(format!("{pattern}:\n{}", list(words, round))).help(raise)
    } else {
        diagnostic.note(format!("the proof begins:\n{}", list(words, &path))).help(raise)
    };
    match chain::written_clause(words, &blame, cause) {
        Some(clause) => words.required_by(diagnostic, clause),
        None => diagnostic,
    }
}

/// What a goal is about. Two projection goals for one alias are one goal, whatever they expect.
fn subject(words: Words<'_>, goal: Predicate) -> lazuli::Term {
    match words.kind(goal) {
        PredicateKind::Projection(alias, _) => alias,
        _ => goal.term(),
    }
}

/// The named const that a goal evaluates.
fn const_in_cycle(words: Words<'_>, goal: Predicate) -> Option<lazuli::DefId> {
    match words.cx.program.head(subject(words, goal)) {
        Head::Alias(Sort::Const, id, _) => Some(id.0),
        _ => None,
    }
}

/// The steps from the first that recurs, by `key`, up to its recurrence.
fn first_repeat<K: PartialEq>(path: &[Step], key: impl Fn(&Step) -> Option<K>) -> Option<&[Step]> {
    (1..path.len()).find_map(|end| {
        let wanted = key(&path[end])?;
        let start = path[..end].iter().position(|step| key(step).as_ref() == Some(&wanted))?;
        Some(&path[start..=end])
    })
}

fn list(words: Words<'_>, steps: &[Step]) -> String {
    let show = |goal| match words.kind(goal) {
        PredicateKind::Projection(alias, _) => format!("the value of {}", words.quote(alias)),
        _ => words.quote(goal),
    };
    let needs = steps.iter().tuple_windows().take(MOST_STEPS).map(|(&(_, id), &(next, _))| {
        let by = id.map(|id| format!(", by {}", words.located_impl(id))).unwrap_or_default();
        format!("\n  needs {}{by}", show(next))
    });
    let rest = if steps.len() > MOST_STEPS + 1 { "\n  ..." } else { "" };
    format!("  {}{}{rest}", show(steps[0].0), needs.collect::<String>())
}
