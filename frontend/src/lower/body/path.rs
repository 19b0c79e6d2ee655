//! Paths in expressions and patterns.

use std::rc::Rc;

use lazuli_hir::body::*;
use lazuli_hir::{Edition, ItemKind};
use lazuli_ir::{AdtId, DefId, Flags, Head, Region, Sort, Span, Term, Terms, TraitId, Ty};
use lazuli_syntax::SyntaxKind::*;
use lazuli_syntax::{Expected, Namespace, Node};
use rustc_hash::FxHashSet;

use crate::lower::cx::{Cx, error_term};
use crate::lower::tree::Parts;
use crate::lower::types::{Omitted, Root, TypePath};

impl<'a> Cx<'_, 'a> {
    pub(super) fn path_expr(&mut self, path: Node<'a>) -> ExprKind {
        if let Some(segment) = path.first_child().filter(|first| first.kind() == PATH_SEGMENT)
            && let Some(name) = segment.elements().next().filter(|name| name.kind() == NAME_REF)
        {
            if let Some(local) = self.scopes.local(self.lower.krate, name) {
                self.forbid_args(segment, "local variable");
                return ExprKind::Local(local);
            }
            if name.first_token_kind() == SELF_KW {
                self.error(path.span(), "E0424", "expected value, found module `self`");
                return ExprKind::Path(Path::Error);
            }
        }
        ExprKind::Path(self.path(path, Expected::Value))
    }

    /// The `PATH` in a node that a syntax error may have lost.
    pub(super) fn opt_path(&mut self, parent: Option<Node<'a>>, expected: Expected) -> Path {
        parent
            .and_then(|parent| parent.child(PATH))
            .map_or(Path::Error, |path| self.path(path, expected))
    }

    /// After a wrong number of generic arguments, none of them is trusted.
    pub(super) fn path(&mut self, node: Node<'a>, expected: Expected) -> Path {
        let reported = self.diagnostics.len();
        let path = self.resolved_path(node, expected);
        if self.diagnostics[reported..].iter().all(|error| error.code != Some("E0107")) {
            return path;
        }
        let (program, forget) =
            (self.program, |arg: Term| error_term(self.program.head(arg).sort()));
        match path {
            Path::Item(def, args) => Path::Item(def, args.into_iter().map(forget).collect()),
            Path::Struct(ty) => Path::Struct(program.map_args(ty, forget)),
            Path::Variant(ty, index) => Path::Variant(program.map_args(ty, forget), index),
            other => other,
        }
    }

    fn resolved_path(&mut self, node: Node<'a>, expected: Expected) -> Path {
        let path = self.resolve(node, expected);
        let Some(&last) = path.segments.last() else { return Path::Error };
        match (path.root, path.segments.len() - path.consumed) {
            (Root::Error, _) => {
                path.segments.iter().for_each(|&segment| self.check_args(segment));
                Path::Error
            }
            (Root::Item(ItemKind::Fn | ItemKind::Const | ItemKind::Static, def), 0) => {
                self.item_path(def, last, Terms::new())
            }
            (Root::Item(ItemKind::Variant, def), 0) => self.variant_path(&path, def),
            (Root::Param(param), 0) if self.program.head(param).sort() == Sort::Const => {
                Path::ConstParam(param.as_const())
            }
            (Root::Param(_), 0) => {
                let (code, what) = if expected == Expected::Struct {
                    ("E0574", "struct, variant or union type")
                } else {
                    ("E0423", "value")
                };
                self.error(
                    node.span(),
                    code,
                    format!("expected {what}, found type parameter `{}`", last.ident()),
                );
                Path::Error
            }
            (_, 0) => self.struct_path(&path),
            _ if expected == Expected::Struct && self.names_assoc_type(&path) => {
                self.struct_path(&path)
            }
            (Root::Item(ItemKind::Trait | ItemKind::TraitAlias, def), 1) => {
                self.trait_item_path(&path, def)
            }
            (Root::Anchor(anchor), 1) if anchor.has(AS_KW) => {
                let found = self.qualified(
                    anchor,
                    last,
                    &[ItemKind::AssocFn, ItemKind::AssocConst],
                    Omitted::Inferred,
                );
                found.map_or(Path::Error, |(trait_ref, item)| {
                    self.item_path(item, last, self.program.args(trait_ref).into())
                })
            }
            _ => {
                let ty = self.prefix_ty(&path, path.segments.len() - 1, Omitted::Inferred);
                self.relative_path(ty, &path)
            }
        }
    }

    fn item_path(&mut self, def: DefId, segment: Node<'a>, parent_args: Terms) -> Path {
        Path::Item(def, self.plain_args(def, segment, parent_args, Omitted::Inferred).into_vec())
    }

    fn struct_path(&mut self, path: &TypePath<'a>) -> Path {
        match self.prefix_ty(path, path.segments.len(), Omitted::Inferred) {
            Ty::ERROR => Path::Error,
            ty => Path::Struct(ty),
        }
    }

    /// Whether the `A::B` of `A::B { .. }` is an associated type, not a variant.
    fn names_assoc_type(&mut self, path: &TypePath<'a>) -> bool {
        let name = path.segments.last().map_or("", |last| last.ident());
        match path.root {
            _ if path.segments.len() != path.consumed + 1 => false,
            Root::SelfTy(def) => match self.program.head(self.self_ty(def, path.node.span())) {
                Head::Adt(id) => self.lower.member(id, name, ItemKind::Variant).is_none(),
                _ => true,
            },
            Root::Anchor(anchor) => anchor.has(AS_KW),
            root => matches!(root, Root::Param(_) | Root::Item(ItemKind::Trait, _)),
        }
    }

    fn relative_path(&mut self, ty: Ty, path: &TypePath<'a>) -> Path {
        let (Some(&last), Some(prefix)) = (path.segments.last(), path.node.child(PATH)) else {
            return Path::Error;
        };
        let segment = self.segment(last);
        if self.program.has(ty, Flags::ERROR) {
            return Path::Error;
        }
        Path::Relative(WrittenTy { ty, span: prefix.span() }, Box::new(segment))
    }

    /// `Trait::name`. Before edition 2021, what the trait lacks is looked up on `dyn Trait`.
    fn trait_item_path(&mut self, path: &TypePath<'a>, def: DefId) -> Path {
        let [.., trait_segment, last] = path.segments[..] else { return Path::Error };
        let (name, span) = (last.ident(), path.node.span());
        let member = [ItemKind::AssocFn, ItemKind::AssocConst]
            .into_iter()
            .find_map(|kind| self.lower.member(def, name, kind));
        if let Some(item) = member {
            self.check_stability(item, last);
            let self_ty = Terms::from([self.placeholder(Sort::Ty, span)]);
            let trait_args = self.plain_args(def, trait_segment, self_ty, Omitted::Inferred);
            return self.item_path(item, last, trait_args);
        }
        if path.node.edition() >= Edition::E2021 {
            self.error(span, "E0782", "expected a type, found a trait");
            return Path::Error;
        }
        let object = path.node.child(PATH).map_or(Ty::ERROR, |prefix| self.object(prefix));
        self.relative_path(object, path)
    }

    /// The enum's arguments may be written after either name.
    fn variant_path(&mut self, path: &TypePath<'a>, variant: DefId) -> Path {
        let (adt, index) = self.variant_position(variant);
        let segment = match path.segments[..] {
            [.., owner, last] if owner.has(GENERIC_ARG_LIST) => {
                self.forbid_args(last, "variant");
                owner
            }
            [.., last] => last,
            [] => return Path::Error,
        };
        Path::Variant(
            self.program
                .mk_adt(adt, &self.plain_args(adt.0, segment, Terms::new(), Omitted::Inferred)),
            index,
        )
    }

    fn variant_position(&self, variant: DefId) -> (AdtId, VariantIndex) {
        let adt = self.lower.item(variant).parent.unwrap_or(variant);
        let index = self.lower.item(adt).members.iter().position(|member| member.def == variant);
        (AdtId(adt), VariantIndex::new(index.unwrap_or_default()))
    }

    /// The const parameter, const, unit struct or unit variant with this name.
    pub(super) fn named_value(&mut self, name: &str, span: Span) -> Option<Path> {
        if let Some(param) = self.const_param(name) {
            return Some(Path::ConstParam(param));
        }
        let res = self.lower.krate.lookup(self.scope, name, Namespace::Value)?;
        Some(res.def().map_or(Path::Error, |def| self.inferred_path(def, span)))
    }

    /// The item that is marked `#[lang = "name"]`.
    pub(super) fn lang_path(&mut self, name: &str, span: Span) -> Path {
        let Some(def) = self.lower.lang_item(name) else {
            self.reject(span, format!("requires `{name}` lang item"));
            return Path::Error;
        };
        self.inferred_path(def, span)
    }

    /// A path to an item, with all its arguments left to inference.
    fn inferred_path(&mut self, def: DefId, span: Span) -> Path {
        let program = self.program;
        let args = |cx: &mut Self, def: DefId| -> Vec<Term> {
            let sorts = program
                .params(def)
                .filter(|param| !param.is_late_bound())
                .map(|param| param.kind.sort());
            sorts
                .map(|sort| {
                    if sort == Sort::Region {
                        Region::ERASED.term()
                    } else {
                        cx.placeholder(sort, span)
                    }
                })
                .collect()
        };
        match self.lower.item(def).kind {
            ItemKind::Variant => {
                let (adt, index) = self.variant_position(def);
                Path::Variant(program.mk_adt(adt, &args(self, adt.0)), index)
            }
            ItemKind::Struct => Path::Struct(program.mk_adt(AdtId(def), &args(self, def))),
            _ => Path::Item(def, args(self, def)),
        }
    }

    /// Whether a path that is called is a tuple struct or variant, as far as names tell.
    pub(super) fn may_be_constructor(&mut self, path: Node<'a>) -> bool {
        let path = self.quietly(|cx| cx.resolve(path, Expected::Value));
        path.consumed == path.segments.len()
            && matches!(
                path.root,
                Root::Item(ItemKind::Struct | ItemKind::Variant, _) | Root::SelfTy(_)
            )
    }

    /// The name and arguments of a method call, or of the last segment of a path.
    pub(super) fn segment(&mut self, node: Node<'a>) -> Segment {
        self.forbid_constraints(node);
        let args = node.list(GENERIC_ARG_LIST).filter_map(|arg| {
            let value = arg.first_child()?;
            Some(match arg.kind() {
                LIFETIME_ARG => self.lifetime(value).term(),
                TYPE_ARG if !self.names_const(value) => {
                    self.in_place("paths", |cx| cx.ty(value)).term()
                }
                TYPE_ARG | CONST_ARG => self.untyped_const(value).term(),
                _ => return None,
            })
        });
        let (args, name) = (args.collect(), node.ident());
        Segment {
            name: name.into(),
            span: node.ident_span(),
            args,
            traits: self.traits_with_item(name),
        }
    }

    /// The traits in scope that have an item of this name.
    pub(in crate::lower) fn traits_with_item(&mut self, name: &str) -> Vec<TraitId> {
        let mut traits = self.lower.facts.traits_with_item(name);
        traits.extend(self.lower.index.traits_by_item.get(name).into_iter().flatten());
        if !traits.is_empty() {
            let (in_scope, current) = (self.traits_in_scope(), self.current_trait());
            traits.retain(|id| in_scope.contains(id) || current == Some(*id));
        }
        traits
    }

    fn traits_in_scope(&mut self) -> Rc<FxHashSet<TraitId>> {
        if let Some(known) = self.lower.traits_in_scope.get(&self.scope) {
            return known.clone();
        }
        let mut pending: Vec<_> =
            self.lower.krate.traits_in_scope(self.scope).into_iter().map(TraitId).collect();
        let mut traits = FxHashSet::default();
        let has_aliases = self.lower.has_feature("trait_alias");
        while let Some(id) = pending.pop() {
            if traits.insert(id) && has_aliases && self.lower.item(id).kind == ItemKind::TraitAlias
            {
                pending.extend(
                    self.lower.supertrait_ids(id, Span::NONE).as_deref().unwrap_or_default(),
                );
            }
        }
        self.lower.traits_in_scope.entry(self.scope).or_insert(Rc::new(traits)).clone()
    }

    /// The trait that the enclosing impl implements, which is in scope even if it is not imported.
    fn current_trait(&mut self) -> Option<TraitId> {
        let owner = self.generics.parent.as_ref()?.owner;
        let trait_ref = (self.lower.kind(owner)? == ItemKind::Impl)
            .then(|| self.lower.impl_trait_ref(owner, Span::NONE))??;
        Some(self.program.trait_of(trait_ref))
    }
}
