//! The coercion from a pointer to a sized type to a pointer to a slice or trait object.
//!
//! The shapes of the types decide whether it applies. The bounds that it needs are left as
//! obligations, so that `&x` for a `&dyn Trait` fails with "`X: Trait`" and not with a mismatch.

use lazuli::{
    AdtId, Cause, DynTy, Flags, Head, Lang, Mutability, ParamKind, Predicate, PredicateKind, Span,
    Ty, TyKind, elaborate,
};

use super::inference::Inference;
use super::state::{Adjust, Adjustments};
use crate::typed::{BorrowKind, Coercion};

/// The coercion does not apply.
struct Inapplicable;

type Applied = Result<(), Inapplicable>;

fn applies_if(condition: bool) -> Applied {
    if condition { Ok(()) } else { Err(Inapplicable) }
}

impl Inference<'_> {
    pub fn coerce_unsized(
        &mut self,
        span: Span,
        source: Ty,
        target: Ty,
        reborrow: fn(Mutability) -> BorrowKind,
    ) -> Option<Adjustments> {
        self.attempt(|this| this.unsize_pointer(span, source, target, 0)).ok()?;
        let mut steps = Adjustments::new();
        if let TyKind::Ref(_, referent, _) = self.program.kind(source) {
            steps.push((Adjust::Deref, referent));
            steps.push(match self.program.head(target) {
                Head::RawPtr(to) => (Adjust::RawBorrow(to), self.program.mk_raw_ptr(referent, to)),
                Head::Ref(to) => (Adjust::Borrow(reborrow(to)), self.mk_ref(referent, to)),
                _ => return None,
            });
        }
        steps.push((Adjust::Coerce(Coercion::Unsize), target));
        Some(steps)
    }

    fn relation(&self, lang: Lang, source: Ty, target: Ty) -> Result<Predicate, Inapplicable> {
        let id = self.program.lang_trait(lang).ok_or(Inapplicable)?;
        Ok(self.program.mk_trait(id, &[source.term(), target.term()]))
    }

    fn holds_now(&mut self, lang: Lang, source: Ty, target: Ty) -> Applied {
        let goal = self.relation(lang, source, target)?;
        applies_if(self.infer.evaluate(goal).is_yes())
    }

    /// `source: CoerceUnsized<target>`
    fn unsize_pointer(&mut self, span: Span, source: Ty, target: Ty, depth: usize) -> Applied {
        use TyKind::*;
        let (source, target) = (self.shallow(span, source), self.shallow(span, target));
        match (self.program.kind(source), self.program.kind(target)) {
            (Ref(_, from, had), Ref(_, to, wanted) | RawPtr(to, wanted))
            | (RawPtr(from, had), RawPtr(to, wanted))
                if had >= wanted =>
            {
                self.unsize(span, from, to)
            }
            (Adt(from, [_, ..]), Adt(to, _)) if from == to => {
                applies_if(depth < self.cx.solver.options().recursion_limit)?;
                self.unsize_by_impl(span, source, target, depth)
            }
            (Param(_) | Alias(..), Param(_) | Alias(..) | Adt(..) | Ref(..) | RawPtr(..)) => {
                applies_if(source != target)?;
                self.holds_now(Lang::CoerceUnsized, source, target)
            }
            _ => Err(Inapplicable),
        }
    }

    fn unsize_by_impl(&mut self, span: Span, source: Ty, target: Ty, depth: usize) -> Applied {
        let (program, goal) = (self.program, self.relation(Lang::CoerceUnsized, source, target)?);
        let impls = self.cx.solver.impls_matching(goal.term().as_trait_ref());
        let &[impl_id] = &impls[..] else { return Err(Inapplicable) };
        let args = self.infer.fresh_args(impl_id.0);
        let header = program.instantiate(program[impl_id].trait_ref.ok_or(Inapplicable)?, &args);
        for (&written, given) in program.args(header).iter().zip([source, target]) {
            applies_if(self.unify(span, written.as_ty(), given).is_ok())?;
        }
        for (_, clause) in self.cx.solver.clauses_of(impl_id.0) {
            let predicate = program.instantiate(clause.predicate, &args);
            match program.predicate_kind(predicate) {
                PredicateKind::Trait(id, &[from, to]) => match program.decl(id).lang {
                    Some(Lang::Unsize) => self.unsize(span, from.as_ty(), to.as_ty())?,
                    Some(Lang::CoerceUnsized) => {
                        self.unsize_pointer(span, from.as_ty(), to.as_ty(), depth + 1)?;
                    }
                    _ => self.require(Cause::at(span), predicate),
                },
                _ => self.require(Cause::at(span), predicate),
            }
        }
        Ok(())
    }

    /// `source: Unsize<target>`
    fn unsize(&mut self, span: Span, source: Ty, target: Ty) -> Applied {
        use TyKind::*;
        let (source, target) = (self.shallow(span, source), self.shallow(span, target));
        match (self.program.kind(source), self.program.kind(target)) {
            (_, Infer(..)) | (Error, _) => Err(Inapplicable),
            (Dyn(_), Dyn(_)) => self.holds_now(Lang::Unsize, source, target),
            (Param(_) | Alias(..), _)
                if source != target && self.holds_now(Lang::Unsize, source, target).is_ok() =>
            {
                Ok(())
            }
            (_, Dyn(object)) => {
                applies_if(!self.is_var(source) || self.is_known_sized(source))?;
                self.require_object_bounds(span, source, object);
                Ok(())
            }
            (Array(from, _), Slice(to)) => applies_if(self.unify(span, to, from).is_ok()),
            (Adt(from, _), Adt(to, _)) if from == to => {
                self.unsize_struct(span, from, source, target)
            }
            _ => Err(Inapplicable),
        }
    }

    fn is_known_sized(&mut self, var: Ty) -> bool {
        let sized = self.program.lang_trait(Lang::Sized);
        let bounds = elaborate(self.program, self.pending_bounds(var));
        bounds.into_iter().any(|bound| self.program.trait_id(bound) == sized)
    }

    fn require_object_bounds(&mut self, span: Span, source: Ty, object: DynTy<'_>) {
        // A trait that is not dyn compatible is reported where its `dyn` type is written.
        if object
            .principal(self.program)
            .is_some_and(|(id, _)| !self.cx.solver.dyn_violations(id).is_empty())
        {
            return;
        }
        for bound in object.bounds() {
            self.require(Cause::at(span), self.program.with_self_ty(bound, source));
        }
        self.require_sized(span, source);
    }

    /// The last fields unsize, and the arguments that other fields use are equal.
    fn unsize_struct(&mut self, span: Span, id: AdtId, source: Ty, target: Ty) -> Applied {
        let program = self.program;
        let may_be_unsized = |kind| matches!(kind, ParamKind::Ty { maybe_unsized: true, .. });
        applies_if(program.params(id).any(|param| may_be_unsized(param.kind)))?;
        let tail = program[id].tail().ok_or(Inapplicable)?.ty;
        applies_if(program.has(tail, Flags::TY_PARAM))?;
        let (from, to) = (program.args(source), program.args(target));
        let mut others = program[id].fields().rev().skip(1);
        let others = program.mk_tuple(others.by_ref().map(|field| field.ty));
        let mut merged = lazuli::Terms::from(from);
        for (index, param) in program.identity_args(id).into_iter().enumerate() {
            if program.contains(tail, param) && !program.contains(others, param) {
                merged[index] = to[index];
            }
        }
        applies_if(self.unify(span, target, program.mk_adt(id, &merged)).is_ok())?;
        let (from, to) = (self.instantiate(span, tail, from), self.instantiate(span, tail, to));
        self.unsize(span, from, to)
    }

    /// The type that decides whether `ty` is sized: its last field's last field.
    pub fn tail_of(&mut self, span: Span, mut ty: Ty) -> Ty {
        for _ in 0..self.cx.solver.options().recursion_limit {
            ty = self.shallow(span, ty);
            let last = match self.program.kind(ty) {
                TyKind::Tuple(fields) => fields.iter().next_back(),
                TyKind::Adt(id, args) => {
                    self.program[id].tail().map(|field| self.program.instantiate(field.ty, args))
                }
                _ => None,
            };
            let Some(last) = last else { break };
            ty = last;
        }
        ty
    }
}
