//! Errors for writes to what is not mutable.

use indexmap::IndexMap;
use lazuli::Span;
use lazuli_hir::Diagnostic;

use super::Reporter;
use crate::bir::{Access, Action, LocalKind, Place, Point};
use crate::finding::Kind;
use crate::mutability::{Culprit, MutabilityError};

impl Reporter<'_> {
    pub fn report_mutability(&mut self, errors: Vec<MutabilityError>) {
        let mut borrows = IndexMap::<Place, Vec<Access>>::new();
        for error in errors {
            match error {
                MutabilityError::Reassigned { access, first } => {
                    self.report(Kind::Mutability, self.reassigned(access, first));
                }
                MutabilityError::Immutable { access, culprit: Culprit::Declaration(place) }
                    if access.action != Action::Assign && self.is_variable(place) =>
                {
                    borrows.entry(place).or_default().push(access);
                }
                MutabilityError::Immutable { access, culprit } => {
                    self.report(Kind::Mutability, self.immutable(access, culprit));
                }
            }
        }
        // One `mut` mends all the borrows of a variable, so they share an error.
        for (variable, accesses) in borrows {
            let error = match accesses[..] {
                [only] => self.immutable(only, Culprit::Declaration(variable)),
                _ => self.borrowed_often(variable, &accesses),
            };
            self.report(Kind::Mutability, error);
        }
    }

    fn is_variable(&self, place: Place) -> bool {
        let root = self.bir.root(place);
        root.place == place && matches!(root.kind, LocalKind::Variable | LocalKind::Param)
    }

    fn reassigned(&self, access: Access, first: Option<Point>) -> Diagnostic {
        let (name, declaration) = (self.name(access.place), self.bir.root(access.place).span);
        let message = format!("cannot assign twice to {name}, which is not declared `mut`");
        let error = Diagnostic::error(self.span(access.point), message).code("E0384");
        let error = error.label("assigned again here");
        let first = first.map_or(declaration, |point| self.span(point));
        error.secondary(first, "it gets its first value here").help(format!("declare {name} `mut`"))
    }

    fn borrowed_often(&self, variable: Place, accesses: &[Access]) -> Diagnostic {
        let message =
            format!("cannot borrow {} mutably: it is not declared `mut`", self.name(variable));
        let error = Diagnostic::error(self.bir.root(variable).span, message).code("E0596");
        accesses.iter().fold(error.label("this needs `mut`"), |error, access| {
            error.secondary(self.span(access.point), "borrowed mutably here")
        })
    }

    fn immutable(&self, access: Access, culprit: Culprit) -> Diagnostic {
        let (why, declaration) = match culprit {
            Culprit::Declaration(place) => {
                let span =
                    self.bir.upvar(place).map_or(self.bir.root(place).span, |upvar| upvar.span);
                let name = if place == access.place { "it".to_owned() } else { self.name(place) };
                (format!("{name} is not declared `mut`"), span)
            }
            Culprit::Pointer(pointer) if self.is_capture_path(pointer) => {
                ("it is captured by a `Fn` closure".to_owned(), Span::NONE)
            }
            Culprit::Pointer(pointer) if self.bir.root(pointer).kind == LocalKind::Guard => {
                ("a match guard may only read it".to_owned(), Span::NONE)
            }
            Culprit::Pointer(pointer) => {
                (format!("it is behind a {}", self.type_of(pointer)), Span::NONE)
            }
        };
        let name = self.name(access.place);
        let (code, message, label) = match access.action {
            Action::Assign => ("E0594", format!("cannot assign to {name}: {why}"), "assigned here"),
            _ => ("E0596", format!("cannot borrow {name} mutably: {why}"), "borrowed mutably here"),
        };
        let error = Diagnostic::error(self.span(access.point), message).code(code).label(label);
        self.with_capture(error, access.point).secondary(declaration, "this needs `mut`")
    }
}
