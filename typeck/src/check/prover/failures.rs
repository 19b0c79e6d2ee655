//! Finding the part of a written type that an unsolved obligation is about.

use lazuli::{Answer, Cause, MaybeCause, Obligation, Predicate, PredicateKind, Span, Unsolved};
use lazuli_hir::Diagnostic;

use super::{Demand, Prover};
use crate::report;

/// More failures than this in one written type are not worth listing.
const MOST_FAILURES: usize = 16;

impl Prover<'_> {
    pub(super) fn report(&mut self, unsolved: Vec<Unsolved>) -> Vec<Diagnostic> {
        let mut failures: Vec<_> = unsolved.into_iter().flat_map(|one| self.narrow(one)).collect();
        let is_ambiguous = |one: &Unsolved| one.answer == Answer::Maybe(MaybeCause::Ambiguity);
        let is_overflow = |one: &Unsolved| one.answer == Answer::Maybe(MaybeCause::Overflow);
        // One overflow or ambiguity is apt to cause others.
        if let Some(overflow) = failures.iter().position(is_overflow) {
            failures.truncate(overflow + 1);
        }
        if failures.iter().all(is_ambiguous) {
            failures.truncate(1);
        } else {
            failures.retain(|one| !is_ambiguous(one));
        }
        let diagnose = |one: &Unsolved| {
            let diagnostic = report::unsolved(self.cx, self.def, &mut self.infer, one)?;
            if one.answer != Answer::No {
                return Some(diagnostic);
            }
            let blame = self.infer.blame(one.obligation.predicate);
            let is_direct =
                blame.chain.is_empty() && self.cx.program.trait_id(blame.leaf).is_some();
            Some(self.reword(one.obligation.cause, is_direct, diagnostic))
        };
        failures.iter().filter_map(diagnose).collect()
    }

    /// The conditions of a written type that fail, each at the innermost type that has it.
    fn narrow(&mut self, failure: Unsolved) -> Vec<Unsolved> {
        let (obligation, program) = (failure.obligation, self.cx.program);
        let Demand::WellFormed(written) = self.demands[obligation.cause.tag as usize] else {
            return vec![failure];
        };
        let mut parts = Vec::new();
        if let PredicateKind::WellFormed(term) = program.predicate_kind(obligation.predicate) {
            for (predicate, required_by) in
                self.cx.solver.well_formed_conditions(self.infer.resolve(term))
            {
                let answer = self.infer.probe(|infer| infer.evaluate(predicate));
                if !answer.is_yes() {
                    let cause = Cause { required_by, ..obligation.cause };
                    parts.push(Unsolved {
                        obligation: Obligation { predicate, cause, ..obligation },
                        answer,
                    });
                }
                if parts.len() == MOST_FAILURES || answer == Answer::Maybe(MaybeCause::Overflow) {
                    break;
                }
            }
        }
        if parts.is_empty() {
            parts.push(failure);
        }
        if !program.head(written).is_predicate() {
            for Unsolved { obligation: Obligation { predicate, cause, .. }, .. } in &mut parts {
                cause.span = self.innermost_with(*predicate, cause.span);
            }
        }
        parts
    }

    /// The innermost type written within `outer` that has this condition.
    fn innermost_with(&self, condition: Predicate, outer: Span) -> Span {
        let program = self.cx.program;
        let condition = program.unnormalize(condition);
        let alias = match program.predicate_kind(condition) {
            PredicateKind::Projection(alias, _) => Some(alias),
            _ => None,
        };
        let has_condition = |term| {
            let conditions = self.cx.solver.well_formed_conditions(term);
            Some(term) == alias || conditions.iter().any(|&(other, _)| other == condition)
        };
        let mut written = self.cx.hir.written(self.def).terms.iter();
        let found = written.find(|inner| outer.contains(inner.span) && has_condition(inner.term));
        found.map_or(outer, |inner| inner.span)
    }
}
