//! The checks that chalk makes of a program. Like chalk's, they leave lifetimes unchecked.

mod built_in;
mod coherence;
mod item;
mod well_formed;

use lazuli::*;
use lazuli_hir::Diagnostic;

use super::lower::Extras;
use item::Item;
pub use item::unproven;

/// The errors of a program, in the order of its items.
pub fn check(solver: &Solver<'_>, extras: &Extras) -> Vec<Diagnostic> {
    if !extras.custom_clauses.is_empty() {
        let refuse =
            |&span| Diagnostic::undecided(span, "lazuli has no counterpart of a custom clause");
        return extras.custom_clauses.iter().map(refuse).collect();
    }
    let check_item = |&id: &DefId| {
        let item = Item { solver, program: solver.program(), extras, id };
        let mut errors = well_formed::check(&item);
        if let DeclKind::Impl(ImplDecl { trait_ref: Some(header), .. }) = item.decl().kind {
            errors.extend(coherence::check(&item, header));
            errors.extend(built_in::check(&item, header));
        }
        errors
    };
    extras.duplicates.iter().cloned().chain(extras.items.iter().flat_map(check_item)).collect()
}
