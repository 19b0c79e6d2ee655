//! Walking and rewriting terms. Every walk costs a term's size as a graph, never as a tree.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::flags::Flags;
use crate::head::{Head, Rigidity, Sort};
use crate::intern::{Node, out_of_line};
use crate::program::Program;
use crate::term::{Interned, Region, Sieve, Term, Terms};

/// Runs `f`, on a new stack segment if the current one is nearly used up.
#[inline]
pub fn with_stack<R>(f: impl FnOnce() -> R) -> R {
    stacker::maybe_grow(256 * 1024, 4 * 1024 * 1024, f)
}

impl Node {
    /// Runs a step of a recursive walk into this term, with enough stack for it.
    #[inline]
    pub fn descend<R>(&self, f: impl FnOnce() -> R) -> R {
        if self.height < 16 { f() } else { out_of_line(|| with_stack(f)) }
    }
}

/// Numbers things by first appearance: the position of `item` in `seen`, where it is added if new.
#[inline]
pub fn position_or_push<T: PartialEq, const N: usize>(
    seen: &mut smallvec::SmallVec<T, N>,
    item: T,
) -> usize {
    seen.iter().position(|other| *other == item).unwrap_or_else(|| {
        seen.push(item);
        seen.len() - 1
    })
}

/// Remembers the results of a walk, once it is long enough for that to pay.
pub struct Memo<K, V> {
    skipped: u32,
    results: Option<FxHashMap<K, V>>,
}

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Memo { skipped: 0, results: None }
    }
}

impl<K: Hash + Eq, V: Copy> Memo<K, V> {
    /// The result for `key`, if it was remembered.
    #[inline]
    pub fn get(&self, key: &K) -> Option<V> {
        self.results.as_ref()?.get(key).copied()
    }

    /// Offers a result to be remembered, and returns it.
    #[inline]
    pub fn insert(&mut self, key: K, value: V) -> V {
        if self.skipped < 32 {
            self.skipped += 1;
        } else {
            self.results.get_or_insert_default().insert(key, value);
        }
        value
    }
}

/// A value with terms in it.
pub trait Foldable: Sized {
    /// The same value with `f` applied to each of its outermost terms.
    fn map_terms(self, f: &mut impl FnMut(Term) -> Term) -> Self;
}

impl<T: Interned> Foldable for T {
    #[inline]
    fn map_terms(self, f: &mut impl FnMut(Term) -> Term) -> T {
        T::from_term(f(self.term()))
    }
}

impl<T: Foldable> Foldable for Option<T> {
    fn map_terms(self, f: &mut impl FnMut(Term) -> Term) -> Self {
        self.map(|value| value.map_terms(f))
    }
}

impl<T: Foldable> Foldable for Vec<T> {
    fn map_terms(self, f: &mut impl FnMut(Term) -> Term) -> Self {
        self.into_iter().map(|value| value.map_terms(f)).collect()
    }
}

impl Foldable for Terms {
    fn map_terms(mut self, f: &mut impl FnMut(Term) -> Term) -> Self {
        self.iter_mut().for_each(|term| *term = f(*term));
        self
    }
}

impl<A: Foldable, B: Foldable> Foldable for (A, B) {
    fn map_terms(self, f: &mut impl FnMut(Term) -> Term) -> Self {
        (self.0.map_terms(f), self.1.map_terms(f))
    }
}

struct Rewriter<'p, F> {
    program: &'p Program,
    sieve: Sieve,
    step: F,
    memo: Memo<(Term, u16), Term>,
}

impl<'p, F: FnMut(Term, &'p Node, u16) -> Option<Term>> Rewriter<'p, F> {
    #[inline(always)]
    fn rewrite(&mut self, term: Term, binders: u16) -> Term {
        if !self.sieve.passes(term) {
            return term;
        }
        let node = self.program.node(term);
        (self.step)(term, node, binders).unwrap_or_else(|| self.rewrite_args(term, node, binders))
    }

    fn rewrite_args(&mut self, term: Term, node: &'p Node, binders: u16) -> Term {
        if let Some(known) = self.memo.get(&(term, binders)) {
            return known;
        }
        let (program, inside) = (self.program, binders + u16::from(node.head.is_binder()));
        let result = node.descend(|| program.map_node(node, |arg| self.rewrite(arg, inside)));
        self.memo.insert((term, binders), result)
    }
}

impl Program {
    /// The same head, with `f` applied to each argument.
    #[inline]
    pub fn map_args<T: Interned>(&self, term: T, f: impl FnMut(Term) -> Term) -> T {
        T::from_term(self.map_node(self.node(term), f))
    }

    /// [`Program::map_args`] of a term whose node is at hand.
    #[inline]
    pub fn map_node(&self, node: &Node, mut f: impl FnMut(Term) -> Term) -> Term {
        let (old, mut few, mut many) = (node.args(), [node.term(); 8], Vec::new());
        let new = few.get_mut(..old.len()).unwrap_or_else(|| {
            many.extend_from_slice(old);
            &mut many
        });
        let mut changed = false;
        for (new, &old) in new.iter_mut().zip(old) {
            *new = f(old);
            changed |= *new != old;
        }
        if changed { self.mk(node.head, new) } else { node.term() }
    }

    /// Rewrites from the outside in. `step` is told how many binders it is under, and returns
    /// the replacement of a term or `None` to go on into its arguments. It may be spared the
    /// terms without any of `flags`.
    #[inline]
    pub(crate) fn rewrite<'p, T: Foldable>(
        &'p self,
        value: T,
        flags: Flags,
        step: impl FnMut(Term, &'p Node, u16) -> Option<Term>,
    ) -> T {
        let mut rewriter =
            Rewriter { program: self, sieve: Sieve::new(flags), step, memo: Memo::default() };
        value.map_terms(&mut |term| rewriter.rewrite(term, 0))
    }

    /// Rewrites the terms that contain any of `flags`, from the outside in. `f` returns a term's
    /// replacement, or `None` to go on into its arguments. It may be asked only once for a term
    /// that occurs many times.
    #[inline]
    pub fn replace<T: Foldable>(
        &self,
        value: T,
        flags: Flags,
        mut f: impl FnMut(Term, Head) -> Option<Term>,
    ) -> T {
        self.rewrite(value, flags, |term, node, _| {
            if node.flags.intersects(flags) { f(term, node.head) } else { Some(term) }
        })
    }

    /// Walks `root` from the outside in. `f` says whether to go on into a term's arguments.
    /// It may be asked once or more for a term that occurs many times.
    pub fn walk<'p>(&'p self, root: impl Interned, mut f: impl FnMut(Term, &'p Node) -> bool) {
        let mut seen = Memo::default();
        let mut stack = Terms::from([root.term()]);
        while let Some(term) = stack.pop() {
            let node = self.node(term);
            if seen.get(&term).is_none() && f(term, node) && !node.args().is_empty() {
                seen.insert(term, ());
                stack.extend(node.args().iter().rev().copied());
            }
        }
    }

    /// The first term in `root` that contains any of `flags` and passes `test`.
    pub fn find(
        &self,
        root: impl Interned,
        flags: Flags,
        mut test: impl FnMut(Term, Head) -> bool,
    ) -> Option<Term> {
        let mut found = None;
        self.walk(root, |term, node| {
            let is_open = found.is_none() && node.flags.intersects(flags);
            if is_open && test(term, node.head) {
                found = Some(term);
            }
            is_open
        });
        found
    }

    /// Whether `part` occurs in `whole`.
    pub fn contains(&self, whole: impl Interned, part: impl Interned) -> bool {
        let (part, Node { flags, height, .. }) = (part.term(), self.node(part));
        let mut found = false;
        self.walk(whole, |term, node| {
            found |= term == part;
            !found && node.flags.contains(*flags) && node.height >= *height
        });
        found
    }

    /// Substitutes `args` for generic parameters. Parameters past the end of `args` stay.
    #[inline]
    pub fn instantiate<T: Foldable>(&self, value: T, args: &[Term]) -> T {
        self.rewrite(value, Flags::PARAM, |term, node, binders| match node.head {
            Head::Param(_, index) => {
                Some(args.get(index.index()).map_or(term, |&arg| self.shift_in(arg, binders)))
            }
            _ => None,
        })
    }

    /// Makes every rigid alias untried again.
    ///
    /// An alias is rigid only in one environment and mode, so do this to a type before storing it
    /// or substituting its parameters.
    pub fn unnormalize<T: Foldable>(&self, value: T) -> T {
        let mut memo = Memo::default();
        value.map_terms(&mut |term| self.unnormalize_term(term, &mut memo))
    }

    fn unnormalize_term(&self, term: Term, memo: &mut Memo<Term, Term>) -> Term {
        let node = self.node(term);
        if !node.flags.contains(Flags::RIGID) {
            return term;
        }
        memo.get(&term).unwrap_or_else(|| {
            let args = node.args().iter().map(|&arg| self.unnormalize_term(arg, memo));
            let args: Terms = node.descend(|| args.collect());
            memo.insert(term, self.mk(node.head.with_rigidity(Rigidity::Untried), &args))
        })
    }

    /// Applies `f` to each region that no binder binds.
    pub fn map_regions<T: Foldable>(&self, value: T, mut f: impl FnMut(Region) -> Region) -> T {
        self.replace(value, Flags::FREE_REGION, |term, head| {
            (head.sort() == Sort::Region).then(|| f(term.as_region()).term())
        })
    }

    /// Replaces each region that no binder binds with [`Region::ERASED`].
    pub fn erase_regions<T: Foldable>(&self, value: T) -> T {
        self.map_regions(value, |_| Region::ERASED)
    }
}
