//! A first-order program with no generics, patterns or traits, in which cells are still implicit.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use lazuli::{Name, Scalar, with_stack};
use lazuli_typeck::typed::LabelId;
use oxc_index::{IndexVec, define_index_type};

define_index_type! { pub struct ClassId = u32; }
define_index_type! { pub struct VariantId = u32; }
define_index_type! { pub struct FunctionId = u32; }
define_index_type! { pub struct SlotId = u32; }

/// A whole program. Its names are hints, which need be neither valid nor distinct.
#[derive(Default)]
pub struct Module {
    pub classes: IndexVec<ClassId, Class>,
    pub variants: IndexVec<VariantId, Variant>,
    pub functions: IndexVec<FunctionId, Function>,
    pub slots: IndexVec<SlotId, Slot>,
    /// The integer types in use, each with the methods that are called on it.
    pub integers: IndexMap<Scalar, BTreeSet<Name>>,
    pub pointer_bits: u32,
    pub main: Option<FunctionId>,
}

/// A base type behind some number of `&mut`s.
#[derive(Clone, Copy, PartialEq)]
pub struct Type {
    pub base: Base,
    pub cells: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Base {
    /// Also stands for `!`.
    Unit,
    Bool,
    Text,
    /// An integer or a `char`.
    Int(Scalar),
    Class(ClassId),
}

/// One instance of a struct or enum, a tuple, or what a closure captures.
pub struct Class {
    pub name: String,
    pub kind: ClassKind,
    pub variants: Vec<VariantId>,
    /// What copies it, if it is ever copied and has a part that changes.
    pub copier: Option<FunctionId>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ClassKind {
    Struct,
    Tuple,
    Enum,
}

pub struct Variant {
    pub name: Name,
    pub class: ClassId,
    pub fields: Vec<SlotId>,
}

pub struct Function {
    pub name: String,
    pub params: Vec<SlotId>,
    pub result: Type,
    pub body: Expr,
}

/// A variable or a field.
pub struct Slot {
    pub name: Name,
    pub ty: Type,
    pub storage: Storage,
    /// It holds a reference, so what it leads to is not part of a copy.
    pub is_reference: bool,
}

/// The most that is ever done to a slot.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Storage {
    /// It is read.
    Val,
    /// It is assigned.
    Var,
    /// It is mutably borrowed.
    Cell,
}

#[derive(Clone, PartialEq)]
pub enum Place {
    Variable(SlotId),
    Field(Box<Place>, VariantId, SlotId),
    /// What the `&mut` in a place refers to.
    Referent(Box<Place>),
    Temporary(Box<Expr>, Type),
}

/// What a jump leaves.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Label {
    Function,
    /// A loop or a labelled block.
    Whole(LabelId),
    /// One turn of a loop.
    Turn(LabelId),
}

/// Operands are evaluated from left to right.
#[derive(Clone, PartialEq)]
pub enum Expr {
    Unit,
    Bool(bool),
    /// Bits past the type's width are ignored.
    Int(Scalar, u128),
    Text(String),
    /// A move or a shared borrow: the object itself.
    Read(Place),
    Copy(Place, ClassId),
    Borrow(Place),
    Assign(Place, Box<Expr>),
    /// Declares a variable for the rest of its block.
    Let(SlotId, Option<Box<Expr>>),
    New(VariantId, Vec<Expr>),
    Is(Place, VariantId),
    Call(FunctionId, Vec<Expr>),
    /// An operator or method of a scalar or string of this type.
    Method(Box<Expr>, Type, Name, Vec<Expr>),
    /// The integer of this type with the low bits of an unbounded one.
    Wrap(Scalar, Box<Expr>),
    /// Its value is that of its last part.
    Block(Vec<Expr>),
    /// Conditions with their branches, and the `else`.
    If(Vec<(Expr, Expr)>, Box<Expr>),
    While(Box<Expr>, Box<Expr>),
    Labelled(Label, Type, Box<Expr>),
    Jump(Label, Box<Expr>),
    Assert(Box<Expr>, String),
    Panic(String),
    Print(Box<Expr>),
}

impl Type {
    pub const UNIT: Type = Type::of(Base::Unit);
    pub const BOOL: Type = Type::of(Base::Bool);
    pub const TEXT: Type = Type::of(Base::Text);

    pub const fn of(base: Base) -> Type {
        Type { base, cells: 0 }
    }

    pub fn class(self) -> Option<ClassId> {
        if let Type { base: Base::Class(class), cells: 0 } = self { Some(class) } else { None }
    }
}

impl Module {
    /// The fields of all of a class's variants.
    pub fn fields(&self, class: ClassId) -> impl Iterator<Item = &Slot> {
        let variants = self.classes[class].variants.iter();
        variants.flat_map(|&id| &self.variants[id].fields).map(|&field| &self.slots[field])
    }
}

impl Place {
    /// The variable or temporary that this place is in.
    pub fn root(&mut self) -> &mut Place {
        let mut place = self;
        while let Place::Field(outer, ..) | Place::Referent(outer) = place {
            place = outer;
        }
        place
    }

    /// Whether finding it runs nothing.
    pub fn is_path(&self) -> bool {
        match self {
            Place::Variable(_) => true,
            Place::Field(outer, ..) | Place::Referent(outer) => outer.is_path(),
            Place::Temporary(..) => false,
        }
    }
}

impl Expr {
    /// A block with no blocks directly in it, and no parts that do nothing or cannot be reached.
    pub fn block(parts: impl IntoIterator<Item = Expr>) -> Expr {
        let mut flat: Vec<Expr> = Vec::new();
        let spliced = parts.into_iter().flat_map(|part| match part {
            Expr::Block(inner) => inner,
            _ => vec![part],
        });
        for part in spliced {
            flat.pop_if(|last| last.is_atom());
            match flat.last() {
                Some(last) if last.diverges() => break,
                Some(last) if last.is_statement() && part == Expr::Unit => {}
                _ => flat.push(part),
            }
        }
        match flat.as_slice() {
            [] => Expr::Unit,
            [Expr::Let(..)] | [_, _, ..] => Expr::Block(flat),
            [_] => flat.remove(0),
        }
    }

    /// A chain of `if`s. One that only panics is an assertion.
    pub fn choice(mut branches: Vec<(Expr, Expr)>, mut otherwise: Expr) -> Expr {
        if let Some(sure) = branches.iter().position(|branch| branch.0 == Expr::Bool(true)) {
            otherwise = branches.swap_remove(sure).1;
            branches.truncate(sure);
        }
        match (branches.as_slice(), otherwise) {
            ([], otherwise) => otherwise,
            ([(fails, Expr::Panic(message))], Expr::Unit) => {
                Expr::Assert(Box::new(fails.clone().negated()), message.clone())
            }
            (_, Expr::If(more, otherwise)) => {
                branches.extend(more);
                Expr::If(branches, otherwise)
            }
            (_, otherwise) => Expr::If(branches, Box::new(otherwise)),
        }
    }

    pub fn unreachable() -> Expr {
        Expr::Panic("unreachable".to_owned())
    }

    pub fn method(self, ty: Type, name: &str, args: Vec<Expr>) -> Expr {
        Expr::Method(Box::new(self), ty, name.into(), args)
    }

    pub fn negated(self) -> Expr {
        match self {
            Expr::Bool(holds) => Expr::Bool(!holds),
            Expr::Method(operand, _, name, _) if name == "unary_!" => *operand,
            _ => self.method(Type::BOOL, "unary_!", Vec::new()),
        }
    }

    pub fn all(tests: impl IntoIterator<Item = Expr>) -> Expr {
        Expr::join(tests, "&&", Expr::Bool(true))
    }

    pub fn any(tests: impl IntoIterator<Item = Expr>) -> Expr {
        Expr::join(tests, "||", Expr::Bool(false))
    }

    fn join(tests: impl IntoIterator<Item = Expr>, operator: &str, neutral: Expr) -> Expr {
        let tests = tests.into_iter().filter(|test| *test != neutral);
        tests.reduce(|a, b| a.method(Type::BOOL, operator, vec![b])).unwrap_or(neutral)
    }

    /// Whether it is sure to write nothing and to jump nowhere. It may panic.
    pub fn only_reads(&self) -> bool {
        with_stack(|| match self {
            Expr::Method(first, _, _, rest) => {
                first.only_reads() && rest.iter().all(Expr::only_reads)
            }
            Expr::New(_, fields) => fields.iter().all(Expr::only_reads),
            Expr::Wrap(_, operand) => operand.only_reads(),
            _ => self.is_atom(),
        })
    }

    fn is_atom(&self) -> bool {
        match self {
            Expr::Unit | Expr::Bool(_) | Expr::Int(..) | Expr::Text(_) => true,
            Expr::Read(place) | Expr::Copy(place, _) | Expr::Borrow(place) | Expr::Is(place, _) => {
                place.is_path()
            }
            _ => false,
        }
    }

    fn diverges(&self) -> bool {
        matches!(self, Expr::Jump(..) | Expr::Panic(_))
    }

    /// Whether its form alone shows that its value is `()`.
    fn is_statement(&self) -> bool {
        use Expr::*;
        matches!(self, Assign(..) | Let(..) | While(..) | Assert(..) | Print(_))
            || matches!(self, Labelled(_, Type::UNIT, _))
            || matches!(self, If(_, otherwise) if **otherwise == Unit)
    }
}
