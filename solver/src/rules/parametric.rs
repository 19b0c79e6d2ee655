//! A shortcut for auto traits. That `Tree<T>: Send` follows from `T: Send` is proven once, and
//! then serves every `Tree<..>` without a walk through its fields.

use lazuli_ir::*;

use super::candidate::Goal;
use crate::answer::Certainty;
use crate::cache::Lemma;
use crate::infer::Infer;
use crate::obligation::Origin;
use crate::response::Response;

impl<'s> Infer<'s> {
    /// Yes, if the type's arguments plainly meet its lemma. Any other answer is the rules' to give.
    pub(super) fn auto_trait_by_lemma(&mut self, goal: Goal<'s>) -> Option<Response> {
        let (program, memory) = (self.program, &self.solver.memory);
        let is_plain = self.solver.options.fast_paths
            && memory.reads.is_none()
            && self.scope.inputs == Some(0)
            && self.env() == Env::EMPTY;
        let TyKind::Adt(id, args @ [_, ..]) = is_plain.then(|| program.kind(goal.self_ty()))?
        else {
            return None;
        };
        // The lemma may rest on a blanket impl's associated type, which these types' bounds hide.
        if args.iter().any(|&arg| matches!(program.head(arg), Head::Alias(..) | Head::Dyn)) {
            return None;
        }
        let key = (goal.trait_id, id);
        let lemma = match memory.lemmas.get(key) {
            Some(known) => known,
            None if self.lemma_budget > 0 => {
                memory.lemmas.insert(key, self.find_lemma(goal.trait_id, id))
            }
            None => &None,
        };
        let Lemma { conditions, depth } = lemma.as_ref()?;
        let response = self.probe(|infer| {
            let start = infer.nested.len();
            conditions
                .iter()
                .for_each(|&it| infer.emit(program.instantiate(it, args), Origin::Condition));
            let certainty = infer.solve_nested(start)?;
            infer.respond(certainty, None, &[])
        });
        (response == Ok(Response::YES) && self.graph.try_deepen(*depth)).then_some(Response::YES)
    }

    /// Assumes the trait of every type parameter, and then leaves out what the proof can do without.
    fn find_lemma(&mut self, trait_id: TraitId, id: AdtId) -> Option<Lemma> {
        let (program, params) = (self.program, self.program.identity_args(id));
        let goal = program.mk_trait(trait_id, &[program.mk_adt(id, &params).term()]);
        let types = params.iter().filter(|&&param| program.head(param).sort() == Sort::Ty);
        let optional: Vec<_> = types.map(|&ty| program.mk_trait(trait_id, &[ty])).collect();
        let clauses = self.solver.facts.signature(id.0).clauses.iter();
        let sized =
            clauses.filter(|(_, param)| param.is_some()).map(|(clause, _)| clause.predicate);
        let mut lemma = self.prove_lemma(goal, sized.chain(optional.iter().copied()).collect())?;
        for condition in optional {
            let others = lemma.conditions.iter().copied().filter(|&it| it != condition);
            lemma = self.prove_lemma(goal, others.collect()).unwrap_or(lemma);
        }
        Some(lemma)
    }

    fn prove_lemma(&mut self, goal: Predicate, conditions: Vec<Predicate>) -> Option<Lemma> {
        let mut infer = self.solver.infer(self.solver.env(conditions.iter().copied()));
        infer.lemma_budget = 0;
        let holds = infer.solve_goal(goal) == Ok(Certainty::Yes) && !infer.has_region_constraints();
        self.lemma_budget = self.lemma_budget.saturating_sub(infer.stats.goals);
        holds.then(|| Lemma { conditions, depth: infer.graph.depth_of_last_root() })
    }
}
