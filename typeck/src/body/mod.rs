//! Type inference for bodies, with rustc's rules, on the solver's inference table.
//!
//! `stages` has the stages in order, and `inference` the state that they share. Most other modules
//! add the methods for one part of the language to that state.

mod adjust;
mod ambiguity;
mod autoderef;
mod blame;
mod cache;
mod call;
mod capture;
mod cast;
mod closure;
mod coerce;
mod construct;
mod control;
mod expr;
mod inference;
mod join;
mod method;
mod no_method;
mod opaque;
mod operator;
mod path;
mod pattern;
mod place;
mod probe;
mod restrictions;
mod stages;
mod state;
mod unsafety;
mod unsize;
mod witness;
mod writeback;

pub use cache::Bodies;
