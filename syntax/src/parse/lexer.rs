//! Text to tokens, with balanced delimiters.

use std::ops::Range;

use lazuli_hir::Diagnostic;
use lazuli_hir::Edition;
use lazuli_ir::{FileId, Span};
use ra_ap_parser::LexedStr;
use ra_ap_parser::SyntaxKind::{self, *};
use ra_ap_rustc_lexer::{
    Cursor, DocStyle, FrontmatterAllowed, LiteralKind, TokenKind, strip_shebang,
};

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
    let room = MAX_TOKENS.saturating_sub(ast.tokens.len());
    tokens.reserve((text.len() / 2).min(room));
    let (mut operator_end, mut calls) = (None, OpenCalls::default());
    let (mut doc_comment, mut defines_macros) = (None, false);
    for (raw, Range { start, end }) in raw_tokens(text) {
        let word = &text[start..end];
        if let Some(style) = doc_style(raw) {
            // Only a macro can tell that a doc comment is an attribute.
            if calls.is_inside() {
                let attribute =
                    if style == DocStyle::Inner { "#![doc = \"\"]" } else { "#[doc = \"\"]" };
                let place = token(POUND, start, end);
                lex_into(
                    ast,
                    attribute,
                    edition,
                    Origin::Generated(place.span, place.context),
                    tokens,
                )?;
            } else if style == DocStyle::Outer {
                doc_comment = Some(token(COMMENT, start, end).span);
            }
            continue;
        }
        let kind = classify(raw, word, edition).map_err(|message| Diagnostic {
            code: error_code(raw),
            ..Diagnostic::error(token(ERROR, start, end).span, message)
        })?;
        let mut next = token(kind, start, end);
        if let Some(span) = doc_comment.take().filter(|_| kind == R_CURLY && !defines_macros) {
            return Err(stray_doc_comment(span).code("E0585").into());
        }
        defines_macros |= kind == DOLLAR;
        if tokens.len() >= room {
            let message = format!("the crate has more than the limit of {MAX_TOKENS} tokens");
            return Err(Diagnostic::limit(next.span, message).into());
        }
        if is_operator(kind)
            && operator_end.replace(end) == Some(start)
            && let Some(previous) = tokens.last_mut()
        {
            previous.joint = true;
        }
        calls.note(&next, tokens);
        if raw == TokenKind::RawIdent {
            next.text = Text { start: next.text.start + 2, len: next.text.len - 2 };
        }
        // In `pair.0.1`, the float is two field names.
        if kind == FLOAT_NUMBER
            && ends_with_lone_dot(tokens)
            && let Some(dot) = word.find('.')
        {
            let parts = [
                (INT_NUMBER, start, start + dot),
                (DOT, start + dot, start + dot + 1),
                (INT_NUMBER, start + dot + 1, end),
            ];
            tokens.extend(
                parts
                    .into_iter()
                    .filter(|(_, start, end)| start < end)
                    .map(|(kind, start, end)| token(kind, start, end)),
            );
        } else {
            tokens.push(next);
        }
    }
    doc_comment.map_or(Ok(()), |span| Err(stray_doc_comment(span).into()))
}

fn stray_doc_comment(span: Span) -> Diagnostic {
    Diagnostic::error(span, "this documentation comment does not document anything")
}

/// rustc's code for a faulty token.
fn error_code(raw: TokenKind) -> Option<&'static str> {
    use LiteralKind::*;
    Some(match raw {
        TokenKind::BlockComment { .. } => "E0758",
        TokenKind::Literal { kind, .. } => match kind {
            RawStr { n_hashes: None }
            | RawByteStr { n_hashes: None }
            | RawCStr { n_hashes: None } => "E0748",
            Char { terminated: false } => "E0762",
            Byte { terminated: false } => "E0763",
            Str { terminated: false } => "E0765",
            ByteStr { terminated: false } | CStr { terminated: false } => "E0766",
            Int { empty_int: true, .. } => "E0768",
            _ => return None,
        },
        _ => return None,
    })
}

/// Counts the delimiters that are open since the start of the outermost macro call.
#[derive(Default)]
struct OpenCalls(usize);

impl OpenCalls {
    fn note(&mut self, token: &Token, before: &[Token]) {
        if token.closes() {
            self.0 = self.0.saturating_sub(1);
        } else if token.opens()
            && (self.is_inside()
                || matches!(before, [.., name, bang] if name.kind == IDENT && bang.kind == BANG))
        {
            self.0 += 1;
        }
    }

    fn is_inside(&self) -> bool {
        self.0 > 0
    }
}

fn doc_style(raw: TokenKind) -> Option<DocStyle> {
    match raw {
        TokenKind::LineComment { doc_style }
        | TokenKind::BlockComment { doc_style, terminated: true } => doc_style,
        _ => None,
    }
}

/// The tokens of a text, without whitespace and plain comments.
fn raw_tokens(text: &str) -> impl Iterator<Item = (TokenKind, Range<usize>)> {
    let mut end = strip_shebang(text).unwrap_or(0);
    let mut cursor = Cursor::new(&text[end..], FrontmatterAllowed::No);
    std::iter::from_fn(move || {
        loop {
            let (token, start) = (cursor.advance_token(), end);
            end += token.len as usize;
            match token.kind {
                TokenKind::Eof => return None,
                TokenKind::Whitespace
                | TokenKind::LineComment { doc_style: None }
                | TokenKind::BlockComment { doc_style: None, terminated: true } => {}
                // `##` and `#"` are reserved in edition 2024 only.
                TokenKind::GuardedStrPrefix => {
                    end = start + 1;
                    cursor = Cursor::new(&text[end..], FrontmatterAllowed::No);
                    return Some((TokenKind::Pound, start..end));
                }
                kind => return Some((kind, start..end)),
            }
        }
    })
}

/// The parser's kind for a token, or what is wrong with it.
fn classify(
    raw: TokenKind,
    word: &str,
    edition: Edition,
) -> std::result::Result<SyntaxKind, String> {
    if let [byte] = word.as_bytes()
        && let Some(punctuation) = SyntaxKind::from_char(char::from(*byte))
    {
        return Ok(punctuation);
    }
    match raw {
        TokenKind::Ident => {
            Ok(SyntaxKind::from_keyword(word, parser_edition(edition)).unwrap_or(IDENT))
        }
        TokenKind::RawIdent
            if matches!(word, "r#_" | "r#crate" | "r#self" | "r#Self" | "r#super") =>
        {
            Err(format!("`{}` cannot be a raw identifier", &word[2..]))
        }
        TokenKind::UnknownPrefix if edition < Edition::E2021 || word == "builtin" => {
            classify(TokenKind::Ident, word, edition)
        }
        TokenKind::UnknownPrefix => Err(format!("prefix `{word}` is unknown")),
        TokenKind::Lifetime { starts_with_number: false } => Ok(LIFETIME_IDENT),
        _ => match LexedStr::single_token(parser_edition(edition), word) {
            Some((_, Some(error))) => Err(error.to_lowercase()),
            Some((kind, None)) if kind != ERROR => Ok(kind),
            _ => Err(format!("unknown start of token: {}", word.escape_debug())),
        },
    }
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
pub fn token_ranges(text: &str) -> Vec<Range<usize>> {
    raw_tokens(text).filter(|&(raw, _)| doc_style(raw).is_none()).map(|(_, range)| range).collect()
}
