//! Adding implicit steps to the typed tree, and making places mutable.

use lazuli::{Cause, FnId, Mutability, Region, Span, Term, TraitId, Ty, TyKind};
use lazuli_hir::ItemKind;

use super::inference::Inference;
use super::state::Adjust;
use crate::typed::{BorrowKind, CallSource, Expr, ExprId, ExprKind};

impl BorrowKind {
    /// The kind of a borrow that is written, or is not for a call.
    pub(super) fn plain(mutability: Mutability) -> BorrowKind {
        if mutability == Mutability::Mut { BorrowKind::Mut } else { BorrowKind::Shared }
    }

    /// The kind of an implicit borrow for a call.
    pub(super) fn for_call(mutability: Mutability) -> BorrowKind {
        if mutability == Mutability::Mut { BorrowKind::TwoPhase } else { BorrowKind::Shared }
    }
}

impl Inference<'_> {
    pub fn mk_ref(&self, referent: Ty, mutability: Mutability) -> Ty {
        self.program.mk_ref(Region::ERASED, referent, mutability)
    }

    pub fn ty_of(&self, expr: ExprId) -> Ty {
        self.typed.exprs[expr].ty
    }

    pub fn add_expr(&mut self, kind: ExprKind, ty: Ty, span: Span) -> ExprId {
        self.typed.exprs.push(Expr { kind, ty, span })
    }

    /// Puts a node around `expr`. The new node takes the id, so that its parent need not change.
    pub fn wrap(&mut self, expr: ExprId, ty: Ty, make: impl FnOnce(ExprId) -> ExprKind) {
        let outer = Expr { kind: make(self.typed.exprs.next_idx()), ty, span: self.span(expr) };
        let inner = std::mem::replace(&mut self.typed.exprs[expr], outer);
        self.typed.exprs.push(inner);
    }

    /// The trait with this `#[lang]` name, and its first method.
    pub fn lang_method(&self, name: &str) -> Option<(TraitId, FnId)> {
        let id = self.cx.hir.lang_item(name)?;
        let mut members = self.cx.hir.item(id).members.iter();
        let method = members.find(|member| member.kind == ItemKind::AssocFn)?;
        Some((TraitId(id), FnId(method.def)))
    }

    pub fn add_fn(&mut self, method: FnId, args: &[Term], span: Span) -> ExprId {
        self.add_expr(ExprKind::Fn(None), self.program.mk_fn_def(method, args), span)
    }

    pub fn adjust(&mut self, expr: ExprId, adjustments: &[(Adjust, Ty)]) {
        for &(step, ty) in adjustments {
            match step {
                Adjust::Deref => self.wrap(expr, ty, ExprKind::Deref),
                Adjust::OverloadedDeref => self.call_deref(expr, ty),
                Adjust::Borrow(kind) => {
                    if kind != BorrowKind::Shared {
                        self.make_mutable(expr);
                    }
                    self.wrap(expr, ty, |place| ExprKind::Borrow {
                        kind,
                        place,
                        is_implicit: true,
                    });
                }
                Adjust::RawBorrow(mutability) => {
                    self.wrap(expr, ty, |place| ExprKind::RawBorrow(mutability, place));
                }
                Adjust::Coerce(how) => self.wrap(expr, ty, |inner| ExprKind::Coerce(how, inner)),
            }
        }
    }

    pub fn autoref(&mut self, expr: ExprId, kind: BorrowKind) {
        let mutability = if kind == BorrowKind::Shared { Mutability::Not } else { Mutability::Mut };
        self.adjust(expr, &[(Adjust::Borrow(kind), self.mk_ref(self.ty_of(expr), mutability))]);
    }

    /// Turns `expr` into `*Deref::deref(&expr)`.
    fn call_deref(&mut self, expr: ExprId, target: Ty) {
        let Some((_, method)) = self.lang_method("deref") else { return };
        let callee = self.add_fn(method, &[self.ty_of(expr).term()], self.span(expr));
        self.autoref(expr, BorrowKind::Shared);
        let call = |arg| ExprKind::Call { callee, args: vec![arg], source: CallSource::Deref };
        self.wrap(expr, self.mk_ref(target, Mutability::Not), call);
        self.wrap(expr, target, ExprKind::Deref);
    }

    /// Makes the overloaded operators in a place use `DerefMut` and `IndexMut`. Where a type has
    /// neither, the borrow checker will object.
    pub fn make_mutable(&mut self, mut place: ExprId) {
        loop {
            place = match self.typed.exprs[place].kind {
                ExprKind::Field(base, _) | ExprKind::Index { base, .. } => base,
                ExprKind::Deref(pointer) => match self.program.kind(self.ty_of(pointer)) {
                    TyKind::RawPtr(..) => return,
                    _ => self.make_call_mutable(pointer, self.ty_of(place)).unwrap_or(pointer),
                },
                _ => return,
            };
        }
    }

    /// If `call` is an overloaded place operator, switches it and returns the place that it is on.
    fn make_call_mutable(&mut self, call: ExprId, target: Ty) -> Option<ExprId> {
        let ExprKind::Call { callee, ref args, source } = self.typed.exprs[call].kind else {
            return None;
        };
        let (trait_id, method) = match source {
            CallSource::Deref => self.lang_method("deref_mut")?,
            CallSource::Index => self.lang_method("index_mut")?,
            _ => return None,
        };
        let receiver = args[0];
        let ExprKind::Borrow { place, .. } = self.typed.exprs[receiver].kind else { return None };
        let trait_args = self.program.args(self.ty_of(callee));
        let bound = self.program.mk_trait(trait_id, trait_args);
        if self.infer.may_hold(bound) {
            self.require(Cause::at(self.span(call)), bound);
            self.typed.exprs[callee].ty = self.program.mk_fn_def(method, trait_args);
            self.typed.exprs[call].ty = self.mk_ref(target, Mutability::Mut);
            self.typed.exprs[receiver] = Expr {
                kind: ExprKind::Borrow { kind: BorrowKind::Mut, place, is_implicit: true },
                ty: self.mk_ref(self.ty_of(place), Mutability::Mut),
                span: self.span(receiver),
            };
        }
        Some(place)
    }
}
