//! Inherent impls: which types may have them, and that no name is defined twice for a type.

use lazuli::{DefId, Head, ImplId, Ty, TyKind};
use lazuli_hir::{Attrs, Diagnostic, ItemKind, Member, inherent_key};
use rustc_hash::FxHashMap;

use super::overlap;
use crate::context::Cx;

/// What two members must share to clash: their type's key, their name and their namespace.
type Name<'a> = (Option<Head>, &'a str, bool);

pub(super) fn check(cx: Cx<'_>, impls: &[ImplId]) -> Vec<Diagnostic> {
    let mut out = Vec::new();
    let mut definitions: FxHashMap<Name<'_>, Vec<(ImplId, DefId)>> = FxHashMap::default();
    for &id in impls {
        if cx.program[id].is_unsafe {
            out.push(
                Diagnostic::error(cx.hir.written(id).ty, "inherent impls cannot be unsafe")
                    .code("E0197"),
            );
        }
        let self_ty = without_free_alias(cx, id);
        if cx.has_error(self_ty) {
            continue;
        }
        if let Some(error) = check_self_type(cx, id, self_ty) {
            out.push(error);
            continue;
        }
        for member in &cx.hir.item(id).members {
            let key = (
                inherent_key(cx.program, self_ty),
                member.name.as_str(),
                member.kind == ItemKind::AssocType,
            );
            let earlier = definitions.entry(key).or_default();
            match earlier.iter().find_map(|&other| duplicate(cx, other, id, member)) {
                Some(error) => out.push(error),
                None => earlier.push((id, member.def)),
            }
        }
    }
    out
}

fn without_free_alias(cx: Cx<'_>, id: ImplId) -> Ty {
    let self_ty = cx.program[id].self_ty;
    match cx.program.head(self_ty) {
        Head::Alias(_, alias, _) if cx.program[alias].kind == lazuli::AliasKind::Free => {
            cx.solver.normalize(cx.solver.env_of(id.0), self_ty).unwrap_or(Ty::ERROR)
        }
        _ => self_ty,
    }
}

fn check_self_type(cx: Cx<'_>, id: ImplId, self_ty: Ty) -> Option<Diagnostic> {
    let is_own = |def: DefId| {
        cx.hir.is_local(def)
            || (cx.has_feature("rustc_attrs")
                && cx.hir.item(def).attrs.contains(Attrs::INCOHERENT_IMPLS))
    };
    let foreign = ("E0116", "a type that another crate defines");
    let (code, what) = match cx.program.kind(self_ty) {
        TyKind::Adt(adt, _) => (!is_own(adt.0)).then_some(foreign)?,
        TyKind::Dyn(object) => match object.principal(cx.program) {
            Some((principal, _)) => (!is_own(principal.0)).then_some(foreign)?,
            None => ("E0785", "a trait object with only auto traits"),
        },
        TyKind::Param(_) | TyKind::Alias(..) => {
            ("E0118", "a type that is not a struct, enum, union or trait object")
        }
        _ => (!cx.has_feature("rustc_attrs")).then_some(("E0390", "a primitive type"))?,
    };
    let error =
        Diagnostic::error(cx.span(id), format!("cannot define an inherent `impl` for {what}"));
    Some(error.code(code).help("define and implement a trait instead"))
}

fn duplicate(
    cx: Cx<'_>,
    (other, first): (ImplId, DefId),
    id: ImplId,
    second: &Member,
) -> Option<Diagnostic> {
    let error = |at, also| {
        Diagnostic::error(cx.span(at), format!("duplicate definitions with name `{}`", second.name))
            .code("E0592")
            .secondary(cx.span(also), format!("the other definition of `{}`", second.name))
    };
    if other == id {
        return Some(error(second.def, first));
    }
    let overlap = cx.solver.overlap(cx.hir.local.id, other, id)?;
    let shared = cx.show(None, cx.program.args(overlap.witness)[0]);
    let error = error(first, second.def).note(format!("both impls apply to `{shared}`"));
    Some(overlap::with_reasons(cx, error, &overlap))
}
