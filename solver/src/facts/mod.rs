//! What follows from declarations alone, with no solving. Each fact is computed when first needed.

mod clauses;
mod dyn_compatibility;
mod fixpoint;
mod inferred_outlives;
mod tables;
mod variance;
mod violation;

pub(crate) use tables::{FactTables, Facts};
pub use violation::{DynViolation, DynViolationKind};
