//! Method calls and `Type::item`: committing to what probing has picked.

use lazuli::{DefId, FnId, Head, Name, Span, Terms, Ty, TyKind};
use lazuli_hir::Diagnostic;
use lazuli_hir::body::Segment;

use super::autoderef::Autoderef;
use super::call::Arguments;
use super::expr::Checked;
use super::inference::Inference;
use super::probe::{Autoref, Mode, Origin, Pick};
use super::state::{Adjust, Expectation};
use crate::typed::{BorrowKind, CallSource, Coercion, ExprId, ExprKind};

impl Inference<'_> {
    /// The types that a receiver dereferences to, and last the slice that an array unsizes to.
    fn receiver_steps(&mut self, ty: Ty, span: Span) -> (Autoderef, Vec<Ty>) {
        let mut walk = self.autoderef(span, ty);
        let mut steps = vec![walk.ty];
        while self.advance(&mut walk) {
            steps.push(walk.ty);
        }
        if let TyKind::Array(element, _) = self.program.kind(walk.ty) {
            steps.push(self.program.mk_slice(element));
        }
        (walk, steps)
    }

    pub fn has_method(&mut self, ty: Ty, name: &Name, span: Span) -> bool {
        let traits = self.cx.hir.traits_with_item(name);

        let segment = Segment { name: name.clone(), span, args: Vec::new(), traits };
        let (_, steps) = self.receiver_steps(ty, span);
        self.pick(&steps, &segment, Mode::Method).is_ok()
    }

    pub fn check_method_call(
        &mut self,
        call: ExprId,
        receiver: ExprId,
        segment: &Segment,
        args: &[ExprId],
        expected: Expectation,
    ) -> Checked {
        let span = segment.span;
        let Some(pick) = self.pick_method(receiver, segment) else {
            return self.check_leftovers(args.iter().copied());
        };
        if let Origin::Bound(bound) = pick.candidate.origin
            && self.is_about_incompatible_object(bound)
        {
            return self.check_leftovers(args.iter().copied());
        }
        let method = FnId(pick.candidate.item);
        let mut generic_args = self.owner_args(pick.candidate.origin);
        let mut known = vec![None; generic_args.len()];
        self.add_own_args(method.0, segment, false, &mut generic_args, &mut known);
        let sig = self.signature(method, &generic_args, span);
        self.demand(span, sig.inputs[0], pick.self_ty);
        // An alias that was normalized eagerly waits for `Self`, and the arguments wait for it.
        self.solve();
        self.forbid_destructor(method.0, span);
        if self.needs_sized_object(method, &generic_args) {
            let message =
                format!("the `{}` method cannot be invoked on a trait object", segment.name);
            self.report(Diagnostic::error(span, message));
            return self.check_leftovers(args.iter().copied());
        }
        self.require_clauses(method.0, &generic_args, span, Some(call));
        self.check_arguments(&sig, 1, &Arguments { exprs: args, span, code: "E0061", expected });
        let callee = self.add_fn(method, &generic_args, span);
        self.typed.exprs[callee].kind =
            ExprKind::Fn(self.keep_written(known.iter().copied(), None));
        let args = [receiver].into_iter().chain(args.iter().copied()).collect();
        (ExprKind::Call { callee, args, source: CallSource::Method(span) }, sig.output)
    }

    /// Checks the receiver, finds the method and adjusts the receiver for it.
    fn pick_method(&mut self, receiver: ExprId, segment: &Segment) -> Option<Pick> {
        let ty = self.check_expr(receiver, Expectation::None);
        // Whatever pending obligations can tell of the type may rule candidates out.
        self.solve();
        let (walk, steps) = self.receiver_steps(ty, segment.span);
        if self.resolve(self.span(receiver), walk.ty) == Ty::ERROR || self.has_error(ty) {
            return None;
        }
        let picked = self.pick(&steps, segment, Mode::Method);
        let pick = picked
            .map_err(|error| self.report_no_item(error, &steps, segment, Mode::Method))
            .ok()?;
        self.adjust_receiver(receiver, walk, &pick, steps[pick.step]);
        Some(pick)
    }

    fn adjust_receiver(&mut self, receiver: ExprId, walk: Autoderef, pick: &Pick, step_ty: Ty) {
        let (unsizes, last) = (pick.step > walk.steps.len(), walk.ty);
        let mut steps = self.take_steps(walk, pick.step);
        match (pick.autoref, self.program.kind(step_ty)) {
            (Autoref::None, TyKind::Ref(_, referent, mutability)) => {
                steps.push((Adjust::Deref, referent));
                steps.push((Adjust::Borrow(BorrowKind::for_call(mutability)), step_ty));
            }
            (Autoref::None, _) => {}
            (Autoref::Borrow(mutability), _) if unsizes => {
                steps.push((
                    Adjust::Borrow(BorrowKind::for_call(mutability)),
                    self.mk_ref(last, mutability),
                ));
                steps.push((Adjust::Coerce(Coercion::Unsize), pick.self_ty));
            }
            (Autoref::Borrow(mutability), _) => {
                steps.push((Adjust::Borrow(BorrowKind::for_call(mutability)), pick.self_ty));
            }
            (Autoref::ToConst, _) => {
                steps.push((Adjust::Coerce(Coercion::MutToConst), pick.self_ty))
            }
        }
        self.adjust(receiver, &steps);
    }

    /// Whether the method has `where Self: Sized` and is called on a `dyn` type.
    fn needs_sized_object(&mut self, method: FnId, args: &Terms) -> bool {
        let is_object = |&arg| self.program.head(self.infer.resolve_head(arg)) == Head::Dyn;
        args.first().is_some_and(is_object) && self.cx.solver.requires_sized_self(method)
    }

    /// The item that `ty::segment` names, with the arguments of its impl or trait.
    pub fn resolve_associated(&mut self, ty: Ty, segment: &Segment) -> Option<(DefId, Terms)> {
        if self.has_error(ty) {
            self.taint();
            return None;
        }
        // Normalizing may infer arguments that rule candidates out, so here it cannot wait.
        let ty = self.normalize_deep(segment.span, ty);
        let picked = self.pick(&[ty], segment, Mode::Path);
        let pick =
            picked.map_err(|error| self.report_no_item(error, &[ty], segment, Mode::Path)).ok()?;
        let args = self.owner_args(pick.candidate.origin);
        let declared = self.instantiate(
            segment.span,
            self.declared_receiver(pick.candidate, Mode::Path),
            &args,
        );
        self.demand(segment.span, declared, ty);
        Some((pick.candidate.item, args))
    }
}
