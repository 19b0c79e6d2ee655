//! The solver that chalk's users switch to.

use std::fmt;

use chalk_ir as ir;
use chalk_ir::interner::Interner;
use chalk_solve::{Guidance, RustIrDatabase, Solution, SubstitutionResult};
use lazuli::{Answer, Cache, MaybeCause, Options, Solver};

use super::canonical::{CanonicalGoal, Query};
use super::loader::{Lent, Mirror};
use crate::convert::{Converter, Unsupported};

/// lazuli behind `chalk_solve::Solver`, in place of `RecursiveSolver` or `SLGSolver`.
///
/// It reads declarations from the database as goals need them, and keeps them and its answers.
/// A database has no revision, so **call [`Bridge::clear`] whenever it changes**, or before
/// passing another.
pub struct Bridge<I: Interner> {
    rust_abi: I::FnAbi,
    options: Options,
    mirror: Option<Mirror<I>>,
    cache: Option<Cache>,
    doubt: Option<Doubt>,
}

/// Why a goal is ambiguous.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    /// The solver could not decide it.
    Undecided(MaybeCause),
    /// The goal or the database has something that lazuli lacks.
    Unsupported(Unsupported),
}

impl<I: Interner> Bridge<I> {
    /// A solver with rustc's limits. chalk cannot say which ABI is Rust's own, the only one whose
    /// functions have the `Fn` traits, so that is given here.
    pub fn new(rust_abi: I::FnAbi) -> Self {
        Bridge::with_options(rust_abi, Options::default())
    }

    /// A solver with other limits, or another strategy.
    pub fn with_options(rust_abi: I::FnAbi, options: Options) -> Self {
        Bridge { rust_abi, options, mirror: None, cache: None, doubt: None }
    }

    /// Forgets all that has been read from the database, and all answers.
    pub fn clear(&mut self) {
        (self.mirror, self.cache) = (None, None);
    }

    /// Why the last goal was ambiguous, if it was.
    pub fn doubt(&self) -> Option<Doubt> {
        self.doubt
    }

    /// Runs `work` with lazuli's own solver for the database, for what chalk's interface lacks, such
    /// as evidence. `work` is run again if it meets a coroutine that earlier answers did not know of.
    pub fn enter<R>(
        &mut self,
        db: &dyn RustIrDatabase<I>,
        mut work: impl FnMut(Converter<'_, I>, &Solver<'_>) -> R,
    ) -> Result<R, Unsupported> {
        let mirror = self.mirror.get_or_insert_with(|| Mirror::new(db, self.rust_abi));
        loop {
            // If the database unwinds, the cache goes with it.
            let cache = self.cache.take().unwrap_or_default();
            let (result, cache) = mirror.reading(db, |cx| {
                let solver =
                    Solver::with_cache(cx.program, self.options.clone(), cache).with_host(&Lent);
                (work(cx, &solver), solver.into_cache())
            });
            if !mirror.take_staleness() {
                self.cache = Some(cache);
                return mirror.unsupported.get().map_or(Ok(result), Err);
            }
        }
    }

    fn give_up(&mut self, doubt: Doubt) -> Option<Solution<I>> {
        self.doubt = Some(doubt);
        Some(Solution::Ambig(Guidance::Unknown))
    }
}

impl<I: Interner> chalk_solve::Solver<I> for Bridge<I> {
    fn solve(
        &mut self,
        db: &dyn RustIrDatabase<I>,
        goal: &CanonicalGoal<I>,
    ) -> Option<Solution<I>> {
        let solved = self.enter(db, |cx, solver| {
            let query = Query::new(cx, goal)?;
            let solution = crate::solve(solver, &query.goal);
            let doubt = match solution.answer {
                Answer::Maybe(cause) => Some(
                    query
                        .goal
                        .unsupported()
                        .map_or(Doubt::Undecided(cause), |it| Doubt::Unsupported(Unsupported(it))),
                ),
                _ => None,
            };
            Ok((query.answer(&solution)?, doubt))
        });
        match solved.flatten() {
            Ok((answer, doubt)) => {
                self.doubt = doubt;
                answer
            }
            Err(unsupported) => self.give_up(Doubt::Unsupported(unsupported)),
        }
    }

    /// `should_continue` is asked once, first. From then on the limits in [`Options`] apply.
    fn solve_limited(
        &mut self,
        db: &dyn RustIrDatabase<I>,
        goal: &CanonicalGoal<I>,
        should_continue: &dyn Fn() -> bool,
    ) -> Option<Solution<I>> {
        if should_continue() {
            self.solve(db, goal)
        } else {
            self.give_up(Doubt::Undecided(MaybeCause::Cancelled))
        }
    }

    /// lazuli does not enumerate answers: a goal that has several flounders.
    fn solve_multiple(
        &mut self,
        db: &dyn RustIrDatabase<I>,
        goal: &CanonicalGoal<I>,
        each: &mut dyn FnMut(
            SubstitutionResult<ir::Canonical<ir::ConstrainedSubst<I>>>,
            bool,
        ) -> bool,
    ) -> bool {
        match self.solve(db, goal) {
            None => true,
            Some(Solution::Unique(only)) => each(SubstitutionResult::Definite(only), false),
            Some(Solution::Ambig(_)) => each(SubstitutionResult::Floundered, false),
        }
    }
}

impl<I: Interner> fmt::Debug for Bridge<I> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Bridge").field("options", &self.options).finish_non_exhaustive()
    }
}
