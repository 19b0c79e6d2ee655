//! What lazuli's front end hands to its checks: sources, diagnostics, items and bodies.

pub mod body;
pub mod diagnostic;
mod hir;
mod item;
mod krate;
pub mod source;

pub use diagnostic::{Diagnostic, Label, Level};
pub use hir::{Facts, Hir};
pub use item::{Attrs, Item, ItemKind, Member, Visibility, Written, WrittenTerm};
pub use krate::{Crate, CrateIndex, Edition, Library, inherent_key};
pub use source::{Location, SourceFile, SourceMap};
