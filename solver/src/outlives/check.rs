//! A region pass for items: give each variable the least value that it can have, and check the rest.

use std::collections::hash_map::Entry;

use indexmap::IndexSet;
use lazuli_ir::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::env::OutlivesEnv;
use crate::elaborate::components;
use crate::infer::{Infer, RegionConstraint};
use crate::obligation::Cause;

/// A constraint that does not follow from what is known. A placeholder in it means that some impl
/// or type is not general enough.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RegionError {
    /// A region, a type parameter or a rigid alias.
    pub longer: Term,
    /// The region that it had to outlive. Never a variable.
    pub shorter: Region,
    /// What needed it.
    pub cause: Cause,
}

impl Infer<'_> {
    /// Takes the table's region constraints and decides them, without regard to control flow.
    pub fn check_regions(&mut self, env: &OutlivesEnv<'_>) -> Vec<RegionError> {
        let mut constraints = self.take_region_constraints();
        constraints.iter_mut().for_each(|it| it.longer = self.resolve(it.longer));
        let mut pass = RegionPass {
            infer: self,
            env,
            values: FxHashMap::default(),
            floors: FxHashMap::default(),
        };
        pass.expand(&constraints);
        let mut errors = IndexSet::<_, FxBuildHasher>::default();
        for RegionConstraint { longer, shorter, cause } in constraints {
            let unmet = pass.unmet(longer, shorter);
            errors.extend(unmet.map(|shorter| RegionError {
                longer: pass.without_vars(longer),
                shorter,
                cause,
            }));
        }
        errors.into_iter().collect()
    }
}

struct RegionPass<'a, 's> {
    infer: &'a Infer<'s>,
    env: &'a OutlivesEnv<'a>,
    /// For each variable, the free regions and placeholders that it must outlive.
    values: FxHashMap<Region, Vec<Region>>,
    /// For each variable, the outermost universe of the variables that it must outlive, or its own.
    floors: FxHashMap<Region, Universe>,
}

impl RegionPass<'_, '_> {
    fn is_var(&self, term: impl Interned) -> bool {
        matches!(self.infer.program.head(term), Head::Infer(..))
    }

    /// The regions whose union a region is.
    fn value(&self, region: Region) -> Vec<Region> {
        if self.is_var(region) {
            self.values.get(&region).cloned().unwrap_or_default()
        } else {
            vec![region]
        }
    }

    fn expand(&mut self, constraints: &[RegionConstraint]) {
        let mut longer_vars = FxHashMap::<Region, Vec<Region>>::default();
        for constraint in constraints {
            longer_vars
                .entry(constraint.shorter)
                .or_default()
                .extend(self.vars_that_must_outlive(constraint.longer));
        }
        self.find_floors(&longer_vars);
        let known = constraints.iter().map(|it| it.shorter).filter(|&it| !self.is_var(it));
        let mut todo: Vec<_> = known.rev().map(|region| (region, region)).collect();
        while let Some((shorter, element)) = todo.pop() {
            for &var in longer_vars.get(&shorter).into_iter().flatten() {
                // A variable that cannot name a placeholder can outlive it only by outliving everything.
                let can_name = self.infer.universe_of(element) <= self.infer.universe_of(var);
                let element = if can_name { element } else { Region::STATIC };
                let value = self.values.entry(var).or_default();
                if !value.contains(&element) {
                    value.push(element);
                    todo.push((var, element));
                }
            }
        }
    }

    fn find_floors(&mut self, longer_vars: &FxHashMap<Region, Vec<Region>>) {
        let vars = longer_vars.keys().filter(|&&it| self.is_var(it));
        let mut todo = Vec::from_iter(vars.map(|&var| (self.infer.universe_of(var), var)));
        todo.sort_by_key(|it| std::cmp::Reverse(it.0));
        while let Some((floor, var)) = todo.pop() {
            if let Entry::Vacant(entry) = self.floors.entry(var) {
                entry.insert(floor);
                todo.extend(longer_vars.get(&var).into_iter().flatten().map(|&it| (floor, it)));
            }
        }
    }

    /// An alias with no declared bound can outlive a region only through its arguments.
    fn vars_that_must_outlive(&self, term: Term) -> Vec<Region> {
        let program = self.infer.program;
        if self.is_var(term) {
            return vec![term.as_region()];
        }
        if !program.has(term, Flags::REGION_INFER) {
            return Vec::new();
        }
        match self.env.declared_bounds_where(term, |_, _| true)[..] {
            [] => self
                .parts(term)
                .into_iter()
                .flat_map(|part| self.vars_that_must_outlive(part))
                .collect(),
            [only] if self.is_var(only) => vec![only],
            _ => Vec::new(),
        }
    }

    /// The components of an alias's arguments, without those that an opaque type does not capture.
    fn parts(&self, alias: Term) -> Terms {
        let (program, facts) = (self.infer.program, &self.infer.solver.facts);
        let node = program.node(alias);
        let is_captured = |&(index, _): &(usize, _)| {
            facts.variance_in(Variance::Invariant, node, index) != Variance::Bivariant
        };
        node.args()
            .iter()
            .enumerate()
            .filter(is_captured)
            .flat_map(|(_, &arg)| components(program, arg))
            .collect()
    }

    /// A region that `longer` has to outlive for the constraint, and does not.
    fn unmet(&self, longer: Term, shorter: Region) -> Option<Region> {
        let is_hidden =
            self.floors.get(&shorter).is_some_and(|&it| self.infer.universe_of(longer) > it);
        if is_hidden
            && matches!(self.infer.program.head(longer), Head::Placeholder(Sort::Region, ..))
        {
            return Some(self.value(shorter).first().copied().unwrap_or(Region::STATIC));
        }
        self.value(shorter)
            .into_iter()
            .find(|&element| !self.is_var(longer) && !self.outlives(longer, element))
    }

    fn outlives(&self, longer: Term, shorter: Region) -> bool {
        let head = self.infer.program.head(longer);
        if head.sort() == Sort::Region {
            return self
                .value(longer.as_region())
                .into_iter()
                .any(|it| self.env.region_outlives(it, shorter));
        }
        let covers = |a: Region, b| self.value(b).into_iter().all(|it| self.outlives(a.term(), it));
        // As in rustc, two named regions that outlive each other are still not the same.
        let meet = |a, b| a == b || self.value(a).iter().any(|it| self.value(b).contains(it));
        let is_same = |a, b| meet(a, b) && covers(a, b) && covers(b, a);
        let bounds = self.env.declared_bounds_where(longer, is_same);
        bounds.into_iter().any(|bound| self.outlives(bound.term(), shorter))
            || (matches!(head, Head::Alias(..))
                && with_stack(|| {
                    self.parts(longer).into_iter().all(|it| self.outlives(it, shorter))
                }))
    }

    fn without_vars(&self, term: Term) -> Term {
        self.infer.program.map_regions(term, |region| {
            self.value(region).first().copied().unwrap_or(Region::ERASED)
        })
    }
}
