//! The goals that are about no trait.

use lazuli_ir::*;

use crate::answer::{Certainty, MaybeCause, Outcome, require};
use crate::elaborate::components;
use crate::infer::{ConstraintKind, Infer, Opaques, unknown_const};
use crate::obligation::Origin;

impl Infer<'_> {
    /// Answers a normalized goal, or emits its parts.
    pub(crate) fn apply_structural_rule(&mut self, goal: Predicate) -> Outcome {
        let program = self.program;
        match program.predicate_kind(goal) {
            PredicateKind::Outlives(longer, shorter) => Ok(self.outlives(longer, shorter)),
            PredicateKind::WellFormed(term) => Ok(self.well_formed(term)),
            PredicateKind::ConstHasType(value, ty) => self.const_has_type(value, ty),
            PredicateKind::DynCompatible(id) => {
                require(self.solver.facts.dyn_violations(id).is_empty()).map(|()| Certainty::Yes)
            }
            PredicateKind::Subtype(a, b)
                if a != b && self.is_ty_var(a.term()) && self.is_ty_var(b.term()) =>
            {
                Ok(Certainty::AMBIGUOUS)
            }
            PredicateKind::Subtype(a, b) => {
                self.relate_for_goal(a.term(), Variance::Covariant, b.term())
            }
            PredicateKind::Equate(a, b) => self.equate_goal(a, b),
            PredicateKind::All(parts) => {
                parts.iter().for_each(|part| self.emit(part.as_predicate(), Origin::Condition));
                Ok(Certainty::Yes)
            }
            PredicateKind::Trait(..) | PredicateKind::Projection(..) | PredicateKind::ForAll => {
                self.solve_as_query(goal)
            }
        }
    }

    #[inline]
    pub(crate) fn relate_for_goal(&mut self, a: Term, variance: Variance, b: Term) -> Outcome {
        let (universe, start) = (self.universe(), self.constraint_count());
        self.relate_terms(a, variance, b, Opaques::Define)?;
        require(self.direct_leak_check(universe, start))?;
        Ok(Certainty::Yes)
    }

    fn equate_goal(&mut self, a: Term, b: Term) -> Outcome {
        let program = self.program;
        let is_settled = |term| {
            !matches!(program.head(term), Head::Infer(..)) && !program.head(term).is_untried()
        };
        match unknown_const(program, a).or_else(|| unknown_const(program, b)) {
            Some(def) if a != b && is_settled(a) && is_settled(b) => {
                Ok(Certainty::Maybe(MaybeCause::Unknown(def)))
            }
            _ => self.relate_for_goal(a, Variance::Invariant, b),
        }
    }

    /// Leaves constraints for the region pass, on a type that is normalized and fully known.
    fn outlives(&mut self, longer: Term, shorter: Region) -> Certainty {
        let program = self.program;
        if program.head(longer).sort() == Sort::Region {
            self.constrain(ConstraintKind::Direct, longer, shorter.term());
            return Certainty::Yes;
        }
        // As in rustc, what a type outlives never tells two impls apart.
        if self.in_coherence() {
            return Certainty::Yes;
        }
        let parts = components(program, longer);
        if parts.iter().any(|&part| program.has(part, Flags::TY_INFER)) {
            return Certainty::AMBIGUOUS;
        }
        parts
            .into_iter()
            .for_each(|part| self.constrain(ConstraintKind::Indirect, part, shorter.term()));
        Certainty::Yes
    }

    fn const_has_type(&mut self, value: Const, expected: Ty) -> Outcome {
        let program = self.program;
        let assumed = |&clause: &Term| match program.predicate_kind(clause.as_predicate()) {
            PredicateKind::ConstHasType(param, ty) if param == value => Some(ty),
            _ => None,
        };
        let actual = match program.const_kind(value) {
            ConstKind::Infer(_) => return Ok(Certainty::AMBIGUOUS),
            ConstKind::Value(_, ty) => Some(ty),
            ConstKind::Alias(id, args, _) => program.instantiate(program[id].const_ty, args),
            ConstKind::Param(_) => self.solver.env_clauses(self.env()).iter().find_map(assumed),
            _ => None,
        };
        self.unify(actual.unwrap_or(expected), expected)?;
        Ok(Certainty::Yes)
    }
}
