//! The command, as its users run it.

use std::path::Path;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

const FAULTY: &str = "pub struct Page<T: Copy>(T);\npub struct Book(Page<String>);\n";

struct Ran {
    status: i32,
    out: String,
    err: String,
}

impl Ran {
    fn json(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    folder
}

fn run(command: &mut Command) -> Ran {
    let output = command.output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Ran { status: output.status.code().unwrap(), out, err }
}

fn command(folder: &Path, args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_lazuli"));
    command.current_dir(folder).args(args).env("NO_COLOR", "1").env_remove("LAZULI_LOG");
    command
}

fn lazuli(files: &[(&str, &str)], args: &[&str]) -> Ran {
    run(&mut command(folder(files).path(), args))
}

#[test]
fn the_exit_status_is_the_verdict() {
    let files = [("good.rs", "pub struct A;"), ("bad.rs", FAULTY)];
    let status = |args| lazuli(&files, args).status;
    assert_eq!(status(&["check", "good.rs"]), 0);
    assert_eq!(status(&["check", "bad.rs"]), 1);
    assert_eq!(status(&["check", "missing.rs"]), 2);
    assert_eq!(status(&["check"]), 2);
    assert_eq!(status(&["prove", "u8: Copy"]), 0);
    assert_eq!(status(&["prove", "u8: Copy", "String: Copy"]), 1);
    assert_eq!(status(&["prove", "u8: Missing"]), 2);
    assert_eq!(status(&["prove", "_: Copy"]), 3);
    assert_eq!(status(&["prove"]), 2);
}

#[test]
fn a_short_error_is_one_line_as_in_rustc() {
    let ran = lazuli(&[("a.rs", FAULTY)], &["check", "--message-format", "short", "a.rs"]);
    assert!(
        ran.err.starts_with("a.rs:2:17: error[E0277]: the trait bound `String: Copy`"),
        "{}",
        ran.err
    );
    assert_eq!(ran.err.lines().count(), 1);
}

#[test]
fn json_diagnostics_have_the_format_of_rustc() {
    let records =
        lazuli(&[("a.rs", FAULTY)], &["check", "a.rs", "--message-format", "json"]).json();
    let [error] = &records[..] else { panic!("{records:?}") };
    assert_eq!((&error["level"], &error["code"]["code"]), (&"error".into(), &"E0277".into()));
    let span = &error["spans"][0];
    assert_eq!((&span["line_start"], &span["column_start"]), (&2.into(), &17.into()));
    assert_eq!(span["is_primary"], true);
    assert!(error["rendered"].as_str().unwrap().contains("pub struct Book(Page<String>);"));
}

#[test]
fn a_file_as_windows_saves_it_gives_the_same_result() {
    let saved = format!("\u{feff}{}", FAULTY.replace('\n', "\r\n"));
    let check = |text| lazuli(&[("мой файл.rs", text)], &["check", "мой файл.rs"]).err;
    assert_eq!(check(&saved), check(FAULTY));
}

#[test]
fn an_unreadable_goal_does_not_stop_the_others() {
    let goals = "\u{feff}u8: Copy\r\n\r\nu8: <\r\n// a comment\r\n_: Copy\r\nString: Copy\r\n";
    let ran = lazuli(
        &[("goals.txt", goals)],
        &["prove", "--goals", "goals.txt", "--message-format=json"],
    );
    let records = ran.json();
    let answers: Vec<_> = records.iter().map(|record| record["answer"].as_str().unwrap()).collect();
    assert_eq!(answers, ["yes", "error", "maybe", "no"]);
    assert!(records[1]["message"].is_string() && records[2]["reason"].is_string());
    assert_eq!(ran.status, 2);
}

#[test]
fn a_normal_form_stands_alone() {
    let ran = lazuli(&[], &["normalize", "<Vec<u8> as IntoIterator>::IntoIter"]);
    assert_eq!(ran.out, "std::vec::IntoIter<u8>\n");
}

#[test]
fn goals_can_be_asked_inside_an_item() {
    let files = [("a.rs", "fn f<I: Iterator<Item = u8>>() {}")];
    assert_eq!(lazuli(&files, &["normalize", "a.rs", "--in", "f", "I::Item"]).out, "u8\n");
    let ran = lazuli(&files, &["prove", "a.rs", "--in", "g", "u8: Copy"]);
    assert!(ran.status == 2 && ran.err.contains("--in g"), "{}", ran.err);
}

#[test]
fn added_items_are_checked_for_coherence() {
    let files = [("a.rs", "trait Tag {} impl Tag for u8 {}")];
    assert_eq!(lazuli(&files, &["check", "a.rs", "--with", "impl Tag for u16 {}"]).status, 0);
    assert!(
        lazuli(&files, &["check", "a.rs", "--with", "impl<T> Tag for T {}"]).err.contains("E0119")
    );
}

const PAIRS: &str =
    "trait Tag {}\nimpl Tag for u8 {}\nimpl<A: Tag, B: Tag> Tag for (A, B) {} // </pre><script>\n";

#[test]
fn a_failed_proof_folds_the_goals_that_hold() {
    let ran = lazuli(&[("a.rs", PAIRS)], &["explain", "a.rs", "(u8, char): Tag"]);
    let expected = "\
no: (u8, char): Tag

✗ (u8, char): Tag
└── ✗ by `impl<A, B> Tag for (A, B)` at a.rs:3:1
    ├── ✓ u8: Tag
    └── ✗ char: Tag (no impl or assumption matches)
";
    assert!(ran.out.starts_with(expected), "{}", ran.out);
    let ran = lazuli(&[("a.rs", PAIRS)], &["explain", "a.rs", "(u8, char): Tag", "--all"]);
    assert!(ran.out.contains("✓ by `impl Tag for u8` at a.rs:2:1"), "{}", ran.out);
}

fn page(folder: &TempDir) -> std::path::PathBuf {
    run(&mut command(folder.path(), &["explain", "a.rs", "(u8, char): Tag", "--html", "why.html"]));
    folder.path().join("why.html")
}

#[test]
fn source_text_stays_text_in_the_page() {
    let folder = folder(&[("a.rs", PAIRS)]);
    let page = std::fs::read_to_string(page(&folder)).unwrap();
    assert!(page.contains("// &lt;/pre&gt;&lt;script&gt;"));
    assert_eq!(page.matches("<script>").count(), 1);
}

#[cfg(unix)]
#[test]
#[ignore = "needs chromium on PATH"]
fn the_page_opens_the_failing_path_and_can_be_searched() {
    use std::os::unix::fs::MetadataExt;
    let folder = folder(&[("a.rs", PAIRS)]);
    let page = page(&folder);
    let is_root = page.metadata().unwrap().uid() == 0;
    let render = |search: &str| {
        let mut browser = Command::new("chromium");
        browser.args([
            "--headless",
            "--disable-gpu",
            "--no-first-run",
            "--disable-background-networking",
        ]);
        browser.args([
            "--disable-component-update",
            "--disable-sync",
            "--disable-quic",
            "--dump-dom",
        ]);
        browser.args(is_root.then_some("--no-sandbox"));
        browser.arg(format!("--user-data-dir={}", folder.path().join("profile").display()));
        run(browser.arg(format!("file://{}#{search}", page.display()))).out
    };
    let at_first = render("");
    assert!(
        at_first.contains(r#"<details class="goal no" open"#)
            && at_first.contains(r#"<details class="goal yes">"#)
    );
    let searched = render("tag%20for%20u8");
    assert!(searched.contains(r#"<details class="goal yes" open"#), "{searched}");
    assert!(searched.contains("1 found") && searched.contains(r#"<summary class="match">"#));
}

#[test]
fn compare_lists_an_overflow_that_only_eager_normalization_meets() {
    let text = "trait Loop { type Out; }\nimpl<T> Loop for T { type Out = <Vec<T> as Loop>::Out; }\n\
        trait Drops<T: ?Sized> { type Out; }\nimpl<T: ?Sized> Drops<T> for () { type Out = u8; }";
    let goals = ["u8: Copy", "<() as Drops<<u8 as Loop>::Out>>::Out == u8"];
    let ran = lazuli(
        &[("a.rs", text)],
        &["compare", "a.rs", goals[0], goals[1], "--message-format=json"],
    );
    let [difference, summary] = &ran.json()[..] else { panic!("{}", ran.out) };
    assert_eq!(
        difference,
        &serde_json::json!({ "goal": goals[1], "lazy": "yes", "eager": "maybe" })
    );
    assert!(summary["lazy"]["goals"].as_u64() < summary["eager"]["goals"].as_u64());
    assert_eq!(ran.status, 1);
    assert_eq!(lazuli(&[("a.rs", FAULTY)], &["compare", "a.rs"]).status, 0);
}

#[test]
fn many_items_are_reported_in_source_order() {
    let items: String = (0..300).map(|n| format!("struct S{n}(Page<[String; {n}]>);\n")).collect();
    let text = format!("struct Page<T: Copy>(T);\n{items}");
    let records = lazuli(&[("a.rs", &text)], &["check", "a.rs", "--message-format=json"]).json();
    assert!(
        records.iter().map(|error| error["spans"][0]["line_start"].as_u64().unwrap()).eq(2..302)
    );
}

#[test]
fn the_log_shows_goals() {
    let ran = run(command(Path::new("."), &["prove", "Vec<u8>: Clone"]).env("LAZULI_LOG", "debug"));
    assert!(ran.err.contains("u8: Clone"), "{}", ran.err);
}
