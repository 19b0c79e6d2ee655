//! Places as the user would write them.

use lazuli::{Program, TyKind};

use super::{Bir, LocalKind, Place, Step};

impl Bir {
    /// `None` if the place is in a value that has no name.
    pub fn describe(&self, program: &Program, place: Place) -> Option<String> {
        if let Some(upvar) = self.upvar(place) {
            return Some(upvar.name.clone());
        }
        let root = self.root(place);
        let Some((base, step)) = self.places[place].parent else {
            return (!root.name.is_empty()).then(|| root.name.to_string());
        };
        // Fields and elements are reached through pointers without a `*`.
        let auto_dereferenced = || {
            let mut base = base;
            while let (Some((pointer, Step::Deref)), None) =
                (self.places[base].parent, self.upvar(base))
            {
                base = pointer;
            }
            self.describe(program, base)
        };
        Some(match step {
            Step::Deref if root.kind == LocalKind::Guard && base == root.place => {
                root.name.to_string()
            }
            Step::Deref => format!("*{}", self.describe(program, base)?),
            Step::Field(variant, field) => match program.kind(self.places[base].ty) {
                TyKind::Adt(id, _) => {
                    let field = &program[id].variants[variant.index()].fields[field.index()];
                    format!("{}.{}", auto_dereferenced()?, field.name)
                }
                _ => format!("{}.{}", auto_dereferenced()?, field.index()),
            },
            Step::Index => format!("{}[_]", auto_dereferenced()?),
            Step::Element(_) | Step::Subslice(_) => format!("{}[..]", auto_dereferenced()?),
        })
    }
}
