//! Monomorphization: the instances that some roots reach, and the impl behind each call.

mod collect;
mod evaluate;
mod instance;
mod symbol;
mod value;

pub use collect::{Reach, Reached, Use, collect};
pub use evaluate::{Failure, evaluate};
pub use instance::{Callee, Instance};
