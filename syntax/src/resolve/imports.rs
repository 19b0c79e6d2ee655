//! Settles every import once all macros are expanded, and reports the faulty ones.

use lazuli_hir::{Diagnostic, Edition};
use lazuli_ir::{DefId, Span};

use super::errors;
use super::path::SegmentKind;
use super::res::{Namespace, Res, Visibility};
use super::scopes::{Binding, Import, ImportId, Names, Scopes};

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
            self.has_failed_glob |= self.import(id).is_glob && Some(id) != self.prelude;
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
                None if furthest.binding.is_some_and(|owner| owner.res.is_trait()) => {
                    errors::from_trait(import)
                }
                None => errors::unresolved_import(import, furthest.consumed),
            });
        }
        let walk = walks()
            .filter(|walk| walk.complete(path).is_some())
            .min_by_key(|walk| walk.private.is_some())?;
        if let Some((index, res)) = walk.private {
            return Some(errors::private(path, index, res));
        }
        if let Some(index) = walk.ambiguous.or_else(|| self.starts_ambiguously(import).then_some(0))
        {
            return Some(errors::ambiguous(path, index));
        }
        if import.is_glob {
            return self.check_glob(import, targets().next()?.res);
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

    fn check_glob(&self, import: &Import, source: Res) -> Option<Diagnostic> {
        let path = &import.path;
        match source.as_module() {
            _ if path.segments.is_empty() && path.edition >= Edition::E2018 => {
                Some(Diagnostic::error(import.span, "cannot glob-import all possible crates"))
            }
            Some(module) if self.scope_of(module) == Some(import.scope) => Some(
                Diagnostic::error(import.span, "a module cannot glob-import itself").code("E0432"),
            ),
            None if source.is_trait() => Some(errors::from_trait(import)),
            None if source != Res::Error => {
                Some(errors::unresolved_import(import, path.segments.len() - 1))
            }
            _ => None,
        }
    }

    /// In the first segment of an import, a name from a glob may not shadow another.
    fn starts_ambiguously(&self, import: &Import) -> bool {
        let path = &import.path;
        let [first, _, ..] = &*path.segments else { return false };
        if path.edition == Edition::E2015 || path.global || first.kind != SegmentKind::Name {
            return false;
        }
        let find =
            |scope| Some((scope, self.query().in_scope(scope, &first.name, Namespace::Type)?.res));
        let mut found = self.lexical_chain(import.scope).filter_map(find);
        let Some((scope, inner)) = found.next() else { return false };
        let crate_root =
            self.extern_prelude.get(&first.name).map(|&root| Binding::module(root).res);
        self.query().explicit(scope, &first.name, Namespace::Type).is_none()
            && found.map(|(_, outer)| outer).chain(crate_root).any(|outer| outer != inner)
    }

    /// What each named import that was written in a file leads to.
    pub fn imported_items(&self) -> impl Iterator<Item = (Span, impl Iterator<Item = DefId>)> {
        let written =
            self.imports.iter().filter(|import| !import.is_glob && !import.path.is_standard());
        written.map(|import| {
            (import.span, import.targets.iter().filter_map(|target| (*target.get()?)?.res.def()))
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
