//! The interner that chalk's solvers need.

use std::sync::Arc;

use chalk_ir::interner::{HasInterner, Interner};
use chalk_ir::*;

/// An interner whose ids are lazuli's. As in chalk's own, terms are shared but not deduplicated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ir;

impl HasInterner for Ir {
    type Interner = Ir;
}

/// For each kind of term: chalk's name for its storage, that storage, and the two methods.
macro_rules! terms {
    ($($interned:ident: $storage:ty = $data:ty, $intern:ident, $lookup:ident;)*) => {$(
        type $interned = $storage;

        fn $intern(self, data: $data) -> $storage {
            data.into()
        }

        fn $lookup(self, interned: &$storage) -> &$data {
            interned
        }
    )*};
}

/// The same for each kind of list.
macro_rules! lists {
    ($($interned:ident: $element:ty, $intern:ident, $lookup:ident;)*) => {$(
        type $interned = Arc<[$element]>;

        fn $intern<E>(self, data: impl IntoIterator<Item = Result<$element, E>>) -> Result<Arc<[$element]>, E> {
            data.into_iter().collect()
        }

        fn $lookup(self, interned: &Arc<[$element]>) -> &[$element] {
            interned
        }
    )*};
}

impl Interner for Ir {
    type DefId = lazuli::DefId;
    type InternedAdtId = lazuli::DefId;
    type Identifier = lazuli::Name;
    type FnAbi = lazuli::Abi;
    type InternedConcreteConst = lazuli::Const;
    type InternedType = Arc<TyData<Ir>>;

    fn intern_ty(self, kind: TyKind<Ir>) -> Arc<TyData<Ir>> {
        Arc::new(TyData { flags: kind.compute_flags(self), kind })
    }

    fn ty_data(self, ty: &Arc<TyData<Ir>>) -> &TyData<Ir> {
        ty
    }

    fn const_eq(self, _: &Arc<TyData<Ir>>, a: &lazuli::Const, b: &lazuli::Const) -> bool {
        a == b
    }

    terms! {
        InternedLifetime: LifetimeData<Ir> = LifetimeData<Ir>, intern_lifetime, lifetime_data;
        InternedConst: Arc<ConstData<Ir>> = ConstData<Ir>, intern_const, const_data;
        InternedGenericArg: GenericArgData<Ir> = GenericArgData<Ir>, intern_generic_arg, generic_arg_data;
        InternedGoal: Arc<GoalData<Ir>> = GoalData<Ir>, intern_goal, goal_data;
        InternedProgramClause: Arc<ProgramClauseData<Ir>> = ProgramClauseData<Ir>, intern_program_clause, program_clause_data;
    }

    lists! {
        InternedGoals: Goal<Ir>, intern_goals, goals_data;
        InternedSubstitution: GenericArg<Ir>, intern_substitution, substitution_data;
        InternedProgramClauses: ProgramClause<Ir>, intern_program_clauses, program_clauses_data;
        InternedQuantifiedWhereClauses: QuantifiedWhereClause<Ir>, intern_quantified_where_clauses, quantified_where_clauses_data;
        InternedVariableKinds: VariableKind<Ir>, intern_generic_arg_kinds, variable_kinds_data;
        InternedCanonicalVarKinds: CanonicalVarKind<Ir>, intern_canonical_var_kinds, canonical_var_kinds_data;
        InternedConstraints: InEnvironment<Constraint<Ir>>, intern_constraints, constraints_data;
        InternedVariances: Variance, intern_variances, variances_data;
    }
}
