//! Renumbering a declaration, so that a host can store it and load it into another program.

use crate::decl::*;
use crate::ids::DefId;
use crate::span::Span;
use crate::term::{Interned, Term};

/// A mapping from the ids of one program or file to those of another.
pub trait Relocation {
    /// The new id of a declaration.
    fn def(&mut self, id: DefId) -> DefId;
    /// The new id of a term.
    fn term(&mut self, term: Term) -> Term;
    /// The new form of a span.
    fn span(&mut self, span: Span) -> Span;
}

struct InPlace<'r, R>(&'r mut R);

impl<R: Relocation> InPlace<'_, R> {
    fn defs<'d>(&mut self, ids: impl IntoIterator<Item = &'d mut DefId>) {
        ids.into_iter().for_each(|id| *id = self.0.def(*id));
    }

    fn terms<'d, T: Interned + 'd>(&mut self, terms: impl IntoIterator<Item = &'d mut T>) {
        terms.into_iter().for_each(|term| *term = T::from_term(self.0.term(term.term())));
    }

    fn span(&mut self, span: &mut Span) {
        *span = self.0.span(*span);
    }

    fn clauses(&mut self, clauses: &mut [Clause]) {
        for clause in clauses {
            self.terms([&mut clause.predicate]);
            self.span(&mut clause.span);
        }
    }

    fn param(&mut self, param: &mut Param) {
        self.span(&mut param.span);
        self.terms(&mut param.default);
        if let ParamKind::Const(ty) = &mut param.kind {
            self.terms([ty]);
        }
    }

    fn variant(&mut self, variant: &mut Variant) {
        self.span(&mut variant.span);
        if let Shape::Tuple(constructor) = &mut variant.shape {
            self.defs([&mut constructor.0]);
        }
        for field in &mut variant.fields {
            self.span(&mut field.span);
            self.terms([&mut field.ty]);
        }
    }

    fn kind(&mut self, kind: &mut DeclKind) {
        match kind {
            DeclKind::Adt(adt) => {
                self.terms(&mut adt.repr);
                adt.variants.iter_mut().for_each(|variant| self.variant(variant));
            }
            DeclKind::Trait(decl) => self.defs(&mut decl.items),
            DeclKind::Impl(decl) => {
                self.terms([&mut decl.self_ty]);
                self.terms(&mut decl.trait_ref);
                for item in &mut decl.items {
                    self.defs(item.trait_item.iter_mut().chain([&mut item.def]));
                }
            }
            DeclKind::Alias(alias) => {
                if let AliasKind::Projection(trait_id) = &mut alias.kind {
                    self.defs([&mut trait_id.0]);
                }
                self.terms(&mut alias.const_ty);
                self.terms(&mut alias.value);
                self.clauses(&mut alias.bounds);
            }
            DeclKind::Fn(decl) => self.terms(decl.inputs.iter_mut().chain([&mut decl.output])),
            DeclKind::Static(ty, _) => self.terms([ty]),
            DeclKind::Scope => {}
        }
    }
}

impl Decl {
    /// Passes each declaration id, outermost term and span through `relocation`.
    /// The ids inside a term are reached by [`Head::def_mut`](crate::Head::def_mut).
    pub fn relocate(&mut self, relocation: &mut impl Relocation) {
        let mut visit = InPlace(relocation);
        visit.span(&mut self.span);
        visit.defs(&mut self.parent);
        self.params.iter_mut().for_each(|param| visit.param(param));
        visit.clauses(&mut self.clauses);
        visit.kind(&mut self.kind);
    }
}
