//! Choosing what proves a trait goal, or gives an associated item its value.

use lazuli_ir::*;

use super::candidate::*;
use crate::answer::{Certainty, NoSolution};
use crate::infer::Infer;
use crate::response::{QueryResult, Response};

impl<'s> Infer<'s> {
    /// The answer to a trait or well-formedness goal that needs no search.
    #[inline]
    pub(crate) fn plain_answer(&self, goal: Predicate) -> Option<Certainty> {
        let node = self.program.node(goal);
        match node.head {
            // The error has been reported, and another would only repeat it.
            Head::Trait(_) if node.flags.contains(Flags::ERROR) => Some(Certainty::Yes),
            // Even with one impl: adding an impl must not break inference.
            Head::Trait(_) | Head::WellFormed if self.is_ty_var(node.args()[0]) => {
                Some(Certainty::AMBIGUOUS)
            }
            Head::Trait(id) if Some(id) == self.program.lang_trait(Lang::Sized) => {
                self.can_skip_sized(node.args()[0]).then_some(Certainty::Yes)
            }
            _ => None,
        }
    }

    pub(crate) fn select_trait(&mut self, trait_id: TraitId, args: &'s [Term]) -> QueryResult {
        let goal = Goal { trait_id, args, alias: None, is_for_alias: false };
        if self.is_ty_var(args[0]) {
            return self.respond(Certainty::AMBIGUOUS, None, &[]);
        }
        if self.program[trait_id].is_auto
            && let Some(response) = self.auto_trait_by_lemma(goal)
        {
            return Ok(response);
        }
        if let Some(result) = self.without_rivals(goal) {
            return result;
        }
        let winners = self.winners(goal);
        self.merge(goal, &winners)
    }

    /// Most goals have nothing assumed and at most one definition, so there is nothing to choose.
    #[inline]
    fn without_rivals(&mut self, goal: Goal<'s>) -> Option<QueryResult> {
        let trait_goal = Goal { alias: None, ..goal };
        let is_plain = self.solver.options.fast_paths && self.unknowable(trait_goal).is_none();
        if !is_plain || self.may_be_assumed(goal) {
            return None;
        }
        match self.definitions(goal)[..] {
            [] => Some(Err(NoSolution)),
            [source] => Some(self.conclude_by(source, goal)),
            _ => None,
        }
    }

    /// Normalizes an alias whose arguments are normalized.
    pub(crate) fn select_value(&mut self, alias: Term) -> QueryResult {
        if self.program.has(alias, Flags::ERROR) {
            let error = self.program.mk(Head::Error(self.program.head(alias).sort()), &[]);
            return self.respond(Certainty::Yes, Some(error), &[]);
        }
        let Some(goal) = self.projection_goal(alias) else {
            return self.conclude(|infer| infer.match_alias(alias));
        };
        if self.is_ty_var(goal.args[0]) {
            return self.respond(Certainty::AMBIGUOUS, None, &[]);
        }
        if let Some(result) = self.without_rivals(goal) {
            return result;
        }
        match self.value_winners(goal)? {
            Ok(winners) => self.merge(goal, &winners),
            Err(certainty) => Ok(Response::bare(certainty)),
        }
    }

    /// The goal of normalizing an alias, if it is a trait's associated item.
    pub(crate) fn projection_goal(&self, alias: Term) -> Option<Goal<'s>> {
        let program = self.program;
        let Head::Alias(_, id, _) = program.head(alias) else { return None };
        let AliasKind::Projection(trait_id) = program[id].kind else { return None };
        let args = &program.args(alias)[..program.decl(trait_id).params.len()];
        Some(Goal { trait_id, args, alias: Some((id, alias)), is_for_alias: true })
    }

    /// The preferred candidates for an associated item, or the Maybe that keeps them from being known.
    ///
    /// What proves the trait decides where the value comes from. So `where T: Tr` hides a blanket
    /// impl's `T::A`, which is then rigid.
    pub(crate) fn value_winners(
        &mut self,
        goal: Goal<'s>,
    ) -> Result<Result<Candidates, Certainty>, NoSolution> {
        let trait_goal = Goal { alias: None, ..goal };
        if let Some(candidate) = self.unknowable(trait_goal) {
            return Ok(Err(candidate.response.certainty));
        }
        let mut definitions = self.definitions(goal);
        let winners = self.winners(trait_goal);
        if self.agreed_response(trait_goal, &winners).is_none() {
            return self.merge(trait_goal, &winners).map(|response| Err(response.certainty));
        }
        let is_assumed = !self.in_coherence() && winners.iter().any(|it| it.source.is_assumed());
        definitions.retain(|source| match source {
            Source::Dyn(_) => true,
            _ => winners.iter().any(|winner| winner.source == *source),
        });
        let assumptions = self.assumptions(goal);
        let mut candidates = self.try_sources(&assumptions, goal);
        if is_assumed && !candidates.is_empty() && self.has_unknown_own_args(goal) {
            return Ok(Err(Certainty::AMBIGUOUS));
        }
        if !self.in_coherence() {
            retain_if_any(&mut candidates, |it| matches!(it.source, Source::Assumption(_)));
        }
        if candidates.is_empty() || self.in_coherence() {
            candidates.extend(self.try_sources(&definitions, goal));
        }
        if candidates.is_empty() && is_assumed {
            candidates = self.try_sources(&[Source::Builtin(Builtin::Rigid)], goal);
        }
        Ok(Ok(candidates))
    }

    /// Whether an argument of a generic associated type itself is not known. An assumption about
    /// one instance of it must not guide that.
    fn has_unknown_own_args(&self, goal: Goal<'s>) -> bool {
        let own =
            goal.alias.map_or(&[][..], |(_, alias)| &self.program.args(alias)[goal.args.len()..]);
        own.iter().any(|&arg| {
            matches!(self.program.head(arg), Head::Infer(VarKind::Ty | VarKind::Const, _))
        })
    }
}
