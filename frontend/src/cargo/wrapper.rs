//! Stands in for rustc under `cargo check`, and saves the expanded source of each crate.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use lazuli_hir::Edition;
use xxhash_rust::xxh3::xxh3_64;

use super::cache;
use super::package::Error;
use super::unit::Unit;

/// Set by the import: where to say which unit is the root.
pub(super) const ROOT_FILE: &str = "LAZULI_ROOT_FILE";
/// The name of the root's binary, or nothing for a library.
pub(super) const ROOT_BIN: &str = "LAZULI_ROOT_BIN";
/// The wrapper that the user already had.
pub(super) const INNER_WRAPPER: &str = "LAZULI_INNER_WRAPPER";

/// If cargo has started this program as its `RUSTC_WRAPPER` for an import, does that job and
/// returns the status to exit with.
pub fn wrap_rustc() -> Option<ExitCode> {
    let root_file = PathBuf::from(std::env::var_os(ROOT_FILE)?);
    let command: Vec<OsString> = std::env::args_os().skip(1).collect();
    Some(wrap(&command, &root_file).unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::FAILURE
    }))
}

fn wrap(command: &[OsString], root_file: &Path) -> Result<ExitCode, Error> {
    let Some(mut unit) = describe(command) else { return compile(command) };
    expand(command, &mut unit)?;
    let variable = |name| std::env::var_os(name).unwrap_or_default();
    if variable("CARGO_PRIMARY_PACKAGE").is_empty()
        || variable("CARGO_BIN_NAME") != variable(ROOT_BIN)
    {
        return compile(command);
    }
    // rustc need not check the root, which may not compile. Without its output, cargo asks again next time.
    _ = std::fs::remove_file(&unit.rmeta);
    cache::write_value(root_file, &unit.rmeta)?;
    Ok(ExitCode::SUCCESS)
}

fn compile(command: &[OsString]) -> Result<ExitCode, Error> {
    let inner = std::env::var_os(INNER_WRAPPER).filter(|inner| !inner.is_empty());
    let mut words = inner.iter().chain(command);
    let program = words.next().map_or(OsStr::new("rustc"), OsString::as_os_str);
    let status = Command::new(program)
        .args(words)
        .env_remove(ROOT_FILE)
        .status()
        .map_err(spawn_error(program))?;
    Ok(status.code().map_or(ExitCode::FAILURE, |code| ExitCode::from(code as u8)))
}

fn spawn_error(program: &OsStr) -> impl FnOnce(std::io::Error) -> Error {
    move |cause| Error::Spawn(program.to_string_lossy().into_owned(), cause)
}

/// The values of `flag value` and `flag=value`.
fn values<'a>(command: &'a [OsString], flag: &'a str) -> impl Iterator<Item = &'a str> {
    command.iter().enumerate().filter_map(move |(at, word)| {
        match word.to_str()?.strip_prefix(flag)? {
            "" => command.get(at + 1)?.to_str(),
            joined => joined.strip_prefix('='),
        }
    })
}

/// The unit that a command checks. Build scripts, procedural macros and their dependencies are
/// compiled in full instead, and are no part of the import.
fn describe(command: &[OsString]) -> Option<Unit> {
    let value = |flag| values(command, flag).next();
    value("--emit").filter(|&emit| emit == "dep-info,metadata")?;
    let name = value("--crate-name")?;
    let suffix = values(command, "-C")
        .find_map(|option| option.strip_prefix("extra-filename="))
        .unwrap_or_default();
    let externs = values(command, "--extern").filter_map(|given| {
        let (name, path) = given.split_once('=').filter(|(_, path)| path.ends_with(".rmeta"))?;
        // Options such as `priv:` come before the name.
        Some((name.rsplit(':').next()?.to_owned(), PathBuf::from(path)))
    });
    Some(Unit {
        rmeta: Path::new(value("--out-dir")?).join(format!("lib{name}{suffix}.rmeta")),
        name: name.to_owned(),
        edition: value("--edition").and_then(|year| year.parse().ok()).unwrap_or(Edition::E2015),
        target: value("--target").map(str::to_owned),
        externs: externs.collect(),
        folder: std::env::current_dir().ok()?,
        files: Vec::new(),
        variables: Vec::new(),
        text_hash: 0,
        errors: String::new(),
    })
}

fn expand(command: &[OsString], unit: &mut Unit) -> Result<(), Error> {
    let dep_info = unit.rmeta.with_extension("expanded.d");
    let mut emit = OsString::from("--emit=dep-info=");
    emit.push(&dep_info);
    _ = std::fs::remove_file(&dep_info);
    let mut rustc = Command::new(&command[0]);
    rustc.args(without_outputs(&command[1..])).arg(emit);
    rustc.args(["-Zunpretty=expanded,hygiene", "--cap-lints=allow", "--error-format=json"]);
    let output = rustc
        .env("RUSTC_BOOTSTRAP", "1")
        .env_remove(ROOT_FILE)
        .output()
        .map_err(spawn_error(&command[0]))?;

    // rustc prints the source even where it finds errors in it.
    if !output.status.success() {
        unit.errors = String::from_utf8_lossy(&output.stderr).into_owned();
    }
    for line in std::fs::read_to_string(&dep_info).unwrap_or_default().lines() {
        if let Some(variable) = line.strip_prefix("# env-dep:") {
            unit.variables.extend(variable.split('=').next().map(str::to_owned));
        } else if let Some(file) = line.strip_suffix(':') {
            unit.files.push(unit.folder.join(file.replace("\\ ", " ")));
        }
    }
    let text = lazuli_syntax::simplify_hygiene(&String::from_utf8_lossy(&output.stdout));
    unit.text_hash = xxh3_64(text.as_bytes());
    cache::write(&unit.text_path(), text.as_bytes())?;
    cache::write_value(&Unit::record_path(&unit.rmeta), unit)
}

/// The arguments but those that say what to write and how to report.
fn without_outputs(args: &[OsString]) -> Vec<&OsString> {
    const FLAGS: [&str; 5] = ["--emit", "--json", "--error-format", "--out-dir", "--cap-lints"];
    let mut kept = Vec::new();
    let mut args = args.iter().peekable();
    while let Some(arg) = args.next() {
        let text = arg.to_string_lossy();
        let is_output_option = |next: &&OsString| {
            ["incremental=", "extra-filename="]
                .iter()
                .any(|name| next.to_string_lossy().starts_with(name))
        };
        if FLAGS.contains(&&*text) || (text == "-C" && args.peek().is_some_and(is_output_option)) {
            args.next();
        } else if !text.split_once('=').is_some_and(|(flag, _)| FLAGS.contains(&flag)) {
            kept.push(arg);
        }
    }
    kept
}
