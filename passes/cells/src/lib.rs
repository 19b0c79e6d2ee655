//! Translates safe Rust with mutable references to the imperative Scala that Stainless takes.
//!
//! A variable or field that is ever mutably borrowed lives in a cell from the start. Then `&mut x`
//! is that cell, and nothing needs to know where a loan ends. `&T` and `Box<T>` are just `T`.
//!
//! `lower` turns each instance's typed body into a `tree`, and notes on the way how each variable
//! and field is used. Only then are the cells known, and `scala` prints the tree with them.
//!
//! ```
//! use lazuli_cells::{Dialect, MODEL, MODEL_NAME, translate};
//! use lazuli_frontend::{Options, Session};
//!
//! let rust = "fn main() { let mut done = false; *&mut done = true; assert!(done); }";
//! let models = vec![(MODEL_NAME.into(), MODEL)];
//! let options = Options { bodies: true, models, ..Options::default() };
//! let session = Session::from_text("main.rs".as_ref(), rust.into(), &options).unwrap();
//! let checker = lazuli_typeck::Checker::new(&session.hir);
//! let solver = checker.solver(lazuli::Options::default());
//! let output = translate(checker.cx(&solver), &checker.bodies, Dialect::Stainless).unwrap();
//! assert!(output.scala.contains("val done: MutRef[Boolean] = MutRef(false)"));
//! ```

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod lower;
mod scala;
mod tree;

use lazuli_hir::Diagnostic;
use lazuli_typeck::{Bodies, Cx};

pub use lower::MODEL_NAME;

/// The text of the crate that stands in for the bodies of the standard library.
/// It must be loaded upstream of the crate to translate, under [`MODEL_NAME`].
pub const MODEL: &str = include_str!("model.rs.in");

/// Which Scala to write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// With Stainless's annotations.
    Stainless,
    /// Plain Scala, with an `object Main` that runs `main`.
    Standalone,
}

/// A translated crate.
#[derive(Clone, Debug)]
pub struct Translation {
    /// One source file.
    pub scala: String,
    /// One for each generic function that is left out because it has no instance.
    pub warnings: Vec<Diagnostic>,
}

/// Translates the functions that have no type parameters, and the instances that they reach.
///
/// The crate must be free of errors, the borrow checker's included: the translation shares objects
/// wherever Rust's rules keep that from showing.
///
/// # Errors
/// At the first construct outside the subset.
pub fn translate(
    cx: Cx<'_>,
    bodies: &Bodies,
    dialect: Dialect,
) -> Result<Translation, Box<Diagnostic>> {
    let (module, warnings) = lower::lower(cx, bodies, dialect == Dialect::Standalone)?;
    Ok(Translation { scala: scala::print(&module, dialect), warnings })
}
