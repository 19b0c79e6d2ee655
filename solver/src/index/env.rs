//! The clauses of an environment, by what they are about.

use lazuli_ir::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// An environment, ready for look-ups.
pub(crate) struct EnvIndex {
    pub env: Env,
    pub mode: Mode,
    /// The clauses about each trait or alias, by their self type if that is a generic parameter.
    clauses: FxHashMap<(DefId, Option<Term>), SmallVec<Predicate, 2>>,
    /// Whether no clause can matter to a goal that has no generic parameters.
    pub is_only_about_params: bool,
}

impl EnvIndex {
    pub(crate) fn new(program: &Program, env: Env) -> EnvIndex {
        let Head::Env(mode) = program.head(env) else { panic!("the term is not an environment") };
        let is_only_about_params =
            mode == Mode::Analysis && program.args(env)[1] == List::EMPTY.term();
        let mut index = EnvIndex { env, mode, clauses: FxHashMap::default(), is_only_about_params };
        for clause in program.args(program.args(env)[0]).iter().map(|clause| clause.as_predicate())
        {
            if let Some((def, args)) = clause_subject(program, clause) {
                let param = args.first().copied().filter(|&ty| is_param(program, ty));
                index.clauses.entry((def, param)).or_default().push(clause);
                index.is_only_about_params &=
                    args.first().is_some_and(|&ty| is_rooted_in_param(program, ty));
            }
        }
        index
    }

    /// Whether no trait and no projection is assumed.
    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.clauses.is_empty()
    }

    /// The clauses about a trait or an alias that might be for this normalized self type.
    #[inline]
    pub(crate) fn clauses(
        &self,
        program: &Program,
        def: DefId,
        self_ty: Term,
    ) -> [&[Predicate]; 2] {
        let filed = |param| self.clauses.get(&(def, param)).map_or(&[][..], |clauses| clauses);
        [if is_param(program, self_ty) { filed(Some(self_ty)) } else { &[] }, filed(None)]
    }
}

/// The trait or alias that a clause is about, with its arguments.
#[inline]
pub(crate) fn clause_subject(program: &Program, clause: Predicate) -> Option<(DefId, &[Term])> {
    match program.predicate_kind(program.skip_binder(clause)) {
        PredicateKind::Trait(id, args) => Some((id.0, args)),
        PredicateKind::Projection(alias, _) => {
            Some((program.head(alias).def()?, program.args(alias)))
        }
        _ => None,
    }
}

#[inline]
fn is_param(program: &Program, ty: Term) -> bool {
    matches!(program.head(ty), Head::Param(..))
}

/// Whether a type is `T` or a rigid `T::A::B`.
fn is_rooted_in_param(program: &Program, ty: Term) -> bool {
    match (program.head(ty), program.args(ty)) {
        (Head::Alias(_, id, Rigidity::Rigid), [self_ty, ..]) => {
            matches!(program[id].kind, AliasKind::Projection(_))
                && is_rooted_in_param(program, *self_ty)
        }
        (head, _) => matches!(head, Head::Param(..)),
    }
}
