//! Goals with chalk's connectives, over lazuli's predicates.

use lazuli::{Head, Mode, ParamIndex, Predicate, Program, Term, Ty, VarKind};

/// A formula. Its terms speak of its variables as generic parameters.
#[derive(Clone, Debug, PartialEq)]
pub enum Goal {
    /// The predicate holds.
    Holds(Predicate),
    /// The projection is not rigid, and normalizes to the type.
    Normalizes(Ty, Ty),
    /// Each goal holds.
    All(Vec<Goal>),
    /// The goal holds whatever the variables are.
    ForAll(Vec<Var>, Box<Goal>),
    /// The goal holds for some value of the variables.
    Exists(Vec<Var>, Box<Goal>),
    /// The goal holds, given the assumptions.
    Implies(Assumptions, Box<Goal>),
    /// The goal fails, whatever the variables of the `ForAll`s around it are.
    Not(Box<Goal>),
    /// Something of chalk's, named here, that has no counterpart. It is ambiguous.
    Unsupported(&'static str),
}

/// What the `if` of a goal assumes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Assumptions {
    /// Where-clauses. `WellFormed(T)` stands for those of the type `T`.
    pub clauses: Vec<Predicate>,
    /// The mode to change to: chalk's `Reveal` and `Compatible`.
    pub mode: Option<Mode>,
}

/// A variable of a quantifier. No two of one goal have the same index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Var {
    /// The generic parameter that stands for it.
    pub index: ParamIndex,
    /// What it ranges over.
    pub kind: VarKind,
}

impl Var {
    /// The generic parameter that stands for it.
    pub fn term(self, program: &Program) -> Term {
        program.mk(Head::Param(self.kind.sort(), self.index), &[])
    }
}

impl Goal {
    pub(crate) const CUSTOM_CLAUSE: &str = "a custom clause";
    pub(crate) const CONDITIONAL_HYPOTHESIS: &str = "a hypothesis with conditions";
    pub(crate) const OTHER_HYPOTHESIS: &str = "a hypothesis that is no where-clause";
    pub(crate) const FROM_ENV: &str = "FromEnv as a goal";
    pub(crate) const MODE: &str = "a mode as a goal";

    /// chalk's `WellFormed(T: Trait)`: the bound holds, and so do the trait's where-clauses.
    pub(crate) fn well_formed_bound(program: &Program, bound: Predicate) -> Goal {
        Goal::all([bound, program.mk_well_formed(bound)])
    }

    /// The goal that each of `predicates` holds.
    pub fn all(predicates: impl IntoIterator<Item = Predicate>) -> Goal {
        Goal::All(predicates.into_iter().map(Goal::Holds).collect())
    }

    /// The first thing in the goal that has no counterpart.
    pub fn unsupported(&self) -> Option<&'static str> {
        match self {
            Goal::Holds(_) | Goal::Normalizes(..) => None,
            Goal::All(parts) => parts.iter().find_map(Goal::unsupported),
            Goal::ForAll(_, inner) | Goal::Exists(_, inner) => inner.unsupported(),
            Goal::Implies(_, inner) | Goal::Not(inner) => inner.unsupported(),
            Goal::Unsupported(what) => Some(what),
        }
    }
}
