//! From lazuli's types and where-clauses to chalk's.

use chalk_ir as ir;
use chalk_ir::cast::Cast;
use chalk_ir::fold::shift::Shift;
use chalk_ir::interner::{HasInterner, Interner};
use lazuli::*;
use rustc_hash::FxHashMap;

use super::context::{Converter, Item, Unsupported};
use super::tables::{
    CLOSURE_MARKS, SCALARS, backward, bound_arg, chalk_mutability, chalk_var_kind, usize_ty,
};

/// What a parameter, placeholder or variable that no open binder binds is, outside all of those.
type FreeVars<'a, I> = &'a mut dyn FnMut(Term) -> Option<ir::GenericArg<I>>;

pub struct Exporter<'a, I: Interner> {
    pub cx: Converter<'a, I>,
    /// The terms that each open binder binds, innermost last.
    binders: Vec<Terms>,
    free: Option<FreeVars<'a, I>>,
    /// The types converted so far under the current binder, so that what is shared stays so.
    memo: FxHashMap<Ty, ir::Ty<I>>,
    /// The first thing that was replaced by an error.
    pub unsupported: Option<Unsupported>,
}

impl<'a, I: Interner> Exporter<'a, I> {
    pub fn new(cx: Converter<'a, I>, free: Option<FreeVars<'a, I>>) -> Self {
        Exporter { cx, binders: Vec::new(), free, memo: FxHashMap::default(), unsupported: None }
    }

    /// Notes that something is left out.
    pub fn refuse<T>(&mut self, what: &'static str) -> Option<T> {
        self.unsupported.get_or_insert(Unsupported(what));
        None
    }

    /// Binds `vars` in what `inner` makes.
    pub fn under_vars<T: HasInterner<Interner = I>>(
        &mut self,
        vars: impl Iterator<Item = (Term, VarKind)>,
        inner: impl FnOnce(&mut Self) -> T,
    ) -> ir::Binders<T> {
        let (interner, memo) = (self.cx.interner, std::mem::take(&mut self.memo));
        let (terms, kinds): (_, Vec<_>) =
            vars.map(|(term, kind)| (term, chalk_var_kind(interner, kind))).unzip();
        self.binders.push(terms);
        let value = inner(self);
        self.binders.pop();
        self.memo = memo;
        ir::Binders::new(ir::VariableKinds::from_iter(interner, kinds), value)
    }

    /// As [`Exporter::under_vars`], for variables that range over all of their sort.
    pub fn under<T: HasInterner<Interner = I>>(
        &mut self,
        vars: &[Term],
        inner: impl FnOnce(&mut Self) -> T,
    ) -> ir::Binders<T> {
        let program = self.cx.program;
        self.under_vars(vars.iter().map(|&var| (var, program.head(var).sort().into())), inner)
    }

    /// Calls `open` with a maker of stand-ins, and gives those too.
    pub fn opened<T>(
        &self,
        open: impl FnOnce(&mut dyn FnMut(Sort, BoundVar) -> Term) -> T,
    ) -> (Terms, T) {
        // Past the universes of any placeholder that is being exported.
        let (universe, mut vars) =
            (Universe::new(u32::MAX as usize - self.binders.len()), Terms::new());
        let body = open(&mut |sort, var| {
            vars.push(self.cx.program.mk_placeholder(sort, universe, var));
            vars[vars.len() - 1]
        });
        (vars, body)
    }

    fn bound(&self, term: Term) -> Option<ir::BoundVar> {
        let in_binder = |(depth, vars): (u32, &Terms)| {
            Some(ir::BoundVar::new(
                ir::DebruijnIndex::new(depth),
                vars.iter().position(|&it| it == term)?,
            ))
        };
        (0..).zip(self.binders.iter().rev()).find_map(in_binder)
    }

    fn variable(&mut self, term: Term) -> Option<ir::GenericArg<I>> {
        let interner = self.cx.interner;
        if let Some(var) = self.bound(term) {
            return Some(bound_arg(
                interner,
                &chalk_var_kind(interner, self.cx.program.head(term).sort().into()),
                var,
            ));
        }
        let outside = self
            .free
            .as_mut()
            .and_then(|free| free(term))
            .or_else(|| self.refuse("a variable without a binder"))?;
        Some(outside.shifted_in_from(interner, ir::DebruijnIndex::new(self.binders.len() as u32)))
    }

    pub fn arg(&mut self, term: Term) -> ir::GenericArg<I> {
        let interner = self.cx.interner;
        match self.cx.program.head(term).sort() {
            Sort::Ty => self.ty(term.as_ty()).cast(interner),
            Sort::Region => self.region(term.as_region()).cast(interner),
            Sort::Const => self.constant(term.as_const()).cast(interner),
        }
    }

    pub fn args(&mut self, args: &[Term]) -> ir::Substitution<I> {
        ir::Substitution::from_iter(self.cx.interner, args.iter().map(|&arg| self.arg(arg)))
    }

    pub fn region(&mut self, region: Region) -> ir::Lifetime<I> {
        let interner = self.cx.interner;
        let data = match self.cx.program.region_kind(region) {
            RegionKind::Static => Some(ir::LifetimeData::Static),
            RegionKind::Erased => Some(ir::LifetimeData::Erased),
            RegionKind::Error => None,
            _ => self
                .variable(region.term())
                .and_then(|it| Some(*it.lifetime(interner)?.data(interner))),
        };
        data.unwrap_or(ir::LifetimeData::Error).intern(interner)
    }

    fn constant(&mut self, value: Const) -> ir::Const<I> {
        let interner = self.cx.interner;
        let exported = match self.cx.program.const_kind(value) {
            ConstKind::Value(..)
            | ConstKind::Alias(..)
            | ConstKind::Expr(..)
            | ConstKind::Error => self
                .cx
                .dictionary
                .chalk_value(value)
                .or_else(|| self.refuse("a const that is not evaluated")),
            _ => self.variable(value.term()).and_then(|it| it.constant(interner).cloned()),
        };
        // chalk has no const that stands for an error.
        exported.unwrap_or_else(|| {
            ir::PlaceholderIndex { ui: ir::UniverseIndex::ROOT, idx: usize::MAX }
                .to_const(interner, usize_ty(interner))
        })
    }

    pub fn ty(&mut self, ty: Ty) -> ir::Ty<I> {
        if let Some(known) = self.memo.get(&ty) {
            return known.clone();
        }
        let kind = self.cx.program.node(ty).descend(|| self.ty_kind(ty));
        self.memo
            .entry(ty)
            .or_insert(kind.unwrap_or(ir::TyKind::Error).intern(self.cx.interner))
            .clone()
    }

    fn ty_kind(&mut self, ty: Ty) -> Option<ir::TyKind<I>> {
        use ir::TyKind as Chalk;
        let Converter { program, interner, dictionary, .. } = self.cx;
        Some(match program.kind(ty) {
            TyKind::Scalar(scalar) => Chalk::Scalar(backward(&SCALARS, scalar)?),
            TyKind::Str => Chalk::Str,
            TyKind::Never => Chalk::Never,
            TyKind::Error => Chalk::Error,
            TyKind::Tuple(fields) => Chalk::Tuple(fields.len(), self.args(fields.0)),
            TyKind::Array(element, len) => Chalk::Array(self.ty(element), self.constant(len)),
            TyKind::Slice(element) => Chalk::Slice(self.ty(element)),
            TyKind::Ref(region, ty, access) => {
                Chalk::Ref(chalk_mutability(access), self.region(region), self.ty(ty))
            }
            TyKind::RawPtr(ty, access) => Chalk::Raw(chalk_mutability(access), self.ty(ty)),
            TyKind::FnPtr(_) => Chalk::Function(self.fn_pointer(ty)?),
            TyKind::Dyn(object) => Chalk::Dyn(self.object(object)),
            TyKind::Adt(AdtId(def), args) | TyKind::FnDef(FnId(def), args) => {
                self.named(def, args)?
            }
            TyKind::Closure(it) => self.named(
                it.id.0,
                &program.args(ty)[..it.parent_args.len() + dictionary.closure_parts()],
            )?,
            TyKind::ClosureKind(kind) => {
                Chalk::Scalar(ir::Scalar::Int(backward(&CLOSURE_MARKS, kind)?))
            }
            TyKind::Coroutine(_) => return self.refuse("an `async` block"),
            TyKind::Alias(id, args, rigidity) if self.bound(ty.term()).is_none() => {
                match (&program[id], rigidity) {
                    (&AliasDecl { kind: AliasKind::Free, value: Some(value), .. }, _) => {
                        return self.ty_kind(program.instantiate(value, args).as_ty());
                    }
                    (_, Rigidity::Rigid) => self.named(id.0, args)?,
                    (_, Rigidity::Untried) => Chalk::Alias(self.alias(ty.term())?),
                }
            }
            _ => self.variable(ty.term())?.ty(interner)?.kind(interner).clone(),
        })
    }

    /// A declaration with its arguments. An alias takes chalk's placeholder form.
    fn named(&mut self, def: DefId, args: &[Term]) -> Option<ir::TyKind<I>> {
        let args = self.args(args);
        Some(match self.cx.dictionary.item(def) {
            Some(Item::Adt(id)) => ir::TyKind::Adt(id, args),
            Some(Item::Foreign(id)) => ir::TyKind::Foreign(id),
            Some(Item::Coroutine(id)) => ir::TyKind::Coroutine(id, args),
            Some(Item::Witness(id)) => ir::TyKind::CoroutineWitness(id, args),
            Some(Item::Fn(id)) => ir::TyKind::FnDef(id, args),
            Some(Item::Closure(id)) => ir::TyKind::Closure(id, args),
            Some(Item::AssocType(id)) => ir::TyKind::AssociatedType(id, args),
            Some(Item::Opaque(id)) => ir::TyKind::OpaqueType(id, args),
            _ => return self.refuse("a type that the database does not declare"),
        })
    }

    pub fn alias(&mut self, alias: Term) -> Option<ir::AliasTy<I>> {
        let (program, dictionary) = (self.cx.program, self.cx.dictionary);
        let substitution = self.args(program.args(alias));
        match program.head(alias).def().and_then(|def| dictionary.item(def)) {
            Some(Item::AssocType(associated_ty_id)) => {
                Some(ir::AliasTy::Projection(ir::ProjectionTy { associated_ty_id, substitution }))
            }
            Some(Item::Opaque(opaque_ty_id)) => {
                Some(ir::AliasTy::Opaque(ir::OpaqueTy { opaque_ty_id, substitution }))
            }
            _ => self.refuse("an alias that is no associated or opaque type"),
        }
    }

    pub fn fn_pointer(&mut self, ty: Ty) -> Option<ir::FnPointer<I>> {
        let Head::FnPtr(FnHeader { is_unsafe, abi, is_variadic }) = self.cx.program.head(ty) else {
            return None;
        };
        let abi = self
            .cx
            .dictionary
            .chalk_abi(abi)
            .or_else(|| self.refuse("an ABI that the database does not use"))?;
        let (vars, parts) = self.opened(|fresh| self.cx.program.open_args(ty, fresh));
        let (parts, _) =
            self.under(&vars, |this| this.args(&parts)).into_value_and_skipped_binders();
        let safety = if is_unsafe { ir::Safety::Unsafe } else { ir::Safety::Safe };
        Some(ir::FnPointer {
            num_binders: vars.len(),
            sig: ir::FnSig { abi, safety, variadic: is_variadic },
            substitution: ir::FnSubst(parts),
        })
    }

    fn object(&mut self, object: DynTy<'_>) -> ir::DynTy<I> {
        let bounds = |this: &mut Self| {
            ir::QuantifiedWhereClauses::from_iter(this.cx.interner, this.clauses(object.bounds()))
        };
        ir::DynTy {
            bounds: self.under(&[Ty::DYN_SELF.term()], bounds),
            lifetime: self.region(object.region),
        }
    }

    pub fn trait_id(&mut self, TraitId(def): TraitId) -> Option<ir::TraitId<I>> {
        match self.cx.dictionary.item(def) {
            Some(Item::Trait(id)) => Some(id),
            _ => self.refuse("a trait that the database does not declare"),
        }
    }

    pub fn trait_ref(&mut self, id: TraitId, args: &[Term]) -> Option<ir::TraitRef<I>> {
        Some(ir::TraitRef { trait_id: self.trait_id(id)?, substitution: self.args(args) })
    }

    /// `None` also for the type of a const, which chalk does not check.
    pub fn clause(&mut self, predicate: Predicate) -> Option<ir::WhereClause<I>> {
        let program = self.cx.program;
        Some(match program.predicate_kind(predicate) {
            PredicateKind::Trait(id, args) => {
                ir::WhereClause::Implemented(self.trait_ref(id, args)?)
            }
            PredicateKind::Projection(alias, ty) => ir::WhereClause::AliasEq(ir::AliasEq {
                alias: self.alias(alias)?,
                ty: self.ty(ty.as_ty()),
            }),
            PredicateKind::Outlives(a, b) if program.head(a).sort() == Sort::Region => {
                ir::WhereClause::LifetimeOutlives(ir::LifetimeOutlives {
                    a: self.region(a.as_region()),
                    b: self.region(b),
                })
            }
            PredicateKind::Outlives(ty, region) => {
                ir::WhereClause::TypeOutlives(ir::TypeOutlives {
                    ty: self.ty(ty.as_ty()),
                    lifetime: self.region(region),
                })
            }
            PredicateKind::ConstHasType(..) => return None,
            _ => return self.refuse("a where-clause that is no bound"),
        })
    }

    /// What `inner` makes of a predicate's body, under a binder for its `for<..>`s.
    pub fn quantified<T: HasInterner<Interner = I>>(
        &mut self,
        predicate: Predicate,
        inner: impl FnOnce(&mut Self, Predicate) -> Option<T>,
    ) -> Option<ir::Binders<T>> {
        let (vars, body) = self.opened(|fresh| self.cx.program.open(predicate, fresh));
        let bound = self.under(&vars, |this| Vec::from_iter(inner(this, body)));
        bound.filter_map(|mut only| only.pop())
    }

    pub fn clauses(
        &mut self,
        predicates: impl IntoIterator<Item = Predicate>,
    ) -> Vec<ir::QuantifiedWhereClause<I>> {
        predicates.into_iter().filter_map(|it| self.quantified(it, Self::clause)).collect()
    }
}
