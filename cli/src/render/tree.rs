//! A proof as an indented tree.

use annotate_snippets::renderer::AnsiColor;
use lazuli::{Answer, with_stack};
use lazuli_hir::SourceMap;
use lazuli_typeck::explain::Step;
use termtree::Tree;

pub fn word(answer: Answer) -> &'static str {
    match answer {
        Answer::Yes => "yes",
        Answer::No => "no",
        Answer::Maybe(_) => "maybe",
    }
}

/// Where a candidate is from, as `at FILE:LINE:COLUMN` or ``in crate `name` ``.
pub fn place(sources: &SourceMap, step: &Step) -> Option<String> {
    let location = sources.location(step.span).map(|location| format!("at {location}"));
    location.or_else(|| step.origin.as_ref().map(|origin| format!("in {origin}")))
}

pub fn draw(sources: &SourceMap, step: &Step, unfold: bool) -> Tree<String> {
    let (mark, colour) = match step.answer {
        Answer::Yes => ('✓', AnsiColor::Green),
        Answer::No => ('✗', AnsiColor::Red),
        Answer::Maybe(_) => ('?', AnsiColor::Yellow),
    };
    let (style, text) = (colour.on_default().bold(), &step.text);
    let by = if step.is_goal { "" } else { "by " };
    let place = place(sources, step).map(|place| format!(" {place}")).unwrap_or_default();
    let remark = step.remark.as_ref().map(|remark| format!(" ({remark})")).unwrap_or_default();
    let line = format!("{style}{mark}{style:#} {by}{text}{place}{remark}");
    let is_open = unfold || !step.is_goal || !step.answer.is_yes();
    let below = step.steps.iter().filter(|_| is_open);
    with_stack(|| Tree::new(line).with_leaves(below.map(|inner| draw(sources, inner, unfold))))
}
