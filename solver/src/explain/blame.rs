//! Choosing the goal that an error should name.

use lazuli_ir::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::inspect::{Attempt, Inspection, MAX_GROWTH, Subgoal, has_grown};
use crate::answer::{Answer, MaybeCause};
use crate::arithmetic::EvalError;
use crate::infer::{Canonical, Infer};
use crate::obligation::{ClauseId, Origin};
use crate::rules::{Builtin, Source};

/// How far the goals beneath an overflow are followed.
const OVERFLOW_STEPS: usize = 12;

/// The innermost cause of a goal's not holding.
#[derive(Clone, Debug)]
pub struct Blame {
    /// The goal to report, normalized as far as it can be. For an overflow, the last one followed.
    pub leaf: Predicate,
    /// Its answer.
    pub answer: Answer,
    /// The goals that needed it, innermost first.
    pub chain: Vec<Required>,
    /// If the leaf is a projection goal, what its alias really is.
    pub found: Option<Term>,
    /// If the leaf is about a const expression, why that has no value.
    pub eval_error: Option<EvalError>,
    /// Whether the leaf repeats a goal of the chain.
    pub cycle: bool,
}

/// A step from a goal to one that it needs.
#[derive(Clone, Copy, Debug)]
pub struct Required {
    /// The outer goal.
    pub parent: Predicate,
    /// The impl that would have proven it.
    pub impl_id: Option<ImplId>,
    /// The where-clause that the inner goal is an instance of.
    pub clause: Option<ClauseId>,
}

impl Infer<'_> {
    /// Follows a goal that is No or Maybe down to its cause, for as long as one candidate is to blame.
    /// Unknowns beneath the goal itself are shown as new variables.
    pub fn blame(&mut self, predicate: impl Into<Predicate>) -> Blame {
        let mut goal = self.canonicalize(predicate.into().term());
        let (root, mut chain, mut seen) = (goal.clone(), Vec::new(), FxHashSet::default());
        let (mut steps, mut overflow_steps, mut growth) = (0, 0, 0);
        // Members of a cycle are not cached, so each step may solve all of it again. They share the fuel.
        self.refuel();
        loop {
            steps += 1;
            let mut node = self.inspect(&goal);
            // Rivals of which one overflows are ambiguous only as long as inference goes on.
            if node.answer == Answer::Maybe(MaybeCause::Ambiguity)
                && node.attempts.iter().any(|it| it.is_chosen && it.answer.is_limit())
            {
                node.answer = Answer::Maybe(MaybeCause::Overflow);
            }
            let cycle =
                !seen.insert(node.predicate) && node.attempts.iter().any(|it| !is_glue(it.source));
            overflow_steps += usize::from(node.answer.is_limit());
            // A goal that guessed its unknowns wrongly may hold, now that they are known.
            let is_done = cycle
                || node.answer.is_yes()
                || overflow_steps > OVERFLOW_STEPS
                || growth > MAX_GROWTH
                || self.fuel == 0
                || steps > self.solver.options.recursion_limit * 4 + 32;
            let Some((next, required)) = (!is_done).then(|| self.step_down(&goal, &node)).flatten()
            else {
                chain.reverse();
                let own = (goal.query == root.query).then_some(&root);
                let (leaf, found) = self.attach(own, (node.predicate, node.found));
                return Blame {
                    leaf,
                    answer: node.answer,
                    chain,
                    found,
                    eval_error: node.eval_error,
                    cycle,
                };
            };
            if let Some(required) = required {
                let parent =
                    self.attach((goal.query == root.query).then_some(&root), required.parent);
                chain.push(Required { parent, ..required });
            }
            growth += usize::from(has_grown(self.program, &goal, &next));
            goal = next;
        }
    }

    fn step_down(
        &mut self,
        goal: &Canonical,
        node: &Inspection,
    ) -> Option<(Canonical, Option<Required>)> {
        let program = self.program;
        if let Some(trait_goal) = self.failing_trait_goal(goal, node) {
            return Some((trait_goal, None));
        }
        // An alias that has a value is not at fault for the impls that do not apply.
        let attempts = node.attempts.iter().filter(|it| it.is_chosen || node.found.is_none());
        let mut suspects = attempts.filter_map(|it| Some((it, culprit(program, it, node.answer)?)));
        let is_rival = |it: &&Attempt| it.is_chosen && !it.answer.is_no();
        let (attempt, subgoal) = suspects.next()?;
        if !node.answer.is_limit()
            && (suspects.next().is_some() || node.attempts.iter().filter(is_rival).count() > 1)
        {
            return None;
        }
        let impl_id = if let Source::Impl(id) = attempt.source { Some(id) } else { None };
        let is_fn_ptr_bound = program
            .trait_id(subgoal.goal.query.goal.as_predicate())
            .is_some_and(|id| Some(id) == program.lang_trait(Lang::FnPtr));
        if impl_id.is_some_and(|id| program[id].do_not_recommend || is_fn_ptr_bound) {
            return None;
        }
        let clause = subgoal.origin.clause();
        let required = Required { parent: node.predicate, impl_id, clause };
        Some((
            subgoal.goal.clone(),
            (clause.is_some() || !is_glue(attempt.source)).then_some(required),
        ))
    }

    /// A projection fails first of all because its trait is not implemented.
    fn failing_trait_goal(&mut self, goal: &Canonical, node: &Inspection) -> Option<Canonical> {
        let program = self.program;
        let PredicateKind::Projection(alias, _) =
            program.predicate_kind(program.skip_binder(node.predicate))
        else {
            return None;
        };
        program
            .projection_trait_ref(alias)
            .filter(|_| node.answer.is_no() && node.found.is_none())?;
        let of_alias = |it: Predicate| {
            program.projection_trait_ref(program.args(it)[0]).map_or(it, Predicate::from)
        };
        self.within_query(goal, |infer| {
            let trait_goal = program.map_bound(goal.query.goal.as_predicate(), of_alias);
            infer
                .probe(|infer| infer.solve_goal(trait_goal))
                .is_err()
                .then(|| infer.canonicalize(trait_goal.term()))
        })
    }

    /// Brings terms of a query into the table: as the host's own variables if `own` is that query.
    fn attach<T: Foldable>(&mut self, own: Option<&Canonical>, value: T) -> T {
        let mut vars = FxHashMap::default();
        self.program.replace(value, Flags::INFER | Flags::PLACEHOLDER, |term, head| {
            own.and_then(|own| own.original(head)).or_else(|| match head {
                Head::Infer(kind, _) => {
                    Some(*vars.entry(term).or_insert_with(|| self.new_var(kind)))
                }
                _ => None,
            })
        })
    }
}

/// Whether a source only takes a goal apart, and so is not worth a line of its own.
fn is_glue(source: Source) -> bool {
    matches!(source, Source::Builtin(Builtin::Normalize | Builtin::Structural))
}

/// The goal beneath a candidate that accounts for `answer`.
///
/// It is never one from matching the header. Given `impl A for <Vec<()> as IntoIterator>::Item`,
/// what is wrong with `i32: A` is that goal, and not that the projection is no `i32`.
fn culprit<'a>(program: &Program, attempt: &'a Attempt, answer: Answer) -> Option<&'a Subgoal> {
    let is_alike = |other: Answer| match answer {
        Answer::Maybe(cause) if cause > MaybeCause::Ambiguity => {
            matches!(other, Answer::Maybe(it) if it > MaybeCause::Ambiguity)
        }
        _ => other == answer,
    };
    let is_blameless = |it: &Subgoal| it.origin == Origin::Relating && !is_glue(attempt.source);
    let is_header_mismatch = attempt.nested.iter().any(|it| is_blameless(it) && it.answer.is_no());
    if !is_alike(attempt.answer) || is_header_mismatch || !(attempt.is_chosen || answer.is_no()) {
        return None;
    }
    let failing = attempt
        .nested
        .iter()
        .filter(|it| is_alike(it.answer) && (answer.is_limit() || !is_blameless(it)));
    let is_sized = |it: &&Subgoal| {
        program
            .trait_id(it.goal.query.goal.as_predicate())
            .is_some_and(|id| Some(id) == program.lang_trait(Lang::Sized))
    };
    failing.min_by_key(|it| !answer.is_no() && is_sized(it))
}
