//! Finished answers, shared between threads.
//!
//! The cache is invisible: a hit gives the same answer, and does the same to the goal above it,
//! as solving again would.

use std::hash::Hash;
use std::sync::Arc;

use lazuli_ir::AppendTable;
use rustc_hash::FxHashSet;

/// What the search graph must know of a goal.
pub trait SearchGoal: Copy + Eq + Hash {
    /// A hash. The cache is quicker if goals that are asked together have hashes that are close.
    fn place(self) -> u32;
}

/// A node of an abstract graph.
impl SearchGoal for usize {
    fn place(self) -> u32 {
        self as u32
    }
}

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

pub(super) struct Entry<G, R> {
    pub goal: G,
    pub result: R,
    /// How many levels the proof took, its own included. If it met the depth limit, how many it had.
    pub depth: u32,
    pub overflowed: bool,
    pub trail: Option<Arc<Trail<G>>>,
}

/// The answers `R` to goals `G` that depend on no goal still being solved.
pub struct GlobalCache<G, R> {
    entries: AppendTable<Entry<G, R>>,
}

impl<G, R> Default for GlobalCache<G, R> {
    fn default() -> Self {
        GlobalCache { entries: AppendTable::default() }
    }
}

impl<G: SearchGoal, R> GlobalCache<G, R> {
    /// An answer serves any caller with the depth that it took. One that met the limit serves just that depth.
    #[inline]
    pub(super) fn get(&self, goal: G, hash: u32, depth: u32) -> Option<&Entry<G, R>> {
        let fits =
            |it: &Entry<G, R>| if it.overflowed { it.depth == depth } else { it.depth <= depth };
        self.entries.find(hash, |entry| entry.goal == goal && fits(entry))
    }

    /// Forgets the answers to a goal. Those of the goals above it are the caller's to remove.
    pub fn remove(&mut self, goal: G) {
        self.entries.forget(goal.place(), |entry| entry.goal == goal);
    }

    #[inline]
    pub(super) fn insert(&self, hash: u32, entry: Entry<G, R>) {
        let key = (entry.goal, entry.depth, entry.overflowed);
        self.entries.find_or_add(hash, |it| (it.goal, it.depth, it.overflowed) == key, |_| entry);
    }
}
