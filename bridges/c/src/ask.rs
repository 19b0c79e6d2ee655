//! Questions about a declared program.

use indexmap::IndexSet;
use lazuli::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::boundary::Fallible;
use crate::handle::{Handles, LazuliDef, LazuliTerm};
use crate::program::LazuliProgram;
use crate::result::{
    Draft, LazuliEvidence, LazuliResult, LazuliSource, LazuliStorage, LazuliVerdict, respond,
};

/// Whether a predicate holds. Unless `scope` is none, it is a function, an impl or a struct whose
/// parameters the goal may mention and whose clauses are assumed.
#[unsafe(no_mangle)]
pub extern "C" fn lazuli_prove(
    program: Option<&mut LazuliProgram>,
    scope: LazuliDef,
    goal: LazuliTerm,
) -> Box<LazuliResult> {
    ask(
        program,
        scope,
        |program| program.predicate(goal),
        |question, goal| Ok(question.prove(goal)),
    )
}

/// As `lazuli_prove`, with the proof, or with the rival candidates of an ambiguous goal.
#[unsafe(no_mangle)]
pub extern "C" fn lazuli_evidence(
    program: Option<&mut LazuliProgram>,
    scope: LazuliDef,
    goal: LazuliTerm,
) -> Box<LazuliResult> {
    ask(
        program,
        scope,
        |program| program.predicate(goal),
        |question, goal| {
            let (answer, mut evidence) = (question.prove(goal), Vec::new());
            match answer.verdict {
                LazuliVerdict::Yes => question.list_proof(goal, &mut evidence),
                LazuliVerdict::Maybe => question.list_rivals(goal, &mut evidence),
                LazuliVerdict::No | LazuliVerdict::Error => {}
            }
            Ok(Draft { evidence, ..answer })
        },
    )
}

/// A type with its associated types resolved.
#[unsafe(no_mangle)]
pub extern "C" fn lazuli_normalize(
    program: Option<&mut LazuliProgram>,
    scope: LazuliDef,
    ty: LazuliTerm,
) -> Box<LazuliResult> {
    ask(
        program,
        scope,
        |program| program.ty(ty),
        |question, ty| Ok(question.settle(ty, Vec::new())),
    )
}

/// Whether two impls overlap, as crate 0 sees them. After yes, the term is a goal that both prove.
#[unsafe(no_mangle)]
pub extern "C" fn lazuli_overlap(
    program: Option<&mut LazuliProgram>,
    a: LazuliDef,
    b: LazuliDef,
) -> Box<LazuliResult> {
    let impl_id = |program: &LazuliProgram, def| {
        let def = program.handles.def(def)?;
        match &program.finished()?.decl(def).kind {
            DeclKind::Impl(_) => Ok(ImplId(def)),
            _ => Err(format!("`{}` is not an impl", program.finished()?.decl(def).name)),
        }
    };
    in_scope(
        program,
        LazuliDef::default(),
        |program| Ok((impl_id(program, a)?, impl_id(program, b)?)),
        |question, (a, b)| {
            Ok(match question.infer.solver().overlap(CrateId::new(0), a, b) {
                Some(overlap) => question.yes(overlap.witness.term()),
                None => Draft::new(LazuliVerdict::No, ""),
            })
        },
    )
}

fn ask<T: Interned>(
    program: Option<&mut LazuliProgram>,
    scope: LazuliDef,
    read: impl FnOnce(&LazuliProgram) -> Fallible<T>,
    answer: impl FnOnce(&mut Question<'_>, T) -> Fallible<Draft>,
) -> Box<LazuliResult> {
    in_scope(program, scope, read, |question, term| {
        let program = question.infer.program();
        let term = question.import(program.validate(term).map_err(|error| error.to_string())?);
        if program.has(term, Flags::PLACEHOLDER) {
            return Err("the question mentions a parameter that its scope lacks".into());
        }
        answer(question, term)
    })
}

fn in_scope<T>(
    program: Option<&mut LazuliProgram>,
    scope: LazuliDef,
    read: impl FnOnce(&LazuliProgram) -> Fallible<T>,
    answer: impl FnOnce(&mut Question<'_>, T) -> Fallible<Draft>,
) -> Box<LazuliResult> {
    respond(|storage| {
        let program = program.ok_or("the program is null")?;
        let asked = read(program)?;
        let scope = (scope.id != 0).then(|| program.handles.def(scope)).transpose()?;
        let params = scope.map(|def| {
            program.scopes.get(&def).cloned().ok_or("a scope is a function, an impl or a struct")
        });
        let params = params.transpose()?.unwrap_or_default();
        let (finished, handles, cache) = program.parts()?;
        let solver =
            Solver::with_cache(finished, Options::default(), cache.take().unwrap_or_default());
        let infer = solver.infer(scope.map_or(Env::EMPTY, |def| solver.env_of(def)));
        let draft = answer(
            &mut Question {
                infer,
                scope,
                params,
                unknowns: FxHashMap::default(),
                handles,
                storage,
            },
            asked,
        );
        *cache = Some(solver.into_cache());
        draft
    })
}

struct Question<'a> {
    infer: Infer<'a>,
    scope: Option<DefId>,
    /// What C calls the parameters of the scope.
    params: Terms,
    unknowns: FxHashMap<Term, Term>,
    handles: &'a mut Handles,
    storage: &'a mut LazuliStorage,
}

impl Question<'_> {
    fn import<T: Interned>(&mut self, term: T) -> T {
        let program = self.infer.program();
        let term =
            program.replace(term.term(), Flags::PLACEHOLDER | Flags::EXISTENTIAL, |term, head| {
                match head {
                    Head::Existential(kind, ..) => {
                        Some(*self.unknowns.entry(term).or_insert_with(|| self.infer.new_var(kind)))
                    }
                    _ => self
                        .params
                        .iter()
                        .position(|&param| param == term)
                        .map(|index| program.mk_param(head.sort(), index)),
                }
            });
        T::from_term(term)
    }

    /// Undoes `import`. A variable that was not asked for becomes an unknown of its own.
    fn export(&mut self, term: Term) -> LazuliTerm {
        let program = self.infer.program();
        let term = program.replace(
            program.unnormalize(term),
            Flags::PARAM | Flags::INFER,
            |term, head| match head {
                Head::Param(_, index) => self.params.get(index.index()).copied(),
                Head::Infer(kind, var) => {
                    let asked =
                        self.unknowns.iter().filter(|(_, var)| self.infer.resolve(**var) == term);
                    let own = BoundVar::new(usize::from(u16::MAX).saturating_sub(var.index()));
                    let own = || program.mk(Head::Existential(kind, Universe::ROOT, own), &[]);
                    Some(asked.map(|(&unknown, _)| unknown).min().unwrap_or_else(own))
                }
                _ => None,
            },
        );
        self.handles.give_term(term)
    }

    fn show(&self, term: impl Interned) -> String {
        self.infer.program().show(term).in_scope(self.scope).to_string()
    }

    fn prove(&mut self, goal: Predicate) -> Draft {
        let obligation = self.infer.obligation(Cause::default(), goal);
        match self.infer.program().predicate_kind(goal) {
            // Normalizing the alias would leave only `u8 == u8`.
            PredicateKind::Projection(..) => self.conclude(goal.term(), vec![obligation]),
            _ => self.settle(goal, vec![obligation]),
        }
    }

    /// Solves the obligations, and answers with `term` in normal form.
    fn settle(&mut self, term: impl Interned, mut obligations: Vec<Obligation>) -> Draft {
        let (normal, more) = self.infer.normalize_deep(Cause::default(), term.term());
        obligations.extend(more);
        self.conclude(normal, obligations)
    }

    fn conclude(&mut self, term: Term, obligations: Vec<Obligation>) -> Draft {
        let mut pending = Fulfillment::default();
        pending.extend(obligations);
        let unsolved = pending.finish(&mut self.infer);
        match unsolved.iter().find(|one| one.answer.is_no()).or(unsolved.first()) {
            Some(Unsolved { answer: Answer::Maybe(cause), .. }) => {
                Draft::new(LazuliVerdict::Maybe, cause.to_string())
            }
            Some(failed) => {
                let leaf = self.infer.blame(failed.obligation.predicate).leaf;
                Draft::new(LazuliVerdict::No, format!("`{}` does not hold", self.show(leaf)))
            }
            None if self.breaks_lifetimes() => {
                Draft::new(LazuliVerdict::No, "a lifetime is not known to be long enough")
            }
            None => self.yes(self.infer.resolve(term)),
        }
    }

    fn breaks_lifetimes(&mut self) -> bool {
        self.infer.has_region_constraints() && {
            let known = OutlivesEnv::new(self.infer.solver(), self.infer.env(), []);
            !self.infer.check_regions(&known).is_empty()
        }
    }

    fn yes(&mut self, term: Term) -> Draft {
        Draft { term: self.export(term), ..Draft::new(LazuliVerdict::Yes, self.show(term)) }
    }

    fn list_proof(&mut self, goal: Predicate, out: &mut Vec<LazuliEvidence>) {
        let Some(tree) = self.infer.evidence(goal) else { return };
        let mut order = IndexSet::<_, FxBuildHasher>::from_iter([tree.root()]);
        while let Some(&id) = order.get_index(out.len()) {
            let used = tree[id].candidates.first();
            let nested =
                used.iter().flat_map(|used| &used.nested).map(|&(id, _)| match tree[id].cut {
                    Some(Cut::Cycle(repeated)) => order.insert_full(repeated).0,
                    _ => order.insert_full(id).0,
                });
            let nested = nested.collect();
            out.push(self.entry(tree[id].predicate, used, nested));
        }
    }

    fn list_rivals(&mut self, goal: Predicate, out: &mut Vec<LazuliEvidence>) {
        let tree = self.infer.proof_tree(goal);
        let root = &tree[tree.root()];
        for rival in root.candidates.iter().filter(|rival| !rival.answer.is_no()) {
            out.push(self.entry(root.predicate, Some(rival), Vec::new()));
        }
    }

    fn entry(
        &mut self,
        goal: Predicate,
        used: Option<&CandidateNode>,
        nested: Vec<usize>,
    ) -> LazuliEvidence {
        let (source, impl_def, clause) = match used.map(|used| used.source) {
            Some(Source::Impl(id)) => {
                (LazuliSource::Impl, self.handles.give_def(id), LazuliTerm::default())
            }
            Some(Source::Assumption(clause) | Source::AliasBound(clause) | Source::Dyn(clause)) => {
                (LazuliSource::Clause, LazuliDef::default(), self.export(clause.term()))
            }
            _ => (LazuliSource::Builtin, LazuliDef::default(), LazuliTerm::default()),
        };
        let args = used.iter().flat_map(|used| &used.args).map(|&arg| self.export(arg)).collect();
        let ((args, arg_count), (nested, nested_count)) =
            (self.storage.list(args), self.storage.list(nested));
        let text = self.storage.text(&self.show(goal));
        LazuliEvidence {
            goal: self.export(goal.term()),
            text,
            source,
            impl_def,
            clause,
            args,
            arg_count,
            nested,
            nested_count,
        }
    }
}
