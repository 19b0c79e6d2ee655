//! What one item needs to know of another, whether or not that is lowered yet.

use std::rc::Rc;

use lazuli_hir::{Diagnostic, ItemKind};
use lazuli_ir::*;
use lazuli_syntax::Node;
use lazuli_syntax::SyntaxKind::*;

use super::cx::{Cx, Elision, ImplTrait, error_term};
use super::generics::Generics;
use super::lowerer::{Lowerer, Query};
use super::tree::Parts;

impl<'a> Lowerer<'a> {
    /// The term for `node`, which is lowered once. `None` if it needs itself.
    pub(super) fn once(
        &mut self,
        generics: Rc<Generics<'a>>,
        node: Node<'a>,
        at: Span,
        describe: impl FnOnce(&Self) -> Diagnostic,
        lower: impl FnOnce(&mut Cx<'_, 'a>) -> Term,
    ) -> Option<Term> {
        if let Some(&known) = self.terms.get(&node) {
            return Some(known);
        }
        let mut term =
            self.run(Query::Term(node), at, describe, |this| this.within(generics, lower))?;
        if usize::from(self.program.node(term).height) > lazuli_syntax::limits::MAX_NESTING {
            self.report_too_deep(node.span());
            term = Ty::ERROR.term();
        }
        self.terms.insert(node, term);
        Some(term)
    }

    /// A type that is part of an item's declaration.
    fn type_in(
        &mut self,
        def: DefId,
        node: Option<Node<'a>>,
        at: Span,
        describe: impl FnOnce(&Self) -> Diagnostic,
        lower: impl FnOnce(&mut Cx<'_, 'a>, Node<'a>) -> Ty,
    ) -> Ty {
        let generics = self.generics(def);
        let term = node
            .and_then(|node| self.once(generics, node, at, describe, |cx| lower(cx, node).term()));
        term.map_or(Ty::ERROR, Term::as_ty)
    }

    /// The value of a type alias.
    pub(super) fn alias_value(&mut self, def: DefId, at: Span) -> Ty {
        let Some(node) = self.source(def) else {
            return self.program[AliasId(def)].value.map_or(Ty::ERROR, Term::as_ty);
        };
        let describe = |this: &Self| this.cycle("expanding type alias", def);
        self.type_in(def, node.after(EQ), at, describe, |cx, value| {
            cx.position.impl_trait = ImplTrait::Alias("type_alias_impl_trait");
            let value = cx.ty(value);
            cx.lower.item_mut(def).opaques = std::mem::take(&mut cx.opaques);
            value
        })
    }

    /// A type with the lazy type aliases at its head replaced by their values.
    pub(super) fn expand_head(&mut self, mut ty: Ty) -> Ty {
        for _ in 0..lazuli_syntax::limits::DEFAULT_RECURSION_LIMIT {
            match self.program.head(ty) {
                Head::Alias(_, id, _) if self.item(id).kind == ItemKind::TypeAlias => {
                    ty = self
                        .program
                        .instantiate(self.alias_value(id.0, Span::NONE), self.program.args(ty));
                }
                _ => break,
            }
        }
        ty
    }

    /// The type of a const item.
    pub(super) fn const_type(&mut self, def: DefId, at: Span) -> Ty {
        let Some(node) = self.source(def) else {
            return self.program[AliasId(def)].const_ty.unwrap_or(Ty::ERROR);
        };
        self.type_in(
            def,
            node.ty(),
            at,
            |this| this.cycle("computing type of", def),
            |cx, ty| {
                // An impl's const has only a lint for this.
                let has_lifetimes = cx.generics.find(|param| param.sort == Sort::Region).is_some();
                if !has_lifetimes || cx.enclosing_trait().is_none() {
                    cx.position.elision = Elision::To(Region::STATIC);
                }
                cx.in_place("const types", |cx| cx.ty(ty))
            },
        )
    }

    /// The type that an impl is for.
    pub(super) fn impl_self_ty(&mut self, def: DefId, at: Span) -> Ty {
        let Some(node) = self.source(def) else { return self.program[ImplId(def)].self_ty };
        let describe = |_: &Self| {
            Diagnostic::error(at, "`Self` is not valid in the self type of an impl block")
        };
        self.type_in(def, impl_header(node).1, at, describe, |cx, ty| {
            cx.position.elision = Elision::Declared;
            cx.in_place("impl headers", |cx| cx.ty(ty))
        })
    }

    /// The trait that an impl implements, if it names one and that resolves.
    pub(super) fn impl_trait_ref(&mut self, def: DefId, at: Span) -> Option<TraitRef> {
        let Some(node) = self.source(def) else { return self.program[ImplId(def)].trait_ref };
        let (header, generics) = (impl_header(node).0?, self.generics(def));
        let describe = |_: &Self| {
            let message = "cycle detected when computing the trait implemented by this impl";
            Diagnostic::error(node.span(), message).code("E0391")
        };
        let term = self.once(generics, header, at, describe, |cx| {
            let self_ty = cx.lower.impl_self_ty(def, at);
            cx.position.elision = Elision::Declared;
            let trait_ref = cx.in_place("traits", |cx| cx.impl_trait_ref(header, self_ty));
            trait_ref.map_or(Ty::ERROR.term(), TraitRef::term)
        })?;
        (term != Ty::ERROR.term()).then_some(term.as_trait_ref())
    }

    /// The default of one of an item's own parameters.
    pub(super) fn param_default(
        &mut self,
        generics: &Rc<Generics<'a>>,
        own: usize,
        at: Span,
    ) -> Term {
        let (param, def) = (&generics.own[own], generics.owner);
        let default = match param.node {
            None => self.program.decl(def).params[own].default,
            Some(node) => node.after(EQ).and_then(|default| {
                let describe = |this: &Self| this.cycle("computing the defaults of", def);
                self.once(generics.clone(), default, at, describe, |cx| {
                    cx.param_default(own, default)
                })
            }),
        };
        default.unwrap_or(error_term(param.sort))
    }

    /// The type of one of an item's own const parameters.
    pub(super) fn const_param_type(
        &mut self,
        generics: &Rc<Generics<'a>>,
        own: usize,
        at: Span,
    ) -> Ty {
        let def = generics.owner;
        let ty = match generics.own[own].node {
            None => match self.program.decl(def).params[own].kind {
                ParamKind::Const(ty) => Some(ty.term()),
                _ => None,
            },
            Some(node) => node.ty().and_then(|ty| {
                let describe =
                    |this: &Self| this.cycle("computing the type of a const parameter of", def);
                self.once(generics.clone(), ty, at, describe, |cx| cx.const_param_type(ty).term())
            }),
        };
        ty.map_or(Ty::ERROR, Term::as_ty)
    }

    /// The traits that a trait extends directly. Their graph has no cycles.
    pub(super) fn supertrait_ids(&mut self, id: TraitId, at: Span) -> Option<Rc<[TraitId]>> {
        if let Some(known) = self.supertrait_ids.get(&id) {
            return Some(known.clone());
        }
        let program = self.program;
        let ids: Rc<[TraitId]> = if self.source(id).is_some() {
            let describe = |this: &Self| this.cycle("computing the super predicates of", id.0);
            self.run(Query::SupertraitIds(id), at, describe, |this| {
                this.written_supertrait_ids(id)
            })?
        } else {
            let clauses = program.supertrait_clauses(id).map(|clause| clause.predicate);
            let on_self =
                clauses.filter(|&clause| program.self_ty(clause) == Some(program.mk_ty_param(0)));
            on_self.filter_map(|clause| program.trait_id(clause)).collect()
        };
        self.supertrait_ids.insert(id, ids.clone());
        Some(ids)
    }

    fn written_supertrait_ids(&mut self, id: TraitId) -> Rc<[TraitId]> {
        let generics = self.generics(id);
        let mut ids = Vec::new();
        for (_, bound) in generics.bounds_on("Self") {
            let Some(supertrait) = self.bound_trait(&generics, bound) else { continue };
            match self.supertrait_ids(supertrait, bound.span()) {
                Some(_) => ids.push(supertrait),
                None => _ = self.cyclic_bounds.insert(bound),
            }
        }
        ids.into()
    }

    /// The trait that a bound in `generics` requires, without lowering its arguments.
    pub(super) fn bound_trait(
        &mut self,
        generics: &Rc<Generics<'a>>,
        bound: Node<'a>,
    ) -> Option<TraitId> {
        let (_, path) = bound.trait_bound().filter(|_| !bound.has(QUESTION))?;
        self.within(generics.clone(), |cx| cx.quietly(|cx| cx.resolve_trait(path)))
    }

    /// Whether a trait, or any that it extends, passes `test`.
    pub(super) fn any_supertrait(
        &mut self,
        id: TraitId,
        test: impl Fn(&Self, TraitId) -> bool,
    ) -> bool {
        if test(self, id) {
            return true;
        }
        let mut traits = indexmap::IndexSet::<_, rustc_hash::FxBuildHasher>::from_iter([id]);
        let mut next = 0;
        while let Some(&current) = traits.get_index(next) {
            for &supertrait in
                self.supertrait_ids(current, Span::NONE).as_deref().unwrap_or_default()
            {
                if traits.insert(supertrait) && test(self, supertrait) {
                    return true;
                }
            }
            next += 1;
        }
        false
    }

    /// The clauses that follow from a trait directly.
    pub(super) fn supertrait_clauses(&mut self, id: TraitId, at: Span) -> Rc<[Clause]> {
        if let Some(known) = self.supertrait_clauses.get(&id) {
            return known.clone();
        }
        let clauses: Rc<[Clause]> = if self.source(id).is_some() {
            self.supertrait_ids(id, at);
            let generics = self.generics(id);
            let describe = |this: &Self| this.cycle("computing the super predicates of", id.0);
            let lower = |this: &mut Self| this.within(generics, |cx| cx.supertraits());
            let Some(clauses) = self.run(Query::SupertraitClauses(id), at, describe, lower) else {
                return Rc::default();
            };
            clauses.into()
        } else {
            self.program.supertrait_clauses(id).copied().collect()
        };
        self.supertrait_clauses.insert(id, clauses.clone());
        clauses
    }

    /// Whether a trait is declared `auto`.
    pub(super) fn is_auto(&self, id: TraitId) -> bool {
        self.source(id).map_or_else(|| self.program[id].is_auto, |node| node.has(AUTO_KW))
    }
}

/// The trait, if any, and the self type of an impl.
pub(super) fn impl_header(node: Node<'_>) -> (Option<Node<'_>>, Option<Node<'_>>) {
    match node.after(FOR_KW) {
        Some(self_ty) => (node.ty().filter(|&first| first != self_ty), Some(self_ty)),
        None => (None, node.ty()),
    }
}
