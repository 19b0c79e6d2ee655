//! The solver's host: it answers what only bodies and signatures can tell.

use itertools::Itertools;
use lazuli::{
    AliasId, ClosureId, Const, DefId, Flags, Host, ImplId, Options, Solver, Sort, Term, Ty,
};
use lazuli_hir::{Diagnostic, Hir, ItemKind};

use crate::body::Bodies;
use crate::check;
use crate::context::Cx;
use crate::mono::{self, Failure, Instance};
use crate::typed::ExprKind;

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
        diagnostics.extend(self.evaluation_errors(cx, owner));
        diagnostics.extend(self.generic_count_error(cx, owner));
        diagnostics
    }

    /// The count of a repeat expression may name a parameter only if its value does not depend on it.
    fn generic_count_error(&self, cx: Cx<'_>, owner: DefId) -> Option<Diagnostic> {
        let is_count =
            cx.hir.item(owner).kind == ItemKind::AnonConst && !is_always_evaluated(cx, owner);
        if !is_count
            || cx.has_feature("generic_const_exprs")
            || self.bodies.typed(cx, owner).is_none()
        {
            return None;
        }
        let instance = Instance { def: owner, args: cx.program.identity_args(owner).into_vec() };
        let is_known = matches!(mono::evaluate(cx, &self.bodies, &instance), Ok(Some(_)));
        (!is_known).then(|| {
            Diagnostic::error(cx.span(owner), "constant expression depends on a generic parameter")
        })
    }

    /// A const with no type parameters is evaluated even if nothing uses it, and an associated one
    /// if a body does.
    fn evaluation_errors(&self, cx: Cx<'_>, owner: DefId) -> Vec<Diagnostic> {
        let own = is_always_evaluated(cx, owner).then(|| Instance::root(cx, owner));
        let typed = self.bodies.typed(cx, owner);
        let used = typed.iter().flat_map(|typed| &typed.exprs).filter_map(|expr| {
            let ExprKind::Const { id, ref args, .. } = expr.kind else { return None };
            let is_concrete = args.iter().all(|&arg| !cx.program.has(arg, Flags::TY_PARAM));
            let is_wanted = is_concrete && cx.hir.item(id).kind == ItemKind::AssocConst;
            let callee = is_wanted.then(|| Instance::root(cx, owner).item(cx, id.0, args))??;
            Some(callee.instance().clone()).filter(|instance| cx.hir.body(instance.def).is_some())
        });
        let errors = own.into_iter().chain(used).unique().filter_map(|instance| {
            describe(cx, instance.def, mono::evaluate(cx, &self.bodies, &instance).err()?)
        });
        errors.collect()
    }
}

fn is_always_evaluated(cx: Cx<'_>, def: DefId) -> bool {
    matches!(cx.hir.item(def).kind, ItemKind::Const | ItemKind::AnonConst | ItemKind::Static)
        && cx.program.params(def).all(|param| param.kind.sort() == Sort::Region)
}

/// Why the const `def` has no value. A cycle is reported by the first of its consts.
fn describe(cx: Cx<'_>, def: DefId, failure: Failure) -> Option<Diagnostic> {
    Some(match failure {
        Failure::Panics(place, reason) => {
            let error = |span| {
                Diagnostic::error(span, format!("evaluation of a constant failed: {reason}"))
                    .code("E0080")
            };
            match cx.hir.written(def).whole.contains(place) {
                true => error(place),
                false => error(cx.hir.written(def).value).secondary(place, "the failure is here"),
            }
        }
        Failure::Cycle(consts) => {
            let first = consts.into_iter().map(|def| cx.span(def)).min()?;
            Diagnostic::error(first, "cycle detected when evaluating a constant").code("E0391")
        }
        Failure::TooLong => Diagnostic::undecided(
            cx.span(def),
            "evaluating this constant takes more steps than the limit",
        ),
        Failure::Unknown(_) => return None,
    })
}

impl Host for Checker<'_> {
    fn hidden_type(&self, solver: &Solver<'_>, opaque: AliasId) -> Option<Ty> {
        self.bodies.hidden_type(self.cx(solver), opaque)
    }

    fn const_value(&self, solver: &Solver<'_>, id: AliasId, args: &[Term]) -> Option<Const> {
        let instance = Instance { def: id.0, args: solver.program().erase_regions(args.to_vec()) };
        let cx = self.cx(solver);
        if cx.hir.is_local(id) && self.bodies.is_wrong(cx, id.0) {
            return Some(Const::ERROR);
        }
        match mono::evaluate(cx, &self.bodies, &instance) {
            Err(Failure::Panics(..) | Failure::Cycle(_))
                if is_always_evaluated(cx, id.0) && cx.hir.is_local(id) =>
            {
                Some(Const::ERROR)
            }
            result => result.ok()?,
        }
    }

    fn coroutine_witness(&self, solver: &Solver<'_>, id: ClosureId) -> Option<Vec<Ty>> {
        self.bodies.coroutine_witness(self.cx(solver), id)
    }

    fn return_type(&self, solver: &Solver<'_>, impl_id: ImplId, alias: AliasId) -> Option<Ty> {
        check::return_type(self.cx(solver), impl_id, alias)
    }
}
