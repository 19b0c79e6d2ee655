//! Facts about ADTs that depend on the same facts about the ADTs in their fields.

use lazuli_ir::*;
use rustc_hash::{FxHashMap, FxHashSet};

/// The facts known so far.
pub(super) struct Estimates<'t, T> {
    table: &'t DefTable<T>,
    open: FxHashMap<AdtId, T>,
}

impl<T> Estimates<'_, T> {
    /// `None` for an ADT that is not relevant.
    pub(super) fn get(&self, id: AdtId) -> Option<&T> {
        self.open.get(&id).or_else(|| self.table.get(id))
    }
}

/// The least fixpoint of `improve`, for `root` and the relevant ADTs that its fields reach.
pub(super) fn least_fixpoint<'t, T: PartialEq>(
    program: &Program,
    table: &'t DefTable<T>,
    root: AdtId,
    is_relevant: impl Fn(AdtId) -> bool,
    initial: impl Fn(AdtId) -> T,
    improve: impl Fn(AdtId, &Estimates<'_, T>) -> T,
) -> &'t T {
    table.get_or_insert_with(root, || {
        let order = post_order(program, root, |id| table.get(id).is_none() && is_relevant(id));
        let mut estimates =
            Estimates { table, open: order.iter().map(|&id| (id, initial(id))).collect() };
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for &id in &order {
                let better = improve(id, &estimates);
                has_changed |= estimates.get(id) != Some(&better);
                estimates.open.insert(id, better);
            }
        }
        let own = estimates.open.remove(&root);
        for (id, fact) in estimates.open {
            table.insert(id, fact);
        }
        own.unwrap_or_else(|| initial(root))
    })
}

/// Fields' ADTs before their owners, so that one round settles all that is not recursive.
fn post_order(program: &Program, root: AdtId, is_wanted: impl Fn(AdtId) -> bool) -> Vec<AdtId> {
    let (mut order, mut seen, mut todo) = (Vec::new(), FxHashSet::default(), vec![(root, false)]);
    while let Some((id, is_expanded)) = todo.pop() {
        if is_expanded {
            order.push(id);
        } else if seen.insert(id) {
            todo.push((id, true));
            for field in program[id].fields() {
                walk_generic(program, field.ty.term(), &mut |_, node| match node.head {
                    Head::Adt(inner) if is_wanted(inner) => todo.push((inner, false)),
                    _ => {}
                });
            }
        }
    }
    order
}

/// Visits the parts of a type that mention generic parameters, looking through free aliases.
pub(super) fn walk_generic(program: &Program, ty: Term, visit: &mut dyn FnMut(Term, &Node)) {
    program.walk(ty, |term, node| {
        if !node.flags.intersects(Flags::PARAM) {
            return false;
        }
        visit(term, node);
        expand_free_alias(program, term)
            .map(|value| with_stack(|| walk_generic(program, value, visit)))
            .is_none()
    });
}

/// The value of a free type alias. `None` for other terms, and for an alias that reaches itself.
pub(super) fn expand_free_alias(program: &Program, term: Term) -> Option<Term> {
    fn value_of(program: &Program, head: Head) -> Option<(AliasId, Term)> {
        let Head::Alias(Sort::Ty, id, _) = head else { return None };
        Some((id, program[id].value.filter(|_| program[id].kind == AliasKind::Free)?))
    }
    let (root, value) = value_of(program, program.head(term))?;
    let (mut reached, mut next) = (vec![(root, value)], 0);
    let mut is_cyclic = false;
    while let Some(&(_, value)) = reached.get(next) {
        program.walk(value, |_, node| {
            let found = value_of(program, node.head);
            is_cyclic |= found.is_some_and(|(id, _)| id == root);
            reached.extend(found.filter(|it| !reached.contains(it)));
            node.flags.contains(Flags::UNTRIED)
        });
        next += 1;
    }
    (!is_cyclic).then(|| program.instantiate(value, program.args(term)))
}
