//! An impl's item against the trait's declaration of it.

mod method;
mod shape;

use lazuli::{
    AliasId, Clause, ClauseRole, DeclKind, DefId, FnId, ImplId, Polarity, Predicate, Terms,
    TraitRef, Ty,
};
use lazuli_hir::Diagnostic;

use super::prover::{Prover, retitle};
use super::{alias, privacy};
use crate::context::Cx;
use crate::report;
pub(crate) use method::return_type;

/// An item of an impl, and the item of the trait that it defines.
#[derive(Clone, Copy)]
struct Pair<'a> {
    cx: Cx<'a>,
    impl_id: ImplId,
    trait_ref: TraitRef,
    impl_item: DefId,
    trait_item: DefId,
}

/// If `def` is an item of a trait impl, checks that it can stand for the trait's.
pub(super) fn check_against_trait(cx: Cx<'_>, def: DefId, out: &mut Vec<Diagnostic>) {
    let Some(pair) = Pair::of(cx, def) else { return };
    if let Err(error) = shape::check(pair) {
        return out.push(*error);
    }
    match &cx.program.decl(def).kind {
        DeclKind::Fn(_) => method::check(pair, out),
        DeclKind::Alias(alias) if alias.const_ty.is_some() => check_const(pair, out),
        _ => check_type(pair, out),
    }
}

impl<'a> Pair<'a> {
    fn of(cx: Cx<'a>, impl_item: DefId) -> Option<Pair<'a>> {
        let parent = cx.program.decl(impl_item).parent?;
        let DeclKind::Impl(header) = &cx.program.decl(parent).kind else { return None };
        let trait_ref = header.trait_ref.filter(|_| header.polarity != Polarity::Negative)?;
        let trait_item = header.items.iter().find(|item| item.def == impl_item)?.trait_item?;
        let pair = Pair { cx, impl_id: ImplId(parent), trait_ref, impl_item, trait_item };
        (!cx.has_error(trait_ref)).then_some(pair)
    }

    fn trait_args(self) -> Terms {
        args_in_impl(self.cx, self.impl_id, self.trait_ref, self.trait_item)
    }

    fn sigs(self) -> (&'a lazuli::FnDecl, &'a lazuli::FnDecl) {
        (&self.cx.program[FnId(self.impl_item)], &self.cx.program[FnId(self.trait_item)])
    }

    /// Proves under what a user of the trait's item guarantees: the impl's clauses and that item's.
    fn prover(self, scope: DefId, assumed: Vec<Ty>, out: &mut Vec<Diagnostic>) -> Prover<'a> {
        let (cx, args) = (self.cx, self.trait_args());

        let promised = &cx.program.decl(self.trait_item).clauses;
        if promised.is_empty() {
            return Prover::assuming(cx, scope, cx.solver.env_of(self.impl_id.0), assumed);
        }
        let inherited =
            cx.solver.clauses_of(self.impl_id.0).into_iter().map(|(_, clause)| clause.predicate);
        let promised =
            promised.iter().map(|clause| cx.program.instantiate(clause.predicate, &args));
        let (env, mut failures) = cx.solver.try_env(inherited.chain(promised));
        if !failures.is_empty() && cx.solver.env_errors(self.impl_item).is_empty() {
            failures
                .iter_mut()
                .for_each(|failure| failure.obligation.cause.span = cx.span(self.impl_item));
            out.extend(report::all_unsolved(cx, scope, &mut cx.solver.infer(env), failures));
        }
        Prover::assuming(cx, scope, env, assumed)
    }

    /// The impl's item may not ask for more than the trait's.
    fn require_no_stricter(self, prover: &mut Prover<'a>) {
        let cx = self.cx;
        for &Clause { predicate, span, role } in &cx.program.decl(self.impl_item).clauses {
            prover.require_bound_as(predicate, span, move |error| {
                self.stricter(error, predicate, role)
            });
        }
    }

    fn stricter(self, error: Diagnostic, extra: Predicate, role: ClauseRole) -> Diagnostic {
        let cx = self.cx;
        let implicit = if role == ClauseRole::Implicit { "implicit " } else { "" };
        Diagnostic::error(error.span(), "the impl has stricter requirements than the trait")
            .code("E0276")
            .label(format!(
                "the impl has the extra {implicit}requirement `{}`",
                cx.show(self.impl_item, extra)
            ))
            .secondary(
                cx.span(self.trait_item),
                format!("`{}` in the trait", cx.name(self.trait_item)),
            )
    }
}

/// The arguments of a trait's item: the impl's header, then parameters numbered on from the
/// impl's. Those are the impl item's own, as far as they are early-bound.
fn args_in_impl(cx: Cx<'_>, impl_id: ImplId, trait_ref: TraitRef, trait_item: DefId) -> Terms {
    let (program, header) = (cx.program, cx.program.args(trait_ref));
    let own = program.params(trait_item).skip(header.len()).zip(program.param_count(impl_id)..);
    let own = own.map(|(param, index)| program.mk_param(param.kind.sort(), index));
    header.iter().copied().chain(own).collect()
}

fn check_const(pair: Pair<'_>, out: &mut Vec<Diagnostic>) {
    let (cx, program) = (pair.cx, pair.cx.program);
    let types = [pair.impl_item, pair.trait_item].map(|def| program[AliasId(def)].const_ty);
    let [Some(found), Some(expected)] = types else { return };
    let expected = program.instantiate(expected, &pair.trait_args());
    let mut prover = pair.prover(pair.impl_item, Vec::new(), out);
    pair.require_no_stricter(&mut prover);
    let goal = program.mk_subtype(found, expected);
    let only_regions_differ = prover.infer.may_hold(goal);
    prover.require_as(goal, cx.hir.written(pair.impl_item).ty, move |error| {
        let code = if only_regions_differ { "E0308" } else { "E0326" };
        let message = format!(
            "the const `{}` has an incompatible type for the trait",
            cx.name(pair.impl_item)
        );
        retitle(error, code, message)
            .secondary(cx.hir.written(pair.trait_item).ty, "the type in the trait")
    });
    out.extend(prover.finish());
}

fn check_type(pair: Pair<'_>, out: &mut Vec<Diagnostic>) {
    let cx = pair.cx;
    privacy::check_associated_type(cx, AliasId(pair.impl_item), pair.trait_ref.term(), out);
    if !cx.program.decl(pair.impl_item).clauses.is_empty() {
        let before = out.len();
        let mut prover = pair.prover(pair.impl_item, Vec::new(), out);
        if out.len() == before {
            pair.require_no_stricter(&mut prover);
            out.extend(prover.finish());
        }
        if out.len() > before {
            return;
        }
    }

    let mut prover = Prover::new(cx, pair.impl_item);
    let (args, span) = (pair.trait_args(), cx.hir.written(pair.impl_item).ty);
    // The bounds speak of the trait's type, which is only well-formed under the trait's clauses.
    for (id, clause) in cx.solver.own_clauses_of(pair.trait_item) {
        prover.require(cx.program.instantiate(clause.predicate, &args), span, Some(id));
    }
    alias::require_bounds(&mut prover, AliasId(pair.trait_item), &args);
    out.extend(prover.finish());
    if out.is_empty() {
        let trait_item = (AliasId(pair.trait_item), &args[..]);
        out.extend(alias::check_value_is_unique(cx, AliasId(pair.impl_item), trait_item));
    }
}
