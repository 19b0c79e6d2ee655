//! Traits and trait aliases.

use lazuli_hir::ItemKind;
use lazuli_ir::{ClauseRole, DeclKind, TraitDecl, TraitId};
use lazuli_syntax::Node;
use lazuli_syntax::SyntaxKind::*;

use super::Signature;
use crate::lower::cx::Cx;

impl<'a> Cx<'_, 'a> {
    pub(super) fn trait_decl(&mut self, node: Node<'a>) -> (DeclKind, Signature) {
        let def = self.generics.owner;
        let supertraits = self.lower.supertrait_clauses(TraitId(def), node.span());
        let mut signature = self.signature();
        if node.has(EQ) {
            // An alias stands for all its where-clauses.
            let written =
                signature.clauses.iter_mut().filter(|clause| clause.role == ClauseRole::Written);
            written.for_each(|clause| clause.role = ClauseRole::Supertrait);
        }
        signature.clauses.splice(..0, supertraits.iter().copied());

        self.lower.trait_clauses.clone_from(&signature.clauses);
        let members = self.lower.declare_members(def);
        let functions = members.iter().filter(|member| member.kind == ItemKind::AssocFn);
        let returned = functions
            .flat_map(|function| &self.lower.item(function.def).opaques)
            .map(|alias| alias.0);
        let has_attr = |name| node.attr(name).is_some();
        let decl = TraitDecl {
            items: members.iter().map(|member| member.def).chain(returned).collect(),
            is_auto: node.has(AUTO_KW),
            is_unsafe: node.has(UNSAFE_KW),
            is_alias: node.has(EQ),
            is_marker: has_attr("marker"),
            is_coinductive: has_attr("rustc_coinductive"),
            is_fundamental: has_attr("fundamental"),
            dyn_compatible: has_attr("rustc_dyn_incompatible_trait").then_some(false),
        };
        (DeclKind::Trait(decl), signature)
    }
}
