//! Goals, with the reason why each must hold.

use lazuli_ir::{DefId, Env, Predicate, Span};

use crate::answer::{Answer, MaybeCause};

/// A clause, by its position among [`Solver::own_clauses_of`](crate::Solver::own_clauses_of) its owner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ClauseId {
    /// The declaration that has the clause.
    pub owner: DefId,
    /// Its position.
    pub index: u32,
}

/// Why the host needs something to hold. The solver hands it back with each error and constraint.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cause {
    /// The place that needs it.
    pub span: Span,
    /// The clause that it is an instance of.
    pub required_by: Option<ClauseId>,
    /// For the host's own use, such as an index into a table of richer causes.
    pub tag: u32,
}

impl Cause {
    /// A cause that is just a place.
    pub fn at(span: Span) -> Cause {
        Cause { span, ..Cause::default() }
    }
}

/// A goal that the host has to see proven.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Obligation {
    /// What must hold.
    pub predicate: Predicate,
    /// What may be assumed.
    pub env: Env,
    /// Why it must hold.
    pub cause: Cause,
}

/// A goal beneath another, in the same environment.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Nested {
    pub predicate: Predicate,
    pub origin: Origin,
    /// Its last answer was Maybe, and `predicate` is as it was resolved then.
    pub stalled: Option<MaybeCause>,
}

/// Where a nested goal comes from. Errors blame conditions, never the goals of relating.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Origin {
    /// Relating or normalizing terms.
    Relating,
    /// A condition of a built-in rule.
    Condition,
    /// A where-clause.
    Clause(ClauseId),
}

impl Origin {
    pub(crate) fn clause(self) -> Option<ClauseId> {
        match self {
            Origin::Clause(id) => Some(id),
            Origin::Relating | Origin::Condition => None,
        }
    }
}

/// An obligation that was not proven.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unsolved {
    /// The obligation.
    pub obligation: Obligation,
    /// No, or Maybe with the cause. [`Infer::blame`](crate::Infer::blame) says more.
    pub answer: Answer,
}
