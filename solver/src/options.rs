//! How the solver works, how far it goes, and how much it did.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

/// When aliases are normalized.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Strategy {
    /// When they are related, or when a rule needs them.
    #[default]
    Lazy,
    /// As soon as they are instantiated, as rustc does.
    Eager,
}

/// The settings of a [`Solver`](crate::Solver). Reaching a limit gives Maybe, with the cause.
#[derive(Clone, Debug)]
pub struct Options {
    /// Lazy by default.
    pub strategy: Strategy,
    /// How deep goals may nest: rustc's `#![recursion_limit]`, 128 by default.
    pub recursion_limit: usize,
    /// How many goals may be evaluated beneath one of the host's. One that overflows counts as many.
    pub fuel: u64,
    /// How deep the types in a goal may nest.
    pub max_type_height: usize,
    /// Whether a goal fails, outside coherence, if its only proof is an inductive cycle. That is
    /// chalk's rule. By default it overflows, which is rustc's.
    pub cycles_fail: bool,
    /// Whether to take the shortcuts that change no answer. Tests switch them off to compare.
    pub fast_paths: bool,
    /// Whether to keep answers from one goal for the next. Tests switch that off to compare.
    pub cache: bool,
    /// Once this is set, from any thread, solving stops soon.
    pub cancel: Option<Arc<AtomicBool>>,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            strategy: Strategy::Lazy,
            recursion_limit: 128,
            fuel: 2_000_000,
            max_type_height: 20_000,
            cycles_fail: false,
            fast_paths: true,
            cache: true,
            cancel: None,
        }
    }
}

/// Counts of the work that a solver has done.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stats {
    /// Goals that were solved by the rules.
    pub goals: u64,
    /// Goals that were answered from a cache.
    pub cache_hits: u64,
    /// Those of the solved goals that normalized an alias.
    pub aliases_normalized: u64,
    /// Goals that relating types emitted.
    pub obligations_emitted: u64,
    /// Goals that were left undecided because the fuel had run out, or solving was cancelled.
    pub goals_given_up: u64,
}

impl std::ops::AddAssign for Stats {
    fn add_assign(&mut self, other: Stats) {
        self.goals += other.goals;
        self.cache_hits += other.cache_hits;
        self.aliases_normalized += other.aliases_normalized;
        self.obligations_emitted += other.obligations_emitted;
        self.goals_given_up += other.goals_given_up;
    }
}
