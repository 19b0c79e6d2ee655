//! Goals and hypotheses.

use lazuli::{Mode, Predicate, TraitId, with_stack};

use super::term::{Lowered, Lowerer};
use crate::text::tree::{self, Hypothesis, Leaf, Subject, Variable};
use crate::{Assumptions, Goal, Var, dialect};

impl<'t> Lowerer<'_, 't> {
    /// A goal. Its variables are added to [`Lowerer::params`].
    pub fn goal(&mut self, goal: &tree::Goal<'t>) -> Lowered<Goal> {
        with_stack(|| match goal {
            tree::Goal::ForAll(vars, inner) => self.quantified(vars, inner, Goal::ForAll),
            tree::Goal::Exists(vars, inner) => self.quantified(vars, inner, Goal::Exists),
            tree::Goal::Implies(hypotheses, inner) => self.implication(hypotheses, inner),
            tree::Goal::Not(inner) => Ok(Goal::Not(Box::new(self.goal(inner)?))),
            tree::Goal::All(parts) => {
                parts.iter().map(|part| self.goal(part)).collect::<Lowered<_>>().map(Goal::All)
            }
            tree::Goal::Leaf(leaf) => self.leaf(leaf),
        })
    }

    fn quantified(
        &mut self,
        vars: &[Variable<'t>],
        inner: &tree::Goal<'t>,
        make: fn(Vec<Var>, Box<Goal>) -> Goal,
    ) -> Lowered<Goal> {
        let outer = self.scope.len();
        let goal = make(self.declare(vars)?, Box::new(self.goal(inner)?));
        self.scope.truncate(outer);
        Ok(goal)
    }

    fn implication(
        &mut self,
        hypotheses: &[Hypothesis<'t>],
        inner: &tree::Goal<'t>,
    ) -> Lowered<Goal> {
        let (mut assumed, inner) = (Assumptions::default(), self.goal(inner)?);
        for Hypothesis { vars, leaf, has_conditions } in hypotheses {
            match leaf {
                _ if *has_conditions => {
                    return Ok(Goal::Unsupported(Goal::CONDITIONAL_HYPOTHESIS));
                }
                Leaf::Internal(name) => return Ok(Goal::Unsupported(name)),
                Leaf::Equal(..) | Leaf::Subtype(..) | Leaf::ObjectSafe(_) => {
                    return Ok(Goal::Unsupported(Goal::OTHER_HYPOTHESIS));
                }
                Leaf::Reveal => assumed.mode = Some(Mode::PostAnalysis),
                Leaf::Compatible => assumed.mode = Some(Mode::Coherence(dialect::LOCAL)),
                _ => assumed.clauses.extend(self.for_all(vars, |inner| inner.clauses(leaf))?),
            }
        }
        Ok(Goal::Implies(assumed, Box::new(inner)))
    }

    /// The where-clauses that a leaf states.
    fn clauses(&mut self, leaf: &Leaf<'t>) -> Lowered<Vec<Predicate>> {
        let program = self.program;
        match leaf {
            Leaf::Holds(it)
            | Leaf::WellFormed(Subject::Trait(it))
            | Leaf::FromEnv(Subject::Trait(it)) => self.requirement(it),
            Leaf::WellFormed(Subject::Ty(ty)) | Leaf::FromEnv(Subject::Ty(ty)) => {
                Ok(vec![program.mk_well_formed(self.ty(ty)?)])
            }
            Leaf::Normalize(alias, ty) => {
                Ok(vec![program.mk_projection(self.alias(alias)?, self.ty(ty)?)])
            }
            _ => Ok(Vec::new()),
        }
    }

    fn alias(&mut self, term: &tree::Term<'t>) -> Lowered<lazuli::Ty> {
        match *term.kind {
            tree::TermKind::Projection(..) => self.ty(term),
            _ => Err(Box::new(lazuli_hir::Diagnostic::error(term.span, "expected a projection"))),
        }
    }

    fn leaf(&mut self, leaf: &Leaf<'t>) -> Lowered<Goal> {
        let program = self.program;
        Ok(match leaf {
            Leaf::Holds(_) | Leaf::WellFormed(Subject::Ty(_)) => Goal::all(self.clauses(leaf)?),
            Leaf::WellFormed(Subject::Trait(_)) => Goal::All(
                self.clauses(leaf)?
                    .into_iter()
                    .map(|it| Goal::well_formed_bound(program, it))
                    .collect(),
            ),
            Leaf::Equal(a, b) => {
                let a = self.term(a)?;
                Goal::Holds(program.mk_equate(a, self.sorted(b, program.head(a).sort())?))
            }
            Leaf::Subtype(a, b) => Goal::Holds(program.mk_subtype(self.ty(a)?, self.ty(b)?)),
            Leaf::Normalize(alias, ty) => Goal::Normalizes(self.alias(alias)?, self.ty(ty)?),
            Leaf::ObjectSafe(name) => {
                Goal::Holds(program.mk_dyn_compatible(TraitId(self.trait_named(*name)?.id)))
            }
            Leaf::FromEnv(_) => Goal::Unsupported(Goal::FROM_ENV),
            Leaf::Reveal | Leaf::Compatible => Goal::Unsupported(Goal::MODE),
            Leaf::Internal(name) => Goal::Unsupported(name),
        })
    }
}
