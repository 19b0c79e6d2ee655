//! Checking a property on one generated program, and shrinking what fails.

use crate::admit::admit;
use crate::dice::Dice;
use crate::finding::{Finding, case_file};
use crate::generate::generate;
use crate::model::{Crate, Model};
use crate::property::{Checked, ambiguity, cache, catch, coherence, graph, rules, strategies};
use crate::shrink::shrink;
use crate::tally::Tally;

/// One program in this many has its proof trees walked, to see which rules are reached.
const SAMPLE_EVERY: u64 = 32;
/// How many abstract graphs go with each program of the `cache` property.
const GRAPHS: usize = 4;

/// A property of the solver alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Property {
    /// An answer does not depend on spelling or order, and agrees with those of its instances.
    Ambiguity,
    /// Lazy and eager never give a yes against a no.
    Strategies,
    /// Caches, threads and fast paths change no answer.
    Cache,
    /// No type matches two impls that are called disjoint.
    Coherence,
}

impl Property {
    /// All four.
    pub const ALL: [Property; 4] =
        [Property::Ambiguity, Property::Strategies, Property::Cache, Property::Coherence];

    /// Generates one program and checks all its cases.
    pub fn check(self, dice: &mut Dice<'_>, tally: &mut Tally) -> Result<(), Finding> {
        if self == Property::Cache {
            let graphs = catch(|| (0..GRAPHS).try_for_each(|_| graph::check(dice, tally)));
            graphs.map_err(|fault| Finding::new(&fault, ""))?;
        }
        let seed = dice.below(256) as u64;
        let mut model = generate(
            dice,
            if self == Property::Coherence { Crate::Downstream } else { Crate::Local },
        );
        tally.programs += 1;
        let is_sampled = tally.programs.is_multiple_of(SAMPLE_EVERY);
        let Err(mut fault) = self.check_model(&mut model, seed, is_sampled, tally) else {
            return Ok(());
        };
        let smallest = shrink(model, |mut smaller| {
            let again =
                self.check_model(&mut smaller, seed, is_sampled, &mut Tally::default()).err()?;
            (again.claim == fault.claim).then(|| fault = again)?;
            Some(smaller)
        });
        Err(Finding::new(&fault, &case_file(&smallest)))
    }

    fn check_model(
        self,
        model: &mut Model,
        seed: u64,
        is_sampled: bool,
        tally: &mut Tally,
    ) -> Checked {
        catch(|| {
            admit(model);
            if is_sampled {
                rules::count(model, tally);
            }
            match self {
                Property::Ambiguity => ambiguity::check(model, seed, tally),
                Property::Strategies => strategies::check(model, tally),
                Property::Cache => cache::check(model, seed, tally),
                Property::Coherence => coherence::check(model, seed, tally),
            }
        })
    }
}
