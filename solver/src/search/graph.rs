//! The stack, and the provisional answers that depend on it.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::cache::{Entry, GlobalCache, SearchGoal, Trail};
use super::step::{Step, Steps};

/// How often a cycle head is solved before it counts as overflow.
const FIXPOINT_RUNS: u8 = 8;

/// Frames are found through this many chains, by their goals' hashes.
const CHAINS: usize = 64;

/// What the search graph must know of an answer.
pub trait SearchResult: Copy + PartialEq {
    /// What a productive cycle assumes at first.
    const HOLDS: Self;
    /// What other cycles assume at first, and the answer at the depth limit.
    const OVERFLOW: Self;

    /// Whether a cycle head with this answer would keep it, were it solved again.
    fn is_final(self) -> bool;
}

/// What a goal's answer rests on. It passes from each goal to the one above.
#[derive(Clone, Copy)]
struct Basis {
    /// The outermost stack frame whose assumed answer was used.
    head: usize,
    /// The kinds of the cycles that led to frames on the stack.
    cycles: Steps,
    required_depth: u32,
    overflowed: bool,
}

impl Basis {
    const NONE: Basis =
        Basis { head: usize::MAX, cycles: Steps::NONE, required_depth: 0, overflowed: false };
}

struct Frame<G, R> {
    goal: G,
    hash: u32,
    /// One more than the position of the next frame down in its chain.
    chained: u32,
    step: Step,
    /// How many levels this goal may take, its own included.
    depth: u32,
    basis: Basis,
    /// The kinds of the cycles that reached this frame in the current run.
    reached_by: Steps,
    /// The answer of the last run, which cycles now assume.
    assumed: Option<R>,
    runs: u8,
    /// The lengths of the graph's lists when this frame was pushed.
    provisional_start: usize,
    trail_goals_start: usize,
    trail_below_start: usize,
}

/// A finished goal that used the assumed answer of a goal still on the stack.
struct Provisional<G, R> {
    goal: G,
    result: R,
    depth: u32,
    basis: Basis,
}

/// One thread's search for answers `R` to goals `G`.
pub struct SearchGraph<'c, G, R> {
    cache: Option<&'c GlobalCache<G, R>>,
    recursion_limit: u32,
    stack: Vec<Frame<G, R>>,
    /// One more than the position of the innermost frame of each chain.
    chains: [u32; CHAINS],
    provisional: Vec<Provisional<G, R>>,
    provisional_positions: FxHashMap<G, usize>,
    /// What a cycle that is not productive assumes at first.
    unproductive: R,
    has_overflowed: bool,
    root_depth: u32,
    trail: Trail<G>,
    /// Something beneath the root depends on more than its goal, so nothing more may be cached.
    is_volatile: bool,
}

impl<'c, G: SearchGoal, R: SearchResult> SearchGraph<'c, G, R> {
    /// An empty stack, on which goals may nest `recursion_limit` deep beneath the root.
    pub fn new(cache: Option<&'c GlobalCache<G, R>>, recursion_limit: usize) -> Self {
        SearchGraph {
            cache,
            recursion_limit: u32::try_from(recursion_limit).unwrap_or(u32::MAX).min(u32::MAX - 1),
            stack: Vec::new(),
            provisional: Vec::new(),
            chains: [0; CHAINS],
            provisional_positions: FxHashMap::default(),
            unproductive: R::OVERFLOW,
            has_overflowed: false,
            root_depth: 0,
            trail: Trail { goals: Vec::new(), below: Vec::new() },
            is_volatile: false,
        }
    }

    /// Makes the cycles that are not productive start from this answer, rather than from overflow.
    pub fn start_unproductive_cycles_from(&mut self, result: R) {
        self.unproductive = result;
    }

    /// Whether the depth limit has been met, since [`SearchGraph::forget_overflow`].
    #[inline]
    pub fn has_overflowed(&self) -> bool {
        self.has_overflowed
    }

    /// Starts on other work, which has not met the depth limit.
    #[inline]
    pub fn forget_overflow(&mut self) {
        self.has_overflowed = false;
    }

    /// How many levels the last outermost goal took.
    pub fn depth_of_last_root(&self) -> u32 {
        self.root_depth
    }

    /// Counts `levels` more for all that the innermost goal has needed so far, if it has the depth.
    pub fn try_deepen(&mut self, levels: u32) -> bool {
        let Some(frame) = self.stack.last_mut() else { return false };
        let required = frame.basis.required_depth.saturating_add(levels);
        let fits = required <= frame.depth && !frame.basis.overflowed;
        frame.basis.required_depth = if fits { required } else { frame.basis.required_depth };
        fits
    }

    /// The goal being solved.
    pub fn innermost(&self) -> Option<G> {
        self.stack.last().map(|frame| frame.goal)
    }

    /// Keeps the answers of the goals on the stack out of the cache.
    pub fn mark_volatile(&mut self) {
        self.is_volatile = !self.stack.is_empty();
    }

    /// The answer to `goal`, if the depth limit, a cycle or a cache gives it. Otherwise the goal is
    /// pushed, and `step` is the kind of the steps from it to its nested goals.
    #[inline]
    pub fn enter(&mut self, goal: G, step: impl FnOnce() -> Step) -> Option<R> {
        let depth = self.available_depth();
        if depth == 0 {
            self.has_overflowed = true;
            self.rest_on(Basis { overflowed: true, ..Basis::NONE });
            return Some(R::OVERFLOW);
        }
        let hash = goal.place();
        // A goal with no cycle beneath it is in none, so it cannot matter what is on the stack.
        match self.cache.and_then(|cache| cache.get(goal, hash, depth)) {
            Some(entry @ Entry { trail: None, .. }) => {
                self.rest_on(Basis { required_depth: entry.depth, ..Basis::NONE });
                Some(entry.result)
            }
            entry => self.enter_with_care(goal, hash, step(), entry),
        }
    }

    #[inline(never)]
    fn enter_with_care(
        &mut self,
        goal: G,
        hash: u32,
        step: Step,
        cached: Option<&Entry<G, R>>,
    ) -> Option<R> {
        if let Some(head) = self.stack_position(goal, hash) {
            return Some(self.close_cycle(head));
        }
        let depth = self.available_depth();
        let reused = match self.provisional_position(goal) {
            Some(index) => self.reuse_provisional(index, step, depth),
            None => cached.and_then(|entry| self.reuse_cached(entry)),
        };
        if reused.is_none() {
            self.push(goal, hash, step, depth);
        }
        reused
    }

    #[inline]
    fn stack_position(&self, goal: G, hash: u32) -> Option<usize> {
        let position = |link: u32| (link as usize).checked_sub(1);
        let first = position(self.chains[hash as usize % CHAINS]);
        std::iter::successors(first, |&at| position(self.stack[at].chained))
            .find(|&at| self.stack[at].goal == goal)
    }

    #[inline]
    fn provisional_position(&self, goal: G) -> Option<usize> {
        self.provisional_positions.get(&goal).copied()
    }

    /// Takes the result of solving the innermost goal. `None` means that the goal heads a cycle
    /// that has not settled, and must be solved again.
    #[inline]
    pub fn finish(&mut self, mut result: R) -> Option<R> {
        let frame = self.stack.last_mut().expect("`finish` follows an `enter` that gave `None`");
        if !frame.reached_by.is_empty() && !frame.has_settled(result, self.unproductive) {
            let (start, runs) = (frame.provisional_start, frame.runs + 1);
            (frame.assumed, frame.reached_by, frame.runs) = (Some(result), Steps::NONE, runs);
            self.discard_provisional(start);
            match runs {
                _ if result.is_final() => {}
                FIXPOINT_RUNS => result = R::OVERFLOW,
                _ => return None,
            }
        }
        self.pop(result);
        Some(result)
    }

    /// Once a goal has met overflow, its later nested goals get a quarter of its depth. That keeps
    /// a search that branches forever from taking exponential time.
    fn available_depth(&self) -> u32 {
        match self.stack.last() {
            None => self.recursion_limit + 1,
            Some(parent) if parent.basis.overflowed => parent.depth / 4,
            Some(parent) => parent.depth - 1,
        }
    }

    #[inline]
    fn rest_on(&mut self, basis: Basis) {
        if let Some(Frame { basis: parent, .. }) = self.stack.last_mut() {
            parent.head = parent.head.min(basis.head);
            parent.cycles = parent.cycles.union(basis.cycles);
            parent.required_depth = parent.required_depth.max(basis.required_depth + 1);
            parent.overflowed |= basis.overflowed;
        } else {
            self.root_depth = basis.required_depth;
        }
    }

    /// The kind of the path from a frame to a goal nested in the innermost one.
    fn path_from(&self, head: usize) -> Step {
        self.stack[head..].iter().map(|frame| frame.step).max().unwrap_or(Step::Neutral)
    }

    fn close_cycle(&mut self, head: usize) -> R {
        let kind = self.path_from(head);
        self.rest_on(Basis { head, cycles: Steps::of(kind), required_depth: 1, overflowed: false });
        let frame = &mut self.stack[head];
        frame.reached_by = frame.reached_by.union(Steps::of(kind));
        frame.assumed.unwrap_or(if kind == Step::Productive { R::HOLDS } else { self.unproductive })
    }

    /// A provisional answer serves only if its cycles, entered from here, start as they did.
    fn reuse_provisional(&mut self, index: usize, step: Step, depth: u32) -> Option<R> {
        let Provisional { result, basis, depth: own_depth, .. } = self.provisional[index];
        // Every such cycle has the goal's own step and the one into it, and no step outside the path.
        let least = self.path_from(self.stack.len() - 1).max(step);
        let greatest = self.path_from(basis.head).max(step);
        let allowed = match least {
            _ if least != greatest => Steps::NONE,
            Step::Neutral => Steps::of(least),
            _ => Steps::starting_like(least),
        };
        let fits = basis.cycles.is_subset_of(allowed) && (!basis.overflowed || depth <= own_depth);
        fits.then(|| {
            self.rest_on(Basis { required_depth: 1, ..basis });
            result
        })
    }

    fn reuse_cached(&mut self, entry: &Entry<G, R>) -> Option<R> {
        if let Some(trail) = entry.trail.as_ref().filter(|_| !self.stack.is_empty()) {
            let is_open = |&goal: &G| {
                self.stack_position(goal, goal.place())
                    .or(self.provisional_position(goal))
                    .is_some()
            };
            if trail.any(is_open) {
                return None;
            }
            self.trail.below.push(trail.clone());
        }
        self.rest_on(Basis {
            required_depth: entry.depth,
            overflowed: entry.overflowed,
            ..Basis::NONE
        });
        Some(entry.result)
    }

    #[inline]
    fn push(&mut self, goal: G, hash: u32, step: Step, depth: u32) {
        let link = self.stack.len() as u32 + 1;
        self.stack.push(Frame {
            goal,
            hash,
            chained: std::mem::replace(&mut self.chains[hash as usize % CHAINS], link),
            step,
            depth,
            basis: Basis { required_depth: 1, ..Basis::NONE },
            reached_by: Steps::NONE,
            assumed: None,
            runs: 0,
            provisional_start: self.provisional.len(),
            trail_goals_start: self.trail.goals.len(),
            trail_below_start: self.trail.below.len(),
        });
    }

    fn pop(&mut self, result: R) {
        let Some(mut frame) = self.stack.pop() else { return };
        self.chains[frame.hash as usize % CHAINS] = frame.chained;
        if self.is_volatile {
            frame.basis.head = 0;
        }
        if frame.basis.head < self.stack.len() {
            self.keep_provisional(&frame, result);
            self.rest_on(frame.basis);
        } else {
            self.discard_provisional(frame.provisional_start);
            self.store(&frame, result);
            self.rest_on(Basis { head: usize::MAX, cycles: Steps::NONE, ..frame.basis });
        }
    }

    fn keep_provisional(&mut self, frame: &Frame<G, R>, result: R) {
        let Frame { goal, depth, basis, .. } = *frame;
        if !frame.reached_by.is_empty() {
            // What rested on this goal's assumed answer now rests on whatever this goal does.
            for entry in &mut self.provisional[frame.provisional_start..] {
                (entry.basis.head, entry.basis.cycles) = (basis.head, basis.cycles);
            }
        }
        self.provisional_positions.insert(goal, self.provisional.len());
        self.provisional.push(Provisional { goal, result, depth, basis });
        self.trail.goals.push(goal);
    }

    fn discard_provisional(&mut self, start: usize) {
        while self.provisional.len() > start {
            let Some(entry) = self.provisional.pop() else { return };
            self.provisional_positions.remove(&entry.goal);
        }
    }

    fn store(&mut self, frame: &Frame<G, R>, result: R) {
        let Basis { required_depth, overflowed, head, .. } = frame.basis;
        let has_trail =
            overflowed || head != usize::MAX || self.trail.below.len() > frame.trail_below_start;
        let trail = has_trail.then(|| {
            let goals =
                self.trail.goals.drain(frame.trail_goals_start..).chain([frame.goal]).collect();
            Arc::new(Trail {
                goals,
                below: self.trail.below.drain(frame.trail_below_start..).collect(),
            })
        });
        if !self.stack.is_empty() {
            self.trail.below.extend(trail.clone());
        }
        let is_volatile = std::mem::take(&mut self.is_volatile);
        if let Some(cache) = self.cache.filter(|_| !is_volatile) {
            let depth = if overflowed { frame.depth } else { required_depth };
            cache.insert(frame.hash, Entry { goal: frame.goal, result, depth, overflowed, trail });
        }
    }
}

impl<G, R: SearchResult> Frame<G, R> {
    /// Whether every cycle that reached this goal assumed the answer that it has now been given.
    fn has_settled(&self, result: R, unproductive: R) -> bool {
        let started_from = |kind, start| {
            self.reached_by.is_subset_of(Steps::starting_like(kind)) && result == start
        };
        match self.assumed {
            Some(assumed) => assumed == result,
            None => {
                started_from(Step::Productive, R::HOLDS)
                    || started_from(Step::Inductive, unproductive)
            }
        }
    }
}
