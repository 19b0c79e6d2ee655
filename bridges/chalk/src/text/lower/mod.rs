//! From the syntax tree to lazuli's terms and declarations.

mod attribute;
mod goal;
mod item;
mod term;

pub use item::{Extras, lower_items};
pub use term::Lowerer;
