//! Where each origin is live. Nothing is computed until a loan asks.

use std::cell::OnceCell;

use itertools::Itertools;
use lazuli::with_stack;
use oxc_index::{IndexVec, index_vec};

use crate::bir::{Direction, Effect, Flow, Local, Point, PointSet};
use crate::regions::{Graph, Origin, Typing};
use crate::types::Types;

pub struct Liveness<'a> {
    types: &'a Types<'a>,
    flow: &'a Flow<'a>,
    /// The origins of each local that has any, in order.
    holders: Vec<(&'a [Origin], Local)>,
    used: IndexVec<Local, OnceCell<PointSet>>,
    dropped: IndexVec<Local, OnceCell<PointSet>>,
}

impl<'a> Liveness<'a> {
    pub fn new(types: &'a Types<'a>, flow: &'a Flow<'a>, typing: &'a Typing) -> Liveness<'a> {
        let locals = flow.bir.locals.iter_enumerated().filter(|(_, decl)| !decl.kind.is_static());
        let holders = locals.map(|(local, decl)| (&typing.places[decl.place].regions[..], local));
        let holders = holders.filter(|(origins, _)| !origins.is_empty()).collect();
        let unknown = index_vec![OnceCell::new(); flow.bir.locals.len()];
        Liveness { types, flow, holders, used: unknown.clone(), dropped: unknown }
    }

    /// The local in whose type an origin is, and each effect on it that needs the origin.
    pub fn needs(&self, origin: Origin) -> impl Iterator<Item = (Local, Effect)> {
        let before = &self.holders[..self.holders.partition_point(|it| it.0[0] <= origin)];
        let holder = before.last().and_then(|&(origins, local)| {
            Some((local, origin.index() - origins[0].index())).filter(|it| it.1 < origins.len())
        });
        holder.into_iter().flat_map(|(local, slot)| {
            let shape = self.flow.bir.local_ty(local);
            let is_dropped = self.flow.points(local, Effect::Drop).next().is_some();
            let used = self.types.use_needs(shape, slot).then_some((local, Effect::Use));
            let dropped = is_dropped && self.types.drop_needs(shape, slot);
            used.into_iter().chain(dropped.then_some((local, Effect::Drop)))
        })
    }

    /// The points from which a local's present value may come to be used, or dropped.
    pub fn live(&self, local: Local, effect: Effect) -> &PointSet {
        let leading = || {
            let stops = self.flow.points(local, Effect::Define).collect_vec();
            self.flow.leading_to(self.flow.points(local, effect), &stops)
        };
        match effect {
            Effect::Drop => {
                self.dropped[local].get_or_init(|| self.while_initialized(local, leading()))
            }
            _ => self.used[local].get_or_init(leading),
        }
    }

    /// A drop does nothing where the value has surely been moved.
    fn while_initialized(&self, local: Local, points: PointSet) -> PointSet {
        let (flow, bir) = (self.flow, self.flow.bir);
        let whole = Some(bir.locals[local].place);
        let empties =
            flow.effects[local].iter().map(|it| it.0).filter(|&it| bir.emptied(it) == whole);
        let empties = empties.collect_vec();
        if empties.is_empty() {
            return points;
        }
        let fills = flow.points(local, Effect::Define).filter(|&it| bir.assigned(it) == whole);
        let mut found = Vec::new();
        for start in fills.chain(bir.is_param(local).then_some(Point::START)) {
            flow.search(start, Direction::Forward, |point| {
                found.extend(points.contains(point).then(|| point..point + 1));
                points.contains(point) && empties.binary_search(&point).is_err()
            });
        }
        found.into_iter().collect()
    }
}

/// For each origin, the points at which it or one that it outlives is live.
pub struct Extents<'a> {
    liveness: &'a Liveness<'a>,
    graph: &'a Graph,
    states: IndexVec<Origin, State>,
    /// The origins whose cycles are not complete.
    open: Vec<Origin>,
    sets: Vec<PointSet>,
}

#[derive(Clone, Copy)]
enum State {
    New,
    /// At this position in `open`.
    Open(usize),
    /// With this position in `sets`.
    Done(usize),
}

impl<'a> Extents<'a> {
    pub fn new(liveness: &'a Liveness<'a>, graph: &'a Graph) -> Extents<'a> {
        let bir = liveness.flow.bir;
        let everywhere = [Point::START..bir.statements.next_idx()].into_iter().collect();
        let states = index_vec![State::New; graph.origin_count];
        Extents { liveness, graph, states, open: Vec::new(), sets: vec![everywhere] }
    }

    pub fn of(&mut self, origin: Origin) -> &PointSet {
        if !self.graph.escapes(origin) {
            self.visit(origin);
        }
        &self.sets[self.finished(origin).unwrap_or(0)]
    }

    fn finished(&self, origin: Origin) -> Option<usize> {
        if let State::Done(set) = self.states[origin] { Some(set) } else { None }
    }

    /// Tarjan's algorithm. Returns the lowest position in `open` that the origin leads to.
    fn visit(&mut self, origin: Origin) -> usize {
        let (graph, position) = (self.graph, self.open.len());
        match self.states[origin] {
            State::Done(_) => return usize::MAX,
            State::Open(earlier) => return earlier,
            State::New => self.states[origin] = State::Open(position),
        }
        self.open.push(origin);
        let reached = graph.subsets_from(origin).map(|it| with_stack(|| self.visit(it.shorter)));
        let lowest = reached.fold(position, usize::min);
        if lowest == position {
            self.close(position);
        }
        lowest
    }

    fn close(&mut self, position: usize) {
        let cycle = &self.open[position..];
        let steps = cycle.iter().flat_map(|&member| self.graph.subsets_from(member));
        let below = steps.filter_map(|it| self.finished(it.shorter)).sorted_unstable().dedup();
        let below = below.collect_vec();
        let needs = cycle.iter().flat_map(|&member| self.liveness.needs(member));
        let own = needs.map(|(local, effect)| self.liveness.live(local, effect)).collect_vec();
        let set = if let ([], &[only]) = (&own[..], &below[..]) {
            only
        } else {
            let parts = own.into_iter().chain(below.iter().map(|&set| &self.sets[set]));
            self.sets.push(parts.flat_map(PointSet::ranges).collect());
            self.sets.len() - 1
        };
        self.open.drain(position..).for_each(|member| self.states[member] = State::Done(set));
    }
}
