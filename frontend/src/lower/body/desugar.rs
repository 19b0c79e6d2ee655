//! The constructs that have no node of their own. [`lazuli_hir::body`] lists what they become.

use lazuli_hir::body::*;
use lazuli_ir::{Mutability, Name, Span, with_stack};
use lazuli_syntax::SyntaxKind::*;
use lazuli_syntax::{Expected, Node};

use super::expr::named;
use super::scopes::FrameKind;
use crate::lower::cx::Cx;
use crate::lower::tree::Parts;

impl<'a> Cx<'_, 'a> {
    /// A variable that no name can refer to, and the pattern that binds it.
    fn temporary(&mut self, mutability: Mutability, span: Span) -> (LocalId, PatId) {
        let local = self.body.locals.push(Local { name: Name::default(), span, mutability });
        (local, self.add_pat(PatKind::Binding { local, by_ref: None, sub: None }, span))
    }

    fn lang_call(&mut self, name: &str, args: Vec<ExprId>, span: Span) -> ExprKind {
        let path = self.lang_path(name, span);
        ExprKind::Call { callee: self.add_expr(ExprKind::Path(path), span), args }
    }

    /// `name(argument)`, for a lang item.
    fn call_with(&mut self, name: &str, argument: ExprId, span: Span) -> ExprId {
        let call = self.lang_call(name, vec![argument], span);
        self.add_expr(call, span)
    }

    /// `Variant(field) => body`, for a variant that is a lang item.
    fn lang_arm(&mut self, name: &str, field: Option<PatId>, body: ExprId, span: Span) -> Arm {
        let path = self.lang_path(name, span);
        let kind = match field {
            Some(field) => PatKind::TupleStruct { path, fields: vec![field], rest: None },
            None => PatKind::Path(path),
        };
        Arm { pat: self.add_pat(kind, span), guard: None, body }
    }

    fn block_of(&mut self, stmts: Vec<Stmt>, tail: Option<ExprId>, span: Span) -> ExprId {
        self.add_expr(ExprKind::Block(Box::new(Block { stmts, tail, ..Block::default() })), span)
    }

    pub(super) fn while_loop(&mut self, node: Node<'a>) -> ExprKind {
        let span = node.span();
        self.in_frame(FrameKind::ConditionalLoop, Some(node), |cx, label| {
            let (condition, then) = cx.scoped(|cx| {
                let condition = cx.in_frame(FrameKind::Condition, None, |cx, _| {
                    cx.opt_expr(node.after(WHILE_KW))
                });
                (condition, cx.opt_expr(node.children().last()))
            });
            let exit = cx.add_expr(ExprKind::Break(label, None), span);
            let otherwise = Some(cx.block_of(vec![Stmt::Semi(exit)], None, span));
            let step = cx.add_expr(ExprKind::If { condition, then, otherwise }, span);
            ExprKind::Loop {
                label,
                body: cx.block_of(Vec::new(), Some(step), span),
                source: LoopSource::While,
            }
        })
    }

    pub(super) fn for_loop(&mut self, node: Node<'a>) -> ExprKind {
        let iterable = self.opt_expr(node.after(IN_KW));
        let (span, head) = (node.span(), self.body.exprs[iterable].span);
        let scrutinee = self.call_with("into_iter", iterable, head);
        let (iterator, pat) = self.temporary(Mutability::Mut, head);
        let repeat = self.in_frame(FrameKind::ConditionalLoop, Some(node), |cx, label| {
            let iterator = cx.add_expr(ExprKind::Local(iterator), head);
            let borrowed = cx.add_expr(ExprKind::Borrow(Mutability::Mut, iterator), head);
            let scrutinee = cx.call_with("next", borrowed, head);
            let exit = cx.add_expr(ExprKind::Break(label, None), span);
            let (item, body) = cx.scoped(|cx| {
                (cx.declaring_pat(node.after(FOR_KW)), cx.opt_expr(node.children().last()))
            });
            let item_span = cx.body.pats[item].span;
            let arms = vec![
                cx.lang_arm("None", None, exit, head),
                cx.lang_arm("Some", Some(item), body, item_span),
            ];
            let step =
                cx.add_expr(ExprKind::Match { scrutinee, arms, source: MatchSource::For }, head);
            ExprKind::Loop {
                label,
                body: cx.block_of(vec![Stmt::Expr(step)], None, span),
                source: LoopSource::For,
            }
        });
        let body = self.add_expr(repeat, span);
        ExprKind::Match {
            scrutinee,
            arms: vec![Arm { pat, guard: None, body }],
            source: MatchSource::For,
        }
    }

    pub(super) fn try_expr(&mut self, node: Node<'a>) -> ExprKind {
        let (span, mark) = (node.span(), node.token(QUESTION).unwrap_or(node).span());
        let operand = self.operand(node);
        let scrutinee = self.call_with("branch", operand, span);
        let (value, value_pat) = self.temporary(Mutability::Not, span);
        let (residual, residual_pat) = self.temporary(Mutability::Not, mark);
        let (value, residual) = (
            self.add_expr(ExprKind::Local(value), span),
            self.add_expr(ExprKind::Local(residual), mark),
        );
        let converted = self.call_with("from_residual", residual, mark);
        let exit = self.add_expr(ExprKind::Return(Some(converted)), mark);
        let arms = vec![
            self.lang_arm("Continue", Some(value_pat), value, span),
            self.lang_arm("Break", Some(residual_pat), exit, mark),
        ];
        ExprKind::Match { scrutinee, arms, source: MatchSource::Try }
    }

    pub(super) fn range(&mut self, node: Node<'a>) -> Option<ExprKind> {
        let (span, is_inclusive) = (node.span(), node.has(DOT2EQ));
        let start =
            node.elements().next().filter(|first| !first.is_token()).map(|start| self.expr(start));
        let end = node.after(if is_inclusive { DOT2EQ } else { DOT2 }).map(|end| self.expr(end));
        let name = match (start, end, is_inclusive) {
            (Some(start), Some(end), true) => {
                return Some(self.lang_call("range_inclusive_new", vec![start, end], span));
            }
            (_, None, true) => {
                self.error(span, "E0586", "inclusive range with no end");
                return None;
            }
            (None, Some(_), true) => "RangeToInclusive",
            (None, None, false) => "RangeFull",
            (Some(_), None, false) => "RangeFrom",
            (None, Some(_), false) => "RangeTo",
            (Some(_), Some(_), false) => "Range",
        };
        let field = |name: &str, value: Option<ExprId>| {
            Some(Named { name: name.into(), name_span: span, value: value? })
        };
        let fields = field("start", start).into_iter().chain(field("end", end)).collect();
        Some(ExprKind::Struct(Box::new(StructExpr {
            path: self.lang_path(name, span),
            path_span: span,
            fields,
            base: None,
        })))
    }

    /// The parameters and the body of an `async fn`, given its declared parameters.
    pub(super) fn async_body(
        &mut self,
        declared: Vec<Param>,
        value: Node<'a>,
    ) -> (Vec<Param>, ExprId) {
        let (mut params, mut stmts, span) = (Vec::new(), Vec::new(), value.span());
        for param in declared {
            let at = self.body.pats[param.pat].span;
            let (argument, pat) = self.temporary(Mutability::Mut, at);
            let init = Some(self.add_expr(ExprKind::Local(argument), at));
            stmts.push(Stmt::Let {
                pat: param.pat,
                ty: None,
                init,
                otherwise: None,
                is_super: false,
            });
            params.push(Param { pat, ..param });
        }
        let future = self.async_block(span, true, |cx| {
            let tail = cx.expr(value);
            cx.block_of(stmts, Some(tail), span)
        });
        (params, self.add_expr(future, span))
    }

    pub(super) fn assignment(&mut self, left: Node<'a>, right: Option<Node<'a>>) -> ExprKind {
        if !self.destructures(left.peeled()) {
            return ExprKind::Assign { place: self.expr(left), value: self.opt_expr(right) };
        }
        let (init, mut stmts) = (Some(self.opt_expr(right)), Vec::new());
        let pat = self.assignee(left, &mut stmts);
        stmts.insert(0, Stmt::Let { pat, ty: None, init, otherwise: None, is_super: false });
        ExprKind::Block(Box::new(Block { stmts, ..Block::default() }))
    }

    /// Whether the left side of an assignment is a pattern, not a place.
    fn destructures(&mut self, node: Node<'a>) -> bool {
        match node.kind() {
            UNDERSCORE_EXPR | TUPLE_EXPR | RECORD_EXPR => true,
            ARRAY_EXPR => !node.has(SEMICOLON),
            CALL_EXPR => node
                .first_child()
                .and_then(|callee| callee.child(PATH))
                .is_some_and(|path| self.may_be_constructor(path)),
            _ => false,
        }
    }

    /// The pattern for the left side of an assignment. Each place in it adds an assignment to `stmts`.
    fn assignee(&mut self, node: Node<'a>, stmts: &mut Vec<Stmt>) -> PatId {
        let (node, span) = (node.peeled(), node.span());
        if !self.destructures(node) {
            let (local, pat) = self.temporary(Mutability::Not, span);
            let (place, value) = (self.expr(node), self.add_expr(ExprKind::Local(local), span));
            stmts.push(Stmt::Semi(self.add_expr(ExprKind::Assign { place, value }, span)));
            return pat;
        }
        let is_rest = |part: &Node<'a>| part.kind() == RANGE_EXPR && part.first_child().is_none();
        let parts = node.child(ARG_LIST).unwrap_or(node).children();
        let rest = parts.clone().position(|part| is_rest(&part));
        let fields = |cx: &mut Self| {
            with_stack(|| {
                parts
                    .filter(|part| !is_rest(part))
                    .map(|part| cx.assignee(part, stmts))
                    .collect::<Vec<_>>()
            })
        };
        let kind = match node.kind() {
            TUPLE_EXPR => PatKind::Tuple { fields: fields(self), rest },
            ARRAY_EXPR => {
                let mut before = fields(self);
                let after = before.split_off(rest.unwrap_or(before.len()));
                PatKind::Slice {
                    before,
                    middle: rest.map(|_| self.add_pat(PatKind::Wild, span)),
                    after,
                }
            }
            CALL_EXPR => {
                let path = self.opt_path(node.first_child(), Expected::TupleStruct);
                PatKind::TupleStruct { path, fields: fields(self), rest }
            }
            RECORD_EXPR => {
                let (path, list) = (
                    self.opt_path(Some(node), Expected::Struct),
                    node.child(RECORD_EXPR_FIELD_LIST).unwrap_or(node),
                );
                let fields = list.children_of(RECORD_EXPR_FIELD);
                let fields = fields.filter_map(|field| {
                    Some(named(field, self.assignee(field.children().last()?, stmts)))
                });
                PatKind::Struct { path, fields: fields.collect(), has_rest: list.has(DOT2) }
            }
            _ => PatKind::Wild,
        };
        self.add_pat(kind, span)
    }
}
