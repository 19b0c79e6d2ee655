//! The origins of one body, and what is known of those that its caller chooses.

use std::cell::OnceCell;

use lazuli::{Head, Interned, OutlivesEnv, Param, Region, Sort, Term, Ty};
use oxc_index::{IndexVec, define_index_type};

use crate::types::{Shaped, Types, slot_index, slot_region};

define_index_type! {
    /// A region of one body. The universal ones come first.
    pub struct Origin = u32;
}

impl Origin {
    pub const STATIC: Origin = Origin::from_raw_unchecked(0);
}

/// A type, or another term, with an origin in each slot.
pub type Typed = Shaped<Origin>;

/// Who chooses a universal origin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// The body around this closure, which can be asked to meet constraints. Or it is `'static`.
    Outer,
    /// Each call.
    Call,
}

struct Universal {
    region: Region,
    scope: Scope,
}

pub struct Origins<'a> {
    types: &'a Types<'a>,
    universals: IndexVec<Origin, Universal>,
    /// How many universals every body of the owner has: `'static` and the lifetime parameters.
    pub named_count: usize,
    pub count: usize,
    /// The types in a closure's signature, whose implied bounds it may assume.
    pub assumed: Vec<Ty>,
    known: OnceCell<OutlivesEnv<'a>>,
}

impl<'a> Origins<'a> {
    /// `scope` is that of the owner's lifetime parameters.
    pub fn new(types: &'a Types<'a>, scope: Scope) -> Origins<'a> {
        let program = types.cx.program;
        let params = program.params(types.owner).enumerate();
        let named = params
            .filter(|(_, param)| param.kind.sort() == Sort::Region)
            .map(|(index, _)| Universal { region: program.mk_region_param(index), scope });
        let forever = Universal { region: Region::STATIC, scope: Scope::Outer };
        let universals: IndexVec<Origin, _> = [forever].into_iter().chain(named).collect();
        let (count, assumed, known) = (universals.len(), Vec::new(), OnceCell::new());
        Origins { types, universals, named_count: count, count, assumed, known }
    }

    pub fn fresh(&mut self) -> Origin {
        self.count += 1;
        Origin::new(self.count - 1)
    }

    /// A value of this shape with origins of its own.
    pub fn fresh_for(&mut self, shape: impl Interned) -> Typed {
        let regions = (0..self.types.slot_count(shape)).map(|_| self.fresh()).collect();
        Shaped { shape: shape.term(), regions }
    }

    /// Must be called before any origin is made that is not universal.
    pub fn fresh_universal(&mut self, scope: Scope) -> Origin {
        let region = slot_region(self.types.cx.program, self.fresh().index());
        self.universals.push(Universal { region, scope })
    }

    pub fn universals(&self) -> impl DoubleEndedIterator<Item = Origin> + Clone + use<> {
        (0..self.universals.len()).map(Origin::new)
    }

    /// `None` unless the origin is universal.
    pub fn scope(&self, origin: Origin) -> Option<Scope> {
        self.universals.get(origin).map(|universal| universal.scope)
    }

    /// The lifetime parameter that an origin is.
    pub fn param(&self, origin: Origin) -> Option<&'a Param> {
        let program = self.types.cx.program;
        let Head::Param(_, index) = program.head(self.region(origin)) else { return None };
        program.param(self.types.owner, index)
    }

    /// The origin as the solver sees it.
    pub fn region(&self, origin: Origin) -> Region {
        let unnamed = || slot_region(self.types.cx.program, origin.index());
        self.universals.get(origin).map_or_else(unnamed, |universal| universal.region)
    }

    /// Undoes [`Origins::region`]. An erased region is none.
    pub fn find(&self, region: Region) -> Option<Origin> {
        let named = || self.universals.position(|universal| universal.region == region);
        slot_index(self.types.cx.program, region).map(Origin::new).or_else(named)
    }

    pub fn term(&self, typed: &Typed) -> Term {
        typed.term(self.types.cx.program, |origin| self.region(origin))
    }

    /// Undoes [`Origins::term`], with a fresh origin for each erased region.
    pub fn lift(&mut self, term: impl Interned) -> Typed {
        Shaped::of(self.types.cx.program, term, |it| self.find(it).unwrap_or_else(|| self.fresh()))
    }

    /// The where-clauses and implied bounds. Most bodies never ask.
    pub fn known(&self) -> &OutlivesEnv<'a> {
        self.known.get_or_init(|| {
            let Types { cx, owner, env, .. } = *self.types;
            let assumed = [&cx.assumed_well_formed(owner), &self.assumed[..]].concat();
            OutlivesEnv::new(cx.solver, env, cx.solver.implied_bounds(env, &assumed))
        })
    }

    /// Whether one universal origin is known to outlive another.
    pub fn outlives(&self, longer: Origin, shorter: Origin) -> bool {
        longer == shorter
            || longer == Origin::STATIC
            || self.known().region_outlives(self.region(longer), self.region(shorter))
    }
}
