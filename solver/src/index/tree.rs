//! A decision tree on the subterms in which impl headers differ.

use lazuli_ir::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::filter::{Params, indexed_args, is_wild, may_become};

/// A subterm of a header: the position of an argument, then of one of its arguments, and so on.
type Path = SmallVec<u16, 8>;

/// A subterm's head and number of arguments.
type Key = (Head, usize);

pub(super) enum Tree {
    Leaf(SmallVec<ImplId, 4>),
    Branch(Box<Branch>),
}

pub(super) struct Branch {
    path: Path,
    /// The headers that might have anything there.
    wild: Option<Tree>,
    cases: Vec<(Key, Tree)>,
    /// The position of each case, if they are too many to go through.
    positions: Option<FxHashMap<Key, usize>>,
}

/// An impl being filed, with the subterms of its header that have been reached, breadth first.
struct Filing {
    id: ImplId,
    queue: Terms,
}

impl Tree {
    /// How many subterms of a header are looked at.
    const MAX_SUBTERMS: usize = 256;
    const FEW_CASES: usize = 6;

    pub(super) fn of(
        program: &Program,
        impls: &[ImplId],
        header: impl Fn(ImplId) -> TraitRef,
    ) -> Tree {
        let file = |&id| Filing { id, queue: Terms::from(program.args(header(id))) };
        let filings: Vec<_> = impls.iter().map(file).collect();
        let roots = (0..).map(|index| Path::from([index]));
        let mut paths = roots.take(filings.first().map_or(0, |it| it.queue.len())).collect();
        Tree::build(program, filings, &mut paths, 0)
    }

    /// `paths` leads to each subterm in the queues, which agree on all before the `next`th.
    fn build(program: &Program, filings: Vec<Filing>, paths: &mut Vec<Path>, next: usize) -> Tree {
        let is_exhausted =
            next == Tree::MAX_SUBTERMS || filings.iter().any(|it| it.queue.len() == next);
        if filings.len() == 1 || is_exhausted {
            return Tree::Leaf(filings.into_iter().map(|filing| filing.id).collect());
        }
        let mut groups = indexmap::IndexMap::<_, Vec<_>, rustc_hash::FxBuildHasher>::default();
        for mut filing in filings {
            let node = program.node(filing.queue[next]);
            let args = (!is_wild(node.head, Params::Free)).then(|| indexed_args(node));
            filing.queue.extend(args.unwrap_or_default());
            groups.entry(args.map(|args| (node.head, args.len()))).or_default().push(filing);
        }
        let (path, reached) = (paths[next].clone(), paths.len());
        let (mut wild, mut cases) = (None, Vec::new());
        for (key, filings) in groups {
            let inner = (0..).map(|index| path.iter().copied().chain([index]).collect());
            paths.extend(inner.take(key.map_or(0, |(_, count)| count)));
            let tree = with_stack(|| Tree::build(program, filings, paths, next + 1));
            paths.truncate(reached);
            match key {
                Some(key) => cases.push((key, tree)),
                None => wild = Some(tree),
            }
        }
        Tree::branch(path, wild, cases)
    }

    /// Where all headers agree there is nothing to decide. Matching them will look there.
    fn branch(path: Path, wild: Option<Tree>, mut cases: Vec<(Key, Tree)>) -> Tree {
        match (wild, cases.len()) {
            (Some(only), 0) => only,
            (None, 1) => cases.remove(0).1,
            (wild, count) => {
                let positions =
                    || cases.iter().enumerate().map(|(at, case)| (case.0, at)).collect();
                let positions = (count > Tree::FEW_CASES).then(positions);
                Tree::Branch(Box::new(Branch { path, wild, cases, positions }))
            }
        }
    }

    /// Adds to `found` at least those impls whose header might unify with `args`.
    pub(super) fn search(
        &self,
        program: &Program,
        (args, params): (&[Term], Params),
        found: &mut SmallVec<ImplId, 4>,
    ) {
        let branch = match self {
            Tree::Leaf(impls) => return impls.iter().for_each(|&id| found.push(id)),
            Tree::Branch(branch) => branch,
        };
        let mut visit = |tree: &Tree| tree.search(program, (args, params), found);
        match subterm(program, args, params, &branch.path) {
            Ok(key) => branch.case(key).into_iter().for_each(&mut visit),
            Err(wild) => {
                let cases = branch.cases.iter().filter(|((head, _), _)| may_become(wild, *head));
                cases.for_each(|(_, tree)| visit(tree));
            }
        }
        branch.wild.iter().for_each(visit);
    }
}

impl Branch {
    #[inline]
    fn case(&self, key: Key) -> Option<&Tree> {
        let position = match &self.positions {
            Some(positions) => positions.get(&key).copied(),
            None => self.cases.iter().position(|case| case.0 == key),
        };
        Some(&self.cases[position?].1)
    }
}

/// The key of the subterm at `path`, or else the wild head that is met on the way to it.
#[inline]
pub(super) fn subterm<'p>(
    program: &'p Program,
    mut args: &'p [Term],
    params: Params,
    path: &[u16],
) -> Result<Key, Head> {
    // No header has this head, so a path that leads nowhere finds none.
    let mut head = Head::List;
    for &index in path {
        let Some(&term) = args.get(usize::from(index)) else { return Ok((Head::List, 0)) };
        let node = program.node(term);
        if is_wild(node.head, params) {
            return Err(node.head);
        }
        (head, args) = (node.head, indexed_args(node));
    }
    Ok((head, args.len()))
}
