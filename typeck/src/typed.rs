//! Typed bodies: what inference leaves for later passes.
//!
//! Nothing is implicit in them. Method calls and overloaded operators are calls, and every
//! autoderef, autoref and coercion is a node, in patterns too. Types have no variables, their
//! aliases are untried, and their free regions are erased.

use lazuli::{AliasId, ClosureId, Const, DefId, Mutability, Name, Span, Term, Ty};
pub use lazuli_hir::body::{
    Arm, BinaryOp, ExprId, FieldIndex, LabelId, Literal, LocalId, LogicalOp, LoopSource,
    MatchSource, PatId, UnaryOp, VariantIndex, WrittenTy,
};
use oxc_index::IndexVec;

/// The body of a function, const or static that has no type error, with the closures in it.
#[derive(Clone, Debug)]
pub struct TypedBody {
    /// The function, const or static.
    pub owner: DefId,
    /// A function's parameters, `self` first.
    pub params: Vec<PatId>,
    /// The outermost expression. Where the return type has opaque types, it has their hidden types.
    pub value: ExprId,
    /// Every expression. Each is used at most once, and what is written keeps its id.
    pub exprs: IndexVec<ExprId, Expr>,
    /// Every pattern. Each is used at most once, and what is written keeps its id.
    pub pats: IndexVec<PatId, Pat>,
    /// Every variable, those of closures included.
    pub locals: IndexVec<LocalId, Local>,
    /// The opaque types that it defines, each in terms of its own parameters.
    pub hidden_types: Vec<(AliasId, Ty)>,
}

/// A variable.
#[derive(Clone, Debug)]
pub struct Local {
    /// Its name; empty if desugaring made it.
    pub name: Name,
    /// Its first binding.
    pub span: Span,
    /// Declared `mut`.
    pub mutability: Mutability,
    /// Its type.
    pub ty: Ty,
}

/// An expression.
#[derive(Clone, Debug)]
pub struct Expr {
    /// What it is.
    pub kind: ExprKind,
    /// Its type.
    pub ty: Ty,
    /// Where it is. An adjustment has the span of what it adjusts.
    pub span: Span,
}

/// What an expression is. Operators, `Deref` and `Index` are the built-in ones only.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum ExprKind {
    Literal(Literal),
    /// A place. In a closure, it may be a variable from outside: see [`Capture`].
    Local(LocalId),
    /// A place.
    Static(DefId),
    /// A place: `*e` for a reference, a raw pointer or a `Box`.
    Deref(ExprId),
    /// A place, in a struct, union or tuple.
    Field(ExprId, FieldIndex),
    /// A place, in an array or slice.
    Index {
        base: ExprId,
        index: ExprId,
    },
    /// A function item or constructor. The type says which; a method is its trait's.
    Fn(Option<Box<WrittenArgs>>),
    /// A named or associated const.
    Const {
        id: AliasId,
        args: Vec<Term>,
        written: Option<Box<WrittenArgs>>,
    },
    ConstParam(Const),
    /// The callee is a function item or pointer. A closure is called through an `Fn` trait's
    /// method, with itself and a tuple.
    Call {
        callee: ExprId,
        args: Vec<ExprId>,
        source: CallSource,
    },
    Unary(UnaryOp, ExprId),
    Binary {
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
    },
    Logical {
        op: LogicalOp,
        left: ExprId,
        right: ExprId,
    },
    Assign {
        place: ExprId,
        value: ExprId,
    },
    AssignOp {
        op: BinaryOp,
        place: ExprId,
        value: ExprId,
    },
    Borrow {
        kind: BorrowKind,
        place: ExprId,
        is_implicit: bool,
    },
    RawBorrow(Mutability, ExprId),
    /// `as`, between numbers, enums and raw pointers. One that only coerces has just `Ascribe`.
    Cast(ExprId),
    /// The operand's type is this written one. It is a value, not a place.
    Ascribe(ExprId, WrittenTy),
    Coerce(Coercion, ExprId),
    Tuple(Vec<ExprId>),
    Array(Vec<ExprId>),
    Repeat(ExprId, Const),
    /// A struct expression, a unit struct or variant, or a call of a constructor.
    Adt(Box<AdtExpr>),
    Block(Box<Block>),
    ConstBlock(ExprId),
    If {
        condition: ExprId,
        then: ExprId,
        otherwise: Option<ExprId>,
    },
    Let(PatId, ExprId),
    Match {
        scrutinee: ExprId,
        arms: Vec<Arm>,
        source: MatchSource,
    },
    Loop {
        label: LabelId,
        body: ExprId,
        source: LoopSource,
    },
    Break(LabelId, Option<ExprId>),
    Continue(LabelId),
    Return(Option<ExprId>),
    /// A closure or an `async` block, as its type tells.
    Closure(Box<Closure>),
    /// The operand is the future: the call of `IntoFuture::into_future`.
    Await(ExprId),
}

/// What a call was written as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CallSource {
    /// `f(..)`
    Call,
    /// `x.f(..)`, with the span of `f`.
    Method(Span),
    /// An overloaded unary, binary or assignment operator.
    Operator,
    /// `Deref::deref` or `DerefMut::deref_mut`, for `*` or by autoderef.
    Deref,
    /// `Index::index` or `IndexMut::index_mut`.
    Index,
    /// `f(..)` through an `Fn` trait.
    Callable,
}

/// How a reference borrows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BorrowKind {
    /// `&`
    Shared,
    /// `&mut`
    Mut,
    /// An implicit `&mut` for a call, which acts as shared until its first use.
    TwoPhase,
}

/// A conversion that is not written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coercion {
    /// From `!` to any type.
    Never,
    /// By `CoerceUnsized`, which includes upcasting.
    Unsize,
    /// From a function item to a function pointer.
    ReifyFn,
    /// From a closure that captures nothing to a function pointer.
    ClosureToFn,
    /// From a safe function pointer to an unsafe one.
    UnsafeFn,
    /// From `*mut T` to `*const T`.
    MutToConst,
}

/// The generic arguments of a path as they are written, kept if they may name a lifetime.
///
/// As in a [`WrittenTy`], a variable is a hole that no table knows, and an erased region is elided.
#[derive(Clone, Debug)]
pub struct WrittenArgs {
    /// For each early-bound parameter of the item, its argument if that is written.
    pub args: Vec<Option<Term>>,
    /// The `Type` of `Type::item`, if the item is in an inherent impl or is a constructor.
    pub self_ty: Option<Ty>,
}

/// A value of a struct, union or enum.
#[derive(Clone, Debug)]
pub struct AdtExpr {
    /// The variant.
    pub variant: VariantIndex,
    /// The fields that are written, in that order.
    pub fields: Vec<(FieldIndex, ExprId)>,
    /// Where the other fields come from.
    pub base: Option<ExprId>,
    /// The type as it is written, if that may name a lifetime.
    pub written: Option<Ty>,
}

/// `{ stmts; tail }`
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct Block {
    pub stmts: Vec<Stmt>,
    pub tail: Option<ExprId>,
    pub label: Option<LabelId>,
    pub is_unsafe: bool,
}

/// A statement.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub enum Stmt {
    Let {
        pat: PatId,
        ty: Option<WrittenTy>,
        init: Option<ExprId>,
        otherwise: Option<ExprId>,
        is_super: bool,
    },
    Expr(ExprId),
}

/// A closure or an `async` block.
#[derive(Clone, Debug)]
pub struct Closure {
    /// Its declaration, whose span is its head.
    pub id: ClosureId,
    /// `move`
    pub is_move: bool,
    /// `async |..|`. Its future may borrow from what it captures, which its signature does not say.
    pub is_async: bool,
    /// Its parameters.
    pub params: Vec<PatId>,
    /// What is written of a closure's signature, as a function pointer type with holes.
    pub written_sig: Option<Ty>,
    /// Its body.
    pub body: ExprId,
    /// What it captures, in the order of its type's tuple. No place is a prefix of another, and
    /// each outer place that the body uses has one as its prefix. To match `_` is no use.
    pub captures: Vec<Capture>,
}

/// A place that a closure captures.
#[derive(Clone, Debug)]
pub struct Capture {
    /// The variable.
    pub local: LocalId,
    /// The steps from it, each with the type that it gives. There are none before edition 2021.
    pub projections: Vec<(Projection, Ty)>,
    /// How it is captured.
    pub mode: CaptureMode,
    /// The use that decides the mode.
    pub span: Span,
}

/// A step from a place to one in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Projection {
    Deref,
    Field(FieldIndex),
}

/// How a closure holds a place, from the least demanding on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum CaptureMode {
    /// `&`
    Shared,
    /// `&mut`, to write through a `&mut` in the place, which itself need not be mutable.
    Unique,
    /// `&mut`
    Mut,
    /// Moved or copied.
    Value,
}

/// A pattern.
#[derive(Clone, Debug)]
pub struct Pat {
    /// What it is.
    pub kind: PatKind,
    /// The type of the place that it matches.
    pub ty: Ty,
    /// Where it is.
    pub span: Span,
}

/// What a pattern is.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum PatKind {
    Wild,
    /// `by_ref` is the binding mode, written or not.
    Binding {
        local: LocalId,
        by_ref: Option<Mutability>,
        sub: Option<PatId>,
    },
    /// Compared with a literal, perhaps negated, or a const.
    Value(ExprId),
    Range {
        start: Option<ExprId>,
        end: Option<ExprId>,
        is_inclusive: bool,
    },
    /// A tuple, struct, union or variant. `written` is as in [`AdtExpr`].
    Fields {
        variant: VariantIndex,
        fields: Vec<(FieldIndex, PatId)>,
        written: Option<Ty>,
    },
    Slice {
        before: Vec<PatId>,
        middle: Option<PatId>,
        after: Vec<PatId>,
    },
    /// Through a reference, whether or not `&` is written, or through a `Box`.
    Deref(PatId),
    Or(Vec<PatId>),
}

impl TypedBody {
    /// A body with no nodes yet.
    pub(crate) fn new(owner: DefId) -> TypedBody {
        let (params, exprs, pats, locals, hidden_types) = Default::default();
        TypedBody { owner, params, value: ExprId::new(0), exprs, pats, locals, hidden_types }
    }

    /// The closure or `async` block with this id.
    pub fn closure(&self, id: ClosureId) -> Option<&Closure> {
        self.exprs.iter().find_map(|expr| match &expr.kind {
            ExprKind::Closure(closure) if closure.id == id => Some(&**closure),
            _ => None,
        })
    }
}

impl ExprKind {
    /// Whether the expression names a place in memory.
    pub fn is_place(&self) -> bool {
        use ExprKind::*;
        matches!(self, Local(_) | Static(_) | Deref(_) | Field(..) | Index { .. })
    }

    /// Calls `f` for each expression directly in this one, but not for those in patterns.
    pub fn for_each_operand(&self, mut f: impl FnMut(ExprId)) {
        use ExprKind::*;
        match *self {
            Literal(_) | Local(_) | Static(_) | Fn(_) | Const { .. } | ConstParam(_) => {}
            Continue(_) => {}
            Deref(e) | Field(e, _) | Unary(_, e) | Borrow { place: e, .. } | RawBorrow(_, e) => {
                f(e)
            }
            Cast(e) | Ascribe(e, _) | Coerce(_, e) | Repeat(e, _) | ConstBlock(e) => f(e),
            Let(_, e) | Loop { body: e, .. } | Await(e) => f(e),
            Break(_, e) | Return(e) => e.into_iter().for_each(f),
            Index { base: a, index: b }
            | Binary { left: a, right: b, .. }
            | Logical { left: a, right: b, .. }
            | Assign { value: a, place: b }
            | AssignOp { value: a, place: b, .. } => [a, b].into_iter().for_each(f),
            Call { callee, ref args, .. } => [callee].iter().chain(args).copied().for_each(f),
            Tuple(ref parts) | Array(ref parts) => parts.iter().copied().for_each(f),
            Adt(ref adt) => adt.fields.iter().map(|field| field.1).chain(adt.base).for_each(f),
            Block(ref block) => {
                let parts = block.stmts.iter().flat_map(|stmt| match *stmt {
                    Stmt::Let { init, otherwise, .. } => [init, otherwise],
                    Stmt::Expr(expr) => [Some(expr), None],
                });
                parts.flatten().chain(block.tail).for_each(f);
            }
            If { condition, then, otherwise } => {
                [condition, then].into_iter().chain(otherwise).for_each(f);
            }
            Match { scrutinee, ref arms, .. } => {
                f(scrutinee);
                arms.iter().flat_map(|arm| [arm.guard, Some(arm.body)]).flatten().for_each(f);
            }
            Closure(ref closure) => f(closure.body),
        }
    }
}

impl PatKind {
    /// Calls `f` for each pattern directly in this one.
    pub fn for_each_part(&self, mut f: impl FnMut(PatId)) {
        match self {
            PatKind::Wild | PatKind::Value(_) | PatKind::Range { .. } => {}
            PatKind::Binding { sub, .. } => sub.iter().copied().for_each(f),
            PatKind::Fields { fields, .. } => fields.iter().map(|field| field.1).for_each(f),
            PatKind::Slice { before, middle, after } => {
                before.iter().chain(middle).chain(after).copied().for_each(f);
            }
            PatKind::Deref(part) => f(*part),
            PatKind::Or(parts) => parts.iter().copied().for_each(f),
        }
    }
}
