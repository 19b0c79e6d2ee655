//! `lazuli check`: the errors that rustc would give.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::request::Request;
use crate::analysis::Depth;
use crate::status::Status;

#[derive(Debug, Args)]
pub struct Check {
    /// The crate root
    pub source: Option<PathBuf>,
    /// Leave out the bodies of functions, consts and statics
    #[arg(long)]
    pub no_bodies: bool,
    /// Also print each body as the borrow checker sees it, on standard error
    #[arg(long, conflicts_with = "no_bodies")]
    pub dump_bir: bool,
}

pub fn run(request: Request<'_>, check: &Check) -> Result<Status> {
    let depth = if check.no_bodies { Depth::Items } else { Depth::Bodies };
    let analysis = request.analyse(check.source.as_deref(), depth)?;
    if check.dump_bir {
        std::io::stderr().write_all(analysis.dump_bir().as_bytes())?;
    }
    let diagnostics = analysis.check(depth);
    request.printer(analysis.session).check(&diagnostics)?;
    Ok(Status::of(&diagnostics))
}
