//! lazuli as an implementation of `chalk_solve::Solver`.

mod canonical;
mod declare;
mod loader;
mod solver;
mod symbols;

pub use solver::{Bridge, Doubt};
