//! A translation must behave as its original does.

mod generate;
mod run;

use std::path::Path;

use lazuli_cells::{Dialect, MODEL, MODEL_NAME};
use lazuli_frontend::{Options, Session};
use lazuli_hir::Diagnostic;

/// The Scala, or the error with its line.
fn translate(rust: &str, dialect: Dialect) -> Result<String, (usize, String)> {
    let options =
        Options { bodies: true, models: vec![(MODEL_NAME.into(), MODEL)], ..Options::default() };
    let session = Session::from_text("main.rs".as_ref(), rust.into(), &options).unwrap();
    let checker = lazuli_typeck::Checker::new(&session.hir);
    let solver = checker.solver(lazuli::Options::default());
    let located = |error: Box<Diagnostic>| {
        (session.hir.sources.location(error.span()).unwrap().line, error.message)
    };
    lazuli_cells::translate(checker.cx(&solver), &checker.bodies, dialect)
        .map(|it| it.scala)
        .map_err(located)
}

fn own_programs() -> Vec<String> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/programs");
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths.map(|path| std::fs::read_to_string(path).unwrap()).collect()
}

/// `CELLS_SEED` picks other generated programs, and `CELLS_PROGRAM` names one more file.
#[test]
#[ignore = "needs scala"]
fn the_same_assertions_pass_and_fail() {
    let seed = std::env::var("CELLS_SEED").map_or(0, |seed| seed.parse().unwrap());
    let mut programs = own_programs();
    programs.extend((0..40).map(|index| generate::program(seed * 1000 + index)));
    programs.extend(
        std::env::var_os("CELLS_PROGRAM").map(|path| std::fs::read_to_string(path).unwrap()),
    );
    let translate = |rust: &String| {
        translate(rust, Dialect::Standalone).unwrap_or_else(|error| panic!("{error:?} in\n{rust}"))
    };
    let translations = Vec::from_iter(programs.iter().map(translate));
    let (expected, found) = (run::rust(&programs), run::scala(&translations));
    assert_eq!((expected.len(), found.len()), (programs.len(), programs.len()));
    for (((rust, scala), expected), found) in
        programs.iter().zip(&translations).zip(&expected).zip(&found)
    {
        assert_eq!(found, expected, "\n{rust}\n{scala}");
    }
    for end in ["finished", "assertion on line", "another panic"] {
        assert!(expected.iter().any(|output| output.contains(end)), "no program ends with `{end}`");
    }
}

#[test]
fn each_program_translates_for_stainless() {
    for rust in own_programs() {
        let scala = translate(&rust, Dialect::Stainless);
        assert!(
            scala.as_ref().is_ok_and(|it| it.starts_with("import stainless.annotation._")),
            "{scala:?}\n{rust}"
        );
    }
}

#[test]
fn only_what_is_borrowed_mutably_gets_a_cell() {
    let rust = "struct S { lent: bool, kept: bool }
        pub fn f(mut s: S, mut plain: bool) -> bool { let y = &mut s.lent; *y = true; plain = !plain; plain && s.kept }";
    let scala = translate(rust, Dialect::Stainless).unwrap();
    assert!(scala.contains("final case class S(lent: MutRef[Boolean], kept: Boolean)"), "{scala}");
    assert!(
        scala.contains("y.t = true") && !scala.contains("MutRef[S]") && !scala.contains("plain.t"),
        "{scala}"
    );
}

#[test]
fn what_is_outside_the_subset_is_refused_at_its_place() {
    for (statement, what) in [
        ("let x = 1.5;", "the type `f64`"),
        ("let v = Vec::<u8>::new();", "Vec"),
        ("let p = &raw const *&1;", "the type `*const i32`"),
        ("struct D; impl Drop for D { fn drop(&mut self) {} } let d = D;", "the destructor of `D`"),
    ] {
        let (line, message) =
            translate(&format!("fn main() {{\n{statement}\n}}"), Dialect::Stainless).unwrap_err();
        assert!(
            line == 2 && message.contains(what) && message.contains("outside the subset"),
            "{line}: {message}"
        );
    }
}
