//! Declarations and hidden types on demand, and threads.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use lazuli::*;

use crate::fixture::*;

struct Hidden {
    ty: Option<Ty>,
    requests: AtomicUsize,
}

impl Host for Hidden {
    fn hidden_type(&self, _: &Solver<'_>, _: AliasId) -> Option<Ty> {
        self.requests.fetch_add(1, Ordering::Relaxed);
        self.ty
    }
}

#[test]
fn a_hidden_type_is_asked_for_only_when_an_auto_trait_leaks() {
    let (b, lib) = library();
    let id = b.new_opaque("Opaque", (), None);
    let (opaque, rc) = (b.ty(id, ()), b.ty(lib.rc, Ty::U8));
    let program = b.finish().unwrap();
    let unknown = Answer::Maybe(MaybeCause::Unknown(id.0));
    for (ty, is_send) in [(Some(Ty::U8), Answer::Yes), (Some(rc), Answer::No), (None, unknown)] {
        for solver in solvers(&program) {
            let host = Hidden { ty, requests: AtomicUsize::new(0) };
            let solver = Solver::with_options(&program, solver.options().clone()).with_host(&host);
            assert_eq!(
                solver.prove(Env::EMPTY, program.mk_trait(lib.copy, &[opaque.term()])),
                Answer::No
            );
            assert_eq!(host.requests.load(Ordering::Relaxed), 0);
            assert_eq!(
                solver.prove(Env::EMPTY, program.mk_trait(lib.send, &[opaque.term()])),
                is_send
            );
            assert_eq!(solver.normalize(Env::MONOMORPHIC, opaque), ty.ok_or(unknown));
        }
    }
}

/// Declares a unit struct for any id.
#[derive(Default)]
struct Structs(AtomicUsize);

impl Loader for Structs {
    fn decl(&self, _: &Program, id: DefId) -> Option<Decl> {
        self.0.fetch_add(1, Ordering::Relaxed);
        Some(Decl::new(format!("S{}", id.index()), DeclKind::Adt(AdtDecl::default())))
    }
}

#[test]
fn a_loader_supplies_just_the_declarations_that_are_used() {
    let (b, lib) = library();
    let (mut program, loader) = (b.finish().unwrap(), Arc::new(Structs::default()));
    let one_of_many = AdtId(DefId::new(program.reserve(100_000).index() + 77_777));
    program.add_loader(loader.clone());
    for solver in solvers(&program) {
        assert_eq!(
            solver.prove(
                Env::EMPTY,
                program.mk_trait(lib.send, &[program.mk_adt(one_of_many, &[]).term()])
            ),
            Answer::Yes
        );
    }
    assert_eq!(loader.0.load(Ordering::Relaxed), 1);
}

#[test]
fn threads_share_finished_answers() {
    let (b, lib) = library();
    let goal = b.implements(lib.send, b.ty(lib.vec, b.ty(lib.vec, Ty::U8)));
    let program = b.finish().unwrap();
    for solver in solvers(&program) {
        let prove_on_a_thread =
            || std::thread::scope(|scope| scope.spawn(|| solver.prove(Env::EMPTY, goal)).join());
        assert_eq!(prove_on_a_thread().unwrap(), Answer::Yes);
        let solved = solver.stats().goals;
        assert_eq!(prove_on_a_thread().unwrap(), Answer::Yes);
        assert!(solved > 0 && solver.stats().goals == solved);
    }
}
