//! Environments: where-clauses, elaborated and then normalized.
//!
//! Both strategies normalize them at once. Were that left for later, a clause's own aliases would
//! consult that clause, which breeds cycles.

use indexmap::IndexSet;
use lazuli_ir::*;
use rustc_hash::FxBuildHasher;

use crate::answer::{Answer, MaybeCause};
use crate::elaborate::{elaborate, try_elaborate};
use crate::infer::Infer;
use crate::obligation::{Cause, Obligation, Unsolved};
use crate::solver::Solver;

/// Normalizing one clause can enable another, so there are several passes, but never many.
const MAX_PASSES: usize = 4;

/// What one pass makes of the clauses.
#[derive(Clone)]
struct Pass {
    env: Env,
    failures: Vec<(Predicate, Answer)>,
    /// The fuel ran out, so nothing says whether the passes would have settled.
    is_spent: bool,
}

impl Solver<'_> {
    /// The environment inside a declaration.
    pub fn env_of(&self, id: impl Into<DefId>) -> Env {
        self.item_env(id.into()).0
    }

    /// The clauses of a declaration's environment that could not be normalized, or that imply more
    /// than the limit. After one of the latter, whose cause is `Fuel`, a No is not to be trusted.
    pub fn env_errors(&self, id: impl Into<DefId>) -> &[Unsolved] {
        &self.item_env(id.into()).1
    }

    fn item_env(&self, id: DefId) -> &(Env, Vec<Unsolved>) {
        let decl = self.program.decl(id);
        if let Some(parent) = decl.parent.filter(|_| decl.clauses.is_empty()) {
            return self.item_env(parent);
        }
        self.memory.item_envs.get_or_insert_with(id, || {
            let (clauses, mut infer) = (self.clauses_of(id), self.infer(Env::EMPTY));
            infer.set_reader(id);
            let (env, mut errors) =
                infer.try_env(clauses.iter().map(|(_, clause)| clause.predicate).collect());
            for Unsolved { obligation: Obligation { cause, .. }, .. } in &mut errors {
                let (id, clause) = clauses[cause.tag as usize];
                *cause = Cause { span: clause.span, required_by: Some(id), tag: 0 };
            }
            (env, errors)
        })
    }

    /// The environment in which `clauses` are assumed.
    pub fn env(&self, clauses: impl IntoIterator<Item = Predicate>) -> Env {
        self.try_env(clauses).0
    }

    /// The same, with the clauses that could not be normalized. Each error is such a clause,
    /// and its cause's tag is the position of the clause.
    pub fn try_env(&self, clauses: impl IntoIterator<Item = Predicate>) -> (Env, Vec<Unsolved>) {
        self.infer(Env::EMPTY).try_env(clauses.into_iter().collect())
    }

    /// The same environment, in the defining scope of some opaque types: relating one to another
    /// type succeeds, and records a [`HiddenType`](crate::HiddenType).
    pub fn defining(&self, env: Env, opaques: &[AliasId]) -> Env {
        let program = self.program;
        let opaques: Terms = opaques.iter().map(|&id| program.mk_alias(id, &[]).term()).collect();
        program
            .mk(program.head(env), &[program.args(env)[0], program.mk_list(&opaques).term()])
            .as_env()
    }

    /// The same environment in [`Mode::PostAnalysis`].
    pub fn revealing(&self, env: Env) -> Env {
        self.in_mode(env, Mode::PostAnalysis)
    }

    /// The same assumptions in another mode.
    pub fn in_mode(&self, env: Env, mode: Mode) -> Env {
        let clauses = self
            .env_clauses(env)
            .iter()
            .map(|clause| self.program.unnormalize(clause.as_predicate()));
        self.env_in(mode, clauses)
    }

    /// The environment in which `clauses` are assumed, in any mode.
    pub fn env_in(&self, mode: Mode, clauses: impl IntoIterator<Item = Predicate>) -> Env {
        self.infer(Env::EMPTY).normalize_env(mode, &Vec::from_iter(clauses)).0
    }

    /// All that an environment assumes.
    pub fn env_clauses(&self, env: Env) -> &[Term] {
        self.program.args(self.program.args(env)[0])
    }
}

impl Infer<'_> {
    fn try_env(&mut self, clauses: Vec<Predicate>) -> (Env, Vec<Unsolved>) {
        let (env, failures) = self.normalize_env(Mode::Analysis, &clauses);
        let unsolved = |(predicate, answer)| {
            let source =
                clauses.iter().position(|&it| elaborate(self.program, [it]).contains(&predicate));
            let cause = Cause { tag: source.unwrap_or(0) as u32, ..Cause::default() };
            Unsolved { obligation: Obligation { predicate, env, cause }, answer }
        };
        (env, failures.into_iter().map(unsolved).collect())
    }

    /// As [`Solver::env_of`], but on this table's stack, where a cycle back to its goals is seen.
    pub(crate) fn env_of(&mut self, id: DefId) -> Env {
        let clauses: Vec<_> =
            self.solver.facts.all_clauses(id).map(|(_, clause)| clause.predicate).collect();
        self.normalize_env(Mode::Analysis, &clauses).0
    }

    /// Normalizes the clauses under themselves, at first with their aliases taken to be rigid.
    fn normalize_env(
        &mut self,
        mode: Mode,
        clauses: &[Predicate],
    ) -> (Env, Vec<(Predicate, Answer)>) {
        let program = self.program;
        let (clauses, too_rich) = try_elaborate(program, clauses.iter().copied());
        let mut memo = Memo::default();
        let assumed: Vec<_> =
            clauses.iter().map(|it| assume_rigid(program, it.term(), true, &mut memo)).collect();
        let mut pass = |env: Env| {
            let mut failures = Vec::new();
            let normalize = |(&clause, &assumed): (&Predicate, &Term)| {
                self.normalize_clause(env, clause).unwrap_or_else(|answer| {
                    failures.push((clause, answer));
                    assumed
                })
            };
            let env = make_env(program, mode, clauses.iter().zip(&assumed).map(normalize));
            let is_spent = self.fuel == 0 && !failures.is_empty();
            Pass { env, failures, is_spent }
        };
        let start = make_env(program, mode, assumed.iter().copied());
        let first = match program.has(start, Flags::ALIAS) {
            true => pass(start),
            false => Pass { env: start, failures: Vec::new(), is_spent: false },
        };
        let (mut before, mut latest) = (start, first.clone());
        for _ in 1..MAX_PASSES {
            if latest.env != before && !latest.is_spent {
                (before, latest) = (latest.env, pass(latest.env));
            }
        }
        // A clause may hide the very impl that normalized it. rustc stops at the first pass.
        let Pass { mut env, mut failures, .. } =
            if latest.env == before || latest.is_spent { latest } else { first };
        if failures.iter().any(|it| it.1.is_limit()) {
            // Nothing says that such a clause's aliases are rigid. It is kept as written, so that a
            // goal which needs it meets the limit too, and is not taken to fail.
            let given_up = failures.iter().filter(|it| it.1.is_limit()).map(|it| it.0.term());
            let kept = self.solver.env_clauses(env).iter().copied();
            env = make_env(program, mode, kept.chain(given_up));
        }
        failures.extend(too_rich.map(|clause| (clause, Answer::Maybe(MaybeCause::Fuel))));
        (env, failures)
    }

    fn normalize_clause(&mut self, env: Env, clause: Predicate) -> Result<Term, Answer> {
        if !self.program.has(clause, Flags::UNTRIED) {
            return Ok(clause.term());
        }
        self.probe(|infer| {
            infer.set_env(env);
            infer.ignore_regions();
            infer.normalize_fully(clause.term())
        })
    }
}

/// Clauses that have become equal are kept once.
fn make_env(program: &Program, mode: Mode, clauses: impl Iterator<Item = Term>) -> Env {
    let clauses: Vec<_> = clauses.collect::<IndexSet<_, FxBuildHasher>>().into_iter().collect();
    program.mk(Head::Env(mode), &[program.mk_list(&clauses).term(), List::EMPTY.term()]).as_env()
}

/// Marks projections and opaque types rigid, except in the value that a clause gives to an alias.
fn assume_rigid(
    program: &Program,
    term: Term,
    is_clause: bool,
    memo: &mut Memo<Term, Term>,
) -> Term {
    let node = program.node(term);
    if !node.flags.contains(Flags::UNTRIED) {
        return term;
    }
    if let Some(known) = memo.get(&term).filter(|_| !is_clause) {
        return known;
    }
    let mut inner = |arg| {
        node.descend(|| assume_rigid(program, arg, is_clause && node.head == Head::ForAll, memo))
    };
    let marked = match (node.head, node.args()) {
        (Head::Projection, &[alias, value]) => {
            let alias = program.map_args(alias, &mut inner);
            program.mk(node.head, &[alias, if is_clause { value } else { inner(value) }])
        }
        (Head::Alias(Sort::Ty, id, _), args) if program[id].kind != AliasKind::Free => program.mk(
            node.head.with_rigidity(Rigidity::Rigid),
            &args.iter().copied().map(inner).collect::<Terms>(),
        ),
        _ => program.map_args(term, inner),
    };
    if is_clause { marked } else { memo.insert(term, marked) }
}
