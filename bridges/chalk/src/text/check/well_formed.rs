//! That the types in an item are well-formed, and that it keeps what it promises.

use lazuli::*;
use lazuli_hir::Diagnostic;

use super::item::Item;

type Goals = Vec<(Predicate, Span)>;

pub fn check(item: &Item<'_>) -> Vec<Diagnostic> {
    let (program, decl) = (item.program, item.decl());
    let mut errors = Vec::new();
    let mut goals = match &decl.kind {
        DeclKind::Adt(adt) => field_goals(program, adt),
        DeclKind::Impl(ImplDecl {
            trait_ref: Some(header),
            polarity: Polarity::Positive,
            items,
            ..
        }) => {
            let written = items.iter().filter(|value| !program.decl(value.def).span.is_none());
            errors.extend(written.flat_map(|value| check_value(item, *header, value)));
            let declared = &program.decl(program.trait_of(*header)).clauses;
            declared
                .iter()
                .map(|it| (program.instantiate(it.predicate, program.args(*header)), decl.span))
                .collect()
        }
        DeclKind::Alias(AliasDecl {
            kind: AliasKind::Opaque { .. },
            bounds,
            value: Some(hidden),
            ..
        }) => {
            let env = item.solver.revealing(item.env());
            let require = |it: &Clause| {
                item.require(env, program.with_self_ty(it.predicate, hidden.as_ty()), it.span)
            };
            return bounds.iter().filter_map(require).collect();
        }
        _ => return Vec::new(),
    };
    goals.extend(decl.clauses.iter().flat_map(|clause| clause_goals(program, clause)));
    let env = item.env();
    goals
        .into_iter()
        .filter_map(|(goal, span)| item.require(env, goal, span))
        .chain(errors)
        .collect()
}

/// Each field is well-formed, and `Sized` unless it ends a struct.
fn field_goals(program: &Program, adt: &AdtDecl) -> Goals {
    let mut goals: Goals =
        adt.fields().map(|field| (program.mk_well_formed(field.ty), field.span)).collect();
    if let Some(sized) = program.lang_trait(Lang::Sized) {
        let fields = adt.fields().take(adt.fields().count() - usize::from(adt.tail().is_some()));
        goals.extend(fields.map(|field| (program.mk_trait(sized, &[field.ty.term()]), field.span)));
    }
    // A coroutine's fields are not written, and are not checked.
    goals.retain(|(_, span)| !span.is_none());
    goals
}

/// The types in a where-clause are well-formed.
fn clause_goals(program: &Program, clause: &Clause) -> Goals {
    let parts = program.args(program.skip_binder(clause.predicate)).iter();
    let types = parts
        .filter(|&&part| program.head(part).sort() == Sort::Ty && !program.has_escaping_vars(part));
    types.map(|&ty| (program.mk_well_formed(ty), clause.span)).collect()
}

/// The value of an associated type is well-formed and meets the bounds, given the where-clauses
/// that the trait puts on it.
fn check_value(parent: &Item<'_>, header: TraitRef, value: &ImplItem) -> Vec<Diagnostic> {
    let (program, item) = (parent.program, Item { id: value.def, ..*parent });
    let (Some(declared), Some(ty)) = (value.trait_item, program[AliasId(value.def)].value) else {
        return Vec::new();
    };
    let args =
        [program.args(header), &program.identity_args(value.def)[parent.decl().params.len()..]]
            .concat();
    let inherited =
        program.decl(declared).clauses.iter().map(|it| program.instantiate(it.predicate, &args));
    let env = item.solver.env(parent.assumptions().into_iter().chain(inherited));
    let bounds = (program[AliasId(declared)].bounds.iter())
        .map(|it| program.with_self_ty(program.instantiate(it.predicate, &args), ty.as_ty()));
    let goals = [program.mk_well_formed(ty)].into_iter().chain(bounds);
    goals.filter_map(|goal| item.require(env, goal, item.decl().span)).collect()
}
