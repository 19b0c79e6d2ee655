//! Conditional compilation: the options that are set, and the predicates that test them.

use rustc_hash::FxHashSet;
use smol_str::SmolStr;

use crate::tree::Attr;

/// The `cfg` options of a crate.
#[derive(Clone, Debug, Default)]
pub struct Cfg {
    options: FxHashSet<(SmolStr, Option<SmolStr>)>,
}

impl Cfg {
    /// What rustc sets for a debug build on the target of the embedded standard library.
    pub fn standard() -> Self {
        const PAIRS: &[(&str, &[&str])] = &[
            ("panic", &["unwind"]),
            ("target_abi", &[""]),
            ("target_arch", &["x86_64"]),
            ("target_endian", &["little"]),
            ("target_env", &["gnu"]),
            ("target_family", &["unix"]),
            ("target_feature", &["fxsr", "sse", "sse2"]),
            ("target_has_atomic", &["8", "16", "32", "64", "ptr"]),
            ("target_os", &["linux"]),
            ("target_pointer_width", &["64"]),
            ("target_vendor", &["unknown"]),
        ];
        let mut cfg = Self::default();
        cfg.set("debug_assertions", None);
        cfg.set("unix", None);
        for (name, values) in PAIRS {
            values.iter().for_each(|value| cfg.set(name, Some(value)));
        }
        cfg
    }

    /// Sets `name`, or `name = "value"`.
    pub fn set(&mut self, name: &str, value: Option<&str>) {
        self.options.insert((name.into(), value.map(SmolStr::from)));
    }

    /// Evaluates a predicate such as `all(unix, not(test))`.
    pub(crate) fn holds(&self, predicate: Attr<'_>) -> bool {
        match (predicate.name(), predicate.has_args()) {
            ("all", true) => predicate.args().all(|arg| self.holds(arg)),
            ("any", true) => predicate.args().any(|arg| self.holds(arg)),
            ("not", true) => !predicate.args().all(|arg| self.holds(arg)),
            ("true", _) => true,
            (name, _) => {
                self.options.contains(&(name.into(), predicate.value().map(SmolStr::from)))
            }
        }
    }
}
