//! Unsafe operations outside `unsafe` blocks and functions.

use lazuli::{AdtKind, DeclKind, Head, Mutability, Span, Ty, with_stack};
use lazuli_hir::{Attrs, Diagnostic};

use crate::context::Cx;
use crate::typed::{ExprId, ExprKind, PatId, PatKind, Stmt, TypedBody};

struct Unsafety<'a> {
    cx: Cx<'a>,
    body: &'a TypedBody,
    errors: Vec<Diagnostic>,
}

pub(super) fn check_unsafety(cx: Cx<'_>, body: &TypedBody) -> Vec<Diagnostic> {
    let mut check = Unsafety { cx, body, errors: Vec::new() };
    if !matches!(&cx.program.decl(body.owner).kind, DeclKind::Fn(decl) if decl.header.is_unsafe) {
        body.params.iter().for_each(|&pat| check.pattern(pat));
        check.expr(body.value);
    }
    check.errors
}

impl Unsafety<'_> {
    fn report(&mut self, span: Span, what: &str) {
        let message = format!("{what} is unsafe and requires an `unsafe` function or block");
        self.errors.push(Diagnostic::error(span, message).code("E0133"));
    }

    fn is_union(&self, ty: Ty) -> bool {
        matches!(self.cx.program.head(ty), Head::Adt(id) if self.cx.program[id].kind == AdtKind::Union)
    }

    fn operation(&self, kind: &ExprKind) -> Option<&'static str> {
        let (program, hir) = (self.cx.program, self.cx.hir);
        let head = |expr: ExprId| program.head(self.body.exprs[expr].ty);
        match *kind {
            ExprKind::Call { callee, .. } => match head(callee) {
                Head::FnDef(id) => program[id].header.is_unsafe,
                head => matches!(head, Head::FnPtr(header) if header.is_unsafe),
            }
            .then_some("call to unsafe function"),
            ExprKind::Deref(pointer) => {
                matches!(head(pointer), Head::RawPtr(_)).then_some("dereference of raw pointer")
            }
            ExprKind::Static(def) => match program.decl(def).kind {
                DeclKind::Static(_, Mutability::Mut) => Some("use of mutable static"),
                _ => hir.item(def).attrs.contains(Attrs::FOREIGN).then_some("use of extern static"),
            },
            ExprKind::Field(base, _) => {
                self.is_union(self.body.exprs[base].ty).then_some("access to union field")
            }
            _ => None,
        }
    }

    fn expr(&mut self, id: ExprId) {
        let expr = &self.body.exprs[id];
        if let Some(what) = self.operation(&expr.kind) {
            self.report(expr.span, what);
        }
        match expr.kind {
            ExprKind::Block(ref block) if block.is_unsafe => return,
            ExprKind::RawBorrow(_, place)
                if matches!(self.body.exprs[place].kind, ExprKind::Static(_)) =>
            {
                return;
            }
            ExprKind::RawBorrow(_, place) => return self.unread_place(place),
            ExprKind::Assign { place, value } => {
                self.unread_place(place);
                return with_stack(|| self.expr(value));
            }
            ExprKind::Block(ref block) => {
                let pats = block.stmts.iter().filter_map(|stmt| {
                    if let Stmt::Let { pat, .. } = stmt { Some(*pat) } else { None }
                });
                pats.for_each(|pat| self.pattern(pat));
            }
            ExprKind::Let(pat, _) => self.pattern(pat),
            ExprKind::Match { ref arms, .. } => arms.iter().for_each(|arm| self.pattern(arm.pat)),
            _ => {}
        }
        with_stack(|| expr.kind.for_each_operand(|operand| self.expr(operand)));
    }

    /// To write a union's field or take its address is safe.
    fn unread_place(&mut self, mut place: ExprId) {
        while let ExprKind::Field(base, _) = self.body.exprs[place].kind {
            place = base;
        }
        self.expr(place);
    }

    fn pattern(&mut self, id: PatId) {
        let pat = &self.body.pats[id];
        let is_read = |field: &(_, PatId)| !matches!(self.body.pats[field.1].kind, PatKind::Wild);
        if matches!(&pat.kind, PatKind::Fields { fields, .. } if self.is_union(pat.ty) && fields.iter().any(is_read))
        {
            self.report(pat.span, "access to union field");
        }
        with_stack(|| pat.kind.for_each_part(|part| self.pattern(part)));
    }
}
