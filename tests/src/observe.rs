//! Running a case under both strategies, and comparing the results with those written in it.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Result, anyhow, bail};
use itertools::Itertools;
use lazuli::{Options, Strategy};
use lazuli_cli::render::{Format, Printer};
use lazuli_cli::{Analysis, Depth, Place};
use lazuli_frontend::Session;
use lazuli_hir::{Diagnostic, Level};

use crate::case::{Case, Question};

/// What one strategy makes of a case.
struct Observed {
    diagnostics: Vec<Diagnostic>,
    answers: Vec<String>,
}

/// Fails if a case's results are not those written in it. With `update`, writes them in instead.
pub fn verify(case: &Case, update: bool) -> Result<()> {
    let session = Session::load(&case.path, &case.options)?;
    let (lazy, eager) =
        (observe(case, &session, Strategy::Lazy)?, observe(case, &session, Strategy::Eager)?);
    let marks = [&lazy, &eager].map(|observed| marks(&session, &case.path, &observed.diagnostics));
    let on_line = |line| {
        let words = marks[0].union(&marks[1]).filter(|(at, _)| *at == line);
        let qualified =
            words.map(|mark| match (marks[0].contains(mark), marks[1].contains(mark)) {
                (true, true) => mark.1.to_owned(),
                (true, false) => format!("lazy:{}", mark.1),
                _ => format!("eager:{}", mark.1),
            });
        qualified.collect_vec().join(" ")
    };
    let merge = |(a, b): (&String, &String)| {
        if a == b { a.clone() } else { format!("lazy: {a}; eager: {b}") }
    };
    let answers = lazy.answers.iter().zip(&eager.answers).map(merge).collect_vec();
    let printer = Printer { format: Format::Human, sources: &session.hir.sources };
    let messages: String =
        lazy.diagnostics.iter().map(|one| printer.diagnostic(one) + "\n").collect();
    let messages = anstream::adapter::strip_str(&messages).to_string();
    expect(&case.path, &case.annotated(on_line, &answers), update)
        .map_err(|error| anyhow!("{error}\n{messages}"))?;
    if case.has_snapshot {
        expect(&case.path.with_extension("stderr"), &messages.replace('\\', "/"), update)?;
    }
    Ok(())
}

fn observe(case: &Case, session: &Session, strategy: Strategy) -> Result<Observed> {
    Analysis::run(session, Options { strategy, ..Options::default() }, |analysis| {
        let diagnostics =
            analysis.check(if case.options.bodies { Depth::Bodies } else { Depth::Items });
        let answers =
            case.questions.iter().map(|question| answer(analysis, question)).try_collect()?;
        Ok(Observed { diagnostics, answers })
    })
}

fn answer(analysis: &Analysis<'_>, question: &Question) -> Result<String> {
    let within =
        question.within.as_deref().map(|path| analysis.session.resolve_item(path)).transpose();
    let place =
        Place { within: within.map_err(|error| anyhow!(error.message))?, wants_reasons: true };
    let answered = match question.is_type {
        true => analysis.normalize(&question.text, place),
        false => analysis.prove(&question.text, place),
    };
    let word = answered.verdict.word();
    let solved = answered.solution.map(|solution| format!("{word}: {solution}"));
    Ok(answered.ty.or(solved).unwrap_or_else(|| word.to_owned()))
}

/// The line and the word of each diagnostic. One that is not in the file counts for its first line.
fn marks(
    session: &Session,
    path: &Path,
    diagnostics: &[Diagnostic],
) -> BTreeSet<(usize, &'static str)> {
    let mark = |diagnostic: &Diagnostic| {
        let location = session.hir.sources.location(diagnostic.span()).filter(|at| at.path == path);
        let word = match diagnostic.level {
            Level::Error => diagnostic.code.unwrap_or("error"),
            Level::Warning => "warning",
            Level::Undecided => "undecided",
            Level::Limit => "limit",
        };
        (location.map_or(1, |at| at.line), word)
    };
    diagnostics.iter().map(mark).collect()
}

fn expect(path: &Path, actual: &str, update: bool) -> Result<()> {
    let expected = std::fs::read_to_string(path).unwrap_or_default();
    if expected.lines().eq(actual.lines()) {
        return Ok(());
    }
    if update {
        return Ok(std::fs::write(path, actual)?);
    }
    let diff = similar::TextDiff::from_lines(expected.as_str(), actual);
    bail!("{} is not as expected:\n{}", path.display(), diff.unified_diff().context_radius(0))
}
