//! A shortcut for generic arguments that are only paths, tuples, references and lifetimes.
//!
//! Type-level code is mostly such lists, and the parser spends six nodes' worth of events on each
//! name in them. They are built here in one pass, and the parser is shown `<>`. If it does not take
//! that for generic arguments, as in `a < b, c > d`, the input is parsed again without the shortcut.

use ra_ap_parser::SyntaxKind::{self, *};

use crate::tree::{Ast, Element, NodeId, Token};

/// A list whose arguments are in the tree already.
#[derive(Clone, Copy)]
pub(super) struct PlainList {
    /// The indices of `<` and `>`.
    pub open: usize,
    pub close: usize,
    pub first_argument: NodeId,
}

/// Builds the outermost plain lists in `tokens`, which will be at `base` among the tree's.
pub(super) fn read_lists(ast: &mut Ast, tokens: &[Token], base: usize) -> Vec<PlainList> {
    let mut reader = Reader { ast, tokens, base, at: 0 };
    let mut lists = Vec::new();
    while reader.at + 2 < tokens.len() {
        let [before, name, open] = [0, 1, 2].map(|ahead| tokens[reader.at + ahead].kind);
        let is_declaration =
            matches!(before, STRUCT_KW | ENUM_KW | TRAIT_KW | TYPE_KW | FN_KW | CONST_KW | IDENT);
        if open != L_ANGLE || name != IDENT || is_declaration {
            reader.at += 1;
            continue;
        }
        let (open, mark) = (reader.at + 2, reader.ast.element_count());
        reader.at = open + 1;
        // After a failure the search goes on from where it happened, which keeps it linear.
        match reader.list(R_ANGLE, Reader::argument).and_then(|list| list.first) {
            Some(first_argument) => {
                lists.push(PlainList { open, close: reader.at - 1, first_argument })
            }
            None => reader.ast.truncate(mark),
        }
    }
    lists
}

struct Reader<'a> {
    ast: &'a mut Ast,
    tokens: &'a [Token],
    base: usize,
    at: usize,
}

/// Siblings, linked as they come.
#[derive(Default)]
struct Children {
    first: Option<NodeId>,
    last: Option<NodeId>,
}

impl Reader<'_> {
    fn kind(&self) -> SyntaxKind {
        self.tokens
            .get(self.at)
            .filter(|token| !token.is_invisible())
            .map_or(EOF, |token| token.kind)
    }

    fn eat(&mut self, kind: SyntaxKind) -> Option<()> {
        (self.kind() == kind).then(|| self.at += 1)
    }

    /// A node from `start` to here.
    fn node(&mut self, kind: SyntaxKind, start: usize, first_child: Option<NodeId>) -> NodeId {
        self.ast.add(Element {
            first_child,
            is_plain: true,
            ..Element::new(kind, self.base + start..self.base + self.at)
        })
    }

    fn leaf(&mut self, kind: SyntaxKind, len: usize) -> NodeId {
        self.at += len;
        self.node(kind, self.at - len, None)
    }

    fn push(&mut self, children: &mut Children, child: NodeId) {
        match children.last.replace(child) {
            Some(last) => self.ast.element_mut(last).next = Some(child),
            None => children.first = Some(child),
        }
    }

    /// Adds the next token, if it is of this kind, as a leaf of kind `leaf`.
    fn push_if(
        &mut self,
        children: &mut Children,
        kind: SyntaxKind,
        leaf: SyntaxKind,
    ) -> Option<()> {
        let leaf = (self.kind() == kind).then(|| self.leaf(leaf, 1))?;
        self.push(children, leaf);
        Some(())
    }

    /// Elements between commas, and then `close`.
    fn list(
        &mut self,
        close: SyntaxKind,
        element: impl Fn(&mut Self) -> Option<NodeId>,
    ) -> Option<Children> {
        let mut children = Children::default();
        while self.eat(close).is_none() {
            let child = element(self)?;
            self.push(&mut children, child);
            if self.kind() != close {
                self.eat(COMMA)?;
            }
        }
        Some(children)
    }

    fn argument(&mut self) -> Option<NodeId> {
        let start = self.at;
        let (kind, child) = match self.kind() {
            LIFETIME_IDENT => (LIFETIME_ARG, self.leaf(LIFETIME, 1)),
            _ => (TYPE_ARG, self.ty()?),
        };
        Some(self.node(kind, start, Some(child)))
    }

    fn ty(&mut self) -> Option<NodeId> {
        let start = self.at;
        let (kind, first_child) = match self.kind() {
            IDENT | SELF_TYPE_KW | L_ANGLE => (PATH_TYPE, Some(self.path()?)),
            L_PAREN => {
                self.at += 1;
                let Children { first, last } = self.list(R_PAREN, Self::ty)?;
                let is_parenthesized =
                    first.is_some() && first == last && self.tokens[self.at - 2].kind != COMMA;
                (if is_parenthesized { PAREN_TYPE } else { TUPLE_TYPE }, first)
            }
            AMP => {
                let mut children = Children::default();
                self.push_if(&mut children, AMP, AMP);
                self.push_if(&mut children, LIFETIME_IDENT, LIFETIME);
                self.push_if(&mut children, MUT_KW, MUT_KW);
                let pointee = self.ty()?;
                self.push(&mut children, pointee);
                (REF_TYPE, children.first)
            }
            _ => return None,
        };
        Some(self.node(kind, start, first_child))
    }

    fn path(&mut self) -> Option<NodeId> {
        let start = self.at;
        let is_anchored = self.kind() == L_ANGLE;
        let segment = if is_anchored { self.anchor()? } else { self.segment()? };
        if is_anchored && !self.at_colons() {
            return None;
        }
        let mut path = self.node(PATH, start, Some(segment));
        while self.at_colons() {
            let parts = [self.leaf(COLON2, 2), self.segment()?];
            self.ast.insert_after(path, &parts);
            path = self.node(PATH, start, Some(path));
        }
        Some(path)
    }

    fn at_colons(&self) -> bool {
        matches!(&self.tokens[self.at..], [first, second, ..] if first.kind == COLON && first.joint && second.kind == COLON)
    }

    fn segment(&mut self) -> Option<NodeId> {
        let start = self.at;
        let name = matches!(self.kind(), IDENT | SELF_TYPE_KW).then(|| self.leaf(NAME_REF, 1))?;
        if self.eat(L_ANGLE).is_some() {
            let arguments = self.list(R_ANGLE, Self::argument)?;
            self.ast.element_mut(name).next =
                Some(self.node(GENERIC_ARG_LIST, start + 1, arguments.first));
        }
        Some(self.node(PATH_SEGMENT, start, Some(name)))
    }

    /// `<T as Trait>`
    fn anchor(&mut self) -> Option<NodeId> {
        let start = self.at;
        self.at += 1;
        let mut children = Children::default();
        let self_ty = self.ty()?;
        self.push(&mut children, self_ty);
        self.push_if(&mut children, AS_KW, AS_KW)?;
        let trait_ref = (self.kind() == IDENT).then(|| self.ty())??;
        self.push(&mut children, trait_ref);
        self.eat(R_ANGLE)?;
        let anchor = self.node(TYPE_ANCHOR, start, children.first);
        Some(self.node(PATH_SEGMENT, start, Some(anchor)))
    }
}
