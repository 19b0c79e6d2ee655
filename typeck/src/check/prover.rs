//! Collecting the obligations of one item, solving them together, and reporting what is left.
//!
//! Success costs one goal for each written type. Only a failure is taken apart to find its place.

use lazuli::{
    Answer, Cause, ClauseId, DefId, Env, Flags, Fulfillment, Infer, Interned, Lang, MaybeCause,
    Obligation, OutlivesEnv, Predicate, PredicateKind, RegionError, Sort, Span, Term, Ty, Unsolved,
};
use lazuli_hir::Diagnostic;

use crate::context::Cx;
use crate::report::{self, RegionOrigin};

/// More failures than this in one written type are not worth listing.
const MOST_FAILURES: usize = 16;

/// Rewords the diagnostic of a failed obligation for the rule that made it.
type Reword<'a> = Box<dyn Fn(Diagnostic) -> Diagnostic + 'a>;

/// The same error under another code and headline.
pub(super) fn retitle(error: Diagnostic, code: &'static str, message: String) -> Diagnostic {
    Diagnostic { message, ..error.code(code) }
}

/// Why an obligation was made. [`Cause::tag`] is its position.
enum Demand<'a> {
    /// This written term must be well-formed.
    WellFormed(Term),
    /// This must hold, with a note that says why, unless the note is empty.
    Holds(Predicate, &'static str),
    /// This must hold, by a rule that has its own wording.
    Rule(Predicate, Reword<'a>),
}

/// The obligations of one item.
pub(super) struct Prover<'a> {
    pub cx: Cx<'a>,
    /// The item, which names the parameters.
    pub def: DefId,
    pub infer: Infer<'a>,
    /// The types that give implied bounds, if they are not the item's own.
    assumed: Option<Vec<Ty>>,
    pending: Fulfillment,
    demands: Vec<Demand<'a>>,
}

impl<'a> Prover<'a> {
    /// Proves under an item's own assumptions.
    pub fn new(cx: Cx<'a>, def: DefId) -> Prover<'a> {
        Prover { assumed: None, ..Prover::assuming(cx, def, cx.solver.env_of(def), Vec::new()) }
    }

    /// Proves in `env`, with the bounds that the `assumed` types imply.
    pub fn assuming(cx: Cx<'a>, def: DefId, env: Env, assumed: Vec<Ty>) -> Prover<'a> {
        let (infer, pending) = (cx.solver.infer(env), Fulfillment::default());
        Prover { cx, def, infer, assumed: Some(assumed), pending, demands: Vec::new() }
    }

    fn cause(&mut self, span: Span, demand: Demand<'a>) -> Cause {
        self.demands.push(demand);
        Cause { tag: self.demands.len() as u32 - 1, ..Cause::at(span.or(self.cx.span(self.def))) }
    }

    /// Requires a predicate, whose failure `reword` turns into a rule's own error.
    pub fn require_as(
        &mut self,
        predicate: Predicate,
        span: Span,
        reword: impl Fn(Diagnostic) -> Diagnostic + 'a,
    ) {
        let cause = self.cause(span, Demand::Rule(predicate, Box::new(reword)));
        self.register(cause, predicate);
    }

    fn register(&mut self, cause: Cause, predicate: Predicate) {
        self.pending.register(self.infer.obligation(cause, predicate));
    }

    /// Requires a predicate, for a clause if one asks for it.
    pub fn require(&mut self, predicate: Predicate, span: Span, required_by: Option<ClauseId>) {
        let cause = self.cause(span, Demand::Holds(predicate, ""));
        self.register(Cause { required_by, ..cause }, predicate);
    }

    /// Requires `ty: Trait`, for the reason that `note` gives.
    pub fn require_because(&mut self, bound: Option<Predicate>, span: Span, note: &'static str) {
        if let Some(bound) = bound {
            let cause = self.cause(span, Demand::Holds(bound, note));
            self.register(cause, bound);
        }
    }

    pub fn require_sized(&mut self, ty: Ty, span: Span, note: &'static str) {
        use lazuli::Head::*;
        if !matches!(self.cx.program.head(ty), Scalar(_) | Ref(_) | RawPtr(_) | FnPtr(_) | Array) {
            self.require_because(self.cx.lang_bound(ty, Lang::Sized), span, note);
        }
    }

    /// Requires a term or a clause to be well-formed just as it is written.
    pub fn well_formed_as_written(&mut self, term: impl Interned, span: Span) {
        if !self.cx.program.args(term).is_empty() || self.cx.program.head(term).def().is_some() {
            let cause = self.cause(span, Demand::WellFormed(term.term()));
            self.register(cause, self.cx.program.mk_well_formed(term));
        }
    }

    /// Requires a written term to have a normal form that is well-formed, and returns that form.
    pub fn well_formed<T: Interned>(&mut self, term: T, span: Span) -> T {
        let normal = self.normalize(term, span);
        self.well_formed_as_written(normal, span);
        normal
    }

    /// Requires a written term to have a normal form, and returns it.
    pub fn normalize<T: Interned>(&mut self, term: T, span: Span) -> T {
        if !self.cx.program.has(term, Flags::UNTRIED) {
            return term;
        }
        let cause = self.cause(span, Demand::WellFormed(term.term()));
        self.require_inner_projections(cause, term.term());
        let (normal, obligations) = self.infer.normalize_deep(cause, term);
        self.pending.extend(obligations);
        normal
    }

    /// Lazy normalization skips an argument that an alias discards. It must still make sense.
    fn require_inner_projections(&mut self, cause: Cause, term: Term) {
        let program = self.cx.program;
        let mut outermost = Vec::new();
        program.walk(term, |_, node| {
            if node.head.is_untried() {
                outermost
                    .extend(node.args().iter().filter(|&&arg| program.has(arg, Flags::UNTRIED)));
            }
            !node.head.is_untried() && node.flags.contains(Flags::UNTRIED)
        });
        program.walk(program.mk_list(&outermost), |part, node| {
            if node.escaping == 0
                && let (Some(trait_ref), Some(alias)) =
                    (program.projection_trait_ref(part), node.head.def())
            {
                self.register(cause, trait_ref.into());
                for clause in &program.decl(alias).clauses {
                    self.register(cause, program.instantiate(clause.predicate, node.args()));
                }
            }
            node.flags.contains(Flags::UNTRIED)
        });
    }

    /// Solves what can be solved so far. Returns the obligations that fail.
    pub fn solve(&mut self) -> Vec<Unsolved> {
        self.pending.solve(&mut self.infer)
    }

    /// Solves everything. As in rustc, regions are checked only if all else holds.
    pub fn finish(mut self) -> Vec<Diagnostic> {
        let unsolved = self.pending.finish(&mut self.infer);
        if !unsolved.is_empty() {
            return self.report(unsolved);
        }
        if !self.infer.has_region_constraints() {
            return Vec::new();
        }
        let (solver, env) = (self.cx.solver, self.infer.env());
        let assumed = self.assumed.take().unwrap_or_else(|| self.cx.assumed_well_formed(self.def));
        let known = OutlivesEnv::new(solver, env, solver.implied_bounds(env, &assumed));
        let errors = self.infer.check_regions(&known);
        errors.into_iter().map(|error| self.region_error(error)).collect()
    }

    fn report(&mut self, unsolved: Vec<Unsolved>) -> Vec<Diagnostic> {
        let mut failures: Vec<_> = unsolved.into_iter().flat_map(|one| self.narrow(one)).collect();
        let is_ambiguous = |one: &Unsolved| one.answer == Answer::Maybe(MaybeCause::Ambiguity);
        let is_overflow = |one: &Unsolved| one.answer == Answer::Maybe(MaybeCause::Overflow);
        // One overflow or ambiguity is apt to cause others.
        if let Some(overflow) = failures.iter().position(is_overflow) {
            failures.truncate(overflow + 1);
        }
        if failures.iter().all(is_ambiguous) {
            failures.truncate(1);
        } else {
            failures.retain(|one| !is_ambiguous(one));
        }
        let diagnose = |one: &Unsolved| {
            let diagnostic = report::unsolved(self.cx, self.def, &mut self.infer, one)?;
            let is_refuted = one.answer == Answer::No;
            Some(if is_refuted {
                self.reword(one.obligation.cause, diagnostic)
            } else {
                diagnostic
            })
        };
        failures.iter().filter_map(diagnose).collect()
    }

    fn reword(&self, cause: Cause, diagnostic: Diagnostic) -> Diagnostic {
        match &self.demands[cause.tag as usize] {
            Demand::Holds(_, note) if !note.is_empty() => diagnostic.note(*note),
            Demand::Rule(_, reword) => reword(diagnostic),
            _ => diagnostic,
        }
    }

    /// The conditions of a written type that fail, each at the innermost type that has it.
    fn narrow(&mut self, failure: Unsolved) -> Vec<Unsolved> {
        let (obligation, program) = (failure.obligation, self.cx.program);
        let Demand::WellFormed(written) = self.demands[obligation.cause.tag as usize] else {
            return vec![failure];
        };
        let mut parts = Vec::new();
        if let PredicateKind::WellFormed(term) = program.predicate_kind(obligation.predicate) {
            for (predicate, required_by) in
                self.cx.solver.well_formed_conditions(self.infer.resolve(term))
            {
                let answer = self.infer.probe(|infer| infer.evaluate(predicate));
                if !answer.is_yes() {
                    let cause = Cause { required_by, ..obligation.cause };
                    parts.push(Unsolved {
                        obligation: Obligation { predicate, cause, ..obligation },
                        answer,
                    });
                }
                if parts.len() == MOST_FAILURES || answer == Answer::Maybe(MaybeCause::Overflow) {
                    break;
                }
            }
        }
        if parts.is_empty() {
            parts.push(failure);
        }
        if !program.head(written).is_predicate() {
            for Unsolved { obligation: Obligation { predicate, cause, .. }, .. } in &mut parts {
                cause.span = self.innermost_with(*predicate, cause.span);
            }
        }
        parts
    }

    /// The innermost type written within `outer` that has this condition.
    fn innermost_with(&self, condition: Predicate, outer: Span) -> Span {
        let program = self.cx.program;
        let condition = program.unnormalize(condition);
        let alias = match program.predicate_kind(condition) {
            PredicateKind::Projection(alias, _) => Some(alias),
            _ => None,
        };
        let has_condition = |term| {
            let conditions = self.cx.solver.well_formed_conditions(term);
            Some(term) == alias || conditions.iter().any(|&(other, _)| other == condition)
        };
        let mut written = self.cx.hir.written(self.def).terms.iter();
        let found = written.find(|inner| outer.contains(inner.span) && has_condition(inner.term));
        found.map_or(outer, |inner| inner.span)
    }

    fn region_error(&mut self, mut error: RegionError) -> Diagnostic {
        let conditions = match self.demands[error.cause.tag as usize] {
            Demand::WellFormed(term) => self.cx.solver.well_formed_conditions(term),
            Demand::Holds(predicate, _) | Demand::Rule(predicate, _) => {
                vec![(predicate, error.cause.required_by)]
            }
        };
        let direct = conditions.iter().find_map(|&(condition, clause)| {
            Some((self.outlives_subject(condition, &error)?, clause))
        });
        let is_written = matches!(self.demands[error.cause.tag as usize], Demand::WellFormed(_));
        let origin = match direct {
            Some((subject, _)) if self.cx.program.head(subject).sort() == Sort::Region => {
                RegionOrigin::RegionBound
            }
            Some((referent, None)) if is_written => {
                let reference = self.cx.program.mk_ref(
                    error.shorter,
                    referent.as_ty(),
                    lazuli::Mutability::Not,
                );
                RegionOrigin::Reference(reference.term())
            }
            Some((subject, _)) => RegionOrigin::TypeBound(subject),
            None => self.origin_in_proofs(&conditions, &error),
        };
        error.cause.required_by = direct.and_then(|(_, clause)| clause).or(error.cause.required_by);
        self.reword(error.cause, report::region_error(self.cx, self.def, &error, origin))
    }

    /// The left side of `condition`, if it is an outlives bound that `error` is part of.
    fn outlives_subject(&self, condition: Predicate, error: &RegionError) -> Option<Term> {
        let program = self.cx.program;
        let PredicateKind::Outlives(subject, shorter) = program.predicate_kind(condition) else {
            return None;
        };
        let is_within =
            program.contains(program.unnormalize(subject), program.unnormalize(error.longer));
        (shorter == error.shorter && is_within).then_some(subject)
    }

    /// Whether an impl behind one of `conditions` asked for the relation by a bound on a type.
    fn origin_in_proofs(
        &mut self,
        conditions: &[(Predicate, Option<ClauseId>)],
        error: &RegionError,
    ) -> RegionOrigin {
        let program = self.cx.program;
        for &(condition, _) in
            conditions.iter().filter(|(one, _)| program.has(*one, Flags::FREE_REGION))
        {
            let Some(tree) = self.infer.evidence(condition) else { continue };
            let (mut stack, mut seen) = (vec![tree.root()], rustc_hash::FxHashSet::default());
            while let Some(goal) = stack.pop() {
                let subject = self.outlives_subject(tree[goal].predicate, error);
                if let Some(ty) = subject.filter(|&term| program.head(term).sort() == Sort::Ty) {
                    return RegionOrigin::TypeBound(ty);
                }
                let nested = tree[goal].candidates.iter().flat_map(|candidate| &candidate.nested);
                stack.extend(nested.map(|&(goal, _)| goal).filter(|&goal| seen.insert(goal)));
            }
        }
        RegionOrigin::RegionBound
    }
}
