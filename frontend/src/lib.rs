//! Rust source, Cargo packages and the standard library, lowered to lazuli's IR.
