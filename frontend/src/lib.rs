//! Rust source, Cargo packages and the standard library, lowered to lazuli's IR.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod lower;
#[path = "no_model.rs"]
mod model;
mod paths;
mod session;

pub use lower::Goal;
pub use session::{LoadError, Options, Session};
