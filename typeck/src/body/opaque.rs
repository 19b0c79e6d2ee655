//! Inferring the hidden types of the opaque types that a body defines.

use lazuli::{
    AliasId, AliasKind, Cause, DefId, Flags, Foldable, Head, Sort, Span, Term, Ty, TyKind,
};
use lazuli_hir::{Diagnostic, Hir};

use super::inference::Inference;
use super::state::OpaqueUse;

/// The opaque types whose defining scope is the body of `owner`.
pub(super) fn defined_by(hir: &Hir, owner: DefId) -> impl Iterator<Item = AliasId> + Clone {
    let item = hir.item(owner);
    let is_opaque = |&id: &AliasId| matches!(hir.program[id].kind, AliasKind::Opaque { .. });
    item.opaques.iter().chain(&item.defines).copied().filter(is_opaque)
}

impl Inference<'_> {
    /// Replaces each opaque type that this body defines with the variable for its hidden type.
    pub fn reveal<T: Foldable>(&mut self, span: Span, value: T) -> T {
        let (program, defined) = (self.program, defined_by(self.cx.hir, self.body.owner));
        program.replace(value, Flags::ALIAS, |term, head| {
            let Head::Alias(_, id, _) = head else { return None };
            if let Some(default) = self.cx.default_opaque(self.body.owner, term) {
                return Some(self.reveal(span, default));
            }
            let is_own = defined.clone().any(|own| own == id) && !program.has_escaping_vars(term);
            is_own.then(|| self.hidden_var(span, term.as_ty()).term())
        })
    }

    fn hidden_var(&mut self, span: Span, opaque: Ty) -> Ty {
        let key = |this: &mut Self, ty| {
            this.program.erase_regions(this.program.unnormalize(this.infer.resolve(ty)))
        };
        let wanted = key(self, opaque);
        for index in 0..self.opaque_uses.len() {
            if key(self, self.opaque_uses[index].opaque) == wanted {
                return self.opaque_uses[index].hidden;
            }
        }
        let hidden = self.infer.new_ty_var();
        self.opaque_uses.push(OpaqueUse { opaque, hidden, span });
        self.require_opaque_bounds(opaque);
        hidden
    }

    fn require_opaque_bounds(&mut self, opaque: Ty) {
        let TyKind::Alias(id, args, _) = self.program.kind(opaque) else { return };
        let span = self.program.decl(id).span;
        for bound in &self.program[id].bounds {
            let bound = self.reveal(span, self.program.instantiate(bound.predicate, args));
            self.require(Cause::at(span), bound);
        }
    }

    /// Takes in the hidden types that were found where an opaque type met another type, as the
    /// result of a recursive call does.
    pub fn collect_hidden_types(&mut self) {
        for _ in 0..self.cx.solver.options().recursion_limit {
            self.solve();
            let found = self.infer.take_hidden_types();
            if found.is_empty() {
                return;
            }
            for found in found {
                let (span, var) =
                    (found.cause.span, self.hidden_var(found.cause.span, found.opaque));
                if self.is_own_opaque(var) {
                    // It was equated with itself first, so start over with what it really hides.
                    self.opaque_uses
                        .iter_mut()
                        .filter(|used| used.hidden == var)
                        .for_each(|used| used.hidden = found.hidden);
                    self.require_opaque_bounds(found.opaque);
                } else {
                    self.demand(span, var, found.hidden);
                }
            }
        }
    }

    /// Whether `hidden`, the variable of an opaque type, stands for that very type.
    fn is_own_opaque(&mut self, hidden: Ty) -> bool {
        let def = self.program.head(self.infer.resolve_head(hidden)).def();
        self.opaque_uses
            .iter()
            .any(|used| used.hidden == hidden && self.program.head(used.opaque).def() == def)
    }

    /// Records each hidden type in terms of its opaque type's own parameters. `finish` resolves a type.
    pub fn record_hidden_types(&mut self, mut finish: impl FnMut(&mut Self, Span, Ty) -> Ty) {
        let program = self.program;
        let mut others = Vec::new();
        for OpaqueUse { opaque, hidden, span } in std::mem::take(&mut self.opaque_uses) {
            let (opaque, hidden) = (finish(self, span, opaque), finish(self, span, hidden));
            let TyKind::Alias(id, args, _) = program.kind(opaque) else { continue };
            if hidden == opaque {
                continue;
            }
            match self.generalize_hidden(args, hidden, span) {
                Some(general) if self.typed.hidden_types.iter().all(|known| known.0 != id) => {
                    self.typed.hidden_types.push((id, general));
                }
                _ => others.push((id, args, hidden, span)),
            }
        }
        for (id, args, hidden, span) in others {
            match self.typed.hidden_types.iter().find(|known| known.0 == id) {
                Some(&(_, general)) => {
                    _ = self.demand(span, program.instantiate(general, args), hidden)
                }
                None => {
                    let error = Diagnostic::error(
                        span,
                        "an opaque type is defined only by a use with distinct generic parameters",
                    );
                    let is_concrete =
                        |&arg: &Term| !matches!(program.head(arg), Head::Param(..) | Head::Erased);
                    self.report(if args.iter().any(is_concrete) {
                        error.code("E0792")
                    } else {
                        error
                    });
                }
            }
        }
        for id in defined_by(self.cx.hir, self.body.owner) {
            if !self.is_tainted && self.typed.hidden_types.iter().all(|known| known.0 != id) {
                self.leave_unconstrained(id);
            }
        }
    }

    /// Deals with an opaque type that this body may define but says nothing about.
    fn leave_unconstrained(&mut self, id: AliasId) {
        let (cx, owner) = (self.cx, self.body.owner);
        if cx.hir.ancestors(id.0).any(|outer| outer == owner) {
            // The function only calls itself.
            self.typed.hidden_types.push((id, Ty::UNIT));
        } else if !cx.hir.written(owner).value.contains(cx.span(id)) {
            let error = Diagnostic::error(
                cx.hir.written(owner).name,
                "this item does not constrain an opaque type that it defines",
            );
            self.report(error.secondary(cx.span(id), "the opaque type"));
        }
    }

    /// `hidden` with each of `args` replaced by its position, if those are distinct parameters.
    fn generalize_hidden(&mut self, args: &[Term], hidden: Ty, span: Span) -> Option<Ty> {
        let program = self.program;
        let is_distinct_param = |(index, &arg): (usize, &Term)| match program.head(arg) {
            Head::Param(..) => !args[..index].contains(&arg),
            head => head.sort() == Sort::Region,
        };
        if !args.iter().enumerate().all(is_distinct_param) {
            return None;
        }
        let mut has_stray = false;
        let general = program.replace(hidden, Flags::TY_PARAM, |term, head| {
            let Head::Param(sort, _) = head else { return None };
            let position = args.iter().position(|&arg| arg == term);
            has_stray |= position.is_none();
            Some(position.map_or(term, |index| program.mk_param(sort, index)))
        });
        if has_stray {
            self.report(Diagnostic::error(
                span,
                "the hidden type uses a parameter that the opaque type does not have",
            ));
        }
        Some(general)
    }
}
