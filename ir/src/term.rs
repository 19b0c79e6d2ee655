//! Handles to interned terms. Two handles from one program are equal just if their terms are.

use crate::flags::Flags;
use crate::head::Scalar;

/// A type, region, const or predicate, or a list of them.
///
/// Ids depend on the order of interning, so their order means nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Term(u32);

impl Term {
    pub(crate) const INDEX_BITS: u32 = 28;

    /// An id with this number, for a host that stores terms under numbers of its own.
    #[inline]
    pub const fn new(index: usize) -> Term {
        Term(index as u32)
    }

    #[inline]
    pub(crate) fn with_hints(index: usize, flags: Flags) -> Term {
        assert!(index >> Term::INDEX_BITS == 0, "a program has room for 2^28 terms");
        Term(index as u32 | flags.hints() << Term::INDEX_BITS)
    }

    /// The number of this id.
    #[inline]
    pub const fn index(self) -> usize {
        (self.0 & ((1 << Term::INDEX_BITS) - 1)) as usize
    }

    /// False if the id alone shows that none of `flags` occurs in the term.
    #[inline]
    pub const fn may_have(self, flags: Flags) -> bool {
        Sieve::new(flags).passes(self)
    }
}

/// [`Term::may_have`], made ready for a walk.
#[derive(Clone, Copy)]
pub(crate) struct Sieve(u32);

impl Sieve {
    #[inline]
    pub(crate) const fn new(flags: Flags) -> Sieve {
        Sieve(if Flags::HINTED.contains(flags) { flags.hints() << Term::INDEX_BITS } else { 1 })
    }

    #[inline]
    pub(crate) const fn passes(self, term: Term) -> bool {
        (term.0 | 1) & self.0 != 0
    }
}

/// A short list of terms, such as the arguments of a declaration.
pub type Terms = smallvec::SmallVec<Term, 8>;

/// A [`Term`], or one of its typed forms.
pub trait Interned: Copy {
    /// Forgets which sort of term this is.
    fn term(self) -> Term;
    /// Takes `term` to be of this sort.
    fn from_term(term: Term) -> Self;
}

impl Interned for Term {
    #[inline]
    fn term(self) -> Term {
        self
    }

    #[inline]
    fn from_term(term: Term) -> Term {
        term
    }
}

macro_rules! typed_terms {
    ($($(#[$doc:meta])* $name:ident $cast:ident)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        pub struct $name(Term);

        impl $name {
            /// Forgets which sort of term this is.
            #[inline]
            pub const fn term(self) -> Term {
                self.0
            }
        }

        impl Term {
            #[doc = concat!("Takes this term to be a [`", stringify!($name), "`].")]
            #[inline]
            pub const fn $cast(self) -> $name {
                $name(self)
            }
        }

        impl Interned for $name {
            #[inline]
            fn term(self) -> Term {
                self.0
            }

            #[inline]
            fn from_term(term: Term) -> Self {
                Self(term)
            }
        }

        impl From<$name> for Term {
            #[inline]
            fn from(typed: $name) -> Term {
                typed.0
            }
        }
    )*};
}

typed_terms! {
    /// A type. See [`Program::kind`](crate::Program::kind).
    Ty as_ty
    /// A lifetime. See [`Program::region_kind`](crate::Program::region_kind).
    Region as_region
    /// A const in a type. See [`Program::const_kind`](crate::Program::const_kind).
    Const as_const
    /// Something to prove or assume. See [`Program::predicate_kind`](crate::Program::predicate_kind).
    Predicate as_predicate
    /// A trait with its arguments, `Self` first. It is also the predicate that the trait holds.
    TraitRef as_trait_ref
    /// An interned list of terms. See [`Program::args`](crate::Program::args).
    List as_list
    /// The assumptions and the typing mode under which goals are solved.
    Env as_env
}

impl From<TraitRef> for Predicate {
    fn from(trait_ref: TraitRef) -> Predicate {
        Predicate(trait_ref.0)
    }
}

/// The terms that every program interns first, in this order after the scalars.
const fn common(position: usize) -> Term {
    Term::new(Scalar::ALL.len() + position)
}

impl Ty {
    /// `bool`
    pub const BOOL: Ty = Ty::scalar(Scalar::Bool);
    /// `char`
    pub const CHAR: Ty = Ty::scalar(Scalar::Char);
    /// `u8`
    pub const U8: Ty = Ty::scalar(Scalar::U8);
    /// `i32`
    pub const I32: Ty = Ty::scalar(Scalar::I32);
    /// `usize`
    pub const USIZE: Ty = Ty::scalar(Scalar::Usize);
    /// `isize`
    pub const ISIZE: Ty = Ty::scalar(Scalar::Isize);
    /// `f64`
    pub const F64: Ty = Ty::scalar(Scalar::F64);
    /// `str`
    pub const STR: Ty = Ty(common(0));
    /// `!`
    pub const NEVER: Ty = Ty(common(1));
    /// `()`
    pub const UNIT: Ty = Ty(common(2));
    /// Stands for a type whose error has been reported. It relates to everything.
    pub const ERROR: Ty = Ty(common(3));
    /// The self type in the bounds of a `dyn` type.
    pub const DYN_SELF: Ty = Ty(common(4));

    /// A number type, `bool` or `char`.
    pub const fn scalar(scalar: Scalar) -> Ty {
        Ty(Term::new(scalar as usize))
    }
}

impl Region {
    /// `'static`
    pub const STATIC: Region = Region(common(5));
    /// A free region whose identity does not matter to the host.
    pub const ERASED: Region = Region(common(6));
    /// Stands for a region whose error has been reported.
    pub const ERROR: Region = Region(common(7));
}

impl Const {
    /// Stands for a const whose error has been reported.
    pub const ERROR: Const = Const(common(8));
}

impl List {
    /// The list of no terms.
    pub const EMPTY: List = List(common(9));
}

impl Env {
    /// No assumptions, in [`Mode::Analysis`](crate::Mode::Analysis).
    pub const EMPTY: Env = Env(common(10));
    /// No assumptions, in [`Mode::PostAnalysis`](crate::Mode::PostAnalysis): for monomorphic code.
    pub const MONOMORPHIC: Env = Env(common(11));
}
