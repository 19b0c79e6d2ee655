//! The database's state: each item is converted when chalk first asks for it.

use std::cell::{Cell, RefCell};
use std::fmt;
use std::sync::Arc;

use chalk_ir as ir;
use chalk_solve::rust_ir::*;
use lazuli::{
    Abi, AliasDecl, AliasKind, Const, DeclKind, DefId, DefTable, Env, Flags, Head, Program, Solver,
    TraitId,
};
use rustc_hash::FxHashMap;

use super::interner::Ir;
use crate::convert::{Converter, Dictionary, Exporter, Item, Unsupported, usize_ty};

/// A lazuli program, as chalk's solvers read one. Its crate 0 is the local crate.
pub struct Database<'a> {
    /// Supplies what chalk takes as given: variances, `dyn` compatibility and the values of consts.
    pub(super) solver: &'a Solver<'a>,
    pub(super) adts: Table<AdtDatum<Ir>>,
    pub(super) traits: Table<TraitDatum<Ir>>,
    pub(super) impls: Table<ImplDatum<Ir>>,
    pub(super) types: Table<AssociatedTyDatum<Ir>>,
    pub(super) values: Table<AssociatedTyValue<Ir>>,
    pub(super) opaques: Table<OpaqueTyDatum<Ir>>,
    pub(super) functions: Table<FnDefDatum<Ir>>,
    pub(super) variances: DefTable<ir::Variances<Ir>>,
    pub(super) environments: RefCell<FxHashMap<ir::Environment<Ir>, ir::ProgramClauses<Ir>>>,
    indices: DefTable<ImplIndex>,
    unsupported: Cell<Option<Unsupported>>,
}

type Table<T> = DefTable<Arc<T>>;

/// The impls of a trait, by the head of their self type. `None` has the blanket impls.
pub type ImplIndex = FxHashMap<Option<Head>, Vec<ir::ImplId<Ir>>>;

impl<'a> Database<'a> {
    /// The database of a solver's program.
    pub fn new(solver: &'a Solver<'a>) -> Self {
        Database {
            solver,
            adts: Table::default(),
            traits: Table::default(),
            impls: Table::default(),
            types: Table::default(),
            values: Table::default(),
            opaques: Table::default(),
            functions: Table::default(),
            variances: DefTable::default(),
            environments: RefCell::default(),
            indices: DefTable::default(),
            unsupported: Cell::new(None),
        }
    }

    /// Converts the program's types and goals.
    pub fn converter(&self) -> Converter<'_, Ir> {
        Converter { program: self.program(), db: self, interner: Ir, dictionary: self }
    }

    /// The first thing that chalk has asked for and that it has no counterpart of. chalk's interface
    /// cannot fail, so its answers since then are not to be trusted.
    pub fn unsupported(&self) -> Option<Unsupported> {
        self.unsupported.get()
    }

    /// Forgets the clauses that chalk has derived from environments, which grow with each new one.
    pub fn forget_environments(&self) {
        self.environments.take();
    }

    pub(super) fn program(&self) -> &'a Program {
        self.solver.program()
    }

    pub(super) fn export<R>(&self, work: impl FnOnce(&mut Exporter<'_, Ir>) -> R) -> R {
        let mut exporter = Exporter::new(self.converter(), None);
        let result = work(&mut exporter);
        self.unsupported.update(|first| first.or(exporter.unsupported));
        result
    }

    pub(super) fn datum<T>(
        &self,
        table: &Table<T>,
        def: DefId,
        convert: impl FnOnce(&mut Exporter<'_, Ir>, DefId) -> T,
    ) -> Arc<T> {
        table
            .get_or_insert_with(def, || Arc::new(self.export(|exporter| convert(exporter, def))))
            .clone()
    }

    pub(super) fn index(&self, id: ir::TraitId<Ir>) -> &ImplIndex {
        self.indices.get_or_insert_with(id.0, || {
            let mut index = ImplIndex::default();
            for entry in self.program().impls_of(TraitId(id.0)) {
                let decl = &self.program()[entry.id];
                if !decl.is_default && decl.polarity != lazuli::Polarity::Reservation {
                    index.entry(entry.self_key).or_default().push(ir::ImplId(entry.id.0));
                }
            }
            index
        })
    }
}

impl Dictionary<Ir> for Database<'_> {
    fn def(&self, item: Item<Ir>) -> DefId {
        match item {
            Item::Adt(ir::AdtId(def))
            | Item::Foreign(ir::ForeignDefId(def))
            | Item::Coroutine(ir::CoroutineId(def))
            | Item::Witness(ir::CoroutineId(def))
            | Item::Fn(ir::FnDefId(def))
            | Item::Closure(ir::ClosureId(def))
            | Item::Trait(ir::TraitId(def))
            | Item::AssocType(ir::AssocTypeId(def))
            | Item::Opaque(ir::OpaqueTyId(def))
            | Item::Impl(ir::ImplId(def))
            | Item::Value(AssociatedTyValueId(def)) => def,
        }
    }

    fn item(&self, def: DefId) -> Option<Item<Ir>> {
        Some(match &self.program().try_decl(def)?.kind {
            DeclKind::Adt(adt) if adt.kind == lazuli::AdtKind::Extern => {
                Item::Foreign(ir::ForeignDefId(def))
            }
            DeclKind::Adt(_) => Item::Adt(ir::AdtId(def)),
            DeclKind::Trait(_) => Item::Trait(ir::TraitId(def)),
            DeclKind::Impl(_) => Item::Impl(ir::ImplId(def)),
            DeclKind::Fn(_) => Item::Fn(ir::FnDefId(def)),
            DeclKind::Scope => Item::Closure(ir::ClosureId(def)),
            DeclKind::Alias(AliasDecl {
                kind: AliasKind::Projection(_), const_ty: None, ..
            }) => Item::AssocType(ir::AssocTypeId(def)),
            DeclKind::Alias(AliasDecl { kind: AliasKind::Opaque { .. }, .. }) => {
                Item::Opaque(ir::OpaqueTyId(def))
            }
            DeclKind::Alias(_) | DeclKind::Static(..) => return None,
        })
    }

    fn abi(&self, abi: Abi) -> Option<Abi> {
        Some(abi)
    }

    fn chalk_abi(&self, abi: Abi) -> Option<Abi> {
        Some(abi)
    }

    fn value(&self, _: &ir::Ty<Ir>, value: &Const) -> Const {
        *value
    }

    /// A value holds its own type, so to chalk each is a `usize`, as each const variable is.
    fn chalk_value(&self, value: Const) -> Option<ir::Const<Ir>> {
        let is_closed =
            !self.program().has(value, Flags::PARAM | Flags::PLACEHOLDER | Flags::INFER);
        let interned = is_closed.then(|| self.solver.normalize(Env::EMPTY, value))?.ok()?;
        self.program().const_value(interned)?;
        Some(
            ir::ConstData {
                ty: usize_ty(Ir),
                value: ir::ConstValue::Concrete(ir::ConcreteConst { interned }),
            }
            .intern(Ir),
        )
    }

    fn closure_parts(&self) -> usize {
        3
    }
}

impl fmt::Debug for Database<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Database").finish_non_exhaustive()
    }
}
