//! Loading the SOURCE that the command line names.

use std::path::Path;

use anyhow::{Result, bail};
use lazuli_frontend::cargo::{self, Package};
use lazuli_frontend::{Options, Session};

use crate::analysis::Depth;
use crate::args::{CargoOptions, SourceOptions};

/// What a verb needs loaded.
pub struct Wanted<'a> {
    /// The crate root, if one was named.
    pub root: Option<&'a Path>,
    pub depth: Depth,
    /// Whether the verb means anything for the standard library alone.
    pub allows_none: bool,
    /// See [`Options::models`].
    pub models: &'a [(&'a str, &'static str)],
}

impl<'a> Wanted<'a> {
    /// A crate that must be there.
    pub fn new(root: Option<&'a Path>, depth: Depth) -> Self {
        Wanted { root, depth, allows_none: false, models: &[] }
    }
}

pub fn load(options: &SourceOptions, wanted: &Wanted<'_>) -> Result<Session> {
    let package = package(&options.cargo);
    let externs = options.externs.iter().map(|(name, file)| (name.into(), file.clone())).collect();
    let (edition, with, bodies) =
        (options.edition, options.with.clone(), wanted.depth == Depth::Bodies);
    let models = wanted.models.iter().map(|&(name, text)| (name.into(), text)).collect();
    let target = options.cargo.target.clone().filter(|_| wanted.root.is_some());
    let options = Options { edition, externs, models, target, with, bodies };
    Ok(match wanted.root {
        Some(_) if package.as_ref().is_some_and(|package| package.manifest_path.is_some()) => {
            bail!("name either a crate root or --manifest-path, not both")
        }
        Some(root) => Session::load(root, &options)?,
        None if let Some(package) = &package => {
            cargo::load(package, &options, &crate::upstream::infer)?
        }
        None if wanted.allows_none || !options.with.is_empty() => {
            Session::from_text(Path::new("lib.rs"), String::new(), &options)?
        }
        None => bail!("nothing to work on: name a crate root, or pass --manifest-path"),
    })
}

/// The package that the options name, if they name one.
fn package(options: &CargoOptions) -> Option<Package> {
    options.names_package().then(|| Package {
        manifest_path: options.manifest_path.clone(),
        package: options.package.clone(),
        bin: options.bin.clone(),
        features: options.features.clone(),
        all_features: options.all_features,
        no_default_features: options.no_default_features,
        target: options.target.clone(),
        progress: true,
    })
}
