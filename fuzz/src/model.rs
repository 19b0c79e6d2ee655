//! A small model of a Rust program, which is cheap to make, to change, to lower and to print.
//!
//! Types, lifetimes and clauses are all [`Term`]s, so that one walk rewrites or shrinks any of them.

/// A trait, by its position in [`Model::traits`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TraitIx(pub usize);

/// A struct, by its position in [`Model::structs`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StructIx(pub usize);

/// An opaque type, by its position in [`Model::opaques`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct OpaqueIx(pub usize);

/// The outermost constructor of a term, with its arguments in brackets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Con {
    /// `u8`
    U8,
    /// `u16`
    U16,
    /// `str`
    Str,
    /// \[fields\]
    Tuple,
    /// `&'a u8`. A fixed referent needs no outlives bounds. \[lifetime\]
    Ref,
    /// \[input, output\]. The input is under a binder of one lifetime.
    FnPtr,
    /// \[arguments\]
    Struct(StructIx),
    /// \[the trait's arguments but `Self`, the value of its associated type if it has one\]
    Dyn(TraitIx),
    /// The trait's associated type. \[the trait's arguments, its own\]
    Assoc(TraitIx),
    /// \[arguments\]
    Opaque(OpaqueIx),
    /// A type parameter.
    Param(usize),
    /// `_`
    Unknown,

    /// `'static`
    Static,
    /// A lifetime parameter.
    Lifetime(usize),
    /// The lifetime of the binder that is this many further out than the nearest, or `'static` if
    /// there is none. So a term makes sense wherever it is put.
    Bound(usize),

    /// A binder of one lifetime. \[the trait's arguments\]
    Implements(TraitIx),
    /// The same, with a binding. \[the trait's arguments, the associated type's own, its value\]
    Binds(TraitIx),
    /// \[type, lifetime\]
    Outlives,
    /// Only a goal. \[left, right\]
    Equal,
    /// Only a goal. \[subtype, supertype\]
    Subtype,
}

/// A type, a lifetime or a clause.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Term {
    /// Its outermost constructor.
    pub con: Con,
    /// That constructor's arguments.
    pub args: Vec<Term>,
}

/// What a generic parameter stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A lifetime.
    Lifetime,
    /// A `Sized` type.
    Sized,
    /// Any type.
    MaybeSized,
}

/// The crate that declares an item. Each depends on those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Crate {
    /// The standard library.
    Std,
    /// The program.
    Local,
    /// A user of the program.
    Downstream,
}

/// Parameters, lifetimes first, and where-clauses.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Generics {
    /// The parameters.
    pub params: Vec<Kind>,
    /// The written clauses.
    pub clauses: Vec<Term>,
}

/// A trait with at most one associated type.
#[derive(Clone, Debug, PartialEq)]
pub struct Trait {
    /// `Self` and its other parameters, with its supertraits as the clauses.
    pub generics: Generics,
    /// Its associated type.
    pub assoc: Option<Assoc>,
}

/// The declaration of an associated type.
#[derive(Clone, Debug, PartialEq)]
pub struct Assoc {
    /// Its own parameter, which is numbered after the trait's, or after an impl's.
    pub param: Option<Kind>,
    /// Whether it lacks `?Sized`.
    pub is_sized: bool,
    /// Clauses about the associated type itself.
    pub bounds: Vec<Term>,
}

/// A struct. It also has a field `fn() -> T` for each parameter, so that none is unused.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Struct {
    /// Its parameters and clauses.
    pub generics: Generics,
    /// Its fields.
    pub fields: Vec<Term>,
}

/// A trait impl.
#[derive(Clone, Debug, PartialEq)]
pub struct Impl {
    /// Where it is written.
    pub krate: Crate,
    /// Its parameters and clauses.
    pub generics: Generics,
    /// The trait.
    pub of: TraitIx,
    /// The trait's arguments, `Self` first.
    pub header: Vec<Term>,
    /// The value of the associated type.
    pub value: Option<Term>,
}

/// `type O<T> = impl Bounds;`
#[derive(Clone, Debug, PartialEq)]
pub struct Opaque {
    /// Its parameters. It has no clauses.
    pub generics: Generics,
    /// Clauses about the opaque type itself.
    pub bounds: Vec<Term>,
    /// Its hidden type.
    pub hidden: Term,
}

/// An environment, with the goals that are asked in it.
#[derive(Clone, Debug, PartialEq)]
pub struct Function {
    /// Its parameters and assumptions.
    pub generics: Generics,
    /// Its goals.
    pub goals: Vec<Term>,
}

/// A program with goals.
#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    /// The fixed traits, such as [`TraitIx::SYNC`], and then the generated ones.
    pub traits: Vec<Trait>,
    /// The fixed structs, such as [`StructIx::BOX`], and then the generated ones.
    pub structs: Vec<Struct>,
    /// The generated impls. See also [`Impl::fixed`].
    pub impls: Vec<Impl>,
    /// The opaque types.
    pub opaques: Vec<Opaque>,
    /// The goals, by environment.
    pub functions: Vec<Function>,
}

impl TraitIx {
    /// `Sized`
    pub const SIZED: TraitIx = TraitIx(0);
    /// `Sync`, the auto trait.
    pub const SYNC: TraitIx = TraitIx(1);
    /// `<T as Id>::Out` is `T`, once the head of `T` is known.
    pub const ID: TraitIx = TraitIx(2);
    /// `<() as Pick<T>>::Out` is `T`, whatever is known of it.
    pub const PICK: TraitIx = TraitIx(3);
    /// The first generated trait.
    pub const FIRST: TraitIx = TraitIx(4);

    /// The crate that declares it.
    pub fn krate(self) -> Crate {
        if self.0 <= TraitIx::SYNC.0 { Crate::Std } else { Crate::Local }
    }

    /// Its name.
    pub fn name(self) -> &'static str {
        ["Sized", "Sync", "Id", "Pick", "Foo", "Bar", "Baz", "Qux"][self.0]
    }

    /// The name of its associated type.
    pub fn assoc_name(self) -> &'static str {
        self.0.checked_sub(TraitIx::FIRST.0).map_or("Out", |index| ["A", "B", "C", "D"][index])
    }
}

impl StructIx {
    /// `Box`, the fundamental type.
    pub const BOX: StructIx = StructIx(0);
    /// The only type of the downstream crate.
    pub const DOWNSTREAM: StructIx = StructIx(1);
    /// The first generated struct.
    pub const FIRST: StructIx = StructIx(2);

    /// The crate that declares it.
    pub fn krate(self) -> Crate {
        match self {
            StructIx::BOX => Crate::Std,
            StructIx::DOWNSTREAM => Crate::Downstream,
            _ => Crate::Local,
        }
    }

    /// Its name.
    pub fn name(self) -> &'static str {
        ["Box", "Theirs", "P", "Q", "R"][self.0]
    }
}

impl OpaqueIx {
    /// Its name.
    pub fn name(self) -> &'static str {
        ["Hidden", "Secret"][self.0]
    }
}

impl Struct {
    /// The fields that use its parameters. They come first.
    pub fn markers(&self) -> impl Iterator<Item = Term> {
        self.generics.identity().map(|param| Con::FnPtr.of([Con::Tuple.leaf(), param]))
    }
}

impl Con {
    /// This constructor with arguments.
    pub fn of(self, args: impl IntoIterator<Item = Term>) -> Term {
        Term { con: self, args: args.into_iter().collect() }
    }

    /// This constructor with none.
    pub fn leaf(self) -> Term {
        self.of([])
    }

    /// The trait that it names.
    pub fn trait_ix(self) -> Option<TraitIx> {
        match self {
            Con::Dyn(id) | Con::Assoc(id) | Con::Implements(id) | Con::Binds(id) => Some(id),
            _ => None,
        }
    }

    /// Whether it makes a type, rather than a lifetime or a clause.
    pub fn is_type(self) -> bool {
        use Con::*;
        !matches!(self, Static | Lifetime(_) | Bound(_))
            && !matches!(self, Implements(_) | Binds(_) | Outlives | Equal | Subtype)
    }

    /// Whether a type with it keeps it, whatever is substituted, inferred or revealed.
    pub fn has_known_head(self) -> bool {
        !matches!(self, Con::Param(_) | Con::Unknown | Con::Assoc(_) | Con::Opaque(_))
    }

    /// Whether it is a generic parameter.
    pub fn is_param(self) -> bool {
        matches!(self, Con::Param(_) | Con::Lifetime(_))
    }
}

impl Term {
    /// `Box<self>`
    pub fn boxed(self) -> Term {
        Con::Struct(StructIx::BOX).of([self])
    }

    pub(crate) fn size(&self) -> usize {
        1 + self.args.iter().map(Term::size).sum::<usize>()
    }

    /// Whether any constructor in it passes `test`.
    pub fn mentions(&self, test: &impl Fn(Con) -> bool) -> bool {
        test(self.con) || self.args.iter().any(|arg| arg.mentions(test))
    }

    /// Whether `con` occurs outside all aliases, so that matching the term determines it.
    pub fn constrains(&self, con: Con) -> bool {
        let is_alias = matches!(self.con, Con::Assoc(_) | Con::Opaque(_));
        self.con == con || (!is_alias && self.args.iter().any(|arg| arg.constrains(con)))
    }

    /// Calls `f` on each part, innermost first.
    pub fn rewrite(&mut self, f: &mut impl FnMut(&mut Term)) {
        self.args.iter_mut().for_each(|arg| arg.rewrite(f));
        f(self);
    }

    /// The term with `args` for its parameters.
    pub fn instantiate(&self, args: &[Term]) -> Term {
        match self.con {
            Con::Param(index) | Con::Lifetime(index) if index < args.len() => args[index].clone(),
            con => con.of(self.args.iter().map(|arg| arg.instantiate(args))),
        }
    }
}

impl Kind {
    /// The parameter of this kind at a position.
    pub fn param(self, index: usize) -> Term {
        if self == Kind::Lifetime { Con::Lifetime(index) } else { Con::Param(index) }.leaf()
    }
}

impl Generics {
    /// These parameters, with no clauses.
    pub fn new(params: impl IntoIterator<Item = Kind>) -> Generics {
        Generics { params: params.into_iter().collect(), clauses: Vec::new() }
    }

    /// Each parameter, as an argument.
    pub fn identity(&self) -> impl Iterator<Item = Term> {
        self.params.iter().enumerate().map(|(index, kind)| kind.param(index))
    }
}

impl Impl {
    /// The impls that every program has, for `Box`, `Id` and `Pick`.
    pub fn fixed() -> [Impl; 3] {
        let param = || Con::Param(0).leaf();
        let blanket = |of: TraitIx, header, value| {
            let generics = Generics::new([Kind::MaybeSized]);
            Impl { krate: of.krate(), generics, of, header, value }
        };
        let mut for_box = blanket(TraitIx::SYNC, vec![param().boxed()], None);
        for_box.generics.clauses.push(Con::Implements(TraitIx::SYNC).of([param()]));
        let id = blanket(TraitIx::ID, vec![param()], Some(param()));
        [for_box, id, blanket(TraitIx::PICK, vec![Con::Tuple.leaf(), param()], Some(param()))]
    }
}

impl Default for Model {
    /// Only the fixed items.
    fn default() -> Model {
        let out = || Some(Assoc { param: None, is_sized: false, bounds: Vec::new() });
        let traits = [(1, None), (1, None), (1, out()), (2, out())].map(|(count, assoc)| Trait {
            generics: Generics::new(vec![Kind::MaybeSized; count]),
            assoc,
        });
        let boxed = Struct { generics: Generics::new([Kind::MaybeSized]), fields: Vec::new() };
        let (traits, structs) = (traits.into(), vec![boxed, Struct::default()]);
        Model { traits, structs, impls: Vec::new(), opaques: Vec::new(), functions: Vec::new() }
    }
}

impl Model {
    /// How many arguments a trait takes, `Self` included.
    pub fn arity(&self, id: TraitIx) -> usize {
        self.traits[id.0].generics.params.len()
    }

    /// A trait's associated type.
    pub fn assoc(&self, id: TraitIx) -> Option<&Assoc> {
        self.traits[id.0].assoc.as_ref()
    }

    /// Whether `test` holds of a trait or of one of its supertraits, at any distance.
    pub fn any_supertrait(&self, id: TraitIx, test: &impl Fn(TraitIx) -> bool) -> bool {
        let mut direct =
            self.traits[id.0].generics.clauses.iter().filter_map(|it| it.con.trait_ix());
        test(id) || direct.any(|parent| self.any_supertrait(parent, test))
    }

    /// Each list of clauses, bounds, fields or goals: those that any member may be taken from.
    pub fn lists(&mut self) -> impl Iterator<Item = &mut Vec<Term>> {
        let traits = self.traits.iter_mut().flat_map(|it| {
            [&mut it.generics.clauses].into_iter().chain(it.assoc.as_mut().map(|it| &mut it.bounds))
        });
        traits
            .chain(
                self.structs.iter_mut().flat_map(|it| [&mut it.generics.clauses, &mut it.fields]),
            )
            .chain(self.impls.iter_mut().map(|it| &mut it.generics.clauses))
            .chain(self.opaques.iter_mut().map(|it| &mut it.bounds))
            .chain(
                self.functions.iter_mut().flat_map(|it| [&mut it.generics.clauses, &mut it.goals]),
            )
    }

    /// Calls `f` on each part of each term, innermost first.
    pub fn rewrite(&mut self, f: &mut impl FnMut(&mut Term)) {
        self.lists().flatten().for_each(|term| term.rewrite(f));
        let in_impls =
            self.impls.iter_mut().flat_map(|it| it.header.iter_mut().chain(&mut it.value));
        let hidden = self.opaques.iter_mut().map(|it| &mut it.hidden);
        in_impls.chain(hidden).for_each(|term| term.rewrite(f));
    }
}
