//! Defines macros, and replaces their calls by their expansions.

use lazuli_hir::Diagnostic;
use ra_ap_parser::SyntaxKind::{self, *};
use ra_ap_parser::TopEntryPoint;

use super::collector::{Collector, Container, Pending, Place};
use super::items::macro_rules_tokens;
use crate::macros::{Call, Home, Macro, Position};
use crate::parse::parse;
use crate::resolve::{Definition, ItemKind, Namespace, Res, Scopes, Visibility};
use crate::tree::{Element, NodeId, Token};

impl Collector<'_> {
    pub(super) fn macro_definition(&mut self, id: NodeId, place: &mut Place) {
        let index = self.add_item(id, ItemKind::Macro, place);
        let item = &self.out.items[index];
        let (def, name, span) = (item.def, item.name.clone(), item.span);
        let node = self.out.ast.node(id);
        let rules = macro_rules_tokens(node).to_vec();
        if node.kind() == MACRO_DEF {
            self.define(index, Namespace::Macro, place.site.scope);
        } else {
            if node.attr("macro_export").is_some() {
                let res = Res::Def(ItemKind::Macro, def);
                let definition = Definition {
                    res,
                    visibility: Visibility::Public,
                    span,
                    is_extern_crate: false,
                };
                self.out.items[index].visibility = Visibility::Public;
                self.define_name(Scopes::ROOT, name.clone(), Namespace::Macro, definition);
            }
            place.site.macros = self.expander.textual.define(place.site.macros, name, def);
        }
        let home = Home::Local((place.container == Container::Block).then_some(span));
        let defined = self.expander.define(&mut self.out.ast, def, &rules, home);
        if !self.config.expanded {
            self.report(defined);
            let fault = if rules.is_empty() {
                Some(Diagnostic::error(span, "macros must contain at least one rule"))
            } else {
                let is_gated = self.out.ast.element(id).kind == MACRO_DEF
                    && !self.features().any(|name| name == "decl_macro");
                is_gated.then(|| Diagnostic::error(span, "`macro` is experimental").code("E0658"))
            };
            self.out.diagnostics.extend(fault);
        }
    }

    /// Expands the call in `id` now if its macro is in textual scope, or else once imports are known.
    pub(super) fn call(&mut self, id: NodeId, position: Position, place: &mut Place) {
        let node = self.out.ast.node(id);
        let call = std::iter::successors(Some(node), |node| node.first_child())
            .find(|node| node.kind() == MACRO_CALL);
        let Some(call) = call.and_then(|call| Call::from_node(call, place.site)) else {
            return self.out.ast.poison(id);
        };
        let is_settled = match call.path.as_name() {
            Some(name) => self.expander.textual.find(place.site.macros, name).is_some(),
            None => call.path.is_standard(),
        };
        if is_settled && let Some(callee) = self.resolve_macro(&call) {
            return self.expand(id, position, &callee, &call, place);
        }
        let after = self.expander.textual.placeholder(place.site.macros);
        self.pending.push(Pending {
            node: id,
            position,
            call,
            place: *place,
            depth: self.depth(),
            after,
        });
        place.site.macros = after;
    }

    fn resolve_macro(&mut self, call: &Call) -> Option<Macro> {
        self.expander.resolve(
            &mut self.out.ast,
            &self.out.scopes,
            &call.path,
            call.site,
            call.context,
        )
    }

    /// Expands the calls that wait, for as long as any can be, and reports the rest.
    pub(super) fn expand_pending(&mut self) {
        let mut progressed = true;
        while std::mem::take(&mut progressed) {
            for mut pending in std::mem::take(&mut self.pending) {
                let Some(callee) = self.resolve_macro(&pending.call) else {
                    self.pending.push(pending);
                    continue;
                };
                let Pending { node, position, ref call, ref mut place, depth, after } = pending;
                self.at_depth(depth, |this| this.expand(node, position, &callee, call, place));
                self.expander.textual.fill(after, place.site.macros);
                progressed = true;
            }
        }
        for Pending { node, call, .. } in std::mem::take(&mut self.pending) {
            self.out.ast.poison(node);
            if self.config.expanded {
                let message = format!("the macro `{}!` is not supported", call.path.text());
                self.out.diagnostics.push(Diagnostic::undecided(call.span, message));
            } else if !self.expander.is_exhausted() {
                self.out.diagnostics.push(call.unresolved());
            }
        }
    }

    fn expand(
        &mut self,
        id: NodeId,
        position: Position,
        callee: &Macro,
        call: &Call,
        place: &mut Place,
    ) {
        if self.expander.is_exhausted() {
            return self.out.ast.poison(id);
        }
        let tokens = self.expander.expand(&mut self.out.ast, &self.out.scopes, callee, call);
        let Some(tokens) = self.report(tokens).flatten() else { return self.out.ast.poison(id) };
        let mut inner = *place;
        inner.site.depth += 1;
        if let Position::Items | Position::Statements = position {
            let Some(nodes) = self.splice_after(id, tokens, position) else {
                return self.out.ast.poison(id);
            };
            self.out.ast.remove(id);
            lazuli_ir::with_stack(|| {
                nodes.into_iter().for_each(|node| self.statement(node, &mut inner))
            });
        } else {
            let root = position.parse_single(&mut self.out.ast, tokens, call);
            let Some(root) = self.report(root) else { return self.out.ast.poison(id) };
            self.out.ast.overwrite(id, root);
            self.node(id, &mut inner);
        }
        place.site.macros = inner.site.macros;
    }

    /// Parses items or statements, and links them in after `id`.
    pub(super) fn splice_after(
        &mut self,
        id: NodeId,
        tokens: Vec<Token>,
        position: Position,
    ) -> Option<Vec<NodeId>> {
        let entry = if position == Position::Items {
            TopEntryPoint::MacroItems
        } else {
            TopEntryPoint::MacroStmts
        };
        let parsed = parse(&mut self.out.ast, tokens, entry).and_then(|parsed| parsed.complete());
        let root = self.report(parsed)?;
        let ast = &mut self.out.ast;
        let mut nodes: Vec<_> = ast.node(root).children().map(|child| child.id()).collect();

        // Where the call is a statement, so is the expression that it ends in.
        let call = ast.node(id);
        if let Some(last) = nodes.last_mut().filter(|_| call.kind() == EXPR_STMT)
            && is_expression(ast.element(*last).kind)
        {
            let semicolon = call
                .token(SEMICOLON)
                .map(|token| Element { next: None, ..*ast.element(token.id()) });
            let tokens = ast.element(*last).tokens();
            let children: Vec<_> =
                [*last].into_iter().chain(semicolon.map(|token| ast.add(token))).collect();
            *last = ast.add_parent(Element::new(EXPR_STMT, tokens), &children);
        }
        ast.insert_after(id, &nodes);
        Some(nodes)
    }
}

fn is_expression(kind: SyntaxKind) -> bool {
    !matches!(
        kind,
        EXPR_STMT | LET_STMT | USE | EXTERN_CRATE | EXTERN_BLOCK | MODULE | MACRO_RULES | MACRO_DEF
    ) && !matches!(kind, STRUCT | UNION | ENUM | TRAIT | IMPL | TYPE_ALIAS | FN | CONST | STATIC)
}
