//! Facts for `polonius-engine`.
//!
//! It is given the loans in question, the origins that they can flow into, and the locals that
//! hold those. The rest of the body cannot change its answer.

use indexmap::IndexSet;
use itertools::Itertools;
use polonius_engine::{Algorithm, AllFacts, Atom, FactTypes, Output};
use rustc_hash::FxBuildHasher;

use super::{Conflict, Liveness, Loan, Loans};
use crate::bir::{Effect, Flow, Local, Point};
use crate::regions::{Graph, Origin};

/// The engine relates pairs of origins at each point. Past this many points times origins, the
/// quick pass has the last word, as it does in rustc.
const MOST_WORK: usize = 200_000;

oxc_index::define_index_type! {
    /// The moment before a statement, or the one at which it takes effect.
    struct Moment = u32;
}

fn before(point: Point) -> Moment {
    Moment::new(2 * point.index())
}

fn during(point: Point) -> Moment {
    before(point) + 1
}

#[derive(Clone, Copy, Debug)]
struct Atoms;

impl FactTypes for Atoms {
    type Origin = Origin;
    type Loan = Loan;
    type Point = Moment;
    type Variable = Local;
    type Path = Local;
}

macro_rules! atoms {
    ($($id:ty)*) => {$(
        impl Atom for $id {
            fn index(self) -> usize {
                self.into()
            }
        }
    )*};
}
atoms!(Origin Loan Moment Local);

type Facts = AllFacts<Atoms>;

/// Sets [`Conflict::is_real`].
pub fn confirm(loans: &Loans<'_>, liveness: &Liveness<'_>, graph: &Graph, found: &mut [Conflict]) {
    let (bir, suspects) = (loans.flow.bir, found.iter().map(|it| it.loan).dedup().collect_vec());
    let origins = reachable(graph, suspects.iter().map(|&loan| loans.all[loan].origin));
    if origins.len() * bir.statements.len() > MOST_WORK {
        return;
    }
    let mut facts = Facts::default();
    for (point, statement) in bir.statements.iter_enumerated() {
        facts.cfg_edge.push((before(point), during(point)));
        facts
            .cfg_edge
            .extend(statement.successors.iter().map(|&next| (during(point), before(next))));
    }
    for loan in suspects {
        let data = &loans.all[loan];
        facts.loan_issued_at.push((data.origin, loan, during(data.point)));
        let kills = bir.statements.indices().filter(|&point| loans.is_killed(data, point));
        facts.loan_killed_at.extend(kills.map(|point| (loan, during(point))));
    }
    facts.loan_invalidated_at.extend(found.iter().map(|it| (before(it.access.point), it.loan)));
    for &origin in &origins {
        add_origin(&mut facts, loans.flow, liveness, graph, origin);
    }
    let holders = origins.iter().flat_map(|&origin| liveness.needs(origin)).map(|need| need.0);
    holders.unique().for_each(|local| add_local(&mut facts, loans.flow, local));

    let errors = Output::compute(&facts, Algorithm::DatafrogOpt, false).errors;
    for Conflict { loan, access, is_real } in found {
        *is_real = errors.get(&before(access.point)).is_some_and(|live| live.contains(loan));
    }
}

fn reachable(graph: &Graph, from: impl Iterator<Item = Origin>) -> IndexSet<Origin, FxBuildHasher> {
    let (mut origins, mut next): (IndexSet<_, _>, _) = (from.collect(), 0);
    while let Some(&origin) = origins.get_index(next) {
        origins.extend(graph.subsets_from(origin).map(|subset| subset.shorter));
        next += 1;
    }
    origins
}

fn add_origin(
    facts: &mut Facts,
    flow: &Flow<'_>,
    liveness: &Liveness<'_>,
    graph: &Graph,
    origin: Origin,
) {
    if graph.is_universal(origin) {
        facts.universal_region.push(origin);
    }
    for subset in graph.subsets_from(origin) {
        let at = |point| (origin, subset.shorter, during(point));
        match subset.cause.point {
            Some(point) => facts.subset_base.push(at(point)),
            None => facts.subset_base.extend(flow.bir.statements.indices().map(at)),
        }
    }
    for (local, effect) in liveness.needs(origin) {
        match effect {
            Effect::Drop => facts.drop_of_var_derefs_origin.push((local, origin)),
            _ => facts.use_of_var_derefs_origin.push((local, origin)),
        }
    }
}

fn add_local(facts: &mut Facts, flow: &Flow<'_>, local: Local) {
    let (bir, whole) = (flow.bir, Some(flow.bir.locals[local].place));
    facts.path_is_var.push((local, local));
    facts
        .path_assigned_at_base
        .extend(bir.is_param(local).then_some((local, before(Point::START))));
    for &(point, effect) in &flow.effects[local] {
        let fact = (local, during(point));
        match effect {
            Effect::Define => facts.var_defined_at.push(fact),
            Effect::Use => facts.var_used_at.push(fact),
            Effect::Drop => facts.var_dropped_at.push(fact),
        }
        if bir.assigned(point) == whole {
            facts.path_assigned_at_base.push(fact);
        } else if bir.emptied(point) == whole || effect == Effect::Define {
            facts.path_moved_at_base.push(fact);
        }
    }
}
