//! A loaded crate, and the questions that it answers.

use std::sync::Arc;

use lazuli_hir::Edition;
use lazuli_hir::{Diagnostic, SourceMap};
use lazuli_ir::{DefId, Program, Span};
use smol_str::SmolStr;

use crate::Result;
use crate::cfg::Cfg;
use crate::collect::{Collected, Collector, macro_rules_tokens, visibility};
use crate::item::{Config, Item};
use crate::resolve::{
    Expected, Export, MacroSource, Namespace, Path, Privacy, Res, Resolved, Scopes, Upstream,
    Visibility,
};
use crate::tree::{Ast, Node, NodeId, ScopeId};

/// A crate that is parsed, expanded and resolved.
pub struct Crate {
    ast: Ast,
    pub(crate) scopes: Scopes,
    pub(crate) cfg: Cfg,
    items: Vec<Item>,
    diagnostics: Vec<Diagnostic>,
    has_syntax_errors: bool,
}

impl Crate {
    /// Loads a crate, and reserves an id in `program` for each of its items.
    /// Whatever is wrong with it is in [`Crate::take_diagnostics`].
    pub fn load(
        program: &Program,
        sources: &SourceMap,
        upstream: Arc<dyn Upstream>,
        config: Config,
    ) -> Self {
        let Collected { ast, scopes, items, diagnostics, has_syntax_errors } =
            Collector::run(program, sources, upstream, &config);
        Self { ast, scopes, cfg: config.cfg, items, diagnostics, has_syntax_errors }
    }

    /// Takes the errors in its syntax, macros and imports.
    pub fn take_diagnostics(&mut self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.diagnostics)
    }

    /// Whether a file could not be found or parsed. rustc reports nothing else then.
    pub fn has_syntax_errors(&self) -> bool {
        self.has_syntax_errors
    }

    /// The first such error as one line, for a crate whose errors are not shown otherwise.
    pub fn syntax_error(&self, sources: &SourceMap) -> Option<String> {
        let error = self.diagnostics.first().filter(|_| self.has_syntax_errors)?;
        let place = sources.location(error.span()).map(|place| format!("{place}: "));
        Some(place.unwrap_or_default() + &error.message)
    }

    /// Its edition.
    pub fn edition(&self) -> Edition {
        self.scopes.edition
    }

    /// Whether its source is rustc's own expansion.
    pub fn is_expanded(&self) -> bool {
        self.scopes.expanded
    }

    /// The node with this id.
    pub fn node(&self, id: NodeId) -> Node<'_> {
        self.ast.node(id)
    }

    /// The root module, whose node has the crate's attributes.
    pub fn root(&self) -> &Item {
        &self.items[0]
    }

    /// The scope of the root module.
    pub fn root_scope(&self) -> ScopeId {
        Scopes::ROOT
    }

    /// All items, in the order of their ids. Each comes after its parent.
    pub fn items(&self) -> &[Item] {
        &self.items
    }

    /// The item with this id, if it is one of this crate's.
    pub fn item(&self, def: DefId) -> Option<&Item> {
        // The ids are consecutive, unless another thread reserved some meanwhile.
        let guess = self
            .items
            .get(def.index().checked_sub(self.scopes.root.index())?)
            .filter(|item| item.def == def);
        guess.or_else(|| {
            Some(&self.items[self.items.binary_search_by_key(&def, |item| item.def).ok()?])
        })
    }

    /// The scope inside one of this crate's modules or enums.
    pub fn module_scope(&self, module: DefId) -> Option<ScopeId> {
        self.scopes.scope_of(module)
    }

    /// The nearest module around a scope.
    pub fn module_of(&self, scope: ScopeId) -> DefId {
        self.scopes.module_of(scope)
    }

    /// The visibility that is written on a field or an item in `scope`.
    pub fn visibility(&self, node: Node<'_>, scope: ScopeId) -> Visibility {
        visibility(&self.scopes, node, scope)
    }

    /// Resolves a `PATH` up to its first type or trait. Its generic arguments are not looked at.
    pub fn resolve_path(
        &self,
        scope: ScopeId,
        path: Node<'_>,
        expected: Expected,
    ) -> Result<Resolved> {
        // Most paths are one name, and right.
        if let Some(name) = path.as_name()
            && let Some(res) = self.scopes.resolve_name(scope, name, expected)
        {
            return Ok(Resolved { res, consumed: 1 });
        }
        self.scopes.resolve(
            scope,
            &Path::from_node(path),
            || path.span(),
            expected,
            Privacy::Checked,
        )
    }

    /// Like [`Crate::resolve_path`], but private items may be named.
    pub fn resolve_path_unchecked(
        &self,
        scope: ScopeId,
        path: Node<'_>,
        expected: Expected,
    ) -> Result<Resolved> {
        self.scopes.resolve(
            scope,
            &Path::from_node(path),
            || path.span(),
            expected,
            Privacy::Ignored,
        )
    }

    /// What a lone name means in a scope, preludes included.
    pub fn lookup(&self, scope: ScopeId, name: &str, namespace: Namespace) -> Option<Res> {
        Some(self.scopes.query().lexical(scope, name, namespace)?.res)
    }

    /// What a name means in one block or module alone.
    pub fn lookup_here(&self, scope: ScopeId, name: &str, namespace: Namespace) -> Option<Res> {
        Some(self.scopes.query().in_scope(scope, name, namespace)?.res)
    }

    /// The traits whose methods can be called in a scope.
    pub fn traits_in_scope(&self, scope: ScopeId) -> Vec<DefId> {
        self.scopes.query().traits_in_scope(scope)
    }

    /// All names in a module or enum of any crate.
    pub fn bindings(&self, module: DefId) -> Vec<Export> {
        self.scopes.module_bindings(module)
    }

    /// The names in one of this crate's modules or enums that other crates may use.
    pub fn public_bindings(&self, module: DefId) -> Vec<Export> {
        let is_public = |res, visibility| res != Res::Error && visibility == Visibility::Public;
        self.module_scope(module)
            .map(|scope| self.scopes.query().bindings(scope, is_public))
            .unwrap_or_default()
    }

    /// The names that one of this crate's modules or enums declares, as opposed to imports.
    pub fn declared_in(&self, module: DefId) -> impl Iterator<Item = Export> {
        self.module_scope(module).into_iter().flat_map(|scope| self.scopes.declared(scope))
    }

    /// Each import but the globs, with the items that it names: one for each namespace that it is found in.
    pub fn imported_items(&self) -> impl Iterator<Item = (Span, impl Iterator<Item = DefId>)> {
        self.scopes.imported_items()
    }

    /// The module whose names are in scope everywhere.
    pub fn prelude(&self) -> Option<DefId> {
        self.scopes.query().prelude()
    }

    /// The crates that a path can start with, each with its root module.
    pub fn externs(&self) -> impl Iterator<Item = (&SmolStr, DefId)> {
        self.scopes.extern_prelude.iter().map(|(name, &root)| (name, root))
    }

    /// The rules of one of this crate's macros, as text.
    pub fn macro_text(&self, item: &Item) -> String {
        self.ast.print(macro_rules_tokens(self.node(item.node)))
    }
}

/// A crate is upstream of the next, together with all that is upstream of itself.
impl Upstream for Crate {
    fn lookup(&self, module: DefId, name: &str, namespace: Namespace) -> Option<(Res, Visibility)> {
        let binding = self.scopes.query().in_module(module, name, namespace)?;
        Some((binding.res, binding.visibility))
    }

    fn bindings(&self, module: DefId) -> Vec<Export> {
        self.scopes.module_bindings(module)
    }

    fn macro_source(&self, def: DefId) -> Option<MacroSource> {
        let Some(item) = self.item(def) else { return self.scopes.upstream.macro_source(def) };
        Some(MacroSource::Rules {
            krate: self.scopes.root,
            edition: self.edition(),
            text: self.macro_text(item),
        })
    }

    fn crate_named(&self, name: &str) -> Option<DefId> {
        self.scopes
            .upstream
            .crate_named(name)
            .or((self.root().name == name).then_some(self.scopes.root))
    }
}
