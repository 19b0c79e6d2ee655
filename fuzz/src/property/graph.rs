//! The search graph alone, on abstract cyclic graphs, against a naive fixpoint.

use itertools::Itertools;
use lazuli::search::{GlobalCache, SearchGraph, SearchResult, Step};

use super::{Checked, ensure};
use crate::dice::Dice;
use crate::tally::Tally;

/// An abstract answer. The bits of a yes play the part of region constraints: they pile up round a
/// cycle, so that it takes several runs to settle.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Value {
    No,
    Maybe,
    Yes(u8),
}

impl SearchResult for Value {
    const HOLDS: Value = Value::Yes(0);
    const OVERFLOW: Value = Value::Maybe;

    fn is_final(self) -> bool {
        !matches!(self, Value::Yes(_))
    }
}

impl Value {
    fn and(self, other: Value) -> Value {
        match (self, other) {
            (Value::No, _) | (_, Value::No) => Value::No,
            (Value::Yes(a), Value::Yes(b)) => Value::Yes(a | b),
            _ => Value::Maybe,
        }
    }

    fn or(self, other: Value) -> Value {
        match (self, other) {
            (Value::Yes(a), Value::Yes(b)) => Value::Yes(a & b),
            (Value::No, value) | (value @ Value::Yes(_), _) | (_, value @ Value::Yes(_)) => value,
            _ => Value::Maybe,
        }
    }

    /// As an impl that passes its lifetimes on in another order.
    fn rotated(self) -> Value {
        if let Value::Yes(bits) = self { Value::Yes((bits << 1 | bits >> 2) & 0b111) } else { self }
    }

    fn word(self) -> &'static str {
        match self {
            Value::No => "no",
            Value::Maybe => "maybe",
            Value::Yes(_) => "yes",
        }
    }
}

/// A goal holds if one of its candidates does: that is a value and all of some other goals.
#[derive(Debug)]
struct Node {
    step: Step,
    candidates: Vec<(Value, Vec<usize>)>,
}

impl Node {
    fn generate(dice: &mut Dice<'_>, count: usize, productive: usize, constraint: u8) -> Node {
        let other = if dice.percent(50) { Step::Neutral } else { Step::Inductive };
        let step = if dice.percent(productive) { Step::Productive } else { other };
        let candidates = (0..dice.between(1, 2)).collect_vec().into_iter().map(|_| {
            let own = match dice.below(16) {
                0 | 1 => Value::No,
                2 => Value::Maybe,
                3..=5 => Value::Yes(constraint),
                _ => Value::Yes(0),
            };
            (own, (0..dice.between(1, 5) / 2).map(|_| dice.below(count)).collect())
        });
        Node { step, candidates: candidates.collect() }
    }

    fn solve(&self, mut nested: impl FnMut(usize) -> Value) -> Value {
        let candidates = self.candidates.iter();
        let values = candidates
            .map(|(own, goals)| goals.iter().fold(*own, |all, &it| all.and(nested(it).rotated())));
        values.fold(Value::No, Value::or)
    }
}

fn search(nodes: &[Node], graph: &mut SearchGraph<'_, usize, Value>, goal: usize) -> Value {
    let mut result = graph.enter(goal, || nodes[goal].step);
    loop {
        match result {
            Some(value) => return value,
            None => {
                let value = nodes[goal].solve(|nested| search(nodes, graph, nested));
                result = graph.finish(value);
            }
        }
    }
}

/// A goal on the naive solver's stack.
struct Frame {
    goal: usize,
    assumed: Value,
    is_head: bool,
}

/// With no cache and no limit. A productive cycle takes the greatest fixpoint; any other is maybe.
fn naive(nodes: &[Node], stack: &mut Vec<Frame>, goal: usize) -> Value {
    if let Some(head) = stack.iter().position(|it| it.goal == goal) {
        let is_productive =
            stack[head..].iter().map(|it| nodes[it.goal].step).max() == Some(Step::Productive);
        stack[head].is_head |= is_productive;
        return if is_productive { stack[head].assumed } else { Value::Maybe };
    }
    let mut assumed = Value::HOLDS;
    loop {
        stack.push(Frame { goal, assumed, is_head: false });
        let value = nodes[goal].solve(|nested| naive(nodes, stack, nested));
        if stack.pop().is_none_or(|it| !it.is_head) || value == assumed {
            return value;
        }
        assumed = value;
    }
}

pub(crate) fn check(dice: &mut Dice<'_>, tally: &mut Tally) -> Checked {
    let (count, productive) = (dice.between(2, 6), [30, 70, 100][dice.below(3)]);
    let constraint = u8::from(dice.percent(60));
    let nodes =
        (0..count).map(|_| Node::generate(dice, count, productive, constraint)).collect_vec();
    let limit = if dice.percent(50) { dice.between(1, count) } else { 128 };
    let (cache, mut roots) = (GlobalCache::default(), (0..count).collect_vec());
    dice.shuffle(&mut roots);
    for &root in &roots {
        let [cached, uncached] =
            [Some(&cache), None].map(|it| search(&nodes, &mut SearchGraph::new(it, limit), root));
        let expected = naive(&nodes, &mut Vec::new(), root);
        tally.count("abstract graphs", uncached.word());
        let detail = || {
            let nodes = nodes
                .iter()
                .enumerate()
                .map(|(index, node)| format!("{index}: {node:?}"))
                .join("\n");
            format!(
                "goal {root} of {roots:?} at limit {limit}: {cached:?} cached, {uncached:?} uncached, {expected:?} naively\n{nodes}"
            )
        };
        ensure(cached == uncached, "the search graph's cache is invisible", detail)?;
        // Cycles of both kinds through one head start it neither high nor low, so its constraints
        // may go round for ever.
        let may_give_up = limit <= count || (productive < 100 && constraint != 0);
        let agrees =
            uncached.word() == expected.word() || (may_give_up && uncached == Value::Maybe);
        ensure(agrees, "the search graph finds the naive fixpoint", detail)?;
        let is_exact = productive == 100 && limit > count;
        ensure(
            !is_exact || uncached == expected,
            "productive cycles settle on the naive constraints",
            detail,
        )?;
    }
    Ok(())
}
