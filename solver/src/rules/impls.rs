//! Impls: match the header, then prove the where-clauses.

use lazuli_ir::*;
use smallvec::SmallVec;

use super::candidate::*;
use crate::answer::{Certainty, NoSolution, require};
use crate::index::{Params, header_of, is_wild};
use crate::infer::Infer;
use crate::normalize::Reach;
use crate::obligation::{ClauseId, Origin};

impl<'s> Infer<'s> {
    pub(super) fn match_impl(&mut self, id: ImplId, goal: Goal<'s>) -> Matched {
        let args = self.match_header(id, goal.args)?;
        if self.program[id].polarity == Polarity::Reservation {
            return Match::with(Certainty::AMBIGUOUS);
        }
        self.emit_own_clauses(id.0, &args);
        let matched = match goal.alias {
            Some((item, alias)) => self.value_in_impl(id, &args, item, alias, goal)?,
            None => Match::holds()?,
        };
        Ok(Match { args, ..matched })
    }

    /// Emits a declaration's own where-clauses.
    #[inline]
    pub(crate) fn emit_own_clauses(&mut self, owner: DefId, args: &[Term]) {
        let signature = self.solver.facts.signature(owner);
        for &index in &signature.order {
            let (clause, sized) = &signature.clauses[index as usize];
            if !sized
                .and_then(|param| args.get(param.index()))
                .is_some_and(|&arg| self.can_skip_sized(arg))
            {
                let predicate = self.program.instantiate(clause.predicate, args);
                self.emit(predicate, Origin::Clause(ClauseId { owner, index }));
            }
        }
    }

    /// Most goals are `Sized` goals, and the head of the type settles most of those.
    #[inline]
    pub(super) fn can_skip_sized(&self, ty: Term) -> bool {
        self.solver.options.fast_paths
            && self.solver.facts.is_plainly_sized(ty)
            && (self.reach() == Reach::Needed || !self.program.has(ty, Flags::UNTRIED))
    }

    /// The impl's arguments that make its header equal to `goal_args`.
    ///
    /// Where the goal has the header's shape, the arguments are read off it. Only the rest takes
    /// inference variables and relating.
    #[inline]
    pub(crate) fn match_header(
        &mut self,
        id: ImplId,
        goal_args: &[Term],
    ) -> Result<Terms, NoSolution> {
        let (program, sorts) = (self.program, &self.solver.facts.signature(id.0).sorts);
        let mut matcher = Matcher {
            program,
            found: std::iter::repeat_n(Matcher::UNKNOWN, sorts.len()).collect(),
            rest: SmallVec::new(),
        };
        let header = program.args(header_of(program, id));
        match self.solver.options.fast_paths {
            true => matcher.lists(header, goal_args)?,
            false => matcher.rest.extend(header.iter().copied().zip(goal_args.iter().copied())),
        }
        for (arg, &sort) in matcher.found.iter_mut().zip(sorts) {
            if *arg == Matcher::UNKNOWN {
                *arg = self.new_var(sort);
            }
        }
        for &(pattern, term) in &matcher.rest {
            self.unify(term, program.instantiate(pattern, &matcher.found))?;
        }
        Ok(matcher.found)
    }
}

struct Matcher<'p> {
    program: &'p Program,
    /// What each parameter has been found to be, or [`Matcher::UNKNOWN`].
    found: Terms,
    /// The parts of the header, with the goal's, that are left to relating.
    rest: SmallVec<(Term, Term), 4>,
}

impl Matcher<'_> {
    /// Matching does not memoize, so deep headers are left to relating, which does.
    const MAX_HEIGHT: u16 = 8;
    const UNKNOWN: Term = List::EMPTY.term();

    fn lists(&mut self, patterns: &[Term], terms: &[Term]) -> Result<(), NoSolution> {
        require(patterns.len() == terms.len())?;
        for (&pattern, &term) in patterns.iter().zip(terms) {
            if pattern != term || pattern.may_have(Flags::PARAM) {
                self.term(pattern, term)?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn term(&mut self, pattern: Term, term: Term) -> Result<(), NoSolution> {
        let node = self.program.node(pattern);
        match node.head {
            Head::Param(_, index) => {
                let found = self.found.get_mut(index.index());
                if let Some(found) = found.filter(|it| [term, Matcher::UNKNOWN].contains(it)) {
                    *found = term;
                    return Ok(());
                }
            }
            Head::Adt(_)
            | Head::Tuple
            | Head::Array
            | Head::Slice
            | Head::Ref(_)
            | Head::RawPtr(_) => {
                let other = self.program.node(term);
                if node.head != other.head {
                    require(is_wild(other.head, Params::Rigid))?;
                } else if node.height <= Matcher::MAX_HEIGHT {
                    return self.lists(node.args(), other.args());
                }
            }
            _ => {}
        }
        self.rest.push((pattern, term));
        Ok(())
    }
}
