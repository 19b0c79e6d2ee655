//! A `dyn` type implements its principal trait, that trait's supertraits, and its auto traits.

use lazuli_ir::*;

use super::candidate::*;
use crate::elaborate::{elaborate, supertraits};
use crate::index::clause_subject;
use crate::infer::Infer;
use crate::obligation::Origin;

impl<'s> Infer<'s> {
    #[inline]
    pub(super) fn object_sources(&self, goal: Goal<'s>, sources: &mut Sources) {
        let (program, self_ty) = (self.program, goal.self_ty());
        let TyKind::Dyn(object) = program.kind(self_ty) else { return };
        let principal = object.principal(program).map(|(id, _)| id);
        // A host that itself says which traits are compatible has vouched for the types that it makes.
        let is_impossible = |id: TraitId| {
            program[id].dyn_compatible.is_none() && !self.solver.facts.dyn_violations(id).is_empty()
        };
        if principal.is_some_and(is_impossible) {
            return;
        }
        let wanted = goal.alias.map_or(goal.trait_id.0, |(id, _)| id.0);
        let is_wanted = |&bound: &Predicate| {
            clause_subject(program, bound).is_some_and(|(def, _)| def == wanted)
        };
        // A binding that is not listed may be inherited from a supertrait.
        let is_listed = object.bindings(program).any(|binding| is_wanted(&binding));
        let gives_it = |&bound: &Predicate| match program.trait_id(bound) {
            Some(id) => !is_listed && supertraits(program, id).contains(&goal.trait_id),
            None => is_wanted(&bound),
        };
        let bounds =
            object.bounds().filter(gives_it).map(|bound| program.with_self_ty(bound, self_ty));
        let is_on_self = |&bound: &Predicate| program.self_ty(bound) == Some(self_ty);
        // A `dyn` type is never `Sized`, whatever a trait with errors may claim.
        if Some(goal.trait_id) != program.lang_trait(Lang::Sized) {
            sources.extend(
                elaborate(program, bounds)
                    .into_iter()
                    .filter(is_wanted)
                    .filter(is_on_self)
                    .map(Source::Dyn),
            );
        }
    }

    /// No impl was checked for a `dyn` type, so what an impl would have to meet is proven here.
    /// That refuses a written binding that conflicts with one inherited from a supertrait.
    pub(super) fn match_object(&mut self, bound: Predicate, goal: Goal<'s>) -> Matched {
        let (program, facts) = (self.program, &self.solver.facts);
        let matched = self.match_assumption(bound, goal)?;
        if !goal.is_for_alias {
            let items = program[goal.trait_id].items.iter().filter_map(|&item| {
                match &program.decl(item).kind {
                    DeclKind::Alias(alias) if program.param_count(item) == goal.args.len() => {
                        (!facts.requires_sized_self(item)).then_some(&alias.bounds)
                    }
                    _ => None,
                }
            });
            // rustc leaves out `Super<Item: Bound>`, although that is unsound.
            let is_on_self =
                |it: &&Clause| program.self_ty(it.predicate) == Some(program.mk_ty_param(0));
            for clause in
                program.supertrait_clauses(goal.trait_id).filter(is_on_self).chain(items.flatten())
            {
                self.emit(program.instantiate(clause.predicate, goal.args), Origin::Condition);
            }
        }
        Ok(matched)
    }
}
