//! A proof, or the attempts at one, as a tree of sentences.

use lazuli::{
    Answer, CandidateNode, Cut, GoalId, ImplId, Lang, MaybeCause, Predicate, ProofTree, Source,
    Span, with_stack,
};
use rustc_hash::FxHashSet;

use crate::context::Cx;
use crate::goal::{Question, Reply, Setting};
use crate::report::words::Words;

/// No reader gets further than this, and no page should have to hold more.
const MOST_STEPS: usize = 20_000;
/// How often an overflowing proof may pass through one impl before the pattern is plain.
const MOST_ROUNDS: usize = 2;

/// A goal, or one way to prove the goal above it.
#[derive(Clone, Debug)]
pub struct Step {
    /// Whether this is a goal. Goals and candidates alternate.
    pub is_goal: bool,
    /// The goal, or what the candidate is.
    pub text: String,
    /// Whether it holds, or works.
    pub answer: Answer,
    /// Why a goal has nothing beneath it, or why a candidate that works was not used.
    pub remark: Option<String>,
    /// Where the impl or clause is written.
    pub span: Span,
    /// The crate of an impl that has no source to point at.
    pub origin: Option<String>,
    /// A goal's candidates, or a candidate's conditions.
    pub steps: Vec<Step>,
}

/// Proves predicates together, and gives the tree of each.
pub fn explain(
    cx: Cx<'_>,
    setting: Setting<'_>,
    predicates: &[Predicate],
) -> (Reply<Vec<Predicate>>, Vec<Step>) {
    let mut question = Question::new(cx, setting);
    let reply = question.prove(predicates);
    let words = Words::new(cx, setting.scope);
    let trees = reply.value.iter().map(|&predicate| {
        let tree = &question.infer.proof_tree(predicate);
        let mut teller = Teller {
            words,
            tree,
            told: FxHashSet::default(),
            path: Vec::new(),
            budget: MOST_STEPS,
        };
        teller.goal(tree.root())
    });
    let steps = trees.collect();
    (reply, steps)
}

struct Teller<'a> {
    words: Words<'a>,
    tree: &'a ProofTree,
    told: FxHashSet<GoalId>,
    /// The impls on the way to the current goal.
    path: Vec<ImplId>,
    budget: usize,
}

impl Teller<'_> {
    fn goal(&mut self, id: GoalId) -> Step {
        let goal = &self.tree[id];
        self.budget = self.budget.saturating_sub(1);
        let has_depth = goal.candidates.iter().any(|candidate| !candidate.nested.is_empty());
        let remark = match goal.cut {
            Some(Cut::Cycle(_)) if goal.answer.is_yes() => Some("a cycle, which this trait allows"),
            Some(Cut::Cycle(_)) => Some("a cycle: this goal is being proved above"),
            Some(Cut::Limit) => Some("the solver's limit is reached here"),
            None if has_depth && !self.told.insert(id) => Some("as above"),
            None if has_depth && self.budget == 0 => Some("the rest is too large to show"),
            None if self.is_repeating(id) => Some("and so on, without end"),
            None if goal.candidates.is_empty() && self.is_trait(goal.predicate) => {
                match goal.answer {
                    Answer::No => Some("no impl or assumption matches"),
                    Answer::Maybe(MaybeCause::Ambiguity) => Some("its type is not known"),
                    _ => None,
                }
            }
            None => None,
        };
        let candidates = goal.candidates.iter().filter(|_| remark.is_none());
        let steps =
            with_stack(|| candidates.map(|candidate| self.candidate(id, candidate)).collect());
        let (text, remark) =
            (self.words.cx.show(self.words.scope, goal.predicate), remark.map(str::to_owned));
        Step {
            is_goal: true,
            text,
            answer: goal.answer,
            remark,
            span: Span::NONE,
            origin: None,
            steps,
        }
    }

    fn candidate(&mut self, goal: GoalId, candidate: &CandidateNode) -> Step {
        let (words, depth) = (self.words, self.path.len());
        let (span, origin) = match candidate.source {
            Source::Impl(id) => {
                self.path.push(id);
                let span = words.cx.span(id);
                (
                    span,
                    words.cx.hir.sources.location(span).is_none().then(|| words.crate_name(id.0)),
                )
            }
            Source::Assumption(clause) => (words.assumption_span(clause), None),
            _ => (Span::NONE, None),
        };
        let conditions: Vec<_> =
            candidate.nested.iter().map(|&(id, _)| id).filter(|&id| !self.is_obvious(id)).collect();
        let steps = conditions.into_iter().map(|id| self.goal(id)).collect();
        self.path.truncate(depth);
        let winner = self.tree[goal].candidates.iter().find(|other| other.chosen);
        let remark = winner
            .filter(|_| candidate.answer.is_yes() && !candidate.chosen)
            .map(|winner| format!("hidden by {}", words.source(&winner.source)));
        Step {
            is_goal: false,
            text: words.source(&candidate.source),
            answer: candidate.answer,
            remark,
            span,
            origin,
            steps,
        }
    }

    fn is_trait(&self, goal: Predicate) -> bool {
        self.words.cx.program.trait_id(goal).is_some()
    }

    /// Nearly every impl asks for `Sized`, and it nearly always holds.
    fn is_obvious(&self, id: GoalId) -> bool {
        let (goal, program) = (&self.tree[id], self.words.cx.program);
        let lang = program.trait_id(goal.predicate).and_then(|id| program.decl(id).lang);
        goal.answer.is_yes() && matches!(lang, Some(Lang::Sized | Lang::MetaSized))
    }

    fn is_repeating(&self, id: GoalId) -> bool {
        let overflows = self.tree[id].answer == Answer::Maybe(MaybeCause::Overflow);
        overflows
            && self
                .path
                .last()
                .is_some_and(|last| self.path.iter().filter(|&id| id == last).count() > MOST_ROUNDS)
    }
}
