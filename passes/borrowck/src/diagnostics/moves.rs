//! Move errors: the use, and every move that reaches it.

use indexmap::IndexMap;
use lazuli::Head;
use lazuli_hir::Diagnostic;

use super::Reporter;
use crate::bir::{Action, Place, Point, Role};
use crate::finding::Kind;
use crate::moves::{Container, MoveError, Use};

impl Reporter<'_> {
    /// The same moves get one error: at their first use, unless a later one is of another part.
    pub fn report_moves(&mut self, errors: Vec<MoveError>) {
        let mut missing = IndexMap::new();
        for error in errors {
            match error {
                MoveError::Immovable { point, place, container } => {
                    self.report(Kind::Move, self.immovable(point, place, container));
                }
                MoveError::Unsized { point, place } => {
                    let message = format!(
                        "cannot move a value of type {}, whose size is not known",
                        self.type_of(place)
                    );
                    self.report(
                        Kind::Move,
                        Diagnostic::error(self.span(point), message).code("E0161"),
                    );
                }
                MoveError::Missing { used, lost, moves } => {
                    let is_moved = !moves.is_empty();
                    let kept =
                        missing.entry((self.bir.places[lost].local, moves)).or_insert((used, lost));
                    if is_moved && !self.bir.places.is_prefix(used.place, kept.0.place) {
                        *kept = (used, lost);
                    }
                }
            }
        }
        for ((_, moves), (used, lost)) in missing {
            let error = if moves.is_empty() {
                self.uninitialized(used)
            } else {
                self.moved(used, lost, &moves)
            };
            self.report(Kind::Move, self.with_capture(error, used.point));
        }
    }

    fn immovable(&self, point: Point, place: Place, container: Container) -> Diagnostic {
        let (code, why) = match container {
            Container::Static => ("E0507", "is in a static".to_owned()),
            Container::Pointer(pointer) if self.is_capture_path(pointer) => {
                ("E0507", "the closure needs for its next call".to_owned())
            }
            Container::Pointer(pointer) => {
                ("E0507", format!("is behind a {}", self.type_of(pointer)))
            }
            Container::Sequence(whole) => {
                ("E0508", format!("is an element of a {}", self.type_of(whole)))
            }
            Container::Destructor(whole) => {
                ("E0509", format!("the destructor of {} needs", self.type_of(whole)))
            }
        };
        let message = format!("cannot move out of {}, which {why}", self.name(place));
        let label = format!("this moves a {}, which is not `Copy`", self.type_of(place));
        let error = match self.bir.statements[point].role {
            Role::Binding(value) => {
                Diagnostic::error(value, message).secondary(self.span(point), label)
            }
            _ => Diagnostic::error(self.span(point), message).label(label),
        };
        self.with_capture(error.code(code), point)
    }

    /// Whether a closure reaches what it has captured through this pointer.
    pub(super) fn is_capture_path(&self, pointer: Place) -> bool {
        self.bir
            .upvars()
            .iter()
            .any(|upvar| self.bir.places.pointers(upvar.place).any(|it| it == pointer))
    }

    fn participle(&self, used: Use) -> &'static str {
        match self.bir.access(used.point).map(|access| access.action) {
            Some(Action::Borrow(_)) => "borrowed",
            Some(Action::Assign) => "partly assigned",
            _ => "used",
        }
    }

    fn uninitialized(&self, used: Use) -> Diagnostic {
        let (root, how) = (self.bir.root(used.place), self.participle(used));
        let message = format!("{} is {how} where it may not be initialized", self.name(root.place));
        let error = Diagnostic::error(self.span(used.point), message).code("E0381");
        error.label(format!("{how} here")).secondary(root.span, "declared here without a value")
    }

    fn moved(&self, used: Use, lost: Place, moves: &[Point]) -> Diagnostic {
        let is_partial = lost != used.place && self.bir.places.is_prefix(used.place, lost);
        let (name, how) =
            (self.name(if is_partial { used.place } else { lost }), self.participle(used));
        let what = if is_partial { "a part of it" } else { "it" };
        let message = format!("{name} is {how} after {what} has been moved");
        let error = Diagnostic::error(self.span(used.point), message).code("E0382");
        let error = moves.iter().fold(error.label(format!("{how} here")), |error, &point| {
            let earlier =
                if point >= used.point { ", in an earlier round of the loop" } else { "" };
            let label = format!(
                "{} is moved here{earlier}",
                self.name(self.bir.emptied(point).unwrap_or(lost))
            );
            self.with_capture(error.secondary(self.span(point), label), point)
        });
        let error = error.note(format!(
            "{} has type {}, which is not `Copy`",
            self.name(lost),
            self.type_of(lost)
        ));
        match self.program.head(self.bir.places[lost].ty) {
            Head::Ref(_) => error.help("reborrow it with `&mut *` where it is moved"),
            _ => error,
        }
    }
}
