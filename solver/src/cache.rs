//! All that a solver remembers.

use std::hash::{BuildHasher, Hash};
use std::sync::{Mutex, MutexGuard, PoisonError};

use lazuli_ir::*;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::facts::FactTables;
use crate::index::{EnvIndex, Fingerprint, ImplIndex, clause_subject};
use crate::obligation::Unsolved;
use crate::options::Strategy;
use crate::response::{Query, QueryResult};
use crate::search::GlobalCache;

/// A solver's memory, which outlives it: see [`Solver::with_cache`](crate::Solver::with_cache).
///
/// It belongs to one program and one host. Change the program through [`Cache::edit`], or add only
/// what no answer so far could have read.
#[derive(Default)]
pub struct Cache {
    pub(crate) facts: FactTables,
    pub(crate) memory: Memory,
}

#[derive(Default)]
pub(crate) struct Memory {
    /// The strategy that gave the answers.
    pub strategy: Strategy,
    pub answers: GlobalCache<Query, QueryResult>,
    pub impls: DefTable<ImplIndex>,
    /// As `impls`, but on headers that have been normalized.
    pub normalized_impls: DefTable<ImplIndex>,
    pub item_envs: DefTable<(Env, Vec<Unsolved>)>,
    pub lemmas: SharedMap<(TraitId, AdtId), Option<Lemma>>,
    envs: SharedMap<Env, EnvIndex>,
    /// Who read which answer, if the program is to be edited.
    pub reads: Option<Mutex<Reads>>,
}

/// Conditions on an ADT's parameters under which it has an auto trait.
pub(crate) struct Lemma {
    pub conditions: Vec<Predicate>,
    /// How many levels its proof took.
    pub depth: u32,
}

/// A map that threads share. The first value for a key stays.
pub(crate) struct SharedMap<K, V>(AppendTable<(K, V)>);

impl<K, V> Default for SharedMap<K, V> {
    fn default() -> Self {
        SharedMap(AppendTable::default())
    }
}

impl<K: Copy + Eq + Hash, V> SharedMap<K, V> {
    #[inline]
    pub(crate) fn get(&self, key: K) -> Option<&V> {
        self.0.find(FxBuildHasher.hash_one(key) as u32, |it| it.0 == key).map(|it| &it.1)
    }

    pub(crate) fn insert(&self, key: K, value: V) -> &V {
        &self
            .0
            .find_or_add(FxBuildHasher.hash_one(key) as u32, |it| it.0 == key, |_| (key, value))
            .1
    }
}

/// Something that used an answer.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Reader {
    Query(Query),
    /// The host, on behalf of a declaration.
    Item(DefId),
}

#[derive(Default)]
pub(crate) struct Reads {
    /// Every query that has been asked, with who asked it.
    pub readers: FxHashMap<Query, FxHashSet<Reader>>,
    /// The queries that looked for impls of a trait, by the index key of their self type.
    pub lookups: FxHashMap<TraitId, FxHashMap<Option<Head>, FxHashMap<Query, Fingerprint>>>,
}

impl Cache {
    /// An empty cache that notes which answers each answer used, so that [`Cache::edit`] can keep
    /// all the others. That costs some time and memory.
    pub fn for_editing() -> Cache {
        Cache {
            memory: Memory { reads: Some(Mutex::default()), ..Memory::default() },
            ..Cache::default()
        }
    }
}

impl Memory {
    pub(crate) fn env_index(&self, program: &Program, env: Env) -> &EnvIndex {
        self.envs.get(env).unwrap_or_else(|| self.envs.insert(env, EnvIndex::new(program, env)))
    }

    pub(crate) fn note_reads(&self, program: &Program, new: &[(Query, Option<Reader>)]) {
        let Some(mut reads) = self.reads.as_ref().map(lock) else { return };
        let Reads { readers, lookups } = &mut *reads;
        for &(query, reader) in new {
            let note_lookup = || {
                if let Some((id, args)) = lookup_of(program, query) {
                    lookups
                        .entry(id)
                        .or_default()
                        .entry(program.head(args[0]).index_key())
                        .or_default()
                        .insert(query, Fingerprint::of(program, args));
                }
                FxHashSet::default()
            };
            readers.entry(query).or_insert_with(note_lookup).extend(reader);
        }
    }
}

/// The trait whose impls a query looks at, with that trait's arguments.
pub(crate) fn lookup_of(program: &Program, query: Query) -> Option<(TraitId, &[Term])> {
    let (def, args) = match program.head(query.goal) {
        Head::Alias(_, id, _) => (id.0, program.args(query.goal)),
        head => clause_subject(program, head.is_predicate().then_some(query.goal.as_predicate())?)?,
    };
    let id = match &program.decl(def).kind {
        DeclKind::Trait(_) => TraitId(def),
        DeclKind::Alias(AliasDecl { kind: AliasKind::Projection(id), .. }) => *id,
        _ => return None,
    };
    Some((id, &args[..program.decl(id).params.len()]))
}

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
