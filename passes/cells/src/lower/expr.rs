//! Expressions as values.

use lazuli::{Mutability, Ty, with_stack};
use lazuli_typeck::typed::{
    AdtExpr, BinaryOp, BorrowKind, Coercion, ExprId, ExprKind, FieldIndex, LogicalOp, UnaryOp,
};

use super::place::ONLY;
use super::state::{Body, Result};
use crate::tree::{Expr, Label, Place, Type};

impl Body<'_, '_> {
    pub fn value(&mut self, id: ExprId) -> Result<Expr> {
        let outer = std::mem::replace(&mut self.out.span, self.typed.exprs[id].span);
        let value = with_stack(|| self.value_here(id))?;
        self.out.span = outer;
        Ok(value)
    }

    pub fn values(&mut self, ids: &[ExprId]) -> Result<Vec<Expr>> {
        ids.iter().map(|&id| self.value(id)).collect()
    }

    pub fn value_or_unit(&mut self, id: Option<ExprId>) -> Result<Expr> {
        id.map_or(Ok(Expr::Unit), |id| self.value(id))
    }

    fn value_here(&mut self, id: ExprId) -> Result<Expr> {
        let ty = self.rust_type(id)?;
        let lowered = self.out.ty(ty)?;
        match self.typed.exprs[id].kind {
            ExprKind::Local(_)
            | ExprKind::Static(_)
            | ExprKind::Deref(_)
            | ExprKind::Field(..)
            | ExprKind::Index { .. } => self.place(id).and_then(|place| self.read(place, ty)),
            ExprKind::Literal(ref literal) => self.literal(literal, lowered),
            ExprKind::Fn(_) => Ok(Expr::Unit),
            ExprKind::Const { id, ref args, .. } => self.constant(id.0, args, lowered),
            ExprKind::ConstParam(param) => self.known_value(self.apply(param)?, lowered),
            ExprKind::Call { callee, ref args, .. } => self.call(callee, args),
            ExprKind::Unary(op, operand) => match (op, self.value(operand)?) {
                // `-128i8` is one literal, though `128i8` is out of range.
                (UnaryOp::Neg, Expr::Int(scalar, bits))
                    if matches!(self.typed.exprs[operand].kind, ExprKind::Literal(_)) =>
                {
                    Ok(Expr::Int(scalar, bits.wrapping_neg()))
                }
                (_, operand) => Ok(self.unary(op, operand, lowered)),
            },
            ExprKind::Binary { op, left, right } => {
                let types = [self.rust_type(left)?, self.rust_type(right)?];
                let operands = [self.value(left)?, self.value(right)?];
                self.binary(op, operands, types)
            }
            ExprKind::Logical { op, left, right } => {
                let join = if op == LogicalOp::And { Expr::all } else { Expr::any };
                self.values(&[left, right]).map(join)
            }
            ExprKind::Assign { place, value } => self.assignment(None, place, value),
            ExprKind::AssignOp { op, place, value } => self.assignment(Some(op), place, value),
            ExprKind::Borrow { kind, place, .. } => {
                let how =
                    if kind == BorrowKind::Shared { Mutability::Not } else { Mutability::Mut };
                self.place(place).map(|place| self.borrow(place, how))
            }
            ExprKind::Cast(operand) => {
                let value = self.value(operand)?;
                self.cast(value, self.rust_type(operand)?, ty)
            }
            ExprKind::Ascribe(inner, _) | ExprKind::ConstBlock(inner) => self.value(inner),
            ExprKind::Coerce(Coercion::Never, inner) => Ok(diverging(self.value(inner)?, lowered)),
            ExprKind::Tuple(_) if ty == Ty::UNIT => Ok(Expr::Unit),
            ExprKind::Tuple(ref parts) => {
                Ok(Expr::New(self.out.variant(ty, ONLY)?, self.values(parts)?))
            }
            ExprKind::Adt(ref adt) => self.construct(adt, ty),
            ExprKind::Closure(ref closure) => self.closure(closure, ty),
            ExprKind::Block(ref block) => self.block(block, lowered),
            ExprKind::If { condition, then, otherwise } => self.if_else(condition, then, otherwise),
            ExprKind::Match { scrutinee, ref arms, .. } => self.match_arms(scrutinee, arms),
            ExprKind::Loop { label, body, .. } => self.repeat(label, body, lowered),
            ExprKind::Break(label, value) => self.jump(Label::Whole(label), value),
            ExprKind::Continue(label) => self.jump(Label::Turn(label), None),
            ExprKind::Return(value) => self.jump(Label::Function, value),
            _ => self.out.unsupported("this expression"),
        }
    }

    /// Rust evaluates the right side before it finds the place, and Scala after.
    fn assignment(&mut self, op: Option<BinaryOp>, left: ExprId, right: ExprId) -> Result<Expr> {
        let (mut value, place, mut parts) = (self.value(right)?, self.place(left)?, Vec::new());
        let is_plain = op.is_none() && matches!(place, Place::Variable(_));
        if !(is_plain || value.only_reads() && place.is_path()) {
            let ty = self.type_of(right)?;
            value = Expr::Read(self.save(value, ty, &mut parts));
        }
        let place = self.pin(place, &mut parts);
        if let Some(op) = op {
            let types = [self.rust_type(left)?, self.rust_type(right)?];
            value = self.binary(op, [Expr::Read(place.clone()), value], types)?;
        }
        parts.push(self.assign(place, value));
        Ok(Expr::block(parts))
    }

    /// Fields are evaluated as they are written, and then the base.
    fn construct(&mut self, adt: &AdtExpr, ty: Ty) -> Result<Expr> {
        let (variant, mut parts) = (self.out.variant(ty, adt.variant)?, Vec::new());
        let mut fields = vec![None; self.out.module.variants[variant].fields.len()];
        let is_in_order = adt.base.is_none() && adt.fields.is_sorted_by_key(|field| field.0);
        for &(index, written) in &adt.fields {
            let (value, ty) = (self.value(written)?, self.type_of(written)?);
            fields[index.index()] = Some(if is_in_order {
                value
            } else {
                Expr::Read(self.save(value, ty, &mut parts))
            });
        }
        if let (Some(base), lazuli::TyKind::Adt(id, args)) = (adt.base, self.cx.program.kind(ty)) {
            let base = self.place(base).map(|place| self.pin(place, &mut parts))?;
            for (index, declared) in self.cx.program[id].fields().enumerate() {
                if fields[index].is_none() {
                    let place = self.field(base.clone(), variant, FieldIndex::new(index));
                    let ty = self.apply(self.cx.program.instantiate(declared.ty, args))?;
                    fields[index] = Some(self.read(place, ty)?);
                }
            }
        }
        parts.push(Expr::New(variant, fields.into_iter().flatten().collect()));
        Ok(Expr::block(parts))
    }
}

/// An expression that never ends, in a form that Scala takes to be of type `ty`.
pub fn diverging(expr: Expr, ty: Type) -> Expr {
    Expr::block([expr, if ty == Type::UNIT { Expr::Unit } else { Expr::unreachable() }])
}
