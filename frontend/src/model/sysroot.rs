//! Makes an image of the standard library from its source.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;

use lazuli_hir::{Edition, Facts, SourceMap};
use lazuli_ir::{CrateId, Name, Program};
use lazuli_syntax::{Config, Crate, Upstream};

use super::encode::{Export, Source, encode};
use super::image::{Header, Image};
use super::library::Library;
use super::unstable_syntax;
use crate::lower::{Lowered, Mode, lower_crate};

/// The crates to expand, each after those that it uses.
const CRATES: [(&str, Export); 7] = [
    ("core", Export::Standard),
    ("alloc", Export::Standard),
    ("libc", Export::Internal),
    ("hashbrown", Export::Internal),
    ("std_detect", Export::Standard),
    ("std", Export::Standard),
    ("proc_macro", Export::Standard),
];

const MACRO_SUPPORT: &str = include_str!("macro_support.rs.in");

/// The source of a standard library, and how to build it.
pub struct Sysroot {
    /// The `library` folder of the `rust-src` component.
    pub library: PathBuf,
    /// The `bin` folder of its toolchain. If there is none, `cargo` is found on the path.
    pub toolchain: Option<PathBuf>,
    /// The target, if it is not the host.
    pub target: Option<String>,
    /// The width of `usize` there.
    pub pointer_bits: u32,
    /// A folder for the build and the expanded crates. Those that are there already are reused.
    pub work: PathBuf,
}

/// Why a standard library could not be modelled.
#[derive(Debug, thiserror::Error)]
pub enum SysrootError {
    /// A file could not be used, or cargo could not be run.
    #[error("cannot expand the standard library: {0}")]
    Io(#[from] std::io::Error),
    /// cargo failed, and said this.
    #[error("cannot expand the standard library's `{0}`:\n{1}")]
    Build(&'static str, String),
    /// A crate has syntax that is newer than lazuli's parser.
    #[error("cannot read the standard library's `{0}`: {1}")]
    Syntax(&'static str, String),
}

impl Sysroot {
    /// The bytes of the image that lazuli embeds. `report` hears of each crate, and of what in it
    /// cannot be lowered, such as the private uses of crates that are left out.
    pub fn embeddable_image(&self, report: impl Fn(&str)) -> Result<Vec<u8>, SysrootError> {
        Ok(self.image(0, report)?.bytes().to_vec())
    }

    pub(crate) fn image(&self, key: u64, report: impl Fn(&str)) -> Result<Image, SysrootError> {
        let (mut program, sources) = (Program::new(), SourceMap::default());
        let library = Library::new(&mut program, &sources, []);
        program.pointer_bits = self.pointer_bits;
        let facts = Facts::new(library.clone());
        let mut loaded: Vec<(Arc<Crate>, Lowered, Export)> = Vec::new();
        for (name, export) in CRATES.into_iter().chain([("macro_support", Export::Standard)]) {
            report(name);
            let text =
                if name == "macro_support" { MACRO_SUPPORT.to_owned() } else { self.expand(name)? };
            let mut config = Config::new(
                name,
                sources.add(format!("{name}.rs"), unstable_syntax::remove(&text)),
                Edition::E2024,
            );
            config.expanded = true;
            config.externs = loaded
                .iter()
                .map(|(krate, ..)| (krate.root().name.clone(), krate.root().def))
                .collect();
            config.externs.extend(
                config
                    .externs
                    .first()
                    .map(|&(_, core)| (Name::from("rustc_std_workspace_core"), core)),
            );
            let upstream: Arc<dyn Upstream> =
                loaded.last().map_or(Arc::new(()), |(krate, ..)| krate.clone());
            let krate = Crate::load(&program, &sources, upstream, config);
            if let Some(error) = krate.syntax_error(&sources) {
                return Err(SysrootError::Syntax(name, error));
            }
            let lowered =
                lower_crate(&program, &facts, &krate, CrateId::new(loaded.len()), Mode::Upstream);
            for error in &lowered.diagnostics {
                report(&format!("{name}: {}", error.message));
            }
            loaded.push((Arc::new(krate), lowered, export));
        }
        let crates: Vec<_> = loaded
            .iter()
            .map(|(syntax, lowered, export)| Source { syntax, lowered, export: *export })
            .collect();
        Ok(encode(
            &program,
            &facts,
            &library,
            &crates,
            &Default::default(),
            Header { key, ..Header::default() },
        ))
    }

    fn expand(&self, name: &'static str) -> Result<String, SysrootError> {
        let saved = self.work.join(format!("{name}.rs"));
        if let Ok(text) = std::fs::read_to_string(&saved) {
            return Ok(text);
        }
        std::fs::create_dir_all(&self.work)?;
        let output = self.cargo(name, &std::path::absolute(self.work.join("build"))?).output()?;
        if !output.status.success() {
            return Err(SysrootError::Build(
                name,
                String::from_utf8_lossy(&output.stderr).into_owned(),
            ));
        }
        std::fs::write(&saved, &output.stdout)?;
        Ok(std::fs::read_to_string(saved)?)
    }

    fn cargo(&self, name: &str, build: &Path) -> Command {
        let tool = |tool: &str| self.toolchain.as_ref().map_or(tool.into(), |bin| bin.join(tool));
        let mut cargo = Command::new(tool("cargo"));
        cargo
            .args(["rustc", "--quiet", "--locked", "--lib", "--profile", "check", "-p", name])
            .arg("--target-dir")
            .arg(build);
        cargo.args(match name {
            "std" => Some("--features=backtrace,panic-unwind"),
            "proc_macro" => Some("--features=std/backtrace,std/panic-unwind"),
            _ => None,
        });
        cargo.args(self.target.iter().flat_map(|target| ["--target", target]));
        cargo.args(["--", "-Zunpretty=expanded"]).current_dir(&self.library).stdin(Stdio::null());
        cargo.env("RUSTC", tool("rustc")).env("RUSTC_BOOTSTRAP", "1");
        cargo
            .env("RUSTFLAGS", "-Zforce-unstable-if-unmarked")
            .env_remove("CARGO_ENCODED_RUSTFLAGS");
        cargo
    }
}
