//! The solver's host: it answers what only bodies and signatures can tell.

use lazuli::{AliasId, Host, ImplId, Options, Solver, Ty};
use lazuli_hir::{Diagnostic, Hir};

use crate::check;
use crate::context::Cx;

/// What is learnt about a crate while it is checked. One checker serves one solver.
pub struct Checker<'h> {
    hir: &'h Hir,
    /// See [`Cx::type_limit`].
    pub type_limit: usize,
}

impl<'h> Checker<'h> {
    /// A checker that knows nothing yet.
    pub fn new(hir: &'h Hir) -> Checker<'h> {
        Checker { hir, type_limit: Cx::TYPE_LIMIT }
    }

    /// A solver with this checker as its host, and with the crate's `#![recursion_limit]`.
    pub fn solver(&self, options: Options) -> Solver<'_> {
        let recursion_limit = self.hir.local.recursion_limit.unwrap_or(options.recursion_limit);
        Solver::with_options(&self.hir.program, Options { recursion_limit, ..options })
            .with_host(self)
    }

    /// The context for a solver from [`Checker::solver`].
    pub fn cx<'a>(&'a self, solver: &'a Solver<'a>) -> Cx<'a> {
        Cx { type_limit: self.type_limit, ..Cx::new(self.hir, solver) }
    }

    /// The diagnostics of the body of one item, if it has a body.
    pub fn check_body(&self, cx: Cx<'_>, owner: lazuli::DefId) -> Vec<Diagnostic> {
        let undecided = |_| Diagnostic::undecided(cx.span(owner), "this body was not checked");
        self.hir.body(owner).map(undecided).into_iter().collect()
    }
}

impl Host for Checker<'_> {
    fn return_type(&self, solver: &Solver<'_>, impl_id: ImplId, alias: AliasId) -> Option<Ty> {
        check::return_type(self.cx(solver), impl_id, alias)
    }
}
