//! Impls that must apply to every instance of their type: `Drop`, and negative impls of auto traits.

use itertools::Itertools;
use lazuli::{Head, ImplId, TyKind};
use lazuli_hir::Diagnostic;

use super::prover::Prover;
use crate::context::Cx;

/// The impl, of the trait with this name, applies to every well-formed instance of its ADT.
pub(super) fn check(cx: Cx<'_>, id: ImplId, name: &str, out: &mut Vec<Diagnostic>) {
    let TyKind::Adt(adt, args) = cx.program.kind(cx.program[id].self_ty) else { return };
    let program = cx.program;
    let special = args.iter().find(|&&arg| !matches!(program.head(arg), Head::Param(..)));
    if let Some(&arg) = special.or_else(|| args.iter().duplicates().next()) {
        let error = Diagnostic::error(cx.span(id), format!("`{name}` impls cannot be specialized"))
            .code("E0366")
            .note(format!("`{}` is not a parameter that occurs just once", cx.show(id.0, arg)))
            .secondary(cx.span(adt), "use the same parameters as this definition");
        return out.push(error);
    }
    let declared = cx.solver.clauses_of(adt.0).into_iter();
    let env =
        cx.solver.env(declared.map(|(_, clause)| program.instantiate(clause.predicate, args)));
    let mut prover = Prover::assuming(cx, id.0, env, Vec::new());
    // A parameter that only a binding determines stands for whatever the ADT's clauses give.
    let mut impl_args = program.identity_args(id);
    for arg in impl_args.iter_mut().filter(|arg| !args.contains(arg)) {
        *arg = prover.infer.new_var(program.head(*arg).sort());
    }
    for clause in &program.decl(id).clauses {
        prover.require_as(
            program.instantiate(clause.predicate, &impl_args),
            clause.span,
            move |error| {
                let bound = cx.show(id.0, clause.predicate);
                Diagnostic::error(
                    error.span(),
                    format!(
                        "the `{name}` impl requires `{bound}`, but the type that it is for does not"
                    ),
                )
                .code("E0367")
                .secondary(cx.span(adt), "the definition must have the same bound")
            },
        );
    }
    out.extend(prover.finish());
}
