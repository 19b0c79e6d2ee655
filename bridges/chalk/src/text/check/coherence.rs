//! The orphan rule and overlap.

use lazuli::*;
use lazuli_hir::Diagnostic;

use super::item::Item;
use crate::dialect::LOCAL;

pub fn check(item: &Item<'_>, header: TraitRef) -> Vec<Diagnostic> {
    if item.decl().krate != LOCAL {
        return Vec::new();
    }
    let (id, name) = (ImplId(item.id), &item.program.decl(item.program.trait_of(header)).name);
    let orphan = item.solver.orphan_check(id).err().map(|error| match error {
        OrphanError::NoLocalType => item
            .error("E0117", format!("an impl of the upstream trait `{name}` needs a local type")),
        OrphanError::UncoveredParam { param, .. } => item.error(
            "E0210",
            format!(
                "`{}` must be covered by a type in an impl of the upstream trait `{name}`",
                item.show(param)
            ),
        ),
    });
    orphan.into_iter().chain(overlap(item, header)).collect()
}

/// Impls may overlap if their trait is a marker, both are negative, or one specializes the other.
fn overlap(item: &Item<'_>, header: TraitRef) -> Option<Diagnostic> {
    let (solver, program, id) = (item.solver, item.program, ImplId(item.id));
    if program[program.trait_of(header)].is_marker {
        return None;
    }
    let may_overlap = |other: ImplId| match (program[id].polarity, program[other].polarity) {
        (Polarity::Positive, Polarity::Positive) => {
            solver.specializes(id, other) != solver.specializes(other, id)
        }
        (own, others) => own == others,
    };
    // Each pair is reported at its later local impl.
    let earlier = solver
        .overlap_candidates(LOCAL, id)
        .into_iter()
        .filter(|&other| other < id || program.decl(other).krate != LOCAL);
    let mut overlaps = earlier.filter_map(|other| Some((other, solver.overlap(LOCAL, other, id)?)));
    let (other, overlap) = overlaps.find(|&(other, _)| !may_overlap(other))?;
    let error = item.error(
        "E0119",
        format!("conflicting impls: both apply to `{}`", program.show(overlap.witness)),
    );
    Some(error.secondary(program.decl(other).span, "the other impl"))
}
