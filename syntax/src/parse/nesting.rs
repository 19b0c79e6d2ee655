//! Refuses input that nests too deeply, before the parser recurses into it.

use lazuli_hir::Diagnostic;
use lazuli_ir::Span;
use ra_ap_parser::SyntaxKind::{self, *};

use crate::Result;
use crate::limits::MAX_NESTING;
use crate::tree::{Token, Tokens};

/// The refusal of code that nests past [`MAX_NESTING`].
pub(crate) fn too_deep(span: Span) -> Box<Diagnostic> {
    Diagnostic::limit(span, format!("this is nested deeper than the limit of {MAX_NESTING} levels"))
        .into()
}

/// Bounds the depth of the tree from above: each operator, keyword and bracket may add a level,
/// until a separator returns to the depth of the list that it separates.
pub(super) fn check(tokens: &[Token]) -> Result<()> {
    if tokens.len() <= MAX_NESTING {
        return Ok(());
    }
    // The open lists, each with the depth of its elements. `<` and `|` may turn out to open none.
    let mut lists: Vec<(SyntaxKind, usize)> = Vec::new();
    let mut depth = 0;
    let mut previous = EOF;
    for (at, token) in tokens.iter().enumerate() {
        let innermost = lists.last().map_or(EOF, |&(kind, _)| kind);
        let floor = |lists: &[(SyntaxKind, usize)]| lists.last().map_or(0, |&(_, depth)| depth);
        match token.kind {
            IDENT | LIFETIME_IDENT | COLON => {}
            COMMA => depth = floor(&lists),
            R_ANGLE if innermost == L_ANGLE && !matches!(previous, MINUS | EQ) => {
                depth = close(&mut lists)
            }
            PIPE if innermost == PIPE => depth = close(&mut lists),
            SEMICOLON => {
                drop_guesses(&mut lists);
                depth = floor(&lists);
            }
            // The `=>` of a match arm.
            R_ANGLE if previous == EQ => {
                drop_guesses(&mut lists);
                depth = floor(&lists);
            }
            R_PAREN | R_BRACK | R_CURLY => {
                drop_guesses(&mut lists);
                depth = close(&mut lists);
                let ends_item = token.kind == R_CURLY || token.is_invisible();
                if ends_item && starts_statement(&tokens[at + 1..]) {
                    drop_guesses(&mut lists);
                    depth = floor(&lists);
                }
            }
            L_PAREN | L_BRACK | L_CURLY | L_ANGLE => {
                depth += 1;
                lists.push((token.kind, depth));
            }
            PIPE if !ends_operand(previous) => {
                depth += 1;
                lists.push((PIPE, depth));
            }
            kind if kind.is_literal() => {}
            _ => depth += 1,
        }
        if depth > MAX_NESTING {
            return Err(too_deep(token.span));
        }
        previous = token.kind;
    }
    Ok(())
}

fn close(lists: &mut Vec<(SyntaxKind, usize)>) -> usize {
    lists.pop().map_or(0, |(_, depth)| depth)
}

fn drop_guesses(lists: &mut Vec<(SyntaxKind, usize)>) {
    while lists.pop_if(|(kind, _)| matches!(kind, L_ANGLE | PIPE)).is_some() {}
}

fn ends_operand(kind: SyntaxKind) -> bool {
    kind.is_literal() || matches!(kind, IDENT | R_PAREN | R_BRACK | R_CURLY)
}

fn starts_statement(rest: &[Token]) -> bool {
    match rest.kind(0) {
        EOF | ELSE_KW | AS_KW => false,
        POUND | L_CURLY => true,
        kind => !kind.is_punct() || rest[0].is_invisible(),
    }
}
