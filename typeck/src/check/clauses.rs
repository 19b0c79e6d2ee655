//! An item's own parameters and where-clauses.

use lazuli::{
    Answer, Clause, ClauseId, ClauseRole, DefId, Env, Flags, Head, Lang, MaybeCause, ParamKind,
    Predicate, PredicateKind, Region, Sort, Span, Terms, Ty, TyKind,
};
use lazuli_hir::Diagnostic;

use super::prover::Prover;
use crate::context::Cx;

/// The clauses are well-formed, and hold where nothing is left to choose.
pub(super) fn check(prover: &mut Prover<'_>, out: &mut Vec<Diagnostic>) {
    let (cx, def) = (prover.cx, prover.def);
    let decl = cx.program.decl(def);
    for param in &decl.params {
        if let ParamKind::Const(ty) = param.kind {
            let written = cx
                .hir
                .written(def)
                .terms
                .iter()
                .rfind(|it| it.term == ty.term() && param.span.contains(it.span));
            check_const_param(prover, written.map_or(param.span, |it| it.span), ty, out);
        }
    }
    if decl.params.iter().any(|param| param.default.is_some()) {
        check_defaults(prover);
    }
    for clause in decl.clauses.iter().filter(|clause| clause.role != ClauseRole::Implicit) {
        prover.well_formed_as_written(clause.predicate, clause.span);
        // The environment was normalized with no regard to lifetimes.
        if cx.program.has(clause.predicate, Flags::FREE_REGION)
            && cx.solver.env_errors(def).is_empty()
        {
            prover.normalize(clause.predicate, clause.span);
        }
        // A clause that normalizing rids of its parameters no longer hides the impls.
        if cx.program.has(clause.predicate, Flags::UNTRIED)
            && cx.program.has(clause.predicate, Flags::PARAM)
            && let Ok(normal) = cx.solver.normalize(prover.infer.env(), clause.predicate)
            && !cx.program.has(normal, Flags::PARAM | Flags::BOUND | Flags::ERASED)
            && cx.program.trait_id(normal).is_some()
        {
            prover.require(normal, clause.span, None);
        }
    }
    out.extend(rival_of_a_static_bound(cx, def));
    if !cx.has_feature("trivial_bounds") {
        check_global_bounds(cx, def, out);
    }
}

/// rustc proves each bound in the item's own environment, and does not tell `'static` from another
/// lifetime when it picks a where-clause. So `T: Tr<'static> + Tr<'a>` is ambiguous.
fn rival_of_a_static_bound(cx: Cx<'_>, def: DefId) -> Option<Diagnostic> {
    let (program, env) = (cx.program, cx.solver.env_of(def));
    let is_static_bound =
        |it: Predicate| program.has(it, Flags::STATIC) && program.trait_id(it).is_some();
    if !cx.solver.env_clauses(env).iter().any(|it| is_static_bound(it.as_predicate())) {
        return None;
    }
    let mut infer = cx.solver.infer(env);
    let mut is_ambiguous = |bound: Predicate| {
        let Ok(bound) = cx.solver.normalize(env, bound) else { return false };
        is_static_bound(bound) && program.head(bound) != Head::ForAll && {
            let any_lifetime = program.map_regions(bound, |region| match region {
                Region::STATIC => infer.new_var(Sort::Region).as_region(),
                _ => region,
            });
            infer.probe(|it| it.evaluate(any_lifetime)) == Answer::Maybe(MaybeCause::Ambiguity)
        }
    };
    cx.solver.clauses_of(def).into_iter().find_map(|(_, clause)| {
        let needed = cx.solver.well_formed_conditions(clause.predicate).into_iter().map(|it| it.0);
        let bound = [clause.predicate].into_iter().chain(needed).find(|&it| is_ambiguous(it))?;
        let message = format!("type annotations needed: cannot satisfy `{}`", cx.show(def, bound));
        let note = "another where-clause differs from it only in its lifetimes";
        Some(Diagnostic::error(clause.span, message).code("E0283").note(note))
    })
}

fn check_const_param(prover: &mut Prover<'_>, span: Span, ty: Ty, out: &mut Vec<Diagnostic>) {
    let cx = prover.cx;
    if cx.has_feature("adt_const_params") || cx.has_feature("unsized_const_params") {
        let Some(marker) = cx.hir.lang_item("const_param_ty") else { return };
        let bound = cx.program.mk_trait(lazuli::TraitId(marker), &[ty.term()]);
        return prover.require_as(bound, span, |error| error.code("E0741"));
    }
    let normal = cx.solver.normalize(prover.infer.env(), ty).unwrap_or(Ty::ERROR);
    let is_allowed =
        matches!(cx.program.kind(normal), TyKind::Scalar(scalar) if !scalar.is_float());
    if !is_allowed && !cx.has_error(normal) {
        let message =
            format!("`{}` is forbidden as the type of a const parameter", cx.show(prover.def, ty));
        out.push(
            Diagnostic::error(span, message).note("only integers, `bool` and `char` are allowed"),
        );
    }
}

/// A default that mentions no parameter is well-formed, and meets the bounds that are on it alone.
fn check_defaults(prover: &mut Prover<'_>) {
    let (program, def) = (prover.cx.program, prover.def);
    let decl = program.decl(def);
    let mut args = program.identity_args(def);
    let first = args.len() - decl.params.len();
    for (param, arg) in decl.params.iter().zip(&mut args[first..]) {
        let Some(default) = param.default else { continue };
        if !program.has(default, Flags::PARAM) {
            prover.well_formed_as_written(default, param.span);
            *arg = default;
        } else if let ParamKind::Const(ty) = param.kind {
            prover.require(program.mk_const_has_type(default.as_const(), ty), param.span, None);
        }
    }
    for (index, clause) in decl.clauses.iter().enumerate() {
        let instance = program.instantiate(clause.predicate, &args);
        let is_assumed = decl.clauses.iter().any(|other| other.predicate == instance);
        if !is_assumed
            && !program.has(instance, Flags::TY_PARAM)
            && is_about_one_param(prover.cx, clause)
        {
            prover.require(
                instance,
                clause.span,
                Some(ClauseId { owner: def, index: index as u32 }),
            );
        }
    }
}

fn is_about_one_param(cx: Cx<'_>, clause: &Clause) -> bool {
    let (mut params, mut has_region) = (Terms::new(), false);
    cx.program.walk(clause.predicate, |term, node| {
        has_region |= node.head.sort() == Sort::Region;
        if matches!(node.head, Head::Param(..)) && !params.contains(&term) {
            params.push(term);
        }
        true
    });
    params.len() <= 1 && !has_region
}

/// `where String: Copy` could never be met. A `for<..>` exempts a bound, even an unused one.
fn check_global_bounds(cx: Cx<'_>, def: DefId, out: &mut Vec<Diagnostic>) {
    let is_global = |clause: Predicate| {
        !cx.program.has(clause, Flags::PARAM | Flags::BOUND)
            && cx.program.head(clause) != Head::WellFormed
    };

    let (clauses, quantified) = (&cx.program.decl(def).clauses, &cx.hir.written(def).quantified);
    // A supertrait drops a trait's other arguments, but never its self type.
    let may_imply = |clause: &&Clause| {
        let subject = cx.program.self_ty(clause.predicate);
        clause.role != ClauseRole::Implicit
            && subject.is_none_or(|ty| !cx.program.has(ty, Flags::PARAM))
            && !quantified.contains(&clause.span)
    };
    // A trait implies `MetaSized`, as only std can opt out. A projection bound to a parameter lacks it.
    let has_size = |clause: Predicate| {
        let subject = cx
            .program
            .trait_id(clause)
            .filter(|&id| cx.hir.is_local(id))
            .and(cx.program.self_ty(clause))?;
        let normal = cx.solver.normalize(cx.solver.env_of(def), subject).ok()?;
        let is_generic = matches!(cx.program.head(normal), Head::Param(..));
        is_generic.then(|| cx.lang_bound(subject, Lang::Sized))?
    };
    let implied = |clause: &Clause| {
        let all = match is_global(clause.predicate) {
            true => vec![clause.predicate],
            false => unquantified_supertraits(cx, clause.predicate),
        };
        let span = clause.span;
        all.into_iter()
            .chain(has_size(clause.predicate))
            .filter(|&it| is_global(it))
            .map(move |it| (it, span))
    };
    let mut global = clauses.iter().filter(may_imply).flat_map(implied).peekable();
    if global.peek().is_none() {
        return;
    }
    let mut prover = Prover::assuming(cx, def, Env::EMPTY, Vec::new());
    for (predicate, span) in global {
        let predicate = cx.solver.normalize(cx.solver.env_of(def), predicate).unwrap_or(predicate);
        let note =
            "a bound that mentions no parameter must hold, unless `trivial_bounds` is enabled";
        prover.require_because(Some(predicate), span, note);
    }
    out.extend(prover.finish());
}

/// What a bound implies, other than through a supertrait that is written with a `for<..>`.
fn unquantified_supertraits(cx: Cx<'_>, bound: Predicate) -> Vec<Predicate> {
    let (program, mut implied) = (cx.program, lazuli::elaborate(cx.program, [bound]));
    let mut quantified = Vec::new();
    for &clause in &implied {
        if let PredicateKind::Trait(id, args) = program.predicate_kind(clause) {
            let spans = &cx.hir.written(id).quantified;
            let supertraits = program.supertrait_clauses(id).filter(|it| spans.contains(&it.span));
            quantified.extend(supertraits.map(|it| program.instantiate(it.predicate, args)));
        }
    }
    let exempt = lazuli::elaborate(program, quantified);
    implied.retain(|it| !exempt.contains(it));
    implied
}
