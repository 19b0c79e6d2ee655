//! Monomorphization: the instances that some roots reach, and the impl behind each call.

mod collect;
mod instance;
mod symbol;

pub use collect::{Reach, Reached, Use, collect};
pub use instance::{Callee, Instance};
