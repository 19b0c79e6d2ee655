//! Under `generic_const_exprs`, an expression over parameters may fail for some arguments, so an
//! item that needs one must list it among the things that its users have to evaluate.

use lazuli::{AliasKind, DeclKind, DefId, Flags, Head, Interned, Sort, Span, Term};
use lazuli_hir::{Diagnostic, ItemKind};

use crate::context::Cx;

/// Each generic expression that an item's types and clauses need is listed.
pub(super) fn check(cx: Cx<'_>, def: DefId, out: &mut Vec<Diagnostic>) {
    if !cx.has_feature("generic_const_exprs") {
        return;
    }
    let decl = cx.program.decl(def);
    let is_default =
        |span| decl.params.iter().any(|it| it.default.is_some() && it.span.contains(span));
    let types = cx.hir.written(def).terms.iter().map(|it| (it.term, it.span));
    let clauses = decl.clauses.iter().map(|it| (it.predicate.term(), it.span));
    let mut reported: Vec<Span> = Vec::new();
    for (term, span) in types.chain(clauses).filter(|&(_, span)| !is_default(span)) {
        let conditions = cx.solver.well_formed_conditions(term).into_iter().map(|it| it.0.term());
        let error = conditions.chain([term]).find_map(|it| unconstrained_const(cx, def, it, span));
        if let Some(error) = error.filter(|_| !reported.iter().any(|&inner| span.contains(inner))) {
            reported.push(span);
            out.push(error);
        }
    }
}

/// The error for needing `term` at `span`, if it has a generic const expression that the signature
/// and the clauses of `scope` do not list.
pub fn unconstrained_const(
    cx: Cx<'_>,
    scope: DefId,
    term: impl Interned,
    span: Span,
) -> Option<Diagnostic> {
    let (program, env) = (cx.program, cx.solver.env_of(scope));
    let normal = |term: Term| program.unnormalize(cx.solver.normalize(env, term).unwrap_or(term));
    let is_generic = |part, head| is_expression(cx, head) && program.has(part, Flags::TY_PARAM);
    program.find(term.term(), Flags::TY_PARAM, is_generic)?;
    let listed: Vec<Term> = listed(cx, scope).map(normal).collect();
    let is_unlisted = |part, head| {
        is_generic(part, head) && !listed.iter().any(|&whole| program.contains(whole, part))
    };
    let expression = program.find(normal(term.term()), Flags::TY_PARAM, is_unlisted)?;
    let help = format!("add the bound `where [(); {}]:`", cx.show(scope, expression));
    Some(Diagnostic::error(span, "unconstrained generic constant").help(help))
}

/// The consts that are written in the signatures and clauses of an item and those around it.
fn listed(cx: Cx<'_>, scope: DefId) -> impl Iterator<Item = Term> {
    cx.program.lineage(scope).into_iter().flat_map(move |(def, decl)| {
        let written = cx.hir.written(def);
        let is_listing = move |span| match &decl.kind {
            _ if decl.params.iter().any(|it| it.default.is_some() && it.span.contains(span)) => {
                false
            }
            DeclKind::Adt(adt) => !adt.fields().any(|field| field.span.contains(span)),
            DeclKind::Alias(_) => !written.ty.contains(span),
            _ => true,
        };
        let opaques = cx.hir.facts.item(def).into_iter().flat_map(|item| &item.opaques);
        let terms =
            written.terms.iter().chain(opaques.flat_map(move |&id| &cx.hir.written(id).terms));
        terms
            .filter(move |it| cx.program.head(it.term).sort() == Sort::Const && is_listing(it.span))
            .map(|it| it.term)
    })
}

fn is_expression(cx: Cx<'_>, head: Head) -> bool {
    match head {
        Head::Expr(..) => true,
        Head::Alias(Sort::Const, id, _) => {
            cx.program[id].kind != AliasKind::Free || cx.hir.item(id).kind != ItemKind::Const
        }
        _ => false,
    }
}
