//! Coercing one expression to a type.

use lazuli::{Cause, FnHeader, Head, Mutability, Span, Ty, TyKind, TypeError};

use super::inference::{Inference, mismatch};
use super::state::{Adjust, Adjustments, Expectation};
use crate::typed::{BorrowKind, Coercion, ExprId};

type Coerced = Result<Adjustments, TypeError>;

impl Inference<'_> {
    /// Checks an expression and coerces it to `expected`.
    pub fn check_coercible(&mut self, expr: ExprId, expected: Ty) -> Ty {
        self.check_expr(expr, Expectation::HasType(expected));
        self.demand_coerce(expr, expected)
    }

    /// Checks an expression that must have just this type, unless it diverges.
    pub fn check_has_type(&mut self, expr: ExprId, expected: Ty) {
        match self.check_expr(expr, Expectation::HasType(expected)) {
            Ty::NEVER => _ = self.demand_coerce(expr, expected),
            found => _ = self.demand(self.span(expr), expected, found),
        }
    }

    /// Checks an expression whose value may be of any type. If it diverges, that is a new variable.
    pub fn check_value(&mut self, expr: ExprId) -> Ty {
        match self.check_expr(expr, Expectation::None) {
            Ty::NEVER => {
                let var = self.infer.new_ty_var();
                self.demand_coerce(expr, var)
            }
            ty => ty,
        }
    }

    pub fn demand_coerce(&mut self, expr: ExprId, expected: Ty) -> Ty {
        self.coerce(expr, expected, BorrowKind::plain).unwrap_or_else(|error| {
            self.report_mismatch(self.span(expr), expected, self.ty_of(expr), error);
            expected
        })
    }

    /// Coerces a checked expression, or changes nothing. `reborrow` gives the kind of a reborrow.
    pub fn coerce(
        &mut self,
        expr: ExprId,
        target: Ty,
        reborrow: fn(Mutability) -> BorrowKind,
    ) -> Result<Ty, TypeError> {
        let adjustments = self.coercion(self.span(expr), self.ty_of(expr), target, reborrow)?;
        self.adjust(expr, &adjustments);
        Ok(if self.ty_of(expr) == Ty::ERROR { Ty::ERROR } else { target })
    }

    /// Makes `source` coerce to `target`, and returns the steps.
    pub fn coercion(
        &mut self,
        span: Span,
        source: Ty,
        target: Ty,
        reborrow: fn(Mutability) -> BorrowKind,
    ) -> Coerced {
        let source = self.try_resolve(span, source);
        let mut target = self.shallow(span, target);
        if self.may_need_steps(source) {
            self.solve();
            target = self.shallow(span, target);
        }
        self.attempt(|this| this.plan_coercion(span, source, target, reborrow))
    }

    /// Whether it matters what is known of the target. If not, pending obligations can wait.
    fn may_need_steps(&self, source: Ty) -> bool {
        !matches!(self.program.head(source), Head::Infer(..) | Head::Error(_))
    }

    fn plan_coercion(
        &mut self,
        span: Span,
        source: Ty,
        target: Ty,
        reborrow: fn(Mutability) -> BorrowKind,
    ) -> Coerced {
        use TyKind::*;
        if source == Ty::NEVER {
            if self.is_var(target) {
                self.deferred.fallbacks.push((target, Ty::NEVER));
            }
            return Ok(Adjustments::from([(Adjust::Coerce(Coercion::Never), target)]));
        }
        if let Some(steps) = self.coerce_unsized(span, source, target, reborrow) {
            return Ok(steps);
        }
        match (self.program.kind(source), self.program.kind(target)) {
            (Ref(.., from) | RawPtr(_, from), Ref(.., to) | RawPtr(_, to)) if from < to => {
                Err(mismatch(target, source))
            }
            (Ref(.., from), Ref(_, referent, to)) => {
                let steps = self.coerce_referent(span, source, referent);
                let mut steps = steps.ok_or(mismatch(target, source))?;
                if steps.len() == 1 && from == Mutability::Not {
                    return Ok(Adjustments::new());
                }
                steps.push((Adjust::Borrow(reborrow(to)), target));
                Ok(steps)
            }
            (Ref(_, referent, _), RawPtr(pointee, to)) => {
                self.unify(span, pointee, referent)?;
                Ok(Adjustments::from([(Adjust::Deref, referent), (Adjust::RawBorrow(to), target)]))
            }
            (RawPtr(from, Mutability::Mut), RawPtr(to, Mutability::Not)) => {
                self.unify(span, to, from)?;
                Ok(Adjustments::from([(Adjust::Coerce(Coercion::MutToConst), target)]))
            }
            (FnDef(..) | FnPtr(_) | Closure(_), FnPtr(header)) => {
                self.coerce_to_fn_ptr(span, source, target, header)
            }
            _ => self.unify(span, target, source).map(|()| Adjustments::new()),
        }
    }

    /// Dereferences `reference` until it reaches `referent`.
    fn coerce_referent(&mut self, span: Span, reference: Ty, referent: Ty) -> Option<Adjustments> {
        let mut walk = self.autoderef(span, reference);
        while self.advance(&mut walk) {
            if self.unify(span, referent, walk.ty).is_ok() {
                return Some(self.finish_walk(walk));
            }
        }
        None
    }

    /// The pointer type that a function item, or a closure that captures nothing, coerces to.
    pub fn reified(&mut self, span: Span, ty: Ty) -> Option<(Coercion, Ty)> {
        match self.program.kind(ty) {
            TyKind::FnDef(id, args) => {
                let pointer = self.normalize(Cause::at(span), self.program.fn_sig(id, args));
                Some((Coercion::ReifyFn, pointer))
            }
            TyKind::Closure(closure) if !self.closures.capturing.contains(&closure.id) => {
                Some((Coercion::ClosureToFn, closure.sig))
            }
            _ => None,
        }
    }

    fn coerce_to_fn_ptr(&mut self, span: Span, source: Ty, target: Ty, to: FnHeader) -> Coerced {
        let (mut steps, mut pointer) = (Adjustments::new(), source);
        if let Some((how, reified)) = self.reified(span, source) {
            pointer = reified;
            steps.push((Adjust::Coerce(how), pointer));
        }
        if let Head::FnPtr(from) = self.program.head(pointer)
            && to.is_unsafe
            && !from.is_unsafe
        {
            let head = Head::FnPtr(FnHeader { is_unsafe: true, ..from });
            pointer = self.program.mk(head, self.program.args(pointer)).as_ty();
            steps.push((Adjust::Coerce(Coercion::UnsafeFn), pointer));
        }
        self.unify(span, target, pointer)?;
        Ok(steps)
    }
}
