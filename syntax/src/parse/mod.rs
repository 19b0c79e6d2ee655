//! Parsing: rust-analyzer's lexer and parser, driven into this crate's own tree.

mod build;
mod entry;
mod goal;
mod input;
mod lexer;
mod nesting;
mod plain;

pub(crate) use entry::{parse, prefix_len};
pub(crate) use goal::parse_goal;
pub use lexer::token_ranges;
pub(crate) use lexer::{Origin, lex, lex_into};
pub(crate) use nesting::too_deep;
