//! Putting goals to a solver as a host would, and what can be compared of the replies.

use std::fmt;

use itertools::Itertools;
use lazuli::*;

use crate::lower::Goal;

/// Limits low enough that a goal which overflows costs little.
pub(crate) fn quick(strategy: Strategy) -> Options {
    Options { strategy, recursion_limit: 10, fuel: 3_000, ..Options::default() }
}

/// What a solver says of a goal, in terms that do not depend on ids.
#[derive(Clone, Debug)]
pub(crate) struct Reply {
    pub answer: Answer,
    /// The answer is not No, but its region constraints cannot be met.
    pub has_region_error: bool,
    /// What the unknowns are, if the answer is Yes. A Maybe may have inferred more of them or less.
    pub bindings: String,
}

impl Reply {
    pub(crate) fn holds(&self) -> bool {
        self.answer.is_yes() && !self.has_region_error
    }

    pub(crate) fn is_limit(&self) -> bool {
        self.answer.is_limit()
    }

    /// Fuel counts work, which caches and fast paths are there to change.
    pub(crate) fn is_out_of_fuel(&self) -> bool {
        self.answer == Answer::Maybe(MaybeCause::Fuel)
    }

    pub(crate) fn word(&self) -> &'static str {
        match self.answer {
            Answer::Yes if self.has_region_error => "region error",
            Answer::Yes => "yes",
            Answer::No => "no",
            Answer::Maybe(MaybeCause::Fuel) => "out of fuel",
            Answer::Maybe(cause) if cause.is_limit() => "overflow",
            Answer::Maybe(_) => "ambiguous",
        }
    }
}

/// A Maybe may have come to more of its region constraints, or to fewer.
impl PartialEq for Reply {
    fn eq(&self, other: &Reply) -> bool {
        (self.answer, self.holds(), &self.bindings)
            == (other.answer, other.holds(), &other.bindings)
    }
}

impl fmt::Display for Reply {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &*self.bindings {
            "" => out.write_str(self.word()),
            bindings => write!(out, "{} ({bindings})", self.word()),
        }
    }
}

/// Obligations that are solved together, in one table.
pub(crate) struct Query<'s> {
    pub infer: Infer<'s>,
    pending: Fulfillment,
}

impl<'s> Query<'s> {
    pub(crate) fn new(solver: &'s Solver<'s>, env: Env) -> Query<'s> {
        Query { infer: solver.infer(env), pending: Fulfillment::default() }
    }

    /// A goal's predicate with new variables for its unknowns, and those variables.
    pub(crate) fn open(&mut self, goal: Goal) -> (Predicate, Terms) {
        if goal.unknowns == 0 {
            return (goal.predicate, Terms::new());
        }
        let vars: Terms = (0..goal.unknowns).map(|_| self.infer.new_ty_var().term()).collect();
        (with_unknowns(self.infer.program(), goal, &vars), vars)
    }

    pub(crate) fn require(&mut self, predicate: Predicate) {
        self.pending.register(self.infer.obligation(Cause::default(), predicate));
    }

    /// Requires what rustc does of anything written: it is well-formed, and it normalizes.
    pub(crate) fn require_well_formed(&mut self, term: impl Interned) {
        let program = self.infer.program();
        self.require(program.mk_well_formed(term));
        if program.node(term).flags.contains(Flags::UNTRIED) {
            self.pending.extend(self.infer.normalize_deep(Cause::default(), term.term()).1);
        }
    }

    pub(crate) fn finish(&mut self, unknowns: &[Term]) -> Reply {
        let answers = self.pending.finish(&mut self.infer).into_iter().map(|it| it.answer);
        let worst = answers.map(|answer| match answer {
            Answer::Maybe(cause) => Some(cause),
            _ => None,
        });
        let answer = match worst.collect::<Option<Vec<_>>>() {
            // Fuel that runs out past the recursion limit is reported as overflow.
            Some(causes) if !causes.is_empty() && self.infer.stats().goals_given_up > 0 => {
                Answer::Maybe(MaybeCause::Fuel)
            }
            Some(causes) => causes.into_iter().max().map_or(Answer::Yes, Answer::Maybe),
            None => Answer::No,
        };
        let bindings = if answer.is_yes() { self.show(unknowns) } else { String::new() };
        let infer = &mut self.infer;
        let has_region_error = !answer.is_no()
            && infer.has_region_constraints()
            && !infer.check_regions(&OutlivesEnv::new(infer.solver(), infer.env(), [])).is_empty();
        Reply { answer, has_region_error, bindings }
    }

    fn show(&mut self, unknowns: &[Term]) -> String {
        let program = self.infer.program();
        let mut show = |&unknown: &Term| {
            let value = self.infer.probe(|infer| {
                let (value, _) = infer.normalize_deep(Cause::default(), unknown);
                infer.resolve(value)
            });
            program.show(outline(program, program.erase_regions(value))).to_string()
        };
        unknowns.iter().map(&mut show).join(", ")
    }
}

/// A type without what would show how it was made: its variables, its aliases that are stuck under
/// a binder, and its opaque types' bounds.
fn outline(program: &Program, term: Term) -> Term {
    program.replace(term, Flags::INFER | Flags::ALIAS, |term, head| match head {
        Head::Infer(..) | Head::Alias(.., Rigidity::Untried) => Some(Ty::ERROR.term()),
        Head::Alias(_, id, _) if matches!(program[id].kind, AliasKind::Opaque { .. }) => {
            let args: Terms = program.args(term).iter().map(|&it| outline(program, it)).collect();
            Some(program.mk_slice(program.mk(Head::Tuple, &args).as_ty()).term())
        }
        _ => None,
    })
}

/// A goal's predicate with `values` for its unknowns.
pub(crate) fn with_unknowns(program: &Program, goal: Goal, values: &[Term]) -> Predicate {
    let mut args = program.identity_args(goal.function);
    args.extend(values);
    program.instantiate(goal.predicate, &args)
}

/// The reply to an admitted goal.
pub(crate) fn ask(solver: &Solver<'_>, goal: Goal) -> Reply {
    ask_for_values(solver, goal).0
}

/// The same, with the values of the goal's unknowns.
pub(crate) fn ask_for_values(solver: &Solver<'_>, goal: Goal) -> (Reply, Terms) {
    let mut query = Query::new(solver, solver.env_of(goal.function));
    let (predicate, unknowns) = query.open(goal);
    query.require(predicate);
    // A goal without unknowns was found to be well-formed when it was admitted.
    if goal.unknowns > 0 {
        query.require_well_formed(predicate);
    }
    let mut reply = query.finish(&unknowns);
    // The fuel may have run out as early as in normalizing the environment.
    if solver.stats().goals_given_up > 0 && !solver.env_errors(goal.function).is_empty() {
        reply.answer = Answer::Maybe(MaybeCause::Fuel);
    }
    (reply, query.infer.resolve(unknowns))
}
