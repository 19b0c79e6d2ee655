//! Canonical goals and their answers: what the search graph and the cache hold.

use std::hash::BuildHasher;

use lazuli_ir::{Env, List, Term};
use rustc_hash::FxBuildHasher;

use crate::answer::{Certainty, NoSolution};
use crate::search::{SearchGoal, SearchResult};

/// A goal that is free of any inference table.
///
/// Its type and const variables are numbered from 0 by first appearance, and so are its
/// placeholders and region variables, which are all placeholders of the root universe.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Query {
    pub env: Env,
    /// A predicate to prove, or an untried alias to normalize.
    pub goal: Term,
}

impl SearchGoal for Query {
    /// Terms that were made together are asked together.
    #[inline]
    fn place(self) -> u32 {
        let (run, offset) = (self.goal.index() / 16, self.goal.index() % 16);
        (FxBuildHasher.hash_one((self.env, run)) as u32).wrapping_add(offset as u32)
    }
}

/// What solving a [`Query`] found out, in terms of the query's variables and of existential ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Response {
    pub certainty: Certainty,
    /// A value for each of the query's variables, or empty if none was bound.
    pub values: List,
    /// Outlives predicates, and equations of opaque types with their hidden types.
    pub constraints: List,
    /// What the alias normalizes to.
    pub result: Option<Term>,
    /// Goals on which `result` still depends. The caller retries them once it has used the result.
    pub nested: List,
}

pub(crate) type QueryResult = Result<Response, NoSolution>;

impl Response {
    pub(crate) const YES: Response = Response::bare(Certainty::Yes);

    /// An answer that says nothing more.
    pub(crate) const fn bare(certainty: Certainty) -> Response {
        let none = List::EMPTY;
        Response { certainty, values: none, constraints: none, result: None, nested: none }
    }

    pub(crate) fn without_constraints(self) -> Response {
        Response { constraints: List::EMPTY, ..self }
    }

    /// Whether this is Yes with no bindings and no goals left, though maybe with constraints.
    pub(crate) fn holds_modulo_regions(self) -> bool {
        self.certainty == Certainty::Yes && self.values == List::EMPTY && self.nested == List::EMPTY
    }

    pub(crate) fn is_unconditional(self) -> bool {
        self.holds_modulo_regions() && self.constraints == List::EMPTY
    }
}

impl SearchResult for QueryResult {
    const HOLDS: Self = Ok(Response::YES);
    const OVERFLOW: Self = Ok(Response::bare(Certainty::OVERFLOW));

    fn is_final(self) -> bool {
        // A cycle starts from the weakest assumption, so what fails under it fails under any other.
        self.ok()
            .is_none_or(|it| it.certainty != Certainty::Yes && it == Response::bare(it.certainty))
    }
}
