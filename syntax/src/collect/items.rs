//! Gives items their ids and declares their names.

use ra_ap_parser::SyntaxKind::*;
use smol_str::SmolStr;

use super::collector::{Collector, Container, Place};
use super::visibility::visibility;
use crate::item::Item;
use crate::resolve::{Definition, ItemKind, Namespace, Res, Visibility, duplicate};
use crate::tree::{Node, NodeId, ScopeId, Token};

impl Collector<'_> {
    /// Walks any item but a module, an import or a macro.
    pub(super) fn item(&mut self, id: NodeId, place: &Place) {
        let kind = item_kind(self.out.ast.node(id), place.container);
        let index = self.add_item(id, kind, place);
        let container = if matches!(kind, ItemKind::Trait | ItemKind::Impl) {
            Container::Associated
        } else {
            Container::Block
        };
        if kind == ItemKind::Enum {
            self.out.scopes.add_enum(place.site.scope, self.out.items[index].def);
        }
        self.children(id, &mut Place { parent: index, container, ..*place });

        let scope = match kind {
            ItemKind::Variant => self
                .out
                .scopes
                .scope_of(self.out.items[place.parent].def)
                .unwrap_or(place.site.scope),
            _ => place.site.scope,
        };
        match kind {
            ItemKind::Impl | ItemKind::AssocType | ItemKind::AssocFn | ItemKind::AssocConst => {}
            ItemKind::Fn | ItemKind::Const | ItemKind::Static => {
                self.define(index, Namespace::Value, scope)
            }
            _ => self.define(index, Namespace::Type, scope),
        }
        if matches!(kind, ItemKind::Struct | ItemKind::Variant)
            && !self.out.ast.node(id).has(RECORD_FIELD_LIST)
        {
            self.define_constructor(index, scope);
        }
        self.derive(id, place);
    }

    /// Returns the index of the new item.
    pub(super) fn add_item(&mut self, id: NodeId, kind: ItemKind, place: &Place) -> usize {
        let node = self.out.ast.node(id);
        let (parent, scope) = (&self.out.items[place.parent], place.site.scope);
        let visibility = match (place.container, parent.kind) {
            _ if kind == ItemKind::Variant => parent.visibility,
            (Container::Associated, ItemKind::Trait) => parent.visibility,
            (Container::Associated, _) if self.out.ast.node(parent.node).has(FOR_KW) => {
                Visibility::Public
            }
            _ => visibility(&self.out.scopes, node, scope),
        };
        let item = Item {
            def: self.program.reserve(1),
            kind,
            name: node.name().unwrap_or(if kind == ItemKind::Impl { "" } else { "_" }).into(),
            node: id,
            span: node.span(),
            parent: Some(parent.def),
            scope,
            module: self.out.scopes.module_of(scope),
            visibility,
            extern_block: if let Container::Extern(block) = place.container {
                Some(block)
            } else {
                None
            },
        };
        self.out.ast.defs.insert(id, item.def);
        self.out.items.push(item);
        self.out.items.len() - 1
    }

    pub(super) fn define(&mut self, index: usize, namespace: Namespace, scope: ScopeId) {
        let item = &self.out.items[index];
        self.define_name(scope, item.name.clone(), namespace, definition(item));
    }

    /// A tuple struct's constructor is no more visible than any of its fields.
    fn define_constructor(&mut self, index: usize, scope: ScopeId) {
        let (item, scopes) = (&self.out.items[index], &self.out.scopes);
        let node = self.out.ast.node(item.node);
        let fields = node
            .child(TUPLE_FIELD_LIST)
            .filter(|_| item.kind == ItemKind::Struct)
            .into_iter()
            .flat_map(Node::children);
        let sealed = node.attr("non_exhaustive").map(|_| Visibility::Restricted(scopes.root));
        let limits = fields.map(|field| visibility(scopes, field, scope)).chain(sealed);
        let visibility = limits.fold(item.visibility, |a, b| scopes.narrower(a, b));
        // A clash of the struct or variant itself has been reported.
        let is_first = scopes
            .query()
            .in_scope(scope, &item.name, Namespace::Type)
            .is_some_and(|found| found.res.def() == Some(item.def));
        if is_first {
            self.define_name(
                scope,
                item.name.clone(),
                Namespace::Value,
                Definition { visibility, ..definition(item) },
            );
        }
    }

    pub(super) fn define_name(
        &mut self,
        scope: ScopeId,
        name: SmolStr,
        namespace: Namespace,
        new: Definition,
    ) {
        if name == "_" {
            return;
        }
        if let Some(earlier) = self
            .out
            .scopes
            .define(scope, name.clone(), namespace, new)
            .filter(|_| !self.config.expanded)
        {
            let code = match (earlier.is_extern_crate, new.is_extern_crate) {
                (true, true) => "E0259",
                (false, false) => "E0428",
                _ => "E0260",
            };
            self.out.diagnostics.push(duplicate(&name, code, earlier.span, new.span));
        }
    }
}

fn definition(item: &Item) -> Definition {
    Definition {
        res: Res::Def(item.kind, item.def),
        visibility: item.visibility,
        span: item.span,
        is_extern_crate: false,
    }
}

fn item_kind(node: Node<'_>, container: Container) -> ItemKind {
    match (node.kind(), container) {
        (STRUCT, _) => ItemKind::Struct,
        (UNION, _) => ItemKind::Union,
        (ENUM, _) => ItemKind::Enum,
        (VARIANT, _) => ItemKind::Variant,
        (TRAIT, _) if node.has(EQ) => ItemKind::TraitAlias,
        (TRAIT, _) => ItemKind::Trait,
        (IMPL, _) => ItemKind::Impl,
        (TYPE_ALIAS, Container::Associated) => ItemKind::AssocType,
        (TYPE_ALIAS, Container::Extern(_)) => ItemKind::ForeignType,
        (TYPE_ALIAS, _) => ItemKind::TypeAlias,
        (FN, Container::Associated) => ItemKind::AssocFn,
        (FN, _) => ItemKind::Fn,
        (CONST, Container::Associated) => ItemKind::AssocConst,
        (CONST, _) => ItemKind::Const,
        _ => ItemKind::Static,
    }
}

/// The rules of a `MACRO_RULES` or `MACRO_DEF`, without the delimiters around them all.
pub(crate) fn macro_rules_tokens(node: Node<'_>) -> &[Token] {
    let trees: Vec<_> = node.children_of(TOKEN_TREE).map(Node::tokens).collect();
    match *trees {
        [[_, rules @ .., _]] => rules,
        // `macro name(pattern) { template }`
        [pattern, template] => {
            &node.tokens()[node.tokens().len().saturating_sub(pattern.len() + template.len())..]
        }
        _ => &[],
    }
}
