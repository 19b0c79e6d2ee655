//! A Rust trait solver with lazy normalization.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod answer;
mod arithmetic;
mod coherence;
mod compare;
mod elaborate;
mod env;
mod evaluate;
mod explain;
mod facts;
mod fulfill;
mod index;
mod infer;
mod normalize;
mod obligation;
mod options;
mod outlives;
mod response;
mod rules;
pub mod search;
mod solver;

pub use answer::{Answer, MaybeCause};
pub use arithmetic::{EvalError, evaluate_op};
pub use coherence::{OrphanError, Overlap, OverlapReason};
pub use compare::Policy;
pub use elaborate::{components, elaborate, supertraits};
pub use explain::{Blame, CandidateNode, Cut, GoalId, GoalNode, ProofTree, Required};
pub use facts::{DynViolation, DynViolationKind};
pub use fulfill::Fulfillment;
pub use infer::{HiddenType, Infer, RegionConstraint, Snapshot, TypeError, TypeErrorKind};
pub use lazuli_ir::*;
pub use obligation::{Cause, ClauseId, Obligation, Unsolved};
pub use options::{Options, Stats, Strategy};
pub use outlives::{OutlivesEnv, RegionError};
pub use rules::{Builtin, Resolved, Source};
pub use solver::{Host, Solver};
