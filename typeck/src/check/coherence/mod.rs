//! Coherence: which impls a crate may write, and that no two apply to the same types.

mod builtin;
mod inherent;
mod orphan;
mod overlap;

use lazuli::{AdtId, Head, ImplId, Lang, Polarity, TraitId, TraitRef, TyKind};
use lazuli_hir::{Attrs, Diagnostic, ItemKind};
use rustc_hash::FxHashSet;

use super::always_applicable;
use crate::context::Cx;
use crate::parallel::map_in_order;

/// Checks every local impl. Also returns the traits that have a faulty one.
pub(super) fn check(cx: Cx<'_>) -> (Vec<Diagnostic>, FxHashSet<TraitId>) {
    let items = cx.hir.local.items.iter().copied();
    let impls = items.filter(|&def| cx.hir.item(def).kind == ItemKind::Impl).map(ImplId);
    let (mut of_traits, mut inherent) = (Vec::new(), Vec::new());
    for id in impls {
        match cx.program[id].trait_ref {
            Some(trait_ref) => of_traits.push((id, trait_ref)),
            None => inherent.push(id),
        }
    }
    of_traits.sort_by_key(|&(id, _)| overlap::position(cx, id));
    let none = FxHashSet::default();
    let checked = map_in_order(&of_traits, |&(id, trait_ref)| {
        (check_alone(cx, id, trait_ref), overlap::first_conflict(cx, id, &none))
    });
    let (mut diagnostics, mut incoherent) = (inherent::check(cx, &inherent), FxHashSet::default());
    let mut refused = FxHashSet::default();
    for (&(id, trait_ref), (mut found, mut conflict)) in of_traits.iter().zip(checked) {
        // An impl that was refused is in nobody's way.
        if conflict.as_ref().is_some_and(|(other, _)| refused.contains(other)) {
            conflict = overlap::first_conflict(cx, id, &refused);
        }
        let is_orphan = found
            .iter()
            .any(|error| matches!(error.code, Some("E0117" | "E0210")) && error.is_error());
        if let Some((_, error)) =
            conflict.filter(|&(other, _)| cx.hir.is_local(other) || !is_orphan)
        {
            refused.extend(error.is_error().then_some(id));
            found.push(error);
        }
        if found.iter().any(Diagnostic::is_error) {
            incoherent.insert(cx.program.trait_of(trait_ref));
        }
        diagnostics.extend(found);
    }
    (diagnostics, incoherent)
}

/// Whether an ADT has an impl of `Drop`.
pub(super) fn has_destructor(cx: Cx<'_>, id: AdtId) -> bool {
    let impls = cx.program.lang_trait(Lang::Drop).map(|drop| cx.program.impls_of(drop));
    impls.into_iter().flatten().any(|entry| entry.self_key == Some(Head::Adt(id)))
}

fn check_alone(cx: Cx<'_>, id: ImplId, trait_ref: TraitRef) -> Vec<Diagnostic> {
    let mut out = Vec::new();
    if cx.has_error(trait_ref) {
        return out;
    }
    let trait_id = cx.program.trait_of(trait_ref);
    out.extend(check_implementable(cx, id, trait_id));
    let is_local =
        cx.program.head(cx.program[id].self_ty).def().is_some_and(|def| cx.hir.is_local(def));
    let is_allowed = is_local || cx.hir.is_local(trait_id);
    if is_allowed && cx.program[trait_id].is_auto && cx.program[id].polarity == Polarity::Negative {
        always_applicable::check(cx, id, &format!("!{}", cx.name(trait_id)), &mut out);
    }
    out.extend(check_object(cx, id, trait_id));
    out.extend(check_safety(cx, id, trait_id));
    out.extend(orphan::check(cx, id, trait_ref));
    builtin::check(cx, id, trait_ref, &mut out);
    out
}

/// Some traits are for the compiler to implement, or need a feature.
fn check_implementable(cx: Cx<'_>, id: ImplId, trait_id: TraitId) -> Option<Diagnostic> {
    let (attrs, name, span) = (cx.hir.item(trait_id).attrs, cx.name(trait_id), cx.span(id));
    let (header, decl) = (&cx.program[id], &cx.program[trait_id]);
    let error = |message: String| Diagnostic::error(span, message);
    if attrs.contains(Attrs::DENY_EXPLICIT_IMPL) {
        let is_unsize = cx.program.decl(trait_id).lang == Some(Lang::Unsize);
        let code = if is_unsize { "E0328" } else { "E0322" };
        Some(error(format!("explicit impls of `{name}` are not permitted")).code(code))
    } else if attrs.contains(Attrs::SEALED) && !cx.hir.is_local(trait_id) {
        Some(error(format!("`{name}` cannot be implemented outside its crate")))
    } else if attrs.contains(Attrs::SPECIALIZATION_TRAIT)
        && !header.may_specialize
        && !cx.hir.item(id).attrs.contains(Attrs::DERIVED)
    {
        Some(error(format!("implementing the specialization trait `{name}` is unstable")))
    } else if decl.is_marker && !decl.items.is_empty() && !header.items.is_empty() {
        Some(error("impls of marker traits cannot have items".to_owned()).code("E0715"))
    } else {
        None
    }
}

/// `dyn Trait` implements `Trait` and its supertraits already.
fn check_object(cx: Cx<'_>, id: ImplId, trait_id: TraitId) -> Option<Diagnostic> {
    let self_ty = cx.program[id].self_ty;
    let TyKind::Dyn(object) = cx.program.kind(self_ty) else { return None };
    let mut listed = object.bounds().filter_map(|bound| cx.program.trait_id(bound));
    let provides = |one| {
        cx.solver.dyn_violations(one).is_empty()
            && lazuli::supertraits(cx.program, one).contains(&trait_id)
    };
    listed.any(provides).then(|| {
        let (object, name) = (cx.show(id.0, self_ty), cx.name(trait_id));
        Diagnostic::error(
            cx.span(id),
            format!("the object type `{object}` implements `{name}` automatically"),
        )
        .code("E0371")
    })
}

fn check_safety(cx: Cx<'_>, id: ImplId, trait_id: TraitId) -> Option<Diagnostic> {
    let (header, name) = (&cx.program[id], cx.name(trait_id));
    let may_dangle = !cx.hir.item(id).may_dangle.is_empty();
    let is_negative = header.polarity == Polarity::Negative;
    let (code, message) = match (header.is_unsafe, cx.program[trait_id].is_unsafe) {
        (true, _) if is_negative => ("E0198", "negative impls cannot be unsafe".to_owned()),
        _ if is_negative => return None,
        (true, false) if !may_dangle => {
            ("E0199", format!("implementing the trait `{name}` is not unsafe"))
        }
        (false, true) => ("E0200", format!("the trait `{name}` requires an `unsafe impl`")),
        (false, false) if may_dangle => {
            ("E0569", "`#[may_dangle]` requires an `unsafe impl`".to_owned())
        }
        _ => return None,
    };
    Some(Diagnostic::error(cx.span(id), message).code(code))
}
