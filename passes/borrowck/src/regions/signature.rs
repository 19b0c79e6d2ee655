//! The types of a body's parameters and result, as its callers see them.

use lazuli::{AliasDecl, AliasId, DeclKind, Flags, Head, Span, Term, Ty, TyKind};

use super::constraints::{Category, Cause, Constraints, Hidden};
use super::origins::{Scope, Typed};
use super::rule::Rule;
use crate::bir::ClosureInfo;

pub struct Signature {
    /// A closure's hidden parameter.
    pub env: Option<Typed>,
    pub inputs: Vec<Typed>,
    pub output: Typed,
}

impl Constraints<'_> {
    /// `result` is where the value is made that defines the opaque types.
    pub fn item_signature(&mut self, hidden_types: &[(AliasId, Ty)], result: Span) -> Signature {
        let decl = self.program.decl(self.types.owner);
        let (inputs, output) = match decl.kind {
            DeclKind::Fn(ref sig) => (&sig.inputs[..], sig.output),
            DeclKind::Static(ty, _) | DeclKind::Alias(AliasDecl { const_ty: Some(ty), .. }) => {
                (&[][..], ty)
            }
            _ => (&[][..], Ty::ERROR),
        };
        let cause = Cause::everywhere(decl.span, Category::Signature);
        let inputs = inputs.iter().map(|&ty| self.normalized(ty.term(), cause)).collect();
        let revealed = self.reveal(output.term(), hidden_types, result);
        let mut output = self.normalized(revealed, cause);
        if !hidden_types.is_empty() && self.program.has(revealed, Flags::UNTRIED) {
            let revealed = self.reveal(self.origins.term(&output), hidden_types, result);
            output = self.origins.lift(revealed);
        }
        Signature { env: None, inputs, output }
    }

    pub fn normalized(&mut self, term: Term, cause: Cause) -> Typed {
        let typed = self.origins.lift(term);
        self.normalize(typed, cause)
    }

    /// Replaces each opaque type that the body defines with its hidden type, which gets origins
    /// of its own and must meet the bounds.
    fn reveal(&mut self, term: Term, hidden_types: &[(AliasId, Ty)], span: Span) -> Term {
        let program = self.program;
        program.replace(term, Flags::ALIAS, |opaque, head| {
            if let Some(default) = self.types.cx.default_opaque(self.types.owner, opaque) {
                return Some(self.reveal(default, hidden_types, span));
            }
            let &(id, general) = hidden_types.iter().find(|it| head.def() == Some(it.0.0))?;
            if program.has_escaping_vars(opaque) {
                return None;
            }
            let (args, opaque) = (program.args(opaque), program.unnormalize(opaque));
            if let Some(known) = self.hidden.iter().find(|known| known.opaque == opaque) {
                return Some(self.origins.term(&known.ty));
            }
            let ty = self.origins.fresh_for(self.types.shape(program.instantiate(general, args)));
            let revealed = self.origins.term(&ty);
            self.hidden.push(Hidden { opaque, ty, span });
            for bound in &program[id].bounds {
                let bound = program.instantiate(bound.predicate.term(), args);
                let bound = self.reveal(bound, hidden_types, span);
                let bound = self.origins.lift(bound);
                self.apply(Rule::Holds, &bound, Cause::everywhere(span, Category::Clause));
            }
            Some(revealed)
        })
    }

    /// The slots of the closure's type are the first origins after the named ones.
    pub fn closure_signature(&mut self, closure: &ClosureInfo, env_shape: Ty) -> Signature {
        let (program, origins) = (self.program, &mut self.origins);
        let own = Typed::of(program, closure.ty, |_| origins.fresh_universal(Scope::Outer));
        let mut per_call = || {
            let origin = origins.fresh_universal(Scope::Call);
            origins.region(origin)
        };
        let own = own.term(program, |origin| crate::types::slot_region(program, origin.index()));
        let env = match program.head(env_shape) {
            Head::Ref(mutability) => program.mk_ref(per_call(), own.as_ty(), mutability),
            _ => own.as_ty(),
        };
        let (inputs, mut output) = match program.kind(own.as_ty()) {
            TyKind::Closure(ty) => (program.open_sig(ty.sig, |_, _| per_call().term()))
                .map_or((Vec::new(), Ty::ERROR), |sig| (sig.inputs, sig.output)),
            _ => (Vec::new(), own.as_ty()),
        };
        if let TyKind::Coroutine(future) = program.kind(output)
            && (closure.is_async || output.term() == own)
        {
            output = future.output;
        }
        origins.assumed = inputs.iter().copied().chain([env, output]).collect();
        let cause = Cause::everywhere(self.types.cx.span(closure.id), Category::Signature);
        let mut normalized = |ty: Ty| self.normalized(ty.term(), cause);
        let (env, output) = (Some(normalized(env)), normalized(output));
        let signature =
            Signature { env, inputs: inputs.into_iter().map(normalized).collect(), output };
        if let Some(written) = closure.written_sig {
            self.check_written_signature(&signature, written, cause);
        }
        signature
    }

    fn check_written_signature(&mut self, signature: &Signature, written: Ty, cause: Cause) {
        let written = self.program.open_args(written, |_, _| lazuli::Region::ERASED.term());
        for (typed, written) in signature.inputs.iter().chain([&signature.output]).zip(written) {
            self.annotate(typed, written, cause);
        }
    }

    /// Requires a type to be what is written.
    pub fn annotate(&mut self, typed: &Typed, written: Term, cause: Cause) {
        let can_matter = Flags::FREE_REGION | Flags::PARAM | Flags::ALIAS;
        let is_hole = matches!(self.program.head(written), Head::Infer(..));
        if !is_hole
            && (self.program.has(written, can_matter) || self.program.has(typed.shape, can_matter))
        {
            self.apply(Rule::Written(written), typed, cause);
        }
    }
}
