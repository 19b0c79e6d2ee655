//! Walks a crate's tree once: applies `cfg`, expands macros, loads modules and declares names.

mod attr_names;
mod attrs;
mod calls;
mod collector;
mod features;
mod grammar;
mod imports;
mod items;
mod modules;
mod visibility;

pub(crate) use collector::{Collected, Collector};
pub(crate) use items::macro_rules_tokens;
pub(crate) use visibility::visibility;
