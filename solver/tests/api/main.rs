//! The public API, on programs made with the builder. Each test runs under both strategies.

mod builder;
mod coherence;
mod compare;
mod edits;
mod evidence;
mod fixture;
mod hosts;
mod laws;
mod limits;
mod normalizing;
mod relating;
