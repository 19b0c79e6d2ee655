//! The interface as C calls it, rightly and wrongly.

use std::ffi::{CStr, c_char};
use std::ptr::null;

use lazuli_c::LazuliVerdict::*;
use lazuli_c::*;

const ROOT: LazuliDef = LazuliDef { id: 0 };

fn text<'a>(pointer: *const c_char) -> &'a str {
    unsafe { CStr::from_ptr(pointer) }.to_str().unwrap()
}

fn said(result: Box<LazuliResult>) -> (LazuliVerdict, String) {
    let said = (result.verdict, text(result.text).to_owned());
    lazuli_result_free(Some(result));
    said
}

/// `trait From<T> {}` with impls for `u16` from `u8` and from `bool`, and `fn f<T: From<u8>>()`.
struct Conversions {
    program: Box<LazuliProgram>,
    from: LazuliDef,
    impls: [LazuliDef; 2],
    f: LazuliDef,
    t: LazuliTerm,
}

impl Conversions {
    fn new() -> Conversions {
        let mut program = lazuli_program_new();
        let t = unsafe { lazuli_param(Some(&mut program), c"T".as_ptr(), false) };
        let from = unsafe { lazuli_new_trait(Some(&mut program), c"From".as_ptr(), &t, 1) };
        let mut it = Conversions { program, from, impls: [ROOT; 2], f: ROOT, t };
        let [u8, u16, bool] = [c"u8", c"u16", c"bool"].map(|name| it.ty(name));
        it.impls = [u8, bool].map(|source| {
            let header = it.from(u16, source);
            unsafe { lazuli_new_impl(Some(&mut it.program), null(), 0, header) }
        });
        it.f = unsafe { lazuli_new_fn(Some(&mut it.program), c"f".as_ptr(), &t, 1, null(), 0, u8) };
        let clause = it.from(t, u8);
        lazuli_add_clause(Some(&mut it.program), it.f, clause);
        assert!(lazuli_program_finish(Some(&mut it.program)));
        it
    }

    fn ty(&mut self, name: &CStr) -> LazuliTerm {
        unsafe { lazuli_builtin(Some(&mut self.program), name.as_ptr()) }
    }

    fn from(&mut self, ty: LazuliTerm, source: LazuliTerm) -> LazuliTerm {
        unsafe { lazuli_implements(Some(&mut self.program), self.from, [ty, source].as_ptr(), 2) }
    }
}

#[test]
fn a_scope_gives_its_parameters_and_clauses() {
    let mut it = Conversions::new();
    let (u8, unknown) = (it.ty(c"u8"), lazuli_unknown(Some(&mut it.program), 0));
    let (goal, solved) = (it.from(it.t, unknown), it.from(it.t, u8));
    let result = lazuli_evidence(Some(&mut it.program), it.f, goal);
    let used = unsafe { &*result.evidence };
    assert_eq!((result.term, used.source, used.clause), (solved, LazuliSource::Clause, solved));
    assert_eq!(said(result), (Yes, "T: From<u8>".into()));
    assert_eq!(lazuli_prove(Some(&mut it.program), ROOT, goal).verdict, Error);
}

#[test]
fn an_ambiguous_goal_lists_its_rivals() {
    let mut it = Conversions::new();
    let (u16, unknown) = (it.ty(c"u16"), lazuli_unknown(Some(&mut it.program), 0));
    let goal = it.from(u16, unknown);
    let result = lazuli_evidence(Some(&mut it.program), ROOT, goal);
    let rivals = unsafe { std::slice::from_raw_parts(result.evidence, result.evidence_count) };
    assert_eq!(
        (result.verdict, Vec::from_iter(rivals.iter().map(|it| it.impl_def))),
        (Maybe, it.impls.into())
    );
    assert_eq!(lazuli_overlap(Some(&mut it.program), it.impls[0], it.impls[1]).verdict, No);
    assert_eq!(
        said(lazuli_overlap(Some(&mut it.program), it.impls[0], it.impls[0])),
        (Yes, "u16: From<u8>".into())
    );
}

#[test]
fn lifetimes_count() {
    let mut program = lazuli_program_new();
    let [a, forever] = [c"'a", c"'static"]
        .map(|name| unsafe { lazuli_lifetime(Some(&mut program), name.as_ptr()) });
    let scope = unsafe { lazuli_new_struct(Some(&mut program), c"S".as_ptr(), &a, 1) };
    assert!(lazuli_program_finish(Some(&mut program)));
    for (longer, shorter, verdict) in [(forever, a, Yes), (a, forever, No)] {
        let goal = lazuli_outlives(Some(&mut program), longer, shorter);
        assert_eq!(lazuli_prove(Some(&mut program), scope, goal).verdict, verdict);
    }
}

#[test]
fn a_faulty_question_is_an_error_and_later_ones_are_answered() {
    let mut it = Conversions::new();
    let (u8, u16) = (it.ty(c"u8"), it.ty(c"u16"));
    let too_few = unsafe { lazuli_implements(Some(&mut it.program), it.from, &u8, 1) };
    for (goal, message) in [
        (LazuliTerm { id: 999 }, "999 is not a term of this program"),
        (u8, "term 2 is not a predicate"),
        (too_few, "`From` takes 2 generic arguments, not 1"),
    ] {
        assert_eq!(said(lazuli_prove(Some(&mut it.program), ROOT, goal)), (Error, message.into()));
    }
    assert_eq!(said(lazuli_prove(None, ROOT, u8)), (Error, "the program is null".into()));
    let goal = it.from(u8, u16);
    assert_eq!(
        said(lazuli_prove(Some(&mut it.program), ROOT, goal)),
        (No, "`u8: From<u16>` does not hold".into())
    );
}

#[test]
fn the_first_misuse_fails_the_program() {
    let mut program = lazuli_program_new();
    assert_eq!(unsafe { lazuli_new_trait(Some(&mut program), null(), null(), 0) }, ROOT);
    assert_eq!(unsafe { lazuli_tuple(Some(&mut program), null(), 2) }.id, 0);
    assert!(!lazuli_program_finish(Some(&mut program)));
    assert_eq!(text(lazuli_program_error(Some(&program))), "a string is null");
}

#[test]
fn a_crate_explains_a_goal_with_places() {
    let source = c"trait Show {}\nimpl<T: Show> Show for Vec<T> {}\n";
    let krate = unsafe { lazuli_crate_load(c"lib.rs".as_ptr(), source.as_ptr(), null()) };
    assert_eq!(lazuli_crate_check(Some(&krate), true).verdict, Yes);
    let result = unsafe { lazuli_crate_explain(Some(&krate), null(), c"Vec<u8>: Show".as_ptr()) };
    lazuli_crate_free(Some(krate));
    let steps = unsafe { std::slice::from_raw_parts(result.steps, result.step_count) };
    let lines =
        Vec::from_iter(steps.iter().map(|step| (step.depth, step.location.line, step.verdict)));
    assert_eq!(lines, [(0, 0, No), (1, 2, No), (2, 0, No)]);
    assert_eq!(text(steps[2].text), "u8: Show");
    assert_eq!(text(unsafe { &*result.diagnostics }.code), "E0277");
}

#[test]
fn a_crate_that_cannot_be_read_says_why() {
    let krate = unsafe { lazuli_crate_load(c"missing.rs".as_ptr(), null(), null()) };
    let (verdict, why) = said(lazuli_crate_check(Some(&krate), false));
    assert!(verdict == Error && why.contains("missing.rs"), "{why}");
}
