//! Yes, no or maybe.

use std::fmt;

use lazuli_ir::DefId;

/// Whether a goal holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Answer {
    /// It holds, given the region constraints that came with it.
    Yes,
    /// It does not hold, whatever its variables turn out to be.
    No,
    /// It could not be decided.
    Maybe(MaybeCause),
}

/// Why a goal could not be decided. Of two causes, the later one here is reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum MaybeCause {
    /// It depends on variables that are not known, or several candidates apply.
    Ambiguity,
    /// It depends on a hidden type, a const or the like, of which the host knows nothing.
    Unknown(DefId),
    /// The proof is cyclic, or deeper than the recursion limit.
    Overflow,
    /// A type grew past [`Options::max_type_height`](crate::Options::max_type_height).
    TypeSize,
    /// The proof took more steps than [`Options::fuel`](crate::Options::fuel).
    Fuel,
    /// [`Options::cancel`](crate::Options::cancel) was set.
    Cancelled,
}

impl Answer {
    /// Whether the goal holds.
    pub fn is_yes(self) -> bool {
        self == Answer::Yes
    }

    /// Whether the goal cannot hold.
    pub fn is_no(self) -> bool {
        self == Answer::No
    }

    /// Whether the solver gave up at one of its limits.
    pub fn is_limit(self) -> bool {
        matches!(self, Answer::Maybe(cause) if cause.is_limit())
    }
}

impl MaybeCause {
    /// Whether the solver gave up at one of its limits.
    pub fn is_limit(self) -> bool {
        self >= MaybeCause::Overflow
    }
}

impl fmt::Display for MaybeCause {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            MaybeCause::Ambiguity => "it is ambiguous",
            MaybeCause::Unknown(_) => "it depends on a hidden type or a const that is not known",
            MaybeCause::Overflow => "its proof overflows the recursion limit",
            MaybeCause::TypeSize => "a type grows past the size limit",
            MaybeCause::Fuel => "its proof takes more steps than the limit",
            MaybeCause::Cancelled => "solving was cancelled",
        })
    }
}

/// [`Answer::No`], as an error that `?` passes up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct NoSolution;

/// An answer that is not No. A conjunction is as certain as its least certain part: the greatest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Certainty {
    Yes,
    Maybe(MaybeCause),
}

impl Certainty {
    pub(crate) const AMBIGUOUS: Certainty = Certainty::Maybe(MaybeCause::Ambiguity);
    pub(crate) const OVERFLOW: Certainty = Certainty::Maybe(MaybeCause::Overflow);

    pub(crate) fn is_limit(self) -> bool {
        self >= Certainty::OVERFLOW
    }
}

/// An [`Answer`] inside the solver.
pub(crate) type Outcome = Result<Certainty, NoSolution>;

impl From<Outcome> for Answer {
    fn from(outcome: Outcome) -> Answer {
        match outcome {
            Ok(Certainty::Yes) => Answer::Yes,
            Ok(Certainty::Maybe(cause)) => Answer::Maybe(cause),
            Err(NoSolution) => Answer::No,
        }
    }
}

/// No, unless `condition` is true.
pub(crate) fn require(condition: bool) -> Result<(), NoSolution> {
    if condition { Ok(()) } else { Err(NoSolution) }
}
