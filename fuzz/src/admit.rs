//! Dropping what is ill-formed or incoherent from a generated program.
//!
//! The solver is the judge here. The `rustc` property checks that it judges as rustc does.

use itertools::Itertools;
use lazuli as ir;
use lazuli::{AliasId, DefId, Flags, Solver, Strategy};

use crate::ask::{Query, quick};
use crate::lower::{Goal, Lowered, Order};
use crate::model::*;

/// Makes a program valid, and its goals well-formed.
pub(crate) fn admit(model: &mut Model) {
    model.lists().for_each(|list| list.retain(|it| !binds_too_much(it)));
    let is_legal = model.impls.iter().map(|it| is_legal_impl(model, it)).collect_vec();
    keep(&mut model.impls, is_legal);
    admit_crate(model, Crate::Local);
    if model.impls.iter().any(|it| it.krate == Crate::Downstream) {
        admit_crate(model, Crate::Downstream);
    }
}

fn keep<T>(items: &mut Vec<T>, verdicts: impl IntoIterator<Item = bool>) {
    let mut verdicts = verdicts.into_iter();
    items.retain(|_| verdicts.next().unwrap_or(true));
}

/// Whether a binding's value has a lifetime of the clause's binder that its inputs may lack (E0582).
fn binds_too_much(clause: &Term) -> bool {
    let (Con::Binds(_), [inputs @ .., value]) = (clause.con, &clause.args[..]) else {
        return false;
    };
    let is_given =
        |it: &Term| it.constrains(Con::Bound(0)) && !it.mentions(&|con| con == Con::FnPtr);
    value.mentions(&|con| matches!(con, Con::Bound(_))) && !inputs.iter().any(is_given)
}

/// The rules on impls that take no solving: E0207, E0321 and E0371.
fn is_legal_impl(model: &Model, Impl { generics, of, header, value, .. }: &Impl) -> bool {
    let in_header = |param| header.iter().any(|it| it.constrains(param));
    let is_determined = |param: Con| {
        let by_binding = |clause: &Term| match (clause.con, &clause.args[..]) {
            (Con::Binds(id), [inputs @ .., value]) if value.constrains(param) => {
                let is_open = |con: Con| con.is_param() && !in_header(con);
                !inputs.iter().any(|it| it.mentions(&is_open))
                    && (id != *of || !inputs.starts_with(header))
            }
            _ => false,
        };
        let is_needless =
            !param.is_type() && !value.iter().any(|it| it.mentions(&|con| con == param));
        in_header(param) || is_needless || generics.clauses.iter().any(by_binding)
    };
    let has_legal_self = match header[0].con {
        Con::Struct(id) if *of == TraitIx::SYNC => id != StructIx::BOX,
        Con::Dyn(id) if model.any_supertrait(id, &|it| it == *of) => false,
        _ => *of != TraitIx::SYNC,
    };
    has_legal_self && generics.identity().all(|param| is_determined(param.con))
}

/// Each item that goes may take others with it, so this repeats until all that is left is valid.
fn admit_crate(model: &mut Model, krate: Crate) {
    let mut alive = vec![true; model.impls.len()];
    let faults = {
        let mut lowered = Lowered::new(model, krate, Order::Written);
        let own = model.impls.iter().positions(|it| it.krate == krate).collect_vec();
        let mut may_overlap = true;
        loop {
            let judge = Judge::new(&lowered);
            let left = own.iter().copied().filter(|&it| alive[it]).collect_vec();
            let mut doomed = if may_overlap { judge.overlapping(krate, &left) } else { Vec::new() };
            if doomed.is_empty() {
                doomed = left.into_iter().filter(|&it| !judge.is_valid_impl(it)).collect();
            }
            if doomed.is_empty() {
                break judge.faults();
            }
            drop(judge);
            // Without its impl, a struct gets the auto trait from its fields. So more may hold.
            may_overlap = doomed.iter().any(|&it| model.impls[it].of == TraitIx::SYNC);
            for index in doomed {
                alive[index] = false;
                lowered.program.remove_impl(lowered.impl_id(index));
            }
        }
    };
    keep(&mut model.impls, alive);
    match faults {
        Faults::Items(repair) => {
            repair.apply(model);
            admit_crate(model, krate);
        }
        Faults::Goals { functions, goals } => {
            let mut goals = goals.into_iter();
            model.functions.iter_mut().for_each(|it| keep(&mut it.goals, &mut goals));
            keep(&mut model.functions, functions);
        }
    }
}

/// What is still wrong once the impls are valid.
enum Faults {
    Items(Repair),
    /// Whether each function and each goal may stay.
    Goals {
        functions: Vec<bool>,
        goals: Vec<bool>,
    },
}

/// Items that others may name, so that they are emptied and not dropped.
#[derive(Default, PartialEq)]
struct Repair {
    traits: Vec<usize>,
    structs: Vec<usize>,
    opaques: Vec<usize>,
}

impl Repair {
    fn apply(self, model: &mut Model) {
        for index in self.traits {
            model.traits[index].generics.clauses.clear();
            model.traits[index].assoc.iter_mut().for_each(|it| it.bounds.clear());
        }
        for index in self.structs {
            model.structs[index].generics.clauses.clear();
            model.structs[index].fields.clear();
        }
        for index in self.opaques {
            model.opaques[index].bounds.clear();
            model.opaques[index].hidden = Con::U8.leaf();
        }
    }
}

struct Judge<'a> {
    items: &'a Lowered<'a>,
    solver: Solver<'a>,
}

impl<'a> Judge<'a> {
    fn new(items: &'a Lowered<'a>) -> Judge<'a> {
        Judge { items, solver: Solver::with_options(&items.program, quick(Strategy::Eager)) }
    }

    /// Those of the impls `own` that overlap one that comes before them and stays.
    fn overlapping(&self, krate: Crate, own: &[usize]) -> Vec<usize> {
        let (items, mut doomed) = (self.items, Vec::new());
        for &index in own {
            let id = items.impl_id(index);
            let counts = |rival: &ir::ImplId| {
                *rival < id && !doomed.iter().any(|&it| items.impl_id(it) == *rival)
            };
            let mut rivals =
                self.solver.overlap_candidates(krate.id(), id).into_iter().filter(counts);
            if rivals.any(|rival| self.solver.overlap(krate.id(), rival, id).is_some()) {
                doomed.push(index);
            }
        }
        doomed
    }

    /// Whether a declaration's clauses are well-formed, and all that `more` requires holds in it.
    fn holds_in(&self, def: impl Into<DefId>, more: impl FnOnce(&mut Query<'_>)) -> bool {
        let (def, program) = (def.into(), &self.items.program);
        let mut query = Query::new(&self.solver, self.solver.env_of(def));
        for clause in
            program.decl(def).clauses.iter().filter(|it| it.role != ir::ClauseRole::Implicit)
        {
            query.require_well_formed(clause.predicate);
            let is_global =
                |it| !program.has(it, Flags::PARAM) && program.head(it) != ir::Head::ForAll;
            if is_global(clause.predicate)
                && !self.solver.prove(ir::Env::EMPTY, clause.predicate).is_yes()
            {
                return false;
            }
        }
        more(&mut query);
        self.solver.env_errors(def).is_empty() && query.finish(&[]).holds()
    }

    /// Whether the value of `definition` meets the bounds of `alias` with `args`.
    fn meets_bounds(&self, definition: AliasId, alias: AliasId, args: &[ir::Term]) -> bool {
        let program = &self.items.program;
        let (itself, value) = (program.mk_alias(alias, args).term(), program[definition].value);
        self.holds_in(definition, |query| {
            value.into_iter().for_each(|value| query.require_well_formed(value));
            for bound in &program[alias].bounds {
                let bound = program.instantiate(bound.predicate, args);
                query.require(
                    program.replace(bound, Flags::UNTRIED, |it, _| value.filter(|_| it == itself)),
                );
            }
        })
    }

    fn is_valid_impl(&self, index: usize) -> bool {
        let (program, id) = (&self.items.program, self.items.impl_id(index));
        let Some(header) = program[id].trait_ref else { return false };
        let is_valid_member = |member: &ir::ImplItem| {
            let own = program.identity_args(member.def).into_iter().skip(program.param_count(id));
            let args = program.args(header).iter().copied().chain(own).collect_vec();
            let alias = self.items.assoc_id(self.items.model.impls[index].of);
            self.meets_bounds(AliasId(member.def), alias, &args)
        };
        self.holds_in(id, |query| query.require_well_formed(header))
            && program[id].items.iter().all(is_valid_member)
    }

    fn is_valid_trait(&self, id: TraitIx) -> bool {
        let (program, alias) = (&self.items.program, self.items.assoc_id(id));
        let bounds = |query: &mut Query<'_>| {
            program[alias].bounds.iter().for_each(|it| query.require_well_formed(it.predicate))
        };
        let has_bounds = self.items.model.assoc(id).is_some_and(|it| !it.bounds.is_empty());
        let has_supertraits = !self.items.model.traits[id.0].generics.clauses.is_empty();
        (!has_supertraits || self.holds_in(self.items.trait_id(id), |_| ()))
            && (!has_bounds || self.holds_in(alias, bounds))
    }

    fn is_valid_struct(&self, id: StructIx) -> bool {
        let id = self.items.struct_id(id);
        self.holds_in(id, |query| {
            self.items.program[id].fields().for_each(|it| query.require_well_formed(it.ty))
        })
    }

    fn is_valid_opaque(&self, id: OpaqueIx) -> bool {
        let (program, id) = (&self.items.program, self.items.opaque_id(id));
        self.meets_bounds(id, id, &program.identity_args(id))
            && self.holds_in(id, |query| {
                program[id].bounds.iter().for_each(|it| query.require_well_formed(it.predicate))
            })
    }

    fn is_well_formed(&self, goal: Goal) -> bool {
        let mut query = Query::new(&self.solver, self.solver.env_of(goal.function));
        let (predicate, _) = query.open(goal);
        // Supertraits are left out: they are for the goal to prove, not for its types.
        self.items.program.walk(predicate, |term, node| {
            if !node.head.is_predicate() && node.escaping == 0 && !node.args().is_empty() {
                query.require_well_formed(term);
            }
            node.head.is_predicate() || node.escaping > 0
        });
        let reply = query.finish(&[]);
        reply.holds()
            || (goal.unknowns > 0 && reply.answer == ir::Answer::Maybe(ir::MaybeCause::Ambiguity))
    }

    fn faults(&self) -> Faults {
        let (items, model) = (self.items, self.items.model);
        let repair = Repair {
            traits: (TraitIx::FIRST.0..model.traits.len())
                .filter(|&it| !self.is_valid_trait(TraitIx(it)))
                .collect(),
            structs: (StructIx::FIRST.0..model.structs.len())
                .filter(|&it| !self.is_valid_struct(StructIx(it)))
                .collect(),
            opaques: (0..model.opaques.len())
                .filter(|&it| !self.is_valid_opaque(OpaqueIx(it)))
                .collect(),
        };
        if repair != Repair::default() {
            return Faults::Items(repair);
        }
        let ids = (0..model.functions.len()).map(|it| items.function_id(it));
        let valid = ids.clone().filter(|&id| self.holds_in(id, |_| ())).collect_vec();
        let goals = items
            .goals()
            .into_iter()
            .map(|it| valid.contains(&it.function) && self.is_well_formed(it));
        Faults::Goals {
            goals: goals.collect(),
            functions: ids.map(|id| valid.contains(&id)).collect(),
        }
    }
}
