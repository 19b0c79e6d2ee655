//! The subset relations as a graph, without regard to where they hold.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;

use fixedbitset::FixedBitSet;
use oxc_index::IndexVec;
use rustc_hash::FxHashMap;

use super::constraints::{Category, Cause, Subset};
use super::origins::{Origin, Origins};
use crate::groups::Groups;

pub struct Graph {
    pub origin_count: usize,
    pub subsets: Vec<Subset>,
    /// Positions in `subsets`, by their longer origin.
    outgoing: Groups<Origin, u32>,
    /// The origins that must outlive each one directly.
    incoming: Groups<Origin, Origin>,
    /// For each universal origin, all that must outlive it.
    outliving: IndexVec<Origin, FixedBitSet>,
}

impl Graph {
    pub fn new(origins: &Origins<'_>, subsets: Vec<Subset>) -> Graph {
        let numbered = subsets.iter().enumerate().map(|(at, it)| (it.longer, at as u32));
        let outgoing = Groups::new(origins.count, numbered);
        let incoming = Groups::new(origins.count, subsets.iter().map(|it| (it.shorter, it.longer)));
        let mut graph = Graph {
            origin_count: origins.count,
            subsets,
            outgoing,
            incoming,
            outliving: IndexVec::new(),
        };
        graph.outliving = origins.universals().map(|it| graph.outliving(it)).collect();
        graph
    }

    /// All origins that must outlive this one, which is among them.
    pub fn outliving(&self, origin: Origin) -> FixedBitSet {
        let (mut found, mut pending) =
            (FixedBitSet::with_capacity(self.origin_count), vec![origin]);
        while let Some(origin) = pending.pop() {
            if !found.put(origin.index()) {
                pending.extend(&self.incoming[origin]);
            }
        }
        found
    }

    pub fn subsets_from(&self, longer: Origin) -> impl Iterator<Item = &Subset> {
        self.outgoing[longer].iter().map(|&at| &self.subsets[at as usize])
    }

    /// The universal origins that an origin must outlive.
    pub fn lower_bounds(&self, origin: Origin) -> impl Iterator<Item = Origin> + Clone {
        self.outliving.iter_enumerated().filter(move |it| it.1[origin.index()]).map(|it| it.0)
    }

    pub fn is_universal(&self, origin: Origin) -> bool {
        origin < self.outliving.next_idx()
    }

    /// Whether an origin must last beyond the body.
    pub fn escapes(&self, origin: Origin) -> bool {
        self.lower_bounds(origin).next().is_some()
    }

    /// The nearest origin that `from` must outlive and that passes `test`, with the way to it.
    pub fn path(
        &self,
        from: Origin,
        mut test: impl FnMut(Origin) -> bool,
    ) -> Option<(Origin, Vec<Cause>)> {
        let mut arrivals: FxHashMap<Origin, Option<&Subset>> = FxHashMap::from_iter([(from, None)]);
        let mut pending = VecDeque::from([from]);
        while let Some(origin) = pending.pop_front() {
            if test(origin) {
                let back = std::iter::successors(arrivals[&origin], |step| arrivals[&step.longer]);
                let mut causes: Vec<_> = back.map(|step| step.cause).collect();
                causes.reverse();
                return Some((origin, causes));
            }
            for step in self.subsets_from(origin) {
                if let Entry::Vacant(entry) = arrivals.entry(step.shorter) {
                    entry.insert(Some(step));
                    pending.push_back(step.shorter);
                }
            }
        }
        None
    }

    /// The step to point at for `longer: shorter`: of the most telling kind, the last.
    pub fn blame(&self, longer: Origin, shorter: Origin) -> Option<Cause> {
        let dullness = |cause: &Cause| match cause.category {
            Category::Return => 0,
            Category::Unsizing if shorter == Origin::STATIC => 1,
            Category::GenericArgument => 3,
            Category::Clause => 4,
            Category::Implicit => 5,
            Category::Signature => 6,
            _ => 2,
        };
        self.path(longer, |origin| origin == shorter)?.1.into_iter().rev().min_by_key(dullness)
    }
}
