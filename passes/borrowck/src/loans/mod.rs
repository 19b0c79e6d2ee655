//! Accesses that break the terms of a live loan.
//!
//! A quick pass takes each subset relation to hold everywhere. It finds nothing in most bodies.
//! What it does find goes to `polonius-engine`, which knows where each relation holds, and decides.

mod liveness;
mod polonius;
mod terms;

use itertools::Itertools;
use oxc_index::{IndexVec, define_index_type};

use crate::bir::*;
use crate::groups::Groups;
use crate::regions::{Graph, Origin, Typing};
use crate::types::Types;
use liveness::Extents;
pub use liveness::Liveness;

define_index_type! {
    /// A borrow that some access could conflict with.
    pub struct Loan = u32;
}

#[derive(Clone, Copy, Debug)]
pub struct LoanData {
    pub point: Point,
    pub kind: LoanKind,
    pub place: Place,
    pub origin: Origin,
    /// Where a two-phase borrow is first used.
    activation: Option<Point>,
}

#[derive(Clone, Copy, Debug)]
pub struct Conflict {
    pub loan: Loan,
    pub access: Access,
    /// Whether Polonius finds it too. If not, the program is sound, though rustc rejects it.
    pub is_real: bool,
}

pub struct Loans<'a> {
    types: &'a Types<'a>,
    flow: &'a Flow<'a>,
    pub all: IndexVec<Loan, LoanData>,
    /// In the order of their points, as are `writes`.
    accesses: Groups<Local, Access>,
    writes: Groups<Local, Access>,
}

impl<'a> Loans<'a> {
    pub fn new(types: &'a Types<'a>, flow: &'a Flow<'a>, typing: &Typing) -> Loans<'a> {
        let bir = flow.bir;
        let loan = |&(point, origin): &(Point, Origin)| {
            let StatementKind::Init(dest, Rvalue::Borrow(kind, place)) = bir.statements[point].kind
            else {
                return None;
            };
            let activation =
                flow.points(dest, Effect::Use).next().filter(|_| kind == LoanKind::TwoPhase);
            terms::is_tracked(types, bir, place).then_some(LoanData {
                point,
                kind,
                place,
                origin,
                activation,
            })
        };
        let all: IndexVec<Loan, _> = typing.borrows.iter().filter_map(loan).collect();
        let activations = all.iter().filter_map(|loan| {
            let (point, action) = (loan.activation?, Action::Activate(loan.point));
            Some(Access { point, place: loan.place, action, depth: Depth::Deep })
        });
        let others = bir.statements.indices().filter_map(|point| bir.access(point));
        let accesses =
            activations.sorted_by_key(|it| it.point).merge_by(others, |a, b| a.point <= b.point);
        let accesses = accesses.map(|it| (bir.places[it.place].local, it)).collect_vec();
        let writes = accesses.iter().copied().filter(|it| it.1.action.is_write());
        let writes = Groups::new(bir.locals.len(), writes);
        let accesses = Groups::new(bir.locals.len(), accesses.iter().copied());
        Loans { types, flow, all, accesses, writes }
    }

    /// In the order of the accesses, and then of the loans.
    pub fn conflicts(&self, liveness: &Liveness<'_>, graph: &Graph) -> Vec<Conflict> {
        let (mut extents, mut found) = (Extents::new(liveness, graph), Vec::new());
        for (loan, data) in self.all.iter_enumerated() {
            let extent = extents.of(data.origin);
            if self.may_conflict(data, extent) {
                self.follow(data, extent, |access| {
                    found.push(Conflict { loan, access, is_real: true })
                });
            }
        }
        if !found.is_empty() {
            polonius::confirm(self, liveness, graph, &mut found);
        }
        let is_plain = |it: &Conflict| !matches!(it.access.action, Action::Activate(_));
        found.sort_by_key(|it| (it.access.point, is_plain(it), it.loan));
        found
    }

    /// The accesses in a range of points that the loan's kind does not allow outright.
    fn rivals(&self, loan: &LoanData, points: std::ops::Range<Point>) -> &[Access] {
        let groups = if loan.kind.is_exclusive() { &self.accesses } else { &self.writes };
        let all = &groups[self.flow.bir.places[loan.place].local];
        let position = |point| all.partition_point(|access| access.point < point);
        &all[position(points.start)..position(points.end)]
    }

    /// Spares most loans a walk over the graph.
    fn may_conflict(&self, loan: &LoanData, extent: &PointSet) -> bool {
        let mut rivals = extent.ranges().flat_map(|range| self.rivals(loan, range));
        extent.contains(Point::START) && self.ends_with_body(loan)
            || rivals.any(|access| self.forbids(loan, access))
    }

    /// Finds what the loan forbids on the paths where it stays live.
    fn follow(&self, loan: &LoanData, extent: &PointSet, mut report: impl FnMut(Access)) {
        let bir = self.flow.bir;
        self.flow.search(loan.point, Direction::Forward, |point| {
            if !extent.contains(point) {
                return false;
            }
            let rivals = self.rivals(loan, point..point + 1).iter().copied();
            rivals.filter(|access| self.forbids(loan, access)).for_each(&mut report);
            if bir.statements[point].kind.is_exit() && self.ends_with_body(loan) {
                let place = bir.root(loan.place).place;
                report(Access { point, place, action: Action::Destroy, depth: Depth::Shallow });
            }
            !self.is_killed(loan, point)
        });
    }
}
