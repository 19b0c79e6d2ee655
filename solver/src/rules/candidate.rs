//! What rules work on, and what they give.

use lazuli_ir::*;
use smallvec::SmallVec;

use crate::answer::{Certainty, NoSolution};
use crate::response::Response;

/// Something that might prove a goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    /// An impl.
    Impl(ImplId),
    /// A where-clause of the environment, or what follows from one.
    Assumption(Predicate),
    /// A bound declared on the rigid alias that is the self type.
    AliasBound(Predicate),
    /// A bound of the `dyn` type that is the self type.
    Dyn(Predicate),
    /// A rule of the language.
    Builtin(Builtin),
    /// In coherence, an impl that another crate could add.
    Unknowable,
}

/// A rule of the language.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Builtin {
    /// A type is `Sized` if its last field is.
    Sized,
    /// Tuples, closures and functions are `Copy` and `Clone` if their parts are.
    CopyClone,
    /// A type has an auto trait if its parts do.
    AutoTrait,
    /// Functions and closures have the `Fn` traits.
    Callable,
    /// Those that return a future have the `AsyncFn` traits.
    AsyncCallable,
    /// An `async` block is a `Future`.
    Future,
    /// Each type is a `Pointee`.
    Pointee,
    /// Each type has a `DiscriminantKind`.
    Discriminant,
    /// A trait such as `Tuple` or `MetaSized`, which the type's head settles.
    Marker,
    /// An array, a struct or a sized type unsizes.
    Unsize,
    /// A `dyn` type unsizes to one with this supertrait of its principal, or with none.
    Upcast(Option<Predicate>),
    /// A trait alias holds if its bounds do.
    TraitAlias,
    /// A free alias, an opaque type or a const expression is replaced by its value.
    Alias,
    /// An assumption hides the impls and gives the alias no value, so it stands for itself.
    Rigid,
    /// The goal waits for aliases in it to be normalized.
    Normalize,
    /// A goal about no trait, such as well-formedness or subtyping, is taken apart.
    Structural,
}

/// A trait to prove, or one of its associated items to normalize.
#[derive(Clone, Copy)]
pub(crate) struct Goal<'s> {
    pub trait_id: TraitId,
    /// The trait's arguments, normalized.
    pub args: &'s [Term],
    pub alias: Option<(AliasId, Term)>,
    /// The trait is looked at only to learn where an alias's value comes from.
    pub is_for_alias: bool,
}

impl Goal<'_> {
    pub(crate) fn self_ty(&self) -> Ty {
        self.args[0].as_ty()
    }
}

/// How a source matches a goal, provided that the goals it emitted hold.
pub(crate) struct Match {
    pub certainty: Certainty,
    /// The alias's value, not yet normalized.
    pub value: Option<Term>,
    /// An impl's arguments.
    pub args: Terms,
}

pub(crate) type Matched = Result<Match, NoSolution>;

impl Match {
    pub(crate) fn holds() -> Matched {
        Match::with(Certainty::Yes)
    }

    pub(crate) fn with(certainty: Certainty) -> Matched {
        Ok(Match { certainty, value: None, args: Terms::new() })
    }

    pub(super) fn value(value: impl Interned) -> Matched {
        Ok(Match { certainty: Certainty::Yes, value: Some(value.term()), args: Terms::new() })
    }

    /// The alias stands for itself.
    pub(super) fn rigid(program: &Program, alias: Term) -> Matched {
        Match::value(
            program.mk(program.head(alias).with_rigidity(Rigidity::Rigid), program.args(alias)),
        )
    }
}

/// A source that was tried and was not No.
#[derive(Clone, Copy)]
pub(crate) struct Candidate {
    pub source: Source,
    pub response: Response,
}

pub(crate) type Sources = SmallVec<Source, 4>;
pub(crate) type Candidates = SmallVec<Candidate, 2>;

impl Source {
    /// Whether this is something assumed, rather than something defined.
    pub fn is_assumed(self) -> bool {
        matches!(self, Source::Assumption(_) | Source::AliasBound(_))
    }
}

/// Keeps the candidates that pass `test`, if there are any. Returns whether there were.
pub(super) fn retain_if_any(
    candidates: &mut Candidates,
    test: impl Fn(&Candidate) -> bool,
) -> bool {
    let has_any = candidates.iter().any(&test);
    if has_any {
        candidates.retain(|candidate| test(candidate));
    }
    has_any
}
