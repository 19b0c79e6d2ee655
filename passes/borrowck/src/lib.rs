//! A borrow checker on the public API of the lazuli trait solver.
//!
//! | Step | Module |
//! |---|---|
//! | a typed body becomes BIR, a control-flow graph | `build`, `bir` |
//! | the solver's constraints become subset relations between origins | `regions` |
//! | the analyses find errors as plain data | `loans`, `moves`, `mutability`, `regions` |
//! | the errors get words and labels | `diagnostics` |

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod bir;
mod build;
mod check;
mod diagnostics;
mod finding;
mod groups;
mod loans;
mod moves;
mod mutability;
mod regions;
mod types;

pub use check::BorrowChecker;
pub use finding::{Finding, Kind};
