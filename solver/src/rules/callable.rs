//! The `Fn` and `AsyncFn` traits of functions and closures.

use lazuli_ir::*;

use super::candidate::*;
use crate::answer::{Certainty, NoSolution, require};
use crate::infer::Infer;
use crate::obligation::Origin;

impl<'s> Infer<'s> {
    /// `F: Fn(A) -> R`
    pub(super) fn callable(&mut self, goal: Goal<'s>) -> Matched {
        let (certainty, output) = self.call(goal)?;
        Ok(Match { certainty, value: goal.alias.map(|_| output.term()), args: Terms::new() })
    }

    /// `F: AsyncFn(A) -> R`, where calling `F` gives a future of `R`.
    pub(super) fn async_callable(&mut self, goal: Goal<'s>) -> Matched {
        let program = self.program;
        let (certainty, future) = self.call(goal)?;
        self.emit_lang_bound(Lang::Future, &[future.term()]);
        let value = goal.alias.map(|(id, _)| {
            match (program.decl(id).lang, program.lang(Lang::FutureOutput)) {
                (Some(Lang::AsyncFnOnceOutput), Some(output)) => {
                    program.mk_alias(AliasId(output), &[future.term()])
                }
                _ => future,
            }
        });
        Ok(Match { certainty, value: value.map(Ty::term), args: Terms::new() })
    }

    /// Matches the self type's signature against the goal's arguments, and gives its output.
    fn call(&mut self, goal: Goal<'s>) -> Result<(Certainty, Ty), NoSolution> {
        let program = self.program;
        let (fn_ptr, certainty) = match program.kind(goal.self_ty()) {
            TyKind::FnDef(id, args) => (program.fn_sig(id, args), Certainty::Yes),
            TyKind::Closure(closure) => {
                (closure.sig, self.allows_call(closure.kind, goal.trait_id)?)
            }
            _ => (goal.self_ty(), Certainty::Yes),
        };
        let sig = self
            .open_sig_fresh(fn_ptr)
            .filter(|sig| sig.header == FnHeader::default())
            .ok_or(NoSolution)?;
        self.unify(*goal.args.get(1).ok_or(NoSolution)?, program.mk_tuple(sig.inputs))?;
        self.emit_lang_bound(Lang::Sized, &[sig.output.term()]);
        Ok((certainty, sig.output))
    }

    /// Every closure can be called once. The other ways wait until its kind is known.
    fn allows_call(&self, kind: Ty, trait_id: TraitId) -> Result<Certainty, NoSolution> {
        let wanted = match self.program.decl(trait_id).lang {
            Some(Lang::Fn | Lang::AsyncFn) => ClosureKind::Fn,
            Some(Lang::FnMut | Lang::AsyncFnMut) => ClosureKind::FnMut,
            _ => return Ok(Certainty::Yes),
        };
        match self.program.kind(kind) {
            TyKind::ClosureKind(kind) => require(kind <= wanted).map(|()| Certainty::Yes),
            _ => Ok(Certainty::AMBIGUOUS),
        }
    }

    /// Emits a goal of a trait that the language knows, if the program has that trait.
    pub(super) fn emit_lang_bound(&mut self, lang: Lang, args: &[Term]) {
        if let Some(id) = self.program.lang_trait(lang) {
            self.emit(self.program.mk_trait(id, args), Origin::Condition);
        }
    }
}
