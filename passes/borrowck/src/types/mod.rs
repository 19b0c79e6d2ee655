//! Facts about shapes, each asked of the solver once.
//!
//! A *shape* is a normalized type whose free regions are erased.

mod drop;
mod shaped;

use std::borrow::Cow;
use std::cell::RefCell;
use std::hash::Hash;
use std::sync::Arc;

use lazuli::{
    AdtId, AliasKind, DefId, Env, Flags, Head, ImplId, Interned, Lang, Mutability, PredicateKind,
    Program, Region, Sort, Term, TraitId, Ty, TyKind,
};
use lazuli_typeck::Cx;
use lazuli_typeck::typed::{ExprKind, FieldIndex, TypedBody, VariantIndex};
use rustc_hash::FxHashMap;

pub use shaped::{Shaped, slot_index, slot_region};

/// Remembers a function's results. The function may use the table.
pub struct Table<K, V>(RefCell<FxHashMap<K, V>>);

impl<K, V> Default for Table<K, V> {
    fn default() -> Self {
        Table(RefCell::default())
    }
}

impl<K: Hash + Eq, V: Clone> Table<K, V> {
    pub fn get_or(&self, key: K, compute: impl FnOnce() -> V) -> V {
        if let Some(known) = self.0.borrow().get(&key) {
            return known.clone();
        }
        let value = compute();
        self.0.borrow_mut().insert(key, value.clone());
        value
    }
}

/// What is kept from one body to the next.
#[derive(Default)]
pub struct TypeCache {
    shapes: Table<(Env, Term), Term>,
    slot_counts: Table<Term, usize>,
    bounds: Table<(Env, Ty, TraitId), bool>,
    destructors: Table<AdtId, Option<ImplId>>,
    needs_drop: Table<(Env, Ty), bool>,
    used_slots: Table<Ty, Arc<[usize]>>,
    dropped_slots: Table<(Env, Ty), Arc<[usize]>>,
}

/// The types of one item's body.
#[derive(Clone, Copy)]
pub struct Types<'a> {
    pub cx: Cx<'a>,
    pub owner: DefId,
    pub env: Env,
    /// Whether the temporaries of a block's tail and of an `if let` end early, as from edition 2024.
    pub drops_early: bool,
    cache: &'a TypeCache,
}

impl<'a> Types<'a> {
    pub fn new(cx: Cx<'a>, owner: DefId, cache: &'a TypeCache) -> Types<'a> {
        let drops_early = cx.hir.local.edition >= lazuli_hir::Edition::E2024;
        Types { cx, owner, env: cx.solver.env_of(owner), drops_early, cache }
    }

    pub fn in_other_edition(&self) -> Types<'a> {
        Types { drops_early: !self.drops_early, ..*self }
    }

    pub fn of_item(&self, owner: DefId) -> Types<'a> {
        Types::new(self.cx, owner, self.cache)
    }

    /// Whether the owner is a function, and not a const or static.
    pub fn is_function(&self) -> bool {
        matches!(self.cx.program.decl(self.owner).kind, lazuli::DeclKind::Fn(_))
    }

    pub fn is_lang(&self, ty: Ty, lang: Lang) -> bool {
        matches!(self.cx.program.head(ty), Head::Adt(id) if self.cx.program.lang(lang) == Some(id.0))
    }

    /// Whether no value of a type has a destructor or interior mutability.
    pub fn is_inert(&self, ty: Ty) -> bool {
        let is_frozen = || self.implements(ty, self.cx.hir.lang_item("freeze").map(TraitId));
        matches!(self.cx.program.head(ty), Head::Scalar(_) | Head::Ref(_))
            || !self.needs_drop(ty) && is_frozen()
    }

    /// Whether the solver proves `ty: Trait`. With no such trait, nothing is ruled out.
    pub fn implements(&self, ty: Ty, id: Option<TraitId>) -> bool {
        id.is_none_or(|id| {
            self.cache.bounds.get_or((self.env, ty, id), || {
                self.cx.solver.prove(self.env, self.cx.program.mk_trait(id, &[ty.term()])).is_yes()
            })
        })
    }

    pub fn is_copy(&self, ty: Ty) -> bool {
        match self.cx.program.head(ty) {
            Head::Scalar(_) | Head::Ref(Mutability::Not) | Head::RawPtr(_) => true,
            _ => self.implements(ty, self.cx.program.lang_trait(Lang::Copy)),
        }
    }

    /// A term with its aliases resolved as far as they can be.
    fn normalize<T: Interned>(&self, term: T) -> T {
        if !self.cx.program.has(term, Flags::UNTRIED) {
            return term;
        }
        self.cx.solver.normalize(self.env, term).unwrap_or(term)
    }

    pub fn shape<T: Interned>(&self, term: T) -> T {
        let (program, term) = (self.cx.program, term.term());
        let erased = program.erase_regions(term);
        T::from_term(match program.has(term, Flags::UNTRIED) {
            false => erased,
            true => (self.cache.shapes)
                .get_or((self.env, erased), || program.erase_regions(self.normalize(erased))),
        })
    }

    /// The body with a shape for each type.
    pub fn shape_body<'b>(&self, body: &'b TypedBody) -> Cow<'b, TypedBody> {
        let is_untried = |ty: Ty| self.cx.program.has(ty, Flags::UNTRIED);
        if !body
            .exprs
            .iter()
            .map(|it| it.ty)
            .chain(body.pats.iter().map(|it| it.ty))
            .any(is_untried)
        {
            return Cow::Borrowed(body);
        }
        let mut body = body.clone();
        let shape = |ty: &mut Ty| {
            if is_untried(*ty) {
                *ty = self.shape(*ty);
            }
        };
        body.locals.iter_mut().for_each(|local| shape(&mut local.ty));
        body.pats.iter_mut().for_each(|pat| shape(&mut pat.ty));
        for expr in &mut body.exprs {
            shape(&mut expr.ty);
            if let ExprKind::Closure(closure) = &mut expr.kind {
                let steps = closure.captures.iter_mut().flat_map(|it| &mut it.projections);
                steps.for_each(|step| shape(&mut step.1));
            }
        }
        Cow::Owned(body)
    }

    /// How many free regions are written in a term.
    pub fn slot_count(&self, term: impl Interned) -> usize {
        let node = self.cx.program.node(term);
        match node.head {
            _ if !node.flags.intersects(Flags::FREE_REGION) => 0,
            head if head.sort() == Sort::Region => 1,
            _ => self.cache.slot_counts.get_or(term.term(), || {
                let counts = node.args().iter().map(|&arg| self.slot_count(arg));
                node.descend(|| counts.fold(0, usize::saturating_add))
            }),
        }
    }

    /// The shape of a field of a struct or variant.
    pub fn field(&self, base: Ty, variant: VariantIndex, field: FieldIndex) -> Ty {
        let program = self.cx.program;
        let TyKind::Adt(id, args) = program.kind(base) else { return Ty::ERROR };
        let declared = program[id].variants[variant.index()].fields[field.index()].ty;
        self.shape(program.instantiate(declared, args))
    }
}

/// The type of what a closure or `async` block holds of its `index`th capture.
pub fn capture(program: &Program, closure: Ty, index: usize) -> Ty {
    let captures = program.args(closure).last().map(|&tuple| program.args(tuple));
    captures.and_then(|all| all.get(index)).map_or(Ty::ERROR, |ty| ty.as_ty())
}

/// What a pointer or `Box` points to, or the element of an array or slice.
pub fn content(program: &Program, ty: Ty) -> Ty {
    content_position(program, ty).map_or(Ty::ERROR, |at| program.args(ty)[at].as_ty())
}

/// Which argument of a type is its [`content`].
pub fn content_position(program: &Program, ty: Ty) -> Option<usize> {
    match program.kind(ty) {
        TyKind::Ref(..) => Some(1),
        TyKind::RawPtr(..) | TyKind::Array(..) | TyKind::Slice(_) => Some(0),
        TyKind::Adt(_, [_, ..]) => Some(0),
        _ => None,
    }
}

/// Whether an argument of an alias counts. An opaque type may leave lifetimes out.
pub fn is_captured(program: &Program, alias: Head, position: usize) -> bool {
    let Head::Alias(_, id, _) = alias else { return true };
    !matches!(&program[id].kind, AliasKind::Opaque { uncaptured }
        if uncaptured.iter().any(|index| index.index() == position))
}

pub fn captured_args(program: &Program, alias: Term) -> impl Iterator<Item = Term> {
    let args = program.args(alias).iter().enumerate();
    args.filter(move |(at, _)| is_captured(program, program.head(alias), *at)).map(|(_, &arg)| arg)
}

/// The regions that an alias outlives by its own declaration.
pub fn declared_regions(cx: Cx<'_>, alias: Term) -> Vec<Region> {
    let program = cx.program;
    let Head::Alias(_, id, _) = program.head(alias) else { return Vec::new() };
    let region = |&bound| match program.predicate_kind(bound) {
        PredicateKind::Outlives(longer, region) if program.head(longer).def() == Some(id.0) => {
            Some(program.instantiate(region, program.args(alias)))
        }
        _ => None,
    };
    cx.solver.alias_bounds(id).iter().filter_map(region).collect()
}
