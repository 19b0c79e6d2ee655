//! Consts in types: how to make them and how to look at them.

use crate::head::{Head, Op, Rigidity, Sort};
use crate::ids::{AliasId, BoundVar, ParamIndex, Universe, VarId};
use crate::program::Program;
use crate::term::{Const, Term, Ty};

/// A const, by its outermost constructor.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum ConstKind<'p> {
    /// An integer, `bool` or `char`. A negative number is sign-extended, so `as i128` recovers it.
    Value(u128, Ty),
    Alias(AliasId, &'p [Term], Rigidity),
    Expr(Op, &'p [Term], Rigidity),
    Param(ParamIndex),
    Infer(VarId),
    Bound,
    Placeholder(Universe, BoundVar),
    Error,
}

impl Program {
    /// Looks at a const's outermost constructor.
    pub fn const_kind(&self, value: Const) -> ConstKind<'_> {
        let args = self.args(value);
        match self.head(value) {
            Head::Value(low) => {
                let high = args.get(1).and_then(|high| self.const_value(high.as_const()));
                ConstKind::Value(high.unwrap_or(0) << 32 | u128::from(low), args[0].as_ty())
            }
            Head::Alias(_, id, rigidity) => ConstKind::Alias(id, args, rigidity),
            Head::Expr(op, rigidity) => ConstKind::Expr(op, args, rigidity),
            Head::Param(_, index) => ConstKind::Param(index),
            Head::Infer(_, var) => ConstKind::Infer(var),
            Head::Bound(..) => ConstKind::Bound,
            Head::Placeholder(_, universe, var) => ConstKind::Placeholder(universe, var),
            _ => ConstKind::Error,
        }
    }

    /// The bits of a const that has been evaluated.
    pub fn const_value(&self, value: Const) -> Option<u128> {
        match self.const_kind(value) {
            ConstKind::Value(bits, _) => Some(bits),
            _ => None,
        }
    }

    /// An integer, `bool` or `char`. Pass a negative number as `n as i128 as u128`.
    pub fn mk_value(&self, bits: u128, ty: Ty) -> Const {
        let head = Head::Value(bits as u32);
        match bits >> 32 {
            0 => self.mk(head, &[ty.term()]).as_const(),
            high => self.mk(head, &[ty.term(), self.mk_value(high, ty).term()]).as_const(),
        }
    }

    /// A `usize`, such as the length of an array.
    pub fn mk_usize(&self, value: u64) -> Const {
        self.mk_value(value.into(), Ty::USIZE)
    }

    /// An untried use of a named or associated const.
    pub fn mk_const_alias(&self, id: AliasId, args: &[Term]) -> Const {
        self.mk(Head::Alias(Sort::Const, id, Rigidity::Untried), args).as_const()
    }

    /// An untried const expression.
    pub fn mk_expr(&self, op: Op, operands: &[Term]) -> Const {
        self.mk(Head::Expr(op, Rigidity::Untried), operands).as_const()
    }
}
