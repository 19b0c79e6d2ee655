//! The signatures of functions and methods.

use lazuli::{Abi, AliasId, DeclKind, FnId, Head, ImplId, Lang, Policy, Span, TraitId, Ty, TyKind};
use lazuli_hir::Diagnostic;

use super::alias;
use super::prover::{Prover, retitle};

/// The signature is well-formed, and sized where there is a body to take or return the values.
pub(super) fn check(prover: &mut Prover<'_>, id: FnId, out: &mut Vec<Diagnostic>) {
    let (cx, sig, written) = (prover.cx, &prover.cx.program[id], prover.cx.hir.written(id));
    for (index, (&input, &span)) in sig.inputs.iter().zip(&written.inputs).enumerate() {
        let input = prover.well_formed(input, span);
        if sig.has_body && !cx.has_feature("unsized_fn_params") {
            prover.require_sized(input, span, "a function's parameters must have a known size");
        }
        if sig.has_self && index == 0 {
            check_receiver(prover, id, input, span, out);
        }
    }
    let output = prover.well_formed(sig.output, written.output);
    if sig.has_body && cx.program.head(output) == Head::Dyn {
        let message = "a trait object cannot be returned without a pointer";
        let help = "return `impl Trait`, or box the value and return `Box<dyn Trait>`";
        out.push(Diagnostic::error(written.output, message).code("E0746").help(help));
    } else if sig.has_body && output != Ty::UNIT {
        prover.require_sized(output, written.output, "a function's result must have a known size");
    }
    if sig.header.abi == Abi::RUST_CALL {
        check_rust_call(prover, id, out);
    }
    for &opaque in &cx.hir.item(id).opaques {
        check_opaque(prover, opaque);
    }
}

/// No hidden type vouches for the bounds of an `impl Trait` in a trait, or an `async fn`'s result.
fn check_opaque(prover: &mut Prover<'_>, opaque: AliasId) {
    let (program, alias) = (prover.cx.program, &prover.cx.program[opaque]);
    let is_future = prover.cx.hir.item(opaque).attrs.contains(lazuli_hir::Attrs::ASYNC);
    let has_own_params = !program.decl(opaque).params.is_empty();
    if !has_own_params && (is_future || matches!(alias.kind, lazuli::AliasKind::Projection(_))) {
        alias::check_declared_bounds(prover, opaque);
    }
}

fn check_rust_call(prover: &mut Prover<'_>, id: FnId, out: &mut Vec<Diagnostic>) {
    let (cx, sig) = (prover.cx, &prover.cx.program[id]);
    let note = "an `extern \"rust-call\"` function takes one tuple besides `self`";
    match sig.inputs[usize::from(sig.has_self)..] {
        [tuple] => prover.require_because(cx.lang_bound(tuple, Lang::Tuple), cx.span(id), note),
        _ => out.push(Diagnostic::error(cx.span(id), note)),
    }
}

/// Which types may stand between a receiver and `Self`.
#[derive(Clone, Copy, PartialEq)]
enum Receivers {
    /// References and std's smart pointers.
    Stable,
    /// Whatever implements `Receiver`.
    Arbitrary,
    /// Those, and raw pointers.
    Pointers,
}

/// The type of `self` leads to `Self` by dereferencing.
fn check_receiver(
    prover: &mut Prover<'_>,
    id: FnId,
    receiver: Ty,
    span: Span,
    out: &mut Vec<Diagnostic>,
) {
    let (cx, program) = (prover.cx, prover.cx.program);
    let Some(owner) = program.decl(id).parent else { return };
    let self_ty = match program.decl(owner).kind {
        DeclKind::Impl(_) => program[ImplId(owner)].self_ty,
        _ => program.mk_ty_param(0),
    };
    let written = program[id].inputs[0];
    let is_shorthand =
        matches!(program.kind(written), TyKind::Ref(_, referent, _) if referent == self_ty);
    if written == self_ty || is_shorthand || cx.has_error(receiver) || cx.has_error(self_ty) {
        return;
    }
    let enabled = match ["arbitrary_self_types_pointers", "arbitrary_self_types"]
        .map(|name| cx.has_feature(name))
    {
        [true, _] => Receivers::Pointers,
        [_, true] => Receivers::Arbitrary,
        _ => Receivers::Stable,
    };
    let shown = cx.show(id.0, receiver);
    let error = match find_self(prover, id, receiver, self_ty, enabled) {
        Ok(found) => {
            let reword = |error| retitle(error, "E0308", "mismatched `self` parameter type".into());
            return prover.require_as(program.mk_equate(self_ty, found), span, reword);
        }
        Err(Unreached::Generic) => Diagnostic::error(
            span,
            format!("the type of `self`, `{shown}`, is a parameter of the method"),
        )
        .code("E0801"),
        Err(_) if find_self(prover, id, receiver, self_ty, Receivers::Pointers).is_ok() => {
            let message = format!(
                "`{shown}` cannot be the type of `self` without the `arbitrary_self_types` feature"
            );
            Diagnostic::error(span, message).code("E0658")
        }
        Err(_) => Diagnostic::error(span, format!("invalid `self` parameter type: `{shown}`"))
            .code("E0307"),
    };
    out.push(error.note(
        "the type of `self` must be `Self`, or a reference or smart pointer that leads to it",
    ));
}

enum Unreached {
    Generic,
    Other,
}

/// Dereferences `ty` until it is the self type, and returns that step.
fn find_self(
    prover: &mut Prover<'_>,
    id: FnId,
    mut ty: Ty,
    self_ty: Ty,
    allowed: Receivers,
) -> Result<Ty, Unreached> {
    let (cx, program) = (prover.cx, prover.cx.program);
    let inherited = program.param_count(id) - program.decl(id).params.len();
    for _ in 0..cx.solver.options().recursion_limit {
        if prover.infer.can_eq(Policy::MayHold, ty, self_ty) {
            return Ok(ty);
        }
        ty = match program.kind(ty) {
            TyKind::Param(index) if index.index() >= inherited => return Err(Unreached::Generic),
            TyKind::Ref(_, referent, _) => referent,
            TyKind::RawPtr(pointee, _) if allowed == Receivers::Pointers => pointee,
            _ => receiver_target(prover, ty, allowed).ok_or(Unreached::Other)?,
        };
    }
    Err(Unreached::Other)
}

fn receiver_target(prover: &mut Prover<'_>, ty: Ty, allowed: Receivers) -> Option<Ty> {
    let cx = prover.cx;
    let target = if allowed == Receivers::Stable {
        let legacy = TraitId(cx.hir.lang_item("legacy_receiver")?);
        prover.infer.may_hold(cx.program.mk_trait(legacy, &[ty.term()])).then_some(())?;
        cx.program.lang(Lang::DerefTarget)?
    } else {
        cx.hir.lang_item("receiver_target")?
    };
    let alias = cx.program.mk_alias(AliasId(target), &[ty.term()]);
    cx.solver.normalize(prover.infer.env(), alias).ok()
}
