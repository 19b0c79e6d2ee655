//! An associated type may not leak a type that is less visible than its impl.

use lazuli::{AliasId, DefId, Head, Term};
use lazuli_hir::{Diagnostic, Visibility};

use crate::context::Cx;

/// An impl is as visible as the least visible item in its header.
pub(super) fn check_associated_type(
    cx: Cx<'_>,
    id: AliasId,
    header: Term,
    out: &mut Vec<Diagnostic>,
) {
    let Some(value) = cx.program[id].value else { return };
    let leaked = restricted_items(cx, value);
    if leaked.is_empty() {
        return;
    }
    let limits = restricted_items(cx, header);
    for (def, within) in leaked {
        if !limits
            .iter()
            .any(|&(_, limit)| cx.hir.is_visible(Visibility::Restricted(within), limit))
        {
            let (kind, name) = (cx.hir.item(def).kind.describe(), cx.name(def));
            let error = Diagnostic::error(
                cx.span(id),
                format!("private {kind} `{name}` in public interface"),
            );
            out.push(
                error
                    .code("E0446")
                    .secondary(cx.span(def), format!("`{name}` is declared private here")),
            );
        }
    }
}

/// The local types and traits in a term that are not public, each with the module that sees it.
fn restricted_items(cx: Cx<'_>, term: Term) -> Vec<(DefId, DefId)> {
    let mut found = Vec::new();
    cx.program.walk(term, |_, node| {
        let def = match node.head {
            Head::Adt(_) | Head::Trait(_) => node.head.def(),
            _ => None,
        };
        if let Some(def) = def.filter(|&def| cx.program.decl(def).krate == cx.hir.local.id)
            && let Visibility::Restricted(within) = cx.hir.item(def).visibility
            && !found.contains(&(def, within))
        {
            found.push((def, within));
        }
        true
    });
    found
}
