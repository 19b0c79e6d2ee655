//! Results as JSON. Diagnostics have rustc's format.

use lazuli::{Answer, with_stack};
use lazuli_hir::{Diagnostic, Label, Level, SourceMap};
use lazuli_typeck::explain::Step;
use serde_json::{Value, json};

use super::{snippet, tree};
use crate::answer::{Answered, Verdict};

pub fn diagnostic(sources: &SourceMap, diagnostic: &Diagnostic) -> Value {
    // Readers of rustc's format know no level for this.
    let (level, message) = match diagnostic.level {
        Level::Undecided => ("warning", format!("undecided: {}", diagnostic.message)),
        level => (snippet::level_name(level), diagnostic.message.clone()),
    };
    let labels = [(&diagnostic.primary, true)]
        .into_iter()
        .chain(diagnostic.secondary.iter().map(|label| (label, false)));
    let spans: Vec<_> =
        labels.filter_map(|(label, is_primary)| span(sources, label, is_primary)).collect();
    let child = |level, message| json!({ "message": message, "code": null, "level": level, "spans": [], "children": [], "rendered": null });
    let notes = diagnostic.notes.iter().map(|note| child("note", note));
    let children: Vec<_> =
        notes.chain(diagnostic.helps.iter().map(|help| child("help", help))).collect();
    json!({
        "$message_type": "diagnostic",
        "message": message,
        "code": diagnostic.code.map(|code| json!({ "code": code, "explanation": null })),
        "level": level,
        "spans": spans,
        "children": children,
        "rendered": snippet::plain(sources, diagnostic) + "\n\n",
    })
}

fn span(sources: &SourceMap, label: &Label, is_primary: bool) -> Option<Value> {
    let (start, end) = (sources.location(label.span)?, sources.end_location(label.span)?);
    Some(json!({
        "file_name": start.path.to_string_lossy(),
        "byte_start": sources.original(label.span).start,
        "byte_end": sources.original(label.span).end,
        "line_start": start.line,
        "line_end": end.line,
        "column_start": start.column,
        "column_end": end.column,
        "is_primary": is_primary,
        "text": [],
        "label": Some(&label.message).filter(|message| !message.is_empty()),
        "suggested_replacement": null,
        "suggestion_applicability": null,
        "expansion": null,
    }))
}

pub fn answer(answered: &Answered) -> Value {
    let mut object = json!({ "goal": answered.goal, "answer": answered.verdict.word() });
    let detail = match &answered.verdict {
        Verdict::Maybe(reason) => ("reason", Some(reason)),
        Verdict::Error(message) => ("message", Some(message)),
        Verdict::Yes | Verdict::No => ("type", answered.ty.as_ref()),
    };
    for (key, value) in [detail, ("solution", answered.solution.as_ref())] {
        if let Some(value) = value {
            object[key] = value.as_str().into();
        }
    }
    object
}

pub fn explanation(sources: &SourceMap, answered: &Answered, steps: &[Step]) -> Value {
    let mut object = answer(answered);
    object["proof"] = steps.iter().map(|one| step(sources, one)).collect();
    object["diagnostics"] = answered.reasons.iter().map(|one| diagnostic(sources, one)).collect();
    object
}

fn step(sources: &SourceMap, step: &Step) -> Value {
    let (kind, below) = if step.is_goal { ("goal", "candidates") } else { ("candidate", "goals") };
    let mut object = json!({
        kind: step.text,
        "answer": tree::word(step.answer),
        "reason": match step.answer { Answer::Maybe(cause) => Some(cause.to_string()), _ => None },
        "remark": step.remark,
        "location": sources.location(step.span).map(|location| location.to_string()),
    });
    object[below] =
        with_stack(|| step.steps.iter().map(|inner| self::step(sources, inner)).collect());
    object
}
