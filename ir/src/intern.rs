//! Hash-consing: each term is stored once, with a summary that lets walks skip it.

use std::hash::BuildHasher;
use std::sync::{Mutex, PoisonError};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use crate::head::{Head, Mode, Rigidity, Scalar, Sort};
use crate::term::{List, Term};

bitflags::bitflags! {
    /// What occurs in a term, at any depth.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Flags: u16 {
        /// A type or const parameter.
        const TY_PARAM = 1 << 0;
        /// A lifetime parameter.
        const REGION_PARAM = 1 << 1;
        /// A type or const variable.
        const TY_INFER = 1 << 2;
        /// A region variable.
        const REGION_INFER = 1 << 3;
        /// A type or const placeholder.
        const TY_PLACEHOLDER = 1 << 4;
        /// A region placeholder.
        const REGION_PLACEHOLDER = 1 << 5;
        /// A variable of a cached answer.
        const EXISTENTIAL = 1 << 6;
        /// An untried alias or const expression.
        const UNTRIED = 1 << 7;
        /// A rigid alias or const expression.
        const RIGID = 1 << 8;
        /// An error.
        const ERROR = 1 << 9;
        /// `'static`
        const STATIC = 1 << 10;
        /// The erased region.
        const ERASED = 1 << 11;
        /// A bound variable, whether or not its binder is in the term.
        const BOUND = 1 << 12;
        /// A `dyn` type.
        const DYN = 1 << 13;

        /// Any generic parameter.
        const PARAM = Self::TY_PARAM.bits() | Self::REGION_PARAM.bits();
        /// Any inference variable.
        const INFER = Self::TY_INFER.bits() | Self::REGION_INFER.bits();
        /// Any placeholder.
        const PLACEHOLDER = Self::TY_PLACEHOLDER.bits() | Self::REGION_PLACEHOLDER.bits();
        /// Any alias or const expression.
        const ALIAS = Self::UNTRIED.bits() | Self::RIGID.bits();
        /// Any region that no binder binds.
        const FREE_REGION = Self::REGION_PARAM.bits() | Self::REGION_INFER.bits()
            | Self::REGION_PLACEHOLDER.bits() | Self::STATIC.bits() | Self::ERASED.bits();
    }
}

impl Flags {
    fn of(head: Head) -> Flags {
        let by_sort = |region, other| if head.sort() == Sort::Region { region } else { other };
        match head {
            Head::Param(..) => by_sort(Flags::REGION_PARAM, Flags::TY_PARAM),
            Head::Infer(..) => by_sort(Flags::REGION_INFER, Flags::TY_INFER),
            Head::Placeholder(..) => by_sort(Flags::REGION_PLACEHOLDER, Flags::TY_PLACEHOLDER),
            Head::Existential(..) => Flags::EXISTENTIAL,
            Head::Bound(..) => Flags::BOUND,
            Head::Error(_) => Flags::ERROR,
            Head::Dyn => Flags::DYN,
            Head::Static => Flags::STATIC,
            Head::Erased => Flags::ERASED,
            _ => match head.rigidity() {
                Some(Rigidity::Untried) => Flags::UNTRIED,
                Some(Rigidity::Rigid) => Flags::RIGID,
                None => Flags::empty(),
            },
        }
    }
}

/// An interned term.
#[derive(Debug)]
pub struct Node {
    /// The outermost constructor.
    pub head: Head,
    /// What occurs in the term.
    pub flags: Flags,
    /// How many binders the term must be put under for all its bound variables to have one.
    pub escaping: u16,
    /// The length of the longest path to a leaf, up to `u16::MAX`.
    pub height: u16,
    args: SmallVec<[Term; 4]>,
}

impl Node {
    /// The terms that the head is applied to.
    #[inline]
    pub fn args(&self) -> &[Term] {
        &self.args
    }
}

const SHARDS: usize = 16;

pub(crate) struct Interner {
    nodes: boxcar::Vec<Node>,
    /// Each term with its hash, so that growing a table reads no node.
    shards: [Mutex<HashTable<(u32, Term)>>; SHARDS],
}

impl Interner {
    /// An interner that holds the terms that are constants of [`crate::Ty`] and its kin.
    pub(crate) fn new() -> Interner {
        let interner = Interner { nodes: boxcar::Vec::new(), shards: Default::default() };
        let types = [Head::Str, Head::Never, Head::Tuple, Head::Error(Sort::Ty), Head::DynSelf];
        let regions = [Head::Static, Head::Erased, Head::Error(Sort::Region)];
        let others = [Head::Error(Sort::Const), Head::List];
        let leaves = Scalar::ALL.map(Head::Scalar).into_iter().chain(types).chain(regions);
        for head in leaves.chain(others) {
            interner.intern(head, &[]);
        }
        for mode in [Mode::Analysis, Mode::PostAnalysis] {
            interner.intern(Head::Env(mode), &[List::EMPTY.term(); 2]);
        }
        interner
    }

    #[inline]
    pub(crate) fn node(&self, term: Term) -> &Node {
        &self.nodes[term.index()]
    }

    pub(crate) fn len(&self) -> usize {
        self.nodes.count()
    }

    pub(crate) fn intern(&self, head: Head, args: &[Term]) -> Term {
        let hash = FxBuildHasher.hash_one((head, args)) as u32;
        // The table reads both the lowest and the highest bits of a hash.
        let widen = |hash: u32| u64::from(hash) << 32 | u64::from(hash);
        let shard = &self.shards[(hash >> 21) as usize % SHARDS];
        let mut table = shard.lock().unwrap_or_else(PoisonError::into_inner);
        let is_same = |&(other, term): &(u32, Term)| {
            other == hash && {
                let node = self.node(term);
                node.head == head && node.args() == args
            }
        };
        if let Some(&(_, term)) = table.find(widen(hash), is_same) {
            return term;
        }
        let term = Term::new(self.nodes.push(self.summarize(head, args)));
        table.insert_unique(widen(hash), (hash, term), |&(hash, _)| widen(hash));
        term
    }

    fn summarize(&self, head: Head, args: &[Term]) -> Node {
        let (mut flags, mut escaping, mut height) = (Flags::of(head), 0, 0);
        for &arg in args {
            let arg = self.node(arg);
            flags |= arg.flags;
            escaping = escaping.max(arg.escaping);
            height = height.max(arg.height.saturating_add(1));
        }
        if let Head::Bound(_, depth, _) = head {
            escaping = depth.index() as u16 + 1;
        } else if head.is_binder() {
            escaping = escaping.saturating_sub(1);
        }
        Node { head, flags, escaping, height, args: SmallVec::from_slice(args) }
    }
}
