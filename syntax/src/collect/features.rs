//! What a crate's `#![feature]`s change about reading it.

use lazuli_hir::{Diagnostic, Level};

use super::collector::Collector;
use crate::tree::Attr;

/// The unstable features whose syntax the parser or the macro expander does not know.
const UNREADABLE: &[&str] = &[
    "async_for_loop",
    "builtin_syntax",
    "const_block_items",
    "contracts_internals",
    "ergonomic_clones",
    "explicit_tail_calls",
    "final_associated_functions",
    "fn_delegation",
    "frontmatter",
    "guard_patterns",
    "macro_attr",
    "macro_derive",
    "macro_metavar_expr",
    "macro_metavar_expr_concat",
    "min_generic_const_args",
    "more_qualified_paths",
    "mut_ref",
    "negative_bounds",
    "never_patterns",
    "pin_ergonomics",
    "postfix_match",
    "unsafe_binders",
    "unsafe_fields",
    "yield_expr",
];

impl Collector<'_> {
    /// The unstable features that the crate turns on.
    pub(super) fn features(&self) -> impl Iterator<Item = &str> {
        self.out.ast.root().attrs().filter(|attr| attr.name() == "feature").flat_map(Attr::words)
    }

    /// Where the crate may use syntax that is not known here, a syntax error proves nothing.
    pub(super) fn excuse_unreadable_syntax(&mut self) {
        let Some(feature) = self.features().find(|name| UNREADABLE.contains(name)) else { return };
        let note = format!("the syntax of `#![feature({feature})]` is not supported");
        let is_syntactic = |error: &&mut Diagnostic| error.is_error() && error.code.is_none();
        for error in self.out.diagnostics.iter_mut().filter(is_syntactic) {
            error.level = Level::Undecided;
            error.notes.push(note.clone());
            self.out.has_syntax_errors = true;
        }
    }
}
