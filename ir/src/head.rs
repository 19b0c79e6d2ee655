//! The constructors of terms.

use crate::ids::*;

macro_rules! plain_data {
    ($($item:item)*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        $item
    )*};
}
pub(crate) use plain_data;

plain_data! {
    /// The outermost constructor of a term. The docs list each one's arguments in brackets.
    pub enum Head {
        /// A generic parameter.
        Param(Sort, ParamIndex),
        /// An inference variable.
        Infer(VarKind, VarId),
        /// A variable of an enclosing [`Head::FnPtr`] or [`Head::ForAll`].
        Bound(Sort, BinderDepth, BoundVar),
        /// An arbitrary but fixed term, which stands for a bound variable once its binder is opened.
        Placeholder(Sort, Universe, BoundVar),
        /// In a cached answer, a variable that was made while solving.
        Existential(VarKind, Universe, BoundVar),
        /// Stands for something whose error has been reported.
        Error(Sort),
        /// A type or const that may stand for another. \[generic arguments\]
        Alias(Sort, AliasId, Rigidity),

        /// A number type, `bool` or `char`.
        Scalar(Scalar),
        /// `str`
        Str,
        /// `!`
        Never,
        /// \[generic arguments\]
        Adt(AdtId),
        /// \[fields\]
        Tuple,
        /// \[element, length\]
        Array,
        /// \[element\]
        Slice,
        /// \[region, referent\]
        Ref(Mutability),
        /// \[pointee\]
        RawPtr(Mutability),
        /// A binder. \[inputs, output\]
        FnPtr(FnHeader),
        /// \[early-bound generic arguments\]
        FnDef(FnId),
        /// \[parent's generic arguments, kind, signature, tuple of captures\]
        Closure(ClosureId),
        /// The type that marks a closure's kind.
        ClosureKind(ClosureKind),
        /// An `async` block or body. \[parent's generic arguments, output, tuple of captures\]
        Coroutine(ClosureId),
        /// \[region, principal trait if any, bindings, auto traits\]
        Dyn,
        /// The self type in the bounds of a `dyn` type.
        DynSelf,

        /// `'static`
        Static,
        /// A free region whose identity does not matter.
        Erased,

        /// The low 32 bits of a const. \[type, the value of the higher bits unless they are 0\]
        Value(u32),
        /// A const expression, which normalizes like an alias. \[operands\]
        Expr(Op, Rigidity),

        /// \[Self, other arguments\]
        Trait(TraitId),
        /// \[alias, what it normalizes to\]
        Projection,
        /// \[type or region, the region that it outlives\]
        Outlives,
        /// \[term\]
        WellFormed,
        /// \[left, right\]
        Equate,
        /// \[subtype, supertype\]
        Subtype,
        /// \[const, type\]
        ConstHasType,
        /// The trait may be used as `dyn`.
        DynCompatible(TraitId),
        /// A binder. \[predicate\]
        ForAll,
        /// \[predicates\]
        All,

        /// \[elements\]
        List,
        /// \[list of clauses, list of the opaque types being defined\]
        Env(Mode),
    }

    /// What a generic argument can be.
    #[allow(missing_docs)]
    pub enum Sort {
        Ty,
        Region,
        Const,
    }

    /// What an inference variable may be bound to.
    pub enum VarKind {
        /// Any type.
        Ty,
        /// An integer type.
        Int,
        /// A float type.
        Float,
        /// A region.
        Region,
        /// A const.
        Const,
    }

    /// Whether normalizing an alias has been tried.
    pub enum Rigidity {
        /// Not yet: it may equal anything.
        Untried,
        /// Yes, and it stands for itself in this environment and mode.
        Rigid,
    }

    /// How much the solver may know of opaque types, specializable items and other crates.
    pub enum Mode {
        /// Overlap checking for a crate: No means "in no crate, ever".
        Coherence(CrateId),
        /// Type and borrow checking: opaque types and `default` items are rigid.
        Analysis,
        /// Code generation: everything is revealed.
        PostAnalysis,
    }

    /// `&` or `&mut`; `*const` or `*mut`.
    #[allow(missing_docs)]
    #[derive(PartialOrd, Ord)]
    pub enum Mutability {
        Not,
        Mut,
    }

    /// The most general way to call a closure. Each kind allows the calls of those after it.
    #[allow(missing_docs)]
    #[derive(PartialOrd, Ord)]
    pub enum ClosureKind {
        Fn,
        FnMut,
        FnOnce,
    }

    /// The part of a signature that is not types.
    #[derive(Default)]
    pub struct FnHeader {
        /// `unsafe fn`
        pub is_unsafe: bool,
        /// `extern "..."`
        pub abi: Abi,
        /// Ends in `...`.
        pub is_variadic: bool,
    }

    /// A calling convention.
    #[derive(Default)]
    pub struct Abi(u8);

    /// An operation on consts.
    #[allow(missing_docs)]
    pub enum Op {
        Add, Sub, Mul, Div, Rem, BitAnd, BitOr, BitXor, Shl, Shr,
        Eq, Ne, Lt, Le, Gt, Ge,
        Neg, Not,
        /// \[value, type\]
        Cast,
        /// \[condition, then, else\]. Only the chosen branch is evaluated, so `&&` and `||` use it too.
        If,
    }

    /// A number type, `bool` or `char`.
    #[allow(missing_docs)]
    pub enum Scalar {
        Bool, Char,
        I8, I16, I32, I64, I128, Isize,
        U8, U16, U32, U64, U128, Usize,
        F16, F32, F64, F128,
    }
}

impl Head {
    /// Whether the term's arguments are under a binder of its own.
    #[inline]
    pub fn is_binder(self) -> bool {
        matches!(self, Head::FnPtr(_) | Head::ForAll)
    }

    /// Whether the term is a predicate.
    pub fn is_predicate(self) -> bool {
        use Head::*;
        matches!(self, Trait(_) | Projection | Outlives | WellFormed | Equate | Subtype)
            || matches!(self, ConstHasType | DynCompatible(_) | ForAll | All)
    }

    /// The state of an alias or const expression; `None` for every other term.
    #[inline]
    pub fn rigidity(self) -> Option<Rigidity> {
        match self {
            Head::Alias(_, _, rigidity) | Head::Expr(_, rigidity) => Some(rigidity),
            _ => None,
        }
    }

    /// Whether this is an alias or const expression that may still normalize to anything.
    #[inline]
    pub fn is_untried(self) -> bool {
        self.rigidity() == Some(Rigidity::Untried)
    }

    /// The same alias or const expression in another state. Other heads stay as they are.
    pub fn with_rigidity(self, rigidity: Rigidity) -> Head {
        match self {
            Head::Alias(sort, id, _) => Head::Alias(sort, id, rigidity),
            Head::Expr(op, _) => Head::Expr(op, rigidity),
            other => other,
        }
    }

    /// Whether the term is a type, a region or a const. Predicates and lists count as types.
    #[inline]
    pub fn sort(self) -> Sort {
        match self {
            Head::Param(sort, _)
            | Head::Bound(sort, ..)
            | Head::Placeholder(sort, ..)
            | Head::Error(sort)
            | Head::Alias(sort, ..) => sort,
            Head::Infer(kind, _) | Head::Existential(kind, ..) => kind.sort(),
            Head::Static | Head::Erased => Sort::Region,
            Head::Value(_) | Head::Expr(..) => Sort::Const,
            _ => Sort::Ty,
        }
    }

    /// The declaration that this head names.
    pub fn def(mut self) -> Option<DefId> {
        self.def_mut().copied()
    }

    /// The declaration that this head names, for renumbering.
    pub fn def_mut(&mut self) -> Option<&mut DefId> {
        match self {
            Head::Alias(_, AliasId(id), _)
            | Head::Adt(AdtId(id))
            | Head::FnDef(FnId(id))
            | Head::Closure(ClosureId(id))
            | Head::Coroutine(ClosureId(id))
            | Head::Trait(TraitId(id))
            | Head::DynCompatible(TraitId(id)) => Some(id),
            _ => None,
        }
    }

    /// The head under which an index files this term: two terms with different keys are never
    /// equal. `None` if the term could equal one with any head, were its parameters instantiated.
    #[inline]
    pub fn index_key(self) -> Option<Head> {
        match self {
            Head::Param(..) | Head::Infer(..) | Head::Bound(..) | Head::Error(_) => None,
            Head::Alias(..) | Head::Expr(..) => None,
            _ => (self.sort() != Sort::Region).then_some(self),
        }
    }
}

impl VarKind {
    /// The sort of the variable.
    #[inline]
    pub fn sort(self) -> Sort {
        match self {
            VarKind::Ty | VarKind::Int | VarKind::Float => Sort::Ty,
            VarKind::Region => Sort::Region,
            VarKind::Const => Sort::Const,
        }
    }
}

impl From<Sort> for VarKind {
    fn from(sort: Sort) -> VarKind {
        match sort {
            Sort::Ty => VarKind::Ty,
            Sort::Region => VarKind::Region,
            Sort::Const => VarKind::Const,
        }
    }
}

impl Op {
    /// The operator or keyword in Rust.
    pub fn symbol(self) -> &'static str {
        let symbols = "+ - * / % & | ^ << >> == != < <= > >= - ! as if";
        symbols.split(' ').nth(self as usize).unwrap_or_default()
    }
}

impl Abi {
    /// The default convention.
    pub const RUST: Abi = Abi(0);
    /// `extern "C"`, which a bare `extern` means.
    pub const C: Abi = Abi(1);
    /// The convention of the `Fn` traits' methods.
    pub const RUST_CALL: Abi = Abi(2);

    const NAMES: &str = "Rust C rust-call C-unwind system system-unwind cdecl cdecl-unwind stdcall \
        stdcall-unwind fastcall fastcall-unwind thiscall thiscall-unwind vectorcall vectorcall-unwind \
        win64 win64-unwind sysv64 sysv64-unwind aapcs aapcs-unwind efiapi rust-cold llvm-intrinsic custom \
        x86-interrupt ptx-kernel gpu-kernel";

    /// Every convention, [`Abi::RUST`] first.
    pub fn all() -> impl Iterator<Item = Abi> {
        (0..).zip(Abi::NAMES.split(' ')).map(|(index, _)| Abi(index))
    }

    /// The convention that `extern "name"` means.
    pub fn from_name(name: &str) -> Option<Abi> {
        Abi::all().zip(Abi::NAMES.split(' ')).find(|it| it.1 == name).map(|it| it.0)
    }

    /// The string that follows `extern`.
    pub fn name(self) -> &'static str {
        Abi::NAMES.split(' ').nth(self.0.into()).unwrap_or_default()
    }
}

impl Scalar {
    /// Every scalar, in the order of declaration.
    pub const ALL: [Scalar; 18] = {
        use Scalar::*;
        [
            Bool, Char, I8, I16, I32, I64, I128, Isize, U8, U16, U32, U64, U128, Usize, F16, F32,
            F64, F128,
        ]
    };

    const NAMES: [&str; 18] = [
        "bool", "char", "i8", "i16", "i32", "i64", "i128", "isize", "u8", "u16", "u32", "u64",
        "u128", "usize", "f16", "f32", "f64", "f128",
    ];

    /// The type's name in Rust.
    pub fn name(self) -> &'static str {
        Scalar::NAMES[self as usize]
    }

    /// The scalar with this name in Rust.
    pub fn from_name(name: &str) -> Option<Scalar> {
        Scalar::ALL.into_iter().find(|scalar| scalar.name() == name)
    }

    /// Whether this is a signed integer type.
    pub fn is_signed(self) -> bool {
        (Scalar::I8 as u8..=Scalar::Isize as u8).contains(&(self as u8))
    }

    /// Whether this is an integer type.
    pub fn is_integer(self) -> bool {
        (Scalar::I8 as u8..=Scalar::Usize as u8).contains(&(self as u8))
    }

    /// Whether this is a float type.
    pub fn is_float(self) -> bool {
        self as u8 >= Scalar::F16 as u8
    }

    /// The width of the type's values, on a target with pointers of `pointer_bits`.
    pub fn bits(self, pointer_bits: u32) -> u32 {
        use Scalar::*;
        match self {
            Bool => 1,
            I8 | U8 => 8,
            I16 | U16 | F16 => 16,
            Char | I32 | U32 | F32 => 32,
            I64 | U64 | F64 => 64,
            I128 | U128 | F128 => 128,
            Isize | Usize => pointer_bits,
        }
    }
}
