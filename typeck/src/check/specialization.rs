//! What a specializing impl may override, and what `min_specialization` lets it depend on.

use itertools::Itertools;
use lazuli::{Cause, Flags, Head, ImplId, Lang, Predicate, PredicateKind, Region, Term};
use lazuli_hir::{Attrs, Diagnostic};

use crate::context::Cx;

/// `ancestors` are the impls that `id` specializes, the nearest first.
pub(super) fn check(cx: Cx<'_>, id: ImplId, ancestors: &[ImplId], out: &mut Vec<Diagnostic>) {
    let Some(&parent) = ancestors.first() else { return };
    check_overrides(cx, id, ancestors, out);
    if cx.has_feature("min_specialization") && !cx.has_feature("specialization") {
        check_always_applicable(cx, id, parent, out);
    }
}

/// A specializing impl overrides only what the impls above it mark `default`.
fn check_overrides(cx: Cx<'_>, id: ImplId, ancestors: &[ImplId], out: &mut Vec<Diagnostic>) {
    for item in cx.program[id].items.iter().filter(|_| !ancestors.is_empty()) {
        let Some(trait_item) = item.trait_item else { continue };
        // An impl that leaves the item out makes it final, unless it is a `default impl`.
        let decider = ancestors.iter().find_map(|&ancestor| {
            let header = &cx.program[ancestor];
            match header.item(trait_item) {
                Some(above) => Some((ancestor, above.is_default || header.is_default)),
                None => (!header.is_default).then_some((ancestor, false)),
            }
        });
        if let Some((ancestor, false)) = decider {
            let name = cx.name(item.def);
            let message = format!(
                "`{name}` specializes an item of a parent impl that is not marked `default`"
            );
            let error = Diagnostic::error(cx.span(item.def), message).code("E0520");
            out.push(error.secondary(cx.span(ancestor), "the parent impl"));
        }
    }
}

/// Whether the impl applies cannot depend on lifetimes, which are gone when an impl is chosen.
fn check_always_applicable(
    cx: Cx<'_>,
    id: ImplId,
    parent: ImplId,
    out: &mut Vec<Diagnostic>,
) -> Option<()> {
    let (program, env) = (cx.program, cx.solver.env_of(id));
    let mut refuse = |span, message: &str| out.push(Diagnostic::error(span, message));
    if program[id].items.is_empty() {
        refuse(cx.span(id), "a specializing impl must specialize some item");
    }
    let mut infer = cx.solver.infer(env);
    let (args, header) = (infer.fresh_args(parent), program[id].trait_ref?);
    let general = program.instantiate(program[parent].trait_ref?, &args);
    infer.evaluate(program.mk_equate(general, header));
    let clauses =
        program.decl(parent).clauses.iter().map(|it| program.instantiate(it.predicate, &args));
    let (clauses, _) = infer.normalize_deep(Cause::default(), clauses.collect_vec());
    clauses.iter().for_each(|&clause| _ = infer.evaluate(clause));
    let known = program.erase_regions(lazuli::elaborate(program, infer.resolve(clauses)));

    let mut params = Vec::new();
    infer.resolve(args).iter().for_each(|&arg| collect_params(cx, arg, &mut params));
    if params.contains(&Region::STATIC.term()) {
        refuse(cx.span(id), "cannot specialize on the `'static` lifetime");
    } else if let Some(&param) = params.iter().duplicates().next() {
        refuse(
            cx.span(id),
            &format!("a specializing impl cannot repeat the parameter `{}`", cx.show(id.0, param)),
        );
    }
    let stated = program.decl(id).clauses.iter().map(|clause| clause.predicate);
    let free = lazuli::elaborate(
        program,
        stated.filter(|&it| has_attr(cx, it, Attrs::SPECIALIZATION_TRAIT)),
    );
    for clause in &program.decl(id).clauses {
        let bound = cx.solver.normalize(env, clause.predicate).unwrap_or(clause.predicate);
        let is_known =
            free.contains(&clause.predicate) || known.contains(&program.erase_regions(bound));
        if !is_known && !is_specializable(cx, bound) {
            refuse(clause.span, &format!("cannot specialize on `{}`", cx.show(id.0, bound)));
        }
    }
    Some(())
}

/// Each occurrence of a parameter or of `'static`, outside projections.
fn collect_params(cx: Cx<'_>, term: Term, found: &mut Vec<Term>) {
    let node = cx.program.node(term);
    match node.head {
        Head::Param(..) | Head::Static => found.push(term),
        Head::Alias(..) => {}
        _ => node.descend(|| node.args().iter().for_each(|&arg| collect_params(cx, arg, found))),
    }
}

fn has_attr(cx: Cx<'_>, bound: Predicate, attr: Attrs) -> bool {
    cx.program.trait_id(bound).is_some_and(|id| cx.hir.item(id).attrs.contains(attr))
}

fn is_specializable(cx: Cx<'_>, bound: Predicate) -> bool {
    let program = cx.program;
    !program.has(bound, Flags::PARAM)
        || has_attr(cx, bound, Attrs::SPECIALIZATION_MARKER)
        || program.trait_id(bound) == program.lang_trait(Lang::Sized)
        || matches!(program.predicate_kind(bound), PredicateKind::ConstHasType(..))
}
