//! Collecting the obligations of one item, solving them together, and reporting what is left.
//!
//! Success costs one goal for each written type. Only a failure is taken apart to find its place.

mod failures;
mod regions;

use lazuli::{
    Cause, ClauseId, DefId, Env, Flags, Fulfillment, Infer, Interned, Lang, OutlivesEnv, Predicate,
    Span, Term, Ty, Unsolved,
};
use lazuli_hir::Diagnostic;

use crate::context::Cx;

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
    /// The same, but the wording is only for the failure of this very bound, not of what it needs.
    Bound(Predicate, Reword<'a>),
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

    /// As [`Prover::require_as`], but a failure further down keeps its own error.
    pub fn require_bound_as(
        &mut self,
        predicate: Predicate,
        span: Span,
        reword: impl Fn(Diagnostic) -> Diagnostic + 'a,
    ) {
        let cause = self.cause(span, Demand::Bound(predicate, Box::new(reword)));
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
                && node.args().first() != Some(&Ty::DYN_SELF.term())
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
        let assumed = self.assumed.take().unwrap_or_else(|| {
            // What normalizing drops is not checked where the item is used.
            let written = self.cx.assumed_well_formed(self.def).into_iter();
            written.map(|ty| solver.normalize(env, ty).unwrap_or(ty)).collect()
        });
        let known = OutlivesEnv::new(solver, env, solver.implied_bounds(env, &assumed));
        let errors = self.infer.check_regions(&known);
        self.report_regions(errors)
    }

    /// `is_direct` says whether the demanded predicate itself is what fails.
    fn reword(&self, cause: Cause, is_direct: bool, diagnostic: Diagnostic) -> Diagnostic {
        match &self.demands[cause.tag as usize] {
            Demand::Holds(_, note) if !note.is_empty() => diagnostic.note(*note),
            Demand::Rule(_, reword) => reword(diagnostic),
            Demand::Bound(_, reword) if is_direct => reword(diagnostic),
            _ => diagnostic,
        }
    }
}
