//! Which `#[repr(..)]` hints an item may have, alone and together.

use lazuli_hir::Diagnostic;
use lazuli_ir::Scalar;
use lazuli_syntax::SyntaxKind::*;
use lazuli_syntax::{Attr, Node};

use super::lowerer::Lowerer;
use super::tree::header_span;

impl<'a> Lowerer<'a> {
    pub(super) fn validate_repr(&mut self, node: Node<'a>) {
        let attrs = node.attrs().filter(|attr| attr.name() == "repr");
        let hints: Vec<_> = attrs.flat_map(Attr::args).collect();
        let Some(first) = hints.first() else { return };
        self.diagnostics.extend(hints.iter().filter_map(|&hint| misplaced(hint, node)));
        let has = |name| hints.iter().any(|hint| hint.name() == name);
        let mut refuse =
            |span, code, message| self.report(Diagnostic::error(span, message).code(code));
        if has("transparent") && hints.len() > 1 {
            refuse(first.span(), "E0692", "a transparent type cannot have other repr hints");
        }
        if has("packed") && has("align") {
            refuse(header_span(node), "E0587", "a type cannot be both packed and aligned");
        }
        if node.child(VARIANT_LIST).is_some_and(|variants| variants.first_child().is_none()) {
            refuse(first.span(), "E0084", "an enum with no variants cannot have a representation");
        }
    }
}

fn misplaced(hint: Attr<'_>, item: Node<'_>) -> Option<Diagnostic> {
    let name = hint.name();
    let (kinds, words): (&[_], _) = match name {
        "C" | "Rust" | "align" | "transparent" => {
            (&[STRUCT, ENUM, UNION], "a struct, enum or union")
        }
        "packed" => (&[STRUCT, UNION], "a struct or union"),
        "simd" => (&[STRUCT], "a struct"),
        _ if Scalar::from_name(name).is_some_and(Scalar::is_integer) => (&[ENUM], "an enum"),
        _ => {
            let message = format!("unknown representation hint `{name}`");
            return Some(Diagnostic::error(hint.span(), message).code("E0552"));
        }
    };
    let error =
        || Diagnostic::error(hint.span(), format!("`repr({name})` applies only to {words}"));
    (!kinds.contains(&item.kind())).then(|| error().code("E0517"))
}
