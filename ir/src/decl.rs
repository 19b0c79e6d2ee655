//! Declarations: all that the solver knows of a program's items.
//!
//! Terms in a declaration speak of its generic parameters by position, and their aliases are untried.

use crate::head::{FnHeader, Mutability, Sort, plain_data};
use crate::ids::*;
use crate::span::Span;
use crate::term::{Predicate, Term, TraitRef, Ty};

/// The name of a declaration, a parameter or a field.
pub type Name = smol_str::SmolStr;

macro_rules! records {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        $item
    )*};
}

records! {
    /// An item.
    pub struct Decl {
        /// Its name; empty for an impl, a closure or an anonymous alias.
        pub name: Name,
        /// Its header.
        pub span: Span,
        /// The crate that declares it.
        pub krate: CrateId,
        /// The item whose generic parameters and clauses it inherits.
        pub parent: Option<DefId>,
        /// Its own generic parameters, numbered on from its parents'. A trait's first is `Self`.
        pub params: Vec<Param>,
        /// Its own where-clauses, with implicit `Sized` bounds, a trait's supertraits and the types
        /// of const parameters. `MetaSized` bounds, `Self: Trait` and inferred outlives bounds are left out.
        pub clauses: Vec<Clause>,
        /// Its role in the language, if the solver has rules for it.
        pub lang: Option<Lang>,
        /// What it is.
        pub kind: DeclKind,
    }

    /// What a declaration is.
    #[allow(missing_docs)]
    pub enum DeclKind {
        Adt(AdtDecl),
        Trait(TraitDecl),
        Impl(ImplDecl),
        Alias(AliasDecl),
        Fn(FnDecl),
        Static(Ty, Mutability),
        /// Nothing but generics and clauses: a closure, or the `for<T: Bound>` of a goal.
        Scope,
    }

    /// A generic parameter.
    pub struct Param {
        /// Its name, with the `'` of a lifetime. An elided lifetime is `'_`.
        pub name: Name,
        /// Where it is declared.
        pub span: Span,
        /// What it stands for.
        pub kind: ParamKind,
        /// The argument to use where none is written.
        pub default: Option<Term>,
        /// Its variance in an ADT, where that is not to be inferred from the fields.
        pub variance: Option<Variance>,
    }

    /// A struct, enum, union or extern type.
    #[derive(Default)]
    pub struct AdtDecl {
        /// Which of those it is.
        pub kind: AdtKind,
        /// An enum's variants, or the only variant of a struct or union.
        pub variants: Vec<Variant>,
        /// The integer type of an enum's discriminant, if it is not `isize`.
        pub repr: Option<Ty>,
        /// `#[fundamental]`
        pub is_fundamental: bool,
    }

    /// A variant of an enum, or the body of a struct or union.
    #[derive(Default)]
    pub struct Variant {
        /// Its name.
        pub name: Name,
        /// Where it is declared.
        pub span: Span,
        /// How it is written.
        pub shape: Shape,
        /// Its fields, in order.
        pub fields: Vec<Field>,
    }

    /// A field.
    pub struct Field {
        /// Its name, or its position in digits.
        pub name: Name,
        /// Where its type is written.
        pub span: Span,
        /// Its type.
        pub ty: Ty,
    }

    /// A trait or a trait alias.
    #[derive(Default)]
    pub struct TraitDecl {
        /// Its associated types, consts and functions, and the aliases that stand for `impl Trait`
        /// in the return types of those.
        pub items: Vec<DefId>,
        /// `auto trait`
        pub is_auto: bool,
        /// `unsafe trait`
        pub is_unsafe: bool,
        /// `trait A = B;`
        pub is_alias: bool,
        /// `#[marker]`: its impls may overlap.
        pub is_marker: bool,
        /// `#[rustc_coinductive]`: cycles hold, as they do for auto traits.
        pub is_coinductive: bool,
        /// `#[fundamental]`
        pub is_fundamental: bool,
        /// Whether it may be used as `dyn`, where that is not to be decided from its items.
        pub dyn_compatible: Option<bool>,
    }

    /// A trait impl or an inherent impl.
    pub struct ImplDecl {
        /// The type that it is for.
        pub self_ty: Ty,
        /// The trait that it implements.
        pub trait_ref: Option<TraitRef>,
        /// What it says about the trait.
        pub polarity: Polarity,
        /// Its associated types, consts and functions.
        pub items: Vec<ImplItem>,
        /// `unsafe impl`
        pub is_unsafe: bool,
        /// `default impl`: it supplies items to specializing impls, but does not implement the trait.
        pub is_default: bool,
        /// Its crate enables specialization.
        pub may_specialize: bool,
        /// `#[diagnostic::do_not_recommend]`: errors do not blame its where-clauses.
        pub do_not_recommend: bool,
    }

    /// A type or const that stands for another.
    pub struct AliasDecl {
        /// How it normalizes.
        pub kind: AliasKind,
        /// The type of a const; `None` for a type.
        pub const_ty: Option<Ty>,
        /// What holds of it wherever it is well-formed, as predicates about the alias itself.
        pub bounds: Vec<Clause>,
        /// Its value, or an associated item's default. Where a free const or an opaque type has
        /// none, the solver asks its host.
        pub value: Option<Term>,
    }

    /// How an alias normalizes.
    pub enum AliasKind {
        /// An associated type or const of this trait. Its arguments start with the trait's.
        ///
        /// An `impl Trait` in a trait method's return type is one whose parent is the method.
        /// Impls have no item for it: the solver asks its host for the value.
        Projection(TraitId),
        /// An `impl Trait` type. Its parent is the item that it is written in, so its arguments
        /// are all of that item's, late-bound lifetimes included.
        Opaque {
            /// The lifetime parameters that the hidden type may not mention, and that relating ignores.
            uncaptured: Vec<ParamIndex>,
        },
        /// Always replaced by its value: a type alias, a const, or an item of an impl.
        Free,
    }

    /// A function, a method, or the constructor of a tuple struct or variant.
    pub struct FnDecl {
        /// Its safety and calling convention.
        pub header: FnHeader,
        /// The types of its parameters, `self` first.
        pub inputs: Vec<Ty>,
        /// Its return type; for an `async fn`, the future.
        pub output: Ty,
        /// Whether it takes `self`.
        pub has_self: bool,
        /// Whether it has a body. In a trait, that is the default.
        pub has_body: bool,
        /// `async fn`
        pub is_async: bool,
    }
}

plain_data! {
    /// What a generic parameter stands for.
    pub enum ParamKind {
        /// A type.
        Ty {
            /// Declared `?Sized`. The lazy strategy leaves such an argument untried.
            maybe_unsized: bool,
            /// Stands for an `impl Trait` in a function's arguments.
            synthetic: bool,
        },
        /// A lifetime.
        Region {
            /// Bound by the function's signature, and no argument of its item type.
            /// Such parameters come after all others.
            late_bound: bool,
        },
        /// A const of this type.
        Const(Ty),
    }

    /// A predicate that a declaration requires or promises.
    pub struct Clause {
        /// The predicate.
        pub predicate: Predicate,
        /// Where its bound is written.
        pub span: Span,
        /// Where it comes from.
        pub role: ClauseRole,
    }

    /// Where a clause comes from.
    pub enum ClauseRole {
        /// A bound or a where-clause.
        Written,
        /// A default `Sized` bound, the type of a const parameter, or an inferred bound.
        Implicit,
        /// In a trait, a bound on `Self` or a binding or bound inside one: it follows from the trait.
        Supertrait,
    }

    /// An item of an impl.
    pub struct ImplItem {
        /// A function, or a free alias whose parent is the impl.
        pub def: DefId,
        /// The trait's item that it defines.
        pub trait_item: Option<DefId>,
        /// `default`: a specializing impl may override it.
        pub is_default: bool,
    }

    /// How subtyping of an argument carries over to the whole type.
    #[allow(missing_docs)]
    pub enum Variance {
        Covariant,
        Invariant,
        Contravariant,
        Bivariant,
    }

    /// What an impl says about its trait.
    pub enum Polarity {
        /// It holds.
        Positive,
        /// `impl !Trait`: it never will.
        Negative,
        /// `#[rustc_reservation_impl]`: it does not, but coherence may not rely on that.
        Reservation,
    }

    /// Which keyword declares an ADT.
    #[allow(missing_docs)]
    #[derive(Default)]
    pub enum AdtKind {
        #[default]
        Struct,
        Enum,
        Union,
        Extern,
    }

    /// How a variant is written.
    #[derive(Default)]
    pub enum Shape {
        /// `V { a: A }`
        #[default]
        Named,
        /// `V(A)`, with the function that constructs it. That function's parent is the ADT.
        Tuple(FnId),
        /// `V`
        Unit,
    }

    /// An item that the solver has rules for.
    #[allow(missing_docs)]
    pub enum Lang {
        Sized, MetaSized, PointeeSized, Copy, Clone, Drop, Destruct, Unpin, Tuple, FnPtr, Unsize,
        CoerceUnsized, DispatchFromDyn, Deref, DerefTarget,
        Fn, FnMut, FnOnce, FnOnceOutput,
        AsyncFn, AsyncFnMut, AsyncFnOnce, AsyncFnOnceOutput, CallOnceFuture, CallRefFuture,
        Future, FutureOutput,
        Pointee, Metadata, DynMetadata, DiscriminantKind, Discriminant,
        PhantomData, UnsafeCell, ManuallyDrop, Box,
    }
}

impl Lang {
    pub(crate) const COUNT: usize = Lang::Box as usize + 1;
}

impl Decl {
    /// A declaration in crate 0, with no source, parent, parameters or clauses.
    pub fn new(name: impl Into<Name>, kind: DeclKind) -> Decl {
        let (span, krate) = (Span::NONE, CrateId::new(0));
        let (params, clauses) = (Vec::new(), Vec::new());
        Decl { name: name.into(), span, krate, parent: None, params, clauses, lang: None, kind }
    }
}

impl Param {
    /// A parameter with no source, default or declared variance.
    pub fn new(name: impl Into<Name>, kind: ParamKind) -> Param {
        Param { name: name.into(), span: Span::NONE, kind, default: None, variance: None }
    }

    /// Whether this is a lifetime that a function's signature binds.
    pub fn is_late_bound(&self) -> bool {
        self.kind == ParamKind::Region { late_bound: true }
    }
}

impl ParamKind {
    /// The sort of the parameter's arguments.
    pub fn sort(self) -> Sort {
        match self {
            ParamKind::Ty { .. } => Sort::Ty,
            ParamKind::Region { .. } => Sort::Region,
            ParamKind::Const(_) => Sort::Const,
        }
    }
}

impl Clause {
    /// A written clause with no source.
    pub fn new(predicate: impl Into<Predicate>) -> Clause {
        Clause { predicate: predicate.into(), span: Span::NONE, role: ClauseRole::Written }
    }
}

impl AdtDecl {
    /// The fields of all variants.
    pub fn fields(&self) -> impl DoubleEndedIterator<Item = &Field> {
        self.variants.iter().flat_map(|variant| &variant.fields)
    }

    /// A struct's last field, which alone may be unsized.
    pub fn tail(&self) -> Option<&Field> {
        self.fields().next_back().filter(|_| self.kind == AdtKind::Struct)
    }
}

impl ImplDecl {
    /// A positive, safe and final impl with no items.
    pub fn new(self_ty: Ty, trait_ref: Option<TraitRef>) -> ImplDecl {
        ImplDecl {
            self_ty,
            trait_ref,
            polarity: Polarity::Positive,
            items: Vec::new(),
            is_unsafe: false,
            is_default: false,
            may_specialize: false,
            do_not_recommend: false,
        }
    }

    /// This impl's definition of an item of the trait.
    pub fn item(&self, trait_item: impl Into<DefId>) -> Option<&ImplItem> {
        let trait_item = Some(trait_item.into());
        self.items.iter().find(|item| item.trait_item == trait_item)
    }
}

impl AliasDecl {
    /// Whether the alias is a type or a const.
    pub fn sort(&self) -> Sort {
        if self.const_ty.is_some() { Sort::Const } else { Sort::Ty }
    }
}

impl Variance {
    /// The variance of a position that has variance `inner` within one that has this variance.
    pub fn then(self, inner: Variance) -> Variance {
        use Variance::*;
        match (self, inner) {
            (Covariant, _) => inner,
            (Invariant | Bivariant, _) => self,
            (Contravariant, Covariant) => Contravariant,
            (Contravariant, Contravariant) => Covariant,
            (Contravariant, _) => inner,
        }
    }

    /// The variance of a parameter that is used with both variances.
    pub fn meet(self, other: Variance) -> Variance {
        match (self, other) {
            (Variance::Bivariant, only) | (only, Variance::Bivariant) => only,
            _ if self == other => self,
            _ => Variance::Invariant,
        }
    }
}
