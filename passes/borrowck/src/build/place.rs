//! Expressions as places.

use lazuli::{DeclKind, DefId, Mutability, Region, Span, Ty, TyKind, with_stack};
use lazuli_hir::Attrs;
use lazuli_typeck::typed::{Capture, ExprId, ExprKind, LocalId, Projection};

use super::Builder;
use crate::bir::{Inspection, LoanKind, Local, LocalKind, Place, Rvalue, Step};
use crate::types;

impl Builder<'_> {
    /// The place that an expression names. A value is put in a temporary.
    pub(super) fn place(&mut self, id: ExprId) -> Place {
        let expr = &self.body.exprs[id];
        let mut project = |base, step| {
            let base = with_stack(|| self.place(base));
            self.project(base, step, expr.ty)
        };
        match expr.kind {
            ExprKind::Deref(base) => project(base, Step::Deref),
            ExprKind::Field(base, field) => project(base, Step::Field(0.into(), field)),
            ExprKind::Local(variable) => self.variable(variable),
            ExprKind::Static(def) => self.static_place(def, expr.ty),
            ExprKind::Index { base, index } => self.index(id, base, index),
            _ => self.temporary(id),
        }
    }

    /// The place that a borrow of this expression points to.
    pub(super) fn borrowed_place(&mut self, id: ExprId, mutability: Mutability) -> Place {
        if let Some(value) = self.promoter.promoted(id, mutability) {
            self.extended.insert(value, None);
        }
        self.place(id)
    }

    fn temporary(&mut self, id: ExprId) -> Place {
        let expr = &self.body.exprs[id];
        let scope = self.extended.get(&id).copied().unwrap_or(Some(self.scopes.temporaries()));
        let kind = if scope.is_some() { LocalKind::Temporary } else { LocalKind::Eternal };
        let local = self.new_local(kind, expr.ty, expr.span);
        match scope {
            Some(scope) => {
                self.schedule_storage(scope, local);
                self.store(local, id);
                self.schedule_drop(scope, local);
            }
            None => self.store(local, id),
        }
        self.whole(local)
    }

    pub(super) fn variable(&mut self, id: LocalId) -> Place {
        let place = self.variables.get(&id).copied().unwrap_or_else(|| {
            let outer = self.declare(id, LocalKind::Phantom);
            self.whole(outer)
        });
        self.redirect(place)
    }

    fn static_place(&mut self, def: DefId, ty: Ty) -> Place {
        if let Some(&known) = self.statics.get(&def) {
            return known;
        }
        let decl = self.program.decl(def);
        let is_thread_local = self.types.cx.hir.item(def).attrs.contains(Attrs::THREAD_LOCAL);
        let kind = if is_thread_local { LocalKind::ThreadLocal } else { LocalKind::Static };
        let local = self.new_local(kind, ty, decl.span);
        self.bir.locals[local].name = decl.name.clone();
        if let DeclKind::Static(_, mutability) = decl.kind {
            self.bir.locals[local].mutability = mutability;
        }
        self.statics.insert(def, self.whole(local));
        self.whole(local)
    }

    fn index(&mut self, id: ExprId, base: ExprId, index: ExprId) -> Place {
        let expr = &self.body.exprs[id];
        let base = with_stack(|| self.place(base));
        // A slice whose bounds have been checked must not be swapped for another by a later index.
        let places = &self.bir.places;
        let is_slice =
            |place: Place| matches!(self.program.kind(places[place].ty), TyKind::Slice(_));
        let checked =
            places.steps_back(base).find(|&(it, step)| step == Step::Index && is_slice(it));
        let pointers: Vec<_> =
            checked.into_iter().flat_map(|(it, _)| places.pointers(it)).collect();
        let inspection = if is_slice(base) { Inspection::Length } else { Inspection::Initialized };
        let holds = self.hold(&pointers, expr.span);
        self.operand(index);
        self.release(holds, expr.span);
        self.inspect(base, inspection, expr.span);
        self.may_panic();
        self.project(base, Step::Index, expr.ty)
    }

    /// Keeps places from changing until [`Builder::release`].
    pub(super) fn hold(&mut self, places: &[Place], span: Span) -> Vec<Local> {
        let ty = self.program.mk_ref(Region::ERASED, Ty::UNIT, Mutability::Not);
        let hold = |&place| {
            let local = self.new_local(LocalKind::Operand, ty, span);
            self.init(local, Rvalue::Borrow(LoanKind::Fake, place), span);
            local
        };
        places.iter().map(hold).collect()
    }

    pub(super) fn release(&mut self, holds: Vec<Local>, span: Span) {
        for local in holds {
            self.inspect(self.whole(local), Inspection::Mention, span);
        }
    }

    pub(super) fn captured_place(&mut self, capture: &Capture) -> Place {
        let variable = self.variable(capture.local);
        capture.projections.iter().fold(variable, |base, &(projection, ty)| match projection {
            Projection::Deref => self.project(base, Step::Deref, ty),
            Projection::Field(field) => self.project(base, Step::Field(0.into(), field), ty),
        })
    }

    pub(super) fn project(&mut self, base: Place, step: Step, ty: Ty) -> Place {
        let place = self.bir.places.project(base, step, ty);
        self.redirect(place)
    }

    pub(super) fn deref(&mut self, pointer: Place) -> Place {
        self.project(
            pointer,
            Step::Deref,
            types::content(self.program, self.bir.places[pointer].ty),
        )
    }

    fn redirect(&self, place: Place) -> Place {
        self.captured.get(&place).copied().unwrap_or(place)
    }

    /// Copies the value in a place, or moves it if its type is not `Copy`.
    pub(super) fn consume(&self, place: Place) -> Rvalue {
        let is_copy = self.types.is_copy(self.bir.places[place].ty);
        if is_copy { Rvalue::Copy(place) } else { Rvalue::Move(place) }
    }
}
