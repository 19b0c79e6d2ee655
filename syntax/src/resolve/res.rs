//! What names resolve to, and what the resolver needs of other crates.

use lazuli_hir::Edition;
pub use lazuli_hir::{ItemKind, Visibility};
use lazuli_ir::DefId;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

/// One of the three kinds of name that do not clash with each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Namespace {
    /// Modules, types, traits and variants.
    Type,
    /// Functions, consts, statics and constructors.
    Value,
    /// Macros.
    Macro,
}

impl Namespace {
    /// All three.
    pub const ALL: [Self; 3] = [Self::Type, Self::Value, Self::Macro];
}

macro_rules! primitives {
    ($($variant:ident $name:literal)*) => {
        /// A type that is built into the language and has a name.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[allow(missing_docs)]
        pub enum Primitive { $($variant),* }

        impl Primitive {
            /// Its name, such as `u8`.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name),* }
            }

            /// The primitive type with this name.
            pub fn from_name(name: &str) -> Option<Self> {
                match name { $($name => Some(Self::$variant),)* _ => None }
            }
        }
    };
}

primitives! {
    Bool "bool" Char "char" Str "str"
    I8 "i8" I16 "i16" I32 "i32" I64 "i64" I128 "i128" Isize "isize"
    U8 "u8" U16 "u16" U32 "u32" U64 "u64" U128 "u128" Usize "usize"
    F16 "f16" F32 "f32" F64 "f64" F128 "f128"
}

/// What a name means. The constructor of a struct or variant is that item in [`Namespace::Value`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Res {
    /// An item.
    Def(ItemKind, DefId),
    /// A built-in type.
    Primitive(Primitive),
    /// Nothing, for a reason that has been reported.
    Error,
}

impl Res {
    /// The item, if it is one.
    pub fn def(self) -> Option<DefId> {
        match self {
            Self::Def(_, def) => Some(def),
            _ => None,
        }
    }

    /// The module or enum that a path can go on into.
    pub fn as_module(self) -> Option<DefId> {
        match self {
            Self::Def(ItemKind::Module | ItemKind::Enum, def) => Some(def),
            _ => None,
        }
    }

    pub(crate) fn is_trait(self) -> bool {
        matches!(self, Self::Def(ItemKind::Trait | ItemKind::TraitAlias, _))
    }

    pub(crate) fn description(self) -> &'static str {
        match self {
            Self::Def(kind, _) => kind.describe(),
            Self::Primitive(_) => "builtin type",
            Self::Error => "unresolved item",
        }
    }
}

/// A name in a module or enum.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Export {
    /// The name. That of a trait imported `as _` starts with `_#`.
    pub name: SmolStr,
    /// Its namespace.
    pub namespace: Namespace,
    /// What it means.
    pub res: Res,
    /// Where it may be used.
    pub visibility: Visibility,
}

/// The definition of another crate's macro.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum MacroSource {
    /// One of the standard library's, by name. This crate has its own expansions for those.
    Standard(SmolStr),
    /// A `macro_rules!`.
    Rules {
        /// The root module of its crate.
        krate: DefId,
        /// The edition of its crate.
        edition: Edition,
        /// What stands between its outer braces.
        text: String,
    },
}

/// The crates that were resolved before this one.
pub trait Upstream: Send + Sync {
    /// What a name means in one of their modules or enums.
    fn lookup(&self, module: DefId, name: &str, namespace: Namespace) -> Option<(Res, Visibility)>;

    /// All names in one of their modules or enums.
    fn bindings(&self, module: DefId) -> Vec<Export>;

    /// The definition of one of their macros.
    fn macro_source(&self, def: DefId) -> Option<MacroSource>;

    /// The root module of the only crate with this name, whether or not it is a direct dependency.
    fn crate_named(&self, name: &str) -> Option<DefId>;
}

/// No other crates, not even `core`.
impl Upstream for () {
    fn lookup(&self, _: DefId, _: &str, _: Namespace) -> Option<(Res, Visibility)> {
        None
    }

    fn bindings(&self, _: DefId) -> Vec<Export> {
        Vec::new()
    }

    fn macro_source(&self, _: DefId) -> Option<MacroSource> {
        None
    }

    fn crate_named(&self, _: &str) -> Option<DefId> {
        None
    }
}
