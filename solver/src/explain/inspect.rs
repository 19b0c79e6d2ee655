//! One step of a proof: a goal, its candidates, and the goals beneath each.

use lazuli_ir::*;

use crate::answer::{Answer, NoSolution};
use crate::arithmetic::EvalError;
use crate::infer::{Canonical, Infer};
use crate::obligation::Origin;
use crate::rules::{Builtin, Goal, Match, Source};

/// How many times a goal may grow on one path of an explanation. Each is solved anew with the whole
/// recursion limit, so that limit never ends a path that grows forever.
pub(super) const MAX_GROWTH: usize = 32;

/// Whether a goal is taller than the one that needs it.
pub(super) fn has_grown(program: &Program, from: &Canonical, to: &Canonical) -> bool {
    program.node(to.query.goal).height > program.node(from.query.goal).height
}

/// Its terms are those of the goal's query, so their variables are in no table.
pub(super) struct Inspection {
    pub predicate: Predicate,
    pub answer: Answer,
    pub attempts: Vec<Attempt>,
    /// What a projection goal's alias normalizes to.
    pub found: Option<Term>,
    pub eval_error: Option<EvalError>,
}

/// A candidate whose header matches.
pub(super) struct Attempt {
    pub source: Source,
    pub answer: Answer,
    pub is_chosen: bool,
    pub args: Terms,
    pub nested: Vec<Subgoal>,
}

pub(super) struct Subgoal {
    pub goal: Canonical,
    pub origin: Origin,
    pub answer: Answer,
}

impl<'s> Infer<'s> {
    pub(super) fn inspect(&mut self, canonical: &Canonical) -> Inspection {
        self.within_query(canonical, |infer| {
            let (program, goal) = (infer.program, canonical.query.goal.as_predicate());
            let answer = infer.answer_of(goal);
            let mut inspection = Inspection { predicate: goal, answer, attempts: Vec::new(), found: None, eval_error: None };
            let (start, universe) = (infer.nested.len(), infer.universe().next());
            let opened = infer.open_placeholders(goal);
            let normalized = infer.normalize_goal(opened);
            let pending: Vec<_> = infer.nested.drain(start..).collect();
            if pending.is_empty() {
                let is_own = |term| matches!(program.head(term), Head::Placeholder(_, own, _) if own == universe);
                inspection.predicate = program.for_all_where(infer.resolve(normalized), is_own);
                infer.inspect_rules(infer.resolve(normalized), &mut inspection);
            } else {
                inspection.attempts.extend(infer.attempt(Source::Builtin(Builtin::Normalize), |infer| {
                    infer.nested.extend(pending);
                    infer.emit(normalized, Origin::Condition);
                    Match::holds()
                }));
            }
            inspection
        })
    }

    fn answer_of(&mut self, goal: Predicate) -> Answer {
        self.probe(|infer| infer.solve_goal(goal)).into()
    }

    fn inspect_rules(&mut self, goal: Predicate, inspection: &mut Inspection) {
        let structural = Source::Builtin(Builtin::Structural);
        inspection.attempts = match self.program.predicate_kind(goal) {
            PredicateKind::Trait(_, args) if self.is_ty_var(args[0]) => Vec::new(),
            PredicateKind::Trait(trait_id, args) => {
                let goal = Goal { trait_id, args, alias: None, is_for_alias: false };
                let winners = self.winners(goal).iter().map(|it| it.source).collect();
                self.attempts(goal, winners, None)
            }
            PredicateKind::Projection(alias, term) if self.program.head(alias).is_untried() => {
                inspection.found = self.probe(|infer| infer.normalize_fully(alias)).ok();
                inspection.eval_error = self.value_of_expr(alias).and_then(Result::err);
                self.projection_attempts(alias, term)
            }
            PredicateKind::Projection(..) => Vec::new(),
            _ => Vec::from_iter(
                self.attempt(structural, |infer| Match::with(infer.apply_structural_rule(goal)?)),
            ),
        };
    }

    fn projection_attempts(&mut self, alias: Term, term: Term) -> Vec<Attempt> {
        match self.projection_goal(alias) {
            Some(goal) if self.is_ty_var(goal.args[0]) => Vec::new(),
            Some(goal) => {
                let winners =
                    self.value_winners(goal).ok().and_then(Result::ok).unwrap_or_default();
                self.attempts(goal, winners.iter().map(|it| it.source).collect(), Some(term))
            }
            None => Vec::from_iter(self.attempt(Source::Builtin(Builtin::Alias), |infer| {
                let matched = infer.match_alias(alias)?;
                Ok(infer.expect_value(matched, Some(term)))
            })),
        }
    }

    /// Every candidate, also those that a preferred one hides.
    fn attempts(
        &mut self,
        goal: Goal<'s>,
        winners: Vec<Source>,
        expected: Option<Term>,
    ) -> Vec<Attempt> {
        let mut sources = self.assumptions(goal);
        if !winners.contains(&Source::Unknowable) {
            sources.extend(self.definitions(goal));
        }
        let unlisted: Vec<_> = winners.iter().copied().filter(|it| !sources.contains(it)).collect();
        let attempt = |source| {
            let attempt = self.attempt(source, |infer| {
                let matched = infer.match_source(source, goal)?;
                Ok(infer.expect_value(matched, expected))
            });
            attempt.map(|attempt| Attempt { is_chosen: winners.contains(&source), ..attempt })
        };
        unlisted.into_iter().chain(sources).filter_map(attempt).collect()
    }

    /// Emits a goal for each alias in a value, and one that equates the value with the expected one.
    fn expect_value(&mut self, matched: Match, expected: Option<Term>) -> Match {
        let program = self.program;
        if let (Some(value), Some(expected)) = (matched.value, expected) {
            let value = program.replace(value, Flags::UNTRIED, |term, head| match head {
                Head::Dyn => Some(term),
                _ if program.has_escaping_vars(term) || !head.is_untried() => None,
                _ => {
                    let var = self.new_var(head.sort());
                    self.emit(program.mk_projection(term, var), Origin::Condition);
                    Some(var)
                }
            });
            self.emit(program.mk_equate(value, expected), Origin::Relating);
        }
        matched
    }

    fn attempt(
        &mut self,
        source: Source,
        rule: impl FnOnce(&mut Self) -> Result<Match, NoSolution>,
    ) -> Option<Attempt> {
        self.probe(|infer| {
            let start = infer.nested.len();
            let Match { certainty, args, .. } = rule(infer).ok()?;
            let emitted = infer.nested[start..].to_vec();
            let outcome = infer
                .solve_nested(start)
                .and_then(|it| infer.respond(certainty.max(it), None, &[]));
            let answer = Answer::from(outcome.map(|response| response.certainty));
            let is_plain_equation =
                |infer: &Self, goal| match infer.program.predicate_kind(infer.resolve(goal)) {
                    PredicateKind::Equate(a, b) => a == b,
                    _ => false,
                };
            let mut nested = Vec::new();
            for goal in emitted {
                if !is_plain_equation(infer, goal.predicate) {
                    let answer = infer.answer_of(goal.predicate);
                    nested.push(Subgoal {
                        goal: infer.canonicalize(goal.predicate.term()),
                        origin: goal.origin,
                        answer,
                    });
                }
            }
            Some(Attempt { source, answer, is_chosen: true, args: infer.resolve(args), nested })
        })
    }
}
