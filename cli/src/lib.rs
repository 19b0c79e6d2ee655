//! The `lazuli` command, as a library.
//!
//! [`main`] is the whole command. [`Analysis`] runs its checks and answers its goals in-process:
//!
//! ```
//! use lazuli_cli::{Analysis, Depth, Status};
//! use lazuli_frontend::Session;
//!
//! let text = "struct Page<T: Copy>(T); struct Book(Page<String>);";
//! let session = Session::from_text("lib.rs".as_ref(), text.into(), &Default::default()).unwrap();
//! let errors = Analysis::run(&session, Default::default(), |analysis| analysis.check(Depth::Items));
//! assert_eq!(errors[0].code, Some("E0277"));
//! assert_eq!(Status::of(&errors), Status::Failure);
//! ```

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod analysis;
mod answer;
mod args;
mod command;
pub mod render;
mod source;
mod status;
mod upstream;
mod verbs;

pub use analysis::{Analysis, Depth, Place};
pub use answer::{Answered, Verdict};
pub use command::{Invoked, main, with_large_stack};
pub use status::Status;
pub use upstream::infer as infer_upstream;
