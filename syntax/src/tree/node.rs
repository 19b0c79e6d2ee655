//! Handles for reading a tree.

use std::fmt;
use std::hash::{Hash, Hasher};

use lazuli_hir::Edition;
use lazuli_ir::{DefId, Span};
use ra_ap_parser::SyntaxKind::{self, *};
use smallvec::SmallVec;

use super::ast::{Ast, Element, NodeId, ScopeId};
use super::attr::Attr;
use super::hygiene::Context;
use super::literal::Literal;
use super::token::{ContextId, Token, Tokens};

/// A node or a token, in the shapes of rust-analyzer's grammar.
///
/// The tree is fully expanded: it has no macro calls, `cfg`s or derives. Commas, delimiters and the
/// angle brackets of generic lists are not kept, and `NAME`, `NAME_REF`, `LIFETIME` and `LITERAL`
/// are leaves. After a syntax error, which has been reported, children may be missing or `ERROR`.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    ast: &'a Ast,
    id: NodeId,
}

impl Ast {
    /// The outermost node.
    pub fn root(&self) -> Node<'_> {
        self.node(self.root)
    }

    /// The node with this id.
    #[inline]
    pub fn node(&self, id: NodeId) -> Node<'_> {
        Node { ast: self, id }
    }
}

impl<'a> Node<'a> {
    /// The id that [`Ast::node`] turns back into this node.
    #[inline]
    pub fn id(self) -> NodeId {
        self.id
    }

    /// What it is.
    #[inline]
    pub fn kind(self) -> SyntaxKind {
        self.element().kind
    }

    /// Whether it is a token, such as a keyword or an operator.
    #[inline]
    pub fn is_token(self) -> bool {
        self.kind() < ABI && self.kind() != ERROR
    }

    /// Where it is written, attributes aside. Code from another crate's macro is at the call.
    pub fn span(self) -> Span {
        let mut tokens = self.tokens();
        while tokens.kind(0) == POUND && tokens.kind(1) == L_BRACK {
            tokens = &tokens[tokens.tree_end(1)..];
        }
        match tokens {
            [] => {
                self.first_token().map_or(Span::NONE, |at| Span { end: at.span.start, ..at.span })
            }
            [only] => only.span,
            [first, .., last] => join(first, last),
        }
    }

    /// The edition that its first token was written in.
    pub fn edition(self) -> Edition {
        self.ast.context(self.context()).edition
    }

    /// Whether its first token was produced by a macro.
    pub fn is_from_macro(self) -> bool {
        self.context() != ContextId::ROOT
    }

    /// Its child nodes and tokens in order, without attributes.
    #[inline]
    pub fn elements(self) -> impl Iterator<Item = Node<'a>> + Clone {
        self.linked().filter(|child| !matches!(child.kind(), TOMBSTONE | ATTR))
    }

    /// Its child nodes in order, without attributes.
    #[inline]
    pub fn children(self) -> impl Iterator<Item = Node<'a>> + Clone {
        self.linked().filter(|child| !child.is_token() && child.kind() != ATTR)
    }

    /// Its children of one kind.
    #[inline]
    pub fn children_of(self, kind: SyntaxKind) -> impl Iterator<Item = Node<'a>> + Clone {
        self.linked().filter(move |child| child.kind() == kind)
    }

    /// Its first child of this kind.
    #[inline]
    pub fn child(self, kind: SyntaxKind) -> Option<Node<'a>> {
        self.children_of(kind).next()
    }

    /// Its first child node.
    #[inline]
    pub fn first_child(self) -> Option<Node<'a>> {
        self.children().next()
    }

    /// Its own first token of this kind.
    #[inline]
    pub fn token(self, kind: SyntaxKind) -> Option<Node<'a>> {
        self.child(kind)
    }

    /// Whether it has a token or a child of this kind.
    #[inline]
    pub fn has(self, kind: SyntaxKind) -> bool {
        self.child(kind).is_some()
    }

    /// The text of its first token, without `r#`.
    #[inline]
    pub fn text(self) -> &'a str {
        self.tokens().first().map_or("", |token| self.ast.text(token))
    }

    /// All its tokens as text, with normalized spacing.
    pub fn source(self) -> String {
        self.ast.print(self.tokens())
    }

    /// The kind of its first token.
    #[inline]
    pub fn first_token_kind(self) -> SyntaxKind {
        self.tokens().kind(0)
    }

    /// The text of its `NAME`.
    pub fn name(self) -> Option<&'a str> {
        self.child(NAME).map(Node::text)
    }

    /// The segments of a `PATH`, from left to right.
    pub fn segments(self) -> SmallVec<Node<'a>, 4> {
        let paths = std::iter::successors(Some(self), |path| path.child(PATH));
        let mut segments: SmallVec<_, _> =
            paths.filter_map(|path| path.child(PATH_SEGMENT)).collect();
        segments.reverse();
        segments
    }

    /// The value of a `LITERAL` or of a literal token, unless it is malformed or too large.
    pub fn literal(self) -> Option<Literal<'a>> {
        let token = self.tokens().last()?;
        Literal::new(token.kind, self.ast.text(token))
    }

    /// Its attributes, inner ones included.
    pub fn attrs(self) -> impl Iterator<Item = Attr<'a>> {
        let inner = (self.kind() == MODULE).then(|| self.child(ITEM_LIST)).flatten();
        self.own_attrs()
            .chain(inner.into_iter().flat_map(Node::own_attrs))
            .map(|attr| Attr::new(attr.ast, attr.tokens()))
    }

    /// Its first attribute of this name.
    pub fn attr(self, name: &str) -> Option<Attr<'a>> {
        self.attrs().find(|attr| attr.name() == name)
    }

    /// The definition that an item, a variant or an associated item declares.
    pub fn def(self) -> Option<DefId> {
        self.ast.defs.get(&self.id).copied()
    }

    /// The scope that a `STMT_LIST` opens, if it may declare items.
    pub fn scope(self) -> Option<ScopeId> {
        self.ast.scopes.get(&self.id).copied()
    }

    /// Whether this name can refer to the local or label `binding`, given macro hygiene.
    pub fn can_see(self, binding: Node<'_>) -> bool {
        if self.text() != binding.text() || self.rustc_context() < binding.rustc_context() {
            return false;
        }
        let mut context = self.context();
        while context != binding.context() {
            let expansion = self.ast.context(context);
            match expansion.local_definition {
                Some(definition) if binding.span().start <= definition.start => {}
                _ => return false,
            }
            context = expansion.parent;
        }
        true
    }

    /// Whether the two are one name, which may not be bound twice in a pattern.
    pub fn is_same_name(self, other: Node<'_>) -> bool {
        self.can_see(other) && other.can_see(self)
    }

    /// The context that rustc has given this name, in source that it has expanded.
    fn rustc_context(self) -> Option<Context> {
        let token = self.tokens().first().filter(|_| self.ast.is_expanded)?;
        Some(Context::noted_in(self.ast.text_after(token)))
    }

    /// The name that a `PATH` is, if it has one segment that is no keyword.
    pub(crate) fn as_name(self) -> Option<&'a str> {
        let is_lone = self.linked().next()?.kind() == PATH_SEGMENT;
        self.tokens()
            .first()
            .filter(|token| is_lone && token.kind == IDENT)
            .map(|token| self.ast.text(token))
    }

    pub(crate) fn ast(self) -> &'a Ast {
        self.ast
    }

    #[inline]
    pub(crate) fn tokens(self) -> &'a [Token] {
        &self.ast.tokens[self.element().tokens()]
    }

    pub(crate) fn context(self) -> ContextId {
        self.first_token().map_or(ContextId::ROOT, |token| token.context)
    }

    /// The `ATTR` children, which come before all others.
    pub(crate) fn own_attrs(self) -> impl Iterator<Item = Node<'a>> {
        self.linked()
            .take_while(|child| matches!(child.kind(), ATTR | TOMBSTONE))
            .filter(|child| child.kind() == ATTR)
    }

    fn first_token(self) -> Option<&'a Token> {
        self.ast.tokens.get(self.element().start as usize).or(self.ast.tokens.last())
    }

    #[inline]
    fn element(self) -> &'a Element {
        self.ast.element(self.id)
    }

    #[inline]
    fn linked(self) -> impl Iterator<Item = Node<'a>> + Clone {
        let ast = self.ast;
        let mut next = self.element().first_child;
        std::iter::from_fn(move || {
            let id = next?;
            next = ast.element(id).next;
            Some(Node { ast, id })
        })
    }
}

/// The span from one token to another. Where a macro mixed them, the macro's own token stands in.
fn join(first: &Token, last: &Token) -> Span {
    if first.context != last.context {
        return if first.context.0 > last.context.0 { first.span } else { last.span };
    }
    let in_order = first.span.file == last.span.file && first.span.start <= last.span.start;
    if in_order { Span { end: last.span.end, ..first.span } } else { first.span }
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id && std::ptr::eq(self.ast, other.ast)
    }
}

impl Eq for Node<'_> {}

impl Hash for Node<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}

/// Prints the subtree, as in `PATH_SEGMENT(NAME_REF "u8")`.
impl fmt::Debug for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if matches!(self.kind(), NAME | NAME_REF | LIFETIME | LITERAL) {
            return write!(f, "{:?} {:?}", self.kind(), self.text());
        }
        let mut tuple = f.debug_tuple(&format!("{:?}", self.kind()));
        for child in self.elements() {
            tuple.field(&child);
        }
        tuple.finish()
    }
}
