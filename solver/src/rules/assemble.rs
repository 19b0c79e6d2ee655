//! Listing what might prove a goal, and trying one of those.

use lazuli_ir::*;

use super::candidate::*;
use crate::answer::Certainty;
use crate::index::{Params, header_of};
use crate::infer::Infer;
use crate::obligation::Origin;
use crate::response::{QueryResult, Response};

impl<'s> Infer<'s> {
    /// The built-in rules, `dyn` bounds and impls that might apply.
    #[inline]
    pub(crate) fn definitions(&self, goal: Goal<'s>) -> Sources {
        let mut sources = Sources::new();
        self.builtin_sources(goal, &mut sources);
        self.object_sources(goal, &mut sources);
        let (program, index) = (self.program, self.solver.impl_index(goal.trait_id));
        let impls = match self.solver.options.fast_paths {
            true => index.find(program, (goal.args, Params::Rigid), |id| header_of(program, id)),
            false => index.all(),
        };
        let implements = |&id: &ImplId| match &program[id] {
            ImplDecl { is_default: true, .. } | ImplDecl { polarity: Polarity::Negative, .. } => {
                false
            }
            decl => decl.polarity == Polarity::Positive || self.in_coherence(),
        };
        let may_apply = |id: &&ImplId| implements(id) && !self.needs_fn_ptr(**id, goal.args[0]);
        impls.iter().filter(may_apply).for_each(|&id| sources.push(Source::Impl(id)));
        sources
    }

    /// Whether an impl is for function pointers and the type is plainly none. It would only fail,
    /// and hide from an explanation the impl that was meant.
    #[inline]
    fn needs_fn_ptr(&self, id: ImplId, self_ty: Term) -> bool {
        self.solver.facts.signature(id.0).is_for_fn_ptrs
            && self.program.head(self_ty).index_key().is_some_and(|head| {
                !matches!(
                    head,
                    Head::FnPtr(_) | Head::Param(..) | Head::Placeholder(..) | Head::Alias(..)
                )
            })
    }

    /// Matches a source against a goal, and emits what the match depends on.
    #[inline]
    pub(crate) fn match_source(&mut self, source: Source, goal: Goal<'s>) -> Matched {
        match source {
            Source::Impl(id) => self.match_impl(id, goal),
            Source::Assumption(clause) | Source::AliasBound(clause) => {
                self.match_assumption(clause, goal)
            }
            Source::Dyn(bound) => self.match_object(bound, goal),
            Source::Builtin(rule) => self.match_builtin(rule, goal),
            // Whatever impl might be added would have to meet the supertraits.
            Source::Unknowable => {
                for clause in self.program.supertrait_clauses(goal.trait_id) {
                    self.emit(
                        self.program.instantiate(clause.predicate, goal.args),
                        Origin::Condition,
                    );
                }
                Match::with(Certainty::AMBIGUOUS)
            }
        }
    }

    /// Tries each source on its own, and keeps those that are not No.
    #[inline]
    pub(super) fn try_sources(&mut self, sources: &[Source], goal: Goal<'s>) -> Candidates {
        let mut candidates = Candidates::new();
        for &source in sources {
            if let Ok(response) = self.probe(|infer| infer.conclude_by(source, goal)) {
                candidates.push(Candidate { source, response });
            }
        }
        candidates
    }

    /// The answer that a source leads to.
    #[inline(never)]
    pub(super) fn conclude_by(&mut self, source: Source, goal: Goal<'s>) -> QueryResult {
        let _span =
            tracing::debug_span!("candidate", source = %source.describe(self.program)).entered();
        let mut response = self.conclude(|infer| infer.match_source(source, goal))?;
        // Should a binding turn out not to apply, the alias has some other value.
        if response.certainty.is_limit() && !matches!(source, Source::Impl(_)) {
            response.result = None;
        }
        Ok(response)
    }

    /// The answer that a rule leads to. A value is read only once the conditions have been tried,
    /// and those that are still Maybe go to the caller with it: using the value may settle them.
    #[inline]
    pub(crate) fn conclude(&mut self, rule: impl FnOnce(&mut Self) -> Matched) -> QueryResult {
        let start = self.nested.len();
        let Match { certainty, value, .. } = rule(self)?;
        let conditions = self.solve_nested(start)?;
        let Some(value) = value.filter(|_| !conditions.is_limit()) else {
            let response = self.respond(certainty.max(conditions), None, &[])?;
            // Endless conditions cannot change the value, whose shape may still refute a goal.
            return Ok(Response { result: value.map(|it| self.outline(it)), ..response });
        };
        let value = self.normalize_to(self.reach(), value);
        match self.solve_nested(start)? {
            conditions if conditions.is_limit() => self.respond(conditions, None, &[]),
            _ => self.respond(certainty, Some(value), &self.nested[start..]),
        }
    }

    /// A value with an error, which equals anything, for each part that is not known.
    #[cold]
    fn outline(&mut self, value: Term) -> Term {
        let (program, open) = (self.program, Flags::INFER | Flags::PLACEHOLDER);
        let mut value = self.resolve(value);
        if self.in_coherence() && !program.has(value, open) {
            value = self.probe(|infer| infer.normalize_fully(value)).unwrap_or(value);
        }
        program.replace(value, open | Flags::UNTRIED, |_, head| {
            let is_open = matches!(head, Head::Infer(..) | Head::Placeholder(..));
            // A `dyn` type's bindings name aliases that are no values.
            (is_open || head.is_untried() || head == Head::Dyn)
                .then(|| program.mk(Head::Error(head.sort()), &[]))
        })
    }
}

impl Source {
    /// A few words on the source, for logs.
    fn describe(self, program: &Program) -> String {
        match self {
            Source::Impl(id) => {
                format!("impl {}", program.show(header_of(program, id)).in_scope(id.0))
            }
            Source::Assumption(clause) => format!("where {}", program.show(clause)),
            Source::AliasBound(bound) | Source::Dyn(bound) => {
                format!("bound {}", program.show(bound))
            }
            Source::Builtin(rule) => format!("built-in {rule:?}"),
            Source::Unknowable => "an impl in another crate".to_owned(),
        }
    }
}
