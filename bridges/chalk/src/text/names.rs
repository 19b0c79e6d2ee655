//! What the names of a program mean. All are known before any item is lowered.

use lazuli::{DefId, Name, Program, Sort, Span};
use lazuli_hir::Diagnostic;
use rustc_hash::FxHashMap;

use super::tree::{Item, ItemKind, Word};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Adt,
    Alias,
    Fn,
    Trait { is_auto: bool },
}

pub struct Named {
    pub id: DefId,
    pub kind: Kind,
    span: Span,
    /// The sorts of its own parameters, without `Self`.
    pub sorts: Vec<Sort>,
    /// A trait's associated types.
    pub members: Names,
}

#[derive(Default)]
pub struct Names {
    types: FxHashMap<Name, Named>,
    traits: FxHashMap<Name, Named>,
}

impl Names {
    /// Gives each item an id, which its children's follow.
    pub fn collect(
        program: &Program,
        items: &[Item<'_>],
        errors: &mut Vec<Diagnostic>,
    ) -> (Names, Vec<DefId>) {
        let ids: Vec<_> =
            items.iter().map(|item| program.reserve(1 + item.children().len())).collect();
        (Names::of(items, ids.iter().copied(), errors), ids)
    }

    fn of(
        items: &[Item<'_>],
        ids: impl Iterator<Item = DefId>,
        errors: &mut Vec<Diagnostic>,
    ) -> Names {
        let mut names = Names::default();
        for (item, id) in items.iter().zip(ids) {
            let members = Names::of(item.children(), child_ids(id), errors);
            let kind = match item.kind {
                ItemKind::Impl { .. } | ItemKind::CustomClause => continue,
                ItemKind::Struct(_)
                | ItemKind::Enum(_)
                | ItemKind::ExternType
                | ItemKind::Coroutine(_) => Kind::Adt,
                ItemKind::Trait(_) => Kind::Trait { is_auto: item.has("auto") },
                ItemKind::Fn(_) => Kind::Fn,
                _ => Kind::Alias,
            };
            let Word { text, span } = item.name;
            let sorts = item.params.iter().map(|param| param.kind.sort()).collect();
            let namespace =
                if let Kind::Trait { .. } = kind { &mut names.traits } else { &mut names.types };
            if let Some(first) =
                namespace.insert(text.into(), Named { id, kind, span, sorts, members })
            {
                let error =
                    Diagnostic::error(span, format!("the name `{text}` is defined multiple times"));
                errors.push(error.code("E0428").secondary(first.span, "first defined here"));
            }
        }
        names
    }

    /// The type with this name, or else the trait.
    pub fn get(&self, name: &str) -> Option<&Named> {
        self.types.get(name).or_else(|| self.traits.get(name))
    }

    /// The trait with this name, or else the type.
    pub fn get_trait(&self, name: &str) -> Option<&Named> {
        self.traits.get(name).or_else(|| self.types.get(name))
    }
}

/// The ids of an item's children.
pub fn child_ids(parent: DefId) -> impl Iterator<Item = DefId> {
    (parent.index() + 1..).map(DefId::new)
}
