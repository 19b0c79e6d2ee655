//! A short, seeded run of each property.

use std::cell::RefCell;

use lazuli_fuzz::{Dice, Property, Tally};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

/// Checks so many programs. Findings shrink themselves, so proptest need not.
fn run(property: Property, programs: u32) -> Tally {
    let config = Config {
        cases: programs,
        rng_seed: RngSeed::Fixed(1),
        max_shrink_iters: 0,
        failure_persistence: None,
        ..Config::default()
    };
    let tally = RefCell::default();
    let check = |seed| Ok(property.check(&mut Dice::from_seed(seed), &mut tally.borrow_mut())?);
    if let Err(error) = TestRunner::new(config).run(&any::<u64>(), check) {
        panic!("{error}");
    }
    tally.into_inner()
}

/// Each outcome is at least a tenth of the cases, so the generator is not trivial.
fn assert_mixed(tally: &Tally, outcomes: &[&str]) {
    for outcome in outcomes {
        assert!(tally.get("outcomes", outcome) * 10 > tally.cases, "too few {outcome}:\n{tally}");
    }
}

#[test]
fn answers_do_not_depend_on_spelling_or_order() {
    assert_mixed(&run(Property::Ambiguity, 128), &["yes", "no", "ambiguous"]);
}

#[test]
fn lazy_and_eager_agree() {
    assert_mixed(&run(Property::Strategies, 128), &["yes", "no", "ambiguous"]);
}

#[test]
fn caches_and_fast_paths_change_nothing() {
    assert_mixed(&run(Property::Cache, 128), &["yes", "no", "ambiguous"]);
}

#[test]
fn disjoint_impls_share_no_type() {
    assert_mixed(&run(Property::Coherence, 64), &["told apart by solving"]);
}

#[test]
#[cfg(feature = "front-end")]
#[ignore = "needs a nightly toolchain, for the programs on which rustc's solvers differ"]
fn programs_get_the_verdict_of_rustc() {
    let (rustc, mut tally) = (lazuli_fuzz::Rustc::find().unwrap(), Tally::default());
    for seed in 0..3 {
        let findings = rustc.check(&mut Dice::from_seed(seed), 1, &mut tally).unwrap();
        assert!(findings.is_empty(), "{}", findings[0]);
    }
    assert_mixed(&tally, &["goal accepted", "goal rejected"]);
}
