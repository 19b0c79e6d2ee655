//! Replacing the variables in the typed tree with what they stand for.

use lazuli::{Flags, Span, Term, Ty};
use rustc_hash::FxHashMap;

use super::inference::Inference;
use super::state::Operator;
use crate::typed::{ExprId, ExprKind};

/// The final form of each term that has been met.
type Finished = FxHashMap<Term, Term>;

impl Inference<'_> {
    pub fn write_back(&mut self) {
        let mut finished = Finished::default();
        let mut finish =
            |this: &mut Self, span, ty: Ty| this.finish(&mut finished, span, ty.term()).as_ty();
        for local in self.typed.locals.indices() {
            let (span, ty) = (self.typed.locals[local].span, self.typed.locals[local].ty);
            self.typed.locals[local].ty = finish(self, span, ty);
        }
        for expr in self.typed.exprs.indices() {
            let (span, mut kind) = (
                self.span(expr),
                std::mem::replace(&mut self.typed.exprs[expr].kind, ExprKind::Return(None)),
            );
            match &mut kind {
                ExprKind::Const { args, .. } => {
                    args.iter_mut().for_each(|arg| *arg = finish(self, span, arg.as_ty()).term())
                }
                ExprKind::Repeat(_, len) => {
                    *len = finish(self, span, len.term().as_ty()).term().as_const()
                }
                ExprKind::Closure(closure) => {
                    let steps =
                        closure.captures.iter_mut().flat_map(|capture| &mut capture.projections);
                    steps.for_each(|step| step.1 = finish(self, span, step.1));
                }
                _ => {}
            }
            self.typed.exprs[expr].kind = kind;
            self.typed.exprs[expr].ty = finish(self, span, self.ty_of(expr));
        }
        for pat in self.typed.pats.indices() {
            let (span, ty) = (self.typed.pats[pat].span, self.typed.pats[pat].ty);
            self.typed.pats[pat].ty = finish(self, span, ty);
        }
        self.record_hidden_types(finish);
        self.typed.exprs.indices().for_each(|expr| self.use_builtin_operator(expr));
    }

    fn finish(&mut self, finished: &mut Finished, span: Span, term: Term) -> Term {
        let program = self.program;
        if !program.has(term, Flags::INFER | Flags::RIGID | Flags::FREE_REGION | Flags::ERROR) {
            return term;
        }
        *finished.entry(term).or_insert_with(|| {
            let resolved = self.infer.resolve(term);
            self.is_tainted |= program.has(resolved, Flags::ERROR);
            if program.has(resolved, Flags::TY_INFER) {
                self.report_unknown(span, resolved);
            }
            program.unnormalize(program.erase_regions(resolved))
        })
    }

    /// An operator whose operands have turned out to be scalars calls nothing.
    fn use_builtin_operator(&mut self, expr: ExprId) {
        let ExprKind::Call { callee, ref args, .. } = self.typed.exprs[expr].kind else { return };
        let Some(&operator) = self.deferred.operators.get(&callee) else { return };
        let (mut left, mut right) = (args[0], args[args.len() - 1]);
        let borrowed = |operand: ExprId| match self.typed.exprs[operand].kind {
            ExprKind::Borrow { place, .. } => place,
            _ => operand,
        };
        match operator {
            Operator::Assign(_) => left = borrowed(left),
            Operator::Binary(op) if op.is_comparison() => {
                (left, right) = (borrowed(left), borrowed(right))
            }
            _ => {}
        }
        if self.is_scalar(self.ty_of(left)) && self.is_scalar(self.ty_of(right)) {
            self.typed.exprs[expr].kind = operator.builtin(left, right);
        }
    }
}
