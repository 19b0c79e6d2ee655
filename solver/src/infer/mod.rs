//! The inference table, and relating terms in it. Nothing here runs the solver.

mod canonical;
mod constraints;
mod context;
mod generalize;
mod leak_check;
mod relate;
mod resolve;
mod table;

pub(crate) use canonical::Canonical;
pub(crate) use constraints::ConstraintKind;
pub use constraints::{HiddenType, RegionConstraint};
pub use context::{Infer, Snapshot};
pub(crate) use relate::{Opaques, unknown_const};
pub use table::{TypeError, TypeErrorKind};
