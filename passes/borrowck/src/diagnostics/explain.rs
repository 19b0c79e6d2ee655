//! Why a loan is still live.

use lazuli::Span;
use lazuli_hir::Diagnostic;

use super::Reporter;
use crate::bir::{Direction, Effect, Local, Point, Rvalue, StatementKind};
use crate::loans::LoanData;
use crate::regions::{Cause, Origin};

#[derive(Clone, Copy)]
pub enum Reason {
    Used(Point),
    Dropped(Local, Point),
    /// It must last as long as a universal origin.
    Escapes(Origin, Cause),
    Unknown,
}

impl Reporter<'_> {
    pub(super) fn reason(&self, loan: &LoanData, point: Point) -> Reason {
        let graph = &self.solution.graph;
        // A local that only passes the loan on to the caller explains less than the caller does.
        let need = |origin| {
            self.liveness.needs(origin).find(|&(local, effect)| {
                let origins = &self.typing.places[self.bir.locals[local].place].regions;
                !origins.iter().all(|&it| graph.escapes(it))
                    && self.liveness.live(local, effect).contains(point)
            })
        };
        let Some((origin, _)) =
            graph.path(loan.origin, |it| graph.is_universal(it) || need(it).is_some())
        else {
            return Reason::Unknown;
        };
        match need(origin) {
            Some((local, effect)) => match (self.next_effect(local, effect, point), effect) {
                (Some(later), Effect::Drop) => Reason::Dropped(local, later),
                (later, _) => later.map_or(Reason::Unknown, Reason::Used),
            },
            None => graph
                .blame(loan.origin, origin)
                .map_or(Reason::Unknown, |it| Reason::Escapes(origin, it)),
        }
    }

    fn next_effect(&self, local: Local, effect: Effect, from: Point) -> Option<Point> {
        let has = |point, effect| self.flow.points(local, effect).any(|it| it == point);
        let mut found = has(from, effect).then_some(from);
        self.flow.search(from, Direction::Forward, |point| {
            found = found.or(has(point, effect).then_some(point));
            found.is_none() && !has(point, Effect::Define)
        });
        found
    }

    pub(super) fn with_reason(&self, diagnostic: Diagnostic, reason: Reason) -> Diagnostic {
        match reason {
            Reason::Used(point) => {
                let label = match self.bir.statements[point].kind {
                    _ if self.capture_span(point).is_some() => {
                        "a closure captures the borrow later, here"
                    }
                    StatementKind::Init(_, Rvalue::Call(..)) => "this call uses the borrow later",
                    _ => "the borrow is used later, here",
                };
                diagnostic.secondary(self.place_span(point), label)
            }
            Reason::Dropped(local, point) => {
                let decl = &self.bir.locals[local];
                let (name, ty) = (self.name(decl.place), self.type_of(decl.place));
                let holder = if decl.name.is_empty() { decl.span } else { Span::NONE };
                diagnostic.secondary(holder, "this temporary holds the borrow").secondary(
                    self.span(point),
                    format!("{name} of type {ty} is dropped here, and may use the borrow"),
                )
            }
            Reason::Escapes(origin, cause) => {
                let [lifetime] = self.lifetimes([origin]);
                let label = format!(
                    "{} needs the borrow to last for {}",
                    cause.category.subject(),
                    lifetime.name
                );
                lifetime.declare(diagnostic.secondary(cause.span, label))
            }
            Reason::Unknown => diagnostic,
        }
    }
}
