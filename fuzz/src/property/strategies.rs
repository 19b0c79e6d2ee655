//! Lazy and eager give the same answer, unless one of them meets a limit.

use lazuli::{Solver, Strategy};

use super::{Checked, ensure, excuse, rules};
use crate::ask::{ask, quick};
use crate::lower::{Lowered, Order};
use crate::model::{Crate, Model};
use crate::tally::Tally;

pub(crate) fn check(model: &Model, tally: &mut Tally) -> Checked {
    let lowered = Lowered::new(model, Crate::Local, Order::Written);
    let solvers = [Strategy::Lazy, Strategy::Eager]
        .map(|it| Solver::with_options(&lowered.program, quick(it)));
    for goal in lowered.goals() {
        let [lazy, eager] = solvers.each_ref().map(|solver| ask(solver, goal));
        tally.case(lazy.word());
        if lazy != eager {
            tally.count("differences", &format!("lazy {} but eager {}", lazy.word(), eager.word()));
            let meets_limit = || solvers.iter().any(|solver| rules::meets_limit(solver, goal));
            ensure(excuse([&lazy, &eager], meets_limit).is_some(), "lazy and eager agree", || {
                format!("lazy: {lazy}; eager: {eager}")
            })?;
        }
    }
    Ok(())
}
