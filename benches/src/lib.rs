//! What the benchmarks share: generated programs, timing, and charts.

pub mod bodies;
pub mod chart;
pub mod families;
pub mod timing;
