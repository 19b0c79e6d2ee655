//! Finished answers, shared between threads.
//!
//! The cache is invisible: a hit gives the same answer, and does the same to the goal above it,
//! as solving again would.

use std::hash::{BuildHasher, Hash};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

/// The goals on the way from a finished goal to the cycles and overflows beneath it.
/// Had one of them been on the stack, the answer might have differed.
pub(super) struct Trail<G> {
    pub goals: Vec<G>,
    pub below: Vec<Arc<Trail<G>>>,
}

impl<G> Trail<G> {
    pub(super) fn any(&self, mut test: impl FnMut(&G) -> bool) -> bool {
        let (mut todo, mut seen) = (vec![self], FxHashSet::default());
        while let Some(trail) = todo.pop() {
            if trail.goals.iter().any(&mut test) {
                return true;
            }
            todo.extend(
                trail.below.iter().filter(|it| seen.insert(Arc::as_ptr(it))).map(|it| &**it),
            );
        }
        false
    }
}

#[derive(Clone)]
pub(super) struct Entry<G, R> {
    pub result: R,
    /// How many levels the proof took, its own included.
    pub required_depth: u32,
    pub overflowed: bool,
    pub trail: Option<Arc<Trail<G>>>,
}

struct Shard<G, R> {
    /// These serve any caller that has the depth that they required.
    complete: FxHashMap<G, Entry<G, R>>,
    /// These met the depth limit, so they serve only the depth that they had.
    overflowed: FxHashMap<(G, u32), Entry<G, R>>,
}

const SHARDS: usize = 16;

/// The answers `R` to goals `G` that depend on no goal still being solved.
pub struct GlobalCache<G, R> {
    shards: [Mutex<Shard<G, R>>; SHARDS],
}

impl<G, R> Default for GlobalCache<G, R> {
    fn default() -> Self {
        let shard = |_| {
            Mutex::new(Shard { complete: FxHashMap::default(), overflowed: FxHashMap::default() })
        };
        GlobalCache { shards: std::array::from_fn(shard) }
    }
}

impl<G: Copy + Eq + Hash, R: Copy> GlobalCache<G, R> {
    fn shard(&self, goal: G) -> MutexGuard<'_, Shard<G, R>> {
        // Bits that the shard's own table does not use.
        let shard = (FxBuildHasher.hash_one(goal) >> 40) as usize % SHARDS;
        self.shards[shard].lock().unwrap_or_else(PoisonError::into_inner)
    }

    #[inline]
    pub(super) fn get(&self, goal: G, depth: u32) -> Option<Entry<G, R>> {
        let shard = self.shard(goal);
        let complete = shard.complete.get(&goal).filter(|entry| entry.required_depth <= depth);
        complete.or_else(|| shard.overflowed.get(&(goal, depth))).cloned()
    }

    /// Forgets the answers to a goal. Those of the goals above it are the caller's to remove.
    pub fn remove(&self, goal: G) {
        let mut shard = self.shard(goal);
        shard.complete.remove(&goal);
        shard.overflowed.retain(|(other, _), _| *other != goal);
    }

    pub(super) fn insert(&self, goal: G, depth: u32, entry: Entry<G, R>) {
        let mut shard = self.shard(goal);
        match entry.overflowed {
            true => shard.overflowed.insert((goal, depth), entry),
            false => shard.complete.insert(goal, entry),
        };
    }
}
