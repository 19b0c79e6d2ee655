//! The rules that keep a macro's pattern unambiguous, in this and later editions.

use lazuli_hir::Diagnostic;
use lazuli_ir::Span;
use ra_ap_parser::SyntaxKind::{self, *};

use super::rules::Pattern;
use crate::Result;
use crate::tree::{Fragment, Tokens};

/// What can come next in a pattern.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Next {
    Token(SyntaxKind),
    Param(Fragment),
}

/// Checks a rule's pattern, and blames a fault on `span`.
pub(super) fn check(patterns: &[Pattern], span: Span) -> Result<()> {
    first(patterns, Vec::new()).map(drop).map_err(|message| Diagnostic::error(span, message).into())
}

/// What can start `patterns` when `next` can come after them.
fn first(patterns: &[Pattern], mut next: Vec<Next>) -> std::result::Result<Vec<Next>, String> {
    for pattern in patterns.iter().rev() {
        next = match pattern {
            Pattern::Exact(tokens) => vec![Next::Token(tokens.operator(0).0)],
            Pattern::Group(open, inner) => {
                lazuli_ir::with_stack(|| first(inner, Vec::new()))?;
                vec![Next::Token(*open)]
            }
            Pattern::Param(_, fragment) if next.iter().all(|&next| may_follow(*fragment, next)) => {
                vec![Next::Param(*fragment)]
            }
            Pattern::Param(_, fragment) => {
                let name = format!("{fragment:?}").to_lowercase().replace("2021", "");
                return Err(format!(
                    "a `{name}` fragment of this rule is followed by something that may not follow it"
                ));
            }
            Pattern::Repeat { inner, repetition, .. } => {
                if repetition.separator.is_empty() && inner.iter().all(may_be_empty) {
                    return Err("a repetition of this rule matches the empty token tree".to_owned());
                }
                let separator = (!repetition.separator.is_empty())
                    .then(|| Next::Token(repetition.separator.operator(0).0));
                let mut start = lazuli_ir::with_stack(|| {
                    first(inner, next.iter().copied().chain(separator).collect())
                })?;
                next.retain(|next| repetition.operator != PLUS && !start.contains(next));
                start.append(&mut next);
                start
            }
        };
    }
    Ok(next)
}

fn may_be_empty(pattern: &Pattern) -> bool {
    match pattern {
        Pattern::Param(_, fragment) => *fragment == Fragment::Vis,
        Pattern::Repeat { repetition, .. } => repetition.operator != PLUS,
        _ => false,
    }
}

fn may_follow(fragment: Fragment, next: Next) -> bool {
    use Fragment::*;
    use Next::{Param, Token};
    match fragment {
        Expr | Expr2021 | Stmt => matches!(next, Token(FAT_ARROW | COMMA | SEMICOLON)),
        Pat => matches!(next, Token(FAT_ARROW | COMMA | EQ | IF_KW | IN_KW)),
        PatParam => may_follow(Pat, next) || next == Token(PIPE),
        Path | Ty => matches!(
            next,
            Token(
                L_CURLY
                    | L_BRACK
                    | FAT_ARROW
                    | COMMA
                    | R_ANGLE
                    | SHR
                    | EQ
                    | COLON
                    | SEMICOLON
                    | PIPE
                    | AS_KW
                    | WHERE_KW
            ) | Param(Block)
        ),
        Vis => {
            !matches!(next, Token(PRIV_KW | L_CURLY | SEMICOLON | EQ | FAT_ARROW | COLON))
                && !matches!(next, Param(other) if !matches!(other, Ident | Ty | Path))
        }
        _ => true,
    }
}
