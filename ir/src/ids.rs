//! Typed indices.

macro_rules! index_type {
    ($($(#[$doc:meta])* $name:ident($raw:ty))*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        pub struct $name($raw);

        impl $name {
            /// The id with this number.
            #[inline]
            pub const fn new(index: usize) -> Self {
                Self(index as $raw)
            }

            /// The number of this id.
            #[inline]
            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}
pub(crate) use index_type;

index_type! {
    /// Any declaration.
    DefId(u32)
    /// A crate, numbered by the host. Coherence tells local declarations from foreign ones by it.
    CrateId(u16)
    /// A generic parameter, by its position: the parameters of a declaration's parents come first.
    ParamIndex(u32)
    /// An inference variable.
    VarId(u32)
    /// A variable of one binder, or the placeholder that stands for it.
    BoundVar(u16)
    /// How many binders lie between a bound variable and its own.
    BinderDepth(u16)
    /// A set of nameable placeholders. Each universe can name those of all before it.
    Universe(u32)
}

impl Universe {
    /// The universe of generic parameters and `'static`.
    pub const ROOT: Universe = Universe(0);

    /// The universe after this one.
    pub fn next(self) -> Universe {
        Universe(self.0 + 1)
    }
}

macro_rules! def_ids {
    ($($(#[$doc:meta])* $name:ident)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        pub struct $name(pub DefId);

        impl From<$name> for DefId {
            #[inline]
            fn from(id: $name) -> DefId {
                id.0
            }
        }
    )*};
}

def_ids! {
    /// A struct, enum, union or extern type.
    AdtId
    /// A trait or trait alias.
    TraitId
    /// A trait impl or an inherent impl.
    ImplId
    /// Something that stands for a type or a const: see [`AliasKind`](crate::AliasKind).
    AliasId
    /// A function, a method, or the constructor of a tuple struct or variant.
    FnId
    /// A closure or an `async` block.
    ClosureId
}
