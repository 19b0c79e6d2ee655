//! What only a type checker can tell of a crate. It is stored with the crate, whose bodies are not.

use lazuli_ir::{AliasId, ClosureId, Term, Ty};
use rustc_hash::{FxHashMap, FxHashSet};

/// What the bodies of a crate decide about its declarations.
#[derive(Debug, Default)]
pub struct Inferred {
    /// The hidden types of its opaque types, and the values of its consts.
    pub values: FxHashMap<AliasId, Term>,
    /// Its consts whose values have no destructor and no interior mutability, whatever their types.
    pub inert: FxHashSet<AliasId>,
    /// The types that each `async` block in those holds across its `await`s.
    pub witnesses: FxHashMap<ClosureId, Vec<Ty>>,
}
