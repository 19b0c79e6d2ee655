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
mod params;
mod privacy;
mod prover;
mod recursion;
mod required_bounds;
mod unsound;

use lazuli::{AdtId, AliasId, DeclKind, DefId, FnId, ImplId, TraitId};
use lazuli_hir::{Attrs, Diagnostic, ItemKind};
use rustc_hash::FxHashSet;

use crate::context::Cx;
use crate::parallel::map_in_order;
use crate::report;
pub(crate) use compare::return_type;
use prover::Prover;

/// Checks every item of the local crate.
pub fn check_items(cx: Cx<'_>) -> Vec<Diagnostic> {
    let (mut diagnostics, infinite) = recursion::check_representable(cx);
    let (conflicts, incoherent) = coherence::check(cx);
    let broken = Broken { infinite, incoherent };
    let found = map_in_order(&cx.hir.local.items, |&def| check_item(cx, def, &broken));
    diagnostics.extend(conflicts.into_iter().chain(found.into_iter().flatten()));
    diagnostics
}

/// Items with errors that would set off others. As in rustc, what depends on them goes unchecked.
struct Broken {
    infinite: FxHashSet<AdtId>,
    incoherent: FxHashSet<TraitId>,
}

impl Broken {
    fn includes(&self, cx: Cx<'_>, def: DefId) -> bool {
        let is_broken = |def, kind: &DeclKind| match kind {
            DeclKind::Adt(_) => self.infinite.contains(&AdtId(def)),
            DeclKind::Impl(header) => header
                .trait_ref
                .is_some_and(|trait_ref| self.incoherent.contains(&cx.program.trait_of(trait_ref))),
            _ => false,
        };
        !(self.infinite.is_empty() && self.incoherent.is_empty())
            && cx.program.lineage(def).iter().any(|&(def, decl)| is_broken(def, &decl.kind))
    }
}

fn check_item(cx: Cx<'_>, def: DefId, broken: &Broken) -> Vec<Diagnostic> {
    let (item, mut out) = (cx.hir.item(def), Vec::new());
    let is_checked = match item.kind {
        ItemKind::Module | ItemKind::Macro | ItemKind::Variant | ItemKind::Constructor => false,
        ItemKind::AnonConst | ItemKind::Opaque => false,
        ItemKind::TypeAlias => item.attrs.contains(Attrs::LAZY_ALIAS),
        _ => true,
    };
    if !is_checked || cx.program.try_decl(def).is_none() {
        return out;
    }
    if item.kind == ItemKind::Impl {
        params::check_constrained(cx, ImplId(def), &mut out);
    }
    if broken.includes(cx, def) {
        return out;
    }
    let mut prover = Prover::new(cx, def);
    match cx.program.decl(def).kind {
        DeclKind::Adt(_) => adt::check(&mut prover, AdtId(def), &mut out),
        DeclKind::Trait(_) => check_trait(cx, TraitId(def), &mut out),
        DeclKind::Impl(_) => impls::check(&mut prover, ImplId(def), &mut out),
        DeclKind::Alias(_) => alias::check(&mut prover, AliasId(def), &mut out),
        DeclKind::Fn(_) => function::check(&mut prover, FnId(def), &mut out),
        DeclKind::Static(ty, mutability) => alias::check_static(&mut prover, ty, mutability),
        DeclKind::Scope => {}
    }
    clauses::check(&mut prover, &mut out);
    out.extend(prover.finish());
    if out.is_empty() {
        check_env(cx, def, &mut out);
    }
    compare::check_against_trait(cx, def, &mut out);
    generic_consts::check(cx, def, &mut out);
    unsound::check_objects(cx, def, &mut out);
    out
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

fn check_trait(cx: Cx<'_>, id: TraitId, out: &mut Vec<Diagnostic>) {
    let (decl, members) = (cx.program.decl(id), &cx.hir.item(id).members);
    if cx.program[id].is_marker {
        let message = "marker traits cannot have associated items";
        out.extend(
            members.iter().map(|item| Diagnostic::error(cx.span(item.def), message).code("E0714")),
        );
    }
    if cx.program[id].is_auto {
        let mut refuse = |span, code, what| {
            out.push(Diagnostic::error(span, format!("auto traits cannot have {what}")).code(code));
        };
        if decl.params.len() > 1 {
            refuse(cx.hir.written(id).generics, "E0567", "generic parameters");
        }
        if let Some(bound) =
            decl.clauses.iter().find(|clause| clause.role != lazuli::ClauseRole::Implicit)
        {
            refuse(bound.span, "E0568", "supertraits or bounds");
        }
        if let Some(item) = members.first() {
            refuse(cx.hir.written(item.def).name, "E0380", "associated items");
        }
    }
    required_bounds::check(cx, id, out);
}
