//! Running a const's body, for the consts that are more than arithmetic: calls of `const fn`,
//! loops and matches over integers, tuples, structs, enums, arrays and references.

use lazuli::{Const, DefId, Head, Op, Span, Term, Ty, TyKind, evaluate_op, with_stack};
use rustc_hash::FxHashMap;

use super::instance::{Callee, Instance};
use super::value::{Memory, Pointer, Value};
use crate::body::Bodies;
use crate::context::Cx;
use crate::typed::{
    BinaryOp, Block, Coercion, ExprId, ExprKind, LabelId, Literal, LocalId, LogicalOp, PatId,
    PatKind, Stmt, TypedBody, UnaryOp,
};

/// How many expressions may be evaluated and values copied for one const.
const FUEL: usize = 1_000_000;

/// Why a const has no value.
#[derive(Clone, Debug)]
pub enum Failure {
    /// Evaluating it panics here, for this reason.
    Panics(Span, String),
    /// Its value depends on itself.
    Cycle,
    /// It does something that is not modelled, such as arithmetic on floats, or it takes too long.
    Unknown,
}

/// What ends an expression early.
enum Exit {
    Break(LabelId, Value),
    Continue(LabelId),
    Return(Value),
    Fail(Failure),
}

const UNKNOWN: Exit = Exit::Fail(Failure::Unknown);

type Flow<T = Value> = Result<T, Exit>;

/// Evaluates a const. The result is `None` if it is not an integer, a `bool` or a `char`.
pub fn evaluate(
    cx: Cx<'_>,
    bodies: &Bodies,
    instance: &Instance,
) -> Result<Option<Const>, Failure> {
    let mut machine =
        Machine { cx, bodies, memory: Memory::default(), fuel: FUEL, stack: Vec::new() };
    match machine.run(instance, Vec::new(), Span::NONE) {
        Ok(value) => Ok(value.scalar()),
        Err(Exit::Fail(failure)) => Err(failure),
        Err(_) => Err(Failure::Unknown),
    }
}

struct Machine<'a> {
    cx: Cx<'a>,
    bodies: &'a Bodies,
    memory: Memory,
    fuel: usize,
    stack: Vec<Instance>,
}

/// One running body.
struct Frame<'m, 'a> {
    machine: &'m mut Machine<'a>,
    cx: Cx<'a>,
    body: &'m TypedBody,
    instance: &'m Instance,
    locals: FxHashMap<LocalId, Pointer>,
}

fn panics<T>(span: Span, reason: impl ToString) -> Flow<T> {
    Err(Exit::Fail(Failure::Panics(span, reason.to_string())))
}

impl Machine<'_> {
    fn run(&mut self, instance: &Instance, args: Vec<Value>, span: Span) -> Flow {
        let is_const =
            matches!(self.cx.program.decl(instance.def).kind, lazuli::DeclKind::Alias(_));
        if is_const && self.stack.contains(instance) {
            return Err(Exit::Fail(if self.stack[0] == *instance {
                Failure::Cycle
            } else {
                Failure::Unknown
            }));
        }
        if self.stack.len() > self.cx.solver.options().recursion_limit {
            return panics(span, "it reaches the limit of nested calls");
        }
        let body = self.bodies.typed(self.cx, instance.def).ok_or(UNKNOWN)?;
        self.stack.push(instance.clone());
        let mut frame = Frame {
            cx: self.cx,
            machine: self,
            body: &body,
            instance,
            locals: FxHashMap::default(),
        };
        for (&param, arg) in body.params.iter().zip(args) {
            let place = frame.machine.memory.allocate(arg);
            frame.matches(param, place)?;
        }
        let result = frame.value(body.value);
        self.stack.pop();
        match result {
            Err(Exit::Return(value)) => Ok(value),
            // Another const's panic is reported there.
            Err(Exit::Fail(Failure::Panics(..)))
                if is_const && !self.stack.is_empty() && instance.args.is_empty() =>
            {
                Err(UNKNOWN)
            }
            other => other,
        }
    }

    fn spend(&mut self, amount: usize) -> Flow<()> {
        self.fuel = self.fuel.checked_sub(amount).ok_or(UNKNOWN)?;
        Ok(())
    }

    fn read(&mut self, place: &Pointer) -> Flow {
        let value = self.memory.get(place).ok_or(UNKNOWN)?.clone();
        self.spend(value.size()).map(|()| value)
    }

    fn write(&mut self, place: &Pointer, value: Value) -> Flow {
        *self.memory.get(place).ok_or(UNKNOWN)? = value;
        Ok(Value::UNIT)
    }

    fn len(&mut self, place: &Pointer) -> Flow<usize> {
        self.memory.get(place).and_then(|value| value.parts()).map(<[_]>::len).ok_or(UNKNOWN)
    }

    fn follow(&mut self, reference: &Pointer) -> Flow<Pointer> {
        if let Value::Reference(place) = self.read(reference)? { Ok(place) } else { Err(UNKNOWN) }
    }
}

impl Frame<'_, '_> {
    fn ty(&self, id: ExprId) -> Flow<Ty> {
        self.instance.apply(self.cx, self.body.exprs[id].ty).ok_or(UNKNOWN)
    }

    fn scalar(&mut self, id: ExprId) -> Flow<Term> {
        self.value(id)?.scalar().map(Const::term).ok_or(UNKNOWN)
    }

    fn bits(&self, scalar: Term) -> Flow<u128> {
        self.cx.program.const_value(scalar.as_const()).ok_or(UNKNOWN)
    }

    fn is_true(&mut self, id: ExprId) -> Flow<bool> {
        self.scalar(id).and_then(|truth| self.bits(truth)).map(|bits| bits != 0)
    }

    fn truth(&self, holds: bool) -> Flow {
        Ok(Value::integer(self.cx.program, holds.into(), Ty::BOOL))
    }

    fn apply(&self, op: Op, operands: &[Term], span: Span) -> Flow {
        match evaluate_op(self.cx.program, op, operands) {
            Ok(result) => Ok(Value::Scalar(result)),
            Err(lazuli::EvalError::Mistyped) => Err(UNKNOWN),
            Err(error) => panics(span, error),
        }
    }

    fn values(&mut self, ids: &[ExprId]) -> Flow<Vec<Value>> {
        ids.iter().map(|&id| self.value(id)).collect()
    }

    fn place(&mut self, id: ExprId) -> Flow<Pointer> {
        with_stack(|| match self.body.exprs[id].kind {
            ExprKind::Local(local) => Ok(self
                .locals
                .entry(local)
                .or_insert_with(|| self.machine.memory.allocate(Value::UNIT))
                .clone()),
            ExprKind::Static(_) => Err(UNKNOWN),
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
        let (kind, span) = (&self.body.exprs[id].kind, self.body.exprs[id].span);
        with_stack(|| match *kind {
            _ if kind.is_place() => self.place(id).and_then(|place| self.machine.read(&place)),
            ExprKind::Literal(ref literal) => self.literal(literal, id, false),
            ExprKind::Const { id, ref args, .. } => self.constant(id.0, args, span),
            ExprKind::ConstParam(param) => {
                self.instance.apply(self.cx, param).map(Value::Scalar).ok_or(UNKNOWN)
            }
            ExprKind::Call { callee, ref args, .. } => self.call(callee, args, id),
            ExprKind::Unary(op, operand) => match (op, &self.body.exprs[operand].kind) {
                (UnaryOp::Neg, ExprKind::Literal(literal)) => self.literal(literal, id, true),
                _ => self.scalar(operand).and_then(|it| {
                    self.apply(if op == UnaryOp::Neg { Op::Neg } else { Op::Not }, &[it], span)
                }),
            },
            ExprKind::Binary { op, left, right } => {
                let operands = [self.scalar(left)?, self.scalar(right)?];
                self.apply(operation(op), &operands, span)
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
                let (right, place) = (self.scalar(value)?, self.place(place)?);
                let left = self.machine.read(&place)?.scalar().ok_or(UNKNOWN)?;
                let result = self.apply(operation(op), &[left.term(), right], span)?;
                self.machine.write(&place, result)
            }
            ExprKind::Borrow { place, .. } => self.place(place).map(Value::Reference),
            ExprKind::Cast(operand) => {
                let operands = [self.scalar(operand)?, self.ty(id)?.term()];
                self.apply(Op::Cast, &operands, span)
            }
            ExprKind::Ascribe(inner, _) | ExprKind::ConstBlock(inner) => self.value(inner),
            ExprKind::Coerce(Coercion::Never | Coercion::Unsize, inner) => self.value(inner),
            ExprKind::Tuple(ref parts) | ExprKind::Array(ref parts) => {
                self.values(parts).map(Value::list)
            }
            ExprKind::Repeat(element, len) => {
                let len =
                    self.bits(self.instance.apply(self.cx, len).ok_or(UNKNOWN)?.term())? as usize;
                let element = self.value(element)?;
                self.machine.spend(len.saturating_mul(element.size()))?;
                Ok(Value::list(vec![element; len]))
            }
            ExprKind::Adt(ref adt) => self.construct(adt, id),
            _ => self.control(kind),
        })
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
            Literal::Float(..) | Literal::CStr(_) => return Err(UNKNOWN),
        };
        self.machine.spend(bytes.len())?;
        let bytes = bytes.iter().map(|&byte| Value::integer(program, byte.into(), Ty::U8));
        Ok(Value::Reference(self.machine.memory.allocate(Value::list(bytes.collect()))))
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

    fn constant(&mut self, def: DefId, args: &[Term], span: Span) -> Flow {
        let Some(Callee::Item(instance)) = self.instance.item(self.cx, def, args) else {
            return Err(UNKNOWN);
        };
        if self.cx.hir.body(instance.def).is_some() {
            return self.machine.run(&instance, Vec::new(), span);
        }
        let declared = self.cx.program[lazuli::AliasId(instance.def)].value;
        let value = declared.and_then(|value| instance.apply(self.cx, value)).ok_or(UNKNOWN)?;
        self.bits(value).map(|_| Value::Scalar(value.as_const()))
    }

    fn call(&mut self, callee: ExprId, args: &[ExprId], call: ExprId) -> Flow {
        let (cx, span) = (self.cx, self.body.exprs[call].span);
        let Some(Callee::Item(instance)) = self.instance.callee(cx, self.body.exprs[callee].ty)
        else {
            return Err(UNKNOWN);
        };
        if cx.hir.body(instance.def).is_some() {
            let args = self.values(args)?;
            return self.machine.run(&instance, args, span);
        }
        // Of the library's functions that a const may call, only those that panic never return.
        if self.ty(call)? == Ty::NEVER && !cx.program[lazuli::FnId(instance.def)].header.is_unsafe {
            return panics(span, "it panics");
        }
        let args = self.values(args)?;
        let count = self.library_count(&instance, &args)?;
        Ok(Value::integer(cx.program, count as u128, Ty::USIZE))
    }

    /// `len` of a string or slice, and `size_of` for the types whose layout is fixed.
    fn library_count(&mut self, instance: &Instance, args: &[Value]) -> Flow<usize> {
        let (cx, decl) = (self.cx, self.cx.program.decl(instance.def));
        let owner = decl.parent.and_then(|parent| match &cx.program.decl(parent).kind {
            lazuli::DeclKind::Impl(header) => Some(cx.program.head(header.self_ty)),
            _ => None,
        });
        match (owner, args) {
            (Some(Head::Str | Head::Slice), [Value::Reference(place)]) if decl.name == "len" => {
                self.machine.len(place)
            }
            _ if cx.hir.known_item("mem_size_of") == Some(instance.def) => {
                size_of(cx, instance.args[0].as_ty()).ok_or(UNKNOWN)
            }
            _ => Err(UNKNOWN),
        }
    }

    fn compare(&mut self, op: Op, place: &Pointer, other: ExprId) -> Flow<bool> {
        let operands =
            [self.machine.read(place)?.scalar().ok_or(UNKNOWN)?.term(), self.scalar(other)?];
        let result = self.apply(op, &operands, Span::NONE)?.scalar().ok_or(UNKNOWN)?;
        Ok(self.bits(result.term())? != 0)
    }

    /// Whether the value in `place` matches. The pattern's variables are bound on the way.
    fn matches(&mut self, id: PatId, place: Pointer) -> Flow<bool> {
        let parts: Vec<(PatId, Pointer)> = match self.body.pats[id].kind {
            PatKind::Wild => Vec::new(),
            PatKind::Binding { local, by_ref, sub } => {
                let value = if by_ref.is_some() {
                    Value::Reference(place.clone())
                } else {
                    self.machine.read(&place)?
                };
                self.locals.insert(local, self.machine.memory.allocate(value));
                Vec::from_iter(sub.map(|sub| (sub, place)))
            }
            PatKind::Value(value) => return self.compare(Op::Eq, &place, value),
            PatKind::Range { start, end, is_inclusive } => {
                let below = if is_inclusive { Op::Le } else { Op::Lt };
                return Ok(start.map_or(Ok(true), |start| self.compare(Op::Ge, &place, start))?
                    && end.map_or(Ok(true), |end| self.compare(below, &place, end))?);
            }
            PatKind::Fields { variant, ref fields, .. } => match self.machine.memory.get(&place) {
                Some(Value::Parts(actual, _)) if *actual != variant => return Ok(false),
                _ => fields
                    .iter()
                    .map(|&(index, part)| (part, place.clone().part(index.index())))
                    .collect(),
            },
            PatKind::Deref(inner) => vec![(inner, self.machine.follow(&place)?)],
            PatKind::Or(ref alternatives) => {
                let mut results =
                    alternatives.iter().map(|&one| with_stack(|| self.matches(one, place.clone())));
                return results.find(|result| !matches!(result, Ok(false))).unwrap_or(Ok(false));
            }
            PatKind::Slice { .. } => return Err(UNKNOWN),
        };
        let mut results =
            parts.into_iter().map(|(part, place)| with_stack(|| self.matches(part, place)));
        results.find(|result| !matches!(result, Ok(true))).unwrap_or(Ok(true))
    }
}

fn operation(op: BinaryOp) -> Op {
    use Op::*;
    [Add, Sub, Mul, Div, Rem, BitAnd, BitOr, BitXor, Shl, Shr, Eq, Ne, Lt, Le, Gt, Ge][op as usize]
}

fn size_of(cx: Cx<'_>, ty: Ty) -> Option<usize> {
    let program = cx.program;
    let is_thin = |ty| {
        cx.lang_bound(ty, lazuli::Lang::Sized)
            .is_some_and(|sized| cx.solver.prove(lazuli::Env::MONOMORPHIC, sized).is_yes())
    };
    match program.kind(ty) {
        TyKind::Scalar(scalar) => Some(scalar.bits(program.pointer_bits).div_ceil(8) as usize),
        TyKind::Ref(_, pointee, _) | TyKind::RawPtr(pointee, _) if is_thin(pointee) => {
            size_of(cx, Ty::USIZE)
        }
        TyKind::Array(element, len) => {
            with_stack(|| size_of(cx, element))?.checked_mul(program.const_value(len)? as usize)
        }
        _ => (ty == Ty::UNIT).then_some(0),
    }
}
