//! What is ruled out only once the types are known: transmutes between sizes, empty ranges in
//! patterns, consts that cannot be patterns, and private fields in struct expressions and patterns.

use lazuli::{Flags, Head, Op, Span, Ty, TyKind, evaluate_op};
use lazuli_hir::Diagnostic;

use crate::context::Cx;
use crate::layout::layout_of;
use crate::typed::{Expr, ExprId, ExprKind, FieldIndex, Literal, Pat, PatKind, TypedBody, UnaryOp};

struct Restrictions<'a> {
    cx: Cx<'a>,
    body: &'a TypedBody,
}

pub(super) fn check_restrictions(cx: Cx<'_>, body: &TypedBody) -> Vec<Diagnostic> {
    let (check, transmute) = (Restrictions { cx, body }, cx.hir.known_item("transmute"));
    let in_exprs = body.exprs.iter().filter_map(|Expr { kind, ty, span }| {
        match (kind, cx.program.kind(*ty)) {
            (ExprKind::Fn(_), TyKind::FnDef(id, &[from, to])) if Some(id.0) == transmute => {
                check.transmute(from.as_ty(), to.as_ty(), *span)
            }
            (ExprKind::Adt(_), TyKind::Adt(id, _)) => check
                .private_field(
                    *ty,
                    (0..cx.hir.item(id).field_visibility.len()).map(FieldIndex::new),
                    *span,
                )
                .filter(|_| cx.program[id].kind == lazuli::AdtKind::Struct),
            _ => None,
        }
    });
    in_exprs.chain(body.pats.iter().filter_map(|pat| check.pattern(pat))).collect()
}

impl Restrictions<'_> {
    fn transmute(&self, from: Ty, to: Ty, span: Span) -> Option<Diagnostic> {
        let (cx, owner) = (self.cx, self.body.owner);
        let env = cx.solver.revealing(cx.solver.env_of(owner));
        let (from, to) = cx.program.erase_regions(cx.solver.normalize(env, (from, to)).ok()?);
        let is_dependent = |ty| matches!(cx.program.head(ty), Head::Param(..) | Head::Alias(..));
        let differs = match (layout_of(cx, env, from), layout_of(cx, env, to)) {
            (Some(from), Some(to)) => from.size != to.size,
            _ => from != to && (is_dependent(from) || is_dependent(to)),
        };
        let [from, to] = differs.then(|| cx.show_pair(owner, from, to))?;
        Some(
            Diagnostic::error(
                span,
                format!("cannot transmute `{from}` to `{to}`: their sizes may differ"),
            )
            .code("E0512"),
        )
    }

    fn private_field(
        &self,
        ty: Ty,
        mut used: impl Iterator<Item = FieldIndex>,
        span: Span,
    ) -> Option<Diagnostic> {
        let (cx, TyKind::Adt(id, _)) = (self.cx, self.cx.program.kind(ty)) else { return None };
        let (visibilities, module) =
            (&cx.hir.item(id).field_visibility, cx.hir.item(self.body.owner).module);
        let index = used.find(|index| {
            visibilities.get(index.index()).is_some_and(|&it| !cx.hir.is_visible(it, module))
        })?;
        let field = &cx.program[id].variants[0].fields[index.index()].name;
        // The standard library's macros may use its private fields.
        cx.hir.is_local(id).then(|| {
            Diagnostic::error(span, format!("field `{field}` of `{}` is private", cx.name(id)))
                .code("E0451")
        })
    }

    fn pattern(&self, pat: &Pat) -> Option<Diagnostic> {
        match pat.kind {
            PatKind::Value(value) => self.generic_const(value),
            PatKind::Range { start, end, is_inclusive } => {
                let generic =
                    start.into_iter().chain(end).find_map(|bound| self.generic_const(bound));
                generic.or_else(|| self.empty_range(start?, end?, is_inclusive, pat.span))
            }
            PatKind::Fields { ref fields, .. } => {
                self.private_field(pat.ty, fields.iter().map(|field| field.0), pat.span)
            }
            _ => None,
        }
    }

    fn generic_const(&self, value: ExprId) -> Option<Diagnostic> {
        let is_generic = match &self.body.exprs[value].kind {
            ExprKind::Const { args, .. } => {
                args.iter().any(|&arg| self.cx.program.has(arg, Flags::TY_PARAM))
            }
            kind => matches!(kind, ExprKind::ConstParam(_)),
        };
        let message = "a constant in a pattern cannot depend on generic parameters";
        is_generic.then(|| Diagnostic::error(self.body.exprs[value].span, message).code("E0158"))
    }

    fn empty_range(
        &self,
        start: ExprId,
        end: ExprId,
        is_inclusive: bool,
        span: Span,
    ) -> Option<Diagnostic> {
        let (op, code) = if is_inclusive { (Op::Gt, "E0030") } else { (Op::Ge, "E0579") };
        let is_empty =
            evaluate_op(self.cx.program, op, &[self.bound(start)?, self.bound(end)?]).ok()?;
        (self.cx.program.const_value(is_empty)? != 0).then(|| {
            Diagnostic::error(span, "this range is empty: its bounds are out of order").code(code)
        })
    }

    fn bound(&self, id: ExprId) -> Option<lazuli::Term> {
        let (cx, Expr { kind, ty, .. }) = (self.cx, &self.body.exprs[id]);
        let value = match *kind {
            ExprKind::Literal(Literal::Int(bits, _)) => cx.program.mk_value(bits, *ty),
            ExprKind::Literal(Literal::Char(letter)) => cx.program.mk_value(letter.into(), *ty),
            ExprKind::Unary(UnaryOp::Neg, operand) => {
                evaluate_op(cx.program, Op::Neg, &[self.bound(operand)?]).ok()?
            }
            ExprKind::Const { id, ref args, .. } => cx
                .solver
                .normalize(lazuli::Env::MONOMORPHIC, cx.program.mk_const_alias(id, args))
                .ok()?,
            _ => return None,
        };
        Some(value.term())
    }
}
