//! `can_eq` and `can_sub`.

use lazuli::*;

use crate::fixture::*;

const POLICIES: [Policy; 3] = [Policy::NoObligations, Policy::MayHold, Policy::MustHold];

#[test]
fn each_policy_takes_obligations_its_own_way_and_leaves_no_trace() {
    let (b, lib) = library();
    let program = b.finish().unwrap();
    for solver in solvers(&program) {
        let mut infer = solver.infer(Env::EMPTY);
        let x = infer.new_ty_var();
        let cases = [
            (x, [true, true, true]),
            (lib.respell(&program, Ty::U8), [false, true, true]),
            (program.mk_alias(lib.item, &[x.term()]), [false, true, false]),
            (lib.respell(&program, Ty::BOOL), [false, false, false]),
        ];
        for (ty, expected) in cases {
            assert_eq!(POLICIES.map(|policy| infer.can_eq(policy, ty, Ty::U8)), expected);
            assert_eq!(POLICIES.map(|policy| infer.can_sub(policy, ty, Ty::U8)), expected);
        }
        assert_eq!((infer.resolve(x), infer.var_count()), (x, 1));
    }
}

#[test]
fn the_strictest_policy_never_runs_the_solver() {
    let (b, lib) = library();
    let program = b.finish().unwrap();
    for solver in solvers(&program) {
        solver.infer(Env::EMPTY).can_eq(
            Policy::NoObligations,
            lib.respell(&program, Ty::U8),
            Ty::U8,
        );
        assert_eq!(solver.stats().goals, 0);
    }
}
