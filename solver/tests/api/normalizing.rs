//! Environments, outlives bounds, rigid aliases, and what the lazy strategy skips.

use lazuli::*;

use crate::fixture::*;

#[test]
fn two_spellings_of_a_bound_are_not_rivals() {
    let (b, lib) = library();
    let (t, arg) = (b.param("T"), b.param("A"));
    let takes = b.new_trait("Takes", arg);
    let scope = |second: Ty| {
        let scope = b.new_fn("f", t, &[], Ty::UNIT);
        [Ty::UNIT, second]
            .into_iter()
            .for_each(|arg| b.add_clause(scope, b.implements(takes, (t, arg))));
        scope
    };
    let [same, different] = [Ty::UNIT, Ty::U8].map(|ty| scope(lib.respell(b.program(), ty)));
    let program = b.finish().unwrap();
    for solver in solvers(&program) {
        let argument_in = |scope| {
            let mut infer = solver.infer(solver.env_of(scope));
            let x = infer.new_ty_var();
            (
                infer.evaluate(program.mk_trait(takes, &[program.mk_ty_param(0).term(), x.term()])),
                infer.resolve(x),
            )
        };
        assert_eq!(argument_in(same), (Answer::Yes, Ty::UNIT));
        assert_eq!(argument_in(different).0, AMBIGUOUS);
    }
}

#[test]
fn outlives_bounds_are_normalized_before_regions_are_checked() {
    let (b, lib) = library();
    let (a, t, u) = (b.lifetime("'a"), b.param("T"), b.param("U"));
    let scope = b.new_fn("f", (a, [t, u]), &[], Ty::UNIT);
    let twice = |program: &Program, ty| lib.respell(program, lib.respell(program, ty));
    b.add_clause(scope, b.program().mk_outlives(twice(b.program(), t), a));
    let program = b.finish().unwrap();
    for solver in solvers(&program) {
        let env = solver.env_of(scope);
        let errors = |index| {
            let mut infer = solver.infer(env);
            let ty = lib.respell(&program, program.mk_ty_param(index));
            assert_eq!(
                infer.evaluate(program.mk_outlives(ty, program.mk_region_param(0))),
                Answer::Yes
            );
            infer
                .check_regions(&OutlivesEnv::new(&solver, env, []))
                .iter()
                .map(|it| it.longer)
                .collect::<Vec<_>>()
        };
        assert_eq!(errors(1), []);
        assert_eq!(errors(2), [program.mk_ty_param(2).term()]);
    }
}

#[test]
fn a_rigid_alias_is_tried_again_only_on_request() {
    let (b, lib) = library();
    let program = b.finish().unwrap();
    let t = [program.mk_ty_param(0).term()];
    let bytes = [program.mk_adt(lib.vec, &[Ty::U8.term()]).term()];
    for solver in solvers(&program) {
        let untried = program.mk_alias(lib.item, &t);
        let rigid =
            solver.normalize(solver.env([program.mk_trait(lib.iterable, &t)]), untried).unwrap();
        assert!(matches!(program.kind(rigid), TyKind::Alias(_, _, Rigidity::Rigid)));
        assert_eq!(program.unnormalize(rigid), untried);

        let stale = program.instantiate(rigid, &bytes);
        assert_eq!(solver.normalize(Env::MONOMORPHIC, stale), Ok(stale));
        assert_eq!(
            solver.infer(Env::MONOMORPHIC).renormalize(cause(), stale),
            (Ty::U8, Vec::new())
        );
    }
}

#[test]
fn an_alias_whose_trait_is_not_implemented_is_an_error() {
    let (b, lib) = library();
    let program = b.finish().unwrap();
    for solver in solvers(&program) {
        assert_eq!(
            solver.normalize(Env::EMPTY, program.mk_alias(lib.item, &[Ty::U8.term()])),
            Err(Answer::No)
        );
    }
}

#[test]
fn only_the_lazy_strategy_skips_an_endless_alias_that_is_never_needed() {
    let (b, lib) = library();
    let (t, kept, dropped) = (b.param("T"), b.unsized_param("A"), b.unsized_param("B"));
    let endless = b.new_trait("Endless", ());
    let end = b.new_assoc_type(endless, "End", ());
    b.add_value(b.new_impl(t, b.implements(endless, t)), end, (), b.ty(end, b.ty(lib.vec, t)));
    let first = b.new_trait("First", ());
    let pick = b.new_assoc_type(first, "Pick", [kept, dropped]);
    b.add_value(b.new_impl((), b.implements(first, Ty::UNIT)), pick, [kept, dropped], kept);
    let choice = b.ty(pick, [Ty::UNIT, lib.respell(b.program(), Ty::U8), b.ty(end, Ty::U8)]);
    let program = b.finish().unwrap();
    assert_eq!(
        solvers(&program).map(|solver| solver.normalize(Env::EMPTY, choice)),
        [Ok(Ty::U8), Err(OVERFLOW)]
    );
}

#[test]
fn consts_are_evaluated_and_generic_ones_compared_by_structure() {
    let program = Program::new();
    let (n, one) = (program.mk_param(Sort::Const, 0), program.mk_usize(1).term());
    let expr = |op, a, b| program.mk_expr(op, &[a, b]);
    for solver in solvers(&program) {
        assert_eq!(solver.normalize(Env::EMPTY, expr(Op::Add, one, one)), Ok(program.mk_usize(2)));
        assert_eq!(
            solver.normalize(Env::EMPTY, expr(Op::Sub, program.mk_usize(0).term(), one)),
            Err(Answer::No)
        );
        let equal = |a, b| solver.prove(Env::EMPTY, program.mk_equate(a, b));
        assert_eq!(
            equal(expr(Op::Add, n, one), expr(Op::Add, n, expr(Op::Mul, one, one).term())),
            Answer::Yes
        );
        assert_eq!(equal(expr(Op::Add, n, one), expr(Op::Add, one, n)), Answer::No);
    }
}

#[test]
fn arithmetic_follows_the_width_and_sign_of_the_type() {
    let program = Program::new();
    let value = |number: i128, scalar| program.mk_value(number as u128, Ty::scalar(scalar));
    let i8 = |number| value(number, Scalar::I8);
    let apply = |op, a: Const, b: Term| evaluate_op(&program, op, &[a.term(), b]);
    assert_eq!(apply(Op::Shr, i8(-128), i8(1).term()), Ok(i8(-64)));
    assert_eq!(apply(Op::Shl, i8(1), i8(7).term()), Ok(i8(-128)));
    assert_eq!(apply(Op::Shl, i8(1), i8(8).term()), Err(EvalError::Overflow));
    assert_eq!(apply(Op::Rem, i8(-128), i8(-1).term()), Err(EvalError::Overflow));
    assert_eq!(apply(Op::Div, i8(1), i8(0).term()), Err(EvalError::DivisionByZero));
    assert_eq!(apply(Op::Lt, i8(-1), i8(0).term()), Ok(value(1, Scalar::Bool)));
    assert_eq!(apply(Op::Cast, i8(-1), Ty::U8.term()), Ok(value(255, Scalar::U8)));
    assert_eq!(apply(Op::Add, i8(1), value(1, Scalar::U8).term()), Err(EvalError::Mistyped));
}
