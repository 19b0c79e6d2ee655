//! The stages of checking one body, in order.

use std::sync::Arc;

use lazuli::{
    Answer, Cause, DeclKind, DefId, Flags, FnId, Lang, MaybeCause, PredicateKind, Scalar, Span,
    TraitId, Ty, TyKind, Unsolved,
};
use lazuli_hir::Diagnostic;
use lazuli_hir::body::{Body, ExprKind as Written};

use super::inference::Inference;
use super::opaque::defined_by;
use super::restrictions::check_restrictions;
use super::unsafety::check_unsafety;
use crate::context::Cx;
use crate::typed::TypedBody;

/// What checking a body gives.
#[derive(Default)]
pub(super) struct Outcome {
    /// `None` if its types are not all known and right.
    pub typed: Option<Arc<TypedBody>>,
    pub diagnostics: Vec<Diagnostic>,
}

/// `publish` is given the typed body before the last goals are solved: those that need to look
/// into its own opaque types and `async` blocks.
pub(super) fn infer_body(
    cx: Cx<'_>,
    body: &Body,
    publish: impl FnOnce(&Arc<TypedBody>),
) -> Outcome {
    let unsupported = body.exprs.iter().find_map(|expr| match &expr.kind {
        Written::Unsupported(what) => Some((what, expr.span)),
        _ => None,
    });
    if let Some((what, span)) = unsupported {
        let message = format!("this body is not checked: {what} is not supported");
        return Outcome { typed: None, diagnostics: vec![Diagnostic::undecided(span, message)] };
    }
    let defined: Vec<_> = defined_by(cx.hir, body.owner).collect();
    let mut infer = cx.solver.infer(cx.solver.defining(cx.solver.env_of(body.owner), &defined));
    infer.ignore_regions();
    let mut inference = Inference::new(cx, body, infer);
    inference.check_owner();
    let waiting = inference.finish_inference();
    inference.write_back();
    if inference.is_tainted {
        return Outcome { typed: None, diagnostics: inference.diagnostics };
    }
    let empty = TypedBody::new(body.owner);
    let typed = Arc::new(std::mem::replace(&mut inference.typed, empty));
    publish(&typed);
    inference.retry(waiting, &typed);
    let is_right = !inference.is_tainted;
    inference.diagnostics.extend(check_unsafety(cx, &typed));
    inference.diagnostics.extend(check_restrictions(cx, &typed));
    Outcome { typed: is_right.then_some(typed), diagnostics: inference.diagnostics }
}

impl Inference<'_> {
    fn check_owner(&mut self) {
        let (owner, value) = (self.body.owner, self.body.value);
        let span = self.body.output_span.or(self.span(value));
        match &self.program.decl(owner).kind {
            DeclKind::Fn(_) => self.check_fn(FnId(owner), span),
            &DeclKind::Static(ty, _)
            | &DeclKind::Alias(lazuli::AliasDecl { const_ty: Some(ty), .. }) => {
                let ty = self.declared(span, ty);
                self.check_coercible(value, ty);
            }
            _ => _ = self.taint(),
        }
    }

    /// A type from the owner's signature, with the opaque types that the body defines revealed.
    fn declared(&mut self, span: Span, ty: Ty) -> Ty {
        let ty = self.usable(span, ty);
        let ty = self.reveal(span, ty);
        if self.cx.hir.item(self.body.owner).defines.is_empty() {
            return self.normalize(Cause::at(span), ty);
        }
        let ty = self.normalize_deep(span, ty);
        self.reveal(span, ty)
    }

    /// `ty`, or the error type if the item checks have already objected to it.
    pub fn usable(&mut self, span: Span, ty: Ty) -> Ty {
        self.is_tainted |= self.program.has(ty, Flags::ERROR);
        let is_broken = self.program.has(ty, Flags::UNTRIED)
            && self.infer.probe(|infer| {
                let (_, obligations) = infer.normalize_deep(Cause::at(span), ty);
                obligations.iter().any(|obligation| !infer.may_hold(obligation.predicate))
            });
        if is_broken { self.taint() } else { ty }
    }

    fn check_fn(&mut self, id: FnId, output_span: Span) {
        let decl = &self.program[id];
        for (index, param) in self.body.params.iter().enumerate() {
            let ty =
                self.usable(param.ty_span, decl.inputs.get(index).copied().unwrap_or(Ty::ERROR));
            let ty = self.normalize(Cause::at(param.ty_span), ty);
            self.check_param(param.pat, ty);
        }
        let output = match self.program.kind(decl.output) {
            // The item checks object to it.
            TyKind::Dyn(_) | TyKind::Slice(_) | TyKind::Str => self.taint(),
            _ => self.declared(output_span, decl.output),
        };
        if decl.is_async {
            self.closures.async_output = self.awaited_ty(output);
        }
        self.check_returning(self.body.value, output);
    }

    /// The `Output` that the future of an `async fn` is bound to have.
    fn awaited_ty(&mut self, future: Ty) -> Option<Ty> {
        let (program, output) = (self.program, self.program.lang(Lang::FutureOutput));
        self.pending_bounds(future).into_iter().find_map(|bound| {
            match program.predicate_kind(bound) {
                PredicateKind::Projection(alias, ty) if program.head(alias).def() == output => {
                    Some(ty.as_ty())
                }
                _ => None,
            }
        })
    }

    /// Does what was deferred and reports what fails. Returns the goals that wait for a body.
    fn finish_inference(&mut self) -> Vec<Unsolved> {
        self.collect_hidden_types();
        self.check_repeats();
        self.apply_fallback();
        self.check_casts();
        self.solve();
        self.infer_captures();
        for (span, ty) in std::mem::take(&mut self.deferred.sized) {
            self.require_sized(span, ty);
        }
        self.collect_hidden_types();
        let mut unsolved = std::mem::take(&mut self.deferred.unsolved);
        unsolved.extend(self.fulfillment.finish(&mut self.infer));
        let is_waiting =
            |unsolved: &Unsolved| matches!(unsolved.answer, Answer::Maybe(MaybeCause::Unknown(_)));
        let (mut waiting, mut failed): (Vec<_>, Vec<_>) =
            unsolved.into_iter().partition(is_waiting);
        let has_variables = |unsolved: &mut Unsolved| {
            self.program.has(self.infer.resolve(unsolved.obligation.predicate), Flags::TY_INFER)
        };
        let stuck = waiting.extract_if(.., has_variables);
        // What waits for a type that this very body defines will never be told.
        let is_own = |def| defined_by(self.cx.hir, self.body.owner).any(|id| id.0 == def);
        failed.extend(stuck.map(|unsolved| match unsolved.answer {
            Answer::Maybe(MaybeCause::Unknown(def)) if is_own(def) => {
                Unsolved { answer: Answer::Maybe(MaybeCause::Ambiguity), ..unsolved }
            }
            _ => unsolved,
        }));
        self.report_unsolved(failed);
        waiting
    }

    /// `f32::from(1.0)` must keep working, though `f32` is now also `From<f16>`.
    fn converts_to_f32(&self, var: Ty) -> bool {
        let var = self.infer.resolve_head(var);
        let is_conversion = |from: DefId| {
            let wanted =
                self.program.mk_trait(TraitId(from), &[Ty::scalar(Scalar::F32).term(), var.term()]);
            let pending = self.fulfillment.pending_on(&self.infer, var);
            pending.iter().any(|it| self.infer.resolve(it.predicate) == wanted)
        };
        self.is_float(var) && self.cx.hir.known_item("From").is_some_and(is_conversion)
    }

    /// Gives `i32`, `f64` and `!` to the literals and diverging expressions that have no type.
    fn apply_fallback(&mut self) {
        self.solve();
        let (has_failed, mut fallbacks) =
            (self.has_failed(), std::mem::take(&mut self.deferred.fallbacks));
        fallbacks.retain(|&(var, fallback)| {
            let var = self.infer.resolve_head(var);
            matches!(self.program.kind(var), TyKind::Infer(..))
                && self.is_var(var) == (fallback == Ty::NEVER)
        });
        for (var, fallback) in fallbacks {
            let fallback =
                if self.converts_to_f32(var) { Ty::scalar(Scalar::F32) } else { fallback };
            _ = self.unify(Span::NONE, var, if has_failed { Ty::ERROR } else { fallback });
        }
        self.solve();
    }

    fn retry(&mut self, mut waiting: Vec<Unsolved>, typed: &TypedBody) {
        self.infer.set_env(self.plain_env);
        waiting.retain_mut(|unsolved| {
            unsolved.obligation.env = self.plain_env;
            unsolved.answer = self.infer.evaluate(unsolved.obligation.predicate);
            !unsolved.answer.is_yes()
        });
        if !waiting.is_empty() {
            self.typed = typed.clone();
            self.report_unsolved(waiting);
        }
    }
}
