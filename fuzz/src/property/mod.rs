//! What must be true of every generated program.

pub(crate) mod ambiguity;
pub(crate) mod cache;
pub(crate) mod coherence;
pub(crate) mod graph;
pub(crate) mod rules;
pub(crate) mod strategies;

use lazuli::Answer;

use crate::ask::Reply;

/// A property does not hold.
#[derive(Debug)]
pub(crate) struct Fault {
    /// Which part of the property. Shrinking keeps this the same.
    pub claim: &'static str,
    /// What was seen.
    pub detail: String,
}

pub(crate) type Checked = Result<(), Fault>;

fn ensure(holds: bool, claim: &'static str, detail: impl FnOnce() -> String) -> Checked {
    if holds { Ok(()) } else { Err(Fault { claim, detail: detail() }) }
}

/// Why two replies that should be the same may differ.
fn excuse(replies: [&Reply; 2], meets_limit: impl FnOnce() -> bool) -> Option<&'static str> {
    let is_maybe = |it: &Reply| matches!(it.answer, Answer::Maybe(_));
    if replies.iter().all(|it| it.answer.is_no() || it.has_region_error) {
        // The leak check does not see what nested goals ask of regions.
        Some("a region error is found later")
    } else if replies.into_iter().any(Reply::is_limit) {
        Some("one overflows")
    } else {
        (replies.into_iter().any(is_maybe) && meets_limit())
            .then_some("an overflow leaves one ambiguous")
    }
}

/// Turns a panic into a fault, so that it is shrunk like any other.
pub(crate) fn catch<T>(work: impl FnOnce() -> Result<T, Fault>) -> Result<T, Fault> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<&str>().map(|it| (*it).to_owned());
        let detail = text.or_else(|| panic.downcast_ref::<String>().cloned()).unwrap_or_default();
        Err(Fault { claim: "nothing panics", detail })
    })
}
