//! Which crate to import, and what can go wrong.

use std::path::{Path, PathBuf};

use crate::model::SysrootError;

/// A crate of a Cargo package, chosen as for `cargo check`.
#[derive(Clone, Debug, Default)]
pub struct Package {
    /// `--manifest-path`. If there is none, it is the nearest `Cargo.toml` at or above the current folder.
    pub manifest_path: Option<PathBuf>,
    /// `-p`: a member of the workspace, or else a dependency, with the features that it has here.
    pub package: Option<String>,
    /// `--bin`. Without it, the library is taken, or else the only binary.
    pub bin: Option<String>,
    /// `--features`
    pub features: Vec<String>,
    /// `--all-features`
    pub all_features: bool,
    /// `--no-default-features`
    pub no_default_features: bool,
    /// `--target`
    pub target: Option<String>,
    /// Whether to show progress on standard error, if that is a terminal.
    pub progress: bool,
}

/// Why a package could not be imported. Errors in its own code are diagnostics instead.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// There is no manifest.
    #[error("cannot find `Cargo.toml` in `{}` or any folder above it", .0.display())]
    NoManifest(PathBuf),
    /// cargo or rustc could not be started.
    #[error("cannot run `{0}`: {1}; install Rust from https://rustup.rs, or put it on the path")]
    Spawn(String, std::io::Error),
    /// cargo or rustc failed, and said this.
    #[error("{0} failed:\n{1}")]
    Tool(&'static str, String),
    /// cargo's configuration is faulty.
    #[error("cannot read cargo's configuration: {0:#}")]
    Config(#[from] cargo_config2::Error),
    /// The flags do not pick one crate.
    #[error("{0}")]
    Selection(String),
    /// A file could not be read or written.
    #[error("cannot use `{}`: {}", .0.display(), .1)]
    File(PathBuf, std::io::Error),
    /// A dependency has syntax that lazuli cannot read.
    #[error("cannot read the dependency `{0}`: {1}")]
    Dependency(String, String),
    /// The toolchain needs a model of its own standard library, and has no source for it.
    #[error(
        "the built-in standard library is that of Rust 1.100 for x86_64-unknown-linux-gnu, but this package uses {0}\n\
         lazuli can model that one from its source: run `rustup component add rust-src`, or set RUST_SRC_PATH"
    )]
    NoRustSrc(String),
    /// A crate that was added by hand could not be read.
    #[error(transparent)]
    Extern(#[from] crate::session::LoadError),
    /// The model of the standard library could not be made.
    #[error(transparent)]
    Sysroot(#[from] SysrootError),
}

impl Error {
    /// Names the file that an operation failed on.
    pub(super) fn file(path: &Path) -> impl FnOnce(std::io::Error) -> Error {
        move |cause| Error::File(path.to_owned(), cause)
    }
}

impl Package {
    /// The manifest's real path.
    pub(super) fn manifest(&self) -> Result<PathBuf, Error> {
        if let Some(path) = &self.manifest_path {
            return path.canonicalize().map_err(Error::file(path));
        }
        let here = std::env::current_dir().map_err(Error::file(Path::new(".")))?;
        let found =
            here.ancestors().map(|folder| folder.join("Cargo.toml")).find(|path| path.is_file());
        found.ok_or(Error::NoManifest(here))
    }

    /// The flags for cargo that choose features and a target.
    pub(super) fn flags(&self) -> Vec<String> {
        let valued = |flag: &'static str| move |value: &String| format!("--{flag}={value}");
        let switches = [
            (self.all_features, "--all-features"),
            (self.no_default_features, "--no-default-features"),
        ];
        (self.features.iter().map(valued("features")))
            .chain(self.target.iter().map(valued("target")))
            .chain(switches.into_iter().filter(|&(on, _)| on).map(|(_, flag)| flag.to_owned()))
            .collect()
    }
}
