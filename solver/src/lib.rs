//! A Rust trait solver with lazy normalization.
//!
//! Declare a program with a [`Builder`], and ask a [`Solver`] about it:
//!
//! ```
#![doc = include_str!("../examples/embed.rs")]
//! ```
//!
//! | To | Use |
//! |---|---|
//! | prove a goal or normalize a type | [`Solver::prove`], [`Solver::normalize`], in an [`Env`] from [`Solver::env_of`] |
//! | infer types | an [`Infer`], whose [`Obligation`]s go to a [`Fulfillment`] |
//! | learn which impl or clause was used | [`Infer::evidence`], [`Solver::resolve_item`] |
//! | report a failure | [`Infer::blame`], [`Infer::proof_tree`] |
//! | check coherence | [`Solver::overlap`], [`Solver::orphan_check`] |
//! | check lifetimes | [`Infer::check_regions`] |
//! | supply things on demand | [`Loader`] for declarations, [`Host`] for hidden types and consts |
//! | keep answers across edits | [`Cache`] |

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod answer;
mod arithmetic;
mod cache;
mod coherence;
mod compare;
mod edit;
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
pub use cache::Cache;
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
