//! An impl's header and its list of items.

use itertools::Itertools;
use lazuli::{
    ClauseId, ClauseRole, DeclKind, DefId, Head, ImplId, Lang, Polarity, Predicate, PredicateKind,
    Span, TraitRef,
};
use lazuli_hir::{Attrs, Diagnostic};

use super::prover::Prover;
use super::{always_applicable, specialization};
use crate::context::Cx;

/// No item is missing, and none overrides what it may not.
pub(super) fn check_members(cx: Cx<'_>, id: ImplId, out: &mut Vec<Diagnostic>) {
    let header = &cx.program[id];
    let Some(trait_ref) = header.trait_ref.filter(|&it| !cx.has_error(it)) else { return };
    if cx.program.decl(cx.program.trait_of(trait_ref)).lang == Some(Lang::Drop) {
        always_applicable::check(cx, id, "Drop", out);
    }
    if header.polarity == Polarity::Negative {
        if let Some(item) = header.items.first() {
            out.push(
                Diagnostic::error(cx.span(item.def), "negative impls cannot have items")
                    .code("E0749"),
            );
        }
        if header.is_default {
            out.push(
                Diagnostic::error(cx.span(id), "negative impls cannot be default impls")
                    .code("E0750"),
            );
        }
        return;
    }
    if header.is_default && cx.program[cx.program.trait_of(trait_ref)].is_auto {
        out.push(Diagnostic::error(cx.span(id), "impls of auto traits cannot be default"));
    }
    let ancestors = if header.may_specialize { cx.solver.ancestors(id) } else { Vec::new() };
    specialization::check(cx, id, &ancestors, out);
    if !header.is_default {
        check_complete(cx, id, trait_ref, &ancestors, out);
    }
}

/// Whether this is an item of a trait impl that the trait does not have.
pub(super) fn is_stray(cx: Cx<'_>, def: DefId) -> bool {
    cx.program.decl(def).parent.is_some_and(|parent| match &cx.program.decl(parent).kind {
        DeclKind::Impl(header) => {
            header.trait_ref.is_some()
                && header.items.iter().any(|item| item.trait_item.is_none() && item.def == def)
        }
        _ => false,
    })
}

/// The header is well-formed and meets the trait's clauses.
pub(super) fn check_header(prover: &mut Prover<'_>, id: ImplId) {
    let (cx, header) = (prover.cx, &prover.cx.program[id]);
    match header.trait_ref {
        None => _ = prover.well_formed(header.self_ty, cx.hir.written(id).ty),
        Some(trait_ref) if header.polarity == Polarity::Positive => {
            check_trait_ref(prover, id, trait_ref);
            // The impl must apply under its own clauses. Assuming them does not ensure that: they
            // may be rivals, change each other's aliases, or revive an impl that coherence ruled out.
            let is_plain =
                cx.program.decl(id).clauses.iter().all(|it| it.role == ClauseRole::Implicit);
            if !is_plain && !header.is_default {
                prover.require(trait_ref.into(), cx.hir.written(id).ty, None);
            }
        }
        Some(_) => {}
    }
}

fn check_trait_ref(prover: &mut Prover<'_>, id: ImplId, trait_ref: TraitRef) {
    let (cx, program, written) = (prover.cx, prover.cx.program, prover.cx.hir.written(id));
    let mut args = lazuli::Terms::from(program.args(trait_ref));
    for (index, arg) in args.iter_mut().enumerate() {
        *arg = prover.well_formed(*arg, if index == 0 { written.ty } else { written.trait_ref });
    }
    let trait_id = program.trait_of(trait_ref);
    let place = |goal| place_in_impl(cx, id, args[0].as_ty(), goal);
    let mut direct = Vec::new();
    for (index, clause) in program.decl(trait_id).clauses.iter().enumerate() {
        let goal = program.instantiate(clause.predicate, &args);
        let clause_id = Some(ClauseId { owner: trait_id.0, index: index as u32 });
        parts(cx, goal).into_iter().for_each(|part| prover.require(part, place(goal), clause_id));
        direct.extend((clause.role != ClauseRole::Implicit).then_some(goal));
    }
    // What those clauses imply is proved too, or impls could vouch for one another.
    if !direct.is_empty() && direct.iter().all(|&goal| prover.infer.may_hold(goal)) {
        for implied in lazuli::elaborate(program, direct.iter().copied()) {
            if !direct.contains(&implied) {
                parts(cx, implied)
                    .into_iter()
                    .for_each(|part| prover.require(part, place(implied), None));
            }
        }
    }
}

/// An outlives bound on a type, as bounds on the lifetimes and parameters in it. That decides
/// rustc's code.
fn parts(cx: Cx<'_>, goal: Predicate) -> Vec<Predicate> {
    let PredicateKind::Outlives(longer, shorter) = cx.program.predicate_kind(goal) else {
        return vec![goal];
    };
    lazuli::components(cx.program, longer)
        .into_iter()
        .map(|part| cx.program.mk_outlives(part, shorter))
        .collect()
}

/// The part of an impl that a goal from its trait is about: an associated type, or the header.
fn place_in_impl(cx: Cx<'_>, id: ImplId, self_ty: lazuli::Ty, goal: Predicate) -> Span {
    let (program, written) = (cx.program, cx.hir.written(id));
    let subject = match program.predicate_kind(program.skip_binder(goal)) {
        PredicateKind::Projection(_, value) if matches!(program.head(value), Head::Alias(..)) => {
            Some(value.as_ty())
        }
        _ => program.self_ty(goal),
    };
    let item = subject.and_then(|ty| match program.head(ty) {
        Head::Alias(_, alias, _) => program[id].item(alias),
        _ => None,
    });
    match item {
        Some(item) => cx.hir.written(item.def).ty,
        None if subject == Some(self_ty) => written.ty,
        None => written.trait_ref,
    }
}

fn check_complete(
    cx: Cx<'_>,
    id: ImplId,
    trait_ref: TraitRef,
    ancestors: &[ImplId],
    out: &mut Vec<Diagnostic>,
) {
    let program = cx.program;
    let members = &cx.hir.item(program.trait_of(trait_ref)).members;
    let is_defined =
        |def: DefId| [id].iter().chain(ancestors).any(|&one| program[one].item(def).is_some());
    let missing = members
        .iter()
        .filter(|member| !is_defined(member.def) && !has_default(cx, member.def))
        .filter(|member| !is_unusable(cx, id, member.def))
        .collect_vec();
    if missing.is_empty() {
        return;
    }
    let names = missing.iter().map(|member| format!("`{}`", member.name)).join(", ");
    let error = Diagnostic::error(
        cx.span(id),
        format!("not all trait items are implemented, missing: {names}"),
    );
    let label = |error: Diagnostic, member: &&lazuli_hir::Member| {
        error.secondary(cx.span(member.def), format!("`{}` from the trait", member.name))
    };
    out.push(missing.iter().fold(error.code("E0046"), label));
}

fn has_default(cx: Cx<'_>, trait_item: DefId) -> bool {
    match &cx.program.decl(trait_item).kind {
        DeclKind::Fn(sig) => sig.has_body,
        _ => cx.hir.item(trait_item).attrs.contains(Attrs::HAS_DEFAULT),
    }
}

/// An item that needs `Self: Sized` may be left out where the self type is certainly unsized.
fn is_unusable(cx: Cx<'_>, id: ImplId, trait_item: DefId) -> bool {
    let program = cx.program;
    let Some(sized) = cx.lang_bound(program.mk_ty_param(0), Lang::Sized) else { return false };
    let clauses = program.decl(trait_item).clauses.iter().map(|clause| clause.predicate);
    if !lazuli::elaborate(program, clauses).contains(&sized) {
        return false;
    }
    let mut tail = program[id].self_ty;
    for _ in 0..cx.solver.options().recursion_limit {
        tail = match program.kind(cx.solver.normalize(cx.solver.env_of(id), tail).unwrap_or(tail)) {
            lazuli::TyKind::Str | lazuli::TyKind::Slice(_) | lazuli::TyKind::Dyn(_) => return true,
            lazuli::TyKind::Tuple(fields) if !fields.is_empty() => {
                fields.0[fields.len() - 1].as_ty()
            }
            lazuli::TyKind::Adt(adt, args) => match program[adt].tail() {
                Some(field) => program.instantiate(field.ty, args),
                None => return false,
            },
            _ => return false,
        };
    }
    false
}
