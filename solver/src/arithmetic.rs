//! Operations on integer, `bool` and `char` consts: what a host evaluates unless it says otherwise.

use std::cmp::Ordering;
use std::fmt;

use lazuli_ir::{Const, ConstKind, Op, Program, Scalar, Term, Ty, TyKind};

/// Why a const expression has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EvalError {
    /// The result does not fit its type.
    Overflow,
    /// A division or remainder by zero.
    DivisionByZero,
    /// The operation does not apply to operands of these types.
    Mistyped,
}

impl fmt::Display for EvalError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            EvalError::Overflow => "the result overflows its type",
            EvalError::DivisionByZero => "it divides by zero",
            EvalError::Mistyped => "its operands have the wrong types",
        })
    }
}

impl std::error::Error for EvalError {}

/// A value, sign-extended to 128 bits.
#[derive(Clone, Copy)]
struct Value {
    bits: u128,
    scalar: Scalar,
    width: u32,
}

/// Applies an operation to operands that are values, as Rust does at compile time.
pub fn evaluate_op(program: &Program, op: Op, operands: &[Term]) -> Result<Const, EvalError> {
    let of_type = |bits, ty| match program.kind(ty) {
        TyKind::Scalar(scalar) if !scalar.is_float() => {
            Ok(Value { bits, scalar, width: scalar.bits(program.pointer_bits) })
        }
        _ => Err(EvalError::Mistyped),
    };
    let value = |term: Term| match program.const_kind(term.as_const()) {
        ConstKind::Value(bits, ty) => of_type(bits, ty),
        _ => Err(EvalError::Mistyped),
    };
    let result = match (op, operands) {
        (Op::Cast, &[operand, ty]) => of_type(value(operand)?.bits, ty.as_ty())?.wrapped(),
        (Op::Not, &[operand]) => value(operand).map(|it| it.with(!it.bits).wrapped())?,
        (Op::Neg, &[operand]) => {
            value(operand).and_then(|it| it.with(0).arithmetic(Op::Sub, it))?
        }
        (_, &[left, right]) => value(left)?.binary(op, value(right)?)?,
        _ => return Err(EvalError::Mistyped),
    };
    Ok(program.mk_value(result.bits, Ty::scalar(result.scalar)))
}

impl Value {
    fn with(self, bits: u128) -> Value {
        Value { bits, ..self }
    }

    fn wrapped(self) -> Value {
        let unused = 128 - self.width;
        match self.scalar.is_signed() {
            true => self.with((((self.bits << unused) as i128) >> unused) as u128),
            false => self.with(self.bits << unused >> unused),
        }
    }

    fn compare(self, other: Value) -> Ordering {
        match self.scalar.is_signed() {
            true => (self.bits as i128).cmp(&(other.bits as i128)),
            false => self.bits.cmp(&other.bits),
        }
    }

    fn binary(self, op: Op, other: Value) -> Result<Value, EvalError> {
        let truth = |holds: bool| Value { bits: holds.into(), scalar: Scalar::Bool, width: 1 };
        Ok(match op {
            Op::Shl | Op::Shr if other.bits >= self.width.into() => {
                return Err(EvalError::Overflow);
            }
            Op::Shl => self.with(self.bits << other.bits).wrapped(),
            Op::Shr if self.scalar.is_signed() => {
                self.with((self.bits as i128 >> other.bits) as u128)
            }
            Op::Shr => self.with(self.bits >> other.bits),
            _ if self.scalar != other.scalar => return Err(EvalError::Mistyped),
            Op::BitAnd => self.with(self.bits & other.bits),
            Op::BitOr => self.with(self.bits | other.bits),
            Op::BitXor => self.with(self.bits ^ other.bits),
            Op::Eq => truth(self.compare(other).is_eq()),
            Op::Ne => truth(self.compare(other).is_ne()),
            Op::Lt => truth(self.compare(other).is_lt()),
            Op::Le => truth(self.compare(other).is_le()),
            Op::Gt => truth(self.compare(other).is_gt()),
            Op::Ge => truth(self.compare(other).is_ge()),
            _ => return self.arithmetic(op, other),
        })
    }

    fn arithmetic(self, op: Op, other: Value) -> Result<Value, EvalError> {
        macro_rules! checked {
            ($int:ty) => {{
                let (a, b) = (self.bits as $int, other.bits as $int);
                let result = match op {
                    _ if !self.scalar.is_integer() => return Err(EvalError::Mistyped),
                    Op::Div | Op::Rem if b == 0 => return Err(EvalError::DivisionByZero),
                    Op::Add => a.checked_add(b),
                    Op::Sub => a.checked_sub(b),
                    Op::Mul => a.checked_mul(b),
                    Op::Div => a.checked_div(b),
                    // `MIN % -1` overflows because the quotient does.
                    Op::Rem => self.arithmetic(Op::Div, other).map(|_| a.checked_rem(b))?,
                    _ => return Err(EvalError::Mistyped),
                };
                result.map(|result| self.with(result as u128))
            }};
        }
        let result = if self.scalar.is_signed() { checked!(i128) } else { checked!(u128) };
        result.filter(|result| result.wrapped().bits == result.bits).ok_or(EvalError::Overflow)
    }
}
