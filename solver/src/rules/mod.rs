//! The rules of Rust's trait system, one file a family.
//!
//! A rule is a function that matches a goal against one [`Source`] and emits the goals that the
//! match depends on. No rule knows of caches, depth or the strategy of normalization.

mod aliases;
mod assemble;
mod assumptions;
mod builtin;
mod callable;
mod candidate;
mod impls;
mod objects;
mod parametric;
mod prefer;
mod select;
mod specialize;
mod structural;
mod unsize;
mod well_formed;

pub use candidate::{Builtin, Source};
pub(crate) use candidate::{Goal, Match};
pub use specialize::Resolved;
