//! The outlives bounds that an ADT gets from its fields: `struct Ref<'a, T>(&'a T)` has `T: 'a`.

use lazuli_ir::*;

use super::fixpoint::{Estimates, least_fixpoint, walk_generic};
use super::tables::Facts;
use crate::elaborate::components;

/// A recursive type can demand bounds on ever longer projections, so there has to be a last one.
const MAX_HEIGHT: u16 = 32;

impl Facts<'_> {
    pub(super) fn inferred_outlives(&self, id: AdtId) -> &[Clause] {
        let has_regions =
            |id| self.program.decl(id).params.iter().any(|it| it.kind.sort() == Sort::Region);
        if !has_regions(id) {
            return &[];
        }
        let improve = |id, known: &Estimates<'_, _>| self.outlives_from_fields(id, known);
        least_fixpoint::<Vec<_>>(
            self.program,
            &self.tables.inferred_outlives,
            id,
            has_regions,
            |_| Vec::new(),
            improve,
        )
    }

    fn outlives_from_fields(&self, id: AdtId, known: &Estimates<'_, Vec<Clause>>) -> Vec<Clause> {
        let fields = self.program[id].fields().map(|field| (field.ty.term(), field.span));
        let of_adt = |id| known.get(id).map_or(&[][..], |clauses| clauses);
        self.outlives_from(fields, of_adt(id).to_vec(), &of_adt)
    }

    /// A free type alias gets them from its value.
    pub(super) fn outlives_from_value(&self, id: AliasId, value: Term) -> Vec<Clause> {
        let value = [(value, self.program.decl(id).span)].into_iter();
        self.outlives_from(value, Vec::new(), &|id| self.inferred_outlives(id))
    }

    /// Adds what `types` need to `found`. `known` gives the bounds that ADTs are known to have.
    fn outlives_from<'k>(
        &self,
        types: impl Iterator<Item = (Term, Span)>,
        mut found: Vec<Clause>,
        known: &dyn Fn(AdtId) -> &'k [Clause],
    ) -> Vec<Clause> {
        let program = self.program;
        for (ty, span) in types {
            let mut demand = |longer: Term, shorter: Region| {
                // `'static` is never inferred, and a bound region cannot be named outside its binder.
                if !matches!(program.region_kind(shorter), RegionKind::Param(_)) {
                    return;
                }
                for part in components(program, longer) {
                    let predicate = program.mk_outlives(part, shorter);
                    let is_new = found.iter().all(|clause| clause.predicate != predicate);
                    let is_nameable = !program.contains(part, Ty::DYN_SELF)
                        && program.node(part).height < MAX_HEIGHT;
                    if is_new && is_nameable && part != shorter.term() {
                        found.push(Clause { predicate, span, role: ClauseRole::Implicit });
                    }
                }
            };
            walk_generic(program, ty, &mut |term, _| self.demands_of(term, known, &mut demand));
        }
        found
    }

    /// The outlives bounds that the head of a field's type needs to be well-formed.
    fn demands_of<'k>(
        &self,
        ty: Term,
        known: &dyn Fn(AdtId) -> &'k [Clause],
        demand: &mut dyn FnMut(Term, Region),
    ) {
        let program = self.program;
        let mut demand_all = |clauses: &[Clause], args: &[Term]| {
            for clause in clauses {
                if let PredicateKind::Outlives(longer, shorter) =
                    program.predicate_kind(clause.predicate)
                {
                    demand(program.instantiate(longer, args), program.instantiate(shorter, args));
                }
            }
        };
        let args = program.args(ty);
        match program.head(ty) {
            Head::Ref(_) => demand(args[1], args[0].as_region()),
            Head::Adt(id) => {
                demand_all(&program.decl(id).clauses, args);
                demand_all(known(id), args);
            }
            // The principal of a `dyn` type. Bounds on its `Self` have no components.
            Head::Trait(id) => demand_all(&program.decl(id).clauses, args),
            Head::Alias(_, id, _) => match program[id].kind {
                AliasKind::Projection(trait_id) => {
                    demand_all(&program.decl(trait_id).clauses, args)
                }
                AliasKind::Free => demand_all(&program.decl(id).clauses, args),
                AliasKind::Opaque { .. } => {}
            },
            _ => {}
        }
    }
}
