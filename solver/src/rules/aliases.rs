//! The aliases that belong to no trait: free aliases, opaque types and const expressions.

use lazuli_ir::*;

use super::candidate::*;
use crate::answer::{Certainty, NoSolution};
use crate::arithmetic::EvalError;
use crate::infer::Infer;
use crate::obligation::Origin;

impl Infer<'_> {
    pub(crate) fn match_alias(&mut self, alias: Term) -> Matched {
        let (program, args) = (self.program, self.program.args(alias));
        let Head::Alias(sort, id, _) = program.head(alias) else {
            return self.evaluate_expr(alias);
        };
        match (&program[id].kind, program[id].value) {
            (AliasKind::Opaque { .. }, _) => match self.mode() {
                Mode::Coherence(_) => self.any_hidden_type(id, alias),
                Mode::Analysis => Match::rigid(program, alias),
                Mode::PostAnalysis => {
                    self.hidden_type(id, args).map_or_else(|| self.unknown(id.0), Match::value)
                }
            },
            (_, Some(value)) => {
                self.emit_own_clauses(id.0, args);
                Match::value(program.instantiate(value, args))
            }
            (_, None) if sort == Sort::Const => self.unevaluated_const(id, args, alias),
            (_, None) => Match::value(Ty::ERROR),
        }
    }

    /// In coherence an opaque type could be any type that meets its bounds.
    fn any_hidden_type(&mut self, id: AliasId, opaque: Term) -> Matched {
        let (program, hidden) = (self.program, self.new_ty_var().term());
        for bound in &program[id].bounds {
            let bound = program.instantiate(bound.predicate, program.args(opaque));
            let bound = program
                .replace(bound, Flags::UNTRIED, |term, _| (term == opaque).then_some(hidden));
            self.emit(bound, Origin::Condition);
        }
        Ok(Match { certainty: Certainty::AMBIGUOUS, ..Match::value(hidden)? })
    }

    /// The type behind an opaque type. The host is asked no sooner than this, to avoid cycles.
    pub(super) fn hidden_type(&self, id: AliasId, args: &[Term]) -> Option<Ty> {
        let declared = self.program[id].value.map(Term::as_ty);
        let hidden = declared.or_else(|| self.solver.host.hidden_type(self.solver, id))?;
        Some(self.program.instantiate(self.program.unnormalize(hidden), args))
    }

    /// A const without a declared value. If the host has none either it is rigid: equal to itself,
    /// and maybe equal to anything else.
    pub(super) fn unevaluated_const(&mut self, id: AliasId, args: &[Term], alias: Term) -> Matched {
        let program = self.program;
        if program.has(alias, Flags::TY_INFER) {
            return Match::with(Certainty::AMBIGUOUS);
        }
        let is_generic = program.has(alias, Flags::TY_PARAM | Flags::TY_PLACEHOLDER);
        let value =
            if is_generic { None } else { self.solver.host.const_value(self.solver, id, args) };
        value.map_or_else(|| Match::rigid(program, alias), Match::value)
    }

    /// An expression is evaluated if its operands are values. Otherwise it is compared by its
    /// structure, with no arithmetic: `N + 1` is not `1 + N`.
    fn evaluate_expr(&mut self, expr: Term) -> Matched {
        match self.value_of_expr(expr) {
            Some(value) => Match::value(value.map_err(|_| NoSolution)?),
            None if self.program.has(expr, Flags::TY_INFER) => Match::with(Certainty::AMBIGUOUS),
            None => Match::rigid(self.program, expr),
        }
    }

    /// The host's value for an expression whose operands are values.
    pub(crate) fn value_of_expr(&self, expr: Term) -> Option<Result<Const, EvalError>> {
        let program = self.program;
        let ConstKind::Expr(op, operands, _) = program.const_kind(expr.as_const()) else {
            return None;
        };
        if let (Op::If, &[condition, then, otherwise]) = (op, operands) {
            let branch =
                if program.const_value(condition.as_const())? == 0 { otherwise } else { then };
            return Some(Ok(branch.as_const()));
        }
        let are_known =
            operands.iter().all(|&it| matches!(program.head(it), Head::Value(_) | Head::Scalar(_)));
        are_known.then(|| self.solver.host.evaluate(program, op, operands))
    }
}
