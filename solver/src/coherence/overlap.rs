//! Whether some type could match two impls, in this crate or any other.

use lazuli_ir::*;

use super::orphan::OtherCrate;
use crate::answer::{Answer, Certainty, MaybeCause, NoSolution, require};
use crate::index::{ImplIndex, Params, header_of};
use crate::infer::Infer;
use crate::obligation::Nested;
use crate::solver::Solver;

/// Evidence that two impls overlap.
#[derive(Clone, Debug, PartialEq)]
pub struct Overlap {
    /// What both impls match: a trait reference, or `WellFormed(self type)` for inherent impls.
    /// Its variables may be anything.
    pub witness: Predicate,
    /// The where-clauses that could be neither proven nor refuted. Empty if all of them hold.
    pub reasons: Vec<OverlapReason>,
}

/// Why a where-clause does not tell two impls apart.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum OverlapReason {
    /// A crate upstream may add an impl that makes it hold.
    Upstream(Predicate),
    /// A crate downstream may.
    Downstream(Predicate),
    /// It may hold for some types.
    Ambiguous(Predicate),
    /// Its proof reaches a limit.
    Overflow(Predicate),
    /// It depends on something that the host does not know, so the overlap is not certain.
    Unknown(Predicate),
}

impl Solver<'_> {
    /// How two impls overlap, as seen from `krate`; `None` if they are disjoint.
    ///
    /// The goals from equating the headers and both impls' where-clauses are solved together, since
    /// the bindings from one may be what makes another fail. Whether an overlap is allowed, for a
    /// marker trait or under specialization, is for the caller to say.
    pub fn overlap(&self, krate: CrateId, a: ImplId, b: ImplId) -> Option<Overlap> {
        let mut infer = self.infer(self.coherence_env(krate));
        infer.set_reader(a);
        infer.overlap(krate, a, b).ok()
    }

    /// The other impls of a trait impl's trait that might overlap it. An index on their normalized
    /// headers rules out the rest, so checking all impls takes nearly linear time.
    pub fn overlap_candidates(&self, krate: CrateId, id: ImplId) -> Vec<ImplId> {
        let (program, trait_id) =
            (self.program, self.program.trait_of(header_of(self.program, id)));
        let header = |id| self.normalized_header(krate, id);
        let index = self
            .memory
            .normalized_impls
            .get_or_insert_with(trait_id, || ImplIndex::new(program.impls_of(trait_id)));
        let mut found = match self.options.fast_paths {
            true => index.find(program, (program.args(header(id)), Params::Free), header),
            false => index.all(),
        };
        found.retain(|other| *other != id);
        found.into_vec()
    }

    /// An impl's header, with each alias that has no parameters normalized if it can be.
    fn normalized_header(&self, krate: CrateId, id: ImplId) -> TraitRef {
        let program = self.program;
        program.replace(header_of(program, id), Flags::UNTRIED, |term, head| {
            let is_closed = !program.has(term, Flags::PARAM | Flags::BOUND);
            let normalized = || {
                let mut infer = self.infer(self.coherence_env(krate));
                infer.set_reader(id);
                infer.normalize_fully(term).ok().filter(|&it| !program.has(it, Flags::INFER))
            };
            match head {
                Head::Dyn => Some(term),
                _ => {
                    head.is_untried().then(|| is_closed.then(normalized).flatten().unwrap_or(term))
                }
            }
        })
    }
}

impl Infer<'_> {
    fn overlap(&mut self, krate: CrateId, a: ImplId, b: ImplId) -> Result<Overlap, NoSolution> {
        let program = self.program;
        let [left, right] = [a, b].map(|id| {
            let header = program[id]
                .trait_ref
                .map_or_else(|| program.mk_well_formed(program[id].self_ty), Predicate::from);
            let args = self.fresh_args(id);
            (program.instantiate(header, &args), args)
        });
        require(!program.has(left.0, Flags::ERROR) && !program.has(right.0, Flags::ERROR))?;
        self.unify(left.0, right.0)?;
        self.emit_own_clauses(a.0, &left.1);
        self.emit_own_clauses(b.0, &right.1);
        let certainty = self.solve_nested(0)?;
        require(self.leak_check(Universe::ROOT))?;

        let open = std::mem::take(&mut self.nested);
        let reason = |goal: Nested| match goal.stalled {
            // To follow it down would take as long again, for each step.
            Some(cause) if cause.is_limit() => Some(OverlapReason::Overflow(goal.predicate)),
            _ => self.reason(krate, goal.predicate),
        };
        let mut reasons: Vec<_> = open.into_iter().filter_map(reason).collect();
        if certainty == Certainty::OVERFLOW && reasons.is_empty() {
            reasons.push(OverlapReason::Overflow(left.0));
        }
        let witness = self.normalize_fully(left.0).unwrap_or_else(|_| self.resolve(left.0));
        Ok(Overlap { witness, reasons })
    }

    fn reason(&mut self, krate: CrateId, goal: Predicate) -> Option<OverlapReason> {
        let (program, blame) = (self.program, self.blame(goal));
        let leaf = blame.leaf;
        let trait_goal = match program.predicate_kind(program.skip_binder(leaf)) {
            PredicateKind::Projection(alias, _) => program.projection_trait_ref(alias),
            PredicateKind::Trait(id, _) if Some(id) == program.lang_trait(Lang::Sized) => {
                return None;
            }
            PredicateKind::Trait(id, args) => Some(program.mk_trait_ref(id, args)),
            _ => None,
        };
        let other = trait_goal
            .and_then(|it| self.who_may_implement(krate, program.trait_of(it), program.args(it)));
        Some(match (blame.answer, other) {
            (Answer::Maybe(MaybeCause::Unknown(_)), _) => OverlapReason::Unknown(leaf),
            (Answer::Maybe(cause), _) if cause.is_limit() => OverlapReason::Overflow(leaf),
            (_, Some(OtherCrate::Upstream)) => OverlapReason::Upstream(leaf),
            (_, Some(OtherCrate::Downstream)) => OverlapReason::Downstream(leaf),
            (_, None) => OverlapReason::Ambiguous(leaf),
        })
    }
}
