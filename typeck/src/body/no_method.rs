//! Saying why a type has no method of some name.

use lazuli::{Head, Policy, Scalar, TraitId, Ty};
use lazuli_hir::Diagnostic;
use lazuli_hir::body::Segment;

use super::inference::Inference;
use super::probe::{Mode, ProbeError};

impl Inference<'_> {
    pub fn report_no_item(
        &mut self,
        error: ProbeError,
        steps: &[Ty],
        segment: &Segment,
        mode: Mode,
    ) {
        if steps.iter().any(|&ty| {
            self.program.head(ty) == Head::Dyn && self.incompatible_trait_in(ty.term()).is_some()
        }) {
            self.taint();
            return;
        }
        let Segment { name, span, .. } = segment;
        let what = if mode == Mode::Method { "method" } else { "associated item" };
        let shown = self.show(steps[0]);
        let diagnostic = match error {
            ProbeError::Private => {
                Diagnostic::error(*span, format!("{what} `{name}` is private")).code("E0624")
            }
            ProbeError::Ambiguous(candidates) => {
                let error =
                    Diagnostic::error(*span, "multiple applicable items in scope").code("E0034");
                candidates.into_iter().fold(error, |error, candidate| {
                    error.note(format!("a candidate is `{}`", self.cx.hir.def_path(candidate.item)))
                })
            }
            ProbeError::NotFound if self.is_method_of_some_number(steps[0], segment) => {
                let message =
                    format!("can't call {what} `{name}` on ambiguous numeric type `{shown}`");
                Diagnostic::error(*span, message).code("E0689").help("give the number a type")
            }
            ProbeError::NotFound => {
                let message =
                    format!("no {what} named `{name}` found for `{shown}` in the current scope");
                self.suggest_traits(Diagnostic::error(*span, message).code("E0599"), steps, segment)
            }
        };
        self.report(diagnostic);
    }

    fn is_method_of_some_number(&mut self, ty: Ty, segment: &Segment) -> bool {
        let hir = self.cx.hir;
        let has_it = |scalar| {
            let impls = hir.inherent_impls(Ty::scalar(scalar));
            impls.into_iter().any(|id| hir.member(id, &segment.name, false).is_some())
        };
        matches!(self.program.head(ty), Head::Infer(..))
            && !self.is_var(ty)
            && (!hir.traits_with_item(&segment.name).is_empty()
                || [Scalar::I32, Scalar::U32, Scalar::F64].into_iter().any(has_it))
    }

    fn suggest_traits(
        &mut self,
        mut error: Diagnostic,
        steps: &[Ty],
        segment: &Segment,
    ) -> Diagnostic {
        let (hir, name) = (self.cx.hir, &segment.name);
        for id in hir.traits_with_item(name) {
            let path = hir.def_path(id.0);
            if segment.traits.contains(&id) {
                error = error
                    .note(format!("`{path}` has `{name}`, but the type does not meet its bounds"));
            } else if self.is_visible(hir.item(id).visibility)
                && steps.iter().any(|&ty| self.has_impl_for(id, ty))
            {
                error = error
                    .help(format!("trait `{path}` has `{name}` but is not in scope; import it"));
            }
        }
        error
    }

    /// Whether an impl's header fits `ty`. This looks at every loaded trait, so it must not run the
    /// solver: an impl's bounds could need the hidden type of an opaque type whose own body needs
    /// this one's, and a suggestion would become a cycle.
    fn has_impl_for(&mut self, id: TraitId, ty: Ty) -> bool {
        let program = self.program;
        program.impls_of(id).into_iter().any(|entry| {
            entry.self_key.is_none_or(|key| key == program.head(ty))
                && self.infer.probe(|infer| {
                    let header = program
                        .instantiate(program[entry.id].self_ty, &infer.fresh_args(entry.id.0));
                    infer.can_eq(Policy::NoObligations, header, ty)
                })
        })
    }
}
