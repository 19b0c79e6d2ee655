//! Looks names and paths up, resolving on demand the imports that they go through.

use lazuli_hir::Edition;
use lazuli_ir::DefId;
use rustc_hash::FxHashSet;

use super::path::{Path, SegmentKind};
use super::res::{ItemKind, Namespace, Primitive, Res, Visibility};
use super::scopes::{Binding, ImportId, Scopes};
use crate::tree::ScopeId;

/// One look-up. An import that it has entered is not entered again, which ends cycles.
pub(crate) struct Query<'a> {
    pub(super) scopes: &'a Scopes,
    entered: FxHashSet<(ImportId, Namespace)>,
}

/// How far a path leads through modules and enums.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Walk {
    /// What the last segment that resolved means.
    pub binding: Option<Binding>,
    /// How many segments resolved.
    pub consumed: usize,
    /// The first segment that is private here, with its meaning.
    pub private: Option<(usize, Res)>,
    /// The first segment that is ambiguous.
    pub ambiguous: Option<usize>,
}

impl Walk {
    /// What the whole path means.
    pub fn complete(&self, path: &Path) -> Option<Binding> {
        self.binding
            .filter(|binding| self.consumed == path.segments.len() || binding.res == Res::Error)
    }
}

/// Where a path is written. In edition 2015, an import starts at the crate root.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum PathUse {
    Import,
    Other,
}

impl Scopes {
    pub fn query(&self) -> Query<'_> {
        Query { scopes: self, entered: FxHashSet::default() }
    }
}

impl Query<'_> {
    /// Follows `path`, whose last segment is in `namespace`.
    pub fn walk(
        &mut self,
        scope: ScopeId,
        path: &Path,
        namespace: Namespace,
        usage: PathUse,
    ) -> Walk {
        let scopes = self.scopes;
        let mut walk = Walk { binding: None, consumed: 0, private: None, ambiguous: None };
        if path.segments.is_empty() {
            walk.binding = Some(Binding::module(scopes.root));
        }
        let checks_privacy = !path.is_standard();
        for (index, segment) in path.segments.iter().enumerate() {
            let namespace =
                if index + 1 == path.segments.len() { namespace } else { Namespace::Type };
            let found =
                match (walk.binding.and_then(|binding| binding.res.as_module()), segment.kind) {
                    _ if index == 0 => self.first_segment(scope, path, namespace, usage),
                    (Some(module), SegmentKind::Name) => {
                        self.in_module(module, &segment.name, namespace)
                    }
                    (Some(module), SegmentKind::Super)
                        if namespace == Namespace::Type
                            && path.segments[index - 1].kind != SegmentKind::Name =>
                    {
                        scopes.parent_module(module).map(Binding::module)
                    }
                    _ => None,
                };
            let Some(binding) = found else { break };
            if checks_privacy
                && index > 0
                && !scopes.is_accessible(binding.visibility, scopes.module_of(scope))
            {
                walk.private.get_or_insert((index, binding.res));
            }
            if binding.is_ambiguous {
                walk.ambiguous.get_or_insert(index);
            }
            (walk.binding, walk.consumed) = (found, index + 1);
        }
        walk
    }

    fn first_segment(
        &mut self,
        scope: ScopeId,
        path: &Path,
        namespace: Namespace,
        usage: PathUse,
    ) -> Option<Binding> {
        let scopes = self.scopes;
        let name = &*path.segments[0].name;
        let module = match path.segments[0].kind {
            SegmentKind::Name => return self.first_name(scope, path, namespace, usage),
            _ if namespace != Namespace::Type || (path.global && !scopes.expanded) => None,
            SegmentKind::SelfModule => Some(scopes.module_of(scope)),
            SegmentKind::Super => scopes.parent_module(scopes.module_of(scope)),
            SegmentKind::Crate => Some(scopes.root),
            SegmentKind::MacroCrate(root) => Some(root),
            SegmentKind::Sysroot => scopes.upstream.crate_named(&name[1..]),
        };
        module.map(Binding::module)
    }

    fn first_name(
        &mut self,
        scope: ScopeId,
        path: &Path,
        namespace: Namespace,
        usage: PathUse,
    ) -> Option<Binding> {
        let scopes = self.scopes;
        let name = &*path.segments[0].name;
        let found = if path.edition == Edition::E2015 && (path.global || usage == PathUse::Import) {
            let sees_externs = scopes.edition != Edition::E2015;
            self.in_scope(Scopes::ROOT, name, namespace)
                .or_else(|| self.extern_crate(name, namespace).filter(|_| sees_externs))
        } else if path.global {
            self.extern_crate(name, namespace)
        } else {
            self.lexical(scope, name, namespace)
        };
        if found.is_some() || !scopes.expanded || !(path.global || usage == PathUse::Import) {
            return found;
        }
        // Expanded source prints `$crate` as `::name`, and forgets the editions of macros.
        let any_crate = || {
            scopes
                .upstream
                .crate_named(name)
                .filter(|_| namespace == Namespace::Type && path.global)
        };
        self.extern_crate(name, namespace)
            .or_else(|| any_crate().map(Binding::module))
            .or_else(|| self.lexical(scope, name, namespace).filter(|_| !path.global))
            .or_else(|| self.in_scope(Scopes::ROOT, name, namespace))
    }

    /// What a lone name means in a scope: in the blocks and the module around, then the preludes.
    pub fn lexical(&mut self, scope: ScopeId, name: &str, namespace: Namespace) -> Option<Binding> {
        let scopes = self.scopes;
        let primitive = || Primitive::from_name(name).filter(|_| namespace == Namespace::Type);
        let sees_preludes = scopes.scope(scope).sees_preludes;
        (scopes.lexical_chain(scope).find_map(|scope| self.in_scope(scope, name, namespace)))
            .or_else(|| self.extern_crate(name, namespace).filter(|_| sees_preludes))
            // No standard prelude has a name of a primitive type.
            .or_else(|| primitive().map(|primitive| Binding::public(Res::Primitive(primitive))))
            .or_else(|| self.macro_use(name, namespace))
            .or_else(|| {
                let prelude =
                    self.prelude().filter(|_| sees_preludes || namespace == Namespace::Macro)?;
                self.in_module(prelude, name, namespace)
            })
    }

    fn extern_crate(&self, name: &str, namespace: Namespace) -> Option<Binding> {
        self.scopes
            .extern_prelude
            .get(name)
            .filter(|_| namespace == Namespace::Type)
            .copied()
            .map(Binding::module)
    }

    fn macro_use(&mut self, name: &str, namespace: Namespace) -> Option<Binding> {
        let crates = self.scopes.macro_use.iter().rev().filter(|_| namespace == Namespace::Macro);
        crates
            .filter_map(|&root| self.in_module(root, name, namespace))
            .find(|found| found.visibility == Visibility::Public)
    }

    pub fn prelude(&mut self) -> Option<DefId> {
        self.glob_module(self.scopes.prelude?)
    }

    /// What a name means in a module or enum of any crate.
    pub fn in_module(
        &mut self,
        module: DefId,
        name: &str,
        namespace: Namespace,
    ) -> Option<Binding> {
        match self.scopes.scope_of(module) {
            Some(scope) => self.in_scope(scope, name, namespace),
            None => self.upstream(module, name, namespace),
        }
    }

    pub(super) fn upstream(
        &self,
        module: DefId,
        name: &str,
        namespace: Namespace,
    ) -> Option<Binding> {
        let (res, visibility) = self.scopes.upstream.lookup(module, name, namespace)?;
        Some(Binding::new(res, visibility))
    }

    /// What a name means in one scope alone.
    pub fn in_scope(
        &mut self,
        scope: ScopeId,
        name: &str,
        namespace: Namespace,
    ) -> Option<Binding> {
        self.explicit(scope, name, namespace).or_else(|| self.through_globs(scope, name, namespace))
    }

    /// What a scope's items and named imports say of a name.
    pub(super) fn explicit(
        &mut self,
        scope: ScopeId,
        name: &str,
        namespace: Namespace,
    ) -> Option<Binding> {
        let names = self.scopes.scope(scope).names.get(name)?;
        match names.defined[namespace as usize] {
            Some(definition) => Some(Binding::new(definition.res, definition.visibility)),
            None => names.imports.iter().find_map(|&import| self.imported(import, namespace)),
        }
    }

    fn imported(&mut self, id: ImportId, namespace: Namespace) -> Option<Binding> {
        let target = self.target(id, namespace)?;
        let visibility = self.scopes.narrower(self.scopes.import(id).visibility, target.visibility);
        Some(Binding { visibility, ..target })
    }

    pub(super) fn glob_module(&mut self, id: ImportId) -> Option<DefId> {
        self.target(id, Namespace::Type)?.res.as_module()
    }

    /// What the path of an import means. Only success is remembered: a failure may be due to a
    /// cycle, or to a macro that is not yet expanded.
    pub(super) fn target(&mut self, id: ImportId, namespace: Namespace) -> Option<Binding> {
        let import = self.scopes.import(id);
        let known = &import.targets[namespace as usize];
        if let Some(&target) = known.get() {
            return target;
        }
        if (import.types_only && namespace != Namespace::Type)
            || !self.entered.insert((id, namespace))
        {
            return None;
        }
        let walk = lazuli_ir::with_stack(|| self.walk_import(id, namespace));
        let is_last_private =
            walk.private.is_some_and(|(index, _)| index + 1 == import.path.segments.len());
        let target = walk.complete(&import.path).filter(|_| !is_last_private)?;
        *known.get_or_init(|| Some(target))
    }

    pub(super) fn walk_import(&mut self, id: ImportId, namespace: Namespace) -> Walk {
        let import = self.scopes.import(id);
        self.entered.insert((id, namespace));
        if let (Some((def, visibility)), Namespace::Macro) = (import.textual_macro, namespace) {
            let binding = Binding::new(Res::Def(ItemKind::Macro, def), visibility);
            return Walk { binding: Some(binding), consumed: 1, private: None, ambiguous: None };
        }
        self.walk(import.scope, &import.path, namespace, PathUse::Import)
    }
}
