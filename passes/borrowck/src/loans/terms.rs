//! The terms of a loan: what it forbids, and what ends it.

use lazuli::{Head, Mutability};

use super::{LoanData, Loans};
use crate::bir::*;
use crate::types::Types;

/// Nothing that the body does to a shared reference or a raw pointer affects what is behind it.
pub fn is_tracked(types: &Types<'_>, bir: &Bir, place: Place) -> bool {
    let is_copied = |pointer: Place| {
        matches!(
            types.cx.program.head(bir.places[pointer].ty),
            Head::Ref(Mutability::Not) | Head::RawPtr(_)
        )
    };
    !matches!(bir.root(place).kind, LocalKind::Static | LocalKind::Eternal | LocalKind::Phantom)
        && !bir.places.pointers(place).any(is_copied)
}

impl Loans<'_> {
    pub(super) fn forbids(&self, loan: &LoanData, access: &Access) -> bool {
        let is_reserved = loan.kind == LoanKind::TwoPhase
            && loan.point < access.point
            && loan.activation.is_none_or(|activation| access.point < activation);
        let is_allowed = match access.action {
            Action::Activate(reservation) => reservation == loan.point,
            Action::Borrow(LoanKind::Fake) => true,
            Action::Move => loan.kind == LoanKind::Fake,
            Action::Read | Action::Borrow(LoanKind::Shared) => is_reserved,
            _ => false,
        };
        !is_allowed && self.reaches(loan, access)
    }

    /// Whether an access touches the memory that is lent.
    fn reaches(&self, loan: &LoanData, access: &Access) -> bool {
        let (program, places) = (self.types.cx.program, &self.flow.bir.places);
        let beyond = match places.overlap(program, loan.place, access.place) {
            Overlap::Disjoint => return false,
            Overlap::Union => return true,
            Overlap::Nested(beyond) => beyond,
        };
        for (base, step) in beyond {
            let base = places[base].ty;
            match (access.depth, step) {
                (Depth::Length, _) | (Depth::Shallow, Step::Deref) => return false,
                (Depth::Owned, Step::Deref) if matches!(program.head(base), Head::Ref(_)) => {
                    return false;
                }
                (Depth::Owned, Step::Field(..)) if self.types.has_destructor(base) => return true,
                _ => {}
            }
        }
        let depth = |place| places.steps_back(place).count();
        loan.kind != LoanKind::Fake || depth(loan.place) >= depth(access.place)
    }

    /// Whether the lent memory is freed when the body returns or unwinds.
    pub(super) fn ends_with_body(&self, loan: &LoanData) -> bool {
        self.flow.bir.places.pointers(loan.place).next().is_none()
    }

    /// Whether the lent place names other memory after a point.
    pub(super) fn is_killed(&self, loan: &LoanData, point: Point) -> bool {
        let bir = self.flow.bir;
        let written = match bir.statements[point].kind {
            StatementKind::StorageDead(local) => Some(bir.locals[local].place),
            _ => bir.assigned(point),
        };
        written.is_some_and(|written| {
            let is_known =
                |place| bir.places.steps_back(place).all(|(_, step)| step != Step::Index);
            bir.places.is_prefix(written, loan.place) && is_known(written)
                || bir.places.is_prefix(loan.place, written) && is_known(loan.place)
        })
    }
}
