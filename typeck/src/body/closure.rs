//! Closures and `async` blocks: their signatures, from what is written and what is expected.

use lazuli::{
    BoundVar, ClosureId, ClosureKind, ClosureTy, CoroutineTy, FnHeader, Head, Lang, Predicate,
    PredicateKind, Span, Terms, Ty, TyKind, Universe, elaborate,
};
use lazuli_hir::body as hir;

use super::expr::Checked;
use super::inference::Inference;
use super::state::Expectation;
use crate::typed::{Closure, ExprId, ExprKind, PatId};

/// What a closure's context asks of it.
#[derive(Default)]
struct Expected {
    /// A function pointer type.
    sig: Option<Ty>,
    kind: Option<ClosureKind>,
}

impl Inference<'_> {
    pub fn check_closure(&mut self, closure: &hir::Closure, expected: Expectation) -> Checked {
        let (program, span) = (self.program, self.program.decl(closure.id).span);
        let expected =
            expected.hint().map(|ty| self.expected_of_closure(ty, closure.is_async, span));
        let Expected { sig, kind } = expected.unwrap_or_default();
        let mut sig = self.closure_sig(closure, sig, span);
        let Some(mut opened) = self.open_sig(span, sig) else {
            return self.check_leftovers([closure.body]);
        };
        if closure.is_async {
            self.closures.async_output = Some(opened.output);
            opened.output = self.infer.new_ty_var();
            let mut parts = Terms::from(program.args(sig));
            parts.pop();
            parts.push(opened.output.term());
            sig = program.mk(program.head(sig), &parts).as_ty();
        }
        self.closures.open.push(closure.id);
        for (param, &ty) in closure.params.iter().zip(&opened.inputs) {
            self.check_param(param.pat, ty);
            self.require_sized(param.ty_span.or(self.body.pats[param.pat].span), ty);
        }
        self.require_sized(closure.output_span.or(span), opened.output);
        self.check_returning(closure.body, opened.output);
        let params = closure.params.iter().map(|param| param.pat).collect();
        let mut node = self.close(closure.id, closure.is_move, params, closure.body);
        (node.is_async, node.written_sig) = (closure.is_async, Some(closure.sig));
        let kind =
            kind.map_or_else(|| self.infer.new_ty_var(), |kind| program.mk_closure_kind(kind));
        let (parent_args, captures) =
            (&program.identity_args(self.body.owner), self.infer.new_ty_var());
        let ty = program.mk_closure(ClosureTy { id: closure.id, parent_args, kind, sig, captures });
        (ExprKind::Closure(node), ty)
    }

    pub fn check_async(&mut self, id: ClosureId, is_move: bool, body: ExprId) -> Checked {
        let output = self.closures.async_output.take().unwrap_or_else(|| self.infer.new_ty_var());
        self.closures.open.push(id);
        self.require_sized(self.span(body), output);
        self.check_returning(body, output);
        let (parent_args, captures) =
            (&self.program.identity_args(self.body.owner), self.infer.new_ty_var());
        let ty = self.program.mk_coroutine(CoroutineTy { id, parent_args, output, captures });
        (ExprKind::Closure(self.close(id, is_move, Vec::new(), body)), ty)
    }

    fn close(
        &mut self,
        id: ClosureId,
        is_move: bool,
        params: Vec<PatId>,
        body: ExprId,
    ) -> Box<Closure> {
        self.closures.finished.push((id, self.closures.open.len()));
        self.closures.open.pop();
        Box::new(Closure {
            id,
            is_move,
            is_async: false,
            params,
            written_sig: None,
            body,
            captures: Vec::new(),
        })
    }

    fn expected_of_closure(&mut self, ty: Ty, is_async: bool, span: Span) -> Expected {
        let (program, ty) = (self.program, self.try_resolve(span, ty));
        let bounds = match program.kind(ty) {
            TyKind::FnPtr(_) if !is_async => {
                let sig = program.mk(Head::FnPtr(FnHeader::default()), program.args(ty)).as_ty();
                return Expected { sig: Some(sig), kind: Some(ClosureKind::Fn) };
            }
            TyKind::Dyn(object) => object.bounds().collect(),
            TyKind::Alias(id, args, _) => program[id]
                .bounds
                .iter()
                .map(|bound| program.instantiate(bound.predicate, args))
                .collect(),
            TyKind::Infer(..) => self.pending_bounds(ty),
            _ => Vec::new(),
        };
        let mut expected = Expected::default();
        let mut bounds = elaborate(program, bounds);
        let own =
            if program.head(ty) == Head::Dyn { Ty::DYN_SELF } else { program.unnormalize(ty) };
        bounds.retain(|&bound| {
            program
                .self_ty(bound)
                .is_some_and(|subject| program.unnormalize(self.infer.resolve_head(subject)) == own)
        });
        for bound in bounds {
            if expected.sig.is_none() {
                let sig = self.sig_of_binding(bound, is_async, span);
                expected.sig = sig.filter(|&sig| !program.contains(self.infer.resolve(sig), ty));
            }
            let kind = program.trait_id(bound).and_then(|id| match program.decl(id).lang? {
                Lang::Fn | Lang::AsyncFn => Some(ClosureKind::Fn),
                Lang::FnMut | Lang::AsyncFnMut => Some(ClosureKind::FnMut),
                Lang::FnOnce | Lang::AsyncFnOnce => Some(ClosureKind::FnOnce),
                _ => None,
            });
            expected.kind = expected.kind.into_iter().chain(kind).min();
        }
        expected
    }

    /// The signature that a binding of `FnOnce::Output` or `AsyncFnOnce::Output` spells.
    fn sig_of_binding(&mut self, bound: Predicate, is_async: bool, span: Span) -> Option<Ty> {
        let program = self.program;
        let PredicateKind::Projection(alias, _) =
            program.predicate_kind(program.skip_binder(bound))
        else {
            return None;
        };
        let is_async_bound = match program.decl(program.head(alias).def()?).lang? {
            Lang::FnOnceOutput => false,
            Lang::AsyncFnOnceOutput => true,
            _ => return None,
        };
        let (bound, mut vars) = (self.normalize_deep(span, bound), Terms::new());
        let opened = program.open(bound, |sort, _| {
            vars.push(program.mk_placeholder(
                sort,
                Universe::new(u32::MAX as usize),
                BoundVar::new(vars.len()),
            ));
            vars[vars.len() - 1]
        });
        let PredicateKind::Projection(alias, output) = program.predicate_kind(opened) else {
            return None;
        };
        let inputs = self.infer.resolve_head(program.args(alias).get(1)?.as_ty());
        let TyKind::Tuple(inputs) = program.kind(inputs) else { return None };
        let output =
            if is_async == is_async_bound { output.as_ty() } else { self.infer.new_ty_var() };
        Some(program.mk_fn_ptr(
            &vars,
            FnHeader::default(),
            &inputs.iter().collect::<Vec<_>>(),
            output,
        ))
    }

    /// The expected signature if what is written agrees with it, and otherwise what is written.
    /// Then it is the closure's bound that fails.
    fn closure_sig(&mut self, closure: &hir::Closure, expected: Option<Ty>, span: Span) -> Ty {
        let written = self.fill_holes(closure.sig);
        let Some(supplied) = self.open_sig(span, written) else { return self.taint() };
        let places = closure.params.iter().map(|param| param.ty_span).chain([closure.output_span]);
        for (place, &ty) in places.zip(supplied.inputs.iter().chain([&supplied.output])) {
            if !place.is_none() {
                self.require_well_formed(place, ty.term());
            }
        }
        let Some(expected) = expected else { return self.normalize_deep(span, written) };
        let expected = self.normalize_deep(span, expected);
        let Some(wanted) = self.open_sig(span, expected) else { return written };
        if wanted.inputs.len() != supplied.inputs.len() {
            let (wanted, given) = (wanted.inputs.len(), supplied.inputs.len());
            let message =
                format!("closure is expected to take {wanted} argument(s), but it takes {given}");
            let failed = self.error("E0593", span, message);
            return self.program.mk_fn_ptr(&[], FnHeader::default(), &vec![failed; given], failed);
        }
        let [wanted, supplied] = [wanted, supplied]
            .map(|sig| self.program.mk_tuple(sig.inputs.into_iter().chain([sig.output])));
        if self.unify(span, wanted, supplied).is_ok() {
            expected
        } else {
            self.normalize_deep(span, written)
        }
    }
}
