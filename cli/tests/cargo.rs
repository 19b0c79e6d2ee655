//! Importing Cargo packages. All dependencies are local, so nothing is downloaded.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

struct Project(TempDir);

#[derive(Debug)]
struct Ran {
    status: i32,
    text: String,
}

/// A manifest with `rest` after its `[package]` table.
fn manifest(name: &str, version: &str, rest: &str) -> String {
    format!("[package]\nname = \"{name}\"\nversion = \"{version}\"\nedition = \"2021\"\n{rest}\n")
}

impl Project {
    fn new(files: &[(&str, &str)]) -> Project {
        let project = Project(tempfile::Builder::new().prefix("a package").tempdir().unwrap());
        files.iter().for_each(|(path, text)| project.write(path, text));
        project
    }

    /// A package `app` that depends on a package `dep`.
    fn with_dependency(app: &str, dep: &str) -> Project {
        Project::new(&[
            (
                "Cargo.toml",
                &manifest("app", "0.1.0", "[dependencies]\ndep.path = \"dep\"\n[workspace]"),
            ),
            ("src/lib.rs", app),
            ("dep/Cargo.toml", &manifest("dep", "0.1.0", "[features]\nextra = []")),
            ("dep/src/lib.rs", dep),
        ])
    }

    fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    fn write(&self, path: &str, text: &str) {
        std::fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        std::fs::write(self.path(path), text).unwrap();
    }

    fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cargo-lazuli"));
        command.arg("lazuli").args(args).arg("--message-format=short").current_dir(self.0.path());
        command
            .env("NO_COLOR", "1")
            .env("CARGO_NET_OFFLINE", "true")
            .env_remove("CARGO_TARGET_DIR");
        command
    }

    fn run(&self, args: &[&str]) -> Ran {
        run(&mut self.command(args))
    }

    #[track_caller]
    fn assert(&self, args: &[&str], status: i32, text: &str) {
        let ran = self.run(args);
        assert!(ran.status == status && ran.text.contains(text), "{args:?}: {ran:?}");
    }

    /// The cached files with this extension.
    fn cached(&self, extension: &str) -> Vec<PathBuf> {
        fn walk(folder: &Path) -> Vec<PathBuf> {
            let entries = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
            entries.flat_map(|path| if path.is_dir() { walk(&path) } else { vec![path] }).collect()
        }
        let mut files = walk(&self.path("target/lazuli"));
        files.retain(|file| file.extension().is_some_and(|found| found == extension));
        assert!(!files.is_empty(), "no .{extension} is cached");
        files
    }
}

fn run(command: &mut Command) -> Ran {
    let output = command.output().unwrap();
    Ran {
        status: output.status.code().unwrap(),
        text: String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
    }
}

const SHAPE: &str = "pub trait Shape { type Unit; } impl Shape for u8 { type Unit = u16; }
#[cfg(feature = \"extra\")] impl Shape for i8 { type Unit = i16; }
#[macro_export] macro_rules! unit { ($t:ty) => { <$t as $crate::Shape>::Unit } }";

#[test]
fn answers_follow_features_and_edits_and_leave_the_users_build_alone() {
    let project = Project::with_dependency("pub struct Page<T>(T);", SHAPE);
    project.assert(&["prove", "u8: dep::Shape", "Page<u8>: Send", "dep::unit!(u8) == u16"], 0, "");
    project.assert(&["prove", "i8: dep::Shape"], 1, "");
    project.assert(&["prove", "i8: dep::Shape", "--features", "dep/extra"], 0, "");
    project.assert(&["prove", "u8: dep::Shap"], 2, "`Shap`");

    project.write("dep/src/lib.rs", "pub trait Shape {} impl Shape for i8 {}");
    project.write("src/lib.rs", "pub struct Page<T>(*const T);");
    project.assert(&["prove", "i8: dep::Shape"], 0, "");
    project.assert(&["prove", "Page<u8>: Send"], 1, "");
    assert!(!project.path("target/debug").exists());
}

#[test]
fn errors_point_at_the_real_files_of_a_crate_that_does_not_compile() {
    let project = Project::with_dependency("mod pages;", SHAPE);
    project.write("src/pages.rs", "// A page.\r\npub struct Page<T: dep::Shape>(T);\r\n\r\npub struct Book(Page<String>);\r\n");
    project.assert(&["check"], 1, "src/pages.rs:4:17: error[E0277]");
    project.assert(&["check", "-p", "dep"], 0, "");
    project.assert(&["explain", "u8: dep::Shape"], 0, "dep/src/lib.rs:1");

    project.write("src/pages.rs", "\npub struct Page(Missing);");
    project.assert(&["check"], 1, "src/pages.rs:2:17: error[E0425]");
    project.write("src/pages.rs", "pub struct Page {");
    project.assert(&["check"], 1, "unclosed delimiter");
}

#[test]
fn the_bodies_of_a_dependency_decide_its_hidden_types_and_consts() {
    let dep = "pub fn plain() -> impl Sized { 1u8 }
               pub fn shared() -> impl Fn() { let rc = std::rc::Rc::new(1); move || drop(rc.clone()) }
               const fn double(n: usize) -> usize { n * 2 }
               pub const LEN: usize = double(4);";
    let project = Project::with_dependency("pub fn send(_: impl Send) {}", dep);
    project.assert(&["prove", "[u8; dep::LEN] == [u8; 8]"], 0, "");
    project.assert(&["check", "--with", "fn f() { send(dep::plain()) }"], 0, "");
    project.assert(&["check", "--with", "fn f() { send(dep::shared()) }"], 1, "E0277");
}

#[test]
fn what_if_items_are_checked_for_coherence() {
    let project = Project::with_dependency("pub struct Page;", SHAPE);
    project.assert(&["check", "--with", "impl dep::Shape for Page { type Unit = (); }"], 0, "");
    project.assert(&["check", "--with", "impl dep::Shape for i64 { type Unit = (); }"], 1, "E0117");
}

#[test]
fn renames_versions_build_scripts_and_procedural_macros_are_followed() {
    let dependencies = "[dependencies]\nold = { package = \"dep\", path = \"old\" }\nnew = { package = \"dep\", path = \"new\" }\n\
                        mark.path = \"mark\"\n[workspace]\nexclude = [\"old\", \"new\"]";
    let dep = "pub trait Tr {} #[macro_export] macro_rules! grant { ($t:ty) => { impl $crate::Tr for $t {} } }";
    let project = Project::new(&[
        ("Cargo.toml", &manifest("app", "0.1.0", dependencies)),
        ("build.rs", "fn main() { std::fs::write(std::env::var(\"OUT_DIR\").unwrap() + \"/made.rs\", \"struct Made;\").unwrap(); }"),
        ("src/main.rs", "use mark::Mark; include!(concat!(env!(\"OUT_DIR\"), \"/made.rs\")); #[derive(Mark)] struct S; fn main() {}"),
        ("old/Cargo.toml", &manifest("dep", "1.0.0", "")),
        ("old/src/lib.rs", dep),
        ("new/Cargo.toml", &manifest("dep", "2.0.0", "")),
        ("new/src/lib.rs", dep),
        ("mark/Cargo.toml", &manifest("mark", "0.1.0", "[lib]\nproc-macro = true")),
        (
            "mark/src/lib.rs",
            "use proc_macro::TokenStream;
             #[proc_macro_derive(Mark)] pub fn mark(_: TokenStream) -> TokenStream { \"impl old::Tr for S {}\".parse().unwrap() }",
        ),
    ]);
    project.assert(&["prove", "S: old::Tr", "Made: Send"], 0, "");
    project.assert(&["prove", "S: new::Tr"], 1, "");
    project.assert(&["check"], 0, "");
}

#[test]
fn a_warm_answer_needs_no_cargo_and_a_damaged_cache_is_rebuilt() {
    let project = Project::with_dependency("", SHAPE);
    let ask = ["prove", "u8: dep::Shape"];
    let runs: Vec<_> =
        (0..2).map(|_| project.command(&ask).stdout(Stdio::null()).spawn().unwrap()).collect();
    assert!(runs.into_iter().all(|mut run| run.wait().unwrap().success()));

    // Only a run that starts cargo takes the lock, and so makes its file.
    std::fs::remove_file(project.path("target/lazuli/lock")).unwrap();
    project.assert(&ask, 0, "");
    assert!(!project.path("target/lazuli/lock").exists());

    for extensions in [&["plan"][..], &["image"], &["image", "expanded"], &["plan", "unit"]] {
        for file in extensions.iter().flat_map(|extension| project.cached(extension)) {
            let mut bytes = std::fs::read(&file).unwrap();
            let middle = bytes.len() / 2;
            bytes[middle] ^= 1;
            std::fs::write(file, bytes).unwrap();
        }
        project.assert(&ask, 0, "");
    }
}

#[test]
#[cfg(unix)]
fn the_users_own_wrapper_still_runs() {
    use std::os::unix::fs::PermissionsExt;
    let project = Project::with_dependency("", SHAPE);
    project.write("wrapper", "#!/bin/sh\necho \"$@\" >> \"$0.log\"\nexec \"$@\"\n");
    std::fs::set_permissions(project.path("wrapper"), PermissionsExt::from_mode(0o755)).unwrap();
    assert_eq!(
        run(project.command(&["check"]).env("RUSTC_WRAPPER", project.path("wrapper"))).status,
        0
    );
    assert!(
        std::fs::read_to_string(project.path("wrapper.log")).unwrap().contains("--crate-name dep")
    );

    std::fs::remove_file(project.path("wrapper.log")).unwrap();
    project.write(".cargo/config.toml", "build.rustc-wrapper = \"./wrapper\"");
    project.assert(&["check", "--features", "dep/extra"], 0, "");
    assert!(
        std::fs::read_to_string(project.path("wrapper.log")).unwrap().contains("--crate-name dep")
    );
}

#[test]
fn a_failed_import_names_its_cause() {
    let project = Project::with_dependency("", "pub const C: u8 = \"text\";");
    project.assert(&["check"], 2, "mismatched types");
    project.write("dep/src/lib.rs", "");
    project.assert(&["check", "-p", "absent"], 2, "absent");
    let without_cargo = run(project.command(&["check"]).env("CARGO", project.path("no-cargo")));
    assert!(
        without_cargo.status == 2 && without_cargo.text.contains("cannot run"),
        "{without_cargo:?}"
    );
    Project::new(&[]).assert(&["check"], 2, "cannot find `Cargo.toml`");

    let workspace = Project::new(&[
        ("Cargo.toml", "[workspace]\nresolver = \"2\"\nmembers = [\"a\", \"b\"]"),
        ("a/Cargo.toml", &manifest("a", "0.1.0", "")),
        ("a/src/lib.rs", ""),
        ("b/Cargo.toml", &manifest("b", "0.1.0", "")),
        ("b/src/lib.rs", ""),
    ]);
    workspace.assert(&["check"], 2, "choose a package with `-p`: a, b");
}

#[test]
fn the_repl_answers_line_by_line() {
    let project = Project::with_dependency("pub fn f<T: dep::Shape>() {}", SHAPE);
    project.write(
        "input",
        "u8: Missing\n:n <u8 as dep::Shape>::Unit\n:in f\nT: dep::Shape\n:quit\nu64: Copy\n",
    );
    let ran =
        run(project.command(&["repl"]).stdin(std::fs::File::open(project.path("input")).unwrap()));
    let has = |text| ran.text.contains(text);
    assert!(
        ran.status == 0 && has("Missing") && has("u16") && has("yes") && !has("u64"),
        "{ran:?}"
    );
}

#[test]
fn expanded_bodies_keep_their_hygiene_and_their_promotions() {
    let app = "
        macro_rules! twice { ($value:expr) => {{ let it = 2usize; (it, $value) }} }
        macro_rules! import { ($($name:ident),*) => { use std::ptr::{$($name),*}; } }
        import!(self);
        pub fn pair(it: String) -> (usize, String) { twice!(it) }
        pub fn name() -> &'static dep::Name { &dep::EMPTY }
        #[cfg(target_arch = \"x86_64\")]
        pub fn is_wide() -> bool { is_x86_feature_detected!(\"avx2\") }";
    let dep = "pub enum Name { Empty, Text(String) }
        pub const EMPTY: Name = Name::Empty;
        pub const TEXT: Name = Name::Text(String::new());";
    let project = Project::with_dependency(app, dep);
    project.assert(&["check"], 0, "");
    project.write("src/lib.rs", &app.replace("EMPTY", "TEXT"));
    project.assert(&["check"], 1, "E0515");
}

#[test]
fn a_borrow_that_depends_on_a_macros_edition_is_undecided() {
    let dep = "#[macro_export] macro_rules! blank { () => { { String::new().as_str() }.len() } }";
    let project = Project::with_dependency("pub fn f() -> usize { let n = dep::blank!(); n }", dep);
    project.assert(&["check"], 0, "");
    let manifest = std::fs::read_to_string(project.path("Cargo.toml")).unwrap();
    project.write("Cargo.toml", &manifest.replace("2021", "2024"));
    project.assert(&["check"], 3, "the edition of the macro");
}
