//! A proof as one self-contained page.

use html_escape::encode_text;
use lazuli::with_stack;
use lazuli_hir::{Hir, SourceMap};
use lazuli_typeck::explain::Step;

use super::{snippet, tree};
use crate::answer::{Answered, Verdict};

const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = include_str!("page.js");
/// How many levels of a proof that holds are open at first.
const OPEN_LEVELS: usize = 2;
/// Browsers flatten elements that are nested much more deeply than this.
const DEEPEST: usize = 200;
const MOST_SOURCE_LINES: usize = 16;

/// The page for a goal: its failing paths are open, the rest is folded, and all can be searched.
pub fn page(hir: &Hir, answered: &Answered, steps: &[Step]) -> String {
    let (sources, word) = (&*hir.sources, answered.verdict.word());
    let goal = encode_text(answered.solution.as_ref().unwrap_or(&answered.goal));
    let mut writer =
        Writer { sources, holds: answered.verdict == Verdict::Yes, out: String::new() };
    steps.iter().for_each(|step| writer.step(step, 0));
    let reason = |reason| format!("<pre>{}</pre>", encode_text(&snippet::plain(sources, reason)));
    let (proof, reasons) = (writer.out, answered.reasons.iter().map(reason).collect::<String>());
    format!(
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{word}: {goal}</title>
<style>
{STYLE}</style>
<header>
<h1><span class="verdict {word}">{word}</span> <code>{goal}</code></h1>
<nav>
<input id="search" type="search" placeholder="Search goals and impls" aria-label="Search goals and impls">
<button id="open">Open all</button> <button id="reset">Reset</button> <output id="count"></output>
</nav>
</header>
<main>
{proof}</main>
<footer>{reasons}</footer>
<script>
{SCRIPT}</script>
</html>
"#
    )
}

struct Writer<'a> {
    sources: &'a SourceMap,
    holds: bool,
    out: String,
}

impl Writer<'_> {
    fn step(&mut self, step: &Step, depth: usize) {
        let (word, kind) =
            (tree::word(step.answer), if step.is_goal { "goal" } else { "candidate" });
        let source = self.source(step);
        let leaf = if step.steps.is_empty() && source.is_none() { " leaf" } else { "" };
        let is_open = if self.holds { depth < OPEN_LEVELS } else { !step.answer.is_yes() };
        let open = if is_open { " open" } else { "" };
        let text = match step.is_goal {
            true => format!("<code>{}</code>", encode_text(&step.text)),
            false => format!("by {}", prose(&step.text)),
        };
        let asides = [tree::place(self.sources, step), step.remark.clone()].into_iter().flatten();
        let asides: String =
            asides.map(|aside| format!(" <small>{}</small>", prose(&aside))).collect();
        self.out += &format!(
            r#"<details class="{kind} {word}{leaf}"{open}><summary><b aria-label="{word}"></b>{text}{asides}</summary>"#
        );
        if let Some(source) = source {
            self.out += &format!("<pre>{}</pre>", encode_text(&source));
        }
        if depth == DEEPEST && !step.steps.is_empty() {
            self.out += "<small>The proof goes on. Explain this goal to see the rest.</small>";
        } else {
            with_stack(|| step.steps.iter().for_each(|inner| self.step(inner, depth + 1)));
        }
        self.out += "</details>\n";
    }

    /// The numbered lines on which an impl or clause is written.
    fn source(&self, step: &Step) -> Option<String> {
        let (first, last) =
            (self.sources.location(step.span)?.line, self.sources.end_location(step.span)?.line);
        let file = self.sources.file(self.sources.original(step.span).file)?;
        let lines = file.text()?[file.line_starts()[first - 1] as usize..].lines();
        let numbered = (first..=last).zip(lines).take(MOST_SOURCE_LINES);
        Some(numbered.map(|(number, line)| format!("{number:>4} | {line}\n")).collect())
    }
}

/// A sentence in which backticks mark code.
fn prose(text: &str) -> String {
    let part = |(index, part)| match index % 2 {
        0 => encode_text(part).into_owned(),
        _ => format!("<code>{}</code>", encode_text(part)),
    };
    text.split('`').enumerate().map(part).collect()
}
