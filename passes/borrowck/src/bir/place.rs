//! Places: interned paths from a local into its value, and how two of them overlap.

use lazuli::{AdtKind, Program, Ty, TyKind};
use lazuli_typeck::typed::{FieldIndex, VariantIndex};
use oxc_index::{IndexVec, define_index_type};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Local;

define_index_type! {
    /// A local, or a part of its value, or something that it points to.
    pub struct Place = u32;
}

/// A step from a place to one in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    Deref,
    Field(VariantIndex, FieldIndex),
    /// An element that is chosen at run time.
    Index,
    /// An element that a pattern matches.
    Element(Elements),
    /// What a pattern's `..` matches.
    Subslice(Elements),
}

/// A run of elements in an array or slice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Elements {
    pub start: Offset,
    pub end: Offset,
    /// How long the whole is known to be.
    pub min_len: u64,
}

/// A position between two elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Offset {
    FromStart(u64),
    FromEnd(u64),
}

impl Elements {
    fn is_disjoint(self, other: Elements) -> bool {
        let precedes = |end, start| match (end, start) {
            (Offset::FromStart(end), Offset::FromStart(start)) => end <= start,
            (Offset::FromEnd(end), Offset::FromEnd(start)) => end >= start,
            (Offset::FromStart(end), Offset::FromEnd(start)) => {
                end + start <= self.min_len.max(other.min_len)
            }
            (Offset::FromEnd(_), Offset::FromStart(_)) => false,
        };
        precedes(self.end, other.start) || precedes(other.end, self.start)
    }
}

pub struct PlaceData {
    pub local: Local,
    /// The place that it is directly in, and the step from there.
    pub parent: Option<(Place, Step)>,
    pub ty: Ty,
}

/// A step, with the place that it is taken from.
pub type Path = SmallVec<(Place, Step), 3>;

/// How two places lie.
pub enum Overlap {
    Disjoint,
    /// In different fields of one union.
    Union,
    /// One may be in the other. These are the steps by which the first goes beyond the second.
    Nested(Path),
}

#[derive(Default)]
pub struct Places {
    data: IndexVec<Place, PlaceData>,
    ids: FxHashMap<(Place, Step), Place>,
}

impl std::ops::Index<Place> for Places {
    type Output = PlaceData;

    fn index(&self, place: Place) -> &PlaceData {
        &self.data[place]
    }
}

impl Places {
    pub fn add_root(&mut self, local: Local, ty: Ty) -> Place {
        self.data.push(PlaceData { local, parent: None, ty })
    }

    /// Each place comes after the one that it is in.
    pub fn all(&self) -> impl Iterator<Item = Place> + use<> {
        (0..self.data.len()).map(Place::new)
    }

    pub fn project(&mut self, base: Place, step: Step, ty: Ty) -> Place {
        let data = PlaceData { local: self.data[base].local, parent: Some((base, step)), ty };
        *self.ids.entry((base, step)).or_insert_with(|| self.data.push(data))
    }

    /// The steps that lead to a place, the last one first.
    pub fn steps_back(&self, place: Place) -> impl Iterator<Item = (Place, Step)> {
        std::iter::successors(self[place].parent, |&(base, _)| self[base].parent)
    }

    /// The steps that lead to a place.
    pub fn path(&self, place: Place) -> Path {
        let mut path: Path = self.steps_back(place).collect();
        path.reverse();
        path
    }

    /// The pointers that are followed on the way to a place, the last one first.
    pub fn pointers(&self, place: Place) -> impl Iterator<Item = Place> {
        self.steps_back(place).filter(|&(_, step)| step == Step::Deref).map(|(base, _)| base)
    }

    /// Whether `place` is `prefix` or is reached through it.
    pub fn is_prefix(&self, prefix: Place, place: Place) -> bool {
        prefix == place || self.steps_back(place).any(|(base, _)| base == prefix)
    }

    pub fn is_union(&self, program: &Program, place: Place) -> bool {
        matches!(program.kind(self[place].ty), TyKind::Adt(id, _) if program[id].kind == AdtKind::Union)
    }

    pub fn overlap(&self, program: &Program, first: Place, second: Place) -> Overlap {
        if self[first].local != self[second].local {
            return Overlap::Disjoint;
        }
        let (mut path, other) = (self.path(first), self.path(second));
        for (&(base, step), &(_, other_step)) in path.iter().zip(&other) {
            match (step, other_step) {
                (Step::Field(..), _) if step != other_step => {
                    let is_union = self.is_union(program, base);
                    return if is_union { Overlap::Union } else { Overlap::Disjoint };
                }
                (Step::Element(a) | Step::Subslice(a), Step::Element(b) | Step::Subslice(b))
                    if a.is_disjoint(b) =>
                {
                    return Overlap::Disjoint;
                }
                _ => {}
            }
        }
        path.drain(..other.len().min(path.len()));
        Overlap::Nested(path)
    }
}
