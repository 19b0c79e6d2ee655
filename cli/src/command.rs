//! The process: arguments in, exit status out.

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::Parser;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::args::Cli;
use crate::status::Status;
use crate::verbs;

/// Runs `work` on a stack that has room for source nested as deeply as the limits allow.
/// Only what is used is paid for.
pub fn with_large_stack<R>(work: impl FnOnce() -> R) -> R {
    stacker::grow(256 << 20, work)
}

/// Which binary was started.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Invoked {
    /// `lazuli`
    Directly,
    /// `cargo lazuli`, whose source is the package around the working directory.
    ByCargo,
}

/// Runs the command on the process's arguments.
pub fn main(invoked: Invoked) -> ExitCode {
    if let Some(status) = lazuli_frontend::cargo::wrap_rustc() {
        return status;
    }
    let mut words: Vec<_> = std::env::args_os().collect();
    if invoked == Invoked::ByCargo && words.get(1).is_some_and(|word| word == "lazuli") {
        words.remove(1);
    }
    let mut cli = Cli::parse_from(words);
    cli.source.cargo.is_implied = invoked == Invoked::ByCargo;
    let run = || start_log().and_then(|()| verbs::run(&cli));
    match with_large_stack(run) {
        Ok(status) => status.into(),
        Err(error) => {
            let is_closed_pipe = error
                .downcast_ref()
                .is_some_and(|io: &std::io::Error| io.kind() == ErrorKind::BrokenPipe);
            if !is_closed_pipe {
                anstream::eprintln!("error: {error:#}");
            }
            Status::Refused.into()
        }
    }
}

/// Prints the solver's spans as a tree on standard error, if `LAZULI_LOG` asks for them.
fn start_log() -> anyhow::Result<()> {
    let Ok(filter) = std::env::var("LAZULI_LOG") else { return Ok(()) };
    let filter: Targets = filter.parse().map_err(|error| anyhow::anyhow!("LAZULI_LOG: {error}"))?;
    let tree = tracing_tree::HierarchicalLayer::new(2)
        .with_indent_lines(true)
        .with_writer(std::io::stderr);
    Ok(tracing_subscriber::registry().with(filter).with(tree).try_init()?)
}
