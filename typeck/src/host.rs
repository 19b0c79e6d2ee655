//! The solver's host: it answers what only bodies and signatures can tell.

use lazuli::{
    AliasId, ClosureId, Const, DefId, Host, ImplId, Options, Solver, Sort, Span, Term, Ty,
};
use lazuli_hir::{Diagnostic, Hir, ItemKind};

use crate::body::Bodies;
use crate::check;
use crate::context::Cx;
use crate::mono::{self, Failure, Instance};

/// What is learnt about a crate while it is checked. One checker serves one solver.
pub struct Checker<'h> {
    hir: &'h Hir,
    /// The typed bodies.
    pub bodies: Bodies,
    /// See [`Cx::type_limit`].
    pub type_limit: usize,
}

impl<'h> Checker<'h> {
    /// A checker that knows nothing yet.
    pub fn new(hir: &'h Hir) -> Checker<'h> {
        Checker { hir, bodies: Bodies::default(), type_limit: Cx::TYPE_LIMIT }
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
    pub fn check_body(&self, cx: Cx<'_>, owner: DefId) -> Vec<Diagnostic> {
        let mut diagnostics = self.bodies.diagnostics(cx, owner);
        diagnostics.extend(self.evaluation_error(cx, owner));
        diagnostics
    }

    /// A const with no type parameters is evaluated even if nothing uses it.
    fn evaluation_error(&self, cx: Cx<'_>, owner: DefId) -> Option<Diagnostic> {
        let is_concrete = cx.program.params(owner).all(|param| param.kind.sort() == Sort::Region);
        if !is_concrete
            || !matches!(
                cx.hir.item(owner).kind,
                ItemKind::Const | ItemKind::AnonConst | ItemKind::Static
            )
        {
            return None;
        }
        match mono::evaluate(cx, &self.bodies, &Instance::root(cx, owner)).err()? {
            Failure::Panics(place, reason) => {
                let own = Some(place).filter(|&place| cx.hir.written(owner).whole.contains(place));
                let error = Diagnostic::error(
                    own.unwrap_or(cx.span(owner)),
                    format!("evaluation of a constant failed: {reason}"),
                );
                Some(error.code("E0080").secondary(
                    if own.is_some() { Span::NONE } else { place },
                    "the failure is here",
                ))
            }
            Failure::Cycle => Some(
                Diagnostic::error(cx.span(owner), "cycle detected when evaluating a constant")
                    .code("E0391"),
            ),
            Failure::Unknown => None,
        }
    }
}

impl Host for Checker<'_> {
    fn hidden_type(&self, solver: &Solver<'_>, opaque: AliasId) -> Option<Ty> {
        self.bodies.hidden_type(self.cx(solver), opaque)
    }

    fn const_value(&self, solver: &Solver<'_>, id: AliasId, args: &[Term]) -> Option<Const> {
        let instance = Instance { def: id.0, args: solver.program().erase_regions(args.to_vec()) };
        mono::evaluate(self.cx(solver), &self.bodies, &instance).ok()?
    }

    fn coroutine_witness(&self, solver: &Solver<'_>, id: ClosureId) -> Option<Vec<Ty>> {
        self.bodies.coroutine_witness(self.cx(solver), id)
    }

    fn return_type(&self, solver: &Solver<'_>, impl_id: ImplId, alias: AliasId) -> Option<Ty> {
        check::return_type(self.cx(solver), impl_id, alias)
    }
}
