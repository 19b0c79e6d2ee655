//! Item checks, body inference and monomorphization on the lazuli trait solver.
//!
//! A [`Checker`] is the solver's host. It makes a solver, and with it the [`Cx`] that each check takes.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod body;
mod check;
mod context;
pub mod explain;
pub mod goal;
mod host;
mod layout;
pub mod mono;
mod parallel;
pub mod report;
pub mod typed;

pub use body::Bodies;
pub use check::{check_items, unconstrained_const};
pub use context::Cx;
pub use host::Checker;
pub use parallel::map_in_order;
