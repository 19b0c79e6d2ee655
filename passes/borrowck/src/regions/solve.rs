//! Checks what a body needs of its universal origins against what is known of them.

use itertools::Itertools;
use lazuli::{Head, Region, Sort, Span, Term};
use smallvec::SmallVec;

use super::constraints::{Category, Cause, Constraints, Hidden, Requirement, Subset};
use super::graph::Graph;
use super::origins::{Origin, Origins, Scope, Typed};
use super::template::Failure;
use crate::types::captured_args;

pub enum RegionError {
    /// One universal origin must outlive another, and is not known to.
    Subset {
        longer: Origin,
        shorter: Origin,
        cause: Cause,
    },
    /// The same, for a type parameter or an alias.
    TypeBound {
        longer: Term,
        shorter: Origin,
        span: Span,
    },
    /// A hidden type holds a lifetime that its opaque type does not capture.
    Uncaptured {
        opaque: Term,
        origin: Option<Origin>,
        span: Span,
    },
    Goal(Failure, Span),
}

pub struct Solution<'a> {
    pub origins: Origins<'a>,
    pub graph: Graph,
    pub errors: Vec<RegionError>,
    /// What a closure leaves to the body around it.
    pub requirements: Vec<Requirement>,
    is_closure: bool,
}

pub fn solve(constraints: Constraints<'_>, is_closure: bool) -> Solution<'_> {
    let Constraints { program, origins, subsets, type_tests, hidden, failures, .. } = constraints;
    let errors = failures.into_iter().map(|(it, span)| RegionError::Goal(it, span)).collect();
    let graph = Graph::new(&origins, subsets);
    let mut solution = Solution { origins, graph, errors, requirements: Vec::new(), is_closure };
    let chosen: Vec<_> =
        hidden.iter().flat_map(|it| solution.choose_captures(program, it)).collect();
    if !chosen.is_empty() {
        solution.graph = Graph::new(&solution.origins, [solution.graph.subsets, chosen].concat());
    }
    type_tests.into_iter().for_each(|test| solution.check_type(program, test));
    solution.origins.universals().for_each(|longer| solution.check_universal(longer));
    solution
}

impl Solution<'_> {
    /// Makes each origin of a hidden type the least captured lifetime that it can be.
    fn choose_captures(&mut self, program: &lazuli::Program, hidden: &Hidden) -> Vec<Subset> {
        let (origins, graph) = (&self.origins, &self.graph);
        let captured = captured_args(program, hidden.opaque);
        let captured = captured.flat_map(|arg| lazuli::components(program, arg));
        let captured = captured.filter_map(|part| origins.find(part.as_region()));
        let captured = captured.chain([Origin::STATIC]).collect_vec();
        let (cause, mut chosen) = (Cause::everywhere(hidden.span, Category::Clause), Vec::new());
        for &longer in &hidden.ty.regions {
            let outliving = graph.outliving(longer);
            let upper = origins.universals().filter(|it| outliving[it.index()]).collect_vec();
            let lower = graph.lower_bounds(longer);
            let is_exactly = |&it: &Origin| {
                lower.clone().any(|below| origins.outlives(below, it))
                    && lower.clone().all(|below| origins.outlives(it, below))
            };
            if captured.iter().any(is_exactly) {
                continue;
            }
            let fits = |&it: &Origin| {
                lower.clone().all(|below| origins.outlives(it, below))
                    && upper.iter().all(|&above| origins.outlives(above, it))
            };
            let choices = captured.iter().copied().filter(fits).collect_vec();
            let is_ordered = |&a: &Origin| {
                choices.iter().all(|&b| origins.outlives(a, b) || origins.outlives(b, a))
            };
            let ordered = choices.iter().copied().filter(is_ordered);
            match ordered.reduce(|a, b| if origins.outlives(a, b) { b } else { a }) {
                Some(shorter) => chosen.push(Subset { longer, shorter, cause }),
                None => {
                    let origin = upper.iter().copied().find(|it| !captured.contains(it));
                    let (opaque, span) = (hidden.opaque, hidden.span);
                    self.errors.push(RegionError::Uncaptured { opaque, origin, span });
                }
            }
        }
        chosen
    }

    /// Whether `longer` turns out to last as long as `shorter` does, outside the body.
    fn covers(&self, longer: Region, shorter: Region) -> bool {
        let (Some(longer), Some(shorter)) = (self.origins.find(longer), self.origins.find(shorter))
        else {
            return true;
        };
        self.graph.lower_bounds(shorter).all(|needed| {
            self.graph.lower_bounds(longer).any(|held| self.origins.outlives(held, needed))
        })
    }

    /// Whether two regions come down to one named lifetime. It is not enough that they are declared
    /// to outlive each other.
    fn meet(&self, a: Region, b: Region) -> bool {
        let (Some(a), Some(b)) = (self.origins.find(a), self.origins.find(b)) else { return true };
        a == b
            || self.graph.lower_bounds(a).any(|it| self.graph.lower_bounds(b).any(|own| own == it))
    }

    fn type_outlives(&self, program: &lazuli::Program, longer: Term, shorter: Region) -> bool {
        let head = program.head(longer);
        if head.sort() == Sort::Region {
            return self.covers(longer.as_region(), shorter);
        }
        let are_equal = |a, b| self.meet(a, b) && self.covers(a, b) && self.covers(b, a);
        let bounds = self.origins.known().declared_bounds_where(longer, are_equal);
        let mut parts =
            captured_args(program, longer).flat_map(|it| lazuli::components(program, it));
        bounds.into_iter().any(|bound| self.covers(bound, shorter))
            || matches!(head, Head::Alias(..))
                && lazuli::with_stack(|| parts.all(|it| self.type_outlives(program, it, shorter)))
    }

    fn check_type(&mut self, program: &lazuli::Program, test: Requirement) {
        if !self.graph.escapes(test.shorter) {
            return;
        }
        let longer = self.origins.term(&test.longer);
        if self.type_outlives(program, longer, self.origins.region(test.shorter)) {
            return;
        }
        let lower = self.graph.lower_bounds(test.shorter);
        let is_unmet = |&it: &Origin| !self.type_outlives(program, longer, self.origins.region(it));
        let unmet = lower.clone().filter(is_unmet).collect_vec();
        let outer = test.longer.regions.iter().map(|&it| self.outer_equivalent(it));
        match outer.collect::<Option<_>>().filter(|_| self.is_closure) {
            Some(regions) => {
                let longer = Typed { regions, ..test.longer };
                for shorter in unmet.into_iter().flat_map(|it| self.outer_above(it)).collect_vec() {
                    self.requirements.push(Requirement { longer: longer.clone(), shorter, ..test });
                }
            }
            // It is enough that each lifetime is outlived by some bound.
            None if unmet.is_empty() => {}
            None => {
                let is_greatest =
                    |&it: &Origin| lower.clone().all(|below| self.origins.outlives(it, below));
                let shorter = lower.clone().find(is_greatest).unwrap_or(unmet[0]);
                self.errors.push(RegionError::TypeBound { longer, shorter, span: test.cause.span });
            }
        }
    }

    fn outer_origins(&self) -> impl Iterator<Item = Origin> + Clone {
        self.origins.universals().filter(|&it| self.origins.scope(it) == Some(Scope::Outer))
    }

    fn outer_equivalent(&self, origin: Origin) -> Option<Origin> {
        let region = self.origins.region(origin);
        self.outer_origins().find(|&outer| {
            let outer = self.origins.region(outer);
            self.covers(region, outer) && self.covers(outer, region)
        })
    }

    /// The least outer origins that are known to outlive a universal one.
    fn outer_above(&self, origin: Origin) -> Vec<Origin> {
        if self.origins.scope(origin) == Some(Scope::Outer) {
            return vec![origin];
        }
        let outlives = |a, b| self.origins.outlives(a, b);
        let above = self.outer_origins().filter(|&it| outlives(it, origin));
        above
            .clone()
            .filter(|&a| !above.clone().any(|b| outlives(a, b) && !outlives(b, a)))
            .collect()
    }

    /// Reports the first relation that `longer` lacks. Of origins that must be equal, each is held
    /// against the first.
    fn check_universal(&mut self, longer: Origin) {
        let is_equal = |&it: &Origin| self.graph.lower_bounds(it).contains(&longer);
        let first_equal = self.graph.lower_bounds(longer).find(is_equal).filter(|&it| it != longer);
        let is_wanted = |&it: &Origin| first_equal.is_none_or(|first| it == first);
        let missing = self.graph.lower_bounds(longer).filter(is_wanted);
        for shorter in missing.filter(|&it| !self.origins.outlives(longer, it)).collect_vec() {
            let Some(cause) = self.graph.blame(longer, shorter) else { continue };
            if !self.pass_outwards(longer, shorter, cause) {
                return self.errors.push(RegionError::Subset { longer, shorter, cause });
            }
        }
    }

    /// A closure can have `longer: shorter` if its creator makes something below the one outlive
    /// something above the other.
    fn pass_outwards(&mut self, longer: Origin, shorter: Origin, cause: Cause) -> bool {
        let outlives = |a, b| self.origins.outlives(a, b);
        let below = match self.origins.scope(longer) {
            Some(Scope::Outer) => Some(longer),
            _ => (self.outer_origins().filter(|&it| outlives(longer, it)))
                .reduce(|a, b| if outlives(b, a) { b } else { a }),
        };
        let Some(below) = below.filter(|_| self.is_closure) else { return false };
        let above = self.outer_above(shorter);
        // Where the body needs one of those anyway, the others are not needed.
        let needed = above.iter().copied().find(|it| self.graph.lower_bounds(longer).contains(it));
        let longer = Typed { shape: Region::ERASED.term(), regions: SmallVec::from([below]) };
        for shorter in needed.map_or(above, |only| vec![only]) {
            self.requirements.push(Requirement { longer: longer.clone(), shorter, cause });
        }
        true
    }
}
