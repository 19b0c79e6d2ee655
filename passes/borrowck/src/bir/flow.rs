//! Walks over the graph, and where each local occurs in it.

use std::collections::VecDeque;
use std::ops::Range;

use oxc_index::IndexVec;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::{Bir, Local, Operand, Point, StatementKind};
use crate::groups::Groups;

/// A set of points, as ranges in order that do not touch.
#[derive(Clone, Debug, Default)]
pub struct PointSet(SmallVec<Range<Point>, 2>);

impl FromIterator<Range<Point>> for PointSet {
    fn from_iter<I: IntoIterator<Item = Range<Point>>>(ranges: I) -> PointSet {
        let mut ranges: SmallVec<Range<Point>, 2> = ranges.into_iter().collect();
        ranges.sort_by_key(|range| range.start);
        ranges.dedup_by(|next, kept| {
            let touches = next.start <= kept.end;
            kept.end = if touches { kept.end.max(next.end) } else { kept.end };
            touches
        });
        PointSet(ranges)
    }
}

impl PointSet {
    pub fn contains(&self, point: Point) -> bool {
        let position = self.0.partition_point(|range| range.end <= point);
        self.0.get(position).is_some_and(|range| range.start <= point)
    }

    pub fn ranges(&self) -> impl Iterator<Item = Range<Point>> + '_ {
        self.0.iter().cloned()
    }
}

/// What a statement does to a local, as far as liveness goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Whatever it held before is gone.
    Define,
    Use,
    Drop,
}

#[derive(Clone, Copy)]
pub enum Direction {
    Forward,
    Backward,
}

/// A body, indexed for the analyses.
pub struct Flow<'a> {
    pub bir: &'a Bir,
    /// In the order of the points.
    pub effects: Groups<Local, (Point, Effect)>,
    /// For each point, the first of the straight run of points that leads to it.
    run_starts: IndexVec<Point, Point>,
}

impl<'a> Flow<'a> {
    pub fn new(bir: &'a Bir) -> Flow<'a> {
        let (mut effects, mut run_starts) = (Vec::new(), IndexVec::<Point, Point>::new());
        for point in bir.statements.indices() {
            each_effect(bir, point, |local, effect| effects.push((local, (point, effect))));
            run_starts.push(match bir.predecessors[point][..] {
                [only] if only + 1 == point => run_starts[only],
                _ => point,
            });
        }
        Flow { bir, effects: Groups::new(bir.locals.len(), effects.iter().copied()), run_starts }
    }

    pub fn points(&self, local: Local, wanted: Effect) -> impl Iterator<Item = Point> + Clone {
        self.effects[local].iter().filter(move |it| it.1 == wanted).map(|it| it.0)
    }

    /// The points from whose start some path reaches one of `uses` and passes none of `stops`,
    /// which are in order. It takes a straight run in one step.
    pub fn leading_to(&self, uses: impl Iterator<Item = Point>, stops: &[Point]) -> PointSet {
        let mut pending: SmallVec<Point, 8> = uses.collect();
        let mut seen = FxHashSet::default();
        std::iter::from_fn(|| {
            let point = pending.pop()?;
            let start = self.run_starts[point];
            if let Some(&stop) = stops[..stops.partition_point(|&stop| stop < point)].last()
                && stop >= start
            {
                return Some(stop + 1..point + 1);
            }
            if start != Point::START && seen.insert(start) {
                let before = self.bir.predecessors[start].iter().copied();
                pending.extend(before.filter(|point| stops.binary_search(point).is_err()));
            }
            Some(start..point + 1)
        })
        .collect()
    }

    /// Visits the points next to `from`, nearest first, and goes on past those where `visit` says so.
    pub fn search(&self, from: Point, direction: Direction, mut visit: impl FnMut(Point) -> bool) {
        let (mut pending, mut seen) = (VecDeque::from([from]), FxHashSet::default());
        while let Some(point) = pending.pop_front() {
            let neighbours = match direction {
                Direction::Forward => &self.bir.statements[point].successors,
                Direction::Backward => &self.bir.predecessors[point],
            };
            pending.extend(neighbours.iter().filter(|&&next| seen.insert(next) && visit(next)));
        }
    }
}

fn each_effect(bir: &Bir, point: Point, mut f: impl FnMut(Local, Effect)) {
    let kind = &bir.statements[point].kind;
    for operand in kind.operands() {
        if let Operand::Temp(local) = *operand {
            f(local, Effect::Use);
        }
    }
    let mut touch = |place, if_whole| {
        let place = &bir.places[place];
        f(place.local, if place.parent.is_none() { if_whole } else { Effect::Use });
    };
    match *kind {
        StatementKind::Init(local, ref rvalue) => {
            rvalue.place().into_iter().for_each(|place| touch(place, Effect::Use));
            f(local, Effect::Define);
        }
        StatementKind::Assign(place, _) => touch(place, Effect::Define),
        StatementKind::Replace(place) => touch(place, Effect::Drop),
        StatementKind::Inspect(place, _) => touch(place, Effect::Use),
        StatementKind::Declare(local) | StatementKind::StorageDead(local) => {
            f(local, Effect::Define)
        }
        StatementKind::Drop(local) => f(local, Effect::Drop),
        StatementKind::Return => f(Local::RETURN, Effect::Use),
        StatementKind::Nop | StatementKind::Resume => {}
    }
}
