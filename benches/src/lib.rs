//! Benchmarks of lazuli beside its peers.
