//! `as`. Casts are decided after fallback, so they never guide inference on the way.

use lazuli::{AdtKind, DynTy, Lang, Scalar, Span, Ty, TyKind, supertraits};
use lazuli_hir::Diagnostic;

use super::expr::{Checked, FAILED};
use super::inference::Inference;
use super::state::{Cast, Expectation};
use crate::typed::{BorrowKind, ExprId, ExprKind, WrittenTy};

/// The sorts of types that casts tell apart.
#[derive(Clone, Copy, PartialEq)]
enum Class {
    Integer,
    Bool,
    Char,
    FieldlessEnum,
    Float,
    FnPtr,
    Pointer(Ty),
    Other,
}

/// What a pointer holds besides an address.
#[derive(Clone, Copy, PartialEq)]
enum Metadata<'p> {
    Thin,
    Length,
    Vtable(DynTy<'p>),
    /// That of a parameter or alias that may be unsized.
    Of(Ty),
    Unknown,
}

/// An error code, and a message with `{from}` and `{to}` for the types.
type Refusal = (&'static str, &'static str);

const INVALID: Refusal = ("E0606", "casting `{from}` as `{to}` is invalid");
const NOT_PRIMITIVE: Refusal = ("E0605", "non-primitive cast: `{from}` as `{to}`");
const UNKNOWN_POINTER: Refusal =
    ("E0641", "cannot cast `{from}` as `{to}`: a pointer is of an unknown kind");

impl<'a> Inference<'a> {
    pub fn check_cast(&mut self, operand: ExprId, written: WrittenTy, span: Span) -> Checked {
        let target = self.written_ty(written);
        let target = self.shallow(span, target);
        let source = self.check_expr(operand, Expectation::CastableTo(target));
        if self.has_error(source) || self.has_error(target) {
            return FAILED;
        }
        if matches!(self.program.kind(target), TyKind::Dyn(_) | TyKind::Slice(_)) {
            return (FAILED.0, self.type_error("E0620", span, target, "cast to unsized type `{}`"));
        }
        self.deferred.casts.push(Cast { operand, target, span, target_span: written.span });
        (ExprKind::Ascribe(operand, written), target)
    }

    pub fn check_casts(&mut self) {
        for Cast { operand, target, span, target_span } in std::mem::take(&mut self.deferred.casts)
        {
            let source = self.resolve(self.span(operand), self.ty_of(operand));
            let target = self.resolve(target_span, target);
            if self.has_error(source) || self.has_error(target) {
                continue;
            }
            let result = match self.metadata(span, target) {
                Metadata::Length | Metadata::Vtable(_) | Metadata::Of(_) => {
                    Err(("E0620", "cast to unsized type: `{from}` as `{to}`"))
                }
                _ if self.coerce(operand, target, BorrowKind::plain).is_ok() => continue,
                _ => self.convert(operand, source, target, span),
            };
            match result {
                Ok(()) => self.wrap(operand, target, ExprKind::Cast),
                Err((code, message)) => {
                    let message = message.replace("{from}", &self.show(source));
                    let message = message.replace("{to}", &self.show(target));
                    let code = Some(code).filter(|code| !code.is_empty());
                    self.report(Diagnostic { code, ..Diagnostic::error(span, message) });
                }
            }
        }
    }

    fn class(&self, ty: Ty) -> Class {
        match self.program.kind(ty) {
            _ if self.is_integer(ty) => Class::Integer,
            _ if self.is_float(ty) => Class::Float,
            TyKind::Scalar(Scalar::Bool) => Class::Bool,
            TyKind::Scalar(Scalar::Char) => Class::Char,
            TyKind::FnPtr(_) => Class::FnPtr,
            TyKind::RawPtr(pointee, _) => Class::Pointer(pointee),
            TyKind::Adt(id, _) => {
                let adt = &self.program[id];
                let is_plain = adt.kind == AdtKind::Enum && adt.fields().next().is_none();
                if is_plain { Class::FieldlessEnum } else { Class::Other }
            }
            _ => Class::Other,
        }
    }

    /// A cast that is more than a coercion.
    fn convert(
        &mut self,
        operand: ExprId,
        source: Ty,
        target: Ty,
        span: Span,
    ) -> Result<(), Refusal> {
        use Class::*;
        let to = self.class(target);
        let from = match self.program.kind(source) {
            _ if to == Other => return Err(NOT_PRIMITIVE),
            TyKind::FnDef(..) => {
                let (_, pointer) = self.reified(span, source).ok_or(NOT_PRIMITIVE)?;
                self.coerce(operand, pointer, BorrowKind::plain).map_err(|_| NOT_PRIMITIVE)?;
                FnPtr
            }
            TyKind::Ref(..) => return self.convert_reference(operand, source, target, span),
            _ => self.class(source),
        };
        match (from, to) {
            (Other, _) | (_, FieldlessEnum | FnPtr | Other) => Err(NOT_PRIMITIVE),
            (_, Bool) => Err(("E0054", "cannot cast `{from}` as `bool`")),
            (_, Char) if source == Ty::U8 => Ok(()),
            (_, Char) => Err(("E0604", "only `u8` can be cast as `char`, not `{from}`")),
            (FieldlessEnum, Integer) if self.has_destructor(source) => Err((
                "",
                "cannot cast enum `{from}` into integer `{to}` because it implements `Drop`",
            )),
            (Integer | Bool | Char | FieldlessEnum | Float | FnPtr, Integer) => Ok(()),
            (Integer | Float, Float) => Ok(()),
            (Pointer(from), Pointer(to)) => self.convert_pointer(span, from, to),
            (Pointer(pointee), Integer) | (Integer | FnPtr, Pointer(pointee)) => {
                match self.metadata(span, pointee) {
                    Metadata::Thin => Ok(()),
                    Metadata::Unknown => Err(UNKNOWN_POINTER),
                    _ => Err(INVALID),
                }
            }
            _ => Err(INVALID),
        }
    }

    /// Only `&[T; N] as *const T` converts a reference.
    fn convert_reference(
        &mut self,
        operand: ExprId,
        source: Ty,
        target: Ty,
        span: Span,
    ) -> Result<(), Refusal> {
        match (self.program.kind(source), self.program.kind(target)) {
            (TyKind::Ref(_, array, from), TyKind::RawPtr(pointee, to)) if from >= to => {
                let TyKind::Array(element, _) = self.try_kind(span, array) else {
                    return Err(INVALID);
                };
                self.unify(span, pointee, element).map_err(|_| INVALID)?;
                let pointer = self.program.mk_raw_ptr(array, from);
                self.coerce(operand, pointer, BorrowKind::plain).map(drop).map_err(|_| INVALID)
            }
            _ if self.class(target) == Class::FnPtr => Err(NOT_PRIMITIVE),
            _ => Err(INVALID),
        }
    }

    fn convert_pointer(&mut self, span: Span, from: Ty, to: Ty) -> Result<(), Refusal> {
        use Metadata::*;
        match (self.metadata(span, from), self.metadata(span, to)) {
            (_, Unknown) => Err(UNKNOWN_POINTER),
            (_, Thin) => Ok(()),
            (Unknown, _) => Err(UNKNOWN_POINTER),
            (Thin, _) => Err(("E0607", "cannot cast thin pointer `{from}` to wide pointer `{to}`")),
            (Vtable(from), Vtable(to)) => self.convert_vtable(span, from, to),
            (from, to) if from == to => Ok(()),
            _ => Err(INVALID),
        }
    }

    fn convert_vtable(
        &mut self,
        span: Span,
        from: DynTy<'_>,
        to: DynTy<'_>,
    ) -> Result<(), Refusal> {
        let program = self.program;
        let principal = match (from.principal(program), to.principal(program)) {
            (None, None) => return Ok(()),
            (Some((from, _)), Some((to, _))) if from == to => from,
            _ => return Err(INVALID),
        };
        let is_auto = |&bound: &_| program.trait_id(bound).is_some_and(|id| program[id].is_auto);
        let [from_ty, to_ty] = [from, to].map(|object| {
            program.mk_dyn(object.bounds().filter(|bound| !is_auto(bound)), from.region)
        });
        self.unify(span, to_ty, from_ty).map_err(|_| INVALID)?;
        let mut known = supertraits(program, principal);
        known.extend(from.auto_traits(program));
        match to.auto_traits(program).all(|id| known.contains(&id)) {
            true => Ok(()),
            false => {
                Err(("E0804", "cannot add an auto trait in a pointer cast: `{from}` as `{to}`"))
            }
        }
    }

    fn metadata(&mut self, span: Span, pointee: Ty) -> Metadata<'a> {
        if self.cx.lang_bound(pointee, Lang::Sized).is_some_and(|sized| self.infer.must_hold(sized))
        {
            return Metadata::Thin;
        }
        let tail = self.tail_of(span, pointee);
        match self.program.kind(tail) {
            TyKind::Str | TyKind::Slice(_) => Metadata::Length,
            TyKind::Dyn(object) => Metadata::Vtable(object),
            TyKind::Param(_) | TyKind::Alias(..) => {
                Metadata::Of(self.program.erase_regions(self.infer.resolve(tail)))
            }
            _ if self.is_var(tail) => Metadata::Unknown,
            _ => Metadata::Thin,
        }
    }

    /// Whether a resolved type has a `Drop` impl of its own.
    pub fn has_destructor(&mut self, ty: Ty) -> bool {
        matches!(self.program.kind(ty), TyKind::Adt(..))
            && self.cx.lang_bound(ty, Lang::Drop).is_some_and(|bound| self.infer.may_hold(bound))
    }
}
