//! Reading a case file, and writing results into it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use lazuli_frontend::Options;
use lazuli_hir::Edition;

const MARK: &str = "//~";
const ARROW: &str = " =>";

/// One file of the corpus.
pub struct Case {
    pub(crate) path: PathBuf,
    pub(crate) text: String,
    pub(crate) options: Options,
    /// Whether its messages are kept in a file beside it.
    pub(crate) has_snapshot: bool,
    pub(crate) agreement: Agreement,
    pub(crate) questions: Vec<Question>,
}

/// How closely rustc must agree with a case.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Agreement {
    CodesAndLines,
    Verdict,
    Differs,
}

/// A `//?` or `//=` line.
pub(crate) struct Question {
    pub line: usize,
    pub is_type: bool,
    pub text: String,
    pub expected: String,
    pub within: Option<String>,
}

impl Case {
    /// Reads a case and its directives.
    pub fn read(path: &Path) -> Result<Case> {
        let text = std::fs::read_to_string(path).with_context(|| path.display().to_string())?;
        let options = Options { edition: Edition::E2021, bodies: true, ..Options::default() };
        let (path, agreement) = (path.to_owned(), Agreement::CodesAndLines);
        let mut case = Case {
            path,
            text: text.clone(),
            options,
            has_snapshot: false,
            agreement,
            questions: Vec::new(),
        };
        let mut within = None;
        for (line, content) in (1..).zip(text.lines()) {
            if let Some(directive) = content.strip_prefix("//@") {
                case.apply(directive, &mut within)?;
            } else if let Some(("//?" | "//=", rest)) = content.split_at_checked(3) {
                let (text, expected) = rest.split_once(ARROW).unwrap_or((rest, ""));
                let (text, expected) = (text.trim().to_owned(), expected.trim().to_owned());
                let is_type = content.starts_with("//=");
                case.questions.push(Question {
                    line,
                    is_type,
                    text,
                    expected,
                    within: within.clone(),
                });
            }
        }
        Ok(case)
    }

    fn apply(&mut self, directive: &str, within: &mut Option<String>) -> Result<()> {
        let (name, value) = directive.split_once(':').unwrap_or((directive, ""));
        match (name.trim(), value.trim()) {
            ("edition", year) => {
                self.options.edition = year.parse().map_err(|error| anyhow!("{error}"))?
            }
            ("no-bodies", _) => self.options.bodies = false,
            ("snapshot", _) => self.has_snapshot = true,
            ("in", path) => *within = Some(path.to_owned()).filter(|path| path != "crate"),
            ("extern", name) => {
                let file = self.path.with_file_name("auxiliary").join(format!("{name}.rs"));
                self.options.externs.push((name.into(), file));
            }
            ("rustc", how) if how.starts_with("verdict") => self.agreement = Agreement::Verdict,
            ("rustc", how) if how.starts_with("differs") => self.agreement = Agreement::Differs,
            _ => bail!("unknown directive `//@{directive}`"),
        }
        Ok(())
    }

    /// Each word after a `//~`, with its line.
    pub(crate) fn marks(&self) -> impl Iterator<Item = (usize, &str)> {
        (1..).zip(self.text.lines()).flat_map(|(line, content)| {
            let words = content.split_once(MARK).map_or("", |(_, words)| words);
            words.split_whitespace().map(move |word| (line, word))
        })
    }

    /// The file as it would be with these marks on each line and these answers to its questions.
    pub(crate) fn annotated(&self, marks: impl Fn(usize) -> String, answers: &[String]) -> String {
        let annotate = |(line, content): (usize, &str)| {
            if let Some(index) = self.questions.iter().position(|question| question.line == line) {
                let asked = content.split_once(ARROW).map_or(content, |(asked, _)| asked);
                return format!("{asked}{ARROW} {}\n", answers[index]);
            }
            let code = content.split_once(MARK).map_or(content, |(code, _)| code.trim_end());
            match marks(line) {
                words if words.is_empty() => format!("{code}\n"),
                words => format!("{code} {MARK} {words}\n"),
            }
        };
        (1..).zip(self.text.lines()).map(annotate).collect()
    }
}
