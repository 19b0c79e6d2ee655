//! Types and goals that are given apart from a crate, but read in one of its scopes.

use lazuli_hir::Edition;
use lazuli_hir::{Diagnostic, SourceMap};
use lazuli_ir::{FileId, Span};
use ra_ap_parser::SyntaxKind::*;
use ra_ap_parser::TopEntryPoint;

use crate::Result;
use crate::file::text_of;
use crate::krate::Crate;
use crate::macros::{Call, Expander, Position, Site, TextualScope};
use crate::parse::{Origin, lex, parse, parse_goal};
use crate::resolve::ItemKind;
use crate::tree::{Ast, Node, NodeId, ScopeId};

/// What a snippet is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Snippet {
    /// A type.
    Type,
    /// A `PATH`.
    Path,
    /// A `WHERE_CLAUSE`. Besides ordinary predicates it may have `A == B` and `A <: B`: each is a
    /// `WHERE_PRED` of an optional `FOR_BINDER` and two types around an `EQ2` or an `LTEQ`.
    Goal,
}

impl Crate {
    /// Parses all of a file as one snippet, and expands its macros as if it were written in `scope`.
    pub fn parse_snippet(
        &self,
        sources: &SourceMap,
        file: FileId,
        snippet: Snippet,
        scope: ScopeId,
    ) -> Result<Ast> {
        // A snippet may name a dependency as `::name`, whatever the crate's edition.
        let edition = self.edition().max(Edition::E2018);
        let mut ast = Ast::new(edition);
        let text = text_of(sources, file);
        let whole = Span { file, start: 0, end: text.len() as u32 };
        let tokens = lex(&mut ast, text, edition, Origin::File(file))?;
        if tokens.is_empty() {
            return Err(Diagnostic::error(whole, "there is nothing to read").into());
        }
        let has_macros = tokens.iter().any(|token| token.kind == BANG);
        ast.root = match snippet {
            Snippet::Goal => parse_goal(&mut ast, &tokens)?,
            Snippet::Type | Snippet::Path => {
                parse(&mut ast, tokens, TopEntryPoint::Type)?.complete()?
            }
        };
        if snippet == Snippet::Path {
            ast.root = ast
                .root()
                .child(PATH)
                .ok_or_else(|| Diagnostic::error(whole, "expected a path"))?
                .id();
        }
        if has_macros {
            self.expand_snippet(sources, &mut ast, scope)?;
        }
        Ok(ast)
    }

    fn expand_snippet(&self, sources: &SourceMap, ast: &mut Ast, scope: ScopeId) -> Result<()> {
        let mut expander = Expander::new(sources, &self.cfg);
        let mut macros = TextualScope::default();
        for item in self.items().iter().filter(|item| item.kind == ItemKind::Macro) {
            // A faulty definition has been reported with the crate.
            _ = expander.define_from_text(
                ast,
                item.def,
                &self.macro_text(item),
                None,
                self.edition(),
            );
            macros = expander.textual.define(macros, item.name.clone(), item.def);
        }
        let mut pending: Vec<(NodeId, usize)> = vec![(ast.root, 0)];
        while let Some((id, depth)) = pending.pop() {
            let node = ast.node(id);
            let Some(call) = node
                .child(MACRO_CALL)
                .and_then(|call| Call::from_node(call, Site { scope, macros, depth }))
            else {
                pending.extend(node.children().map(Node::id).map(|child| (child, depth)));
                continue;
            };
            let position = if node.kind() == MACRO_TYPE { Position::Type } else { Position::Expr };
            let callee = expander
                .resolve(ast, &self.scopes, &call.path, call.site, call.context)
                .ok_or_else(|| call.unresolved())?;
            let tokens = expander
                .expand(ast, &self.scopes, &callee, &call)?
                .ok_or_else(|| call.unresolved())?;
            let expansion = position.parse_single(ast, tokens, &call)?;
            ast.overwrite(id, expansion);
            pending.push((id, depth + 1));
        }
        Ok(())
    }
}
