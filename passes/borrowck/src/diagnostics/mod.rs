//! Turns what the analyses have found into diagnostics, with rustc's codes at rustc's places.

mod explain;
mod loans;
mod moves;
mod mutability;
mod regions;

use lazuli::{Program, Span};
use lazuli_hir::Diagnostic;
use rustc_hash::FxHashSet;

use crate::bir::{Bir, Flow, Place, Point, Role};
use crate::finding::{Finding, Kind};
use crate::loans::{Liveness, Loans};
use crate::regions::{Solution, Typing};
use crate::types::Types;

/// One body, with all that is known of it.
pub struct Reporter<'a> {
    pub types: &'a Types<'a>,
    pub program: &'a Program,
    pub bir: &'a Bir,
    pub flow: &'a Flow<'a>,
    pub typing: &'a Typing,
    pub solution: &'a Solution<'a>,
    pub loans: &'a Loans<'a>,
    pub liveness: &'a Liveness<'a>,
    pub findings: &'a mut Vec<Finding>,
    /// One access that is several statements gets one error.
    pub blamed: FxHashSet<(Place, Span)>,
}

impl Reporter<'_> {
    fn report(&mut self, kind: Kind, diagnostic: Diagnostic) {
        self.findings.push(Finding { kind, diagnostic });
    }

    fn span(&self, point: Point) -> Span {
        self.bir.statements[point].span
    }

    /// Where a closure uses the place that it captures at this point.
    fn capture_span(&self, point: Point) -> Option<Span> {
        if let Role::Capture(span) = self.bir.statements[point].role { Some(span) } else { None }
    }

    /// Where the place that a statement touches is written.
    fn place_span(&self, point: Point) -> Span {
        self.capture_span(point).unwrap_or(self.span(point))
    }

    /// Points into the closure, if the statement is a capture.
    fn with_capture(&self, diagnostic: Diagnostic, point: Point) -> Diagnostic {
        let span = self.capture_span(point).unwrap_or(Span::NONE);
        diagnostic.secondary(span, "the closure captures it for this use")
    }

    fn name(&self, place: Place) -> String {
        let name = self.bir.describe(self.program, place);
        name.map_or_else(|| "a value".to_owned(), |name| format!("`{name}`"))
    }

    fn quote(&self, term: impl lazuli::Interned) -> String {
        let is_slot = |region| crate::types::slot_index(self.program, region).is_some();
        let shown = self
            .program
            .map_regions(term, |it| if is_slot(it) { lazuli::Region::ERASED } else { it });
        format!("`{}`", self.types.cx.show(self.bir.owner, shown))
    }

    fn type_of(&self, place: Place) -> String {
        self.quote(self.bir.places[place].ty)
    }
}
