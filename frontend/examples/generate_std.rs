//! Regenerates the embedded model of the standard library:
//!
//! ```sh
//! cargo run --profile quick -p lazuli-frontend --example generate_std -- LIBRARY [WORK]
//! ```
//!
//! `LIBRARY` is the `library` folder of rust-src 1.100.1, and that toolchain must be the active one.
//! `WORK` keeps the expanded crates between runs.

use std::path::{Path, PathBuf};

use anyhow::Context;
use lazuli_frontend::Sysroot;

fn main() -> anyhow::Result<()> {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut args = std::env::args_os().skip(1).map(PathBuf::from);
    let library = args.next().context("give the `library` folder of rust-src")?;
    let work = args.next().unwrap_or_else(|| package.join("../target/std-model"));
    let sysroot = Sysroot { library, toolchain: None, target: None, pointer_bits: 64, work };
    let image = sysroot.embeddable_image(|news| eprintln!("{news}"))?;
    std::fs::write(package.join("src/model/std.image"), &image)?;
    eprintln!("wrote {} bytes", image.len());
    Ok(())
}
