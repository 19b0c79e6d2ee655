//! Branches, loops, and the labels that `break` and `continue` name.

use lazuli_hir::Diagnostic;
use lazuli_hir::body::*;
use lazuli_syntax::SyntaxKind::*;
use lazuli_syntax::{Node, Result};

use super::scopes::{Frame, FrameKind};
use crate::lower::cx::Cx;

impl<'a> Cx<'_, 'a> {
    /// Runs `f`, and ends the scope of the variables that it declares.
    pub(super) fn scoped<T>(&mut self, f: impl FnOnce(&mut Self) -> T) -> T {
        let mark = self.scopes.mark();
        let result = f(self);
        self.scopes.leave(mark);
        result
    }

    /// Runs `f` inside a loop, block or closure, which has the `LABEL` of `labelled` if there is one.
    pub(super) fn in_frame<T>(
        &mut self,
        kind: FrameKind,
        labelled: Option<Node<'a>>,
        f: impl FnOnce(&mut Self, LabelId) -> T,
    ) -> T {
        let (label, id) =
            (labelled.and_then(|node| node.child(LABEL)?.child(LIFETIME)), self.scopes.new_label());
        self.scopes.frames.push(Frame { kind, label, id });
        let result = f(self, id);
        self.scopes.frames.pop();
        result
    }

    pub(super) fn if_expr(&mut self, node: Node<'a>) -> ExprKind {
        let mut parts = node.children();
        let (condition, then) =
            self.scoped(|cx| (cx.opt_expr(parts.next()), cx.opt_expr(parts.next())));
        ExprKind::If {
            condition,
            then,
            otherwise: parts.next().map(|otherwise| self.expr(otherwise)),
        }
    }

    pub(super) fn match_expr(&mut self, node: Node<'a>) -> ExprKind {
        let scrutinee = self.operand(node);
        let arms = node
            .child(MATCH_ARM_LIST)
            .into_iter()
            .flat_map(|list| list.children_of(MATCH_ARM))
            .map(|arm| {
                self.scoped(|cx| Arm {
                    pat: cx.declaring_pat(arm.first_child()),
                    guard: arm.child(MATCH_GUARD).map(|guard| cx.operand(guard)),
                    body: cx.opt_expr(arm.children().last()),
                })
            });
        ExprKind::Match { scrutinee, arms: arms.collect(), source: MatchSource::Match }
    }

    pub(super) fn loop_expr(&mut self, node: Node<'a>) -> ExprKind {
        self.in_frame(FrameKind::Loop, Some(node), |cx, label| ExprKind::Loop {
            label,
            body: cx.opt_expr(node.children().last()),
            source: LoopSource::Loop,
        })
    }

    /// `break` or `continue`.
    pub(super) fn jump(&mut self, node: Node<'a>) -> ExprKind {
        let value =
            node.children().find(|part| part.kind() != LIFETIME).map(|value| self.expr(value));
        let is_break = node.kind() == BREAK_EXPR;
        match self.target(node) {
            Ok(frame) if frame.kind == FrameKind::Block && !is_break => {
                self.error(node.span(), "E0696", "`continue` pointing to a labeled block")
            }
            Ok(frame) if frame.kind == FrameKind::ConditionalLoop && value.is_some() => {
                self.error(node.span(), "E0571", "`break` with value from a `for` or `while` loop");
            }
            Ok(frame) if is_break => return ExprKind::Break(frame.id, value),
            Ok(frame) => return ExprKind::Continue(frame.id),
            Err(error) => self.report(*error),
        }
        ExprKind::Error(Vec::from_iter(value))
    }

    /// What a jump leaves.
    fn target(&self, jump: Node<'a>) -> Result<Frame<'a>> {
        let mut frames = self.scopes.frames.iter().rev();
        let Some(label) = jump.child(LIFETIME) else {
            let (code, place) = match frames.next() {
                Some(&frame @ Frame { kind: FrameKind::Loop | FrameKind::ConditionalLoop, .. }) => {
                    return Ok(frame);
                }
                Some(Frame { kind: FrameKind::Condition, .. }) => {
                    ("E0590", "with no label in the condition of a `while` loop")
                }
                Some(Frame { kind: FrameKind::Block, .. }) => {
                    ("E0695", "with no label inside of a labeled block")
                }
                Some(Frame { kind: FrameKind::Closure, .. }) => ("E0267", "inside of a closure"),
                Some(Frame { kind: FrameKind::Async, .. }) => {
                    ("E0267", "inside of an `async` block")
                }
                Some(Frame { kind: FrameKind::Const, .. }) | None => ("E0268", "outside of a loop"),
            };
            return Err(Diagnostic::error(jump.span(), format!("`{}` {place}", jump.text()))
                .code(code)
                .into());
        };
        let mut is_reachable = true;
        let found = frames.find(|frame| {
            is_reachable &=
                !matches!(frame.kind, FrameKind::Closure | FrameKind::Async | FrameKind::Const);
            frame.label.is_some_and(|declared| label.can_see(declared))
        });
        let (code, problem) = match found {
            Some(&frame) if is_reachable => return Ok(frame),
            Some(_) => ("E0767", "unreachable"),
            None => ("E0426", "undeclared"),
        };
        Err(Diagnostic::error(label.span(), format!("use of {problem} label `{}`", label.text()))
            .code(code)
            .into())
    }
}
