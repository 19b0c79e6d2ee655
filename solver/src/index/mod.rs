//! Finding the impls and assumptions that might match a goal, without looking at the others.

mod env;
mod filter;
mod fingerprint;
mod impls;
mod tree;

pub(crate) use env::{EnvIndex, clause_subject};
pub(crate) use filter::{Params, is_wild, may_unify};
pub(crate) use fingerprint::Fingerprint;
pub(crate) use impls::{ImplIndex, header_of};
