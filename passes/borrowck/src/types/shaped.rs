//! A term as a shape and a list of regions.
//!
//! Each occurrence of a free region is a *slot*, counted from left to right. Two values of one type
//! share the shape, so giving a value regions of its own makes no new term.

use lazuli::{Flags, Head, Interned, Program, Region, Sort, Term};
use smallvec::SmallVec;

use super::Types;

/// To the solver, slots are lifetime parameters past those of any item. A goal about them has no
/// variables, so it is its own cache key.
const FIRST_SLOT: usize = 1 << 16;

pub fn slot_region(program: &Program, index: usize) -> Region {
    program.mk_region_param(FIRST_SLOT + index)
}

pub fn slot_index(program: &Program, region: impl Interned) -> Option<usize> {
    match program.head(region) {
        Head::Param(_, index) => index.index().checked_sub(FIRST_SLOT),
        _ => None,
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Shaped<R> {
    pub shape: Term,
    pub regions: SmallVec<R, 4>,
}

impl<R: Copy> Shaped<R> {
    pub fn bare(shape: impl Interned) -> Self {
        Shaped { shape: shape.term(), regions: SmallVec::new() }
    }

    /// Takes a term apart.
    pub fn of(program: &Program, term: impl Interned, mut f: impl FnMut(Region) -> R) -> Self {
        let mut regions = SmallVec::new();
        let shape = map_slots(program, term.term(), &mut |region| {
            regions.push(f(region));
            Region::ERASED
        });
        Shaped { shape, regions }
    }

    /// Puts a term together.
    pub fn term(&self, program: &Program, mut f: impl FnMut(R) -> Region) -> Term {
        let mut regions = self.regions.iter();
        map_slots(program, self.shape, &mut |erased| regions.next().map_or(erased, |&it| f(it)))
    }

    /// The term with this head and these arguments.
    pub fn compose(program: &Program, head: Head, parts: &[&Self]) -> Self {
        let shapes: SmallVec<Term, 4> = parts.iter().map(|part| part.shape).collect();
        let regions = parts.iter().flat_map(|part| part.regions.iter().copied()).collect();
        Shaped { shape: program.mk(head, &shapes), regions }
    }

    pub fn map<S>(&self, f: impl FnMut(R) -> S) -> Shaped<S> {
        Shaped { shape: self.shape, regions: self.regions.iter().copied().map(f).collect() }
    }

    /// The arguments of the term's head.
    pub fn parts(&self, types: &Types<'_>) -> impl Iterator<Item = Self> {
        let mut rest = &self.regions[..];
        types.cx.program.args(self.shape).iter().map(move |&shape| {
            let own;
            (own, rest) = rest.split_at(types.slot_count(shape));
            Shaped { shape, regions: SmallVec::from(own) }
        })
    }
}

impl Types<'_> {
    /// A shape with slot regions from the `first`th on.
    pub fn number(&self, shape: Term, first: usize) -> Term {
        let (program, mut next) = (self.cx.program, first);
        map_slots(program, shape, &mut |_| {
            next += 1;
            slot_region(program, next - 1)
        })
    }
}

fn map_slots(program: &Program, term: Term, f: &mut impl FnMut(Region) -> Region) -> Term {
    let node = program.node(term);
    match node.head {
        _ if !node.flags.intersects(Flags::FREE_REGION) => term,
        head if head.sort() == Sort::Region => f(term.as_region()).term(),
        _ => node.descend(|| program.map_args(term, |arg| map_slots(program, arg, f))),
    }
}
