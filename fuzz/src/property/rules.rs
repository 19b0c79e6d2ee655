//! Which of the solver's rules a program's goals reach.

use std::collections::HashSet;

use itertools::Itertools;
use lazuli::{Cut, GoalNode, Head, Options, Solver, Source, Strategy};

use crate::ask::{Query, ask, quick};
use crate::lower::{Goal, Lowered, Order};
use crate::model::{Crate, Model};
use crate::tally::Tally;

const GROUP: &str = "rules reached, in a sample";

/// Counts the candidates in each goal's proof tree.
pub(crate) fn count(model: &Model, tally: &mut Tally) {
    let lowered = Lowered::new(model, Crate::Local, Order::Written);
    let solver = Solver::with_options(&lowered.program, quick(Strategy::Lazy));
    // The tree of a goal that overflows is large, and would swamp the counts.
    let proofs = lowered.goals().into_iter().map(|goal| proof(&solver, goal));
    for node in proofs.filter(|it| !it.iter().any(is_limit)).flatten() {
        if let Some(Cut::Cycle(_)) = node.cut {
            tally.count(GROUP, "cycle");
        }
        node.candidates.iter().for_each(|it| tally.count(GROUP, &name(it.source)));
    }
}

/// Whether a limit is reached anywhere beneath a goal, even where its answer does not show it.
pub(super) fn meets_limit(solver: &Solver<'_>, goal: Goal) -> bool {
    // A proof tree gives each goal the whole depth again, so the search itself is asked too.
    let work = |extra| {
        let recursion_limit = solver.options().recursion_limit + extra;
        let options = Options { recursion_limit, ..solver.options().clone() };
        let fresh = Solver::with_options(solver.program(), options);
        ask(&fresh, goal);
        fresh.stats().goals
    };
    proof(solver, goal).iter().any(is_limit) || work(0) != work(8)
}

fn is_limit(node: &GoalNode) -> bool {
    node.cut == Some(Cut::Limit) || node.answer.is_limit()
}

/// Each goal that solving `goal` comes to.
pub(super) fn proof(solver: &Solver<'_>, goal: Goal) -> Vec<GoalNode> {
    let mut query = Query::new(solver, solver.env_of(goal.function));
    let (predicate, _) = query.open(goal);
    let (program, mut goals) = (solver.program(), vec![predicate]);
    // Under its binder, a projection goal is solved as a goal of its own.
    let opened = query.infer.open_placeholders(predicate);
    goals.extend([opened, program.mk_well_formed(predicate)]);
    // A tree starts where its goal has been normalized.
    program.walk(opened, |term, node| {
        if node.head.is_untried() && node.escaping == 0 {
            goals.push(program.mk_projection(term, query.infer.new_var(node.head.sort())));
        }
        node.head != Head::Dyn
    });
    let trees = Vec::from_iter(goals.into_iter().unique().map(|it| query.infer.proof_tree(it)));
    let mut nodes = Vec::new();
    for tree in &trees {
        let (mut todo, mut seen) = (vec![tree.root()], HashSet::new());
        while let Some(id) = todo.pop() {
            let nested = tree[id].candidates.iter().flat_map(|it| &it.nested);
            todo.extend(nested.map(|it| it.0).filter(|&it| seen.insert(it)));
            nodes.push(tree[id].clone());
        }
    }
    nodes
}

fn name(source: Source) -> String {
    match source {
        Source::Impl(_) => "impl".to_owned(),
        Source::Assumption(_) => "where-clause".to_owned(),
        Source::AliasBound(_) => "alias bound".to_owned(),
        Source::Dyn(_) => "dyn".to_owned(),
        Source::Builtin(rule) => format!("built-in {rule:?}"),
        Source::Unknowable => "unknowable".to_owned(),
    }
}
