//! From chalk's goals to lazuli's.

use chalk_ir as ir;
use chalk_ir::interner::Interner;
use lazuli::*;

use super::context::Item;
use super::import::{Free, Importer};
use super::tables::var_kind;
use crate::dialect;
use crate::goal::{Assumptions, Goal, Var};

impl<I: Interner> Importer<'_, I> {
    pub fn goal(&mut self, goal: &ir::Goal<I>) -> Goal {
        let (program, interner) = (self.cx.program, self.cx.interner);
        with_stack(|| match goal.data(interner) {
            ir::GoalData::Quantified(quantifier, bound) => {
                let vars: Vec<_> = bound
                    .binders
                    .iter(interner)
                    .map(|it| self.var(Free::Quantified(self.free.len()), var_kind(it)))
                    .collect();
                let values = vars.iter().map(|var| var.term(program)).collect();
                let inner = Box::new(self.under(values, |this| this.goal(bound.skip_binders())));
                match quantifier {
                    ir::QuantifierKind::ForAll => Goal::ForAll(vars, inner),
                    ir::QuantifierKind::Exists => Goal::Exists(vars, inner),
                }
            }
            ir::GoalData::Implies(clauses, inner) => self.implication(clauses, inner),
            ir::GoalData::All(parts) => {
                Goal::All(parts.iter(interner).map(|part| self.goal(part)).collect())
            }
            ir::GoalData::Not(inner) => Goal::Not(Box::new(self.goal(inner))),
            ir::GoalData::EqGoal(it) => {
                Goal::Holds(program.mk_equate(self.arg(&it.a), self.arg(&it.b)))
            }
            ir::GoalData::SubtypeGoal(it) => {
                Goal::Holds(program.mk_subtype(self.ty(&it.a), self.ty(&it.b)))
            }
            ir::GoalData::DomainGoal(leaf) => self.leaf(leaf),
            ir::GoalData::CannotProve => Goal::Unsupported("CannotProve"),
        })
    }

    pub fn var(&mut self, free: Free, kind: VarKind) -> Var {
        Var { index: ParamIndex::new(self.free.insert_full(free, kind.sort()).0), kind }
    }

    pub fn implication(&mut self, clauses: &ir::ProgramClauses<I>, inner: &ir::Goal<I>) -> Goal {
        let mut assumed = Assumptions::default();
        match clauses
            .iter(self.cx.interner)
            .try_for_each(|clause| self.assume(clause, &mut assumed))
        {
            Ok(()) if assumed == Assumptions::default() => self.goal(inner),
            Ok(()) => Goal::Implies(assumed, Box::new(self.goal(inner))),
            Err(what) => Goal::Unsupported(what),
        }
    }

    fn assume(
        &mut self,
        clause: &ir::ProgramClause<I>,
        assumed: &mut Assumptions,
    ) -> Result<(), &'static str> {
        use ir::DomainGoal::*;
        let ir::ProgramClauseData(bound) = clause.data(self.cx.interner);
        if !bound.skip_binders().conditions.is_empty(self.cx.interner) {
            return Err(Goal::CONDITIONAL_HYPOTHESIS);
        }
        match &bound.skip_binders().consequence {
            Reveal => assumed.mode = Some(Mode::PostAnalysis),
            Compatible => assumed.mode = Some(Mode::Coherence(dialect::LOCAL)),
            // `compatible { .. }` assumes a type of another crate, and so does coherence mode.
            DownstreamType(_) if matches!(assumed.mode, Some(Mode::Coherence(_))) => {}
            Holds(it) => assumed.clauses.push(self.for_all(bound, |this, _| this.clause(it))),
            Normalize(it) => assumed
                .clauses
                .push(self.for_all(bound, |this, _| this.alias_eq(&it.alias, &it.ty))),
            FromEnv(ir::FromEnv::Trait(it)) | WellFormed(ir::WellFormed::Trait(it)) => {
                assumed.clauses.push(self.for_all(bound, |this, _| this.trait_ref(it).into()));
            }
            FromEnv(ir::FromEnv::Ty(ty)) | WellFormed(ir::WellFormed::Ty(ty)) => {
                assumed.clauses.push(
                    self.for_all(bound, |this, _| this.cx.program.mk_well_formed(this.ty(ty))),
                );
            }
            _ => return Err(Goal::OTHER_HYPOTHESIS),
        }
        Ok(())
    }

    fn leaf(&mut self, leaf: &ir::DomainGoal<I>) -> Goal {
        use ir::DomainGoal::*;
        let program = self.cx.program;
        match leaf {
            Holds(clause) => Goal::Holds(self.clause(clause)),
            WellFormed(ir::WellFormed::Ty(ty)) => Goal::Holds(program.mk_well_formed(self.ty(ty))),
            WellFormed(ir::WellFormed::Trait(it)) => {
                Goal::well_formed_bound(program, self.trait_ref(it).into())
            }
            Normalize(it) => Goal::Normalizes(self.alias(&it.alias), self.ty(&it.ty)),
            ObjectSafe(id) => Goal::Holds(
                program.mk_dyn_compatible(TraitId(self.cx.dictionary.def(Item::Trait(*id)))),
            ),
            FromEnv(_) => Goal::Unsupported(Goal::FROM_ENV),
            Compatible | Reveal => Goal::Unsupported(Goal::MODE),
            IsLocal(_) => Goal::Unsupported("IsLocal"),
            IsUpstream(_) => Goal::Unsupported("IsUpstream"),
            IsFullyVisible(_) => Goal::Unsupported("IsFullyVisible"),
            LocalImplAllowed(_) => Goal::Unsupported("LocalImplAllowed"),
            DownstreamType(_) => Goal::Unsupported("DownstreamType"),
        }
    }
}
