//! The grammar of chalk's language.

mod goal;
mod item;
mod term;
mod token;

pub use goal::goal;
pub use item::items;
pub use term::term;
pub use token::parse;
