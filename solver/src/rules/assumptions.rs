//! What is assumed: the environment's clauses, and the bounds of a rigid alias.

use lazuli_ir::*;

use super::candidate::*;
use crate::index::{Params, clause_subject, may_unify};
use crate::infer::Infer;

impl<'s> Infer<'s> {
    /// Whether anything assumed might apply to the goal or to its trait.
    #[inline]
    pub(super) fn may_be_assumed(&self, goal: Goal<'s>) -> bool {
        let is_alias = matches!(self.program.head(goal.args[0]), Head::Alias(..));
        let applies = |goal| !self.assumptions(goal).is_empty();
        (is_alias || !self.scope.env.is_empty())
            && (applies(Goal { alias: None, ..goal }) || goal.alias.is_some() && applies(goal))
    }

    /// The alias bounds and where-clauses that might apply.
    pub(crate) fn assumptions(&self, goal: Goal<'s>) -> Sources {
        let (program, mut sources) = (self.program, Sources::new());
        let (def, args) = goal
            .alias
            .map_or((goal.trait_id.0, goal.args), |(id, alias)| (id.0, program.args(alias)));
        let may_apply = |clause: &Predicate| {
            clause_subject(program, *clause).is_some_and(|(_, own)| {
                may_unify(program, (own, Params::Rigid), (args, Params::Rigid))
            })
        };
        if let Head::Alias(_, _, Rigidity::Rigid) = program.head(args[0]) {
            let bounds = self.solver.facts.bounds_of(args[0], |bound| {
                clause_subject(program, bound).is_some_and(|it| it.0 == def)
            });
            sources.extend(bounds.into_iter().filter(may_apply).map(Source::AliasBound));
        }
        for &clause in self.scope.env.clauses(program, def, args[0]).into_iter().flatten() {
            if may_apply(&clause) {
                sources.push(Source::Assumption(clause));
            }
        }
        sources
    }

    /// An assumption holds for any choice of its bound variables.
    pub(super) fn match_assumption(&mut self, clause: Predicate, goal: Goal<'s>) -> Matched {
        let (program, clause) = (self.program, self.open_fresh(clause));
        let Some((id, alias)) = goal.alias else {
            self.unify_args(goal.args, program.args(clause))?;
            return Match::holds();
        };
        let (assumed, value) = (program.args(clause)[0], program.args(clause)[1]);
        self.unify_args(program.args(alias), program.args(assumed))?;
        self.emit_own_clauses(id.0, program.args(alias));
        Match::value(value)
    }
}
