//! Goals that do not hold.

use lazuli::{
    Blame, Cause, ClosureKind, Head, Infer, Lang, Predicate, PredicateKind, Span, Term, TraitId,
    Ty, TyKind,
};
use lazuli_hir::{Attrs, Diagnostic};

use super::words::{Words, count};
use super::{chain, hints};
use crate::context::Cx;

/// Leads with the goal as it was written, then gives the innermost cause and the steps between.
pub(super) fn unmet(
    words: Words<'_>,
    infer: &mut Infer<'_>,
    goal: Predicate,
    cause: Cause,
) -> Option<Diagnostic> {
    let (blame, span) = (infer.blame(goal), cause.span);
    let (leaf, written) = (blame.leaf, chain::written_goal(words, &blame));
    if words.cx.has_error(leaf) {
        return None;
    }
    if let Some(error) = &blame.eval_error {
        let message = format!("evaluation of a constant failed: {error}");
        return Some(Diagnostic::error(span, message).code("E0080"));
    }
    let diagnostic = match words.kind(leaf) {
        PredicateKind::Trait(id, args) => unmet_call(words, infer, id, args, span)
            .unwrap_or_else(|| unmet_trait(words, infer, &blame, cause)),
        PredicateKind::Projection(alias, expected) => {
            let found = blame.found.unwrap_or(alias);
            Diagnostic::error(span, format!("type mismatch resolving {}", words.quote(written)))
                .code("E0271")
                .label(words.expected_found(expected, found))
        }
        PredicateKind::DynCompatible(id) => not_dyn_compatible(words.cx, id, span),
        PredicateKind::ConstHasType(value, ty) => {
            let (value, ty) = (words.quote(value), words.quote(ty));
            Diagnostic::error(span, format!("the constant {value} is not of type {ty}"))
        }
        PredicateKind::Equate(a, b) => mismatched(words, a, b, span),
        PredicateKind::Subtype(sub, sup) => mismatched(words, sup.term(), sub.term(), span),
        _ => Diagnostic::error(span, format!("{} does not hold", words.quote(leaf))).code("E0277"),
    };
    let diagnostic = chain::explain(words, &blame, cause, diagnostic);
    if blame.answer.is_yes() {
        let note = "it was tried before its types were known, and a where-clause picked others";
        return Some(diagnostic.note(note).help("write those types out"));
    }
    let diagnostic = hints::near_misses(words, infer, leaf, diagnostic);
    Some(hints::hidden_impls(words, infer, leaf.term(), diagnostic))
}

fn mismatched(words: Words<'_>, expected: Term, found: Term, span: Span) -> Diagnostic {
    let label = words.expected_found(expected, found);
    Diagnostic::error(span, "mismatched types").code("E0308").label(label)
}

fn unmet_trait(words: Words<'_>, infer: &mut Infer<'_>, blame: &Blame, cause: Cause) -> Diagnostic {
    let (cx, leaf) = (words.cx, blame.leaf);
    let lang = cx.program.trait_id(leaf).and_then(|id| cx.program.decl(id).lang);
    let self_ty = cx.program.self_ty(leaf).unwrap_or(Ty::ERROR);
    let (subject, bound) = (words.quote(self_ty), cx.show_bound(words.scope, leaf));
    let demander =
        chain::written_clause(words, blame, cause).and_then(|id| cx.hir.facts.item(id.owner));
    if lang == Some(Lang::Tuple)
        && demander.is_some_and(|item| item.attrs.contains(Attrs::PAREN_SUGAR))
    {
        let message = format!("the arguments of a function trait must be a tuple, not {subject}");
        return Diagnostic::error(cause.span, message).code("E0059");
    }
    let label = match lang {
        Some(Lang::Sized) => format!("the size of {subject} is not known at compile time"),
        _ => format!("the trait `{bound}` is not implemented for {subject}"),
    };
    let written = words.quote(chain::written_goal(words, blame));
    let diagnostic =
        Diagnostic::error(cause.span, format!("the trait bound {written} is not satisfied"))
            .code("E0277")
            .label(label);
    let erased = cx.program.open(leaf, |sort, _| match sort {
        lazuli::Sort::Region => lazuli::Region::STATIC.term(),
        _ => infer.new_var(sort),
    });
    if erased != leaf && infer.must_hold(erased) {
        return diagnostic.note("it holds for some lifetimes, but is required for all of them");
    }
    match cx.program.kind(self_ty) {
        TyKind::Param(_) | TyKind::Alias(..) if words.scope.is_some() => {
            diagnostic.help(format!("consider adding the bound {}", words.quote(leaf)))
        }
        _ => diagnostic,
    }
}

/// A closure or function that cannot be called as a bound requires.
fn unmet_call(
    words: Words<'_>,
    infer: &mut Infer<'_>,
    id: TraitId,
    args: &[Term],
    span: Span,
) -> Option<Diagnostic> {
    let program = words.cx.program;
    let wanted = match program.decl(id).lang? {
        Lang::Fn => ClosureKind::Fn,
        Lang::FnMut => ClosureKind::FnMut,
        Lang::FnOnce => ClosureKind::FnOnce,
        _ => return None,
    };
    let &[callee, passed] = args else { return None };
    let (noun, sig) = match program.kind(callee.as_ty()) {
        TyKind::Closure(closure) => match program.kind(closure.kind) {
            TyKind::ClosureKind(kind) if kind > wanted => {
                let message = format!(
                    "expected a closure that implements `{wanted:?}`, but this one only implements `{kind:?}`"
                );
                let span = words.cx.span(closure.id).or(span);
                return Some(Diagnostic::error(span, message).code("E0525"));
            }
            _ => ("closure", closure.sig),
        },
        TyKind::FnDef(id, args) => ("function", program.fn_sig(id, args)),
        TyKind::FnPtr(_) => ("function", callee.as_ty()),
        _ => return None,
    };
    let sig = infer.open_sig_fresh(sig).filter(|sig| sig.header == lazuli::FnHeader::default())?;
    if program.head(passed) != Head::Tuple {
        return None;
    }
    let (given, taken) = (program.args(passed).len(), sig.inputs.len());
    if given != taken {
        let (given, taken) = (count(given, "argument"), count(taken, "argument"));
        let message = format!("{noun} is expected to take {given}, but it takes {taken}");
        return Some(Diagnostic::error(span, message).code("E0593"));
    }
    let label = words.expected_found(passed, program.mk_tuple(sig.inputs).term());
    let message = format!("type mismatch in {noun} arguments");
    Some(Diagnostic::error(span, message).code("E0631").label(label))
}

/// Says why a trait has no `dyn` type.
pub(crate) fn not_dyn_compatible(cx: Cx<'_>, id: TraitId, span: Span) -> Diagnostic {
    let words = Words::new(cx, None);
    let message = format!("the trait {} is not dyn compatible", words.item(id.0));
    let diagnostic = Diagnostic::error(span, message).code("E0038");
    words.cx.solver.dyn_violations(id).iter().fold(diagnostic, |diagnostic, violation| {
        let reason = format!("because of {}: {}", words.item(violation.def), violation.kind);
        match words.cx.hir.sources.location(violation.span) {
            Some(_) => diagnostic.secondary(violation.span, reason),
            None => diagnostic.note(reason),
        }
    })
}
