//! Unary, binary and compound assignment operators.

use lazuli::{Cause, FnId, Head, Mutability, Span, Term, Ty, TyKind};
use lazuli_hir::body::ExprKind as Written;

use super::expr::{Checked, FAILED};
use super::inference::Inference;
use super::state::{Expectation, Operator};
use crate::typed::{BinaryOp, BorrowKind, CallSource, ExprId, ExprKind, UnaryOp};

impl Operator {
    /// The `#[lang]` name of its trait, and the name of its method.
    fn names(self) -> (&'static str, &'static str) {
        const BINARY: [&str; 16] = [
            "add", "sub", "mul", "div", "rem", "bitand", "bitor", "bitxor", "shl", "shr", "eq",
            "ne", "lt", "le", "gt", "ge",
        ];
        const ASSIGN: [&str; 10] = [
            "add_assign",
            "sub_assign",
            "mul_assign",
            "div_assign",
            "rem_assign",
            "bitand_assign",
            "bitor_assign",
            "bitxor_assign",
            "shl_assign",
            "shr_assign",
        ];
        let both = |name| (name, name);
        match self {
            Operator::Unary(UnaryOp::Neg) => both("neg"),
            Operator::Unary(UnaryOp::Not) => both("not"),
            Operator::Binary(op @ (BinaryOp::Eq | BinaryOp::Ne)) => ("eq", BINARY[op as usize]),
            Operator::Binary(op) if op.is_comparison() => ("partial_ord", BINARY[op as usize]),
            Operator::Binary(op) => both(BINARY[op as usize]),
            Operator::Assign(op) => both(ASSIGN[op as usize]),
        }
    }
}

impl Inference<'_> {
    /// Requires the operator's trait and returns its method, unless the trait cannot hold.
    fn operator_method(&mut self, operator: Operator, args: &[Term], span: Span) -> Option<FnId> {
        let (lang, name) = operator.names();
        let (trait_id, _) = self.lang_method(lang)?;
        let method = FnId(self.cx.hir.member(trait_id, name, false)?);
        let bound = self.program.mk_trait(trait_id, args);
        self.infer.may_hold(bound).then(|| {
            self.require(Cause::at(span), bound);
            method
        })
    }

    fn call_operator(
        &mut self,
        (operator, method): (Operator, FnId),
        args: &[Term],
        operands: Vec<ExprId>,
        span: Span,
    ) -> Checked {
        let callee = self.add_fn(method, args, span);
        self.deferred.operators.insert(callee, operator);
        let output = self.instantiate(span, self.program[method].output, args);
        (ExprKind::Call { callee, args: operands, source: CallSource::Operator }, output)
    }

    pub fn check_unary(
        &mut self,
        op: UnaryOp,
        operand: ExprId,
        span: Span,
        expected: Expectation,
    ) -> Checked {
        let ty = self.check_expr(operand, expected);
        let ty = self.resolve(span, ty);
        let is_builtin = self.is_integer(ty)
            || if op == UnaryOp::Neg { self.is_float(ty) } else { ty == Ty::BOOL };
        // Only an integer's sign can stand in the way.
        if is_builtin && (op == UnaryOp::Not || self.is_float(ty)) {
            return (ExprKind::Unary(op, operand), ty);
        }
        let (operator, args) = (Operator::Unary(op), [ty.term()]);
        match self.operator_method(operator, &args, span) {
            _ if ty == Ty::ERROR => FAILED,
            Some(_) if is_builtin => (ExprKind::Unary(op, operand), ty),
            Some(method) => self.call_operator((operator, method), &args, vec![operand], span),
            None => {
                let symbol = if op == UnaryOp::Neg { '-' } else { '!' };
                let message = format!("cannot apply unary operator `{symbol}` to type `{{}}`");
                (FAILED.0, self.type_error("E0600", span, ty, &message))
            }
        }
    }

    pub fn check_binary(
        &mut self,
        op: BinaryOp,
        span: Span,
        left: ExprId,
        right: ExprId,
    ) -> Checked {
        self.check_value(left);
        self.check_operands(Operator::Binary(op), op, span, left, right)
    }

    pub fn check_assign_op(
        &mut self,
        op: BinaryOp,
        span: Span,
        place: ExprId,
        value: ExprId,
    ) -> Checked {
        self.check_expr(place, Expectation::None);
        self.make_mutable(place);
        self.demand_assignable(place, "E0067");
        (self.check_operands(Operator::Assign(op), op, span, place, value).0, Ty::UNIT)
    }

    /// Checks `right` and the operator, once `left` has been.
    fn check_operands(
        &mut self,
        operator: Operator,
        op: BinaryOp,
        span: Span,
        left: ExprId,
        right: ExprId,
    ) -> Checked {
        let left_ty = self.try_resolve(span, self.ty_of(left));
        // Plain arithmetic needs no trait, but only an operand that takes no hint can be checked first.
        let is_checked =
            self.builtin_result(op, left_ty, left_ty).is_some() && self.takes_no_hint(right);
        if is_checked {
            let right_ty = self.check_expr(right, Expectation::None);
            let right_ty = self.try_resolve(span, right_ty);
            if let Some(result) = self.builtin_result(op, left_ty, right_ty)
                && matches!(self.program.head(left_ty), Head::Scalar(_) | Head::Infer(..))
                && (is_shift(op) || self.unify(span, left_ty, right_ty).is_ok())
            {
                return (operator.builtin(left, right), result);
            }
        }
        let right_var = self.infer.new_ty_var();
        let args = [left_ty.term(), right_var.term()];
        let method = self.operator_method(operator, &args, span);
        if !is_checked {
            // A lone impl tells what the right operand should coerce to.
            self.solve();
            self.check_expr(right, Expectation::HasType(right_var));
        }
        self.demand_coerce(right, right_var);
        let right_ty = self.try_resolve(span, self.ty_of(right));
        let Some(method) = method.filter(|_| left_ty != Ty::ERROR && right_ty != Ty::ERROR) else {
            self.enforce_builtin(op, left_ty, right_ty, self.span(right));
            return (FAILED.0, self.report_bad_operands(operator, op, span, left, right_ty));
        };
        let (kind, output) = self.call_operator((operator, method), &args, vec![left, right], span);
        let result = self.enforce_builtin(op, left_ty, right_ty, self.span(right));
        if let Operator::Assign(_) = operator {
            self.autoref(left, BorrowKind::TwoPhase);
        } else if op.is_comparison() {
            self.autoref(left, BorrowKind::Shared);
            self.autoref(right, BorrowKind::Shared);
        } else if let Some(result) = result {
            self.demand(span, result, output);
            return (kind, result);
        }
        (kind, output)
    }

    fn takes_no_hint(&self, expr: ExprId) -> bool {
        use Written::*;
        matches!(
            self.body.exprs[expr].kind,
            Literal(_)
                | Local(_)
                | Field { .. }
                | Index { .. }
                | Deref(_)
                | Cast(..)
                | Binary { .. }
        )
    }

    /// The type of the result, if the operator is built in for types like these.
    fn builtin_result(&self, op: BinaryOp, left: Ty, right: Ty) -> Option<Ty> {
        use BinaryOp::*;
        let integers = self.is_integer(left) && self.is_integer(right);
        let applies = match op {
            Add | Sub | Mul | Div | Rem => {
                integers || (self.is_float(left) && self.is_float(right))
            }
            BitAnd | BitOr | BitXor => integers || (left == Ty::BOOL && right == Ty::BOOL),
            Shl | Shr => integers,
            Eq | Ne | Lt | Le | Gt | Ge => self.is_scalar(left) && self.is_scalar(right),
        };
        applies.then_some(if op.is_comparison() { Ty::BOOL } else { left })
    }

    pub fn is_scalar(&self, ty: Ty) -> bool {
        let head = self.program.head(ty);
        matches!(head, Head::Scalar(_) | Head::RawPtr(_) | Head::FnPtr(_) | Head::FnDef(_))
            || self.is_integer(ty)
            || self.is_float(ty)
    }

    /// Numbers on both sides are of one type, which the many impls alone would not tell.
    fn enforce_builtin(&mut self, op: BinaryOp, left: Ty, right: Ty, span: Span) -> Option<Ty> {
        let [left, right] = [left, right].map(|ty| match self.try_kind(span, ty) {
            TyKind::Ref(_, referent, Mutability::Not) => self.try_resolve(span, referent),
            _ => self.shallow(span, ty),
        });
        let result = self.builtin_result(op, left, right)?;
        if !is_shift(op) {
            self.demand(span, left, right);
        }
        Some(result)
    }

    fn report_bad_operands(
        &mut self,
        operator: Operator,
        op: BinaryOp,
        span: Span,
        left: ExprId,
        right: Ty,
    ) -> Ty {
        if self.has_error(right) {
            return self.taint();
        }
        let symbol = op.symbol();
        let (code, span, what) = match operator {
            Operator::Assign(_) => {
                ("E0368", self.span(left).to(span), format!("assignment operation `{symbol}=`"))
            }
            _ => ("E0369", span, format!("operation `{symbol}`")),
        };
        let message = format!("binary {what} cannot be applied to type `{{}}`");
        self.type_error(code, span, self.ty_of(left), &message)
    }
}

impl Operator {
    /// The built-in form. A unary operator has its operand on both sides.
    pub(super) fn builtin(self, left: ExprId, right: ExprId) -> ExprKind {
        match self {
            Operator::Unary(op) => ExprKind::Unary(op, left),
            Operator::Binary(op) => ExprKind::Binary { op, left, right },
            Operator::Assign(op) => ExprKind::AssignOp { op, place: left, value: right },
        }
    }
}

fn is_shift(op: BinaryOp) -> bool {
    matches!(op, BinaryOp::Shl | BinaryOp::Shr)
}
