//! Whether an attribute is one that rustc knows.

use lazuli_hir::{Diagnostic, Edition};
use ra_ap_parser::SyntaxKind::UNSAFE_KW;

use super::collector::Collector;
use crate::tree::{Attr, Node, Tokens};

/// The stable attributes, and the unstable ones whose feature gates are reported in lowering.
const BUILT_IN: &str = "allow automatically_derived bench cfg cfg_attr cold collapse_debuginfo crate_name crate_type \
    debugger_visualizer default define_opaque deny deprecated derive doc expect export_name feature forbid \
    fundamental global_allocator ignore inline instruction_set lang link link_name link_ordinal link_section \
    macro_escape macro_export macro_use marker may_dangle must_use naked no_builtins no_implicit_prelude no_link \
    no_main no_mangle no_std non_exhaustive panic_handler path proc_macro proc_macro_attribute proc_macro_derive \
    recursion_limit reexport_test_harness_main repr should_panic target_feature test thread_local track_caller \
    type_length_limit used warn windows_subsystem";

const TOOLS: [&str; 7] =
    ["clippy", "core", "diagnostic", "miri", "rust_analyzer", "rustfmt", "std"];

impl Collector<'_> {
    /// What is wrong with the name of an `ATTR`.
    pub(super) fn check_attr(&self, node: Node<'_>) -> Option<Diagnostic> {
        let attr = Attr::new(node.ast(), node.tokens());
        let (name, span) = (attr.name(), attr.span());
        let is_bare = node.tokens().unwrapped().kind(0) != UNSAFE_KW;
        if matches!(name, "no_mangle" | "export_name" | "link_section")
            && is_bare
            && node.edition() >= Edition::E2024
        {
            return Some(Diagnostic::error(
                span,
                format!("`{name}` must be written as `#[unsafe({name}..)]`"),
            ));
        }
        let error = match attr.tool() {
            Some(tool) if TOOLS.contains(&tool) => return None,
            Some(tool) => Diagnostic::error(
                span,
                format!("cannot find module or crate `{tool}` in this scope"),
            )
            .code("E0433"),
            None if name.starts_with("rustc_")
                || BUILT_IN.split(' ').any(|known| known == name) =>
            {
                return None;
            }
            None => {
                Diagnostic::error(span, format!("cannot find attribute `{name}` in this scope"))
            }
        };
        // Unstable features bring attributes of their own.
        self.features()
            .next()
            .is_none()
            .then(|| error.note("procedural macros run only in a Cargo package"))
    }
}
