//! Glob imports. They are searched when a name is looked up, never copied.

use indexmap::IndexSet;
use lazuli_ir::DefId;
use rustc_hash::{FxBuildHasher, FxHashSet};
use smallvec::SmallVec;
use smol_str::SmolStr;

use super::query::Query;
use super::res::{Export, Namespace, Res, Visibility};
use super::scopes::{Binding, Scopes};
use crate::tree::ScopeId;

/// A module that a chain of globs leads to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Source {
    module: DefId,
    /// A name passes along the chain if it is visible here: in the innermost module around all links.
    seen_from: DefId,
    /// The narrowest visibility among the chain's globs.
    visibility: Visibility,
}

impl Query<'_> {
    /// Visits the modules that the globs of `scope` lead to. `visit` says whether to follow a
    /// module's own globs too.
    fn each_source(&mut self, scope: ScopeId, mut visit: impl FnMut(&mut Self, Source) -> bool) {
        let scopes = self.scopes;
        let mut seen = FxHashSet::default();
        let mut pending: SmallVec<_, 8> =
            SmallVec::from([(scope, scopes.module_of(scope), Visibility::Public)]);
        while let Some((importer, seen_from, visibility)) = pending.pop() {
            for &glob in &scopes.scope(importer).globs {
                let own = scopes.import(glob).visibility;
                if !scopes.is_accessible(own, seen_from) {
                    continue;
                }
                let Some(module) = self.glob_module(glob) else { continue };
                let source = Source {
                    module,
                    seen_from: scopes.common_module(seen_from, importer),
                    visibility: scopes.narrower(visibility, own),
                };
                if visit(self, source)
                    && let Some(inner) = scopes.scope_of(module)
                    && !scopes.scope(inner).globs.is_empty()
                    && seen.insert(source)
                {
                    pending.push((inner, source.seen_from, source.visibility));
                }
            }
        }
    }

    pub(super) fn through_globs(
        &mut self,
        scope: ScopeId,
        name: &str,
        namespace: Namespace,
    ) -> Option<Binding> {
        let scopes = self.scopes;
        if scopes.scope(scope).globs.is_empty() {
            return None;
        }
        let mut found: Option<Binding> = None;
        self.each_source(scope, |query, source| {
            let binding = match scopes.scope_of(source.module) {
                Some(inner) => query.explicit(inner, name, namespace),
                None => query.upstream(source.module, name, namespace),
            };
            let Some(binding) = binding else { return true };
            if scopes.is_accessible(binding.visibility, source.seen_from) {
                let visibility = scopes.narrower(source.visibility, binding.visibility);
                let first = found.get_or_insert(Binding { visibility, ..binding });
                if first.res != binding.res {
                    first.is_ambiguous |= first.res != Res::Error && binding.res != Res::Error;
                } else if scopes.is_at_least(visibility, first.visibility) {
                    first.visibility = visibility;
                }
            }
            false
        });
        found
    }

    /// The names in one scope alone that pass `keep`. It is asked before shadowing is worked out.
    pub fn bindings(
        &mut self,
        scope: ScopeId,
        keep: impl Fn(Res, Visibility) -> bool,
    ) -> Vec<Export> {
        let mut candidates = IndexSet::<_, FxBuildHasher>::default();
        self.each_explicit(scope, |name, namespace, binding| {
            if keep(binding.res, binding.visibility) {
                candidates.insert((name.clone(), namespace));
            }
        });
        self.each_source(scope, |query, source| {
            let scopes = query.scopes;
            let mut consider = |name: &SmolStr, namespace, binding: Binding| {
                if keep(binding.res, scopes.narrower(source.visibility, binding.visibility)) {
                    candidates.insert((name.clone(), namespace));
                }
            };
            match scopes.scope_of(source.module) {
                Some(inner) => query.each_explicit(inner, consider),
                None => scopes.upstream.bindings(source.module).into_iter().for_each(|export| {
                    consider(
                        &export.name,
                        export.namespace,
                        Binding::new(export.res, export.visibility),
                    );
                }),
            }
            true
        });
        let exports = candidates.into_iter().filter_map(|(name, namespace)| {
            let Binding { res, visibility, .. } = self.in_scope(scope, &name, namespace)?;
            keep(res, visibility).then_some(Export { name, namespace, res, visibility })
        });
        exports.collect()
    }

    fn each_explicit(
        &mut self,
        scope: ScopeId,
        mut visit: impl FnMut(&SmolStr, Namespace, Binding),
    ) {
        for name in self.scopes.scope(scope).names.keys() {
            for namespace in Namespace::ALL {
                if let Some(binding) = self.explicit(scope, name, namespace) {
                    visit(name, namespace, binding);
                }
            }
        }
    }

    /// The traits whose methods can be called in a scope.
    pub fn traits_in_scope(&mut self, scope: ScopeId) -> Vec<DefId> {
        let scopes = self.scopes;
        let mut exports = Vec::new();
        let prelude = self.prelude().filter(|_| scopes.scope(scope).sees_preludes);
        for scope in
            scopes.lexical_chain(scope).chain(prelude.and_then(|prelude| scopes.scope_of(prelude)))
        {
            exports.extend(self.bindings(scope, |res, _| res.is_trait()));
        }
        if let Some(prelude) = prelude.filter(|&prelude| scopes.scope_of(prelude).is_none()) {
            exports.extend(
                scopes
                    .upstream
                    .bindings(prelude)
                    .into_iter()
                    .filter(|export| export.res.is_trait()),
            );
        }
        let traits: IndexSet<_, FxBuildHasher> =
            exports.iter().filter_map(|export| export.res.def()).collect();
        traits.into_iter().collect()
    }
}

impl Scopes {
    /// The innermost module that holds both a module and a scope.
    fn common_module(&self, module: DefId, scope: ScopeId) -> DefId {
        let holds_scope = |&outer: &DefId| {
            self.is_accessible(Visibility::Restricted(outer), self.module_of(scope))
        };
        self.ancestors(module).find(holds_scope).unwrap_or(self.root)
    }
}
