//! Lowered crates as bytes: the embedded standard library, and the cached crates of a package.
//!
//! An [`Image`] holds facts only, and is decoded one declaration at a time, when that is first needed.

mod encode;
mod image;
mod inferred;
mod library;
mod mount;
mod origin;
mod sysroot;
mod unstable_syntax;

pub(crate) use encode::{Export, Source, encode};
pub use image::verify_image;
pub(crate) use image::{Header, Image};
pub use inferred::Inferred;
pub(crate) use library::Library;
pub(crate) use origin::ExpandedFrom;
pub use sysroot::{Sysroot, SysrootError};
