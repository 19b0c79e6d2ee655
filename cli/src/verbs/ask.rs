//! `prove`, `normalize` and `explain`.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use lazuli_hir::Level;

use super::request::{self, Request};
use crate::analysis::{Analysis, Depth, Place};
use crate::answer::Answered;
use crate::args::Questions;
use crate::render::{self, Format};
use crate::source::Wanted;
use crate::status::Status;

/// Answers each question in turn. One that cannot be read does not stop the others.
pub fn answer_all(
    request: Request<'_>,
    questions: &Questions,
    ask: impl Fn(&Analysis<'_>, &str, Place) -> Answered,
) -> Result<Status> {
    let texts = request::texts(questions)?;
    ensure!(
        !texts.is_empty() || questions.goals.is_some(),
        "nothing to answer: give a goal, or --goals FILE"
    );
    let (analysis, place, mut status) = prepare(request, questions)?;
    let printer = request.printer(analysis.session);
    let place = Place { wants_reasons: printer.format == Format::Human, ..place };
    for text in &texts {
        let answered = ask(analysis, text, place);
        printer.answer(&answered)?;
        status = status.max(answered.verdict.status());
    }
    Ok(status)
}

pub fn explain(
    request: Request<'_>,
    questions: &Questions,
    html: Option<&Path>,
    unfold: bool,
) -> Result<Status> {
    let [text] = &request::texts(questions)?[..] else { bail!("`explain` takes one goal") };
    let (analysis, place, status) = prepare(request, questions)?;
    let (answered, steps) = analysis.explain(text, Place { wants_reasons: true, ..place });
    request.printer(analysis.session).explanation(&answered, &steps, unfold)?;
    if let Some(file) = html.filter(|_| !steps.is_empty()) {
        let page = render::page(&analysis.session.hir, &answered, &steps);
        std::fs::write(file, page).with_context(|| format!("cannot write `{}`", file.display()))?;
    }
    Ok(status.max(answered.verdict.status()))
}

fn prepare(
    request: Request<'_>,
    questions: &Questions,
) -> Result<(&'static Analysis<'static>, Place, Status)> {
    let (analysis, status) = load_for_goals(request, questions.split().0.as_deref())?;
    let place =
        Place { within: request::within(analysis.session, questions)?, wants_reasons: false };
    Ok((analysis, place, status))
}

/// Loads the source, and reports what could not be read of it, since answers may depend on that.
pub fn load_for_goals(
    request: Request<'_>,
    root: Option<&Path>,
) -> Result<(&'static Analysis<'static>, Status)> {
    let session = request.load(&Wanted { allows_none: true, ..Wanted::new(root, Depth::Items) })?;
    let mut faults = session.diagnostics.clone();
    faults.retain(|fault| matches!(fault.level, Level::Error | Level::Limit));
    request.printer(session).aside(&faults)?;
    ensure!(
        faults.iter().all(|fault| fault.level != Level::Limit),
        "the source is past a limit, so no goal was answered"
    );

    Ok((request.analysis(session, request.cli.common.normalize.into()), Status::of(&faults)))
}
