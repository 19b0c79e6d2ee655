//! Numbers for a database's ids, ABIs and consts, given out as they are met.

use std::cell::RefCell;

use chalk_ir as ir;
use chalk_ir::interner::Interner;
use indexmap::IndexSet;
use lazuli::{Abi, Const, DefId, Program, Ty};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::convert::{Dictionary, Item};

/// A program that mirrors a database.
pub struct Symbols<I: Interner> {
    pub program: Program,
    interner: I,
    tables: RefCell<Tables<I>>,
}

struct Tables<I: Interner> {
    defs: FxHashMap<Item<I>, DefId>,
    /// By the index of the id.
    items: Vec<Option<Item<I>>>,
    coroutines: Vec<ir::CoroutineId<I>>,
    /// In the order of [`Abi::all`].
    abis: IndexSet<I::FnAbi, FxBuildHasher>,
    /// chalk cannot say what number a const is, so lazuli gets its position here.
    values: IndexSet<(ir::Ty<I>, I::InternedConcreteConst), FxBuildHasher>,
}

impl<I: Interner> Symbols<I> {
    pub fn new(program: Program, interner: I, rust_abi: I::FnAbi) -> Self {
        let tables = Tables {
            defs: FxHashMap::default(),
            items: Vec::new(),
            coroutines: Vec::new(),
            abis: IndexSet::from_iter([rust_abi]),
            values: IndexSet::default(),
        };
        Symbols { program, interner, tables: RefCell::new(tables) }
    }

    /// The `n`th coroutine that has been met.
    pub fn coroutine(&self, n: usize) -> Option<ir::CoroutineId<I>> {
        self.tables.borrow().coroutines.get(n).copied()
    }
}

impl<I: Interner> Dictionary<I> for Symbols<I> {
    fn def(&self, item: Item<I>) -> DefId {
        let Tables { defs, items, coroutines, .. } = &mut *self.tables.borrow_mut();
        *defs.entry(item).or_insert_with(|| {
            let def = self.program.reserve(1);
            items.resize(def.index(), None);
            items.push(Some(item));
            if let Item::Coroutine(id) = item {
                coroutines.push(id);
            }
            def
        })
    }

    fn item(&self, def: DefId) -> Option<Item<I>> {
        *self.tables.borrow().items.get(def.index())?
    }

    fn abi(&self, abi: I::FnAbi) -> Option<Abi> {
        Abi::all().nth(self.tables.borrow_mut().abis.insert_full(abi).0)
    }

    fn chalk_abi(&self, abi: Abi) -> Option<I::FnAbi> {
        self.tables.borrow().abis.get_index(Abi::all().position(|it| it == abi)?).copied()
    }

    fn value(&self, ty: &ir::Ty<I>, value: &I::InternedConcreteConst) -> Const {
        let (index, _) = self.tables.borrow_mut().values.insert_full((ty.clone(), value.clone()));
        self.program.mk_value(index as u128, Ty::USIZE)
    }

    fn chalk_value(&self, value: Const) -> Option<ir::Const<I>> {
        let index = self.program.const_value(value)?.try_into().ok()?;
        let (ty, interned) = self.tables.borrow().values.get_index(index)?.clone();
        Some(
            ir::ConstData { ty, value: ir::ConstValue::Concrete(ir::ConcreteConst { interned }) }
                .intern(self.interner),
        )
    }

    fn closure_parts(&self) -> usize {
        0
    }
}
