//! From lazuli's goals to chalk's.

use chalk_ir as ir;
use chalk_ir::cast::Cast;
use chalk_ir::interner::Interner;
use lazuli::*;

use super::export::Exporter;
use crate::goal::{Assumptions, Goal, Var};

impl<I: Interner> Exporter<'_, I> {
    pub fn goal(&mut self, goal: &Goal) -> Option<ir::Goal<I>> {
        let interner = self.cx.interner;
        with_stack(|| match goal {
            Goal::Holds(predicate) => self.holds(*predicate),
            Goal::Normalizes(alias, ty) => Some(
                ir::Normalize { alias: self.alias(alias.term())?, ty: self.ty(*ty) }.cast(interner),
            ),
            Goal::All(parts) => self.all(parts, |this, part| this.goal(part)),
            Goal::ForAll(vars, inner) => self.quantifier(ir::QuantifierKind::ForAll, vars, inner),
            Goal::Exists(vars, inner) => self.quantifier(ir::QuantifierKind::Exists, vars, inner),
            Goal::Implies(assumed, inner) => self.implication(assumed, inner),
            Goal::Not(inner) => Some(self.goal(inner)?.negate(interner)),
            Goal::Unsupported(what) => self.refuse(what),
        })
    }

    fn all<T>(
        &mut self,
        parts: &[T],
        export: impl Fn(&mut Self, &T) -> Option<ir::Goal<I>>,
    ) -> Option<ir::Goal<I>> {
        let parts: Option<Vec<_>> = parts.iter().map(|part| export(self, part)).collect();
        Some(ir::Goal::all(self.cx.interner, parts?))
    }

    fn quantifier(
        &mut self,
        kind: ir::QuantifierKind,
        vars: &[Var],
        inner: &Goal,
    ) -> Option<ir::Goal<I>> {
        let program = self.cx.program;
        let vars = vars.iter().map(|var| (var.term(program), var.kind));
        let bound = self.under_vars(vars, |this| Vec::from_iter(this.goal(inner)));
        Some(
            ir::GoalData::Quantified(kind, bound.filter_map(|mut only| only.pop())?)
                .intern(self.cx.interner),
        )
    }

    fn implication(&mut self, assumed: &Assumptions, inner: &Goal) -> Option<ir::Goal<I>> {
        let interner = self.cx.interner;
        let fact = |consequence| ir::ProgramClauseImplication {
            consequence,
            conditions: ir::Goals::empty(interner),
            constraints: ir::Constraints::empty(interner),
            priority: ir::ClausePriority::High,
        };
        let hypothesis = |this: &mut Self, clause| match this.cx.program.predicate_kind(clause) {
            PredicateKind::WellFormed(ty) => {
                Some(fact(ir::FromEnv::Ty(this.ty(ty.as_ty())).cast(interner)))
            }
            _ => {
                Some(fact(ir::DomainGoal::Holds(this.clause(clause)?).into_from_env_goal(interner)))
            }
        };
        let mut clauses: Vec<_> =
            assumed.clauses.iter().filter_map(|&it| self.quantified(it, hypothesis)).collect();
        if assumed.mode == Some(Mode::PostAnalysis) {
            clauses.push(ir::Binders::empty(interner, fact(ir::DomainGoal::Reveal)));
        }
        let mut goal = self.goal(inner)?;
        if !clauses.is_empty() {
            let clauses = clauses.into_iter().map(|it| ir::ProgramClauseData(it).intern(interner));
            goal = goal.implied_by(interner, ir::ProgramClauses::from_iter(interner, clauses));
        }
        Some(if let Some(Mode::Coherence(_)) = assumed.mode {
            goal.compatible(interner)
        } else {
            goal
        })
    }

    fn holds(&mut self, predicate: Predicate) -> Option<ir::Goal<I>> {
        let (program, interner) = (self.cx.program, self.cx.interner);
        Some(match program.predicate_kind(predicate) {
            PredicateKind::ForAll => ir::GoalData::Quantified(
                ir::QuantifierKind::ForAll,
                self.quantified(predicate, Self::holds)?,
            )
            .intern(interner),
            PredicateKind::All(parts) => {
                self.all(parts, |this, part| this.holds(part.as_predicate()))?
            }
            PredicateKind::Equate(a, b) => {
                ir::EqGoal { a: self.arg(a), b: self.arg(b) }.cast(interner)
            }
            PredicateKind::Subtype(a, b) => {
                ir::GoalData::SubtypeGoal(ir::SubtypeGoal { a: self.ty(a), b: self.ty(b) })
                    .intern(interner)
            }
            PredicateKind::DynCompatible(id) => {
                ir::DomainGoal::ObjectSafe(self.trait_id(id)?).cast(interner)
            }
            PredicateKind::ConstHasType(..) => ir::Goal::all(interner, []),
            PredicateKind::WellFormed(term) => match program.head(term) {
                Head::Trait(id) => {
                    ir::WellFormed::Trait(self.trait_ref(id, program.args(term))?).cast(interner)
                }
                head if head.sort() == Sort::Ty && !head.is_predicate() => {
                    ir::WellFormed::Ty(self.ty(term.as_ty())).cast(interner)
                }
                _ => return self.refuse("`WellFormed` of what is no type or trait"),
            },
            _ => self.clause(predicate)?.cast(interner),
        })
    }
}
