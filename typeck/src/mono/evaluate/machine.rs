//! The state of one evaluation: its memory, its fuel, and the consts and statics that it has met.

use std::ops::Range;

use lazuli::{AdtId, AliasId, DeclKind, DefId, Env, Mutability, Span, Ty};
use lazuli_hir::ItemKind;
use rustc_hash::FxHashMap;

use super::value::{Memory, Pointer, Value};
use crate::body::Bodies;
use crate::context::Cx;
use crate::mono::Instance;
use crate::typed::{LabelId, VariantIndex};

/// How many expressions may be evaluated and values copied for one const.
const FUEL: usize = 4_000_000;

/// Why a const has no value.
#[derive(Clone, Debug)]
pub enum Failure {
    /// Evaluating it panics here, for this reason.
    Panics(Span, String),
    /// Its value depends on itself, through these consts.
    Cycle(Vec<DefId>),
    /// It takes more steps than the limit.
    TooLong,
    /// This expression depends on something that is not modelled, such as a float.
    Unknown(Span),
}

/// What ends an expression early.
pub(super) enum Exit {
    Break(LabelId, Value),
    Continue(LabelId),
    Return(Value),
    Fail(Failure),
}

pub(super) const UNKNOWN: Exit = Exit::Fail(Failure::Unknown(Span::NONE));

pub(super) type Flow<T = Value> = Result<T, Exit>;

impl Exit {
    /// Gives a failure its place, if it has none yet.
    pub fn at(self, span: Span) -> Exit {
        match self {
            Exit::Fail(Failure::Unknown(own)) => Exit::Fail(Failure::Unknown(own.or(span))),
            other => other,
        }
    }
}

pub(super) fn panics<T>(span: Span, reason: impl ToString) -> Flow<T> {
    Err(Exit::Fail(Failure::Panics(span, reason.to_string())))
}

pub(super) struct Machine<'a> {
    pub cx: Cx<'a>,
    pub bodies: &'a Bodies,
    /// What may be assumed of the parameters, if the outermost const has any.
    pub env: Env,
    pub memory: Memory,
    fuel: usize,
    /// The consts and statics that are being evaluated, outermost first.
    open: Vec<Instance>,
    /// How many calls are open in the innermost of those.
    depth: usize,
    known: FxHashMap<Instance, Pointer>,
}

impl<'a> Machine<'a> {
    pub fn new(cx: Cx<'a>, bodies: &'a Bodies, env: Env) -> Self {
        let (memory, open, known) = Default::default();
        Machine { cx, bodies, env, memory, fuel: FUEL, open, depth: 0, known }
    }

    pub fn call(&mut self, instance: &Instance, args: Vec<Value>, span: Span) -> Flow {
        if self.depth > self.cx.solver.options().recursion_limit {
            return panics(span, "it reaches the limit of nested calls");
        }
        self.depth += 1;
        let result = self.run(instance, args);
        self.depth -= 1;
        result
    }

    pub fn constant(&mut self, instance: &Instance) -> Flow {
        if let Some(place) = self.known.get(instance).cloned() {
            return self.read(&place);
        }
        let (cx, declared) = (self.cx, self.cx.program[AliasId(instance.def)].value);
        // The solver has a cache. But only the body can say where a const fails.
        let solved =
            declared.and_then(|value| instance.apply(cx, value)).map(|value| value.as_const());
        if let Some(value) = solved.filter(|&value| cx.program.const_value(value).is_some()) {
            return Ok(Value::Scalar(value));
        }
        if let Some(start) = self.open.iter().position(|open| open == instance) {
            return Err(Exit::Fail(Failure::Cycle(
                self.open[start..].iter().map(|open| open.def).collect(),
            )));
        }
        let value = self.run_global(instance)?;
        self.known.insert(instance.clone(), self.memory.allocate(value.clone()));
        Ok(value)
    }

    pub fn static_place(&mut self, def: DefId) -> Flow<Pointer> {
        match self.cx.program.decl(def).kind {
            DeclKind::Static(_, Mutability::Not) => self.initialize(def),
            _ => Ok(self.memory.allocate(Value::OPAQUE)),
        }
    }

    /// A static has its place before its value, which may refer to it.
    pub fn initialize(&mut self, def: DefId) -> Flow<Pointer> {
        let instance = Instance::root(self.cx, def);
        if let Some(place) = self.known.get(&instance) {
            return Ok(place.clone());
        }
        let place = self.memory.allocate(Value::OPAQUE);
        self.known.insert(instance.clone(), place.clone());
        let value = self.run_global(&instance)?;
        self.write(&place, value).map(|_| place)
    }

    fn run_global(&mut self, instance: &Instance) -> Flow {
        if self.cx.hir.body(instance.def).is_none() {
            return Ok(Value::OPAQUE);
        }
        let is_generic = !instance.args.is_empty();
        if is_generic
            && self.open.iter().filter(|open| open.def == instance.def).count()
                > self.cx.solver.options().recursion_limit
        {
            return Err(Exit::Fail(Failure::TooLong));
        }
        self.open.push(instance.clone());
        let depth = std::mem::take(&mut self.depth);
        let result = self.run(instance, Vec::new());
        self.depth = depth;
        self.open.pop();
        match result {
            // A free const's panic is reported there.
            Err(Exit::Fail(Failure::Panics(..)))
                if !self.open.is_empty()
                    && self.cx.hir.item(instance.def).kind != ItemKind::AssocConst =>
            {
                Err(UNKNOWN)
            }
            other => other,
        }
    }

    /// The discriminant of a variant of a local enum that has no fields.
    pub fn discriminant(&mut self, id: AdtId, variant: VariantIndex) -> Flow {
        let (cx, variants) = (self.cx, &self.cx.program[id].variants);
        if !cx.hir.is_local(id) {
            return Ok(Value::OPAQUE);
        }
        let is_own = |&def: &DefId| {
            let item = cx.hir.item(def);
            item.kind == ItemKind::AnonConst && item.parent == Some(id.0)
        };
        let position =
            |def| variants.partition_point(|other| other.span < cx.span(def)).saturating_sub(1);
        let written =
            cx.hir.local.items.iter().copied().filter(is_own).map(|def| (position(def), def));
        let (base, offset) = match written.filter(|&(at, _)| at <= variant.index()).max() {
            None => (0, variant.index()),
            Some((at, def)) => {
                let base = self.constant(&Instance::root(cx, def))?.scalar();
                (
                    base.and_then(|base| cx.program.const_value(base)).ok_or(UNKNOWN)?,
                    variant.index() - at,
                )
            }
        };
        Ok(Value::integer(
            cx.program,
            base.wrapping_add(offset as u128),
            Ty::scalar(lazuli::Scalar::I128),
        ))
    }

    pub fn spend(&mut self, amount: usize) -> Flow<()> {
        self.fuel = self.fuel.checked_sub(amount).ok_or(Exit::Fail(Failure::TooLong))?;
        Ok(())
    }

    pub fn read(&mut self, place: &Pointer) -> Flow {
        let value = self.memory.get(place).ok_or(UNKNOWN)?.clone();
        self.spend(value.size()).map(|()| value)
    }

    pub fn write(&mut self, place: &Pointer, value: Value) -> Flow {
        *self.memory.get_exact(place).ok_or(UNKNOWN)? = value;
        Ok(Value::UNIT)
    }

    pub fn len(&mut self, place: &Pointer) -> Flow<usize> {
        self.memory.get(place).and_then(Value::parts).map(<[_]>::len).ok_or(UNKNOWN)
    }

    /// A new array with some of the elements of the one in `place`.
    pub fn copy_range(&mut self, place: &Pointer, range: Range<usize>) -> Flow<Pointer> {
        let whole = self.read(place)?;
        let part = whole.parts().and_then(|parts| parts.get(range)).ok_or(UNKNOWN)?;
        Ok(self.memory.allocate(Value::list(part.to_vec())))
    }

    pub fn follow(&mut self, reference: &Pointer) -> Flow<Pointer> {
        match self.read(reference)? {
            Value::Reference(place) => Ok(place),
            opaque @ Value::Opaque(_) => Ok(self.memory.allocate(opaque)),
            _ => Err(UNKNOWN),
        }
    }
}
