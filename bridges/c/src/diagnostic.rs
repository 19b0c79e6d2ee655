//! Located messages.

use std::ffi::c_char;

use lazuli::Span;
use lazuli_borrowck::Kind;
use lazuli_hir::{Diagnostic, Label, Level, SourceMap};

use crate::storage::LazuliStorage;

/// A stretch of source. Lines and columns start at 1, and columns count characters.
/// Where there is no source, the file is empty and the numbers are 0.
#[repr(C)]
#[expect(missing_docs, reason = "the names say it")]
pub struct LazuliLocation {
    pub file: *const c_char,
    pub line: usize,
    pub column: usize,
    pub end_line: usize,
    pub end_column: usize,
}

/// A place, with what is said of it.
#[repr(C)]
pub struct LazuliLabel {
    /// The place.
    pub location: LazuliLocation,
    /// The words, which may be empty.
    pub message: *const c_char,
}

/// What a diagnostic is about.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LazuliKind {
    /// An error in syntax, names, types or traits.
    Error,
    /// A use of a place that has no value, or a move from one that must keep it.
    Move,
    /// An access that conflicts with a borrow.
    Loan,
    /// A lifetime or a type that is not known to outlive another.
    Subset,
    /// A change to a place that is not mutable.
    Mutability,
    /// Something that does not change the verdict.
    Warning,
    /// Something that could not be checked.
    Undecided,
    /// Input past a limit.
    Limit,
}

/// One message.
#[repr(C)]
pub struct LazuliDiagnostic {
    /// What it is about.
    pub kind: LazuliKind,
    /// rustc's code, such as `E0277`, or empty.
    pub code: *const c_char,
    /// The headline.
    pub message: *const c_char,
    /// Its places. The first is the main one.
    pub labels: *const LazuliLabel,
    /// At least one.
    pub label_count: usize,
    /// Background and advice.
    pub notes: *const *const c_char,
    /// How many.
    pub note_count: usize,
}

impl LazuliStorage {
    pub(crate) fn location(&mut self, sources: &SourceMap, span: Span) -> LazuliLocation {
        let span = sources.original(span);
        let (start, end) = (sources.location(span), sources.end_location(span));
        let file =
            self.text(&start.as_ref().map(|at| at.path.to_string_lossy()).unwrap_or_default());
        let [(line, column), (end_line, end_column)] =
            [start, end].map(|at| at.map_or((0, 0), |at| (at.line, at.column)));
        LazuliLocation { file, line, column, end_line, end_column }
    }

    pub(crate) fn diagnostic(
        &mut self,
        sources: &SourceMap,
        diagnostic: &Diagnostic,
        analysis: Option<Kind>,
    ) -> LazuliDiagnostic {
        let kind = match (diagnostic.level, analysis) {
            (Level::Error, None) => LazuliKind::Error,
            (Level::Error, Some(Kind::Move)) => LazuliKind::Move,
            (Level::Error, Some(Kind::Loan)) => LazuliKind::Loan,
            (Level::Error, Some(Kind::Subset)) => LazuliKind::Subset,
            (Level::Error, Some(Kind::Mutability)) => LazuliKind::Mutability,
            (Level::Warning, _) => LazuliKind::Warning,
            (Level::Undecided, _) => LazuliKind::Undecided,
            (Level::Limit, _) => LazuliKind::Limit,
        };
        let label = |Label { span, message }: &Label| LazuliLabel {
            location: self.location(sources, *span),
            message: self.text(message),
        };
        let labels =
            [&diagnostic.primary].into_iter().chain(&diagnostic.secondary).map(label).collect();
        let notes =
            diagnostic.notes.iter().chain(&diagnostic.helps).map(|note| self.text(note)).collect();
        let ((labels, label_count), (notes, note_count)) = (self.list(labels), self.list(notes));
        let (code, message) =
            (self.text(diagnostic.code.unwrap_or_default()), self.text(&diagnostic.message));
        LazuliDiagnostic { kind, code, message, labels, label_count, notes, note_count }
    }
}
