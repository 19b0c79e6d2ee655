//! chalk's questions to a database.

use std::sync::Arc;

use chalk_ir as ir;
use chalk_ir::could_match::CouldMatch;
use chalk_ir::fold::shift::Shift;
use chalk_solve::RustIrDatabase;
use chalk_solve::rust_ir::*;
use lazuli::{AdtId, AliasId, DefId, Head, ImplId, Lang, TraitId, Variance};

use super::data::inputs_and_output;
use super::interner::Ir;
use super::store::Database;
use crate::convert::{
    CLOSURE_KINDS, CLOSURE_MARKS, ROLES, SCALARS, VARIANCES, backward, forward, mutability,
};
use crate::dialect;

const NO_COROUTINES: &str = "no type of this database is a coroutine";

impl Database<'_> {
    /// The key under which impls for a type are indexed. `None` if any might apply.
    fn key(&self, ty: &ir::TyKind<Ir>) -> Option<Head> {
        use ir::TyKind::*;
        match ty {
            Adt(ir::AdtId(def), _) | Foreign(ir::ForeignDefId(def)) => Some(Head::Adt(AdtId(*def))),
            Tuple(..) => Some(Head::Tuple),
            // Only blanket impls apply, and no impl is for this head.
            Placeholder(_) | AssociatedType(..) | OpaqueType(..) => Some(Head::DynSelf),
            Scalar(scalar) => forward(&SCALARS, *scalar).map(Head::Scalar),
            Array(..) => Some(Head::Array),
            Slice(_) => Some(Head::Slice),
            Raw(access, _) => Some(Head::RawPtr(mutability(*access))),
            Ref(access, ..) => Some(Head::Ref(mutability(*access))),
            Str => Some(Head::Str),
            Never => Some(Head::Never),
            _ => None,
        }
    }

    /// chalk has no bivariance.
    fn variances_of(
        &self,
        def: DefId,
        ours: impl Fn(usize, &lazuli::Param) -> Variance,
    ) -> ir::Variances<Ir> {
        let variance = |(index, param): (usize, &lazuli::Param)| {
            backward(&VARIANCES, dialect::variance(param.kind.sort(), ours(index, param)))
                .unwrap_or(ir::Variance::Invariant)
        };
        let early = || self.program().params(def).filter(|it| !it.is_late_bound());
        self.variances
            .get_or_insert_with(def, || {
                ir::Variances::from_iter(Ir, early().enumerate().map(variance))
            })
            .clone()
    }
}

/// A closure's arguments end in its kind, its signature and its captures.
fn closure_parts(args: &ir::Substitution<Ir>) -> [&ir::Ty<Ir>; 3] {
    args.as_slice(Ir)
        .last_chunk()
        .expect("a closure has these parts")
        .each_ref()
        .map(|it| it.assert_ty_ref(Ir))
}

impl ir::UnificationDatabase<Ir> for Database<'_> {
    fn fn_def_variance(&self, id: ir::FnDefId<Ir>) -> ir::Variances<Ir> {
        self.variances_of(id.0, |_, param| param.variance.unwrap_or(Variance::Invariant))
    }

    fn adt_variance(&self, id: ir::AdtId<Ir>) -> ir::Variances<Ir> {
        self.variances_of(id.0, |index, _| self.solver.variances(AdtId(id.0))[index])
    }
}

impl RustIrDatabase<Ir> for Database<'_> {
    fn interner(&self) -> Ir {
        Ir
    }

    fn unification_database(&self) -> &dyn ir::UnificationDatabase<Ir> {
        self
    }

    fn custom_clauses(&self) -> Vec<ir::ProgramClause<Ir>> {
        Vec::new()
    }

    fn program_clauses_for_env(&self, environment: &ir::Environment<Ir>) -> ir::ProgramClauses<Ir> {
        let known = self.environments.borrow().get(environment).cloned();
        known.unwrap_or_else(|| {
            let clauses = chalk_solve::program_clauses_for_env(self, environment);
            self.environments.borrow_mut().entry(environment.clone()).or_insert(clauses).clone()
        })
    }

    fn adt_datum(&self, id: ir::AdtId<Ir>) -> Arc<AdtDatum<Ir>> {
        self.datum(&self.adts, id.0, |it, def| it.adt_datum(def))
    }

    fn trait_datum(&self, id: ir::TraitId<Ir>) -> Arc<TraitDatum<Ir>> {
        self.datum(&self.traits, id.0, |it, def| it.trait_datum(def))
    }

    fn impl_datum(&self, id: ir::ImplId<Ir>) -> Arc<ImplDatum<Ir>> {
        self.datum(&self.impls, id.0, |it, def| it.impl_datum(def))
    }

    fn associated_ty_data(&self, id: ir::AssocTypeId<Ir>) -> Arc<AssociatedTyDatum<Ir>> {
        self.datum(&self.types, id.0, |it, def| it.associated_ty_datum(def))
    }

    fn associated_ty_value(&self, id: AssociatedTyValueId<Ir>) -> Arc<AssociatedTyValue<Ir>> {
        self.datum(&self.values, id.0, |it, def| it.associated_ty_value(def))
    }

    fn opaque_ty_data(&self, id: ir::OpaqueTyId<Ir>) -> Arc<OpaqueTyDatum<Ir>> {
        self.datum(&self.opaques, id.0, |it, def| it.opaque_datum(def))
    }

    fn fn_def_datum(&self, id: ir::FnDefId<Ir>) -> Arc<FnDefDatum<Ir>> {
        self.datum(&self.functions, id.0, |it, def| it.fn_datum(def))
    }

    fn associated_ty_from_impl(
        &self,
        id: ir::ImplId<Ir>,
        declared: ir::AssocTypeId<Ir>,
    ) -> Option<AssociatedTyValueId<Ir>> {
        let item = self.program()[ImplId(id.0)].item(declared.0)?;
        (!item.is_default).then_some(AssociatedTyValueId(item.def))
    }

    fn hidden_opaque_type(&self, id: ir::OpaqueTyId<Ir>) -> ir::Ty<Ir> {
        let hidden = self.program()[AliasId(id.0)].value;
        let bound = self.export(|it| {
            let hidden = hidden.or_else(|| it.refuse("a hidden type that is inferred"));
            it.generic(id.0, |it| it.ty(hidden.map_or(lazuli::Ty::ERROR, lazuli::Term::as_ty)))
        });
        bound.into_value_and_skipped_binders().0
    }

    fn adt_repr(&self, id: ir::AdtId<Ir>) -> Arc<AdtRepr<Ir>> {
        let int = self.program()[AdtId(id.0)].repr.map(|ty| self.export(|it| it.ty(ty)));
        Arc::new(AdtRepr { c: false, packed: false, int })
    }

    fn adt_size_align(&self, id: ir::AdtId<Ir>) -> Arc<AdtSizeAlign> {
        Arc::new(AdtSizeAlign::from_one_zst(self.adt_datum(id).flags.phantom_data))
    }

    fn discriminant_type(&self, ty: ir::Ty<Ir>) -> ir::Ty<Ir> {
        let adt = ty
            .adt_id(Ir)
            .map(|id| &self.program()[AdtId(id.0)])
            .filter(|it| it.kind == lazuli::AdtKind::Enum);
        self.export(|it| {
            it.ty(adt.map_or(lazuli::Ty::U8, |adt| adt.repr.unwrap_or(lazuli::Ty::ISIZE)))
        })
    }

    fn impls_for_trait(
        &self,
        id: ir::TraitId<Ir>,
        args: &[ir::GenericArg<Ir>],
        _: &ir::CanonicalVarKinds<Ir>,
    ) -> Vec<ir::ImplId<Ir>> {
        let key = args.first().and_then(|it| self.key(it.ty(Ir)?.kind(Ir)));
        let mut found: Vec<_> = match key {
            Some(_) => [key, None]
                .iter()
                .filter_map(|key| self.index(id).get(key))
                .flatten()
                .copied()
                .collect(),
            None => self.index(id).values().flatten().copied().collect(),
        };
        found.sort_by_key(|id| id.0);
        found.retain(|&id| {
            let datum = self.impl_datum(id);
            let header = datum.binders.skip_binders().trait_ref.substitution.as_slice(Ir);
            args[..header.len()].could_match(Ir, self, header)
        });
        found
    }

    fn local_impls_to_coherence_check(&self, id: ir::TraitId<Ir>) -> Vec<ir::ImplId<Ir>> {
        let all = self.program().impls_of(TraitId(id.0)).into_iter().map(|it| it.id.0);
        all.filter(|&def| self.program().decl(def).krate == dialect::LOCAL)
            .map(ir::ImplId)
            .collect()
    }

    fn impl_provided_for(&self, id: ir::TraitId<Ir>, ty: &ir::TyKind<Ir>) -> bool {
        let has_arity = |id: &ir::ImplId<Ir>| match ty {
            ir::TyKind::Tuple(arity, _) => {
                self.program().args(self.program()[ImplId(id.0)].self_ty).len() == *arity
            }
            _ => true,
        };
        self.key(ty)
            .and_then(|key| self.index(id).get(&Some(key)))
            .is_some_and(|ids| ids.iter().any(has_arity))
    }

    fn well_known_trait_id(&self, known: WellKnownTrait) -> Option<ir::TraitId<Ir>> {
        self.program().lang(forward(&ROLES, known)?).map(ir::TraitId)
    }

    fn well_known_assoc_type_id(&self, known: WellKnownAssocType) -> Option<ir::AssocTypeId<Ir>> {
        let WellKnownAssocType::AsyncFnOnceOutput = known;
        self.program().lang(Lang::AsyncFnOnceOutput).map(ir::AssocTypeId)
    }

    fn is_object_safe(&self, id: ir::TraitId<Ir>) -> bool {
        self.solver.dyn_violations(TraitId(id.0)).is_empty()
    }

    fn closure_kind(&self, _: ir::ClosureId<Ir>, args: &ir::Substitution<Ir>) -> ClosureKind {
        let kind = match closure_parts(args)[0].kind(Ir) {
            ir::TyKind::Scalar(ir::Scalar::Int(mark)) => forward(&CLOSURE_MARKS, *mark),
            _ => None,
        };
        kind.and_then(|it| backward(&CLOSURE_KINDS, it)).unwrap_or(ClosureKind::FnOnce)
    }

    fn closure_inputs_and_output(
        &self,
        _: ir::ClosureId<Ir>,
        args: &ir::Substitution<Ir>,
    ) -> ir::Binders<FnDefInputsAndOutputDatum<Ir>> {
        let ir::TyKind::Function(pointer) = closure_parts(args)[1].kind(Ir) else {
            panic!("a closure's signature must be known")
        };
        inputs_and_output(pointer.clone())
    }

    fn closure_upvars(
        &self,
        _: ir::ClosureId<Ir>,
        args: &ir::Substitution<Ir>,
    ) -> ir::Binders<ir::Ty<Ir>> {
        ir::Binders::empty(Ir, closure_parts(args)[2].clone().shifted_in(Ir))
    }

    fn closure_fn_substitution(
        &self,
        _: ir::ClosureId<Ir>,
        _: &ir::Substitution<Ir>,
    ) -> ir::Substitution<Ir> {
        ir::Substitution::empty(Ir)
    }

    fn coroutine_datum(&self, _: ir::CoroutineId<Ir>) -> Arc<CoroutineDatum<Ir>> {
        unreachable!("{NO_COROUTINES}")
    }

    fn coroutine_witness_datum(&self, _: ir::CoroutineId<Ir>) -> Arc<CoroutineWitnessDatum<Ir>> {
        unreachable!("{NO_COROUTINES}")
    }
}
