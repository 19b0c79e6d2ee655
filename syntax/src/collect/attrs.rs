//! Applies `cfg`, `cfg_attr` and `derive`.

use lazuli_hir::Diagnostic;
use ra_ap_parser::SyntaxKind::*;

use super::collector::{Collector, Place};
use crate::macros::{Derivable, Position};
use crate::resolve::Path;
use crate::tree::{Attr, Element, NodeId, Token};

impl Collector<'_> {
    /// Replaces each `cfg_attr` of a node by what it stands for, and says whether the node stays.
    pub(super) fn configure(&mut self, id: NodeId) -> bool {
        let mut next = self.out.ast.element(id).first_child;
        while let Some(child) =
            next.filter(|&child| matches!(self.out.ast.element(child).kind, ATTR | TOMBSTONE))
        {
            if self.out.ast.element(child).kind == ATTR && !self.configure_by(child) {
                return false;
            }
            next = self.out.ast.element(child).next;
        }
        true
    }

    fn configure_by(&mut self, id: NodeId) -> bool {
        let (cfg, ast) = (self.cfg(), &mut self.out.ast);
        let attr = Attr::new(ast, ast.node(id).tokens());
        match attr.name() {
            "cfg" => return attr.args().all(|predicate| cfg.holds(predicate)),
            "test" | "bench" => return false,
            "cfg_attr" => {}
            _ => return true,
        }
        let mut args = attr.args();
        let holds = args.next().is_some_and(|predicate| cfg.holds(predicate));
        let applied: Vec<Vec<Token>> =
            args.filter(|_| holds).map(|attr| attr.tokens().to_vec()).collect();
        let mut add = |tokens| {
            let range = ast.add_tokens(tokens);
            ast.add(Element::new(ATTR, range))
        };
        let applied: Vec<_> = applied.into_iter().map(&mut add).collect();
        ast.remove(id);
        ast.insert_after(id, &applied);
        true
    }

    /// Adds the impls that an item derives after it.
    pub(super) fn derive(&mut self, id: NodeId, place: &Place) {
        let ast = &self.out.ast;
        let derives =
            ast.node(id).attrs().filter(|attr| attr.name() == "derive").flat_map(Attr::args);
        let derives: Vec<_> = derives
            .map(|derive| (Path::from_tokens(ast, derive.tokens()), derive.span()))
            .collect();
        let Some(&(_, first)) = derives.first() else { return };
        if !matches!(ast.element(id).kind, STRUCT | ENUM | UNION) {
            let message = "`derive` may only be applied to `struct`s, `enum`s and `union`s";
            return self.out.diagnostics.push(Diagnostic::error(first, message).code("E0774"));
        }
        // Only the standard library can define a derive here, so the last segment tells which it is.
        let name =
            |path: &Path| path.segments.last().map(|last| last.name.clone()).unwrap_or_default();
        let item = Derivable::new(ast, id, derives.iter().any(|(path, _)| name(path) == "Copy"));
        let mut tokens = Vec::new();
        for (path, span) in derives {
            let derived = item.derive(&mut self.out.ast, &name(&path), span);
            tokens.extend(self.report(derived).unwrap_or_default());
        }
        for derived in self.splice_after(id, tokens, Position::Items).unwrap_or_default() {
            self.node(derived, &mut { *place });
        }
    }
}
