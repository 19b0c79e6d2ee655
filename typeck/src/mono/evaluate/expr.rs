//! Evaluating the expressions of one running body.

use lazuli::{
    Const, FnId, Head, Mutability, Op, Span, Term, Terms, Ty, TyKind, evaluate_op, with_stack,
};
use rustc_hash::FxHashMap;

use super::machine::{Exit, Flow, Machine, UNKNOWN, panics};
use super::value::{Pointer, Value};
use crate::context::Cx;
use crate::mono::{Callee, Instance};
use crate::typed::{
    BinaryOp, Block, Coercion, ExprId, ExprKind, Literal, LocalId, LogicalOp, Stmt, TypedBody,
    UnaryOp,
};

/// A repeat expression of more values than this is opaque: it is mostly an unused buffer.
const LARGEST_ARRAY: usize = 1 << 16;

/// One running body.
pub(super) struct Frame<'m, 'a> {
    pub machine: &'m mut Machine<'a>,
    pub cx: Cx<'a>,
    pub body: &'m TypedBody,
    pub instance: &'m Instance,
    pub locals: FxHashMap<LocalId, Pointer>,
}

impl Machine<'_> {
    /// Runs the body of a function, const or static.
    pub fn run(&mut self, instance: &Instance, args: Vec<Value>) -> Flow {
        let body = &self.bodies.typed(self.cx, instance.def).ok_or(UNKNOWN)?;
        let mut frame =
            Frame { cx: self.cx, machine: self, body, instance, locals: FxHashMap::default() };
        for (&param, arg) in body.params.iter().zip(args) {
            let place = frame.machine.memory.allocate(arg);
            frame.matches(param, place)?;
        }
        match frame.value(body.value) {
            Err(Exit::Return(value)) => Ok(value),
            other => other,
        }
    }
}

impl Frame<'_, '_> {
    fn ty(&self, id: ExprId) -> Flow<Ty> {
        let ty = self.body.exprs[id].ty;
        if matches!(self.cx.program.kind(ty), TyKind::Scalar(_)) {
            return Ok(ty);
        }
        self.instance.apply(self.cx, ty).ok_or(UNKNOWN)
    }

    pub fn scalar(&mut self, id: ExprId) -> Flow<Term> {
        self.value(id)?.scalar().map(Const::term).ok_or(UNKNOWN)
    }

    pub fn bits(&self, scalar: Term) -> Flow<u128> {
        self.cx.program.const_value(scalar.as_const()).ok_or(UNKNOWN)
    }

    fn is_true(&mut self, id: ExprId) -> Flow<bool> {
        self.scalar(id).and_then(|truth| self.bits(truth)).map(|bits| bits != 0)
    }

    fn truth(&self, holds: bool) -> Flow {
        Ok(Value::integer(self.cx.program, holds.into(), Ty::BOOL))
    }

    pub fn apply(&self, op: Op, operands: &[Term], span: Span) -> Flow {
        match evaluate_op(self.cx.program, op, operands) {
            Ok(result) => Ok(Value::Scalar(result)),
            Err(lazuli::EvalError::Mistyped) => Err(UNKNOWN),
            Err(error) => panics(span, error),
        }
    }

    /// An operator's result, which is opaque if an operand is.
    fn compute(&self, op: Op, operands: &[Value], span: Span) -> Flow {
        let operands: Option<Terms> =
            operands.iter().map(|operand| operand.scalar().map(Const::term)).collect();
        operands.map_or(Ok(Value::OPAQUE), |operands| self.apply(op, &operands, span))
    }

    fn cast(&mut self, operand: ExprId, target: Ty, span: Span) -> Flow {
        let value = match (self.value(operand)?, self.cx.program.kind(self.ty(operand)?)) {
            (Value::Parts(variant, _), TyKind::Adt(id, _)) => {
                self.machine.discriminant(id, variant)?
            }
            (value, _) => value,
        };
        match (value.scalar(), self.cx.program.kind(target)) {
            (Some(value), TyKind::Scalar(to)) if !to.is_float() => {
                self.apply(Op::Cast, &[value.term(), target.term()], span)
            }
            _ => Ok(Value::OPAQUE),
        }
    }

    pub fn variable(&mut self, local: LocalId) -> Pointer {
        self.locals
            .entry(local)
            .or_insert_with(|| self.machine.memory.allocate(Value::UNIT))
            .clone()
    }

    fn values(&mut self, ids: &[ExprId]) -> Flow<Vec<Value>> {
        ids.iter().map(|&id| self.value(id)).collect()
    }

    fn place(&mut self, id: ExprId) -> Flow<Pointer> {
        with_stack(|| match self.body.exprs[id].kind {
            ExprKind::Local(local) => Ok(self.variable(local)),
            ExprKind::Static(def) => self.machine.static_place(def),
            ExprKind::Deref(reference) => {
                self.place(reference).and_then(|place| self.machine.follow(&place))
            }
            ExprKind::Field(base, index) => Ok(self.place(base)?.part(index.index())),
            ExprKind::Index { base, index } => {
                let (base, index) = (self.place(base)?, self.scalar(index)?);
                match usize::try_from(self.bits(index)?) {
                    Ok(index) if index < self.machine.len(&base)? => Ok(base.part(index)),
                    _ => panics(self.body.exprs[id].span, "an index is out of bounds"),
                }
            }
            _ => self.value(id).map(|value| self.machine.memory.allocate(value)),
        })
    }

    fn value(&mut self, id: ExprId) -> Flow {
        self.machine.spend(1)?;
        let span = self.body.exprs[id].span;
        match with_stack(|| self.value_of_kind(id)).map_err(|exit| exit.at(span))? {
            Value::Opaque(origin) => Ok(Value::Opaque(origin.or(span))),
            value => Ok(value),
        }
    }

    fn value_of_kind(&mut self, id: ExprId) -> Flow {
        let (kind, span) = (&self.body.exprs[id].kind, self.body.exprs[id].span);
        match *kind {
            _ if kind.is_place() => self.place(id).and_then(|place| self.machine.read(&place)),
            ExprKind::Literal(ref literal) => self.literal(literal, id, false),
            ExprKind::Const { id, ref args, .. } => match self.instance.item(self.cx, id.0, args) {
                Some(Callee::Item(instance)) => self.machine.constant(&instance),
                _ => Err(UNKNOWN),
            },
            ExprKind::ConstParam(param) => {
                self.instance.apply(self.cx, param).map(Value::Scalar).ok_or(UNKNOWN)
            }
            ExprKind::Call { callee, ref args, .. } => self.call(callee, args, id),
            ExprKind::Unary(op, operand) => match (op, &self.body.exprs[operand].kind) {
                (UnaryOp::Neg, ExprKind::Literal(literal)) => self.literal(literal, id, true),
                _ => self.value(operand).and_then(|it| {
                    self.compute(if op == UnaryOp::Neg { Op::Neg } else { Op::Not }, &[it], span)
                }),
            },
            ExprKind::Binary { op, left, right } => {
                let operands = [self.value(left)?, self.value(right)?];
                self.compute(operation(op), &operands, span)
            }
            ExprKind::Logical { op, left, right } => match self.is_true(left)? {
                holds if holds == (op == LogicalOp::Or) => self.truth(holds),
                _ => self.value(right),
            },
            ExprKind::Assign { place, value } => {
                let (value, place) = (self.value(value)?, self.place(place)?);
                self.machine.write(&place, value)
            }
            ExprKind::AssignOp { op, place, value } => {
                let (right, place) = (self.value(value)?, self.place(place)?);
                let left = self.machine.read(&place)?;
                let result = self.compute(operation(op), &[left, right], span)?;
                self.machine.write(&place, result)
            }
            ExprKind::Borrow { place, .. } => self.place(place).map(Value::Reference),
            ExprKind::Cast(operand) => self.cast(operand, self.ty(id)?, span),
            ExprKind::Ascribe(inner, _) | ExprKind::ConstBlock(inner) => self.value(inner),
            ExprKind::Coerce(Coercion::Never | Coercion::Unsize, inner) => self.value(inner),
            ExprKind::Coerce(_, inner) => self.value(inner).map(|_| Value::OPAQUE),
            ExprKind::Fn(_) | ExprKind::Closure(_) => Ok(Value::OPAQUE),
            ExprKind::Tuple(ref parts) | ExprKind::Array(ref parts) => {
                self.values(parts).map(Value::list)
            }
            ExprKind::Repeat(element, len) => {
                let len =
                    self.bits(self.instance.apply(self.cx, len).ok_or(UNKNOWN)?.term())? as usize;
                let element = self.value(element)?;
                if len.saturating_mul(element.size()) > LARGEST_ARRAY {
                    return Ok(Value::OPAQUE);
                }
                self.machine.spend(len * element.size())?;
                Ok(Value::list(vec![element; len]))
            }
            ExprKind::Adt(ref adt) => self.construct(adt, id),
            _ => self.control(kind),
        }
    }

    fn control(&mut self, kind: &ExprKind) -> Flow {
        let or_unit =
            |this: &mut Self, id: Option<ExprId>| id.map_or(Ok(Value::UNIT), |id| this.value(id));
        match *kind {
            ExprKind::Block(ref block) => match self.block(block) {
                Err(Exit::Break(label, value)) if Some(label) == block.label => Ok(value),
                other => other,
            },
            ExprKind::If { condition, then, otherwise } => {
                let branch = if self.is_true(condition)? { Some(then) } else { otherwise };
                or_unit(self, branch)
            }
            ExprKind::Let(pat, value) => {
                let holds = self.place(value).and_then(|place| self.matches(pat, place))?;
                self.truth(holds)
            }
            ExprKind::Match { scrutinee, ref arms, .. } => {
                let place = self.place(scrutinee)?;
                for arm in arms {
                    if self.matches(arm.pat, place.clone())?
                        && arm.guard.map_or(Ok(true), |guard| self.is_true(guard))?
                    {
                        return self.value(arm.body);
                    }
                }
                Err(UNKNOWN)
            }
            ExprKind::Loop { label, body, .. } => loop {
                match self.value(body) {
                    Err(Exit::Break(target, value)) if target == label => return Ok(value),
                    Err(Exit::Continue(target)) if target == label => {}
                    other => _ = other?,
                }
            },
            ExprKind::Break(label, value) => Err(Exit::Break(label, or_unit(self, value)?)),
            ExprKind::Continue(label) => Err(Exit::Continue(label)),
            ExprKind::Return(value) => Err(Exit::Return(or_unit(self, value)?)),
            _ => Err(UNKNOWN),
        }
    }

    fn block(&mut self, block: &Block) -> Flow {
        for &stmt in &block.stmts {
            match stmt {
                Stmt::Expr(expr) => _ = self.value(expr)?,
                Stmt::Let { init: None, .. } => {}
                Stmt::Let { pat, init: Some(init), otherwise, .. } => {
                    if !self.place(init).and_then(|place| self.matches(pat, place))? {
                        return self.value(otherwise.ok_or(UNKNOWN)?);
                    }
                }
            }
        }
        block.tail.map_or(Ok(Value::UNIT), |tail| self.value(tail))
    }

    fn literal(&mut self, literal: &Literal, id: ExprId, is_negated: bool) -> Flow {
        let (program, ty) = (self.cx.program, self.ty(id)?);
        let bytes = match *literal {
            Literal::Bool(truth) => return self.truth(truth),
            Literal::Char(letter) => return Ok(Value::integer(program, letter.into(), ty)),
            Literal::Int(bits, _) => {
                let value =
                    program.mk_value(if is_negated { bits.wrapping_neg() } else { bits }, ty);
                return self.apply(Op::Cast, &[value.term(), ty.term()], Span::NONE);
            }
            Literal::Str(ref text) => text.as_bytes(),
            Literal::ByteStr(ref bytes) => bytes,
            Literal::Float(..) | Literal::CStr(_) => return Ok(Value::OPAQUE),
        };
        self.machine.spend(bytes.len())?;
        let bytes = bytes.iter().map(|&byte| Value::integer(program, byte.into(), Ty::U8));
        Ok(Value::Reference(self.machine.memory.allocate(Value::list(bytes.collect()))))
    }

    fn call(&mut self, callee: ExprId, args: &[ExprId], call: ExprId) -> Flow {
        let (cx, span) = (self.cx, self.body.exprs[call].span);
        let Some(Callee::Item(instance)) = self.instance.callee(cx, self.body.exprs[callee].ty)
        else {
            return Err(UNKNOWN);
        };
        let may_write = args
            .iter()
            .any(|&arg| cx.program.head(self.body.exprs[arg].ty) == Head::Ref(Mutability::Mut));
        let values = self.values(args)?;
        if cx.hir.body(instance.def).is_some() {
            return self.machine.call(&instance, values, span);
        }
        // Of the library's functions that a const may call, only those that panic never return.
        if self.ty(call)? == Ty::NEVER && !cx.program[FnId(instance.def)].header.is_unsafe {
            return panics(span, "it panics");
        }
        if may_write { Err(UNKNOWN) } else { self.machine.library_call(&instance, &values, span) }
    }

    fn construct(&mut self, adt: &crate::typed::AdtExpr, id: ExprId) -> Flow {
        let program = self.cx.program;
        let TyKind::Adt(ty, _) = program.kind(self.ty(id)?) else { return Err(UNKNOWN) };
        if program[ty].kind == lazuli::AdtKind::Union {
            return Err(UNKNOWN);
        }
        let written = self.values(&adt.fields.iter().map(|field| field.1).collect::<Vec<_>>())?;
        let mut parts = match adt.base {
            Some(base) => self.value(base)?.parts().ok_or(UNKNOWN)?.to_vec(),
            None => vec![Value::UNIT; written.len()],
        };
        adt.fields.iter().zip(written).for_each(|(field, value)| parts[field.0.index()] = value);
        Ok(Value::Parts(adt.variant, parts))
    }
}

fn operation(op: BinaryOp) -> Op {
    use Op::*;
    [Add, Sub, Mul, Div, Rem, BitAnd, BitOr, BitXor, Shl, Shr, Eq, Ne, Lt, Le, Gt, Ge][op as usize]
}
