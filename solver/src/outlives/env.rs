//! What is known to outlive what, inside an item.

use lazuli_ir::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::elaborate::elaborate;
use crate::solver::Solver;

/// The outlives bounds of an environment, with implied ones.
pub struct OutlivesEnv<'s> {
    solver: &'s Solver<'s>,
    /// For each region, the regions that it is declared to outlive.
    regions: FxHashMap<Region, Vec<Region>>,
    /// The outlives clauses about types, which may have binders.
    types: Vec<Predicate>,
}

impl<'s> OutlivesEnv<'s> {
    /// The bounds of `env`, with those from [`Solver::implied_bounds`].
    pub fn new(
        solver: &'s Solver<'s>,
        env: Env,
        implied: impl IntoIterator<Item = Predicate>,
    ) -> Self {
        let program = solver.program;
        let mut known = OutlivesEnv { solver, regions: FxHashMap::default(), types: Vec::new() };
        // Those of `env` were elaborated before they were normalized. As in rustc, that is all.
        let assumed = solver.env_clauses(env).iter().map(|clause| clause.as_predicate());
        let is_outlives =
            |&clause: &Predicate| program.head(program.skip_binder(clause)) == Head::Outlives;
        for clause in assumed.chain(elaborate(program, implied)).filter(is_outlives) {
            match program.predicate_kind(clause) {
                PredicateKind::Outlives(longer, shorter)
                    if program.head(longer).sort() == Sort::Region =>
                {
                    known.regions.entry(longer.as_region()).or_default().push(shorter);
                }
                _ => known.types.push(clause),
            }
        }
        known
    }

    /// Whether one free region is known to outlive another.
    pub fn region_outlives(&self, longer: Region, shorter: Region) -> bool {
        let (mut todo, mut seen) = (vec![longer], FxHashSet::default());
        while let Some(region) = todo.pop() {
            if [shorter, Region::STATIC, Region::ERROR].contains(&region)
                || shorter == Region::ERROR
            {
                return true;
            }
            todo.extend(
                self.regions.get(&region).into_iter().flatten().filter(|&&it| seen.insert(it)),
            );
        }
        false
    }

    /// The regions that a type parameter or a rigid alias is declared to outlive.
    pub fn declared_bounds(&self, ty: Term) -> Vec<Region> {
        self.declared_bounds_where(ty, |a, b| {
            self.region_outlives(a, b) && self.region_outlives(b, a)
        })
    }

    /// The same, for a type whose regions are the host's. `are_equal` is given a region of a
    /// clause and the region in the same place of `ty`.
    pub fn declared_bounds_where(
        &self,
        ty: Term,
        are_equal: impl Fn(Region, Region) -> bool,
    ) -> Vec<Region> {
        let program = self.solver.program;
        let is_outlives = |bound| program.head(program.skip_binder(bound)) == Head::Outlives;
        let own = self.solver.facts.bounds_of(ty, is_outlives);
        let bound_of = |&clause: &Predicate| {
            let PredicateKind::Outlives(pattern, region) =
                program.predicate_kind(program.skip_binder(clause))
            else {
                return None;
            };
            let mut matcher = Matcher {
                program,
                are_equal: &are_equal,
                bound: Vec::new(),
                done: Memo::default(),
            };
            // `for<'a> T: 'a`, where nothing says which `'a`, means `T: 'static`.
            matcher.matches(pattern, ty, 0).then(|| match program.head(region) {
                Head::Bound(_, _, var) => {
                    matcher.bound.iter().find(|it| it.0 == var).map_or(Region::STATIC, |it| it.1)
                }
                _ => region,
            })
        };
        self.types.iter().chain(&own).filter_map(bound_of).collect()
    }
}

/// Compares a clause's type with another as they are spelt, choosing the clause's bound regions.
struct Matcher<'a> {
    program: &'a Program,
    are_equal: &'a dyn Fn(Region, Region) -> bool,
    bound: Vec<(BoundVar, Region)>,
    done: Memo<(Term, Term), ()>,
}

impl Matcher<'_> {
    fn matches(&mut self, pattern: Term, term: Term, binders: usize) -> bool {
        let (left, right) = (self.program.node(pattern), self.program.node(term));
        match left.head {
            Head::Bound(Sort::Region, depth, var) if depth.index() >= binders => {
                let chosen = self.bound.iter().find(|it| it.0 == var).map(|it| it.1);
                self.bound.push((var, term.as_region()));
                chosen.is_none_or(|region| {
                    region.term() == term || (self.are_equal)(region, term.as_region())
                })
            }
            _ if pattern == term || self.done.get(&(pattern, term)).is_some() => true,
            head if head.sort() == Sort::Region => {
                (self.are_equal)(pattern.as_region(), term.as_region())
            }
            head => {
                let (inside, rigid) = (binders + usize::from(head.is_binder()), Rigidity::Rigid);
                let is_match = head.with_rigidity(rigid) == right.head.with_rigidity(rigid)
                    && left.args().len() == right.args().len()
                    && left.descend(|| {
                        left.args()
                            .iter()
                            .zip(right.args())
                            .all(|(&a, &b)| self.matches(a, b, inside))
                    });
                is_match.then(|| self.done.insert((pattern, term), ())).is_some()
            }
        }
    }
}
