//! Temporary lifetime extension: `let r = &make();` keeps the value as long as the variable.
//!
//! The rules are about what is written, so they look through what type checking has added.

use lazuli_typeck::typed::{CallSource, ExprId, ExprKind, PatId, PatKind};

use super::Builder;
use super::scope::Depth;

impl Builder<'_> {
    pub(super) fn extend_for_let(&mut self, pat: PatId, init: ExprId, scope: Depth) {
        self.extend_temporaries(init, Some(scope));
        if self.binds_by_reference(pat) {
            self.extend_place(init, Some(scope));
        }
    }

    fn binds_by_reference(&self, pat: PatId) -> bool {
        let kind = &self.body.pats[pat].kind;
        let mut found = matches!(kind, PatKind::Binding { by_ref: Some(_), .. });
        let is_reference =
            matches!(self.program.head(self.body.pats[pat].ty), lazuli::Head::Ref(_));
        if !(is_reference && matches!(kind, PatKind::Deref(_))) {
            kind.for_each_part(|part| found |= self.binds_by_reference(part));
        }
        found
    }

    /// Moves the temporaries whose borrows `value` directly holds to `scope`, or out of all scopes.
    pub(super) fn extend_temporaries(&mut self, value: ExprId, scope: Option<Depth>) {
        let (exprs, mut pending) = (&self.body.exprs, vec![value]);
        while let Some(id) = pending.pop() {
            let is_implicit = |operand: ExprId| exprs[operand].span == exprs[id].span;
            match exprs[id].kind {
                ExprKind::Borrow { place, is_implicit: true, .. } => pending.push(place),
                ExprKind::Borrow { place, .. } | ExprKind::RawBorrow(_, place) => {
                    self.extend_place(place, scope);
                    pending.push(place);
                }
                ExprKind::Deref(operand) if is_implicit(operand) => pending.push(operand),
                ExprKind::Call { ref args, source: CallSource::Deref, .. } => pending.extend(args),
                ExprKind::Cast(operand)
                | ExprKind::Ascribe(operand, _)
                | ExprKind::Coerce(_, operand) => {
                    pending.push(operand);
                }
                ExprKind::Tuple(ref parts) | ExprKind::Array(ref parts) => pending.extend(parts),
                ExprKind::Adt(ref adt) => pending.extend(adt.fields.iter().map(|field| field.1)),
                ExprKind::Block(ref block) => {
                    self.extending_blocks.extend(scope.map(|scope| (id, scope)));
                    pending.extend(block.tail);
                }
                ExprKind::If { then, otherwise, .. } => {
                    pending.extend([then].into_iter().chain(otherwise))
                }
                ExprKind::Match { ref arms, .. } => pending.extend(arms.iter().map(|arm| arm.body)),
                _ => {}
            }
        }
    }

    /// Extends the value that a place expression is in.
    fn extend_place(&mut self, mut id: ExprId, scope: Option<Depth>) {
        loop {
            self.extended.insert(id, scope);
            id = match self.body.exprs[id].kind {
                ExprKind::Deref(base) | ExprKind::Field(base, _) | ExprKind::Index { base, .. } => {
                    base
                }
                ExprKind::Borrow { place: base, .. } | ExprKind::Coerce(_, base) => base,
                ExprKind::Call {
                    ref args, source: CallSource::Deref | CallSource::Index, ..
                } => args[0],
                _ => return,
            };
        }
    }
}
