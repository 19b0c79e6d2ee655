//! BIR: the control-flow graph of one function or closure, with one statement at each point.
//!
//! Its types have erased regions. Points are numbered in reverse postorder, those that only
//! unwinding reaches last, and all can be reached from [`Point::START`].

mod access;
mod describe;
mod dump;
mod flow;
mod place;

use lazuli::{ClosureId, DefId, Mutability, Name, Span, Ty, Variance};
use lazuli_typeck::typed::{CallSource, Coercion, ExprId, FieldIndex, VariantIndex, WrittenTy};
use oxc_index::{IndexVec, define_index_type};
use smallvec::SmallVec;

pub use access::{Access, Action, Depth};
pub use flow::{Direction, Effect, Flow, PointSet};
pub use place::{Elements, Offset, Overlap, Place, Places, Step};

define_index_type! {
    /// A statement's position in the graph.
    pub struct Point = u32;
}
define_index_type! {
    /// A variable, parameter or temporary, or a static that the body names.
    pub struct Local = u32;
}

impl Point {
    /// Where the body is entered.
    pub const START: Point = Point::from_raw_unchecked(0);
}

impl Local {
    /// Holds the body's result.
    pub const RETURN: Local = Local::from_raw_unchecked(0);
}

/// A few neighbours of a point.
pub type Points = SmallVec<Point, 2>;

/// One function, const, closure or `async` block.
pub struct Bir {
    /// The item that it is, or is in.
    pub owner: DefId,
    /// Set unless it is the item's own body.
    pub closure: Option<ClosureInfo>,
    /// The written parameters.
    pub params: Vec<Local>,
    pub locals: IndexVec<Local, LocalDecl>,
    pub places: Places,
    pub statements: IndexVec<Point, Statement>,
    pub predecessors: IndexVec<Point, Points>,
    /// What written types demand. It holds at every point.
    pub annotations: Vec<Annotation>,
    /// The closure expressions directly in it, reachable or not.
    pub children: Vec<ExprId>,
}

/// What a closure's body knows of the closure.
pub struct ClosureInfo {
    pub id: ClosureId,
    /// Its type.
    pub ty: Ty,
    /// The hidden parameter: the closure, or a reference to it.
    pub env: Local,
    /// What is written of its signature.
    pub written_sig: Option<Ty>,
    /// `async |..|`. Its body is that of the future which it returns.
    pub is_async: bool,
    pub upvars: Vec<Upvar>,
}

/// A captured place, seen from inside the closure.
pub struct Upvar {
    /// The field of the closure.
    pub field: Place,
    /// The field, or what it points to if the capture is by reference.
    pub place: Place,
    /// The captured place as it would be written.
    pub name: String,
    /// Where its variable is declared.
    pub span: Span,
    /// Whether the place may be mutated where it comes from.
    pub mutability: Mutability,
}

pub struct LocalDecl {
    pub kind: LocalKind,
    /// Empty unless the user gave one.
    pub name: Name,
    pub span: Span,
    pub mutability: Mutability,
    /// The place that is all of it.
    pub place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LocalKind {
    Return,
    Param,
    Variable,
    /// A value that is used as a place.
    Temporary,
    /// A value that is made, passed on once and never borrowed.
    Operand,
    /// A shared reference through which a guard sees a binding.
    Guard,
    /// A temporary that lives for ever: a promoted constant, or part of a const's value.
    Eternal,
    Static,
    /// A static that lives only as long as its thread.
    ThreadLocal,
    /// Never accessed: it stands for a written type, or for what a closure does not capture.
    Phantom,
}

pub struct Statement {
    pub kind: StatementKind,
    pub span: Span,
    pub role: Role,
    pub successors: Points,
}

/// What a statement was made for, where diagnostics care.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Plain,
    /// Captures a place that the closure uses here. The statement has the span of the closure's head.
    Capture(Span),
    /// Binds a variable to a part of the value that is here.
    Binding(Span),
}

pub enum StatementKind {
    Nop,
    /// `let x;`
    Declare(Local),
    /// Gives a local its first value.
    Init(Local, Rvalue),
    /// `place = operand`
    Assign(Place, Operand),
    Inspect(Place, Inspection),
    /// Drops whatever is left in a local that goes out of scope.
    Drop(Local),
    /// Drops the value that is about to be overwritten.
    Replace(Place),
    StorageDead(Local),
    Return,
    /// Leaves the body by unwinding.
    Resume,
}

/// How much of a place is looked at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Inspection {
    /// Nothing, but the references on the way to it must be valid.
    Mention,
    /// Nothing, but it must be initialized.
    Initialized,
    Length,
    Discriminant,
    Value,
}

#[derive(Clone, Copy, Debug)]
pub enum Operand {
    /// Consumes a local of kind [`LocalKind::Operand`].
    Temp(Local),
    /// A literal, function item or const of the typed body.
    Const(ExprId),
}

pub enum Rvalue {
    Operand(Operand),
    Copy(Place),
    Move(Place),
    Borrow(LoanKind, Place),
    RawBorrow(Mutability, Place),
    /// The callee, then the arguments.
    Call(CallSource, Vec<Operand>),
    Aggregate(Aggregate, Vec<Operand>),
    Coerce(Coercion, Operand),
    Cast(Operand),
    /// A built-in operator.
    Compute(Vec<Operand>),
    /// The output of the future in this place.
    Await(Place),
}

pub enum Aggregate {
    Tuple,
    Array,
    /// `[operand; n]`, and whether that copies the operand.
    Repeat(bool),
    /// With the field that each operand is for, and the type as it is written.
    Adt(VariantIndex, Vec<FieldIndex>, Option<Ty>),
    Closure(ClosureId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoanKind {
    Shared,
    /// Keeps a place that has been tested from changing, but not what is inside it.
    Fake,
    /// A closure's exclusive hold on a place that need not be mutable.
    Unique,
    Mut,
    /// Mutable, but it allows reads until the reference is first used.
    TwoPhase,
}

pub enum Annotation {
    /// The local has this type.
    Written(Local, WrittenTy),
    /// The types of the places are related.
    Related(Place, Variance, Place, Span),
}

impl LocalKind {
    pub fn is_static(self) -> bool {
        matches!(self, LocalKind::Static | LocalKind::ThreadLocal)
    }
}

impl LoanKind {
    pub fn is_exclusive(self) -> bool {
        !matches!(self, LoanKind::Shared | LoanKind::Fake)
    }
}

impl Rvalue {
    /// The place that it reads or borrows.
    pub fn place(&self) -> Option<Place> {
        match *self {
            Rvalue::Copy(place) | Rvalue::Move(place) | Rvalue::Await(place) => Some(place),
            Rvalue::Borrow(_, place) | Rvalue::RawBorrow(_, place) => Some(place),
            _ => None,
        }
    }

    pub fn operands(&self) -> &[Operand] {
        match self {
            Rvalue::Operand(one) | Rvalue::Coerce(_, one) | Rvalue::Cast(one) => {
                std::slice::from_ref(one)
            }
            Rvalue::Call(_, all) | Rvalue::Aggregate(_, all) | Rvalue::Compute(all) => all,
            _ => &[],
        }
    }
}

impl StatementKind {
    pub fn operands(&self) -> &[Operand] {
        match self {
            StatementKind::Init(_, rvalue) => rvalue.operands(),
            StatementKind::Assign(_, operand) => std::slice::from_ref(operand),
            _ => &[],
        }
    }

    pub fn is_exit(&self) -> bool {
        matches!(self, StatementKind::Return | StatementKind::Resume)
    }
}

impl Bir {
    pub fn local_ty(&self, local: Local) -> Ty {
        self.places[self.locals[local].place].ty
    }

    /// The declaration of the local that a place is in.
    pub fn root(&self, place: Place) -> &LocalDecl {
        &self.locals[self.places[place].local]
    }

    pub fn upvars(&self) -> &[Upvar] {
        self.closure.as_ref().map_or(&[], |closure| &closure.upvars)
    }

    /// The capture that is exactly this place, or is held in it.
    pub fn upvar(&self, place: Place) -> Option<&Upvar> {
        self.upvars().iter().find(|upvar| upvar.place == place || upvar.field == place)
    }

    pub fn is_param(&self, local: Local) -> bool {
        self.locals[local].kind == LocalKind::Param
    }

    /// Where the first value is made that the body returns.
    pub fn result_span(&self) -> Span {
        let results = self
            .statements
            .iter()
            .filter(|it| matches!(it.kind, StatementKind::Init(Local::RETURN, _)));
        results.map(|it| it.span).min().unwrap_or(self.locals[Local::RETURN].span)
    }

    /// The place that the statement at a point leaves without a value.
    pub fn emptied(&self, point: Point) -> Option<Place> {
        match self.statements[point].kind {
            StatementKind::Init(_, Rvalue::Move(place)) => Some(place),
            StatementKind::Declare(local) => Some(self.locals[local].place),
            _ => None,
        }
    }

    /// The place that the statement at a point gives a value.
    pub fn assigned(&self, point: Point) -> Option<Place> {
        match self.statements[point].kind {
            StatementKind::Init(local, _) => Some(self.locals[local].place),
            StatementKind::Assign(place, _) => Some(place),
            _ => None,
        }
    }
}
