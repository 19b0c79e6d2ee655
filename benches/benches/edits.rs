//! Checking again after an edit to one impl of 10,000, beside checking from cold.

use lazuli::*;
use lazuli_benches::timing::{criterion, least_time};

const IMPLS: usize = 10_000;

/// `impl Encode for Column<Tn> where Column<Tm>: Encode`, for `m = n / 2`: all of one trait, and
/// all for one type constructor.
fn program() -> (Program, Vec<ImplId>) {
    let b = Builder::new();
    let (encode, column) = (b.new_trait("Encode", ()), b.new_struct("Column", b.param("T")));
    let header =
        |n| b.implements(encode, b.ty(column, b.ty(b.new_struct(&format!("T{n}"), ()), ())));
    let headers: Vec<_> = (0..IMPLS).map(header).collect();
    let impls: Vec<_> = headers.iter().map(|&header| b.new_impl((), header)).collect();
    (1..IMPLS).for_each(|n| b.add_clause(impls[n], headers[n / 2]));
    (b.finish().expect("the program is valid"), impls)
}

/// What a compiler checks of an impl: that it is well-formed, applies, and overlaps no other.
fn check(solver: &Solver<'_>, id: ImplId) {
    let (program, krate) = (solver.program(), CrateId::new(0));
    let header = program[id].trait_ref.expect("it is a trait impl");
    let mut infer = solver.infer(solver.env_of(id));
    infer.set_reader(id);
    assert!(infer.evaluate(program.mk_well_formed(header)).is_yes());
    infer.set_env(Env::EMPTY);
    assert!(infer.evaluate(header).is_yes());
    assert!(
        solver
            .overlap_candidates(krate, id)
            .into_iter()
            .all(|other| solver.overlap(krate, id, other).is_none())
    );
}

fn check_all(program: &Program, cache: Cache, impls: impl IntoIterator<Item = ImplId>) -> Cache {
    let solver = Solver::with_cache(program, Options::default(), cache);
    impls.into_iter().for_each(|id| check(&solver, id));
    solver.into_cache()
}

fn main() {
    let mut criterion = criterion();
    let fresh = || (program(), None);
    let cold = least_time(&mut criterion, "edits/cold", fresh, |((program, impls), kept)| {
        *kept = Some(check_all(program, Cache::default(), impls.iter().copied()));
    });

    let (mut program, impls) = program();
    let mut cache = check_all(&program, Cache::for_editing(), impls.iter().copied());
    // Thirty-one impls depend on this one. The edit takes its clause away, and the next puts it back.
    let edited = impls[IMPLS / 32];
    let mut other = Decl { clauses: Vec::new(), ..program.decl(edited).clone() };
    let again = least_time(
        &mut criterion,
        "edits/one_impl",
        || (),
        |()| {
            let next = std::mem::replace(&mut other, program.decl(edited).clone());
            let stale = cache.edit(&mut program, edited, next).expect("the cache is for editing");
            cache = check_all(&program, std::mem::take(&mut cache), stale.into_iter().map(ImplId));
        },
    );
    if let (Some(cold), Some(again)) = (cold, again) {
        println!(
            "cold {cold:.1?}, after an edit {again:.1?}: {:.2}%",
            100.0 * again.div_duration_f64(cold)
        );
    }
}
