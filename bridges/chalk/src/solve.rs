//! Solving a [`Goal`]: its quantifiers and assumptions are peeled off, and the predicates beneath
//! them are solved together.

use itertools::Itertools;
use lazuli::*;
use rustc_hash::FxHashMap;

use crate::dialect;
use crate::goal::{Goal, Var};

/// What became of a goal.
#[derive(Clone, Debug, PartialEq)]
pub struct Solution {
    /// Whether it holds.
    pub answer: Answer,
    /// What the variable of each `Exists` outside any `Not` must be, outermost first.
    /// What is left open is an inference variable.
    pub values: Vec<(Var, Term)>,
    /// What must outlive what.
    pub constraints: Vec<(Term, Region)>,
}

/// Why a predicate of a goal holds, or does not.
#[derive(Clone, Debug)]
pub struct Proof {
    /// All that was tried for it.
    pub tree: ProofTree,
    /// The innermost cause, unless it holds.
    pub blame: Option<Blame>,
}

/// Solves a goal.
pub fn solve(solver: &Solver<'_>, goal: &Goal) -> Solution {
    Parts::default().solution(&mut solver.infer(Env::EMPTY), goal)
}

/// Solves a goal, and gives the proof of each of its predicates outside any `Not`.
pub fn explain(solver: &Solver<'_>, goal: &Goal) -> (Solution, Vec<Proof>) {
    let (mut infer, mut parts) = (solver.infer(Env::EMPTY), Parts::default());
    let solution = parts.solution(&mut infer, goal);
    let prove = |&Obligation { predicate, env, .. }: &Obligation| {
        infer.set_env(env);
        let blame = (!infer.must_hold(predicate)).then(|| infer.blame(predicate));
        Proof { tree: infer.proof_tree(predicate), blame }
    };
    (solution, parts.obligations.iter().map(prove).collect())
}

/// What the connectives around a goal give it.
#[derive(Clone)]
struct Scope {
    /// What each variable stands for, by its index.
    args: Vec<Term>,
    clauses: Vec<Predicate>,
    mode: Mode,
    env: Env,
    is_under_exists: bool,
}

impl Default for Scope {
    fn default() -> Scope {
        let (args, clauses) = (Vec::new(), Vec::new());
        Scope { args, clauses, mode: Mode::Analysis, env: Env::EMPTY, is_under_exists: false }
    }
}

impl Scope {
    fn bind(&mut self, var: Var, value: Term) {
        let index = var.index.index();
        self.args.resize(self.args.len().max(index + 1), value);
        self.args[index] = value;
    }

    /// The same scope with its environment made anew. That is done at another table, which must
    /// not see this one's variables and placeholders.
    fn with_env(self, solver: &Solver<'_>) -> Scope {
        let (program, mut hidden) = (solver.program(), Terms::new());
        let hide = |term, head: Head| {
            let index = matches!(head, Head::Infer(..) | Head::Placeholder(..))
                .then(|| position_or_push(&mut hidden, term))?;
            Some(program.mk_param(head.sort(), self.args.len() + index))
        };
        let clauses =
            program.replace(self.clauses.clone(), Flags::INFER | Flags::PLACEHOLDER, hide);
        let env = solver.env_in(self.mode, clauses);
        if hidden.is_empty() {
            return Scope { env, ..self };
        }
        let reveal = |_, head| match head {
            Head::Param(_, index) => Some(hidden[index.index().checked_sub(self.args.len())?]),
            _ => None,
        };
        Scope { env: program.replace(env, Flags::PARAM, reveal), ..self }
    }
}

/// A conjunction, taken apart.
#[derive(Default)]
struct Parts<'g> {
    obligations: Vec<Obligation>,
    /// These wait until the obligations have settled what variables they can.
    negations: Vec<(&'g Goal, Scope)>,
    must_normalize: Vec<(Ty, Env)>,
    has_unsupported: bool,
    unknowns: Vec<(Var, Term)>,
    placeholders: FxHashMap<Term, Var>,
}

impl<'g> Parts<'g> {
    fn solution(&mut self, infer: &mut Infer<'_>, goal: &'g Goal) -> Solution {
        let (program, answer) = (infer.program(), self.solve(infer, goal, &Scope::default()));
        if answer.is_no() {
            return Solution { answer, values: Vec::new(), constraints: Vec::new() };
        }
        let values: Vec<_> = self
            .unknowns
            .iter()
            .map(|&(var, value)| (var, self.normalized(infer, value)))
            .collect();
        let constraints = infer.take_region_constraints();
        let finish = |term| {
            program.replace(infer.resolve(term), Flags::PLACEHOLDER, |term, _| {
                self.placeholders.get(&term).map(|var| var.term(program))
            })
        };
        Solution {
            answer,
            values: values.into_iter().map(|(var, value)| (var, finish(value))).collect(),
            constraints: constraints
                .iter()
                .map(|it| (finish(it.longer), finish(it.shorter.term()).as_region()))
                .unique()
                .collect(),
        }
    }

    /// A value leaves the assumptions under which it was found, so its aliases are normalized first.
    fn normalized(&self, infer: &mut Infer<'_>, value: Term) -> Term {
        let value = infer.resolve(value);
        if !infer.program().has(value, Flags::UNTRIED) {
            return value;
        }
        let normalize = |env| {
            let attempt = infer.commit_if_ok(|infer| {
                infer.set_env(env);
                let (value, obligations) = infer.normalize_deep(Cause::default(), value);
                if unsolved(infer, obligations).is_empty() { Ok(value) } else { Err(()) }
            });
            attempt.ok()
        };
        self.obligations.iter().rev().map(|it| it.env).unique().find_map(normalize).unwrap_or(value)
    }

    fn solve(&mut self, infer: &mut Infer<'_>, goal: &'g Goal, scope: &Scope) -> Answer {
        self.add(infer, goal, scope);
        let mut answers: Vec<_> =
            unsolved(infer, self.obligations.iter().copied()).iter().map(|it| it.answer).collect();
        answers.extend(self.has_unsupported.then_some(AMBIGUOUS));
        if self.must_normalize.iter().any(|&(alias, env)| is_rigid(infer, alias, env)) {
            return Answer::No;
        }
        answers.extend(
            self.negations
                .iter()
                .map(|(goal, scope)| infer.probe(|infer| refute(infer, goal, scope))),
        );
        answers.into_iter().fold(Answer::Yes, both)
    }

    fn add(&mut self, infer: &mut Infer<'_>, goal: &'g Goal, scope: &Scope) {
        let program = infer.program();
        match goal {
            Goal::Holds(predicate) => self.require(infer, *predicate, scope),
            Goal::Normalizes(alias, ty) => {
                self.require(infer, program.mk_projection(*alias, *ty), scope);
                self.must_normalize.push((program.instantiate(*alias, &scope.args), scope.env));
            }
            Goal::All(parts) => parts.iter().for_each(|part| self.add(infer, part, scope)),
            Goal::ForAll(vars, inner) => {
                let scope = self.enter_for_all(infer, vars, scope.clone());
                with_stack(|| self.add(infer, inner, &scope));
            }
            Goal::Exists(vars, inner) => {
                let mut scope = Scope { is_under_exists: true, ..scope.clone() };
                for &var in vars {
                    let value = infer.new_var(var.kind);
                    scope.bind(var, value);
                    self.unknowns.push((var, value));
                }
                with_stack(|| self.add(infer, inner, &scope));
            }
            Goal::Implies(assumed, inner) => {
                let mut scope = Scope { mode: assumed.mode.unwrap_or(scope.mode), ..scope.clone() };
                for &clause in &assumed.clauses {
                    scope
                        .clauses
                        .extend(dialect::assume(program, program.instantiate(clause, &scope.args)));
                }
                let scope = scope.with_env(infer.solver());
                with_stack(|| self.add(infer, inner, &scope));
            }
            Goal::Not(inner) => self.negations.push((inner, scope.clone())),
            Goal::Unsupported(_) => self.has_unsupported = true,
        }
    }

    fn require(&mut self, infer: &Infer<'_>, predicate: Predicate, scope: &Scope) {
        let predicate = infer.program().instantiate(predicate, &scope.args);
        self.obligations.push(Obligation { predicate, env: scope.env, cause: Cause::default() });
    }

    /// The variables stay generic parameters, unless an older unknown must be kept from naming them.
    fn enter_for_all(&mut self, infer: &mut Infer<'_>, vars: &[Var], mut scope: Scope) -> Scope {
        let (program, universe) =
            (infer.program(), scope.is_under_exists.then(|| infer.new_universe()));
        for (position, &var) in vars.iter().enumerate() {
            let Some(universe) = universe else {
                scope.bind(var, var.term(program));
                continue;
            };
            let placeholder =
                program.mk_placeholder(var.kind.sort(), universe, BoundVar::new(position));
            self.placeholders.insert(placeholder, var);
            scope.bind(var, placeholder);
        }
        scope
    }
}

const AMBIGUOUS: Answer = Answer::Maybe(MaybeCause::Ambiguity);

fn unsolved(
    infer: &mut Infer<'_>,
    obligations: impl IntoIterator<Item = Obligation>,
) -> Vec<Unsolved> {
    let mut pending = Fulfillment::default();
    pending.extend(obligations);
    pending.finish(infer)
}

fn both(a: Answer, b: Answer) -> Answer {
    match (a, b) {
        (Answer::No, _) | (_, Answer::No) => Answer::No,
        (Answer::Yes, other) | (other, Answer::Yes) => other,
        (Answer::Maybe(a), Answer::Maybe(b)) => Answer::Maybe(a.max(b)),
    }
}

/// Whether a projection normalizes to no more than itself.
fn is_rigid(infer: &mut Infer<'_>, alias: Ty, env: Env) -> bool {
    let (program, cause) = (infer.program(), Cause::default());
    infer.probe(|infer| {
        infer.set_env(env);
        let (value, _) = infer.normalize_head(cause, alias);
        let is_same = program.head(value) == program.head(alias).with_rigidity(Rigidity::Rigid);
        let pairs = program.args(value).iter().zip(program.args(alias));
        is_same && infer.must_hold(program.mk_all(pairs.map(|(&a, &b)| program.mk_equate(a, b))))
    })
}

/// `not { goal }`. One instance of the `ForAll`s around it that meets the goal is a counterexample,
/// so their variables become unknowns.
fn refute(infer: &mut Infer<'_>, goal: &Goal, scope: &Scope) -> Answer {
    let (program, outer) = (infer.program(), infer.resolve(scope.args.clone()));
    let (clauses, mut instance) = (infer.resolve(scope.clauses.clone()), FxHashMap::default());
    let mut invert = |term: Term, head| match head {
        Head::Param(sort, _) | Head::Placeholder(sort, ..) if sort != Sort::Region => {
            Some(*instance.entry(term).or_insert_with(|| infer.new_var(sort)))
        }
        _ => None,
    };
    let (args, clauses) = program.replace(
        (outer.clone(), clauses),
        Flags::TY_PARAM | Flags::TY_PLACEHOLDER,
        &mut invert,
    );
    let scope =
        Scope { args, clauses, is_under_exists: true, ..scope.clone() }.with_env(infer.solver());
    match with_stack(|| Parts::default().solve(infer, goal, &scope)) {
        Answer::No => Answer::Yes,
        Answer::Yes if infer.resolve(outer.clone()) == outer => Answer::No,
        Answer::Yes => AMBIGUOUS,
        maybe => maybe,
    }
}
