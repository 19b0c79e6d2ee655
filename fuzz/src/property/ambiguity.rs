//! An answer depends on what a program means, and not on how it is spelt.

use itertools::{Itertools, izip};
use lazuli as ir;
use lazuli::{Answer, Builtin, Flags, Solver, Source, Strategy};

use super::{Checked, ensure, excuse, rules};
use crate::ask::{Query, Reply, ask, ask_for_values, quick, with_unknowns};
use crate::lower::{Goal, Lowered, Order};
use crate::model::*;
use crate::tally::Tally;

pub(crate) fn check(model: &Model, seed: u64, tally: &mut Tally) -> Checked {
    let plain = plainly_spelt(model);
    let lowered = [(model, Order::Written), (&plain, Order::Written), (&plain, Order::Reversed)]
        .map(|(model, order)| Lowered::new(model, Crate::Local, order));
    let strategy = if seed.is_multiple_of(4) { Strategy::Eager } else { Strategy::Lazy };
    let solvers = lowered.each_ref().map(|it| Solver::with_options(&it.program, quick(strategy)));
    // Variance is inferred from fields as they are spelt, and an alias's arguments are invariant.
    let variances =
        |at: usize, index| solvers[at].variances(lowered[at].struct_id(StructIx(index)));
    let variances_differ = (0..model.structs.len()).any(|it| variances(0, it) != variances(1, it));
    for goals in izip!(lowered[0].goals(), lowered[1].goals(), lowered[2].goals()) {
        let (written, values) = ask_for_values(&solvers[0], goals.0);
        let plain = ask(&solvers[1], goals.1);
        tally.case(written.word());
        let variants = [
            ("projections and repeated bounds change nothing", &solvers[0], goals.0, &written),
            (
                "the order of items and clauses changes nothing",
                &solvers[2],
                goals.2,
                &ask(&solvers[2], goals.2),
            ),
        ];
        for (claim, solver, goal, reply) in variants.into_iter().filter(|it| *it.3 != plain) {
            let is_reordered = std::ptr::eq(solver, &solvers[2]);
            let meets_limit =
                || rules::meets_limit(solver, goal) || rules::meets_limit(&solvers[1], goals.1);
            let head = solver.program().head(solver.program().skip_binder(goal.predicate));
            let excuse = match head {
                ir::Head::Subtype if variances_differ => {
                    Some("a projection makes a struct invariant")
                }
                _ if plain.answer.is_no()
                    && matches!(reply.answer, Answer::Maybe(_))
                    && fails_only_for_lifetimes(&solvers[1], goals.1) =>
                {
                    Some("a region error is found later")
                }
                _ if reply.has_region_error && has_whole_outlives_bound(solver, goal) => {
                    Some("an outlives bound is taken apart before it is normalized")
                }
                _ => excuse([reply, &plain], meets_limit).or_else(|| {
                    (is_reordered && (is_guided(solver, goal) || is_guided(&solvers[1], goals.1)))
                        .then_some("the order of clauses decides a guess")
                }),
            };
            let excuse = excuse.or_else(|| {
                let is_spelt_apart = !is_reordered && hides_impl_from_clause(&solvers[1], goals.1);
                (is_spelt_apart || is_unsettled(&solvers[1], goals.1))
                    .then_some("where-clauses change each other's aliases")
            });
            excuse.iter().for_each(|it| tally.count("excused", it));
            ensure(excuse.is_some(), claim, || format!("{reply}, but plainly spelt {plain}"))?;
        }
        if goals.0.unknowns > 0 {
            Instances { lowered: &lowered[0], solver: &solvers[0], goal: goals.0 }
                .check(&written, values, tally)?;
        }
    }
    Ok(())
}

/// Whether a goal has unknowns, and a where-clause or a bound was preferred in its proof. Rust lets
/// that decide an unknown, though an impl may apply to other types.
fn is_guided(solver: &Solver<'_>, goal: Goal) -> bool {
    // An alias is rigid because an assumption was preferred for its trait.
    let guides = |source: Source| {
        source.is_assumed() || matches!(source, Source::Dyn(_) | Source::Builtin(Builtin::Rigid))
    };
    // A tree shows the goal once it has been guessed. Under a binder, the guide may then not hold.
    let has_binder = solver.program().has(goal.predicate, Flags::BOUND);
    goal.unknowns > 0
        && rules::proof(solver, goal)
            .iter()
            .flat_map(|it| &it.candidates)
            .any(|it| (it.chosen || has_binder) && guides(it.source))
}

fn fails_only_for_lifetimes(solver: &Solver<'_>, goal: Goal) -> bool {
    let mut query = Query::new(solver, solver.env_of(goal.function));
    query.infer.ignore_regions();
    let (predicate, _) = query.open(goal);
    query.require(predicate);
    query.require_well_formed(predicate);
    !query.finish(&[]).answer.is_no()
}

/// Whether normalizing left an outlives bound in a goal's environment that implies others.
fn has_whole_outlives_bound(solver: &Solver<'_>, goal: Goal) -> bool {
    let (program, clauses) = (solver.program(), solver.env_clauses(solver.env_of(goal.function)));
    let bounds = clauses.iter().filter(|&&it| program.head(it) == ir::Head::Outlives);
    let parts = ir::elaborate(program, bounds.map(|it| it.as_predicate()));
    parts.iter().any(|it| !clauses.contains(&ir::Interned::term(*it)))
}

/// Whether one where-clause keeps a projection in another from being normalized by its impl.
fn hides_impl_from_clause(solver: &Solver<'_>, goal: Goal) -> bool {
    let (program, clauses) = (solver.program(), solver.env_clauses(solver.env_of(goal.function)));
    let has_impl = |alias, head: ir::Head| {
        head.rigidity() == Some(ir::Rigidity::Rigid)
            && program.projection_trait_ref(alias).is_some()
            && !program.has_escaping_vars(alias)
            && solver
                .normalize(solver.env(sized(solver, clauses)), program.unnormalize(alias))
                .is_ok_and(|it| it != alias)
    };
    clauses.iter().any(|&clause| program.find(clause, Flags::RIGID, has_impl).is_some())
}

/// The clauses that say no more than that a type is `Sized`.
fn sized(solver: &Solver<'_>, clauses: &[ir::Term]) -> Vec<ir::Predicate> {
    let program = solver.program();
    let clauses = clauses.iter().map(|it| it.as_predicate());
    clauses.filter(|&it| program.trait_id(it) == program.lang_trait(ir::Lang::Sized)).collect()
}

/// Whether a goal's where-clauses, normalized in its environment, are not those of the environment.
/// They then change each other's aliases, and what is assumed depends on how they are spelt.
fn is_unsettled(solver: &Solver<'_>, goal: Goal) -> bool {
    let (program, env) = (solver.program(), solver.env_of(goal.function));
    let assumed = program.erase_regions(solver.env_clauses(env).to_vec());
    let written = solver.clauses_of(goal.function).into_iter().map(|it| it.1.predicate);
    ir::elaborate(program, written).into_iter().any(|clause| {
        let normal = solver.normalize(env, clause);
        !normal.is_ok_and(|it| assumed.contains(&program.erase_regions(it).term()))
    })
}

/// The program without the projections of `Id` and `Pick`, and with each clause only once.
pub(crate) fn plainly_spelt(model: &Model) -> Model {
    let mut plain = model.clone();
    plain.rewrite(&mut |term| {
        if let Con::Assoc(TraitIx::ID | TraitIx::PICK) = term.con
            && let Some(ty) = term.args.pop()
        {
            *term = ty;
        }
    });
    let functions = plain.functions.iter_mut().map(|it| &mut it.generics);
    for Generics { clauses, .. } in
        functions.chain(plain.impls.iter_mut().map(|it| &mut it.generics))
    {
        *clauses = clauses.drain(..).unique().collect();
    }
    plain
}

/// A goal with unknowns, to be asked again with types for them.
struct Instances<'a> {
    lowered: &'a Lowered<'a>,
    solver: &'a Solver<'a>,
    goal: Goal,
}

impl Instances<'_> {
    fn check(&self, reply: &Reply, values: ir::Terms, tally: &mut Tally) -> Checked {
        match reply.answer {
            Answer::Yes => {
                tally.count("also", "bindings substituted");
                let is_open =
                    values.iter().any(|&it| self.lowered.program.has(it, Flags::TY_INFER));
                let values =
                    self.lowered.program.replace(values, Flags::INFER, |_, head| match head {
                        ir::Head::Infer(ir::VarKind::Region, _) => Some(ir::Region::STATIC.term()),
                        ir::Head::Infer(..) => Some(ir::Ty::U8.term()),
                        _ => None,
                    });
                let again = self.ask(&values);
                if is_open && again.answer.is_no() && self.has_no_normal_form(&values) {
                    tally.count("excused", "an open unknown is under a binder");
                    return Ok(());
                }
                ensure(
                    again.answer.is_yes() || again.is_limit(),
                    "a yes holds with its bindings",
                    || format!("{reply}, but then {again}"),
                )
            }
            Answer::No => {
                tally.count("also", "instances of a no tried");
                let types = self.small_types();
                let mut choices =
                    itertools::repeat_n(types, self.goal.unknowns).multi_cartesian_product();
                let holding = choices.find(|values| self.ask(values).holds());
                if holding.is_some() && is_guided(self.solver, self.goal) {
                    tally.count("excused", "an assumption guides inference");
                    return Ok(());
                }
                ensure(holding.is_none(), "a no has no instance that holds", || {
                    let shown = holding.iter().flatten().map(|&it| self.lowered.program.show(it));
                    format!("no, but yes for {}", shown.format(", "))
                })
            }
            Answer::Maybe(_) => Ok(()),
        }
    }

    fn small_types(&self) -> Vec<ir::Term> {
        let program = &self.lowered.program;
        let params = program.identity_args(self.goal.function).into_iter();
        let ground = [Con::U8.leaf(), Con::U16.leaf(), Con::Tuple.leaf(), Con::U8.leaf().boxed()];
        let ground = ground.iter().map(|it| self.lowered.term(it));
        ground.chain(params.filter(|&it| program.head(it).sort() == ir::Sort::Ty)).collect()
    }

    /// Under a binder, nothing requires the self type of a projection to have the trait.
    fn has_no_normal_form(&self, values: &[ir::Term]) -> bool {
        let predicate = with_unknowns(&self.lowered.program, self.goal, values);
        let env = self.solver.env_of(self.goal.function);
        self.lowered.program.has(predicate, Flags::BOUND)
            && self.solver.normalize(env, predicate) == Err(Answer::No)
    }

    fn ask(&self, values: &[ir::Term]) -> Reply {
        let predicate = with_unknowns(&self.lowered.program, self.goal, values);
        let mut query = Query::new(self.solver, self.solver.env_of(self.goal.function));
        query.require(predicate);
        query.require_well_formed(predicate);
        query.finish(&[])
    }
}
