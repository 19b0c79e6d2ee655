//! Moves out of places that must keep their values, and uses of places that have none.

use itertools::Itertools;
use lazuli::{Head, Lang};

use crate::bir::*;
use crate::types::Types;

pub enum MoveError {
    /// A move out of `place` would leave a hole in `container`.
    Immovable { point: Point, place: Place, container: Container },
    /// The size of the moved value is not known.
    Unsized { point: Point, place: Place },
    /// `lost` may have no value, through one of `moves`. With no moves, it was never given one.
    Missing { used: Use, lost: Place, moves: Vec<Point> },
}

#[derive(Clone, Copy, Debug)]
pub enum Container {
    Static,
    /// What this reference or raw pointer points to.
    Pointer(Place),
    Destructor(Place),
    /// A slice, or an array that is indexed at run time.
    Sequence(Place),
}

/// A place that must have a value.
#[derive(Clone, Copy, Debug)]
pub struct Use {
    pub point: Point,
    pub place: Place,
    /// So must all its parts.
    is_deep: bool,
}

/// What happens to one local, each list in the order of the points.
#[derive(Default)]
struct History {
    losses: Vec<(Point, Place)>,
    gains: Vec<(Point, Place)>,
    uses: Vec<Use>,
}

struct MoveChecker<'a> {
    types: &'a Types<'a>,
    flow: &'a Flow<'a>,
    bir: &'a Bir,
    errors: Vec<MoveError>,
}

pub fn check(types: &Types<'_>, flow: &Flow<'_>) -> Vec<MoveError> {
    let (bir, errors) = (flow.bir, Vec::new());
    let mut checker = MoveChecker { types, flow, bir, errors };
    for (local, decl) in bir.locals.iter_enumerated() {
        let loses = |&(point, _): &(Point, Effect)| bir.emptied(point).is_some();
        if decl.kind != LocalKind::Operand && flow.effects[local].iter().any(loses) {
            let history = checker.history(local);
            if history
                .losses
                .iter()
                .map(|it| it.1)
                .unique()
                .any(|it| checker.is_missed(&history, it))
            {
                history.uses.iter().for_each(|&used| checker.check_use(&history, used));
            }
        }
    }
    checker.errors
}

impl MoveChecker<'_> {
    fn history(&mut self, local: Local) -> History {
        let (bir, mut history) = (self.bir, History::default());
        let is_own = |&place: &Place| bir.places[place].local == local;
        for point in self.flow.effects[local].iter().map(|it| it.0).dedup() {
            history.uses.extend(self.used(point).filter(|it| is_own(&it.place)));
            // Assigning a field gives a union that was moved a new value, but not its first.
            let is_declaration = |&(at, _): &(Point, Place)| {
                matches!(bir.statements[at].kind, StatementKind::Declare(_))
            };
            if let Some(place) =
                bir.assigned(point).filter(is_own).and_then(|it| self.union_around(it))
                && history.losses.iter().all(is_declaration)
            {
                history.uses.push(Use { point, place, is_deep: false });
            }
            if let Some(place) = bir.emptied(point).filter(is_own) {
                match self.container(place) {
                    Some(container) => {
                        self.errors.push(MoveError::Immovable { point, place, container })
                    }
                    None => history.losses.push((point, self.tracked(place))),
                }
                if !self.is_sized(place) {
                    self.errors.push(MoveError::Unsized { point, place });
                }
            }
            let gained = match bir.statements[point].kind {
                // No use follows, so the moves before it do not matter.
                StatementKind::StorageDead(_) => Some(bir.locals[local].place),
                _ => bir.assigned(point).filter(is_own),
            };
            history
                .gains
                .extend(gained.map(|place| (point, self.union_around(place).unwrap_or(place))));
        }
        history
    }

    fn is_sized(&self, place: Place) -> bool {
        let (cx, data) = (self.types.cx, &self.bir.places[place]);
        data.parent.is_none()
            || cx.has_feature("unsized_fn_params")
            || self.types.implements(data.ty, cx.program.lang_trait(Lang::Sized))
    }

    /// The union that a place is a field of.
    fn union_around(&self, place: Place) -> Option<Place> {
        let (base, _) = self.bir.places[place].parent?;
        self.bir.places.is_union(self.types.cx.program, base).then_some(base)
    }

    /// A union is moved as a whole.
    fn tracked(&self, place: Place) -> Place {
        let bases = self.bir.places.steps_back(place).map(|(base, _)| base);
        bases
            .filter(|&base| self.bir.places.is_union(self.types.cx.program, base))
            .last()
            .unwrap_or(place)
    }

    fn container(&self, place: Place) -> Option<Container> {
        if self.bir.root(place).kind.is_static() {
            return Some(Container::Static);
        }
        self.bir.places.path(place).into_iter().find_map(|(base, step)| {
            let ty = self.bir.places[base].ty;
            match (self.types.cx.program.head(ty), step) {
                (Head::Ref(_) | Head::RawPtr(_), _) => Some(Container::Pointer(base)),
                (Head::Slice, _) | (_, Step::Index) => Some(Container::Sequence(base)),
                _ => self.types.has_destructor(ty).then_some(Container::Destructor(base)),
            }
        })
    }

    fn used(&self, point: Point) -> Option<Use> {
        let (place, is_deep) = match self.bir.statements[point].kind {
            StatementKind::Init(_, Rvalue::Borrow(LoanKind::Fake, _)) => return None,
            StatementKind::Init(_, ref rvalue) => (rvalue.place()?, true),
            StatementKind::Inspect(_, Inspection::Mention) => return None,
            StatementKind::Inspect(place, how) => {
                (place, matches!(how, Inspection::Value | Inspection::Initialized))
            }
            StatementKind::Assign(place, _) => self.needed_for_assignment(place)?,
            _ => return None,
        };
        Some(Use { point, place, is_deep })
    }

    /// A part can be assigned only in a whole that exists, and is complete if it has a destructor.
    fn needed_for_assignment(&self, place: Place) -> Option<(Place, bool)> {
        let place = self.union_around(place).unwrap_or(place);
        let steps = self.bir.places.steps_back(place).take_while(|&(_, step)| step != Step::Deref);
        let guarded =
            steps.map(|it| it.0).find(|&it| self.types.has_destructor(self.bir.places[it].ty));
        guarded.map(|base| (base, true)).or(self.bir.places[place].parent.map(|it| (it.0, false)))
    }

    /// Whether the loss of one place leaves none of another, or else (`false`) only some of it.
    fn takes_all(&self, lost: Place, place: Place) -> Option<bool> {
        match self.bir.places.overlap(self.types.cx.program, lost, place) {
            Overlap::Disjoint => None,
            Overlap::Union => Some(true),
            Overlap::Nested(beyond) => Some(beyond.is_empty()),
        }
    }

    /// Whether a place is live right after it has lost its value. This clears most locals at once.
    fn is_missed(&self, history: &History, lost: Place) -> bool {
        let needs =
            |used: &&Use| self.takes_all(lost, used.place).is_some_and(|all| all || used.is_deep);
        let gains = history.gains.iter().filter(|gain| self.bir.places.is_prefix(gain.1, lost));
        let uses = history.uses.iter().filter(needs).map(|used| used.point);
        let live = self.flow.leading_to(uses, &gains.map(|gain| gain.0).collect_vec());
        let losses = history.losses.iter().filter(|loss| loss.1 == lost);
        losses
            .flat_map(|loss| &self.bir.statements[loss.0].successors)
            .any(|&next| live.contains(next))
    }

    fn check_use(&mut self, history: &History, used: Use) {
        let is_part =
            |&lost: &Place| used.is_deep && self.takes_all(lost, used.place) == Some(false);
        let parts = history.losses.iter().map(|loss| loss.1).filter(is_part).unique();
        // A move in an earlier round of a loop is blamed only if there is no other.
        let losses = |place| {
            let found = [used.point, self.bir.statements.next_idx()]
                .map(|end| self.losses_before(history, used.point, place, end));
            found.into_iter().find(|losses| !losses.is_empty())
        };
        if let Some(losses) = [used.place].into_iter().chain(parts).find_map(losses) {
            let is_move =
                |&it: &Point| !matches!(self.bir.statements[it].kind, StatementKind::Declare(_));
            let moves = losses.iter().map(|loss| loss.0).filter(is_move).sorted().collect();
            self.errors.push(MoveError::Missing { used, lost: losses[0].1, moves });
        }
    }

    /// The losses of a place that reach `point` on paths that stay below `end`.
    fn losses_before(
        &self,
        history: &History,
        point: Point,
        place: Place,
        end: Point,
    ) -> Vec<(Point, Place)> {
        let at = |events: &[(Point, Place)], point| {
            events.binary_search_by_key(&point, |event| event.0).ok().map(|index| events[index])
        };
        let mut found = Vec::new();
        self.flow.search(point, Direction::Backward, |point| {
            let loss =
                at(&history.losses, point).filter(|it| self.takes_all(it.1, place) == Some(true));
            let is_gain =
                at(&history.gains, point).is_some_and(|it| self.bir.places.is_prefix(it.1, place));
            found.extend(loss.filter(|_| point < end));
            point < end && loss.is_none() && !is_gain
        });
        found
    }
}
