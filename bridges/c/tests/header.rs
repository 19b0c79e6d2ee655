//! The header, and the C++ example that includes it.

use std::path::{Path, PathBuf};
use std::process::Command;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

#[test]
fn the_header_is_current() {
    let (root, mut generated) = (Path::new(ROOT), Vec::new());
    let config = cbindgen::Config::from_file(root.join("cbindgen.toml")).unwrap();
    let builder = cbindgen::Builder::new().with_config(config).with_src(root.join("src/lib.rs"));
    builder.generate().unwrap().write(&mut generated);
    let (path, generated) = (root.join("include/lazuli.h"), String::from_utf8(generated).unwrap());
    if std::env::var_os("UPDATE_EXPECT").is_some() {
        std::fs::write(&path, &generated).unwrap();
    }
    assert!(
        std::fs::read_to_string(path).unwrap().lines().eq(generated.lines()),
        "set UPDATE_EXPECT=1"
    );
}

fn output_of(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Builds the libraries, and returns their folder.
fn libraries() -> PathBuf {
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap();
    output_of(
        Command::new(env!("CARGO")).current_dir(ROOT).args(["build", "--target-dir"]).arg(target),
    );
    target.join("debug")
}

#[test]
#[ignore = "needs g++ and valgrind"]
fn the_example_runs_with_either_library_and_leaks_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let (program, libraries) = (folder.path().join("front_end"), libraries());
    for name in ["liblazuli_c.a", "liblazuli_c.so"] {
        let flags = [
            "-std=c++11",
            "-Wall",
            "-Wextra",
            "-Werror",
            "-Iinclude",
            "examples/front_end.cpp",
            "-o",
        ];
        output_of(
            Command::new("g++")
                .current_dir(ROOT)
                .args(flags)
                .arg(&program)
                .arg(libraries.join(name)),
        );
        let flags = [
            "--quiet",
            "--error-exitcode=9",
            "--leak-check=full",
            "--errors-for-leak-kinds=definite,indirect",
        ];
        let printed = output_of(Command::new("valgrind").args(flags).arg(&program));
        assert_eq!(printed, include_str!("front_end.txt"), "with {name}");
    }
}

#[test]
#[ignore = "needs gcc"]
fn the_header_is_c() {
    output_of(Command::new("gcc").current_dir(ROOT).args([
        "-std=c99",
        "-Wall",
        "-Werror",
        "-fsyntax-only",
        "-xc",
        "include/lazuli.h",
    ]));
}
