//! Patterns and binding modes.

use lazuli::{AdtId, AdtKind, DeclKind, Lang, Mutability, Shape, Span, Ty, TyKind, with_stack};
use lazuli_hir::Diagnostic;
use lazuli_hir::body::{ExprKind as WrittenExpr, Named, PatKind as Written, Path};

use super::expr::Checked;
use super::inference::Inference;
use super::path::{Resolution, VariantUse};
use super::state::Expectation;
use crate::typed::{
    ExprId, ExprKind, FieldIndex, Literal, LocalId, Pat, PatId, PatKind, VariantIndex,
};

/// The place that a pattern is matched against.
#[derive(Clone, Copy)]
struct Subject {
    ty: Ty,
    /// The default binding mode.
    by_ref: Option<Mutability>,
    span: Span,
    /// It is all of a parameter, whose size is checked with the signature.
    is_param: bool,
}

impl Subject {
    fn part(self, ty: Ty) -> Subject {
        Subject { ty, is_param: false, ..self }
    }
}

/// The patterns directly in a written one.
fn parts(kind: &Written) -> Vec<PatId> {
    match kind {
        Written::Wild | Written::Literal(_) | Written::Path(_) | Written::Range { .. } => {
            Vec::new()
        }
        Written::Binding { sub, .. } => sub.iter().copied().collect(),
        Written::Tuple { fields, .. } | Written::TupleStruct { fields, .. } => fields.clone(),
        Written::Or(parts) | Written::Error(parts) => parts.clone(),
        Written::Struct { fields, .. } => fields.iter().map(|field| field.value).collect(),
        Written::Slice { before, middle, after } => {
            before.iter().chain(middle).chain(after).copied().collect()
        }
        Written::Ref(_, inner) | Written::Box(inner) => vec![*inner],
    }
}

impl Inference<'_> {
    pub fn local_ty(&mut self, local: LocalId) -> Ty {
        self.closures.mention(local);
        match self.typed.locals[local].ty {
            Ty::DYN_SELF => self.taint(),
            ty => ty,
        }
    }

    /// The strongest `ref` that is written in a pattern.
    pub fn explicit_ref(&self, pat: PatId) -> Option<Mutability> {
        let kind = &self.body.pats[pat].kind;
        let own = if let Written::Binding { by_ref, .. } = *kind { by_ref } else { None };
        with_stack(|| {
            parts(kind).into_iter().map(|part| self.explicit_ref(part)).fold(own, Ord::max)
        })
    }

    pub fn check_top_pat(&mut self, pat: PatId, ty: Ty) {
        self.check_pat(pat, Subject { ty, by_ref: None, span: Span::NONE, is_param: false });
    }

    pub fn check_param(&mut self, pat: PatId, ty: Ty) {
        self.check_pat(pat, Subject { ty, by_ref: None, span: Span::NONE, is_param: true });
    }

    fn check_pat(&mut self, id: PatId, subject: Subject) {
        let written = &self.body.pats[id];
        let mut subject = Subject { span: written.span, ..subject };
        let resolved = match &written.kind {
            Written::Path(path) if !matches!(path, Path::ConstParam(_)) => {
                Some(self.resolve_path(path, written.span))
            }
            _ => None,
        };
        let mut node = id;
        if self.looks_through_references(&written.kind, resolved.as_ref()) {
            subject.ty = self.try_resolve(subject.span, subject.ty);
            while let TyKind::Ref(_, referent, mutability) = self.program.kind(subject.ty) {
                let inner = self.typed.pats.push(self.typed.pats[node].clone());
                self.typed.pats[node] =
                    Pat { kind: PatKind::Deref(inner), ty: subject.ty, span: subject.span };
                subject.ty = self.try_resolve(subject.span, referent);
                subject.by_ref =
                    Some(subject.by_ref.map_or(mutability, |mode| mode.min(mutability)));
                node = inner;
            }
        }
        let kind = with_stack(|| match resolved {
            Some(resolved) => self.check_path_pat(resolved, subject),
            None => self.check_pat_kind(&written.kind, subject),
        });
        let kind = kind.unwrap_or_else(|| {
            let failed = subject.part(self.taint());
            parts(&written.kind).into_iter().for_each(|part| self.check_pat(part, failed));
            PatKind::Wild
        });
        self.typed.pats[node] = Pat { kind, ty: subject.ty, span: subject.span };
    }

    fn looks_through_references(&self, kind: &Written, resolved: Option<&Resolution<'_>>) -> bool {
        match *kind {
            Written::Wild | Written::Binding { .. } | Written::Ref(..) | Written::Or(_) => false,
            Written::Path(_) => matches!(resolved, Some(Resolution::Variant(_))),
            Written::Literal(value) => !matches!(
                self.body.exprs[value].kind,
                WrittenExpr::Literal(Literal::Str(_) | Literal::ByteStr(_) | Literal::CStr(_))
            ),
            _ => true,
        }
    }

    /// `None` if it has failed before the patterns in it were checked.
    fn check_pat_kind(&mut self, kind: &Written, subject: Subject) -> Option<PatKind> {
        match *kind {
            Written::Wild => Some(PatKind::Wild),
            Written::Binding { local, by_ref, sub } => {
                Some(self.check_binding(local, by_ref, sub, subject))
            }
            Written::Literal(value) => Some(self.check_literal_pat(value, subject)),
            Written::Path(_) => {
                self.error("E0158", subject.span, "constant parameters cannot be used in patterns");
                None
            }
            Written::Range { start, end, is_inclusive } => {
                start
                    .into_iter()
                    .chain(end)
                    .for_each(|bound| self.check_range_bound(bound, subject));
                Some(PatKind::Range { start, end, is_inclusive })
            }
            Written::Tuple { ref fields, rest } => self.check_tuple_pat(fields, rest, subject),
            Written::TupleStruct { ref path, ref fields, rest } => {
                self.check_tuple_struct_pat(path, fields, rest, subject)
            }
            Written::Struct { ref path, ref fields, has_rest } => {
                let used = self.resolve_struct(path, subject.span, None)?;
                self.demand(subject.span, subject.ty, used.ty);
                Some(self.check_struct_pat(used, fields, has_rest, subject))
            }
            Written::Slice { ref before, middle, ref after } => {
                self.check_slice_pat(before, middle, after, subject)
            }
            Written::Ref(mutability, inner) => {
                self.forbid_in_default_mode(subject, "dereference");
                let referent = self.infer.new_ty_var();
                self.check_pointer_pat(
                    inner,
                    self.mk_ref(referent, mutability),
                    referent,
                    Subject { by_ref: None, ..subject },
                )
            }
            Written::Box(inner) => {
                let id = AdtId(self.program.lang(Lang::Box)?);
                let args = self.infer.fresh_args(id.0);
                self.check_pointer_pat(
                    inner,
                    self.program.mk_adt(id, &args),
                    args[0].as_ty(),
                    subject,
                )
            }
            Written::Or(ref alternatives) => {
                alternatives.iter().for_each(|&alternative| self.check_pat(alternative, subject));
                Some(PatKind::Or(alternatives.clone()))
            }
            Written::Error(_) => None,
        }
    }

    /// Since edition 2024, a pattern cannot override a default binding mode.
    fn forbid_in_default_mode(&mut self, subject: Subject, action: &str) {
        if subject.by_ref.is_some() && self.body.edition >= 2024 {
            let message =
                format!("cannot explicitly {action} within an implicitly-borrowing pattern");
            self.report(Diagnostic::error(subject.span, message));
        }
    }

    fn check_binding(
        &mut self,
        local: LocalId,
        written: Option<Mutability>,
        sub: Option<PatId>,
        subject: Subject,
    ) -> PatKind {
        let is_explicit =
            written.is_some() || self.body.locals[local].mutability == Mutability::Mut;
        if is_explicit {
            self.forbid_in_default_mode(subject, "choose a binding mode");
        }
        let by_ref = if is_explicit { written } else { subject.by_ref };
        let ty = by_ref.map_or(subject.ty, |mutability| self.mk_ref(subject.ty, mutability));
        match self.typed.locals[local].ty {
            Ty::DYN_SELF => {
                self.typed.locals[local].ty = ty;
                self.closures.declare(local);
                if !subject.is_param {
                    self.require_sized(subject.span, ty);
                }
            }
            earlier => _ = self.demand(subject.span, earlier, ty),
        }
        sub.into_iter().for_each(|sub| self.check_pat(sub, subject));
        PatKind::Binding { local, by_ref, sub }
    }

    fn check_literal_pat(&mut self, value: ExprId, subject: Subject) -> PatKind {
        let mut ty = self.check_expr(value, Expectation::None);
        // A byte string matches a slice as well as an array.
        if matches!(self.typed.exprs[value].kind, ExprKind::Literal(Literal::ByteStr(_)))
            && let TyKind::Ref(_, referent, _) = self.try_kind(subject.span, subject.ty)
            && let TyKind::Slice(_) = self.try_kind(subject.span, referent)
        {
            ty = self.mk_ref(self.program.mk_slice(Ty::U8), Mutability::Not);
        }
        self.demand(subject.span, subject.ty, ty);
        PatKind::Value(value)
    }

    fn check_range_bound(&mut self, bound: ExprId, subject: Subject) {
        let (span, ty) = (self.span(bound), self.check_expr(bound, Expectation::None));
        if self.is_integer(ty) || self.is_float(ty) || ty == Ty::CHAR || self.is_var(ty) {
            self.demand(span, subject.ty, ty);
        } else {
            self.type_error("E0029", span, ty, "a range pattern needs `char` or numbers, not `{}`");
        }
    }

    fn check_path_pat(&mut self, resolved: Resolution<'_>, subject: Subject) -> Option<PatKind> {
        let span = subject.span;
        match resolved {
            Resolution::Variant(used) if used.variant.shape == Shape::Unit => {
                self.require_clauses(used.adt.0, used.args, span, None);
                self.demand(span, subject.ty, used.ty);
                Some(PatKind::Fields {
                    variant: used.index,
                    fields: Vec::new(),
                    written: used.written,
                })
            }
            Resolution::Item(def, args, written)
                if matches!(self.program.decl(def).kind, DeclKind::Alias(_)) =>
            {
                let (kind, ty): Checked = self.use_item(def, &args, written, span, None);
                self.demand(span, subject.ty, ty);
                Some(PatKind::Value(self.add_expr(kind, ty, span)))
            }
            Resolution::Failed => None,
            _ => {
                self.error("E0533", span, "expected unit struct, unit variant or constant");
                None
            }
        }
    }

    /// Checks the patterns of a list with an optional `..` against `types`, whose number fits.
    fn check_positional(
        &mut self,
        fields: &[PatId],
        rest: Option<usize>,
        types: &[Ty],
        subject: Subject,
    ) -> Vec<(FieldIndex, PatId)> {
        let skipped = types.len() - fields.len();
        let check = |(position, &field): (usize, &PatId)| {
            let index = if rest.is_some_and(|rest| position >= rest) {
                position + skipped
            } else {
                position
            };
            self.check_pat(field, subject.part(types[index]));
            (FieldIndex::new(index), field)
        };
        fields.iter().enumerate().map(check).collect()
    }

    fn check_tuple_pat(
        &mut self,
        fields: &[PatId],
        rest: Option<usize>,
        subject: Subject,
    ) -> Option<PatKind> {
        let ty = if rest.is_some() { self.resolve(subject.span, subject.ty) } else { subject.ty };
        let types: Vec<Ty> = match self.program.kind(ty) {
            TyKind::Error => return None,
            TyKind::Tuple(types) if fits(fields, rest, types.len()) => types.iter().collect(),
            _ => {
                let types: Vec<Ty> = fields.iter().map(|_| self.infer.new_ty_var()).collect();
                let tuple = self.program.mk_tuple(types.iter().copied());
                self.demand(subject.span, ty, tuple).then_some(types)?
            }
        };
        let fields = self.check_positional(fields, rest, &types, subject);
        Some(PatKind::Fields { variant: VariantIndex::new(0), fields, written: None })
    }

    fn check_tuple_struct_pat(
        &mut self,
        path: &Path,
        fields: &[PatId],
        rest: Option<usize>,
        subject: Subject,
    ) -> Option<PatKind> {
        let span = subject.span;
        let used = match self.resolve_path(path, span) {
            Resolution::Variant(used) if matches!(used.variant.shape, Shape::Tuple(_)) => used,
            Resolution::Failed => return None,
            resolved => {
                let is_named = matches!(resolved, Resolution::Variant(used) if used.variant.shape == Shape::Named);
                let code = if is_named { "E0769" } else { "E0164" };
                self.error(code, span, "expected tuple struct or tuple variant");
                return None;
            }
        };
        self.require_clauses(used.adt.0, used.args, span, None);
        if !self.demand(span, subject.ty, used.ty) || subject.ty == Ty::ERROR {
            return None;
        }
        let count = used.variant.fields.len();
        if !fits(fields, rest, count) {
            let (name, given) = (&used.variant.name, fields.len());
            self.error(
                "E0023",
                span,
                format!("this pattern has {given} field(s), but `{name}` has {count}"),
            );
            return None;
        }
        let types: Vec<Ty> =
            (0..count).map(|index| self.field_ty(used, index.into(), span)).collect();
        let fields = self.check_positional(fields, rest, &types, subject);
        Some(PatKind::Fields { variant: used.index, fields, written: used.written })
    }

    fn check_struct_pat(
        &mut self,
        used: VariantUse<'_>,
        written: &[Named<PatId>],
        has_rest: bool,
        subject: Subject,
    ) -> PatKind {
        let (mut is_named, mut fields) = (vec![false; used.variant.fields.len()], Vec::new());
        for (position, &Named { ref name, name_span, value }) in written.iter().enumerate() {
            let ty = match used.field(name, position) {
                Some(index) if std::mem::replace(&mut is_named[index.index()], true) => self.error(
                    "E0025",
                    name_span,
                    format!("field `{name}` bound multiple times in the pattern"),
                ),
                Some(index) => {
                    fields.push((index, value));
                    if subject.ty == Ty::ERROR {
                        Ty::ERROR
                    } else {
                        self.field_ty(used, index, name_span)
                    }
                }
                None => {
                    let code = if matches!(used.variant.shape, Shape::Tuple(_)) {
                        "E0769"
                    } else {
                        "E0026"
                    };
                    self.error(
                        code,
                        name_span,
                        format!("`{}` does not have a field named `{name}`", used.variant.name),
                    )
                }
            };
            self.check_pat(value, subject.part(ty));
        }
        if self.program[used.adt].kind == AdtKind::Union {
            if written.len() != 1 || has_rest {
                self.error("E0784", subject.span, "union patterns should have exactly one field");
            }
        } else if !has_rest && self.is_non_exhaustive(used) {
            self.error("E0638", subject.span, "`..` required with a type marked as non-exhaustive");
        } else if !has_rest
            && fields.len() == written.len()
            && let Some(missing) = used.missing_fields(&is_named)
        {
            self.error("E0027", subject.span, format!("pattern does not mention {missing}"));
        }
        PatKind::Fields { variant: used.index, fields, written: used.written }
    }

    fn check_pointer_pat(
        &mut self,
        inner: PatId,
        pointer: Ty,
        pointee: Ty,
        subject: Subject,
    ) -> Option<PatKind> {
        let span = subject.span;
        self.try_resolve(span, subject.ty);
        if !self.demand(span, subject.ty, pointer) || subject.ty == Ty::ERROR {
            return None;
        }
        if matches!(self.body.pats[inner].kind, Written::Binding { by_ref: None, .. })
            && let TyKind::Dyn(_) = self.try_kind(span, pointee)
        {
            self.type_error("E0033", span, subject.ty, "type `{}` cannot be dereferenced");
            return None;
        }
        self.check_pat(inner, subject.part(pointee));
        Some(PatKind::Deref(inner))
    }

    fn check_slice_pat(
        &mut self,
        before: &[PatId],
        middle: Option<PatId>,
        after: &[PatId],
        subject: Subject,
    ) -> Option<PatKind> {
        let (program, span, count) =
            (self.program, subject.span, (before.len() + after.len()) as u64);
        if self.is_var(subject.ty) && middle.is_none() {
            let array = program.mk_array(self.infer.new_ty_var(), program.mk_usize(count));
            self.demand(span, subject.ty, array);
        }
        let ty = self.resolve(span, subject.ty);
        let (element, rest_ty) = match program.kind(ty) {
            TyKind::Slice(element) => (element, ty),
            TyKind::Array(element, len) => {
                let left = self.remaining_len(len, count, middle.is_some(), span)?;
                (element, program.mk_array(element, program.mk_usize(left)))
            }
            _ => {
                self.type_error("E0529", span, ty, "expected an array or slice, found `{}`");
                return None;
            }
        };
        before.iter().chain(after).for_each(|&part| self.check_pat(part, subject.part(element)));
        middle.into_iter().for_each(|middle| self.check_pat(middle, subject.part(rest_ty)));
        Some(PatKind::Slice { before: before.to_vec(), middle, after: after.to_vec() })
    }

    /// How many elements of an array are left for the `..` after `count` have been matched.
    fn remaining_len(
        &mut self,
        len: lazuli::Const,
        count: u64,
        has_rest: bool,
        span: Span,
    ) -> Option<u64> {
        let len = self.normalize_deep(span, len);
        let (code, message) =
            match self.program.const_value(self.infer.resolve(len)).map(|len| len as u64) {
                Some(len) if len == count || (has_rest && len > count) => return Some(len - count),
                Some(len) if has_rest => (
                    "E0528",
                    format!("pattern requires at least {count} elements but array has {len}"),
                ),
                Some(len) => {
                    ("E0527", format!("pattern requires {count} elements but array has {len}"))
                }
                None if has_rest => {
                    ("E0730", "cannot pattern-match on an array without a fixed length".to_owned())
                }
                None => {
                    let [known, matched] = [len, self.program.mk_usize(count)]
                        .map(|len| self.program.mk_array(Ty::UNIT, len));
                    return self.demand(span, known, matched).then_some(0);
                }
            };
        self.error(code, span, message);
        None
    }
}

/// Whether a list of patterns can match `count` fields.
fn fits(fields: &[PatId], rest: Option<usize>, count: usize) -> bool {
    fields.len() == count || (rest.is_some() && fields.len() < count)
}
