//! The item being checked, and what it may assume.

use lazuli::*;
use lazuli_hir::Diagnostic;

use crate::dialect;
use crate::text::lower::Extras;

#[derive(Clone, Copy)]
pub struct Item<'a> {
    pub solver: &'a Solver<'a>,
    pub program: &'a Program,
    pub extras: &'a Extras,
    pub id: DefId,
}

impl<'a> Item<'a> {
    pub fn decl(&self) -> &'a Decl {
        self.program.decl(self.id)
    }

    pub fn show(&self, term: impl Interned) -> Show<'a> {
        self.program.show(term).in_scope(self.id)
    }

    pub fn error(&self, code: &'static str, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(self.decl().span, message).code(code)
    }

    /// Its where-clauses. An impl also assumes those of the types in its header.
    pub fn assumptions(&self) -> Vec<Predicate> {
        let program = self.program;
        let mut clauses: Vec<_> = self.decl().clauses.iter().map(|it| it.predicate).collect();
        if let DeclKind::Impl(ImplDecl { trait_ref: Some(header), .. }) = self.decl().kind {
            program.walk(header, |term, node| {
                if !program.has_escaping_vars(term) && node.flags.intersects(Flags::PARAM) {
                    clauses.extend(dialect::assume(program, program.mk_well_formed(term)));
                }
                true
            });
        }
        clauses
    }

    pub fn env(&self) -> Env {
        self.solver.env(self.assumptions())
    }

    /// The error, unless the goal holds.
    pub fn require(&self, env: Env, goal: Predicate, span: Span) -> Option<Diagnostic> {
        let mut infer = self.solver.infer(env);
        (!infer.must_hold(goal)).then(|| unproven(self.program, self.id, span, &infer.blame(goal)))
    }
}

/// The report of a goal that does not hold.
pub fn unproven(program: &Program, scope: DefId, span: Span, blame: &Blame) -> Diagnostic {
    let show = |predicate| program.show(predicate).in_scope(scope);
    let leaf = show(blame.leaf);
    let report = match blame.answer {
        Answer::Maybe(MaybeCause::Overflow) => {
            Diagnostic::error(span, format!("overflow evaluating `{leaf}`")).code("E0275")
        }
        Answer::Maybe(MaybeCause::Ambiguity) => {
            Diagnostic::error(span, format!("`{leaf}` is ambiguous")).code("E0283")
        }
        Answer::Maybe(cause) => {
            Diagnostic::undecided(span, format!("`{leaf}` cannot be decided: {cause}"))
        }
        _ => Diagnostic::error(span, format!("`{leaf}` does not hold")).code("E0277"),
    };
    let impls = blame.chain.iter().filter_map(|step| Some((step.impl_id?, step.parent)));
    impls.take(1).fold(report, |report, (id, parent)| {
        report.secondary(program.decl(id).span, format!("required for `{}`", show(parent)))
    })
}
