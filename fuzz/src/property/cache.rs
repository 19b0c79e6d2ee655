//! Caches and fast paths change no answer.

use itertools::{Itertools, izip};
use lazuli::{Options, Solver, Strategy};

use super::{Checked, ensure, excuse, rules};
use crate::ask::{Reply, ask, quick};
use crate::dice::Dice;
use crate::lower::{Goal, Lowered, Order};
use crate::model::{Crate, Model};
use crate::tally::Tally;

/// Starting threads and solvers costs more than solving, so one program in this many has that done.
const COSTLY_EVERY: usize = 8;

pub(crate) fn check(model: &Model, seed: u64, tally: &mut Tally) -> Checked {
    let (lowered, mut dice) =
        (Lowered::new(model, Crate::Local, Order::Written), Dice::from_seed(seed));
    let options = quick(if dice.percent(70) { Strategy::Lazy } else { Strategy::Eager });
    let options = Options { recursion_limit: dice.between(3, options.recursion_limit), ..options };
    let (goals, is_costly) = (lowered.goals(), dice.below(COSTLY_EVERY) == 0);
    let solver = |options: &Options| Solver::with_options(&lowered.program, options.clone());
    let in_order = |solver: &Solver<'_>| goals.iter().map(|&goal| ask(solver, goal)).collect_vec();

    let expected = in_order(&solver(&Options { cache: false, ..options.clone() }));
    expected.iter().for_each(|reply| tally.case(reply.word()));
    let compare = |claim, replies: Vec<Reply>, is_excused: &dyn Fn(Goal, [&Reply; 2]) -> bool| {
        izip!(0.., &goals, &expected, &replies).try_for_each(|(index, &goal, expected, reply)| {
            ensure(expected == reply || is_excused(goal, [expected, reply]), claim, || {
                format!("goal {index} is {reply}, but {expected} with no cache; {options:?}")
            })
        })
    };
    let lacks_fuel = |_, replies: [&Reply; 2]| replies.into_iter().any(Reply::is_out_of_fuel);
    let shared = solver(&options);
    compare("a shuffled cache agrees", shuffled(&shared, &goals, &mut dice), &lacks_fuel)?;
    compare("a warm cache agrees", in_order(&shared), &lacks_fuel)?;
    // A fast path takes fewer levels of the recursion limit.
    let general = solver(&Options { fast_paths: false, ..options.clone() });
    compare("the general paths agree", in_order(&general), &|goal, replies| {
        excuse(replies, || [&general, &shared].iter().any(|it| rules::meets_limit(it, goal)))
            .is_some()
    })?;
    if is_costly {
        goals.iter().for_each(|_| tally.count("also", "cold and threaded"));
        let cold = goals.iter().map(|&goal| ask(&solver(&options), goal)).collect();
        compare("a cold cache agrees", cold, &lacks_fuel)?;
        let shared = solver(&options);
        let (ours, theirs) = std::thread::scope(|scope| {
            let theirs = scope.spawn(|| in_order(&shared));
            (shuffled(&shared, &goals, &mut dice), theirs.join())
        });
        for replies in [ours, theirs.unwrap_or_else(|panic| std::panic::resume_unwind(panic))] {
            compare("threads that share a cache agree", replies, &lacks_fuel)?;
        }
    }
    Ok(())
}

/// The replies in the order of the goals, which are asked in another.
fn shuffled(solver: &Solver<'_>, goals: &[Goal], dice: &mut Dice<'_>) -> Vec<Reply> {
    let mut order = (0..goals.len()).collect_vec();
    dice.shuffle(&mut order);
    let replies = order.into_iter().map(|index| (index, ask(solver, goals[index])));
    replies.sorted_by_key(|it| it.0).map(|it| it.1).collect()
}
