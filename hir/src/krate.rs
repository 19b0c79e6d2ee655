//! A lowered crate, and the interface to the crates upstream of it.

use lazuli_ir::{ClosureId, CrateId, DefId, Head, ImplId, Name, Program, TraitId, Ty, TyKind};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::item::Item;

/// An edition of Rust.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[allow(missing_docs)]
pub enum Edition {
    E2015,
    E2018,
    E2021,
    #[default]
    E2024,
}

impl std::str::FromStr for Edition {
    type Err = &'static str;

    fn from_str(year: &str) -> Result<Edition, Self::Err> {
        match year {
            "2015" => Ok(Edition::E2015),
            "2018" => Ok(Edition::E2018),
            "2021" => Ok(Edition::E2021),
            "2024" => Ok(Edition::E2024),
            _ => Err("the editions are 2015, 2018, 2021 and 2024"),
        }
    }
}

/// A crate that was lowered from source.
#[derive(Clone, Debug)]
pub struct Crate {
    /// Its number in the program.
    pub id: CrateId,
    /// Its root module, which has its name.
    pub root: DefId,
    /// Its edition.
    pub edition: Edition,
    /// The names in its `#![feature(..)]`.
    pub features: Vec<Name>,
    /// Its `#![recursion_limit]`.
    pub recursion_limit: Option<usize>,
    /// Every written item in source order, parents first, those in bodies included.
    /// The constructors, opaque types and anonymous consts follow.
    pub items: Vec<DefId>,
    /// What `main` means in its root.
    pub main: Option<DefId>,
    /// Its items, by what they are looked up by.
    pub index: CrateIndex,
}

impl Crate {
    /// Whether `#![feature(name)]` is on.
    pub fn has_feature(&self, name: &str) -> bool {
        self.features.iter().any(|feature| feature == name)
    }
}

/// The look-up tables of one crate.
#[derive(Clone, Debug, Default)]
pub struct CrateIndex {
    /// Inherent impls, by the [`inherent_key`] of their self type.
    pub inherent_impls: FxHashMap<Head, Vec<ImplId>>,
    /// Traits, by the names of their functions, consts and types.
    pub traits_by_item: FxHashMap<Name, Vec<TraitId>>,
    /// Items, by their `#[lang = ".."]`.
    pub lang_items: FxHashMap<Name, DefId>,
    /// Items, by their `#[rustc_diagnostic_item = ".."]`.
    pub known_items: FxHashMap<Name, DefId>,
}

/// The [`Item`]s and [`CrateIndex`]es of all upstream crates, decoded on demand.
pub trait Library: Send + Sync {
    /// The facts about an upstream item.
    fn item(&self, def: DefId) -> Option<Item>;
    /// See [`CrateIndex::inherent_impls`].
    fn inherent_impls(&self, key: Head) -> Vec<ImplId>;
    /// See [`CrateIndex::traits_by_item`].
    fn traits_with_item(&self, name: &str) -> Vec<TraitId>;
    /// See [`CrateIndex::lang_items`].
    fn lang_item(&self, name: &str) -> Option<DefId>;
    /// See [`CrateIndex::known_items`].
    fn known_item(&self, name: &str) -> Option<DefId>;
    /// The types that an upstream `async` block holds across its `await`s, if they were inferred.
    fn coroutine_witness(&self, program: &Program, id: ClosureId) -> Option<Vec<Ty>>;
}

/// What the inherent impls of a type are filed under: its head, or its trait's for a `dyn` type.
pub fn inherent_key(program: &Program, ty: Ty) -> Option<Head> {
    match program.kind(ty) {
        TyKind::Dyn(object) => program.trait_id(object.bounds().next()?).map(Head::Trait),
        _ => program.head(ty).index_key(),
    }
}
