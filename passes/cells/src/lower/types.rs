//! Types. Each instance of a struct or enum is a class of its own, so each has its own cells.

use lazuli::{
    AdtId, AdtKind, Env, Lang, Mutability, Name, Scalar, Term, Ty, TyKind, Tys, with_stack,
};
use lazuli_hir::Visibility;
use lazuli_typeck::mono::Instance;
use lazuli_typeck::typed::VariantIndex;

use super::state::{Lowering, Result};
use crate::tree::{Base, Class, ClassKind, Slot, SlotId, Storage, Type, Variant, VariantId};

/// The name of a variant, and the names and types of its fields.
type Outline = (Name, Vec<(Name, Ty)>);

impl Lowering<'_> {
    /// The translation of a fully normalized type.
    pub fn ty(&mut self, ty: Ty) -> Result<Type> {
        if let Some(&known) = self.types.get(&ty) {
            return Ok(known);
        }
        self.check_depth(ty.term())?;
        let program = self.cx.program;
        let lowered = with_stack(|| match program.kind(ty) {
            TyKind::Scalar(Scalar::Bool) => Ok(Type::BOOL),
            TyKind::Scalar(scalar) if !scalar.is_float() => {
                self.module.integers.entry(scalar).or_default();
                Ok(Type::of(Base::Int(scalar)))
            }
            TyKind::Str => Ok(Type::TEXT),
            TyKind::Never | TyKind::FnDef(..) | TyKind::Tuple(Tys([])) => Ok(Type::UNIT),
            TyKind::Ref(_, referent, mutability) => {
                let inner = self.ty(referent)?;
                Ok(Type {
                    cells: inner.cells + usize::from(mutability == Mutability::Mut),
                    ..inner
                })
            }
            TyKind::Tuple(_) => self.class(ty, ClassKind::Tuple, vec![self.numbered(ty)]),
            TyKind::Closure(closure) => {
                self.class(ty, ClassKind::Struct, vec![self.numbered(closure.captures)])
            }
            TyKind::Adt(id, args) => self.adt(ty, id, args),
            _ => self.unsupported_type(ty),
        })?;
        self.types.insert(ty, lowered);
        Ok(lowered)
    }

    fn unsupported_type<T>(&self, ty: Ty) -> Result<T> {
        self.unsupported(&format!("the type `{}`", self.cx.show(None, ty)))
    }

    fn numbered(&self, tuple: Ty) -> Outline {
        let parts = self.cx.program.args(tuple).iter().enumerate();
        (Name::default(), parts.map(|(at, part)| (at.to_string().into(), part.as_ty())).collect())
    }

    fn adt(&mut self, ty: Ty, id: AdtId, args: &[Term]) -> Result<Type> {
        let (cx, adt) = (self.cx, &self.cx.program[id]);
        if cx.program.decl(id).lang == Some(Lang::Box) {
            return self.ty(args[0].as_ty());
        }
        if cx.hir.lang_item("format_arguments") == Some(id.0) {
            return Ok(Type::TEXT);
        }
        let is_open = cx.hir.item(id).field_visibility.iter().all(|&it| it == Visibility::Public);
        if !is_open && !self.has_source(id.0) {
            return match self.model.fields_of(cx.name(id)) {
                Some(stand_in) => self.ty(cx.program.mk_adt(stand_in, args)),
                None => self.unsupported_type(ty),
            };
        }
        if self.implements(ty, Lang::Drop) {
            return self.unsupported(&format!("the destructor of `{}`", cx.show(None, ty)));
        }
        let kind = match adt.kind {
            AdtKind::Struct => ClassKind::Struct,
            AdtKind::Enum => ClassKind::Enum,
            AdtKind::Union | AdtKind::Extern => return self.unsupported_type(ty),
        };
        let instance = Instance { def: id.0, args: args.to_vec() };
        let outlines = adt.variants.iter().map(|variant| {
            let field = |it: &lazuli::Field| Some((it.name.clone(), instance.apply(cx, it.ty)?));
            Some((variant.name.clone(), variant.fields.iter().map(field).collect::<Option<_>>()?))
        });
        match outlines.collect() {
            Some(outlines) => self.class(ty, kind, outlines),
            None => self.unsupported_type(ty),
        }
    }

    fn class(&mut self, ty: Ty, kind: ClassKind, outlines: Vec<Outline>) -> Result<Type> {
        let prefix = if kind == ClassKind::Tuple { "Tuple" } else { "" };
        let name = format!("{prefix}{}", self.cx.show(None, ty));
        let class =
            self.module.classes.push(Class { name, kind, variants: Vec::new(), copier: None });
        // Its fields may lead back to it.
        self.types.insert(ty, Type::of(Base::Class(class)));
        for (name, fields) in outlines {
            let fields = fields.iter().map(|(name, ty)| self.slot(name, *ty));
            let fields = fields.collect::<Result<_>>()?;
            let variant = self.module.variants.push(Variant { name, class, fields });
            self.module.classes[class].variants.push(variant);
        }
        Ok(Type::of(Base::Class(class)))
    }

    /// A new variable or field.
    pub fn slot(&mut self, name: &str, ty: Ty) -> Result<SlotId> {
        let is_reference = matches!(self.cx.program.kind(ty), TyKind::Ref(..));
        let slot =
            Slot { name: name.into(), ty: self.ty(ty)?, storage: Storage::Val, is_reference };
        Ok(self.module.slots.push(slot))
    }

    /// A new variable that holds an intermediate value.
    pub fn temporary(&mut self, ty: Type) -> SlotId {
        let (name, storage) = (Name::new_static("temp"), Storage::Val);
        self.module.slots.push(Slot { name, ty, storage, is_reference: false })
    }

    pub fn variant(&mut self, ty: Ty, index: VariantIndex) -> Result<VariantId> {
        match self.ty(ty)?.class() {
            Some(class) => Ok(self.module.classes[class].variants[index.index()]),
            None => self.unsupported_type(ty),
        }
    }

    pub fn implements(&self, ty: Ty, lang: Lang) -> bool {
        let bound = self.cx.lang_bound(ty, lang);
        bound.is_some_and(|bound| self.cx.solver.prove(Env::MONOMORPHIC, bound).is_yes())
    }

    /// The type behind any number of `&`s.
    pub fn peeled(&self, mut ty: Ty) -> Ty {
        while let TyKind::Ref(_, referent, Mutability::Not) = self.cx.program.kind(ty) {
            ty = referent;
        }
        ty
    }
}
