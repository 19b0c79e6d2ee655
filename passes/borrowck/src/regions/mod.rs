//! Origins, and the subset relations between them that a body needs.
//!
//! An *origin* is a region variable: a set of loans. `collect` walks the body and `signature` its
//! boundary, `template` gets each step's constraints from the solver, and `solve` checks the result
//! against what the signature promises.

mod collect;
mod constraints;
mod graph;
mod origins;
mod rule;
mod signature;
mod solve;
mod template;

pub use collect::{Typing, collect};
pub use constraints::{Category, Cause, Requirement};
pub use graph::Graph;
pub use origins::{Origin, Scope};
pub use solve::{RegionError, Solution, solve};
pub use template::{Failure, TemplateCache};
