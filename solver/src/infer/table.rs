//! Variables, in classes that are known to be equal.

use std::cell::RefCell;

use ena::unify::{InPlace, InPlaceUnificationTable, NoError, UnifyKey, UnifyValue};
use lazuli_ir::*;

/// Why two terms could not be related.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TypeError {
    /// What went wrong.
    pub kind: TypeErrorKind,
    /// The innermost part of the first term where it did.
    pub left: Term,
    /// The part of the second term in the same place.
    pub right: Term,
}

/// What went wrong in relating two terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TypeErrorKind {
    /// They have different constructors.
    Mismatch,
    /// A variable would have to contain itself.
    Cyclic,
    /// A variable would have to name a placeholder that is not in its universe.
    Placeholder,
}

impl From<TypeError> for crate::answer::NoSolution {
    fn from(_: TypeError) -> Self {
        Self
    }
}

/// What is known of a class of variables.
#[derive(Clone, Copy, Debug)]
pub(super) enum Value {
    /// `least` is the variable with the least id, `id`. It stands for the class, whichever root ena
    /// picks, so that equal states give equal goals and a repeated goal is seen as a cycle.
    Unbound {
        id: VarId,
        least: Term,
        universe: Universe,
    },
    Bound(Term),
}

impl UnifyValue for Value {
    type Error = NoError;

    fn unify_values(a: &Value, b: &Value) -> Result<Value, NoError> {
        Ok(match (*a, *b) {
            (
                Value::Unbound { id, least, universe },
                Value::Unbound { id: other, least: rival, universe: outer },
            ) => {
                let (id, least) = if id < other { (id, least) } else { (other, rival) };
                Value::Unbound { id, least, universe: universe.min(outer) }
            }
            (Value::Bound(term), _) | (_, Value::Bound(term)) => Value::Bound(term),
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Key(u32);

impl UnifyKey for Key {
    type Value = Value;

    fn index(&self) -> u32 {
        self.0
    }

    fn from_index(index: u32) -> Key {
        Key(index)
    }

    fn tag() -> &'static str {
        "Var"
    }
}

/// The variables of the host and of every query being solved, in one table with one undo log.
#[derive(Default)]
pub(super) struct Table {
    // Reading compresses paths, which callers should not have to know.
    classes: RefCell<InPlaceUnificationTable<Key>>,
    /// Where the innermost query's variables start. Ids count from here, so the variables of a
    /// canonical goal need no renaming.
    base: u32,
    /// The variables that have ceased to stand for an unbound class, in order.
    pub changed: Vec<VarId>,
}

pub(super) struct TableSnapshot {
    classes: ena::unify::Snapshot<InPlace<Key>>,
    base: u32,
    changed: usize,
}

impl Table {
    fn key(&self, var: VarId) -> Key {
        Key(self.base + var.index() as u32)
    }

    pub(super) fn next_id(&self) -> VarId {
        VarId::new(self.classes.borrow().len() - self.base as usize)
    }

    /// Adds the variable `term`, whose id is [`Table::next_id`].
    pub(super) fn add(&mut self, term: Term, universe: Universe) {
        let id = self.next_id();
        self.classes.get_mut().new_key(Value::Unbound { id, least: term, universe });
    }

    #[inline]
    pub(super) fn value(&self, var: VarId) -> Value {
        self.classes.borrow_mut().inlined_probe_value(self.key(var))
    }

    /// The value of a variable, or the variable that stands for its class.
    pub(super) fn term(&self, var: VarId) -> Term {
        match self.value(var) {
            Value::Unbound { least: term, .. } | Value::Bound(term) => term,
        }
    }

    /// Binds a class, named by its least variable.
    pub(super) fn bind(&mut self, var: VarId, term: Term) {
        let key = self.key(var);
        self.classes.get_mut().union_value(key, Value::Bound(term));
        self.changed.push(var);
    }

    /// Joins two unbound classes, named by their least variables.
    pub(super) fn union(&mut self, a: VarId, b: VarId) {
        let keys = (self.key(a), self.key(b));
        self.classes.get_mut().union(keys.0, keys.1);
        self.changed.push(a.max(b));
    }

    /// Hides all variables, until a snapshot taken before is rolled back.
    pub(super) fn start_afresh(&mut self) {
        self.base = self.classes.get_mut().len() as u32;
    }

    #[inline]
    pub(super) fn snapshot(&mut self) -> TableSnapshot {
        TableSnapshot {
            classes: self.classes.get_mut().snapshot(),
            base: self.base,
            changed: self.changed.len(),
        }
    }

    #[inline]
    pub(super) fn rollback_to(&mut self, snapshot: TableSnapshot) {
        self.classes.get_mut().rollback_to(snapshot.classes);
        self.base = snapshot.base;
        self.changed.truncate(snapshot.changed);
    }

    pub(super) fn commit(&mut self, snapshot: TableSnapshot) {
        self.classes.get_mut().commit(snapshot.classes);
    }
}
