//! Lowers the bodies of functions, consts and statics.

mod closure;
mod control;
mod desugar;
mod expr;
mod pat;
mod path;
mod scopes;

use itertools::Itertools;
use lazuli_hir::body::*;
use lazuli_hir::{Attrs, Diagnostic, Edition, ItemKind};
use lazuli_ir::{AliasId, DefId, Flags, Region, Span};
use lazuli_syntax::SyntaxKind::*;
use lazuli_syntax::{Attr, Item, Namespace, Node, Res};

pub(super) use scopes::Scopes;

use super::Mode;
use super::cx::{Cx, Elision, ImplTrait, Placeholders};
use super::lowerer::Lowerer;
use super::tree::Parts;

impl<'a> Lowerer<'a> {
    /// Lowers the bodies that the mode asks for. All items must be declared.
    pub(super) fn lower_bodies(&mut self) {
        let krate = self.krate;
        for item in krate.items() {
            let attrs = krate.node(item.node).attrs().filter(|attr| attr.name() == "define_opaque");
            attrs.for_each(|attr| self.read_defined_opaques(item, attr));
        }
        self.define_nested_opaques();
        self.lower_anon_consts();
        let reported = self.diagnostics.len();
        for item in krate.items() {
            let node = krate.node(item.node);
            let value = match node.kind() {
                FN => node.child(BLOCK_EXPR),
                CONST | STATIC => node.after(EQ),
                _ => None,
            };
            if let Some(value) =
                value.filter(|_| self.mode == Mode::Bodies || self.decides_signature(item.def))
            {
                let generics = self.generics(item.def);
                self.within(generics, |cx| {
                    cx.lower_body(item.def, Some(node).filter(|it| it.kind() == FN), value)
                });
            }
        }
        self.lower_anon_consts();
        if self.mode != Mode::Bodies {
            self.diagnostics.truncate(reported);
        }
    }

    pub(super) fn lower_anon_consts(&mut self) {
        while let Some(anon) = self.anon_consts.pop_front() {
            self.within(anon.generics, |cx| {
                cx.scope = anon.scope;
                cx.lower_body(anon.def, None, anon.value);
            });
        }
    }

    /// Whether an item's body gives an opaque type its hidden type, or a const its value.
    fn decides_signature(&self, def: DefId) -> bool {
        let item = self.item(def);
        let is_const = matches!(item.kind, ItemKind::Const | ItemKind::AssocConst);
        !item.opaques.is_empty()
            || !item.defines.is_empty()
            || item.attrs.contains(Attrs::CONST)
            || (is_const && item.name != "_" && self.program[AliasId(def)].value.is_none())
    }

    /// A body defines the opaque types of the type aliases that are declared in it.
    fn define_nested_opaques(&mut self) {
        let krate = self.krate;
        let is_alias = |item: &&Item| {
            krate.node(item.node).kind() == TYPE_ALIAS
                && self.item(item.def).kind == ItemKind::TypeAlias
        };
        let opaques: Vec<AliasId> = krate
            .items()
            .iter()
            .filter(is_alias)
            .flat_map(|item| self.item(item.def).opaques.clone())
            .collect();
        for id in opaques {
            let span = self.program.decl(id).span;
            let holds_it = |item: &&Item| {
                self.facts.written.get(item.def).is_some_and(|written| written.value.contains(span))
            };
            let owner = krate
                .items()
                .iter()
                .filter(holds_it)
                .max_by_key(|item| krate.node(item.node).span().start);
            if let Some(defines) = owner.map(|owner| &mut self.item_mut(owner.def).defines)
                && !defines.contains(&id)
            {
                defines.push(id);
            }
        }
    }

    /// `#[define_opaque(path::Alias, ..)]`
    fn read_defined_opaques(&mut self, item: &Item, attr: Attr<'a>) {
        let (krate, program) = (self.krate, self.program);
        let mut scope = item.scope;
        for word in attr.words() {
            let res = match word {
                "crate" => Some(Res::Def(ItemKind::Module, krate.root().def)),
                "self" => Some(Res::Def(ItemKind::Module, krate.module_of(scope))),
                "super" => {
                    Some(Res::Def(ItemKind::Module, self.item(krate.module_of(scope)).module))
                }
                _ => krate.lookup(scope, word, Namespace::Type),
            };
            scope = res
                .and_then(Res::as_module)
                .and_then(|module| krate.module_scope(module))
                .unwrap_or(item.scope);
            let Some(Res::Def(ItemKind::TypeAlias, alias)) = res else { continue };
            let mut opaques = Vec::new();
            program.find(self.alias_value(alias, attr.span()), Flags::ALIAS, |_, head| {
                let owner = head
                    .def()
                    .map(|def| self.item(def))
                    .filter(|it| it.kind == ItemKind::Opaque)
                    .and_then(|it| it.parent);
                opaques.extend(owner.iter().flat_map(|&owner| &self.item(owner).opaques).copied());
                false
            });
            if opaques.is_empty() {
                self.report(Diagnostic::error(
                    attr.span(),
                    "item does not contain any opaque types",
                ));
            }
            let defines = &mut self.item_mut(item.def).defines;
            *defines = defines.drain(..).chain(opaques).unique().collect();
        }
    }
}

impl<'a> Cx<'_, 'a> {
    fn lower_body(&mut self, owner: DefId, function: Option<Node<'a>>, value: Node<'a>) {
        let edition = match value.edition() {
            Edition::E2015 => 2015,
            Edition::E2018 => 2018,
            Edition::E2021 => 2021,
            Edition::E2024 => 2024,
        };
        self.body = Body::new(owner, edition);
        self.placeholders = Placeholders::Holes;
        self.position.elision = Elision::To(Region::ERASED);
        self.position.impl_trait = ImplTrait::Forbidden("expressions and patterns");
        let written = self.lower.facts.written.get(owner);
        self.body.output_span = written.map_or(Span::NONE, |written| written.output.or(written.ty));

        let params = function.map_or_else(Vec::new, |function| self.params(function));
        (self.body.params, self.body.value) = match function {
            Some(function) if function.has(ASYNC_KW) => self.async_body(params, value),
            _ => (params, self.expr(value)),
        };
        let body = std::mem::replace(&mut self.body, Body::new(owner, edition));
        self.lower.facts.bodies.insert(owner, body);
    }

    fn add_expr(&mut self, kind: ExprKind, span: Span) -> ExprId {
        self.body.exprs.push(Expr { kind, span })
    }

    fn add_pat(&mut self, kind: PatKind, span: Span) -> PatId {
        self.body.pats.push(Pat { kind, span })
    }

    fn written_ty(&mut self, node: Node<'a>) -> WrittenTy {
        WrittenTy { ty: self.ty(node), span: node.span() }
    }
}
