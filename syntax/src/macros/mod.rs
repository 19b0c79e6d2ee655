//! Macros: `macro_rules!`, the standard derives, and stand-ins for the standard library's macros.

mod builtin;
mod derive;
mod expander;
mod follow;
mod format;
mod fragment;
mod matcher;
mod position;
mod quote;
mod rules;
mod textual;
mod transcribe;

pub(crate) use derive::Derivable;
pub(crate) use expander::{Call, Expander, Home, Macro, Site};
pub(crate) use position::Position;
pub(crate) use textual::TextualScope;
