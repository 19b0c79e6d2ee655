//! Builds tree nodes from the parser's steps.

use lazuli_hir::Diagnostic;
use lazuli_ir::Span;
use ra_ap_parser::SyntaxKind::{self, *};
use ra_ap_parser::{Output, Step};

use super::input::Prepared;
use super::plain::PlainList;
use crate::tree::{Ast, Element, NodeId, Tokens};

/// Returns the root, and the first syntax error: later ones mostly follow from it.
pub(super) fn build(
    ast: &mut Ast,
    output: &Output,
    base: usize,
    prepared: &Prepared,
) -> (NodeId, Option<Diagnostic>) {
    let Prepared { origins, lists, .. } = prepared;
    let mut builder = Builder {
        root: ast.root,
        ast,
        base,
        origins,
        lists,
        position: 0,
        open: Vec::new(),
        hidden: 0,
        boundless_type_end: None,
    };
    let mut error = None;
    for step in output.iter() {
        match step {
            Step::Enter { kind } => builder.enter(kind),
            Step::Exit => builder.exit(),
            Step::Token { kind, n_input_tokens } => builder.token(kind, n_input_tokens.into()),
            Step::Error { msg } => {
                error.get_or_insert_with(|| builder.error(msg));
            }
            // The lexer splits the floats that name fields, so this one names none.
            Step::FloatSplit { .. } => {
                error.get_or_insert_with(|| builder.error("expected a field name"));
                builder.position += 1;
                builder.exit();
                builder.exit();
            }
        }
    }
    if !builder.lists.is_empty() {
        error.get_or_insert_with(|| builder.error("expected generic arguments"));
    }
    (builder.root, error)
}

struct Builder<'a> {
    ast: &'a mut Ast,
    /// The index in the tree's tokens that `origins` count from.
    base: usize,
    origins: &'a [u32],
    /// The plain lists that have not found their place yet.
    lists: &'a [PlainList],
    /// How many of the parser's tokens are consumed.
    position: usize,
    root: NodeId,
    open: Vec<Open>,
    /// How many nodes are open inside a leaf.
    hidden: usize,
    /// The position after the last type that no `+` can follow.
    boundless_type_end: Option<usize>,
}

struct Open {
    id: NodeId,
    kind: SyntaxKind,
    last_child: Option<NodeId>,
}

impl Builder<'_> {
    fn enter(&mut self, kind: SyntaxKind) {
        if self.open.last().is_some_and(|parent| is_leaf(parent.kind)) {
            self.hidden += 1;
            return;
        }
        let start = self.start();
        let id = self.append(Element::new(kind, start..start));
        self.open.push(Open { id, kind, last_child: None });
    }

    fn exit(&mut self) {
        if self.hidden > 0 {
            self.hidden -= 1;
            return;
        }
        let Some(Open { id, kind, last_child }) = self.open.pop() else { return };
        let end = self.end();
        self.ast.element_mut(id).end = end as u32;
        let start = self.ast.element(id).start as usize;
        match kind {
            // An attribute stands for what is between its brackets.
            ATTR if self.ast.tokens.kind(end - 1) == R_BRACK => {
                let brackets =
                    self.ast.tokens[start..end].iter().position(|token| token.kind == L_BRACK);
                let element = self.ast.element_mut(id);
                (element.start, element.end) =
                    ((start + brackets.unwrap_or(0) + 1) as u32, end as u32 - 1);
            }
            PAREN_EXPR | PAREN_TYPE | PAREN_PAT if self.ast.tokens[start].is_invisible() => {
                if let Some(child) = last_child {
                    self.ast.overwrite(id, child);
                }
            }
            REF_TYPE | PTR_TYPE | FN_PTR_TYPE | TUPLE_TYPE | SLICE_TYPE | ARRAY_TYPE => {
                self.boundless_type_end = Some(self.position)
            }
            _ => {}
        }
    }

    fn token(&mut self, kind: SyntaxKind, count: usize) {
        let start = self.start();
        self.position += count;
        let Some(parent) = self.open.last() else { return };
        if let [list, rest @ ..] = self.lists
            && parent.kind == GENERIC_ARG_LIST
            && kind == L_ANGLE
            && start == self.base + list.open
        {
            self.lists = rest;
            return self.link(list.first_argument);
        }
        let is_kept = match kind {
            COMMA | L_PAREN | R_PAREN | L_BRACK | R_BRACK | L_CURLY | R_CURLY => false,
            L_ANGLE | R_ANGLE => parent.kind == BIN_EXPR,
            _ => !is_leaf(parent.kind),
        };
        if is_kept {
            self.append(Element::new(kind, start..self.end()));
        }
    }

    fn append(&mut self, element: Element) -> NodeId {
        let id = self.ast.add(element);
        self.link(id);
        id
    }

    fn link(&mut self, id: NodeId) {
        match self.open.last_mut() {
            None => self.root = id,
            Some(parent) => match parent.last_child.replace(id) {
                Some(previous) => self.ast.element_mut(previous).next = Some(id),
                None => self.ast.element_mut(parent.id).first_child = Some(id),
            },
        }
    }

    /// The index of the next token.
    fn start(&self) -> usize {
        self.origins
            .get(self.position)
            .map_or_else(|| self.end(), |&origin| self.base + origin as usize)
    }

    /// The index after the last token consumed.
    fn end(&self) -> usize {
        self.base + self.position.checked_sub(1).map_or(0, |last| self.origins[last] as usize + 1)
    }

    /// The mistakes for which rustc has a code, told by the token that the parser is stuck at.
    fn known_mistake(&self, stuck: SyntaxKind) -> Option<(&'static str, &'static str)> {
        let mut open = self.open.iter().rev().map(|open| open.kind).filter(|&kind| kind != ERROR);
        Some(match stuck {
            PLUS if self.boundless_type_end == Some(self.position) => {
                ("E0178", "expected a path on the left-hand side of `+`")
            }
            PUB_KW if open.next() == Some(VARIANT_LIST) => {
                ("E0449", "visibility qualifiers are not permitted here")
            }
            TYPEOF_KW => ("E0516", "`typeof` is a reserved keyword but unimplemented"),
            MUT_KW | COLON
                if open.find(|&kind| !matches!(kind, PARAM | PARAM_LIST)) == Some(FN_PTR_TYPE) =>
            {
                ("E0561", "patterns aren't allowed in function pointer types")
            }
            _ => return None,
        })
    }

    fn error(&self, message: &str) -> Diagnostic {
        let mut message = message.lines().next().unwrap_or_default().to_owned();
        // The parser names tokens as in `expected R_PAREN`.
        let mut punctuation = (DOLLAR as u16..=SHREQ as u16).map(SyntaxKind::from);
        if let Some(kind) = punctuation.find(|kind| message == format!("expected {kind:?}")) {
            message = format!("expected `{}`", kind.text());
        }
        let at_end = self.position >= self.origins.len();
        let token =
            self.ast.tokens.get(if at_end { self.end().wrapping_sub(1) } else { self.start() });
        if let Some(token) = token.filter(|_| !at_end)
            && let Some((code, message)) = self.known_mistake(token.kind)
        {
            return Diagnostic::error(token.span, message).code(code);
        }
        if message.starts_with("expected") && !message.contains("found") {
            match token.filter(|_| !at_end) {
                Some(token) => message += &format!(", found `{}`", self.ast.text(token)),
                None => message += ", found the end of the input",
            }
        }
        Diagnostic::error(token.map_or(Span::NONE, |token| token.span), message)
    }
}

fn is_leaf(kind: SyntaxKind) -> bool {
    matches!(kind, NAME | NAME_REF | LIFETIME | LITERAL | ATTR | TOKEN_TREE)
}
