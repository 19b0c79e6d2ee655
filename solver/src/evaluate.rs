//! Solving goals: in the table where that is cheap, and otherwise as a cached query.

use std::sync::atomic::Ordering;

use lazuli_ir::*;

use crate::answer::{Answer, Certainty, MaybeCause, NoSolution, Outcome};
use crate::elaborate::is_coinductive;
use crate::infer::{Canonical, Infer};
use crate::obligation::{Cause, Nested, Obligation, Origin};
use crate::response::{QueryResult, Response};
use crate::search::Step;
use crate::solver::Solver;

/// How many rounds over a list of goals may prove none of them before that counts as overflow.
const IDLE_ROUNDS: u32 = 8;

/// The fuel that a goal takes once the search has met the recursion limit. One that branches
/// forever then ends soon, as the overflow that it is.
const OVERFLOWED_COST: u64 = 32;

/// How many times the whole of the fuel lets a search run into the limit, or into a cycle that
/// proves nothing. Such answers are seldom cached, so the search can take exponential time.
const DEAD_ENDS: u64 = 4_000;

impl Solver<'_> {
    /// Whether a predicate without variables holds in `env`, region constraints aside.
    pub fn prove(&self, env: Env, predicate: impl Into<Predicate>) -> Answer {
        self.infer(env).evaluate(predicate)
    }
}

impl Infer<'_> {
    /// Solves a goal as far as is possible now. Unless the answer is No, the table keeps the
    /// bindings and region constraints that it leads to.
    pub fn evaluate(&mut self, predicate: impl Into<Predicate>) -> Answer {
        self.evaluate_obligation(self.obligation(Cause::default(), predicate))
    }

    /// As [`Infer::evaluate`], in the obligation's environment. Constraints carry its cause.
    pub fn evaluate_obligation(&mut self, obligation: Obligation) -> Answer {
        let env = self.env();
        self.set_env(obligation.env);
        let solve =
            |infer: &mut Self| infer.commit_if_ok(|infer| infer.solve_goal(obligation.predicate));
        let (outcome, _) = self.for_host(obligation.cause, solve);
        self.set_env(env);
        outcome.into()
    }

    /// Whether a goal is anything but No. Leaves no trace.
    pub fn may_hold(&mut self, predicate: impl Into<Predicate>) -> bool {
        !self.probe(|infer| infer.evaluate(predicate)).is_no()
    }

    /// Whether a goal is Yes. Leaves no trace.
    pub fn must_hold(&mut self, predicate: impl Into<Predicate>) -> bool {
        self.probe(|infer| infer.evaluate(predicate)).is_yes()
    }

    /// Solves a goal and those that it leads to. After No, the caller must roll the table back.
    pub(crate) fn solve_goal(&mut self, goal: Predicate) -> Outcome {
        let goal = self.resolve(goal);
        if let Some(certainty) = self.plain_answer(goal) {
            return Ok(certainty);
        }
        if let Some(cause) = self.spend_fuel() {
            return Ok(Certainty::Maybe(cause));
        }
        if let Head::Trait(_) = self.program.head(goal)
            && !goal.term().may_have(Flags::UNTRIED)
        {
            return self.solve_as_query(goal);
        }
        if self.scope.inline_depth as usize > self.solver.options.recursion_limit.max(32) {
            return Ok(Certainty::OVERFLOW);
        }
        let start = self.nested.len();
        self.scope.inline_depth += 1;
        let mut certainty = self.reduce(goal)?;
        if self.nested.len() > start && !certainty.is_limit() {
            certainty = certainty.max(with_stack(|| self.solve_nested(start))?);
        }
        self.nested.truncate(start);
        self.scope.inline_depth -= 1;
        Ok(certainty)
    }

    /// Solves the goals emitted since the `start`th, in rounds, and leaves those that are Maybe.
    /// It goes on past a Maybe, as a later goal can be No or can bind the variable.
    pub(crate) fn solve_nested(&mut self, start: usize) -> Outcome {
        let mut idle_rounds = 0;
        while idle_rounds < IDLE_ROUNDS {
            let (end, mut kept) = (self.nested.len(), start);
            let (mut certainty, mut has_run) = (Certainty::Yes, false);
            for index in start..end {
                let goal = self.nested[index];
                let predicate = self.resolve(goal.predicate);
                let answer = match goal.stalled {
                    Some(cause) if predicate == goal.predicate => Certainty::Maybe(cause),
                    _ => {
                        has_run = true;
                        self.solve_goal(predicate)?
                    }
                };
                if let Certainty::Maybe(cause) = answer {
                    self.nested[kept] = Nested { predicate, stalled: Some(cause), ..goal };
                    (kept, certainty) = (kept + 1, certainty.max(answer));
                }
            }
            self.nested.truncate(kept);
            if kept == start || !has_run {
                return Ok(certainty);
            }
            idle_rounds += u32::from(kept == end);
        }
        Ok(Certainty::OVERFLOW)
    }

    /// Answers a goal, or replaces it with the goals that it emits.
    fn reduce(&mut self, goal: Predicate) -> Outcome {
        let start = self.nested.len();
        let normalized = self.normalize_goal(goal);
        if self.nested.len() > start {
            // Some alias is not known yet. Its goal and this one inform each other.
            let certainty = self.solve_nested(start)?;
            self.emit(normalized, Origin::Condition);
            // It may fail whatever an endless alias is, unless that alias is still in it.
            let is_stuck = certainty.is_limit() && normalized == goal;
            return Ok(if is_stuck { certainty } else { Certainty::Yes });
        }
        if normalized != goal
            && let Some(certainty) = self.plain_answer(normalized)
        {
            return Ok(certainty);
        }
        match self.program.predicate_kind(normalized) {
            PredicateKind::Trait(..) | PredicateKind::ForAll | PredicateKind::WellFormed(_) => {
                self.solve_as_query(normalized)
            }
            PredicateKind::Projection(alias, term) => self.project(alias, term, Some(normalized)),
            _ => self.apply_structural_rule(normalized),
        }
    }

    pub(crate) fn solve_as_query(&mut self, goal: Predicate) -> Outcome {
        let canonical = self.canonicalize(goal.term());
        let response = self.solve_query(&canonical)?;
        self.apply(&canonical, response)?;
        Ok(response.certainty)
    }

    /// The answer to a query: from a cache, from a cycle, or by the rules.
    pub(crate) fn solve_query(&mut self, canonical: &Canonical) -> QueryResult {
        let (program, goal) = (self.program, canonical.query.goal);
        self.note_read(canonical.query);
        if let Some(result) = self.graph.enter(canonical.query, || step_from(program, goal)) {
            self.stats.cache_hits += 1;
            if result.is_ok_and(|it| it.certainty == Certainty::OVERFLOW) {
                self.fuel = self.fuel.saturating_sub(self.solver.options.fuel / DEAD_ENDS);
            }
            return result;
        }
        self.solve_entered(canonical)
    }

    #[inline(never)]
    fn solve_entered(&mut self, canonical: &Canonical) -> QueryResult {
        let (program, goal) = (self.program, canonical.query.goal);
        let _span = tracing::debug_span!("goal", goal = %program.show(goal)).entered();
        loop {
            self.stats.goals += 1;
            let result = match self.spend_fuel() {
                Some(cause) => Ok(Response::bare(Certainty::Maybe(cause))),
                None => {
                    with_stack(|| self.within_query(canonical, |infer| infer.apply_rules(goal)))
                }
            };
            if let Some(result) = self.graph.finish(result) {
                tracing::debug!(answer = ?Answer::from(result.map(|response| response.certainty)));
                return result;
            }
        }
    }

    /// Solves the goal of the current query.
    fn apply_rules(&mut self, goal: Term) -> QueryResult {
        let node = self.program.node(goal);
        if usize::from(node.height) > self.solver.options.max_type_height {
            return Ok(Response::bare(Certainty::Maybe(MaybeCause::TypeSize)));
        }
        if node.head.is_untried() {
            self.stats.aliases_normalized += 1;
            return self.select_value(goal);
        }
        let start = self.nested.len();
        let mut goal = goal.as_predicate();
        if matches!(node.head, Head::ForAll) {
            goal = self.open_placeholders(goal);
            goal = self.normalize_goal(goal);
        }
        let certainty = match self.program.predicate_kind(goal) {
            _ if self.nested.len() > start => self.emit_condition(goal),
            PredicateKind::Trait(id, args) => return self.select_trait(id, args),
            PredicateKind::Projection(alias, term) => self.project(alias, term, None)?,
            _ => self.apply_structural_rule(goal)?,
        };
        let certainty = certainty.max(self.solve_nested(start)?);
        self.respond(certainty, None, &[])
    }

    fn emit_condition(&mut self, goal: Predicate) -> Certainty {
        self.emit(goal, Origin::Condition);
        Certainty::Yes
    }

    /// `alias` normalizes to `term`. The alias is normalized on its own, as the expected term must
    /// never choose the impl. If that leaves work to do and `goal` is given, `goal` becomes a query
    /// so that the work is cached.
    fn project(&mut self, alias: Term, term: Term, goal: Option<Predicate>) -> Outcome {
        if !self.program.head(alias).is_untried() {
            return self.relate_for_goal(alias, Variance::Invariant, term);
        }
        let canonical = self.canonicalize(alias);
        let response = self.solve_query(&canonical)?;
        let leaves_work = response.nested != List::EMPTY
            || response.result.is_some_and(|value| self.program.has(value, Flags::UNTRIED));
        if let Some(goal) = goal.filter(|_| leaves_work) {
            return self.solve_as_query(goal);
        }
        if let Some(value) = self.apply(&canonical, response)? {
            let relate = |infer: &mut Self| infer.relate_for_goal(value, Variance::Invariant, term);
            // The value of an alias that meets a limit can refute the goal, but infers nothing.
            if response.certainty.is_limit() { self.probe(relate) } else { relate(self) }?;
        }
        Ok(response.certainty)
    }

    #[inline]
    fn spend_fuel(&mut self) -> Option<MaybeCause> {
        let is_cancelled =
            self.solver.options.cancel.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed));
        let has_overflowed = self.graph.has_overflowed();
        if self.fuel > 0 && !is_cancelled {
            self.fuel = self.fuel.saturating_sub(if has_overflowed { OVERFLOWED_COST } else { 1 });
            return None;
        }
        self.graph.mark_volatile();
        self.stats.goals_given_up += 1;
        Some(match (is_cancelled, has_overflowed) {
            (true, _) => MaybeCause::Cancelled,
            (false, true) => MaybeCause::Overflow,
            (false, false) => MaybeCause::Fuel,
        })
    }

    /// Solves the goals that `emit` emits, and leaves no trace.
    pub(crate) fn try_goals(
        &mut self,
        emit: impl FnOnce(&mut Self) -> Result<(), NoSolution>,
    ) -> Outcome {
        self.probe(|infer| {
            let start = infer.nested.len();
            emit(infer)?;
            infer.solve_nested(start)
        })
    }
}

/// The one table of which cycles hold.
fn step_from(program: &Program, goal: Term) -> Step {
    match program.head(program.skip_binder(goal.as_predicate())) {
        Head::Trait(id) if is_coinductive(program, id) => Step::Productive,
        Head::Alias(..) | Head::Expr(..) | Head::Projection => Step::Neutral,
        _ => Step::Inductive,
    }
}
