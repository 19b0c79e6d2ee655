//! The names by which C knows a program's terms and declarations.

use indexmap::IndexSet;
use lazuli::{DefId, Interned, Term};
use rustc_hash::FxBuildHasher;

use crate::boundary::Fallible;

/// A type, a lifetime, a const or a predicate of one program. Equal terms have equal ids, and the
/// id 0 is none.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LazuliTerm {
    /// Its number.
    pub id: u32,
}

/// A declaration of one program. The id 0 is none.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LazuliDef {
    /// Its number.
    pub id: u32,
}

/// All that has been given out, so that any other number is refused.
#[derive(Default)]
pub(crate) struct Handles {
    terms: IndexSet<Term, FxBuildHasher>,
    defs: IndexSet<DefId, FxBuildHasher>,
}

impl Handles {
    pub fn give_term(&mut self, term: impl Interned) -> LazuliTerm {
        LazuliTerm { id: self.terms.insert_full(term.term()).0 as u32 + 1 }
    }

    pub fn give_def(&mut self, def: impl Into<DefId>) -> LazuliDef {
        LazuliDef { id: self.defs.insert_full(def.into()).0 as u32 + 1 }
    }

    pub fn term(&self, LazuliTerm { id }: LazuliTerm) -> Fallible<Term> {
        find(&self.terms, id).ok_or_else(|| format!("{id} is not a term of this program"))
    }

    pub fn def(&self, LazuliDef { id }: LazuliDef) -> Fallible<DefId> {
        find(&self.defs, id).ok_or_else(|| format!("{id} is not a declaration of this program"))
    }
}

fn find<T: Copy>(given: &IndexSet<T, FxBuildHasher>, id: u32) -> Option<T> {
    given.get_index((id as usize).checked_sub(1)?).copied()
}
