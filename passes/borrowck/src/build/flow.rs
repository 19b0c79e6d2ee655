//! Blocks, branches, loops and jumps.

use lazuli::{Span, Ty};
use lazuli_typeck::typed::{
    Block, ExprId, ExprKind, LabelId, LogicalOp, MatchSource, PatId, Stmt, UnaryOp, WrittenTy,
};

use super::Builder;
use super::scope::{Depth, Target};
use crate::bir::{Annotation, Inspection, Local, LocalKind, Rvalue, StatementKind};

/// Where `break` and `continue` go, and where a `break` puts its value.
#[derive(Clone, Copy)]
pub struct Label {
    exit: Target,
    again: Target,
    dest: Local,
}

impl Builder<'_> {
    /// Evaluates an expression that is not one step.
    pub(super) fn control(&mut self, dest: Local, id: ExprId) {
        let span = self.body.exprs[id].span;
        match self.body.exprs[id].kind {
            ExprKind::Assign { place, value } => self.assign(place, value, span),
            ExprKind::AssignOp { place, value, .. } => self.assign_op(place, value, span),
            ExprKind::Block(ref block) => match block.label {
                Some(label) => {
                    self.labelled(label, dest, span, |this, _| this.block(dest, id, block))
                }
                None => self.block(dest, id, block),
            },
            ExprKind::ConstBlock(value) => {
                self.extend_temporaries(value, None);
                self.store_terminating(dest, value);
            }
            ExprKind::If { condition, then, otherwise } => {
                self.if_else(dest, condition, then, otherwise)
            }
            ExprKind::Logical { .. } | ExprKind::Let(..) => {
                let done = self.target(span);
                self.scoped(span, |this| this.condition(id, done));
                self.enter(done.point);
                self.init(dest, Rvalue::Compute(Vec::new()), span);
            }
            ExprKind::Match { scrutinee, ref arms, source: MatchSource::For } => {
                self.terminating(span, |this| this.match_arms(dest, scrutinee, arms));
            }
            ExprKind::Match { scrutinee, ref arms, .. } => self.match_arms(dest, scrutinee, arms),
            ExprKind::Loop { label, body, .. } => {
                self.labelled(label, dest, span, |this, again| {
                    this.enter(again.point);
                    // Even a loop that never ends counts as leaving its function.
                    this.may_panic();
                    this.statement(body);
                    this.jump(again);
                })
            }
            ExprKind::Break(label, value) => {
                let Label { exit, dest, .. } = self.labels[&label];
                self.leave(exit, dest, value);
            }
            ExprKind::Continue(label) => self.jump(self.labels[&label].again),
            ExprKind::Return(value) => self.leave(self.return_target, Local::RETURN, value),
            _ => unreachable!("the other expressions are rvalues"),
        }
    }

    fn leave(&mut self, target: Target, dest: Local, value: Option<ExprId>) {
        if let Some(value) = value {
            self.store(dest, value);
        }
        self.jump(target);
    }

    fn labelled(
        &mut self,
        label: LabelId,
        dest: Local,
        span: Span,
        f: impl FnOnce(&mut Self, Target),
    ) {
        let (exit, again) = (self.target(span), self.target(span));
        self.labels.insert(label, Label { exit, again, dest });
        f(self, again);
        self.enter(exit.point);
    }

    pub(super) fn store_terminating(&mut self, dest: Local, id: ExprId) {
        self.terminating(self.body.exprs[id].span, |this| this.store(dest, id));
    }

    /// Evaluates an expression and drops its value.
    fn statement(&mut self, id: ExprId) {
        let expr = &self.body.exprs[id];
        self.terminating(self.with_semicolon(expr.span), |this| {
            let local = this.new_local(LocalKind::Temporary, expr.ty, expr.span);
            this.store(local, id);
            this.schedule_drop(this.scopes.innermost(), local);
        });
    }

    fn with_semicolon(&self, span: Span) -> Span {
        let next = Span { start: span.end, end: span.end + 1, ..span };
        if self.types.cx.hir.sources.snippet(next) == Some(";") { span.to(next) } else { span }
    }

    fn block(&mut self, dest: Local, id: ExprId, block: &Block) {
        let outer = self.extending_blocks.get(&id).copied().unwrap_or(self.scopes.temporaries());
        self.scoped(self.body.exprs[id].span, |this| {
            for &statement in &block.stmts {
                match statement {
                    Stmt::Expr(expr) => this.statement(expr),
                    Stmt::Let { pat, ty, init: None, .. } => this.let_uninitialized(pat, ty),
                    Stmt::Let { pat, ty, init: Some(init), otherwise, is_super } => {
                        let scope = if is_super { outer } else { this.scopes.innermost() };
                        this.let_initialized(scope, pat, ty, init, otherwise);
                    }
                }
            }
            match block.tail {
                Some(tail) if this.types.drops_early => this.store_terminating(dest, tail),
                Some(tail) => this.store(dest, tail),
                None => {}
            }
        });
    }

    fn let_uninitialized(&mut self, pat: PatId, written: Option<WrittenTy>) {
        let variables = self.declare_all(pat);
        for &local in &variables {
            self.push(StatementKind::Declare(local), self.bir.locals[local].span);
        }
        self.schedule_all(self.scopes.innermost(), &variables);
        if let Some(written) = written {
            self.annotate(pat, written);
        }
    }

    fn let_initialized(
        &mut self,
        block: Depth,
        pat: PatId,
        written: Option<WrittenTy>,
        init: ExprId,
        otherwise: Option<ExprId>,
    ) {
        let span = self.body.exprs[init].span;
        self.extend_for_let(pat, init, block);
        if let (Some(variable), None) = (self.plain_variable(pat), otherwise) {
            let local = self.declare(variable, LocalKind::Variable);
            self.bir.annotations.extend(written.map(|written| Annotation::Written(local, written)));
            self.schedule_storage(block, local);
            return self.terminating(self.with_semicolon(span), |this| {
                this.store(local, init);
                this.inspect(this.whole(local), Inspection::Mention, this.body.pats[pat].span);
                this.schedule_drop(block, local);
            });
        }
        let mismatch = self.target(span);
        self.terminating(self.with_semicolon(span), |this| {
            let place = this.scrutinee(init);
            this.test(pat, place, span);
            if otherwise.is_some() {
                this.branch(mismatch);
            }
            let variables = this.declare_all(pat);
            this.bind(pat, place, span);
            this.schedule_all(block, &variables);
            if let Some(written) = written {
                let annotated = this.annotate(pat, written);
                this.require_subtype(place, annotated, written.span);
            }
        });
        if let Some(otherwise) = otherwise {
            let matched = std::mem::take(&mut self.frontier);
            self.enter(mismatch.point);
            self.statement(otherwise);
            self.frontier = matched;
        }
    }

    fn if_else(&mut self, dest: Local, condition: ExprId, then: ExprId, otherwise: Option<ExprId>) {
        let span = self.body.exprs[then].span;
        let failure = self.target(span);
        let success = |this: &mut Self| {
            this.condition(condition, failure);
            this.store_terminating(dest, then);
        };
        // Before 2024, the temporaries of an `if let` last until the end of the statement.
        if self.types.drops_early {
            self.terminating(span, success)
        } else {
            self.scoped(span, success)
        }
        let done = std::mem::take(&mut self.frontier);
        self.enter(failure.point);
        if let Some(otherwise) = otherwise {
            self.store_terminating(dest, otherwise);
        }
        self.frontier.extend(done);
    }

    /// Goes on if a condition holds, with its bindings in the innermost scope, and else jumps.
    pub(super) fn condition(&mut self, id: ExprId, failure: Target) {
        let span = self.body.exprs[id].span;
        lazuli::with_stack(|| match self.body.exprs[id].kind {
            ExprKind::Logical { op: LogicalOp::And, left, right } => {
                self.condition(left, failure);
                self.condition(right, failure);
            }
            ExprKind::Logical { op: LogicalOp::Or, left, right } => {
                let second = self.target(span);
                self.condition(left, second);
                let holds = std::mem::take(&mut self.frontier);
                self.enter(second.point);
                self.condition(right, failure);
                self.frontier.extend(holds);
            }
            ExprKind::Unary(UnaryOp::Not, negated) => {
                let success = self.target(span);
                self.condition(negated, success);
                self.jump(failure);
                self.enter(success.point);
            }
            ExprKind::Let(pat, value) => {
                let (place, span) = (self.scrutinee(value), self.body.exprs[value].span);
                self.test(pat, place, span);
                self.branch(failure);
                self.bind_in_scope(pat, place, span);
            }
            _ => {
                let flag = self.new_local(LocalKind::Operand, Ty::BOOL, span);
                self.store_terminating(flag, id);
                self.branch(failure);
            }
        });
    }
}
