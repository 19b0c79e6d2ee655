//! Constant promotion: which borrowed values are `'static`, as in `&[1, 2]` or `&None`.

use lazuli::{AliasId, DeclKind, Head, Lang, Mutability, Ty, TyKind, with_stack};
use lazuli_hir::Attrs;
use lazuli_typeck::Bodies;
use lazuli_typeck::typed::{BinaryOp, BorrowKind, Coercion, ExprId, ExprKind, Literal, TypedBody};

use crate::types::Types;

/// How many consts are followed, each to the next. Consts that form a cycle never end.
const MAX_CONST_DEPTH: usize = 16;

#[derive(Clone, Copy)]
pub struct Promoter<'a> {
    types: &'a Types<'a>,
    bodies: &'a Bodies,
    body: &'a TypedBody,
    const_depth: usize,
}

impl<'a> Promoter<'a> {
    pub fn new(types: &'a Types<'a>, bodies: &'a Bodies, body: &'a TypedBody) -> Promoter<'a> {
        Promoter { types, bodies, body, const_depth: 0 }
    }

    /// The value that becomes a constant if this place in it is borrowed.
    pub fn promoted(&self, place: ExprId, mutability: Mutability) -> Option<ExprId> {
        let program = self.types.cx.program;
        let mut value = place;
        while let ExprKind::Field(base, _) | ExprKind::Index { base, .. } =
            self.body.exprs[value].kind
        {
            value = base;
        }
        let is_empty_array = matches!(
            program.kind(self.body.exprs[place].ty),
            TyKind::Array(_, len) if program.const_value(len) == Some(0)
        );
        let is_promoted = !self.body.exprs[value].kind.is_place()
            && (mutability == Mutability::Not || is_empty_array)
            && self.is_constant(place)
            && self.is_inert(value);
        is_promoted.then_some(value)
    }

    /// Whether an expression can be evaluated at compile time without the risk of failing.
    fn is_constant(&self, id: ExprId) -> bool {
        let (program, exprs) = (self.types.cx.program, &self.body.exprs);
        let integer = |id: ExprId| match exprs[id].kind {
            ExprKind::Literal(Literal::Int(value, _)) => Some(value),
            _ => None,
        };
        let is_scalar = |id: ExprId| matches!(program.head(exprs[id].ty), Head::Scalar(_));
        let allowed = match exprs[id].kind {
            ExprKind::Literal(_) | ExprKind::Fn(_) | ExprKind::Const { .. } => true,
            ExprKind::ConstParam(_) | ExprKind::Unary(..) | ExprKind::Ascribe(..) => true,
            ExprKind::Tuple(_) | ExprKind::Array(_) | ExprKind::Repeat(..) | ExprKind::Adt(_) => {
                true
            }
            ExprKind::ConstBlock(_) => return true,
            ExprKind::Closure(ref closure) => return closure.captures.is_empty(),
            ExprKind::Borrow { kind, place, .. } => return self.is_constant_borrow(kind, place),
            ExprKind::RawBorrow(_, place) => return self.is_constant_reborrow(place),
            ExprKind::Coerce(coercion, _) => coercion != Coercion::Never,
            ExprKind::Cast(operand) => {
                !is_scalar(id)
                    || matches!(program.head(exprs[operand].ty), Head::Scalar(_) | Head::Adt(_))
            }
            ExprKind::Field(base, _) => !matches!(
                program.kind(exprs[base].ty),
                TyKind::Adt(id, _) if program[id].kind == lazuli::AdtKind::Union
            ),
            ExprKind::Index { base, index } => match program.kind(exprs[base].ty) {
                TyKind::Array(_, len) => {
                    integer(index).is_some_and(|at| Some(at) < program.const_value(len))
                }
                _ => false,
            },
            ExprKind::Binary { op: BinaryOp::Div | BinaryOp::Rem, right, .. } => {
                matches!(program.head(exprs[right].ty), Head::Scalar(scalar) if scalar.is_float())
                    || integer(right).is_some_and(|divisor| divisor != 0)
                    || matches!(exprs[right].kind, ExprKind::Const { .. })
            }
            ExprKind::Binary { left, .. } => is_scalar(left),
            ExprKind::Block(ref block) => block.stmts.is_empty(),
            ExprKind::Call { callee, .. } => self.is_promotable_fn(exprs[callee].ty),
            _ => false,
        };
        let mut all = allowed;
        exprs[id]
            .kind
            .for_each_operand(|operand| all = all && with_stack(|| self.is_constant(operand)));
        all
    }

    fn is_constant_borrow(&self, kind: BorrowKind, place: ExprId) -> bool {
        let mutability = if kind == BorrowKind::Shared { Mutability::Not } else { Mutability::Mut };
        self.is_constant_reborrow(place) || self.promoted(place, mutability).is_some()
    }

    fn is_constant_reborrow(&self, place: ExprId) -> bool {
        match self.body.exprs[place].kind {
            ExprKind::Deref(pointer) => {
                matches!(self.types.cx.program.head(self.body.exprs[pointer].ty), Head::Ref(_))
                    && self.is_constant(pointer)
            }
            ExprKind::Static(_) => {
                matches!(self.types.cx.program.decl(self.body.owner).kind, DeclKind::Static(..))
            }
            _ => false,
        }
    }

    /// In a const or static any `const fn` is promoted; elsewhere, only a few of std's.
    fn is_promotable_fn(&self, callee: Ty) -> bool {
        let Head::FnDef(id) = self.types.cx.program.head(callee) else { return false };
        let wanted = if self.types.is_function() { Attrs::PROMOTABLE } else { Attrs::CONST };
        self.types.cx.hir.item(id).attrs.contains(wanted)
    }

    /// Whether a value has neither a destructor nor interior mutability. Its type may have both.
    fn is_inert(&self, id: ExprId) -> bool {
        let expr = &self.body.exprs[id];
        if self.types.is_inert(expr.ty) {
            return true;
        }
        match expr.kind {
            ExprKind::Const { id, .. } => {
                return is_inert_const(self.types, self.bodies, id, self.const_depth);
            }
            ExprKind::Adt(_) if self.types.destructor(expr.ty).is_some() => return false,
            ExprKind::Adt(_) if self.types.is_lang(expr.ty, Lang::UnsafeCell) => return false,
            ExprKind::Adt(_) | ExprKind::Tuple(_) | ExprKind::Array(_) | ExprKind::Repeat(..) => {}
            ExprKind::Ascribe(..) | ExprKind::ConstBlock(_) | ExprKind::Field(..) => {}
            ExprKind::Block(ref block) if block.stmts.is_empty() => {}
            _ => return false,
        }
        let mut all = true;
        expr.kind.for_each_operand(|operand| all = all && with_stack(|| self.is_inert(operand)));
        all
    }
}

/// A trait's const is judged by its type alone, any other by its value.
pub fn is_inert_const(types: &Types<'_>, bodies: &Bodies, id: AliasId, const_depth: usize) -> bool {
    let cx = types.cx;
    if cx.program[id].kind != lazuli::AliasKind::Free || const_depth == MAX_CONST_DEPTH {
        return false;
    }
    cx.hir.item(id).attrs.contains(Attrs::INERT)
        || bodies.typed(cx, id.0).is_some_and(|body| {
            let (types, const_depth) = (&types.of_item(id.0), const_depth + 1);
            Promoter { types, bodies, body: &body, const_depth }.is_inert(body.value)
        })
}
