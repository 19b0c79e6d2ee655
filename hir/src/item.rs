//! What is known of an item, in any crate, beyond its declaration in the IR.

use lazuli_ir::{AliasId, CrateId, DefId, Name, ParamIndex, Relocation, Span};
use serde::{Deserialize, Serialize};

/// The facts about an item that name look-up, privacy and the checks need.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Item {
    /// What it is.
    pub kind: ItemKind,
    /// Its name; a crate's root module has the crate's. Empty if it has none.
    pub name: Name,
    /// The crate that declares it.
    pub krate: CrateId,
    /// The module, trait, impl or enum that it is in, or the item that an opaque type, anonymous
    /// const or constructor belongs to. `None` for a crate's root.
    pub parent: Option<DefId>,
    /// The nearest module around it.
    pub module: DefId,
    /// Who may name it.
    pub visibility: Visibility,
    /// Its attributes and qualifiers.
    pub attrs: Attrs,
    /// The feature that `#[unstable]` puts it behind.
    pub unstable: Option<Name>,
    /// The written items of a trait or impl, or the variants of an enum, in order.
    pub members: Vec<Member>,
    /// Who may use each field of a struct or union.
    pub field_visibility: Vec<Visibility>,
    /// The `#[may_dangle]` parameters of an impl.
    pub may_dangle: Vec<ParamIndex>,
    /// The positions in a call at which a function's const arguments may be written instead, as
    /// those of the SIMD intrinsics may.
    pub legacy_const_args: Vec<usize>,
    /// The opaque types that are written in it, outermost first. An `async fn`'s first is its future.
    /// In a trait's method they are projections.
    pub opaques: Vec<AliasId>,
    /// The other opaque types that its body may define: those of type aliases and associated
    /// types, and in a provided method the defaults of its `opaques`.
    pub defines: Vec<AliasId>,
}

/// What an item is. The comments name the [`DeclKind`](lazuli_ir::DeclKind) under the same id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum ItemKind {
    /// No declaration.
    Module,
    /// `Adt`
    Struct,
    /// `Adt`
    Union,
    /// `Adt`
    Enum,
    /// `Fn` for a tuple variant; otherwise no declaration.
    Variant,
    /// `Trait`
    Trait,
    /// `Trait`
    TraitAlias,
    /// A free `Alias`.
    TypeAlias,
    /// `Adt`
    ForeignType,
    /// `Fn`
    Fn,
    /// A free const `Alias`.
    Const,
    /// `Static`
    Static,
    /// `Impl`
    Impl,
    /// `Alias`: a projection in a trait, free in an impl.
    AssocType,
    /// `Fn`
    AssocFn,
    /// A const `Alias`: a projection in a trait, free in an impl.
    AssocConst,
    /// No declaration.
    Macro,
    /// The `Fn` that constructs a tuple struct.
    Constructor,
    /// The `Alias` for an `impl Trait` or the future of an `async fn`.
    Opaque,
    /// The free const `Alias` for an expression in a type, or for a discriminant. It has a body.
    AnonConst,
}

/// An item of a trait or impl, or a variant.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Member {
    /// Its name.
    pub name: Name,
    /// What it is.
    pub kind: ItemKind,
    /// Its id.
    pub def: DefId,
}

/// Who may name something.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Visibility {
    /// Everyone.
    Public,
    /// This module and those inside it.
    Restricted(DefId),
}

bitflags::bitflags! {
    /// The attributes and qualifiers that bear on type checking.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
    pub struct Attrs: u32 {
        /// `const fn`
        const CONST = 1;
        /// Declared in an `extern` block.
        const FOREIGN = 1 << 1;
        /// A trait's const or type that has a default, even one that the IR cannot express.
        const HAS_DEFAULT = 1 << 2;
        /// `#[automatically_derived]`
        const DERIVED = 1 << 3;
        /// `#[non_exhaustive]`
        const NON_EXHAUSTIVE = 1 << 4;
        /// `#[doc(hidden)]`
        const HIDDEN = 1 << 5;
        /// `#[repr(C)]`
        const REPR_C = 1 << 6;
        /// `#[repr(packed)]`
        const REPR_PACKED = 1 << 7;
        /// `#[repr(transparent)]`
        const REPR_TRANSPARENT = 1 << 8;
        /// `#[repr(align(..))]`
        const REPR_ALIGN = 1 << 9;
        /// `#[repr(simd)]`
        const REPR_SIMD = 1 << 10;
        /// `#[rustc_promotable]`: a call with constant arguments may be promoted.
        const PROMOTABLE = 1 << 11;
        /// `#[rustc_deny_explicit_impl]`
        const DENY_EXPLICIT_IMPL = 1 << 12;
        /// `#[rustc_paren_sugar]`: the `Fn` traits.
        const PAREN_SUGAR = 1 << 13;
        /// `#[rustc_specialization_trait]`
        const SPECIALIZATION_TRAIT = 1 << 14;
        /// `#[rustc_allow_lifetime_dependent_specialization]`, or its older name.
        const SPECIALIZATION_MARKER = 1 << 15;
        /// Before edition 2021, method calls on arrays ignore this trait.
        const SKIP_ARRAY_DISPATCH = 1 << 16;
        /// Before edition 2024, method calls on boxed slices ignore this trait.
        const SKIP_BOXED_SLICE_DISPATCH = 1 << 17;
        /// `#[rustc_has_incoherent_inherent_impls]`
        const INCOHERENT_IMPLS = 1 << 18;
        /// `#[target_feature]`
        const TARGET_FEATURE = 1 << 19;
        /// A type alias under `checked_type_aliases`: its uses are free aliases, and its bounds count.
        const LAZY_ALIAS = 1 << 20;
        /// `#[rustc_intrinsic]`
        const INTRINSIC = 1 << 21;
        /// An opaque type that is the future of an `async fn`.
        const ASYNC = 1 << 22;
        /// `#[thread_local]`
        const THREAD_LOCAL = 1 << 23;
        /// An impl that a macro or a derive wrote.
        const EXPANDED = 1 << 24;
        /// A parameter's bound or a where-clause names something that is not a trait.
        const BROKEN_BOUND = 1 << 25;
        /// Another crate's const whose value has no destructor and no interior mutability.
        const INERT = 1 << 26;
        /// `impl(crate) trait`, or narrower: no other crate may implement it.
        const SEALED = 1 << 27;
    }
}

impl Item {
    /// The members with this name: at most one type and one value, in a valid program.
    pub fn members_named<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a Member> {
        self.members.iter().filter(move |member| member.name == name)
    }

    /// Passes each declaration id through `relocation`.
    pub fn relocate(&mut self, relocation: &mut impl Relocation) {
        let visibilities = self.field_visibility.iter_mut().chain([&mut self.visibility]);
        let restrictions = visibilities.filter_map(|visibility| match visibility {
            Visibility::Public => None,
            Visibility::Restricted(module) => Some(module),
        });
        let aliases = self.opaques.iter_mut().chain(&mut self.defines).map(|alias| &mut alias.0);
        let members = self.members.iter_mut().map(|member| &mut member.def);
        let around = self.parent.iter_mut().chain([&mut self.module]);
        for id in restrictions.chain(aliases).chain(members).chain(around) {
            *id = relocation.def(*id);
        }
    }
}

impl ItemKind {
    /// Whether this is an item of a trait or impl.
    pub fn is_associated(self) -> bool {
        matches!(self, ItemKind::AssocType | ItemKind::AssocFn | ItemKind::AssocConst)
    }

    /// What rustc calls this kind of item.
    pub fn describe(self) -> &'static str {
        match self {
            ItemKind::Module => "module",
            ItemKind::Struct => "struct",
            ItemKind::Union => "union",
            ItemKind::Enum => "enum",
            ItemKind::Variant => "variant",
            ItemKind::Trait => "trait",
            ItemKind::TraitAlias => "trait alias",
            ItemKind::TypeAlias => "type alias",
            ItemKind::ForeignType => "foreign type",
            ItemKind::Fn => "function",
            ItemKind::Const | ItemKind::AnonConst => "constant",
            ItemKind::Static => "static",
            ItemKind::Impl => "implementation",
            ItemKind::AssocType => "associated type",
            ItemKind::AssocFn => "associated function",
            ItemKind::AssocConst => "associated constant",
            ItemKind::Macro => "macro",
            ItemKind::Constructor => "tuple struct",
            ItemKind::Opaque => "opaque type",
        }
    }
}

/// Where the parts of a local item are written. A part that it lacks has [`Span::NONE`].
///
/// The header, the parameters, the clauses and the fields have their spans in the IR.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Written {
    /// All of it, without attributes.
    pub whole: Span,
    /// Its name.
    pub name: Span,
    /// `<..>`, or the empty span where that would be.
    pub generics: Span,
    /// `where ..`
    pub where_clause: Span,
    /// The trait that an impl implements.
    pub trait_ref: Span,
    /// An impl's self type, an alias's value, or the type of a const or static.
    pub ty: Span,
    /// A function's body or a const's value.
    pub value: Span,
    /// The type of each of a function's parameters; all of `&self`.
    pub inputs: Vec<Span>,
    /// A function's return type, or the empty span where that would be.
    pub output: Span,
    /// Each type and const that is written in it outside its body, inner ones before those around
    /// them. The types in an opaque type's bounds belong to the opaque type.
    pub terms: Vec<WrittenTerm>,
    /// The spans of its clauses that are written under a `for<..>`, even one that they do not use.
    pub quantified: Vec<Span>,
    /// The anonymous const of a variant's `= ..`.
    pub discriminant: Option<AliasId>,
}

/// A type or const, where it is written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WrittenTerm {
    /// What it means. The variables of any `for<..>` around it are placeholders.
    pub term: lazuli_ir::Term,
    /// Where it is.
    pub span: Span,
}
