//! The parts of syntax nodes, by their meaning.

use lazuli_ir::{Mutability, Span};
use lazuli_syntax::Node;
use lazuli_syntax::SyntaxKind::{self, *};

pub(super) fn is_type(kind: SyntaxKind) -> bool {
    matches!(
        kind,
        PATH_TYPE | REF_TYPE | TUPLE_TYPE | ARRAY_TYPE | SLICE_TYPE | PTR_TYPE | NEVER_TYPE
    ) || matches!(kind, FN_PTR_TYPE | FOR_TYPE | DYN_TRAIT_TYPE | IMPL_TRAIT_TYPE | INFER_TYPE)
        || matches!(kind, PAREN_TYPE | PATTERN_TYPE)
}

/// Accessors for rust-analyzer's grammar.
pub(super) trait Parts<'a>: Sized {
    /// Its first child that is a type.
    fn ty(self) -> Option<Node<'a>>;
    /// Its children that are types.
    fn types(self) -> impl Iterator<Item = Node<'a>>;
    /// The first node after one of its tokens.
    fn after(self, token: SyntaxKind) -> Option<Node<'a>>;
    /// The children of its child of this kind.
    fn list(self, kind: SyntaxKind) -> impl Iterator<Item = Node<'a>> + Clone;
    /// The bounds after its colon.
    fn bounds(self) -> impl Iterator<Item = Node<'a>> + Clone;
    /// The predicates of its where-clauses.
    fn predicates(self) -> impl Iterator<Item = Node<'a>>;
    /// The type after its `->`.
    fn return_type(self) -> Option<Node<'a>>;
    /// A type, expression or pattern without the parentheses around it.
    fn peeled(self) -> Node<'a>;
    /// The name in a type or expression that is one bare identifier.
    fn bare_name(self) -> Option<&'a str>;
    /// The name of a path segment, an associated item constraint or a field.
    fn ident(self) -> &'a str;
    /// Where [`Parts::ident`] is.
    fn ident_span(self) -> Span;
    /// The `for<..>` and the path of a trait bound.
    fn trait_bound(self) -> Option<(Option<Node<'a>>, Node<'a>)>;
    /// Whether it has a `mut`.
    fn mutability(self) -> Mutability;
    /// Visits it and all nodes in it, in source order. `visit` says whether to go inside one.
    fn walk(self, visit: &mut impl FnMut(Node<'a>) -> bool);
}

impl<'a> Parts<'a> for Node<'a> {
    fn ty(self) -> Option<Node<'a>> {
        self.types().next()
    }

    fn types(self) -> impl Iterator<Item = Node<'a>> {
        self.children().filter(|child| is_type(child.kind()))
    }

    fn after(self, token: SyntaxKind) -> Option<Node<'a>> {
        self.elements().skip_while(|it| it.kind() != token).find(|it| !it.is_token())
    }

    fn list(self, kind: SyntaxKind) -> impl Iterator<Item = Node<'a>> + Clone {
        self.child(kind).into_iter().flat_map(Node::children)
    }

    fn bounds(self) -> impl Iterator<Item = Node<'a>> + Clone {
        self.list(TYPE_BOUND_LIST)
    }

    fn predicates(self) -> impl Iterator<Item = Node<'a>> {
        self.children_of(WHERE_CLAUSE).flat_map(Node::children)
    }

    fn return_type(self) -> Option<Node<'a>> {
        self.child(RET_TYPE)?.first_child()
    }

    fn peeled(mut self) -> Node<'a> {
        while matches!(self.kind(), PAREN_TYPE | PAREN_EXPR | PAREN_PAT)
            && let Some(inner) = self.first_child()
        {
            self = inner;
        }
        self
    }

    fn bare_name(self) -> Option<&'a str> {
        let node = self.peeled();
        let path = matches!(node.kind(), PATH_TYPE | PATH_EXPR).then(|| node.first_child())??;
        let mut parts = path.first_child().filter(|it| it.kind() == PATH_SEGMENT)?.elements();
        let name = parts.next().filter(|it| it.kind() == NAME_REF)?;
        parts.next().is_none().then(|| name.text())
    }

    fn ident(self) -> &'a str {
        self.child(NAME_REF).map_or("", Node::text)
    }

    fn ident_span(self) -> Span {
        self.child(NAME_REF).unwrap_or(self).span()
    }

    fn trait_bound(self) -> Option<(Option<Node<'a>>, Node<'a>)> {
        match self.kind() {
            PATH => Some((None, self)),
            PATH_TYPE => Some((None, self.child(PATH)?)),
            TYPE_BOUND | FOR_TYPE | PAREN_TYPE => {
                let (inner, path) = self.ty()?.trait_bound()?;
                Some((self.child(FOR_BINDER).or(inner), path))
            }
            _ => None,
        }
    }

    fn mutability(self) -> Mutability {
        if self.has(MUT_KW) { Mutability::Mut } else { Mutability::Not }
    }

    fn walk(self, visit: &mut impl FnMut(Node<'a>) -> bool) {
        if visit(self) {
            lazuli_ir::with_stack(|| self.children().for_each(|child| child.walk(visit)));
        }
    }
}

/// The empty span at the end of `span`.
pub(super) fn end_of(span: Span) -> Span {
    Span { start: span.end, ..span }
}

/// "1 lifetime argument", "2 lifetime arguments".
pub(super) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The fields of a struct, union or variant.
pub(super) fn fields(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    node.list(RECORD_FIELD_LIST).chain(node.list(TUPLE_FIELD_LIST))
}

/// An item up to its body, fields or value.
pub(super) fn header_span(node: Node<'_>) -> Span {
    let (whole, is_adt) = (node.span(), matches!(node.kind(), STRUCT | ENUM | UNION));
    let in_header = |part: &Node<'_>| match part.kind() {
        BLOCK_EXPR | ASSOC_ITEM_LIST | RECORD_FIELD_LIST | TUPLE_FIELD_LIST | VARIANT_LIST | EQ
        | SEMICOLON => false,
        kind => kind != WHERE_CLAUSE || !is_adt,
    };
    match node.elements().take_while(in_header).last().map(Node::span) {
        Some(last) if whole.contains(last) => Span { end: last.end, ..whole },
        _ => whole,
    }
}
