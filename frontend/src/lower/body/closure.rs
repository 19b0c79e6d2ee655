//! Closures and `async` blocks.

use lazuli_hir::body::*;
use lazuli_ir::{ClosureId, DeclKind, FnHeader, Region, Sort, Span, Ty};
use lazuli_syntax::Node;
use lazuli_syntax::SyntaxKind::*;

use super::scopes::FrameKind;
use crate::lower::cx::{Binder, Cx, Elision};
use crate::lower::tree::Parts;

impl<'a> Cx<'_, 'a> {
    fn new_closure(&mut self, span: Span) -> ClosureId {
        let id = self.program.reserve(1);
        self.program
            .define(id, self.lower.child_decl("", span, Some(self.body.owner), DeclKind::Scope));
        ClosureId(id)
    }

    pub(super) fn closure(&mut self, node: Node<'a>) -> ExprKind {
        let (Some(list), Some(value)) = (node.child(PARAM_LIST), node.children().last()) else {
            return ExprKind::Error(Vec::new());
        };
        if node.has(STATIC_KW) || node.has(GEN_KW) || node.attr("coroutine").is_some() {
            return ExprKind::Unsupported("coroutines".into());
        }
        let binder = node.child(FOR_BINDER);
        if let Some(binder) = binder {
            self.gate(
                "closure_lifetime_binder",
                binder,
                "`for<...>` binders for closures are experimental",
            );
        }
        let whole = node.span();
        let head = if whole.contains(list.span()) {
            Span { end: list.span().end, ..whole }
        } else {
            whole
        };
        let (id, is_async) = (self.new_closure(head), node.has(ASYNC_KW));
        let ((inputs, output), vars) = self.under(binder, |cx| cx.closure_types(node, list));
        let sig = self.program.mk_fn_ptr(&vars, FnHeader::default(), &inputs, output);

        // In the body, the lifetimes of `for<..>` are regions like any other.
        let names = binder.into_iter().flat_map(|binder| binder.list(GENERIC_PARAM_LIST));
        let names = names.map(|name| (name.text().into(), Region::ERASED.term())).collect();
        self.binders.push(Binder { names, ..Binder::default() });
        let (params, body) = self.scoped(|cx| {
            cx.in_frame(FrameKind::Closure, None, |cx, _| {
                let params = cx.params(node);
                if !is_async {
                    return (params, cx.expr(value));
                }
                let future = cx.async_block(value.span(), false, |cx| cx.expr(value));
                (params, cx.add_expr(future, value.span()))
            })
        });
        self.binders.pop();
        let output_span = node.return_type().map_or(Span::NONE, Node::span);
        ExprKind::Closure(Box::new(Closure {
            id,
            is_move: node.has(MOVE_KW),
            is_async,
            params,
            sig,
            output_span,
            body,
        }))
    }

    /// What is written of a closure's inputs and output, under the innermost binder.
    fn closure_types(&mut self, node: Node<'a>, params: Node<'a>) -> (Vec<Ty>, Ty) {
        let elision = Elision::Bind(self.binders.len() - 1);
        let input = |cx: &mut Self, param: Node<'a>| match param.after(COLON) {
            Some(ty) => cx.in_place("closure parameters", |cx| cx.ty(ty)),
            None => cx.placeholder(Sort::Ty, param.span()).as_ty(),
        };
        let inputs = self.at(
            |it| it.elision = elision,
            |cx| params.children().map(|param| input(cx, param)).collect(),
        );
        let output = match node.return_type() {
            Some(ty) => self.in_place("closure return types", |cx| {
                cx.output(Some(ty), Elision::To(Region::ERASED))
            }),
            None => self.placeholder(Sort::Ty, params.span()).as_ty(),
        };
        (inputs, output)
    }

    pub(super) fn async_block(
        &mut self,
        span: Span,
        is_move: bool,
        body: impl FnOnce(&mut Self) -> ExprId,
    ) -> ExprKind {
        let id = self.new_closure(span);
        ExprKind::Async {
            id,
            is_move,
            body: self.in_frame(FrameKind::Async, None, |cx, _| body(cx)),
        }
    }

    pub(super) fn await_expr(&mut self, node: Node<'a>) -> ExprKind {
        let future = self.operand(node);
        let mut kinds = self.scopes.frames.iter().rev().map(|frame| frame.kind);
        if kinds
            .find(|kind| matches!(kind, FrameKind::Async | FrameKind::Closure | FrameKind::Const))
            == Some(FrameKind::Async)
        {
            return ExprKind::Await(future);
        }
        let keyword = node.token(AWAIT_KW).unwrap_or(node);
        self.error(
            keyword.span(),
            "E0728",
            "`await` is only allowed inside `async` functions and blocks",
        );
        ExprKind::Error(vec![future])
    }
}
