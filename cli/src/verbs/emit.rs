//! `lazuli emit`: translating a checked crate.

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Subcommand;

use super::request::Request;
use crate::status::Status;

#[derive(Debug, Subcommand)]
pub enum Output {
    /// Print the crate as Scala, with cells for mutable references
    Cells {
        /// The crate root
        source: Option<PathBuf>,
        /// Print a whole program, with the library of cells and an entry point
        #[arg(long)]
        standalone: bool,
    },
    /// Print the crate as LLVM IR with CodeView debug info, for `--target`
    Codeview {
        /// The crate root
        source: Option<PathBuf>,
    },
}

pub fn run(_request: Request<'_>, _output: &Output) -> Result<Status> {
    bail!("`emit` is not implemented")
}
