//! What lazuli and rustc make of samples.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use itertools::Itertools;
use lazuli::Strategy;
use lazuli_cli::{Analysis, Depth};
use lazuli_frontend::{Options, Session};
use lazuli_hir::{Diagnostic, Edition};

use super::sample::{Part, Sample};
use crate::print::FEATURES;

/// The low limit keeps both compilers quick on goals that overflow.
const LIMIT: &str = "#![recursion_limit = \"24\"]";
/// Several times what a whole batch takes, unless rustc hangs.
const PATIENCE: Duration = Duration::from_secs(3);
/// An error of rustc's last stage. Where it is not reported, rustc stopped early.
const SENTINEL: &str = "fn sentinel(it: &u8) -> &'static u8 { it }";

/// The arguments that choose one of rustc's solvers.
pub(super) type Oracle = &'static [&'static str];

/// A crate's source, in which each line is known to belong to a sample and a part.
pub(super) struct Source {
    lines: Vec<String>,
    owners: Vec<Option<(usize, Part)>>,
    samples: usize,
}

/// An error, or a note that something could not be decided.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Mark {
    pub line: usize,
    pub word: String,
}

/// A compiler's judgment of one sample.
#[derive(Clone, Default)]
pub(super) struct Judgment(Vec<(Part, Mark)>);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Verdict {
    Accepted,
    Rejected,
    Undecided,
}

impl Judgment {
    /// The marks that bear on a part. Those of the items bear on all.
    pub(super) fn marks(&self, part: Part) -> impl Iterator<Item = &Mark> {
        self.0.iter().filter(move |it| it.0 == part || it.0 == Part::Items).map(|it| &it.1)
    }

    pub(super) fn verdict(&self, part: Part) -> Verdict {
        match self.marks(part).map(|it| it.word != "undecided").max() {
            None => Verdict::Accepted,
            Some(true) => Verdict::Rejected,
            Some(false) => Verdict::Undecided,
        }
    }

    pub(super) fn overflows(&self, part: Part) -> bool {
        self.marks(part).any(|it| it.word == "E0275")
    }
}

impl Source {
    /// Several samples are each put in a module.
    pub(super) fn new(samples: &[Sample]) -> Source {
        let mut source = Source { lines: Vec::new(), owners: Vec::new(), samples: samples.len() };
        let mut push = |owner, line| {
            source.owners.push(owner);
            source.lines.push(line);
        };
        if samples.iter().any(|it| !it.model.opaques.is_empty()) {
            push(None, FEATURES.to_owned());
        }
        push(None, LIMIT.to_owned());
        for (index, sample) in samples.iter().enumerate() {
            let module = (samples.len() > 1).then(|| format!("mod m{index} {{"));
            module.iter().for_each(|line| push(None, line.clone()));
            sample.lines().into_iter().for_each(|(part, line)| push(Some((index, part)), line));
            module.iter().for_each(|_| push(None, "}".to_owned()));
        }
        source
    }

    /// The source as a case of the test suite that expects these marks.
    pub(super) fn annotated<'m>(&self, marks: impl Iterator<Item = &'m Mark>) -> String {
        let marks: BTreeSet<_> = marks.collect();
        let annotate = |(number, line): (usize, &String)| match marks
            .iter()
            .filter(|it| it.line == number)
            .map(|it| &it.word)
            .join(" ")
        {
            words if words.is_empty() => format!("{line}\n"),
            words => format!("{line} //~ {words}\n"),
        };
        (1..).zip(&self.lines).map(annotate).collect()
    }

    /// A mark on a line of no sample counts against the items of each.
    fn judgments(&self, marks: impl IntoIterator<Item = Mark>) -> Vec<Judgment> {
        let mut judgments = vec![Judgment::default(); self.samples];
        for mark in marks {
            match self.owners.get(mark.line - 1).copied().flatten() {
                Some((sample, part)) => judgments[sample].0.push((part, mark)),
                None => judgments.iter_mut().for_each(|it| it.0.push((Part::Items, mark.clone()))),
            }
        }
        judgments
    }

    /// rustc's judgment of each sample, unless it hangs or stops before it has judged them all.
    pub(super) fn rustc(&self, oracle: Oracle) -> Result<Option<Vec<Judgment>>> {
        let text = format!("{}\n{SENTINEL}\n", self.lines.join("\n"));
        let errors =
            lazuli_tests::compile(&options(), &text, oracle, PATIENCE)?.unwrap_or_default();
        let marks = errors.into_iter().map(|(line, word)| Mark { line, word });
        let (own, sentinel): (Vec<_>, Vec<_>) = marks.partition(|it| it.line <= self.lines.len());
        let is_complete = !sentinel.is_empty() || (self.samples == 1 && !own.is_empty());
        Ok(is_complete.then(|| self.judgments(own)))
    }

    /// lazuli's judgment of a lone sample, under the lazy strategy and under the eager one.
    pub(super) fn lazuli(&self) -> Result<[Judgment; 2]> {
        let session = Session::from_text(Path::new("case.rs"), self.lines.join("\n"), &options())?;
        let mark = |diagnostic: &Diagnostic| {
            let line = session.hir.sources.location(diagnostic.span()).map_or(1, |at| at.line);
            let word = diagnostic.is_error().then(|| diagnostic.code.unwrap_or("error"));
            Mark { line, word: word.unwrap_or("undecided").to_owned() }
        };
        Ok([Strategy::Lazy, Strategy::Eager].map(|strategy| {
            let options = lazuli::Options { strategy, fuel: 50_000, ..Default::default() };
            let found = Analysis::run(&session, options, |analysis| analysis.check(Depth::Bodies));
            let found = found.iter().filter(|it| it.level != lazuli_hir::Level::Warning);
            self.judgments(found.map(mark)).remove(0)
        }))
    }
}

fn options() -> Options {
    Options { edition: Edition::E2021, bodies: true, ..Options::default() }
}
