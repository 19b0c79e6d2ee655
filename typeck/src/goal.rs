//! Answering a question that a user wrote: a goal to prove, or a type to normalize.

use lazuli::{
    Answer, Cause, DefId, Env, Flags, Fulfillment, Infer, MaybeCause, OutlivesEnv, Predicate, Sort,
    Span, Term, Terms, Ty, Unsolved,
};
use lazuli_hir::Diagnostic;

use crate::context::Cx;
use crate::report::{self, RegionOrigin, words::Words};

/// Where a question is asked.
#[derive(Clone, Copy, Debug)]
pub struct Setting<'q> {
    /// Whose parameters it mentions and whose clauses it assumes.
    pub scope: Option<DefId>,
    /// The sort of each `_`. They are parameters, numbered on from the scope's.
    pub unknowns: &'q [Sort],
    /// Its text.
    pub span: Span,
    /// Whether to work out [`Reply::reasons`], which solves a failed goal again.
    pub wants_reasons: bool,
}

/// The answer to a question.
#[derive(Clone, Debug)]
pub struct Reply<T> {
    /// Whether the goal holds, or the type has a normal form.
    pub answer: Answer,
    /// The goal with its unknowns filled in as far as they are known, or the normal form.
    pub value: T,
    /// Why the answer is not yes.
    pub reasons: Vec<Diagnostic>,
}

/// Proves predicates together. Their aliases must be well-formed, and their regions must relate.
pub fn prove(cx: Cx<'_>, setting: Setting<'_>, predicates: &[Predicate]) -> Reply<Vec<Predicate>> {
    Question::new(cx, setting).prove(predicates)
}

/// Replaces each alias in a type with what it stands for.
pub fn normalize(cx: Cx<'_>, setting: Setting<'_>, ty: Ty) -> Reply<Ty> {
    let mut question = Question::new(cx, setting);
    let ty = question.with_unknowns(ty);
    question.require_well_formed_aliases(ty.term());
    let (normal, obligations) = question.infer.normalize_deep(Cause::at(setting.span), ty);
    question.pending.extend(obligations);
    question.reply(normal)
}

/// Why an answer is maybe, in a few words.
pub fn reason(cx: Cx<'_>, cause: MaybeCause) -> String {
    match cause {
        MaybeCause::Unknown(def) => Words::new(cx, None).unknown(def),
        _ => cause.to_string(),
    }
}

/// A question that is being answered.
pub(crate) struct Question<'a> {
    cx: Cx<'a>,
    scope: Option<DefId>,
    span: Span,
    wants_reasons: bool,
    args: Terms,
    pub infer: Infer<'a>,
    pending: Fulfillment,
}

impl<'a> Question<'a> {
    pub fn new(
        cx: Cx<'a>,
        Setting { scope, unknowns, span, wants_reasons }: Setting<'_>,
    ) -> Question<'a> {
        let mut infer = cx.solver.infer(scope.map_or(Env::EMPTY, |def| cx.solver.env_of(def)));
        let mut args = scope.map(|def| cx.program.identity_args(def)).unwrap_or_default();
        args.extend(unknowns.iter().map(|&sort| infer.new_var(sort)));
        Question { cx, scope, span, wants_reasons, args, infer, pending: Fulfillment::default() }
    }

    pub fn prove(&mut self, predicates: &[Predicate]) -> Reply<Vec<Predicate>> {
        let predicates = self.with_unknowns(predicates.to_vec());
        for &predicate in &predicates {
            self.require(predicate);
            self.require_well_formed_aliases(predicate.term());
        }
        self.reply(predicates)
    }

    fn with_unknowns<T: lazuli::Foldable>(&self, value: T) -> T {
        self.cx.program.instantiate(value, &self.args)
    }

    fn require(&mut self, predicate: Predicate) {
        self.pending.register(self.infer.obligation(Cause::at(self.span), predicate));
    }

    /// Laziness must not let `<u8 as Iterator>::Item == <u8 as Iterator>::Item` through.
    fn require_well_formed_aliases(&mut self, term: Term) {
        let program = self.cx.program;
        program.walk(term, |part, node| {
            if let Some(trait_ref) = program.projection_trait_ref(part)
                && program.args(trait_ref)[0] != Ty::DYN_SELF.term()
            {
                // Under a binder, the trait must at least hold for some lifetime.
                let fresh = |sort: Sort, _, _| self.infer.new_var(sort);
                let trait_ref = program.replace_escaping_vars(trait_ref, fresh);
                self.require(trait_ref.into());
            }
            if node.head.is_untried() && node.head.sort() == Sort::Const && node.escaping == 0 {
                self.require(program.mk_well_formed(part));
                return false;
            }
            node.flags.intersects(Flags::UNTRIED)
        });
    }

    fn reply<T: lazuli::Foldable>(&mut self, value: T) -> Reply<T> {
        let mut unsolved = self.pending.finish(&mut self.infer);
        // An environment that was cut short may lack the very clause that is needed.
        let env_errors = self.scope.map_or(&[][..], |def| self.cx.solver.env_errors(def));
        if let Some(cut) = env_errors.iter().find(|it| it.answer == Answer::Maybe(MaybeCause::Fuel))
            && !unsolved.is_empty()
        {
            unsolved = vec![*cut];
        }
        let worst = unsolved.iter().map(|one| one.answer).max_by_key(|&answer| severity(answer));
        let (answer, reasons) = match worst {
            Some(answer) if !self.wants_reasons => (answer, Vec::new()),
            Some(answer) => (answer, self.explain(answer, &unsolved)),
            None => match self.region_errors() {
                errors if errors.is_empty() => (Answer::Yes, errors),
                errors => (Answer::No, errors),
            },
        };
        Reply { answer, value: self.infer.resolve(value), reasons }
    }

    fn explain(&mut self, answer: Answer, unsolved: &[Unsolved]) -> Vec<Diagnostic> {
        let mut culprits = unsolved.iter().filter(|one| one.answer == answer);
        let first =
            culprits.find_map(|one| report::unsolved(self.cx, self.scope, &mut self.infer, one));
        first.into_iter().collect()
    }

    fn region_errors(&mut self) -> Vec<Diagnostic> {
        if !self.infer.has_region_constraints() {
            return Vec::new();
        }
        let (cx, scope) = (self.cx, self.scope);
        let known = scope.map_or_else(
            || OutlivesEnv::new(cx.solver, Env::EMPTY, []),
            |def| cx.outlives_env(def),
        );
        let errors = self.infer.check_regions(&known);
        errors
            .iter()
            .map(|error| report::region_error(cx, scope, error, RegionOrigin::RegionBound))
            .collect()
    }
}

fn severity(answer: Answer) -> u8 {
    match answer {
        Answer::Yes => 0,
        Answer::Maybe(MaybeCause::Ambiguity) => 1,
        Answer::Maybe(_) => 2,
        Answer::No => 3,
    }
}
