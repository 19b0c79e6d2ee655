//! Replacing variables by what is known of them.

use lazuli_ir::*;

use super::context::Infer;
use super::table::Value;

impl<'s> Infer<'s> {
    /// If `term` is a variable: its value, or else the variable with the least id in its class.
    #[inline]
    pub fn resolve_head<T: Interned>(&self, term: T) -> T {
        T::from_term(self.resolve_node(term.term()).0)
    }

    #[inline]
    pub(crate) fn resolve_node(&self, mut term: Term) -> (Term, &'s Node) {
        loop {
            let node = self.program.node(term);
            let Head::Infer(_, var) = node.head else { return (term, node) };
            match self.table.value(var) {
                Value::Bound(value) => term = value,
                Value::Unbound { least, .. } => return (least, self.program.node(least)),
            }
        }
    }

    /// Does what [`Infer::resolve_head`] does to every variable, at any depth. It never normalizes.
    #[inline]
    pub fn resolve<T: Foldable>(&self, value: T) -> T {
        let resolve = |term| self.resolve_vars(term, &mut Memo::default());
        value.map_terms(&mut |term| if term.may_have(Flags::INFER) { resolve(term) } else { term })
    }

    fn resolve_vars(&self, term: Term, memo: &mut Memo<Term, Term>) -> Term {
        let (term, node) = self.resolve_node(term);
        if node.args().is_empty() || !node.flags.intersects(Flags::INFER) {
            return term;
        }
        memo.get(&term).unwrap_or_else(|| {
            // Through variables, a term can be far deeper than its height.
            let resolve = |arg: Term| {
                if arg.may_have(Flags::INFER) { self.resolve_vars(arg, memo) } else { arg }
            };
            let resolved = with_stack(|| self.program.map_node(node, resolve));
            memo.insert(term, resolved)
        })
    }

    /// Whether a term is an unbound variable that could be any type.
    #[inline]
    pub(crate) fn is_ty_var(&self, term: Term) -> bool {
        term.may_have(Flags::INFER)
            && matches!(self.resolve_node(term).1.head, Head::Infer(VarKind::Ty, _))
    }
}
