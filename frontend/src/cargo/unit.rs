//! What the wrapper records of each crate that cargo checks.

use std::path::{Path, PathBuf};

use lazuli_hir::Edition;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::cache;

/// One run of rustc. Its files lie beside the `.rmeta`, so cargo decides when they are made again.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Unit {
    pub rmeta: PathBuf,
    pub name: String,
    pub edition: Edition,
    pub target: Option<String>,
    /// The crates that it may name, each with its `.rmeta`. Procedural macros are left out.
    pub externs: Vec<(String, PathBuf)>,
    /// The folder that rustc's paths are relative to.
    pub folder: PathBuf,
    /// The files and environment variables that its expansion read.
    pub files: Vec<PathBuf>,
    pub variables: Vec<String>,
    pub text_hash: u64,
    /// What rustc said, as lines of JSON, if it could not expand and resolve the crate.
    pub errors: String,
}

impl Unit {
    pub fn record_path(rmeta: &Path) -> PathBuf {
        rmeta.with_extension("unit")
    }

    pub fn read(rmeta: &Path) -> Option<Unit> {
        cache::read_value(&Unit::record_path(rmeta))
    }

    /// It must not end in `.rs`: rustc would take that for the interface of a library, and compile it.
    pub fn text_path(&self) -> PathBuf {
        self.rmeta.with_extension("expanded")
    }

    pub fn image_path(&self) -> PathBuf {
        self.rmeta.with_extension("image")
    }

    /// The expanded source, unless it is missing or damaged.
    pub fn text(&self) -> Option<String> {
        std::fs::read_to_string(self.text_path())
            .ok()
            .filter(|text| xxh3_64(text.as_bytes()) == self.text_hash)
    }

    pub fn rust_files(&self) -> Vec<PathBuf> {
        self.files
            .iter()
            .filter(|file| file.extension().is_some_and(|extension| extension == "rs"))
            .cloned()
            .collect()
    }
}
