//! A program goes out through `Database` and comes back through `Bridge`, beside chalk's own solver.

use chalk_recursive::RecursiveSolver;
use chalk_solve::ext::GoalExt;
use chalk_solve::{Solution, Solver as _};
use lazuli::{Abi, FileId, MaybeCause, Solver};
use lazuli_chalk::text::Source;
use lazuli_chalk::{Bridge, Database, Doubt, Ir};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

const FILE: FileId = FileId::new(0);

const PROGRAM: &str = "
    #[auto] trait Portable {}
    trait Show {}
    trait Pretty where Self: Show {}
    trait Stream { type Item; type Window<'a>; }
    struct Handle {}
    struct List<T> { head: T, tail: *const List<T> }
    struct View<'a, const N> {}
    impl !Portable for Handle {}
    impl Show for u8 {}
    impl Show for bool {}
    impl<T> Show for List<T> where T: Show {}
    impl<T> Stream for List<T> { type Item = T; type Window<'a> = &'a T; }
";

type Canonical = chalk_ir::UCanonical<chalk_ir::InEnvironment<chalk_ir::Goal<Ir>>>;

fn with_goal<R>(program: &str, goal: &str, work: impl FnOnce(&Database<'_>, &Canonical) -> R) -> R {
    let source = Source::parse(FILE, program).unwrap();
    let solver = Solver::new(source.program());
    let db = Database::new(&solver);
    let goal = db.converter().export_goal(&source.goal(FILE, goal).unwrap().goal).unwrap();
    work(&db, &goal.into_peeled_goal(Ir))
}

#[test]
fn the_bridge_gives_chalks_solutions() {
    for (goal, expected) in [
        ("List<List<u8>>: Show", Some(true)),
        ("List<char>: Show", None),
        ("List<u8>: Portable", Some(true)),
        ("List<(u8, Handle)>: Portable", None),
        ("exists<T> { List<T>: Show }", Some(false)),
        ("exists<T> { Normalize(<List<bool> as Stream>::Item -> T) }", Some(true)),
        ("exists<T> { List<T>: Stream<Item = List<u8>> }", Some(true)),
        ("exists<T, U> { List<T> = U }", Some(true)),
        ("forall<T> { exists<U> { List<T>: Stream<Item = U> } }", Some(true)),
        ("exists<U> { forall<T> { T = U } }", None),
        ("forall<T> { List<T>: Show }", None),
        ("forall<T> { if (T: Pretty) { List<T>: Show } }", Some(true)),
        ("not { Handle: Show }", Some(true)),
    ] {
        with_goal(PROGRAM, goal, |db, canonical| {
            let ours = Bridge::new(Abi::RUST).solve(db, canonical);
            assert_eq!(ours.as_ref().map(Solution::is_unique), expected, "{goal}");
            assert_eq!(ours, RecursiveSolver::new(100, 30, None).solve(db, canonical), "{goal}");
        });
    }
}

#[test]
fn lifetimes_come_back_as_constraints() {
    let constraints = |goal| {
        with_goal(PROGRAM, goal, |db, goal| {
            let solvers: [&mut dyn chalk_solve::Solver<Ir>; 2] =
                [&mut Bridge::new(Abi::RUST), &mut RecursiveSolver::new(100, 30, None)];
            solvers.map(|solver| {
                solver.solve(db, goal).unwrap().constrained_subst(Ir).unwrap().value.constraints
            })
        })
    };
    let [ours, theirs] = constraints("forall<'a, 'b> { 'a: 'b }");
    assert_eq!((ours.len(Ir), &ours), (1, &theirs));
    let [subtyping, _] = constraints("forall<'a, 'b> { Subtype(&'a u8, &'b u8) }");
    assert_eq!(subtyping, ours);
}

#[test]
fn answers_are_kept_until_the_bridge_is_cleared() {
    let mut bridge = Bridge::new(Abi::RUST);
    let holds = |bridge: &mut Bridge<Ir>, more: &str| {
        with_goal(&format!("{PROGRAM}{more}"), "char: Show", |db, goal| {
            bridge.solve(db, goal).is_some()
        })
    };
    assert!(!holds(&mut bridge, ""));
    assert!(!holds(&mut bridge, "impl Show for char {}"));
    bridge.clear();
    assert!(holds(&mut bridge, "impl Show for char {}"));
}

#[test]
fn an_ambiguity_has_a_reason() {
    with_goal(PROGRAM, "exists<T> { List<T>: Show }", |db, goal| {
        let mut bridge = Bridge::new(Abi::RUST);
        assert!(bridge.solve(db, goal).is_some_and(|it| it.is_ambig()));
        assert_eq!(bridge.doubt(), Some(Doubt::Undecided(MaybeCause::Ambiguity)));
        bridge.solve_limited(db, goal, &|| false);
        assert_eq!(bridge.doubt(), Some(Doubt::Undecided(MaybeCause::Cancelled)));
    });
}

/// Types in chalk's syntax over these leaves, in which `$` is a fresh suffix for a bound lifetime.
fn types(leaves: &'static [&str]) -> impl Strategy<Value = String> {
    const FORMS: &[&str] = &[
        "List<#>",
        "(#, #)",
        "[#]",
        "[#; 3]",
        "&'static mut #",
        "*const #",
        "fn(#) -> #",
        "for<'a$> fn(&'a$ #) -> View<'a$, 7>",
        "<# as Stream>::Item",
        "<# as Stream>::Window<'static>",
        "(dyn Stream<Item = #> + Portable + 'static,)",
    ];
    prop::sample::select(leaves).prop_map(str::to_owned).prop_recursive(4, 24, 2, |inner| {
        (prop::sample::select(FORMS), inner.clone(), inner).prop_map(|(form, a, b)| {
            form.replace('$', &(a.len() + b.len()).to_string())
                .replacen('#', &a, 1)
                .replacen('#', &b, 1)
        })
    })
}

fn goals() -> impl Strategy<Value = String> {
    let ty = || types(&["u8", "T", "U", "&'x T", "[T; N]"]);
    let atom = (ty(), ty(), 0..5).prop_map(|(a, b, form)| match form {
        0 => format!("{a}: Show"),
        1 => format!("{a} = {b}"),
        2 => format!("Subtype({a}, {b})"),
        3 => format!("Normalize(<{a} as Stream>::Item -> {b})"),
        _ => format!("WellFormed({a})"),
    });
    let goal = atom.prop_recursive(3, 8, 2, move |inner| {
        (inner.clone(), inner, ty(), 0..4).prop_map(|(a, b, ty, form)| match form {
            0 => format!("{a}, {b}"),
            1 => format!("not {{ {a} }}"),
            2 => {
                format!("exists<V{0}> {{ {1} }}", a.len(), a.replace('U', &format!("V{}", a.len())))
            }
            _ => format!("if ({ty}: Pretty) {{ {a} }}"),
        })
    });
    goal.prop_map(|goal| format!("forall<T, 'x, const N> {{ exists<U> {{ {goal} }} }}"))
}

proptest! {
    #![proptest_config(Config { cases: 128, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_type_survives_the_round_trip(text in types(&["u8", "f32", "str", "!", "()", "Handle"])) {
        let source = Source::parse(FILE, PROGRAM).unwrap();
        let (solver, ty) = (Solver::new(source.program()), source.ty(FILE, &text).unwrap());
        let db = Database::new(&solver);
        prop_assert_eq!(db.converter().import_ty(&db.converter().export_ty(ty).unwrap()), Ok(ty));
    }

    #[test]
    fn a_goal_survives_the_round_trip(text in goals()) {
        let source = Source::parse(FILE, PROGRAM).unwrap();
        let (solver, goal) = (Solver::new(source.program()), source.goal(FILE, &text).unwrap().goal);
        let db = Database::new(&solver);
        let theirs = db.converter().export_goal(&goal).unwrap();
        let ours = db.converter().import_goal(&theirs).unwrap();
        prop_assert_eq!(db.converter().export_goal(&ours), Ok(theirs));
        prop_assert_eq!(lazuli_chalk::solve(&solver, &ours).answer, lazuli_chalk::solve(&solver, &goal).answer);
    }
}
