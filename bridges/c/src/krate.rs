//! A crate that is loaded from Rust source.

use std::ffi::c_char;
use std::path::Path;

use lazuli_cli::{Analysis, Answered, Depth, Place, Status, Verdict, with_large_stack};
use lazuli_frontend::{Options, Session};
use lazuli_typeck::Checker;
use lazuli_typeck::explain::Step;
use rustc_hash::FxHashMap;
use self_cell::self_cell;

use crate::boundary::{Fallible, guard, optional_text, text};
use crate::result::{Draft, LazuliResult, LazuliStep, LazuliStorage, LazuliVerdict, respond};

/// Rust source with the standard library, and the answers about it so far.
/// Several threads may ask it at once.
pub struct LazuliCrate(Fallible<Analysed>);

self_cell! {
    struct Hosted {
        owner: Session,
        #[covariant]
        dependent: Checker,
    }
}

self_cell! {
    struct Analysed {
        owner: Hosted,
        #[covariant]
        dependent: Analysis,
    }
}

/// Loads the crate whose root is at `path`, and the caller frees it with `lazuli_crate_free`.
///
/// Unless `source` is null, it is the root's text. A null edition is 2024. If the crate cannot be
/// read, each question about it gives an error that says why.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lazuli_crate_load(
    path: *const c_char,
    source: *const c_char,
    edition: *const c_char,
) -> Box<LazuliCrate> {
    let load = || {
        let (path, source, edition) =
            unsafe { (Path::new(text(path)?), optional_text(source)?, optional_text(edition)?) };
        let edition = edition.map(str::parse).transpose()?.unwrap_or_default();
        let options = Options { edition, bodies: true, ..Options::default() };
        let session = match source {
            Some(source) => Session::from_text(path, source.to_owned(), &options),
            None => Session::load(path, &options),
        };
        let hosted = Hosted::new(session.map_err(|error| error.to_string())?, |session| {
            Checker::new(&session.hir)
        });
        Ok(Analysed::new(hosted, |it| {
            Analysis::new(it.borrow_owner(), it.borrow_dependent(), Default::default())
        }))
    };
    Box::new(LazuliCrate(guard(|| with_large_stack(load))))
}

/// Frees a crate. Results that came from it stay valid.
#[unsafe(no_mangle)]
pub extern "C" fn lazuli_crate_free(krate: Option<Box<LazuliCrate>>) {
    with_large_stack(|| drop(krate));
}

/// The errors that rustc would give, in source order. With bodies, that includes the borrow checker's.
#[unsafe(no_mangle)]
pub extern "C" fn lazuli_crate_check(
    krate: Option<&LazuliCrate>,
    with_bodies: bool,
) -> Box<LazuliResult> {
    analyse(krate, |analysis, storage| {
        let found = analysis.check(if with_bodies { Depth::Bodies } else { Depth::Items });
        let verdict = match Status::of(&found) {
            Status::Success => LazuliVerdict::Yes,
            Status::Failure => LazuliVerdict::No,
            Status::Undecided => LazuliVerdict::Maybe,
            Status::Refused => LazuliVerdict::Error,
        };
        let findings = if with_bodies && verdict == LazuliVerdict::No {
            analysis.borrow_findings()
        } else {
            Vec::new()
        };
        let kinds: FxHashMap<_, _> =
            findings.iter().map(|finding| (&finding.diagnostic, finding.kind)).collect();
        let sources = &analysis.session.hir.sources;
        let diagnostics =
            found.iter().map(|one| storage.diagnostic(sources, one, kinds.get(one).copied()));
        Ok(Draft { diagnostics: diagnostics.collect(), ..Draft::new(verdict, "") })
    })
}

/// Whether a goal such as `Vec<u8>: IntoIterator<Item = _>` holds, in the item at the path `within`
/// or, if that is null, at the crate's root.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lazuli_crate_prove(
    krate: Option<&LazuliCrate>,
    within: *const c_char,
    goal: *const c_char,
) -> Box<LazuliResult> {
    unsafe {
        ask(krate, within, goal, |analysis, goal, place| (analysis.prove(goal, place), Vec::new()))
    }
}

/// As `lazuli_crate_prove`, with the steps of the proof or of the attempts at one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lazuli_crate_explain(
    krate: Option<&LazuliCrate>,
    within: *const c_char,
    goal: *const c_char,
) -> Box<LazuliResult> {
    unsafe { ask(krate, within, goal, |analysis, goal, place| analysis.explain(goal, place)) }
}

/// A type with its aliases resolved.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lazuli_crate_normalize(
    krate: Option<&LazuliCrate>,
    within: *const c_char,
    ty: *const c_char,
) -> Box<LazuliResult> {
    unsafe {
        ask(krate, within, ty, |analysis, ty, place| (analysis.normalize(ty, place), Vec::new()))
    }
}

fn analyse(
    krate: Option<&LazuliCrate>,
    work: impl FnOnce(&Analysis<'_>, &mut LazuliStorage) -> Fallible<Draft>,
) -> Box<LazuliResult> {
    respond(|storage| {
        let analysed = krate.ok_or("the crate is null")?.0.as_ref()?;
        with_large_stack(|| work(analysed.borrow_dependent(), storage))
    })
}

unsafe fn ask(
    krate: Option<&LazuliCrate>,
    within: *const c_char,
    question: *const c_char,
    answer: impl FnOnce(&Analysis<'_>, &str, Place) -> (Answered, Vec<Step>),
) -> Box<LazuliResult> {
    analyse(krate, |analysis, storage| {
        let (within, question) = unsafe { (optional_text(within)?, text(question)?) };
        let within = within
            .map(|path| analysis.session.resolve_item(path).map_err(|error| error.message))
            .transpose()?;
        let (answered, roots) = answer(analysis, question, Place { within, wants_reasons: true });
        let mut draft = match answered.verdict {
            Verdict::Yes => Draft::new(
                LazuliVerdict::Yes,
                answered.ty.or(answered.solution).unwrap_or(answered.goal),
            ),
            Verdict::No => Draft::new(LazuliVerdict::No, ""),
            Verdict::Maybe(why) => Draft::new(LazuliVerdict::Maybe, why),
            Verdict::Error(why) => Draft::new(LazuliVerdict::Error, why),
        };
        let sources = &analysis.session.hir.sources;
        draft.diagnostics.extend(
            answered.reasons.iter().map(|reason| storage.diagnostic(sources, reason, None)),
        );
        let mut pending: Vec<_> = roots.iter().rev().map(|step| (0, step)).collect();
        while let Some((depth, step)) = pending.pop() {
            let (text, location) = (storage.text(&step.text), storage.location(sources, step.span));
            draft.steps.push(LazuliStep { depth, text, verdict: step.answer.into(), location });
            pending.extend(step.steps.iter().rev().map(|step| (depth + 1, step)));
        }
        Ok(draft)
    })
}
