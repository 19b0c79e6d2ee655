//! From chalk's types and where-clauses to lazuli's.

use chalk_ir as ir;
use chalk_ir::interner::{HasInterner, Interner};
use chalk_solve::rust_ir::FnDefInputsAndOutputDatum;
use indexmap::IndexMap;
use lazuli::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::context::{Converter, Item, Unsupported};
use super::tables::{CLOSURE_KINDS, SCALARS, forward, mutability, var_kind};
use crate::dialect;

/// A variable that becomes a generic parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Free {
    Placeholder(ir::PlaceholderIndex),
    /// A variable of the binder around all that is imported.
    Outer(usize),
    /// A variable of a quantifier in a goal.
    Quantified(usize),
}

pub struct Importer<'a, I: Interner> {
    pub cx: Converter<'a, I>,
    /// What the variables of each open binder stand for, innermost last.
    binders: Vec<Terms>,
    /// The position of each is the index of its parameter.
    pub free: IndexMap<Free, Sort, FxBuildHasher>,
    /// The type of each const placeholder, which lazuli does not keep.
    pub const_types: FxHashMap<ir::PlaceholderIndex, ir::Ty<I>>,
    /// Shared types are converted once. It is keyed by address, so it lasts for one binder only,
    /// whose contents stay borrowed.
    memo: Memo<*const ir::TyData<I>, Ty>,
    /// The first thing that was replaced by an error.
    pub unsupported: Option<Unsupported>,
}

impl<'a, I: Interner> Importer<'a, I> {
    pub fn new(cx: Converter<'a, I>) -> Self {
        Importer {
            cx,
            binders: Vec::new(),
            free: IndexMap::default(),
            const_types: FxHashMap::default(),
            memo: Memo::default(),
            unsupported: None,
        }
    }

    fn refuse(&mut self, what: &'static str, sort: Sort) -> Term {
        self.unsupported.get_or_insert(Unsupported(what));
        self.cx.program.mk(Head::Error(sort), &[])
    }

    /// Runs `inner` under a binder whose variables stand for `values`.
    pub fn under<T>(&mut self, values: Terms, inner: impl FnOnce(&mut Self) -> T) -> T {
        let memo = std::mem::take(&mut self.memo);
        self.binders.push(values);
        let result = inner(self);
        self.binders.pop();
        self.memo = memo;
        result
    }

    pub fn sorts(&self, kinds: &ir::VariableKinds<I>) -> impl Iterator<Item = Sort> {
        kinds.iter(self.cx.interner).map(|kind| var_kind(kind).sort())
    }

    /// Stand-ins for the variables of a binder that is about to be opened.
    fn stand_ins(&self, sorts: impl Iterator<Item = Sort>) -> Terms {
        let universe = Universe::new(self.binders.len());
        sorts
            .enumerate()
            .map(|(index, sort)| {
                self.cx.program.mk_placeholder(sort, universe, BoundVar::new(index))
            })
            .collect()
    }

    /// `for<..>` around what `inner` makes of a binder's contents.
    pub fn for_all<T: HasInterner<Interner = I>>(
        &mut self,
        bound: &ir::Binders<T>,
        inner: impl FnOnce(&mut Self, &T) -> Predicate,
    ) -> Predicate {
        let vars = self.stand_ins(self.sorts(&bound.binders));
        let predicate = self.under(vars.clone(), |this| inner(this, bound.skip_binders()));
        self.cx.program.mk_for_all(&vars, predicate)
    }

    pub fn param(&mut self, free: Free, sort: Sort) -> Term {
        self.cx.program.mk_param(sort, self.free.insert_full(free, sort).0)
    }

    fn bound(&mut self, var: ir::BoundVar, sort: Sort) -> Term {
        let depth = var.debruijn.depth() as usize;
        match self.binders.iter().nth_back(depth).and_then(|values| values.get(var.index)) {
            Some(&value) => value,
            None if depth == self.binders.len() => self.param(Free::Outer(var.index), sort),
            None => self.refuse("a variable without a binder", sort),
        }
    }

    pub fn arg(&mut self, arg: &ir::GenericArg<I>) -> Term {
        match arg.data(self.cx.interner) {
            ir::GenericArgData::Ty(ty) => self.ty(ty).term(),
            ir::GenericArgData::Lifetime(lifetime) => self.region(lifetime).term(),
            ir::GenericArgData::Const(value) => self.constant(value),
        }
    }

    fn args(&mut self, args: &ir::Substitution<I>) -> Terms {
        args.iter(self.cx.interner).map(|arg| self.arg(arg)).collect()
    }

    pub fn types(&mut self, types: &[ir::Ty<I>]) -> Vec<Ty> {
        types.iter().map(|ty| self.ty(ty)).collect()
    }

    fn region(&mut self, lifetime: &ir::Lifetime<I>) -> Region {
        match *lifetime.data(self.cx.interner) {
            ir::LifetimeData::BoundVar(var) => self.bound(var, Sort::Region).as_region(),
            ir::LifetimeData::Placeholder(index) => {
                self.param(Free::Placeholder(index), Sort::Region).as_region()
            }
            ir::LifetimeData::Static => Region::STATIC,
            // Nothing reads a lifetime that chalk's host has not even made canonical.
            ir::LifetimeData::Erased | ir::LifetimeData::InferenceVar(_) => Region::ERASED,
            ir::LifetimeData::Error | ir::LifetimeData::Phantom(..) => Region::ERROR,
        }
    }

    fn constant(&mut self, constant: &ir::Const<I>) -> Term {
        let ir::ConstData { ty, value } = constant.data(self.cx.interner);
        match value {
            ir::ConstValue::BoundVar(var) => self.bound(*var, Sort::Const),
            ir::ConstValue::Placeholder(index) => {
                self.const_types.insert(*index, ty.clone());
                self.param(Free::Placeholder(*index), Sort::Const)
            }
            ir::ConstValue::InferenceVar(_) => self.refuse(NOT_CANONICAL, Sort::Const),
            ir::ConstValue::Concrete(value) => self.cx.dictionary.value(ty, &value.interned).term(),
        }
    }

    pub fn ty(&mut self, ty: &ir::Ty<I>) -> Ty {
        let data = ty.data(self.cx.interner);
        self.memo.get(&std::ptr::from_ref(data)).unwrap_or_else(|| {
            let ty = with_stack(|| self.ty_kind(&data.kind)).as_ty();
            self.memo.insert(data, ty)
        })
    }

    fn ty_kind(&mut self, kind: &ir::TyKind<I>) -> Term {
        use ir::TyKind::*;
        let program = self.cx.program;
        let adt = |def| Head::Adt(AdtId(def));
        match kind {
            Adt(id, args) => self.apply(adt, Item::Adt(*id), args),
            Coroutine(id, args) => self.apply(adt, Item::Coroutine(*id), args),
            CoroutineWitness(id, args) => self.apply(adt, Item::Witness(*id), args),
            Foreign(id) => program.mk(adt(self.cx.dictionary.def(Item::Foreign(*id))), &[]),
            FnDef(id, args) => self.apply(|def| Head::FnDef(FnId(def)), Item::Fn(*id), args),
            AssociatedType(id, args) => self.apply(untried, Item::AssocType(*id), args),
            OpaqueType(id, args) => self.apply(untried, Item::Opaque(*id), args),
            Alias(alias) => self.alias(alias).term(),
            Scalar(scalar) => forward(&SCALARS, *scalar).map_or(Ty::ERROR, Ty::scalar).term(),
            Tuple(_, fields) => program.mk(Head::Tuple, &self.args(fields)),
            Array(element, len) => {
                program.mk(Head::Array, &[self.ty(element).term(), self.constant(len)])
            }
            Slice(element) => program.mk_slice(self.ty(element)).term(),
            Raw(access, ty) => program.mk_raw_ptr(self.ty(ty), mutability(*access)).term(),
            Ref(access, region, ty) => {
                program.mk_ref(self.region(region), self.ty(ty), mutability(*access)).term()
            }
            Str => Ty::STR.term(),
            Never => Ty::NEVER.term(),
            Error => Ty::ERROR.term(),
            Closure(id, args) => self.closure(*id, args).term(),
            Dyn(object) => self.object(object).term(),
            Function(pointer) => self.fn_pointer(pointer).term(),
            Placeholder(index) => self.param(Free::Placeholder(*index), Sort::Ty),
            BoundVar(var) => self.bound(*var, Sort::Ty),
            InferenceVar(..) => self.refuse(NOT_CANONICAL, Sort::Ty),
        }
    }

    fn apply(
        &mut self,
        head: impl Fn(DefId) -> Head,
        item: Item<I>,
        args: &ir::Substitution<I>,
    ) -> Term {
        self.cx.program.mk(head(self.cx.dictionary.def(item)), &self.args(args))
    }

    pub fn alias(&mut self, alias: &ir::AliasTy<I>) -> Ty {
        let (item, args) = match alias {
            ir::AliasTy::Projection(it) => (Item::AssocType(it.associated_ty_id), &it.substitution),
            ir::AliasTy::Opaque(it) => (Item::Opaque(it.opaque_ty_id), &it.substitution),
        };
        self.apply(untried, item, args).as_ty()
    }

    pub fn header(&mut self, sig: ir::FnSig<I>) -> FnHeader {
        let abi = self.cx.dictionary.abi(sig.abi).unwrap_or_else(|| {
            self.unsupported.get_or_insert(Unsupported("one ABI too many"));
            Abi::RUST
        });
        FnHeader { is_unsafe: sig.safety == ir::Safety::Unsafe, abi, is_variadic: sig.variadic }
    }

    pub fn signature(&mut self, header: FnHeader, parts: &FnDefInputsAndOutputDatum<I>) -> FnSig {
        FnSig {
            header,
            inputs: self.types(&parts.argument_types),
            output: self.ty(&parts.return_type),
        }
    }

    fn fn_pointer(&mut self, pointer: &ir::FnPointer<I>) -> Ty {
        let vars = self.stand_ins(std::iter::repeat_n(Sort::Region, pointer.num_binders));
        let parts = self.under(vars.clone(), |this| this.args(&pointer.substitution.0));
        let mut inputs: Vec<_> = Tys(&parts).iter().collect();
        let output = inputs.pop().unwrap_or(Ty::UNIT);
        self.cx.program.mk_fn_ptr(&vars, self.header(pointer.sig), &inputs, output)
    }

    /// The database knows a closure's kind, signature and captures. In lazuli they are part of its type.
    fn closure(&mut self, id: ir::ClosureId<I>, args: &ir::Substitution<I>) -> Ty {
        let Converter { program, db, interner, dictionary } = self.cx;
        let (own, generics) =
            (self.args(args), self.temporary_args(&db.closure_fn_substitution(id, args)));
        let (sig, captures) = (db.closure_inputs_and_output(id, args), db.closure_upvars(id, args));
        // Hosts bind either the closure's late-bound lifetimes here, or its generic parameters.
        let late = self.sorts(&sig.binders).all(|sort| sort == Sort::Region)
            || sig.len(interner) != generics.len();
        let vars = if late { self.stand_ins(self.sorts(&sig.binders)) } else { Terms::new() };
        let values = if late { vars.clone() } else { generics.clone() };
        let sig =
            self.under(values, |this| this.signature(FnHeader::default(), sig.skip_binders()));
        program.mk_closure(ClosureTy {
            id: ClosureId(dictionary.def(Item::Closure(id))),
            parent_args: &own[..own.len().saturating_sub(dictionary.closure_parts())],
            kind: forward(&CLOSURE_KINDS, db.closure_kind(id, args))
                .map_or(Ty::ERROR, |it| program.mk_closure_kind(it)),
            sig: program.mk_fn_ptr(&vars, sig.header, &sig.inputs, sig.output),
            captures: self.under(generics, |this| this.ty(captures.skip_binders())),
        })
    }

    /// Arguments that are freed before the current binder is left, so that the memo may not see them.
    fn temporary_args(&mut self, args: &ir::Substitution<I>) -> Terms {
        let memo = std::mem::take(&mut self.memo);
        let args = self.args(args);
        self.memo = memo;
        args
    }

    fn object(&mut self, object: &ir::DynTy<I>) -> Ty {
        let Converter { program, db, interner, dictionary } = self.cx;
        let written = object.bounds.skip_binders().iter(interner);
        let bounds = self.under(Terms::from([Ty::DYN_SELF.term()]), |this| {
            written.map(|it| this.quantified_clause(it)).collect()
        });
        let is_auto = |TraitId(def)| matches!(dictionary.item(def), Some(Item::Trait(id)) if db.trait_datum(id).flags.auto);
        dialect::object(program, bounds, self.region(&object.lifetime), is_auto)
    }

    pub fn trait_ref(&mut self, trait_ref: &ir::TraitRef<I>) -> TraitRef {
        self.apply(
            |def| Head::Trait(TraitId(def)),
            Item::Trait(trait_ref.trait_id),
            &trait_ref.substitution,
        )
        .as_trait_ref()
    }

    /// `alias == ty`. Only a projection has a predicate of its own for that.
    pub fn alias_eq(&mut self, alias: &ir::AliasTy<I>, ty: &ir::Ty<I>) -> Predicate {
        let (program, left, right) = (self.cx.program, self.alias(alias), self.ty(ty));
        match alias {
            ir::AliasTy::Projection(_) => program.mk_projection(left, right),
            ir::AliasTy::Opaque(_) => program.mk_equate(left, right),
        }
    }

    pub fn clause(&mut self, clause: &ir::WhereClause<I>) -> Predicate {
        let program = self.cx.program;
        match clause {
            ir::WhereClause::Implemented(trait_ref) => self.trait_ref(trait_ref).into(),
            ir::WhereClause::AliasEq(it) => self.alias_eq(&it.alias, &it.ty),
            ir::WhereClause::LifetimeOutlives(it) => {
                program.mk_outlives(self.region(&it.a), self.region(&it.b))
            }
            ir::WhereClause::TypeOutlives(it) => {
                program.mk_outlives(self.ty(&it.ty), self.region(&it.lifetime))
            }
        }
    }

    fn quantified_clause(&mut self, clause: &ir::QuantifiedWhereClause<I>) -> Predicate {
        self.for_all(clause, Self::clause)
    }

    pub fn clauses(&mut self, clauses: &[ir::QuantifiedWhereClause<I>]) -> Vec<Clause> {
        clauses.iter().map(|it| Clause::new(self.quantified_clause(it))).collect()
    }
}

const NOT_CANONICAL: &str = "an inference variable outside a canonical goal's binder";

fn untried(def: DefId) -> Head {
    Head::Alias(Sort::Ty, AliasId(def), Rigidity::Untried)
}
