//! The records of a program, and what LLVM makes of them.

use std::process::Command;

use lazuli_frontend::{Options, Session};

const WINDOWS: &str = "x86_64-pc-windows-msvc";

const INTRINSIC: &str = "pub trait CodeViewAnnotationArgs { const ARGS: &[&str]; } \
    pub fn codeview_annotation<T: CodeViewAnnotationArgs>() {}";

const PROGRAM: &str = r#"
    trait Named { const NAME: &str = "unnamed"; }
    impl Named for u8 { const NAME: &str = BYTE; }
    impl Named for char {}
    const BYTE: &str = "a \"byte\"\\\n\u{e9}";
    struct Over<I>(I);
    impl<I: Iterator<Item: Named>> CodeViewAnnotationArgs for Over<I> { const ARGS: &[&str] = &["over", I::Item::NAME]; }
    fn trace<I: Iterator<Item: Named>>(_: I) { codeview_annotation::<Over<I>>() }
    pub fn bytes() { trace(0..1u8) }
    fn unreached() { trace(std::iter::once(1u8)) }
    fn main() { trace("".chars()) }
"#;

/// Each record as its function, line and strings.
type Records = Vec<(String, usize, Vec<String>)>;

/// The records and the module, or the line of each error.
fn emit(rust: &str, target: &str) -> Result<(Records, String), Vec<usize>> {
    let options = Options { bodies: true, ..Options::default() };
    let session =
        Session::from_text("a \"b\".rs".as_ref(), format!("{INTRINSIC}{rust}"), &options).unwrap();
    let checker = lazuli_typeck::Checker::new(&session.hir);
    let solver = checker.solver(lazuli::Options::default());
    let line =
        |error: &lazuli_hir::Diagnostic| session.hir.sources.location(error.span()).unwrap().line;
    let functions = lazuli_codeview::annotations(checker.cx(&solver), &checker.bodies)
        .map_err(|errors| Vec::from_iter(errors.iter().map(line)))?;
    let records = functions.iter().flat_map(|function| {
        function
            .annotations
            .iter()
            .map(|it| (function.name.clone(), it.location.line, it.strings.clone()))
    });
    let mut records = Vec::from_iter(records);
    records.sort();
    Ok((records, lazuli_codeview::module(&functions, target.parse().unwrap())))
}

#[test]
fn each_instance_that_is_reached_has_its_own_strings() {
    let record =
        |name: &str, last: &str| (name.to_owned(), 8, vec!["over".to_owned(), last.to_owned()]);
    let expected = [
        record("trace::<Chars<'_>>", "unnamed"),
        record("trace::<Range<u8>>", "a \"byte\"\\\n\u{e9}"),
    ];
    assert_eq!(emit(PROGRAM, WINDOWS).unwrap().0, expected);
}

#[test]
fn a_target_without_pdb_gets_no_annotation() {
    let calls = |target| {
        emit(PROGRAM, target).unwrap().1.matches("call void @llvm.codeview.annotation").count()
    };
    assert_eq!(
        [WINDOWS, "x86_64-unknown-linux-gnu", "x86_64-pc-windows-gnu"].map(calls),
        [2, 0, 0]
    );
}

#[test]
fn a_value_that_cannot_be_evaluated_is_an_error_at_its_place() {
    let rust = "
        impl CodeViewAnnotationArgs for u8 { const ARGS: &[&str] = &[\"fine\",
            \" padded \".trim_ascii()]; }
        fn main() { codeview_annotation::<u8>() }";
    assert_eq!(emit(rust, WINDOWS), Err(vec![3]));
}

#[test]
#[ignore = "needs llc and llvm-readobj"]
fn the_object_file_has_the_records() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.ll"), emit(PROGRAM, WINDOWS).unwrap().1).unwrap();
    let run = |tool: &str, args: &[&str]| {
        let output = Command::new(tool).current_dir(&folder).args(args).output().unwrap();
        assert!(
            output.status.success() && output.stderr.is_empty(),
            "{}",
            String::from_utf8_lossy(&output.stderr)
        );
        String::from_utf8(output.stdout).unwrap()
    };
    run("llc", &["-filetype=obj", "a.ll", "-o", "a.obj"]);
    let dump = run("llvm-readobj", &["--codeview", "a.obj"]);
    assert_eq!(dump.matches("Kind: S_ANNOTATION").count(), 2, "{dump}");
    for text in
        ["unnamed", "a \"byte\"\\\n\u{e9}", "DisplayName: trace::<Range<u8>>", "LineNumberStart: 8"]
    {
        assert!(dump.contains(text), "{text} is not in {dump}");
    }
}
