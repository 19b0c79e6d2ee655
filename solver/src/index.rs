//! Finding the impls and assumptions that might match a goal, without looking at the others.

use std::sync::OnceLock;

use indexmap::IndexMap;
use lazuli_ir::*;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

pub(crate) type Impls = SmallVec<[ImplId; 4]>;

/// Whether the generic parameters in a term are fixed, or will be instantiated.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Params {
    Rigid,
    Free,
}

/// Whether a term with this head might equal terms with other heads.
#[inline]
fn is_wild(head: Head, params: Params) -> bool {
    match head {
        _ if head.index_key().is_some() => false,
        Head::Param(Sort::Ty | Sort::Const, _) => params == Params::Free,
        Head::Alias(Sort::Ty, _, Rigidity::Rigid) => params == Params::Free,
        _ => true,
    }
}

/// The arguments that must match one by one. Under a binder they need not.
#[inline]
fn indexed_args(node: &Node) -> &[Term] {
    match node.head {
        Head::FnPtr(_) | Head::Dyn | Head::Alias(..) => &[],
        _ => node.args(),
    }
}

/// A quick test that fails only if `a` and `b` cannot be made equal.
pub(crate) fn may_unify(program: &Program, a: (&[Term], Params), b: (&[Term], Params)) -> bool {
    let mut filter = Filter { program, params: (a.1, b.1), budget: 256 };
    filter.lists(a.0, b.0)
}

struct Filter<'p> {
    program: &'p Program,
    params: (Params, Params),
    budget: u32,
}

impl Filter<'_> {
    fn lists(&mut self, a: &[Term], b: &[Term]) -> bool {
        a.len() == b.len() && a.iter().zip(b).all(|(&a, &b)| a == b || self.terms(a, b))
    }

    #[inline]
    fn terms(&mut self, a: Term, b: Term) -> bool {
        let (a, b) = (self.program.node(a), self.program.node(b));
        self.budget = self.budget.saturating_sub(1);
        match (is_wild(a.head, self.params.0), is_wild(b.head, self.params.1)) {
            (true, true) => true,
            (true, false) => may_become(a.head, b.head),
            (false, true) => may_become(b.head, a.head),
            _ => {
                a.head == b.head
                    && (self.budget == 0 || self.lists(indexed_args(a), indexed_args(b)))
            }
        }
    }
}

#[inline]
fn may_become(wild: Head, other: Head) -> bool {
    match wild {
        Head::Infer(VarKind::Int, _) => {
            matches!(other, Head::Scalar(scalar) if scalar.is_integer())
        }
        Head::Infer(VarKind::Float, _) => {
            matches!(other, Head::Scalar(scalar) if scalar.is_float())
        }
        _ => true,
    }
}

/// The header of a trait impl.
#[inline]
pub(crate) fn header_of(program: &Program, id: ImplId) -> TraitRef {
    program[id].trait_ref.expect("a trait's impls are trait impls")
}

/// The impls of one trait. They are filed by their self type's head, which is known without
/// loading them, and then in a tree on all their arguments.
pub(crate) struct ImplIndex {
    blanket: Bucket,
    by_self: IndexMap<Head, Bucket, FxBuildHasher>,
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
}

impl ImplIndex {
    pub(crate) fn new(impls: Vec<ImplEntry>) -> ImplIndex {
        let mut index = ImplIndex { blanket: Bucket::default(), by_self: IndexMap::default() };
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

    /// The impls whose header might unify with `args`, in the order of their ids.
    /// `header` must give the same for an impl in every call.
    #[inline]
    pub(crate) fn find(
        &self,
        program: &Program,
        (args, params): (&[Term], Params),
        header: impl Fn(ImplId) -> TraitRef,
    ) -> Impls {
        let mut search =
            Search { program, args, params, queue: SmallVec::new(), found: Impls::new() };
        let mut visit = |bucket: &Bucket| {
            if !bucket.impls.is_empty() {
                let start = search.found.len();
                search.start(bucket.tree.get_or_init(|| Tree::of(program, &bucket.impls, &header)));
                for &(id, is_present) in &bucket.edited {
                    if let Some(position) =
                        search.found[start..].iter().position(|&other| other == id)
                    {
                        search.found.remove(start + position);
                    }
                    search.check(is_present.then(|| (id, header(id))));
                }
            }
        };
        visit(&self.blanket);
        let self_head = program.head(args[0]);
        if is_wild(self_head, params) {
            self.by_self
                .iter()
                .filter(|(key, _)| may_become(self_head, **key))
                .for_each(|(_, it)| visit(it));
        } else if let Some(bucket) = self.by_self.get(&self_head) {
            visit(bucket);
        }
        search.found.sort_unstable();
        search.found
    }
}

/// Sorts headers by their subterms, taken breadth first.
enum Tree {
    Leaf(Vec<(ImplId, TraitRef)>),
    /// By the next subterm's head and number of arguments.
    Branch {
        wild: Option<Box<Tree>>,
        by_head: FxHashMap<(Head, usize), Tree>,
    },
}

/// An impl being filed, with the subterms that have been reached so far.
struct Filing {
    entry: (ImplId, TraitRef),
    queue: Terms,
}

impl Tree {
    const LEAF_SIZE: usize = 4;
    const MAX_DEPTH: usize = 256;

    fn of(program: &Program, impls: &[ImplId], header: impl Fn(ImplId) -> TraitRef) -> Tree {
        let file = |(id, header)| Filing {
            entry: (id, header),
            queue: Terms::from_slice(program.args(header)),
        };
        Tree::build(program, impls.iter().map(|&id| (id, header(id))).map(file).collect(), 0)
    }

    fn build(program: &Program, filings: Vec<Filing>, depth: usize) -> Tree {
        let is_exhausted =
            depth == Tree::MAX_DEPTH || filings.iter().any(|it| it.queue.len() == depth);
        if filings.len() <= Tree::LEAF_SIZE || is_exhausted {
            return Tree::Leaf(filings.into_iter().map(|filing| filing.entry).collect());
        }
        let (mut wild, mut by_head) = (Vec::new(), FxHashMap::<_, Vec<_>>::default());
        for mut filing in filings {
            let node = program.node(filing.queue[depth]);
            if is_wild(node.head, Params::Free) {
                wild.push(filing);
            } else {
                filing.queue.extend_from_slice(indexed_args(node));
                by_head.entry((node.head, indexed_args(node).len())).or_default().push(filing);
            }
        }
        let build = |filings| with_stack(|| Tree::build(program, filings, depth + 1));
        let wild = (!wild.is_empty()).then(|| Box::new(build(wild)));
        Tree::Branch {
            wild,
            by_head: by_head.into_iter().map(|(key, it)| (key, build(it))).collect(),
        }
    }
}

struct Search<'a> {
    program: &'a Program,
    args: &'a [Term],
    params: Params,
    queue: SmallVec<[Term; 16]>,
    found: Impls,
}

impl Search<'_> {
    /// Stands for the arguments of a term that might be anything.
    const ANYTHING: Term = Ty::ERROR.term();

    #[inline]
    fn start(&mut self, tree: &Tree) {
        if let Tree::Branch { .. } = tree {
            self.queue = SmallVec::from_slice(self.args);
        }
        self.visit(tree, 0);
    }

    #[inline]
    fn check(&mut self, entries: impl IntoIterator<Item = (ImplId, TraitRef)>) {
        for (id, header) in entries {
            if may_unify(
                self.program,
                (self.program.args(header), Params::Free),
                (self.args, self.params),
            ) {
                self.found.push(id);
            }
        }
    }

    fn visit(&mut self, tree: &Tree, depth: usize) {
        let (program, reached) = (self.program, self.queue.len());
        let (wild, by_head) = match tree {
            Tree::Branch { wild, by_head } => (wild, by_head),
            Tree::Leaf(entries) => return self.check(entries.iter().copied()),
        };
        let Some(node) = self.queue.get(depth).map(|&term| program.node(term)) else { return };
        if is_wild(node.head, self.params) {
            for (&(_, count), tree) in
                by_head.iter().filter(|((head, _), _)| may_become(node.head, *head))
            {
                self.queue.resize(reached + count, Search::ANYTHING);
                self.visit(tree, depth + 1);
                self.queue.truncate(reached);
            }
        } else if let Some(tree) = by_head.get(&(node.head, indexed_args(node).len())) {
            self.queue.extend_from_slice(indexed_args(node));
            self.visit(tree, depth + 1);
            self.queue.truncate(reached);
        }
        if let Some(tree) = wild {
            self.visit(tree, depth + 1);
        }
    }
}

/// An environment, ready for look-ups.
pub(crate) struct EnvIndex {
    pub env: Env,
    pub mode: Mode,
    /// The trait clauses of each trait, and the projection clauses of each alias.
    by_def: FxHashMap<DefId, SmallVec<[Predicate; 2]>>,
    /// Whether no clause can matter to a goal that has no generic parameters.
    pub is_only_about_params: bool,
}

impl EnvIndex {
    pub(crate) fn new(program: &Program, env: Env) -> EnvIndex {
        let Head::Env(mode) = program.head(env) else { panic!("the term is not an environment") };
        let is_only_about_params =
            mode == Mode::Analysis && program.args(env)[1] == List::EMPTY.term();
        let mut index = EnvIndex { env, mode, by_def: FxHashMap::default(), is_only_about_params };
        for clause in program.args(program.args(env)[0]).iter().map(|clause| clause.as_predicate())
        {
            if let Some((def, args)) = clause_subject(program, clause) {
                index.by_def.entry(def).or_default().push(clause);
                index.is_only_about_params &=
                    args.first().is_some_and(|&ty| is_rooted_in_param(program, ty));
            }
        }
        index
    }

    /// The clauses about a trait or an alias.
    #[inline]
    pub(crate) fn clauses(&self, def: DefId) -> &[Predicate] {
        self.by_def.get(&def).map_or(&[], |clauses| clauses)
    }
}

/// The trait or alias that a clause is about, with its arguments.
#[inline]
pub(crate) fn clause_subject(program: &Program, clause: Predicate) -> Option<(DefId, &[Term])> {
    match program.predicate_kind(program.skip_binder(clause)) {
        PredicateKind::Trait(id, args) => Some((id.0, args)),
        PredicateKind::Projection(alias, _) => {
            Some((program.head(alias).def()?, program.args(alias)))
        }
        _ => None,
    }
}

/// Whether a type is `T` or a rigid `T::A::B`.
fn is_rooted_in_param(program: &Program, ty: Term) -> bool {
    match (program.head(ty), program.args(ty)) {
        (Head::Alias(_, id, Rigidity::Rigid), [self_ty, ..]) => {
            matches!(program[id].kind, AliasKind::Projection(_))
                && is_rooted_in_param(program, *self_ty)
        }
        (head, _) => matches!(head, Head::Param(..)),
    }
}
