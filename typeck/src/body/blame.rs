//! Reporting the obligations that were not met and the types that stayed unknown, at rustc's places.

use lazuli::{
    Answer, DeclKind, DefId, Flags, FnId, Head, MaybeCause, Span, Term, Ty, TyKind, Unsolved,
};
use lazuli_hir::Diagnostic;
use lazuli_hir::body::{ExprKind as Written, Path};

use super::inference::Inference;
use crate::report;
use crate::typed::ExprId;

impl Inference<'_> {
    pub fn report_unsolved(&mut self, mut unsolved: Vec<Unsolved>) {
        let is_ambiguous =
            |unsolved: &Unsolved| unsolved.answer == Answer::Maybe(MaybeCause::Ambiguity);
        let has_failed = self.is_tainted || !unsolved.iter().all(is_ambiguous);
        if has_failed {
            unsolved.retain(|unsolved| !is_ambiguous(unsolved));
        } else if let Some(&first) = unsolved.iter().min_by_key(|unsolved| self.is_vague(unsolved))
        {
            return self.report_ambiguity(first);
        }
        for unsolved in &mut unsolved {
            unsolved.obligation.cause.span =
                self.blamed_span(unsolved).unwrap_or(unsolved.obligation.cause.span);
            self.is_tainted = true;
        }
        let diagnostics = report::all_unsolved(self.cx, self.body.owner, &mut self.infer, unsolved);
        self.diagnostics.extend(diagnostics);
    }

    /// Whether an ambiguity says no more than that some type is unknown.
    fn is_vague(&self, unsolved: &Unsolved) -> bool {
        let predicate = unsolved.obligation.predicate;
        let sized = self.program.lang_trait(lazuli::Lang::Sized);
        self.program.self_ty(predicate).is_none() || self.program.trait_id(predicate) == sized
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
        } else if let Some(place) = self.place_to_annotate(predicate.term()) {
            let needed = std::mem::replace(&mut error.primary.span, place);
            error = error.secondary(needed, "the type must be known here");
        }
        self.report(error);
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
            && args.first().is_some_and(|&arg| matches!(program.head(arg), Head::Infer(..)))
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
    fn operands_of(&mut self, user: ExprId) -> Option<(DefId, Vec<(Ty, ExprId)>)> {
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

fn user_of(unsolved: &Unsolved) -> Option<ExprId> {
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
