//! Finding what asked for an outlives relation that does not hold.

use lazuli::{ClauseId, Flags, Head, Predicate, PredicateKind, RegionError, Sort, Term, TyKind};
use lazuli_hir::Diagnostic;

use super::{Demand, Prover};
use crate::report::{self, RegionOrigin};

impl Prover<'_> {
    /// As in rustc, a type that does not live long enough is reported only if the lifetimes relate.
    pub(super) fn report_regions(&mut self, mut errors: Vec<RegionError>) -> Vec<Diagnostic> {
        let program = self.cx.program;
        let is_of_regions = |error: &RegionError| program.head(error.longer).sort() == Sort::Region;
        if errors.iter().any(is_of_regions) {
            errors.retain(is_of_regions);
        }
        errors.into_iter().map(|error| self.region_error(error)).collect()
    }

    fn region_error(&mut self, mut error: RegionError) -> Diagnostic {
        let program = self.cx.program;
        let demanded = match self.demands[error.cause.tag as usize] {
            Demand::WellFormed(term) => program.mk_well_formed(term),
            Demand::Holds(predicate, _)
            | Demand::Rule(predicate, _)
            | Demand::Bound(predicate, _) => predicate,
        };
        let (conditions, is_written) = match program.predicate_kind(demanded) {
            PredicateKind::WellFormed(term) => (self.cx.solver.well_formed_conditions(term), true),
            _ => (vec![(demanded, error.cause.required_by)], false),
        };
        let direct = conditions.iter().find_map(|&(condition, clause)| {
            Some((self.outlives_subject(condition, &error)?, clause))
        });

        let origin = match direct {
            Some((subject, clause)) if program.head(subject).sort() == Sort::Region => {
                let is_outer = |args: &[Term]| {
                    args[0] == error.shorter.term()
                        && matches!(program.kind(args[1].as_ty()), TyKind::Ref(inner, ..) if inner.term() == subject)
                };
                let mut origin = RegionOrigin::RegionBound;
                program.walk(demanded, |term, node| {
                    if clause.is_none()
                        && matches!(node.head, Head::Ref(_))
                        && is_outer(node.args())
                    {
                        origin = RegionOrigin::Reference(term);
                    }
                    true
                });
                origin
            }
            Some((referent, None)) if is_written => {
                let reference = self.cx.program.mk_ref(
                    error.shorter,
                    referent.as_ty(),
                    lazuli::Mutability::Not,
                );
                RegionOrigin::Reference(reference.term())
            }
            Some((subject, _)) => RegionOrigin::TypeBound(subject),
            None => self.origin_in_proofs(&conditions, &error),
        };
        error.cause.required_by = direct.and_then(|(_, clause)| clause).or(error.cause.required_by);
        let is_direct = program.head(program.skip_binder(demanded)) == Head::Outlives;
        self.reword(error.cause, is_direct, report::region_error(self.cx, self.def, &error, origin))
    }

    /// The left side of `condition`, if it is an outlives bound that `error` is part of.
    fn outlives_subject(&self, condition: Predicate, error: &RegionError) -> Option<Term> {
        let program = self.cx.program;
        let PredicateKind::Outlives(subject, shorter) =
            program.predicate_kind(program.skip_binder(condition))
        else {
            return None;
        };
        let is_within =
            program.contains(program.unnormalize(subject), program.unnormalize(error.longer));
        ((shorter == error.shorter || program.has_escaping_vars(shorter)) && is_within)
            .then_some(subject)
    }

    /// Whether an impl behind one of `conditions` asked for the relation by a bound on a type.
    fn origin_in_proofs(
        &mut self,
        conditions: &[(Predicate, Option<ClauseId>)],
        error: &RegionError,
    ) -> RegionOrigin {
        let program = self.cx.program;
        for &(condition, _) in
            conditions.iter().filter(|(one, _)| program.has(*one, Flags::FREE_REGION))
        {
            let Some(tree) = self.infer.evidence(condition) else { continue };
            let (mut stack, mut seen) = (vec![tree.root()], rustc_hash::FxHashSet::default());
            while let Some(goal) = stack.pop() {
                let subject = self.outlives_subject(tree[goal].predicate, error);
                if let Some(ty) = subject.filter(|&term| program.head(term).sort() == Sort::Ty) {
                    return RegionOrigin::TypeBound(ty);
                }
                let nested = tree[goal].candidates.iter().flat_map(|candidate| &candidate.nested);
                stack.extend(nested.map(|&(goal, _)| goal).filter(|&goal| seen.insert(goal)));
            }
        }
        RegionOrigin::RegionBound
    }
}
