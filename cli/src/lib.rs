//! Ask why a Rust trait bound holds or fails.
