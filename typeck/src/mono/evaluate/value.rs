//! The values and the memory of compile-time evaluation.

use lazuli::{Const, Program, Span, Ty};

use crate::typed::VariantIndex;

/// A value at compile time.
#[derive(Clone)]
pub(super) enum Value {
    /// An integer, `bool` or `char`.
    Scalar(Const),
    /// A tuple, struct, variant, array or string.
    Parts(VariantIndex, Vec<Value>),
    Reference(Pointer),
    /// A value that is not modelled, such as a float, with the expression that made it.
    /// Evaluation stops only if it must look at one.
    Opaque(Span),
}

/// A place in [`Memory`]: a slot, and the positions of the parts that lead into it.
#[derive(Clone)]
pub(super) struct Pointer {
    slot: usize,
    path: Vec<usize>,
}

/// Variables and temporaries. None is ever freed, since evaluation is bounded.
#[derive(Default)]
pub(super) struct Memory(Vec<Value>);

impl Value {
    /// Its place is filled in once its expression is done.
    pub const OPAQUE: Value = Value::Opaque(Span::NONE);

    pub const UNIT: Value = Value::list(Vec::new());

    pub const fn list(parts: Vec<Value>) -> Value {
        Value::Parts(VariantIndex::from_raw_unchecked(0), parts)
    }

    pub fn integer(program: &Program, bits: u128, ty: Ty) -> Value {
        Value::Scalar(program.mk_value(bits, ty))
    }

    pub fn scalar(&self) -> Option<Const> {
        if let Value::Scalar(scalar) = *self { Some(scalar) } else { None }
    }

    pub fn parts(&self) -> Option<&[Value]> {
        if let Value::Parts(_, parts) = self { Some(parts) } else { None }
    }

    /// How many values it is made of.
    pub fn size(&self) -> usize {
        1 + self.parts().map_or(0, |parts| parts.iter().map(Value::size).sum())
    }
}

impl Pointer {
    pub fn part(mut self, position: usize) -> Pointer {
        self.path.push(position);
        self
    }
}

impl Memory {
    pub fn allocate(&mut self, value: Value) -> Pointer {
        self.0.push(value);
        Pointer { slot: self.0.len() - 1, path: Vec::new() }
    }

    /// The value in a place. A part of an opaque value is opaque.
    pub fn get(&self, pointer: &Pointer) -> Option<&Value> {
        pointer.path.iter().try_fold(&self.0[pointer.slot], |value, &position| match value {
            Value::Opaque(_) => Some(value),
            _ => value.parts()?.get(position),
        })
    }

    pub fn get_exact(&mut self, pointer: &Pointer) -> Option<&mut Value> {
        pointer.path.iter().try_fold(&mut self.0[pointer.slot], |value, &position| match value {
            Value::Parts(_, parts) => parts.get_mut(position),
            _ => None,
        })
    }
}
