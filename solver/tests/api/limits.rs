//! Cycles, and the limits that end a search.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use lazuli::*;

use crate::fixture::*;

#[test]
fn a_cycle_holds_for_an_auto_trait_and_overflows_for_another() {
    let (b, lib) = library();
    let (t, plain) = (b.param("T"), b.new_trait("Plain", ()));
    let list = b.new_struct("List", t);
    b.add_field(list, "head", t);
    b.add_field(list, "tail", b.ty(lib.vec, b.ty(list, lib.respell(b.program(), t))));
    b.add_clause(
        b.new_impl(t, b.implements(plain, t)),
        b.implements(plain, lib.respell(b.program(), t)),
    );
    let goals = [
        b.implements(lib.send, b.ty(list, Ty::U8)),
        b.implements(lib.send, b.ty(list, b.ty(lib.rc, Ty::U8))),
        b.implements(plain, Ty::U8),
    ];
    let program = b.finish().unwrap();
    for solver in solvers(&program) {
        assert_eq!(
            goals.map(|goal| solver.prove(Env::EMPTY, goal)),
            [Answer::Yes, Answer::No, OVERFLOW]
        );
        assert!(solver.infer(Env::EMPTY).blame(goals[2]).cycle);
    }
}

#[test]
fn each_limit_gives_maybe_with_its_cause() {
    let (b, lib) = library();
    let (t, grows) = (b.param("T"), b.new_trait("Grows", ()));
    let id = b.new_impl(t, b.implements(grows, t));
    [lib.vec, lib.rc]
        .into_iter()
        .for_each(|adt| b.add_clause(id, b.implements(grows, b.ty(adt, t))));
    let goal = b.implements(grows, Ty::U8);
    let program = b.finish().unwrap();
    for strategy in [Strategy::Lazy, Strategy::Eager] {
        let base = || Options { strategy, ..Options::default() };
        let cases = [
            (base(), MaybeCause::Overflow),
            (Options { fuel: 50, ..base() }, MaybeCause::Fuel),
            (Options { max_type_height: 5, ..base() }, MaybeCause::TypeSize),
            (
                Options { cancel: Some(Arc::new(AtomicBool::new(true))), ..base() },
                MaybeCause::Cancelled,
            ),
        ];
        for (options, cause) in cases {
            assert_eq!(
                Solver::with_options(&program, options).prove(Env::EMPTY, goal),
                Answer::Maybe(cause)
            );
        }
    }
}

#[test]
fn a_cached_answer_does_not_hide_an_overflow() {
    let (b, lib) = library();
    let nested =
        |depth| b.implements(lib.send, (0..depth).fold(Ty::U8, |ty, _| b.program().mk_tuple([ty])));
    let (shallow, deep) = (nested(100), nested(200));
    let program = b.finish().unwrap();
    for solver in solvers(&program) {
        assert_eq!(
            [shallow, deep].map(|goal| solver.prove(Env::EMPTY, goal)),
            [Answer::Yes, OVERFLOW]
        );
    }
}

#[test]
fn a_type_costs_its_size_as_a_graph() {
    let (b, lib) = library();
    let program = b.finish().unwrap();
    let doubled = |leaf| (0..60).fold(leaf, |ty, _| program.mk_tuple([ty, ty]));
    for solver in solvers(&program) {
        let mut infer = solver.infer(Env::EMPTY);
        let x = infer.new_ty_var();
        let obligations =
            infer.subtype(cause(), doubled(x), doubled(lib.respell(&program, Ty::U8))).unwrap();
        assert_eq!(unproven(&mut infer, obligations), []);
        assert_eq!(infer.evaluate(program.mk_trait(lib.send, &[doubled(x).term()])), Answer::Yes);
        assert!(program.show(doubled(x)).to_string().len() < 2000);
    }
}

#[test]
fn an_explanation_does_not_follow_a_goal_that_fails_at_every_size() {
    let (b, lib) = library();
    let (t, grows, never) = (b.param("T"), b.new_trait("Grows", ()), b.new_trait("Never", ()));
    let id = b.new_impl(t, b.implements(grows, t));
    b.add_clause(id, b.implements(never, t));
    b.add_clause(id, b.implements(grows, b.ty(lib.vec, t)));
    let goal = b.implements(grows, Ty::U8);
    let program = b.finish().unwrap();
    let solver = Solver::new(&program);
    let mut infer = solver.infer(Env::EMPTY);
    let last_clauses = |tree: ProofTree| {
        let next = |id: &GoalId| Some(tree[*id].candidates.first()?.nested.last()?.0);
        let path: Vec<_> = std::iter::successors(Some(tree.root()), next).collect();
        (path.len(), tree[path[path.len() - 1]].cut)
    };
    assert_eq!(last_clauses(infer.proof_tree(goal)), (34, Some(Cut::Limit)));
    assert_eq!(last_clauses(infer.proof_tree_to_depth(goal, 2)), (3, Some(Cut::Limit)));
}

#[test]
fn an_environment_that_ran_out_of_fuel_says_so() {
    let (b, lib) = library();
    let (t, source) = (b.param("T"), b.new_trait("Source", ()));
    let out = b.new_assoc_type(source, "Out", ());
    b.add_value(b.new_impl(t, b.implements(source, t)), out, (), Ty::U8);
    // Only the second pass sees that the first clause hides the impl from the other.
    let scope = b.new_fn("f", t, &[], Ty::UNIT);
    b.add_clause(scope, b.implements(source, lib.respell(b.program(), t)));
    b.add_clause(scope, b.implements(lib.copy, b.ty(out, t)));
    let program = b.finish().unwrap();
    let settled = Solver::new(&program).env_of(scope);
    for fuel in 0..100 {
        let solver = Solver::with_options(&program, Options { fuel, ..Options::default() });
        let is_settled = solver.env_of(scope) == settled;
        assert!(is_settled || !solver.env_errors(scope).is_empty(), "with {fuel} of fuel");
    }
}
