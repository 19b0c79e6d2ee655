//! Which cycles hold.

/// The kind of a step from a goal to one nested in it, set by the outer goal alone.
///
/// A cycle has the kind of its greatest step. Only a productive cycle holds; others overflow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Step {
    /// From normalizing an alias.
    Neutral,
    /// From a coinductive goal, such as an auto trait.
    Productive,
    /// From any other goal.
    Inductive,
}

/// A set of kinds of cycle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Steps(u8);

impl Steps {
    pub(super) const NONE: Steps = Steps(0);

    pub(super) fn of(step: Step) -> Steps {
        Steps(1 << step as u8)
    }

    pub(super) fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub(super) fn union(self, other: Steps) -> Steps {
        Steps(self.0 | other.0)
    }

    pub(super) fn is_subset_of(self, other: Steps) -> bool {
        self.0 & !other.0 == 0
    }

    /// The kinds of cycle that start from the same answer as one of kind `step`.
    pub(super) fn starting_like(step: Step) -> Steps {
        match step {
            Step::Productive => Steps::of(step),
            Step::Neutral | Step::Inductive => {
                Steps::of(Step::Neutral).union(Steps::of(Step::Inductive))
            }
        }
    }
}
