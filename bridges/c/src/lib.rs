//! The C interface of the lazuli trait solver. Its header is `include/lazuli.h`.
//!
//! | To | Use |
//! |---|---|
//! | declare a program and ask about it | [`LazuliProgram`] |
//! | load Rust source, check it and ask about it | [`LazuliCrate`] |
//! | read an answer, its evidence and diagnostics | [`LazuliResult`] |
//!
//! # Safety
//!
//! These rules hold for each function. An object is null, or comes from this library and has not
//! been freed. A string is null or ends in NUL. A list is null or has as many elements as its count
//! says. One thread at a time uses a program. Null, text that is not UTF-8 and a handle that was
//! never given out are errors, and no panic leaves a function.

#![warn(missing_docs)]
#![expect(clippy::missing_safety_doc, reason = "the rules are the same for all, and stand above")]

mod ask;
mod boundary;
mod declare;
mod diagnostic;
mod handle;
mod krate;
mod program;
mod result;
mod storage;
mod terms;

pub use ask::*;
pub use declare::*;
pub use diagnostic::*;
pub use handle::*;
pub use krate::*;
pub use program::*;
pub use result::*;
pub use terms::*;
