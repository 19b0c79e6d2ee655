//! Records `use` items, `extern crate` items and the preludes.

use lazuli_hir::Diagnostic;
use lazuli_hir::Edition;
use lazuli_ir::{DefId, Span};
use ra_ap_parser::SyntaxKind::*;
use smol_str::SmolStr;

use super::collector::{Collector, Place};
use super::visibility::visibility;
use crate::resolve::{
    Definition, Import, ItemKind, Namespace, Path, Res, Scopes, Segment, SegmentKind, Visibility,
};
use crate::tree::{Attr, Node, NodeId, ScopeId, parser_edition};

/// One leaf of a `use` tree. A glob has no name.
struct Leaf {
    path: Path,
    name: Option<SmolStr>,
    span: Span,
    types_only: bool,
}

impl Collector<'_> {
    pub(super) fn use_item(&mut self, id: NodeId, place: &Place) {
        let (node, scope) = (self.out.ast.node(id), place.site.scope);
        let visibility = visibility(&self.out.scopes, node, scope);
        let mut leaves = Vec::new();
        if let Some(tree) = node.child(USE_TREE) {
            flatten(tree, Path::new(tree.edition()), &mut leaves, &mut self.out.diagnostics);
        }
        let is_prelude = node.attr("prelude_import").is_some();
        for Leaf { path, name, span, types_only } in leaves {
            let textual_macro = path
                .as_name()
                .and_then(|name| self.expander.textual.find(place.site.macros, name))
                .map(|def| (def, self.macro_visibility(def)));
            let import = Import {
                scope,
                path,
                visibility,
                span,
                types_only,
                is_glob: name.is_none(),
                textual_macro,
                targets: Default::default(),
            };
            match is_prelude {
                true => self.out.scopes.set_prelude(import),
                false => self.out.scopes.add_import(name, import),
            }
        }
    }

    /// A `macro_rules!` that is not exported can be imported anywhere in its crate.
    fn macro_visibility(&self, def: DefId) -> Visibility {
        let found = self.out.items.binary_search_by_key(&def, |item| item.def);
        match found.map(|index| self.out.items[index].visibility) {
            Ok(Visibility::Restricted(_)) if !self.config.expanded => {
                Visibility::Restricted(self.out.scopes.root)
            }
            _ => Visibility::Public,
        }
    }

    pub(super) fn extern_crate(&mut self, id: NodeId, place: &Place) {
        let (node, scope) = (self.out.ast.node(id), place.site.scope);
        let Some(target) = node.child(NAME_REF).map(Node::text) else { return };
        let name =
            SmolStr::from(node.child(RENAME).map_or(target, |rename| rename.name().unwrap_or("_")));
        let root = self.find_crate(target);
        self.out.diagnostics.extend(self.check_extern_crate(node, root, scope));
        let definition = Definition {
            res: root.map_or(Res::Error, |root| Res::Def(ItemKind::Module, root)),
            visibility: visibility(&self.out.scopes, node, scope),
            span: node.span(),
            is_extern_crate: true,
        };
        match root {
            Some(root) => {
                self.out.scopes.macro_use.extend(node.attr("macro_use").map(|_| root));
                if scope == Scopes::ROOT {
                    self.out.scopes.extern_prelude.insert(name.clone(), root);
                }
            }
            None if self.config.expanded => return,
            None if target == "test" => {
                let message = format!(
                    "the crate `{target}` is not part of the model of the standard library"
                );
                self.out.diagnostics.push(Diagnostic::undecided(definition.span, message));
            }
            None => {
                let error =
                    Diagnostic::error(definition.span, format!("can't find crate for `{target}`"));
                self.out.diagnostics.push(error.code("E0463"));
            }
        }
        self.define_name(scope, name, Namespace::Type, definition);
    }

    fn check_extern_crate(
        &self,
        node: Node<'_>,
        root: Option<DefId>,
        scope: ScopeId,
    ) -> Option<Diagnostic> {
        if root? == self.out.scopes.root && !node.has(RENAME) {
            return Some(Diagnostic::error(node.span(), "`extern crate self;` requires renaming"));
        }
        let macro_use = node.attr("macro_use").filter(|_| !self.config.expanded)?;
        if self.out.scopes.module_of(scope) != self.out.scopes.root {
            return Some(
                Diagnostic::error(
                    node.span(),
                    "an `extern crate` loading macros must be at the crate root",
                )
                .code("E0468"),
            );
        }
        let is_missing = |name: &Attr<'_>| {
            root.and_then(|root| {
                self.out.scopes.query().in_module(root, name.name(), Namespace::Macro)
            })
            .is_none()
        };
        Some(
            Diagnostic::error(
                macro_use.args().find(is_missing)?.span(),
                "imported macro not found",
            )
            .code("E0469"),
        )
    }

    fn find_crate(&self, name: &str) -> Option<DefId> {
        let given =
            self.config.externs.iter().find(|(given, _)| given == name).map(|&(_, root)| root);
        given.or_else(|| match name {
            "self" => Some(self.out.scopes.root),
            "core" | "alloc" | "std" | "proc_macro" => self.out.scopes.upstream.crate_named(name),
            _ => None,
        })
    }

    /// `std`, or `core` under `#![no_std]`, or none under `#![no_core]`.
    fn standard_crate(&self) -> Option<(&'static str, DefId)> {
        let has = |attr| self.out.ast.root().attr(attr).is_some();
        let name = if has("no_std") { "core" } else { "std" };
        Some((name, self.find_crate(name).filter(|_| !has("no_core"))?))
    }

    pub(super) fn add_preludes(&mut self) {
        self.out.scopes.extern_prelude.extend(self.config.externs.iter().cloned());
        let Some((name, root)) = self.standard_crate() else { return };
        let core = self.find_crate("core").map(|core| (SmolStr::new_static("core"), core));
        let scopes = &mut self.out.scopes;
        scopes.extern_prelude.extend(core.into_iter().chain([(name.into(), root)]));
        scopes.macro_use.push(root);

        let segment = |name: &str, kind| Segment { name: name.into(), kind, span: Span::NONE };
        let mut path = Path::new(self.config.edition);
        path.segments.push(segment(name, SegmentKind::MacroCrate(root)));
        path.segments.extend(
            ["prelude", &format!("rust_{}", parser_edition(self.config.edition))]
                .map(|name| segment(name, SegmentKind::Name)),
        );
        let (visibility, targets) = (Visibility::Public, Default::default());
        scopes.set_prelude(Import {
            scope: Scopes::ROOT,
            path,
            visibility,
            span: Span::NONE,
            types_only: true,
            is_glob: true,
            textual_macro: None,
            targets,
        });
    }

    /// In edition 2015, the root module has an `extern crate std;` that is not written.
    pub(super) fn add_implicit_extern_crate(&mut self) {
        if let Some((name, root)) =
            self.standard_crate().filter(|_| self.config.edition == Edition::E2015)
        {
            let (res, visibility) =
                (Res::Def(ItemKind::Module, root), Visibility::Restricted(self.out.scopes.root));
            let definition =
                Definition { res, visibility, span: Span::NONE, is_extern_crate: true };
            self.define_name(Scopes::ROOT, name.into(), Namespace::Type, definition);
        }
    }
}

fn flatten(tree: Node<'_>, mut path: Path, leaves: &mut Vec<Leaf>, errors: &mut Vec<Diagnostic>) {
    let outer = path.segments.len();
    match tree.child(PATH) {
        Some(own) => path.extend(own),
        None => path.global |= tree.has(COLON2),
    }
    if let Some(list) = tree.child(USE_TREE_LIST) {
        return list.children_of(USE_TREE).for_each(|inner| {
            lazuli_ir::with_stack(|| flatten(inner, path.clone(), leaves, errors))
        });
    }
    if tree.has(STAR) {
        return leaves.push(Leaf { path, name: None, span: tree.span(), types_only: true });
    }
    let types_only = path.segments.len() > 1
        && path.segments.last().is_some_and(|last| last.kind == SegmentKind::SelfModule);
    if types_only {
        // rustc prints `a::{self}` without the braces.
        if path.segments.len() > outer + 1 && !tree.ast().is_expanded {
            errors.push(
                Diagnostic::error(tree.span(), "`self` imports are only allowed within a { } list")
                    .code("E0429"),
            );
        }
        path.segments.pop();
    }
    let Some(last) = path.segments.last() else { return };
    if last.kind != SegmentKind::Name && !tree.has(RENAME) {
        return errors.push(
            Diagnostic::error(tree.span(), "imports need to be explicitly named")
                .help("add `as name`"),
        );
    }
    let name =
        tree.child(RENAME).map_or(last.name.clone(), |rename| rename.name().unwrap_or("_").into());
    leaves.push(Leaf { path, name: Some(name), span: tree.span(), types_only });
}
