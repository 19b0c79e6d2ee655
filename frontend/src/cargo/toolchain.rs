//! Chooses the model of the standard library that fits a package's toolchain and target.

use std::path::{Path, PathBuf};
use std::process::Command;

use indicatif::ProgressBar;

use lazuli_syntax::Cfg;

use super::cache;
use super::check::output;
use super::package::Error;
use crate::model::Sysroot;

/// What the embedded model was made from. Patch releases do not change the library's interface.
const EMBEDDED_RELEASE: &str = "1.100.";

pub(super) struct Toolchain {
    /// What `rustc -vV` prints.
    version: String,
    pub sysroot: PathBuf,
    rustc: PathBuf,
}

impl Toolchain {
    pub fn active(config: &cargo_config2::Config) -> Result<Toolchain, Error> {
        let rustc = config.build.rustc.clone().unwrap_or_else(|| "rustc".into());
        let sysroot =
            output(Command::new(&rustc).arg("--print=sysroot"), "`rustc --print=sysroot`")?
                .trim_end()
                .into();
        Ok(Toolchain {
            version: output(Command::new(&rustc).arg("-vV"), "`rustc -vV`")?,
            sysroot,
            rustc,
        })
    }

    fn field(&self, name: &str) -> &str {
        self.version
            .lines()
            .find_map(|line| line.strip_prefix(name)?.strip_prefix(": "))
            .unwrap_or_default()
    }

    /// The path and key of an image of the standard library, or `None` if the embedded one fits.
    /// `folder` holds it if the user has no cache folder.
    pub fn std_image(
        &self,
        target: Option<&str>,
        folder: &Path,
        progress: &ProgressBar,
    ) -> Result<Option<(PathBuf, u64)>, Error> {
        let (release, triple) = (self.field("release"), target.unwrap_or(self.field("host")));
        if release.starts_with(EMBEDDED_RELEASE)
            && !release.contains('-')
            && triple == Cfg::STANDARD_TARGET
        {
            return Ok(None);
        }
        let name = Path::new(triple).file_name().unwrap_or_default().display();
        let shared =
            dirs::cache_dir().map_or_else(|| folder.to_owned(), |cache| cache.join("lazuli"));
        let folder = shared.join(format!("std-{release}-{name}"));
        let (path, key) = (folder.join("std.image"), cache::key((&self.version, triple)));
        let _lock = cache::lock(&folder)?;
        if cache::read_image(&path, key).is_some() {
            return Ok(Some((path, key)));
        }

        let library = std::env::var_os("RUST_SRC_PATH")
            .map_or_else(|| self.sysroot.join("lib/rustlib/src/rust/library"), PathBuf::from);
        if !library.join("core").is_dir() {
            return Err(Error::NoRustSrc(format!("Rust {release} for {triple}")));
        }
        let work = tempfile::tempdir_in(&folder).map_err(Error::file(&folder))?;
        let sysroot = Sysroot {
            library,
            toolchain: Some(self.sysroot.join("bin")),
            target: target.map(str::to_owned),
            pointer_bits: pointer_bits(&self.rustc, triple)?,
            work: work.path().to_owned(),
        };
        let image = sysroot.image(key, |name| {
            progress.set_message(format!("modelling the standard library: {name}"))
        })?;
        cache::write(&path, image.bytes())?;
        Ok(Some((path, key)))
    }
}

fn pointer_bits(rustc: &Path, triple: &str) -> Result<u32, Error> {
    const WHAT: &str = "`rustc --print=cfg`";
    let options = output(Command::new(rustc).args(["--print=cfg", "--target", triple]), WHAT)?;
    let width = options.lines().find_map(|line| {
        line.strip_prefix("target_pointer_width=")?.trim_matches('"').parse().ok()
    });
    width.ok_or_else(|| Error::Tool(WHAT, "it names no pointer width".to_owned()))
}
