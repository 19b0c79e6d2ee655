//! Under `generic_const_exprs`, an expression over parameters may fail for some arguments, so an
//! item that uses one must list it among the things that its users have to evaluate.

use lazuli::{AliasKind, DeclKind, DefId, Flags, Head, Sort, Term};
use lazuli_hir::{Diagnostic, ItemKind};
use rustc_hash::FxHashSet;

use crate::context::Cx;

/// Each generic expression in a field or an associated type occurs in a clause or a header.
pub(super) fn check(cx: Cx<'_>, def: DefId, out: &mut Vec<Diagnostic>) {
    let program = cx.program;
    let uses = match &program.decl(def).kind {
        _ if !cx.has_feature("generic_const_exprs") => return,
        DeclKind::Adt(adt) => adt.fields().map(|field| (field.ty.term(), field.span)).collect(),
        DeclKind::Alias(alias) if alias.const_ty.is_none() => {
            Vec::from_iter(alias.value.map(|value| (value, cx.hir.written(def).ty)))
        }
        _ => return,
    };
    let clauses = cx.solver.clauses_of(def).into_iter().map(|(_, clause)| clause.predicate);
    let stated = lazuli::elaborate(program, clauses).into_iter().map(|clause| clause.term());
    let mut listed = FxHashSet::default();
    for term in stated.chain(cx.assumed_well_formed(def).into_iter().map(|ty| ty.term())) {
        program.walk(term, |part, node| {
            listed.insert(comparable(cx, part));
            node.flags.intersects(Flags::TY_PARAM)
        });
    }
    for (term, span) in uses {
        let is_unlisted = |part, head| {
            is_generic_expression(cx, part, head) && !listed.contains(&comparable(cx, part))
        };
        if let Some(expression) = program.find(term, Flags::TY_PARAM, is_unlisted) {
            let help = format!("add the bound `where [(); {}]:`", cx.show(def, expression));
            out.push(Diagnostic::error(span, "unconstrained generic constant").help(help));
        }
    }
}

fn is_generic_expression(cx: Cx<'_>, term: Term, head: Head) -> bool {
    let is_expression = match head {
        Head::Expr(..) => true,
        Head::Alias(Sort::Const, id, _) => {
            cx.program[id].kind != AliasKind::Free || cx.hir.item(id).kind == ItemKind::AnonConst
        }
        _ => false,
    };
    is_expression && cx.program.has(term, Flags::TY_PARAM)
}

/// Two anonymous consts are one expression if they are written alike.
fn comparable(cx: Cx<'_>, term: Term) -> (Option<String>, Term) {
    match cx.program.head(term) {
        Head::Alias(Sort::Const, id, _) if cx.hir.item(id).kind == ItemKind::AnonConst => {
            let text = cx.hir.sources.snippet(cx.span(id)).unwrap_or_default();
            let tokens =
                text.chars().filter(|&c| !c.is_whitespace() && !"{}".contains(c)).collect();
            (Some(tokens), lazuli::Const::ERROR.term())
        }
        _ => (None, term),
    }
}
