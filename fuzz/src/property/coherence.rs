//! Where two impls are called disjoint, no type matches both, whatever a downstream crate adds.

use itertools::Itertools;
use lazuli as ir;
use lazuli::{Env, ImplId, Solver, Strategy};

use super::{Checked, ensure};
use crate::ask::{Query, quick};
use crate::dice::Dice;
use crate::lower::{Lowered, Order};
use crate::model::*;
use crate::tally::Tally;

/// How many choices of arguments are tried for an impl.
const TRIES: usize = 10;

/// Admission has dropped each impl that overlaps another, so those that are left are called disjoint.
pub(crate) fn check(model: &Model, seed: u64, tally: &mut Tally) -> Checked {
    let lowered = Lowered::new(model, Crate::Downstream, Order::Written);
    let solver = Solver::with_options(&lowered.program, quick(Strategy::Eager));
    let search = Search { lowered: &lowered, solver: &solver, types: small_types(&lowered) };
    let mut instances = vec![None; model.impls.len()];
    for [(a, first), (b, second)] in model.impls.iter().enumerate().array_combinations() {
        if first.of != second.of {
            continue;
        }
        let are_apart = first.header.iter().zip(&second.header).any(|(a, b)| clash(a, b));
        tally.case(if are_apart { "constructors differ" } else { "told apart by solving" });
        for (own, other) in [(a, b), (b, a)].into_iter().filter(|_| !are_apart) {
            let instances = instances[own]
                .get_or_insert_with(|| search.instances(own, &mut Dice::from_seed(seed)));
            for &instance in instances.iter() {
                tally.count("also", "instances of one impl tried on the other");
                ensure(
                    !search.matches(lowered.impl_id(other), instance),
                    "disjoint impls share no type",
                    || format!("impls {a} and {b} both give {}", lowered.program.show(instance)),
                )?;
            }
        }
    }
    Ok(())
}

/// Whether two types differ in a way that takes no solver to see.
fn clash(a: &Term, b: &Term) -> bool {
    let is_fixed = |it: &Term| it.con.is_type() && it.con.has_known_head();
    let args_clash =
        || a.args.len() != b.args.len() || a.args.iter().zip(&b.args).any(|(a, b)| clash(a, b));
    is_fixed(a) && is_fixed(b) && (a.con != b.con || args_clash())
}

/// A few fixed types, and those without parameters that impls' headers have.
fn small_types(lowered: &Lowered<'_>) -> Vec<ir::Term> {
    let theirs = Con::Struct(StructIx::DOWNSTREAM).leaf();
    let fixed =
        [Con::U8.leaf(), Con::U16.leaf(), Con::Tuple.leaf(), theirs.clone().boxed(), theirs];
    let written = lowered
        .model
        .impls
        .iter()
        .flat_map(|it| &it.header)
        .filter(|it| !it.mentions(&Con::is_param));
    fixed.iter().chain(written).map(|it| lowered.term(it)).collect()
}

struct Search<'a> {
    lowered: &'a Lowered<'a>,
    solver: &'a Solver<'a>,
    types: Vec<ir::Term>,
}

impl Search<'_> {
    /// Ground trait references that an impl gives.
    fn instances(&self, index: usize, dice: &mut Dice<'_>) -> Vec<ir::Predicate> {
        let (program, id) = (&self.lowered.program, self.lowered.impl_id(index));
        let params = &self.lowered.model.impls[index].generics.params;
        let mut arg = |&kind: &Kind| match kind {
            Kind::Lifetime => ir::Region::STATIC.term(),
            _ => self.types[dice.below(self.types.len())],
        };
        let choices = (0..TRIES).filter_map(|_| {
            program.instantiate(program[id].trait_ref, &params.iter().map(&mut arg).collect_vec())
        });
        let normalized =
            choices.unique().filter_map(|it| self.solver.normalize(Env::MONOMORPHIC, it).ok());
        normalized.map(ir::Predicate::from).filter(|&it| self.matches(id, it)).collect()
    }

    /// Whether an impl applies, with opaque types revealed.
    fn matches(&self, id: ImplId, goal: ir::Predicate) -> bool {
        let (program, mut query) =
            (&self.lowered.program, Query::new(self.solver, Env::MONOMORPHIC));
        let args = query.infer.fresh_args(id);
        let header = program[id]
            .trait_ref
            .iter()
            .flat_map(|&it| program.args(program.instantiate(it, &args)));
        header.zip(program.args(goal)).for_each(|(&a, &b)| query.require(program.mk_equate(a, b)));
        for clause in &program.decl(id).clauses {
            query.require(program.instantiate(clause.predicate, &args));
        }
        query.finish(&[]).holds()
    }
}
