//! Files that runs share: written whole or not at all, and checked when they are read.

use std::hash::{Hash, Hasher};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::package::Error;
use crate::model::Image;

/// Tells whether a file has changed: its time and length, or `None` if it does not exist.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Stamp(Option<(SystemTime, u64)>);

impl Stamp {
    pub fn of(path: &Path) -> Stamp {
        Stamp(path.metadata().ok().and_then(|file| Some((file.modified().ok()?, file.len()))))
    }

    pub fn is_after(&self, time: SystemTime) -> bool {
        self.0.is_some_and(|(modified, _)| modified > time)
    }
}

/// A key for all that a cached file was made from. The build of lazuli is always part of it.
pub(super) fn key(inputs: impl Hash) -> u64 {
    let mut hasher = Xxh3::new();
    let program = std::env::current_exe().map(|path| Stamp::of(&path)).ok();
    (env!("CARGO_PKG_VERSION"), program, inputs).hash(&mut hasher);
    hasher.finish()
}

/// The folder for lazuli's files in a workspace with this root, apart from the user's own builds.
pub(super) fn folder(workspace: &Path) -> PathBuf {
    std::env::var_os("CARGO_TARGET_DIR")
        .map_or_else(|| workspace.join("target"), PathBuf::from)
        .join("lazuli")
}

pub(super) fn write(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let folder = path.parent().unwrap_or(Path::new("."));
    let attempt = || {
        std::fs::create_dir_all(folder)?;
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(bytes)?;
        file.persist(path)?;
        Ok(())
    };
    attempt().map_err(Error::file(path))
}

pub(super) fn write_value(path: &Path, value: &impl Serialize) -> Result<(), Error> {
    let bytes =
        postcard::to_vec(value).map_err(std::io::Error::other).map_err(Error::file(path))?;
    write(path, &[&xxh3_64(&bytes).to_le_bytes(), &*bytes].concat())
}

/// What [`write_value`] wrote, unless it is missing or damaged.
pub(super) fn read_value<T: DeserializeOwned>(path: &Path) -> Option<T> {
    let bytes = std::fs::read(path).ok()?;
    let (checksum, value) = bytes.split_first_chunk()?;
    postcard::from_bytes(value).ok().filter(|_| u64::from_le_bytes(*checksum) == xxh3_64(value))
}

/// The image with this key, unless it is missing, damaged or stale.
pub(super) fn read_image(path: &Path, key: u64) -> Option<Image> {
    Image::from_bytes(std::fs::read(path).ok()?).filter(|image| image.header.key == key)
}

/// Waits until no other run uses a folder. The lock lasts as long as the file is open.
pub(super) fn lock(folder: &Path) -> Result<std::fs::File, Error> {
    let attempt = || {
        std::fs::create_dir_all(folder)?;
        let file = std::fs::File::create(folder.join("lock"))?;
        file.lock()?;
        Ok(file)
    };
    attempt().map_err(Error::file(folder))
}
