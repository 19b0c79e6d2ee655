//! The arenas behind a tree, and the edits that expansion makes to it.

use std::num::NonZeroU32;
use std::ops::Range;

use lazuli_hir::Edition;
use lazuli_ir::{DefId, Span};
use ra_ap_parser::SyntaxKind::{self, *};
use rustc_hash::FxHashMap;

use super::token::{ContextId, Text, Token, Tokens, parser_edition};

/// A node of one [`Ast`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeId(NonZeroU32);

/// A module, enum or block that declares names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ScopeId(pub(crate) u32);

/// A node or a kept token. A removed one stays linked, as a `TOMBSTONE`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Element {
    pub kind: SyntaxKind,
    /// Whether it is known to hold no attribute, macro call or item.
    pub is_plain: bool,
    pub first_child: Option<NodeId>,
    pub next: Option<NodeId>,
    /// The range of tokens that it was parsed from.
    pub start: u32,
    pub end: u32,
}

impl Element {
    pub fn new(kind: SyntaxKind, tokens: Range<usize>) -> Self {
        Self {
            kind,
            is_plain: false,
            first_child: None,
            next: None,
            start: tokens.start as u32,
            end: tokens.end as u32,
        }
    }

    pub fn tokens(&self) -> Range<usize> {
        self.start as usize..self.end.max(self.start) as usize
    }
}

/// One macro expansion applied to the tokens of another context.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Context {
    pub parent: ContextId,
    /// The edition that the tokens were written in.
    pub edition: Edition,
    /// The root module of the crate that they were written in, if that is another crate.
    pub krate: Option<DefId>,
    /// Where the macro is defined, if that is in a block, whose earlier locals it then sees.
    pub local_definition: Option<Span>,
}

/// The syntax of a crate or a snippet.
#[derive(Debug)]
pub struct Ast {
    text: String,
    elements: Vec<Element>,
    contexts: Vec<Context>,
    pub(crate) tokens: Vec<Token>,
    pub(crate) root: NodeId,
    /// Whether rustc has printed the text, after expanding it.
    pub(crate) is_expanded: bool,
    pub(crate) defs: FxHashMap<NodeId, DefId>,
    pub(crate) scopes: FxHashMap<NodeId, ScopeId>,
}

impl Ast {
    /// An empty tree, whose root is an `ERROR` node.
    pub(crate) fn new(edition: Edition) -> Self {
        let error = Element::new(ERROR, 0..0);
        let root =
            Context { parent: ContextId::ROOT, edition, krate: None, local_definition: None };
        Self {
            text: String::new(),
            elements: vec![error, error],
            contexts: vec![root],
            tokens: Vec::new(),
            root: NodeId(NonZeroU32::MIN),
            is_expanded: false,
            defs: FxHashMap::default(),
            scopes: FxHashMap::default(),
        }
    }

    pub(crate) fn add_text(&mut self, text: &str) -> Text {
        let start = self.text.len() as u32;
        self.text.push_str(text);
        Text { start, len: text.len() as u32 }
    }

    #[inline]
    pub(crate) fn text(&self, token: &Token) -> &str {
        &self.text[token.text.start as usize..(token.text.start + token.text.len) as usize]
    }

    /// The text that follows a token.
    pub(crate) fn text_after(&self, token: &Token) -> &str {
        &self.text[(token.text.start + token.text.len) as usize..]
    }

    /// Appends tokens to be parsed, and returns where they are.
    pub(crate) fn add_tokens(&mut self, tokens: Vec<Token>) -> Range<usize> {
        let start = self.tokens.len();
        if start == 0 {
            self.tokens = tokens;
        } else {
            self.tokens.extend(tokens);
        }
        start..self.tokens.len()
    }

    /// Source text that lexes to the same tokens.
    pub(crate) fn print(&self, tokens: &[Token]) -> String {
        let mut out = String::new();
        let mut spaced = false;
        for (at, token) in tokens.iter().enumerate().filter(|(_, token)| !token.is_invisible()) {
            let text = self.text(token);
            if spaced && !token.closes() && !matches!(token.kind, COMMA | SEMICOLON) {
                out.push(' ');
            }
            if token.kind == IDENT
                && SyntaxKind::from_keyword(text, parser_edition(self.edition(token))).is_some()
            {
                out.push_str("r#");
            }
            out.push_str(text);
            let is_call = token.kind == IDENT && tokens.kind(at + 1) == L_PAREN;
            spaced = !(token.joint || token.opens() || is_call);
        }
        out
    }

    pub(crate) fn add_context(&mut self, context: Context) -> ContextId {
        self.contexts.push(context);
        ContextId(self.contexts.len() as u32 - 1)
    }

    pub(crate) fn context(&self, id: ContextId) -> &Context {
        &self.contexts[id.0 as usize]
    }

    pub(crate) fn edition(&self, token: &Token) -> Edition {
        self.context(token.context).edition
    }

    pub(crate) fn reserve(&mut self, elements: usize) {
        self.elements.reserve(elements);
    }

    pub(crate) fn element_count(&self) -> usize {
        self.elements.len()
    }

    /// Takes back the elements that were added since there were `count`.
    pub(crate) fn truncate(&mut self, count: usize) {
        self.elements.truncate(count);
    }

    #[inline]
    pub(crate) fn add(&mut self, element: Element) -> NodeId {
        let index = NonZeroU32::new(self.elements.len() as u32).expect("index 0 is taken");
        self.elements.push(element);
        NodeId(index)
    }

    /// Adds a node over children that have no parent yet.
    pub(crate) fn add_parent(&mut self, mut element: Element, children: &[NodeId]) -> NodeId {
        for &child in children.iter().rev() {
            self.element_mut(child).next = element.first_child.replace(child);
        }
        self.add(element)
    }

    #[inline]
    pub(crate) fn element(&self, id: NodeId) -> &Element {
        &self.elements[id.0.get() as usize]
    }

    #[inline]
    pub(crate) fn element_mut(&mut self, id: NodeId) -> &mut Element {
        &mut self.elements[id.0.get() as usize]
    }

    pub(crate) fn remove(&mut self, id: NodeId) {
        self.element_mut(id).kind = TOMBSTONE;
    }

    /// Turns a node into a childless `ERROR`.
    pub(crate) fn poison(&mut self, id: NodeId) {
        let element = self.element_mut(id);
        (element.kind, element.first_child) = (ERROR, None);
    }

    /// Makes `id` a copy of `other`, in its own place among its siblings.
    pub(crate) fn overwrite(&mut self, id: NodeId, other: NodeId) {
        *self.element_mut(id) = Element { next: self.element(id).next, ..*self.element(other) };
    }

    /// Links `nodes` in as the next siblings of `id`.
    pub(crate) fn insert_after(&mut self, id: NodeId, nodes: &[NodeId]) {
        for &node in nodes.iter().rev() {
            self.element_mut(node).next = self.element_mut(id).next.replace(node);
        }
    }
}
