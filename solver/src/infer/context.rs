//! The state of one thread's inference.

use lazuli_ir::*;

use super::constraints::{Constraint, ConstraintKind, HiddenType, RegionConstraint};
use super::table::{Table, TableSnapshot, Value};
use crate::answer::NoSolution;
use crate::cache::Reader;
use crate::index::EnvIndex;
use crate::obligation::{Cause, Nested, Obligation, Origin};
use crate::options::Stats;
use crate::response::{Query, QueryResult};
use crate::search::SearchGraph;
use crate::solver::Solver;

/// An inference table: variables, what they are bound to, and the constraints gathered so far.
///
/// Relating terms here never runs the solver. Where it meets an untried alias it succeeds, and
/// returns an [`Obligation`] for a [`Fulfillment`](crate::Fulfillment) to solve later.
pub struct Infer<'s> {
    pub(crate) solver: &'s Solver<'s>,
    pub(crate) program: &'s Program,
    pub(super) table: Table,
    pub(super) constraints: Vec<Constraint>,
    pub(crate) scope: Scope<'s>,
    /// The goals that rules and relating have emitted, for every goal on the stack.
    pub(crate) nested: Vec<Nested>,
    pub(crate) graph: SearchGraph<'s, Query, QueryResult>,
    /// The cause of what the host last asked for. Constraints carry it.
    pub(crate) cause: Cause,
    pub(crate) fuel: u64,
    /// How many more goals may go into finding lemmas, which is wasted work if none is found.
    pub(crate) lemma_budget: u64,
    pub(crate) stats: Stats,
    reader: Option<DefId>,
    /// The queries asked and who asked them, if the cache is for editing.
    reads: Vec<(Query, Option<Reader>)>,
}

/// What is particular to the innermost query, or to the host outside any.
#[derive(Clone, Copy)]
pub(crate) struct Scope<'s> {
    pub env: &'s EnvIndex,
    pub universe: Universe,
    /// How many variables the query has; `None` outside any query.
    pub inputs: Option<u32>,
    /// Where its constraints start.
    pub constraints_start: u32,
    /// How many goals are being evaluated that have no frame of their own.
    pub inline_depth: u32,
    pub ignores_regions: bool,
}

/// A state of an [`Infer`] to return to. Snapshots must be ended in the reverse order of their making.
#[must_use]
pub struct Snapshot<'s> {
    table: TableSnapshot,
    constraints: usize,
    nested: usize,
    scope: Scope<'s>,
}

impl Solver<'_> {
    /// A new inference table, whose goals are solved in `env`.
    pub fn infer(&self, env: Env) -> Infer<'_> {
        let (env, universe) = (self.env_index(env), Universe::ROOT);
        let cache = self.options.cache.then_some(&self.memory.answers);
        let mut graph = SearchGraph::new(cache, self.options.recursion_limit);
        if self.options.cycles_fail && !matches!(env.mode, Mode::Coherence(_)) {
            graph.start_unproductive_cycles_from(Err(NoSolution));
        }
        Infer {
            solver: self,
            program: self.program,
            table: Table::default(),
            constraints: Vec::new(),
            scope: Scope {
                env,
                universe,
                inputs: None,
                constraints_start: 0,
                inline_depth: 0,
                ignores_regions: false,
            },
            nested: Vec::new(),
            graph,
            cause: Cause::default(),
            fuel: self.options.fuel,
            lemma_budget: 4096,
            stats: Stats::default(),
            reader: None,
            reads: Vec::new(),
        }
    }
}

impl Drop for Infer<'_> {
    fn drop(&mut self) {
        self.solver.add_stats(self.stats);
        self.solver.memory.note_reads(self.program, &self.reads);
    }
}

impl<'s> Infer<'s> {
    /// The program.
    pub fn program(&self) -> &'s Program {
        self.program
    }

    /// The solver.
    pub fn solver(&self) -> &'s Solver<'s> {
        self.solver
    }

    /// The work that this table has done.
    pub fn stats(&self) -> Stats {
        self.stats
    }

    /// The environment in which terms are related and goals solved.
    pub fn env(&self) -> Env {
        self.scope.env.env
    }

    /// Changes the environment.
    #[inline]
    pub fn set_env(&mut self, env: Env) {
        if env != self.env() {
            self.scope.env = self.solver.env_index(env);
        }
    }

    /// From now on, makes [`Region::ERASED`] in place of region variables and drops region
    /// constraints. For a host that checks regions in a later pass: its goals are then far cheaper.
    pub fn ignore_regions(&mut self) {
        self.scope.ignores_regions = true;
    }

    /// How many variables have been made. The next one has this id.
    pub fn var_count(&self) -> usize {
        self.table.next_id().index()
    }

    /// Says on behalf of which declaration goals are asked from now on. [`Cache::edit`](crate::Cache::edit)
    /// names it when one of the answers is forgotten.
    pub fn set_reader(&mut self, id: impl Into<DefId>) {
        self.reader = Some(id.into());
    }

    #[inline]
    pub(crate) fn note_read(&mut self, query: Query) {
        if self.solver.memory.reads.is_some() {
            self.reads.push((
                query,
                self.graph.innermost().map(Reader::Query).or(self.reader.map(Reader::Item)),
            ));
        }
    }

    pub(crate) fn mode(&self) -> Mode {
        self.scope.env.mode
    }

    pub(crate) fn in_coherence(&self) -> bool {
        matches!(self.mode(), Mode::Coherence(_))
    }

    /// An obligation in the current environment.
    pub fn obligation(&self, cause: Cause, predicate: impl Into<Predicate>) -> Obligation {
        Obligation { predicate: predicate.into(), env: self.env(), cause }
    }

    /// The innermost universe, in which new variables are made.
    pub fn universe(&self) -> Universe {
        self.scope.universe
    }

    /// Enters a universe whose placeholders no existing variable can name.
    pub fn new_universe(&mut self) -> Universe {
        self.scope.universe = self.scope.universe.next();
        self.scope.universe
    }

    /// The universe of an unbound variable or a placeholder; the root for any other term.
    pub fn universe_of(&self, term: impl Interned) -> Universe {
        match self.program.head(term) {
            Head::Infer(_, var) => match self.table.value(var) {
                Value::Unbound { universe, .. } => universe,
                Value::Bound(value) => self.universe_of(value),
            },
            Head::Placeholder(_, universe, _) => universe,
            _ => Universe::ROOT,
        }
    }

    /// The greatest universe that a term, or the environment, can name.
    pub(super) fn universe_seen_by(&self, term: Term) -> Universe {
        let mut greatest = Universe::ROOT;
        for root in [self.resolve(term), self.env().term()] {
            self.program.walk(root, |part, node| {
                greatest = greatest.max(self.universe_of(part));
                node.flags.intersects(Flags::INFER | Flags::PLACEHOLDER)
            });
        }
        greatest
    }

    /// A new variable.
    pub fn new_var(&mut self, kind: impl Into<VarKind>) -> Term {
        self.new_var_in(kind.into(), self.universe())
    }

    /// A new variable that can name only the placeholders of `universe`.
    pub fn new_var_in(&mut self, kind: VarKind, universe: Universe) -> Term {
        if kind == VarKind::Region && self.scope.ignores_regions {
            return Region::ERASED.term();
        }
        let var = self.program.mk(Head::Infer(kind, self.table.next_id()), &[]);
        self.table.add(var, universe);
        var
    }

    /// A new type variable.
    pub fn new_ty_var(&mut self) -> Ty {
        self.new_var(VarKind::Ty).as_ty()
    }

    /// A new region variable. The host's are never bound, only constrained.
    pub fn new_region_var(&mut self) -> Region {
        self.new_var(VarKind::Region).as_region()
    }

    /// A new variable for each parameter of a declaration.
    pub fn fresh_args(&mut self, id: impl Into<DefId>) -> Terms {
        self.program.params(id).map(|param| self.new_var(param.kind.sort())).collect()
    }

    /// Opens a predicate's `for<..>` with new variables: how an assumption is used.
    pub fn open_fresh(&mut self, predicate: Predicate) -> Predicate {
        self.program.open(predicate, |sort, _| self.new_var(sort))
    }

    /// Opens a predicate's `for<..>` with the placeholders of a new universe: how a goal is proven.
    pub fn open_placeholders(&mut self, predicate: Predicate) -> Predicate {
        let (program, mut universe) = (self.program, None);
        program.open(predicate, |sort, var| {
            program.mk_placeholder(sort, *universe.get_or_insert_with(|| self.new_universe()), var)
        })
    }

    /// The signature of a function pointer type, with new variables for its bound lifetimes.
    pub fn open_sig_fresh(&mut self, fn_ptr: Ty) -> Option<FnSig> {
        self.program.open_sig(fn_ptr, |sort, _| self.new_var(sort))
    }

    /// Marks the current state.
    #[inline]
    pub fn snapshot(&mut self) -> Snapshot<'s> {
        let (constraints, nested) = (self.constraints.len(), self.nested.len());
        Snapshot { table: self.table.snapshot(), constraints, nested, scope: self.scope }
    }

    /// Undoes all that has happened since the snapshot. Variables made since may not be used again.
    #[inline]
    pub fn rollback_to(&mut self, snapshot: Snapshot<'s>) {
        self.table.rollback_to(snapshot.table);
        self.constraints.truncate(snapshot.constraints);
        self.nested.truncate(snapshot.nested);
        self.scope = snapshot.scope;
    }

    /// Keeps all that has happened since the snapshot.
    pub fn commit(&mut self, snapshot: Snapshot<'s>) {
        self.table.commit(snapshot.table);
    }

    /// Runs `f`, and undoes what it did.
    #[inline]
    pub fn probe<R>(&mut self, f: impl FnOnce(&mut Self) -> R) -> R {
        let snapshot = self.snapshot();
        let result = f(self);
        self.rollback_to(snapshot);
        result
    }

    /// Runs `f`, and undoes what it did if it fails.
    pub fn commit_if_ok<T, E>(
        &mut self,
        f: impl FnOnce(&mut Self) -> Result<T, E>,
    ) -> Result<T, E> {
        let snapshot = self.snapshot();
        let result = f(self);
        match result {
            Ok(_) => self.commit(snapshot),
            Err(_) => self.rollback_to(snapshot),
        }
        result
    }

    #[inline]
    pub(crate) fn emit(&mut self, predicate: Predicate, origin: Origin) {
        self.nested.push(Nested { predicate, origin, stalled: None });
    }

    /// Runs a request of the host, and hands it the goals that were emitted.
    pub(crate) fn for_host<R>(
        &mut self,
        cause: Cause,
        f: impl FnOnce(&mut Self) -> R,
    ) -> (R, Vec<Obligation>) {
        self.cause = cause;
        self.refuel();
        let (start, env) = (self.nested.len(), self.env());
        let result = f(self);
        (
            result,
            self.nested
                .drain(start..)
                .map(|it| Obligation { predicate: it.predicate, env, cause })
                .collect(),
        )
    }

    /// Starts on a task that has all of the fuel to itself.
    #[inline]
    pub(crate) fn refuel(&mut self) {
        self.fuel = self.solver.options.fuel;
        self.graph.forget_overflow();
    }

    pub(crate) fn constrain(&mut self, kind: ConstraintKind, left: Term, right: Term) {
        let is_ignored = self.scope.ignores_regions && kind != ConstraintKind::Hidden;
        let holds_anyway = is_ignored || left == right || left == Region::STATIC.term();
        if !holds_anyway && !self.program.has(left, Flags::ERROR) && right != Region::ERROR.term() {
            self.constraints.push(Constraint { kind, left, right, cause: self.cause });
        }
    }

    /// The variables that have been bound or merged into another, in order.
    pub(crate) fn changed_vars(&self) -> &[VarId] {
        &self.table.changed
    }

    /// Whether there are region constraints to take.
    pub fn has_region_constraints(&self) -> bool {
        self.region_constraints().next().is_some()
    }

    /// The region constraints gathered so far.
    pub fn region_constraints(&self) -> impl Iterator<Item = RegionConstraint> {
        let outlives = self.constraints.iter().filter(|it| it.kind != ConstraintKind::Hidden);
        outlives.map(|it| RegionConstraint {
            longer: it.left,
            shorter: it.right.as_region(),
            cause: it.cause,
        })
    }

    /// Removes and returns them. Call it outside any snapshot.
    pub fn take_region_constraints(&mut self) -> Vec<RegionConstraint> {
        let taken = self.region_constraints().collect();
        self.constraints.retain(|it| it.kind == ConstraintKind::Hidden);
        taken
    }

    /// Removes and returns the uses of opaque types as other types. Call it outside any snapshot.
    ///
    /// The host equates the hidden types of one opaque type, and proves its bounds for them.
    pub fn take_hidden_types(&mut self) -> Vec<HiddenType> {
        if self.definable_opaques().is_empty() {
            return Vec::new();
        }
        let taken = self.constraints.extract_if(.., |it| it.kind == ConstraintKind::Hidden);
        taken
            .map(|it| HiddenType {
                opaque: it.left.as_ty(),
                hidden: it.right.as_ty(),
                cause: it.cause,
            })
            .collect()
    }

    fn definable_opaques(&self) -> &'s [Term] {
        self.program.args(self.program.args(self.env())[1])
    }

    /// Whether this is the head of an opaque type whose defining scope the environment is.
    pub(crate) fn is_being_defined(&self, head: Head) -> bool {
        let is_it = |&opaque: &Term| self.program.head(opaque).def() == head.def();
        matches!(head, Head::Alias(..)) && self.definable_opaques().iter().any(is_it)
    }
}
