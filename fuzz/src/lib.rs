//! Hunts for ambiguity and unsoundness in lazuli.
//!
//! One generator makes a small model of a program from [`Dice`]. The model is lowered straight
//! to the IR to check a [`Property`], and is printed as Rust for a [`Finding`] and for rustc.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod admit;
mod ask;
mod dice;
mod finding;
mod generate;
#[cfg(feature = "front-end")]
mod input;
mod lower;
mod model;
mod print;
mod property;
mod run;
#[cfg(feature = "front-end")]
mod rustc;
mod shrink;
mod tally;

pub use dice::Dice;
pub use finding::Finding;

#[cfg(feature = "front-end")]
pub use input::{read_image, read_source};
pub use run::Property;
#[cfg(feature = "front-end")]
pub use rustc::Rustc;
pub use tally::Tally;
