//! Types and classes, and the names of all that is not local to a function.

use itertools::Itertools;
use oxc_index::IndexVec;
use rustc_hash::FxHashMap;

use super::names::Names;
use super::prelude;
use crate::tree::{
    Base, ClassId, ClassKind, FunctionId, Module, Slot, SlotId, Storage, Type, VariantId,
};

pub struct Declarations<'m> {
    pub module: &'m Module,
    pub taken: Names,
    classes: IndexVec<ClassId, String>,
    /// Empty for one of Scala's own tuples.
    pub variants: IndexVec<VariantId, String>,
    pub fields: FxHashMap<SlotId, String>,
    pub functions: IndexVec<FunctionId, String>,
}

impl<'m> Declarations<'m> {
    pub fn new(module: &'m Module) -> Self {
        let (reserved, mut taken, none) = (Names::reserved(), Names::reserved(), Names::default());
        let functions = module.functions.iter().map(|it| taken.fresh(&it.name, &none)).collect();
        let classes: IndexVec<ClassId, String> =
            module.classes.iter().map(|class| taken.fresh(&class.name, &none)).collect();
        let (mut variants, mut fields) = (IndexVec::new(), FxHashMap::default());
        for variant in &module.variants {
            let class = &classes[variant.class];
            variants.push(match module.classes[variant.class].kind {
                _ if is_scala_tuple(module, variant.class) => String::new(),
                ClassKind::Enum => taken.fresh(&format!("{class} {}", variant.name), &none),
                ClassKind::Struct | ClassKind::Tuple => class.clone(),
            });
            let mut members = Names::default();
            let name = |&id: &SlotId| (id, members.fresh(&module.slots[id].name, &reserved));
            fields.extend(variant.fields.iter().map(name));
        }
        Declarations { module, taken, classes, variants, fields, functions }
    }

    pub fn ty(&self, ty: Type) -> String {
        let base = match ty.base {
            Base::Unit => "Unit".to_owned(),
            Base::Bool => "Boolean".to_owned(),
            Base::Text => "String".to_owned(),
            Base::Int(scalar) => prelude::class_name(scalar),
            Base::Class(id) if is_scala_tuple(self.module, id) => {
                format!("({})", self.module.fields(id).map(|it| self.stored(it)).format(", "))
            }
            Base::Class(id) => self.classes[id].clone(),
        };
        format!("{}{base}{}", "MutRef[".repeat(ty.cells), "]".repeat(ty.cells))
    }

    /// The type of a slot with its cell, if it has one.
    pub fn stored(&self, slot: &Slot) -> String {
        let cells = slot.ty.cells + usize::from(slot.storage == Storage::Cell);
        self.ty(Type { cells, ..slot.ty })
    }

    /// The definition of a class, if it needs one.
    pub fn class(&self, id: ClassId) -> Option<String> {
        let (class, name) = (&self.module.classes[id], &self.classes[id]);
        let mut cases = class.variants.iter().map(|&variant| self.case_class(variant));
        match class.kind {
            _ if is_scala_tuple(self.module, id) => None,
            ClassKind::Struct | ClassKind::Tuple => cases.next(),
            ClassKind::Enum => {
                let cases = cases.map(|case| format!("\n{case} extends {name}")).format("");
                Some(format!("sealed abstract class {name}{cases}"))
            }
        }
    }

    fn case_class(&self, id: VariantId) -> String {
        let fields = self.module.variants[id].fields.iter().map(|field| {
            let slot = &self.module.slots[*field];
            let keyword = if slot.storage == Storage::Var { "var " } else { "" };
            format!("{keyword}{}: {}", self.fields[field], self.stored(slot))
        });
        format!("final case class {}({})", self.variants[id], fields.format(", "))
    }
}

/// Scala's tuples have no `var` fields. Nested ones get a name, or their types could grow huge.
fn is_scala_tuple(module: &Module, id: ClassId) -> bool {
    let is_tuple = |id: ClassId| module.classes[id].kind == ClassKind::Tuple;
    let fits = |field: &Slot| {
        field.storage != Storage::Var && !matches!(field.ty.base, Base::Class(it) if is_tuple(it))
    };
    is_tuple(id) && (2..=22).contains(&module.fields(id).count()) && module.fields(id).all(fits)
}
