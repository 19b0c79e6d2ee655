//! Rust source, Cargo packages and the standard library, lowered to lazuli's IR.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

pub mod cargo;
mod lower;
mod model;
mod paths;
mod session;

pub use lazuli_syntax::Cfg;
pub use lower::Goal;
#[doc(hidden)]
pub use model::verify_image;
pub use model::{Sysroot, SysrootError};
pub use session::{LoadError, Options, Session};
