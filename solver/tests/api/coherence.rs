//! Overlap and the orphan rule.

use lazuli::*;

use crate::fixture::*;

const LOCAL: CrateId = CrateId::new(1);

/// `impl<L: Iterable> Load<L::Item> for L` and `impl<V: Wide> Load<V> for Mask`, where only `u8`
/// is `Wide` and `Mask::Item` is `lane`.
fn overlap_through_header(lane: Ty) -> [Option<String>; 2] {
    let (b, lib) = library();
    let (l, v) = (b.param("L"), b.param("V"));
    let (wide, load, mask) =
        (b.new_trait("Wide", ()), b.new_trait("Load", v), b.ty(b.new_struct("Mask", ()), ()));
    b.new_impl((), b.implements(wide, Ty::U8));
    b.add_value(b.new_impl((), b.implements(lib.iterable, mask)), lib.item, (), lane);
    let blanket = b.new_impl(l, b.implements(load, (l, b.ty(lib.item, l))));
    b.add_clause(blanket, b.implements(lib.iterable, l));
    let own = b.new_impl(v, b.implements(load, (mask, v)));
    b.add_clause(own, b.implements(wide, v));
    let program = b.finish().unwrap();
    solvers(&program).map(|solver| {
        assert_eq!(solver.overlap_candidates(CrateId::new(0), own), [blanket]);
        solver
            .overlap(CrateId::new(0), blanket, own)
            .map(|overlap| program.show(overlap.witness).to_string())
    })
}

#[test]
fn the_headers_and_the_where_clauses_are_solved_together() {
    assert_eq!(overlap_through_header(Ty::BOOL), [None, None]);
    assert_eq!(overlap_through_header(Ty::U8), [(); 2].map(|()| Some("Mask: Load<u8>".to_owned())));
}

#[test]
fn an_overlap_says_which_crate_could_cause_it() {
    let (b, lib) = library();
    b.set_crate(LOCAL);
    let (t, ours) = (b.param("T"), b.new_trait("Ours", ()));
    let blanket = b.new_impl(t, b.implements(ours, t));
    b.add_clause(blanket, b.implements(lib.copy, t));
    let for_bool = b.new_impl((), b.implements(ours, Ty::BOOL));
    let for_local = b.new_impl((), b.implements(ours, b.ty(b.new_struct("Local", ()), ())));
    let bool_is_copy = b.implements(lib.copy, Ty::BOOL);
    let program = b.finish().unwrap();
    for solver in solvers(&program) {
        assert_eq!(
            solver.overlap(LOCAL, blanket, for_bool).unwrap().reasons,
            [OverlapReason::Upstream(bool_is_copy)]
        );
        assert_eq!(solver.overlap(LOCAL, blanket, for_local), None);
    }
}

#[test]
fn a_foreign_trait_needs_a_local_type_before_any_uncovered_parameter() {
    let (b, lib) = library();
    let t = b.param("T");
    let from = b.new_trait("From", t);
    b.set_crate(LOCAL);
    let (local, vec) = (b.ty(b.new_struct("Local", ()), ()), b.ty(lib.vec, t));
    let impls =
        [[vec, local], [t, local], [vec, vec]].map(|args| b.new_impl(t, b.implements(from, args)));
    let program = b.finish().unwrap();
    let param = program.mk_ty_param(0);
    let uncovered =
        OrphanError::UncoveredParam { param, local_after: Some(local), only_in_projection: false };
    for solver in solvers(&program) {
        assert_eq!(
            impls.map(|id| solver.orphan_check(id)),
            [Ok(()), Err(uncovered), Err(OrphanError::NoLocalType)]
        );
    }
}
