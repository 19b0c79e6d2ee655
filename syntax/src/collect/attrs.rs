//! Applies `cfg`, `cfg_attr` and `derive`.

use lazuli_hir::{Diagnostic, Level};
use ra_ap_parser::SyntaxKind::*;
use smol_str::SmolStr;

use super::collector::{Collector, Place};
use crate::Result;
use crate::macros::{Derivable, Macro, Position};
use crate::resolve::Path;
use crate::tree::{Attr, ContextId, Element, NodeId, Token};

impl Collector<'_> {
    /// Replaces each `cfg_attr` of a node by what it stands for, and says whether the node stays.
    pub(super) fn configure(&mut self, id: NodeId) -> bool {
        let mut next = self.out.ast.element(id).first_child;
        while let Some(child) =
            next.filter(|&child| matches!(self.out.ast.element(child).kind, ATTR | TOMBSTONE))
        {
            if self.out.ast.element(child).kind == ATTR {
                let stays = self.configure_by(child, id);
                if self.report(stays) == Some(false) {
                    return false;
                }
            }
            next = self.out.ast.element(child).next;
        }
        true
    }

    fn configure_by(&mut self, id: NodeId, owner: NodeId) -> Result<bool> {
        if !self.config.expanded {
            self.out.diagnostics.extend(self.check_attr(self.out.ast.node(id)));
        }
        let (cfg, ast) = (self.cfg(), &mut self.out.ast);
        let attr = Attr::new(ast, ast.node(id).tokens());
        match attr.name() {
            "cfg" => return cfg.holds_inside(attr),
            "test" | "bench" if attr.tool().is_none() => {
                return match ast.element(owner).kind {
                    FN | MACRO_CALL => Ok(false),
                    _ => Err(Diagnostic::error(
                        attr.span(),
                        "this attribute may only be used on a free function",
                    )
                    .into()),
                };
            }
            "derive" if !matches!(ast.element(owner).kind, STRUCT | ENUM | UNION) => {
                let message = "`derive` may only be applied to `struct`s, `enum`s and `union`s";
                return Err(Diagnostic::error(attr.span(), message).code("E0774").into());
            }
            "derive" if !attr.has_args() => {
                return Err(
                    Diagnostic::error(attr.span(), "`derive` takes a list of traits").into()
                );
            }
            "cfg_attr" => {}
            _ => return Ok(true),
        }
        let mut args = attr.args();
        let holds = args.next().map_or(Ok(false), |predicate| cfg.holds(predicate))?;
        let applied: Vec<Vec<Token>> =
            args.filter(|_| holds).map(|attr| attr.tokens().to_vec()).collect();
        let mut add = |tokens| {
            let range = ast.add_tokens(tokens);
            ast.add(Element::new(ATTR, range))
        };
        let applied: Vec<_> = applied.into_iter().map(&mut add).collect();
        ast.remove(id);
        ast.insert_after(id, &applied);
        Ok(true)
    }

    /// Adds the impls that an item derives after it.
    pub(super) fn derive(&mut self, id: NodeId, place: &Place) {
        let ast = &self.out.ast;
        let lists =
            ast.node(id).attrs().filter(|attr| matches!(attr.name(), "derive" | "derive_const"));
        let paths: Vec<_> = lists
            .flat_map(Attr::args)
            .map(|derive| (Path::from_tokens(ast, derive.tokens()), derive.span()))
            .collect();
        if paths.is_empty() || !matches!(ast.element(id).kind, STRUCT | ENUM | UNION) {
            return;
        }
        let derives: Vec<_> =
            paths.iter().map(|(path, span)| (self.derive_name(path, place), *span)).collect();
        let item =
            Derivable::new(&self.out.ast, id, derives.iter().any(|(name, _)| name == "Copy"));
        let mut tokens = Vec::new();
        for (name, span) in derives {
            let derived = item.derive(&mut self.out.ast, &name, span);
            // With an impl missing, other errors would be false.
            self.out.has_syntax_errors |=
                derived.as_ref().is_err_and(|fault| fault.level == Level::Undecided);
            tokens.extend(self.report(derived).unwrap_or_default());
        }
        for derived in self.splice_after(id, tokens, Position::Items).unwrap_or_default() {
            self.node(derived, &mut { *place });
        }
    }

    /// Only the standard library can define a derive here. If the import that a path needs is still
    /// ahead, its last segment tells which.
    fn derive_name(&mut self, path: &Path, place: &Place) -> SmolStr {
        match self.expander.resolve(
            &mut self.out.ast,
            &self.out.scopes,
            path,
            place.site,
            ContextId::ROOT,
        ) {
            Some(Macro::Standard(name)) => name,
            _ => path.segments.last().map(|last| last.name.clone()).unwrap_or_default(),
        }
    }
}
