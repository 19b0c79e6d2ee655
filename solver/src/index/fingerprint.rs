//! A few bytes that tell most unequal argument lists apart, with no look at their terms.

use std::hash::BuildHasher;

use lazuli_ir::{Program, Term};
use rustc_hash::FxBuildHasher;

use super::filter::Params;
use super::tree::subterm;

const PATHS: [&[u16]; 8] = [&[0, 0], &[0, 1], &[0, 0, 0], &[0, 0, 1], &[1], &[1, 0], &[1, 1], &[2]];

/// A hash of the head at each of [`PATHS`], or 0 where anything could be.
#[derive(Clone, Copy)]
pub(crate) struct Fingerprint([u8; PATHS.len()]);

impl Fingerprint {
    pub(crate) fn of(program: &Program, args: &[Term]) -> Fingerprint {
        let hash = |key| (FxBuildHasher.hash_one(key) as u8).max(1);
        Fingerprint(PATHS.map(|path| subterm(program, args, Params::Free, path).map_or(0, hash)))
    }

    /// False only if the two lists cannot be made equal.
    pub(crate) fn may_match(self, other: Fingerprint) -> bool {
        self.0.into_iter().zip(other.0).all(|(a, b)| a == b || a == 0 || b == 0)
    }
}
