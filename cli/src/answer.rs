//! The answer to one goal, ready to be printed.

use lazuli_hir::Diagnostic;

use crate::status::Status;

/// The answer to one goal or type.
#[derive(Clone, Debug, PartialEq)]
pub struct Answered {
    /// The question, as it was written.
    pub goal: String,
    /// The answer.
    pub verdict: Verdict,
    /// The goal with its unknowns filled in, if it has any.
    pub solution: Option<String>,
    /// The normal form, if the question is a type and it has one.
    pub ty: Option<String>,
    /// Why the answer is not yes.
    pub reasons: Vec<Diagnostic>,
}

/// Whether a goal holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It holds.
    Yes,
    /// It does not.
    No,
    /// It could not be decided, for this reason.
    Maybe(String),
    /// It could not be read, for this reason.
    Error(String),
}

impl Answered {
    /// An answer with no details.
    pub fn new(goal: &str, verdict: Verdict) -> Answered {
        Answered { goal: goal.to_owned(), verdict, solution: None, ty: None, reasons: Vec::new() }
    }

    /// The answer to a goal that cannot be read.
    pub fn unreadable(goal: &str, error: Diagnostic) -> Answered {
        let verdict = Verdict::Error(error.message.clone());
        Answered { reasons: vec![error], ..Answered::new(goal, verdict) }
    }
}

impl Verdict {
    /// `yes`, `no`, `maybe` or `error`.
    pub fn word(&self) -> &'static str {
        match self {
            Verdict::Yes => "yes",
            Verdict::No => "no",
            Verdict::Maybe(_) => "maybe",
            Verdict::Error(_) => "error",
        }
    }

    /// The exit status that it calls for.
    pub fn status(&self) -> Status {
        match self {
            Verdict::Yes => Status::Success,
            Verdict::No => Status::Failure,
            Verdict::Maybe(_) => Status::Undecided,
            Verdict::Error(_) => Status::Refused,
        }
    }
}
