//! Patterns: what they read, what they bind, and guards.

use itertools::Itertools;
use lazuli::{AdtKind, Mutability, Region, Span, TyKind, Variance, with_stack};
use lazuli_hir::Attrs;
use lazuli_typeck::typed::{Arm, ExprId, LocalId, PatId, PatKind, WrittenTy};

use super::Builder;
use super::scope::{Depth, Target};
use crate::bir::*;

/// A variable of a pattern, and the place that it is bound to.
#[derive(Clone, Copy)]
struct Binding {
    variable: LocalId,
    by_ref: Option<Mutability>,
    place: Place,
    span: Span,
}

impl Builder<'_> {
    /// The patterns directly in one, each with the place that it matches.
    fn parts(&mut self, pat: PatId, place: Place) -> Vec<(PatId, Place)> {
        let body = self.body;
        let steps: Vec<(PatId, Option<Step>)> = match &body.pats[pat].kind {
            PatKind::Wild | PatKind::Value(_) | PatKind::Range { .. } => Vec::new(),
            PatKind::Binding { sub, .. } => sub.iter().map(|&sub| (sub, None)).collect(),
            PatKind::Or(cases) => cases.iter().map(|&case| (case, None)).collect(),
            PatKind::Deref(inner) => vec![(*inner, Some(Step::Deref))],
            PatKind::Fields { variant, fields, .. } => fields
                .iter()
                .map(|&(field, pat)| (pat, Some(Step::Field(*variant, field))))
                .collect(),
            PatKind::Slice { before, middle, after } => {
                let steps = self.slice_steps(place, before.len(), middle.is_some(), after.len());
                before.iter().chain(middle).chain(after).copied().zip(steps.map(Some)).collect()
            }
        };
        let project = |(pat, step): (PatId, Option<Step>)| {
            (pat, step.map_or(place, |step| self.project(place, step, body.pats[pat].ty)))
        };
        steps.into_iter().map(project).collect()
    }

    fn slice_steps(
        &self,
        place: Place,
        before: usize,
        has_middle: bool,
        after: usize,
    ) -> impl Iterator<Item = Step> + use<> {
        let (before, after) = (before as u64, after as u64);
        let len = match self.program.kind(self.bir.places[place].ty) {
            TyKind::Array(_, len) => self.program.const_value(len).map(|len| len as u64),
            _ => None,
        };
        let from_end = move |count: u64| match len {
            Some(len) => Offset::FromStart(len.saturating_sub(count)),
            None => Offset::FromEnd(count),
        };
        let run = move |start, end| Elements { start, end, min_len: len.unwrap_or(before + after) };
        let first =
            (0..before).map(move |at| run(Offset::FromStart(at), Offset::FromStart(at + 1)));
        let middle =
            has_middle.then(|| Step::Subslice(run(Offset::FromStart(before), from_end(after))));
        let last = (0..after).rev().map(move |at| run(from_end(at + 1), from_end(at)));
        first.map(Step::Element).chain(middle).chain(last.map(Step::Element))
    }

    /// Calls `f` for a pattern and each one in it, from the outside in.
    fn visit(&mut self, pat: PatId, place: Place, f: &mut impl FnMut(&mut Self, PatId, Place)) {
        f(self, pat, place);
        for (part, place) in self.parts(pat, place) {
            with_stack(|| self.visit(part, place, f));
        }
    }

    /// What must be read to tell whether a pattern itself matches.
    fn inspection(&self, pat: PatId) -> Option<Inspection> {
        let pat = &self.body.pats[pat];
        match (&pat.kind, self.program.kind(pat.ty)) {
            (PatKind::Value(_) | PatKind::Range { .. }, _) => Some(Inspection::Value),
            (PatKind::Fields { .. }, TyKind::Adt(id, _))
                if self.program[id].kind == AdtKind::Enum =>
            {
                let is_open = self.types.cx.hir.item(id).attrs.contains(Attrs::NON_EXHAUSTIVE);
                (self.program[id].variants.len() > 1 || is_open).then_some(Inspection::Discriminant)
            }
            (PatKind::Slice { before, middle, after }, TyKind::Slice(_)) => {
                (middle.is_none() || before.len() + after.len() > 0).then_some(Inspection::Length)
            }
            _ => None,
        }
    }

    pub(super) fn scrutinee(&mut self, id: ExprId) -> Place {
        let place = self.place(id);
        self.inspect(place, Inspection::Mention, self.body.exprs[id].span);
        place
    }

    /// Makes the reads that decide whether a pattern matches.
    pub(super) fn test(&mut self, pat: PatId, place: Place, scrutinee: Span) {
        self.visit(pat, place, &mut |this, id, place| {
            let pat = &this.body.pats[id];
            if let PatKind::Fields { written: Some(ty), .. } = pat.kind {
                let annotated = this.phantom(id, WrittenTy { ty, span: pat.span });
                this.require_subtype(place, annotated, pat.span);
            }
            let values = match pat.kind {
                PatKind::Value(value) => [Some(value), None],
                PatKind::Range { start, end, .. } => [start, end],
                _ => [None; 2],
            };
            for value in values.into_iter().flatten() {
                let local = this.new_local(LocalKind::Operand, this.body.exprs[value].ty, pat.span);
                this.store(local, value);
            }
            if let Some(inspection) = this.inspection(id) {
                let is_switch = matches!(pat.kind, PatKind::Fields { .. } | PatKind::Value(_));
                this.inspect(place, inspection, if is_switch { scrutinee } else { pat.span });
            }
        });
    }

    /// Makes a local for each variable of a pattern.
    pub(super) fn declare_all(&mut self, pat: PatId) -> Vec<Local> {
        let (mut pending, mut variables) = (vec![pat], Vec::new());
        while let Some(pat) = pending.pop() {
            let (kind, known) = (&self.body.pats[pat].kind, pending.len());
            if let PatKind::Binding { local, .. } = *kind {
                variables.push(local);
            }
            kind.for_each_part(|part| pending.push(part));
            pending[known..].reverse();
        }
        variables.into_iter().unique().map(|id| self.declare(id, LocalKind::Variable)).collect()
    }

    pub(super) fn schedule_all(&mut self, scope: Depth, variables: &[Local]) {
        for &local in variables {
            self.schedule_storage(scope, local);
            self.schedule_drop(scope, local);
        }
    }

    /// Calls `f` for each binding, on a path of its own for each case of an or-pattern.
    fn each_binding(&mut self, pat: PatId, place: Place, f: &mut impl FnMut(&mut Self, Binding)) {
        let (kind, span) = (&self.body.pats[pat].kind, self.body.pats[pat].span);
        let is_choice = matches!(kind, PatKind::Or(_));
        let (before, mut after) = (self.frontier.clone(), Points::new());
        for (part, place) in self.parts(pat, place) {
            with_stack(|| self.each_binding(part, place, f));
            if is_choice {
                after.extend(std::mem::replace(&mut self.frontier, before.clone()));
            }
        }
        if is_choice {
            self.frontier = after.into_iter().unique().collect();
        }
        if let PatKind::Binding { local: variable, by_ref, .. } = *kind {
            f(self, Binding { variable, by_ref, place, span });
        }
    }

    fn local_of(&self, binding: Binding) -> Local {
        self.bir.places[self.variables[&binding.variable]].local
    }

    fn bind_one(&mut self, binding: Binding, scrutinee: Span) {
        let rvalue = match binding.by_ref {
            None => self.consume(binding.place),
            Some(Mutability::Not) => Rvalue::Borrow(LoanKind::Shared, binding.place),
            Some(Mutability::Mut) => Rvalue::Borrow(LoanKind::Mut, binding.place),
        };
        let point = self.init(self.local_of(binding), rvalue, binding.span);
        self.bir.statements[point].role = Role::Binding(scrutinee);
    }

    /// Initializes the declared variables of a pattern that has matched.
    pub(super) fn bind(&mut self, pat: PatId, place: Place, scrutinee: Span) {
        self.each_binding(pat, place, &mut |this, binding| this.bind_one(binding, scrutinee));
    }

    /// Declares and initializes the variables of a pattern that has matched.
    pub(super) fn bind_in_scope(&mut self, pat: PatId, place: Place, scrutinee: Span) {
        let variables = self.declare_all(pat);
        self.bind(pat, place, scrutinee);
        self.schedule_all(self.scopes.innermost(), &variables);
    }

    /// Matches a pattern that cannot fail.
    pub(super) fn destructure(&mut self, pat: PatId, place: Place, scrutinee: Span) {
        self.test(pat, place, scrutinee);
        self.bind_in_scope(pat, place, scrutinee);
    }

    fn phantom(&mut self, pat: PatId, written: WrittenTy) -> Place {
        let local = self.new_local(LocalKind::Phantom, self.body.pats[pat].ty, written.span);
        self.bir.annotations.push(Annotation::Written(local, written));
        self.whole(local)
    }

    pub(super) fn require_subtype(&mut self, sub: Place, sup: Place, span: Span) {
        self.bir.annotations.push(Annotation::Related(sub, Variance::Covariant, sup, span));
    }

    /// Gives each declared variable of a pattern its part of a written type, and returns a place
    /// of that type.
    pub(super) fn annotate(&mut self, pat: PatId, written: WrittenTy) -> Place {
        let annotated = self.phantom(pat, written);
        self.visit(pat, annotated, &mut |this, pat, part| {
            if let PatKind::Binding { local, by_ref, .. } = this.body.pats[pat].kind {
                let variable = this.variables[&local];
                let bound = if by_ref.is_some() { this.deref(variable) } else { variable };
                let same = Annotation::Related(bound, Variance::Invariant, part, written.span);
                this.bir.annotations.push(same);
            }
        });
        annotated
    }

    /// Each arm may be passed over for the next, whatever its pattern.
    pub(super) fn match_arms(&mut self, dest: Local, scrutinee: ExprId, arms: &[Arm]) {
        let (place, span) = (self.scrutinee(scrutinee), self.body.exprs[scrutinee].span);
        if arms.is_empty() {
            self.inspect(place, Inspection::Initialized, span);
        }
        let has_guard = arms.iter().any(|arm| arm.guard.is_some());
        let held = if has_guard { self.deciding_places(arms, place) } else { Vec::new() };
        let mut done = Points::new();
        for (position, arm) in arms.iter().enumerate() {
            let next = self.target(span);
            self.test(arm.pat, place, span);
            if position + 1 < arms.len() {
                self.branch(next);
            }
            self.terminating(self.body.exprs[arm.body].span, |this| {
                match arm.guard {
                    Some(guard) => this.guarded(arm.pat, (place, span), guard, &held, next),
                    None => this.bind_in_scope(arm.pat, place, span),
                }
                this.store_terminating(dest, arm.body);
            });
            done.append(&mut self.frontier);
            self.enter(next.point);
        }
        self.frontier = done;
    }

    /// The places that a guard must not change, since the choice of the arm rests on them.
    fn deciding_places(&mut self, arms: &[Arm], scrutinee: Place) -> Vec<Place> {
        let mut places = Vec::new();
        for arm in arms {
            self.visit(arm.pat, scrutinee, &mut |this, pat, place| {
                let is_tested = this.inspection(pat).is_some();
                if is_tested || matches!(this.body.pats[pat].kind, PatKind::Binding { .. }) {
                    places.extend(is_tested.then_some(place));
                    places.extend(this.bir.places.pointers(place));
                }
            });
        }
        places.into_iter().unique().collect()
    }

    /// A guard sees the variables through shared references. Values are moved only once it holds.
    fn guarded(
        &mut self,
        pat: PatId,
        matched: (Place, Span),
        guard: ExprId,
        held: &[Place],
        next: Target,
    ) {
        let ((place, scrutinee), span) = (matched, self.body.exprs[guard].span);
        let variables = self.declare_all(pat);
        let (retry, failure) = (self.target(span), self.target(span));
        self.enter(retry.point);
        let views = self.bind_views(pat, place, scrutinee);
        let holds = self.hold(held, scrutinee);
        let swap = |this: &mut Self, (variable, place)| this.variables.insert(variable, place);
        let hidden: Vec<_> = views.iter().map(|&view| swap(self, view)).collect();
        self.condition(guard, failure);
        for (&(variable, view), hidden) in views.iter().zip(hidden) {
            self.variables.extend(hidden.map(|place| (variable, place)));
            self.inspect(view, Inspection::Mention, span);
        }
        self.release(holds, span);

        let passed = std::mem::take(&mut self.frontier);
        self.enter(failure.point);
        let mut has_cases = false;
        self.visit(pat, place, &mut |this, pat, _| {
            has_cases |= matches!(this.body.pats[pat].kind, PatKind::Or(_));
        });
        if has_cases {
            self.branch(retry);
        }
        self.link(next.point);
        self.frontier = passed;
        self.each_binding(pat, place, &mut |this, binding| {
            if binding.by_ref.is_none() {
                this.bind_one(binding, scrutinee);
            }
        });
        self.schedule_all(self.scopes.innermost(), &variables);
    }

    /// The place by which a guard sees each variable.
    fn bind_views(&mut self, pat: PatId, place: Place, scrutinee: Span) -> Vec<(LocalId, Place)> {
        let mut views: Vec<(LocalId, Local)> = Vec::new();
        self.each_binding(pat, place, &mut |this, binding| {
            let local = this.local_of(binding);
            let known = views.iter().find(|view| view.0 == binding.variable).map(|view| view.1);
            let view = known.unwrap_or_else(|| {
                let ty =
                    this.program.mk_ref(Region::ERASED, this.bir.local_ty(local), Mutability::Not);
                let view = this.new_local(LocalKind::Guard, ty, binding.span);
                this.bir.locals[view].name = this.bir.locals[local].name.clone();
                views.push((binding.variable, view));
                view
            });
            if binding.by_ref.is_some() {
                this.bind_one(binding, scrutinee);
            }
            let seen = if binding.by_ref.is_some() { this.whole(local) } else { binding.place };
            this.init(view, Rvalue::Borrow(LoanKind::Shared, seen), binding.span);
        });
        views.into_iter().map(|(variable, view)| (variable, self.deref(self.whole(view)))).collect()
    }
}
