//! Expressions as values.

use lazuli::{AdtKind, Mutability, Span, Ty, TyKind, with_stack};
use lazuli_typeck::typed::{
    AdtExpr, BorrowKind, CaptureMode, Closure, Coercion, ExprId, ExprKind, FieldIndex,
};

use super::Builder;
use crate::bir::*;
use crate::types;

impl Builder<'_> {
    pub(super) fn operand(&mut self, id: ExprId) -> Operand {
        let expr = &self.body.exprs[id];
        if is_constant(&expr.kind) {
            return Operand::Const(id);
        }
        let local = self.new_local(LocalKind::Operand, expr.ty, expr.span);
        self.store(local, id);
        Operand::Temp(local)
    }

    fn operands(&mut self, ids: impl IntoIterator<Item = ExprId>) -> Vec<Operand> {
        ids.into_iter().map(|id| self.operand(id)).collect()
    }

    fn make_operand(&mut self, ty: Ty, rvalue: Rvalue, span: Span, role: Role) -> Operand {
        let local = self.new_local(LocalKind::Operand, ty, span);
        let point = self.init(local, rvalue, span);
        self.bir.statements[point].role = role;
        Operand::Temp(local)
    }

    /// Evaluates an expression into a local. A `()` is left unwritten.
    pub(super) fn store(&mut self, dest: Local, id: ExprId) {
        let expr = &self.body.exprs[id];
        let Some(rvalue) = with_stack(|| self.rvalue(dest, id)) else { return };
        let is_call = matches!(rvalue, Rvalue::Call(..) | Rvalue::Await(_));
        self.init(dest, rvalue, expr.span);
        if is_call {
            self.may_panic();
            if self.is_uninhabited(expr.ty) {
                self.frontier.clear();
            }
        }
    }

    fn is_uninhabited(&self, ty: Ty) -> bool {
        match self.program.kind(ty) {
            TyKind::Never => true,
            TyKind::Adt(id, _) => {
                self.program[id].kind == AdtKind::Enum && self.program[id].variants.is_empty()
            }
            _ => false,
        }
    }

    /// What is left to compute once the operands are ready, unless `dest` has been dealt with.
    fn rvalue(&mut self, dest: Local, id: ExprId) -> Option<Rvalue> {
        let expr = &self.body.exprs[id];
        Some(match expr.kind {
            ref kind if is_constant(kind) => Rvalue::Operand(Operand::Const(id)),
            ref kind if kind.is_place() => {
                let place = self.place(id);
                self.consume(place)
            }
            ExprKind::Call { callee, ref args, source } => Rvalue::Call(
                source,
                self.operands([callee].into_iter().chain(args.iter().copied())),
            ),
            ExprKind::Unary(_, operand) => Rvalue::Compute(self.operands([operand])),
            ExprKind::Binary { left, right, .. } => self.binary(left, right, expr.span),
            ExprKind::Borrow { kind, place, .. } => {
                let (kind, mutability) = match kind {
                    BorrowKind::Shared => (LoanKind::Shared, Mutability::Not),
                    BorrowKind::Mut => (LoanKind::Mut, Mutability::Mut),
                    BorrowKind::TwoPhase => (LoanKind::TwoPhase, Mutability::Mut),
                };
                Rvalue::Borrow(kind, self.borrowed_place(place, mutability))
            }
            ExprKind::RawBorrow(mutability, place) => {
                Rvalue::RawBorrow(mutability, self.place(place))
            }
            ExprKind::Cast(operand) => Rvalue::Cast(self.operand(operand)),
            ExprKind::Ascribe(operand, written) => {
                let local = self.new_local(LocalKind::Operand, expr.ty, expr.span);
                self.bir.annotations.push(Annotation::Written(local, written));
                self.store(local, operand);
                Rvalue::Operand(Operand::Temp(local))
            }
            ExprKind::Coerce(Coercion::Never, operand) => {
                self.operand(operand);
                self.frontier.clear();
                return None;
            }
            ExprKind::Coerce(coercion, operand) => Rvalue::Coerce(coercion, self.operand(operand)),
            ExprKind::Tuple(ref fields) => {
                Rvalue::Aggregate(Aggregate::Tuple, self.operands(fields.iter().copied()))
            }
            ExprKind::Array(ref elements) => {
                Rvalue::Aggregate(Aggregate::Array, self.operands(elements.iter().copied()))
            }
            ExprKind::Repeat(element, count) => {
                let copies = self.program.const_value(count).is_none_or(|count| count > 1)
                    && self.types.is_copy(self.body.exprs[element].ty);
                Rvalue::Aggregate(Aggregate::Repeat(copies), self.operands([element]))
            }
            ExprKind::Adt(ref adt) => self.adt(adt, expr.ty, expr.span),
            ExprKind::Closure(ref closure) => self.closure(id, closure),
            ExprKind::Await(future) => return self.awaited(dest, future, expr.span),
            _ => {
                self.control(dest, id);
                return None;
            }
        })
    }

    /// Pointers that are compared need a common supertype, as the elements of an array do.
    fn binary(&mut self, left: ExprId, right: ExprId, span: Span) -> Rvalue {
        let (ty, operands) = (self.body.exprs[left].ty, self.operands([left, right]));
        if !matches!(self.program.kind(ty), TyKind::RawPtr(..) | TyKind::FnPtr(_)) {
            return Rvalue::Compute(operands);
        }
        let pair = self.program.mk_array(ty, self.program.mk_usize(2));
        Rvalue::Compute(vec![self.make_operand(
            pair,
            Rvalue::Aggregate(Aggregate::Array, operands),
            span,
            Role::Plain,
        )])
    }

    /// The future is dropped as soon as it has given its output.
    fn awaited(&mut self, dest: Local, future: ExprId, span: Span) -> Option<Rvalue> {
        self.scoped(span, |this| {
            this.extended.insert(future, Some(this.scopes.innermost()));
            let future = this.place(future);
            this.may_panic();
            this.init(dest, Rvalue::Await(future), span);
        });
        None
    }

    fn adt(&mut self, adt: &AdtExpr, ty: Ty, span: Span) -> Rvalue {
        let mut fields: Vec<FieldIndex> = adt.fields.iter().map(|&(field, _)| field).collect();
        let mut operands = self.operands(adt.fields.iter().map(|&(_, value)| value));
        if let (Some(base), TyKind::Adt(id, _)) = (adt.base, self.program.kind(ty)) {
            let base = self.place(base);
            let count = self.program[id].variants[adt.variant.index()].fields.len();
            for field in (0..count).map(FieldIndex::new) {
                if !fields.contains(&field) {
                    let ty = self.types.field(self.bir.places[base].ty, adt.variant, field);
                    let place = self.project(base, Step::Field(adt.variant, field), ty);
                    operands.push(self.make_operand(ty, self.consume(place), span, Role::Plain));
                    fields.push(field);
                }
            }
        }
        Rvalue::Aggregate(Aggregate::Adt(adt.variant, fields, adt.written), operands)
    }

    fn closure(&mut self, id: ExprId, closure: &Closure) -> Rvalue {
        self.bir.children.push(id);
        let (closure_ty, head) = (self.body.exprs[id].ty, self.types.cx.span(closure.id));
        let captures = closure.captures.iter().enumerate().map(|(index, capture)| {
            let place = self.captured_place(capture);
            let rvalue = match capture.mode {
                CaptureMode::Value => self.consume(place),
                CaptureMode::Shared => Rvalue::Borrow(LoanKind::Shared, place),
                // Mutating what is not mutable is reported where the closure does it.
                CaptureMode::Mut if self.is_declared_mut(place) => {
                    Rvalue::Borrow(LoanKind::Mut, place)
                }
                CaptureMode::Mut | CaptureMode::Unique => Rvalue::Borrow(LoanKind::Unique, place),
            };
            let ty = types::capture(self.program, closure_ty, index);
            self.make_operand(ty, rvalue, head, Role::Capture(capture.span))
        });
        Rvalue::Aggregate(Aggregate::Closure(closure.id), captures.collect())
    }

    fn is_declared_mut(&self, place: Place) -> bool {
        let mut upvars = self.bir.upvars().iter();
        let upvar = upvars.find(|upvar| self.bir.places.is_prefix(upvar.field, place));
        upvar.map_or(self.bir.root(place).mutability, |upvar| upvar.mutability) == Mutability::Mut
    }

    /// `place = value`
    pub(super) fn assign(&mut self, place: ExprId, value: ExprId, span: Span) {
        let operand = self.operand(value);
        let written = self.body.exprs[place].span;
        let place = self.place(place);
        if self.types.needs_drop(self.bir.places[place].ty) {
            self.push(StatementKind::Replace(place), written);
            self.push(StatementKind::Assign(place, operand), written);
        } else {
            self.push(StatementKind::Assign(place, operand), span);
        }
    }

    /// `place += value`, for numbers.
    pub(super) fn assign_op(&mut self, place: ExprId, value: ExprId, span: Span) {
        let operand = self.operand(value);
        let place = self.place(place);
        self.inspect(place, Inspection::Value, span);
        self.push(StatementKind::Assign(place, operand), span);
    }
}

fn is_constant(kind: &ExprKind) -> bool {
    use ExprKind::*;
    matches!(kind, Literal(_) | Fn(_) | Const { .. } | ConstParam(_))
}
