//! What each statement does to the place that it touches.

use lazuli::Mutability;

use super::{Bir, Inspection, LoanKind, Place, Point, Rvalue, StatementKind};

/// Something that a loan may forbid.
#[derive(Clone, Copy, Debug)]
pub struct Access {
    pub point: Point,
    pub place: Place,
    pub action: Action,
    pub depth: Depth,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Read,
    Borrow(LoanKind),
    /// The first use of the two-phase borrow that is made at this point.
    Activate(Point),
    Move,
    Assign,
    /// The end of a local's value or of its storage.
    Destroy,
}

impl Action {
    /// Whether a shared loan forbids it. A two-phase borrow writes only once it is activated.
    pub fn is_write(self) -> bool {
        !matches!(
            self,
            Action::Read | Action::Borrow(LoanKind::Shared | LoanKind::Fake | LoanKind::TwoPhase)
        )
    }
}

/// How far into its place an access reaches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    /// Only the length, which is stored in no element.
    Length,
    /// Not through any pointer.
    Shallow,
    /// Into what the place owns.
    Owned,
    /// Through every pointer.
    Deep,
}

impl Bir {
    /// The access that the statement at a point makes. Operands are never borrowed, so using or
    /// initializing one is none.
    pub fn access(&self, point: Point) -> Option<Access> {
        let (place, action, depth) = match self.statements[point].kind {
            StatementKind::Init(_, ref rvalue) => {
                let (place, action) = match *rvalue {
                    Rvalue::Copy(place) | Rvalue::Await(place) => (place, Action::Read),
                    Rvalue::Move(place) => (place, Action::Move),
                    Rvalue::Borrow(kind, place) => (place, Action::Borrow(kind)),
                    Rvalue::RawBorrow(Mutability::Not, place) => {
                        (place, Action::Borrow(LoanKind::Shared))
                    }
                    Rvalue::RawBorrow(Mutability::Mut, place) => {
                        (place, Action::Borrow(LoanKind::Mut))
                    }
                    _ => return None,
                };
                (place, action, Depth::Deep)
            }
            StatementKind::Assign(place, _) => (place, Action::Assign, Depth::Shallow),
            StatementKind::Replace(place) => (place, Action::Assign, Depth::Owned),
            StatementKind::Inspect(place, inspection) => match inspection {
                Inspection::Mention | Inspection::Initialized => return None,
                Inspection::Length => (place, Action::Read, Depth::Length),
                Inspection::Discriminant => (place, Action::Read, Depth::Shallow),
                Inspection::Value => (place, Action::Read, Depth::Deep),
            },
            StatementKind::Drop(local) | StatementKind::StorageDead(local) => {
                (self.locals[local].place, Action::Destroy, Depth::Owned)
            }
            _ => return None,
        };
        Some(Access { point, place, action, depth })
    }
}
