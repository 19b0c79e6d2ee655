//! The lazuli trait solver behind chalk's interface.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod dialect;
mod goal;
mod solve;
pub mod text;

pub use goal::{Assumptions, Goal, Var};
pub use solve::{Proof, Solution, explain, solve};
