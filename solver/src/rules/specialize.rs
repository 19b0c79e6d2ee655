//! Which impl's item is used: specialization, and the trait's defaults.

use lazuli_ir::*;

use super::candidate::*;
use crate::answer::{Answer, Certainty, MaybeCause, NoSolution};
use crate::index::{Params, header_of, may_unify};
use crate::infer::Infer;
use crate::solver::Solver;

/// What a use of a trait's item refers to.
#[derive(Clone, Debug, PartialEq)]
pub enum Resolved {
    /// An item of an impl, or the trait's default.
    Item {
        /// The item.
        def: DefId,
        /// Its arguments: its impl's or trait's, then its own.
        args: Terms,
        /// The impl that proves the trait.
        impl_id: ImplId,
    },
    /// Whatever the caller supplies for a where-clause or an alias bound.
    Assumed,
    /// An entry of a `dyn` type's vtable.
    Virtual,
    /// Something that the compiler supplies, such as a closure's `call`.
    Builtin,
}

impl Solver<'_> {
    /// Whether impl `special` takes precedence over impl `general`.
    pub fn specializes(&self, special: ImplId, general: ImplId) -> bool {
        self.infer(Env::EMPTY).specializes(special, general)
    }

    /// The impls that an impl specializes, nearest first.
    pub fn ancestors(&self, id: ImplId) -> Vec<ImplId> {
        self.infer(Env::EMPTY).ancestors(id)
    }

    /// The impls whose header might unify with a trait reference, whatever their where-clauses say.
    pub fn impls_matching(&self, trait_ref: TraitRef) -> Vec<ImplId> {
        let (program, index) = (self.program, self.impl_index(self.program.trait_of(trait_ref)));
        let (goal, header) =
            ((program.args(trait_ref), Params::Rigid), |id| header_of(program, id));
        let may_match =
            |&id: &ImplId| may_unify(program, (program.args(header(id)), Params::Free), goal);
        index.find(program, goal, header).into_iter().filter(may_match).collect()
    }

    /// What a trait's item with these arguments refers to. The error is the trait goal's answer.
    pub fn resolve_item(
        &self,
        env: Env,
        trait_item: DefId,
        args: &[Term],
    ) -> Result<Resolved, Answer> {
        let (program, mut infer) = (self.program, self.infer(env));
        infer.ignore_regions();
        let trait_id = TraitId(program.lineage(trait_item)[0].0);
        let args = infer.normalize_fully(Terms::from(args))?;
        let (trait_args, own_args) = args.split_at(program.param_count(trait_id));
        let goal = program.mk_trait(trait_id, trait_args);
        match infer.evaluate(goal) {
            Answer::Yes => {}
            answer => return Err(answer),
        }
        let canonical = infer.canonicalize(goal.term());
        let goal = Goal {
            trait_id,
            args: program.args(canonical.query.goal),
            alias: None,
            is_for_alias: false,
        };
        let winners = infer.within_query(&canonical, |infer| infer.winners(goal));
        match winners.first().map(|winner| winner.source) {
            Some(Source::Impl(impl_id)) => {
                let definition = infer
                    .resolve_in_impl(impl_id, trait_args, trait_item)
                    .map_err(|NoSolution| Answer::No)?;
                let mut args = infer.normalize_fully(definition.args)?;
                args.extend(own_args);
                Ok(Resolved::Item { def: definition.def, args, impl_id })
            }
            Some(Source::Dyn(_)) => Ok(Resolved::Virtual),
            Some(source) if source.is_assumed() => Ok(Resolved::Assumed),
            _ => Ok(Resolved::Builtin),
        }
    }
}

/// The definition of a trait's item that an impl uses.
struct Definition {
    def: DefId,
    /// The arguments of its impl or trait.
    args: Terms,
    /// No specializing impl can override it.
    is_final: bool,
}

impl<'s> Infer<'s> {
    /// An impl specializes another if that one applies wherever its own header and clauses are assumed.
    pub(super) fn specializes(&mut self, special: ImplId, general: ImplId) -> bool {
        let (program, decl) = (self.program, &self.program[special]);
        if !decl.may_specialize || special == general || decl.polarity != program[general].polarity
        {
            return false;
        }
        let applies_within = |infer: &mut Self, inner: ImplId, outer: ImplId| {
            let env = infer.env_of(inner.0);
            infer.try_goals(|infer| {
                infer.set_env(env);
                let header = infer.normalize_goal(header_of(program, inner).into());
                let args = infer.match_header(outer, program.args(header))?;
                infer.emit_own_clauses(outer.0, &args);
                Ok(())
            }) == Ok(Certainty::Yes)
        };
        applies_within(self, special, general) && !applies_within(self, general, special)
    }

    fn ancestors(&mut self, id: ImplId) -> Vec<ImplId> {
        let Some(header) = self.program[id].trait_ref.filter(|_| self.program[id].may_specialize)
        else {
            return Vec::new();
        };
        let mut all = self.solver.impls_matching(header);
        all.retain(|&other| self.specializes(id, other));
        let others = all.clone();
        all.sort_by_cached_key(|&a| others.iter().filter(|&&b| self.specializes(b, a)).count());
        all
    }

    fn resolve_in_impl(
        &mut self,
        id: ImplId,
        trait_args: &[Term],
        item: DefId,
    ) -> Result<Definition, NoSolution> {
        let start = self.nested.len();
        let args = self.match_header(id, trait_args)?;
        self.emit_own_clauses(id.0, &args);
        let definition = self.definition(id, &args, trait_args, item)?;
        self.solve_nested(start)?;
        Ok(definition)
    }

    /// The impl's own item, or else its nearest ancestor's, or else the trait's.
    #[inline]
    fn definition(
        &mut self,
        id: ImplId,
        args: &[Term],
        trait_args: &[Term],
        item: DefId,
    ) -> Result<Definition, NoSolution> {
        let program = self.program;
        if let Some(own) = program[id].item(item) {
            return Ok(Definition {
                def: own.def,
                args: Terms::from(args),
                is_final: !own.is_default,
            });
        }
        // An impl that leaves an item out makes it final.
        let inherited =
            self.ancestors(id).into_iter().find_map(|it| Some((it, program[it].item(item)?.def)));
        let Some((ancestor, def)) = inherited else {
            return Ok(Definition { def: item, args: Terms::from(trait_args), is_final: true });
        };
        let args = self.match_header(ancestor, trait_args)?;
        self.emit_own_clauses(ancestor.0, &args);
        Ok(Definition { def, args, is_final: true })
    }

    /// The value that an impl gives to an associated type or const.
    #[inline]
    pub(super) fn value_in_impl(
        &mut self,
        id: ImplId,
        args: &[Term],
        item: AliasId,
        alias: Term,
        goal: Goal<'s>,
    ) -> Matched {
        let program = self.program;
        let own_args = &program.args(alias)[goal.args.len()..];
        self.emit_own_clauses(item.0, program.args(alias));
        if program.decl(item).parent != Some(goal.trait_id.0) {
            return match self.solver.host.return_type(self.solver, id, item) {
                Some(ty) => Match::value(program.instantiate(ty, &[args, own_args].concat())),
                None => self.unknown(item.0),
            };
        }
        let Definition { def, mut args, is_final } =
            self.definition(id, args, goal.args, item.0)?;
        let is_generic =
            program.has(alias, Flags::TY_PARAM | Flags::TY_INFER | Flags::TY_PLACEHOLDER);
        match self.mode() {
            _ if is_final => {}
            Mode::Coherence(_) => return Match::with(Certainty::AMBIGUOUS),
            Mode::PostAnalysis if !is_generic => {}
            _ => return Match::rigid(program, alias),
        }
        args.extend(own_args);
        match program[AliasId(def)] {
            AliasDecl { value: Some(value), .. } => Match::value(program.instantiate(value, &args)),
            AliasDecl { const_ty: Some(_), .. } => {
                self.unevaluated_const(AliasId(def), &args, alias)
            }
            // An impl for an unsized type may leave out an item that requires `Self: Sized`.
            _ if self.solver.facts.requires_sized_self(item.0)
                && !self.solver.facts.is_plainly_sized(goal.args[0]) =>
            {
                if self.in_coherence() {
                    Match::with(Certainty::AMBIGUOUS)
                } else {
                    Match::rigid(program, alias)
                }
            }
            _ => Match::value(Ty::ERROR),
        }
    }

    /// The host knows nothing of `def` now. It may later, so the answer is not kept.
    pub(super) fn unknown(&mut self, def: DefId) -> Matched {
        self.graph.mark_volatile();
        Match::with(Certainty::Maybe(MaybeCause::Unknown(def)))
    }
}
