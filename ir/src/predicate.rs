//! Predicates: how to make them and how to look at them.

use crate::head::Head;
use crate::ids::TraitId;
use crate::program::Program;
use crate::term::*;

/// A predicate, by its outermost constructor.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PredicateKind<'p> {
    /// `args[0]: Trait<args[1..]>`
    Trait(TraitId, &'p [Term]),
    /// The alias normalizes to the term, as in `T: Iterator<Item = u8>`.
    Projection(Term, Term),
    /// `T: 'a` or `'b: 'a`
    Outlives(Term, Region),
    /// The term meets the where-clauses of everything in it.
    WellFormed(Term),
    /// The two terms are equal.
    Equate(Term, Term),
    /// The first type is a subtype of the second.
    Subtype(Ty, Ty),
    /// The const has the type.
    ConstHasType(Const, Ty),
    /// The trait may be used as `dyn`.
    DynCompatible(TraitId),
    /// `for<..>`. See [`Program::open`] and [`Program::skip_binder`].
    ForAll,
    /// Each of these predicates holds.
    All(&'p [Term]),
}

impl Program {
    /// Looks at a predicate's outermost constructor.
    ///
    /// # Panics
    /// If the term is not a predicate.
    #[inline]
    pub fn predicate_kind(&self, predicate: Predicate) -> PredicateKind<'_> {
        let node = self.node(predicate);
        match (node.head, node.args()) {
            (Head::Trait(id), args) => PredicateKind::Trait(id, args),
            (Head::Projection, &[alias, term]) => PredicateKind::Projection(alias, term),
            (Head::Outlives, &[term, region]) => PredicateKind::Outlives(term, region.as_region()),
            (Head::WellFormed, &[term]) => PredicateKind::WellFormed(term),
            (Head::Equate, &[a, b]) => PredicateKind::Equate(a, b),
            (Head::Subtype, [a, b]) => PredicateKind::Subtype(a.as_ty(), b.as_ty()),
            (Head::ConstHasType, [value, ty]) => {
                PredicateKind::ConstHasType(value.as_const(), ty.as_ty())
            }
            (Head::DynCompatible(id), _) => PredicateKind::DynCompatible(id),
            (Head::ForAll, _) => PredicateKind::ForAll,
            (Head::All, parts) => PredicateKind::All(parts),
            (head, _) => panic!("{head:?} is not a predicate"),
        }
    }

    /// `args[0]: Trait<args[1..]>`
    pub fn mk_trait_ref(&self, id: TraitId, args: &[Term]) -> TraitRef {
        self.mk(Head::Trait(id), args).as_trait_ref()
    }

    /// `args[0]: Trait<args[1..]>`, as a predicate.
    pub fn mk_trait(&self, id: TraitId, args: &[Term]) -> Predicate {
        self.mk_trait_ref(id, args).into()
    }

    /// `alias` normalizes to `term`.
    pub fn mk_projection(&self, alias: impl Interned, term: impl Interned) -> Predicate {
        self.mk(Head::Projection, &[alias.term(), term.term()]).as_predicate()
    }

    /// `longer: 'shorter`, for a type or a region.
    pub fn mk_outlives(&self, longer: impl Interned, shorter: Region) -> Predicate {
        self.mk(Head::Outlives, &[longer.term(), shorter.term()]).as_predicate()
    }

    /// `term` is well-formed.
    pub fn mk_well_formed(&self, term: impl Interned) -> Predicate {
        self.mk(Head::WellFormed, &[term.term()]).as_predicate()
    }

    /// `a == b`
    pub fn mk_equate<T: Interned>(&self, a: T, b: T) -> Predicate {
        self.mk(Head::Equate, &[a.term(), b.term()]).as_predicate()
    }

    /// `sub <: sup`
    pub fn mk_subtype(&self, sub: Ty, sup: Ty) -> Predicate {
        self.mk(Head::Subtype, &[sub.term(), sup.term()]).as_predicate()
    }

    /// `value` has type `ty`.
    pub fn mk_const_has_type(&self, value: Const, ty: Ty) -> Predicate {
        self.mk(Head::ConstHasType, &[value.term(), ty.term()]).as_predicate()
    }

    /// The trait may be used as `dyn`.
    pub fn mk_dyn_compatible(&self, id: TraitId) -> Predicate {
        self.mk(Head::DynCompatible(id), &[]).as_predicate()
    }

    /// All of `parts` hold.
    pub fn mk_all(&self, parts: impl IntoIterator<Item = Predicate>) -> Predicate {
        match &parts.into_iter().map(Predicate::term).collect::<Terms>()[..] {
            [only] => only.as_predicate(),
            parts => self.mk(Head::All, parts).as_predicate(),
        }
    }

    /// The trait of a trait reference.
    ///
    /// # Panics
    /// If the term is not a trait reference.
    #[inline]
    pub fn trait_of(&self, trait_ref: TraitRef) -> TraitId {
        match self.head(trait_ref) {
            Head::Trait(id) => id,
            head => panic!("{head:?} is not a trait reference"),
        }
    }

    /// The trait, if this is a trait predicate under any `for<..>`s.
    #[inline]
    pub fn trait_id(&self, predicate: Predicate) -> Option<TraitId> {
        match self.head(self.skip_binder(predicate)) {
            Head::Trait(id) => Some(id),
            _ => None,
        }
    }

    /// The term that a trait, projection or outlives predicate is about, under any `for<..>`s.
    pub fn self_ty(&self, predicate: Predicate) -> Option<Ty> {
        match self.predicate_kind(self.skip_binder(predicate)) {
            PredicateKind::Trait(_, args) => args.first().map(|arg| arg.as_ty()),
            PredicateKind::Projection(alias, _) => self.args(alias).first().map(|arg| arg.as_ty()),
            PredicateKind::Outlives(term, _) => Some(term.as_ty()),
            _ => None,
        }
    }

    /// The same trait, projection or outlives predicate about another self type.
    pub fn with_self_ty(&self, predicate: Predicate, self_ty: Ty) -> Predicate {
        let with_first = |term: Term, first: Term| {
            let mut args = Terms::from(self.args(term));
            args[0] = first;
            self.mk(self.head(term), &args)
        };
        self.map_bound(predicate, |predicate| {
            let first = match self.predicate_kind(predicate) {
                PredicateKind::Projection(alias, _) => with_first(alias, self_ty.term()),
                _ => self_ty.term(),
            };
            with_first(predicate.term(), first).as_predicate()
        })
    }
}
