//! Regions: how to make them and how to look at them.

use crate::head::{Head, Sort};
use crate::ids::{BoundVar, ParamIndex, Universe, VarId};
use crate::program::Program;
use crate::term::Region;

/// What a region is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum RegionKind {
    Static,
    Param(ParamIndex),
    Infer(VarId),
    Bound,
    Placeholder(Universe, BoundVar),
    Erased,
    Error,
}

impl Program {
    /// Looks at a region.
    #[inline]
    pub fn region_kind(&self, region: Region) -> RegionKind {
        match self.head(region) {
            Head::Static => RegionKind::Static,
            Head::Param(_, index) => RegionKind::Param(index),
            Head::Infer(_, var) => RegionKind::Infer(var),
            Head::Bound(..) => RegionKind::Bound,
            Head::Placeholder(_, universe, var) => RegionKind::Placeholder(universe, var),
            Head::Erased => RegionKind::Erased,
            _ => RegionKind::Error,
        }
    }

    /// A lifetime parameter.
    pub fn mk_region_param(&self, index: usize) -> Region {
        self.mk_param(Sort::Region, index).as_region()
    }
}
