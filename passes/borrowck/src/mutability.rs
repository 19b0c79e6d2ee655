//! Writes to places that are not mutable.

use lazuli::{Head, Mutability, Program};

use crate::bir::*;

pub enum MutabilityError {
    /// An immutable variable is assigned again. `first` is `None` for a parameter.
    Reassigned { access: Access, first: Option<Point> },
    /// `culprit` is the variable that is not `mut`, or the pointer that is not.
    Immutable { access: Access, culprit: Culprit },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Culprit {
    /// A local, a static or a capture that is not declared `mut`.
    Declaration(Place),
    /// A shared reference or a `*const`.
    Pointer(Place),
}

pub fn check(program: &Program, flow: &Flow<'_>) -> Vec<MutabilityError> {
    let bir = flow.bir;
    let check_access = |access: Access| {
        let needs_mut = match access.action {
            Action::Borrow(kind) if kind.is_exclusive() => kind != LoanKind::Unique,
            Action::Assign => true,
            _ => return None,
        };
        let culprit = culprit(program, bir, access.place, needs_mut)?;
        let first = earlier_value(flow, access)?;
        let root = bir.root(access.place);
        Some(
            if access.action == Action::Assign
                && root.place == access.place
                && !root.kind.is_static()
            {
                MutabilityError::Reassigned { access, first }
            } else {
                MutabilityError::Immutable { access, culprit }
            },
        )
    };
    bir.statements
        .indices()
        .filter_map(|point| bir.access(point))
        .filter_map(check_access)
        .collect()
}

/// What keeps a place from being written. Its variable need not be `mut` unless `needs_mut`.
fn culprit(program: &Program, bir: &Bir, mut place: Place, mut needs_mut: bool) -> Option<Culprit> {
    loop {
        let upvar = bir.upvar(place);
        if needs_mut && upvar.is_some_and(|upvar| upvar.mutability == Mutability::Not) {
            return Some(Culprit::Declaration(place));
        }
        let Some((base, step)) = bir.places[place].parent else {
            let root = bir.root(place);
            let is_frozen =
                root.mutability == Mutability::Not && (needs_mut || root.kind.is_static());
            return is_frozen.then_some(Culprit::Declaration(place));
        };
        match (step, program.head(bir.places[base].ty)) {
            (Step::Deref, Head::Ref(Mutability::Not) | Head::RawPtr(Mutability::Not)) => {
                return Some(Culprit::Pointer(base));
            }
            (Step::Deref, Head::RawPtr(Mutability::Mut)) => return None,
            (Step::Deref, Head::Ref(Mutability::Mut)) => needs_mut = false,
            _ => {}
        }
        place = base;
    }
}

/// `None` if the variable cannot have had a value yet. Else where it got one, if in the body.
fn earlier_value(flow: &Flow<'_>, access: Access) -> Option<Option<Point>> {
    let (bir, root) = (flow.bir, flow.bir.root(access.place));
    let local = bir.places[access.place].local;
    let is_declaration = |point: Point| matches!(bir.statements[point].kind, StatementKind::Declare(it) if it == local);
    let mut definitions = flow.points(local, Effect::Define);
    match definitions.next() {
        Some(first) if is_declaration(first) => {}
        first => return Some(first.filter(|_| root.kind == LocalKind::Variable)),
    }
    let mut found = None;
    flow.search(access.point, Direction::Backward, |point| {
        found = found.or((bir.assigned(point) == Some(root.place)).then_some(point));
        found.is_none() && !is_declaration(point)
    });
    found.map(Some)
}
