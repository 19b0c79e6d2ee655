//! Lowers each written item to its declaration.

mod adt;
mod alias;
mod clauses;
mod function;
mod impls;
mod traits;

use lazuli_hir::{ItemKind, Member, Written};
use lazuli_ir::{Clause, Decl, DeclKind, DefId, Name, Param, Span};
use lazuli_syntax::Node;
use lazuli_syntax::SyntaxKind::*;

use super::Mode;
use super::cx::Cx;
use super::facts::solver_role;
use super::lowerer::Lowerer;
use super::tree::{Parts, end_of, header_span};

/// An item's own parameters and clauses.
#[derive(Default)]
pub(super) struct Signature {
    pub params: Vec<Param>,
    pub clauses: Vec<Clause>,
}

impl<'a> Lowerer<'a> {
    /// Declares an item. Variants and associated items are declared with their parents.
    pub(super) fn lower_item(&mut self, item: &'a lazuli_syntax::Item) {
        if !item.kind.is_associated()
            && !matches!(item.kind, ItemKind::Module | ItemKind::Macro | ItemKind::Variant)
        {
            self.declare(item.def);
        }
    }

    fn declare(&mut self, def: DefId) {
        let (Some(node), generics) = (self.source(def), self.generics(def)) else { return };
        let (kind, name) = (self.item(def).kind, self.item(def).name.clone());
        let parent = generics.parent.as_ref().map(|parent| parent.owner);
        let mut written = outline(node);
        let (decl_kind, Signature { params, clauses }) = self.within(generics, |cx| {
            let lowered = cx.decl_kind(kind, node, &mut written);
            written.quantified = cx.lower.quantified.remove(&def).unwrap_or_default();
            if !cx.opaques.is_empty() {
                cx.lower.item_mut(def).opaques = std::mem::take(&mut cx.opaques);
            }
            lowered
        });
        let lang = node.attr("lang").and_then(|attr| solver_role(&attr.value()?));
        let (span, krate) = (header_span(node), self.id);
        self.program.define(
            def,
            Decl { name, span, krate, parent, params, clauses, lang, kind: decl_kind },
        );
        written.terms = self.written_terms.remove(&def).unwrap_or_default();
        if self.mode != Mode::Upstream {
            self.facts.written.insert(def, written);
        }
    }

    /// Declares the items of a trait or impl.
    fn declare_members(&mut self, owner: DefId) -> Vec<Member> {
        let members = self.item(owner).members.clone();
        members.iter().for_each(|member| self.declare(member.def));
        members
    }

    /// A declaration that inherits all its parameters and clauses.
    pub(super) fn child_decl(
        &self,
        name: impl Into<Name>,
        span: Span,
        parent: Option<DefId>,
        kind: DeclKind,
    ) -> Decl {
        Decl { span, krate: self.id, parent, ..Decl::new(name, kind) }
    }
}

impl<'a> Cx<'_, 'a> {
    fn decl_kind(
        &mut self,
        kind: ItemKind,
        node: Node<'a>,
        written: &mut Written,
    ) -> (DeclKind, Signature) {
        match kind {
            ItemKind::Fn | ItemKind::AssocFn => self.function(node, written),
            ItemKind::Trait | ItemKind::TraitAlias => self.trait_decl(node),
            ItemKind::Impl => self.impl_decl(node, written),
            ItemKind::TypeAlias => self.type_alias(node),
            ItemKind::AssocType => (self.assoc_type(node), self.signature()),
            ItemKind::Const | ItemKind::AssocConst => (self.const_item(node), self.signature()),
            ItemKind::Static => (self.static_item(node), Signature::default()),
            _ => (self.adt(kind, node), self.signature()),
        }
    }
}

/// Where the parts are that all kinds of item have.
fn outline(node: Node<'_>) -> Written {
    let mut written = Written { whole: node.span(), ..Written::default() };
    for part in node.children() {
        match part.kind() {
            NAME => (written.name, written.generics) = (part.span(), end_of(part.span())),
            GENERIC_PARAM_LIST => written.generics = part.span(),
            WHERE_CLAUSE => written.where_clause = part.span(),
            BLOCK_EXPR => written.value = part.span(),
            _ => {}
        }
    }
    if matches!(node.kind(), TYPE_ALIAS | CONST | STATIC) {
        written.ty = node.ty().map_or(Span::NONE, Node::span);
    }
    if matches!(node.kind(), CONST | STATIC) {
        written.value = node.after(EQ).map_or(Span::NONE, Node::span);
    }
    written
}
