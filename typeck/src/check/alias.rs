//! Associated types and consts, type aliases, consts and statics.

use lazuli::{AliasId, AliasKind, ClauseRole, DefId, Flags, Head, Mutability, Term, TraitId, Ty};
use lazuli_hir::{Attrs, Diagnostic, ItemKind};
use rustc_hash::FxHashSet;

use super::params;
use super::prover::Prover;
use crate::context::Cx;
use crate::report::words::Words;

/// The type or value is well-formed, and a default meets its own bounds.
pub(super) fn check(prover: &mut Prover<'_>, id: AliasId, out: &mut Vec<Diagnostic>) {
    let (cx, alias) = (prover.cx, &prover.cx.program[id]);
    let (item, span) = (cx.hir.item(id), cx.hir.written(id).ty);
    let is_in_trait = matches!(alias.kind, AliasKind::Projection(_));
    if let Some(ty) = alias.const_ty {
        let ty = prover.well_formed(ty, span);
        if !is_in_trait || item.attrs.contains(Attrs::HAS_DEFAULT) {
            prover.require_sized(ty, span, "a constant must have a known size");
        }
        return;
    }
    check_declared_bounds(prover, id);
    // Its clauses are assumed here, but two of them may be rivals.
    for clause in cx.program.decl(id).clauses.iter().filter(|_| is_in_trait) {
        prover.require(clause.predicate, cx.span(id), None);
    }
    let Some(value) = alias.value else { return };
    prover.well_formed(value, span);
    if is_in_trait {
        require_bounds(prover, id, &cx.program.identity_args(id));
    } else if item.kind == ItemKind::TypeAlias {
        params::check_used_in_alias(cx, id, out);
    }
}

/// The bounds that an alias promises are well-formed.
pub(super) fn check_declared_bounds(prover: &mut Prover<'_>, id: AliasId) {
    for bound in
        prover.cx.program[id].bounds.iter().filter(|bound| bound.role != ClauseRole::Implicit)
    {
        prover.well_formed_as_written(bound.predicate, bound.span);
    }
}

/// The value of the prover's item meets the bounds of the trait's associated type `id` at `args`.
pub(super) fn require_bounds(prover: &mut Prover<'_>, id: AliasId, args: &[Term]) {
    let (cx, program, def) = (prover.cx, prover.cx.program, prover.def);
    let (words, span) = (Words::new(cx, Some(id.0)), cx.hir.written(def).ty);
    for &bound in &program[id].bounds {
        let goal =
            with_value(cx, program.instantiate(bound.predicate, args).term(), (id, args), def);
        // What the bound implies is proved too, or impls could vouch for one another.
        let holds = prover.infer.may_hold(goal.as_predicate());
        let goals = lazuli::elaborate(program, [goal.as_predicate()]).into_iter();
        let is_wanted = |&(index, goal): &(usize, _)| {
            index == 0 || (holds && program.head(goal) != Head::Outlives)
        };
        for (_, goal) in goals.enumerate().filter(is_wanted) {
            prover
                .require_as(goal, span, move |error| words.required_by_clause(error, id.0, bound));
        }
    }
}

/// Where an impl assumes its own trait, its associated type must still have the one value that the
/// impl gives it: a clause may give a rival, or make the value contain itself.
pub(super) fn check_value_is_unique(
    cx: Cx<'_>,
    def: AliasId,
    (id, args): (AliasId, &[Term]),
) -> Vec<Diagnostic> {
    let (program, assumed) = (cx.program, cx.solver.env_clauses(cx.solver.env_of(def)));
    let assumed = assumed.iter().map(|clause| clause.as_predicate());
    let is_own = |clause| {
        program.trait_id(clause).map(|it| it.0) == program.decl(id).parent
            && program.self_ty(clause) == Some(args[0].as_ty())
    };
    if !assumed.clone().any(is_own) {
        return Vec::new();
    }
    let alias = program.mk_alias(id, args).term();
    let Some(value) = program[def].value.filter(|&it| it != alias) else { return Vec::new() };
    let binding = program.mk_projection(alias, value);
    let own = &args[args.len() - program.decl(id).params.len()..];
    let always = program.mk_for_all(own, binding);
    let env = cx.solver.env(assumed.map(|it| program.unnormalize(it)).chain([always]));
    let mut prover = Prover::assuming(cx, def.0, env, Vec::new());
    prover.require(binding, cx.hir.written(def).ty, None);
    prover.finish()
}

/// Puts the value of `item` in for an associated type, whatever that type's own arguments are.
/// Normalizing would not, if the value is a default.
fn with_value(cx: Cx<'_>, term: Term, (id, args): (AliasId, &[Term]), item: DefId) -> Term {
    let program = cx.program;
    let own = program.decl(id).params.len();
    program.replace(term, Flags::UNTRIED, |part, head| {
        let part = program
            .args(part)
            .strip_prefix(&args[..args.len() - own])
            .filter(|_| head.def() == Some(id.0))?;
        let mut item_args = program.identity_args(item);
        item_args.truncate(item_args.len() - own);
        item_args.extend(part.iter().map(|&arg| with_value(cx, arg, (id, args), item)));
        Some(program.instantiate(program[AliasId(item)].value?, &item_args))
    })
}

/// A type alias with an `impl Trait` in it demands its clauses even under a binder, as a lazy one does.
pub(super) fn require_clauses_under_binders(prover: &mut Prover<'_>) {
    let (cx, program) = (prover.cx, prover.cx.program);
    let terms = cx.hir.written(prover.def).terms.iter();
    for written in terms.filter(|it| program.has(it.term, Flags::PLACEHOLDER)) {
        if let Head::Alias(_, id, _) = program.head(written.term)
            && matches!(program[id].kind, AliasKind::Opaque { .. })
            && let Some(alias) = program.decl(id).parent
            && cx.hir.item(alias).kind == ItemKind::TypeAlias
        {
            for (clause_id, clause) in cx.solver.clauses_of(alias) {
                let instance = program.instantiate(clause.predicate, program.args(written.term));
                let is_bound = |term| matches!(program.head(term), Head::Placeholder(..));
                prover.require(
                    program.for_all_where(instance, is_bound),
                    written.span,
                    Some(clause_id),
                );
            }
        }
    }
}

/// Each `impl Trait` in a type alias or an associated type has some item that may define it.
pub(super) fn check_opaques_are_defined(cx: Cx<'_>) -> Vec<Diagnostic> {
    let items = || cx.hir.local.items.iter().map(|&def| cx.hir.item(def));
    let defined: FxHashSet<_> = items().flat_map(|item| &item.defines).collect();
    let aliases =
        items().filter(|item| matches!(item.kind, ItemKind::TypeAlias | ItemKind::AssocType));
    let undefined = aliases.flat_map(|item| &item.opaques).filter(|id| !defined.contains(id));
    let help =
        "use it in an item of the same impl, or in one that is marked `#[define_opaque(..)]`";
    undefined
        .map(|&id| Diagnostic::error(cx.span(id), "unconstrained opaque type").help(help))
        .collect()
}

/// A static's type is well-formed and sized, and may be shared between threads.
pub(super) fn check_static(prover: &mut Prover<'_>, ty: Ty, mutability: Mutability) {
    let (cx, def) = (prover.cx, prover.def);
    let (attrs, span) = (cx.hir.item(def).attrs, cx.hir.written(def).ty);
    let ty = prover.well_formed(ty, span);
    let is_extern_type = matches!(cx.program.head(ty), Head::Adt(id) if cx.program[id].kind == lazuli::AdtKind::Extern);
    if !(attrs.contains(Attrs::FOREIGN) && is_extern_type) {
        prover.require_sized(ty, span, "a static must have a known size");
    }
    if mutability == Mutability::Not && !attrs.intersects(Attrs::FOREIGN | Attrs::THREAD_LOCAL) {
        let sync =
            cx.hir.lang_item("sync").map(|id| cx.program.mk_trait(TraitId(id), &[ty.term()]));
        prover.require_because(
            sync,
            span,
            "a shared static must have a type that implements `Sync`",
        );
    }
}
