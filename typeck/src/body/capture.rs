//! What each closure captures and how, and so what kind it is.

use lazuli::{AdtKind, ClosureId, ClosureKind, Head, Mutability, Span, Ty, TyKind, with_stack};
use lazuli_hir::Attrs;
use rustc_hash::FxHashMap;

use super::inference::Inference;
use crate::typed::{
    BorrowKind, Capture, CaptureMode, Closure, ExprId, ExprKind, FieldIndex, LocalId, PatId,
    PatKind, Projection, Stmt,
};

/// A place in a variable from outside the closure.
#[derive(Clone)]
struct Place {
    local: LocalId,
    /// Each with the type that it gives. `None` is a step that no capture can take: into an
    /// array, an enum or a union.
    steps: Vec<(Option<Projection>, Ty)>,
}

impl Place {
    fn then(mut self, step: Option<Projection>, ty: Ty) -> Place {
        self.steps.push((step, ty));
        self
    }
}

struct Use {
    place: Place,
    mode: CaptureMode,
    span: Span,
}

/// Collects the uses of outer places in one closure.
struct Uses<'c, 'a> {
    inference: &'c mut Inference<'a>,
    /// How many closures are around the closure's own variables.
    depth: usize,
    found: Vec<Use>,
}

impl Inference<'_> {
    pub fn infer_captures(&mut self) {
        let nodes = self.typed.exprs.iter_enumerated().filter_map(|(id, expr)| match &expr.kind {
            ExprKind::Closure(closure) => Some((closure.id, id)),
            _ => None,
        });
        let nodes: FxHashMap<ClosureId, ExprId> = nodes.collect();
        for (id, depth) in std::mem::take(&mut self.closures.finished) {
            let Some(&node) = nodes.get(&id) else { continue };
            let ExprKind::Closure(mut closure) = self.typed.exprs[node].kind.clone() else {
                continue;
            };
            self.infer_closure(&mut closure, self.ty_of(node), depth);
            self.typed.exprs[node].kind = ExprKind::Closure(closure);
            for call in self.deferred.calls.remove(&id).into_iter().flatten() {
                self.try_resolve_closure_call(call);
            }
        }
    }

    fn infer_closure(&mut self, closure: &mut Closure, ty: Ty, depth: usize) {
        let (program, span) = (self.program, self.program.decl(closure.id).span);
        let mut uses = Uses { inference: self, depth, found: Vec::new() };
        uses.consume(closure.body);
        let mut kind = ClosureKind::Fn;
        for mut used in uses.found {
            self.restrict_precision(&mut used);
            kind = kind.max(match used.mode {
                CaptureMode::Shared => ClosureKind::Fn,
                CaptureMode::Unique | CaptureMode::Mut => ClosureKind::FnMut,
                CaptureMode::Value => ClosureKind::FnOnce,
            });
            self.restrict_moves(&mut used, closure.is_move);
            self.add_capture(&mut closure.captures, used);
        }
        let captures = program.mk_tuple(closure.captures.iter().map(|capture| {
            let ty = capture
                .projections
                .last()
                .map_or(self.typed.locals[capture.local].ty, |step| step.1);
            match capture.mode {
                CaptureMode::Value => ty,
                CaptureMode::Shared => self.mk_ref(ty, Mutability::Not),
                CaptureMode::Unique | CaptureMode::Mut => self.mk_ref(ty, Mutability::Mut),
            }
        }));
        let parts = program.args(ty);
        self.demand(span, parts[parts.len() - 1].as_ty(), captures);
        if let TyKind::Closure(own) = program.kind(ty) {
            // A kind that was expected stands; the borrow checker holds the body to it.
            _ = self.unify(span, own.kind, program.mk_closure_kind(kind));
        }
    }

    /// The type that the step at `index` starts from.
    fn ty_before(&mut self, place: &Place, index: usize) -> Ty {
        let ty =
            index.checked_sub(1).map_or(self.typed.locals[place.local].ty, |at| place.steps[at].1);
        self.shallow(Span::NONE, ty)
    }

    /// Shortens a use before its first step that passes `stop`, which is given its starting type.
    fn truncate(&mut self, used: &mut Use, mut stop: impl FnMut(&mut Self, usize, Ty) -> bool) {
        let mut is_cut = false;
        let mut len = used.place.steps.len();
        for index in 0..used.place.steps.len() {
            let base = self.ty_before(&used.place, index);
            if !is_cut && stop(self, index, base) {
                (is_cut, len) = (true, index);
            }
            if is_cut
                && used.mode == CaptureMode::Mut
                && self.program.head(base) == Head::Ref(Mutability::Mut)
            {
                used.mode = CaptureMode::Unique;
            }
        }
        used.place.steps.truncate(len);
    }

    fn restrict_precision(&mut self, used: &mut Use) {
        let steps = used.place.steps.clone();
        let bases: Vec<Head> =
            (0..steps.len()).map(|at| self.program.head(self.ty_before(&used.place, at))).collect();
        if used.mode != CaptureMode::Value
            && bases.iter().any(|head| matches!(head, Head::RawPtr(_)))
        {
            used.mode = CaptureMode::Shared;
        }
        // Past the last `&`, to be more precise gains nothing.
        let last_deref = steps.iter().rposition(|step| step.0 == Some(Projection::Deref));
        let shared_end =
            last_deref.filter(|&at| bases[at] == Head::Ref(Mutability::Not)).map(|at| at + 1);
        let (is_borrowed, is_whole) = (used.mode != CaptureMode::Value, self.body.edition < 2021);
        self.truncate(used, |this, index, _| {
            let is_packed = |id| this.cx.hir.item(id).attrs.contains(Attrs::REPR_PACKED);
            is_whole
                || steps[index].0.is_none()
                || Some(index) == shared_end
                || matches!(bases[index], Head::RawPtr(_))
                || matches!(bases[index], Head::Adt(id) if is_borrowed && is_packed(id))
        });
    }

    /// Nothing can be moved out from behind a pointer, or out of a type with a destructor.
    fn restrict_moves(&mut self, used: &mut Use, is_move: bool) {
        if !is_move && used.mode != CaptureMode::Value {
            return;
        }
        used.mode = CaptureMode::Value;
        let steps = used.place.steps.clone();
        self.truncate(used, |_, index, _| steps[index].0 == Some(Projection::Deref));
        let ty = self.ty_before(&used.place, used.place.steps.len());
        if !used.place.steps.is_empty() && !self.is_copy(ty) {
            self.truncate(used, |this, _, base| this.has_destructor(base));
        }
    }

    /// Adds a use, merging it with the captures that contain it or that it contains.
    fn add_capture(&mut self, captures: &mut Vec<Capture>, mut used: Use) {
        let mut position = None;
        while let Some(at) = captures.iter().position(|capture| overlaps(capture, &used.place)) {
            let Capture { local, projections, mode, span } = captures.remove(at);
            let steps = projections.into_iter().map(|(step, ty)| (Some(step), ty)).collect();
            let mut other = Use { place: Place { local, steps }, mode, span };
            let len = other.place.steps.len().min(used.place.steps.len());
            self.truncate(&mut other, |_, index, _| index == len);
            self.truncate(&mut used, |_, index, _| index == len);
            if other.mode >= used.mode {
                used = other;
            }
            position = position.or(Some(at));
        }
        let projections =
            used.place.steps.into_iter().filter_map(|(step, ty)| Some((step?, ty))).collect();
        let capture =
            Capture { local: used.place.local, projections, mode: used.mode, span: used.span };
        captures.insert(position.unwrap_or(captures.len()), capture);
    }
}

fn overlaps(capture: &Capture, place: &Place) -> bool {
    capture.local == place.local
        && capture.projections.iter().zip(&place.steps).all(|(a, b)| Some(a.0) == b.0)
}

fn borrowing(mutability: Mutability) -> CaptureMode {
    if mutability == Mutability::Mut { CaptureMode::Mut } else { CaptureMode::Shared }
}

impl Uses<'_, '_> {
    fn record(&mut self, place: Option<Place>, mut mode: CaptureMode, span: Span) {
        let Some(place) = place else { return };
        let ty = self.inference.ty_before(&place, place.steps.len());
        if mode == CaptureMode::Value && self.inference.is_copy(ty) {
            mode = CaptureMode::Shared;
        }
        self.found.push(Use { place, mode, span });
    }

    fn root(&self, local: LocalId) -> Option<Place> {
        let is_outer = self.inference.closures.depth_of(local) < self.depth;
        is_outer.then_some(Place { local, steps: Vec::new() })
    }

    fn field(&mut self, base: Ty, index: FieldIndex) -> Option<Projection> {
        let (program, base) = (self.inference.program, self.inference.shallow(Span::NONE, base));
        let is_whole =
            matches!(program.kind(base), TyKind::Adt(id, _) if program[id].kind != AdtKind::Struct);
        (!is_whole).then_some(Projection::Field(index))
    }

    /// The outer place that an expression names, if any. Its other operands are walked.
    fn place(&mut self, expr: ExprId) -> Option<Place> {
        let (base, step) = match self.inference.typed.exprs[expr].kind {
            ExprKind::Local(local) => return self.root(local),
            ExprKind::Deref(base) => (base, Some(Projection::Deref)),
            ExprKind::Field(base, index) => (base, self.field(self.inference.ty_of(base), index)),
            ExprKind::Index { base, index } => {
                self.consume(index);
                (base, None)
            }
            _ => {
                with_stack(|| self.walk(expr));
                return None;
            }
        };
        Some(with_stack(|| self.place(base))?.then(step, self.inference.ty_of(expr)))
    }

    fn access(&mut self, expr: ExprId, mode: CaptureMode) {
        let place = self.place(expr);
        self.record(place, mode, self.inference.span(expr));
    }

    fn consume(&mut self, expr: ExprId) {
        self.access(expr, CaptureMode::Value);
    }

    fn matched(&mut self, scrutinee: ExprId, pats: impl IntoIterator<Item = PatId>) {
        let Some(place) = self.place(scrutinee) else { return };
        let span = self.inference.span(scrutinee);
        if self.inference.body.edition < 2021 {
            self.record(Some(place.clone()), CaptureMode::Shared, span);
        }
        pats.into_iter().for_each(|pat| self.pattern(pat, place.clone(), span));
    }

    fn walk(&mut self, expr: ExprId) {
        match self.inference.typed.exprs[expr].kind.clone() {
            ExprKind::Borrow { kind: BorrowKind::Shared, place, .. } => {
                self.access(place, CaptureMode::Shared)
            }
            ExprKind::Borrow { place, .. } => self.access(place, CaptureMode::Mut),
            ExprKind::RawBorrow(mutability, place) => self.access(place, borrowing(mutability)),
            ExprKind::Assign { place, value } | ExprKind::AssignOp { place, value, .. } => {
                self.access(place, CaptureMode::Mut);
                self.consume(value);
            }
            ExprKind::Let(pat, value) => self.matched(value, [pat]),
            ExprKind::Match { scrutinee, arms, .. } if !arms.is_empty() => {
                self.matched(scrutinee, arms.iter().map(|arm| arm.pat));
                arms.iter()
                    .flat_map(|arm| [arm.guard, Some(arm.body)])
                    .flatten()
                    .for_each(|part| self.consume(part));
            }
            ExprKind::Match { scrutinee, .. } => self.access(scrutinee, CaptureMode::Shared),
            ExprKind::Block(block) => {
                block.stmts.iter().for_each(|&stmt| self.statement(stmt));
                block.tail.into_iter().for_each(|tail| self.consume(tail));
            }
            ExprKind::Adt(adt) => {
                adt.fields.iter().for_each(|field| self.consume(field.1));
                adt.base.into_iter().for_each(|base| self.remaining_fields(base, &adt.fields));
            }
            ExprKind::Closure(inner) => {
                for Capture { local, projections, mode, span } in inner.captures {
                    let follow = |root| {
                        projections
                            .iter()
                            .fold(root, |place: Place, step| place.then(Some(step.0), step.1))
                    };
                    self.record(self.root(local).map(follow), mode, span);
                }
            }
            other => other.for_each_operand(|operand| self.consume(operand)),
        }
    }

    fn statement(&mut self, stmt: Stmt) {
        match stmt {
            Stmt::Let { pat, init, otherwise, .. } => {
                init.into_iter().for_each(|init| self.matched(init, [pat]));
                otherwise.into_iter().for_each(|block| self.consume(block));
            }
            Stmt::Expr(expr) => self.consume(expr),
        }
    }

    /// `..base` uses the fields that are not `written`.
    fn remaining_fields(&mut self, base: ExprId, written: &[(FieldIndex, ExprId)]) {
        let (program, span) = (self.inference.program, self.inference.span(base));
        let Some(place) = self.place(base) else { return };
        let ty = self.inference.ty_before(&place, place.steps.len());
        let TyKind::Adt(id, args) = program.kind(ty) else { return };
        for (index, field) in program[id].fields().enumerate() {
            if written.iter().all(|written| written.0 != index) {
                let step = Some(Projection::Field(index.into()));
                self.record(
                    Some(place.clone().then(step, program.instantiate(field.ty, args))),
                    CaptureMode::Value,
                    span,
                );
            }
        }
    }

    fn pattern(&mut self, id: PatId, place: Place, span: Span) {
        let (program, pat) = (self.inference.program, self.inference.typed.pats[id].clone());
        let ty = self.inference.shallow(span, pat.ty);
        let mode = match (&pat.kind, program.kind(ty)) {
            (PatKind::Binding { by_ref, .. }, _) => {
                Some(by_ref.map_or(CaptureMode::Value, borrowing))
            }
            (PatKind::Value(_) | PatKind::Range { .. }, _)
            | (PatKind::Slice { .. }, TyKind::Slice(_)) => Some(CaptureMode::Shared),
            (PatKind::Fields { .. }, TyKind::Adt(id, _)) if program[id].variants.len() > 1 => {
                Some(CaptureMode::Shared)
            }
            _ => None,
        };
        mode.into_iter().for_each(|mode| self.record(Some(place.clone()), mode, span));
        let mut parts = Vec::new();
        match pat.kind {
            PatKind::Fields { ref fields, .. } => {
                parts.extend(
                    fields.iter().map(|&(index, part)| (part, Some(self.field(ty, index)))),
                );
            }
            PatKind::Deref(part) => parts.push((part, Some(Some(Projection::Deref)))),
            PatKind::Slice { .. } => pat.kind.for_each_part(|part| parts.push((part, Some(None)))),
            _ => pat.kind.for_each_part(|part| parts.push((part, None))),
        }
        for (part, step) in parts {
            let mut inner = place.clone();
            inner.steps.extend(step.map(|step| (step, self.inference.typed.pats[part].ty)));
            with_stack(|| self.pattern(part, inner, span));
        }
    }
}
