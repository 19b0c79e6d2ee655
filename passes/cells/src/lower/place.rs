//! Places, and the three things that decide how one is stored: reads, assignments and borrows.

use lazuli::{DeclKind, Lang, Mutability, Ty, TyKind, with_stack};
use lazuli_typeck::mono::Instance;
use lazuli_typeck::typed::{
    Capture, CaptureMode, Closure, ExprId, ExprKind, FieldIndex, Projection, VariantIndex,
};

use super::state::{Body, Result};
use crate::tree::{Expr, Place, SlotId, Storage, Type, VariantId};

/// The only variant of a struct, tuple or closure.
pub const ONLY: VariantIndex = VariantIndex::from_raw_unchecked(0);

impl Body<'_, '_> {
    pub fn place(&mut self, id: ExprId) -> Result<Place> {
        with_stack(|| match self.typed.exprs[id].kind {
            ExprKind::Local(local) => {
                self.variable(local).map(|slot| self.as_captured(Place::Variable(slot)))
            }
            ExprKind::Deref(pointer) => self.step_from(pointer, Projection::Deref),
            ExprKind::Field(owner, index) => self.step_from(owner, Projection::Field(index)),
            ExprKind::Index { .. } => self.out.unsupported("indexing"),
            ExprKind::Static(def) => match self.cx.program.decl(def).kind {
                DeclKind::Static(_, Mutability::Not) if self.cx.hir.body(def).is_some() => {
                    let getter = self.out.function(Instance::root(self.cx, def))?;
                    let value = Expr::Call(getter, Vec::new());
                    Ok(Place::Temporary(Box::new(value), self.type_of(id)?))
                }
                _ => self.out.unsupported("a mutable or foreign static"),
            },
            _ => Ok(Place::Temporary(Box::new(self.value(id)?), self.type_of(id)?)),
        })
    }

    fn step_from(&mut self, outer: ExprId, step: Projection) -> Result<Place> {
        let place = self.place(outer)?;
        self.step(place, self.rust_type(outer)?, step)
    }

    /// Steps into a place of type `ty`.
    pub fn step(&mut self, place: Place, ty: Ty, step: Projection) -> Result<Place> {
        match (step, self.cx.program.kind(ty)) {
            (Projection::Deref, TyKind::Ref(.., Mutability::Mut)) => {
                Ok(self.as_captured(Place::Referent(Box::new(place))))
            }
            // Nothing can change a `&T`'s referent, and a loan of a box's content freezes the box.
            (Projection::Deref, _) => self.out.ty(ty).map(|_| place),
            (Projection::Field(index), _) => {
                self.out.variant(ty, ONLY).map(|variant| self.field(place, variant, index))
            }
        }
    }

    pub fn field(&self, owner: Place, variant: VariantId, index: FieldIndex) -> Place {
        let slot = self.out.module.variants[variant].fields[index.index()];
        self.as_captured(Place::Field(Box::new(owner), variant, slot))
    }

    /// Moves or copies out of a place.
    pub fn read(&mut self, place: Place, ty: Ty) -> Result<Expr> {
        let is_reference = matches!(self.cx.program.kind(ty), TyKind::Ref(..));
        Ok(match self.out.ty(ty)?.class() {
            Some(class) if !is_reference && self.out.implements(ty, Lang::Copy) => {
                self.out.copied.push(class);
                Expr::Copy(place, class)
            }
            _ => shared(place),
        })
    }

    pub fn borrow(&mut self, place: Place, mutability: Mutability) -> Expr {
        match (mutability, place) {
            (Mutability::Not, place) => shared(place),
            (Mutability::Mut, Place::Referent(reference)) => shared(*reference),
            (Mutability::Mut, place) => {
                self.require(&place, Storage::Cell);
                Expr::Borrow(place)
            }
        }
    }

    pub fn assign(&mut self, place: Place, value: Expr) -> Expr {
        self.require(&place, Storage::Var);
        Expr::Assign(place, Box::new(value))
    }

    fn require(&mut self, place: &Place, storage: Storage) {
        if let Place::Variable(slot) | Place::Field(.., slot) = *place {
            let slot = &mut self.out.module.slots[slot];
            slot.storage = slot.storage.max(storage);
        }
    }

    /// Evaluates `value` now, by a statement added to `before`, and gives what holds the result.
    pub fn save(&mut self, value: Expr, ty: Type, before: &mut Vec<Expr>) -> Place {
        let slot = self.out.temporary(ty);
        before.push(Expr::Let(slot, Some(Box::new(value))));
        Place::Variable(slot)
    }

    /// The same place, in a form that can be used more than once.
    pub fn pin(&mut self, mut place: Place, before: &mut Vec<Expr>) -> Place {
        let root = place.root();
        if let Place::Temporary(value, ty) = root {
            *root = self.save(std::mem::replace(value, Expr::Unit), *ty, before);
        }
        place
    }

    /// The value of a closure: an object with a field for each capture.
    pub fn closure(&mut self, closure: &Closure, ty: Ty) -> Result<Expr> {
        let fields = closure.captures.iter().map(|capture| {
            let (place, ty) = self.captured_place(capture)?;
            match capture.mode {
                CaptureMode::Value => self.read(place, ty),
                CaptureMode::Shared => Ok(self.borrow(place, Mutability::Not)),
                CaptureMode::Unique | CaptureMode::Mut => Ok(self.borrow(place, Mutability::Mut)),
            }
        });
        let fields = fields.collect::<Result<_>>()?;
        Ok(Expr::New(self.out.variant(ty, ONLY)?, fields))
    }

    /// The first parameter of a closure's function, in which its body then finds what it captures.
    pub fn environment(&mut self, closure: &Closure) -> Result<SlotId> {
        let ty = self.out.closures[self.instance];
        let (slot, variant) = (self.out.slot("captures", ty)?, self.out.variant(ty, ONLY)?);
        let mut captured = Vec::new();
        for (index, capture) in closure.captures.iter().enumerate() {
            let mut held = self.field(Place::Variable(slot), variant, FieldIndex::new(index));
            if matches!(capture.mode, CaptureMode::Unique | CaptureMode::Mut) {
                held = Place::Referent(Box::new(held));
            }
            captured.push((self.captured_place(capture)?.0, held));
        }
        self.captured = captured;
        Ok(slot)
    }

    fn captured_place(&mut self, capture: &Capture) -> Result<(Place, Ty)> {
        let variable = Place::Variable(self.variable(capture.local)?);
        let start = (self.as_captured(variable), self.apply(self.typed.locals[capture.local].ty)?);
        capture.projections.iter().try_fold(start, |(place, ty), &(step, next)| {
            Ok((self.step(place, ty, step)?, self.apply(next)?))
        })
    }

    fn as_captured(&self, place: Place) -> Place {
        let found = self.captured.iter().find(|(written, _)| *written == place);
        found.map_or(place, |(_, held)| held.clone())
    }
}

/// The object in a place, not copied.
pub fn shared(place: Place) -> Expr {
    match place {
        Place::Temporary(value, _) => *value,
        _ => Expr::Read(place),
    }
}
