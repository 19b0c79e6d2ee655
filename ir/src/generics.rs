//! A declaration's generic parameters and clauses, together with those that it inherits.

use smallvec::SmallVec;

use crate::decl::{Clause, ClauseRole, Decl, Param};
use crate::head::{Head, Sort};
use crate::ids::{DefId, ParamIndex, TraitId};
use crate::program::Program;
use crate::term::{Term, Terms};

impl Program {
    /// A declaration and its parents, outermost first.
    pub fn lineage(&self, id: impl Into<DefId>) -> SmallVec<(DefId, &Decl), 4> {
        let entry = |id| (id, self.decl(id));
        let outwards =
            std::iter::successors(Some(entry(id.into())), |(_, decl)| decl.parent.map(entry));
        let mut lineage: SmallVec<_, _> = outwards.collect();
        lineage.reverse();
        lineage
    }

    /// All parameters in scope in a declaration, in the order of their indices.
    pub fn params(&self, id: impl Into<DefId>) -> impl Iterator<Item = &Param> {
        self.lineage(id).into_iter().flat_map(|(_, decl)| &decl.params)
    }

    /// How many parameters are in scope in a declaration.
    pub fn param_count(&self, id: impl Into<DefId>) -> usize {
        let decl = self.decl(id);
        decl.params.len() + decl.parent.map_or(0, |parent| self.param_count(parent))
    }

    /// The parameter that `index` means in a declaration.
    pub fn param(&self, id: impl Into<DefId>, index: ParamIndex) -> Option<&Param> {
        self.params(id).nth(index.index())
    }

    /// The generic parameter at a position.
    pub fn mk_param(&self, sort: Sort, index: usize) -> Term {
        self.mk(Head::Param(sort, ParamIndex::new(index)), &[])
    }

    /// The arguments that map each parameter of a declaration to itself.
    pub fn identity_args(&self, id: impl Into<DefId>) -> Terms {
        self.params(id)
            .enumerate()
            .map(|(index, param)| self.mk_param(param.kind.sort(), index))
            .collect()
    }

    /// The clauses that follow from a trait directly.
    pub fn supertrait_clauses(&self, id: TraitId) -> impl Iterator<Item = &Clause> {
        self.decl(id).clauses.iter().filter(|clause| clause.role == ClauseRole::Supertrait)
    }
}
