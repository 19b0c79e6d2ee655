//! Following a type through references, boxes and `Deref` impls.

use lazuli::{AliasId, Cause, Head, Lang, Obligation, Span, Ty, TyKind};

use super::inference::Inference;
use super::state::{Adjust, Adjustments};

/// A walk through the types that a value dereferences to.
pub(super) struct Autoderef {
    /// The type that it has reached, with its head resolved.
    pub ty: Ty,
    pub steps: Adjustments,
    /// What the steps need, each with how many steps come before its own.
    obligations: Vec<(usize, Obligation)>,
    span: Span,
}

impl Inference<'_> {
    pub fn autoderef(&mut self, span: Span, ty: Ty) -> Autoderef {
        let ty = self.try_resolve(span, ty);
        Autoderef { ty, steps: Adjustments::new(), obligations: Vec::new(), span }
    }

    /// Takes one more step, if there is one. It never goes through a raw pointer.
    pub fn advance(&mut self, walk: &mut Autoderef) -> bool {
        if walk.steps.len() > self.cx.solver.options().recursion_limit {
            let message = "reached the recursion limit while auto-dereferencing `{}`";
            self.type_error("E0055", walk.span, walk.ty, message);
            return false;
        }
        let builtin = match self.program.kind(walk.ty) {
            TyKind::Ref(_, referent, _) => Some(referent),
            _ => self.boxed_ty(walk.ty),
        };
        let (step, target) = match builtin {
            Some(target) => (Adjust::Deref, target),
            None => match self.deref_target(walk.ty) {
                Some(target) => (Adjust::OverloadedDeref, target),
                None => return false,
            },
        };
        let (target, obligations) = self.infer.normalize_head(Cause::at(walk.span), target);
        walk.obligations.extend(obligations.into_iter().map(|needed| (walk.steps.len(), needed)));
        walk.ty = self.try_resolve(walk.span, target);
        walk.steps.push((step, walk.ty));
        true
    }

    /// `<ty as Deref>::Target`, unless `ty` cannot implement `Deref`.
    fn deref_target(&mut self, ty: Ty) -> Option<Ty> {
        if matches!(self.program.head(ty), Head::Infer(..) | Head::Error(_)) {
            return None;
        }
        let target = AliasId(self.program.lang(Lang::DerefTarget)?);
        let bound = self.cx.lang_bound(ty, Lang::Deref)?;
        self.infer.may_hold(bound).then(|| self.program.mk_alias(target, &[ty.term()]))
    }

    /// Commits to the first `count` steps of a walk.
    pub fn take_steps(&mut self, mut walk: Autoderef, count: usize) -> Adjustments {
        let needed = walk.obligations.into_iter().filter(|&(before, _)| before < count);
        self.register(needed.map(|(_, obligation)| obligation));
        walk.steps.truncate(count);
        walk.steps
    }

    /// Commits to all the steps of a walk.
    pub fn finish_walk(&mut self, walk: Autoderef) -> Adjustments {
        self.take_steps(walk, usize::MAX)
    }
}
