//! The facts about items that take no lowering: members, attributes, stability and lang items.

use lazuli_hir::{Attrs, Item, ItemKind, Member, Visibility};
use lazuli_ir::{DefId, Lang, Name, TraitId};
use lazuli_syntax::SyntaxKind::*;
use lazuli_syntax::{Attr, Node};

use super::Mode;
use super::lowerer::Lowerer;

impl<'a> Lowerer<'a> {
    /// Gives every written item its facts.
    pub(super) fn collect_facts(&mut self) {
        let krate = self.krate;
        self.items.reserve(krate.items().len());
        for item in krate.items() {
            let node = krate.node(item.node);
            let mut facts = Item {
                name: item.name.clone(),
                visibility: item.visibility,
                attrs: self.qualifiers(item, node),
                unstable: item.parent.and_then(|parent| self.item(parent).unstable.clone()),
                ..self.new_item(item.kind, item.parent, item.module)
            };
            if matches!(item.kind, ItemKind::Struct | ItemKind::Union) {
                let fields = super::tree::fields(node);
                facts.field_visibility =
                    fields.map(|field| krate.visibility(field, item.scope)).collect();
            }
            node.attrs().for_each(|attr| self.read_attr(item.def, attr, &mut facts));
            self.items.insert(item.def, facts);
            if let Some(parent) = item.parent {
                self.add_member(
                    parent,
                    Member { name: item.name.clone(), kind: item.kind, def: item.def },
                );
            }
        }
    }

    /// The facts about a nameless public item.
    fn new_item(&self, kind: ItemKind, parent: Option<DefId>, module: DefId) -> Item {
        Item {
            kind,
            name: Name::default(),
            krate: self.id,
            parent,
            module,
            visibility: Visibility::Public,
            attrs: Attrs::empty(),
            unstable: None,
            members: Vec::new(),
            field_visibility: Vec::new(),
            may_dangle: Vec::new(),
            legacy_const_args: Vec::new(),
            opaques: Vec::new(),
            defines: Vec::new(),
        }
    }

    /// Makes the id and the facts for a constructor, opaque type or anonymous const of `owner`.
    pub(super) fn add_unwritten(&mut self, kind: ItemKind, owner: DefId) -> DefId {
        let def = self.program.reserve(1);
        let owner =
            self.items.get(&owner).or(self.facts.item(owner)).map(|item| (owner, item.module));
        let item = self.new_item(
            kind,
            owner.map(|it| it.0),
            owner.map_or(self.krate.root().def, |it| it.1),
        );
        if self.is_goal() {
            self.facts.items.insert(def, item);
        } else {
            self.items.insert(def, item);
            self.unwritten.push(def);
        }
        def
    }

    fn add_member(&mut self, parent: DefId, member: Member) {
        match self.item(parent).kind {
            _ if !member.kind.is_associated() && member.kind != ItemKind::Variant => return,
            ItemKind::Trait => {
                let traits =
                    self.index.to_mut().traits_by_item.entry(member.name.clone()).or_default();
                if traits.last() != Some(&TraitId(parent)) {
                    traits.push(TraitId(parent));
                }
            }
            ItemKind::Impl if member.kind == ItemKind::AssocConst => {
                self.impl_consts.entry(member.name.clone()).or_default().push(parent);
            }
            _ => {}
        }
        self.item_mut(parent).members.push(member);
    }

    fn qualifiers(&self, item: &lazuli_syntax::Item, node: Node<'a>) -> Attrs {
        let mut attrs = Attrs::empty();
        attrs.set(Attrs::FOREIGN, item.extern_block.is_some());
        match item.kind {
            ItemKind::Fn | ItemKind::AssocFn => attrs.set(Attrs::CONST, node.has(CONST_KW)),
            ItemKind::AssocType | ItemKind::AssocConst => {
                attrs.set(Attrs::HAS_DEFAULT, node.has(EQ))
            }
            ItemKind::Impl if self.mode != Mode::Upstream => {
                attrs.set(Attrs::EXPANDED, node.is_from_macro())
            }
            ItemKind::Trait => attrs.set(Attrs::SEALED, node.has(IMPL_RESTRICTION)),
            ItemKind::TypeAlias => attrs.set(Attrs::LAZY_ALIAS, self.has_checked_aliases()),
            _ => {}
        }
        attrs
    }

    fn read_attr(&mut self, def: DefId, attr: Attr<'a>, facts: &mut Item) {
        match attr.name() {
            "lang" => {
                let Some(name) = attr.value() else { return };
                if let Some(lang) = solver_role(&name) {
                    self.program.set_lang(lang, def);
                }
                self.index.to_mut().lang_items.insert(name.into(), def);
            }
            "rustc_diagnostic_item" => {
                self.index.to_mut().known_items.extend(attr.value().map(|name| (name.into(), def)))
            }
            "rustc_legacy_const_generics" => {
                facts.legacy_const_args.extend(attr.words().flat_map(str::parse::<usize>))
            }
            "stable" => facts.unstable = None,
            "unstable" => {
                let feature = attr.args().find(|arg| arg.name() == "feature");
                facts.unstable = feature.and_then(Attr::value).map(Name::from);
            }
            name @ ("doc" | "repr" | "rustc_skip_during_method_dispatch") => {
                facts.attrs.extend(attr.args().map(|arg| flag(name, arg.name())));
            }
            name => facts.attrs |= flag(name, ""),
        }
    }
}

fn flag(attr: &str, arg: &str) -> Attrs {
    match (attr, arg) {
        ("automatically_derived", _) => Attrs::DERIVED,
        ("non_exhaustive", _) => Attrs::NON_EXHAUSTIVE,
        ("doc", "hidden") => Attrs::HIDDEN,
        ("repr", "C") => Attrs::REPR_C,
        ("repr", "packed") => Attrs::REPR_PACKED,
        ("repr", "transparent") => Attrs::REPR_TRANSPARENT,
        ("repr", "align") => Attrs::REPR_ALIGN,
        ("repr", "simd") => Attrs::REPR_SIMD,
        ("rustc_deny_explicit_impl", _) => Attrs::DENY_EXPLICIT_IMPL,
        ("rustc_paren_sugar", _) => Attrs::PAREN_SUGAR,
        ("rustc_specialization_trait", _) => Attrs::SPECIALIZATION_TRAIT,
        (
            "rustc_allow_lifetime_dependent_specialization" | "rustc_unsafe_specialization_marker",
            _,
        ) => Attrs::SPECIALIZATION_MARKER,
        ("rustc_skip_during_method_dispatch", "array") => Attrs::SKIP_ARRAY_DISPATCH,
        ("rustc_skip_during_method_dispatch", "boxed_slice") => Attrs::SKIP_BOXED_SLICE_DISPATCH,
        ("rustc_has_incoherent_inherent_impls", _) => Attrs::INCOHERENT_IMPLS,
        ("rustc_promotable", _) => Attrs::PROMOTABLE,
        ("target_feature", _) => Attrs::TARGET_FEATURE,
        ("rustc_intrinsic", _) => Attrs::INTRINSIC,
        ("thread_local", _) => Attrs::THREAD_LOCAL,
        _ => Attrs::empty(),
    }
}

/// The role that the solver knows a lang item by.
pub(super) fn solver_role(name: &str) -> Option<Lang> {
    Some(match name {
        "sized" => Lang::Sized,
        "meta_sized" => Lang::MetaSized,
        "pointee_sized" => Lang::PointeeSized,
        "copy" => Lang::Copy,
        "clone" => Lang::Clone,
        "drop" => Lang::Drop,
        "destruct" => Lang::Destruct,
        "unpin" => Lang::Unpin,
        "tuple_trait" => Lang::Tuple,
        "fn_ptr_trait" => Lang::FnPtr,
        "unsize" => Lang::Unsize,
        "coerce_unsized" => Lang::CoerceUnsized,
        "dispatch_from_dyn" => Lang::DispatchFromDyn,
        "deref" => Lang::Deref,
        "deref_target" => Lang::DerefTarget,
        "fn" => Lang::Fn,
        "fn_mut" => Lang::FnMut,
        "fn_once" => Lang::FnOnce,
        "fn_once_output" => Lang::FnOnceOutput,
        "async_fn" => Lang::AsyncFn,
        "async_fn_mut" => Lang::AsyncFnMut,
        "async_fn_once" => Lang::AsyncFnOnce,
        "async_fn_once_output" => Lang::AsyncFnOnceOutput,
        "call_once_future" => Lang::CallOnceFuture,
        "call_ref_future" => Lang::CallRefFuture,
        "future_trait" => Lang::Future,
        "future_output" => Lang::FutureOutput,
        "pointee_trait" => Lang::Pointee,
        "metadata_type" => Lang::Metadata,
        "dyn_metadata" => Lang::DynMetadata,
        "discriminant_kind" => Lang::DiscriminantKind,
        "discriminant_type" => Lang::Discriminant,
        "phantom_data" => Lang::PhantomData,
        "unsafe_cell" => Lang::UnsafeCell,
        "manually_drop" => Lang::ManuallyDrop,
        "owned_box" => Lang::Box,
        _ => return None,
    })
}
