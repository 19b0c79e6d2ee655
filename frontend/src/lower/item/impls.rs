//! Impls, and which of the trait's items each of theirs defines.

use lazuli_hir::{Diagnostic, ItemKind, Member, Written, inherent_key};
use lazuli_ir::*;
use lazuli_syntax::Node;
use lazuli_syntax::SyntaxKind::*;
use rustc_hash::FxHashMap;

use super::Signature;
use crate::lower::cx::Cx;
use crate::lower::queries::impl_header;
use crate::lower::types::clause;

impl<'a> Cx<'_, 'a> {
    pub(super) fn impl_decl(
        &mut self,
        node: Node<'a>,
        written: &mut Written,
    ) -> (DeclKind, Signature) {
        let (def, header) = (self.generics.owner, impl_header(node));
        written.trait_ref = header.0.map_or(Span::NONE, Node::span);
        written.ty = header.1.map_or(Span::NONE, Node::span);
        let mut self_ty = self.lower.impl_self_ty(def, written.ty);
        let trait_ref = self.lower.impl_trait_ref(def, written.trait_ref);
        let mut signature = self.signature();
        // A `default impl` serves only the types for which another impl completes it.
        let completed =
            trait_ref.filter(|_| node.has(DEFAULT_KW)).map(|it| clause(it, written.trait_ref));
        signature.clauses.extend(completed.map(|it| Clause { role: ClauseRole::Implicit, ..it }));
        let members = self.lower.declare_members(def);
        let dangling = self
            .generics
            .indexed()
            .filter(|(_, param)| param.node.is_some_and(|it| it.attr("may_dangle").is_some()));
        self.lower.item_mut(def).may_dangle =
            dangling.map(|(index, _)| ParamIndex::new(index)).collect();

        if trait_ref.is_some() {
            self.lower.impls.push(ImplId(def));
        } else if header.0.is_some() {
            self_ty = Ty::ERROR;
            self.lower.unresolved.extend(members.iter().map(|member| member.def).chain([def]));
        } else if let Some(key) = inherent_key(self.program, self.lower.expand_head(self_ty)) {
            self.lower.index.to_mut().inherent_impls.entry(key).or_default().push(ImplId(def));
        }

        let is_default = node.has(DEFAULT_KW);
        let items =
            self.impl_items(&members, trait_ref.map(|it| self.program.trait_of(it)), is_default);
        self.share_opaques(&items);
        let decl = ImplDecl {
            self_ty,
            trait_ref,
            polarity: match () {
                _ if node.has(BANG) => Polarity::Negative,
                _ if node.attr("rustc_reservation_impl").is_some() => Polarity::Reservation,
                _ => Polarity::Positive,
            },
            items,
            is_unsafe: node.has(UNSAFE_KW),
            is_default,
            may_specialize: self.lower.has_feature("specialization")
                || self.lower.has_feature("min_specialization"),
            do_not_recommend: node.attr("do_not_recommend").is_some(),
        };
        (DeclKind::Impl(decl), signature)
    }

    fn impl_items(
        &mut self,
        members: &[Member],
        trait_id: Option<TraitId>,
        all_default: bool,
    ) -> Vec<ImplItem> {
        let mut defined = FxHashMap::default();
        let item = |member: &Member| {
            let node = self.lower.source(member.def)?;
            let mut trait_item = trait_id.and_then(|id| self.trait_item(id, member, node));
            if let Some(earlier) = trait_item.and_then(|item| defined.insert(item, node)) {
                let error = Diagnostic::error(
                    node.span(),
                    format!("duplicate definitions with name `{}`", member.name),
                );
                self.report(
                    error.code("E0201").secondary(earlier.span(), "previous definition here"),
                );
                trait_item = None;
            }
            Some(ImplItem {
                def: member.def,
                trait_item,
                is_default: all_default || node.has(DEFAULT_KW),
            })
        };
        members.iter().filter_map(item).collect()
    }

    fn trait_item(&mut self, id: TraitId, member: &Member, node: Node<'a>) -> Option<DefId> {
        if let Some(item) = self.lower.member(id, &member.name, member.kind) {
            return Some(item);
        }
        let (what, if_missing, if_other) = match member.kind {
            ItemKind::AssocConst => ("const", "E0438", "E0323"),
            ItemKind::AssocFn => ("method", "E0407", "E0324"),
            _ => ("type", "E0437", "E0325"),
        };
        let (owner, name) = (self.lower.item(id), &member.name);
        let (code, message) = match owner.members_named(name).next() {
            Some(_) => (
                if_other,
                format!(
                    "item `{name}` is an associated {what}, which doesn't match its trait `{}`",
                    owner.name
                ),
            ),
            None => {
                (if_missing, format!("{what} `{name}` is not a member of trait `{}`", owner.name))
            }
        };
        self.error(node.span(), code, message);
        None
    }

    /// A function or const may define the opaque types of each associated type that its signature mentions.
    fn share_opaques(&mut self, items: &[ImplItem]) {
        let program = self.program;
        for alias in items {
            let (facts, Some(trait_item)) = (self.lower.item(alias.def), alias.trait_item) else {
                continue;
            };
            if facts.kind != ItemKind::AssocType || facts.opaques.is_empty() {
                continue;
            }
            let opaques = facts.opaques.clone();
            for user in items {
                let types = match &program.decl(user.def).kind {
                    DeclKind::Fn(function) => [&function.inputs[..], &[function.output]].concat(),
                    DeclKind::Alias(AliasDecl { const_ty: Some(ty), .. }) => vec![*ty],
                    _ => continue,
                };
                let returned =
                    self.lower.item(user.def).opaques.iter().flat_map(|&id| &program[id].bounds);
                let mut terms = types
                    .iter()
                    .map(|ty| ty.term())
                    .chain(returned.map(|bound| bound.predicate.term()));
                if terms.any(|term| {
                    program
                        .find(term, Flags::ALIAS, |_, head| head.def() == Some(trait_item))
                        .is_some()
                }) {
                    self.lower.item_mut(user.def).defines.extend(&opaques);
                }
            }
        }
    }
}
