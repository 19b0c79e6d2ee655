//! The orphan rule, and its stricter form for auto traits.

use lazuli::{Head, ImplId, Lang, OrphanError, TraitRef, Ty};
use lazuli_hir::{Diagnostic, Level};

use crate::context::Cx;

pub(super) fn check(cx: Cx<'_>, id: ImplId, trait_ref: TraitRef) -> Option<Diagnostic> {
    match cx.solver.orphan_check(id) {
        Ok(()) => check_auto_trait(cx, id, trait_ref),
        Err(OrphanError::NoLocalType) => {
            let name = cx.name(cx.program.trait_of(trait_ref));
            let message = format!("`{name}` is a foreign trait, and this impl names no local type");
            let self_ty = cx.show(id.0, cx.program[id].self_ty);
            let error = Diagnostic::error(cx.span(id), message)
                .code("E0117")
                .secondary(
                    cx.hir.written(id).ty,
                    format!("`{self_ty}` is not defined in this crate"),
                )
                .help("define a trait of your own, or wrap the type in a new struct");
            Some(error)
        }
        Err(OrphanError::UncoveredParam { param, local_after, only_in_projection }) => {
            let error = uncovered(cx, id, param, local_after);
            let note = "a projection may stand for the parameter itself; rustc accepts this, but another crate could write an overlapping impl";
            Some(if only_in_projection {
                Diagnostic { level: Level::Warning, ..error.note(note) }
            } else {
                error
            })
        }
    }
}

fn uncovered(cx: Cx<'_>, id: ImplId, param: Ty, local_after: Option<Ty>) -> Diagnostic {
    let declared = match cx.program.head(param) {
        Head::Param(_, index) => cx.program.param(id, index),
        _ => None,
    };
    let name = cx.show(id.0, param);
    let message = match local_after.map(|local| cx.show(id.0, local)) {
        Some(local) => format!(
            "type parameter `{name}` must be covered by another type when it comes before the first local type, `{local}`"
        ),
        None => format!(
            "type parameter `{name}` must be used as an argument of a local type, as in `MyStruct<{name}>`"
        ),
    };
    Diagnostic::error(declared.map_or(cx.span(id), |param| param.span), message).code("E0210")
}

/// An impl of an auto trait turns the structural rule off for its type, so that must be a type
/// that the crate can speak for.
fn check_auto_trait(cx: Cx<'_>, id: ImplId, trait_ref: TraitRef) -> Option<Diagnostic> {
    let (trait_id, self_ty) = (cx.program.trait_of(trait_ref), cx.program[id].self_ty);
    if !cx.program[trait_id].is_auto {
        return None;
    }
    let is_sized = || {
        let bound = cx.lang_bound(self_ty, Lang::Sized);
        bound.is_some_and(|bound| cx.solver.prove(cx.solver.env_of(id.0), bound).is_yes())
    };
    let is_local_trait = cx.hir.is_local(trait_id);
    let is_allowed = match cx.program.head(self_ty) {
        Head::Adt(adt) => is_local_trait || cx.hir.is_local(adt),
        Head::Param(..) => is_local_trait && is_sized(),
        Head::Dyn | Head::Alias(..) => false,
        _ => is_local_trait,
    };
    (!is_allowed).then(|| {
        let (name, self_ty) = (cx.name(trait_id), cx.show(id.0, self_ty));
        let rule = match is_local_trait {
            true => "an auto trait cannot be implemented for what may be a trait object",
            false => "another crate's auto trait can be implemented only for a struct, enum or union of this crate",
        };
        let message = format!("the auto trait `{name}` cannot be implemented for `{self_ty}`");
        Diagnostic::error(cx.span(id), message).code("E0321").note(rule)
    })
}
