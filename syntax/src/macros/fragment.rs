//! Finds where a macro argument such as `$e:expr` ends.

use ra_ap_parser::PrefixEntryPoint;
use ra_ap_parser::SyntaxKind::{self, *};

use crate::Result;
use crate::parse::prefix_len;
use crate::tree::{Ast, Fragment, Token, Tokens};

/// How many of the leading tokens the fragment takes, or `None` if none starts there.
pub(super) fn fragment_len(
    ast: &Ast,
    tokens: &[Token],
    fragment: Fragment,
) -> Result<Option<usize>> {
    if fragment == Fragment::Vis {
        return Ok(Some(visibility_len(tokens)));
    }
    let Some(first) = tokens.first().filter(|_| can_start(fragment, tokens)) else {
        return Ok(None);
    };
    let entry = match fragment {
        Fragment::Tt if !first.opens() => return Ok(Some(tokens.operator(0).1)),
        Fragment::Literal if first.kind == MINUS => return Ok(Some(tokens.tree_end(1))),
        Fragment::Expr | Fragment::Expr2021 => PrefixEntryPoint::Expr,
        Fragment::Item => PrefixEntryPoint::Item,
        Fragment::Meta => PrefixEntryPoint::MetaItem,
        Fragment::Pat => PrefixEntryPoint::PatTop,
        Fragment::PatParam => PrefixEntryPoint::Pat,
        Fragment::Path => PrefixEntryPoint::Path,
        Fragment::Stmt => PrefixEntryPoint::Stmt,
        Fragment::Ty => PrefixEntryPoint::Ty,
        _ => return Ok(Some(tokens.tree_end(0))),
    };
    let window = &tokens[..window_len(tokens, fragment)];
    if window.tree_end(0) == window.len() || first.fragment == Some(Fragment::Item) {
        return Ok(Some(tokens.tree_end(0)));
    }
    Ok(Some(prefix_len(ast, window, &entry)?).filter(|&len| len > 0))
}

/// An upper bound on the fragment's length, so that a long list is not parsed again for each element.
fn window_len(tokens: &[Token], fragment: Fragment) -> usize {
    let is_item = matches!(fragment, Fragment::Item | Fragment::Stmt);
    // After `<` or `|`, a comma may be inside the fragment.
    let (mut at, mut angles, mut pipes) = (0, 0usize, 0usize);
    while at < tokens.len() {
        match tokens.kind(at) {
            SEMICOLON => return at + usize::from(is_item || at == 0),
            COMMA if !is_item && angles == 0 && pipes == 0 => return at,
            L_ANGLE => angles += 1,
            R_ANGLE if at > 0 && tokens.kind(at - 1) != MINUS => angles = angles.saturating_sub(1),
            PIPE => pipes += 1,
            _ => {}
        }
        let is_block = tokens.kind(at) == L_CURLY || tokens[at].fragment == Some(Fragment::Item);
        at = tokens.tree_end(at);
        if is_block
            && matches!(
                tokens.kind(at),
                POUND | PUB_KW | FN_KW | STRUCT_KW | ENUM_KW | IMPL_KW | TRAIT_KW
            )
        {
            break;
        }
    }
    at
}

fn visibility_len(tokens: &[Token]) -> usize {
    match tokens {
        [open, ..] if open.fragment == Some(Fragment::Vis) => tokens.tree_end(0),
        [keyword, ..] if keyword.kind == PUB_KW => {
            match (tokens.kind(1), tokens.kind(2), tokens.kind(3)) {
                (L_PAREN, CRATE_KW | SELF_KW | SUPER_KW, R_PAREN) | (L_PAREN, IN_KW, _) => {
                    tokens.tree_end(1)
                }
                _ => 1,
            }
        }
        _ => 0,
    }
}

fn can_start(fragment: Fragment, tokens: &[Token]) -> bool {
    let first = &tokens[0];
    if let Some(forwarded) = first.fragment {
        return accepts_forwarded(fragment, forwarded, tokens[..tokens.tree_end(0)].unwrapped());
    }
    let kind = tokens.operator(0).0;
    match fragment {
        Fragment::Tt | Fragment::Vis => true,
        Fragment::Ident => first.is_word(),
        Fragment::Lifetime => kind == LIFETIME_IDENT,
        Fragment::Block => kind == L_CURLY,
        Fragment::Literal => {
            first.is_literal()
                || (kind == MINUS && tokens.len() > 1 && can_start(fragment, &tokens[1..]))
        }
        Fragment::Path => starts_path(kind),
        Fragment::Meta => starts_path(kind) || kind == UNSAFE_KW,
        Fragment::Expr => starts_expr(kind) || matches!(kind, UNDERSCORE | CONST_KW),
        Fragment::Expr2021 => starts_expr(kind),
        Fragment::Ty => starts_type(kind),
        Fragment::Pat => starts_pattern(kind) || kind == PIPE,
        Fragment::PatParam => starts_pattern(kind),
        Fragment::Item => first.is_word() || matches!(kind, POUND | COLON2),
        Fragment::Stmt => first.is_word() || starts_expr(kind) || kind == SEMICOLON,
    }
}

/// Whether an argument that one macro matched and passed on can start a fragment of another.
fn accepts_forwarded(fragment: Fragment, forwarded: Fragment, inner: &[Token]) -> bool {
    use Fragment::*;
    match (fragment, forwarded) {
        (Tt | Stmt, _) | (Item, Item | Vis | Path) => true,
        (Expr | Expr2021, Expr | Expr2021 | Literal | Path | Block) => true,
        (Pat | PatParam, Pat | PatParam | Expr | Expr2021 | Literal | Path | Ty) => true,
        (Ty, Ty | Path) | (Path | Meta, Path | Meta) => true,
        (Path | Meta, Ty) => starts_path(inner.operator(0).0),
        (Block, Block | Expr | Expr2021 | Stmt) => {
            inner.kind(0) == L_CURLY && inner.tree_end(0) == inner.len()
        }
        (Literal, Literal) => true,
        (Literal, Expr | Expr2021) => {
            inner.len() == 1 + usize::from(inner.kind(0) == MINUS) && can_start(Literal, inner)
        }
        _ => false,
    }
}

fn starts_path(kind: SyntaxKind) -> bool {
    matches!(kind, IDENT | COLON2 | SELF_KW | SELF_TYPE_KW | SUPER_KW | CRATE_KW)
}

/// What can start a type, a pattern and an expression alike.
fn starts_any(kind: SyntaxKind) -> bool {
    starts_path(kind) || matches!(kind, L_PAREN | L_BRACK | L_ANGLE | SHL | AMP | AMP2)
}

fn starts_literal(kind: SyntaxKind) -> bool {
    kind.is_literal() || matches!(kind, TRUE_KW | FALSE_KW | MINUS)
}

fn starts_type(kind: SyntaxKind) -> bool {
    starts_any(kind)
        || kind == LIFETIME_IDENT
        || matches!(
            kind,
            BANG | STAR | UNDERSCORE | FN_KW | UNSAFE_KW | EXTERN_KW | FOR_KW | IMPL_KW | DYN_KW
        )
}

fn starts_pattern(kind: SyntaxKind) -> bool {
    starts_any(kind)
        || starts_literal(kind)
        || matches!(kind, UNDERSCORE | DOT2 | DOT2EQ | REF_KW | MUT_KW | BOX_KW)
}

fn starts_expr(kind: SyntaxKind) -> bool {
    starts_any(kind)
        || starts_literal(kind)
        || matches!(
            kind,
            L_CURLY | BANG | STAR | PIPE | PIPE2 | DOT2 | DOT2EQ | POUND | LIFETIME_IDENT
        )
        || matches!(
            kind,
            IF_KW | MATCH_KW | LOOP_KW | WHILE_KW | FOR_KW | RETURN_KW | BREAK_KW | CONTINUE_KW
        )
        || matches!(kind, MOVE_KW | ASYNC_KW | UNSAFE_KW | STATIC_KW | TRY_KW | YIELD_KW)
}
