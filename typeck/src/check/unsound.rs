//! Warnings for what rustc accepts though it is known to be unsound.

use lazuli::{Answer, DefId, Flags, Head, Predicate, Ty, TyKind};
use lazuli_hir::Diagnostic;

use crate::context::Cx;

/// A trait object is taken to implement its trait even if a binding breaks a bound that the trait
/// puts on a supertrait's associated type: `dyn Exact<Num = f32>` with `trait Exact: Measure<Num: Eq>`.
pub(super) fn check_objects(cx: Cx<'_>, def: DefId, out: &mut Vec<Diagnostic>) {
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
