//! The syntax tree of chalk's language.

use lazuli::{ClosureKind, Mutability, Span, VarKind};

#[derive(Clone, Copy, Debug)]
pub struct Word<'t> {
    pub text: &'t str,
    pub span: Span,
}

/// A generic parameter or the variable of a quantifier.
#[derive(Clone, Copy)]
pub struct Variable<'t> {
    pub name: Word<'t>,
    pub kind: VarKind,
}

/// `Name<args, Binding<args> = value>`
pub struct Path<'t> {
    pub name: Word<'t>,
    pub args: Vec<Term<'t>>,
    pub bindings: Vec<(Path<'t>, Term<'t>)>,
}

/// A type, a lifetime or a const.
pub struct Term<'t> {
    pub kind: Box<TermKind<'t>>,
    pub span: Span,
}

pub enum TermKind<'t> {
    Path(Path<'t>),
    Lifetime(Word<'t>),
    Number(u64),
    Never,
    Tuple(Vec<Term<'t>>),
    Slice(Term<'t>),
    Array(Term<'t>, Term<'t>),
    Ref(Term<'t>, Mutability, Term<'t>),
    RawPtr(Mutability, Term<'t>),
    FnPtr(Vec<Variable<'t>>, Signature<'t>),
    Dyn(Vec<Bound<'t>>, Term<'t>),
    /// `<Type as Trait>::Item`
    Projection(Term<'t>, Path<'t>, Path<'t>),
}

pub struct Signature<'t> {
    pub is_unsafe: bool,
    pub abi: Option<Word<'t>>,
    /// `None` is `...`.
    pub inputs: Vec<Option<Term<'t>>>,
    pub output: Option<Term<'t>>,
}

/// `forall<vars> Trait<args>`
pub struct Bound<'t> {
    pub vars: Vec<Variable<'t>>,
    pub path: Path<'t>,
}

/// `subject: Trait` or `subject: 'a`
pub struct Requirement<'t> {
    pub subject: Term<'t>,
    pub bound: Term<'t>,
}

/// `forall<vars> requirement`
pub struct WhereClause<'t> {
    pub vars: Vec<Variable<'t>>,
    pub requirement: Requirement<'t>,
}

/// `#[name(args)]`
pub struct Attribute<'t> {
    pub name: Word<'t>,
    pub args: Vec<Word<'t>>,
}

pub struct Item<'t> {
    pub attributes: Vec<Attribute<'t>>,
    /// For an impl or a custom clause, its keyword.
    pub name: Word<'t>,
    pub params: Vec<Variable<'t>>,
    pub clauses: Vec<WhereClause<'t>>,
    pub kind: ItemKind<'t>,
}

pub enum ItemKind<'t> {
    Struct(Vec<Field<'t>>),
    Enum(Vec<(Word<'t>, Vec<Field<'t>>)>),
    ExternType,
    Trait(Vec<Item<'t>>),
    AssocType(Vec<Bound<'t>>),
    Impl { is_positive: bool, path: Path<'t>, self_ty: Term<'t>, items: Vec<Item<'t>> },
    AssocValue { is_default: bool, value: Term<'t> },
    Opaque { bounds: Vec<Bound<'t>>, hidden: Term<'t> },
    Fn(Signature<'t>),
    Closure { kind: ClosureKind, signature: Signature<'t>, captures: Vec<Term<'t>> },
    Coroutine(Coroutine<'t>),
    CustomClause,
}

pub struct Field<'t> {
    pub name: Option<Word<'t>>,
    pub ty: Term<'t>,
}

pub struct Coroutine<'t> {
    pub is_movable: bool,
    pub resume: Term<'t>,
    pub yields: Term<'t>,
    pub returns: Option<Term<'t>>,
    pub captures: Vec<Term<'t>>,
    pub witness_lifetimes: Vec<Variable<'t>>,
    pub witnesses: Vec<Term<'t>>,
}

pub enum Goal<'t> {
    ForAll(Vec<Variable<'t>>, Box<Goal<'t>>),
    Exists(Vec<Variable<'t>>, Box<Goal<'t>>),
    Implies(Vec<Hypothesis<'t>>, Box<Goal<'t>>),
    Not(Box<Goal<'t>>),
    All(Vec<Goal<'t>>),
    Leaf(Leaf<'t>),
}

/// `forall<vars> { leaf :- conditions }`
pub struct Hypothesis<'t> {
    pub vars: Vec<Variable<'t>>,
    pub leaf: Leaf<'t>,
    pub has_conditions: bool,
}

pub enum Leaf<'t> {
    Holds(Requirement<'t>),
    Equal(Term<'t>, Term<'t>),
    Subtype(Term<'t>, Term<'t>),
    Normalize(Term<'t>, Term<'t>),
    WellFormed(Subject<'t>),
    FromEnv(Subject<'t>),
    ObjectSafe(Word<'t>),
    Reveal,
    Compatible,
    /// `IsLocal(..)` and its kin, by name.
    Internal(&'static str),
}

pub enum Subject<'t> {
    Ty(Term<'t>),
    Trait(Requirement<'t>),
}

impl<'t> Item<'t> {
    /// The arguments of each attribute with this name.
    pub fn attribute_args(&self, name: &str) -> impl Iterator<Item = Word<'t>> {
        self.attributes
            .iter()
            .filter(move |it| it.name.text == name)
            .flat_map(|it| &it.args)
            .copied()
    }

    pub fn has(&self, attribute: &str) -> bool {
        self.attributes.iter().any(|it| it.name.text == attribute)
    }

    /// The items inside a trait or an impl.
    pub fn children(&self) -> &[Item<'t>] {
        match &self.kind {
            ItemKind::Trait(items) | ItemKind::Impl { items, .. } => items,
            _ => &[],
        }
    }
}
