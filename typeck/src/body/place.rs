//! Place expressions: fields, indexing, `*`, and assignment.

use lazuli::{AdtKind, Cause, DeclKind, Mutability, Name, Span, Ty, TyKind};
use lazuli_hir::Diagnostic;
use lazuli_hir::body::{ExprKind as Written, Path};

use super::expr::{Checked, FAILED};
use super::inference::Inference;
use super::state::{Adjust, Expectation};
use crate::typed::{BorrowKind, CallSource, ExprId, ExprKind, FieldIndex, UnaryOp};

/// What a type has under a field's name.
enum FieldLookup {
    Found(FieldIndex, Ty),
    Private,
    Missing,
}

impl Inference<'_> {
    /// Whether an expression is written as a place, or a part of one.
    pub fn is_place(&self, mut expr: ExprId) -> bool {
        loop {
            expr = match self.body.exprs[expr].kind {
                Written::Field { base, .. } | Written::Index { base, .. } => base,
                Written::Local(_) | Written::Deref(_) | Written::Error(_) => return true,
                Written::Path(Path::Error) => return true,
                Written::Path(Path::Item(def, _)) => {
                    return matches!(self.program.decl(def).kind, DeclKind::Static(..));
                }
                _ => return false,
            };
        }
    }

    pub fn check_field(&mut self, base: ExprId, name: &Name, span: Span) -> Checked {
        let base_ty = self.check_expr(base, Expectation::None);
        let mut walk = self.autoderef(span, base_ty);
        let mut private_in = None;
        loop {
            let ty = self.resolve(self.span(base), walk.ty);
            match self.look_up_field(ty, name, span) {
                _ if ty == Ty::ERROR => return FAILED,
                FieldLookup::Found(index, field_ty) => {
                    let steps = self.finish_walk(walk);
                    self.adjust(base, &steps);
                    return (ExprKind::Field(base, index), field_ty);
                }
                FieldLookup::Private => private_in = private_in.or(Some(ty)),
                FieldLookup::Missing => {}
            }
            if !self.advance(&mut walk) {
                return (FAILED.0, self.report_no_field(base_ty, private_in, name, span));
            }
        }
    }

    fn look_up_field(&mut self, ty: Ty, name: &Name, span: Span) -> FieldLookup {
        match self.program.kind(ty) {
            TyKind::Adt(id, args) if self.program[id].kind != AdtKind::Enum => {
                let mut fields = self.program[id].fields().enumerate();
                let Some((index, field)) = fields.find(|(_, field)| field.name == *name) else {
                    return FieldLookup::Missing;
                };
                let visibility = self.cx.hir.item(id).field_visibility.get(index);
                if visibility.is_some_and(|&visibility| !self.is_visible(visibility)) {
                    return FieldLookup::Private;
                }
                FieldLookup::Found(index.into(), self.instantiate(span, field.ty, args))
            }
            TyKind::Tuple(fields) => {
                let index = name.parse().ok().filter(|_| name == "0" || !name.starts_with('0'));
                let found = index.and_then(|index| Some((index, fields.get(index)?)));
                found.map_or(FieldLookup::Missing, |(index, ty)| {
                    FieldLookup::Found(index.into(), ty)
                })
            }
            _ => FieldLookup::Missing,
        }
    }

    fn report_no_field(&mut self, ty: Ty, private_in: Option<Ty>, name: &Name, span: Span) -> Ty {
        let ty = self.shallow(span, ty);
        let is_primitive = self.is_integer(ty)
            || self.is_float(ty)
            || matches!(self.program.kind(ty), TyKind::Scalar(_));
        let (code, message) = match private_in {
            Some(_) => ("E0616", format!("field `{name}` of `{{}}` is private")),
            None if self.has_method(ty, name, span) => {
                ("E0615", format!("attempted to take value of method `{name}` on type `{{}}`"))
            }
            None if is_primitive => {
                ("E0610", "`{}` is a primitive type and therefore doesn't have fields".to_owned())
            }
            None => ("E0609", format!("no field `{name}` on type `{{}}`")),
        };
        self.type_error(code, span, private_in.unwrap_or(ty), &message)
    }

    pub fn check_deref(&mut self, pointer: ExprId, span: Span) -> Checked {
        let ty = self.check_expr(pointer, Expectation::None);
        let ty = self.resolve(span, ty);
        self.typed.exprs[pointer].ty = ty;
        if let TyKind::RawPtr(pointee, _) = self.program.kind(ty) {
            return (ExprKind::Deref(pointer), pointee);
        }
        let mut walk = self.autoderef(span, ty);
        if !self.advance(&mut walk) {
            return (
                FAILED.0,
                self.type_error("E0614", span, ty, "type `{}` cannot be dereferenced"),
            );
        }
        let (target, steps) = (walk.ty, self.finish_walk(walk));
        if steps[0].0 == Adjust::Deref {
            return (ExprKind::Deref(pointer), target);
        }
        self.adjust(pointer, &steps);
        (std::mem::replace(&mut self.typed.exprs[pointer].kind, FAILED.0), target)
    }

    pub fn check_index(&mut self, base: ExprId, index: ExprId, span: Span) -> Checked {
        let base_ty = self.check_expr(base, Expectation::None);
        let index_ty = self.check_expr(index, Expectation::None);
        let index_ty = self.try_resolve(span, index_ty);
        let is_position = index_ty == Ty::USIZE
            || (self.is_integer(index_ty)
                && matches!(self.program.kind(index_ty), TyKind::Infer(..)));
        let mut walk = self.autoderef(span, base_ty);
        loop {
            let ty = self.resolve(self.span(base), walk.ty);
            if ty == Ty::ERROR || index_ty == Ty::ERROR {
                return FAILED;
            }
            let is_sequence = matches!(self.program.kind(ty), TyKind::Array(..) | TyKind::Slice(_));
            if is_sequence && self.is_negative_literal(index) {
                let error = Diagnostic::error(
                    self.span(index),
                    "negative integers cannot be used to index",
                );
                return (FAILED.0, self.report(error));
            }
            let checked = match self.program.kind(ty) {
                TyKind::Array(element, _) | TyKind::Slice(element) if is_position => {
                    self.demand_coerce(index, Ty::USIZE);
                    Some((ExprKind::Index { base, index }, element))
                }
                _ => self.overloaded_index(base, ty, index, span),
            };
            if let Some(checked) = checked {
                let steps = self.finish_walk(walk);
                self.adjust(base, &steps);
                if matches!(checked.0, ExprKind::Deref(_)) {
                    self.autoref(base, BorrowKind::Shared);
                }
                return checked;
            }
            if !self.advance(&mut walk) {
                let message = "cannot index into a value of type `{}`";
                return (FAILED.0, self.type_error("E0608", span, base_ty, message));
            }
        }
    }

    fn is_negative_literal(&self, expr: ExprId) -> bool {
        matches!(self.body.exprs[expr].kind, Written::Unary(UnaryOp::Neg, operand) if matches!(self.body.exprs[operand].kind, Written::Literal(_)))
    }

    /// `*Index::index(base, index)`. The caller adjusts `base`.
    fn overloaded_index(
        &mut self,
        base: ExprId,
        ty: Ty,
        index: ExprId,
        span: Span,
    ) -> Option<Checked> {
        let (trait_id, method) = self.lang_method("index")?;
        let args = [ty.term(), self.infer.new_ty_var().term()];
        let bound = self.program.mk_trait(trait_id, &args);
        if !self.infer.may_hold(bound) {
            return None;
        }
        let index_span = self.span(index);
        self.require(Cause::at(index_span), bound);
        let output = self.instantiate(index_span, self.program[method].output, &args);
        let TyKind::Ref(_, element, _) = self.program.kind(output) else { return None };
        self.demand_coerce(index, args[1].as_ty());
        let element = self.shallow(index_span, element);
        let callee = self.add_fn(method, &args, span);
        let call = ExprKind::Call { callee, args: vec![base, index], source: CallSource::Index };
        let call = self.add_expr(call, self.mk_ref(element, Mutability::Not), span);
        Some((ExprKind::Deref(call), element))
    }

    pub fn check_assign(&mut self, place: ExprId, value: ExprId) -> Checked {
        let ty = self.check_expr(place, Expectation::None);
        self.diverges &= ty != Ty::NEVER;
        self.make_mutable(place);
        self.check_coercible(value, ty);
        self.demand_assignable(place, "E0070");
        self.require_sized(self.span(place), ty);
        (ExprKind::Assign { place, value }, Ty::UNIT)
    }

    pub fn demand_assignable(&mut self, place: ExprId, code: &'static str) {
        let is_part =
            matches!(self.body.exprs[place].kind, Written::Field { .. } | Written::Index { .. });
        if !is_part && !self.is_place(place) {
            let error = Diagnostic::error(self.span(place), "invalid left-hand side of assignment");
            self.report(error.code(code).label("cannot assign to this expression"));
        }
    }
}
