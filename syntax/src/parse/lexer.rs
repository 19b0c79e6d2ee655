//! Text to tokens, with balanced delimiters.

use lazuli_hir::Diagnostic;
use lazuli_hir::Edition;
use lazuli_ir::{FileId, Span};
use ra_ap_parser::LexedStr;
use ra_ap_parser::SyntaxKind::{self, *};

use crate::Result;
use crate::limits::MAX_TOKENS;
use crate::tree::{Ast, ContextId, Text, Token, parser_edition};

/// Where lexed tokens say that they are.
#[derive(Clone, Copy)]
pub(crate) enum Origin {
    /// At their own offsets in this file.
    File(FileId),
    /// All in one place, as generated code is.
    Generated(Span, ContextId),
}

/// Lexes text whose delimiters must balance.
pub(crate) fn lex(
    ast: &mut Ast,
    text: &str,
    edition: Edition,
    origin: Origin,
) -> Result<Vec<Token>> {
    let mut tokens = Vec::new();
    lex_into(ast, text, edition, origin, &mut tokens)?;
    check_delimiters(&tokens)?;
    Ok(tokens)
}

/// Appends the tokens of any piece of text.
pub(crate) fn lex_into(
    ast: &mut Ast,
    text: &str,
    edition: Edition,
    origin: Origin,
    tokens: &mut Vec<Token>,
) -> Result<()> {
    let lexed = LexedStr::new(parser_edition(edition), text);
    let base = ast.add_text(text).start;
    let token = |kind, start: usize, end: usize| {
        let (start, end) = (start as u32, end as u32);
        let (span, context) = match origin {
            Origin::File(file) => (Span { file, start, end }, ContextId::ROOT),
            Origin::Generated(span, context) => (span, context),
        };
        let text = Text { start: base + start, len: end - start };
        Token { kind, joint: false, fragment: None, text, span, context }
    };
    if let Some((at, message)) = lexed.errors().next() {
        let range = lexed.text_range(at.min(lexed.len() - 1));
        let span = token(ERROR, range.start, range.end).span;
        return Err(Diagnostic::error(span, message.to_lowercase()).into());
    }

    tokens.reserve(lexed.len().min(MAX_TOKENS));
    let mut touches_punctuation = false;
    for index in 0..lexed.len() {
        let kind = lexed.kind(index);
        if matches!(kind, WHITESPACE | COMMENT | SHEBANG | FRONTMATTER) {
            touches_punctuation = false;
            continue;
        }
        let (start, end) = (lexed.text_start(index), lexed.text_start(index + 1));
        let mut next = token(kind, start, end);
        if tokens.len() + ast.tokens.len() >= MAX_TOKENS {
            let message = format!("the crate has more than the limit of {MAX_TOKENS} tokens");
            return Err(Diagnostic::limit(next.span, message).into());
        }
        let is_operator = is_operator(kind);
        if is_operator
            && touches_punctuation
            && let Some(previous) = tokens.last_mut()
        {
            previous.joint = true;
        }
        touches_punctuation = is_operator;
        match kind {
            ERROR => {
                let message =
                    format!("unknown start of token: {}", text[start..end].escape_debug());
                return Err(Diagnostic::error(next.span, message).into());
            }
            IDENT if text[start..end].starts_with("r#") => {
                next.text = Text { start: next.text.start + 2, len: next.text.len - 2 };
            }
            // In `pair.0.1`, the float is two field names.
            FLOAT_NUMBER
                if ends_with_lone_dot(tokens)
                    && let Some(dot) = text[start..end].find('.') =>
            {
                tokens.push(token(INT_NUMBER, start, start + dot));
                next = token(DOT, start + dot, start + dot + 1);
                if start + dot + 1 < end {
                    tokens.push(next);
                    next = token(INT_NUMBER, start + dot + 1, end);
                }
            }
            _ => {}
        }
        tokens.push(next);
    }
    Ok(())
}

fn is_operator(kind: SyntaxKind) -> bool {
    (L_ANGLE..=MINUS).contains(&kind) && !matches!(kind, UNDERSCORE | POUND)
}

fn ends_with_lone_dot(tokens: &[Token]) -> bool {
    matches!(tokens, [.., before, dot] if dot.kind == DOT && before.kind != DOT)
}

fn check_delimiters(tokens: &[Token]) -> Result<()> {
    let mut open: Vec<&Token> = Vec::new();
    for token in tokens {
        if token.opens() {
            open.push(token);
        } else if token.closes() {
            let closer = token.kind.text();
            let Some(opener) = open.pop() else {
                let message = format!("unexpected closing delimiter: `{closer}`");
                return Err(Diagnostic::error(token.span, message).into());
            };
            if !matches!(
                (opener.kind, token.kind),
                (L_PAREN, R_PAREN) | (L_BRACK, R_BRACK) | (L_CURLY, R_CURLY)
            ) {
                let error = Diagnostic::error(
                    opener.span,
                    format!("mismatched closing delimiter: `{closer}`"),
                )
                .label("unclosed delimiter")
                .secondary(token.span, "mismatched closing delimiter");
                return Err(error.into());
            }
        }
    }
    match open.last() {
        Some(opener) => Err(Diagnostic::error(opener.span, "unclosed delimiter").into()),
        None => Ok(()),
    }
}

/// The byte range of each token of any text, with operators split into characters.
pub fn token_ranges(text: &str) -> Vec<std::ops::Range<usize>> {
    let lexed = LexedStr::new(parser_edition(Edition::default()), text);
    (0..lexed.len())
        .filter(|&index| !lexed.kind(index).is_trivia())
        .map(|index| lexed.text_range(index))
        .collect()
}
