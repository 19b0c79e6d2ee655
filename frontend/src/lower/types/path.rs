//! Paths in types: what their first segments name, and the type that all of them stand for.

use lazuli_hir::{Attrs, Diagnostic, Edition, ItemKind};
use lazuli_ir::{AdtId, AliasId, DefId, Scalar, Sort, Span, Term, Terms, TraitId, TraitRef, Ty};
use lazuli_syntax::SyntaxKind::*;
use lazuli_syntax::{Expected, Node, Res};
use smallvec::SmallVec;

use super::args::Omitted;
use crate::lower::cx::Cx;
use crate::lower::tree::Parts;

/// What the leading segments of a path name.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::lower) enum Root<'a> {
    /// A generic parameter, or a trait's `Self`.
    Param(Term),
    /// The `Self` of this impl, struct, enum or union.
    SelfTy(DefId),
    Item(ItemKind, DefId),
    Primitive(Ty),
    /// `<T>` or `<T as Trait>`
    Anchor(Node<'a>),
    /// Its error has been reported.
    Error,
}

/// A path that is resolved as far as names go.
pub(in crate::lower) struct TypePath<'a> {
    pub node: Node<'a>,
    pub segments: SmallVec<Node<'a>, 4>,
    pub root: Root<'a>,
    /// How many segments `root` stands for.
    pub consumed: usize,
}

impl<'a> Cx<'_, 'a> {
    pub(in crate::lower) fn resolve(&mut self, node: Node<'a>, expected: Expected) -> TypePath<'a> {
        let segments = node.segments();
        let (root, consumed) = match segments.first() {
            None => (Root::Error, 0),
            Some(&first) => match self.generic_root(first, segments.len() == 1, expected) {
                Some(root) => (root, 1),
                None => self.item_root(node, first, expected),
            },
        };
        let mut path = TypePath { node, segments, root, consumed };
        if let Root::Item(kind, def) = root {
            let is_variant = usize::from(kind == ItemKind::Variant);
            for &module in &path.segments[..consumed.saturating_sub(1 + is_variant)] {
                self.forbid_args(module, "module");
            }
            self.check_stability(def, node);
        } else if root == Root::Error {
            path.consumed = path.segments.len();
        }
        path
    }

    /// The root of a path that starts with `<`, `Self` or a generic parameter.
    fn generic_root(
        &mut self,
        first: Node<'a>,
        is_whole: bool,
        expected: Expected,
    ) -> Option<Root<'a>> {
        let start = first.elements().next()?;
        match start.kind() {
            TYPE_ANCHOR => return Some(Root::Anchor(start)),
            NAME_REF => {}
            _ => return None,
        }
        let name = start.text();
        let wants_value = is_whole
            && matches!(expected, Expected::Value | Expected::TupleStruct | Expected::UnitPattern);
        match self.param_named(name) {
            Some(param) if (self.program.head(param).sort() == Sort::Const) == wants_value => {
                Some(Root::Param(param))
            }
            _ if name == "Self" => Some(self.self_root(start, wants_value)),
            Some(param) => {
                // The parameter is in the other namespace, so an item may have its name.
                let namespace = if wants_value {
                    lazuli_syntax::Namespace::Value
                } else {
                    lazuli_syntax::Namespace::Type
                };
                self.lower
                    .krate
                    .lookup(self.scope, name, namespace)
                    .is_none()
                    .then_some(Root::Param(param))
            }
            None => None,
        }
    }

    fn self_root(&mut self, name: Node<'a>, wants_value: bool) -> Root<'a> {
        let owners = self.generics.levels().map(|level| level.owner);
        let found = owners.filter_map(|def| Some((self.lower.kind(def)?, def))).find(
            |(kind, _)| match kind {
                ItemKind::Struct | ItemKind::Enum | ItemKind::Union => !wants_value,
                kind => *kind == ItemKind::Impl,
            },
        );
        if let Some((_, def)) = found {
            return Root::SelfTy(def);
        }
        if !self.report_outer_param(name) {
            let (code, what) = if wants_value { ("E0425", "value") } else { ("E0411", "type") };
            let error =
                Diagnostic::error(name.span(), format!("cannot find {what} `Self` in this scope"))
                    .code(code);
            self.report(
                error.label("`Self` is only available in impls, traits, and type definitions"),
            );
        }
        Root::Error
    }

    fn item_root(
        &mut self,
        path: Node<'a>,
        first: Node<'a>,
        expected: Expected,
    ) -> (Root<'a>, usize) {
        if first
            .first_child()
            .is_some_and(|name| !first.has(COLON2) && self.report_outer_param(name))
        {
            return (Root::Error, 0);
        }
        let krate = self.lower.krate;
        let resolved = match self.is_goal() {
            true => krate.resolve_path_unchecked(self.scope, path, expected),
            false => krate.resolve_path(self.scope, path, expected),
        };
        let resolved = match resolved {
            Ok(resolved) => resolved,
            Err(error) => {
                self.report(*error);
                return (Root::Error, 0);
            }
        };
        let root = match resolved.res {
            Res::Def(kind, def) => Root::Item(kind, def),
            Res::Primitive(primitive) => {
                Root::Primitive(Scalar::from_name(primitive.name()).map_or(Ty::STR, Ty::scalar))
            }
            Res::Error => Root::Error,
        };
        (root, resolved.consumed)
    }

    /// Reports E0401 if `name` is a parameter, or the `Self`, of an item whose body this one is in.
    pub(super) fn report_outer_param(&mut self, name: Node<'a>) -> bool {
        let (krate, text) = (self.lower.krate, name.text());
        let outermost = self.generics.levels().last().and_then(|level| krate.item(level.owner));
        let mut inner = outermost.filter(|_| !self.is_goal());
        let in_body = |item: &&lazuli_syntax::Item| {
            item.kind != ItemKind::Module && item.parent != Some(item.module)
        };
        while let Some((item, owner)) =
            inner.filter(in_body).and_then(|item| Some((item, item.parent?)))
        {
            let generics = self.lower.generics(owner);
            let has_self = text == "Self" && generics.parent.is_some();
            let is_declared = has_self || generics.named(self.program, text).is_some();
            if is_declared
                && krate.lookup_here(item.scope, text, lazuli_syntax::Namespace::Type).is_none()
            {
                let what = if has_self { "`Self`" } else { "generic parameters" };
                self.error(name.span(), "E0401", format!("can't use {what} from outer item"));
                return true;
            }
            inner = generics.levels().last().and_then(|level| krate.item(level.owner));
        }
        false
    }

    pub(in crate::lower) fn check_stability(&mut self, def: DefId, node: Node<'a>) {
        let item = self.lower.item(def);
        if let Some(feature) = item.unstable.clone()
            && item.krate != self.lower.id
            && !self.is_goal()
            && !node.is_from_macro()
        {
            self.gate(&feature, node, &format!("use of unstable library feature `{feature}`"));
        }
    }

    pub(in crate::lower) fn resolve_trait(&mut self, path: Node<'a>) -> Option<TraitId> {
        let path = self.resolve(path, Expected::Trait);
        let found = match path.root {
            Root::Item(ItemKind::Trait | ItemKind::TraitAlias, def)
                if path.consumed == path.segments.len() =>
            {
                return Some(TraitId(def));
            }
            Root::Error => return None,
            _ if path.consumed < path.segments.len() => "associated type",
            Root::Param(_) => "type parameter",
            Root::SelfTy(_) => "self type",
            _ => "type",
        };
        self.error(
            path.node.span(),
            "E0404",
            format!("expected trait, found {found} `{}`", path.node.source()),
        );
        None
    }

    /// The type that a `PATH_TYPE` stands for.
    pub(super) fn path_ty(&mut self, node: Node<'a>) -> Ty {
        let Some(path) = node.child(PATH) else { return Ty::ERROR };
        let path = self.resolve(path, Expected::Type);
        match path.root {
            Root::Item(ItemKind::Trait | ItemKind::TraitAlias, _)
                if path.consumed == path.segments.len() =>
            {
                self.object(node)
            }
            _ => self.prefix_ty(&path, path.segments.len(), Omitted::Defaults),
        }
    }

    /// The type that the first `len` segments of a path stand for.
    pub(in crate::lower) fn prefix_ty(
        &mut self,
        path: &TypePath<'a>,
        len: usize,
        omitted: Omitted,
    ) -> Ty {
        let (mut ty, mut next) = if len > path.consumed {
            self.in_place("paths", |cx| cx.root_ty(path, len, omitted))
        } else {
            self.root_ty(path, len, omitted)
        };
        let mut qualifier = self.qualifier(path).filter(|_| next == path.consumed);
        while let Some(&segment) = path.segments[..len].get(next) {
            let span = path.node.span();
            ty = self.in_place("paths", |cx| {
                cx.relative_ty(ty, qualifier.take(), segment, omitted, span)
            });
            next += 1;
        }
        ty
    }

    /// The parameter or `Self` that a path starts with, even as `<T>`. Only these have their
    /// associated items looked up by name.
    pub(in crate::lower) fn qualifier(&mut self, path: &TypePath<'a>) -> Option<Root<'a>> {
        match path.root {
            Root::Param(_) | Root::SelfTy(_) => Some(path.root),
            Root::Anchor(anchor) if !anchor.has(AS_KW) => {
                let inner = anchor.ty()?.peeled();
                inner.bare_name()?;
                self.quietly(|cx| {
                    cx.generic_root(inner.child(PATH)?.first_child()?, true, Expected::Type)
                })
            }
            _ => None,
        }
    }

    /// The type that a path starts with, and how many of its first `len` segments that takes.
    fn root_ty(&mut self, path: &TypePath<'a>, len: usize, omitted: Omitted) -> (Ty, usize) {
        let (program, span) = (self.program, path.node.span());
        let Some(&segment) = path.segments.get(path.consumed.wrapping_sub(1)) else {
            return (Ty::ERROR, len);
        };
        let ty = match path.root {
            Root::Param(param) if program.head(param).sort() == Sort::Const => {
                self.error(
                    span,
                    "E0573",
                    format!("expected type, found const parameter `{}`", segment.ident()),
                );
                Ty::ERROR
            }
            Root::Param(param) => self.without_args(segment, "type parameter", param.as_ty()),
            Root::Primitive(ty) => self.without_args(segment, "builtin type", ty),
            Root::SelfTy(def) => {
                let ty = self.self_ty(def, span);
                self.without_args(segment, "self type", ty)
            }
            Root::Item(
                ItemKind::Struct | ItemKind::Enum | ItemKind::Union | ItemKind::ForeignType,
                def,
            ) => program.mk_adt(AdtId(def), &self.plain_args(def, segment, Terms::new(), omitted)),
            Root::Item(ItemKind::TypeAlias, def) => {
                let args = self.plain_args(def, segment, Terms::new(), omitted);
                match self.lower.item(def).attrs.contains(Attrs::LAZY_ALIAS) {
                    true => program.mk_alias(AliasId(def), &args),
                    false => program.instantiate(self.lower.alias_value(def, span), &args),
                }
            }
            Root::Item(ItemKind::Trait | ItemKind::TraitAlias, def) => {
                self.report_item_of_trait(path, def);
                return (Ty::ERROR, len);
            }
            Root::Item(kind, _) => {
                self.error(
                    span,
                    "E0573",
                    format!("expected type, found {} `{}`", kind.describe(), segment.ident()),
                );
                Ty::ERROR
            }
            Root::Anchor(anchor) if anchor.has(AS_KW) && len > 1 => {
                return (self.in_place("paths", |cx| cx.qualified_ty(anchor, path.segments[1])), 2);
            }
            Root::Anchor(anchor) => self.opt_ty(anchor.ty()),
            Root::Error => {
                path.segments[..len].iter().for_each(|&segment| self.check_args(segment));
                return (Ty::ERROR, len);
            }
        };
        (ty, path.consumed)
    }

    /// What `Self` means in an impl or an ADT.
    pub(in crate::lower) fn self_ty(&mut self, def: DefId, at: Span) -> Ty {
        match self.lower.item(def).kind {
            ItemKind::Impl => self.lower.impl_self_ty(def, at),
            ItemKind::Trait | ItemKind::TraitAlias => self.program.mk_ty_param(0),
            _ => self.program.mk_adt(AdtId(def), &self.lower.generics(def).identity(self.program)),
        }
    }

    fn without_args(&mut self, segment: Node<'a>, what: &str, ty: Ty) -> Ty {
        self.forbid_args(segment, what);
        ty
    }

    /// `Trait::Name` as a type.
    fn report_item_of_trait(&mut self, path: &TypePath<'a>, def: DefId) {
        let name = path.segments.get(path.consumed).map_or("", |segment| segment.ident());
        let (span, trait_name) = (path.node.span(), self.lower.item(def).name.clone());
        if path.node.edition() >= Edition::E2021
            && self.lower.member(def, name, ItemKind::AssocType).is_none()
        {
            return self.error(span, "E0782", "expected a type, found a trait");
        }
        let error = Diagnostic::error(span, "ambiguous associated type").code("E0223");
        self.report(
            error.help(format!("use fully-qualified syntax: `<Type as {trait_name}>::{name}`")),
        );
    }

    /// `<T as Trait>::Name`
    fn qualified_ty(&mut self, anchor: Node<'a>, segment: Node<'a>) -> Ty {
        let Some((trait_ref, item)) =
            self.qualified(anchor, segment, &[ItemKind::AssocType], Omitted::Defaults)
        else {
            return Ty::ERROR;
        };
        let args =
            self.plain_args(item, segment, self.program.args(trait_ref).into(), Omitted::Defaults);
        self.program.mk_alias(AliasId(item), &args)
    }

    /// The trait and the item, of one of `kinds`, in `<T as Trait>::name`.
    pub(in crate::lower) fn qualified(
        &mut self,
        anchor: Node<'a>,
        segment: Node<'a>,
        kinds: &[ItemKind],
        omitted: Omitted,
    ) -> Option<(TraitRef, DefId)> {
        let self_ty = self.opt_ty(anchor.ty());
        let (_, path) = anchor.after(AS_KW)?.trait_bound()?;
        let trait_ref = self.plain_trait_ref(path, self_ty, omitted)?;
        let (trait_id, name) = (self.program.trait_of(trait_ref), segment.ident());
        if let Some(item) = kinds.iter().find_map(|&kind| self.lower.member(trait_id, name, kind)) {
            self.check_stability(item, segment);
            return Some((trait_ref, item));
        }
        let wanted = if kinds == [ItemKind::AssocType] {
            "associated type"
        } else {
            "method or associated constant"
        };
        let owner = self.lower.item(trait_id);
        let (code, message) = match owner.members_named(name).next() {
            Some(other) => (
                "E0575",
                format!(
                    "expected {wanted}, found {} `{}::{name}`",
                    other.kind.describe(),
                    owner.name
                ),
            ),
            None => ("E0576", format!("cannot find {wanted} `{name}` in trait `{}`", owner.name)),
        };
        self.error(segment.ident_span(), code, message);
        None
    }
}
