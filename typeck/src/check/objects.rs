//! The rules for `dyn` types that go beyond their well-formedness.

use itertools::Itertools;
use lazuli::{Answer, DefId, DynViolationKind, Flags, Head, Predicate, Ty, TyKind};
use lazuli_hir::Diagnostic;

use crate::context::Cx;
use crate::report;

/// A type alias is not checked, nor a bound's argument under a binder. But a trait with `Self` in its
/// bounds has no `dyn` type at all.
pub(super) fn check_self_references(cx: Cx<'_>, def: DefId, out: &mut Vec<Diagnostic>) {
    let objects =
        cx.hir.written(def).terms.iter().filter(|it| cx.program.head(it.term) == Head::Dyn);
    // Parentheses give a type a second place.
    for written in objects.dedup_by(|a, b| a.term == b.term && b.span.contains(a.span)) {
        if let TyKind::Dyn(object) = cx.program.kind(written.term.as_ty())
            && let Some((id, principal)) = object.principal(cx.program)
            && cx
                .solver
                .dyn_violations(id)
                .iter()
                .any(|it| it.kind == DynViolationKind::SelfInBound)
            && lazuli::elaborate(cx.program, [principal])
                .iter()
                .any(|&it| has_self_argument(cx, it))
        {
            out.push(report::not_dyn_compatible(cx, id, written.span));
        }
    }
}

fn has_self_argument(cx: Cx<'_>, bound: Predicate) -> bool {
    let args = cx.program.args(cx.program.skip_binder(bound));
    cx.program.trait_id(bound).is_some()
        && args[1..].iter().any(|&arg| cx.program.contains(arg, Ty::DYN_SELF))
}

/// A trait object is taken to implement its trait even if a binding breaks a bound that the trait
/// puts on a supertrait's associated type: `dyn Exact<Num = f32>` with `trait Exact: Measure<Num: Eq>`.
pub(super) fn check_bindings(cx: Cx<'_>, def: DefId, out: &mut Vec<Diagnostic>) {
    for written in &cx.hir.written(def).terms {
        if cx.program.head(written.term) == Head::Dyn
            && !cx.program.has(written.term, Flags::PLACEHOLDER | Flags::ERROR)
            && let Some(bound) = broken_bound(cx, def, written.term.as_ty())
        {
            let [object, bound] = cx.show_pair(def, written.term, bound.term());
            let warning = Diagnostic::warning(
                written.span,
                format!("`{object}` does not meet the bounds of its own trait"),
            )
            .label(format!("`{bound}` does not hold"))
            .note("rustc accepts this, but generic code may rely on the bound, so it is unsound");
            out.push(warning);
        }
    }
}

fn broken_bound(cx: Cx<'_>, def: DefId, object: Ty) -> Option<Predicate> {
    let program = cx.program;
    let TyKind::Dyn(bounds) = program.kind(object) else { return None };
    bounds.bindings(program).next()?;
    let (id, principal) = bounds.principal(program)?;
    let is_on_projection = |&clause: &Predicate| {
        let subject = program.self_ty(clause).filter(|_| program.trait_id(clause).is_some());
        subject.is_some_and(|ty| matches!(program.head(ty), Head::Alias(..)))
    };
    let implied = lazuli::elaborate(program, [program.with_self_ty(principal, object)]);
    let mut on_projections = implied.into_iter().filter(is_on_projection);
    let broken = on_projections
        .find(|&clause| cx.solver.prove(cx.solver.env_of(def), clause) == Answer::No)?;
    let shown = cx.solver.normalize(cx.solver.env_of(def), broken).unwrap_or(broken);
    cx.solver.dyn_violations(id).is_empty().then_some(shown)
}
