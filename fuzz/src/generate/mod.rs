//! The one generator of programs and goals.
//!
//! It aims at well-formed items, and at goals that nearly hold, by instantiating the impls and
//! clauses that it has made. [`admit`](crate::admit::admit) then drops what has missed.

mod goals;
mod items;
mod terms;

use crate::dice::Dice;
use crate::model::{Crate, Model};

/// A program with goals. Its last crate is `last`.
pub(crate) fn generate(dice: &mut Dice<'_>, last: Crate) -> Model {
    // Programs differ in what they are rich in, so that rare features also meet each other.
    let mut rate = |rates: [usize; 3]| rates[dice.below(3)];
    let style = Style {
        respelling: rate([4, 10, 20]),
        lifetimes: rate([0, 15, 50]),
        maybe_sized: rate([10, 40, 80]),
    };
    let mut generator = Generator { dice, style, model: Model::default() };
    generator.items();
    match last {
        Crate::Downstream => generator.rivals_and_downstream(),
        _ => generator.functions(),
    }
    generator.model
}

/// How often, in percent, a program has each feature.
#[derive(Clone, Copy)]
struct Style {
    respelling: usize,
    lifetimes: usize,
    maybe_sized: usize,
}

struct Generator<'d, 'b> {
    dice: &'d mut Dice<'b>,
    style: Style,
    model: Model,
}
