//! The lazuli trait solver behind chalk's interface.
//!
//! | To | Use |
//! |---|---|
//! | read programs and goals in chalk's syntax | [`text::Source`], [`solve`] |
//! | replace chalk's solver | `Bridge` |
//! | run chalk's solvers on a lazuli program | `Database` |
//! | convert types and goals | `Converter` |
//!
//! All but the first need the feature `chalk`, which brings in `chalk-ir` and `chalk-solve`.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

#[cfg(feature = "chalk")]
mod bridge;
#[cfg(feature = "chalk")]
mod convert;
#[cfg(feature = "chalk")]
mod database;
mod dialect;
mod goal;
mod solve;
pub mod text;

pub use goal::{Assumptions, Goal, Var};
pub use solve::{Proof, Solution, explain, solve};
#[cfg(feature = "chalk")]
pub use {
    bridge::{Bridge, Doubt},
    convert::{Converter, Unsupported},
    database::{Database, Ir},
};
