//! A lazuli program as a `RustIrDatabase`, so that chalk's solvers can work on it.

mod data;
mod interface;
mod interner;
mod store;

pub use interner::Ir;
pub use store::Database;
