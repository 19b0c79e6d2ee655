//! Reporting the obligations that were not met, at rustc's places.

use itertools::Itertools;
use lazuli::{
    Answer, DeclKind, DefId, Flags, FnId, Head, Lang, MaybeCause, Predicate, Span, Term, TraitId,
    Ty, TyKind, Unsolved, supertraits,
};
use lazuli_hir::{Attrs, Diagnostic};

use super::inference::Inference;
use crate::report;
use crate::typed::ExprId;

impl Inference<'_> {
    pub fn report_unsolved(&mut self, unsolved: Vec<Unsolved>) {
        let (ambiguous, failed): (Vec<_>, Vec<_>) = unsolved
            .into_iter()
            .partition(|one| one.answer == Answer::Maybe(MaybeCause::Ambiguity));
        if failed.is_empty() && !self.is_tainted {
            return self.report_ambiguities(ambiguous);
        }
        self.is_tainted |= !failed.is_empty();
        let errors = failed.into_iter().filter_map(|one| self.describe_failure(one));
        let errors: Vec<_> =
            errors.unique_by(|error| (error.span(), error.message.clone())).collect();
        self.diagnostics.extend(errors);
    }

    fn describe_failure(&mut self, mut unsolved: Unsolved) -> Option<Diagnostic> {
        let (program, goal) = (self.program, self.infer.resolve(unsolved.obligation.predicate));
        let span = self.blamed_span(&unsolved).unwrap_or(unsolved.obligation.cause.span);
        unsolved.obligation.cause.span = span;
        if !unsolved.answer.is_no() {
            return report::unsolved(self.cx, self.body.owner, &mut self.infer, &unsolved);
        }
        let blame = self.infer.blame(goal);
        if let Some(id) = self
            .incompatible_trait_in(goal.term())
            .filter(|_| program.head(goal) == Head::WellFormed)
        {
            unsolved.obligation.predicate = program.mk_dyn_compatible(id);
        } else if self.is_about_incompatible_object(blame.leaf)
            || self.incompatible_trait_in(blame.leaf.term()).is_some()
                && program.self_ty(blame.leaf).is_some_and(|ty| program.head(ty) != Head::Dyn)
        {
            return None;
        }
        let mut error = report::unsolved(self.cx, self.body.owner, &mut self.infer, &unsolved)?;
        let subjects = blame.chain.iter().filter_map(|required| program.self_ty(required.parent));
        let is_auto = program.trait_id(blame.leaf).is_some_and(|id| program[id].is_auto);
        if is_auto && subjects.into_iter().any(|ty| matches!(program.head(ty), Head::Coroutine(_)))
        {
            (error.code, error.message) =
                (None, format!("this future is not thread-safe: {}", error.message));
        } else if let Some(closure) =
            program.self_ty(blame.leaf).filter(|&ty| self.takes_itself(ty, blame.leaf))
        {
            return Some(self.cyclic_closure(span, closure));
        }
        Some(error)
    }

    /// The trait of a `dyn` type in `term` that cannot be one.
    pub fn incompatible_trait_in(&self, term: Term) -> Option<TraitId> {
        let principal = |term: Term| match self.program.kind(term.as_ty()) {
            TyKind::Dyn(object) => object.principal(self.program).map(|(id, _)| id),
            _ => None,
        };
        let is_refused = |term, head| {
            head == Head::Dyn
                && principal(term).is_some_and(|id| !self.cx.solver.dyn_violations(id).is_empty())
        };
        principal(self.program.find(term, Flags::DYN, is_refused)?)
    }

    /// `dyn Trait: Trait` for a trait that is not dyn compatible, which is reported with the type.
    pub fn is_about_incompatible_object(&self, goal: Predicate) -> bool {
        let object = self.program.self_ty(goal).filter(|&ty| self.program.head(ty) == Head::Dyn);
        let principal = object.and_then(|ty| self.incompatible_trait_in(ty.term()));
        principal.zip(self.program.trait_id(goal)).is_some_and(|(principal, wanted)| {
            self.program.decl(wanted).lang != Some(Lang::Sized)
                && supertraits(self.program, principal).contains(&wanted)
        })
    }

    /// Whether `ty` is a closure whose bound would make it a part of its own signature.
    fn takes_itself(&self, ty: Ty, bound: Predicate) -> bool {
        let (program, bound) = (self.program, self.program.skip_binder(bound));
        let is_call = program
            .trait_id(bound)
            .is_some_and(|id| self.cx.hir.item(id).attrs.contains(Attrs::PAREN_SUGAR));
        matches!(program.head(ty), Head::Closure(_))
            && (is_call || program.head(bound) == Head::Projection)
            && program.args(bound).get(1).is_some_and(|&other| program.contains(other, ty))
    }

    pub fn cyclic_closure(&mut self, span: Span, closure: Ty) -> Diagnostic {
        let place = self.program.head(closure).def().map_or(span, |def| self.cx.span(def));
        Diagnostic::error(place, "a closure's type cannot refer to itself").code("E0644")
    }

    /// The one argument or field whose declared type has the parameter that a failed clause is about.
    fn blamed_span(&mut self, unsolved: &Unsolved) -> Option<Span> {
        let program = self.program;
        let clause = self.cx.solver.clause(unsolved.obligation.cause.required_by?).predicate;
        let (def, operands) = self.operands_of(user_of(unsolved)?)?;
        let own_from = program.param_count(def) - program.decl(def).params.len();
        let mut params = Vec::new();
        program.walk(clause, |term, node| {
            if let Head::Param(sort, index) = node.head
                && sort != lazuli::Sort::Region
            {
                params.push((index.index(), term));
            }
            true
        });
        params.sort_by_key(|&(index, _)| (index < own_from, index == 0 && own_from > 0));
        params.into_iter().find_map(|(_, param)| {
            let mut users =
                operands.iter().filter(|(declared, _)| mentions(program, *declared, param));
            let first = users.next()?;
            Some(users.next().is_none().then(|| self.span(first.1)))
        })?
    }

    /// What a call or struct expression uses, and its operands with their declared types.
    pub fn operands_of(&mut self, user: ExprId) -> Option<(DefId, Vec<(Ty, ExprId)>)> {
        use crate::typed::ExprKind::{Adt, Call};
        let program = self.program;
        // Adjustments have since been put around it.
        let mut node = user;
        while self.is_adjustment(node) {
            let mut inner = node;
            self.typed.exprs[node].kind.for_each_operand(|operand| inner = operand);
            node = inner;
        }
        match (&self.typed.exprs[node].kind, program.head(self.ty_of(node))) {
            (Call { callee, args, .. }, _) => {
                let Head::FnDef(FnId(def)) = program.head(self.ty_of(*callee)) else { return None };
                let DeclKind::Fn(decl) = &program.decl(def).kind else { return None };
                Some((def, decl.inputs.iter().copied().zip(args.iter().copied()).collect()))
            }
            (Adt(value), Head::Adt(id)) => {
                let fields = &program[id].variants[value.variant.index()].fields;
                let declared = value
                    .fields
                    .iter()
                    .filter_map(|&(index, expr)| Some((fields.get(index.index())?.ty, expr)));
                Some((id.0, declared.collect()))
            }
            _ => None,
        }
    }

    fn is_adjustment(&self, node: ExprId) -> bool {
        use crate::typed::{CallSource, ExprKind::*};
        matches!(
            self.typed.exprs[node].kind,
            Deref(_)
                | Borrow { .. }
                | RawBorrow(..)
                | Coerce(..)
                | Cast(_)
                | Call { source: CallSource::Deref, .. }
        )
    }
}

pub(super) fn user_of(unsolved: &Unsolved) -> Option<ExprId> {
    unsolved.obligation.cause.tag.checked_sub(1).map(ExprId::from_raw)
}

/// Whether an argument of type `declared` would tell `param`. One inside an alias would not.
fn mentions(program: &lazuli::Program, declared: Ty, param: Term) -> bool {
    let mut found = false;
    program.walk(declared, |term, _| {
        found |= term == param;
        !matches!(program.kind(term.as_ty()), TyKind::Alias(..))
    });
    found
}
