//! Which candidates win, and when several agree.

use lazuli_ir::*;

use super::candidate::*;
use crate::answer::{Certainty, NoSolution};
use crate::index::header_of;
use crate::infer::Infer;
use crate::response::{QueryResult, Response};

impl<'s> Infer<'s> {
    /// The candidates for a trait goal that are not No, and that no other is preferred to.
    /// A Maybe counts: a preferred one hides a lesser Yes.
    pub(crate) fn winners(&mut self, goal: Goal<'s>) -> Candidates {
        if let Some(candidate) = self.unknowable(goal) {
            return Candidates::from([candidate]);
        }
        let assumptions = self.assumptions(goal);
        let mut assumed = self.try_sources(&assumptions, goal);
        let is_sized = Some(goal.trait_id) == self.program.lang_trait(Lang::Sized);
        let is_decisive =
            !self.in_coherence() && !assumed.is_empty() && self.prefer_assumed(goal, &mut assumed);
        if is_decisive && !is_sized {
            return assumed;
        }
        let definitions = self.definitions(goal);
        let mut defined = self.try_sources(&definitions, goal);
        if self.in_coherence() {
            // No must mean "in no crate, ever", so nothing may be hidden, unless the goal plainly holds.
            defined.extend(assumed);
            let holds =
                defined.iter().find(|it| it.response.is_unconditional() && !goal.is_for_alias);
            return holds.copied().map_or(defined, |it| Candidates::from([it]));
        }
        self.prefer_defined(goal, &mut defined);
        // A where-clause that mentions no parameter says nothing that an impl does not say better.
        if defined.is_empty() { assumed } else { defined }
    }

    /// Narrows the assumptions that apply, and says whether they hide the impls.
    fn prefer_assumed(&self, goal: Goal<'s>, candidates: &mut Candidates) -> bool {
        let program = self.program;
        let is_alias_bound = |it: &Candidate| matches!(it.source, Source::AliasBound(_));
        let is_marker = program[goal.trait_id].is_auto
            || Some(goal.trait_id) == program.lang_trait(Lang::Sized);
        if is_marker && retain_if_any(candidates, is_alias_bound) {
            return true;
        }
        let generic =
            Flags::PARAM | Flags::INFER | Flags::PLACEHOLDER | Flags::BOUND | Flags::ERASED;
        if candidates.iter().any(
            |it| matches!(it.source, Source::Assumption(clause) if program.has(clause, generic)),
        ) {
            return retain_if_any(candidates, |it| !is_alias_bound(it));
        }
        retain_if_any(candidates, is_alias_bound)
    }

    #[inline]
    fn prefer_defined(&mut self, goal: Goal<'s>, candidates: &mut Candidates) {
        if candidates.len() < 2 {
            return;
        }
        // A blanket impl may overlap the one that a `dyn` type has for its own trait.
        if candidates
            .iter()
            .any(|it| matches!(it.source, Source::Dyn(_)) && it.response.holds_modulo_regions())
        {
            // One that overflows may yet say something else of the type's unknowns.
            let is_open = self.program.has(goal.args[0], Flags::TY_INFER);
            let is_endless =
                |it: &Candidate| is_open && it.response.certainty == Certainty::OVERFLOW;
            candidates.retain(|it| !matches!(it.source, Source::Impl(_)) || is_endless(it));
        }
        // Coherent impls are disjoint, so if one holds, another cannot, however long its proof goes on.
        let is_plain_impl = |it: &Candidate| matches!(it.source, Source::Impl(id) if !self.program[id].may_specialize);
        // To rustc, matching `'static` is a condition on a lifetime.
        let names_static = |it: &Candidate| matches!(it.source, Source::Impl(id) if self.program.has(header_of(self.program, id), Flags::STATIC));
        if candidates
            .iter()
            .any(|it| is_plain_impl(it) && it.response.is_unconditional() && !names_static(it))
        {
            candidates
                .retain(|it| !is_plain_impl(it) || it.response.certainty != Certainty::OVERFLOW);
        }
        let all = candidates.clone();
        candidates.retain(|general| {
            !all.iter().any(|special| match (special.source, general.source) {
                (Source::Impl(a), Source::Impl(b)) => {
                    let is_sure = special.response.holds_modulo_regions()
                        || special.response == general.response;
                    is_sure && self.specializes(a, b)
                }
                _ => false,
            })
        });
    }

    /// In coherence, the one candidate of a goal that another crate could make true.
    #[inline]
    pub(super) fn unknowable(&mut self, goal: Goal<'s>) -> Option<Candidate> {
        let Mode::Coherence(krate) = self.mode() else { return None };
        self.who_may_implement(krate, goal.trait_id, goal.args)?;
        self.try_sources(&[Source::Unknowable], goal).pop()
    }

    /// The answer that the winners give together.
    #[inline]
    pub(super) fn merge(&self, goal: Goal<'s>, winners: &[Candidate]) -> QueryResult {
        if let Some(response) = self.agreed_response(goal, winners) {
            return Ok(response);
        }
        let worst = winners.iter().map(|it| it.response.certainty).max().ok_or(NoSolution)?;
        // Once more is known of its variables, a goal may no longer have the candidate that overflowed.
        let may_recover = worst == Certainty::OVERFLOW
            && self.scope.inputs != Some(0)
            && winners.iter().any(|it| it.response.certainty != worst);
        Ok(Response::bare(if may_recover {
            Certainty::AMBIGUOUS
        } else {
            worst.max(Certainty::AMBIGUOUS)
        }))
    }

    /// Winners agree if they give one answer, apart from regions where one needs none. This is why
    /// `T: Tr<()> + Tr<<Vec<()> as IntoIterator>::Item>` is one bound and not two rivals.
    #[inline]
    pub(super) fn agreed_response(
        &self,
        goal: Goal<'s>,
        winners: &[Candidate],
    ) -> Option<Response> {
        let (first, others) = winners.split_first()?;
        if others.is_empty() {
            return Some(first.response);
        }
        // Two impls are two different implementations, even where their answers are alike.
        let is_impl = |it: &Candidate| matches!(it.source, Source::Impl(_));
        let is_marker = self.program[goal.trait_id].is_marker;
        if winners.iter().any(is_impl) && !is_marker {
            return None;
        }
        if is_marker && winners.iter().any(|it| it.response.is_unconditional()) {
            return Some(Response::YES);
        }
        let plain = first.response.without_constraints();
        if others.iter().all(|it| it.response == first.response) {
            return Some(first.response);
        }
        let is_alike = others.iter().all(|it| it.response.without_constraints() == plain);
        (is_alike && winners.iter().any(|it| it.response == plain)).then_some(plain)
    }
}
