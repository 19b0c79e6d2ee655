//! Making and opening binders. This is the only module that counts binder depths.
//!
//! To make a binder, write its body with stand-ins (placeholders or parameters) for the variables,
//! and name those to [`Program::mk_for_all`] or [`Program::mk_fn_ptr`]. Variables are numbered by
//! first appearance and unused ones vanish, so binders that differ only in naming are one term.

use smallvec::SmallVec;

use crate::flags::Flags;
use crate::fold::{Foldable, position_or_push};
use crate::head::{FnHeader, Head, Sort};
use crate::ids::{BinderDepth, BoundVar, Universe};
use crate::program::Program;
use crate::term::{Interned, Predicate, Term, Terms, Ty};
use crate::ty::FnSig;

impl Program {
    /// A placeholder. It also serves as the stand-in for a variable of a binder being made.
    pub fn mk_placeholder(&self, sort: Sort, universe: Universe, var: BoundVar) -> Term {
        self.mk(Head::Placeholder(sort, universe, var), &[])
    }

    /// `for<vars> predicate`, or just the predicate if it uses none of them.
    pub fn mk_for_all(&self, vars: &[Term], predicate: Predicate) -> Predicate {
        if vars.is_empty() {
            return predicate;
        }
        self.for_all_where(predicate, |term| vars.contains(&term))
    }

    /// Binds the placeholders and parameters of `predicate` that pass `is_var`, if there are any.
    pub fn for_all_where(&self, predicate: Predicate, is_var: impl Fn(Term) -> bool) -> Predicate {
        let (body, count) = self.abstract_over(predicate, is_var);
        if count == 0 { predicate } else { self.mk(Head::ForAll, &[body.term()]).as_predicate() }
    }

    /// `for<vars> fn(inputs) -> output`
    pub fn mk_fn_ptr(&self, vars: &[Term], header: FnHeader, inputs: &[Ty], output: Ty) -> Ty {
        let parts: Terms = inputs.iter().chain([&output]).map(|ty| ty.term()).collect();
        let (parts, _) = self.abstract_over(parts, |term| vars.contains(&term));
        self.mk(Head::FnPtr(header), &parts).as_ty()
    }

    /// The body of a new binder, and how many variables it uses.
    fn abstract_over<T: Foldable>(&self, value: T, is_var: impl Fn(Term) -> bool) -> (T, usize) {
        let mut vars = Terms::new();
        let flags = Flags::PARAM | Flags::PLACEHOLDER | Flags::BOUND;
        let body = self.rewrite(value, flags, |term, node, binders| match node.head {
            Head::Param(sort, _) | Head::Placeholder(sort, ..) if is_var(term) => {
                let index = position_or_push(&mut vars, term);
                Some(self.mk_bound(sort, binders.into(), BoundVar::new(index)))
            }
            Head::Bound(..) if node.escaping > binders => Some(self.shift_in(term, 1)),
            _ if node.escaping > binders => None,
            _ => (!node.flags.intersects(Flags::PARAM | Flags::PLACEHOLDER)).then_some(term),
        });
        (body, vars.len())
    }

    fn mk_bound(&self, sort: Sort, depth: usize, var: BoundVar) -> Term {
        self.mk(Head::Bound(sort, BinderDepth::new(depth), var), &[])
    }

    /// Whether a term mentions a variable of a binder around it.
    #[inline]
    pub fn has_escaping_vars(&self, term: impl Interned) -> bool {
        self.node(term).escaping > 0
    }

    /// `term` as it must be spelt under `amount` more binders.
    #[inline]
    pub(crate) fn shift_in(&self, term: Term, amount: u16) -> Term {
        if amount == 0 || !self.has_escaping_vars(term) {
            term
        } else {
            self.shift_vars(term, amount)
        }
    }

    fn shift_vars(&self, term: Term, amount: u16) -> Term {
        self.replace_escaping_vars(term, |sort, depth, var| {
            self.mk_bound(sort, depth.index() + usize::from(amount), var)
        })
    }

    /// Replaces each bound variable whose binder is outside `value`. `f` is told how many binders
    /// lie between `value` and that one.
    pub fn replace_escaping_vars<T: Foldable>(
        &self,
        value: T,
        mut f: impl FnMut(Sort, BinderDepth, BoundVar) -> Term,
    ) -> T {
        self.rewrite(value, Flags::BOUND, |term, node, binders| match node.head {
            _ if node.escaping <= binders => Some(term),
            Head::Bound(sort, depth, var) => {
                let outside = BinderDepth::new(depth.index() - usize::from(binders));
                Some(self.shift_in(f(sort, outside, var), binders))
            }
            _ => None,
        })
    }

    /// Undoes [`Program::replace_escaping_vars`]: `f` maps placeholders back to bound variables.
    pub fn restore_escaping_vars<T: Foldable>(
        &self,
        value: T,
        mut f: impl FnMut(Term) -> Option<(BinderDepth, BoundVar)>,
    ) -> T {
        self.rewrite(value, Flags::PLACEHOLDER, |term, node, binders| match node.head {
            Head::Placeholder(sort, ..) => Some(f(term).map_or(term, |(depth, var)| {
                self.mk_bound(sort, depth.index() + usize::from(binders), var)
            })),
            _ => None,
        })
    }

    /// A binder with its variables numbered by first appearance again, after some have been
    /// normalized away. A `for<..>` with none left vanishes.
    pub fn renumber(&self, binder: Term) -> Term {
        let mut vars = SmallVec::<BoundVar, 4>::new();
        let args =
            self.replace_escaping_vars(Terms::from(self.args(binder)), |sort, depth, var| {
                let var = if depth.index() == 0 {
                    BoundVar::new(position_or_push(&mut vars, var))
                } else {
                    var
                };
                self.mk_bound(sort, depth.index(), var)
            });
        match self.head(binder) {
            Head::ForAll if vars.is_empty() => self.open_args(binder, |_, _| binder)[0],
            head => self.mk(head, &args),
        }
    }

    /// The arguments of a binder, with what `fresh` gives for each of its variables.
    /// `fresh` is called once a variable, and is given a number that tells them apart.
    pub fn open_args(
        &self,
        binder: impl Interned,
        mut fresh: impl FnMut(Sort, BoundVar) -> Term,
    ) -> Terms {
        let mut values = SmallVec::<(BoundVar, Term), 4>::new();
        self.replace_escaping_vars(Terms::from(self.args(binder)), |sort, depth, var| {
            if let Some(outer) = depth.index().checked_sub(1) {
                return self.mk_bound(sort, outer, var);
            }
            let known = values.iter().find(|(other, _)| *other == var).map(|&(_, value)| value);
            known.unwrap_or_else(|| {
                let value = fresh(sort, BoundVar::new(values.len()));
                values.push((var, value));
                value
            })
        })
    }

    /// A predicate without its outer `for<..>`s, with what `fresh` gives for each of their variables.
    /// `fresh` is called once a variable, and is given a number that tells them apart.
    #[inline]
    pub fn open(
        &self,
        mut predicate: Predicate,
        mut fresh: impl FnMut(Sort, BoundVar) -> Term,
    ) -> Predicate {
        let mut count = 0;
        while self.head(predicate) == Head::ForAll {
            let body = self.open_args(predicate, |sort, _| {
                count += 1;
                fresh(sort, BoundVar::new(count - 1))
            });
            predicate = body[0].as_predicate();
        }
        predicate
    }

    /// The signature of a function pointer type, with what `fresh` gives for each bound variable.
    /// `None` if the type is something else.
    pub fn open_sig(&self, fn_ptr: Ty, fresh: impl FnMut(Sort, BoundVar) -> Term) -> Option<FnSig> {
        let Head::FnPtr(header) = self.head(fn_ptr) else { return None };
        let mut inputs: Vec<Ty> =
            self.open_args(fn_ptr, fresh).into_iter().map(Term::as_ty).collect();
        let output = inputs.pop()?;
        Some(FnSig { header, inputs, output })
    }

    /// What is under a predicate's outer `for<..>`s. Its bound variables escape, so it is only
    /// fit to be looked at.
    #[inline]
    pub fn skip_binder(&self, mut predicate: Predicate) -> Predicate {
        while self.head(predicate) == Head::ForAll {
            predicate = self.args(predicate)[0].as_predicate();
        }
        predicate
    }

    /// Makes a predicate from what is under another's outer `for<..>`s, and puts it under those
    /// that it still needs. `f` sees stand-ins for their variables.
    pub fn map_bound(
        &self,
        predicate: Predicate,
        f: impl FnOnce(Predicate) -> Predicate,
    ) -> Predicate {
        if self.head(predicate) != Head::ForAll {
            return f(predicate);
        }
        // Past the universes of inference, and unlike the stand-ins of any call around this one,
        // whose predicate is another term.
        let universe = Universe::new(u32::MAX as usize - predicate.term().index());
        let mut vars = Terms::new();
        let mut stand_in = |sort, _| {
            let var = self.mk_placeholder(sort, universe, BoundVar::new(vars.len()));
            vars.push(var);
            var
        };
        let result = f(self.open(predicate, &mut stand_in));
        let result = self.open(result, &mut stand_in);
        self.mk_for_all(&vars, result)
    }
}
