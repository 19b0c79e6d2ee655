//! Functions that copy a value so that it shares nothing that can change with the original.

use rustc_hash::FxHashMap;

use super::state::Lowering;
use crate::tree::{Base, ClassId, Expr, Function, Place, Slot, Storage, Type};

impl Lowering<'_> {
    /// Runs last, when the storage of every field is known.
    pub fn add_copiers(&mut self) {
        let mut known = FxHashMap::default();
        for class in std::mem::take(&mut self.copied) {
            self.add_copier(class, &mut known);
        }
    }

    /// Whether the class needs one. A `Copy` type can contain itself only through a reference.
    fn add_copier(&mut self, class: ClassId, known: &mut FxHashMap<ClassId, bool>) -> bool {
        if let Some(&changes) = known.get(&class) {
            return changes;
        }
        let mut changes = self.module.fields(class).any(|field| field.storage != Storage::Val);
        for part in self.module.fields(class).filter_map(owned_class).collect::<Vec<_>>() {
            changes |= lazuli::with_stack(|| self.add_copier(part, known));
        }
        if changes {
            let copier = self.copier(class);
            self.module.classes[class].copier = Some(self.module.functions.push(copier));
        }
        known.insert(class, changes);
        changes
    }

    fn copier(&mut self, class: ClassId) -> Function {
        let result = Type::of(Base::Class(class));
        let (param, module) = (self.temporary(result), &self.module);
        let original = Place::Variable(param);
        let branches = module.classes[class].variants.iter().map(|&variant| {
            let fields = module.variants[variant].fields.iter().map(|&field| {
                let place = Place::Field(Box::new(original.clone()), variant, field);
                match owned_class(&module.slots[field]) {
                    Some(part) => Expr::Copy(place, part),
                    None => Expr::Read(place),
                }
            });
            (Expr::Is(original.clone(), variant), Expr::New(variant, fields.collect()))
        });
        let mut branches: Vec<_> = branches.collect();
        let last = branches.pop().map_or_else(Expr::unreachable, |branch| branch.1);
        let name = format!("copy {}", module.classes[class].name);
        Function { name, params: vec![param], result, body: Expr::choice(branches, last) }
    }
}

fn owned_class(field: &Slot) -> Option<ClassId> {
    field.ty.class().filter(|_| !field.is_reference)
}
