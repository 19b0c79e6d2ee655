//! The checks of items: all that rustc checks outside bodies and that needs the solver.

mod adt;
mod alias;
mod always_applicable;
mod clauses;
mod coherence;
mod compare;
mod function;
mod generic_consts;
mod impls;
mod objects;
mod params;
mod privacy;
mod prover;
mod recursion;
mod repr;
mod required_bounds;
mod specialization;
mod traits;

use lazuli::{AdtId, AliasId, DeclKind, DefId, FnId, ImplId, TraitId};
use lazuli_hir::{Attrs, Diagnostic, ItemKind};
use rustc_hash::FxHashSet;

use crate::context::Cx;
use crate::parallel::map_in_order;
use crate::report;
pub(crate) use compare::return_type;
pub use generic_consts::unconstrained_const;
use prover::Prover;

/// Checks every item of the local crate.
pub fn check_items(cx: Cx<'_>) -> Vec<Diagnostic> {
    let (mut diagnostics, infinite) = recursion::check_representable(cx);
    let (conflicts, incoherent) = coherence::check(cx);
    let broken = Broken { infinite, incoherent };
    let found = map_in_order(&cx.hir.local.items, |&def| check_item(cx, def, &broken));
    diagnostics.extend(conflicts.into_iter().chain(found.into_iter().flatten()));
    diagnostics.extend(traits::check_implied_bounds(cx));
    diagnostics.extend(alias::check_opaques_are_defined(cx));
    diagnostics
}

/// Items with errors that would set off others. As in rustc, what depends on them goes unchecked.
struct Broken {
    infinite: FxHashSet<AdtId>,
    incoherent: FxHashSet<TraitId>,
}

impl Broken {
    /// Whether this is an impl of an incoherent trait, or an item of that impl or that trait.
    fn is_incoherent(&self, cx: Cx<'_>, def: DefId) -> bool {
        let (owner, decl) = cx.program.lineage(def)[0];
        let trait_id = match &decl.kind {
            DeclKind::Impl(header) => header.trait_ref.map(|it| cx.program.trait_of(it)),
            DeclKind::Trait(_) if owner != def => Some(TraitId(owner)),
            _ => None,
        };
        trait_id.is_some_and(|id| self.incoherent.contains(&id))
    }
}

fn check_item(cx: Cx<'_>, def: DefId, broken: &Broken) -> Vec<Diagnostic> {
    let (item, mut out) = (cx.hir.item(def), Vec::new());
    match item.kind {
        ItemKind::Module | ItemKind::Macro | ItemKind::Variant | ItemKind::Constructor => {}
        ItemKind::AnonConst | ItemKind::Opaque => {}
        _ if cx.program.try_decl(def).is_none() => {}
        ItemKind::TypeAlias if !item.attrs.contains(Attrs::LAZY_ALIAS) => {
            objects::check_self_references(cx, def, &mut out);
        }
        ItemKind::Impl => {
            params::check_constrained(cx, ImplId(def), &mut out);
            if !broken.is_incoherent(cx, def) {
                if out.is_empty() {
                    check_well_formed(cx, def, &mut out);
                }
                impls::check_members(cx, ImplId(def), &mut out);
            }
        }
        ItemKind::Struct | ItemKind::Enum | ItemKind::Union => {
            if !broken.infinite.contains(&AdtId(def)) {
                check_well_formed(cx, def, &mut out);
                repr::check(cx, AdtId(def), &mut out);
            }
            params::check_used(cx, AdtId(def), &mut out);
        }
        _ if broken.is_incoherent(cx, def) || impls::is_stray(cx, def) => {}
        _ => {
            check_well_formed(cx, def, &mut out);
            compare::check_against_trait(cx, def, &mut out);
        }
    }
    out
}

fn check_well_formed(cx: Cx<'_>, def: DefId, out: &mut Vec<Diagnostic>) {
    let mut prover = Prover::new(cx, def);
    match cx.program.decl(def).kind {
        DeclKind::Adt(_) => adt::check(&mut prover, AdtId(def), out),
        DeclKind::Trait(_) => traits::check(&mut prover, TraitId(def), out),
        DeclKind::Impl(_) => impls::check_header(&mut prover, ImplId(def)),
        DeclKind::Alias(_) => alias::check(&mut prover, AliasId(def), out),
        DeclKind::Fn(_) => function::check(&mut prover, FnId(def), out),
        DeclKind::Static(ty, mutability) => alias::check_static(&mut prover, ty, mutability),
        DeclKind::Scope => {}
    }
    clauses::check(&mut prover, out);
    alias::require_clauses_under_binders(&mut prover);
    let before = out.len();
    check_env(cx, def, out);
    // All that is proven in an environment that overflows is apt to overflow too.
    if !out[before..].iter().any(report::is_overflow) {
        out.extend(prover.finish());
    }
    generic_consts::check(cx, def, out);
    if !out.iter().any(|error| error.code == Some("E0038")) {
        objects::check_self_references(cx, def, out);
    }
    objects::check_bindings(cx, def, out);
}

/// An item's where-clauses must normalize. A failure that it inherits has been reported.
fn check_env(cx: Cx<'_>, def: DefId, out: &mut Vec<Diagnostic>) {
    let failures = cx.solver.env_errors(def);
    let is_inherited = |parent| !cx.solver.env_errors(parent).is_empty();
    if !failures.is_empty() && !cx.program.decl(def).parent.is_some_and(is_inherited) {
        let mut failures = failures.to_vec();
        failures.iter_mut().for_each(|failure| failure.obligation.cause.span = cx.span(def));
        let mut infer = cx.solver.infer(cx.solver.env_of(def));
        out.extend(report::all_unsolved(cx, def, &mut infer, failures));
    }
}
