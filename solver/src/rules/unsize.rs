//! `Unsize`: which types a pointer can be coerced between.

use lazuli_ir::*;

use super::candidate::*;
use crate::answer::{Certainty, NoSolution, require};
use crate::elaborate::{elaborate, supertraits};
use crate::infer::Infer;
use crate::normalize::Reach;
use crate::obligation::Origin;

impl<'s> Infer<'s> {
    /// Between `dyn` types there is one candidate for each way to reach the target's principal.
    pub(super) fn unsize_sources(&self, goal: Goal<'s>, sources: &mut Sources) {
        let program = self.program;
        let Some((from, to)) = self.objects(goal) else {
            return sources.push(Source::Builtin(Builtin::Unsize));
        };
        let Some((wanted, _)) = to.principal(program) else {
            return sources.push(Source::Builtin(Builtin::Upcast(None)));
        };
        let reachable = elaborate(program, from.principal(program).map(|(_, bound)| bound));
        let is_wanted = |&bound: &Predicate| {
            program.trait_id(bound) == Some(wanted) && program.self_ty(bound) == Some(Ty::DYN_SELF)
        };
        sources.extend(
            reachable
                .into_iter()
                .filter(is_wanted)
                .map(|bound| Source::Builtin(Builtin::Upcast(Some(bound)))),
        );
    }

    fn objects(&self, goal: Goal<'s>) -> Option<(DynTy<'s>, DynTy<'s>)> {
        match (self.program.kind(goal.self_ty()), self.program.kind(goal.args.get(1)?.as_ty())) {
            (TyKind::Dyn(from), TyKind::Dyn(to)) => Some((from, to)),
            _ => None,
        }
    }

    pub(super) fn unsize(&mut self, goal: Goal<'s>) -> Matched {
        let (program, source) = (self.program, goal.self_ty());
        let target = goal.args.get(1).ok_or(NoSolution)?.as_ty();
        if program.head(target).is_untried() {
            let target = self.normalize_to(Reach::Needed, target);
            self.emit_lang_bound(Lang::Unsize, &[source.term(), target.term()]);
            return Match::holds();
        }
        match (program.kind(source), program.kind(target)) {
            (_, TyKind::Infer(VarKind::Ty, _)) => return Match::with(Certainty::AMBIGUOUS),
            (_, TyKind::Dyn(object)) => self.erase_type(source, object)?,
            (TyKind::Array(from, _), TyKind::Slice(to)) => self.unify(from, to)?,
            (TyKind::Adt(id, from), TyKind::Adt(other, to)) if id == other => {
                self.unsize_tail(id, from, to)?
            }
            _ => return Err(NoSolution),
        }
        Match::holds()
    }

    /// `T` to `dyn Trait + 'a`
    fn erase_type(&mut self, source: Ty, object: DynTy<'s>) -> Result<(), NoSolution> {
        let program = self.program;
        require(
            object
                .principal(program)
                .is_none_or(|(id, _)| self.solver.facts.dyn_violations(id).is_empty()),
        )?;
        object
            .bounds()
            .for_each(|bound| self.emit(program.with_self_ty(bound, source), Origin::Condition));
        self.emit_lang_bound(Lang::Sized, &[source.term()]);
        self.emit(program.mk_outlives(source, object.region), Origin::Condition);
        Ok(())
    }

    /// `Struct<T>` to `Struct<U>`, where the parameters that differ occur in the last field alone.
    fn unsize_tail(&mut self, id: AdtId, from: &[Term], to: &[Term]) -> Result<(), NoSolution> {
        let program = self.program;
        let tail = program[id].tail().ok_or(NoSolution)?.ty;
        let mut has_any = false;
        for (index, param) in program.identity_args(id).into_iter().enumerate() {
            let is_tail_only = program.head(param).sort() != Sort::Region
                && program.contains(tail, param)
                && !program[id]
                    .fields()
                    .rev()
                    .skip(1)
                    .any(|field| program.contains(field.ty, param));
            has_any |= is_tail_only;
            if !is_tail_only {
                self.unify(from[index], to[index])?;
            }
        }
        self.emit_lang_bound(
            Lang::Unsize,
            &[from, to].map(|args| program.instantiate(tail, args).term()),
        );
        require(has_any)
    }

    /// `for<'a> Tr<'a>` gives any `Tr<'b>`.
    fn implies(&mut self, given: Predicate, wanted: Predicate) -> Result<(), NoSolution> {
        let wanted = self.open_placeholders(wanted);
        let given = self.open_fresh(given);
        Ok(self.unify(given, wanted)?)
    }

    /// `dyn Sub + 'a` to `dyn Super + 'b`
    pub(super) fn upcast(&mut self, goal: Goal<'s>, supertrait: Option<Predicate>) -> Matched {
        let (program, (from, to)) = (self.program, self.objects(goal).ok_or(NoSolution)?);
        if let (Some(supertrait), Some((_, wanted))) = (supertrait, to.principal(program)) {
            self.implies(supertrait, wanted)?;
        }
        let mut certainty = Certainty::Yes;
        for wanted in to.bindings(program) {
            let may_match = |&binding: &Predicate| {
                self.try_goals(|infer| infer.implies(binding, wanted)).is_ok()
            };
            match from.bindings(program).filter(may_match).collect::<Vec<_>>()[..] {
                [] => return Err(NoSolution),
                [binding] => self.implies(binding, wanted)?,
                _ => certainty = Certainty::AMBIGUOUS,
            }
        }
        let implied =
            from.principal(program).map_or(Vec::new(), |(id, _)| supertraits(program, id));
        require(
            to.auto_traits(program)
                .all(|id| implied.contains(&id) || from.auto_traits(program).any(|it| it == id)),
        )?;
        self.emit(program.mk_outlives(from.region, to.region), Origin::Condition);
        Match::with(certainty)
    }
}
