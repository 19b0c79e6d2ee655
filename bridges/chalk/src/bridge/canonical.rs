//! chalk's canonical goals and answers.

use std::collections::BTreeMap;

use chalk_ir as ir;
use chalk_ir::interner::Interner;
use chalk_solve::Guidance;
use indexmap::IndexMap;
use lazuli::*;
use rustc_hash::FxBuildHasher;

use crate::convert::{
    Converter, Exporter, Free, Importer, Unsupported, bound_arg, chalk_var_kind, var_kind,
};
use crate::{Goal, Solution, Var};

pub type CanonicalGoal<I> = ir::UCanonical<ir::InEnvironment<ir::Goal<I>>>;

/// A canonical goal, with its universes spelt as quantifiers.
pub struct Query<'a, I: Interner> {
    /// Knows what each generic parameter of the goal is to chalk.
    importer: Importer<'a, I>,
    source: &'a CanonicalGoal<I>,
    pub goal: Goal,

    /// The variable for each of chalk's.
    unknowns: Vec<Var>,
}

/// The variables that an answer leaves open, by first appearance.
type Open<I> = IndexMap<Term, ir::CanonicalVarKind<I>, FxBuildHasher>;

impl<'a, I: Interner> Query<'a, I> {
    pub fn new(cx: Converter<'a, I>, source: &'a CanonicalGoal<I>) -> Result<Self, Unsupported> {
        let (mut importer, ir::Canonical { value, binders }) =
            (Importer::new(cx), &source.canonical);
        let mut goal = importer.implication(&value.environment.clauses, &value.goal);
        // A universe's placeholders come first, and then the variables that can name them.
        let mut universes = BTreeMap::<_, [Vec<Var>; 2]>::new();
        let mut unknowns = Vec::new();
        for (index, binder) in binders.iter(cx.interner).enumerate() {
            let var = *unknowns.push_mut(importer.var(Free::Outer(index), var_kind(&binder.kind)));
            universes.entry(*binder.skip_kind()).or_default()[1].push(var);
        }
        for (index, (free, &sort)) in importer.free.iter().enumerate() {
            match *free {
                Free::Placeholder(it) => universes.entry(it.ui).or_default()[0]
                    .push(Var { index: ParamIndex::new(index), kind: sort.into() }),
                Free::Outer(index) if index >= unknowns.len() => {
                    return Err(Unsupported("a variable without a binder"));
                }
                _ => {}
            }
        }
        for [placeholders, vars] in universes.into_values().rev() {
            goal = if vars.is_empty() { goal } else { Goal::Exists(vars, Box::new(goal)) };
            goal = if placeholders.is_empty() {
                goal
            } else {
                Goal::ForAll(placeholders, Box::new(goal))
            };
        }
        importer.unsupported.map_or(Ok(Query { importer, source, goal, unknowns }), Err)
    }

    /// A solution in chalk's terms.
    pub fn answer(
        &self,
        solution: &Solution,
    ) -> Result<Option<chalk_solve::Solution<I>>, Unsupported> {
        let guidance = match solution.answer {
            Answer::No => return Ok(None),
            Answer::Yes => {
                return Ok(Some(chalk_solve::Solution::Unique(
                    self.export(solution, &solution.constraints)?,
                )));
            }
            Answer::Maybe(MaybeCause::Ambiguity) => {
                let ir::Canonical { value, binders } = self.export(solution, &[])?;
                let is_news = !value.subst.is_identity_subst(self.importer.cx.interner);
                is_news.then_some(Guidance::Definite(ir::Canonical { value: value.subst, binders }))
            }
            Answer::Maybe(_) => None,
        };
        Ok(Some(chalk_solve::Solution::Ambig(guidance.unwrap_or(Guidance::Unknown))))
    }

    fn export(
        &self,
        solution: &Solution,
        constraints: &[(Term, Region)],
    ) -> Result<ir::Canonical<ir::ConstrainedSubst<I>>, Unsupported> {
        let (program, interner) = (self.importer.cx.program, self.importer.cx.interner);
        let mut values = vec![Ty::ERROR.term(); self.importer.free.len()];
        solution.values.iter().for_each(|&(var, value)| values[var.index.index()] = value);
        let values: Terms = self.unknowns.iter().map(|var| values[var.index.index()]).collect();
        let (mut open, mut strangers) = (self.open_variables(&values), Terms::new());
        let mut free = |term| self.free_variable(term, &mut open, &mut strangers);
        let mut exporter = Exporter::new(self.importer.cx, Some(&mut free));
        let subst = exporter.args(&values);
        let constraint = |&(longer, shorter): &(Term, Region)| {
            let goal = match program.head(longer).sort() {
                Sort::Region => ir::Constraint::LifetimeOutlives(
                    exporter.region(longer.as_region()),
                    exporter.region(shorter),
                ),
                _ => ir::Constraint::TypeOutlives(
                    exporter.ty(longer.as_ty()),
                    exporter.region(shorter),
                ),
            };
            ir::InEnvironment { environment: ir::Environment::new(interner), goal }
        };
        let constraints = ir::Constraints::from_iter(interner, constraints.iter().map(constraint));
        exporter.unsupported.map_or(Ok(()), Err)?;
        let binders = ir::CanonicalVarKinds::from_iter(interner, open.into_values());
        Ok(ir::Canonical { value: ir::ConstrainedSubst { subst, constraints }, binders })
    }

    /// The variables in the values. Each is in the least universe of the unknowns that it is part of.
    fn open_variables(&self, values: &[Term]) -> Open<I> {
        let (program, interner, mut open) =
            (self.importer.cx.program, self.importer.cx.interner, Open::default());
        for (&value, binder) in values.iter().zip(self.source.canonical.binders.iter(interner)) {
            program.walk(value, |term, node| {
                if let Head::Infer(kind, _) = node.head {
                    // Only the goal knows the type of a const.
                    let kind = if term == value && kind == VarKind::Const {
                        binder.kind.clone()
                    } else {
                        chalk_var_kind(interner, kind)
                    };
                    let universe = open
                        .get(&term)
                        .map_or(*binder.skip_kind(), |it| *it.skip_kind().min(binder.skip_kind()));
                    open.insert(term, ir::WithKind::new(kind, universe));
                }
                node.flags.intersects(Flags::INFER)
            });
        }
        open
    }

    /// Constraints may mention variables and placeholders that the proof made. Those are in a
    /// universe past the goal's.
    fn free_variable(
        &self,
        term: Term,
        open: &mut Open<I>,
        strangers: &mut Terms,
    ) -> Option<ir::GenericArg<I>> {
        let (interner, head) = (self.importer.cx.interner, self.importer.cx.program.head(term));
        let spare = ir::UniverseIndex { counter: self.source.universes };
        let known = match head {
            Head::Infer(kind, _) => {
                let entry = open.entry(term);
                let var = ir::BoundVar::new(ir::DebruijnIndex::INNERMOST, entry.index());
                let binder = entry
                    .or_insert_with(|| ir::WithKind::new(chalk_var_kind(interner, kind), spare));
                return Some(bound_arg(interner, &binder.kind, var));
            }
            Head::Param(_, index) => self.importer.free.get_index(index.index()),
            _ => None,
        };
        let index = match known {
            Some((&Free::Placeholder(index), _)) => index,
            _ => ir::PlaceholderIndex { ui: spare, idx: position_or_push(strangers, term) },
        };
        let data = match chalk_var_kind(interner, head.sort().into()) {
            ir::VariableKind::Ty(_) => ir::GenericArgData::Ty(index.to_ty(interner)),
            ir::VariableKind::Lifetime => ir::GenericArgData::Lifetime(index.to_lifetime(interner)),
            ir::VariableKind::Const(ty) => {
                ir::GenericArgData::Const(index.to_const(
                    interner,
                    self.importer.const_types.get(&index).cloned().unwrap_or(ty),
                ))
            }
        };
        Some(data.intern(interner))
    }
}
