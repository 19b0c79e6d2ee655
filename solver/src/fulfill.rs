//! A set of obligations that are solved together, each informing the others' inference.

use std::collections::VecDeque;

use lazuli_ir::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::answer::{Answer, MaybeCause};
use crate::infer::Infer;
use crate::obligation::{Obligation, Unsolved};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Slot(usize);

struct Pending {
    obligation: Obligation,
    /// Why its last run was Maybe; `None` while it waits for a run.
    stalled: Option<MaybeCause>,
    /// How many of its runs have bound its own variables.
    steps: usize,
}

/// Obligations that are not yet proven. One that is stuck sleeps until a variable of its is bound.
///
/// Use one with a single table, and either outside snapshots or wholly inside one.
#[derive(Default)]
pub struct Fulfillment {
    slots: Vec<Option<Pending>>,
    ready: VecDeque<Slot>,
    sleepers: FxHashMap<VarId, SmallVec<Slot, 2>>,
    /// How many of the table's changes have been looked at.
    changes_seen: usize,
}

impl Extend<Obligation> for Fulfillment {
    fn extend<I: IntoIterator<Item = Obligation>>(&mut self, obligations: I) {
        obligations.into_iter().for_each(|obligation| self.register(obligation));
    }
}

impl Fulfillment {
    /// Adds an obligation.
    pub fn register(&mut self, obligation: Obligation) {
        self.ready.push_back(Slot(self.slots.len()));
        self.slots.push(Some(Pending { obligation, stalled: None, steps: 0 }));
    }

    /// Solves all that can be solved now, and returns those that failed. It takes time only for
    /// the obligations that are new, or whose variables have changed.
    pub fn solve(&mut self, infer: &mut Infer<'_>) -> Vec<Unsolved> {
        let mut failures = Vec::new();
        loop {
            self.wake(infer);
            let Some(slot) = self.ready.pop_front() else { return failures };
            failures.extend(self.run(infer, slot));
        }
    }

    /// Solves, and returns those that failed and then those that are still Maybe. None is left.
    pub fn finish(&mut self, infer: &mut Infer<'_>) -> Vec<Unsolved> {
        // The host may know by now what it did not before.
        for (index, pending) in self.slots.iter_mut().enumerate() {
            if let Some(Pending { stalled: stalled @ Some(MaybeCause::Unknown(_)), .. }) = pending {
                *stalled = None;
                self.ready.push_back(Slot(index));
            }
        }
        let mut unsolved = self.solve(infer);
        self.sleepers.clear();
        unsolved.extend(self.slots.drain(..).flatten().map(
            |Pending { obligation, stalled, .. }| Unsolved {
                obligation,
                answer: Answer::Maybe(stalled.unwrap_or(MaybeCause::Ambiguity)),
            },
        ));
        unsolved
    }

    /// The obligations that are not yet proven, in the order in which they came.
    pub fn pending(&self) -> impl Iterator<Item = &Obligation> {
        self.slots.iter().flatten().map(|pending| &pending.obligation)
    }

    /// After [`Fulfillment::solve`]: an unbound variable, and those that pending subtyping ties to it.
    pub fn subtyping_group(&self, infer: &Infer<'_>, var: Ty) -> Vec<Ty> {
        let (mut group, mut next) = (vec![infer.resolve_head(var)], 0);
        while let Some(&var) = group.get(next) {
            for (_, pending) in self.sleeping_on(infer, var) {
                if let PredicateKind::Subtype(a, b) =
                    infer.program.predicate_kind(pending.obligation.predicate)
                {
                    let others = [a, b].map(|ty| infer.resolve_head(ty)).into_iter();
                    let new: Vec<_> = others
                        .filter(|ty| infer.is_ty_var(ty.term()) && !group.contains(ty))
                        .collect();
                    group.extend(new);
                }
            }
            next += 1;
        }
        group
    }

    /// After [`Fulfillment::solve`]: the obligations that mention a variable of `var`'s subtyping
    /// group, in the order in which they came. A closure's expected signature is found among these.
    pub fn pending_on(&self, infer: &Infer<'_>, var: Ty) -> Vec<Obligation> {
        let group = self.subtyping_group(infer, var);
        let mut found: Vec<_> =
            group.into_iter().flat_map(|var| self.sleeping_on(infer, var)).collect();
        found.sort_by_key(|(slot, _)| *slot);
        found.dedup_by_key(|(slot, _)| *slot);
        found.into_iter().map(|(_, pending)| pending.obligation).collect()
    }

    fn sleeping_on(
        &self,
        infer: &Infer<'_>,
        var: Ty,
    ) -> impl Iterator<Item = (Slot, &Pending)> + use<'_> {
        let slots = match infer.program.head(var) {
            Head::Infer(_, id) => self.sleepers.get(&id),
            _ => None,
        };
        slots.into_iter().flatten().filter_map(|&slot| Some((slot, self.slots[slot.0].as_ref()?)))
    }

    fn wake(&mut self, infer: &Infer<'_>) {
        let changes = infer.changed_vars();
        for var in changes.get(self.changes_seen..).unwrap_or_default() {
            for slot in self.sleepers.remove(var).into_iter().flatten() {
                if self.slots[slot.0]
                    .as_mut()
                    .is_some_and(|pending| pending.stalled.take().is_some())
                {
                    self.ready.push_back(slot);
                }
            }
        }
        self.changes_seen = changes.len();
    }

    fn run(&mut self, infer: &mut Infer<'_>, slot: Slot) -> Option<Unsolved> {
        let mut pending = self.slots[slot.0].take()?;
        let obligation = pending.obligation;
        let before = infer.resolve(obligation.predicate);
        let cause = match infer.evaluate_obligation(Obligation { predicate: before, ..obligation })
        {
            Answer::Yes => return None,
            Answer::No => return Some(Unsolved { obligation, answer: Answer::No }),
            Answer::Maybe(cause) => cause,
        };
        pending.steps += usize::from(infer.resolve(before) != before);
        if pending.steps > infer.solver.options.recursion_limit {
            return Some(Unsolved { obligation, answer: Answer::Maybe(MaybeCause::Overflow) });
        }
        infer.program.walk(before, |_, node| {
            if let Head::Infer(_, var) = node.head {
                let sleepers = self.sleepers.entry(var).or_default();
                if sleepers.last() != Some(&slot) {
                    sleepers.push(slot);
                }
            }
            node.flags.contains(Flags::TY_INFER) && !node.args().is_empty()
        });
        self.slots[slot.0] = Some(Pending { stalled: Some(cause), ..pending });
        None
    }
}
