//! Making a program smaller while it still shows a fault.

use crate::model::*;

/// The smallest program that `retry` accepts, by single steps from `model`. `retry` may drop more.
pub(crate) fn shrink(mut model: Model, mut retry: impl FnMut(Model) -> Option<Model>) -> Model {
    loop {
        let before = model.clone();
        for step in STEPS {
            let mut position = 0;
            loop {
                let mut smaller = model.clone();
                if step(&mut smaller, position).is_none() {
                    break;
                }
                match (smaller != model).then(|| retry(smaller)).flatten() {
                    Some(smaller) => model = smaller,
                    None => position += 1,
                }
            }
        }
        if model == before {
            return model;
        }
    }
}

/// Makes one of the changes that shrinking would try, which may well break the program.
#[cfg(feature = "front-end")]
pub(crate) fn take_any_step(model: &mut Model, dice: &mut crate::dice::Dice<'_>) {
    let step = [drop_impl, drop_from_list, simplify_type][dice.below(3)];
    let count = (0..256).take_while(|&it| step(&mut model.clone(), it).is_some()).count();
    step(model, dice.below(count.max(1)));
}

const STEPS: [Step; 5] = [drop_function, drop_impl, drop_from_list, drop_opaque, simplify_type];

/// Makes the change of its kind that has this position. `None` if there are not that many.
type Step = fn(&mut Model, usize) -> Option<()>;

fn remove<T>(items: &mut Vec<T>, position: usize) -> Option<()> {
    (position < items.len()).then(|| drop(items.remove(position)))
}

fn drop_function(model: &mut Model, position: usize) -> Option<()> {
    remove(&mut model.functions, position)
}

fn drop_impl(model: &mut Model, position: usize) -> Option<()> {
    remove(&mut model.impls, position)
}

fn drop_from_list(model: &mut Model, mut position: usize) -> Option<()> {
    model.lists().find_map(|list| {
        let removed = remove(list, position);
        position = position.saturating_sub(list.len());
        removed
    })
}

/// Only the last can go without renumbering the others.
fn drop_opaque(model: &mut Model, position: usize) -> Option<()> {
    model.opaques.pop_if(|_| position == 0)?;
    let gone = Con::Opaque(OpaqueIx(model.opaques.len()));
    model.rewrite(&mut |term| {
        if term.con == gone {
            *term = Con::U16.leaf();
        }
    });
    Some(())
}

/// Replaces a type with `u8` or with one of its arguments.
fn simplify_type(model: &mut Model, position: usize) -> Option<()> {
    let mut seen = 0;
    model.rewrite(&mut |term| {
        if seen > position || !term.con.is_type() || term.args.is_empty() {
            return;
        }
        let byte = Con::U8.leaf();
        let simpler: Vec<_> =
            [&byte].into_iter().chain(term.args.iter().filter(|it| it.con.is_type())).collect();
        let chosen = simpler.get(position - seen).map(|&it| it.clone());
        seen += simpler.len();
        if let Some(chosen) = chosen {
            *term = chosen;
        }
    });
    model.rewrite(&mut |term| {
        if term.con == Con::Assoc(TraitIx::ID) && !term.args[0].con.has_known_head() {
            *term = Con::Assoc(TraitIx::PICK).of([Con::Tuple.leaf(), term.args[0].clone()]);
        }
    });
    (seen > position).then_some(())
}
