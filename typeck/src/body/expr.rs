//! Checking an expression: the dispatch, and the kinds that need no module of their own.

use lazuli::{
    AdtId, AliasId, Cause, Const, Lang, Mutability, Region, Span, Term, Ty, TyKind, VarKind,
    with_stack,
};
use lazuli_hir::body::{self as hir, ExprKind as Written};

use super::inference::Inference;
use super::state::{Expectation, Join};
use crate::typed::{BorrowKind, CallSource, Expr, ExprId, ExprKind, Literal};

/// A node of the typed tree, and its type.
pub(super) type Checked = (ExprKind, Ty);

/// Stands for an expression whose error has been reported.
pub(super) const FAILED: Checked = (ExprKind::Tuple(Vec::new()), Ty::ERROR);

impl Inference<'_> {
    /// Gives an expression its node in the typed tree, and returns its type with the head resolved.
    pub fn check_expr(&mut self, expr: ExprId, expected: Expectation) -> Ty {
        let hir::Expr { kind, span } = &self.body.exprs[expr];
        let diverged = std::mem::take(&mut self.diverges);
        let (kind, ty) = with_stack(|| self.check_kind(expr, kind, *span, expected));
        let ty = self.shallow(*span, ty);
        self.diverges |= diverged || ty == Ty::NEVER;
        self.is_tainted |= ty == Ty::ERROR;
        self.typed.exprs[expr] = Expr { kind, ty, span: *span };
        ty
    }

    /// Checks the operands of an expression that has failed, for the errors of their own.
    pub fn check_leftovers(&mut self, exprs: impl IntoIterator<Item = ExprId>) -> Checked {
        self.taint();
        for expr in exprs {
            self.check_expr(expr, Expectation::HasType(Ty::ERROR));
        }
        FAILED
    }

    fn check_kind(
        &mut self,
        id: ExprId,
        kind: &Written,
        span: Span,
        expected: Expectation,
    ) -> Checked {
        match *kind {
            Written::Literal(ref literal) => {
                (ExprKind::Literal(literal.clone()), self.literal_ty(literal, span, expected))
            }
            Written::Local(local) => (ExprKind::Local(local), self.local_ty(local)),
            Written::Path(ref path) => self.check_path(path, span, id),
            Written::Call { callee, ref args } => self.check_call(id, callee, args, expected),
            Written::MethodCall { receiver, ref method, ref args } => {
                self.check_method_call(id, receiver, method, args, expected)
            }
            Written::Field { base, ref name, name_span } => self.check_field(base, name, name_span),
            Written::Index { base, index } => self.check_index(base, index, span),
            Written::Deref(pointer) => self.check_deref(pointer, span),
            Written::Unary(op, operand) => self.check_unary(op, operand, span, expected),
            Written::Binary { op, op_span, left, right } => {
                self.check_binary(op, op_span, left, right)
            }
            Written::Logical { op, left, right } => {
                self.check_coercible(left, Ty::BOOL);
                let diverges = self.diverges;
                self.check_coercible(right, Ty::BOOL);
                self.diverges = diverges;
                (ExprKind::Logical { op, left, right }, Ty::BOOL)
            }
            Written::Assign { place, value } => self.check_assign(place, value),
            Written::AssignOp { op, op_span, place, value } => {
                self.check_assign_op(op, op_span, place, value)
            }
            Written::Borrow(mutability, place) => {
                let referent = self.check_borrowed(place, mutability, expected);
                let kind = BorrowKind::plain(mutability);
                (
                    ExprKind::Borrow { kind, place, is_implicit: false },
                    self.mk_ref(referent, mutability),
                )
            }
            Written::RawBorrow(mutability, place) => {
                self.check_raw_borrow(place, mutability, expected)
            }
            Written::Cast(operand, target) => self.check_cast(operand, target, span),
            Written::Tuple(ref fields) => self.check_tuple(fields, span, expected),
            Written::Array(ref elements) => self.check_array(elements, span, expected),
            Written::Repeat(element, len) => self.check_repeat(element, len, span, expected),
            Written::Struct(ref written) => self.check_struct(id, written, expected),
            Written::Block(ref block) => self.check_block(id, block, expected),
            Written::ConstBlock(inner) => {
                let returns = self.returns.take();
                let ty = self.check_expr(inner, expected);
                self.returns = returns;
                (ExprKind::ConstBlock(inner), ty)
            }
            Written::If { condition, then, otherwise } => {
                self.check_if(condition, then, otherwise, span, expected)
            }
            Written::Let(pat, value) => {
                self.check_initializer(pat, None, Some(value));
                (ExprKind::Let(pat, value), Ty::BOOL)
            }
            Written::Match { scrutinee, ref arms, source } => {
                let ty = self.check_match(scrutinee, arms, span, expected);
                (ExprKind::Match { scrutinee, arms: arms.clone(), source }, ty)
            }
            Written::Loop { label, body, source } => (
                ExprKind::Loop { label, body, source },
                self.check_loop(label, body, source, expected),
            ),
            Written::Break(label, value) => self.check_break(label, value, span),
            Written::Continue(label) => (ExprKind::Continue(label), Ty::NEVER),
            Written::Return(value) => self.check_return(value, span),
            Written::Closure(ref closure) => self.check_closure(closure, expected),
            Written::Async { id, is_move, body } => self.check_async(id, is_move, body),
            Written::Await(operand) => self.check_await(operand, span),
            Written::Error(ref operands) => self.check_leftovers(operands.iter().copied()),
            Written::Unsupported(_) => FAILED,
        }
    }

    fn literal_ty(&mut self, literal: &Literal, span: Span, expected: Expectation) -> Ty {
        let program = self.program;
        let in_static = |referent| program.mk_ref(Region::STATIC, referent, Mutability::Not);
        let hint = expected.hint().map(|hint| self.infer.resolve_head(hint));
        match *literal {
            Literal::Bool(_) => Ty::BOOL,
            Literal::Char(_) => Ty::CHAR,
            Literal::Int(_, Some(suffix)) | Literal::Float(_, Some(suffix)) => Ty::scalar(suffix),
            Literal::Int(..) => match hint.map(|hint| (hint, program.kind(hint))) {
                Some((hint, _)) if self.is_integer(hint) => hint,
                Some((Ty::CHAR, _)) => Ty::U8,
                Some((_, TyKind::RawPtr(..) | TyKind::FnDef(..) | TyKind::FnPtr(_))) => Ty::USIZE,
                _ => self.new_number(VarKind::Int, Ty::I32),
            },
            Literal::Float(..) => match hint {
                Some(hint) if self.is_float(hint) => hint,
                _ => self.new_number(VarKind::Float, Ty::F64),
            },
            Literal::Str(_) => in_static(Ty::STR),
            Literal::ByteStr(ref bytes) => {
                in_static(program.mk_array(Ty::U8, program.mk_usize(bytes.len() as u64)))
            }
            Literal::CStr(_) => match self.cx.hir.lang_item("CStr") {
                Some(id) => in_static(program.mk_adt(AdtId(id), &[])),
                None => self.report_missing_lang_item(span, "CStr"),
            },
        }
    }

    fn new_number(&mut self, kind: VarKind, fallback: Ty) -> Ty {
        let var = self.infer.new_var(kind).as_ty();
        self.deferred.fallbacks.push((var, fallback));
        var
    }

    /// The expectation for a value that will be put behind a pointer to `ty`.
    pub fn expect_value(&mut self, span: Span, ty: Ty) -> Expectation {
        let tail = self.probe(|this| {
            let tail = this.tail_of(span, ty);
            this.program.kind(tail)
        });
        match tail {
            TyKind::Str | TyKind::Slice(_) | TyKind::Dyn(_) => Expectation::Unsizes(ty),
            _ => Expectation::HasType(ty),
        }
    }

    fn check_borrowed(
        &mut self,
        place: ExprId,
        mutability: Mutability,
        expected: Expectation,
    ) -> Ty {
        let span = self.span(place);
        let expected = match expected.ty().map(|ty| self.try_kind(span, ty)) {
            Some(TyKind::Ref(_, ty, _) | TyKind::RawPtr(ty, _)) => match self.is_place(place) {
                true => Expectation::HasType(ty),
                false => self.expect_value(span, ty),
            },
            _ => Expectation::None,
        };
        let ty = self.check_expr(place, expected);
        if mutability == Mutability::Mut {
            self.make_mutable(place);
        }
        ty
    }

    fn check_raw_borrow(
        &mut self,
        place: ExprId,
        mutability: Mutability,
        expected: Expectation,
    ) -> Checked {
        let (diverges, pointee) = (self.diverges, self.check_borrowed(place, mutability, expected));
        self.diverges = diverges;
        if !self.is_place(place) && pointee != Ty::ERROR {
            self.error("E0745", self.span(place), "cannot take address of a temporary");
        }
        (ExprKind::RawBorrow(mutability, place), self.program.mk_raw_ptr(pointee, mutability))
    }

    fn check_tuple(&mut self, fields: &[ExprId], span: Span, expected: Expectation) -> Checked {
        let hints =
            match expected.ty().filter(|_| !fields.is_empty()).map(|ty| self.try_kind(span, ty)) {
                Some(TyKind::Tuple(hints)) => hints.0,
                _ => &[],
            };
        let mut types = Vec::with_capacity(fields.len());
        for (index, &field) in fields.iter().enumerate() {
            types.push(match hints.get(index) {
                Some(hint) => self.check_coercible(field, hint.as_ty()),
                None => self.check_expr(field, Expectation::None),
            });
        }
        types.iter().for_each(|&ty| self.require_sized(span, ty));
        (ExprKind::Tuple(fields.to_vec()), self.program.mk_tuple(types))
    }

    fn expected_element(&mut self, span: Span, expected: Expectation) -> Ty {
        match expected.hint().map(|ty| self.try_kind(span, ty)) {
            Some(TyKind::Array(element, _) | TyKind::Slice(element)) => element,
            _ => self.infer.new_ty_var(),
        }
    }

    fn check_array(&mut self, elements: &[ExprId], span: Span, expected: Expectation) -> Checked {
        let expected = if elements.is_empty() { Expectation::None } else { expected };
        let mut join = Join::new(self.expected_element(span, expected));
        for &element in elements {
            self.check_expr(element, Expectation::HasType(join.expected));
            self.join(&mut join, element);
        }
        self.require_sized(span, join.target());
        let ty = self.program.mk_array(join.target(), self.program.mk_usize(elements.len() as u64));
        (ExprKind::Array(elements.to_vec()), ty)
    }

    fn check_repeat(
        &mut self,
        element: ExprId,
        len: Const,
        span: Span,
        expected: Expectation,
    ) -> Checked {
        let len = self.written_term(span, len.term()).as_const();
        self.require(Cause::at(span), self.program.mk_const_has_type(len, Ty::USIZE));
        let expected = Expectation::HasType(expected.ty().unwrap_or(Ty::UNIT));
        let element_ty = self.expected_element(span, expected);
        self.check_coercible(element, element_ty);
        self.require_sized(span, element_ty);
        let ty = self.program.mk_array(element_ty, len);
        self.deferred.repeats.push((element, ty));
        (ExprKind::Repeat(element, len), ty)
    }

    /// An element that is repeated more than once must be `Copy`, or a constant.
    pub fn check_repeats(&mut self) {
        for (element, array) in std::mem::take(&mut self.deferred.repeats) {
            let TyKind::Array(ty, len) = self.program.kind(array) else { continue };
            let span = self.span(element);
            let len = self.normalize_deep(span, len);
            let is_short =
                self.program.const_value(self.infer.resolve(len)).is_some_and(|len| len < 2);
            let is_constant = matches!(
                self.typed.exprs[element].kind,
                ExprKind::Const { .. } | ExprKind::ConstBlock(_)
            );
            if !is_short
                && !is_constant
                && let Some(copy) = self.cx.lang_bound(ty, Lang::Copy)
            {
                self.require(Cause::at(span), copy);
            }
        }
    }

    fn check_await(&mut self, operand: ExprId, span: Span) -> Checked {
        let ty = self.check_value(operand);
        let (hir, program) = (self.cx.hir, self.program);
        let (Some(method), Some(output)) =
            (hir.lang_item("into_future"), program.lang(Lang::FutureOutput))
        else {
            return (FAILED.0, self.report_missing_lang_item(span, "into_future"));
        };
        let (method, args): (_, [Term; 1]) = (lazuli::FnId(method), [ty.term()]);
        let keyword = Span { start: span.end.saturating_sub(5).max(span.start), ..span };
        self.require_clauses(method.0, &args, keyword, None);
        let future = self.instantiate(keyword, program[method].output, &args);
        let callee = self.add_fn(method, &args, span);
        let call = |arg| ExprKind::Call { callee, args: vec![arg], source: CallSource::Call };
        self.wrap(operand, future, call);
        let output = program.mk_alias(AliasId(output), &[future.term()]);
        (ExprKind::Await(operand), self.normalize(Cause::at(keyword), output))
    }
}
