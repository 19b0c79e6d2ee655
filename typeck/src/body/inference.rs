//! The state of one body's inference, and its dealings with the solver.

use lazuli::{
    AdtKind, Answer, Cause, DefId, Env, Flags, Foldable, Fulfillment, Head, Infer, Lang,
    Obligation, Predicate, PredicateKind, Program, Span, Term, Terms, Ty, TyKind, TypeError,
    TypeErrorKind, Unsolved, VarKind,
};
use lazuli_hir::{Diagnostic, Visibility, body as hir};
use rustc_hash::FxHashMap;

use super::state::{Breakable, Closures, Deferred, Join, OpaqueUse};
use crate::context::Cx;
use crate::report;
use crate::typed::{Expr, ExprId, ExprKind, LabelId, Local, Pat, PatKind, TypedBody, WrittenTy};

/// Infers one body's types, and builds its typed tree as it goes.
///
/// Regions are left to the borrow checker, so types are equated where rustc would subtype them.
pub(super) struct Inference<'a> {
    pub cx: Cx<'a>,
    pub program: &'a Program,
    pub body: &'a hir::Body,
    pub infer: Infer<'a>,
    /// The environment of `infer`, but defining no opaque types.
    pub plain_env: Env,
    /// Whether a clause has a type, under its binder, that nothing has checked.
    may_infer_ill_formed: bool,
    pub fulfillment: Fulfillment,
    /// The obligations that `fulfillment` has not seen. Unlike its own, they can be rolled back.
    queue: Vec<Obligation>,
    open_snapshots: usize,
    /// Its types have variables until writeback.
    pub typed: TypedBody,
    holes: Vec<Option<Term>>,
    pub diagnostics: Vec<Diagnostic>,
    /// Something is wrong with the body, so a type that stays unknown is no news.
    pub is_tainted: bool,
    /// Control cannot reach the end of what has been checked.
    pub diverges: bool,
    /// What the innermost function, closure or `async` block returns.
    pub returns: Option<Join>,
    pub breakables: FxHashMap<LabelId, Breakable>,
    pub opaque_uses: Vec<OpaqueUse>,
    pub closures: Closures,
    pub deferred: Deferred,
}

impl<'a> Inference<'a> {
    pub fn new(cx: Cx<'a>, body: &'a hir::Body, infer: Infer<'a>) -> Self {
        let has_unchecked_part = |&clause: &Term| {
            let has_clauses = |part, head| {
                matches!(head, Head::Adt(_) | Head::Alias(_, _, lazuli::Rigidity::Rigid))
                    && cx.program.has_escaping_vars(part)
            };
            cx.program.head(clause) == Head::ForAll
                && cx.program.find(clause, Flags::BOUND, has_clauses).is_some()
        };
        let expr = |written: &hir::Expr| Expr {
            kind: ExprKind::Tuple(Vec::new()),
            ty: Ty::UNIT,
            span: written.span,
        };
        let pat =
            |written: &hir::Pat| Pat { kind: PatKind::Wild, ty: Ty::UNIT, span: written.span };
        // A variable has no type until its first binding is checked.
        let local = |&hir::Local { ref name, span, mutability }| Local {
            name: name.clone(),
            span,
            mutability,
            ty: Ty::DYN_SELF,
        };
        let typed = TypedBody {
            params: body.params.iter().map(|param| param.pat).collect(),
            value: body.value,
            exprs: body.exprs.iter().map(expr).collect(),
            pats: body.pats.iter().map(pat).collect(),
            locals: body.locals.iter().map(local).collect(),
            ..TypedBody::new(body.owner)
        };
        Inference {
            cx,
            program: cx.program,
            body,
            infer,
            plain_env: cx.solver.env_of(body.owner),
            may_infer_ill_formed: cx
                .solver
                .env_clauses(cx.solver.env_of(body.owner))
                .iter()
                .any(has_unchecked_part),
            fulfillment: Fulfillment::default(),
            queue: Vec::new(),
            open_snapshots: 0,
            typed,
            holes: vec![None; body.holes.len()],
            diagnostics: Vec::new(),
            is_tainted: false,
            diverges: false,
            returns: None,
            breakables: FxHashMap::default(),
            opaque_uses: Vec::new(),
            closures: Closures::default(),
            deferred: Deferred::default(),
        }
    }

    pub fn span(&self, expr: ExprId) -> Span {
        self.typed.exprs[expr].span
    }

    pub fn is_visible(&self, visibility: Visibility) -> bool {
        self.cx.hir.is_visible(visibility, self.cx.hir.item(self.body.owner).module)
    }

    // Errors

    pub fn report(&mut self, diagnostic: Diagnostic) -> Ty {
        self.diagnostics.push(diagnostic);
        self.taint()
    }

    pub fn error(&mut self, code: &'static str, span: Span, message: impl Into<String>) -> Ty {
        self.report(Diagnostic::error(span, message).code(code))
    }

    /// Reports an error about `ty`, which replaces the `{}` in `message`, unless one has been.
    pub fn type_error(&mut self, code: &'static str, span: Span, ty: Ty, message: &str) -> Ty {
        if self.has_error(ty) {
            return self.taint();
        }
        let message = message.replacen("{}", &self.show(ty), 1);
        self.error(code, span, message)
    }

    /// Notes an error that is reported elsewhere.
    pub fn taint(&mut self) -> Ty {
        self.is_tainted = true;
        Ty::ERROR
    }

    pub fn report_missing_lang_item(&mut self, span: Span, name: &str) -> Ty {
        self.report(Diagnostic::error(span, format!("requires the `{name}` lang item")))
    }

    pub fn has_error(&mut self, ty: Ty) -> bool {
        let ty = self.infer.resolve(ty);
        self.program.has(ty, Flags::ERROR)
    }

    /// A type for a message, normalized as far as it can be.
    pub fn show(&mut self, ty: Ty) -> String {
        let ty = self.infer.probe(|infer| {
            let (normalized, obligations) = infer.normalize_deep(Cause::default(), ty);
            infer.resolve(if obligations.is_empty() { normalized } else { ty })
        });
        self.cx.show(self.body.owner, ty)
    }

    pub fn report_mismatch(&mut self, span: Span, expected: Ty, found: Ty, error: TypeError) -> Ty {
        if self.has_error(expected) || self.has_error(found) {
            return self.taint();
        }
        let (cx, owner) = (self.cx, self.body.owner);
        let mut diagnostic =
            report::mismatch(cx, owner, &mut self.infer, span, expected, found, &error);
        if error.kind == TypeErrorKind::Cyclic {
            let value = self.infer.resolve_head(error.right.as_ty());
            // rustc would subtype the variable with ever larger types.
            diagnostic.code = Some("E0275");
            if matches!(self.program.head(value), Head::Closure(_)) {
                diagnostic = self.cyclic_closure(span, value);
            }
        }
        self.report(diagnostic)
    }

    // Obligations

    pub fn require(&mut self, cause: Cause, predicate: Predicate) {
        self.is_tainted |= self.program.has(predicate, Flags::ERROR);
        let predicate = self.normalize(cause, predicate);
        self.queue.push(self.infer.obligation(cause, predicate));
    }

    pub fn register(&mut self, obligations: impl IntoIterator<Item = Obligation>) {
        self.queue.extend(obligations);
    }

    /// Requires the where-clauses of `def`. `user` is the call or path to look into for blame.
    pub fn require_clauses(&mut self, def: DefId, args: &[Term], span: Span, user: Option<ExprId>) {
        let tag = user.map_or(0, |expr| expr.raw() + 1);
        if self.may_infer_ill_formed {
            let is_var =
                |arg: &&Term| matches!(self.program.head(**arg), Head::Infer(VarKind::Ty, _));
            let goals = args.iter().filter(is_var).map(|&arg| self.program.mk_well_formed(arg));
            self.queue.extend(goals.map(|goal| self.infer.obligation(Cause::at(span), goal)));
        }
        for (id, clause) in self.cx.solver.clauses_of(def) {
            if self.program.head(clause.predicate) != Head::Outlives {
                let predicate = self.program.instantiate(clause.predicate, args);
                self.require(Cause { span, required_by: Some(id), tag }, predicate);
            }
        }
    }

    pub fn require_sized(&mut self, span: Span, ty: Ty) {
        let ty = self.infer.resolve_head(ty);
        if !self.is_plainly_sized(ty)
            && let Some(sized) = self.cx.lang_bound(ty, Lang::Sized)
        {
            self.require(Cause::at(span), sized);
        }
    }

    pub fn is_plainly_sized(&self, ty: Ty) -> bool {
        use TyKind::*;
        match self.program.kind(ty) {
            Str | Slice(_) | Dyn(_) | Alias(..) | Param(_) | Infer(VarKind::Ty, _) => false,
            Tuple(fields) => fields.is_empty(),
            Adt(id, _) => self.program[id].kind == AdtKind::Enum,
            _ => true,
        }
    }

    pub fn is_copy(&mut self, ty: Ty) -> bool {
        self.cx.lang_bound(ty, Lang::Copy).is_some_and(|copy| self.infer.may_hold(copy))
    }

    /// Solves the pending obligations as far as they go. Within a snapshot it does nothing.
    pub fn solve(&mut self) {
        if self.open_snapshots == 0 {
            self.fulfillment.extend(self.queue.drain(..));
            let failed = self.fulfillment.solve(&mut self.infer);
            self.deferred.unsolved.extend(failed);
        }
    }

    /// Whether an error has been found, even if it has not been reported yet.
    pub fn has_failed(&self) -> bool {
        let is_error = |unsolved: &Unsolved| unsolved.answer.is_no();
        self.is_tainted || self.deferred.unsolved.iter().any(is_error)
    }

    /// The pending predicates whose self type is the variable `var`.
    pub fn pending_bounds(&mut self, var: Ty) -> Vec<Predicate> {
        let waiting = self.fulfillment.pending_on(&self.infer, var);
        let mut bounds: Vec<_> = waiting.into_iter().map(|pending| pending.predicate).collect();
        bounds.extend(self.queue.iter().map(|queued| queued.predicate));
        bounds.retain(|&bound| {
            self.program.self_ty(bound).is_some_and(|ty| self.infer.resolve_head(ty) == var)
        });
        bounds
    }

    // Snapshots

    /// Runs `f`, and undoes its bindings and obligations unless `keep` likes its result.
    fn transaction<R>(&mut self, f: impl FnOnce(&mut Self) -> R, keep: fn(&R) -> bool) -> R {
        let (snapshot, queued) = (self.infer.snapshot(), self.queue.len());
        self.open_snapshots += 1;
        let result = f(self);
        self.open_snapshots -= 1;
        if keep(&result) {
            self.infer.commit(snapshot);
        } else {
            self.infer.rollback_to(snapshot);
            self.queue.truncate(queued);
        }
        result
    }

    pub fn probe<R>(&mut self, f: impl FnOnce(&mut Self) -> R) -> R {
        self.transaction(f, |_| false)
    }

    pub fn attempt<T, E>(&mut self, f: impl FnOnce(&mut Self) -> Result<T, E>) -> Result<T, E> {
        self.transaction(f, Result::is_ok)
    }

    // Relating

    /// Makes two types equal, or changes nothing.
    pub fn unify(&mut self, span: Span, expected: Ty, found: Ty) -> Result<(), TypeError> {
        if expected == found {
            return Ok(());
        }
        self.attempt(|this| {
            let obligations = this.infer.equate(Cause::at(span), expected, found)?;
            match obligations.into_iter().find(|&obligation| !this.settle(obligation)) {
                None => Ok(()),
                Some(unmet) => {
                    Err(this.cycle_in(unmet.predicate).unwrap_or(mismatch(expected, found)))
                }
            }
        })
    }

    /// Decides an obligation that relating two types gave, so that an alias with the wrong value is
    /// a mismatch, as it is once normalized. An alias with no value at all is an error of its own.
    fn settle(&mut self, obligation: Obligation) -> bool {
        match self.infer.evaluate(obligation.predicate) {
            Answer::Yes => return true,
            Answer::No if !self.is_about_broken_alias(obligation.predicate) => return false,
            Answer::No | Answer::Maybe(_) => self.queue.push(obligation),
        }
        true
    }

    /// The error, if an alias differs from a variable only by containing it.
    fn cycle_in(&mut self, unmet: Predicate) -> Option<TypeError> {
        let PredicateKind::Projection(alias, value) = self.program.predicate_kind(unmet) else {
            return None;
        };
        let error = self.infer.probe(|infer| {
            let (normalized, _) = infer.normalize_head(Cause::default(), alias);
            infer.equate(Cause::default(), normalized, value).err()
        });
        error.filter(|error| error.kind == TypeErrorKind::Cyclic).map(|error| TypeError {
            left: value,
            right: alias,
            ..error
        })
    }

    fn is_about_broken_alias(&mut self, predicate: Predicate) -> bool {
        let program = self.program;
        let PredicateKind::Projection(alias, _) = program.predicate_kind(predicate) else {
            return false;
        };
        self.infer.probe(|infer| {
            let anything = infer.new_var(program.head(alias).sort());
            !infer.may_hold(program.mk_projection(alias, anything))
        })
    }

    /// Makes two types equal, or reports that they are not.
    pub fn demand(&mut self, span: Span, expected: Ty, found: Ty) -> bool {
        let result = self.unify(span, expected, found);
        result.map_err(|error| self.report_mismatch(span, expected, found, error)).is_ok()
    }

    // Looking at types

    /// To be called on what has just been instantiated. Only the eager strategy does anything.
    pub fn normalize<T: Foldable>(&mut self, cause: Cause, value: T) -> T {
        let (value, obligations) = self.infer.normalize(cause, value);
        self.register(obligations);
        value
    }

    pub fn instantiate<T: Foldable>(&mut self, span: Span, value: T, args: &[Term]) -> T {
        self.normalize(Cause::at(span), self.program.instantiate(value, args))
    }

    pub fn normalize_deep<T: Foldable>(&mut self, span: Span, value: T) -> T {
        let (value, obligations) = self.infer.normalize_deep(Cause::at(span), value);
        self.register(obligations);
        value
    }

    /// `ty` with its head resolved and normalized.
    pub fn shallow(&mut self, span: Span, ty: Ty) -> Ty {
        let ty = self.infer.resolve_head(ty);
        if !self.program.head(ty).is_untried() {
            return ty;
        }
        let (ty, obligations) = self.infer.normalize_head(Cause::at(span), ty);
        self.register(obligations);
        self.infer.resolve_head(ty)
    }

    /// Like [`Self::shallow`], but asks the pending obligations if the head is unknown.
    pub fn try_resolve(&mut self, span: Span, ty: Ty) -> Ty {
        let ty = self.shallow(span, ty);
        if !matches!(self.program.head(ty), Head::Infer(..)) {
            return ty;
        }
        self.solve();
        self.shallow(span, ty)
    }

    /// Like [`Self::try_resolve`], where an unknown head is an error.
    pub fn resolve(&mut self, span: Span, ty: Ty) -> Ty {
        let ty = self.try_resolve(span, ty);
        if !self.is_var(ty) {
            return ty;
        }
        self.report_unknown(span, ty.term());
        self.demand(span, ty, Ty::ERROR);
        Ty::ERROR
    }

    pub fn try_kind(&mut self, span: Span, ty: Ty) -> TyKind<'a> {
        self.program.kind(self.try_resolve(span, ty))
    }

    /// Whether a resolved type may still be any type.
    pub fn is_var(&self, ty: Ty) -> bool {
        matches!(self.program.head(ty), Head::Infer(VarKind::Ty, _))
    }

    /// Whether a resolved type is an integer type, if an unknown one.
    pub fn is_integer(&self, ty: Ty) -> bool {
        let head = self.program.head(ty);
        matches!(head, Head::Infer(VarKind::Int, _))
            || matches!(head, Head::Scalar(s) if s.is_integer())
    }

    /// Whether a resolved type is a float type, if an unknown one.
    pub fn is_float(&self, ty: Ty) -> bool {
        let head = self.program.head(ty);
        matches!(head, Head::Infer(VarKind::Float, _))
            || matches!(head, Head::Scalar(s) if s.is_float())
    }

    /// What a resolved `Box` holds.
    pub fn boxed_ty(&self, ty: Ty) -> Option<Ty> {
        let TyKind::Adt(id, [content, ..]) = self.program.kind(ty) else { return None };
        (self.program.lang(Lang::Box) == Some(id.0)).then_some(content.as_ty())
    }

    // Written types

    /// Puts a variable in each hole, the same one each time.
    pub fn fill_holes<T: Foldable>(&mut self, value: T) -> T {
        let mut has_error = false;
        let filled = self.program.replace(value, Flags::TY_INFER | Flags::ERROR, |_, head| {
            has_error |= matches!(head, Head::Error(_));
            let Head::Infer(kind, hole) = head else { return None };
            Some(*self.holes[hole.index()].get_or_insert_with(|| self.infer.new_var(kind)))
        });
        self.is_tainted |= has_error;
        filled
    }

    /// A written type or const in terms of the table, required to be well-formed.
    pub fn written_term(&mut self, span: Span, written: Term) -> Term {
        let term = self.fill_holes(written);
        self.require_well_formed(span, term);
        self.normalize(Cause::at(span), term)
    }

    pub fn require_well_formed(&mut self, span: Span, term: Term) {
        if !self.program.args(term).is_empty() || self.program.has(term, Flags::ALIAS) {
            let well_formed = self.program.mk_well_formed(term);
            self.queue.push(self.infer.obligation(Cause::at(span), well_formed));
        }
    }

    pub fn written_ty(&mut self, written: WrittenTy) -> Ty {
        self.written_term(written.span, written.ty.term()).as_ty()
    }

    pub fn written_args(&mut self, span: Span, args: &[Term]) -> Terms {
        args.iter().map(|&arg| self.written_term(span, arg)).collect()
    }
}

pub(super) fn mismatch(expected: Ty, found: Ty) -> TypeError {
    TypeError { kind: TypeErrorKind::Mismatch, left: expected.term(), right: found.term() }
}
