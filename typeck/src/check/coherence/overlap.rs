//! Two impls of one trait that apply to the same types.

use lazuli::{Flags, ImplId, Overlap, OverlapReason, Polarity, PredicateKind};
use lazuli_hir::{Attrs, Diagnostic, Level};
use rustc_hash::FxHashSet;

use crate::context::Cx;
use crate::report::words::Words;

/// The order in which rustc meets impls: upstream ones, written ones, then those from macros.
pub(super) fn position(cx: Cx<'_>, id: ImplId) -> impl Ord + use<> {
    let is_local = cx.program.decl(id).krate == cx.hir.local.id;
    (is_local, is_local && cx.hir.item(id).attrs.contains(Attrs::EXPANDED), id)
}

/// The first impl before this one, upstream or in the source, that it may not overlap but does.
pub(super) fn first_conflict(
    cx: Cx<'_>,
    id: ImplId,
    refused: &FxHashSet<ImplId>,
) -> Option<(ImplId, Diagnostic)> {
    let krate = cx.hir.local.id;
    if has_error(cx, id) {
        return None;
    }
    let position = |id| position(cx, id);
    let mut earlier = cx.solver.overlap_candidates(krate, id);
    earlier.retain(|&other| position(other) < position(id) && !refused.contains(&other));
    earlier.sort_by_key(|&other| position(other));
    earlier.into_iter().filter(|&other| !may_overlap(cx, id, other)).find_map(|other| {
        let overlap = cx.solver.overlap(krate, other, id)?;
        let is_specialization =
            cx.solver.specializes(id, other) != cx.solver.specializes(other, id);
        (!is_specialization).then(|| (other, conflict(cx, id, other, &overlap)))
    })
}

fn has_error(cx: Cx<'_>, id: ImplId) -> bool {
    cx.program[id].trait_ref.is_some_and(|trait_ref| cx.program.has(trait_ref, Flags::ERROR))
}

fn may_overlap(cx: Cx<'_>, id: ImplId, other: ImplId) -> bool {
    let is_marker =
        cx.program[id].trait_ref.is_some_and(|of| cx.program[cx.program.trait_of(of)].is_marker);
    has_error(cx, other)
        || match (cx.program[id].polarity, cx.program[other].polarity) {
            (Polarity::Reservation, _) | (_, Polarity::Reservation) => true,
            (a, b) => a == b && is_marker,
        }
}

fn conflict(cx: Cx<'_>, id: ImplId, other: ImplId, overlap: &Overlap) -> Diagnostic {
    let words = Words::new(cx, None);
    let bound = cx.show_bound(None, overlap.witness);
    let self_ty = words.quote(cx.program.args(overlap.witness)[0]);
    let error = if cx.program[id].polarity == cx.program[other].polarity {
        let message = format!("conflicting implementations of trait `{bound}` for type {self_ty}");
        Diagnostic::error(cx.span(id), message).code("E0119")
    } else {
        let message =
            format!("both a positive and a negative impl of trait `{bound}` for type {self_ty}");
        Diagnostic::error(cx.span(id), message).code("E0751")
    };
    let error = error.label(format!("conflicting implementation for {self_ty}"));
    let error = match cx.hir.sources.location(cx.span(other)) {
        Some(_) => error.secondary(cx.span(other), "first implementation here"),
        None => error.note(format!("it conflicts with {}", words.located_impl(other))),
    };
    with_reasons(cx, error, overlap)
}

/// Says why the impls could not be told apart. If that rests on something unknown, so does the error.
pub(super) fn with_reasons(cx: Cx<'_>, mut error: Diagnostic, overlap: &Overlap) -> Diagnostic {
    let words = Words::new(cx, None);
    let subject = |goal| match words.kind(goal) {
        PredicateKind::Projection(alias, _) => cx
            .program
            .projection_trait_ref(alias)
            .map_or_else(|| words.quote(goal), |of| words.quote(of)),
        _ => words.quote(goal),
    };
    for reason in &overlap.reasons {
        let note = match *reason {
            OverlapReason::Upstream(goal) => {
                format!("an upstream crate may add an impl that makes {} hold", subject(goal))
            }
            OverlapReason::Downstream(goal) => {
                format!("a downstream crate may add an impl that makes {} hold", subject(goal))
            }
            OverlapReason::Ambiguous(goal) => format!("{} may hold", words.quote(goal)),
            OverlapReason::Overflow(goal) => {
                format!("{} overflows, so it cannot be ruled out", words.quote(goal))
            }
            OverlapReason::Unknown(goal) => {
                (error.level, error.code) = (Level::Undecided, None);
                format!("this depends on {}, which could not be decided", words.quote(goal))
            }
        };
        if !error.notes.contains(&note) {
            error = error.note(note);
        }
    }
    error
}
