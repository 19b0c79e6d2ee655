//! The impls of a trait, by their headers.

use std::sync::OnceLock;

use lazuli_ir::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::filter::{Params, is_wild, may_become, may_unify};
use super::tree::Tree;

type Impls = SmallVec<ImplId, 4>;

/// The header of a trait impl.
#[inline]
pub(crate) fn header_of(program: &Program, id: ImplId) -> TraitRef {
    program[id].trait_ref.expect("a trait's impls are trait impls")
}

/// The impls of one trait. They are filed by their self type's head, which is known without
/// loading them, and then in a tree on all their arguments.
pub(crate) struct ImplIndex {
    blanket: Bucket,
    by_self: FxHashMap<Head, Bucket>,
}

#[derive(Default)]
struct Bucket {
    impls: Impls,
    tree: OnceLock<Tree>,
    /// The impls that have changed since the tree was built, and whether each is still here.
    edited: Vec<(ImplId, bool)>,
}

impl Bucket {
    const MAX_EDITED: usize = 32;

    #[inline]
    fn search(
        &self,
        program: &Program,
        goal: (&[Term], Params),
        header: impl Fn(ImplId) -> TraitRef,
        found: &mut Impls,
    ) {
        if self.impls.is_empty() {
            return;
        }
        let start = found.len();
        self.tree
            .get_or_init(|| Tree::of(program, &self.impls, header))
            .search(program, goal, found);
        for &(id, is_present) in &self.edited {
            if let Some(position) = found[start..].iter().position(|&other| other == id) {
                found.remove(start + position);
            }
            found.extend(is_present.then_some(id));
        }
    }
}

impl ImplIndex {
    pub(crate) fn new(impls: Vec<ImplEntry>) -> ImplIndex {
        let mut index = ImplIndex { blanket: Bucket::default(), by_self: FxHashMap::default() };
        for ImplEntry { id, self_key } in impls {
            let bucket =
                self_key.map_or(&mut index.blanket, |key| index.by_self.entry(key).or_default());
            bucket.impls.push(id);
        }
        index
    }

    /// Adds or removes an impl.
    pub(crate) fn set(&mut self, ImplEntry { id, self_key }: ImplEntry, is_present: bool) {
        let bucket = self_key.map_or(&mut self.blanket, |key| self.by_self.entry(key).or_default());
        bucket.impls.retain(|other| *other != id);
        bucket.impls.extend(is_present.then_some(id));
        bucket.edited.retain(|(other, _)| *other != id);
        bucket.edited.push((id, is_present));
        if bucket.edited.len() > Bucket::MAX_EDITED {
            (bucket.tree, bucket.edited) = Default::default();
        }
    }

    /// Notes that an impl's header is no longer what it was filed under.
    pub(crate) fn refile(&mut self, program: &Program, id: ImplId) {
        let self_key = program.head(program[id].self_ty).index_key();
        if self_key
            .map_or(Some(&self.blanket), |key| self.by_self.get(&key))
            .is_some_and(|it| it.impls.contains(&id))
        {
            self.set(ImplEntry { id, self_key }, true);
        }
    }

    /// Every impl, in the order of their ids.
    pub(crate) fn all(&self) -> Impls {
        let mut all: Impls =
            self.by_self.values().chain([&self.blanket]).flat_map(|it| it.impls.clone()).collect();
        all.sort_unstable();
        all
    }

    /// The blanket impls and those for a self type with this head.
    pub(crate) fn relevant(&self, self_head: Head) -> impl Iterator<Item = ImplId> {
        let own = self.by_self.get(&self_head).into_iter().flat_map(|bucket| &bucket.impls);
        self.blanket.impls.iter().chain(own).copied()
    }

    /// The impls whose header might unify with `args`, in the order of their ids. A lone one may
    /// differ where the index did not look: matching it finds that out as quickly.
    /// `header` must give the same for an impl in every call.
    #[inline]
    pub(crate) fn find(
        &self,
        program: &Program,
        (args, params): (&[Term], Params),
        header: impl Fn(ImplId) -> TraitRef,
    ) -> Impls {
        let mut found = Impls::new();
        let mut visit =
            |bucket: &Bucket| bucket.search(program, (args, params), &header, &mut found);
        visit(&self.blanket);
        let self_head = program.head(args[0]);
        if is_wild(self_head, params) {
            let buckets = self.by_self.iter().filter(|(key, _)| may_become(self_head, **key));
            buckets.for_each(|(_, bucket)| visit(bucket));
        } else if let Some(bucket) = self.by_self.get(&self_head) {
            visit(bucket);
        }
        if found.len() > 1 {
            found.retain(|&id| {
                may_unify(program, (program.args(header(id)), Params::Free), (args, params))
            });
            found.sort_unstable();
        }
        found
    }
}
