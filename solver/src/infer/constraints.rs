//! What solving leaves to the host: region constraints, and the hidden types of opaque types.

use lazuli_ir::{Region, Term, Ty};

use crate::obligation::Cause;

/// `longer: 'shorter`. The solver collects these and answers Yes; a region pass decides them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RegionConstraint {
    /// A region, a type parameter, a placeholder or a rigid alias.
    pub longer: Term,
    /// The region that it must outlive.
    pub shorter: Region,
    /// What needs it.
    pub cause: Cause,
}

/// A use of an opaque type, in its defining scope, as another type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct HiddenType {
    /// The opaque type.
    pub opaque: Ty,
    /// The type that it was related to.
    pub hidden: Ty,
    /// What related them.
    pub cause: Cause,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ConstraintKind {
    /// An outlives constraint from relating regions in the current query.
    Direct,
    /// An outlives constraint from a nested goal or from a type. Candidates are not chosen by it.
    Indirect,
    /// An opaque type and its hidden type.
    Hidden,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Constraint {
    pub kind: ConstraintKind,
    pub left: Term,
    pub right: Term,
    pub cause: Cause,
}
