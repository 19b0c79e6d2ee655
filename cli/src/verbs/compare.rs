//! `compare`: the same work under both strategies.

use std::io::Write;
use std::time::Instant;

use anyhow::Result;
use lazuli::Strategy;
use lazuli_frontend::Session;
use lazuli_hir::Diagnostic;
use serde_json::json;

use super::request::{self, Request};
use crate::analysis::{Depth, Place};
use crate::answer::{Answered, Verdict};
use crate::args::Questions;
use crate::render::{Format, Printer};
use crate::source::Wanted;
use crate::status::Status;

const MEASURES: [&str; 5] =
    ["goals", "cache_hits", "aliases_normalized", "obligations_emitted", "microseconds"];

/// What one strategy found, and what that took.
struct Run {
    name: &'static str,
    diagnostics: Vec<Diagnostic>,
    answers: Vec<Answered>,
    work: [u64; MEASURES.len()],
}

/// Compares the answers to the goals if there are any, and else the crate's errors.
/// The status says whether the strategies agree.
pub fn run(request: Request<'_>, questions: &Questions, depth: Depth) -> Result<Status> {
    let (root, goals) = (questions.split().0, request::texts(questions)?);
    let session = request
        .load(&Wanted { allows_none: !goals.is_empty(), ..Wanted::new(root.as_deref(), depth) })?;
    let place = Place { within: request::within(session, questions)?, wants_reasons: false };
    let measure =
        |name, strategy| measure(request, session, (name, strategy), depth, &goals, place);
    // Declarations are decoded on first use. That is no strategy's cost, so a first run pays it.
    measure("", Strategy::Lazy);
    let (lazy, eager) = (measure("lazy", Strategy::Lazy), measure("eager", Strategy::Eager));
    let (printer, mut out) = (request.printer(session), anstream::stdout().lock());
    let differences = list_answers(printer, &lazy, &eager, &mut out)?
        + list_errors(printer, &lazy, &eager, &mut out)?
        + list_errors(printer, &eager, &lazy, &mut out)?;
    summarize(printer.format, differences, [&lazy, &eager], &mut out)?;
    if let Some(unreadable) =
        lazy.answers.iter().find(|one| matches!(one.verdict, Verdict::Error(_)))
    {
        printer.aside(&unreadable.reasons)?;
        return Ok(Status::Refused);
    }
    Ok(match Status::of(&lazy.diagnostics) {
        Status::Refused => printer.aside(&lazy.diagnostics).map(|()| Status::Refused)?,
        _ if differences > 0 => Status::Failure,
        _ => Status::Success,
    })
}

fn measure(
    request: Request<'_>,
    session: &'static Session,
    (name, strategy): (&'static str, Strategy),
    depth: Depth,
    goals: &[String],
    place: Place,
) -> Run {
    let (analysis, start) = (request.analysis(session, strategy), Instant::now());
    let diagnostics = if goals.is_empty() { analysis.check(depth) } else { Vec::new() };
    let answers = goals.iter().map(|goal| analysis.prove(goal, place)).collect();
    let (stats, time) = (analysis.cx().solver.stats(), start.elapsed().as_micros() as u64);
    let work =
        [stats.goals, stats.cache_hits, stats.aliases_normalized, stats.obligations_emitted, time];
    Run { name, diagnostics, answers, work }
}

fn list_answers(
    printer: Printer<'_>,
    lazy: &Run,
    eager: &Run,
    out: &mut impl Write,
) -> Result<usize> {
    let pairs = lazy.answers.iter().zip(&eager.answers);
    let differing: Vec<_> = pairs.filter(|(a, b)| a.verdict.word() != b.verdict.word()).collect();
    for (a, b) in &differing {
        let (goal, lazy, eager) = (&a.goal, a.verdict.word(), b.verdict.word());
        match printer.format {
            Format::Json => {
                writeln!(out, "{}", json!({ "goal": goal, "lazy": lazy, "eager": eager }))?
            }
            _ => writeln!(out, "lazy {lazy}, eager {eager}: {goal}")?,
        }
    }
    Ok(differing.len())
}

/// Lists what `one` reports and `other` does not. Wording may differ, so place and code decide.
fn list_errors(
    printer: Printer<'_>,
    one: &Run,
    other: &Run,
    out: &mut impl Write,
) -> Result<usize> {
    let key = |diagnostic: &Diagnostic| (diagnostic.span(), diagnostic.level, diagnostic.code);
    let theirs: rustc_hash::FxHashSet<_> = other.diagnostics.iter().map(key).collect();
    let only: Vec<_> = one.diagnostics.iter().filter(|ours| !theirs.contains(&key(ours))).collect();
    for diagnostic in &only {
        let (name, text) = (one.name, printer.diagnostic(diagnostic));
        match printer.format {
            Format::Json => writeln!(out, r#"{{"only":"{name}","diagnostic":{text}}}"#)?,
            Format::Short => writeln!(out, "only {name}: {text}")?,
            Format::Human => writeln!(out, "only under the {name} strategy:\n{text}")?,
        }
    }
    Ok(only.len())
}

fn summarize(
    format: Format,
    differences: usize,
    runs: [&Run; 2],
    out: &mut impl Write,
) -> Result<()> {
    if format == Format::Json {
        let work = |run: &Run| {
            MEASURES.iter().zip(run.work).map(|(&name, n)| (name, n)).collect::<serde_json::Value>()
        };
        let summary =
            json!({ "differences": differences, "lazy": work(runs[0]), "eager": work(runs[1]) });
        return Ok(writeln!(out, "{summary}")?);
    }
    writeln!(
        out,
        "differences: {differences}\n\n{:20}{:>12}{:>12}",
        "", runs[0].name, runs[1].name
    )?;
    for (row, name) in MEASURES.iter().enumerate() {
        writeln!(
            out,
            "{:20}{:>12}{:>12}",
            name.replace('_', " "),
            runs[0].work[row],
            runs[1].work[row]
        )?;
    }
    Ok(())
}
