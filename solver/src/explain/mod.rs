//! Why a goal has its answer. Nothing is recorded while solving: the rules are run again, one
//! goal at a time, for whoever asks.

mod blame;
mod inspect;
mod tree;

pub use blame::{Blame, Required};
pub use tree::{CandidateNode, Cut, GoalId, GoalNode, ProofTree};
