//! Loan errors: the borrow, the access that conflicts with it, and what keeps it live.

use itertools::Itertools;
use lazuli::Span;
use lazuli_hir::{Diagnostic, Level};
use rustc_hash::FxHashSet;

use super::Reporter;
use super::explain::Reason;
use crate::bir::{Access, Action, LoanKind, LocalKind, Step};
use crate::finding::Kind;
use crate::loans::{Conflict, LoanData};
use crate::regions::{Category, Cause, Origin, Scope};

impl Reporter<'_> {
    /// Of the loans that forbid one access the first is reported, but all that outlive the body are.
    pub fn report_conflicts(&mut self, conflicts: Vec<Conflict>) {
        let mut failed_reservations = FxHashSet::default();
        let is_rejected = conflicts.iter().any(|conflict| conflict.is_real);
        let conflicts =
            conflicts.into_iter().filter(|it| it.is_real == is_rejected).dedup_by(|a, b| {
                let is_exit = self.bir.statements[a.access.point].kind.is_exit();
                (a.access.point, a.access.action) == (b.access.point, b.access.action) && !is_exit
            });
        for Conflict { loan, access, is_real } in conflicts.collect_vec() {
            let loan = &self.loans.all[loan];
            let key = match access.action {
                Action::Activate(_) if failed_reservations.contains(&access.place) => continue,
                Action::Destroy => (access.place, self.place_span(loan.point)),
                _ => (access.place, self.span(access.point)),
            };
            if access.action == Action::Borrow(LoanKind::TwoPhase) {
                failed_reservations.insert(access.place);
            }
            if self.blamed.insert(key) {
                let error = self.conflict(loan, access);
                self.report(Kind::Loan, if is_real { error } else { only_for_rustc(error) });
            }
        }
    }

    fn conflict(&self, loan: &LoanData, access: Access) -> Diagnostic {
        let (name, reason) = (self.name(access.place), self.reason(loan, access.point));
        let mut span = self.span(access.point);
        let (code, message, label) = match access.action {
            Action::Destroy => return self.outlived(loan, access, reason),
            _ if loan.kind == LoanKind::Fake => {
                let message =
                    format!("cannot change {name} while a match guard or an index is evaluated");
                let error = Diagnostic::error(span, message).code("E0510").label("changed here");
                return error
                    .secondary(self.span(loan.point), "it has already been looked at here");
            }
            Action::Read => {
                span = self.place_span(access.point);
                (
                    "E0503",
                    format!("cannot use {name} while it is mutably borrowed"),
                    "used here".to_owned(),
                )
            }
            Action::Move => (
                "E0505",
                format!("cannot move out of {name} while it is borrowed"),
                "moved here".to_owned(),
            ),
            Action::Assign => (
                "E0506",
                format!("cannot assign to {name} while it is borrowed"),
                "assigned here".to_owned(),
            ),
            Action::Borrow(kind) => second_borrow(&name, loan.kind, kind),
            Action::Activate(_) => second_borrow(&name, loan.kind, LoanKind::Mut),
        };
        let error = Diagnostic::error(span, message).code(code).label(label);
        let error = if span == self.span(access.point) {
            self.with_capture(error, access.point)
        } else {
            error
        };
        let earlier =
            if loan.point >= access.point { ", in an earlier round of the loop" } else { "" };
        let first =
            format!("{} is borrowed {} here{earlier}", self.name(loan.place), adverb(loan.kind));
        self.with_reason(
            self.with_capture(error.secondary(self.span(loan.point), first), loan.point),
            reason,
        )
    }

    /// The lent place is destroyed.
    fn outlived(&self, loan: &LoanData, access: Access, reason: Reason) -> Diagnostic {
        let (root, borrow, end) =
            (self.bir.root(loan.place), self.place_span(loan.point), self.span(access.point));
        let mut steps = self.bir.places.steps_back(loan.place);
        let is_guarded = steps.any(|(base, step)| {
            matches!(step, Step::Field(..)) && self.types.has_destructor(self.bir.places[base].ty)
        });
        let (name, owner) = (self.name(loan.place), self.name(root.place));
        let error = if root.kind == LocalKind::ThreadLocal {
            let message =
                format!("the thread-local {name} is borrowed past the end of the function");
            Diagnostic::error(borrow, message)
                .code("E0712")
                .secondary(end, "the function ends here")
        } else if is_guarded {
            let message =
                format!("{name} may still be borrowed when the destructor of its owner runs");
            let error = Diagnostic::error(borrow, message).code("E0713").label("borrowed here");
            error.secondary(end, format!("{owner} is dropped here"))
        } else if let Reason::Escapes(origin, cause) = reason
            && let Some(error) = self.escaped(loan, origin, cause)
        {
            return error;
        } else if self.bir.describe(self.program, loan.place).is_some() {
            let error = Diagnostic::error(borrow, format!("{name} does not live long enough"));
            let error = error.code("E0597").label("borrowed here");
            error.secondary(end, format!("{owner} is dropped here, while it is borrowed"))
        } else {
            let error = Diagnostic::error(root.span, "a temporary is dropped while it is borrowed");
            let error = error.code("E0716").label("this makes the temporary");
            error.secondary(end, "it is dropped here").help("a `let` makes a value last longer")
        };
        self.with_reason(error, reason)
    }

    /// The errors that say how a loan of a local leaves the body.
    fn escaped(&self, loan: &LoanData, origin: Origin, cause: Cause) -> Option<Diagnostic> {
        let (name, borrow) = (self.name(loan.place), self.place_span(loan.point));
        let is_named = self.bir.describe(self.program, loan.place).is_some();
        match cause.category {
            Category::Return | Category::Argument | Category::Upvar
                if is_named && self.capture_span(loan.point).is_some() =>
            {
                let message = format!(
                    "a closure may outlive this body, but it borrows {name}, which the body owns"
                );
                let error = Diagnostic::error(self.span(loan.point), message).code("E0373");
                let error = error.secondary(borrow, format!("{name} is borrowed here"));
                let error = self.with_reason(error, Reason::Escapes(origin, cause));
                Some(error.help(format!("write `move` to make it own {name}")))
            }
            _ if cause.is_from_closure => None,
            Category::Assignment if self.solution.origins.scope(origin) == Some(Scope::Outer) => {
                let upvar = self.upvar_with(origin)?;
                let error = Diagnostic::error(
                    cause.span,
                    format!("a borrow of {name} escapes from the closure"),
                );
                let error =
                    error.code("E0521").label("it escapes here").secondary(borrow, "borrowed here");
                Some(error.secondary(
                    upvar.span,
                    format!("`{}` is declared outside the closure", upvar.name),
                ))
            }
            Category::Return => {
                let owned = if is_named { name } else { "a temporary".to_owned() };
                let message =
                    format!("cannot return a value that borrows {owned}, which the body owns");
                let error =
                    Diagnostic::error(cause.span, message).code("E0515").label("returned here");
                Some(error.secondary(
                    if borrow == cause.span { Span::NONE } else { borrow },
                    "borrowed here",
                ))
            }
            _ => None,
        }
    }
}

fn adverb(kind: LoanKind) -> &'static str {
    match kind {
        LoanKind::Shared | LoanKind::Fake => "immutably",
        LoanKind::Unique => "uniquely",
        LoanKind::Mut | LoanKind::TwoPhase => "mutably",
    }
}

fn second_borrow(name: &str, first: LoanKind, second: LoanKind) -> (&'static str, String, String) {
    let code = match (first, second) {
        (LoanKind::Unique, LoanKind::Unique) => "E0524",
        (LoanKind::Unique, _) => "E0501",
        (_, LoanKind::Unique) => "E0500",
        _ if first.is_exclusive() && second.is_exclusive() => "E0499",
        _ => "E0502",
    };
    let (first, second) = (adverb(first), adverb(second));
    let again = if first == second { " again" } else { "" };
    let message = format!("cannot borrow {name} {second} while it is borrowed {first}");
    (code, message, format!("borrowed {second}{again} here"))
}

fn only_for_rustc(error: Diagnostic) -> Diagnostic {
    let code = error.code.unwrap_or_default();
    let message = format!("rustc rejects this with {code}, though it is sound");
    let note = format!("rustc finds: {}", error.message);
    Diagnostic { level: Level::Warning, code: None, message, ..error }
        .note(note)
        .note("the borrow is not live on any path that leads here, which Polonius can tell")
}
