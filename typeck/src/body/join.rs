//! Coercing several expressions to one type: their least upper bound.

use lazuli::{Flags, Head, Span, Ty, TypeError, TypeErrorKind};

use super::inference::{Inference, mismatch};
use super::state::{Adjust, Join};
use crate::typed::{BorrowKind, ExprId, ExprKind};

impl Inference<'_> {
    /// Adds a checked expression.
    pub fn join(&mut self, join: &mut Join, expr: ExprId) {
        let result = match join.merged {
            None => self.coerce(expr, join.expected, BorrowKind::plain),
            Some(merged)
                if self.is_var(join.expected)
                    && self.differ_in_binders(merged, self.ty_of(expr)) =>
            {
                Err(TypeError {
                    kind: TypeErrorKind::Placeholder,
                    ..mismatch(merged, self.ty_of(expr))
                })
            }
            Some(merged) => self.least_upper_bound(&join.exprs, merged, expr),
        };
        join.merged = Some(result.unwrap_or_else(|error| {
            self.report_mismatch(self.value_span(expr), join.target(), self.ty_of(expr), error)
        }));
        join.exprs.push(expr);
    }

    /// Adds the `()` of a missing expression. The caller reports a failure.
    pub fn join_unit(&mut self, join: &mut Join, span: Span) -> Result<(), (Ty, TypeError)> {
        let target = join.target();
        let result = self.unify(span, target, Ty::UNIT);
        join.merged = Some(if result.is_ok() { target } else { Ty::ERROR });
        result.map_err(|error| (target, error))
    }

    /// Where the value of an expression is made: for a block, at its end.
    fn value_span(&self, mut expr: ExprId) -> Span {
        while let ExprKind::Block(block) = &self.typed.exprs[expr].kind
            && let Some(tail) = block.tail
        {
            expr = tail;
        }
        self.span(expr)
    }

    /// Higher-ranked types have no least upper bound unless they are equal.
    fn differ_in_binders(&mut self, a: Ty, b: Ty) -> bool {
        let program = self.program;
        let (a, b) = (self.infer.resolve_head(a), self.infer.resolve_head(b));
        if a == b || program.head(a) != program.head(b) || matches!(program.head(a), Head::FnDef(_))
        {
            return false;
        }
        let both = self.infer.resolve((a, b));
        let pair = program.mk_tuple([both.0, both.1]);
        if !program.has(pair, Flags::BOUND)
            || program.has(pair, Flags::TY_INFER)
            || self.probe(|this| this.unify(Span::NONE, a, b)).is_err()
        {
            return false;
        }
        let mut infer = self.cx.solver.infer(self.plain_env);
        let (a, b) = program.replace(program.erase_regions(both), Flags::ERASED, |_, head| {
            (head == Head::Erased).then(|| infer.new_region_var().term())
        });
        !infer.may_hold(program.mk_equate(a, b))
    }

    fn least_upper_bound(
        &mut self,
        earlier: &[ExprId],
        merged: Ty,
        expr: ExprId,
    ) -> Result<Ty, TypeError> {
        let span = self.span(expr);
        let (merged, new) =
            (self.try_resolve(span, merged), self.try_resolve(span, self.ty_of(expr)));
        if merged == new {
            return Ok(merged);
        }
        let is_function = |ty| matches!(self.program.head(ty), Head::FnDef(_) | Head::Closure(_));
        if is_function(merged) && is_function(new) {
            return self.join_functions(earlier, merged, expr, new);
        }
        self.coerce(expr, merged, BorrowKind::plain).or_else(|error| {
            let steps = self.coercion(span, merged, new, BorrowKind::plain).map_err(|_| error)?;
            earlier.iter().for_each(|&earlier| self.adjust(earlier, &steps));
            Ok(new)
        })
    }

    /// Two different functions or closures meet at a function pointer.
    fn join_functions(
        &mut self,
        earlier: &[ExprId],
        merged: Ty,
        expr: ExprId,
        new: Ty,
    ) -> Result<Ty, TypeError> {
        let span = self.span(expr);
        let Err(error) = self.unify(span, merged, new) else { return Ok(merged) };
        let (how, pointer) = self.reified(span, merged).ok_or(error)?;
        let (_, other) = self.reified(span, new).ok_or(error)?;
        if self.coerce(expr, pointer, BorrowKind::plain).is_ok() {
            earlier.iter().for_each(|&old| self.adjust(old, &[(Adjust::Coerce(how), pointer)]));
            return Ok(pointer);
        }
        // The new one may be `unsafe` where the others are not.
        let steps = self.coercion(span, merged, other, BorrowKind::plain)?;
        earlier.iter().for_each(|&earlier| self.adjust(earlier, &steps));
        self.coerce(expr, other, BorrowKind::plain)
    }
}
