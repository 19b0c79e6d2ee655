//! The one value that the checks take.

use std::sync::{Arc, OnceLock};

use lazuli_ir::{ClosureId, DefId, DefTable, Head, ImplId, Name, Program, TraitId, Ty};
use rustc_hash::FxHashMap;

use crate::body::Body;
use crate::item::{Item, ItemKind, Visibility, Written};
use crate::krate::{Crate, Library, inherent_key};
use crate::source::SourceMap;

/// A lowered crate with everything upstream of it.
pub struct Hir {
    /// The declarations of all crates.
    pub program: Program,
    /// The text behind the spans.
    pub sources: Arc<SourceMap>,
    /// The crate being checked.
    pub local: Crate,
    /// The facts about items, and their bodies.
    pub facts: Facts,
}

/// What is known of each item beyond its declaration. It grows through `&self`.
pub struct Facts {
    /// The upstream crates that were lowered before this run.
    pub library: Arc<dyn Library>,
    /// The upstream crates that were lowered from source in this run. Their items are in `items`.
    pub externs: Vec<Crate>,
    /// Every local item, and the upstream ones that have been asked for.
    pub items: DefTable<Item>,
    /// Where the parts of each local item are.
    pub written: DefTable<Written>,
    /// The bodies that were lowered.
    pub bodies: DefTable<Body>,
    /// The local types and traits, by name.
    bearers: OnceLock<FxHashMap<Name, Vec<DefId>>>,
}

impl Facts {
    /// No facts but those of `library`.
    pub fn new(library: Arc<dyn Library>) -> Facts {
        let (items, written, bodies) = Default::default();
        Facts { library, externs: Vec::new(), items, written, bodies, bearers: OnceLock::new() }
    }

    /// The facts about an item of any crate. `None` for a closure or a goal's scope.
    pub fn item(&self, def: DefId) -> Option<&Item> {
        self.items.get(def).or_else(|| Some(self.items.insert(def, self.library.item(def)?)))
    }

    /// The upstream inherent impls with this [`inherent_key`].
    pub fn inherent_impls(&self, key: Head) -> Vec<ImplId> {
        let mut impls = self.library.inherent_impls(key);
        impls.extend(
            self.externs.iter().filter_map(|it| it.index.inherent_impls.get(&key)).flatten(),
        );
        impls
    }

    /// The upstream traits that have an item with this name.
    pub fn traits_with_item(&self, name: &str) -> Vec<TraitId> {
        let mut traits = self.library.traits_with_item(name);
        traits.extend(
            self.externs.iter().filter_map(|it| it.index.traits_by_item.get(name)).flatten(),
        );
        traits
    }

    /// The upstream item that is marked `#[lang = "name"]`.
    pub fn lang_item(&self, name: &str) -> Option<DefId> {
        let in_extern =
            || self.externs.iter().find_map(|it| it.index.lang_items.get(name).copied());
        self.library.lang_item(name).or_else(in_extern)
    }
}

impl Hir {
    /// The facts about an item of any crate.
    ///
    /// # Panics
    /// If `def` is a closure or a goal's scope. [`Facts::item`] does not.
    #[track_caller]
    pub fn item(&self, def: impl Into<DefId>) -> &Item {
        let def = def.into();
        self.facts.item(def).unwrap_or_else(|| panic!("{def:?} is not an item"))
    }

    /// Where the parts of an item are written. For an upstream item, nowhere.
    pub fn written(&self, def: impl Into<DefId>) -> &Written {
        self.facts.written.get_or_insert_with(def, Written::default)
    }

    /// The body of a function, const, static or anonymous const, if it was lowered.
    pub fn body(&self, def: impl Into<DefId>) -> Option<&Body> {
        self.facts.bodies.get(def)
    }

    /// Whether the crate being checked declares this item.
    pub fn is_local(&self, def: impl Into<DefId>) -> bool {
        self.item(def).krate == self.local.id
    }

    /// The inherent impls, in any crate, for types with the same head as `ty`.
    pub fn inherent_impls(&self, ty: Ty) -> Vec<ImplId> {
        let Some(key) = inherent_key(&self.program, ty) else { return Vec::new() };
        let mut impls = self.facts.inherent_impls(key);
        impls.extend(self.local.index.inherent_impls.get(&key).into_iter().flatten());
        impls
    }

    /// The traits, in any crate, that have an item with this name.
    pub fn traits_with_item(&self, name: &str) -> Vec<TraitId> {
        let mut traits = self.facts.traits_with_item(name);
        traits.extend(self.local.index.traits_by_item.get(name).into_iter().flatten());
        traits
    }

    /// The item that std marks `#[lang = "name"]`: `add`, `index`, `Try`, `branch`, `Range`, `pin`.
    pub fn lang_item(&self, name: &str) -> Option<DefId> {
        let local = || self.local.index.lang_items.get(name).copied();
        self.facts.lang_item(name).or_else(local)
    }

    /// The item that std marks `#[rustc_diagnostic_item = "name"]`: `IntoIterator`, `Send`, `Vec`.
    pub fn known_item(&self, name: &str) -> Option<DefId> {
        let local = || self.local.index.known_items.get(name).copied();
        self.facts.library.known_item(name).or_else(local)
    }

    /// See [`Library::coroutine_witness`].
    pub fn upstream_witness(&self, id: ClosureId) -> Option<Vec<Ty>> {
        self.facts.library.coroutine_witness(&self.program, id)
    }

    /// The type, or else the function or const, that a trait or impl has under this name.
    pub fn member(&self, owner: impl Into<DefId>, name: &str, is_type: bool) -> Option<DefId> {
        let mut named = self.item(owner).members_named(name);
        named.find(|member| (member.kind == ItemKind::AssocType) == is_type).map(|found| found.def)
    }

    /// An item and those around it, out to its crate's root.
    pub fn ancestors(&self, def: DefId) -> impl Iterator<Item = DefId> {
        std::iter::successors(Some(def), |&inner| self.facts.item(inner)?.parent)
    }

    /// Whether code in `module` may use something with this visibility.
    pub fn is_visible(&self, visibility: Visibility, module: DefId) -> bool {
        match visibility {
            Visibility::Public => true,
            Visibility::Restricted(within) => self.ancestors(module).any(|outer| outer == within),
        }
    }

    /// The path at which an item is declared, without the local crate's name. It may be private.
    pub fn def_path(&self, def: DefId) -> String {
        let items = self.ancestors(def).filter(|&outer| outer != self.local.root);
        let names = items.filter_map(|def| self.facts.item(def)).map(|item| item.name.as_str());
        let mut names: Vec<_> = names.filter(|name| !name.is_empty()).collect();
        names.reverse();
        names.join("::")
    }

    /// The shortest end of an item's path that tells it from `others`, and from the local types and
    /// traits of its name if it is one.
    pub fn short_path(&self, def: DefId, others: &[DefId]) -> String {
        let bearers = self.facts.bearers.get_or_init(|| {
            let mut bearers = FxHashMap::<Name, Vec<DefId>>::default();
            for &def in &self.local.items {
                let Item { kind, name, .. } = self.item(def);
                if let ItemKind::Struct | ItemKind::Enum | ItemKind::Union | ItemKind::Trait = kind
                {
                    bearers.entry(name.clone()).or_default().push(def);
                }
            }
            bearers
        });
        let local = bearers.get(&self.program.decl(def).name).filter(|it| it.contains(&def));
        let rivals = others.iter().chain(local.into_iter().flatten()).filter(|&&it| it != def);
        let path = self.def_path(def);
        let shared = |&rival: &DefId| {
            let other = self.def_path(rival);
            path.rsplit("::").zip(other.rsplit("::")).take_while(|(a, b)| a == b).count()
        };
        match rivals.map(shared).max() {
            None => self.program.decl(def).name.to_string(),
            Some(shared) => {
                let start = path.rmatch_indices("::").nth(shared).map_or(0, |(at, _)| at + 2);
                path[start..].to_owned()
            }
        }
    }
}
