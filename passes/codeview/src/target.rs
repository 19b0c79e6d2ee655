//! Targets, as rustc names them.

use std::str::FromStr;

use cfg_expr::targets::{Env, Os, TargetInfo, get_builtin_target_by_triple};

/// One of rustc's targets. It parses from its triple.
#[derive(Clone, Copy, Debug)]
pub struct Target(&'static TargetInfo);

impl FromStr for Target {
    type Err = String;

    fn from_str(triple: &str) -> Result<Target, String> {
        let known = get_builtin_target_by_triple(triple).map(Target);
        known.ok_or_else(|| format!("unknown target `{triple}`: see `rustc --print target-list`"))
    }
}

impl Target {
    /// Whether its debug info is CodeView, for a PDB file. The `windows-gnu` targets have DWARF.
    pub fn has_pdb(self) -> bool {
        self.0.env == Some(Env::msvc) || self.0.os == Some(Os::uefi)
    }

    /// LLVM knows UEFI as Windows, and keeps RISC-V's extensions out of the triple.
    pub(crate) fn llvm_triple(self) -> String {
        let (triple, arch) = (self.0.triple.as_str(), self.0.arch.as_str());
        match triple.split_once('-') {
            Some((_, rest)) if arch.starts_with("riscv") => format!("{arch}-{rest}"),
            _ => triple.replace("-uefi", "-windows"),
        }
    }
}
