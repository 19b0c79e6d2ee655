//! Reporting the types that stayed unknown. rustc's code depends on which obligation it meets first.

use lazuli::{
    Flags, FnId, Head, Lang, Predicate, PredicateKind, Span, Term, Ty, TyKind, Unsolved, Variance,
};
use lazuli_hir::Diagnostic;
use lazuli_hir::body::{ExprKind as Written, Path};
use rustc_hash::FxHashSet;

use super::blame::user_of;
use super::inference::Inference;
use super::state::Operator;
use crate::report;

/// How many impls rustc lists as the rivals for an ambiguous goal.
const FEW_RIVALS: std::ops::RangeInclusive<usize> = 2..=5;

impl Inference<'_> {
    /// Reports the first of some ambiguous obligations, and those that have a few impls to choose from.
    pub fn report_ambiguities(&mut self, mut ambiguous: Vec<Unsolved>) {
        let has_error = |unsolved: &Unsolved| {
            self.cx.has_error(self.infer.resolve(unsolved.obligation.predicate))
        };
        if !ambiguous.is_empty()
            && (self.cx.has_error(self.plain_env) || ambiguous.iter().any(has_error))
        {
            self.taint();
            return;
        }
        ambiguous.sort_by_key(|unsolved| self.is_vague(unsolved));
        let Some(&first) = ambiguous.first() else { return };
        let leaf = self.infer.blame(first.obligation.predicate).leaf;
        let is_nested = leaf != self.infer.resolve(first.obligation.predicate)
            && self.program.trait_id(leaf).is_some();
        let is_earlier = |span: Span| is_nested || span.end <= first.obligation.cause.span.start;
        let subtyped = self.first_subtyped_unknown();
        let mut spans = FxHashSet::default();
        match subtyped.filter(|&(span, _)| is_earlier(span)) {
            Some((span, ty)) => self.report_unknown(span, ty.term()),
            None => {
                spans.insert(first.obligation.cause.span);
                self.report_ambiguity(first);
            }
        }
        for other in ambiguous {
            if self.has_few_rivals(other.obligation.predicate)
                && spans.insert(other.obligation.cause.span)
            {
                self.report_ambiguity(other);
            }
        }
    }

    /// Whether an ambiguity says no more than that some type is unknown.
    fn is_vague(&self, unsolved: &Unsolved) -> bool {
        let predicate = unsolved.obligation.predicate;
        self.program.self_ty(predicate).is_none()
            || self.program.trait_id(predicate) == self.program.lang_trait(Lang::Sized)
    }

    fn has_few_rivals(&mut self, goal: Predicate) -> bool {
        let goal = self.infer.resolve(goal);
        matches!(self.program.predicate_kind(goal), PredicateKind::Trait(_, args) if !self.is_var(args[0].as_ty()))
            && {
                let tree = self.infer.proof_tree_to_depth(goal, 1);
                FEW_RIVALS.contains(
                    &tree[tree.root()]
                        .candidates
                        .iter()
                        .filter(|rival| !rival.answer.is_no())
                        .count(),
                )
            }
    }

    /// The first value whose type has an unknown where subtyping reaches. Where we equate two
    /// variables, rustc has a subtyping obligation, and that is all it then reports.
    fn first_subtyped_unknown(&self) -> Option<(Span, Ty)> {
        let typed = self.typed.exprs.iter().map(|expr| (expr.span, self.infer.resolve(expr.ty)));
        let mut cleared = FxHashSet::default();
        typed
            .filter(|&(_, ty)| !self.is_var(ty) && self.has_variant_unknown(ty, &mut cleared))
            .min_by_key(|(span, _)| span.end)
    }

    fn has_variant_unknown(&self, ty: Ty, cleared: &mut FxHashSet<Ty>) -> bool {
        let program = self.program;
        if !program.has(ty, Flags::TY_INFER) || cleared.contains(&ty) {
            return false;
        }
        let is_variant = |index: usize| match program.kind(ty) {
            TyKind::Adt(id, _) => self.cx.solver.variances(id)[index] != Variance::Invariant,
            TyKind::Ref(.., mutability) | TyKind::RawPtr(_, mutability) => {
                mutability == lazuli::Mutability::Not
            }
            TyKind::Tuple(_) | TyKind::Array(..) | TyKind::Slice(_) | TyKind::FnPtr(_) => true,
            _ => false,
        };
        let mut args = program.args(ty).iter().enumerate();
        let found = self.is_var(ty)
            || lazuli::with_stack(|| {
                args.any(|(index, arg)| {
                    is_variant(index) && self.has_variant_unknown(arg.as_ty(), cleared)
                })
            });
        if !found {
            cleared.insert(ty);
        }
        found
    }

    fn report_ambiguity(&mut self, unsolved: Unsolved) {
        let predicate = self.infer.resolve(unsolved.obligation.predicate);
        let Some(mut error) =
            report::unsolved(self.cx, self.body.owner, &mut self.infer, &unsolved)
        else {
            self.taint();
            return;
        };
        if error.code == Some("E0283") && self.names_trait_without_type(&unsolved) {
            error.code = Some("E0790");
            error.message =
                "cannot use a trait's item without specifying the implementing type".to_owned();
        } else {
            if error.code == Some("E0283") && self.is_needed_for_signature(&unsolved) {
                error.code = Some("E0284");
            }
            if let Some(place) =
                self.place_to_annotate(predicate.term()).filter(|_| !self.is_tainted)
            {
                let needed = std::mem::replace(&mut error.primary.span, place);
                error = error.secondary(needed, "the type must be known here");
            }
        }
        self.report(error);
    }

    /// Whether the bound is that of an operator or method whose result is a type of that trait.
    fn is_needed_for_signature(&mut self, unsolved: &Unsolved) -> bool {
        let (program, obligation) = (self.program, unsolved.obligation);
        let Some(user) = user_of(unsolved) else {
            return self.deferred.operators.iter().any(|(&callee, operator)| {
                self.span(callee) == obligation.cause.span
                    && matches!(operator, Operator::Binary(op) if !op.is_comparison())
            });
        };
        let is_method = matches!(self.body.exprs[user].kind, Written::MethodCall { .. });
        let owner = program.trait_id(obligation.predicate).map(|id| id.0);
        let is_its_alias =
            |_, head| matches!(head, Head::Alias(_, id, _) if program.decl(id).parent == owner);
        is_method
            && self.operands_of(user).is_some_and(|(def, _)| {
                program.find(program[FnId(def)].output, Flags::ALIAS, is_its_alias).is_some()
            })
    }

    /// `Trait::item`, where nothing tells `Self`.
    fn names_trait_without_type(&mut self, unsolved: &Unsolved) -> bool {
        let (program, obligation) = (self.program, unsolved.obligation);
        let Some(mut user) = user_of(unsolved) else { return false };
        if let Written::Call { callee, .. } = self.body.exprs[user].kind {
            user = callee;
        }
        let Written::Path(Path::Item(def, args)) = &self.body.exprs[user].kind else {
            return false;
        };
        let self_ty = program.self_ty(obligation.predicate).map(|ty| self.infer.resolve_head(ty));
        program
            .trait_id(obligation.predicate)
            .is_some_and(|id| program.decl(*def).parent == Some(id.0))
            && args.first().is_some_and(|&arg| matches!(program.head(arg), Head::Infer(_, hole) if self.body.holes[hole.index()] == self.body.exprs[user].span))
            && self_ty.is_some_and(|ty| self.is_var(ty))
    }

    /// The first variable whose type has an unknown of `term` in it.
    fn place_to_annotate(&mut self, term: Term) -> Option<Span> {
        let (program, infer) = (self.program, &mut self.infer);
        let unknown = program.find(infer.resolve(term), Flags::TY_INFER, |_, head| {
            matches!(head, Head::Infer(..))
        })?;
        let mut named = self.typed.locals.iter().filter(|local| !local.name.is_empty());
        named
            .find(|local| program.contains(infer.resolve(local.ty), unknown))
            .map(|local| local.span)
    }

    /// Reports that `term`, which is needed at `span`, has a variable in it.
    pub fn report_unknown(&mut self, span: Span, term: Term) {
        if !self.has_failed() {
            let error = match self.place_to_annotate(term) {
                Some(place) if place != span => Diagnostic::error(place, "type annotations needed")
                    .secondary(span, "the type must be known here"),
                _ => Diagnostic::error(span, "type annotations needed"),
            };
            self.diagnostics.push(error.code("E0282").label("cannot infer the type"));
        }
        self.taint();
    }
}
