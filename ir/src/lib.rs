//! Types, predicates and declarations for the lazuli trait solver.
//!
//! A [`Program`] owns the declarations and interns every type, region, const and predicate as a
//! [`Term`]: one [`Head`] applied to a list of terms. Code that treats all terms alike, such as
//! substitution, works on that form. Code that cares what a term is looks at it through a view:
//! [`TyKind`], [`RegionKind`], [`ConstKind`] or [`PredicateKind`].

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod append;
mod binder;
mod builder;
mod consts;
mod decl;
mod flags;
mod fold;
mod generics;
mod head;
mod ids;
mod intern;
mod predicate;
mod print;
mod program;
mod region;
mod relocate;
mod span;
mod table;
mod term;
mod ty;
mod validate;

pub use append::AppendTable;
pub use builder::{Args, Builder};
pub use consts::ConstKind;
pub use decl::*;
pub use flags::Flags;
pub use fold::{Foldable, Memo, position_or_push, with_stack};
pub use head::*;
pub use ids::*;
pub use intern::Node;
pub use predicate::PredicateKind;
pub use print::Show;
pub use program::{ImplEntry, Loader, Program};
pub use region::RegionKind;
pub use relocate::Relocation;
pub use span::{FileId, Span};
pub use table::DefTable;
pub use term::*;
pub use ty::{ClosureTy, CoroutineTy, DynTy, FnSig, TyKind, Tys};
pub use validate::BuildError;
