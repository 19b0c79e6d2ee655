//! Replacing aliases by what they stand for: one alias, a type's head, or a whole value.
//!
//! The two strategies differ only here. The eager one normalizes all of every value as it is made.
//! The lazy one leaves the host's values alone, and in a goal it skips the arguments that no rule
//! has to look at. Whatever it skips is normalized if it is related later.

use lazuli_ir::*;

use crate::answer::{Answer, Certainty};
use crate::elaborate::is_coinductive;
use crate::infer::Infer;
use crate::obligation::{Cause, Obligation, Origin};
use crate::options::Strategy;
use crate::solver::Solver;

/// How much of a term is normalized.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Reach {
    /// All but the arguments of `?Sized` parameters. Any other argument is needed in the end,
    /// if only to prove that it is `Sized`, and equal goals share more when it is normalized first.
    Needed,
    /// All of it.
    Deep,
}

impl Solver<'_> {
    /// A term without variables, with all its aliases normalized. Region constraints are dropped.
    /// The error is the answer of an alias that could not be.
    pub fn normalize<T: Foldable>(&self, env: Env, value: T) -> Result<T, Answer> {
        let mut infer = self.infer(env);
        infer.ignore_regions();
        let (result, _) = infer.for_host(Cause::default(), |infer| infer.normalize_fully(value));
        result
    }
}

impl Infer<'_> {
    /// What a host calls on each value that it has instantiated: [`Infer::normalize_deep`] under
    /// the eager strategy, and almost always nothing under the lazy one.
    pub fn normalize<T: Foldable>(&mut self, cause: Cause, value: T) -> (T, Vec<Obligation>) {
        let mut is_needed = self.solver.options.strategy == Strategy::Eager;
        let value = value.map_terms(&mut |term| {
            is_needed = is_needed || self.cannot_wait(term);
            term
        });
        if is_needed { self.normalize_deep(cause, value) } else { (value, Vec::new()) }
    }

    /// No variable can stand in for an alias that mentions bound variables. So if relating found an
    /// inference variable to occur in one, it could not leave that for later.
    #[inline]
    fn cannot_wait(&self, term: Term) -> bool {
        let program = self.program;
        let is_stuck = |alias, head: Head| {
            head.is_untried()
                && program.has_escaping_vars(alias)
                && program.has(alias, Flags::TY_INFER)
        };
        term.may_have(Flags::UNTRIED)
            && program.has(term, Flags::BOUND)
            && !program.head(term).is_predicate()
            && program.find(term, Flags::UNTRIED, is_stuck).is_some()
    }

    /// Normalizes every untried alias. One that is ambiguous or fails becomes a variable and an
    /// obligation, or stays as it is if it mentions bound variables.
    pub fn normalize_deep<T: Foldable>(&mut self, cause: Cause, value: T) -> (T, Vec<Obligation>) {
        self.for_host(cause, |infer| infer.normalize_to(Reach::Deep, value))
    }

    /// Resolves and normalizes a term until its head can be looked at.
    pub fn normalize_head<T: Interned>(&mut self, cause: Cause, term: T) -> (T, Vec<Obligation>) {
        let term = self.resolve_head(term);
        if !self.program.head(term).is_untried() {
            return (term, Vec::new());
        }
        self.for_host(cause, |infer| infer.normalize_to(infer.reach(), term))
    }

    /// Normalizes rigid aliases too, as is needed once their parameters have been substituted or
    /// more may be revealed. The alternative is to [unnormalize](Program::unnormalize) before storing.
    pub fn renormalize<T: Foldable>(&mut self, cause: Cause, value: T) -> (T, Vec<Obligation>) {
        let value = self.resolve(value);
        self.for_host(cause, |infer| {
            let mut normalizer = Normalizer { infer, forces_rigid: true, memo: Memo::default() };
            value.map_terms(&mut |term| normalizer.term(term, Reach::Deep))
        })
    }

    /// How much the rules normalize. Coherence looks at everything, to see what could be local.
    #[inline]
    pub(crate) fn reach(&self) -> Reach {
        let is_lazy = self.solver.options.strategy == Strategy::Lazy && !self.in_coherence();
        if is_lazy { Reach::Needed } else { Reach::Deep }
    }

    /// Normalizes a value, and emits a goal for each alias that could not be.
    #[inline]
    pub(crate) fn normalize_to<T: Foldable>(&mut self, reach: Reach, value: T) -> T {
        self.resolve(value).map_terms(&mut |term| match term.may_have(Flags::UNTRIED) {
            true => Normalizer { infer: self, forces_rigid: false, memo: Memo::default() }
                .term(term, reach),
            false => term,
        })
    }

    /// Normalizes deeply and solves the goals that it takes. Failing leaves no trace.
    pub(crate) fn normalize_fully<T: Foldable>(&mut self, value: T) -> Result<T, Answer> {
        self.commit_if_ok(|infer| {
            let start = infer.nested.len();
            let value = infer.normalize_to(Reach::Deep, value);
            match infer.solve_nested(start) {
                Ok(Certainty::Yes) => Ok(infer.resolve(value)),
                outcome => Err(outcome.into()),
            }
        })
    }

    /// Normalizes as much of a resolved goal as its rules need.
    #[inline]
    pub(crate) fn normalize_goal(&mut self, goal: Predicate) -> Predicate {
        let program = self.program;
        if !goal.term().may_have(Flags::UNTRIED) {
            return goal;
        }
        let reach = match program.head(program.skip_binder(goal)) {
            // The aliases must be checked as written, or are left to relating.
            Head::WellFormed | Head::All | Head::Equate | Head::Subtype => return goal,
            // Region checking compares types as they are spelt, and so does finding a cycle.
            Head::Outlives => Reach::Deep,
            Head::Trait(id)
                if is_coinductive(program, id) && program.lang_trait(Lang::Sized) != Some(id) =>
            {
                Reach::Deep
            }
            _ => self.reach(),
        };
        self.normalize_to(reach, goal)
    }
}

struct Normalizer<'a, 's> {
    infer: &'a mut Infer<'s>,
    /// Whether rigid aliases are normalized too.
    forces_rigid: bool,
    memo: Memo<(Term, Reach), Term>,
}

impl Normalizer<'_, '_> {
    #[inline]
    fn term(&mut self, term: Term, reach: Reach) -> Term {
        let has_work = term.may_have(Flags::UNTRIED)
            || self.forces_rigid && self.infer.program.has(term, Flags::RIGID);
        if has_work { self.memoized(term, reach) } else { term }
    }

    fn memoized(&mut self, term: Term, reach: Reach) -> Term {
        let node = self.infer.program.node(term);
        self.memo.get(&(term, reach)).unwrap_or_else(|| {
            let normalized = node.descend(|| self.term_with_aliases(term, node, reach));
            self.memo.insert((term, reach), normalized)
        })
    }

    fn term_with_aliases(&mut self, term: Term, node: &Node, reach: Reach) -> Term {
        let program = self.infer.program;
        match (node.head, node.args()) {
            (Head::Projection, &[alias, value]) => {
                let parts = [self.args(alias, reach), self.term(value, reach)];
                if parts == [alias, value] { term } else { program.mk(node.head, &parts) }
            }
            (Head::Expr(Op::If, _), &[condition, then, otherwise]) => {
                let condition = self.term(condition, reach);
                match program.const_value(condition.as_const()) {
                    Some(truth) => self.term(if truth == 0 { otherwise } else { then }, reach),
                    None => self.alias(term, reach),
                }
            }
            (head, _) if head.is_untried() => self.alias(term, reach),
            (head, _) if head.rigidity().is_some() && self.forces_rigid => {
                self.alias(program.mk(head.with_rigidity(Rigidity::Untried), node.args()), reach)
            }
            (head, _) => {
                let normalized = self.args(term, reach);
                if head.is_binder() && normalized != term {
                    program.renumber(normalized)
                } else {
                    normalized
                }
            }
        }
    }

    fn args(&mut self, term: Term, reach: Reach) -> Term {
        let (program, facts) = (self.infer.program, &self.infer.solver.facts);
        let (node, mut index) = (program.node(term), 0);
        program.map_node(node, |arg| {
            index += 1;
            // Normalizing an argument that has variables could bind or constrain them.
            let is_skipped = arg.may_have(Flags::UNTRIED)
                && !arg.may_have(Flags::INFER | Flags::PLACEHOLDER)
                && reach == Reach::Needed
                && !self.forces_rigid
                && node
                    .head
                    .def()
                    .is_some_and(|def| facts.signature(def).is_maybe_unsized(index - 1))
                && !program.has_escaping_vars(arg);
            if is_skipped { arg } else { self.term(arg, reach) }
        })
    }

    fn alias(&mut self, alias: Term, reach: Reach) -> Term {
        let alias = self.args(alias, self.infer.reach());
        if self.infer.program.has_escaping_vars(alias) {
            self.infer.normalize_alias_under_binder(alias)
        } else {
            self.infer.normalize_alias(alias, reach)
        }
    }
}

impl Infer<'_> {
    /// What an alias with normalized arguments stands for, or else a variable with a pending goal.
    fn normalize_alias(&mut self, alias: Term, reach: Reach) -> Term {
        let (program, canonical) = (self.program, self.canonicalize(alias));
        let response =
            self.solve_query(&canonical).ok().filter(|response| response.result.is_some());
        let is_enough = |value| reach == Reach::Needed || !program.has(value, Flags::UNTRIED);
        if let Some(response) = response
            && (response.certainty, response.nested) == (Certainty::Yes, List::EMPTY)
            && response.result.is_some_and(is_enough)
            && let Ok(Some(value)) = self.apply(&canonical, response)
        {
            return value;
        }
        // A variable is never bound to an untried alias, so this also normalizes what was skipped.
        let var = self.new_var(program.head(alias).sort());
        let goal = program.mk_projection(alias, var);
        if response.is_none()
            || self.commit_if_ok(|infer| infer.solve_goal(goal)) != Ok(Certainty::Yes)
        {
            self.emit(goal, Origin::Relating);
        }
        self.resolve(var)
    }

    /// Normalizes with placeholders for the bound variables, and puts those back. No variable can
    /// stand in for such an alias, so one whose value is not known stays until its binder is opened.
    fn normalize_alias_under_binder(&mut self, alias: Term) -> Term {
        let (program, universe) = (self.program, self.new_universe());
        let mut bound = smallvec::SmallVec::<(BinderDepth, BoundVar), 4>::new();
        let opened = program.replace_escaping_vars(alias, |sort, depth, var| {
            program.mk_placeholder(
                sort,
                universe,
                BoundVar::new(position_or_push(&mut bound, (depth, var))),
            )
        });
        let attempt = self.commit_if_ok(|infer| {
            let start = infer.nested.len();
            let value = infer.normalize_to(Reach::Deep, opened);
            let (outcome, value) = (infer.solve_nested(start), infer.resolve(value));
            let is_own_var =
                |var, head| matches!(head, Head::Infer(..)) && infer.universe_of(var) >= universe;
            let is_known = || program.find(value, Flags::INFER, is_own_var).is_none();
            match outcome {
                Ok(Certainty::Yes) => Ok(value),
                Ok(Certainty::AMBIGUOUS) if is_known() => Ok(value),
                outcome => Err(outcome),
            }
        });
        let restore = |term| match program.head(term) {
            Head::Placeholder(_, own, var) if own == universe => Some(bound[var.index()]),
            _ => None,
        };
        match attempt {
            Ok(value) => program.restore_escaping_vars(value, restore),
            Err(Ok(certainty)) if !certainty.is_limit() => alias,
            Err(_) => {
                let var = self.new_var(program.head(alias).sort());
                self.emit(program.mk_projection(opened, var), Origin::Relating);
                alias
            }
        }
    }
}
