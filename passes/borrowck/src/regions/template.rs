//! The solver's answer to a [`Rule`], in a form that any use of the shape can copy.
//!
//! Placeholders never leave the goal that made them, so they are dealt with here, and the body's
//! graph has none.

use std::sync::Arc;

use indexmap::IndexSet;
use lazuli::{
    Answer, Env, Flags, Head, Infer, MaybeCause, Predicate, Region, RegionConstraint, Sort, Term,
    Ty, Unsolved,
};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::rule::{Question, Rule};
use crate::types::{Shaped, Table, Types, slot_index};

/// A region of a template.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Slot {
    /// One of the shape's.
    Given(u32),
    /// One that each use makes anew.
    Own(u32),
    /// `'static`, or a lifetime parameter that a where-clause names.
    Named(Region),
}

/// A goal that type inference proved without regions, and that does not hold with them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    /// It must hold for all lifetimes, and holds only for some.
    NotGeneral(Predicate),
    Undecided(Predicate, Option<MaybeCause>),
}

#[derive(Default)]
pub struct Template {
    pub own_count: usize,
    /// `longer: shorter`
    pub subsets: Vec<(Slot, Slot)>,
    /// The same, for type parameters and rigid aliases.
    pub type_bounds: Vec<(Shaped<Slot>, Slot)>,
    pub outputs: Vec<Shaped<Slot>>,
    pub failures: Vec<Failure>,
}

#[derive(Default)]
pub struct TemplateCache(Table<(Env, Rule, Term), Arc<Template>>);

impl TemplateCache {
    pub fn get(&self, types: &Types<'_>, env: Env, rule: Rule, shape: Term) -> Arc<Template> {
        self.0.get_or((env, rule, shape), || {
            let infer = types.cx.solver.infer(env);
            let question = Question::new(types.cx, infer, rule, types.number(shape, 0));
            Arc::new(answer(question, rule))
        })
    }
}

fn answer(question: Question<'_>, rule: Rule) -> Template {
    let Question { mut infer, mut pending, goals, outputs, .. } = question;
    let (program, mut template) = (infer.program(), Template::default());
    for Unsolved { obligation, answer } in pending.finish(&mut infer) {
        let goal = infer.resolve(obligation.predicate);
        // A hole under an alias is left open, but type inference has filled it.
        if answer.is_no() || !matches!(rule, Rule::Written(_)) {
            template.failures.push(failure(&infer, goal, answer));
        }
    }
    let mut constraints = infer.take_region_constraints();
    constraints.iter_mut().for_each(|it| it.longer = infer.resolve(it.longer));
    constraints.retain(|it| it.longer != Region::ERASED.term() && it.shorter != Region::ERASED);
    for leaked in eliminate_placeholders(&infer, &mut constraints) {
        template.failures.push(Failure::NotGeneral(infer.resolve(goals[leaked as usize])));
    }

    let mut own = IndexSet::<Region, FxBuildHasher>::default();
    let mut slot = |region: Region| match (slot_index(program, region), program.head(region)) {
        (Some(index), _) => Slot::Given(index as u32),
        (None, Head::Static | Head::Param(..)) => Slot::Named(region),
        _ => Slot::Own(own.insert_full(region).0 as u32),
    };
    let mut seen = FxHashSet::default();
    for RegionConstraint { longer, shorter, .. } in constraints {
        match program.head(longer).sort() {
            _ if !seen.insert((longer, shorter)) => {}
            Sort::Region => template.subsets.push((slot(longer.as_region()), slot(shorter))),
            _ => template.type_bounds.push((Shaped::of(program, longer, &mut slot), slot(shorter))),
        }
    }
    for output in infer.resolve(outputs) {
        let output = if program.has(output, Flags::TY_INFER) { Ty::ERROR.term() } else { output };
        template.outputs.push(Shaped::of(program, output, &mut slot));
    }
    Template { own_count: own.len(), ..template }
}

/// Regions are to blame only if the goal holds without them.
fn failure(infer: &Infer<'_>, goal: Predicate, answer: Answer) -> Failure {
    if let Answer::Maybe(cause) = answer {
        return Failure::Undecided(goal, Some(cause));
    }
    let (program, mut blind) = (infer.program(), infer.solver().infer(infer.env()));
    blind.ignore_regions();
    let erased = program.replace(program.erase_regions(goal), Flags::TY_INFER, |_, head| {
        matches!(head, Head::Infer(..)).then(|| blind.new_var(head.sort()))
    });
    if blind.evaluate(erased).is_no() {
        Failure::Undecided(goal, None)
    } else {
        Failure::NotGeneral(goal)
    }
}

/// Removes the constraints on placeholders, and returns the tags of those that cannot be met.
///
/// A placeholder outlives only itself. What cannot name it outlives it only by being `'static`.
fn eliminate_placeholders(infer: &Infer<'_>, constraints: &mut Vec<RegionConstraint>) -> Vec<u32> {
    let program = infer.program();
    let is_placeholder = |term: Term| matches!(program.head(term), Head::Placeholder(..));
    let ends = constraints.iter().flat_map(|it| [it.longer, it.shorter.term()]);
    let placeholders: IndexSet<_, FxBuildHasher> = ends.filter(|&it| is_placeholder(it)).collect();
    let (mut leaks, mut forever) = (Vec::new(), Vec::new());
    let mut touching = FxHashMap::<Term, Vec<RegionConstraint>>::default();
    for constraint in constraints.iter().filter(|_| !placeholders.is_empty()) {
        for end in [constraint.longer, constraint.shorter.term()] {
            touching.entry(end).or_default().push(*constraint);
        }
    }
    for placeholder in placeholders {
        let can_name = |term: Term| {
            matches!(program.head(term), Head::Infer(..))
                && infer.universe_of(term) >= infer.universe_of(placeholder)
        };
        // The constraints at which the paths from the placeholder, or to it, leave its universe.
        let exits = |far_end: fn(&RegionConstraint) -> Term| {
            let (mut found, mut next) = (Vec::new(), 0);
            let mut inside = IndexSet::<_, FxBuildHasher>::from_iter([placeholder]);
            while let Some(region) = inside.get_index(next) {
                next += 1;
                for constraint in &touching[region] {
                    match far_end(constraint) {
                        end if end == placeholder || can_name(end) => _ = inside.insert(end),
                        _ => found.push(*constraint),
                    }
                }
            }
            found
        };
        leaks.extend(exits(|it| it.shorter.term()).first().map(|it| it.cause.tag));
        forever.extend(exits(|it| it.longer));
    }
    // An alias that names a higher-ranked region is bounded for each choice of that region.
    let is_higher_ranked = |term| {
        let is_inner = |part, _| infer.universe_of(part) != lazuli::Universe::ROOT;
        program.find(term, Flags::REGION_PLACEHOLDER | Flags::REGION_INFER, is_inner).is_some()
    };
    let is_alias = |term| matches!(program.head(term), Head::Alias(..));
    forever.retain(|it| !(is_alias(it.longer) && is_higher_ranked(it.longer)));
    constraints
        .extend(forever.iter().map(|&it| RegionConstraint { shorter: Region::STATIC, ..it }));
    constraints.retain(|it| {
        !program.has(it.longer, Flags::PLACEHOLDER) && !is_placeholder(it.shorter.term())
    });
    leaks
}
