//! Imports a Cargo package: one `cargo check` expands each crate, and each is lowered and cached.
//!
//! Like `cargo check`, this runs the package's build scripts and procedural macros. The program
//! that calls [`load`] must call [`wrap_rustc`] before anything else.

mod cache;
mod check;
mod diagnostics;
mod import;
mod lowering;
mod package;
mod plan;
mod toolchain;
mod unit;
mod wrapper;

pub use crate::model::Inferred;
pub use import::load;
pub use package::{Error, Package};
pub use wrapper::wrap_rustc;
