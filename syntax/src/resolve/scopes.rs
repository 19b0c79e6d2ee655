//! The names that each module, enum and block declares or imports.

use std::sync::Arc;
use std::sync::OnceLock;

use indexmap::IndexMap;
use lazuli_hir::Edition;
use lazuli_ir::{DefId, Span};
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;
use smol_str::SmolStr;

use super::path::Path;
use super::res::{Export, ItemKind, Namespace, Res, Upstream, Visibility};
use crate::tree::ScopeId;

/// All scopes of a crate.
pub(crate) struct Scopes {
    pub upstream: Arc<dyn Upstream>,
    pub root: DefId,
    pub edition: Edition,
    /// Whether rustc has expanded and resolved the source already.
    pub expanded: bool,
    pub extern_prelude: IndexMap<SmolStr, DefId, FxBuildHasher>,
    /// The glob that names the standard prelude.
    pub prelude: Option<ImportId>,
    /// The roots of the crates whose macros are in scope everywhere.
    pub macro_use: Vec<DefId>,
    /// Whether a glob failed, so that any name that is missing may be one of its names.
    pub(super) has_failed_glob: bool,
    pub(super) scopes: Vec<Scope>,
    pub(super) imports: Vec<Import>,
    /// The scopes of this crate's modules and enums.
    modules: FxHashMap<DefId, ScopeId>,
    module_names: FxHashMap<DefId, SmolStr>,
}

pub(super) struct Scope {
    /// The scope around it. Only a block sees the names there.
    pub parent: Option<ScopeId>,
    pub is_block: bool,
    /// False under `#[no_implicit_prelude]`.
    pub sees_preludes: bool,
    /// The nearest module: itself, if it is one.
    pub module: DefId,
    pub names: IndexMap<SmolStr, Names, FxBuildHasher>,
    pub globs: Vec<ImportId>,
}

/// All that a scope says about one name.
#[derive(Default)]
pub(super) struct Names {
    pub defined: [Option<Definition>; 3],
    pub imports: SmallVec<ImportId, 1>,
}

#[derive(Clone, Copy)]
pub(crate) struct Definition {
    pub res: Res,
    pub visibility: Visibility,
    pub span: Span,
    pub is_extern_crate: bool,
}

/// What a name means in a scope.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Binding {
    pub res: Res,
    pub visibility: Visibility,
    /// Whether globs give it another meaning too.
    pub is_ambiguous: bool,
}

impl Binding {
    pub fn new(res: Res, visibility: Visibility) -> Self {
        Self { res, visibility, is_ambiguous: false }
    }

    pub fn public(res: Res) -> Self {
        Self::new(res, Visibility::Public)
    }

    pub fn module(def: DefId) -> Self {
        Self::public(Res::Def(ItemKind::Module, def))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ImportId(pub(super) u32);

/// One leaf of a `use` tree.
pub(crate) struct Import {
    pub scope: ScopeId,
    pub path: Path,
    pub visibility: Visibility,
    pub span: Span,
    /// Whether only the type namespace is imported, as by a glob or `a::{self}`.
    pub types_only: bool,
    pub is_glob: bool,
    /// The `macro_rules!` in textual scope that the path names.
    pub textual_macro: Option<(DefId, Visibility)>,
    /// What the path means in each namespace, once that is known.
    pub targets: [OnceLock<Option<Binding>>; 3],
}

impl Scopes {
    pub const ROOT: ScopeId = ScopeId(0);

    pub fn new(
        upstream: Arc<dyn Upstream>,
        root: DefId,
        name: SmolStr,
        edition: Edition,
        expanded: bool,
    ) -> Self {
        let mut this = Self {
            upstream,
            root,
            edition,
            expanded,
            extern_prelude: IndexMap::default(),
            prelude: None,
            macro_use: Vec::new(),
            has_failed_glob: false,
            scopes: Vec::new(),
            imports: Vec::new(),
            modules: FxHashMap::default(),
            module_names: FxHashMap::default(),
        };
        this.add_module(None, root, name);
        this
    }

    pub fn add_module(&mut self, parent: Option<ScopeId>, def: DefId, name: SmolStr) -> ScopeId {
        self.module_names.insert(def, name);
        let id = self.add_scope(parent, false, def);
        self.modules.insert(def, id);
        id
    }

    pub fn add_enum(&mut self, parent: ScopeId, def: DefId) -> ScopeId {
        let id = self.add_scope(Some(parent), false, self.module_of(parent));
        self.modules.insert(def, id);
        id
    }

    pub fn add_block(&mut self, parent: ScopeId) -> ScopeId {
        self.add_scope(Some(parent), true, self.module_of(parent))
    }

    fn add_scope(&mut self, parent: Option<ScopeId>, is_block: bool, module: DefId) -> ScopeId {
        self.scopes.push(Scope {
            parent,
            is_block,
            sees_preludes: parent.is_none_or(|parent| self.scope(parent).sees_preludes),
            module,
            names: IndexMap::default(),
            globs: Vec::new(),
        });
        ScopeId(self.scopes.len() as u32 - 1)
    }

    /// Hides the standard prelude and the names of crates from a scope, and from those added to it later.
    pub fn hide_preludes(&mut self, scope: ScopeId) {
        self.scopes[scope.0 as usize].sees_preludes = false;
    }

    /// Declares a name. If it is taken, the first definition stays and is returned.
    pub fn define(
        &mut self,
        scope: ScopeId,
        name: SmolStr,
        namespace: Namespace,
        new: Definition,
    ) -> Option<Definition> {
        let slot = &mut self.scopes[scope.0 as usize].names.entry(name).or_default().defined
            [namespace as usize];
        let earlier = *slot;
        slot.get_or_insert(new);
        earlier
    }

    pub fn declared(&self, scope: ScopeId) -> impl Iterator<Item = Export> {
        self.scope(scope).names.iter().flat_map(|(name, names)| {
            Namespace::ALL.into_iter().filter_map(|namespace| {
                let Definition { res, visibility, .. } = names.defined[namespace as usize]?;
                Some(Export { name: name.clone(), namespace, res, visibility })
            })
        })
    }

    /// Adds an import under `name`, or a glob if there is none.
    pub fn add_import(&mut self, name: Option<SmolStr>, import: Import) {
        let scope = import.scope.0 as usize;
        let id = self.push_import(import);
        match name {
            // A trait imported `as _` is in scope, and can be exported, under a name that no path has.
            Some(name) if name == "_" => {
                let name = smol_str::format_smolstr!(
                    "_#{}#{}",
                    self.imports[id.0 as usize].path.text(),
                    id.0
                );
                self.scopes[scope].names.entry(name).or_default().imports.push(id);
            }
            Some(name) => self.scopes[scope].names.entry(name).or_default().imports.push(id),
            None => self.scopes[scope].globs.push(id),
        }
    }

    /// Makes a glob the standard prelude.
    pub fn set_prelude(&mut self, import: Import) {
        self.prelude = Some(self.push_import(import));
    }

    fn push_import(&mut self, import: Import) -> ImportId {
        self.imports.push(import);
        ImportId(self.imports.len() as u32 - 1)
    }

    pub(super) fn scope(&self, id: ScopeId) -> &Scope {
        &self.scopes[id.0 as usize]
    }

    pub(super) fn import(&self, id: ImportId) -> &Import {
        &self.imports[id.0 as usize]
    }

    /// A scope and the scopes whose names it sees, up to its module.
    pub(super) fn lexical_chain(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&id| {
            self.scope(id).parent.filter(|_| self.scope(id).is_block)
        })
    }

    /// The scope of one of this crate's modules or enums.
    pub fn scope_of(&self, module: DefId) -> Option<ScopeId> {
        self.modules.get(&module).copied()
    }

    pub fn module_of(&self, scope: ScopeId) -> DefId {
        self.scope(scope).module
    }

    pub fn parent_module(&self, module: DefId) -> Option<DefId> {
        Some(self.module_of(self.scope(self.scope_of(module)?).parent?))
    }

    /// A module and the modules around it.
    pub fn ancestors(&self, module: DefId) -> impl Iterator<Item = DefId> {
        std::iter::successors(Some(module), |&module| self.parent_module(module))
    }

    /// The path of the module around a scope, as `module_path!` gives it.
    pub fn module_path(&self, scope: ScopeId) -> String {
        let names = self
            .ancestors(self.module_of(scope))
            .filter_map(|module| self.module_names.get(&module));
        let mut names: Vec<&str> = names.map(SmolStr::as_str).collect();
        names.reverse();
        names.join("::")
    }

    pub fn is_accessible(&self, visibility: Visibility, from: DefId) -> bool {
        match visibility {
            Visibility::Public => true,
            Visibility::Restricted(module) => {
                self.ancestors(from).any(|ancestor| ancestor == module)
            }
        }
    }

    /// Whether `a` allows all that `b` does.
    pub fn is_at_least(&self, a: Visibility, b: Visibility) -> bool {
        match b {
            Visibility::Public => a == Visibility::Public,
            Visibility::Restricted(module) => self.is_accessible(a, module),
        }
    }

    pub fn narrower(&self, a: Visibility, b: Visibility) -> Visibility {
        if self.is_at_least(a, b) { b } else { a }
    }
}
