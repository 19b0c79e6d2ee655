//! Implied bounds: a function that takes `&'a T` may assume `T: 'a`.

use lazuli_ir::*;

use crate::elaborate::components;
use crate::solver::Solver;

impl Solver<'_> {
    /// The outlives bounds that follow from some types being well-formed, as written and as
    /// normalized. They go to the region pass alone: trait bounds are never implied.
    pub fn implied_bounds(&self, env: Env, assumed_well_formed: &[Ty]) -> Vec<Predicate> {
        let (program, mut infer, mut bounds) = (self.program, self.infer(env), Vec::new());
        infer.ignore_regions();
        for &ty in assumed_well_formed
            .iter()
            .filter(|&&ty| program.has(ty, Flags::PARAM | Flags::PLACEHOLDER))
        {
            let normalized = infer.normalize_fully(ty).ok().filter(|&it| it != ty);
            for (condition, _) in
                [ty].into_iter().chain(normalized).flat_map(|ty| self.well_formed_conditions(ty))
            {
                let PredicateKind::Outlives(longer, shorter) = program.predicate_kind(condition)
                else {
                    continue;
                };
                let longer = infer.probe(|infer| infer.normalize_fully(longer)).unwrap_or(longer);
                let known = components(program, longer)
                    .into_iter()
                    .filter(|&it| !program.has(it, Flags::TY_INFER));
                bounds.extend(known.map(|part| program.mk_outlives(part, shorter)));
            }
        }
        bounds
    }
}
