//! What lazuli's front end hands to its checks: sources, diagnostics, items and bodies.

pub mod diagnostic;
pub mod source;

pub use diagnostic::{Diagnostic, Label, Level};
pub use source::{Location, SourceFile, SourceMap};
