//! What it takes for a type or a clause to be well-formed.
//!
//! A condition that mentions a bound variable is skipped, as in rustc.

use lazuli_ir::*;

use crate::answer::Certainty;
use crate::elaborate::elaborate;
use crate::infer::Infer;
use crate::normalize::Reach;
use crate::obligation::{ClauseId, Origin};
use crate::solver::Solver;

impl Solver<'_> {
    /// All that `WellFormed(term)` demands, of a type, a const or a clause, outermost first.
    /// A condition that is an instance of a where-clause comes with it.
    pub fn well_formed_conditions(
        &self,
        term: impl Interned,
    ) -> Vec<(Predicate, Option<ClauseId>)> {
        let mut infer = self.infer(Env::EMPTY);
        infer.emit_well_formed(term.term());
        infer.nested.iter().map(|goal| (goal.predicate, goal.origin.clause())).collect()
    }
}

impl Infer<'_> {
    pub(super) fn well_formed(&mut self, term: Term) -> Certainty {
        let program = self.program;
        match program.head(term) {
            head if is_unknown(head) => return Certainty::AMBIGUOUS,
            // A const must also evaluate.
            head if is_unevaluated(head) => {
                self.normalize_to(Reach::Deep, term);
                self.conditions_of_head(term);
            }
            _ => self.emit_well_formed(term),
        }
        Certainty::Yes
    }

    pub(crate) fn emit_well_formed(&mut self, root: Term) {
        let (program, start) = (self.program, self.nested.len());
        let (mut todo, mut seen) = (Terms::from([root]), Memo::default());
        while let Some(term) = todo.pop() {
            if seen.get(&term).is_none() {
                seen.insert(term, ());
                todo.extend(self.conditions_of(term).iter().rev().copied());
            }
        }
        if program.has(root, Flags::BOUND) {
            let kept: Vec<_> = self
                .nested
                .drain(start..)
                .filter(|it| !program.has_escaping_vars(it.predicate))
                .collect();
            self.nested.extend(kept);
        }
    }

    /// Emits what a term's head needs, and returns the parts that must be well-formed in turn.
    fn conditions_of(&mut self, term: Term) -> Terms {
        let (program, node) = (self.program, self.program.node(term));
        match (node.head, node.args()) {
            (head, _) if is_unknown(head) || is_unevaluated(head) => {
                self.emit(program.mk_well_formed(term), Origin::Condition);
                Terms::new()
            }
            (Head::Closure(_) | Head::Coroutine(_), [.., captures]) => Terms::from([*captures]),
            (Head::Dyn, _) => self.object_conditions(term.as_ty()),
            (Head::Trait(_), _) => self.bound_conditions(term).collect(),
            (Head::Projection, &[alias, value]) => {
                self.bound_conditions(alias).chain([value]).collect()
            }
            (_, args) => {
                self.conditions_of_head(term);
                Terms::from(args)
            }
        }
    }

    /// In a bound, an argument that mentions a bound variable is not looked into at all.
    fn bound_conditions(&mut self, term: Term) -> impl Iterator<Item = Term> {
        let program = self.program;
        self.conditions_of_head(term);
        program.args(term).iter().copied().filter(|&arg| !program.has_escaping_vars(arg))
    }

    fn conditions_of_head(&mut self, term: Term) {
        let (program, args) = (self.program, self.program.args(term));
        match program.head(term) {
            Head::Adt(AdtId(def)) | Head::FnDef(FnId(def)) => self.emit_all_clauses(def, args),
            // The function's own clauses were met where it was called.
            Head::Alias(_, id, _) if self.is_return_position_opaque(id) => {}
            Head::Alias(_, id, _) => self.emit_all_clauses(id.0, args),
            Head::Trait(id) => {
                self.emit_own_clauses(id.0, args);
                // The last clause is `Self: Trait`, which a bound may well leave unmet.
                self.nested.pop();
            }
            Head::Ref(_) => {
                // An inner reference answers for its own referent, which keeps `&&&..T` linear.
                let longer = match program.kind(args[1].as_ty()) {
                    TyKind::Ref(region, ..) if !program.has_escaping_vars(term) => region.term(),
                    _ => args[1],
                };
                self.emit(program.mk_outlives(longer, args[0].as_region()), Origin::Condition);
            }
            Head::Slice => self.emit_sized(&args[..1]),
            Head::Tuple => self.emit_sized(&args[..args.len().saturating_sub(1)]),
            Head::Array => {
                self.emit_sized(&args[..1]);
                if !matches!(program.const_kind(args[1].as_const()), ConstKind::Value(_, Ty::USIZE))
                {
                    self.emit(
                        program.mk_const_has_type(args[1].as_const(), Ty::USIZE),
                        Origin::Condition,
                    );
                }
            }
            _ => {}
        }
    }

    fn is_return_position_opaque(&self, id: AliasId) -> bool {
        let is_in_fn = || {
            self.program.lineage(id).iter().any(|(_, decl)| matches!(decl.kind, DeclKind::Fn(_)))
        };
        matches!(self.program[id].kind, AliasKind::Opaque { .. }) && is_in_fn()
    }

    fn emit_all_clauses(&mut self, def: DefId, args: &[Term]) {
        if let Some(parent) = self.solver.facts.signature(def).parent {
            self.emit_all_clauses(parent, args);
        }
        self.emit_own_clauses(def, args);
    }

    fn emit_sized(&mut self, types: &[Term]) {
        for &ty in types {
            if !self.can_skip_sized(ty) {
                self.emit_lang_bound(Lang::Sized, &[ty]);
            }
        }
    }

    /// A `dyn` type needs a compatible trait, and a region that outlives the trait's own bounds on
    /// `Self`. The trait's where-clauses are not checked, as they may be about `Self`.
    fn object_conditions(&mut self, ty: Ty) -> Terms {
        let program = self.program;
        let TyKind::Dyn(object) = program.kind(ty) else { return Terms::new() };
        if let Some((id, principal)) = object.principal(program) {
            self.emit(program.mk_dyn_compatible(id), Origin::Condition);
            let implied = elaborate(program, (!program.has_escaping_vars(ty)).then_some(principal));
            for clause in implied {
                if let PredicateKind::Outlives(longer, bound) = program.predicate_kind(clause)
                    && longer == Ty::DYN_SELF.term()
                {
                    self.emit(program.mk_outlives(object.region, bound), Origin::Condition);
                }
            }
        }
        let parts_of = |bound| match program.predicate_kind(program.skip_binder(bound)) {
            PredicateKind::Projection(_, value) => Terms::from([value]),
            _ => Terms::from(program.args(program.skip_binder(bound))),
        };
        object.bounds().flat_map(parts_of).collect()
    }
}

fn is_unknown(head: Head) -> bool {
    matches!(head, Head::Infer(VarKind::Ty | VarKind::Const, _))
}

fn is_unevaluated(head: Head) -> bool {
    head.is_untried() && head.sort() == Sort::Const
}
