//! The reasons why a trait may not be used as `dyn`.

use std::fmt;

use lazuli_ir::{DefId, Span};

/// One reason why a trait may not be used as `dyn`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DynViolation {
    /// The rule that is broken.
    pub kind: DynViolationKind,
    /// The trait, supertrait or item that breaks it.
    pub def: DefId,
    /// Where it does.
    pub span: Span,
}

/// A rule of dyn compatibility. Its `Display` continues a sentence that starts with the item's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum DynViolationKind {
    Declared,
    SizedSelf,
    SelfInBound,
    AssociatedConst,
    GenericAssociatedType,
    NoReceiver,
    UndispatchableReceiver,
    GenericMethod,
    AsyncMethod,
    OpaqueOutput,
    SelfInInput,
    SelfInOutput,
    SelfInWhereClause,
}

impl fmt::Display for DynViolationKind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        use DynViolationKind::*;
        out.write_str(match self {
            Declared => "is declared not to be dyn compatible",
            SizedSelf => "requires `Self: Sized`",
            SelfInBound => "has a bound with `Self` as an argument",
            AssociatedConst => "is an associated const",
            GenericAssociatedType => "is a generic associated type",
            NoReceiver => "has no `self` parameter",
            UndispatchableReceiver => "has a `self` parameter that cannot be dispatched on",
            GenericMethod => "has type or const parameters",
            AsyncMethod => "is `async`",
            OpaqueOutput => "returns `impl Trait`",
            SelfInInput => "takes a parameter whose type mentions `Self`",
            SelfInOutput => "returns a type that mentions `Self`",
            SelfInWhereClause => "has a where-clause that mentions `Self`",
        })
    }
}
