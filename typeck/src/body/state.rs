//! The plain data that inference passes around or keeps for later.

use lazuli::{ClosureId, Span, Ty, Unsolved};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::typed::{BinaryOp, BorrowKind, Coercion, ExprId, LocalId, UnaryOp};

/// What an expression's context tells of its type.
#[derive(Clone, Copy)]
pub(super) enum Expectation {
    None,
    /// It will be coerced to this type.
    HasType(Ty),
    /// It will be cast to this type.
    CastableTo(Ty),
    /// A pointer to it will be coerced to a pointer to this unsized type.
    Unsizes(Ty),
}

impl Expectation {
    /// The type to coerce to.
    pub fn ty(self) -> Option<Ty> {
        if let Expectation::HasType(ty) = self { Some(ty) } else { None }
    }

    /// A type to take guidance from.
    pub fn hint(self) -> Option<Ty> {
        match self {
            Expectation::None => None,
            Expectation::HasType(ty) | Expectation::CastableTo(ty) | Expectation::Unsizes(ty) => {
                Some(ty)
            }
        }
    }
}

/// An implicit step that is applied to an expression.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Adjust {
    Deref,
    OverloadedDeref,
    Borrow(BorrowKind),
    RawBorrow(lazuli::Mutability),
    Coerce(Coercion),
}

/// Steps in order, each with the type that it gives.
pub(super) type Adjustments = SmallVec<(Adjust, Ty), 3>;

/// The expressions that give one value: the branches of a `match`, or a function's `return`s.
pub(super) struct Join {
    pub expected: Ty,
    /// The type that they have been coerced to; `None` before the first.
    pub merged: Option<Ty>,
    pub exprs: Vec<ExprId>,
}

impl Join {
    pub fn new(expected: Ty) -> Join {
        Join { expected, merged: None, exprs: Vec::new() }
    }

    pub fn target(&self) -> Ty {
        self.merged.unwrap_or(self.expected)
    }

    pub fn finish(self) -> Ty {
        self.merged.unwrap_or(Ty::NEVER)
    }
}

/// A loop or labelled block that is being checked.
pub(super) struct Breakable {
    pub values: Join,
    /// A `break` that leaves it can be reached.
    pub may_break: bool,
}

/// An opaque type that this body defines, and the variable for what it hides.
#[derive(Clone, Copy)]
pub(super) struct OpaqueUse {
    pub opaque: Ty,
    pub hidden: Ty,
    pub span: Span,
}

/// An operator that was checked as a call, but is built in if its operands are scalars.
#[derive(Clone, Copy)]
pub(super) enum Operator {
    Unary(UnaryOp),
    Binary(BinaryOp),
    Assign(BinaryOp),
}

/// `operand as target`
pub(super) struct Cast {
    pub operand: ExprId,
    pub target: Ty,
    pub span: Span,
    pub target_span: Span,
}

/// A call of a closure, whose trait depends on the closure's kind.
#[derive(Clone, Copy)]
pub(super) struct ClosureCall {
    /// The node for the trait's method.
    pub method: ExprId,
    pub closure: ExprId,
    pub args: Ty,
}

/// How closures and `async` blocks nest.
#[derive(Default)]
pub(super) struct Closures {
    /// Those around the expression being checked, outermost first.
    pub open: Vec<ClosureId>,
    /// Those that have been checked, inner ones first, each with the depth of its own variables.
    pub finished: Vec<(ClosureId, usize)>,
    /// Those that mention a variable from outside.
    pub capturing: FxHashSet<ClosureId>,
    depths: FxHashMap<LocalId, usize>,
    /// The result of the `async` function or closure whose block comes next.
    pub async_output: Option<Ty>,
}

impl Closures {
    /// How many closures are around a variable's declaration.
    pub fn depth_of(&self, local: LocalId) -> usize {
        self.depths.get(&local).copied().unwrap_or(0)
    }

    pub fn declare(&mut self, local: LocalId) {
        if !self.open.is_empty() {
            self.depths.insert(local, self.open.len());
        }
    }

    pub fn mention(&mut self, local: LocalId) {
        let inside = self.open.iter().skip(self.depth_of(local));
        self.capturing.extend(inside);
    }
}

/// What has to wait until the whole body has been seen.
#[derive(Default)]
pub(super) struct Deferred {
    pub unsolved: Vec<Unsolved>,
    /// The variables of literals and of diverging expressions, each with the type to fall back on.
    pub fallbacks: Vec<(Ty, Ty)>,
    pub casts: Vec<Cast>,
    /// Repeated elements, each with the array's type.
    pub repeats: Vec<(ExprId, Ty)>,
    pub sized: Vec<(Span, Ty)>,
    pub calls: FxHashMap<ClosureId, Vec<ClosureCall>>,
    /// By the node of the operator's method.
    pub operators: FxHashMap<ExprId, Operator>,
}
