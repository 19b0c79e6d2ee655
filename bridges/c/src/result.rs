//! What each question returns.

use std::ffi::c_char;

use lazuli::Answer;

use crate::boundary::{Fallible, guard};
use crate::diagnostic::{LazuliDiagnostic, LazuliLocation};
use crate::handle::{LazuliDef, LazuliTerm};
pub use crate::storage::LazuliStorage;

/// Whether a goal holds, or a crate is free of errors.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LazuliVerdict {
    /// It does.
    Yes,
    /// It does not.
    No,
    /// It could not be decided.
    Maybe,
    /// The question is faulty, or past a limit.
    Error,
}

/// What can prove a goal.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LazuliSource {
    /// An impl.
    Impl,
    /// A where-clause, or a bound of an associated or `dyn` type.
    Clause,
    /// A rule of the language.
    Builtin,
}

/// A goal of a declared program, with what proves it.
#[repr(C)]
pub struct LazuliEvidence {
    /// The goal.
    pub goal: LazuliTerm,
    /// The goal in Rust's syntax.
    pub text: *const c_char,
    /// What proves it.
    pub source: LazuliSource,
    /// The impl, or none.
    pub impl_def: LazuliDef,
    /// The clause, or none.
    pub clause: LazuliTerm,
    /// The impl's generic arguments.
    pub args: *const LazuliTerm,
    /// How many.
    pub arg_count: usize,
    /// The evidence for its conditions, as positions in the same list. A goal of an auto trait may
    /// lead back to itself.
    pub nested: *const usize,
    /// How many.
    pub nested_count: usize,
}

/// A line of an explanation: a goal, or a way to prove the goal above it.
#[repr(C)]
pub struct LazuliStep {
    /// How many steps it lies under. Goals are at even depths.
    pub depth: usize,
    /// The goal, or the impl, clause or rule.
    pub text: *const c_char,
    /// Whether it holds.
    pub verdict: LazuliVerdict,
    /// Where the impl or clause is written.
    pub location: LazuliLocation,
}

/// An answer. It owns all that it points to, until the caller frees it with `lazuli_result_free`.
/// No pointer in it is null.
#[repr(C)]
pub struct LazuliResult {
    /// The answer.
    pub verdict: LazuliVerdict,
    /// After yes, the normal form or the goal with its unknowns filled in. Otherwise the reason, if
    /// the diagnostics do not give it.
    pub text: *const c_char,
    /// After yes in a declared program, the term that `text` spells.
    pub term: LazuliTerm,
    /// From `lazuli_evidence`: after yes the proof, whose root is first. After maybe, the rivals.
    pub evidence: *const LazuliEvidence,
    /// How many.
    pub evidence_count: usize,
    /// From `lazuli_crate_explain`, in reading order.
    pub steps: *const LazuliStep,
    /// How many.
    pub step_count: usize,
    /// A crate's errors, or why its goal does not hold.
    pub diagnostics: *const LazuliDiagnostic,
    /// How many.
    pub diagnostic_count: usize,
    /// Private to the library.
    pub storage: Box<LazuliStorage>,
}

/// A result whose lists are still vectors.
pub(crate) struct Draft {
    pub verdict: LazuliVerdict,
    pub text: String,
    pub term: LazuliTerm,
    pub evidence: Vec<LazuliEvidence>,
    pub steps: Vec<LazuliStep>,
    pub diagnostics: Vec<LazuliDiagnostic>,
}

impl Draft {
    pub fn new(verdict: LazuliVerdict, text: impl Into<String>) -> Draft {
        let (term, evidence, steps, diagnostics) = Default::default();
        Draft { verdict, text: text.into(), term, evidence, steps, diagnostics }
    }
}

impl From<Answer> for LazuliVerdict {
    fn from(answer: Answer) -> LazuliVerdict {
        match answer {
            Answer::Yes => LazuliVerdict::Yes,
            Answer::No => LazuliVerdict::No,
            Answer::Maybe(_) => LazuliVerdict::Maybe,
        }
    }
}

/// Does one question's work. A failure is a result too.
pub(crate) fn respond(
    work: impl FnOnce(&mut LazuliStorage) -> Fallible<Draft>,
) -> Box<LazuliResult> {
    let mut storage = Box::<LazuliStorage>::default();
    let draft =
        guard(|| work(&mut storage)).unwrap_or_else(|why| Draft::new(LazuliVerdict::Error, why));
    let (evidence, evidence_count) = storage.list(draft.evidence);
    let (steps, step_count) = storage.list(draft.steps);
    let (diagnostics, diagnostic_count) = storage.list(draft.diagnostics);
    let (verdict, text, term) = (draft.verdict, storage.text(&draft.text), draft.term);
    Box::new(LazuliResult {
        verdict,
        text,
        term,
        evidence,
        evidence_count,
        steps,
        step_count,
        diagnostics,
        diagnostic_count,
        storage,
    })
}

/// Frees a result, with all that it points to.
#[unsafe(no_mangle)]
pub extern "C" fn lazuli_result_free(_result: Option<Box<LazuliResult>>) {}
