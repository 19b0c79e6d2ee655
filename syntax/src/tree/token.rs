//! Tokens, and walking over slices of them. Delimiters in a slice are always balanced.

use std::ops::Range;

use lazuli_hir::Edition;
use lazuli_ir::Span;
use ra_ap_parser::SyntaxKind::{self, *};

/// One token. Operators come one character at a time, so that `>>` can close two lists.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub kind: SyntaxKind,
    /// Whether the next token is punctuation that touches this one.
    pub joint: bool,
    /// Set on the invisible parentheses around a substituted macro argument.
    pub fragment: Option<Fragment>,
    pub text: Text,
    pub span: Span,
    pub context: ContextId,
}

/// A range of a tree's text buffer.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Text {
    pub start: u32,
    pub len: u32,
}

/// The chain of macro expansions that produced a token.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct ContextId(pub u32);

impl ContextId {
    /// The context of tokens written in a file.
    pub const ROOT: Self = Self(0);
}

/// What a macro parameter matches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fragment {
    Block,
    Expr,
    /// An expression, but not `_` or `const { .. }`.
    Expr2021,
    Ident,
    Item,
    Lifetime,
    Literal,
    Meta,
    Pat,
    PatParam,
    Path,
    Stmt,
    Tt,
    Ty,
    Vis,
}

impl Token {
    pub fn opens(&self) -> bool {
        matches!(self.kind, L_PAREN | L_BRACK | L_CURLY)
    }

    pub fn closes(&self) -> bool {
        matches!(self.kind, R_PAREN | R_BRACK | R_CURLY)
    }

    pub fn is_invisible(&self) -> bool {
        self.fragment.is_some()
    }

    /// Whether this is an identifier or a keyword.
    pub fn is_word(&self) -> bool {
        self.kind == IDENT || self.kind.is_strict_keyword(ra_ap_parser::Edition::LATEST)
    }

    pub fn is_literal(&self) -> bool {
        self.kind.is_literal() || matches!(self.kind, TRUE_KW | FALSE_KW)
    }
}

/// Operations on a slice of tokens.
pub(crate) trait Tokens {
    /// The kind at `index`, or `EOF`.
    fn kind(&self, index: usize) -> SyntaxKind;

    /// The index after the token or delimited group at `index`.
    fn tree_end(&self, index: usize) -> usize;

    /// The operator that starts at `index` as rustc would lex it, and its length in tokens.
    fn operator(&self, index: usize) -> (SyntaxKind, usize);

    /// The tokens outside all delimiters and angle brackets, as index and glued kind.
    fn top_level(&self) -> impl Iterator<Item = (usize, SyntaxKind)>;

    /// The ranges between top-level commas, for types and attributes. A last empty one is dropped.
    fn split_commas(&self) -> Vec<Range<usize>>;

    /// The tokens without the invisible delimiters that surround all of them.
    fn unwrapped(&self) -> &Self;
}

impl Tokens for [Token] {
    fn kind(&self, index: usize) -> SyntaxKind {
        self.get(index).map_or(EOF, |token| token.kind)
    }

    fn tree_end(&self, index: usize) -> usize {
        let mut depth = 0isize;
        for (at, token) in self.iter().enumerate().skip(index) {
            depth += isize::from(token.opens()) - isize::from(token.closes());
            if depth <= 0 {
                return at + 1;
            }
        }
        self.len()
    }

    fn operator(&self, index: usize) -> (SyntaxKind, usize) {
        let (mut kind, mut len) = (self.kind(index), 1);
        while self.get(index + len - 1).is_some_and(|token| token.joint)
            && let Some(glued) = glue(kind, self.kind(index + len))
        {
            (kind, len) = (glued, len + 1);
        }
        (kind, len)
    }

    fn top_level(&self) -> impl Iterator<Item = (usize, SyntaxKind)> {
        let (mut next, mut angles) = (0, 0usize);
        std::iter::from_fn(move || {
            while let Some(token) = self.get(next) {
                let (at, outside) = (next, angles == 0);
                let (kind, len) = match self.operator(at) {
                    (SHL | SHLEQ | LTEQ | SHR | SHREQ | GTEQ, _) => (token.kind, 1),
                    operator => operator,
                };
                next = if token.opens() { self.tree_end(at) } else { at + len };
                match kind {
                    L_ANGLE if self.operator(next).0 != COLON => angles += 1,
                    R_ANGLE => angles = angles.saturating_sub(1),
                    _ => {}
                }
                if outside {
                    return Some((at, kind));
                }
            }
            None
        })
    }

    fn split_commas(&self) -> Vec<Range<usize>> {
        let mut start = 0;
        let mut parts = Vec::new();
        for (at, _) in self.top_level().filter(|&(_, kind)| kind == COMMA) {
            parts.push(start..at);
            start = at + 1;
        }
        if start < self.len() {
            parts.push(start..self.len());
        }
        parts
    }

    fn unwrapped(&self) -> &Self {
        let mut tokens = self;
        while let [open, inner @ .., _] = tokens
            && open.is_invisible()
            && tokens.tree_end(0) == tokens.len()
        {
            tokens = inner;
        }
        tokens
    }
}

fn glue(first: SyntaxKind, second: SyntaxKind) -> Option<SyntaxKind> {
    Some(match (first, second) {
        (COLON, COLON) => COLON2,
        (MINUS, R_ANGLE) => THIN_ARROW,
        (EQ, R_ANGLE) => FAT_ARROW,
        (DOT, DOT) => DOT2,
        (DOT2, DOT) => DOT3,
        (AMP, AMP) => AMP2,
        (PIPE, PIPE) => PIPE2,
        (L_ANGLE, L_ANGLE) => SHL,
        (R_ANGLE, R_ANGLE) => SHR,
        (DOT2, EQ) => DOT2EQ,
        (EQ, EQ) => EQ2,
        (BANG, EQ) => NEQ,
        (L_ANGLE, EQ) => LTEQ,
        (R_ANGLE, EQ) => GTEQ,
        (PLUS, EQ) => PLUSEQ,
        (MINUS, EQ) => MINUSEQ,
        (STAR, EQ) => STAREQ,
        (SLASH, EQ) => SLASHEQ,
        (PERCENT, EQ) => PERCENTEQ,
        (CARET, EQ) => CARETEQ,
        (AMP, EQ) => AMPEQ,
        (PIPE, EQ) => PIPEEQ,
        (SHL, EQ) => SHLEQ,
        (SHR, EQ) => SHREQ,
        _ => return None,
    })
}

/// The parser's name for an edition.
pub(crate) fn parser_edition(edition: Edition) -> ra_ap_parser::Edition {
    match edition {
        Edition::E2015 => ra_ap_parser::Edition::Edition2015,
        Edition::E2018 => ra_ap_parser::Edition::Edition2018,
        Edition::E2021 => ra_ap_parser::Edition::Edition2021,
        Edition::E2024 => ra_ap_parser::Edition::Edition2024,
    }
}
