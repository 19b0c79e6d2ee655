//! The regression corpus: Rust files under `cases/` with their expected results written in.
//!
//! `notes/testing.md` describes the format.

mod case;
mod observe;
mod oracle;

#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
struct Readme;

pub use case::Case;
pub use observe::verify;
pub use oracle::{Errors, SOLVERS, compile, confirm};
