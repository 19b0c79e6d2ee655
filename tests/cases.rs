//! Runs each file under `cases/` as a test. `UPDATE_EXPECT=1` rewrites the expected results, and
//! `-- --ignored` confirms them with rustc.

use std::path::{Path, PathBuf};

use lazuli_tests::{Case, confirm, verify};
use libtest_mimic::{Arguments, Failed, Trial};

const STACK_BYTES: usize = 64 << 20;

fn main() -> anyhow::Result<std::process::ExitCode> {
    let update = std::env::var_os("UPDATE_EXPECT").is_some();
    let mut trials = Vec::new();
    for path in glob::glob("cases/*/*.rs")? {
        let path = path?;
        trials.push(trial("", &path, move |case| verify(case, update)));
        trials.push(trial("rustc::", &path, confirm).with_ignored_flag(true));
    }
    anyhow::ensure!(!trials.is_empty(), "there are no cases in the working directory");
    Ok(libtest_mimic::run(&Arguments::from_args(), trials).exit_code())
}

fn trial(
    prefix: &str,
    path: &Path,
    test: impl Fn(&Case) -> anyhow::Result<()> + Send + 'static,
) -> Trial {
    let (bare, path): (PathBuf, _) = (path.with_extension(""), path.to_owned());
    let parts: Vec<_> = bare.iter().skip(1).map(|part| part.to_string_lossy()).collect();
    Trial::test(format!("{prefix}{}", parts.join("::")), move || {
        stacker::grow(STACK_BYTES, || test(&Case::read(&path)?))
            .map_err(|error| Failed::from(format!("{error:#}")))
    })
}
