//! Where facts are kept.

use lazuli_ir::*;

use super::violation::DynViolation;

pub(crate) struct Facts<'p> {
    pub program: &'p Program,
    pub tables: FactTables,
}

#[derive(Default)]
pub(crate) struct FactTables {
    pub(super) alias_bounds: DefTable<Vec<Predicate>>,
    pub(super) dyn_violations: DefTable<Vec<DynViolation>>,
    pub(super) inferred_outlives: DefTable<Vec<Clause>>,
    pub(super) signatures: DefTable<Signature>,
    pub(super) sized_constraints: DefTable<Option<Ty>>,
    pub(super) variances: DefTable<Vec<Variance>>,
}

/// A declaration's parameters and own clauses, in the form that rules read quickest.
pub(crate) struct Signature {
    /// The sort of each parameter, its parents' included.
    pub sorts: Vec<Sort>,
    /// Which parameters are `?Sized`, by position, other than a trait's `Self`.
    pub maybe_unsized: u64,
    /// Its own clauses, each with the parameter that it requires to be `Sized`, if that is what it says.
    pub clauses: Vec<(Clause, Option<ParamIndex>)>,
    /// The positions of the clauses, in the order in which they are solved.
    pub order: Vec<u32>,
    pub parent: Option<DefId>,
    /// Whether this is an `impl<F: FnPtr> Trait for F`, which is how std writes "all function pointers".
    pub is_for_fn_ptrs: bool,
}

impl FactTables {
    pub(crate) fn forget(&mut self, id: DefId) {
        self.alias_bounds.remove(id);
        self.dyn_violations.remove(id);
        self.inferred_outlives.remove(id);
        self.signatures.remove(id);
        self.sized_constraints.remove(id);
        self.variances.remove(id);
    }
}

impl Signature {
    pub(crate) fn is_maybe_unsized(&self, index: usize) -> bool {
        index < 64 && self.maybe_unsized >> index & 1 == 1
    }
}
