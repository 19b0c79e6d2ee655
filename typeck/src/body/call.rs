//! Calls of functions, closures and other callable values, and their arguments.

use lazuli::{
    Cause, ClosureKind, DeclKind, Flags, FnId, FnSig, Head, Region, Scalar, Shape, Span, Term,
    Terms, Ty, TyKind,
};
use lazuli_hir::Diagnostic;
use lazuli_hir::body::ExprKind as Written;

use super::expr::Checked;
use super::inference::Inference;
use super::state::{ClosureCall, Expectation};
use crate::typed::{AdtExpr, BorrowKind, CallSource, Expr, ExprId, ExprKind};

/// The traits that make a value callable, in the order in which they are tried.
const CALL_TRAITS: [(&str, Option<BorrowKind>); 6] = [
    ("fn", Some(BorrowKind::Shared)),
    ("fn_mut", Some(BorrowKind::Mut)),
    ("fn_once", None),
    ("async_fn", Some(BorrowKind::Shared)),
    ("async_fn_mut", Some(BorrowKind::Mut)),
    ("async_fn_once", None),
];

/// How a type can be called.
enum Callable {
    /// As a function item or pointer.
    Directly(FnSig),
    Closure(lazuli::ClosureId, FnSig),
    /// Through this trait's method, with this tuple of arguments.
    ByTrait(FnId, Option<BorrowKind>, Ty),
}

/// The arguments of a call, and where to report on them.
pub(super) struct Arguments<'e> {
    pub exprs: &'e [ExprId],
    /// The name of what is called.
    pub span: Span,
    /// The error code for a wrong number.
    pub code: &'static str,
    pub expected: Expectation,
}

impl Inference<'_> {
    /// The signature of a function with these early-bound arguments.
    pub fn signature(&mut self, id: FnId, early: &[Term], span: Span) -> FnSig {
        let (decl, mut args) = (&self.program[id], Terms::from(early));
        args.resize(self.program.param_count(id), Region::ERASED.term());
        let sig = FnSig { header: decl.header, inputs: decl.inputs.clone(), output: decl.output };
        self.instantiate(span, sig, &args)
    }

    /// The signature of a function pointer type.
    pub fn open_sig(&mut self, span: Span, pointer: Ty) -> Option<FnSig> {
        let sig = self.program.open_sig(pointer, |_, _| Region::ERASED.term())?;
        Some(self.normalize(Cause::at(span), sig))
    }

    pub fn check_call(
        &mut self,
        call: ExprId,
        callee: ExprId,
        args: &[ExprId],
        expected: Expectation,
    ) -> Checked {
        let span = self.span(callee);
        if let Written::Path(path) = &self.body.exprs[callee].kind {
            let (kind, ty) = self.check_path(path, span, call);
            self.typed.exprs[callee] = Expr { kind, ty, span };
        } else {
            self.check_expr(callee, Expectation::None);
        }
        let mut walk = self.autoderef(span, self.ty_of(callee));
        let callable = loop {
            let ty = self.resolve(span, walk.ty);
            // Calling `&mut F` itself would need the variable that holds it to be mutable.
            let is_reference =
                walk.steps.is_empty() && matches!(self.program.head(ty), Head::Ref(_));
            if !is_reference && let Some(callable) = self.callable(ty, args.len(), span) {
                break callable;
            }
            if !self.advance(&mut walk) {
                let ty = if ty == Ty::ERROR { ty } else { self.ty_of(callee) };
                self.type_error("E0618", span, ty, "expected function, found `{}`");
                return self.check_leftovers(args.iter().copied());
            }
        };
        let steps = self.finish_walk(walk);
        self.adjust(callee, &steps);
        self.call(callable, callee, Arguments { exprs: args, span, code: "E0057", expected })
    }

    fn callable(&mut self, ty: Ty, arg_count: usize, span: Span) -> Option<Callable> {
        match self.program.kind(ty) {
            TyKind::Error => None,
            TyKind::FnDef(id, args) => Some(Callable::Directly(self.signature(id, args, span))),
            TyKind::FnPtr(_) => {
                let sig = self.open_sig(span, ty)?;
                // Under its binder, the types could not be checked.
                for &ty in sig.inputs.iter().chain([&sig.output]) {
                    self.require_well_formed(span, ty.term());
                }
                Some(Callable::Directly(sig))
            }
            TyKind::Closure(closure) => {
                Some(Callable::Closure(closure.id, self.open_sig(span, closure.sig)?))
            }
            _ => {
                let inputs: Vec<Ty> = (0..arg_count).map(|_| self.infer.new_ty_var()).collect();
                // With any tuple at all, a wrong number of arguments is what gets reported.
                let tuples = [self.program.mk_tuple(inputs), self.infer.new_ty_var()];
                tuples.into_iter().find_map(|tuple| self.callable_by_trait(ty, tuple, span))
            }
        }
    }

    fn callable_by_trait(&mut self, ty: Ty, tuple: Ty, span: Span) -> Option<Callable> {
        CALL_TRAITS.into_iter().find_map(|(name, borrow)| {
            let (trait_id, method) = self.lang_method(name)?;
            let bound = self.program.mk_trait(trait_id, &[ty.term(), tuple.term()]);
            self.infer.may_hold(bound).then(|| {
                self.require(Cause::at(span), bound);
                Callable::ByTrait(method, borrow, tuple)
            })
        })
    }

    fn call(&mut self, callable: Callable, callee: ExprId, args: Arguments<'_>) -> Checked {
        let span = args.span;
        let (method, tuple, output) = match callable {
            Callable::Directly(sig) => {
                self.check_arguments(&sig, 0, &Arguments { code: "E0061", ..args });
                return (self.direct_call(callee, args.exprs), sig.output);
            }
            Callable::Closure(id, sig) => {
                self.check_arguments(&sig, 0, &args);
                let method = self.add_expr(ExprKind::Fn(None), Ty::UNIT, span);
                let tuple = self.program.mk_tuple(sig.inputs);
                let call = ClosureCall { method, closure: callee, args: tuple };
                if let Some(call) = self.try_resolve_closure_call(call) {
                    self.deferred.calls.entry(id).or_default().push(call);
                }
                (method, tuple, sig.output)
            }
            Callable::ByTrait(method, borrow, tuple) => {
                let trait_args = [self.ty_of(callee).term(), tuple.term()];
                let TyKind::Tuple(inputs) = self.try_kind(span, tuple) else {
                    self.error(
                        "E0059",
                        span,
                        "cannot use call notation: the arguments are not a tuple",
                    );
                    return self.check_leftovers(args.exprs.iter().copied());
                };
                let sig = self.signature(method, &trait_args, span);
                let sig = FnSig { inputs: inputs.iter().collect(), ..sig };
                self.check_arguments(&sig, 0, &args);
                borrow.into_iter().for_each(|kind| self.autoref(callee, kind));
                (self.add_fn(method, &trait_args, span), tuple, sig.output)
            }
        };
        let tuple = self.add_expr(ExprKind::Tuple(args.exprs.to_vec()), tuple, span);
        (
            ExprKind::Call {
                callee: method,
                args: vec![callee, tuple],
                source: CallSource::Callable,
            },
            output,
        )
    }

    /// Picks the trait for a call of a closure, or hands the call back if its kind is unknown.
    pub fn try_resolve_closure_call(&mut self, call: ClosureCall) -> Option<ClosureCall> {
        let ty = self.infer.resolve_head(self.ty_of(call.closure));
        let TyKind::Closure(closure) = self.program.kind(ty) else { return None };
        let TyKind::ClosureKind(kind) = self.program.kind(self.infer.resolve_head(closure.kind))
        else {
            return Some(call);
        };
        let (name, borrow) = CALL_TRAITS[kind as usize - ClosureKind::Fn as usize];
        let (_, method) = self.lang_method(name)?;
        self.typed.exprs[call.method].ty =
            self.program.mk_fn_def(method, &[ty.term(), call.args.term()]);
        borrow.into_iter().for_each(|kind| self.autoref(call.closure, kind));
        None
    }

    /// A call, or the value that it builds if it names a constructor.
    fn direct_call(&self, callee: ExprId, args: &[ExprId]) -> ExprKind {
        let Expr { kind, ty, .. } = &self.typed.exprs[callee];
        if let (ExprKind::Fn(written), TyKind::FnDef(id, _)) = (kind, self.program.kind(*ty))
            && let Some(parent) = self.program.decl(id).parent
            && let DeclKind::Adt(adt) = &self.program.decl(parent).kind
            && let Some(variant) = adt.variants.iter().position(|v| v.shape == Shape::Tuple(id))
        {
            let fields = args.iter().enumerate().map(|(index, &arg)| (index.into(), arg)).collect();
            let written = written.as_ref().and_then(|written| written.self_ty);
            return ExprKind::Adt(Box::new(AdtExpr {
                variant: variant.into(),
                fields,
                base: None,
                written,
            }));
        }
        ExprKind::Call { callee, args: args.to_vec(), source: CallSource::Call }
    }

    /// What `inputs` would be if `output` were the expected type. This guides the arguments'
    /// coercions but binds nothing, since the result may yet be coerced itself.
    pub fn expected_inputs(
        &mut self,
        span: Span,
        inputs: &[Ty],
        output: Ty,
        expected: Expectation,
    ) -> Option<Vec<Ty>> {
        let program = self.program;
        let expected =
            expected.ty().filter(|_| inputs.iter().any(|&ty| program.has(ty, Flags::TY_INFER)))?;
        let expected = self.infer.resolve_head(expected);
        if self.is_var(expected) || !program.has(output, Flags::TY_INFER) {
            return None;
        }
        let known_vars = self.infer.var_count();
        let guessed = self.probe(|this| {
            this.unify(span, expected, output).ok()?;
            Some(this.infer.resolve(inputs.to_vec()))
        })?;

        let guessed = program.replace(guessed, Flags::INFER, |term, head| match head {
            Head::Infer(kind, var) => {
                Some(if var.index() >= known_vars { self.infer.new_var(kind) } else { term })
            }
            _ => None,
        });
        let informative = |(guess, &input)| if self.is_var(guess) { input } else { guess };
        Some(guessed.into_iter().zip(inputs).map(informative).collect())
    }

    /// Checks the arguments against a signature's inputs past the first `skip`.
    pub fn check_arguments(&mut self, sig: &FnSig, skip: usize, args: &Arguments<'_>) {
        let (formal, span) = (&sig.inputs[skip.min(sig.inputs.len())..], args.span);
        let fits = args.exprs.len() == formal.len()
            || (sig.header.is_variadic && args.exprs.len() > formal.len());
        let places = args.exprs.iter().map(|&arg| self.body.exprs[arg].span);
        for (place, &ty) in places.zip(formal).chain([(span, &sig.output)]) {
            if self.program.has(ty, Flags::DYN) && self.incompatible_trait_in(ty.term()).is_some() {
                self.require_well_formed(place, ty.term());
            }
        }
        let guessed = self.expected_inputs(span, formal, sig.output, args.expected);
        let mut mismatches = Vec::new();
        // Closures come last, when the most is known of the signatures that they must have.
        for closures in [false, true] {
            for (index, &arg) in args.exprs.iter().enumerate() {
                if matches!(self.body.exprs[arg].kind, Written::Closure(_)) != closures {
                    continue;
                }
                let Some(&input) = formal.get(index) else {
                    self.check_extra_argument(arg, fits);
                    continue;
                };
                let guess = guessed.as_ref().map_or(input, |guessed| guessed[index]);
                mismatches.extend(self.check_argument(arg, input, guess).err());
            }
        }
        if !fits {
            let code = if sig.header.is_variadic { "E0060" } else { args.code };
            let (wanted, given) = (formal.len(), args.exprs.len());
            let message = format!("this call takes {wanted} argument(s) but {given} were supplied");
            self.report(Diagnostic::error(span, message).code(code));
        } else if let Some(&(arg, expected, error)) = mismatches.first() {
            let span = if mismatches.len() == 1 { self.span(arg) } else { span };
            self.report_mismatch(span, expected, self.ty_of(arg), error);
        }
    }

    fn check_argument(
        &mut self,
        arg: ExprId,
        input: Ty,
        guess: Ty,
    ) -> Result<(), (ExprId, Ty, lazuli::TypeError)> {
        let span = self.span(arg);
        let expected = if guess == input {
            Expectation::HasType(input)
        } else {
            self.expect_value(span, guess)
        };
        self.check_expr(arg, expected);
        let target = expected.ty().unwrap_or(input);
        self.coerce(arg, target, BorrowKind::for_call).map_err(|error| (arg, target, error))?;
        self.unify(span, input, target).map_err(|error| (arg, input, error))
    }

    /// An argument past the declared ones. C promotes some types, so those cannot be passed.
    fn check_extra_argument(&mut self, arg: ExprId, is_variadic: bool) {
        use Scalar::*;
        let (span, ty) = (self.span(arg), self.check_expr(arg, Expectation::None));
        let kind = self.try_kind(span, ty);
        if is_variadic
            && matches!(kind, TyKind::Scalar(F32 | I8 | I16 | U8 | U16 | Bool) | TyKind::FnDef(..))
        {
            self.type_error("E0617", span, ty, "can't pass `{}` to a variadic function");
        }
    }
}
