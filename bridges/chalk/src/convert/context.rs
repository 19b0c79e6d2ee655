//! What conversions need to know of both sides.

use std::fmt;

use chalk_ir as ir;
use chalk_ir::interner::Interner;
use chalk_solve::RustIrDatabase;
use chalk_solve::rust_ir::AssociatedTyValueId;
use lazuli::{Abi, Const, DefId, Program};

/// Converts types and goals between a chalk database and the program that mirrors it.
/// Get one from [`Database::converter`](crate::Database::converter) or [`Bridge::enter`](crate::Bridge::enter).
#[derive(Clone, Copy)]
pub struct Converter<'a, I: Interner> {
    pub(crate) program: &'a Program,
    pub(crate) db: &'a dyn RustIrDatabase<I>,
    pub(crate) interner: I,
    pub(crate) dictionary: &'a dyn Dictionary<I>,
}

/// Something, named here, that the other side has no counterpart of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unsupported(pub &'static str);

impl fmt::Display for Unsupported {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} has no counterpart", self.0)
    }
}

impl std::error::Error for Unsupported {}

/// Anything that chalk has an id for. Two kinds of id may share a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Item<I: Interner> {
    Adt(ir::AdtId<I>),
    Foreign(ir::ForeignDefId<I>),
    Coroutine(ir::CoroutineId<I>),
    Witness(ir::CoroutineId<I>),
    Fn(ir::FnDefId<I>),
    Closure(ir::ClosureId<I>),
    Trait(ir::TraitId<I>),
    AssocType(ir::AssocTypeId<I>),
    Opaque(ir::OpaqueTyId<I>),
    Impl(ir::ImplId<I>),
    Value(AssociatedTyValueId<I>),
}

/// Translates what chalk leaves to its host: ids, ABIs and the values of consts.
pub trait Dictionary<I: Interner> {
    fn def(&self, item: Item<I>) -> DefId;
    /// `None` for what chalk does not know of, such as a type alias.
    fn item(&self, def: DefId) -> Option<Item<I>>;
    fn abi(&self, abi: I::FnAbi) -> Option<Abi>;
    fn chalk_abi(&self, abi: Abi) -> Option<I::FnAbi>;
    fn value(&self, ty: &ir::Ty<I>, value: &I::InternedConcreteConst) -> Const;
    fn chalk_value(&self, value: Const) -> Option<ir::Const<I>>;
    /// How many of a closure's kind, signature and captures end its arguments on chalk's side.
    fn closure_parts(&self) -> usize;
}
