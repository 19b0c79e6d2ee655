//! A method's signature against the trait's, and the types behind a trait's `impl Trait`s.

use lazuli::{
    AliasId, Decl, DeclKind, DefId, Flags, FnDecl, FnId, Head, ImplId, Predicate, Region,
    RegionConstraint, Sort, Term, Ty,
};
use lazuli_hir::Diagnostic;
use rustc_hash::FxHashSet;

use super::super::prover::{Prover, retitle};
use super::{Pair, args_in_impl};
use crate::context::Cx;
use crate::report::words::Words;

/// The impl's method can be called wherever the trait's can.
pub(super) fn check(pair: Pair<'_>, out: &mut Vec<Diagnostic>) {
    let (cx, program) = (pair.cx, pair.cx.program);
    let (ours, theirs) = pair.sigs();
    let written = cx.hir.written(pair.impl_item);
    if ours.header != theirs.header {
        let error =
            Diagnostic::error(cx.span(pair.impl_item), "").label("its safety or ABI differs");
        return out.push(incompatible(pair, error));
    }
    let expected = program.instantiate(types(theirs), &pair.trait_args());
    if expected.iter().chain(&types(ours)).any(|&ty| cx.has_error(ty)) {
        return;
    }
    if expected == types(ours) && program.decl(pair.impl_item).clauses.is_empty() {
        return;
    }
    let mut prover = pair.prover(scope(pair), expected.clone(), out);
    pair.require_no_stricter(&mut prover);
    let (found, goals, hidden) = relate(pair, &mut prover, expected);
    hidden.into_iter().for_each(|(id, _)| require_outlives_bounds(pair, &mut prover, id));
    let spans = written.inputs.iter().chain([&written.output]);
    let mismatch = goals.iter().zip(spans).find(|&(&goal, _)| {
        !prover.infer.may_hold(goal) && !prover.infer.may_hold(without_regions(cx, goal))
    });
    if let Some((&goal, &span)) = mismatch {
        prover.require_as(goal, span, move |error| match error.code {
            Some("E0277") => error,
            _ => incompatible(pair, error),
        });
    } else {
        prover.require_as(program.mk_all(goals), cx.span(pair.impl_item), move |error| {
            let message = format!(
                "the lifetimes of method `{}` do not match the trait's",
                cx.name(pair.impl_item)
            );
            retitle(error, "E0308", message)
                .secondary(cx.span(pair.trait_item), "the signature in the trait")
        });
        // The body assumes that its own signature is well-formed, so callers must see to that.
        for ty in found {
            prover.well_formed_as_written(ty, cx.span(pair.impl_item));
        }
    }
    out.extend(prover.finish());
}

/// A goal with all its lifetimes made one, the bound ones too.
fn without_regions(cx: Cx<'_>, goal: Predicate) -> Predicate {
    let erase =
        |_, head| matches!(head, Head::Bound(Sort::Region, ..)).then_some(Region::ERASED.term());
    cx.program.erase_regions(cx.program.replace(goal, Flags::BOUND, erase))
}

fn incompatible(pair: Pair<'_>, error: Diagnostic) -> Diagnostic {
    let cx = pair.cx;
    let message =
        format!("method `{}` has an incompatible type for the trait", cx.name(pair.impl_item));
    let expected = cx.program.fn_sig(FnId(pair.trait_item), &pair.trait_args());
    retitle(error, "E0053", message)
        .secondary(cx.span(pair.trait_item), "the signature in the trait")
        .note(format!("expected the signature `{}`", cx.show(pair.impl_item, expected)))
}

/// The inputs, then the output.
fn types(sig: &FnDecl) -> Vec<Ty> {
    sig.inputs.iter().chain([&sig.output]).copied().collect()
}

/// A declaration that has a name for each parameter in [`Pair::trait_args`].
fn scope(pair: Pair<'_>) -> DefId {
    let program = pair.cx.program;
    let (ours, theirs) = (program.decl(pair.impl_item), program.decl(pair.trait_item));
    if ours.params.iter().map(|param| &param.name).eq(theirs.params.iter().map(|param| &param.name))
    {
        return pair.impl_item;
    }
    let early = ours.params.iter().filter(|param| !param.is_late_bound());
    let params =
        early.chain(theirs.params.iter().filter(|param| param.is_late_bound())).cloned().collect();
    let (name, span, parent) = (ours.name.clone(), ours.span, ours.parent);
    let id = program.reserve(1);
    program.define(
        id,
        Decl { span, parent, params, krate: ours.krate, ..Decl::new(name, DeclKind::Scope) },
    );
    id
}

/// Opens the impl's signature, and lets the trait's `impl Trait`s be inferred from it. Returns its
/// types, the goals that relate each to the trait's, and the variable for each `impl Trait`.
fn relate<'a>(
    pair: Pair<'a>,
    prover: &mut Prover<'a>,
    mut expected: Vec<Ty>,
) -> (Vec<Ty>, Vec<Predicate>, Vec<(AliasId, Ty)>) {
    let program = pair.cx.program;
    let mut args = program.identity_args(pair.impl_item);
    for (arg, param) in args.iter_mut().zip(program.params(pair.impl_item)) {
        if param.is_late_bound() {
            *arg = prover.infer.new_region_var().term();
        }
    }
    let found = program.instantiate(types(pair.sigs().0), &args);
    let last = found.len() - 1;
    let mut hidden = Vec::new();
    expected[last] = infer_opaques(pair, prover, expected[last].term(), &mut hidden).as_ty();
    let goal = |(index, (&found, &expected))| match index == last {
        false => program.mk_subtype(expected, found),
        true if hidden.is_empty() => program.mk_subtype(found, expected),
        true => program.mk_equate(expected, found),
    };
    let goals = found.iter().zip(&expected).enumerate().map(goal).collect();
    (found, goals, hidden)
}

/// Replaces each `impl Trait` of the trait's method with a variable that must meet its bounds.
fn infer_opaques<'a>(
    pair: Pair<'a>,
    prover: &mut Prover<'a>,
    term: Term,
    hidden: &mut Vec<(AliasId, Ty)>,
) -> Term {
    let (cx, program) = (pair.cx, pair.cx.program);
    let opaques = &cx.hir.item(pair.trait_item).opaques;
    program.replace(term, Flags::UNTRIED, |part, head| {
        let Head::Alias(_, id, _) = head else { return None };
        if !opaques.contains(&id) || program.has_escaping_vars(part) {
            return None;
        }
        if let Some(&(_, known)) = hidden.iter().find(|&&(other, _)| other == id) {
            return Some(known.term());
        }
        let var = prover.infer.new_ty_var();
        hidden.push((id, var));
        for &bound in
            program[id].bounds.iter().filter(|it| program.head(it.predicate) != Head::Outlives)
        {
            let goal = program.instantiate(bound.predicate, program.args(part));
            let goal = infer_opaques(pair, prover, goal.term(), hidden).as_predicate();
            let (words, span) = (Words::new(cx, None), cx.hir.written(pair.impl_item).output);
            prover
                .require_as(goal, span, move |error| words.required_by_clause(error, id.0, bound));
        }
        Some(var.term())
    })
}

/// These are checked of the finished type, so that they do not choose its lifetimes.
fn require_outlives_bounds<'a>(pair: Pair<'a>, prover: &mut Prover<'a>, id: AliasId) {
    let (cx, program) = (pair.cx, pair.cx.program);
    for bound in program[id].bounds.iter().filter(|it| program.head(it.predicate) == Head::Outlives)
    {
        let goal = program.instantiate(bound.predicate, &pair.trait_args());
        prover.require(goal, cx.hir.written(pair.impl_item).output, None);
    }
}

/// The type that an impl gives to an `impl Trait` in the return type of a trait's method, in the
/// impl's parameters and then the method's.
pub(crate) fn return_type(cx: Cx<'_>, impl_id: ImplId, alias: AliasId) -> Option<Ty> {
    let program = cx.program;
    let mut owners = program.lineage(alias).into_iter();
    let (method, _) = owners.find(|(_, decl)| matches!(decl.kind, DeclKind::Fn(_)))?;
    let Some(item) = program[impl_id].item(method) else {
        let args = args_in_impl(cx, impl_id, program[impl_id].trait_ref?, alias.0);
        return Some(program.instantiate(program[alias].value?, &args).as_ty());
    };
    let Some(pair) = Pair::of(cx, item.def).filter(|&pair| super::shape::check(pair).is_ok())
    else {
        return Some(Ty::ERROR);
    };
    let expected = program.instantiate(types(pair.sigs().1), &pair.trait_args());
    let mut prover = pair.prover(pair.impl_item, Vec::new(), &mut Vec::new());
    let (_, goals, hidden) = relate(pair, &mut prover, expected);
    let (_, var) = hidden.into_iter().find(|&(id, _)| id == alias)?;
    // The inputs settle the lifetimes. Bounds are solved only for a nested `impl Trait`, since
    // they may ask for the very body that is waiting for this answer.
    let is_related = goals.into_iter().all(|goal| !prover.infer.evaluate(goal).is_no());
    if is_related && program.has(prover.infer.resolve(var), Flags::TY_INFER) {
        prover.solve();
    }
    let (ty, constraints) = (prover.infer.resolve(var), prover.infer.take_region_constraints());
    if !is_related || program.has(ty, Flags::TY_INFER) {
        return Some(Ty::ERROR);
    }
    Some(
        program
            .unnormalize(program.map_regions(ty, |region| named_region(cx, region, &constraints))),
    )
}

/// The nearest named region that a variable is related to; one that outlives it, if there is any.
fn named_region(cx: Cx<'_>, region: Region, constraints: &[RegionConstraint]) -> Region {
    let search = |upwards: bool| {
        let (mut stack, mut seen) = (vec![region.term()], FxHashSet::default());
        while let Some(current) = stack.pop() {
            if !cx.program.has(current, Flags::REGION_INFER) {
                return Some(current.as_region());
            }
            let edges = constraints.iter().map(|edge| (edge.shorter.term(), edge.longer));
            let edges = edges.filter(|&(_, longer)| cx.program.head(longer).sort() == Sort::Region);
            let next =
                edges.map(|(short, long)| if upwards { (short, long) } else { (long, short) });
            stack.extend(
                next.filter(|&(from, to)| from == current && seen.insert(to)).map(|(_, to)| to),
            );
        }
        None
    };
    search(true).or_else(|| search(false)).unwrap_or(Region::STATIC)
}
