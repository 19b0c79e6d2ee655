//! The stack of goals being solved: cycles, fixpoints, overflow and caching.
//!
//! This module knows nothing of types, so it can be tested on abstract graphs. A user calls
//! [`SearchGraph::enter`] for a goal; unless that answers it, the user solves the goal, entering
//! its nested goals in turn, and calls [`SearchGraph::finish`] until that accepts the result.

mod cache;
mod graph;
mod step;

pub use cache::{GlobalCache, SearchGoal};
pub use graph::{SearchGraph, SearchResult};
pub use step::Step;
