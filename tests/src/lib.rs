//! The regression corpus: Rust files under `cases/` with their expected results written in.
//!
//! `notes/testing.md` describes the format.

mod case;
mod observe;
mod oracle;

pub use case::Case;
pub use observe::verify;
pub use oracle::{Errors, SOLVERS, compile, confirm};
