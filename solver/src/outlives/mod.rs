//! Deciding the region constraints that solving leaves.

mod check;
mod env;
mod implied;

pub use check::RegionError;
pub use env::OutlivesEnv;
