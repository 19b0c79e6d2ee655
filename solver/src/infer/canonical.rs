//! Taking a goal out of the table as a [`Query`], and bringing its [`Response`] back in.

use lazuli_ir::*;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::constraints::ConstraintKind;
use super::context::{Infer, Scope};
use crate::answer::{Certainty, NoSolution, require};
use crate::obligation::{Nested, Origin};
use crate::response::{Query, QueryResult, Response};

/// A query, with what its variables and placeholders are in the table that it came from.
#[derive(Clone)]
pub(crate) struct Canonical {
    pub query: Query,
    vars: Terms,
    placeholders: Terms,
}

impl Canonical {
    /// What a variable or placeholder of the query is in the table that it came from.
    pub(crate) fn original(&self, head: Head) -> Option<Term> {
        match head {
            Head::Infer(_, var) => self.vars.get(var.index()).copied(),
            Head::Placeholder(_, Universe::ROOT, var) => {
                self.placeholders.get(var.index()).copied()
            }
            _ => None,
        }
    }
}

/// What a query does not share with the table that it comes from.
const LOCAL: Flags = Flags::INFER.union(Flags::PLACEHOLDER);

impl<'s> Infer<'s> {
    /// The query for a goal. One with no variables or placeholders is its own query.
    #[inline]
    pub(crate) fn canonicalize(&self, goal: Term) -> Canonical {
        let (program, env, goal) = (self.program, self.scope.env, self.resolve(goal));
        let needs_env = !env.is_only_about_params
            || program.has(goal, Flags::TY_PARAM)
            || !self.solver.options.fast_paths;
        let query = Query { env: if needs_env { env.env } else { Env::EMPTY }, goal };
        let mut canonical = Canonical { query, vars: Terms::new(), placeholders: Terms::new() };
        if program.has(goal, LOCAL) || program.has(query.env, LOCAL) {
            self.renumber_locals(&mut canonical);
        }
        canonical
    }

    fn renumber_locals(&self, Canonical { query, vars, placeholders }: &mut Canonical) {
        let program = self.program;
        let resolved = (self.resolve(query.env), query.goal);
        (query.env, query.goal) = program.replace(resolved, LOCAL, |term, head| match head {
            Head::Infer(kind, _) if kind != VarKind::Region => {
                Some(program.mk(Head::Infer(kind, VarId::new(position_or_push(vars, term))), &[]))
            }
            // So a query never binds its caller's regions: it returns constraints on them.
            Head::Infer(..) | Head::Placeholder(..) => {
                let var = BoundVar::new(position_or_push(placeholders, term));
                Some(program.mk_placeholder(head.sort(), Universe::ROOT, var))
            }
            _ => None,
        });
    }

    /// Runs `f` in a table that holds just the query's variables.
    #[inline]
    pub(crate) fn within_query<R>(
        &mut self,
        canonical: &Canonical,
        f: impl FnOnce(&mut Self) -> R,
    ) -> R {
        self.probe(|infer| {
            infer.set_env(canonical.query.env);
            infer.scope = Scope {
                env: infer.scope.env,
                universe: Universe::ROOT,
                inputs: Some(canonical.vars.len() as u32),
                constraints_start: infer.constraints.len() as u32,
                inline_depth: 0,
                ignores_regions: false,
            };
            infer.table.start_afresh();
            for &var in &canonical.vars {
                if let Head::Infer(kind, _) = infer.program.head(var) {
                    infer.new_var(kind);
                }
            }
            f(infer)
        })
    }

    /// What the current query has found out. `nested` goes to the caller unsolved.
    #[inline]
    pub(crate) fn respond(
        &self,
        certainty: Certainty,
        result: Option<Term>,
        nested: &[Nested],
    ) -> QueryResult {
        let start = self.scope.constraints_start as usize;
        // What was inferred on the way to a limit depends on where the limit is.
        if certainty.is_limit() {
            return Ok(Response::bare(certainty));
        }
        let result = self.resolve(result);
        let is_ground =
            self.scope.inputs == Some(0) && self.constraints.len() == start && nested.is_empty();
        if is_ground && result.is_none_or(|result| !self.program.has(result, Flags::INFER)) {
            return Ok(Response { result, ..Response::bare(certainty) });
        }
        require(self.direct_leak_check(Universe::ROOT, start))?;
        Ok(self.make_response(certainty, result, nested))
    }

    fn make_response(
        &self,
        certainty: Certainty,
        result: Option<Term>,
        nested: &[Nested],
    ) -> Response {
        let (program, inputs) = (self.program, self.scope.inputs.unwrap_or(0) as usize);
        let mut values: Terms =
            (0..inputs).map(|index| self.resolve(self.table.term(VarId::new(index)))).collect();
        let is_itself = |(index, &value)| matches!(program.head(value), Head::Infer(_, var) if var.index() == index);
        if values.iter().enumerate().all(is_itself) {
            values.clear();
        }
        let nested: Terms = nested.iter().map(|goal| self.resolve(goal.predicate).term()).collect();
        let constraints = match certainty {
            Certainty::Yes => self.needed_constraints(values.iter().chain(&result).chain(&nested)),
            Certainty::Maybe(_) => Terms::new(),
        };
        let mut existentials = Terms::new();
        let parts = ((values, result), (nested, constraints));
        let ((values, result), (nested, constraints)) =
            program.replace(parts, Flags::INFER, |term, head| match head {
                Head::Infer(_, var) if var.index() < inputs => Some(term),
                Head::Infer(kind, _) => {
                    let var = BoundVar::new(position_or_push(&mut existentials, term));
                    Some(program.mk(Head::Existential(kind, self.universe_of(term), var), &[]))
                }
                _ => None,
            });
        let [values, constraints, nested] =
            [values, constraints, nested].map(|it| program.mk_list(&it));
        Response { certainty, values, constraints, result, nested }
    }

    /// The query's constraints, without repeats and without those that some choice of its own
    /// region variables is sure to meet. `visible` is all that the caller will see besides.
    fn needed_constraints<'t>(&self, visible: impl Iterator<Item = &'t Term>) -> Terms {
        let (program, own) =
            (self.program, &self.constraints[self.scope.constraints_start as usize..]);
        if own.is_empty() {
            return Terms::new();
        }
        let mut seen = FxHashSet::default();
        let resolved = own
            .iter()
            .map(|it| (it.kind == ConstraintKind::Hidden, self.resolve((it.left, it.right))));
        let is_trivial = |(left, right)| left == right || left == Region::STATIC.term();
        let mut all: Vec<_> = resolved.filter(|&it| !is_trivial(it.1) && seen.insert(it)).collect();

        let (mut escaping, mut longer, mut shorter) =
            (FxHashSet::default(), FxHashSet::default(), FxHashSet::default());
        let mut note_vars = |term: Term| {
            program.walk(term, |term, node| {
                node.flags.contains(Flags::REGION_INFER) && escaping.insert(term)
            });
        };
        visible.copied().for_each(&mut note_vars);
        for &(is_hidden, (left, right)) in &all {
            program
                .args(left)
                .iter()
                .chain(is_hidden.then_some(&right))
                .copied()
                .for_each(&mut note_vars);
            longer.insert(left);
            shorter.insert(right);
        }
        let is_free = |region| {
            matches!(program.head(region), Head::Infer(VarKind::Region, _))
                && !escaping.contains(&region)
        };
        all.retain(|&(_, (left, right))| {
            let could_be_static = is_free(left) && !shorter.contains(&left);
            let could_be_empty = is_free(right)
                && !longer.contains(&right)
                && self.universe_of(right) >= self.universe_of(left);
            !could_be_static && !could_be_empty
        });
        // In a fixed order, so that a cycle that finds the same constraints again has settled.
        all.sort_by_key(|&(_, (left, right))| {
            (region_order(program.head(left)), region_order(program.head(right)))
        });
        let head = |is_hidden| if is_hidden { Head::Equate } else { Head::Outlives };
        all.into_iter()
            .map(|(is_hidden, (left, right))| program.mk(head(is_hidden), &[left, right]))
            .collect()
    }

    /// Applies a response to the table: binds, constrains, and emits its nested goals.
    /// Returns what the alias normalized to.
    #[inline]
    pub(crate) fn apply(
        &mut self,
        canonical: &Canonical,
        response: Response,
    ) -> Result<Option<Term>, NoSolution> {
        let is_ground = |result| !self.program.has(result, LOCAL | Flags::EXISTENTIAL);
        if response == (Response { result: response.result, ..Response::bare(response.certainty) })
            && response.result.is_none_or(is_ground)
        {
            return Ok(response.result);
        }
        self.apply_parts(canonical, response)
    }

    fn apply_parts(
        &mut self,
        canonical: &Canonical,
        response: Response,
    ) -> Result<Option<Term>, NoSolution> {
        let program = self.program;
        let list = |list| Terms::from(program.args(list));
        let parts = (
            (list(response.values), response.result),
            (list(response.nested), list(response.constraints)),
        );
        let ((values, result), (nested, constraints)) = self.localize(canonical, parts);
        self.unify_args(&canonical.vars, &values)?;
        for constraint in constraints {
            let is_hidden = program.head(constraint) == Head::Equate;
            let kind = if is_hidden { ConstraintKind::Hidden } else { ConstraintKind::Indirect };
            self.constrain(kind, program.args(constraint)[0], program.args(constraint)[1]);
        }
        nested.into_iter().for_each(|goal| self.emit(goal.as_predicate(), Origin::Condition));
        Ok(result)
    }

    /// Puts the table's terms back for a query's, with new variables and universes for its own.
    fn localize<T: Foldable>(&mut self, canonical: &Canonical, value: T) -> T {
        let (program, outer) = (self.program, self.universe());
        let mut existentials = SmallVec::<(Term, Term), 4>::new();
        let mut innermost = outer;
        let mut shifted = |universe: Universe| {
            let universe = Universe::new(outer.index() + universe.index());
            innermost = innermost.max(universe);
            universe
        };
        let value = program.replace(value, LOCAL | Flags::EXISTENTIAL, |term, head| match head {
            Head::Infer(..) | Head::Placeholder(_, Universe::ROOT, _) => canonical.original(head),
            Head::Placeholder(sort, universe, var) => {
                Some(program.mk_placeholder(sort, shifted(universe), var))
            }
            Head::Existential(kind, universe, _) => {
                let known = existentials.iter().find(|it| it.0 == term).map(|it| it.1);
                Some(known.unwrap_or_else(|| {
                    let var = self.new_var_in(kind, shifted(universe));
                    existentials.push((term, var));
                    var
                }))
            }
            _ => None,
        });
        self.scope.universe = innermost;
        value
    }
}

/// An order on the regions that a query shares with its caller, which does not depend on term ids.
fn region_order(head: Head) -> (u8, usize) {
    match head {
        Head::Static => (0, 0),
        Head::Param(_, index) => (1, index.index()),
        Head::Placeholder(_, Universe::ROOT, var) => (2, var.index()),
        _ => (3, 0),
    }
}
