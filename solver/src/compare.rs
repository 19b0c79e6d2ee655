//! Asking whether two terms could be related, without relating them.

use lazuli_ir::*;

use crate::answer::{Certainty, NoSolution};
use crate::infer::{Infer, Opaques};
use crate::obligation::Cause;

/// What to make of the obligations that relating gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Policy {
    /// True only if there are none. This never runs the solver, so it cannot set off a cycle
    /// through the auto traits of an opaque type that is still being inferred.
    NoObligations,
    /// True unless one fails. This is what rustc does.
    MayHold,
    /// True only if all hold.
    MustHold,
}

impl Infer<'_> {
    /// Whether `a` and `b` could be equated. Leaves no trace.
    pub fn can_eq<T: Interned>(&mut self, policy: Policy, a: T, b: T) -> bool {
        self.can_relate(policy, a.term(), Variance::Invariant, b.term())
    }

    /// Whether `a` could be a subtype of `b`. Leaves no trace.
    pub fn can_sub<T: Interned>(&mut self, policy: Policy, a: T, b: T) -> bool {
        self.can_relate(policy, a.term(), Variance::Covariant, b.term())
    }

    fn can_relate(&mut self, policy: Policy, a: Term, variance: Variance, b: Term) -> bool {
        let attempt = |infer: &mut Self| -> Result<bool, NoSolution> {
            let start = infer.nested.len();
            infer.relate_terms(a, variance, b, Opaques::Define)?;
            Ok(match policy {
                Policy::NoObligations => infer.nested.len() == start,
                Policy::MayHold => infer.solve_nested(start).is_ok(),
                Policy::MustHold => infer.solve_nested(start)? == Certainty::Yes,
            })
        };
        self.for_host(Cause::default(), |infer| infer.probe(attempt)).0 == Ok(true)
    }
}
