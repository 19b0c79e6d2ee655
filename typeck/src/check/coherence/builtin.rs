//! The special rules for impls of `Copy`, `Drop` and the coercion traits.

use itertools::Itertools;
use lazuli::{AdtKind, Head, ImplId, Lang, Mutability, Polarity, Policy, TraitRef, Ty, TyKind};
use lazuli_hir::Diagnostic;

use super::super::prover::{Prover, retitle};
use super::super::repr::is_trivial;
use super::has_destructor;
use crate::context::Cx;

pub(super) fn check(cx: Cx<'_>, id: ImplId, trait_ref: TraitRef, out: &mut Vec<Diagnostic>) {
    let trait_id = cx.program.trait_of(trait_ref);
    let is_negative = cx.program[id].polarity == Polarity::Negative;
    match cx.program.decl(trait_id).lang {
        Some(Lang::Drop) if is_negative => {
            out.push(Diagnostic::error(cx.span(id), "negative `Drop` impls are not supported"));
        }
        Some(Lang::Drop) => out.extend(check_drop(cx, id)),
        _ if is_negative => {}
        Some(Lang::Copy) => check_copy(cx, id, out),
        Some(Lang::CoerceUnsized | Lang::DispatchFromDyn) => check_coercion(cx, id, trait_ref, out),
        _ if cx.hir.lang_item("const_param_ty") == Some(trait_id.0) => {
            out.extend(check_fields(cx, id, trait_id));
        }
        _ => {}
    }
}

fn check_drop(cx: Cx<'_>, id: ImplId) -> Option<Diagnostic> {
    let is_local =
        matches!(cx.program.head(cx.program[id].self_ty), Head::Adt(adt) if cx.hir.is_local(adt));
    let message = "`Drop` can be implemented only for this crate's structs, enums and unions";
    (!is_local).then(|| Diagnostic::error(cx.hir.written(id).ty, message).code("E0120"))
}

fn check_copy(cx: Cx<'_>, id: ImplId, out: &mut Vec<Diagnostic>) {
    let refuse = |code, reason| {
        let message = format!("the trait `Copy` cannot be implemented for this type: {reason}");
        Diagnostic::error(cx.hir.written(id).ty, message).code(code)
    };
    match cx.program.head(cx.program[id].self_ty) {
        Head::Scalar(_)
        | Head::RawPtr(_)
        | Head::Never
        | Head::Ref(Mutability::Not)
        | Head::Array => {}
        Head::Adt(adt) if cx.program[adt].kind != AdtKind::Extern => {
            let fields =
                cx.program.lang_trait(Lang::Copy).and_then(|copy| check_fields(cx, id, copy));
            out.extend(fields.or_else(|| {
                has_destructor(cx, adt).then(|| refuse("E0184", "it has a destructor"))
            }));
        }
        _ => out.push(refuse("E0206", "it is not a struct, enum or union")),
    }
}

/// Each field of the self type implements the trait too.
fn check_fields(cx: Cx<'_>, id: ImplId, trait_id: lazuli::TraitId) -> Option<Diagnostic> {
    let TyKind::Adt(adt, args) = cx.program.kind(cx.program[id].self_ty) else { return None };
    let (mut prover, name) = (Prover::new(cx, id.0), cx.name(trait_id));
    for field in cx.program[adt].fields() {
        let ty = cx.program.instantiate(field.ty, args);
        prover.require_as(cx.program.mk_trait(trait_id, &[ty.term()]), field.span, move |error| {
            retitle(error, "E0204", format!("this field does not implement `{name}`"))
        });
    }
    let (faults, others): (Vec<_>, Vec<_>) =
        prover.finish().into_iter().partition(|error| error.code == Some("E0204"));
    if faults.is_empty() {
        return others.into_iter().find(|other| !other.is_error());
    }
    let message = format!("the trait `{name}` cannot be implemented for this type");
    let error = Diagnostic::error(cx.hir.written(id).ty, message).code("E0204");
    Some(
        faults.into_iter().fold(error, |error, fault| error.secondary(fault.span(), fault.message)),
    )
}

/// The two types are pointers, or one struct in which just one field changes and is coerced itself.
fn check_coercion(cx: Cx<'_>, id: ImplId, trait_ref: TraitRef, out: &mut Vec<Diagnostic>) {
    let (program, trait_id) = (cx.program, cx.program.trait_of(trait_ref));
    let &[source, target] = program.args(trait_ref) else { return };
    let mut refuse = |code, rule| {
        out.push(
            Diagnostic::error(cx.span(id), format!("an impl of `{}` {rule}", cx.name(trait_id)))
                .code(code),
        );
    };
    let mut prover = Prover::new(cx, id.0);
    let goal = match (program.kind(source.as_ty()), program.kind(target.as_ty())) {
        (TyKind::Ref(..), TyKind::Ref(..) | TyKind::RawPtr(..))
        | (TyKind::RawPtr(..), TyKind::RawPtr(..)) => return,
        (TyKind::Adt(a, from), TyKind::Adt(b, to))
            if a == b && program[a].kind == AdtKind::Struct =>
        {
            let is_phantom = |ty: Ty| {
                program
                    .head(ty)
                    .def()
                    .is_some_and(|def| program.decl(def).lang == Some(Lang::PhantomData))
            };
            let env = prover.infer.env();
            let is_kept = |ty| {
                let [before, after] = [from, to].map(|args| program.instantiate(ty, args));
                before == after && !is_trivial(cx, env, before)
            };
            if program.decl(trait_id).lang == Some(Lang::DispatchFromDyn)
                && program[a].fields().any(|field| is_kept(field.ty))
            {
                return refuse("E0378", "allows no field with a size but the coerced one");
            }
            let changed = program[a]
                .fields()
                .filter(|field| !is_phantom(field.ty))
                .map(|field| [from, to].map(|args| program.instantiate(field.ty.term(), args)))
                .filter(|&[before, after]| !prover.infer.can_eq(Policy::MustHold, before, after));
            match changed.at_most_one() {
                Ok(Some(field)) => program.mk_trait(trait_id, &field),
                Ok(None) => return refuse("E0374", "needs a field to coerce"),
                Err(_) => return refuse("E0375", "cannot coerce more than one field"),
            }
        }
        _ => return refuse("E0377", "must be between two instances of one struct"),
    };
    prover.require(goal, cx.span(id), None);
    out.extend(prover.finish());
}
