//! Generic parameters that nothing determines: unconstrained in an impl, or unused in a type.

use lazuli::{
    AdtId, AliasId, AliasKind, DeclKind, DefId, Flags, Head, ImplId, Interned, Param,
    PredicateKind, Program, Sort, Term, Variance,
};
use lazuli_hir::{Attrs, Diagnostic};

use crate::context::Cx;

/// Each type and const parameter of an impl follows from its header, as does each lifetime that
/// an associated type mentions.
pub(super) fn check_constrained(cx: Cx<'_>, id: ImplId, out: &mut Vec<Diagnostic>) {
    let (program, header, params) = (cx.program, &cx.program[id], &cx.program.decl(id).params);
    let root = header.trait_ref.map_or(header.self_ty.term(), Interned::term);
    if params.is_empty() || cx.has_error(root) {
        return;
    }
    let mut known = vec![false; params.len()];
    determined_by(program, root, &mut |index| known[index] = true);
    if known.iter().all(|&is_known| is_known) {
        return;
    }
    follow_bindings(program, id.0, header.trait_ref.map(Interned::term), &mut known);
    let is_in_associated_type = |index| {
        let mut values =
            header.items.iter().filter_map(|item| match &program.decl(item.def).kind {
                DeclKind::Alias(alias) if alias.const_ty.is_none() => alias.value,
                _ => None,
            });
        values.any(|value| program.contains(value, program.mk_region_param(index)))
    };
    for (index, param) in params.iter().enumerate().filter(|&(index, _)| !known[index]) {
        let noun = match param.kind.sort() {
            Sort::Region if !is_in_associated_type(index) => continue,
            sort => noun(sort),
        };
        let message = format!(
            "the {noun} parameter `{}` is not constrained by the impl's trait, self type or bindings",
            param.name
        );
        out.push(Diagnostic::error(param.span, message).code("E0207"));
    }
}

/// Each type and lifetime parameter of an ADT has a variance, or follows from those that do.
pub(super) fn check_used(cx: Cx<'_>, id: AdtId, out: &mut Vec<Diagnostic>) {
    let program = cx.program;
    if program.decl(id).params.is_empty() {
        return;
    }
    let variances = cx.solver.variances(id).iter();
    let unused = unused_params(cx, id.0, variances.map(|&it| it != Variance::Bivariant).collect());
    if unused.is_empty() {
        return;
    }
    let inner = inner_adts(cx, id);
    if inner.iter().chain([&id]).any(|&adt| program[adt].fields().any(|it| cx.has_error(it.ty))) {
        return;
    }
    for (term, param) in unused {
        let mut uses =
            cx.hir.written(id).terms.iter().filter(|it| program.args(it.term).contains(&term));
        let usage = uses.find(|it| program[id].fields().any(|field| field.span.contains(it.span)));
        out.push(match usage.filter(|_| param.kind.sort() == Sort::Ty && inner.contains(&id)) {
            Some(usage) => Diagnostic::error(
                usage.span,
                format!("parameter `{}` is only used recursively", param.name),
            )
            .secondary(param.span, "it must be used in some other way too"),
            None => {
                never_used(param).help("remove it, use it in a field, or add a `PhantomData` field")
            }
        });
    }
}

/// The same for a lazy type alias.
pub(super) fn check_used_in_alias(cx: Cx<'_>, id: AliasId, out: &mut Vec<Diagnostic>) {
    let Some(value) = cx.program[id].value.filter(|&value| !cx.has_error(value)) else { return };
    let known =
        cx.program.identity_args(id).into_iter().map(|param| cx.program.contains(value, param));
    out.extend(
        unused_params(cx, id.0, known.collect()).into_iter().map(|(_, param)| never_used(param)),
    );
}

fn unused_params(cx: Cx<'_>, def: DefId, mut known: Vec<bool>) -> Vec<(Term, &Param)> {
    let (program, decl) = (cx.program, cx.program.decl(def));
    let is_broken = cx.hir.item(def).attrs.contains(Attrs::BROKEN_BOUND)
        || decl.clauses.iter().any(|clause| cx.has_error(clause.predicate));
    if is_broken || !known.contains(&false) {
        return Vec::new();
    }
    follow_bindings(program, def, None, &mut known);
    let params = program.identity_args(def).into_iter().zip(&decl.params).zip(known);
    params
        .filter(|((_, param), is_known)| !is_known && param.kind.sort() != Sort::Const)
        .map(|it| it.0)
        .collect()
}

fn never_used(param: &Param) -> Diagnostic {
    let message = format!("{} parameter `{}` is never used", noun(param.kind.sort()), param.name);
    Diagnostic::error(param.span, message).code("E0392")
}

/// The local ADTs that an ADT's fields lead to, behind pointers too.
fn inner_adts(cx: Cx<'_>, id: AdtId) -> rustc_hash::FxHashSet<AdtId> {
    let (mut seen, mut stack) = (rustc_hash::FxHashSet::default(), vec![id]);
    while let Some(adt) = stack.pop() {
        for field in cx.program[adt].fields() {
            cx.program.walk(field.ty, |_, node| {
                if let Head::Adt(inner) = node.head
                    && cx.hir.is_local(inner)
                    && seen.insert(inner)
                {
                    stack.push(inner);
                }
                true
            });
        }
    }
    seen
}

fn noun(sort: Sort) -> &'static str {
    match sort {
        Sort::Ty => "type",
        Sort::Region => "lifetime",
        Sort::Const => "const",
    }
}

/// Reports the parameters that knowing `term` reveals: those outside projections and expressions.
fn determined_by(program: &Program, term: Term, found: &mut dyn FnMut(usize)) {
    program.walk(term, |_, node| {
        match node.head {
            Head::Param(_, index) => found(index.index()),
            Head::Alias(Sort::Ty, id, _) if program[id].kind == AliasKind::Free => {
                through_free_alias(program, id, node.args(), found);
            }
            _ => {}
        }
        node.flags.intersects(Flags::PARAM) && node.head.rigidity().is_none()
    });
}

fn through_free_alias(program: &Program, id: AliasId, args: &[Term], found: &mut dyn FnMut(usize)) {
    const MOST_EXPANSIONS: usize = 128;
    let mut value = program.mk_alias(id, args).term();
    for _ in 0..MOST_EXPANSIONS {
        let mut is_done = true;
        value = program.replace(value, Flags::UNTRIED, |term, head| match head {
            Head::Alias(Sort::Ty, id, _) if program[id].kind == AliasKind::Free => {
                is_done = false;
                Some(program[id].value.map_or(lazuli::Ty::ERROR.term(), |value| {
                    program.instantiate(value, program.args(term))
                }))
            }
            _ => None,
        });
        if is_done {
            return determined_by(program, value, found);
        }
    }
    // The alias overflows, which is an error of its own.
    args.iter().for_each(|&arg| determined_by(program, arg, found));
}

/// Marks what follows from known parameters by `Known: Trait<Assoc = T>`. A binding of the trait
/// that is being implemented says nothing.
fn follow_bindings(program: &Program, def: DefId, implemented: Option<Term>, known: &mut [bool]) {
    let clauses = program.decl(def).clauses.iter();
    let mut bindings: Vec<_> = clauses
        .filter_map(|clause| match program.predicate_kind(program.skip_binder(clause.predicate)) {
            PredicateKind::Projection(alias, value) => Some((alias, value)),
            _ => None,
        })
        .filter(|&(alias, _)| {
            implemented.is_none()
                || program.projection_trait_ref(alias).map(Interned::term) != implemented
        })
        .collect();
    loop {
        let before = bindings.len();
        bindings.retain(|&(alias, value)| {
            let is_open = |_, head| matches!(head, Head::Param(_, index) if !known[index.index()]);
            let is_waiting = program.find(alias, Flags::PARAM, is_open).is_some();
            if !is_waiting {
                determined_by(program, value, &mut |index| known[index] = true);
            }
            is_waiting
        });
        if bindings.len() == before {
            return;
        }
    }
}
