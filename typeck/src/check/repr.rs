//! What an ADT's representation demands: distinct discriminants, and the rules of `transparent`
//! and `packed`.

use lazuli::{AdtId, AdtKind, Const, Env, Head, Lang, Op, Scalar, Shape, Ty, TyKind, evaluate_op};
use lazuli_hir::{Attrs, Diagnostic};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::context::Cx;

/// A type that nests deeper than this is taken to have no size, so that it is not refused.
const DEEPEST: usize = 16;

pub(super) fn check(cx: Cx<'_>, id: AdtId, out: &mut Vec<Diagnostic>) {
    let (adt, attrs) = (&cx.program[id], cx.hir.item(id).attrs);
    if adt.kind == AdtKind::Enum {
        check_discriminants(cx, id, out);
    }
    let mut refuse = |code, message| out.push(Diagnostic::error(cx.span(id), message).code(code));
    if attrs.contains(Attrs::REPR_TRANSPARENT) {
        let env = cx.solver.env_of(id);
        if adt.variants.len() != 1 {
            refuse("E0731", "a transparent enum needs exactly one variant");
        } else if adt.fields().filter(|field| !is_trivial(cx, env, field.ty)).count() > 1 {
            refuse(
                "E0690",
                "a transparent type may have only one field with a size or an alignment",
            );
        }
    }
    if attrs.contains(Attrs::REPR_PACKED) && holds_aligned(cx, id) {
        refuse("E0588", "a packed type cannot contain a `#[repr(align)]` type");
    }
}

fn check_discriminants(cx: Cx<'_>, id: AdtId, out: &mut Vec<Diagnostic>) {
    let (program, adt, members) = (cx.program, &cx.program[id], &cx.hir.item(id).members);
    let written =
        || members.iter().map(|member| cx.hir.written(member.def).discriminant).zip(&adt.variants);
    if adt.repr.is_none() && written().all(|(value, _)| value.is_none()) {
        return;
    }
    let has_fields = adt.fields().next().is_some();
    if adt.repr.is_none()
        && written()
            .any(|(value, variant)| value.is_some() && (has_fields || variant.shape != Shape::Unit))
    {
        let message = "an enum with both discriminants and fields needs an integer `#[repr(..)]`";
        out.push(Diagnostic::error(cx.span(id), message).code("E0732"));
    }
    let ty = adt.repr.unwrap_or(Ty::ISIZE);
    let (mut taken, mut next) = (FxHashMap::default(), Ok(program.mk_value(0, ty)));
    for (constant, variant) in written() {
        let value = match (constant, next) {
            (Some(constant), _) => cx
                .solver
                .normalize(Env::EMPTY, program.mk_const_alias(constant, &[]))
                .unwrap_or(Const::ERROR),
            (None, Ok(value)) => value,
            (None, Err(_)) => {
                return out.push(
                    Diagnostic::error(variant.span, "enum discriminant overflowed").code("E0370"),
                );
            }
        };
        if program.const_value(value).is_none() {
            return;
        }
        if let Some(first) = taken.insert(value, variant.span) {
            let message =
                format!("the discriminant `{}` is assigned more than once", cx.show(None, value));
            let error = Diagnostic::error(cx.span(id), message).code("E0081");
            out.push(
                error.secondary(first, "first here").secondary(variant.span, "and again here"),
            );
        }
        next = evaluate_op(program, Op::Add, &[value.term(), program.mk_value(1, ty).term()]);
    }
}

fn holds_aligned(cx: Cx<'_>, id: AdtId) -> bool {
    let (mut seen, mut stack) = (FxHashSet::default(), vec![id]);
    while let Some(outer) = stack.pop() {
        stack.extend(cx.program[outer].fields().filter_map(
            |field| match cx.program.head(field.ty) {
                Head::Adt(inner)
                    if cx.program[inner].kind != AdtKind::Enum && seen.insert(inner) =>
                {
                    Some(inner)
                }
                _ => None,
            },
        ));
    }
    seen.into_iter().any(|inner| cx.hir.item(inner).attrs.contains(Attrs::REPR_ALIGN))
}

/// Whether a type may have size 0 and alignment 1, whatever its parameters are.
pub(super) fn is_trivial(cx: Cx<'_>, env: Env, ty: Ty) -> bool {
    Layouts { cx, env, seen: FxHashSet::default() }.is_trivial(ty, 0)
}

struct Layouts<'a> {
    cx: Cx<'a>,
    env: Env,
    seen: FxHashSet<Ty>,
}

impl Layouts<'_> {
    fn is_trivial(&mut self, ty: Ty, depth: usize) -> bool {
        let (cx, program) = (self.cx, self.cx.program);
        if depth == DEEPEST || !self.seen.insert(ty) {
            return true;
        }
        match program.kind(cx.solver.normalize(self.env, ty).unwrap_or(Ty::ERROR)) {
            TyKind::Never | TyKind::Error => true,
            TyKind::Tuple(fields) => fields.iter().all(|field| self.is_trivial(field, depth + 1)),
            TyKind::Array(element, len) if program.const_value(len) == Some(0) => {
                match program.kind(element) {
                    TyKind::Scalar(scalar) => {
                        matches!(scalar, Scalar::U8 | Scalar::I8 | Scalar::Bool)
                    }
                    other => {
                        !matches!(other, TyKind::Param(_) | TyKind::Ref(..) | TyKind::RawPtr(..))
                    }
                }
            }
            TyKind::Array(element, _) => self.is_trivial(element, depth + 1),
            TyKind::Adt(id, _) if program.decl(id).lang == Some(Lang::PhantomData) => true,
            TyKind::Adt(id, args) => {
                let adt = &program[id];
                let has_tag = adt.repr.is_some()
                    || adt.variants.iter().filter(|it| it.fields.is_empty()).count() > 1;
                !has_tag
                    && adt.fields().all(|field| {
                        self.is_trivial(program.instantiate(field.ty, args), depth + 1)
                    })
            }
            _ => false,
        }
    }
}
