//! The front end's limits. Input past one of them is refused with a message that states it.

/// How deep types, expressions, patterns and items may nest.
pub const MAX_NESTING: usize = 10_000;

/// The size of one source file, in bytes.
pub const MAX_FILE_BYTES: u64 = 128 << 20;

/// The tokens of one crate, with all that its macros produce.
pub const MAX_TOKENS: usize = 8_000_000;

/// The tokens that the macros of one crate may produce.
pub const MAX_EXPANDED_TOKENS: usize = 4_000_000;

/// How deep macro calls nest unless `#![recursion_limit]` says otherwise, as in rustc.
pub const DEFAULT_RECURSION_LIMIT: usize = 128;
