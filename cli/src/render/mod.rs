//! Printing diagnostics, answers and proofs, for people and for programs.

mod html;
mod json;
mod snippet;
mod tree;

use std::io::{self, Write};

use lazuli_hir::{Diagnostic, Level, SourceMap};
use lazuli_typeck::explain::Step;

use crate::answer::{Answered, Verdict};
pub use html::page;

/// How results are printed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// With the source and explanations
    #[default]
    Human,
    /// One line each
    Short,
    /// One JSON object a line, on standard output
    Json,
}

/// Prints in one format.
#[derive(Clone, Copy)]
pub struct Printer<'a> {
    /// The format.
    pub format: Format,
    /// The text behind the spans.
    pub sources: &'a SourceMap,
}

impl Printer<'_> {
    /// A diagnostic as text. In the human format it has colours, which `anstream` can strip.
    pub fn diagnostic(self, diagnostic: &Diagnostic) -> String {
        match self.format {
            Format::Human => snippet::styled(self.sources, diagnostic) + "\n",
            Format::Short => snippet::short(self.sources, diagnostic),
            Format::Json => json::diagnostic(self.sources, diagnostic).to_string(),
        }
    }

    /// Prints the result of a check: JSON on standard output, and else on standard error, as rustc does.
    pub fn check(self, diagnostics: &[Diagnostic]) -> io::Result<()> {
        if self.format == Format::Json {
            return self.list(diagnostics, &mut io::BufWriter::new(io::stdout().lock()));
        }
        self.aside(diagnostics)?;
        let count = |level| diagnostics.iter().filter(|one| one.level == level).count();
        let mut out = anstream::stderr();
        match (count(Level::Error), count(Level::Undecided)) {
            _ if self.format == Format::Short => Ok(()),
            (0, 0) => Ok(()),
            (0, open) => {
                writeln!(out, "undecided: no error was found, but {open} could not be checked")
            }
            (1, _) => writeln!(out, "found 1 error"),
            (errors, _) => writeln!(out, "found {errors} errors"),
        }
    }

    /// Prints diagnostics on standard error, clear of the results.
    pub fn aside(self, diagnostics: &[Diagnostic]) -> io::Result<()> {
        self.list(diagnostics, &mut anstream::stderr().lock())
    }

    fn list(self, diagnostics: &[Diagnostic], out: &mut impl Write) -> io::Result<()> {
        diagnostics.iter().try_for_each(|one| writeln!(out, "{}", self.diagnostic(one)))?;
        out.flush()
    }

    /// Prints an answer on standard output.
    pub fn answer(self, answered: &Answered) -> io::Result<()> {
        let mut out = anstream::stdout().lock();
        match self.format {
            Format::Json => writeln!(out, "{}", json::answer(answered)),
            Format::Short => writeln!(out, "{}", headline(answered)),
            Format::Human => {
                writeln!(out, "{}", headline(answered))?;
                self.list(&answered.reasons, &mut out)
            }
        }
    }

    /// Prints an answer and its proof on standard output. Beneath a goal that does not hold, the
    /// goals that do are folded, unless `unfold` is set.
    pub fn explanation(self, answered: &Answered, steps: &[Step], unfold: bool) -> io::Result<()> {
        let mut out = anstream::stdout().lock();
        if self.format == Format::Json {
            return writeln!(out, "{}", json::explanation(self.sources, answered, steps));
        }
        writeln!(out, "{}\n", headline(answered))?;
        for step in steps {
            let unfold = unfold || answered.verdict == Verdict::Yes;
            writeln!(out, "{}", tree::draw(self.sources, step, unfold))?;
        }
        self.list(&answered.reasons, &mut out)
    }
}

/// An answer in one line. A normal form stands alone, so that it can be pasted.
pub fn headline(answered: &Answered) -> String {
    let (word, goal) =
        (answered.verdict.word(), answered.solution.as_ref().unwrap_or(&answered.goal));
    match (&answered.ty, &answered.verdict) {
        (Some(ty), _) => ty.clone(),
        (_, Verdict::Maybe(why) | Verdict::Error(why)) => format!("{word}: {goal} ({why})"),
        _ => format!("{word}: {goal}"),
    }
}
