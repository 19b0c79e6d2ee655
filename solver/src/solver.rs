//! The solver's shared state, and what it asks of its host.

use std::sync::Mutex;

use lazuli_ir::*;

use crate::arithmetic::{EvalError, evaluate_op};
use crate::cache::{Cache, Memory, lock};
use crate::facts::{DynViolation, Facts};
use crate::index::{EnvIndex, ImplIndex};
use crate::obligation::ClauseId;
use crate::options::{Options, Stats};
use crate::search::GlobalCache;

/// What the solver cannot read from declarations. It asks only when a rule needs to know.
///
/// `None` means "not known": goals that depend on it are [`MaybeCause::Unknown`](crate::MaybeCause).
/// A method may use the solver, and must itself detect that it has been asked in a circle.
/// Results speak of the item's own generic parameters.
#[allow(unused_variables)]
pub trait Host: Sync {
    /// The hidden type of an opaque type whose declaration has no value.
    fn hidden_type(&self, solver: &Solver<'_>, opaque: AliasId) -> Option<Ty> {
        None
    }

    /// The value of a free const whose declaration has none, for arguments without parameters.
    fn const_value(&self, solver: &Solver<'_>, id: AliasId, args: &[Term]) -> Option<Const> {
        None
    }

    /// The types that an `async` block holds across its `await`s.
    fn coroutine_witness(&self, solver: &Solver<'_>, id: ClosureId) -> Option<Vec<Ty>> {
        None
    }

    /// What an `impl Trait` in a trait method's return type is in an impl. Its parameters are the
    /// impl's, then those of the alias that come after the trait's.
    fn return_type(&self, solver: &Solver<'_>, impl_id: ImplId, alias: AliasId) -> Option<Ty> {
        None
    }

    /// Applies an operation to values.
    fn evaluate(&self, program: &Program, op: Op, operands: &[Term]) -> Result<Const, EvalError> {
        evaluate_op(program, op, operands)
    }
}

struct DefaultHost;

impl Host for DefaultHost {}

/// Answers questions about a [`Program`], and remembers its answers.
///
/// Several threads can share one solver, each with an [`Infer`](crate::Infer) of its own.
pub struct Solver<'p> {
    pub(crate) program: &'p Program,
    pub(crate) host: &'p dyn Host,
    pub(crate) options: Options,
    pub(crate) facts: Facts<'p>,
    pub(crate) memory: Memory,
    empty_env: EnvIndex,
    stats: Mutex<Stats>,
}

impl<'p> Solver<'p> {
    /// A lazy solver with rustc's limits.
    pub fn new(program: &'p Program) -> Solver<'p> {
        Solver::with_options(program, Options::default())
    }

    /// A solver with other settings.
    pub fn with_options(program: &'p Program, options: Options) -> Solver<'p> {
        Solver::with_cache(program, options, Cache::default())
    }

    /// A solver that starts from what an earlier one for the same program had found out.
    pub fn with_cache(program: &'p Program, options: Options, cache: Cache) -> Solver<'p> {
        let Cache { facts: tables, mut memory } = cache;
        if std::mem::replace(&mut memory.strategy, options.strategy) != options.strategy {
            memory.answers = GlobalCache::default();
        }
        let (facts, empty_env) = (Facts { program, tables }, EnvIndex::new(program, Env::EMPTY));
        Solver {
            program,
            host: &DefaultHost,
            options,
            facts,
            memory,
            empty_env,
            stats: Mutex::default(),
        }
    }

    /// Ends the borrow of the program, and keeps what has been found out.
    pub fn into_cache(self) -> Cache {
        Cache { facts: self.facts.tables, memory: self.memory }
    }

    /// The same solver, which asks `host` for hidden types and the values of consts.
    pub fn with_host(self, host: &'p dyn Host) -> Solver<'p> {
        Solver { host, ..self }
    }

    /// The program that it answers for.
    pub fn program(&self) -> &'p Program {
        self.program
    }

    /// Its settings.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// The work done by the inference tables that have been dropped so far.
    pub fn stats(&self) -> Stats {
        *lock(&self.stats)
    }

    pub(crate) fn add_stats(&self, stats: Stats) {
        *lock(&self.stats) += stats;
    }

    #[inline]
    pub(crate) fn impl_index(&self, id: TraitId) -> &ImplIndex {
        self.memory.impls.get_or_insert_with(id, || ImplIndex::new(self.program.impls_of(id)))
    }

    pub(crate) fn env_index(&self, env: Env) -> &EnvIndex {
        if env == Env::EMPTY { &self.empty_env } else { self.memory.env_index(self.program, env) }
    }

    /// The clauses of a declaration and its parents, with `Self: Trait` and inferred outlives bounds.
    pub fn clauses_of(&self, id: impl Into<DefId>) -> Vec<(ClauseId, Clause)> {
        self.facts.all_clauses(id.into()).collect()
    }

    /// As [`Solver::clauses_of`], without the parents' clauses.
    pub fn own_clauses_of(&self, id: impl Into<DefId>) -> Vec<(ClauseId, Clause)> {
        self.facts.own_clauses(id.into()).collect()
    }

    /// The clause with this id.
    pub fn clause(&self, id: ClauseId) -> Clause {
        self.facts.clause(id)
    }

    /// What holds of an alias wherever it is well-formed, elaborated.
    pub fn alias_bounds(&self, id: AliasId) -> &[Predicate] {
        self.facts.alias_bounds(id)
    }

    /// The variance of each parameter of an ADT.
    pub fn variances(&self, id: AdtId) -> &[Variance] {
        self.facts.variances(id)
    }

    /// Why a trait may not be used as `dyn`: empty if it may.
    pub fn dyn_violations(&self, id: TraitId) -> &[DynViolation] {
        self.facts.dyn_violations(id)
    }

    /// Whether an item of a trait has `Self: Sized` among its clauses, so that `dyn` types lack it.
    pub fn requires_sized_self(&self, item: impl Into<DefId>) -> bool {
        self.facts.requires_sized_self(item.into())
    }
}
