//! Misuse of the builder is an error value.

use lazuli::*;

use crate::fixture::*;

fn error_of<R>(misuse: impl FnOnce(&Builder, Library) -> R) -> String {
    let (b, lib) = library();
    misuse(&b, lib);
    b.finish().err().expect("the builder was misused").to_string()
}

#[test]
fn each_misuse_is_named() {
    assert_eq!(error_of(|b, lib| b.ty(lib.vec, ())), "`Vec` takes 1 generic arguments, not 0");
    assert_eq!(
        error_of(|b, lib| b.ty(lib.vec, Region::STATIC)),
        "argument 0 of `Vec` is of the wrong sort"
    );
    assert_eq!(error_of(|b, lib| b.ty(lib.copy, Ty::U8)), "`Copy` is not a struct or an enum");
    assert_eq!(
        error_of(|b, _| b.implements(TraitId(DefId::new(999)), Ty::U8)),
        "id 999 has no declaration"
    );
    assert_eq!(
        error_of(|b, _| b.new_struct("S", Ty::U8)),
        "generic parameters must be distinct parameters"
    );
    assert_eq!(
        error_of(|b, lib| b.add_field(lib.vec, "f", b.param("U"))),
        "the parameter `U` is not in scope"
    );
    assert_eq!(
        error_of(|b, lib| b.add_clause(lib.vec, Ty::U8.term().as_predicate())),
        "a clause must be a predicate"
    );
    assert_eq!(
        error_of(|b, lib| b.add_value(
            b.new_impl((), b.implements(lib.copy, Ty::BOOL)),
            lib.item,
            (),
            Ty::U8
        )),
        "`Item` is not an item of the impl's trait"
    );
}

#[test]
fn a_term_made_without_the_builder_can_be_validated() {
    let (b, lib) = library();
    let program = b.finish().unwrap();
    let nested = program.mk_slice(program.mk_adt(lib.vec, &[]));
    assert!(matches!(
        program.validate(nested),
        Err(BuildError::WrongArity { expected: 1, found: 0, .. })
    ));
    assert_eq!(program.validate(Ty::U8), Ok(Ty::U8));
}
