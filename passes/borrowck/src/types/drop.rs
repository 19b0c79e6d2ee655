//! What dropping a value does, and which of its regions a use or a drop needs.

use std::sync::Arc;

use lazuli::{AdtKind, Flags, Head, ImplId, Lang, Region, Term, Ty, TyKind, with_stack};
use rustc_hash::FxHashSet;

use super::{Types, captured_args, content, declared_regions, slot_index};

/// How deeply types may own each other before the rest is taken to use all its regions.
const MAX_OWNERSHIP_DEPTH: usize = 64;

impl Types<'_> {
    /// The `Drop` impl of a type.
    pub fn destructor(&self, ty: Ty) -> Option<ImplId> {
        let program = self.cx.program;
        let Head::Adt(id) = program.head(ty) else { return None };
        self.cache.destructors.get_or(id, || {
            let general = program.mk_adt(id, &program.identity_args(id));
            let drop = program.mk_trait_ref(program.lang_trait(Lang::Drop)?, &[general.term()]);
            let impls = self.cx.solver.impls_matching(drop);
            impls.into_iter().find(|&found| program.head(program[found].self_ty) == Head::Adt(id))
        })
    }

    /// Whether a type has a destructor that forbids moving out of it.
    pub fn has_destructor(&self, ty: Ty) -> bool {
        !self.is_lang(ty, Lang::Box) && self.destructor(ty).is_some()
    }

    /// The types that are dropped with this one, or `None` if they cannot be seen.
    fn owned(&self, ty: Ty) -> Option<Vec<Ty>> {
        let program = self.cx.program;
        Some(match program.kind(ty) {
            TyKind::Adt(..) if self.is_lang(ty, Lang::ManuallyDrop) => Vec::new(),
            TyKind::Adt(id, _) if program[id].kind == AdtKind::Union => Vec::new(),
            TyKind::Adt(id, args) => {
                let fields = program[id].fields();
                fields.map(|field| self.normalize(program.instantiate(field.ty, args))).collect()
            }
            TyKind::Tuple(fields) => fields.iter().collect(),
            TyKind::Array(_, len) if program.const_value(len) == Some(0) => Vec::new(),
            TyKind::Array(element, _) | TyKind::Slice(element) => vec![element],
            TyKind::Closure(closure) => vec![closure.captures],
            TyKind::Coroutine(_) | TyKind::Dyn(_) | TyKind::Alias(..) | TyKind::Param(_) => {
                return None;
            }
            _ => Vec::new(),
        })
    }

    pub fn needs_drop(&self, ty: Ty) -> bool {
        self.needs_drop_within(ty, MAX_OWNERSHIP_DEPTH)
    }

    fn needs_drop_within(&self, ty: Ty, depth: usize) -> bool {
        if ty == Ty::UNIT || matches!(self.cx.program.head(ty), Head::Scalar(_) | Head::Ref(_)) {
            return false;
        }
        self.cache.needs_drop.get_or((self.env, ty), || {
            depth == 0
                || self.destructor(ty).is_some()
                || match self.owned(ty) {
                    Some(parts) => parts.iter().any(|&it| self.needs_drop_within(it, depth - 1)),
                    None => !self.is_copy(ty),
                }
        })
    }

    /// Whether using a value of this shape needs the region in a slot.
    pub fn use_needs(&self, shape: Ty, slot: usize) -> bool {
        let slots = || self.slots_found(shape, |ty, found| self.usable_slots(ty.term(), found));
        !self.cx.program.has(shape, Flags::ALIAS)
            || self.cache.used_slots.get_or(shape, slots).binary_search(&slot).is_ok()
    }

    /// Whether dropping a value of this shape needs the region in a slot.
    pub fn drop_needs(&self, shape: Ty, slot: usize) -> bool {
        let find = |ty, found: &mut _| self.dropped_slots(ty, 0, &mut FxHashSet::default(), found);
        let slots = || self.slots_found(shape, find);
        self.needs_drop(shape)
            && self
                .cache
                .dropped_slots
                .get_or((self.env, shape), slots)
                .binary_search(&slot)
                .is_ok()
    }

    fn slots_found(&self, shape: Ty, find: impl FnOnce(Ty, &mut Vec<usize>)) -> Arc<[usize]> {
        let mut found = Vec::new();
        find(self.number(shape.term(), 0).as_ty(), &mut found);
        found.sort_unstable();
        found.into()
    }

    /// The slots that a value of a numbered type may hold references for. An alias holds them for
    /// the one region that it is declared to outlive, or else for the arguments that it captures.
    fn usable_slots(&self, root: Term, found: &mut Vec<usize>) {
        let program = self.cx.program;
        program.walk(root, |term, node| match node.head {
            _ if !node.flags.intersects(Flags::REGION_PARAM) => false,
            Head::Alias(..) => {
                match declared_regions(self.cx, term)[..] {
                    ref bounds if bounds.contains(&Region::STATIC) => {}
                    [only] => found.extend(slot_index(program, only)),
                    _ => captured_args(program, term).for_each(|arg| self.usable_slots(arg, found)),
                }
                false
            }
            _ => {
                found.extend(slot_index(program, term));
                true
            }
        });
    }

    fn dropped_slots(
        &self,
        ty: Ty,
        depth: usize,
        seen: &mut FxHashSet<Ty>,
        found: &mut Vec<usize>,
    ) {
        let program = self.cx.program;
        if !program.has(ty, Flags::REGION_PARAM) || !seen.insert(ty) {
            return;
        }
        if let Some(destructor) = self.destructor(ty) {
            let may_dangle = &self.cx.hir.item(destructor).may_dangle;
            let declared = program.args(program[destructor].self_ty);
            for (&param, &arg) in declared.iter().zip(program.args(ty)) {
                if !matches!(program.head(param), Head::Param(_, at) if may_dangle.contains(&at)) {
                    self.usable_slots(arg, found);
                }
            }
        }
        let is_marker = self.is_lang(ty, Lang::PhantomData) || self.is_lang(ty, Lang::Box);
        let owned = if is_marker { Some(vec![content(program, ty)]) } else { self.owned(ty) };
        match owned.filter(|_| depth < MAX_OWNERSHIP_DEPTH) {
            Some(parts) => with_stack(|| {
                parts.into_iter().for_each(|part| self.dropped_slots(part, depth + 1, seen, found));
            }),
            None => self.usable_slots(ty.term(), found),
        }
    }
}
