//! Structs, enums and unions.

use lazuli::{AdtId, AdtKind, Lang, Mutability, Ty, TyKind};
use lazuli_hir::{Attrs, Diagnostic};

use super::prover::Prover;

/// Fields are well-formed and sized.
pub(super) fn check(prover: &mut Prover<'_>, id: AdtId, out: &mut Vec<Diagnostic>) {
    let (cx, adt) = (prover.cx, &prover.cx.program[id]);
    let is_packed = cx.hir.item(id).attrs.contains(Attrs::REPR_PACKED);
    let mut fields = adt.fields().peekable();
    while let Some(field) = fields.next() {
        let ty = prover.well_formed(field.ty, field.span);
        let why_sized = match adt.kind {
            AdtKind::Enum => Some("each field of an enum must have a known size"),
            AdtKind::Union => Some("each field of a union must have a known size"),
            _ if fields.peek().is_some() => Some("only the last field of a struct may be unsized"),
            _ if is_packed && may_need_drop(prover, ty, 0) => {
                Some("the last field of a packed struct may be unsized only if it needs no drop")
            }
            _ => None,
        };
        if let Some(note) = why_sized {
            prover.require_sized(ty, field.span, note);
        }
        if adt.kind == AdtKind::Union && !is_allowed_in_union(prover, ty) {
            let message = "a union's field must be `Copy` or wrapped in `ManuallyDrop<...>`";
            out.push(Diagnostic::error(field.span, message).code("E0740"));
        }
    }
}

fn may_be_copy(prover: &mut Prover<'_>, ty: Ty) -> bool {
    prover.cx.lang_bound(ty, Lang::Copy).is_none_or(|bound| prover.infer.may_hold(bound))
}

fn is_manually_drop(prover: &Prover<'_>, id: AdtId) -> bool {
    prover.cx.program.decl(id).lang == Some(Lang::ManuallyDrop)
}

fn is_allowed_in_union(prover: &mut Prover<'_>, ty: Ty) -> bool {
    may_be_copy(prover, ty)
        || match prover.cx.program.kind(ty) {
            TyKind::Ref(_, _, Mutability::Mut) => true,
            TyKind::Tuple(fields) => fields.iter().all(|field| is_allowed_in_union(prover, field)),
            TyKind::Array(element, _) => is_allowed_in_union(prover, element),
            TyKind::Adt(id, _) => is_manually_drop(prover, id),
            _ => false,
        }
}

/// Whether dropping a value could run code. Past a depth, it is taken to.
fn may_need_drop(prover: &mut Prover<'_>, ty: Ty, depth: usize) -> bool {
    const DEEPEST: usize = 16;
    let program = prover.cx.program;
    let parts: Vec<Ty> = match program.kind(ty) {
        _ if may_be_copy(prover, ty) => return false,
        TyKind::Str | TyKind::Ref(..) => return false,
        TyKind::Adt(id, _) if is_manually_drop(prover, id) => return false,
        TyKind::Slice(element) | TyKind::Array(element, _) => vec![element],
        TyKind::Tuple(fields) => fields.iter().collect(),
        TyKind::Adt(id, args) if !super::coherence::has_destructor(prover.cx, id) => {
            program[id].fields().map(|field| program.instantiate(field.ty, args)).collect()
        }
        _ => return true,
    };
    depth == DEEPEST || parts.into_iter().any(|part| may_need_drop(prover, part, depth + 1))
}
