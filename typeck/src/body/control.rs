//! Blocks, statements, branches, loops and jumps.

use lazuli::{Mutability, Span, Ty};
use lazuli_hir::{Diagnostic, body as hir};

use super::expr::Checked;
use super::inference::Inference;
use super::state::{Breakable, Expectation, Join};
use crate::typed::{Arm, Block, ExprId, ExprKind, LabelId, LoopSource, PatId, Stmt, WrittenTy};

impl Inference<'_> {
    fn new_join(&mut self, expected: Option<Ty>) -> Join {
        Join::new(expected.unwrap_or_else(|| self.infer.new_ty_var()))
    }

    /// An unknown type is not passed into branches, or the first would decide it for the others.
    fn for_branches(&mut self, span: Span, expected: Expectation) -> Expectation {
        match expected {
            Expectation::HasType(ty) => match self.try_resolve(span, ty) {
                ty if self.is_var(ty) => Expectation::None,
                ty => Expectation::HasType(ty),
            },
            Expectation::Unsizes(_) => expected,
            Expectation::None | Expectation::CastableTo(_) => Expectation::None,
        }
    }

    fn demand_unit(&mut self, join: &mut Join, span: Span) {
        if let Err((expected, error)) = self.join_unit(join, span) {
            self.report_mismatch(span, expected, Ty::UNIT, error);
        }
    }

    pub fn check_block(
        &mut self,
        id: ExprId,
        block: &hir::Block,
        expected: Expectation,
    ) -> Checked {
        let values = self.new_join(expected.ty());
        let mut own = Some(Breakable { values, may_break: false });
        if let Some(label) = block.label {
            self.breakables.extend(own.take().map(|breakable| (label, breakable)));
        }
        let stmts = block.stmts.iter().map(|&stmt| self.check_stmt(stmt)).collect();
        if let Some(tail) = block.tail {
            self.check_expr(tail, expected);
        }
        let own = own.or_else(|| self.breakables.remove(&block.label?));
        let Breakable { mut values, may_break } =
            own.expect("a label is removed where it is added");
        match block.tail {
            Some(tail) => self.join(&mut values, tail),
            None if self.diverges => {}
            None if id == self.body.value => {
                self.demand_unit(&mut values, self.body.output_span.or(self.span(id)));
            }
            None => self.demand_unit(&mut values, self.span(id)),
        }
        self.diverges &= !may_break;
        let hir::Block { tail, label, is_unsafe, .. } = *block;
        (ExprKind::Block(Box::new(Block { stmts, tail, label, is_unsafe })), values.finish())
    }

    fn check_stmt(&mut self, stmt: hir::Stmt) -> Stmt {
        match stmt {
            hir::Stmt::Let { pat, ty, init, otherwise, is_super } => {
                self.check_initializer(pat, ty, init);
                if let Some(otherwise) = otherwise {
                    let diverges = self.diverges;
                    self.check_coercible(otherwise, Ty::NEVER);
                    self.diverges = diverges;
                }
                Stmt::Let { pat, ty, init, otherwise, is_super }
            }
            hir::Stmt::Semi(expr) => {
                self.check_expr(expr, Expectation::None);
                Stmt::Expr(expr)
            }
            hir::Stmt::Expr(expr) => {
                self.check_has_type(expr, Ty::UNIT);
                Stmt::Expr(expr)
            }
        }
    }

    /// `let pat: written = init`
    pub fn check_initializer(
        &mut self,
        pat: PatId,
        written: Option<WrittenTy>,
        init: Option<ExprId>,
    ) {
        let declared = written.map(|written| self.written_ty(written));
        let ty = match (init, declared) {
            (None, _) => declared.unwrap_or_else(|| self.infer.new_ty_var()),
            (Some(init), _) if self.explicit_ref(pat).is_some() => {
                let found = self.check_scrutinee(init, self.explicit_ref(pat));
                declared.inspect(|&ty| _ = self.demand(self.span(init), ty, found)).unwrap_or(found)
            }
            (Some(init), Some(declared)) => self.check_coercible(init, declared),
            (Some(init), None) => self.check_value(init),
        };
        self.check_top_pat(pat, ty);
    }

    /// What a `ref` binding borrows is not coerced, or it would borrow a temporary.
    fn check_scrutinee(&mut self, scrutinee: ExprId, by_ref: Option<Mutability>) -> Ty {
        let ty = self.check_expr(scrutinee, Expectation::None);
        if by_ref == Some(Mutability::Mut) {
            self.make_mutable(scrutinee);
        }
        ty
    }

    pub fn check_if(
        &mut self,
        condition: ExprId,
        then: ExprId,
        otherwise: Option<ExprId>,
        span: Span,
        expected: Expectation,
    ) -> Checked {
        self.check_has_type(condition, Ty::BOOL);
        let (before, mut all_diverge) = (self.diverges, otherwise.is_some());
        let expected = self.for_branches(span, expected);
        for branch in [then].into_iter().chain(otherwise) {
            self.diverges = false;
            self.check_expr(branch, expected);
            all_diverge &= self.diverges;
        }
        self.diverges = before || all_diverge;
        let mut join = self.new_join(expected.ty());
        self.join(&mut join, then);
        if let Some(otherwise) = otherwise {
            self.join(&mut join, otherwise);
        } else if let Err((ty, _)) = self.join_unit(&mut join, span) {
            self.type_error(
                "E0317",
                span,
                ty,
                "`if` may be missing an `else` clause: expected `{}`",
            );
        }
        (ExprKind::If { condition, then, otherwise }, join.finish())
    }

    pub fn check_match(
        &mut self,
        scrutinee: ExprId,
        arms: &[Arm],
        span: Span,
        expected: Expectation,
    ) -> Ty {
        let by_ref = arms.iter().filter_map(|arm| self.explicit_ref(arm.pat)).max();
        let ty = match by_ref.is_some() || arms.is_empty() {
            true => self.check_scrutinee(scrutinee, by_ref),
            false => self.check_value(scrutinee),
        };
        if !self.typed.exprs[scrutinee].kind.is_place() {
            self.deferred.sized.push((self.span(scrutinee), ty));
        }
        arms.iter().for_each(|arm| self.check_top_pat(arm.pat, ty));
        let (before, mut all_diverge) = (self.diverges, true);
        let expected = self.for_branches(span, expected);
        let mut join = self.new_join(expected.ty().filter(|&ty| ty != Ty::UNIT));
        for arm in arms {
            if let Some(guard) = arm.guard {
                self.check_has_type(guard, Ty::BOOL);
            }
            self.diverges = false;
            self.check_expr(arm.body, expected);
            all_diverge &= self.diverges;
            self.join(&mut join, arm.body);
        }
        self.diverges = before || all_diverge;
        join.finish()
    }

    pub fn check_loop(
        &mut self,
        label: LabelId,
        body: ExprId,
        source: LoopSource,
        expected: Expectation,
    ) -> Ty {
        let values =
            self.new_join(if source == LoopSource::Loop { expected.ty() } else { Some(Ty::UNIT) });
        self.breakables.insert(label, Breakable { values, may_break: false });
        self.check_has_type(body, Ty::UNIT);
        let Some(Breakable { values, may_break }) = self.breakables.remove(&label) else {
            return self.taint();
        };
        self.diverges = !may_break;
        values.finish()
    }

    pub fn check_break(&mut self, label: LabelId, value: Option<ExprId>, span: Span) -> Checked {
        let Some(expected) = self.breakables.get(&label).map(|target| target.values.expected)
        else {
            return self.check_leftovers(value);
        };
        if let Some(value) = value {
            self.check_expr(value, Expectation::HasType(expected));
        }
        if let Some(mut target) = self.breakables.remove(&label) {
            match value {
                Some(value) => self.join(&mut target.values, value),
                None => self.demand_unit(&mut target.values, span),
            }
            target.may_break |= !self.diverges;
            self.breakables.insert(label, target);
        }
        (ExprKind::Break(label, value), Ty::NEVER)
    }

    pub fn check_return(&mut self, value: Option<ExprId>, span: Span) -> Checked {
        let Some(expected) = self.returns.as_ref().map(|returns| returns.expected) else {
            self.error("E0572", span, "return statement outside of function body");
            return self.check_leftovers(value);
        };
        match value {
            Some(value) => self.check_returned(value, expected),
            None if self.unify(span, expected, Ty::UNIT).is_ok() => {
                self.returns
                    .iter_mut()
                    .for_each(|returns| _ = returns.merged.get_or_insert(expected));
            }
            None => {
                let message = "`return;` in a function whose return type is not `()`";
                self.report(Diagnostic::error(span, message).code("E0069"));
            }
        }
        (ExprKind::Return(value), Ty::NEVER)
    }

    fn check_returned(&mut self, value: ExprId, expected: Ty) {
        self.check_expr(value, Expectation::HasType(expected));
        if let Some(mut returns) = self.returns.take() {
            // Each wrong `return` is a mistake of its own.
            returns.merged = returns.merged.filter(|&merged| merged != Ty::ERROR);
            self.join(&mut returns, value);
            self.returns = Some(returns);
        }
    }

    /// Checks the body of a function, closure or `async` block.
    pub fn check_returning(&mut self, body: ExprId, output: Ty) {
        let outer = self.returns.replace(Join::new(output));
        let diverges = std::mem::take(&mut self.diverges);
        self.check_returned(body, output);
        if let Some(merged) = std::mem::replace(&mut self.returns, outer).and_then(|own| own.merged)
        {
            self.demand(self.span(body), output, merged);
        }
        self.diverges = diverges;
    }
}
