//! Walks a crate's tree once: applies `cfg`, expands macros, loads modules and declares names.

mod attrs;
mod calls;
mod collector;
mod imports;
mod items;
mod modules;

pub(crate) use collector::{Collected, Collector};
pub(crate) use items::{macro_rules_tokens, visibility};
