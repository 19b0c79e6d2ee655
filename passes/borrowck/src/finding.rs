//! What the borrow checker reports.

use lazuli_hir::Diagnostic;

/// An error, a body that could not be checked, or a warning that rustc is stricter.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Finding {
    /// The analysis that found it.
    pub kind: Kind,
    /// Its level, code, words and places.
    pub diagnostic: Diagnostic,
}

/// The analyses of the borrow checker.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// A place is used without a value, or gives up one that it must keep. The primary span is the
    /// use, and each move that reaches it has a label.
    Move,
    /// An access conflicts with a live loan. The borrow, the access and the later use have labels.
    Loan,
    /// A lifetime or a type must outlive a lifetime, and is not known to. The primary span is the
    /// expression that needs it, and the declarations have labels.
    Subset,
    /// A place that is not mutable is assigned or mutably borrowed.
    Mutability,
}
