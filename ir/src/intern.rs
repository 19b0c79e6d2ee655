//! Hash-consing: each term is stored once.
//!
//! A term is filed with its newest argument, which has just been used and so is in the processor's
//! cache. Only if that has no room does it go in the hash table, where each look is a miss.

use std::hash::{Hash, Hasher};
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{AcqRel, Acquire};

use rustc_hash::FxHasher;

use crate::append::AppendTable;
use crate::flags::Flags;
use crate::head::{Head, Mode, Scalar, Sort};
use crate::term::{List, Term};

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
    id: Term,
    args: Args,
    /// The first terms whose newest argument this is: 0, or a position beneath some bits of a hash.
    parents: [AtomicU32; 4],
}

impl Node {
    /// The term that this is.
    #[inline]
    pub fn term(&self) -> Term {
        self.id
    }

    /// The terms that the head is applied to.
    #[inline]
    pub fn args(&self) -> &[Term] {
        match &self.args {
            Args::Few(count, terms) => &terms[..*count as usize],
            Args::Many(terms) => terms,
        }
    }
}

#[derive(Debug)]
enum Args {
    Few(u8, [Term; 3]),
    /// Boxed twice, which keeps every node small.
    Many(Box<Box<[Term]>>),
}

impl From<&[Term]> for Args {
    #[inline]
    fn from(args: &[Term]) -> Args {
        match *args {
            [] => Args::Few(0, [Term::new(0); 3]),
            [a] => Args::Few(1, [a; 3]),
            [a, b] => Args::Few(2, [a, b, b]),
            [a, b, c] => Args::Few(3, [a, b, c]),
            _ => Args::Many(Box::new(args.into())),
        }
    }
}

pub(crate) struct Interner {
    nodes: AppendTable<Node>,
}

impl Interner {
    /// An interner that holds the terms that are constants of [`crate::Ty`] and its kin.
    pub(crate) fn new() -> Interner {
        let interner = Interner { nodes: AppendTable::default() };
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
        self.nodes.get(term.index())
    }

    pub(crate) fn len(&self) -> usize {
        self.nodes.count()
    }

    pub(crate) fn intern(&self, head: Head, args: &[Term]) -> Term {
        let mut hasher = FxHasher::default();
        head.hash(&mut hasher);
        args.iter().for_each(|arg| arg.hash(&mut hasher));
        let hash = hasher.finish() as u32;
        let is_same = |node: &Node| node.head == head && node.args() == args;
        let make = |position| self.summarize(position, head, args);
        let newest = args.iter().max_by_key(|arg| arg.index());
        let tag = hash << Term::INDEX_BITS;
        for slot in newest.map_or(&[][..], |&arg| &self.node(arg).parents) {
            let mut parent = slot.load(Acquire);
            if parent == 0 {
                // If another thread takes the slot first, this node is never used.
                let new = self.nodes.add_unlisted(make).id;
                match slot.compare_exchange(0, tag | new.index() as u32, AcqRel, Acquire) {
                    Ok(_) => return new,
                    Err(other) => parent = other,
                }
            }
            let position = (parent ^ tag) as usize;
            if position >> Term::INDEX_BITS == 0 && is_same(self.nodes.get(position)) {
                return self.nodes.get(position).id;
            }
        }
        let add = || self.nodes.find_or_add(hash, is_same, make);
        self.nodes.find(hash, is_same).unwrap_or_else(|| out_of_line(add)).id
    }

    fn summarize(&self, position: usize, head: Head, args: &[Term]) -> Node {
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
        Node {
            id: Term::with_hints(position, flags),
            head,
            flags,
            escaping,
            height,
            args: args.into(),
            parents: Default::default(),
        }
    }
}

/// Keeps a slow path from making the quick one beside it save registers.
#[inline(never)]
pub(crate) fn out_of_line<R>(f: impl FnOnce() -> R) -> R {
    f()
}
