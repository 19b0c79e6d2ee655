//! Lazy relating, and resolving variables.

use lazuli::*;

use crate::fixture::*;

#[test]
fn relating_an_alias_gives_an_obligation_and_does_not_run_the_solver() {
    let (b, lib) = library();
    let program = b.finish().unwrap();
    for solver in solvers(&program) {
        let obligations = solver
            .infer(Env::EMPTY)
            .equate(cause(), lib.respell(&program, Ty::U8), Ty::BOOL)
            .unwrap();
        assert_eq!(solver.stats().goals, 0);
        assert_eq!(unproven(&mut solver.infer(Env::EMPTY), obligations), [Answer::No]);
    }
}

#[test]
fn the_arguments_of_untried_aliases_are_not_unified() {
    let (b, lib) = library();
    let program = b.finish().unwrap();
    for solver in solvers(&program) {
        let mut infer = solver.infer(Env::EMPTY);
        let x = infer.new_ty_var();
        let of_x = program.mk_alias(lib.item, &[x.term()]);
        let obligations = infer.equate(cause(), of_x, lib.respell(&program, Ty::U8)).unwrap();
        assert_eq!(unproven(&mut infer, obligations), [AMBIGUOUS]);
        assert_eq!(infer.resolve(x), x);
    }
}

#[test]
fn a_binder_vanishes_when_its_only_use_is_normalized_away() {
    let (b, lib) = library();
    let a = b.lifetime("'a");
    let target = b.ty(lib.target, b.program().mk_ref(a, Ty::UNIT, Mutability::Not));
    let program = b.finish().unwrap();
    let plain = program.mk_fn_ptr(&[], FnHeader::default(), &[Ty::UNIT], Ty::UNIT);
    let bound = program.mk_fn_ptr(&[a.term()], FnHeader::default(), &[target], Ty::UNIT);
    for solver in solvers(&program) {
        let mut infer = solver.infer(Env::EMPTY);
        let obligations = infer.equate(cause(), plain, bound).unwrap();
        assert!(!obligations.is_empty());
        assert_eq!(unproven(&mut infer, obligations), []);
        assert_eq!(solver.normalize(Env::EMPTY, bound), Ok(plain));
    }
}

#[test]
fn an_unbound_variable_resolves_to_the_least_of_its_class() {
    let program = Program::new();
    for (solver, kind) in solvers(&program).iter().zip([VarKind::Ty, VarKind::Const]) {
        let mut infer = solver.infer(Env::EMPTY);
        let vars = [(); 4].map(|()| infer.new_var(kind));
        for (a, b) in [(3, 2), (2, 1), (3, 0)] {
            infer.equate(cause(), vars[a], vars[b]).unwrap();
        }
        assert_eq!(vars.map(|var| infer.resolve(var)), [vars[0]; 4]);
    }
}

#[test]
fn the_occurs_check_is_deferred_inside_an_untried_alias() {
    let (b, lib) = library();
    let program = b.finish().unwrap();
    let vec_of = |ty: Ty| program.mk_adt(lib.vec, &[ty.term()]);
    for solver in solvers(&program) {
        let mut infer = solver.infer(Env::EMPTY);
        let x = infer.new_ty_var();
        assert_eq!(infer.equate(cause(), x, vec_of(x)).unwrap_err().kind, TypeErrorKind::Cyclic);

        let mut obligations =
            infer.equate(cause(), x, vec_of(program.mk_alias(lib.item, &[x.term()]))).unwrap();
        obligations.extend(infer.equate(cause(), x, vec_of(Ty::U8)).unwrap());
        assert_eq!(unproven(&mut infer, obligations), []);
    }
}

#[test]
fn a_stalled_obligation_runs_again_only_once_its_variable_is_bound() {
    let (b, lib) = library();
    let program = b.finish().unwrap();
    for solver in solvers(&program) {
        let (mut infer, mut pending) = (solver.infer(Env::EMPTY), Fulfillment::default());
        let (x, y) = (infer.new_ty_var(), infer.new_ty_var());
        pending.register(infer.obligation(cause(), program.mk_trait(lib.copy, &[y.term()])));
        pending.extend(infer.subtype(cause(), x, y).unwrap());
        assert_eq!(pending.solve(&mut infer), []);
        assert_eq!(pending.pending_on(&infer, x).len(), 2);

        infer.equate(cause(), x, Ty::BOOL).unwrap();
        assert_eq!(pending.solve(&mut infer).len(), 1);
        assert_eq!(pending.pending().count(), 0);
    }
}

#[test]
fn a_written_binding_must_agree_with_an_inherited_one() {
    let (b, lib) = library();
    let units = b.new_trait("Units", ());
    b.add_clause(units, b.implements(lib.iterable, b.self_ty()));
    b.add_clause(
        units,
        b.program().mk_projection(b.ty(lib.item, b.self_ty()), lib.respell(b.program(), Ty::UNIT)),
    );
    let program = b.finish().unwrap();
    let object = |item: Ty| {
        let this = [Ty::DYN_SELF.term()];
        let binding = program.mk_projection(program.mk_alias(lib.item, &this), item);
        program.mk_dyn([program.mk_trait(units, &this), binding], Region::STATIC)
    };
    for solver in solvers(&program) {
        let inherited = object(lib.respell(&program, Ty::UNIT));
        assert!(solver.infer(Env::EMPTY).can_eq(Policy::MustHold, inherited, object(Ty::UNIT)));
        let implements = |ty: Ty| solver.prove(Env::EMPTY, program.mk_trait(units, &[ty.term()]));
        assert_eq!(
            [inherited, object(Ty::UNIT), object(Ty::U8)].map(implements),
            [Answer::Yes, Answer::Yes, Answer::No]
        );
    }
}
