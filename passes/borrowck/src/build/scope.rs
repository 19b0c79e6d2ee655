//! Scopes, and the drops that run when control leaves them.

use lazuli::Span;
use rustc_hash::FxHashMap;

use super::Builder;
use crate::bir::{Local, Point, StatementKind};

/// A number of nested scopes. It also names the innermost of those.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Depth(usize);

impl Depth {
    pub const OUTSIDE: Depth = Depth(0);
}

/// Where a jump goes, and how many scopes are open there.
#[derive(Clone, Copy)]
pub struct Target {
    pub point: Point,
    pub depth: Depth,
}

#[derive(Default)]
pub struct Scopes {
    open: Vec<Scope>,
    /// The scope that takes new temporaries.
    temporaries: Depth,
}

struct Scope {
    end: Span,
    cleanups: Vec<Cleanup>,
    /// For a cleanup's position and a target: the chain of statements from the one to the other.
    /// Jumps share these, so that the graph stays linear in the size of the body.
    chains: FxHashMap<(usize, Point), Point>,
}

#[derive(Clone, Copy)]
enum Cleanup {
    Value(Local),
    Storage(Local),
}

impl Cleanup {
    fn statement(self) -> StatementKind {
        match self {
            Cleanup::Value(local) => StatementKind::Drop(local),
            Cleanup::Storage(local) => StatementKind::StorageDead(local),
        }
    }
}

/// The last byte of a span, such as a block's closing brace.
pub fn end_of(span: Span) -> Span {
    Span { start: span.end.saturating_sub(1).max(span.start), ..span }
}

impl Scopes {
    pub fn innermost(&self) -> Depth {
        Depth(self.open.len())
    }

    pub fn temporaries(&self) -> Depth {
        self.temporaries
    }

    fn schedule(&mut self, Depth(depth): Depth, cleanup: Cleanup) {
        self.open[depth - 1].cleanups.push(cleanup);
        self.open[depth..].iter_mut().for_each(|inner| inner.chains.clear());
    }
}

impl Builder<'_> {
    /// Runs `f` in a scope for variables.
    pub(super) fn scoped<R>(&mut self, span: Span, f: impl FnOnce(&mut Self) -> R) -> R {
        let end = end_of(span);
        self.scopes.open.push(Scope { end, cleanups: Vec::new(), chains: FxHashMap::default() });
        let result = f(self);
        let cleanups = self.scopes.open.pop().into_iter().flat_map(|scope| scope.cleanups);
        for cleanup in cleanups.rev() {
            self.push(cleanup.statement(), end);
        }
        result
    }

    /// Runs `f` in a scope that also ends the temporaries made in it.
    pub(super) fn terminating<R>(&mut self, span: Span, f: impl FnOnce(&mut Self) -> R) -> R {
        self.scoped(span, |this| {
            let innermost = this.scopes.innermost();
            let outer = std::mem::replace(&mut this.scopes.temporaries, innermost);
            let result = f(this);
            this.scopes.temporaries = outer;
            result
        })
    }

    pub(super) fn schedule_storage(&mut self, scope: Depth, local: Local) {
        self.scopes.schedule(scope, Cleanup::Storage(local));
    }

    pub(super) fn schedule_drop(&mut self, scope: Depth, local: Local) {
        if self.types.needs_drop(self.bir.local_ty(local)) {
            self.scopes.schedule(scope, Cleanup::Value(local));
        }
    }

    /// A new point to jump to, outside any scope that is opened from now on.
    pub(super) fn target(&mut self, span: Span) -> Target {
        Target { point: self.detached(StatementKind::Nop, span), depth: self.scopes.innermost() }
    }

    /// Ends the current path with a jump.
    pub(super) fn jump(&mut self, target: Target) {
        if !self.frontier.is_empty() {
            let chain = self.chain_to(target);
            self.link(chain);
        }
    }

    /// Jumps, or goes on.
    pub(super) fn branch(&mut self, target: Target) {
        let frontier = self.frontier.clone();
        self.jump(target);
        self.frontier = frontier;
    }

    pub(super) fn may_panic(&mut self) {
        self.branch(self.unwind_target);
    }

    /// The first of the statements that leave the open scopes for `target`.
    fn chain_to(&mut self, target: Target) -> Point {
        let (mut next, mut missing) = (target.point, Vec::new());
        let scopes = self.scopes.open.iter().enumerate().skip(target.depth.0).rev();
        let pending = scopes.flat_map(|(depth, scope)| {
            (0..scope.cleanups.len()).rev().map(move |position| (depth, scope, position))
        });
        for (depth, scope, position) in pending {
            if let Some(&known) = scope.chains.get(&(position, target.point)) {
                next = known;
                break;
            }
            missing.push((depth, position, scope.cleanups[position], scope.end));
        }
        let is_unwinding = target.point == self.unwind_target.point;
        for (depth, position, cleanup, end) in missing.into_iter().rev() {
            // As in rustc, unwinding frees all storage at once, when it leaves the body.
            if !is_unwinding || matches!(cleanup, Cleanup::Value(_)) {
                let point = self.detached(cleanup.statement(), end);
                self.bir.statements[point].successors.push(next);
                next = point;
            }
            self.scopes.open[depth].chains.insert((position, target.point), next);
        }
        next
    }
}
