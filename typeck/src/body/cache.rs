//! Checking each body once, on demand, and finding the cycles among bodies.
//!
//! One body needs another when it asks whether an opaque type has an auto trait. A body that asks
//! for one that is still being checked is *blocked*, and so is each that asks for a blocked one.
//! That does not depend on where checking starts, so any number of threads give the same result.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};

use lazuli::{
    AliasId, Answer, Cause, ClosureId, DefId, DefTable, Env, Flags, Head, Span, Ty, Unsolved,
    with_stack,
};
use lazuli_hir::body::{Body, ExprKind as Written};
use lazuli_hir::{Diagnostic, ItemKind, Level};
use rustc_hash::{FxHashMap, FxHashSet};

use super::opaque::defined_by;
use super::stages::{Outcome, infer_body};
use super::witness::witness;
use crate::context::Cx;
use crate::report;
use crate::typed::TypedBody;

/// The typed bodies of a program. It may be shared among threads.
#[derive(Default)]
pub struct Bodies {
    checked: DefTable<Checked>,
    in_progress: Mutex<FxHashMap<ThreadId, Vec<Frame>>>,
}

struct Checked {
    outcome: Outcome,
    blocked_on: Vec<DefId>,
}

/// A body that a thread is checking.
struct Frame {
    owner: DefId,
    /// Its types, once they are all known.
    typed: Option<Arc<TypedBody>>,
    blocked_on: Vec<DefId>,
}

/// What one body can learn of another.
enum Glimpse {
    Typed(Arc<TypedBody>),
    /// It has errors, which it reports itself.
    Wrong,
    Unknown,
}

impl Bodies {
    /// The typed body of a function, const or static. `None` if it has none, has type errors, or
    /// is undecided.
    pub fn typed(&self, cx: Cx<'_>, owner: DefId) -> Option<Arc<TypedBody>> {
        if let Glimpse::Typed(typed) = self.glimpse(cx, owner) { Some(typed) } else { None }
    }

    /// Whether a body has type errors.
    pub(crate) fn is_wrong(&self, cx: Cx<'_>, owner: DefId) -> bool {
        matches!(self.glimpse(cx, owner), Glimpse::Wrong)
    }

    /// What is wrong with the types in a body.
    pub fn diagnostics(&self, cx: Cx<'_>, owner: DefId) -> Vec<Diagnostic> {
        let Some(checked) = self.check(cx, owner) else { return Vec::new() };
        let mut diagnostics = checked.outcome.diagnostics.clone();
        if !checked.blocked_on.is_empty() {
            diagnostics.retain(|diagnostic| diagnostic.level != Level::Undecided);
            diagnostics.extend(self.cycle_error(cx, owner));
        }
        for &(id, hidden) in checked.outcome.typed.iter().flat_map(|typed| &typed.hidden_types) {
            diagnostics.extend(self.hidden_type_error(cx, owner, id, hidden));
        }
        diagnostics
    }

    /// The type that an opaque type hides, in terms of its own parameters.
    pub fn hidden_type(&self, cx: Cx<'_>, id: AliasId) -> Option<Ty> {
        for owner in definers(cx, id) {
            match self.glimpse(cx, owner) {
                Glimpse::Typed(typed) => {
                    match typed.hidden_types.iter().find(|hidden| hidden.0 == id) {
                        Some(&(_, hidden)) => return Some(hidden),
                        None => continue,
                    }
                }
                Glimpse::Wrong => return Some(Ty::ERROR),
                Glimpse::Unknown => return None,
            }
        }
        cx.hir.is_local(id).then_some(Ty::ERROR)
    }

    /// The types that an `async` block holds across its `await`s.
    pub fn coroutine_witness(&self, cx: Cx<'_>, id: ClosureId) -> Option<Vec<Ty>> {
        if let Some(held) = cx.hir.upstream_witness(id) {
            return Some(held);
        }
        match self.glimpse(cx, cx.program.decl(id).parent?) {
            Glimpse::Typed(typed) => Some(witness(cx, &typed, id)),
            Glimpse::Wrong => Some(Vec::new()),
            Glimpse::Unknown => None,
        }
    }

    fn with_frames<R>(&self, f: impl FnOnce(&mut Vec<Frame>) -> R) -> R {
        let mut threads: MutexGuard<'_, _> =
            self.in_progress.lock().unwrap_or_else(PoisonError::into_inner);
        f(threads.entry(thread::current().id()).or_default())
    }

    fn with_top(&self, f: impl FnOnce(&mut Frame)) {
        self.with_frames(|frames| frames.last_mut().map(f));
    }

    fn check(&self, cx: Cx<'_>, owner: DefId) -> Option<&Checked> {
        if let Some(checked) = self.checked.get(owner) {
            return Some(checked);
        }
        let body = cx.hir.body(owner)?;
        self.with_frames(|frames| {
            frames.push(Frame { owner, typed: None, blocked_on: Vec::new() })
        });
        let publish =
            |typed: &Arc<TypedBody>| self.with_top(|frame| frame.typed = Some(typed.clone()));
        let mut outcome = with_stack(|| infer_body(cx, body, publish));
        let blocked_on = self.with_frames(Vec::pop)?.blocked_on;
        outcome.typed = outcome.typed.filter(|_| blocked_on.is_empty());
        Some(self.checked.insert(owner, Checked { outcome, blocked_on }))
    }

    fn glimpse(&self, cx: Cx<'_>, owner: DefId) -> Glimpse {
        let (own, is_in_progress) = self.with_frames(|frames| {
            let own = frames.last().filter(|top| top.owner == owner).map(|top| top.typed.clone());
            (own, frames.iter().any(|frame| frame.owner == owner))
        });
        if let Some(own) = own {
            return own.map_or(Glimpse::Unknown, Glimpse::Typed);
        }
        let checked = if is_in_progress { None } else { self.check(cx, owner) };
        if is_in_progress || checked.is_some_and(|checked| !checked.blocked_on.is_empty()) {
            self.with_top(|frame| frame.blocked_on.push(owner));
            return Glimpse::Unknown;
        }
        let is_undecided = |diagnostic: &Diagnostic| diagnostic.level == Level::Undecided;
        match checked.map(|checked| &checked.outcome) {
            Some(Outcome { typed: Some(typed), .. }) => Glimpse::Typed(typed.clone()),
            Some(outcome) if !outcome.diagnostics.iter().any(is_undecided) => Glimpse::Wrong,
            _ => Glimpse::Unknown,
        }
    }

    /// The bodies that `owner` is blocked on, directly or not.
    fn blockers(&self, cx: Cx<'_>, owner: DefId) -> FxHashSet<DefId> {
        let (mut found, mut stack) = (FxHashSet::default(), vec![owner]);
        while let Some(next) = stack.pop() {
            let direct = self.check(cx, next).into_iter().flat_map(|checked| &checked.blocked_on);
            stack.extend(direct.filter(|&&other| found.insert(other)));
        }
        found
    }

    /// A cycle is reported once, by the first of its bodies.
    fn cycle_error(&self, cx: Cx<'_>, owner: DefId) -> Option<Diagnostic> {
        let blockers = self.blockers(cx, owner);
        let mut cycle: Vec<_> = blockers
            .into_iter()
            .filter(|&other| self.blockers(cx, other).contains(&owner))
            .collect();
        cycle.sort_by_key(|&def| (cx.program.decl(def).span, def));
        let others = cycle.strip_prefix(&[owner])?;
        let decl = cx.program.decl(owner);
        let message = format!("cycle detected when inferring the hidden types of `{}`", decl.name);
        let error = Diagnostic::error(decl.span, message).code("E0391");
        let error = others.iter().fold(error, |error, &other| {
            error.secondary(
                cx.program.decl(other).span,
                "the two bodies need each other's hidden types",
            )
        });
        Some(error.help("declare the auto trait on the opaque type, as in `impl Trait + Send`"))
    }

    fn hidden_type_error(
        &self,
        cx: Cx<'_>,
        owner: DefId,
        id: AliasId,
        hidden: Ty,
    ) -> Option<Diagnostic> {
        let (span, owner_span) = (cx.program.decl(id).span, cx.program.decl(owner).span);
        if self.expands_to(cx, hidden, id) {
            return Some(
                Diagnostic::error(span, "cannot resolve opaque type: it would contain itself")
                    .code("E0720"),
            );
        }
        if self.awaits(cx, hidden, id, &mut FxHashSet::default()) {
            return Some(
                Diagnostic::error(owner_span, "recursion in an async fn requires boxing")
                    .code("E0733"),
            );
        }
        if let Some(error) = unmet_bound(cx, owner, id, hidden) {
            return Some(error);
        }
        let normalized = |ty| cx.solver.normalize(cx.solver.env_of(id.0), ty).unwrap_or(ty);
        let first =
            self.hidden_type(cx, id).filter(|&first| first != hidden && first != Ty::ERROR)?;
        let message = "concrete type differs from previous defining opaque type use";
        (normalized(first) != normalized(hidden)).then(|| Diagnostic::error(owner_span, message))
    }

    /// Whether revealing the opaque types in `ty`, again and again, leads to `id`.
    fn expands_to(&self, cx: Cx<'_>, ty: Ty, id: AliasId) -> bool {
        let (mut seen, mut stack) = (FxHashSet::default(), vec![ty]);
        while let Some(ty) = stack.pop() {
            cx.program.walk(ty, |_, node| {
                if let Head::Alias(_, alias, _) = node.head
                    && is_opaque(cx, alias)
                    && seen.insert(alias)
                {
                    stack.extend(self.hidden_type(cx, alias));
                }
                node.flags.intersects(Flags::ALIAS)
            });
        }
        seen.contains(&id)
    }

    /// Whether the future `ty` holds the future `id` in place, and not behind a pointer.
    fn awaits(&self, cx: Cx<'_>, ty: Ty, id: AliasId, seen: &mut FxHashSet<DefId>) -> bool {
        let parts = match cx.program.head(ty) {
            Head::Alias(_, alias, _) if alias == id => return true,
            Head::Alias(_, alias, _) if is_opaque(cx, alias) && seen.insert(alias.0) => {
                Vec::from_iter(self.hidden_type(cx, alias))
            }
            Head::Coroutine(block) if seen.insert(block.0) => {
                let env = cx
                    .program
                    .decl(block)
                    .parent
                    .map_or(Env::EMPTY, |owner| cx.solver.env_of(owner));
                let held = self.coroutine_witness(cx, block).into_iter().flatten();
                held.map(|part| cx.solver.normalize(env, part).unwrap_or(part)).collect()
            }
            _ => return false,
        };
        with_stack(|| parts.into_iter().any(|part| self.awaits(cx, part, id, seen)))
    }
}

/// A hidden type has met its bounds in the body that defines it, which may have assumed more than
/// a type alias does.
fn unmet_bound(cx: Cx<'_>, owner: DefId, id: AliasId, hidden: Ty) -> Option<Diagnostic> {
    let program = cx.program;
    let is_own = cx.hir.ancestors(id.0).any(|outer| outer == owner);
    if is_own && hidden != Ty::UNIT {
        return None;
    }
    let opaque = program.mk_alias(id, &program.identity_args(id));
    let env = cx.solver.env_of(id.0);
    let nested: Vec<_> = defined_by(cx.hir, owner).collect();
    let mut infer = cx.solver.infer(cx.solver.defining(env, &nested));
    infer.ignore_regions();
    let span = if is_own { cx.span(id) } else { cx.hir.body(owner).map_or(cx.span(id), tail_span) };
    let bounds = program[id].bounds.iter().map(|bound| {
        program.replace(bound.predicate, Flags::ALIAS, |term, _| {
            (term == opaque.term()).then_some(hidden.term())
        })
    });
    bounds.chain([program.mk_well_formed(hidden)]).find_map(|bound| {
        let unsolved =
            Unsolved { obligation: infer.obligation(Cause::at(span), bound), answer: Answer::No };
        (!infer.may_hold(bound)).then(|| report::unsolved(cx, id.0, &mut infer, &unsolved))?
    })
}

fn tail_span(body: &Body) -> Span {
    let value = &body.exprs[body.value];
    match &value.kind {
        Written::Block(block) => block.tail.map_or(value.span, |tail| body.exprs[tail].span),
        _ => value.span,
    }
}

fn is_opaque(cx: Cx<'_>, id: AliasId) -> bool {
    matches!(cx.program[id].kind, lazuli::AliasKind::Opaque { .. })
}

/// The bodies that may define an opaque type.
fn definers(cx: Cx<'_>, id: AliasId) -> Vec<DefId> {
    let hir = cx.hir;
    match hir.ancestors(id.0).find(|&outer| hir.item(outer).kind != ItemKind::Opaque) {
        Some(owner) if matches!(hir.item(owner).kind, ItemKind::Fn | ItemKind::AssocFn) => {
            vec![owner]
        }
        _ => hir
            .local
            .items
            .iter()
            .copied()
            .filter(|&item| hir.item(item).defines.contains(&id))
            .collect(),
    }
}
