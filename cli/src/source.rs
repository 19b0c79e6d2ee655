//! Loading the SOURCE that the command line names.

use std::path::Path;

use anyhow::{Result, bail};
use lazuli_frontend::{Options, Session};

use crate::analysis::Depth;
use crate::args::SourceOptions;

/// What a verb needs loaded.
pub struct Wanted<'a> {
    /// The crate root, if one was named.
    pub root: Option<&'a Path>,
    pub depth: Depth,
    /// Whether the verb means anything for the standard library alone.
    pub allows_none: bool,
}

pub fn load(options: &SourceOptions, wanted: &Wanted<'_>) -> Result<Session> {
    let externs = options.externs.iter().map(|(name, file)| (name.into(), file.clone())).collect();
    let (edition, with, bodies) =
        (options.edition, options.with.clone(), wanted.depth == Depth::Bodies);
    let options = Options { edition, externs, with, bodies };
    Ok(match wanted.root {
        Some(root) => Session::load(root, &options)?,
        None if wanted.allows_none || !options.with.is_empty() => {
            Session::from_text(Path::new("lib.rs"), String::new(), &options)?
        }
        None => bail!("nothing to work on: name a crate root, or pass --manifest-path"),
    })
}
