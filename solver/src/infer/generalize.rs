//! Making the copy of a term to which a variable is bound, with the occurs check.

use lazuli_ir::Variance::{Bivariant, Invariant};
use lazuli_ir::*;

use super::context::Infer;
use super::table::{TypeError, TypeErrorKind};

impl Infer<'_> {
    /// A term of the shape of `value` that the unbound `var` can name. Where the two need not be
    /// equal, or `value` has an untried alias, it has new variables; the caller relates them.
    #[inline]
    pub(super) fn generalize(
        &mut self,
        var: Term,
        variance: Variance,
        value: Term,
    ) -> Result<Term, TypeError> {
        if is_own_copy(self.program.node(value), variance) {
            return Ok(value);
        }
        let universe = self.universe_of(var);
        let mut generalizer =
            Generalizer { infer: self, var, universe, in_alias: false, copies: Memo::default() };
        generalizer.copy(value, variance).map_err(|kind| TypeError {
            kind,
            left: var,
            right: value,
        })
    }
}

#[inline]
fn is_own_copy(node: &Node, variance: Variance) -> bool {
    let regions =
        if variance == Invariant { Flags::empty() } else { Flags::REGION_PARAM | Flags::STATIC };
    !node.flags.intersects(Flags::INFER | Flags::PLACEHOLDER | Flags::UNTRIED | regions)
}

struct Generalizer<'a, 's> {
    infer: &'a mut Infer<'s>,
    var: Term,
    universe: Universe,
    /// Inside an untried alias that is being copied.
    in_alias: bool,
    copies: Memo<(Term, Variance, bool), Term>,
}

impl Generalizer<'_, '_> {
    fn copy(&mut self, term: Term, variance: Variance) -> Result<Term, TypeErrorKind> {
        let (term, node) = self.infer.resolve_node(term);
        if is_own_copy(node, variance) {
            return Ok(term);
        }
        let can_name = self.infer.universe_of(term) <= self.universe;
        match node.head {
            _ if term == self.var => Err(TypeErrorKind::Cyclic),
            Head::Infer(VarKind::Int | VarKind::Float, _) => Ok(term),
            head if head.sort() == Sort::Region && variance == Invariant && can_name => Ok(term),
            head if head.sort() == Sort::Region => Ok(self.new_var(head)),
            Head::Infer(..) if variance == Invariant && can_name => Ok(term),
            Head::Infer(_, original) => Ok(self.copy_variable(node.head, original)),
            Head::Placeholder(..) => {
                if can_name {
                    Ok(term)
                } else {
                    Err(TypeErrorKind::Placeholder)
                }
            }
            head if head.is_untried() => self.copy_alias(term, node),
            _ => self.copy_args(term, variance),
        }
    }

    fn new_var(&mut self, like: Head) -> Term {
        self.infer.new_var_in(like.sort().into(), self.universe)
    }

    fn copy_variable(&mut self, head: Head, original: VarId) -> Term {
        let id = self.infer.table.next_id();
        let copy = self.new_var(head);
        // Relating two aliases will not relate their arguments, so nothing else would tie the copy
        // to its original. That is incomplete, which coherence cannot afford.
        if self.in_alias && !self.infer.in_coherence() {
            self.infer.table.union(original, id);
        }
        copy
    }

    /// An untried alias may normalize to something without the variable in it, so
    /// `?X == Vec<<?X as Tr>::A>` is deferred: a new variable stands in for the alias.
    fn copy_alias(&mut self, alias: Term, node: &Node) -> Result<Term, TypeErrorKind> {
        if node.escaping == 0 && !self.in_alias {
            return Ok(self.new_var(node.head));
        }
        // No variable can stand for something that mentions bound variables, unless there is no other way.
        let is_nested = std::mem::replace(&mut self.in_alias, true);
        let copy = self.copy_args(alias, Invariant);
        self.in_alias = is_nested;
        copy.or_else(|error| if is_nested { Err(error) } else { Ok(self.new_var(node.head)) })
    }

    fn copy_args(&mut self, term: Term, variance: Variance) -> Result<Term, TypeErrorKind> {
        let key = (term, variance, self.in_alias);
        if let Some(copy) = self.copies.get(&key) {
            return Ok(copy);
        }
        let (program, facts) = (self.infer.program, &self.infer.solver.facts);
        let node = program.node(term);
        let copy_arg = |(index, &arg)| match facts.variance_in(variance, node, index) {
            // The alias of a `dyn` type's binding is a name, and is not normalized.
            _ if node.head == Head::Projection && index == 0 => self.copy_args(arg, Invariant),
            Bivariant => self.copy(arg, Invariant),
            variance => self.copy(arg, variance),
        };
        let args = with_stack(|| {
            node.args().iter().enumerate().map(copy_arg).collect::<Result<Terms, _>>()
        })?;
        let copy = if args[..] == *node.args() { term } else { program.mk(node.head, &args) };
        Ok(self.copies.insert(key, copy))
    }
}
