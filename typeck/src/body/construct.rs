//! Struct expressions.

use itertools::Itertools;
use lazuli::{AdtKind, Name, Span, Ty};
use lazuli_hir::Attrs;
use lazuli_hir::body::{Path, StructExpr};

use super::expr::Checked;
use super::inference::Inference;
use super::path::{Resolution, VariantUse};
use super::state::Expectation;
use crate::typed::{AdtExpr, ExprId, ExprKind, FieldIndex};

impl VariantUse<'_> {
    /// The position of a field. `guess` is tried first, since fields are mostly named in order.
    pub fn field(&self, name: &Name, guess: usize) -> Option<FieldIndex> {
        let fields = &self.variant.fields;
        let guess =
            Some(guess).filter(|&at| fields.get(at).is_some_and(|field| field.name == *name));
        guess.or_else(|| fields.iter().position(|field| field.name == *name)).map(FieldIndex::new)
    }

    /// The names of the fields that are not marked in `is_named`, for a message.
    pub fn missing_fields(&self, is_named: &[bool]) -> Option<String> {
        let missing = self.variant.fields.iter().zip(is_named).filter(|(_, is_named)| !**is_named);
        Some(missing.map(|(field, _)| format!("`{}`", field.name)).join(", "))
            .filter(|list| !list.is_empty())
    }
}

impl<'a> Inference<'a> {
    /// The struct, union or variant before a `{`, whose where-clauses are then required.
    pub fn resolve_struct(
        &mut self,
        path: &Path,
        span: Span,
        user: Option<ExprId>,
    ) -> Option<VariantUse<'a>> {
        match self.resolve_path(path, span) {
            Resolution::Variant(used) => {
                self.require_clauses(used.adt.0, used.args, span, user);
                return Some(used);
            }
            Resolution::OtherType(ty) => self.type_error(
                "E0071",
                span,
                ty,
                "expected struct, variant or union type, found `{}`",
            ),
            Resolution::Item(..) => self.error("E0223", span, "ambiguous associated type"),
            Resolution::Failed => self.taint(),
        };
        None
    }

    pub fn field_ty(&mut self, used: VariantUse<'_>, index: FieldIndex, span: Span) -> Ty {
        self.instantiate(span, used.variant.fields[index.index()].ty, used.args)
    }

    /// Whether another crate may add fields to the variant.
    pub fn is_non_exhaustive(&self, used: VariantUse<'_>) -> bool {
        let (hir, adt) = (self.cx.hir, self.cx.hir.item(used.adt));
        let item = match self.program[used.adt].kind {
            AdtKind::Enum => {
                adt.members.get(used.index.index()).map(|variant| hir.item(variant.def))
            }
            _ => Some(adt),
        };
        adt.krate != hir.item(self.body.owner).krate
            && item.is_some_and(|item| item.attrs.contains(Attrs::NON_EXHAUSTIVE))
    }

    pub fn check_struct(
        &mut self,
        id: ExprId,
        written: &StructExpr,
        expected: Expectation,
    ) -> Checked {
        let span = written.path_span;
        let Some(used) = self.resolve_struct(&written.path, span, Some(id)) else {
            return self.check_leftovers(
                written.fields.iter().map(|field| field.value).chain(written.base),
            );
        };
        if self.is_non_exhaustive(used) {
            self.error(
                "E0639",
                self.span(id),
                "cannot create a non-exhaustive value with a struct expression",
            );
        }
        if let Some(guessed) = self.expected_inputs(span, &[used.ty], used.ty, expected) {
            self.demand(span, guessed[0], used.ty);
        }
        let mut is_named = vec![false; used.variant.fields.len()];
        let fields = self.check_fields(used, written, &mut is_named);
        let kind = self.program[used.adt].kind;
        if kind == AdtKind::Union && written.fields.len() != 1 {
            self.error("E0784", span, "union expressions should have exactly one field");
        }
        if let Some(base) = written.base {
            self.check_has_type(base, used.ty);
            if kind != AdtKind::Struct {
                self.error(
                    "E0436",
                    self.span(base),
                    "functional record update syntax requires a struct",
                );
            }
        } else if kind != AdtKind::Union
            && fields.len() == written.fields.len()
            && let Some(missing) = used.missing_fields(&is_named)
        {
            self.type_error(
                "E0063",
                span,
                used.ty,
                &format!("missing {missing} in initializer of `{{}}`"),
            );
        }
        self.require_sized(self.span(id), used.ty);
        let value =
            AdtExpr { variant: used.index, fields, base: written.base, written: used.written };
        (ExprKind::Adt(Box::new(value)), used.ty)
    }

    fn check_fields(
        &mut self,
        used: VariantUse<'_>,
        written: &StructExpr,
        is_named: &mut [bool],
    ) -> Vec<(FieldIndex, ExprId)> {
        let mut fields = Vec::with_capacity(written.fields.len());
        for (position, field) in written.fields.iter().enumerate() {
            let (name, span) = (&field.name, field.name_span);
            let ty = match used.field(name, position) {
                Some(index) if std::mem::replace(&mut is_named[index.index()], true) => {
                    self.error("E0062", span, format!("field `{name}` specified more than once"))
                }
                Some(index) => {
                    fields.push((index, field.value));
                    self.field_ty(used, index, span)
                }
                None => {
                    let code = if self.program[used.adt].kind == AdtKind::Enum {
                        "E0559"
                    } else {
                        "E0560"
                    };
                    self.error(
                        code,
                        span,
                        format!("`{}` has no field named `{name}`", used.variant.name),
                    )
                }
            };
            self.check_coercible(field.value, ty);
        }
        fields
    }
}
