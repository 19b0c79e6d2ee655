//! Literals, constants, operators and casts of integers, `bool`, `char` and strings.

use lazuli::{AdtId, Const, DefId, Scalar, Term, Ty, TyKind};
use lazuli_typeck::mono::{self, Callee, Instance};
use lazuli_typeck::typed::{BinaryOp, Literal, UnaryOp, VariantIndex};

use super::library::Owner;
use super::state::{Body, Result};
use crate::tree::{Base, Expr, Type};

impl Body<'_, '_> {
    pub fn literal(&self, literal: &Literal, ty: Type) -> Result<Expr> {
        match (literal, ty.base) {
            (&Literal::Bool(truth), _) => Ok(Expr::Bool(truth)),
            (&Literal::Char(letter), _) => Ok(Expr::Int(Scalar::Char, letter.into())),
            (&Literal::Int(bits, _), Base::Int(scalar)) => Ok(Expr::Int(scalar, bits)),
            (Literal::Str(text), _) => Ok(Expr::Text(text.to_string())),
            _ => self.out.unsupported("this literal"),
        }
    }

    pub fn known_value(&self, value: Const, ty: Type) -> Result<Expr> {
        match (self.cx.program.const_value(value), ty.base) {
            (Some(bits), Base::Int(scalar)) => Ok(Expr::Int(scalar, bits)),
            (Some(bits), Base::Bool) => Ok(Expr::Bool(bits != 0)),
            _ => self.out.unsupported("this constant"),
        }
    }

    /// A const is a function, since each use of it is a new value.
    pub fn constant(&mut self, def: DefId, args: &[Term], ty: Type) -> Result<Expr> {
        let Some(Callee::Item(instance)) = self.instance.item(self.cx, def, args) else {
            return self.out.unsupported("this constant");
        };
        if self.cx.hir.body(instance.def).is_some() {
            return Ok(Expr::Call(self.out.function(instance)?, Vec::new()));
        }
        let width = |scalar: Scalar| scalar.bits(self.cx.program.pointer_bits);
        let greatest = |it: Scalar| u128::MAX >> (128 - width(it) + u32::from(it.is_signed()));
        match (self.cx.name(def), ty.base, Owner::of(self.cx, def)) {
            ("MAX", Base::Int(it), _) if it.is_integer() => Ok(Expr::Int(it, greatest(it))),
            ("MIN", Base::Int(it), _) => Ok(Expr::Int(it, !greatest(it))),
            ("BITS", Base::Int(it), Owner::Integer(of)) => Ok(Expr::Int(it, width(of).into())),
            _ => self.out.unsupported(&format!("`{}`", instance.show(self.cx))),
        }
    }

    /// A call of a method that Scala or the prelude has.
    pub fn method(&mut self, receiver: Expr, ty: Type, name: &str, args: Vec<Expr>) -> Expr {
        if let Base::Int(scalar) = ty.base {
            self.out.module.integers.entry(scalar).or_default().insert(name.into());
        }
        receiver.method(ty, name, args)
    }

    pub fn unary(&mut self, op: UnaryOp, operand: Expr, ty: Type) -> Expr {
        match op {
            UnaryOp::Not if ty == Type::BOOL => operand.negated(),
            UnaryOp::Not => self.method(operand, ty, "unary_~", Vec::new()),
            UnaryOp::Neg => self.method(operand, ty, "unary_-", Vec::new()),
        }
    }

    pub fn binary(&mut self, op: BinaryOp, operands: [Expr; 2], types: [Ty; 2]) -> Result<Expr> {
        let ([left, mut right], ty) = (operands, self.out.ty(types[0])?);
        match op {
            BinaryOp::Shl | BinaryOp::Shr => right = unbounded(right, self.out.ty(types[1])?),
            BinaryOp::Lt | BinaryOp::Le | BinaryOp::Gt | BinaryOp::Ge if ty == Type::BOOL => {
                let [left, right] = [left, right].map(|it| self.cast(it, Ty::BOOL, Ty::U8));
                return self.binary(op, [left?, right?], [Ty::U8; 2]);
            }
            _ => {}
        }
        Ok(self.method(left, ty, op.symbol(), vec![right]))
    }

    pub fn cast(&mut self, value: Expr, from: Ty, to: Ty) -> Result<Expr> {
        let (program, source) = (self.cx.program, self.out.ty(from)?);
        match (program.kind(from), program.kind(to), self.out.ty(to)?.base) {
            _ if from == to => Ok(value),
            (TyKind::Scalar(Scalar::Bool), TyKind::Scalar(_), Base::Int(to)) => {
                Ok(Expr::choice(vec![(value, Expr::Int(to, 1))], Expr::Int(to, 0)))
            }
            (TyKind::Scalar(_), TyKind::Scalar(_), Base::Int(to)) => {
                Ok(Expr::Wrap(to, Box::new(unbounded(value, source))))
            }
            (TyKind::Adt(id, _), TyKind::Scalar(_), Base::Int(to)) if self.out.has_source(id.0) => {
                self.discriminant(value, from, id, to)
            }
            _ => self.out.unsupported("this cast"),
        }
    }

    fn discriminant(&mut self, value: Expr, ty: Ty, id: AdtId, to: Scalar) -> Result<Expr> {
        let (cx, mut parts, mut branches, mut next) = (self.cx, Vec::new(), Vec::new(), 0u128);
        let place = self.out.ty(ty).map(|ty| self.save(value, ty, &mut parts))?;
        for (index, member) in cx.hir.item(id).members.iter().enumerate() {
            if let Some(written) = cx.hir.written(member.def).discriminant {
                let value = mono::evaluate(cx, self.out.bodies, &Instance::root(cx, written.0));
                match value.ok().flatten().and_then(|value| cx.program.const_value(value)) {
                    Some(bits) => next = bits,
                    None => return self.out.unsupported("a discriminant with no known value"),
                }
            }
            let variant = self.out.variant(ty, VariantIndex::new(index))?;
            branches.push((Expr::Is(place.clone(), variant), Expr::Int(to, next)));
            next = next.wrapping_add(1);
        }
        parts.push(Expr::choice(branches, Expr::unreachable()));
        Ok(Expr::block(parts))
    }
}

/// The `BigInt` in an integer.
pub fn unbounded(integer: Expr, ty: Type) -> Expr {
    integer.method(ty, "value", Vec::new())
}
