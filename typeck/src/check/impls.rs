//! An impl's header and its list of items.

use itertools::Itertools;
use lazuli::{
    ClauseId, ClauseRole, DeclKind, DefId, Head, ImplId, Lang, Polarity, Predicate, PredicateKind,
    Span, TraitRef,
};
use lazuli_hir::{Attrs, Diagnostic};

use super::always_applicable;
use super::prover::Prover;
use crate::context::Cx;

/// The header is well-formed and meets the trait's clauses, and no item is missing.
pub(super) fn check(prover: &mut Prover<'_>, id: ImplId, out: &mut Vec<Diagnostic>) {
    let (cx, header) = (prover.cx, &prover.cx.program[id]);
    let Some(trait_ref) = header.trait_ref else {
        prover.well_formed(header.self_ty, cx.hir.written(id).ty);
        return;
    };
    always_applicable::check(cx, id, cx.program.trait_of(trait_ref), out);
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
    check_header(prover, id, trait_ref);
    let ancestors = if header.may_specialize { cx.solver.ancestors(id) } else { Vec::new() };
    check_overrides(cx, id, &ancestors, out);
    if !header.is_default {
        check_complete(prover, id, trait_ref, &ancestors, out);
    }
}

fn check_header(prover: &mut Prover<'_>, id: ImplId, trait_ref: TraitRef) {
    let (cx, program, written) = (prover.cx, prover.cx.program, prover.cx.hir.written(id));
    let mut args = lazuli::Terms::from_slice(program.args(trait_ref));
    for (index, arg) in args.iter_mut().enumerate() {
        *arg = prover.well_formed(*arg, if index == 0 { written.ty } else { written.trait_ref });
    }
    let trait_id = program.trait_of(trait_ref);
    let place = |goal| place_in_impl(cx, id, args[0].as_ty(), goal);
    let mut direct = Vec::new();
    for (index, clause) in program.decl(trait_id).clauses.iter().enumerate() {
        let goal = program.instantiate(clause.predicate, &args);
        prover.require(
            goal,
            place(goal),
            Some(ClauseId { owner: trait_id.0, index: index as u32 }),
        );
        direct.extend((clause.role != ClauseRole::Implicit).then_some(goal));
    }
    // What those clauses imply is proved too, or impls could vouch for one another.
    if !direct.is_empty() && direct.iter().all(|&goal| prover.infer.may_hold(goal)) {
        for implied in lazuli::elaborate(program, direct.iter().copied()) {
            if !direct.contains(&implied) {
                prover.require(implied, place(implied), None);
            }
        }
    }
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

/// A specializing impl overrides only what the impls above it mark `default`.
fn check_overrides(cx: Cx<'_>, id: ImplId, ancestors: &[ImplId], out: &mut Vec<Diagnostic>) {
    for item in cx.program[id].items.iter().filter(|_| !ancestors.is_empty()) {
        let Some(trait_item) = item.trait_item else { continue };
        // An impl that leaves the item out makes it final, unless it is a `default impl`.
        let decider = ancestors.iter().find_map(|&ancestor| {
            let header = &cx.program[ancestor];
            match header.item(trait_item) {
                Some(above) => Some((ancestor, above.is_default || header.is_default)),
                None => (!header.is_default).then_some((ancestor, false)),
            }
        });
        if let Some((ancestor, false)) = decider {
            let name = cx.name(item.def);
            let message = format!(
                "`{name}` specializes an item of a parent impl that is not marked `default`"
            );
            let error = Diagnostic::error(cx.span(item.def), message).code("E0520");
            out.push(error.secondary(cx.span(ancestor), "the parent impl"));
        }
    }
}

fn check_complete(
    prover: &mut Prover<'_>,
    id: ImplId,
    trait_ref: TraitRef,
    ancestors: &[ImplId],
    out: &mut Vec<Diagnostic>,
) {
    let (cx, program) = (prover.cx, prover.cx.program);
    let members = &cx.hir.item(program.trait_of(trait_ref)).members;
    let is_defined =
        |def: DefId| [id].iter().chain(ancestors).any(|&one| program[one].item(def).is_some());
    let missing = members
        .iter()
        .filter(|member| !is_defined(member.def) && !has_default(cx, member.def))
        .filter(|member| !is_unusable(prover, id, member.def))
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
fn is_unusable(prover: &mut Prover<'_>, id: ImplId, trait_item: DefId) -> bool {
    let (cx, program) = (prover.cx, prover.cx.program);
    let Some(sized) = cx.lang_bound(program.mk_ty_param(0), Lang::Sized) else { return false };
    let clauses = program.decl(trait_item).clauses.iter().map(|clause| clause.predicate);
    if !lazuli::elaborate(program, clauses).contains(&sized) {
        return false;
    }
    let mut tail = program[id].self_ty;
    for _ in 0..cx.solver.options().recursion_limit {
        tail = match program.kind(cx.solver.normalize(prover.infer.env(), tail).unwrap_or(tail)) {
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
