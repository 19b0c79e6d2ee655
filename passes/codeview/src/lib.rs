//! Puts compile-time strings into Windows debug info, as driver tracing (WPP) needs.
//!
//! The program declares a trait and an empty function, which this pass treats as an intrinsic.
//! [`annotations`] finds the function's instances and evaluates their strings, and [`module`]
//! writes them as LLVM IR.
//!
//! ```
//! use lazuli_frontend::{Options, Session};
//!
//! let rust = r#"
//!     trait CodeViewAnnotationArgs { const ARGS: &[&str]; }
//!     fn codeview_annotation<T: CodeViewAnnotationArgs>() {}
//!     impl CodeViewAnnotationArgs for u8 { const ARGS: &[&str] = &["boot"]; }
//!     fn main() { codeview_annotation::<u8>() }
//! "#;
//! let options = Options { bodies: true, ..Options::default() };
//! let session = Session::from_text("main.rs".as_ref(), rust.into(), &options).unwrap();
//! let checker = lazuli_typeck::Checker::new(&session.hir);
//! let solver = checker.solver(lazuli::Options::default());
//!
//! let functions = lazuli_codeview::annotations(checker.cx(&solver), &checker.bodies).unwrap();
//! assert_eq!(functions[0].annotations[0].strings, ["boot"]);
//! let target = "x86_64-pc-windows-msvc".parse().unwrap();
//! assert!(lazuli_codeview::module(&functions, target).contains(r#"!{!"boot"}"#));
//! ```

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod find;
mod llvm;
mod target;

pub use find::{Annotated, Annotation, annotations};
pub use llvm::module;
pub use target::Target;
