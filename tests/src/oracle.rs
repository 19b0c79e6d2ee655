//! Confirming the results written in a case with rustc.

use std::collections::BTreeSet;
use std::fs::File;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, bail};
use lazuli_frontend::Options;
use lazuli_hir::Edition;
use serde_json::Value;
use wait_timeout::ChildExt;

use crate::case::{Agreement, Case, Question};

/// Some cases are there because rustc does not finish them.
const PATIENCE: Duration = Duration::from_secs(15);
const ROOT: &str = "case.rs";
/// The arguments that choose each of rustc's solvers.
pub const SOLVERS: [&[&str]; 2] = [&[], &["+nightly", "-Znext-solver=globally"]];

/// The line and the code of each error; `error` stands for no code.
pub type Errors = BTreeSet<(usize, String)>;

/// Fails unless stable rustc, or nightly's next solver, gives the errors that the case expects
/// of the eager strategy. A goal that can be written as a where-clause is put to rustc as one.
pub fn confirm(case: &Case) -> Result<()> {
    if case.agreement == Agreement::Differs {
        return Ok(());
    }
    let marks =
        case.marks().map(|(line, word)| (line, word.trim_start_matches("eager:").to_owned()));
    let mut expected: Errors =
        marks.filter(|(_, word)| word == "error" || word.starts_with('E')).collect();
    let mut lines: Vec<String> = case.text.lines().map(str::to_owned).collect();
    let goals: Vec<_> = case.questions.iter().filter(|goal| is_where_clause(case, goal)).collect();
    for goal in &goals {
        lines[goal.line - 1] = format!("fn goal_{}() where {} {{}}", goal.line, goal.text);
        expected.extend((goal.expected == "no").then(|| (goal.line, "no".to_owned())));
    }
    let mut seen = Vec::new();
    for solver in SOLVERS {
        let Some(errors) = compile(&case.options, &lines.join("\n"), solver, PATIENCE)? else {
            continue;
        };
        let name = |(line, code)| {
            (line, if goals.iter().any(|goal| goal.line == line) { "no".to_owned() } else { code })
        };
        let errors: Errors = errors.into_iter().map(name).collect();
        if errors == expected
            || (case.agreement == Agreement::Verdict && errors.is_empty() == expected.is_empty())
        {
            return Ok(());
        }
        seen.push(errors);
    }
    let show = |errors: &Errors, others: &Errors| {
        format!("{:?}", errors.difference(others).collect::<Vec<_>>())
    };
    let report = |errors| {
        format!("rustc adds {} and lacks {}", show(errors, &expected), show(&expected, errors))
    };
    bail!("{}", seen.iter().map(report).collect::<Vec<_>>().join("\n"))
}

/// Whether rustc checks the goal where it is written as a bound with no parameters.
fn is_where_clause(case: &Case, goal: &Question) -> bool {
    let text = goal.text.replace("&'static", "");
    let is_plain = ["==", "<:", "for<", "&", "_", "Fn"].iter().all(|part| !text.contains(part));
    let is_checked = !case.text.contains("trivial_bounds");
    is_plain
        && is_checked
        && !goal.is_type
        && goal.within.is_none()
        && ["yes", "no"].contains(&&*goal.expected)
}

/// The errors in `text`, or `None` if rustc does not finish in time.
pub fn compile(
    options: &Options,
    text: &str,
    solver: &[&str],
    patience: Duration,
) -> Result<Option<Errors>> {
    let folder = tempfile::tempdir()?;
    let (root, log) = (folder.path().join(ROOT), folder.path().join("errors.json"));
    std::fs::write(&root, text)?;
    let mut externs = Vec::new();
    let upstream = options.externs.iter().map(|(name, file)| (name.as_str(), file.as_path()));
    for (name, file) in upstream.chain([("case", root.as_path())]) {
        let output = folder.path().join(format!("lib{name}.rmeta"));
        let mut command = rustc(solver, options.edition, name, file, &output);
        let mut child = command
            .arg("-L")
            .arg(folder.path())
            .args(&externs)
            .stderr(File::create(&log)?)
            .spawn()?;
        if child.wait_timeout(patience)?.is_none() {
            child.kill()?;
            child.wait()?;
            return Ok(None);
        }
        externs.push(format!("--extern={name}={}", output.display()));
    }
    let log = std::fs::read_to_string(log)?;
    let records: Vec<Value> =
        log.lines().filter_map(|line| serde_json::from_str(line).ok()).collect();
    let has_given_up = log.contains("reached the recursion limit finding the struct tail");
    let has_run = log.is_empty() || !records.is_empty() && !has_given_up;
    Ok(has_run.then(|| records.iter().filter_map(error).collect()))
}

fn rustc(solver: &[&str], edition: Edition, name: &str, file: &Path, output: &Path) -> Command {
    let year = format!("{edition:?}").replace('E', "--edition=");
    let mut command = Command::new("rustc");
    command.args(solver).arg(file).args([&year, "--crate-name", name]).arg("-o").arg(output);
    command.args([
        "--crate-type=lib",
        "--emit=metadata",
        "--cap-lints=allow",
        "--error-format=json",
    ]);
    command.env("RUSTC_BOOTSTRAP", "1").env("RUSTC_ICE", "0");
    command
}

fn error(record: &Value) -> Option<(usize, String)> {
    let message = record["message"].as_str()?;
    if record["level"] != "error" || message.starts_with("aborting due to") {
        return None;
    }
    let primary = record["spans"].as_array()?.iter().find(|span| span["is_primary"] == true);
    // An error in one of std's macros counts as one at its call.
    let mut places = std::iter::successors(primary, |span| span["expansion"].get("span"));
    let is_ours = |span: &&Value| span["file_name"].as_str().is_some_and(|it| it.ends_with(ROOT));
    let line = places.find(is_ours).and_then(|span| span["line_start"].as_u64()).unwrap_or(1);
    Some((line as usize, record["code"]["code"].as_str().unwrap_or("error").to_owned()))
}
