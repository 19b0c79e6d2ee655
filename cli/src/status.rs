//! The command's exit status.

use std::process::ExitCode;

use lazuli_hir::{Diagnostic, Level};

/// How a run ended. Where several apply, the greatest does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// 0: no errors; every goal holds.
    Success,
    /// 3: a goal is `maybe`, or something could not be checked.
    Undecided,
    /// 1: the program has errors, or a goal does not hold.
    Failure,
    /// 2: a wrong call, something that cannot be read, or input past a limit.
    Refused,
}

impl Status {
    /// The status of a check. One error settles the verdict, whatever else was left open.
    pub fn of(diagnostics: &[Diagnostic]) -> Status {
        let has = |level| diagnostics.iter().any(|diagnostic| diagnostic.level == level);
        let by_rank = [
            (Level::Error, Status::Failure),
            (Level::Limit, Status::Refused),
            (Level::Undecided, Status::Undecided),
        ];
        by_rank
            .into_iter()
            .find(|&(level, _)| has(level))
            .map_or(Status::Success, |(_, status)| status)
    }
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> ExitCode {
        ExitCode::from(match status {
            Status::Success => 0,
            Status::Failure => 1,
            Status::Refused => 2,
            Status::Undecided => 3,
        })
    }
}
