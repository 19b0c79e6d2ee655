//! Conditional compilation: the options that are set, and the predicates that test them.

use cfg_expr::targets::{Endian, TargetInfo, get_builtin_target_by_triple};
use lazuli_hir::Diagnostic;
use rustc_hash::FxHashSet;
use smol_str::SmolStr;

use crate::Result;
use crate::tree::Attr;

/// The `cfg` options of a crate.
#[derive(Clone, Debug, Default)]
pub struct Cfg {
    options: FxHashSet<(SmolStr, Option<SmolStr>)>,
}

impl Cfg {
    /// The target of the embedded standard library.
    pub const STANDARD_TARGET: &str = "x86_64-unknown-linux-gnu";

    /// What rustc sets for a debug build on [`Cfg::STANDARD_TARGET`].
    pub fn standard() -> Self {
        Self::for_target(Self::STANDARD_TARGET).expect("rustc knows the standard target")
    }

    /// What rustc sets for a debug build, if it knows the target. Only x86_64 gets `target_feature`s.
    pub fn for_target(triple: &str) -> Option<Self> {
        let target = get_builtin_target_by_triple(triple)?;
        let TargetInfo { os, abi, arch, env, vendor, panic, .. } = target;
        let mut cfg = Self::default();
        cfg.set("debug_assertions", None);
        for (name, value) in [
            ("panic", panic.as_str()),
            ("target_abi", abi.as_ref().map_or("", AsRef::as_ref)),
            ("target_arch", arch.as_str()),
            ("target_endian", if target.endian == Endian::big { "big" } else { "little" }),
            ("target_env", env.as_ref().map_or("", AsRef::as_ref)),
            ("target_os", os.as_ref().map_or("none", AsRef::as_ref)),
            ("target_pointer_width", &target.pointer_width.to_string()),
            ("target_vendor", vendor.as_ref().map_or("unknown", AsRef::as_ref)),
        ] {
            cfg.set(name, Some(value));
        }
        for family in target.families.iter().map(AsRef::as_ref) {
            cfg.set("target_family", Some(family));
            if matches!(family, "unix" | "windows") {
                cfg.set(family, None);
            }
        }
        for width in target.has_atomics.iter() {
            cfg.set("target_has_atomic", Some(&width.to_string()));
        }
        for feature in ["fxsr", "sse", "sse2"].into_iter().filter(|_| arch.as_str() == "x86_64") {
            cfg.set("target_feature", Some(feature));
        }
        Some(cfg)
    }

    /// The width of `usize`.
    pub fn pointer_bits(&self) -> Option<u32> {
        self.options
            .iter()
            .find(|(name, _)| name == "target_pointer_width")?
            .1
            .as_ref()?
            .parse()
            .ok()
    }

    /// Sets `name`, or `name = "value"`.
    pub fn set(&mut self, name: &str, value: Option<&str>) {
        self.options.insert((name.into(), value.map(SmolStr::from)));
    }

    /// Evaluates a predicate such as `all(unix, not(test))`.
    pub(crate) fn holds(&self, predicate: Attr<'_>) -> Result<bool> {
        let fail = |code, message: String| {
            Err(Diagnostic::error(predicate.span(), message).code(code).into())
        };
        let each = || {
            lazuli_ir::with_stack(|| {
                predicate.args().map(|arg| self.holds(arg)).collect::<Result<Vec<_>>>()
            })
        };
        match (predicate.name(), predicate.has_args(), predicate.value()) {
            ("all", true, _) => Ok(!each()?.contains(&false)),
            ("any", true, _) => Ok(each()?.contains(&true)),
            ("not", true, _) => Ok(!self.holds_inside(predicate)?),
            ("version" | "target", true, _) => Err(Diagnostic::undecided(
                predicate.span(),
                "this unstable predicate is not supported",
            )
            .into()),
            (name, true, _) => fail("E0537", format!("invalid predicate `{name}`")),
            ("true", ..) => Ok(true),
            (name, _, value) if !name.is_empty() && (value.is_some() || predicate.is_word()) => {
                Ok(self.options.contains(&(name.into(), value.map(SmolStr::from))))
            }
            _ => fail("E0539", "expected `name` or `name = \"value\"`".to_owned()),
        }
    }

    /// Evaluates the one argument of `cfg(..)` or `not(..)`.
    pub(crate) fn holds_inside(&self, attr: Attr<'_>) -> Result<bool> {
        let mut args = attr.args();
        let (Some(predicate), None) = (args.next(), args.next()) else {
            let error =
                Diagnostic::error(attr.span(), format!("`{}` takes one predicate", attr.name()));
            return Err(error.code(if attr.has_args() { "E0805" } else { "E0539" }).into());
        };
        lazuli_ir::with_stack(|| self.holds(predicate))
    }
}
