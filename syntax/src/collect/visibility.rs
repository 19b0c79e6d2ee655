//! Reads `pub` and its restrictions.

use lazuli_hir::{Diagnostic, Edition};
use ra_ap_parser::SyntaxKind::*;

use crate::Result;
use crate::resolve::{
    ItemKind, Namespace, Path, PathUse, Res, Scopes, SegmentKind, Visibility, unresolved_prefix,
};
use crate::tree::{Node, ScopeId};

/// The visibility that is written on an item or a field. A faulty one allows the whole crate.
pub(crate) fn visibility(scopes: &Scopes, node: Node<'_>, scope: ScopeId) -> Visibility {
    match node.child(VISIBILITY) {
        Some(written) => {
            read(scopes, written, scope).unwrap_or(Visibility::Restricted(scopes.root))
        }
        None => Visibility::Restricted(scopes.module_of(scope)),
    }
}

/// Reads a `VISIBILITY`.
pub(super) fn read(scopes: &Scopes, written: Node<'_>, scope: ScopeId) -> Result<Visibility> {
    let Some((inner, node)) =
        written.child(VISIBILITY_INNER).and_then(|inner| Some((inner, inner.child(PATH)?)))
    else {
        return Ok(Visibility::Public);
    };
    let path = Path::from_node(node);
    let fail = |code, message: &str| {
        Err(Diagnostic { code, ..Diagnostic::error(node.span(), message) }.into())
    };
    let is_relative = path.segments.first().is_none_or(|first| first.kind == SegmentKind::Name);
    if !inner.has(IN_KW) && (is_relative || path.segments.len() > 1) {
        return fail(
            Some("E0704"),
            "incorrect visibility restriction: a path needs `in` before it",
        );
    }
    if is_relative && path.edition >= Edition::E2018 && !scopes.expanded {
        return fail(
            None,
            "relative paths are not supported in visibilities in 2018 edition or later",
        );
    }
    let walk = scopes.query().walk(scope, &path, Namespace::Type, PathUse::Import);
    match walk.complete(&path).map(|binding| binding.res) {
        Some(Res::Def(ItemKind::Module, module))
            if scopes.is_accessible(Visibility::Restricted(module), scopes.module_of(scope)) =>
        {
            Ok(Visibility::Restricted(module))
        }
        Some(Res::Def(ItemKind::Module, _)) => {
            fail(Some("E0742"), "visibilities can only be restricted to ancestor modules")
        }
        Some(other) => fail(
            Some("E0577"),
            &format!("expected module, found {} `{}`", other.description(), path.text()),
        ),
        None => Err(unresolved_prefix(&path, walk.consumed).into()),
    }
}
