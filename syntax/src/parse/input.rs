//! Turns tokens into the parser's input.
//!
//! The parser knows neither substituted macro arguments nor the anonymous parameters of edition
//! 2015, so both are respelled here. It is also spared the insides of attributes and macro calls.

use lazuli_hir::Edition;
use ra_ap_parser::Input;
use ra_ap_parser::SyntaxKind::{self, *};

use super::plain::PlainList;
use crate::tree::{Ast, Fragment, Token, Tokens, parser_edition};

/// The parser's input, and for each of its tokens the index of the token that it stands for.
pub(super) struct Prepared {
    pub input: Input,
    pub origins: Vec<u32>,
    /// The lists that the parser is shown as `<>`, in order.
    pub lists: Vec<PlainList>,
}

/// How much of the tokens the parser must see.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Detail {
    Full,
    /// Only the extent of a construct is wanted, so groups are left empty.
    Outline,
}

/// How a substituted macro argument is shown to the parser.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Spelling {
    Bare,
    Parenthesized,
    /// With `::` before generic arguments, which suits types and expressions alike.
    Turbofish,
}

pub(super) fn prepare(
    ast: &Ast,
    tokens: &[Token],
    detail: Detail,
    lists: &[PlainList],
) -> Prepared {
    let mut builder = Builder {
        ast,
        tokens,
        detail,
        prepared: Prepared {
            input: Input::with_capacity(tokens.len()),
            origins: Vec::with_capacity(tokens.len()),
            lists: Vec::new(),
        },
        lists,
        recent: [EOF; 3],
        fragments: Vec::new(),
        anonymous_params: Vec::new(),
    };
    let mut at = 0;
    while at < tokens.len() {
        at = builder.step(at);
    }
    builder.prepared
}

struct Builder<'a> {
    ast: &'a Ast,
    tokens: &'a [Token],
    detail: Detail,
    prepared: Prepared,
    /// The plain lists that are still ahead.
    lists: &'a [PlainList],
    /// The kinds last pushed, oldest first.
    recent: [SyntaxKind; 3],
    fragments: Vec<Spelling>,
    /// Where parameters without a pattern start, nearest last.
    anonymous_params: Vec<usize>,
}

impl Builder<'_> {
    /// Pushes what stands for the token at `at`, and returns the index to go on from.
    fn step(&mut self, at: usize) -> usize {
        let token = &self.tokens[at];
        if self.anonymous_params.pop_if(|start| *start <= at).is_some() {
            self.push(UNDERSCORE, at);
            self.push(COLON, at);
        }
        if let Some(fragment) = token.fragment {
            return self.invisible(fragment, at);
        }
        match token.kind {
            IDENT => {
                self.push_ident(at);
                if self.fragments.last() == Some(&Spelling::Turbofish)
                    && self.tokens.kind(at + 1) == L_ANGLE
                {
                    self.push(COLON, at + 1);
                    self.prepared.input.was_joint();
                    self.push(COLON, at + 1);
                }
                return at + 1;
            }
            L_PAREN | L_BRACK | L_CURLY => {
                let is_attribute =
                    token.kind == L_BRACK && matches!(self.recent, [.., POUND] | [_, POUND, BANG]);
                let is_macro =
                    matches!(self.recent, [_, IDENT, BANG] | [MACRO_RULES_KW, BANG, IDENT]);
                if is_attribute || is_macro || self.detail == Detail::Outline {
                    return self.push_empty_group(at, is_attribute);
                }
            }
            L_ANGLE if let Some(list) = self.plain_list(at) => {
                self.prepared.lists.push(list);
                self.push(L_ANGLE, at);
                return list.close;
            }
            // The parser takes a predicate that starts with a lifetime to be about that lifetime.
            LIFETIME_IDENT if self.recent[2] == WHERE_KW && self.tokens.kind(at + 1) == PLUS => {
                self.push(DYN_KW, at)
            }
            FN_KW if self.ast.edition(token) == Edition::E2015 && self.detail == Detail::Full => {
                self.find_anonymous_params(at);
            }
            _ => {}
        }
        self.push(token.kind, at);
        if token.joint || token.kind == FLOAT_NUMBER {
            self.prepared.input.was_joint();
        }
        at + 1
    }

    fn plain_list(&mut self, open: usize) -> Option<PlainList> {
        while self.lists.first()?.open < open {
            self.lists = &self.lists[1..];
        }
        self.lists.first().filter(|list| list.open == open).copied()
    }

    fn push(&mut self, kind: SyntaxKind, origin: usize) {
        self.prepared.input.push(kind, parser_edition(self.ast.edition(&self.tokens[origin])));
        self.record(kind, origin);
    }

    fn push_ident(&mut self, at: usize) {
        let token = &self.tokens[at];
        let edition = parser_edition(self.ast.edition(token));
        let keyword =
            SyntaxKind::from_contextual_keyword(self.ast.text(token), edition).filter(|&keyword| {
                keyword != SAFE_KW || self.tokens.get(at + 1).is_some_and(Token::is_word)
            });
        self.prepared.input.push_ident(keyword.unwrap_or(IDENT), edition);
        let defines_macro = keyword == Some(MACRO_RULES_KW) && self.tokens.kind(at + 2) == IDENT;
        self.record(if defines_macro { MACRO_RULES_KW } else { IDENT }, at);
    }

    fn record(&mut self, kind: SyntaxKind, origin: usize) {
        self.prepared.origins.push(origin as u32);
        self.recent = [self.recent[1], self.recent[2], kind];
    }

    fn push_empty_group(&mut self, at: usize, needs_name: bool) -> usize {
        let end = self.tokens.tree_end(at);
        self.push(self.tokens[at].kind, at);
        if needs_name {
            self.push(IDENT, at);
        }
        self.push(self.tokens[end - 1].kind, end - 1);
        end
    }

    fn invisible(&mut self, fragment: Fragment, at: usize) -> usize {
        if self.tokens[at].opens() {
            let end = self.tokens.tree_end(at);
            let spelling =
                spelling(fragment, self.tokens[at..end].unwrapped(), self.next_visible(end));
            if spelling == Spelling::Parenthesized {
                if self.detail == Detail::Outline {
                    return self.push_empty_group(at, false);
                }
                self.push(L_PAREN, at);
            }
            self.fragments.push(spelling);
        } else if self.fragments.pop() == Some(Spelling::Parenthesized) {
            self.push(R_PAREN, at);
        } else if fragment == Fragment::Stmt && self.detail == Detail::Full {
            let is_followed = self.tokens.get(at + 1).is_some_and(|next| !next.closes());
            if is_followed {
                self.push(SEMICOLON, at);
            }
        }
        at + 1
    }

    fn next_visible(&self, from: usize) -> SyntaxKind {
        let closers =
            self.tokens[from..].iter().take_while(|token| token.is_invisible() && token.closes());
        self.tokens.operator(from + closers.count()).0
    }

    /// Notes the parameters of `fn name<..>(..)` that are only a type.
    fn find_anonymous_params(&mut self, keyword: usize) {
        let rest = &self.tokens[keyword + 1..];
        if rest.kind(0) != IDENT {
            return;
        }
        let after_name = rest.top_level().skip(1).find(|&(_, kind)| kind != L_ANGLE);
        let Some((open, L_PAREN)) = after_name else { return };
        let params = &rest[open + 1..rest.tree_end(open) - 1];
        for range in params.split_commas().into_iter().rev() {
            let param = &params[range.clone()];
            let has_pattern = |(_, kind)| matches!(kind, COLON | DOT3 | POUND);
            let is_self = param.last().is_none_or(|last| last.kind == SELF_KW);
            if !is_self && !param.top_level().any(has_pattern) {
                self.anonymous_params.push(keyword + open + 2 + range.start);
            }
        }
    }
}

/// Chooses parentheses wherever the tokens around a fragment could otherwise tear it apart.
fn spelling(fragment: Fragment, inner: &[Token], next: SyntaxKind) -> Spelling {
    let has = |wanted| inner.top_level().any(|(_, kind)| kind == wanted);
    let parenthesize = match fragment {
        Fragment::Path => return Spelling::Turbofish,
        Fragment::Ty if matches!(next, COLON2 | L_CURLY | L_PAREN) && !has(PLUS) => {
            return Spelling::Turbofish;
        }
        Fragment::Ty => has(PLUS) || matches!(next, L_ANGLE | SHL),
        Fragment::Pat | Fragment::PatParam => has(PIPE),
        Fragment::Expr | Fragment::Expr2021 | Fragment::Literal => !is_atom(inner, next),
        _ => false,
    };
    if parenthesize { Spelling::Parenthesized } else { Spelling::Bare }
}

/// Whether an expression can stand bare. It must where it is a pattern or a generic argument.
fn is_atom(expr: &[Token], next: SyntaxKind) -> bool {
    match expr {
        [minus, literal] if minus.kind == MINUS && literal.is_literal() => next != DOT,
        // A block-like expression may be a statement with no semicolon.
        [first, .., last]
            if last.kind == R_CURLY
                && matches!(
                    first.kind,
                    L_CURLY | IF_KW | MATCH_KW | LOOP_KW | WHILE_KW | FOR_KW | UNSAFE_KW
                ) =>
        {
            let is_block = expr.tree_end(0) == expr.len();
            (!next.is_punct() && next != AS_KW)
                || (is_block && matches!(next, COMMA | R_ANGLE | SHR))
        }
        [_] => true,
        _ => expr.iter().all(|token| {
            matches!(token.kind, IDENT | COLON | SELF_KW | SELF_TYPE_KW | SUPER_KW | CRATE_KW)
        }),
    }
}
