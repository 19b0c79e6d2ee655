//! Which traits may be used as `dyn`: those whose items can all be reached through a vtable.

use lazuli_ir::*;

use super::tables::Facts;
use super::violation::DynViolation;
use super::violation::DynViolationKind::{self, *};
use crate::elaborate::{elaborate, supertraits};
use crate::index::clause_subject;

impl Facts<'_> {
    pub(crate) fn dyn_violations(&self, id: TraitId) -> &[DynViolation] {
        self.tables.dyn_violations.get_or_insert_with(id, || {
            let (def, span) = (id.0, self.program.decl(id).span);
            match self.program[id].dyn_compatible {
                Some(true) => Vec::new(),
                Some(false) => vec![DynViolation { kind: Declared, def, span }],
                None if self.requires_sized_self(def) => {
                    vec![DynViolation { kind: SizedSelf, def, span }]
                }
                None => supertraits(self.program, id)
                    .into_iter()
                    .flat_map(|id| self.own_violations(id))
                    .collect(),
            }
        })
    }

    fn own_violations(&self, id: TraitId) -> Vec<DynViolation> {
        let (program, decl) = (self.program, self.program.decl(id));
        let violation = |kind, def, span| DynViolation { kind, def, span };
        if let Some(is_compatible) = program[id].dyn_compatible {
            return Vec::from_iter((!is_compatible).then(|| violation(Declared, id.0, decl.span)));
        }
        let rules = Rules::new(program, id);
        let with_self =
            decl.clauses.iter().filter(|it| rules.has_self_argument(it.predicate, false));
        let mut found: Vec<_> =
            with_self.map(|clause| violation(SelfInBound, id.0, clause.span)).collect();
        for &item in program[id].items.iter().filter(|&&item| !self.requires_sized_self(item)) {
            let decl = program.decl(item);
            let kind = match &decl.kind {
                DeclKind::Fn(function) => rules.method(decl, function),
                DeclKind::Alias(alias) if decl.parent == Some(id.0) => rules.alias(decl, alias),
                _ => None,
            };
            found.extend(kind.map(|kind| violation(kind, item, decl.span)));
        }
        found
    }
}

/// The rules for the items of one trait.
struct Rules<'p> {
    program: &'p Program,
    self_ty: Ty,
    /// `Self: Trait` and all that follows from it, without regions.
    supertraits: Vec<Predicate>,
}

impl<'p> Rules<'p> {
    fn new(program: &'p Program, id: TraitId) -> Rules<'p> {
        let all = elaborate(program, [program.mk_trait(id, &program.identity_args(id))]);
        let supertraits = all.into_iter().map(|clause| without_regions(program, clause)).collect();
        Rules { program, self_ty: program.mk_ty_param(0), supertraits }
    }

    fn alias(&self, decl: &Decl, alias: &AliasDecl) -> Option<DynViolationKind> {
        match alias.sort() {
            Sort::Const => Some(AssociatedConst),
            _ if !decl.params.is_empty() => Some(GenericAssociatedType),
            _ => alias
                .bounds
                .iter()
                .any(|it| self.has_self_argument(it.predicate, true))
                .then_some(SelfInBound),
        }
    }

    fn method(&self, decl: &Decl, function: &FnDecl) -> Option<DynViolationKind> {
        let program = self.program;
        let Some((&receiver, inputs)) = function.inputs.split_first().filter(|_| function.has_self)
        else {
            return Some(NoReceiver);
        };
        let is_return_type = |_, head| {
            matches!(head, Head::Alias(_, id, _) if program.decl(id).parent
                .is_some_and(|parent| matches!(program.decl(parent).kind, DeclKind::Fn(_))))
        };
        let violations = [
            (function.is_async, AsyncMethod),
            (program.find(function.output, Flags::ALIAS, is_return_type).is_some(), OpaqueOutput),
            (inputs.iter().any(|input| self.mentions_self(input.term())), SelfInInput),
            (self.mentions_self(function.output.term()), SelfInOutput),
            (decl.params.iter().any(|param| param.kind.sort() != Sort::Region), GenericMethod),
            (receiver != self.self_ty && !self.is_dispatchable(receiver), UndispatchableReceiver),
            (
                decl.clauses.iter().any(|clause| self.constrains_self(clause.predicate)),
                SelfInWhereClause,
            ),
        ];
        violations.into_iter().find_map(|(is_broken, kind)| is_broken.then_some(kind))
    }

    /// Whether a receiver is one pointer to `Self`, in any wrappers that pass `DispatchFromDyn` on.
    fn is_dispatchable(&self, receiver: Ty) -> bool {
        let program = self.program;
        let (id, args) = match program.kind(receiver) {
            TyKind::Ref(_, pointee, _) | TyKind::RawPtr(pointee, _) => {
                return pointee == self.self_ty;
            }
            TyKind::Adt(id, args) => (id, args),
            // An alias is taken on trust, as telling would need the solver, which needs this answer.
            other => return matches!(other, TyKind::Error | TyKind::Alias(..)),
        };
        let Some(dispatch) = program.lang_trait(Lang::DispatchFromDyn) else { return true };
        let impls =
            program.impls_of(dispatch).into_iter().filter(|it| it.self_key == Some(Head::Adt(id)));
        impls.flat_map(|entry| Some(entry.id).zip(program[entry.id].trait_ref)).any(
            |(impl_id, header)| {
                let params = program.args(program.args(header)[0]);
                program.decl(impl_id).clauses.iter().any(|clause| {
                    let position = program
                        .self_ty(clause.predicate)
                        .and_then(|ty| params.iter().position(|&it| it == ty.term()));
                    let lang =
                        program.trait_id(clause.predicate).and_then(|id| program.decl(id).lang);
                    match (lang, position.map(|position| args[position].as_ty())) {
                        (Some(Lang::Unsize), Some(pointee)) => pointee == self.self_ty,
                        (Some(Lang::DispatchFromDyn), Some(pointer)) => {
                            self.is_dispatchable(pointer)
                        }
                        _ => false,
                    }
                })
            },
        )
    }

    /// Outlives bounds and auto traits on `Self` cannot make a method missing from the vtable.
    fn constrains_self(&self, clause: Predicate) -> bool {
        let program = self.program;
        match program.predicate_kind(program.skip_binder(clause)) {
            PredicateKind::Outlives(..) => false,
            PredicateKind::Trait(id, &[ty]) if program[id].is_auto && ty == self.self_ty.term() => {
                false
            }
            _ => self.mentions_self(clause.term()),
        }
    }

    fn has_self_argument(&self, clause: Predicate, allow_projections: bool) -> bool {
        let args = clause_subject(self.program, clause).and_then(|(_, args)| args.get(1..));
        args.unwrap_or_default().iter().any(|&arg| match allow_projections {
            true => self.mentions_self(arg),
            false => self.program.contains(arg, self.self_ty),
        })
    }

    /// Whether `Self` occurs, other than in an associated type that the `dyn` type has a binding for.
    fn mentions_self(&self, term: Term) -> bool {
        let (program, mut found) = (self.program, false);
        program.walk(term, |term, node| {
            found |= term == self.self_ty.term();
            let trait_ref =
                program.projection_trait_ref(term).map(|it| without_regions(program, it.into()));
            node.flags.contains(Flags::TY_PARAM)
                && trait_ref.is_none_or(|it| !self.supertraits.contains(&it))
        });
        found
    }
}

fn without_regions(program: &Program, clause: Predicate) -> Predicate {
    let erased = Region::ERASED.term();
    program
        .erase_regions(program.replace_escaping_vars(program.skip_binder(clause), |_, _, _| erased))
}
