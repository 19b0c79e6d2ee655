//! Associated types and consts, type aliases, consts and statics.

use lazuli::{AliasId, AliasKind, ClauseRole, Flags, Head, Mutability, Term, TraitId, Ty};
use lazuli_hir::{Attrs, Diagnostic, ItemKind};

use super::prover::Prover;
use crate::report::words::Words;

/// The type or value is well-formed, and a default meets its own bounds.
pub(super) fn check(prover: &mut Prover<'_>, id: AliasId, out: &mut Vec<Diagnostic>) {
    let (cx, alias) = (prover.cx, &prover.cx.program[id]);
    let (item, span) = (cx.hir.item(id), cx.hir.written(id).ty);
    let is_in_trait = matches!(alias.kind, AliasKind::Projection(_));
    if let Some(ty) = alias.const_ty {
        let ty = prover.well_formed(ty, span);
        if !is_in_trait || item.attrs.contains(Attrs::HAS_DEFAULT) {
            prover.require_sized(ty, span, "a constant must have a known size");
        }
        return;
    }
    check_declared_bounds(prover, id);
    let Some(value) = alias.value else { return };
    prover.well_formed(value, span);
    if is_in_trait {
        require_bounds(prover, id, &cx.program.identity_args(id), value, span);
    } else if item.kind == ItemKind::AssocType && !cx.has_feature("inherent_associated_types") {
        let parent = item.parent.map(|parent| &cx.program[lazuli::ImplId(parent)]);
        if parent.is_some_and(|header| header.trait_ref.is_none() && !cx.has_error(header.self_ty))
        {
            out.push(
                Diagnostic::error(cx.span(id), "inherent associated types are unstable")
                    .code("E0658"),
            );
        }
    }
}

/// The bounds that an alias promises are well-formed.
pub(super) fn check_declared_bounds(prover: &mut Prover<'_>, id: AliasId) {
    for bound in
        prover.cx.program[id].bounds.iter().filter(|bound| bound.role != ClauseRole::Implicit)
    {
        prover.well_formed_as_written(bound.predicate, bound.span);
    }
}

/// `value` meets the bounds that a trait declares for its associated type `id` at `args`.
pub(super) fn require_bounds(
    prover: &mut Prover<'_>,
    id: AliasId,
    args: &[Term],
    value: Term,
    span: lazuli::Span,
) {
    let (cx, program) = (prover.cx, prover.cx.program);
    let alias = program.mk_alias(id, args).term();
    for bound in &program[id].bounds {
        let declared = program.instantiate(bound.predicate, args);
        // A `default` value is not what the alias normalizes to, so it is put in by hand.
        let goal = program.replace(declared, Flags::UNTRIED, |term, head| {
            (matches!(head, Head::Alias(..)) && term == alias).then_some(value)
        });
        let words = Words::new(cx, Some(id.0));
        prover.require_as(goal, span, move |error| words.required_by_clause(error, id.0, *bound));
    }
}

/// A static's type is well-formed and sized, and may be shared between threads.
pub(super) fn check_static(prover: &mut Prover<'_>, ty: Ty, mutability: Mutability) {
    let (cx, def) = (prover.cx, prover.def);
    let (attrs, span) = (cx.hir.item(def).attrs, cx.hir.written(def).ty);
    let ty = prover.well_formed(ty, span);
    let is_extern_type = matches!(cx.program.head(ty), Head::Adt(id) if cx.program[id].kind == lazuli::AdtKind::Extern);
    if !(attrs.contains(Attrs::FOREIGN) && is_extern_type) {
        prover.require_sized(ty, span, "a static must have a known size");
    }
    if mutability == Mutability::Not && !attrs.intersects(Attrs::FOREIGN | Attrs::THREAD_LOCAL) {
        let sync =
            cx.hir.lang_item("sync").map(|id| cx.program.mk_trait(TraitId(id), &[ty.term()]));
        prover.require_because(
            sync,
            span,
            "a shared static must have a type that implements `Sync`",
        );
    }
}
