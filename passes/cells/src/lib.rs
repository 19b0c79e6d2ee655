//! Translates Rust with mutable references to Scala with mutable cells.
