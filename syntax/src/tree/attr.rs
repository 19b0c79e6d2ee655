//! Attributes, read straight from their tokens.

use lazuli_ir::Span;
use ra_ap_parser::SyntaxKind::*;

use super::ast::Ast;
use super::literal::Literal;
use super::token::{Token, Tokens};

/// What stands between the brackets of an attribute, or one argument of it.
#[derive(Clone, Copy)]
pub struct Attr<'a> {
    ast: &'a Ast,
    tokens: &'a [Token],
}

impl<'a> Attr<'a> {
    pub(crate) fn new(ast: &'a Ast, tokens: &'a [Token]) -> Self {
        let tokens = match tokens.unwrapped() {
            [keyword, _, inner @ .., _] if keyword.kind == UNSAFE_KW => inner.unwrapped(),
            tokens => tokens,
        };
        Self { ast, tokens }
    }

    /// The last segment of its path: `repr`, or `on_unimplemented`.
    pub fn name(self) -> &'a str {
        self.path().iter().rfind(|token| token.is_word()).map_or("", |token| self.ast.text(token))
    }

    /// The first segment of its path, if there are several: `diagnostic`.
    pub(crate) fn tool(self) -> Option<&'a str> {
        let mut words = self.path().iter().filter(|token| token.is_word());
        words.next().filter(|_| words.next().is_some()).map(|token| self.ast.text(token))
    }

    /// Whether it is a path and nothing more.
    pub(crate) fn is_word(self) -> bool {
        self.rest().is_empty()
    }

    /// The string in `name = "value"`.
    pub fn value(self) -> Option<String> {
        let [equals, value @ ..] = self.rest() else { return None };
        match (equals.kind, value.unwrapped()) {
            (EQ, [value]) => Literal::new(value.kind, self.ast.text(value))?.into_string(),
            _ => None,
        }
    }

    /// The arguments in `name(a, b = "c", d(e))`.
    pub fn args(self) -> impl Iterator<Item = Attr<'a>> {
        let inner = self.inner();
        inner.split_commas().into_iter().map(move |range| Attr::new(self.ast, &inner[range]))
    }

    /// The identifiers and literals between its parentheses, at any depth.
    pub fn words(self) -> impl Iterator<Item = &'a str> {
        let words = self.inner().iter().filter(|token| token.is_word() || token.is_literal());
        words.map(move |token| self.ast.text(token))
    }

    /// Where it is written.
    pub fn span(self) -> Span {
        match self.tokens {
            [] => Span::NONE,
            [first, .., last]
                if first.context == last.context && first.span.end <= last.span.end =>
            {
                Span { end: last.span.end, ..first.span }
            }
            [first, ..] => first.span,
        }
    }

    /// Whether a list of arguments follows its name.
    pub(crate) fn has_args(self) -> bool {
        self.rest().first().is_some_and(Token::opens)
    }

    /// The tokens between its parentheses.
    pub(crate) fn inner(self) -> &'a [Token] {
        match self.rest() {
            [open, inner @ .., _] if open.opens() => inner,
            _ => &[],
        }
    }

    pub(crate) fn tokens(self) -> &'a [Token] {
        self.tokens
    }

    fn path(self) -> &'a [Token] {
        let in_path =
            |token: &&Token| token.is_word() || token.kind == COLON || token.is_invisible();
        &self.tokens[..self.tokens.iter().take_while(in_path).count()]
    }

    fn rest(self) -> &'a [Token] {
        &self.tokens[self.path().len()..]
    }
}
