//! Proof trees and evidence, as plain data.

use std::ops::Index;

use lazuli_ir::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::inspect::{Attempt, MAX_GROWTH, Subgoal, has_grown};
use crate::answer::Answer;
use crate::infer::{Canonical, Infer};
use crate::obligation::ClauseId;
use crate::response::Query;
use crate::rules::Source;

/// A goal in a [`ProofTree`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GoalId(usize);

/// A goal with all that was tried for it. Equal goals are one node, so the tree is really a graph.
///
/// Its terms belong to no table: what is not known is a [`Head::Existential`].
#[derive(Clone, Debug)]
pub struct ProofTree {
    goals: Vec<GoalNode>,
}

/// One goal of a proof.
#[derive(Clone, Debug)]
pub struct GoalNode {
    /// The goal, resolved and normalized.
    pub predicate: Predicate,
    /// Its answer.
    pub answer: Answer,
    /// The candidates whose header matches it.
    pub candidates: Vec<CandidateNode>,
    /// Why its candidates are not listed.
    pub cut: Option<Cut>,
}

/// Why a proof tree stops at a goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cut {
    /// It repeats this goal, which is above it.
    Cycle(GoalId),
    /// The tree has become too deep or too large.
    Limit,
}

/// One way to prove a goal.
#[derive(Clone, Debug)]
pub struct CandidateNode {
    /// The impl, clause or built-in rule.
    pub source: Source,
    /// What it gives on its own.
    pub answer: Answer,
    /// Whether it counts. A Yes that does not is hidden by a preferred candidate.
    pub chosen: bool,
    /// An impl's generic arguments.
    pub args: Terms,
    /// The goals that it depends on, each with the where-clause that it is an instance of.
    /// A `Sized` bound that the type's head settles is left out.
    pub nested: Vec<(GoalId, Option<ClauseId>)>,
}

impl ProofTree {
    /// The goal that was asked about.
    pub fn root(&self) -> GoalId {
        GoalId(0)
    }
}

impl Index<GoalId> for ProofTree {
    type Output = GoalNode;

    fn index(&self, id: GoalId) -> &GoalNode {
        &self.goals[id.0]
    }
}

impl Infer<'_> {
    /// All that was tried for a goal, whatever its answer. For an ambiguous one, the root lists
    /// the rivals. Leaves no trace.
    pub fn proof_tree(&mut self, predicate: impl Into<Predicate>) -> ProofTree {
        self.proof_tree_to_depth(predicate, self.solver.options.recursion_limit.saturating_mul(4))
    }

    /// The same, with candidates for only so many levels of goals. At 1, just the root has them.
    pub fn proof_tree_to_depth(
        &mut self,
        predicate: impl Into<Predicate>,
        depth: usize,
    ) -> ProofTree {
        self.build_tree(predicate.into(), Some(depth))
    }

    /// What proves a goal: a tree in which each goal has just the candidate that was used.
    /// `None` unless the goal holds. Leaves no trace.
    pub fn evidence(&mut self, predicate: impl Into<Predicate>) -> Option<ProofTree> {
        let predicate = predicate.into();
        self.must_hold(predicate).then(|| self.build_tree(predicate, None))
    }

    fn build_tree(&mut self, predicate: Predicate, max_depth: Option<usize>) -> ProofTree {
        let root = self.probe(|infer| {
            infer.evaluate(predicate);
            infer.canonicalize(predicate.term())
        });
        self.refuel();
        let (ids, open) = (FxHashMap::default(), FxHashSet::default());
        let mut builder = Builder {
            infer: self,
            max_depth,
            growth: 0,
            goals: Vec::new(),
            ids,
            open,
            overflow_budget: 24,
        };
        builder.goal(&root, Answer::Yes);
        ProofTree { goals: builder.goals }
    }
}

struct Builder<'a, 's> {
    infer: &'a mut Infer<'s>,
    /// Evidence has none, as it is never cut short.
    max_depth: Option<usize>,
    /// How many of the goals above the current one are taller than their own parents.
    growth: usize,
    goals: Vec<GoalNode>,
    ids: FxHashMap<Query, GoalId>,
    /// The goals above the current one.
    open: FxHashSet<GoalId>,
    /// Goals that overflow go on forever, so only the first few are opened.
    overflow_budget: usize,
}

impl Builder<'_, '_> {
    const MAX_GOALS: usize = 20_000;

    fn goal(&mut self, goal: &Canonical, answer: Answer) -> GoalId {
        let id = GoalId(self.goals.len());
        let predicate = self.detach(goal.query.goal.as_predicate());
        self.goals.push(GoalNode {
            predicate,
            answer,
            candidates: Vec::new(),
            cut: Some(Cut::Limit),
        });
        let is_evidence = self.max_depth.is_none();
        if is_evidence {
            // Any other tree's goals share the fuel.
            self.infer.refuel();
        }
        let overflows = answer.is_limit();
        let is_too_much = (overflows && self.overflow_budget == 0) || self.is_spent();
        let inspection =
            (!is_too_much && !self.ids.contains_key(&goal.query)).then(|| self.infer.inspect(goal));
        // Two spellings of a goal are one node.
        let key = inspection
            .as_ref()
            .map_or(goal.query, |it| Query { goal: it.predicate.term(), ..goal.query });
        match (self.ids.get(&key), inspection) {
            (Some(&known), _) if self.open.contains(&known) => {
                self.goals[id.0].cut = Some(Cut::Cycle(known))
            }
            (Some(&known), _) => return self.goals.pop().map_or(known, |_| known),
            (None, None) => {}
            (None, Some(inspection)) => {
                self.overflow_budget -= usize::from(overflows);
                self.ids.extend([(goal.query, id), (key, id)]);
                self.open.insert(id);
                let limit = if is_evidence { 1 } else { usize::MAX };
                let attempts = inspection
                    .attempts
                    .into_iter()
                    .filter(|it| !is_evidence || (it.is_chosen && it.answer.is_yes()));
                let candidates = with_stack(|| {
                    attempts.take(limit).map(|it| self.candidate(goal, it)).collect()
                });
                let predicate = self.detach(inspection.predicate);
                self.goals[id.0] =
                    GoalNode { predicate, answer: inspection.answer, candidates, cut: None };
                self.open.remove(&id);
            }
        }
        id
    }

    fn is_spent(&self) -> bool {
        self.max_depth.is_some_and(|max_depth| {
            self.goals.len() > Builder::MAX_GOALS
                || self.open.len() >= max_depth
                || self.growth > MAX_GROWTH
                || self.infer.fuel == 0
        })
    }

    fn candidate(
        &mut self,
        parent: &Canonical,
        Attempt { source, answer, is_chosen, args, nested }: Attempt,
    ) -> CandidateNode {
        let subgoal = |it: Subgoal| {
            let growth = usize::from(has_grown(self.infer.program, parent, &it.goal));
            self.growth += growth;
            let id = self.goal(&it.goal, it.answer);
            self.growth -= growth;
            (id, it.origin.clause())
        };
        let nested = nested.into_iter().map(subgoal).collect();
        CandidateNode { source, answer, chosen: is_chosen, args: self.detach(args), nested }
    }

    /// Keeps a query's variables from being mistaken for the host's.
    fn detach<T: Foldable>(&self, value: T) -> T {
        let program = self.infer.program;
        program.replace(value, Flags::INFER, |_, head| match head {
            Head::Infer(kind, var) => Some(
                program
                    .mk(Head::Existential(kind, Universe::ROOT, BoundVar::new(var.index())), &[]),
            ),
            _ => None,
        })
    }
}
