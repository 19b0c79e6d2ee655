//! Whether two impls overlap, and which crate may write an impl.

mod orphan;
mod overlap;

pub use orphan::OrphanError;
pub use overlap::{Overlap, OverlapReason};
