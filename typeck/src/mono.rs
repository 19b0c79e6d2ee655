//! Monomorphization: the instances that some roots reach, and the impl behind each call.

mod collect;
mod evaluate;
mod instance;

mod symbol;

pub use collect::{Reach, Reached, Use, collect};
pub use evaluate::{Constant, Failure, evaluate, evaluate_deep};
pub use instance::{Callee, Instance};
