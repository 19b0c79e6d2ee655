//! The README's commands print what it says they do.

use std::process::Command;

#[test]
fn each_command_prints_what_follows_it() {
    let readme = include_str!("../../README.md").replace('\r', "");
    let blocks = readme.split("```console").skip(1).filter_map(|rest| rest.split("```").next());
    let examples = Vec::from_iter(blocks.flat_map(|block| block.split("\n$ lazuli ").skip(1)));
    assert!(!examples.is_empty());
    for example in examples {
        let (line, expected) = example.split_once('\n').unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_lazuli"));
        let output =
            command.args(shlex::split(line).unwrap()).env("NO_COLOR", "1").output().unwrap();
        let (printed, expected) = (String::from_utf8(output.stdout).unwrap(), expected.trim());
        match expected.strip_suffix("...") {
            Some(start) => assert!(printed.starts_with(start), "{line}: {printed}"),
            None => assert_eq!(printed.trim(), expected, "{line}"),
        }
    }
}
