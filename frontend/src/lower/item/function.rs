//! The signatures of functions and methods.

use lazuli_hir::Written;
use lazuli_ir::{DeclKind, FnDecl, Span, Ty};
use lazuli_syntax::Node;
use lazuli_syntax::SyntaxKind::*;

use super::Signature;
use crate::lower::cx::{Cx, Elision, ImplTrait};
use crate::lower::tree::{Parts, end_of, header_span};

impl<'a> Cx<'_, 'a> {
    pub(super) fn function(
        &mut self,
        node: Node<'a>,
        written: &mut Written,
    ) -> (DeclKind, Signature) {
        let (krate, def) = (self.lower.krate, self.generics.owner);
        let block =
            krate.item(def).and_then(|item| item.extern_block).map(|block| krate.node(block));
        let mut header = self.fn_header(node, block.unwrap_or(node).child(ABI));
        header.is_unsafe |= block.is_some() && !node.has(SAFE_KW);
        let is_async = node.has(ASYNC_KW);

        self.position.elision = Elision::Fresh { in_paths: !is_async };
        self.position.impl_trait = if block.is_some() {
            ImplTrait::Forbidden("`extern fn` parameters")
        } else {
            ImplTrait::Argument
        };
        let params = node.list(PARAM_LIST).filter(|param| !param.has(DOT3));
        let receiver = params
            .clone()
            .next()
            .filter(|first| first.kind() == SELF_PARAM)
            .map(|it| self.receiver(it));
        let others = params.clone().filter(|param| param.kind() == PARAM);
        let (mut inputs, mut elision) = self.inputs(others, |cx, param| cx.opt_ty(param.ty()));
        if let Some((receiver, from_receiver)) = receiver {
            inputs.insert(0, receiver);
            elision = from_receiver.unwrap_or(elision);
        }
        written.inputs = params.map(|param| param.ty().unwrap_or(param).span()).collect();

        let after_params =
            || node.child(PARAM_LIST).map_or(Span::NONE, |params| end_of(params.span()));
        written.output = node.return_type().map_or_else(after_params, Node::span);
        self.position.impl_trait = if block.is_some() {
            ImplTrait::Forbidden("`extern fn` return types")
        } else {
            ImplTrait::Return
        };
        let output = |cx: &mut Self| cx.output(node.return_type(), elision);
        let output = if is_async { self.future(header_span(node), output) } else { output(self) };
        if !self.opaques.is_empty() {
            self.lower.item_mut(def).defines = self.define_default_opaques();
        }

        let (has_self, has_body) = (receiver.is_some(), node.has(BLOCK_EXPR));
        (
            DeclKind::Fn(FnDecl { header, inputs, output, has_self, has_body, is_async }),
            self.signature(),
        )
    }

    /// The type of `self`, and the lifetime that it gives the output, if any.
    fn receiver(&mut self, node: Node<'a>) -> (Ty, Option<Elision>) {
        let Some(parent) = self.generics.parent.as_ref().map(|parent| parent.owner) else {
            self.reject(node.span(), "`self` parameter is only allowed in associated functions");
            return (Ty::ERROR, None);
        };
        let self_ty = self.self_ty(parent, node.span());
        if node.has(AMP) {
            let region = self.reference_lifetime(node);
            return (
                self.program.mk_ref(region, self_ty, node.mutability()),
                Some(Elision::To(region)),
            );
        }
        let Some(ty) = node.ty().map(|ty| self.ty(ty)) else { return (self_ty, None) };
        (ty, self.receiver_elision(ty, self_ty))
    }
}
