//! Rust source, Cargo packages and the standard library, lowered to lazuli's IR.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod session;

pub use session::{Goal, LoadError, Options, Session};
