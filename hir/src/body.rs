//! Untyped bodies: expressions and patterns, with paths resolved as far as names go.
//!
//! A written type is a term in the scope of the body's owner. An elided lifetime is
//! [`Region::ERASED`](lazuli_ir::Region::ERASED). A `_`, or an argument that is left out, is a
//! *hole*: see [`Body::new_hole`].
//!
//! These are desugared as rustc does it, and have no node:
//!
//! | Source | Tree |
//! |---|---|
//! | `while c { b }` | `loop { if c { b } else { break } }` |
//! | `for p in e { b }` | `match IntoIterator::into_iter(e) { mut i => loop { match Iterator::next(&mut i) { None => break, Some(p) => b } } }` |
//! | `e?` | `match Try::branch(e) { Continue(v) => v, Break(r) => return FromResidual::from_residual(r) }` |
//! | `a..b`, `a..=b` | `Range { start: a, end: b }`, `RangeInclusive::new(a, b)` |
//! | `(a, _) = e` | `{ let (t, _) = e; a = t; }` |
//! | `async fn f(p: T) { b }` | `fn f(t: T) { async move { let p = t; b } }` |
//! | `(e)` | `e` |

use lazuli_ir::{
    ClosureId, Const, DefId, Head, Mutability, Name, Program, Scalar, Sort, Span, Term, TraitId,
    Ty, VarId,
};
use oxc_index::IndexVec;

oxc_index::define_index_type! {
    /// An expression of one body.
    pub struct ExprId = u32;
}
oxc_index::define_index_type! {
    /// A pattern of one body.
    pub struct PatId = u32;
}
oxc_index::define_index_type! {
    /// A variable of one body. The alternatives of an or-pattern share theirs.
    pub struct LocalId = u32;
}
oxc_index::define_index_type! {
    /// A loop or a labelled block of one body: what `break` and `continue` leave.
    pub struct LabelId = u32;
}
oxc_index::define_index_type! {
    /// A field, by its position in its variant or tuple.
    pub struct FieldIndex = u32;
}
oxc_index::define_index_type! {
    /// A variant, by its position in its enum. A struct or union has only variant 0.
    pub struct VariantIndex = u32;
}

/// The body of a function, const or static, with the closures in it.
#[derive(Clone, Debug)]
pub struct Body {
    /// The function, the const (an alias with a `const_ty`) or the static. It gives the types of
    /// the parameters and the result.
    pub owner: DefId,
    /// The year of the edition that it is written in.
    pub edition: u16,
    /// A function's parameters, `self` first.
    pub params: Vec<Param>,
    /// Where the type of the result is written, or would be.
    pub output_span: Span,
    /// The outermost expression.
    pub value: ExprId,
    /// Every expression. Each is used once.
    pub exprs: IndexVec<ExprId, Expr>,
    /// Every pattern. Each is used once.
    pub pats: IndexVec<PatId, Pat>,
    /// Every variable.
    pub locals: IndexVec<LocalId, Local>,
    /// Where each hole is, by the number of its variable.
    pub holes: Vec<Span>,
}

impl Body {
    /// A body with no nodes yet.
    pub fn new(owner: DefId, edition: u16) -> Body {
        Body {
            owner,
            edition,
            params: Vec::new(),
            output_span: Span::NONE,
            value: ExprId::new(0),
            exprs: IndexVec::new(),
            pats: IndexVec::new(),
            locals: IndexVec::new(),
            holes: Vec::new(),
        }
    }

    /// A type or const that is left to inference: a variable that no table knows.
    pub fn new_hole(&mut self, program: &Program, sort: Sort, span: Span) -> Term {
        self.holes.push(span);
        program.mk(Head::Infer(sort.into(), VarId::new(self.holes.len() - 1)), &[])
    }
}

/// A parameter of a function or closure.
#[derive(Clone, Copy, Debug)]
pub struct Param {
    /// What it binds.
    pub pat: PatId,
    /// Where its type is written; [`Span::NONE`] if it is not.
    pub ty_span: Span,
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
}

/// A type as it is written.
#[derive(Clone, Copy, Debug)]
pub struct WrittenTy {
    /// The type, with holes.
    pub ty: Ty,
    /// Where it is.
    pub span: Span,
}

/// An expression.
#[derive(Clone, Debug)]
pub struct Expr {
    /// What it is.
    pub kind: ExprKind,
    /// Where it is.
    pub span: Span,
}

/// What an expression is.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum ExprKind {
    Literal(Literal),
    Local(LocalId),
    Path(Path),
    Call {
        callee: ExprId,
        args: Vec<ExprId>,
    },
    MethodCall {
        receiver: ExprId,
        method: Box<Segment>,
        args: Vec<ExprId>,
    },
    /// A tuple's fields are named in digits.
    Field {
        base: ExprId,
        name: Name,
        name_span: Span,
    },
    Index {
        base: ExprId,
        index: ExprId,
    },
    Deref(ExprId),
    Unary(UnaryOp, ExprId),
    Binary {
        op: BinaryOp,
        op_span: Span,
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
        op_span: Span,
        place: ExprId,
        value: ExprId,
    },
    Borrow(Mutability, ExprId),
    RawBorrow(Mutability, ExprId),
    Cast(ExprId, WrittenTy),
    Tuple(Vec<ExprId>),
    Array(Vec<ExprId>),
    Repeat(ExprId, Const),
    Struct(Box<StructExpr>),
    Block(Box<Block>),
    /// `const { .. }`
    ConstBlock(ExprId),
    If {
        condition: ExprId,
        then: ExprId,
        otherwise: Option<ExprId>,
    },
    /// `let pat = value` in a condition or guard.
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
    Closure(Box<Closure>),
    /// `async { .. }`. The id is declared like a closure's.
    Async {
        id: ClosureId,
        is_move: bool,
        body: ExprId,
    },
    Await(ExprId),
    /// Its error has been reported. The operands, if any, are still checked.
    Error(Vec<ExprId>),
    /// A construct that is not handled, named in a few words. It makes the body undecided.
    Unsupported(Name),
}

/// A literal. A minus sign is not part of it.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Literal {
    Bool(bool),
    Char(char),
    /// With its suffix. A byte literal has the suffix `u8`.
    Int(u128, Option<Scalar>),
    /// Its digits and suffix.
    Float(Name, Option<Scalar>),
    /// Unescaped.
    Str(Name),
    ByteStr(Box<[u8]>),
    CStr(Box<[u8]>),
}

/// A path to something that is not a variable.
#[derive(Clone, Debug)]
pub enum Path {
    /// A free function, const or static, or a trait's item named through the trait, with an
    /// argument for each parameter in scope in it, but for late-bound lifetimes.
    Item(DefId, Vec<Term>),
    /// A const parameter.
    ConstParam(Const),
    /// A variant of this enum type.
    Variant(Ty, VariantIndex),
    /// A struct or union, by any type that normalizes to it, such as `Self`.
    Struct(Ty),
    /// `Type::name` or `<Type>::name`: a variant, or an item of an inherent impl or of a trait.
    Relative(WrittenTy, Box<Segment>),
    /// Its error has been reported.
    Error,
}

/// A name that only types can resolve.
#[derive(Clone, Debug)]
pub struct Segment {
    /// The name.
    pub name: Name,
    /// Where it is.
    pub span: Span,
    /// The arguments in `::<..>`, as written. A `_` is a type hole, and an integer whose type
    /// only the parameter can tell has the type `!`.
    pub args: Vec<Term>,
    /// The traits in scope that have an item of this name.
    pub traits: Vec<TraitId>,
}

/// `Path { name: value, ..base }`
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct StructExpr {
    pub path: Path,
    pub path_span: Span,
    pub fields: Vec<Named<ExprId>>,
    pub base: Option<ExprId>,
}

/// A field in a struct expression or pattern.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct Named<T> {
    pub name: Name,
    pub name_span: Span,
    pub value: T,
}

/// `{ stmts; tail }`
#[derive(Clone, Debug, Default)]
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
        /// `super let`, whose variables last as long as the block's own temporary would.
        is_super: bool,
    },
    /// An expression and a semicolon.
    Semi(ExprId),
    /// A block-like expression with no semicolon, which must be of type `()`.
    Expr(ExprId),
}

/// `pat if guard => body`
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct Arm {
    pub pat: PatId,
    pub guard: Option<ExprId>,
    pub body: ExprId,
}

/// `|params| body`
#[derive(Clone, Debug)]
pub struct Closure {
    /// Declared as a `Scope` whose parent is the body's owner, and whose span is `|params|`.
    pub id: ClosureId,
    /// `move`
    pub is_move: bool,
    /// `async`. The body is then an [`ExprKind::Async`], and `sig` has the awaited result.
    pub is_async: bool,
    /// Its parameters.
    pub params: Vec<Param>,
    /// What is written of its signature, as a function pointer type with a hole for each type
    /// that is not. It binds the lifetimes that are elided in the parameters' types.
    pub sig: Ty,
    /// Where its return type is written; [`Span::NONE`] if it is not.
    pub output_span: Span,
    /// Its body.
    pub body: ExprId,
}

/// A pattern.
#[derive(Clone, Debug)]
pub struct Pat {
    /// What it is.
    pub kind: PatKind,
    /// Where it is.
    pub span: Span,
}

/// What a pattern is. In a list, `rest` is how many patterns come before the `..`.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum PatKind {
    Wild,
    /// `by_ref` is a written `ref` or `ref mut`.
    Binding {
        local: LocalId,
        by_ref: Option<Mutability>,
        sub: Option<PatId>,
    },
    /// A literal, perhaps negated.
    Literal(ExprId),
    /// A const, a unit struct or a unit variant.
    Path(Path),
    Range {
        start: Option<ExprId>,
        end: Option<ExprId>,
        is_inclusive: bool,
    },
    Tuple {
        fields: Vec<PatId>,
        rest: Option<usize>,
    },
    TupleStruct {
        path: Path,
        fields: Vec<PatId>,
        rest: Option<usize>,
    },
    Struct {
        path: Path,
        fields: Vec<Named<PatId>>,
        has_rest: bool,
    },
    /// `middle` is `Wild` for `..`, and a binding with no `sub` for `name @ ..`.
    Slice {
        before: Vec<PatId>,
        middle: Option<PatId>,
        after: Vec<PatId>,
    },
    Ref(Mutability, PatId),
    /// `box pat`
    Box(PatId),
    Or(Vec<PatId>),
    /// Its error has been reported. The patterns within, if any, still bind their variables.
    Error(Vec<PatId>),
}

/// What a `match` was written as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum MatchSource {
    Match,
    For,
    Try,
}

/// What a `loop` was written as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum LoopSource {
    Loop,
    While,
    For,
}

/// `-` or `!`
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum UnaryOp {
    Neg,
    Not,
}

/// `&&` or `||`
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum LogicalOp {
    And,
    Or,
}

/// A binary operator that a trait can overload.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    BitAnd,
    BitOr,
    BitXor,
    Shl,
    Shr,
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
}

impl BinaryOp {
    /// The operator in Rust.
    pub fn symbol(self) -> &'static str {
        ["+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", "==", "!=", "<", "<=", ">", ">="]
            [self as usize]
    }

    /// Whether it compares, and so borrows its operands.
    pub fn is_comparison(self) -> bool {
        self as u8 >= BinaryOp::Eq as u8
    }
}
