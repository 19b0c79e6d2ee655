//! What a clause implies: a trait its supertraits, and `T: 'a` the same of each part of `T`.

use indexmap::IndexSet;
use lazuli_ir::*;
use rustc_hash::FxBuildHasher;

/// The clauses with all that they imply, without repeats.
///
/// Nothing else is implied: not a trait's other where-clauses, nor a struct's bounds.
pub fn elaborate(
    program: &Program,
    clauses: impl IntoIterator<Item = Predicate>,
) -> Vec<Predicate> {
    try_elaborate(program, clauses).0
}

/// How many clauses one may imply. Each trait of a hierarchy can double their number.
const MAX_IMPLIED: usize = 10_000;

/// The same, with the first clause that implies too many, of which only some are listed.
pub(crate) fn try_elaborate(
    program: &Program,
    clauses: impl IntoIterator<Item = Predicate>,
) -> (Vec<Predicate>, Option<Predicate>) {
    let mut elaborator =
        Elaborator { program, all: IndexSet::default(), limit: 0, path: Vec::new() };
    let mut too_rich = None;
    for clause in clauses {
        elaborator.limit = elaborator.all.len() + MAX_IMPLIED;
        elaborator.add(clause);
        too_rich = too_rich.or((elaborator.all.len() == elaborator.limit).then_some(clause));
    }
    (elaborator.all.into_iter().collect(), too_rich)
}

struct Elaborator<'p> {
    program: &'p Program,
    all: IndexSet<Predicate, FxBuildHasher>,
    limit: usize,
    /// The traits being elaborated.
    path: Vec<TraitId>,
}

impl Elaborator<'_> {
    fn add(&mut self, clause: Predicate) {
        if self.all.len() == self.limit || !self.all.insert(clause) {
            return;
        }
        let program = self.program;
        match program.predicate_kind(program.skip_binder(clause)) {
            // A trait among its own supertraits is an error that the host reports. It could grow forever.
            PredicateKind::Trait(id, _) if !self.path.contains(&id) => {
                self.path.push(id);
                for implied in program.supertrait_clauses(id) {
                    let instantiate =
                        |clause| program.instantiate(implied.predicate, program.args(clause));
                    with_stack(|| self.add(program.map_bound(clause, instantiate)));
                }
                self.path.pop();
            }
            PredicateKind::Outlives(longer, shorter) if !program.has_escaping_vars(shorter) => {
                for part in components(program, longer) {
                    self.add(program.mk_outlives(part, shorter));
                }
            }
            _ => {}
        }
    }
}

/// A trait and all its supertraits, itself first.
pub fn supertraits(program: &Program, id: TraitId) -> Vec<TraitId> {
    let mut all = IndexSet::<_, FxBuildHasher>::from_iter([id]);
    let (self_ty, mut next) = (Some(program.mk_ty_param(0)), 0);
    while let Some(&id) = all.get_index(next) {
        let clauses = program.supertrait_clauses(id).map(|clause| clause.predicate);
        let on_self = clauses.filter(|&clause| program.self_ty(clause) == self_ty);
        all.extend(on_self.filter_map(|clause| program.trait_id(clause)));
        next += 1;
    }
    all.into_iter().collect()
}

/// The parts of a term that decide what it outlives: its free regions, type parameters,
/// placeholders, variables and aliases. The term outlives a region just if they all do.
pub fn components(program: &Program, term: impl Interned) -> Terms {
    let mut parts = IndexSet::<_, FxBuildHasher>::default();
    let (mut todo, mut seen) = (Terms::from([term.term()]), Memo::default());
    let matters = Flags::PARAM | Flags::INFER | Flags::PLACEHOLDER | Flags::ALIAS | Flags::ERASED;
    while let Some(term) = todo.pop() {
        let node = program.node(term);
        if !node.flags.intersects(matters) || seen.get(&term).is_some() {
            continue;
        }
        seen.insert(term, ());
        match (node.head, node.args()) {
            (head, _) if head.sort() == Sort::Const => {}
            (Head::Infer(VarKind::Int | VarKind::Float, _), _) => {}
            (Head::Closure(_) | Head::Coroutine(_), args) => todo.extend(args.last().copied()),
            (Head::FnDef(_), args) => {
                todo.extend(
                    args.iter().copied().filter(|&arg| program.head(arg).sort() != Sort::Region),
                );
            }
            // A `dyn` type's binding names an alias, but the type holds no such thing.
            (Head::Projection, &[alias, value]) => {
                todo.extend(program.args(alias).iter().copied().chain([value]));
            }
            (Head::Alias(..), _) if node.escaping == 0 => drop(parts.insert(term)),
            (_, []) => drop(parts.insert(term)),
            (_, args) => todo.extend(args.iter().rev().copied()),
        }
    }
    parts.into_iter().collect()
}

/// Whether a cycle through a goal of this trait holds.
#[inline]
pub(crate) fn is_coinductive(program: &Program, id: TraitId) -> bool {
    let decl = &program[id];
    decl.is_auto || decl.is_coinductive || program.lang_trait(Lang::Sized) == Some(id)
}
