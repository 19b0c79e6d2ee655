//! Evidence, proof trees and blame.

use lazuli::*;

use crate::fixture::*;

/// The library, with `impl<T: Copy> Copy for Vec<T>`.
fn with_copy_vec() -> (Program, Library, ImplId) {
    let (b, lib) = library();
    let t = b.param("T");
    let id = b.new_impl(t, b.implements(lib.copy, b.ty(lib.vec, t)));
    b.add_clause(id, b.implements(lib.copy, t));
    (b.finish().unwrap(), lib, id)
}

#[test]
fn evidence_names_each_impl_with_its_arguments() {
    let (program, lib, vec_impl) = with_copy_vec();
    let t = program.mk_ty_param(0).term();
    let assumed = program.mk_trait(lib.copy, &[t]);
    for solver in solvers(&program) {
        let mut infer = solver.infer(
            solver.env([assumed, program.mk_trait(program.lang_trait(Lang::Sized).unwrap(), &[t])]),
        );
        let proof = infer
            .evidence(program.mk_trait(lib.copy, &[program.mk_adt(lib.vec, &[t]).term()]))
            .unwrap();
        let [used] = &proof[proof.root()].candidates[..] else {
            panic!("one candidate proves a goal")
        };
        assert_eq!((used.source, &used.args[..]), (Source::Impl(vec_impl), &[t][..]));
        let (inner, clause) = used.nested[0];
        assert_eq!(clause, Some(ClauseId { owner: vec_impl.0, index: 0 }));
        assert_eq!(proof[inner].candidates[0].source, Source::Assumption(assumed));
        assert!(infer.evidence(program.mk_trait(lib.copy, &[Ty::BOOL.term()])).is_none());
    }
}

#[test]
fn an_ambiguous_goal_lists_its_rivals() {
    let (b, _) = library();
    let from = b.new_trait("From", b.param("T"));
    let rivals = [Ty::U8, Ty::BOOL]
        .map(|ty| Source::Impl(b.new_impl((), b.implements(from, (Ty::I32, ty)))));
    let program = b.finish().unwrap();
    for solver in solvers(&program) {
        let mut infer = solver.infer(Env::EMPTY);
        let x = infer.new_var(VarKind::Ty);
        let tree = infer.proof_tree(program.mk_trait(from, &[Ty::I32.term(), x]));
        assert_eq!(tree[tree.root()].answer, AMBIGUOUS);
        assert_eq!(
            tree[tree.root()].candidates.iter().map(|it| it.source).collect::<Vec<_>>(),
            rivals
        );
    }
}

#[test]
fn blame_follows_where_clauses_to_the_innermost_cause() {
    let (program, lib, vec_impl) = with_copy_vec();
    let vec_of = |ty: Ty| program.mk_adt(lib.vec, &[ty.term()]);
    let is_copy = |ty: Ty| program.mk_trait(lib.copy, &[ty.term()]);
    for solver in solvers(&program) {
        let blame = solver.infer(Env::EMPTY).blame(is_copy(vec_of(vec_of(Ty::BOOL))));
        assert_eq!(blame.leaf, is_copy(Ty::BOOL));
        let chain: Vec<_> = blame.chain.iter().map(|it| (it.parent, it.impl_id)).collect();
        assert_eq!(
            chain,
            [vec_of(Ty::BOOL), vec_of(vec_of(Ty::BOOL))].map(|ty| (is_copy(ty), Some(vec_impl)))
        );
    }
}

#[test]
fn a_header_that_does_not_match_is_not_to_blame() {
    let (b, lib) = library();
    let a = b.new_trait("A", ());
    b.new_impl((), b.implements(a, lib.respell(b.program(), Ty::UNIT)));
    let goal = b.implements(a, Ty::I32);
    let program = b.finish().unwrap();
    for solver in solvers(&program) {
        let blame = solver.infer(Env::EMPTY).blame(goal);
        assert_eq!((blame.leaf, blame.answer, blame.chain.len()), (goal, Answer::No, 0));
    }
}

#[test]
fn a_projection_is_blamed_on_its_trait_or_shows_its_value() {
    let (b, lib) = library();
    let program = b.finish().unwrap();
    for solver in solvers(&program) {
        let blame =
            |alias: Ty| solver.infer(Env::EMPTY).blame(program.mk_projection(alias, Ty::BOOL));
        let of_u8 = [Ty::U8.term()];
        assert_eq!(
            blame(program.mk_alias(lib.target, &of_u8)).leaf,
            program.mk_trait(lib.deref, &of_u8)
        );
        assert_eq!(blame(lib.respell(&program, Ty::U8)).found, Some(Ty::U8.term()));
    }
}
