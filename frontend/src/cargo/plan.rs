//! The outcome of an import. While nothing that it depends on changes, no cargo need be started.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::cache::{self, Stamp};
use super::package::{Error, Package};
use super::unit::Unit;
use crate::model::Image;

/// The root crate, and the images upstream of it.
#[derive(Serialize, Deserialize)]
pub(super) struct Plan {
    pub root: Unit,
    /// The key of each image that the root may name.
    pub externs: Vec<(String, u64)>,
    /// The standard library, unless it is the embedded one.
    pub std: Option<(PathBuf, u64)>,
    /// Each after those that it imports.
    pub images: Vec<(PathBuf, u64)>,
}

/// What a plan was made from.
#[derive(Serialize, Deserialize)]
struct Inputs {
    key: u64,
    files: Vec<(PathBuf, Stamp)>,
    variables: Vec<(String, Option<OsString>)>,
}

/// A question to cargo: the manifest, the flags, and the environment that it is asked in.
pub(super) struct Request {
    file_name: String,
    key: u64,
}

impl Request {
    pub fn new(package: &Package, manifest: &Path) -> Request {
        let selection = (manifest, package.flags(), &package.package, &package.bin);
        let steers_cargo = |name: &OsString| {
            name.to_str().is_some_and(|name| {
                name == "PATH" || name.starts_with("CARGO") || name.starts_with("RUST")
            })
        };
        let mut environment: Vec<_> =
            std::env::vars_os().filter(|(name, _)| steers_cargo(name)).collect();
        environment.sort();
        let name = xxhash_rust::xxh3::xxh3_64(format!("{selection:?}").as_bytes());
        Request {
            file_name: format!("{name:016x}.plan"),
            key: cache::key((selection, environment, std::env::current_dir().ok())),
        }
    }

    /// The saved plan, if it still holds. The workspace's root is some folder above the manifest.
    pub fn saved(&self, manifest: &Path) -> Option<Plan> {
        let read = |folder| cache::read_value(&cache::folder(folder).join(&self.file_name));
        let (inputs, plan): (Inputs, Plan) = manifest.ancestors().skip(1).find_map(read)?;
        let holds = inputs.key == self.key
            && inputs.files.iter().all(|(path, stamp)| Stamp::of(path) == *stamp)
            && inputs.variables.iter().all(|(name, value)| std::env::var_os(name) == *value);
        holds.then_some(plan)
    }

    /// Saves a plan, unless one of `files` was edited after the import `started` to read them.
    pub fn save(
        &self,
        folder: &Path,
        plan: &Plan,
        files: Vec<PathBuf>,
        variables: Vec<String>,
        started: SystemTime,
    ) -> Result<(), Error> {
        let files: Vec<_> =
            files.into_iter().map(|path| (path.clone(), Stamp::of(&path))).collect();
        // cargo itself writes the lock file, and build scripts write into its folder.
        let is_users = |path: &Path| !path.ends_with("Cargo.lock") && !path.starts_with(folder);
        if files.iter().any(|(path, stamp)| is_users(path) && stamp.is_after(started)) {
            return Ok(());
        }
        let variables =
            variables.into_iter().map(|name| (name.clone(), std::env::var_os(name))).collect();
        cache::write_value(
            &folder.join(&self.file_name),
            &(Inputs { key: self.key, files, variables }, plan),
        )
    }
}

impl Plan {
    /// The root's text and all images, unless a file is missing, damaged or stale.
    pub fn read(&self) -> Option<(String, Vec<Arc<Image>>)> {
        let embedded = self.std.is_none().then(|| Some(Image::embedded()));
        let cached =
            self.std.iter().chain(&self.images).map(|(path, key)| cache::read_image(path, *key));
        let images = embedded
            .into_iter()
            .chain(cached)
            .map(|image| image.map(Arc::new))
            .collect::<Option<_>>()?;
        Some((self.root.text()?, images))
    }
}

/// The files that steer cargo and rustup in the current folder, whether they exist or not.
pub(super) fn configuration_files() -> Vec<PathBuf> {
    const NAMES: [&str; 4] =
        [".cargo/config.toml", ".cargo/config", "rust-toolchain.toml", "rust-toolchain"];
    let here = std::env::current_dir().unwrap_or_default();
    let nearby = here.ancestors().flat_map(|folder| NAMES.map(|name| folder.join(name)));
    let homes =
        [cargo_home().join("config.toml"), home("RUSTUP_HOME", ".rustup").join("settings.toml")];
    nearby.chain(homes).collect()
}

/// Where cargo keeps downloaded packages, which never change.
pub(super) fn cargo_home() -> PathBuf {
    home("CARGO_HOME", ".cargo")
}

fn home(variable: &str, default: &str) -> PathBuf {
    std::env::var_os(variable)
        .map_or_else(|| std::env::home_dir().unwrap_or_default().join(default), PathBuf::from)
}
