//! Inferring, once at import, what a dependency's bodies decide about its declarations.

use lazuli::{AliasId, DefId, Flags, Head, Host, Solver, Term};
use lazuli_borrowck::BorrowChecker;
use lazuli_frontend::cargo::Inferred;
use lazuli_hir::{Hir, ItemKind};
use lazuli_typeck::Checker;

/// The crate's hidden types and const values. What cannot be inferred is left out, so goals that
/// need it are undecided.
pub fn infer(hir: &Hir) -> Inferred {
    let checker = Checker::new(hir);
    let solver = checker.solver(Default::default());
    let is_sound = |term: Term| !hir.program.has(term, Flags::ERROR);
    let mut inferred = Inferred::default();
    for &def in &hir.local.items {
        let value = value(hir, &checker, &solver, AliasId(def)).filter(|&value| is_sound(value));
        inferred.values.extend(value.map(|value| (AliasId(def), value)));
    }
    let (cx, borrows) = (checker.cx(&solver), BorrowChecker::default());
    let is_const =
        |&def: &DefId| matches!(hir.item(def).kind, ItemKind::Const | ItemKind::AssocConst);
    let consts = hir.local.items.iter().copied().filter(is_const).map(AliasId);
    inferred.inert.extend(consts.filter(|&id| borrows.is_inert_by_value(cx, &checker.bodies, id)));
    let mut pending: Vec<Term> = inferred.values.values().copied().collect();
    while let Some(term) = pending.pop() {
        hir.program.walk(term, |_, node| {
            if let Head::Coroutine(id) = node.head
                && !inferred.witnesses.contains_key(&id)
                && let Some(held) = checker.coroutine_witness(&solver, id)
                && held.iter().all(|ty| is_sound(ty.term()))
            {
                pending.extend(held.iter().map(|ty| ty.term()));
                inferred.witnesses.insert(id, held);
            }
            true
        });
    }
    inferred
}

fn value(hir: &Hir, checker: &Checker<'_>, solver: &Solver<'_>, id: AliasId) -> Option<Term> {
    match hir.item(id).kind {
        ItemKind::Opaque => Some(checker.hidden_type(solver, id)?.term()),
        ItemKind::Const | ItemKind::AssocConst | ItemKind::AnonConst
            if hir.body(id).is_some()
                && hir.program[id].value.is_none()
                && hir.program[id]
                    .const_ty
                    .is_some_and(|ty| matches!(hir.program.head(ty), Head::Scalar(_)))
                && hir.program.params(id.0).next().is_none() =>
        {
            Some(checker.const_value(solver, id, &[])?.term())
        }
        _ => None,
    }
}
