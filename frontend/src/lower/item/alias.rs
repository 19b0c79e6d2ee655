//! Type aliases, associated types, consts and statics.

use lazuli_hir::{Attrs, Diagnostic};
use lazuli_ir::*;
use lazuli_syntax::Node;
use lazuli_syntax::SyntaxKind::*;

use super::Signature;
use crate::lower::cx::{Cx, Elision, ImplTrait};
use crate::lower::tree::{Parts, header_span};
use crate::lower::types::Site;

impl<'a> Cx<'_, 'a> {
    pub(super) fn type_alias(&mut self, node: Node<'a>) -> (DeclKind, Signature) {
        let def = self.generics.owner;
        let value = self.lower.alias_value(def, node.span());
        let mut signature = self.signature();
        // The body that an alias is written in may define its opaque types.
        let item = self.lower.item(def);
        if let Some(owner) = item.parent.filter(|&parent| parent != item.module) {
            let opaques = item.opaques.clone();
            self.lower.item_mut(owner).defines.extend(opaques);
        }
        let item = self.lower.item(def);
        // Unless the alias is lazy, its bounds serve only to resolve `T::Name`, and its opaque types.
        if !item.attrs.contains(Attrs::LAZY_ALIAS) && item.opaques.is_empty() {
            signature.clauses.clear();
            self.check_params_are_used(value, &signature.params);
        }
        (self.alias(None, Vec::new(), Some(value.term())), signature)
    }

    fn check_params_are_used(&mut self, value: Ty, params: &[Param]) {
        if self.program.has(value, Flags::ERROR) {
            return;
        }
        for (index, param) in params.iter().enumerate() {
            if param.kind.sort() == Sort::Ty
                && !self.program.contains(value, self.program.mk_ty_param(index))
            {
                let error = Diagnostic::error(
                    param.span,
                    format!("type parameter `{}` is never used", param.name),
                );
                self.report(error.code("E0091").label("unused type parameter"));
            }
        }
    }

    pub(super) fn assoc_type(&mut self, node: Node<'a>) -> DeclKind {
        let mut bounds = Vec::new();
        self.position.elision = Elision::InAssocType;
        if self.enclosing_trait().is_some() {
            self.position.elision = Elision::Forbidden;
            let alias = self.program.mk_alias(AliasId(self.generics.owner), &self.identity_args());
            bounds = self.in_place("bounds", |cx| {
                cx.alias_bounds(alias, node, header_span(node), Site::Declaration)
            });
            bounds.extend(self.bounds_from_trait(alias));
        }
        self.position.impl_trait = ImplTrait::Alias("impl_trait_in_assoc_type");
        let value = node.has(EQ).then(|| self.opt_ty(node.after(EQ)).term());
        self.alias(None, bounds, value)
    }

    /// The trait's where-clauses about one of its associated types, or about a projection of that.
    fn bounds_from_trait(&self, alias: Ty) -> Vec<Clause> {
        let program = self.program;
        let self_of = |ty: &Ty| {
            program
                .args(*ty)
                .first()
                .filter(|_| matches!(program.head(*ty), Head::Alias(..)))
                .map(|it| it.as_ty())
        };
        let is_about = |clause: &&Clause| {
            std::iter::successors(program.self_ty(clause.predicate), self_of).any(|ty| ty == alias)
        };
        let about = self.lower.trait_clauses.iter().filter(is_about);
        about.map(|clause| Clause { role: ClauseRole::Written, ..*clause }).collect()
    }

    pub(super) fn const_item(&mut self, node: Node<'a>) -> DeclKind {
        let ty = self.lower.const_type(self.generics.owner, node.span());
        let value = node.after(EQ).and_then(|value| self.try_const_expr(value, ty));
        self.alias(Some(ty), Vec::new(), value.map(Const::term))
    }

    pub(super) fn static_item(&mut self, node: Node<'a>) -> DeclKind {
        self.position.elision = Elision::To(Region::STATIC);
        DeclKind::Static(
            self.in_place("static types", |cx| cx.opt_ty(node.ty())),
            node.mutability(),
        )
    }

    fn alias(&self, const_ty: Option<Ty>, bounds: Vec<Clause>, value: Option<Term>) -> DeclKind {
        let kind = self.enclosing_trait().map_or(AliasKind::Free, AliasKind::Projection);
        DeclKind::Alias(AliasDecl { kind, const_ty, bounds, value })
    }
}
