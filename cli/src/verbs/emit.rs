//! `lazuli emit`: translating a checked crate.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use clap::Subcommand;
use lazuli_cells::Dialect;
use lazuli_codeview::{Annotated, Target};
use lazuli_hir::Diagnostic;
use serde_json::json;

use super::request::Request;
use crate::analysis::{Analysis, Depth};
use crate::render::Format;
use crate::source::Wanted;
use crate::status::Status;

#[derive(Debug, Subcommand)]
pub enum Output {
    /// Print the crate as Scala for Stainless, with cells for mutable references
    Cells {
        /// The crate root
        source: Option<PathBuf>,
        /// Print plain Scala, with an `object Main` that runs `main`
        #[arg(long)]
        standalone: bool,
    },
    /// Print the crate's CodeView annotations as LLVM IR for `--target`
    Codeview {
        /// The crate root
        source: Option<PathBuf>,
    },
}

/// The text to print and any warnings, or else the errors.
type Emitted = Result<(String, Vec<Diagnostic>), Vec<Diagnostic>>;

pub fn run(request: Request<'_>, output: &Output) -> Result<Status> {
    match output {
        Output::Cells { source, standalone } => {
            let dialect = if *standalone { Dialect::Standalone } else { Dialect::Stainless };
            let models = &[(lazuli_cells::MODEL_NAME, lazuli_cells::MODEL)];
            let wanted = Wanted { models, ..Wanted::new(source.as_deref(), Depth::Bodies) };
            emit(request, &wanted, |analysis| {
                lazuli_cells::translate(analysis.cx(), &analysis.checker.bodies, dialect)
                    .map(|translation| (translation.scala, translation.warnings))
                    .map_err(|error| vec![*error])
            })
        }
        Output::Codeview { source } => {
            let triple = request.cli.source.cargo.target.as_deref();
            let triple =
                triple.context("name a target, as in `--target x86_64-pc-windows-msvc`")?;
            let target: Target = triple.parse().map_err(|error: String| anyhow!(error))?;
            emit(request, &Wanted::new(source.as_deref(), Depth::Bodies), |analysis| {
                let found = lazuli_codeview::annotations(analysis.cx(), &analysis.checker.bodies)?;
                let text = match request.cli.common.message_format {
                    Format::Json if target.has_pdb() => found.iter().flat_map(records).collect(),
                    Format::Json => String::new(),
                    Format::Human | Format::Short => lazuli_codeview::module(&found, target),
                };
                Ok((text, Vec::new()))
            })
        }
    }
}

/// Runs `pass` if the crate is known to have no errors.
fn emit(
    request: Request<'_>,
    wanted: &Wanted<'_>,
    pass: impl FnOnce(&Analysis<'_>) -> Emitted,
) -> Result<Status> {
    let analysis = request.analysis(request.load(wanted)?, request.cli.common.normalize.into());
    let (printer, mut diagnostics) =
        (request.printer(analysis.session), analysis.check(Depth::Bodies));
    if Status::of(&diagnostics) == Status::Success {
        match pass(analysis) {
            Ok((text, warnings)) => {
                printer.aside(&[diagnostics, warnings].concat())?;
                io::stdout().write_all(text.as_bytes())?;
                return Ok(Status::Success);
            }
            Err(errors) => diagnostics.extend(errors),
        }
    }
    printer.check(&diagnostics)?;
    Ok(Status::of(&diagnostics))
}

/// A line of JSON for each annotation.
fn records(function: &Annotated<'_>) -> impl Iterator<Item = String> {
    function.annotations.iter().map(|annotation| {
        let record = json!({
            "strings": annotation.strings,
            "function": function.name,
            "file": annotation.location.path.to_string_lossy(),
            "line": annotation.location.line,
        });
        format!("{record}\n")
    })
}
