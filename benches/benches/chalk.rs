//! The library and the chalk bridge beside chalk's two solvers, on the same goals, solving only.

use std::io::Write;
use std::process::{Command, Stdio};
use std::time::Duration;

use chalk_engine::solve::SLGSolver;
use chalk_ir::{Goal as ChalkGoal, InEnvironment, UCanonical};
use chalk_recursive::{Cache, RecursiveSolver};
use chalk_solve::ext::GoalExt;
use lazuli::*;
use lazuli_benches::chart;
use lazuli_benches::families::FAMILIES;
use lazuli_benches::timing::{criterion, least_time, load, millis};
use lazuli_chalk::{Assumptions, Bridge, Database, Goal, Ir, Var};
use lazuli_frontend::Session;
use wait_timeout::ChildExt;

type Canonical = UCanonical<InEnvironment<ChalkGoal<Ir>>>;
type Make = fn() -> Box<dyn chalk_solve::Solver<Ir>>;

/// Far above what the families need, so that chalk's limits never end its search.
const CHALK_LIMIT: usize = 10_000;
const PATIENCE: Duration = Duration::from_secs(2);
/// Names the solver that a child process is to try.
const PROBE: &str = "LAZULI_BENCH_PROBE";

const BRIDGE: Make = || Box::new(Bridge::with_options(Abi::RUST, options()));
const CHALK: [(&str, Make); 2] = [
    ("recursive", || Box::new(RecursiveSolver::new(CHALK_LIMIT, CHALK_LIMIT, Some(Cache::new())))),
    ("engine", || Box::new(SLGSolver::new(CHALK_LIMIT, None))),
];

fn options() -> Options {
    Options { recursion_limit: 512, ..Options::default() }
}

/// What each struct's fields demand, and each impl's own header, under the item's clauses.
fn goals(session: &Session) -> Vec<Goal> {
    let program = &session.hir.program;
    let clauses = |def: DefId| program.decl(def).clauses.iter().map(|clause| clause.predicate);
    let demands = |field: &Field| match program.kind(field.ty) {
        TyKind::Adt(id, args) => clauses(id.0).map(|it| program.instantiate(it, args)).collect(),
        _ => Vec::new(),
    };
    let goal = |&def: &DefId| {
        let decl = program.decl(def);
        let wanted: Vec<Predicate> = match &decl.kind {
            DeclKind::Adt(adt) if decl.name.starts_with('G') => {
                adt.variants[0].fields.iter().flat_map(demands).collect()
            }
            DeclKind::Impl(header)
                if program.decl(program.trait_of(header.trait_ref?)).name == "Convert" =>
            {
                vec![header.trait_ref?.into()]
            }
            _ => return None,
        };
        if decl.params.is_empty() {
            return Some(Goal::all(wanted));
        }
        let var = |index| Var { index: ParamIndex::new(index), kind: VarKind::Ty };
        let given = Assumptions { clauses: clauses(def).collect(), mode: None };
        Some(Goal::ForAll(
            (0..decl.params.len()).map(var).collect(),
            Box::new(Goal::Implies(given, Box::new(Goal::all(wanted)))),
        ))
    };
    session.hir.local.items.iter().filter_map(goal).collect()
}

/// How many of a program's goals one of chalk's solvers proves, in order, before it gives up or takes
/// too long. Only a process of its own can be stopped in time.
fn proven(solver: &str, text: &str) -> anyhow::Result<usize> {
    let mut file = tempfile::NamedTempFile::new()?;
    file.write_all(text.as_bytes())?;
    let mut command = Command::new(std::env::current_exe()?);
    command.env(PROBE, solver).stdin(file.reopen()?).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut child = command.spawn()?;
    child.wait_timeout(PATIENCE)?;
    child.kill()?;
    Ok(child.wait_with_output()?.stdout.len())
}

/// That process. It prints one byte for each goal.
fn probe(make: Make) -> anyhow::Result<()> {
    with_database(&std::io::read_to_string(std::io::stdin())?, |db, goals| {
        let mut solver = make();
        let holds = |goal: &&Canonical| solver.solve(db, goal).is_some_and(|it| it.is_unique());
        goals.iter().take_while(holds).for_each(|_| println!());
    });
    Ok(())
}

fn with_database<R>(text: &str, work: impl FnOnce(&Database<'_>, &[Canonical]) -> R) -> R {
    let session = load(text.to_owned(), false);
    let solver = Solver::with_options(&session.hir.program, options());
    let db = Database::new(&solver);
    let export = |goal| {
        db.converter().export_goal(goal).expect("chalk has these forms").into_closed_goal(Ir)
    };
    work(&db, &Vec::from_iter(goals(&session).iter().map(export)))
}

fn main() -> anyhow::Result<()> {
    lazuli_cli::with_large_stack(|| {
        if let Some((_, make)) =
            CHALK.iter().find(|it| std::env::var(PROBE).is_ok_and(|name| name == it.0))
        {
            return probe(*make);
        }
        let (mut criterion, mut table, mut ratios) = (criterion(), String::new(), Vec::new());
        for family in &FAMILIES {
            let answered = [100, 50, 25, 12].into_iter().find_map(|percent| {
                let text = family.shrunk(percent);
                let counts =
                    CHALK.map(|(name, _)| proven(name, &text).expect("a child can be run"));
                let most = counts.into_iter().max().filter(|&most| most >= 10)?;
                Some((percent, text, counts, most))
            });
            let Some((percent, text, counts, count)) = answered else {
                table += &format!(
                    "| {} | chalk proves too few at any depth | | | | | | |\n",
                    family.name
                );
                continue;
            };
            let (bridge, theirs) = with_database(&text, |db, goals| {
                let mut time = |who: &str, make: Make| {
                    db.forget_environments();
                    least_time(&mut criterion, &format!("{}/{who}", family.name), make, |solver| {
                        assert!(
                            goals[..count].iter().all(|goal| solver
                                .solve(db, goal)
                                .is_some_and(|it| it.is_unique()))
                        );
                    })
                };
                let bridge = time("bridge", BRIDGE);
                (
                    bridge,
                    [0, 1].map(|at| {
                        (counts[at] == count).then(|| time(CHALK[at].0, CHALK[at].1)).flatten()
                    }),
                )
            });
            let fresh = || {
                let session = load(text.clone(), false);
                (goals(&session), session, None)
            };
            let library = least_time(
                &mut criterion,
                &format!("{}/library", family.name),
                fresh,
                |(goals, session, kept)| {
                    let solver = Solver::with_options(&session.hir.program, options());
                    assert!(
                        goals[..count]
                            .iter()
                            .all(|goal| lazuli_chalk::solve(&solver, goal).answer.is_yes())
                    );
                    *kept = Some(solver.into_cache());
                },
            );
            let (Some(library), Some(bridge), Some(best)) =
                (library, bridge, theirs.into_iter().flatten().min())
            else {
                continue;
            };
            let [recursive, engine] = theirs.map(|time| time.map_or("slower".to_owned(), millis));
            let [direct, bridged] = [library, bridge].map(|time| best.div_duration_f64(time));
            table += &format!(
                "| {} | {count} at {percent}% | {recursive} | {engine} | {} | {} | {direct:.0}x | {bridged:.0}x |\n",
                family.name,
                millis(library),
                millis(bridge)
            );
            ratios.push((family.name.to_owned(), direct));
        }
        println!(
            "| Family | Goals, depth | Recursive, ms | Engine, ms | Library, ms | Bridge, ms | Library's gain | Bridge's gain |"
        );
        println!("|---|---|--:|--:|--:|--:|--:|--:|\n{table}");
        if ratios.len() > 1 {
            chart::draw("chalk", "The library, times as fast as the faster chalk solver", &ratios)?;
        }
        Ok(())
    })
}
