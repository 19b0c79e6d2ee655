//! The outlives bounds that a generic associated type must declare.
//!
//! If every use of `Self::Item<'a>` in the trait is where `Self: 'a` is known, the type must say
//! `where Self: 'a`, so that impls may rely on it.

use itertools::Itertools;
use lazuli::{
    AliasId, DeclKind, DefId, Flags, Head, OutlivesEnv, Predicate, Region, Sort, Term, TraitId, Ty,
};
use lazuli_hir::{Diagnostic, ItemKind};

use crate::context::Cx;

pub(super) fn check(cx: Cx<'_>, id: TraitId, out: &mut Vec<Diagnostic>) {
    let members = &cx.hir.item(id).members;
    let is_generic = |def| !cx.program.decl(def).params.is_empty();
    let generic =
        members.iter().filter(|item| item.kind == ItemKind::AssocType && is_generic(item.def));
    let mut required: Vec<(DefId, Vec<Predicate>)> =
        generic.map(|item| (item.def, Vec::new())).collect();
    // One type's required bounds are known where its own bounds use another.
    let mut is_growing = !required.is_empty();
    while std::mem::take(&mut is_growing) {
        for index in 0..required.len() {
            let gat = required[index].0;
            let users = members.iter().map(|item| item.def).filter(|&user| user != gat);
            let known = users.filter_map(|user| {
                let extra = required
                    .iter()
                    .find(|(def, _)| *def == user)
                    .map_or(&[][..], |(_, bounds)| bounds);
                known_at_uses(cx, AliasId(gat), user, extra)
            });
            let common =
                known.reduce(|a, b| a.into_iter().filter(|bound| b.contains(bound)).collect());
            for bound in common.unwrap_or_default() {
                if !required[index].1.contains(&bound) {
                    required[index].1.push(bound);
                    is_growing = true;
                }
            }
        }
    }
    for (gat, bounds) in required.into_iter().filter(|(_, bounds)| !bounds.is_empty()) {
        let holds = knowledge(cx, gat, &[], &[]);
        let missing = bounds.into_iter().filter(|&bound| !holds(bound));
        let missing = missing.map(|bound| cx.show(gat, bound)).sorted().join(", ");
        if !missing.is_empty() {
            let message = format!("missing required bound on `{}`", cx.name(gat));
            let note = "every use in the trait meets it, so impls must be able to rely on it";
            out.push(
                Diagnostic::error(cx.span(gat), message)
                    .note(note)
                    .help(format!("add `where {missing}`")),
            );
        }
    }
}

/// The outlives bounds on the parameters of `gat` that its arguments meet in `user`.
/// `None` if it is not used there.
fn known_at_uses(
    cx: Cx<'_>,
    gat: AliasId,
    user: DefId,
    extra: &[Predicate],
) -> Option<Vec<Predicate>> {
    let program = cx.program;
    let (mentions, assumed): (Vec<Term>, &[Ty]) = match &program.decl(user).kind {
        DeclKind::Fn(sig) => {
            (sig.inputs.iter().chain([&sig.output]).map(|ty| ty.term()).collect(), &sig.inputs)
        }
        DeclKind::Alias(alias) => {
            (alias.bounds.iter().map(|bound| bound.predicate.term()).collect(), &[])
        }
        _ => return None,
    };
    let mut args: Vec<(usize, Term)> = Vec::new();
    program.walk(program.mk_list(&mentions), |_, node| {
        if matches!(node.head, Head::Alias(_, id, _) if id == gat) {
            args.extend(
                node.args()
                    .iter()
                    .copied()
                    .enumerate()
                    .filter(|&(_, arg)| !program.has_escaping_vars(arg)),
            );
        }
        node.flags.intersects(Flags::ALIAS)
    });
    if args.is_empty() {
        return None;
    }
    let sort = |arg| program.head(arg).sort();
    let is_fixed = |arg: Term| [Region::STATIC, Region::ERROR].contains(&arg.as_region());
    args.retain(|&(_, arg)| sort(arg) != Sort::Const && !is_fixed(arg));
    let holds = knowledge(cx, user, extra, assumed);
    let pairs =
        args.iter().cartesian_product(args.iter().filter(|&&(_, arg)| sort(arg) == Sort::Region));
    let known = pairs.filter(|((_, longer), (_, shorter))| {
        longer != shorter && holds(program.mk_outlives(*longer, shorter.as_region()))
    });
    let on_params = known.map(|(&(long, longer), &(short, _))| {
        program.mk_outlives(program.mk_param(sort(longer), long), program.mk_region_param(short))
    });
    Some(on_params.unique().collect())
}

/// Decides outlives bounds in an item, with further clauses and well-formed types.
fn knowledge(
    cx: Cx<'_>,
    def: DefId,
    extra: &[Predicate],
    assumed: &[Ty],
) -> impl Fn(Predicate) -> bool {
    let (solver, env) = (cx.solver, cx.solver.env_of(def));
    let implied = solver.implied_bounds(env, assumed).into_iter().chain(extra.iter().copied());
    let known = OutlivesEnv::new(solver, env, implied);
    move |bound| {
        let mut infer = solver.infer(env);
        infer.evaluate(bound).is_yes() && infer.check_regions(&known).is_empty()
    }
}
