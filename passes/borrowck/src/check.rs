//! Runs the analyses on a body and on each closure in it.

use std::sync::{Mutex, PoisonError};

use itertools::Itertools;
use lazuli::{AliasId, DefId, with_stack};
use lazuli_hir::{Diagnostic, Level};
use lazuli_typeck::typed::{ExprId, ExprKind, TypedBody};
use lazuli_typeck::{Bodies, Cx};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::bir::{Bir, Flow};
use crate::build::{build, is_inert_const};
use crate::diagnostics::Reporter;
use crate::finding::{Finding, Kind};
use crate::loans::{Liveness, Loans};
use crate::regions::{self, Requirement, TemplateCache};
use crate::types::{TypeCache, Types};
use crate::{moves, mutability};

/// The most lifetimes that a type may have when it is written out in full.
const MOST_SLOTS: usize = 10_000;

/// Checks bodies, and remembers what the solver has said of their types. Use one with one solver.
/// Threads may share it.
#[derive(Default)]
pub struct BorrowChecker {
    /// One for each thread that has been checking at the same time.
    idle: Mutex<Vec<Caches>>,
}

#[derive(Default)]
struct Caches {
    types: TypeCache,
    templates: TemplateCache,
}

/// The body of one item.
struct Item<'a> {
    types: &'a Types<'a>,
    templates: &'a TemplateCache,
    bodies: &'a Bodies,
    body: &'a TypedBody,
}

impl BorrowChecker {
    /// What is wrong with the moves, borrows and lifetimes in the body of a function, const or
    /// static. Nothing, if it has no typed body.
    pub fn check(&self, cx: Cx<'_>, bodies: &Bodies, owner: DefId) -> Vec<Finding> {
        self.with_item(cx, bodies, owner, |item| item.check()).unwrap_or_default()
    }

    /// The BIR of an item's body and of the closures in it, as text.
    pub fn dump(&self, cx: Cx<'_>, bodies: &Bodies, owner: DefId) -> String {
        self.with_item(cx, bodies, owner, |item| item.dump(None)).unwrap_or_default()
    }

    /// Whether a borrow of a const can be promoted, though its type may have a destructor or
    /// interior mutability. Other crates need to be told this, as they do not see its body.
    pub fn is_inert_by_value(&self, cx: Cx<'_>, bodies: &Bodies, id: AliasId) -> bool {
        self.with_types(cx, id.0, |types, _| {
            cx.program[id].const_ty.is_some_and(|ty| !types.is_inert(ty))
                && is_inert_const(types, bodies, id, 0)
        })
    }

    fn with_types<R>(
        &self,
        cx: Cx<'_>,
        owner: DefId,
        f: impl FnOnce(&Types<'_>, &TemplateCache) -> R,
    ) -> R {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let caches = idle().pop().unwrap_or_default();
        let result = f(&Types::new(cx, owner, &caches.types), &caches.templates);
        idle().push(caches);
        result
    }

    fn with_item<R>(
        &self,
        cx: Cx<'_>,
        bodies: &Bodies,
        owner: DefId,
        f: impl FnOnce(&Item<'_>) -> R,
    ) -> Option<R> {
        let typed = bodies.typed(cx, owner)?;
        Some(self.with_types(cx, owner, |types, templates| {
            f(&Item { types, templates, bodies, body: &types.shape_body(&typed) })
        }))
    }
}

impl Item<'_> {
    fn build(&self, closure: Option<ExprId>) -> Bir {
        build(self.types, self.bodies, self.body, closure)
    }

    fn dump(&self, closure: Option<ExprId>) -> String {
        let bir = self.build(closure);
        let inner =
            bir.children.iter().map(|&child| with_stack(|| self.dump(Some(child)))).join("");
        bir.dump(self.types.cx, self.body) + &inner
    }

    fn check(&self) -> Vec<Finding> {
        if let Some(expr) =
            self.body.exprs.iter().find(|it| self.types.slot_count(it.ty) > MOST_SLOTS)
        {
            let message =
                format!("borrows are not checked: this type has over {MOST_SLOTS} lifetimes");
            return vec![Finding {
                kind: Kind::Subset,
                diagnostic: Diagnostic::undecided(expr.span, message),
            }];
        }
        let mut findings = Vec::new();
        self.check_graph(None, &mut findings);
        if !findings.is_empty() && self.has_async_closure() {
            findings.iter_mut().filter(|it| it.kind == Kind::Subset).for_each(doubt);
        }
        self.doubt_editions(&mut findings);
        findings.into_iter().unique().collect()
    }

    /// Expanded source does not say which edition a macro was written in. So an error in a macro's
    /// output stands only if it is one however long temporaries last.
    fn doubt_editions(&self, findings: &mut Vec<Finding>) {
        let is_in_macro =
            |it: &Finding| self.types.cx.hir.sources.is_untraced(it.diagnostic.span());
        if !findings.iter().any(is_in_macro) {
            return;
        }
        let mut others = Vec::new();
        Item { types: &self.types.in_other_edition(), ..*self }.check_graph(None, &mut others);
        let stands = |it: &Finding| {
            others.iter().any(|other| other.diagnostic.span() == it.diagnostic.span())
        };
        let doubted = findings.extract_if(.., |it| is_in_macro(it) && !stands(it)).last();
        findings.extend(doubted.map(|Finding { kind, diagnostic }| {
            let message =
                "cannot check this borrow: it depends on the edition of the macro that wrote it";
            Finding { kind, diagnostic: Diagnostic::undecided(diagnostic.span(), message) }
        }));
    }

    fn has_async_closure(&self) -> bool {
        self.body
            .exprs
            .iter()
            .any(|it| matches!(&it.kind, ExprKind::Closure(closure) if closure.is_async))
    }

    /// Checks the closures in a body first, as it must meet their requirements, and returns its own.
    fn check_graph(
        &self,
        closure: Option<ExprId>,
        findings: &mut Vec<Finding>,
    ) -> Vec<Requirement> {
        let (types, program, bir) = (self.types, self.types.cx.program, &self.build(closure));
        let mut closures = FxHashMap::default();
        for &child in &bir.children {
            if let ExprKind::Closure(inner) = &self.body.exprs[child].kind {
                closures.insert(inner.id, with_stack(|| self.check_graph(Some(child), findings)));
            }
        }
        let (constraints, typing) =
            regions::collect(types, self.templates, (self.body, bir), &closures);
        let (mut solution, flow, typing) =
            (regions::solve(constraints, closure.is_some()), &Flow::new(bir), &typing);
        let requirements = std::mem::take(&mut solution.requirements);
        let (loans, liveness) =
            (&Loans::new(types, flow, typing), &Liveness::new(types, flow, typing));
        let blamed = FxHashSet::default();
        let mut reporter = Reporter {
            types,
            program,
            bir,
            flow,
            typing,
            solution: &solution,
            loans,
            liveness,
            findings,
            blamed,
        };
        reporter.report_regions();
        reporter.report_conflicts(loans.conflicts(liveness, &solution.graph));
        reporter.report_mutability(mutability::check(program, flow));
        reporter.report_moves(moves::check(types, flow));
        requirements
    }
}

/// The type of an async closure does not say what its future borrows, so a missing relation
/// near one proves nothing.
fn doubt(Finding { diagnostic, .. }: &mut Finding) {
    let message = format!("cannot check the lifetimes of an async closure: {}", diagnostic.message);
    (diagnostic.level, diagnostic.code, diagnostic.message) = (Level::Undecided, None, message);
}
