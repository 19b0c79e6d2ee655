//! Parsing, macro expansion and name resolution for lazuli.
//!
//! [`Crate::load`] does all three. What comes out is a list of [`Item`]s, each with a [`Node`] of a
//! tree that has no macros left in it, and a resolver for the paths in that tree.
//!
//! ```
//! use std::sync::Arc;
//! use lazuli_syntax::{Config, Crate, Edition, Namespace};
//!
//! let (program, sources) = (lazuli_ir::Program::new(), lazuli_hir::SourceMap::default());
//! let text = "macro_rules! unit { ($name:ident) => { pub struct $name; } }
//!             mod shapes { unit!(Circle); }
//!             use shapes::*;";
//! let root = sources.add("lib.rs", text.to_owned());
//! let config = Config::new("demo", root, Edition::E2024);
//! let krate = Crate::load(&program, &sources, Arc::new(()), config);
//!
//! let circle = krate.lookup(krate.root_scope(), "Circle", Namespace::Type).unwrap();
//! assert_eq!(krate.item(circle.def().unwrap()).unwrap().name, "Circle");
//! ```

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod cfg;
mod collect;
mod file;
mod item;
mod krate;
pub mod limits;
mod macros;
mod parse;
mod resolve;
mod snippet;
mod tree;

pub use cfg::Cfg;
pub use file::read_source;
pub use item::{Config, Item};
pub use krate::Crate;
pub use lazuli_hir::Edition;
pub use parse::token_ranges;
pub use ra_ap_parser::SyntaxKind;
pub use resolve::{
    Expected, Export, ItemKind, MacroSource, Namespace, Primitive, Res, Resolved, Upstream,
    Visibility,
};
pub use snippet::Snippet;
pub use tree::simplify_hygiene;
pub use tree::{Ast, Attr, Literal, Node, NodeId, ScopeId};

/// A value, or the diagnostic that says why there is none.
pub type Result<T> = std::result::Result<T, Box<lazuli_hir::Diagnostic>>;
