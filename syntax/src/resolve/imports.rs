//! Settles every import once all macros are expanded, and reports the faulty ones.

use lazuli_hir::Diagnostic;
use lazuli_ir::Span;

use super::errors;
use super::res::{Namespace, Res, Visibility};
use super::scopes::{Binding, ImportId, Names, Scopes};

impl Scopes {
    /// After this, no look-up resolves an import again.
    pub fn finish_imports(&mut self, diagnostics: &mut Vec<Diagnostic>) {
        // What was found during expansion may have been shadowed since.
        self.imports.iter_mut().for_each(|import| import.targets = Default::default());
        let ids = || (0..self.imports.len() as u32).map(ImportId);
        let mut open: Vec<_> =
            ids().flat_map(|id| Namespace::ALL.map(|namespace| (id, namespace))).collect();
        loop {
            let before = open.len();
            // Failures are shared within a round: one that was due to a cycle gets another try.
            let mut query = self.query();
            open.retain(|&(id, namespace)| query.target(id, namespace).is_none());
            if open.len() == before {
                break;
            }
        }
        let is_resolved = |id| self.import(id).targets.iter().any(|target| target.get().is_some());
        let failed: Vec<_> = ids().filter(|&id| !is_resolved(id) && !self.expanded).collect();
        for (id, namespace) in open {
            self.import(id).targets[namespace as usize].get_or_init(|| None);
        }
        if self.expanded {
            return;
        }
        for id in ids().filter(|&id| Some(id) != self.prelude) {
            diagnostics.extend(self.check_import(id));
        }
        for (name, names) in self.scopes.iter().flat_map(|scope| &scope.names) {
            diagnostics.extend(self.check_duplicates(name, names));
        }
        // Uses of a name whose import failed are not reported again.
        for id in failed {
            self.imports[id.0 as usize].targets =
                [(); 3].map(|()| Some(Binding::public(Res::Error)).into());
        }
    }

    fn check_import(&self, id: ImportId) -> Option<Diagnostic> {
        let import = self.import(id);
        let path = &import.path;
        let namespaces = if import.types_only { &Namespace::ALL[..1] } else { &Namespace::ALL };
        let walks = || namespaces.iter().map(|&namespace| self.query().walk_import(id, namespace));
        let targets = || import.targets.iter().filter_map(|target| *target.get()?);
        if targets().next().is_none() {
            let furthest = walks().max_by_key(|walk| walk.consumed)?;
            return Some(match furthest.private {
                Some((index, res)) => errors::private(path, index, res),
                None => errors::unresolved_import(import, furthest.consumed),
            });
        }
        let walk = walks()
            .filter(|walk| walk.complete(path).is_some())
            .min_by_key(|walk| walk.private.is_some())?;
        if let Some((index, res)) = walk.private {
            return Some(errors::private(path, index, res));
        }
        if let Some(index) = walk.ambiguous {
            return Some(errors::ambiguous(path, index));
        }
        let is_glob = self.scope(import.scope).globs.contains(&id);
        if is_glob {
            let is_module =
                |target: Binding| target.res.as_module().is_some() || target.res == Res::Error;
            return (!targets().any(is_module))
                .then(|| errors::unresolved_import(import, path.segments.len() - 1));
        }
        let is_exportable =
            |target: Binding| self.is_at_least(target.visibility, import.visibility);
        let is_crate = |target: Binding| {
            matches!(target.visibility, Visibility::Restricted(_))
                && target
                    .res
                    .def()
                    .is_some_and(|def| self.extern_prelude.values().any(|&root| root == def))
        };
        (!targets().any(|target| is_exportable(target) || is_crate(target))).then(|| {
            let is_type =
                import.targets[Namespace::Value as usize].get().is_some_and(Option::is_none);
            let message = format!("`{}` is private, and cannot be re-exported", path.text());
            Diagnostic::error(import.span, message).code(if is_type { "E0365" } else { "E0364" })
        })
    }

    fn check_duplicates(&self, name: &str, names: &Names) -> Option<Diagnostic> {
        Namespace::ALL.into_iter().find_map(|namespace| {
            let binds = |id: &&ImportId| {
                self.import(**id).targets[namespace as usize].get().is_some_and(Option::is_some)
            };
            let mut imports = names.imports.iter().filter(binds).map(|&id| self.import(id).span);
            let first = imports.next()?;
            let (code, other): (_, Span) = match names.defined[namespace as usize] {
                Some(definition) if definition.is_extern_crate => ("E0254", definition.span),
                Some(definition) => ("E0255", definition.span),
                None => ("E0252", imports.next()?),
            };
            Some(errors::duplicate(name, code, first, other))
        })
    }
}
