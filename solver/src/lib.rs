//! A Rust trait solver with lazy normalization.
