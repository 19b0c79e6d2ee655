//! Paths that name an item and parse back: the bare name if it is in scope, or else a public path.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use lazuli_hir::{Attrs, Hir, ItemKind, Visibility};
use lazuli_ir::DefId;
use lazuli_syntax::{Crate, Namespace, Res, ScopeId};
use rustc_hash::FxHashMap;

/// How poor a path is: first by its hidden or unstable modules, then by its length and its crate.
type Cost = (u32, u32, usize);

/// A search through public names, from the roots of crates. It goes only as far as it must.
#[derive(Default)]
pub(crate) struct PublicPaths {
    found: FxHashMap<DefId, String>,
    /// The modules that are reached and not yet looked into, each with its path.
    frontier: BinaryHeap<Reverse<(Cost, String, DefId)>>,
}

impl PublicPaths {
    pub fn new(krate: &Crate) -> PublicPaths {
        let mut roots: Vec<_> = krate.externs().collect();
        roots.sort_by_key(|&(name, _)| (name != "std", name));
        let start = |(rank, (name, root)): (usize, (&lazuli_ir::Name, DefId))| {
            Reverse(((0, 0, rank), name.to_string(), root))
        };
        PublicPaths {
            found: FxHashMap::default(),
            frontier: roots.into_iter().enumerate().map(start).collect(),
        }
    }

    /// A path to `def` that parses back in `scope`, as far as it has one.
    pub fn path(&mut self, hir: &Hir, krate: &Crate, scope: ScopeId, def: DefId) -> String {
        let Some(item) = hir.facts.item(def) else { return String::new() };
        let means = |name: &str, def| {
            Namespace::ALL
                .iter()
                .any(|&it| krate.lookup(scope, name, it).and_then(Res::def) == Some(def))
        };
        match item.parent {
            Some(parent) if item.kind == ItemKind::Constructor => {
                return self.path(hir, krate, scope, parent);
            }
            _ if means(&item.name, def) => return item.name.to_string(),
            Some(parent)
                if item.kind == ItemKind::Variant || hir.item(parent).kind == ItemKind::Trait =>
            {
                return format!("{}::{}", self.path(hir, krate, scope, parent), item.name);
            }
            _ if item.krate == hir.local.id => return format!("crate::{}", hir.def_path(def)),
            _ => {}
        }
        let Some(path) = self.search(hir, krate, def) else {
            return format!("::{}", hir.def_path(def));
        };
        let first = path.split("::").next().unwrap_or_default();
        let is_shadowed = krate.externs().any(|(name, root)| name == first && !means(name, root));
        format!("{}{path}", if is_shadowed { "::" } else { "" })
    }

    fn search(&mut self, hir: &Hir, krate: &Crate, wanted: DefId) -> Option<&str> {
        while !self.found.contains_key(&wanted) {
            let Reverse(((flaws, depth, rank), path, module)) = self.frontier.pop()?;
            if self.found.contains_key(&module) {
                continue;
            }
            let exports = krate.bindings(module).into_iter();
            for export in exports
                .filter(|it| it.visibility == Visibility::Public && !it.name.starts_with("_#"))
            {
                let (Res::Def(kind, def), name) = (export.res, &export.name) else { continue };
                if kind == ItemKind::Module {
                    let item = hir.item(def);
                    let is_flawed = item.attrs.contains(Attrs::HIDDEN)
                        || item.unstable.is_some()
                        || name == "prelude";
                    let cost = (flaws + u32::from(is_flawed), depth + 1, rank);
                    self.frontier.push(Reverse((cost, format!("{path}::{name}"), def)));
                } else {
                    self.found.entry(def).or_insert_with(|| format!("{path}::{name}"));
                }
            }
            self.found.insert(module, path);
        }
        self.found.get(&wanted).map(String::as_str)
    }
}
