//! Parses goals: where-predicates, `A == B` and `A <: B`, separated by commas.

use lazuli_hir::Diagnostic;
use lazuli_ir::Span;
use ra_ap_parser::SyntaxKind::{self, *};
use ra_ap_parser::TopEntryPoint;

use super::entry::parse;
use super::lexer::{Origin, lex};
use super::nesting;
use crate::Result;
use crate::tree::{Ast, ContextId, Element, NodeId, Token, Tokens};

/// Returns a `WHERE_CLAUSE`. A relation is a `WHERE_PRED` of an optional `FOR_BINDER` and two types
/// around an `EQ2` (for `==`) or an `LTEQ` (for `<:`).
pub(crate) fn parse_goal(ast: &mut Ast, tokens: &[Token]) -> Result<NodeId> {
    nesting::check(tokens)?;
    if let Some((at, _)) = tokens.top_level().find(|&(_, kind)| kind == SEMICOLON) {
        return Err(Diagnostic::error(tokens[at].span, "unexpected `;`").into());
    }
    let start = ast.tokens.len();
    let mut predicates = Vec::new();
    for part in tokens.split_commas() {
        let span = tokens[part.start].span;
        predicates.push(predicate(ast, &tokens[part], span)?);
    }
    if predicates.is_empty() {
        return Err(Diagnostic::error(Span::NONE, "the goal is empty").into());
    }
    Ok(ast.add_parent(Element::new(WHERE_CLAUSE, start..ast.tokens.len()), &predicates))
}

fn predicate(ast: &mut Ast, tokens: &[Token], span: Span) -> Result<NodeId> {
    let relation = tokens.top_level().find_map(|(at, kind)| match kind {
        EQ2 => Some((at, EQ2)),
        L_ANGLE if tokens.operator(at + 1).0 == COLON => Some((at, LTEQ)),
        _ => None,
    });
    match relation {
        Some((at, kind)) => self::relation(ast, tokens, at, kind),
        None if tokens.top_level().any(|(_, kind)| kind == COLON) => {
            where_predicate(ast, tokens.to_vec(), span)
        }
        None => Err(Diagnostic::error(
            span,
            "expected `TYPE: BOUNDS`, `TYPE == TYPE` or `TYPE <: TYPE`",
        )
        .into()),
    }
}

fn where_predicate(ast: &mut Ast, predicate: Vec<Token>, span: Span) -> Result<NodeId> {
    let (edition, origin) =
        (ast.context(ContextId::ROOT).edition, Origin::Generated(span, ContextId::ROOT));
    let mut tokens = lex(ast, "struct Goal where", edition, origin)?;
    let end = predicate.last().map_or(span, |last| last.span);
    tokens.extend(predicate);
    tokens.extend(lex(ast, ";", edition, Origin::Generated(end, ContextId::ROOT))?);
    let items = parse(ast, tokens, TopEntryPoint::MacroItems)?.complete()?;
    let found =
        ast.node(items).first_child().and_then(|item| item.child(WHERE_CLAUSE)?.child(WHERE_PRED));
    found
        .map(|node| node.id())
        .ok_or_else(|| Diagnostic::error(span, "expected a where-predicate").into())
}

fn relation(ast: &mut Ast, tokens: &[Token], at: usize, kind: SyntaxKind) -> Result<NodeId> {
    let operator = tokens[at];
    let (mut left, right) = (&tokens[..at], &tokens[at + 2..]);
    if left.is_empty() || right.is_empty() {
        return Err(Diagnostic::error(operator.span, "expected a type on each side").into());
    }
    let mut children = Vec::new();
    // A binder before `fn` belongs to the type; any other ranges over the whole relation.
    if left.kind(0) == FOR_KW
        && let Some((after, next)) = left.top_level().nth(2)
        && (!matches!(next, FN_KW | UNSAFE_KW | EXTERN_KW) || left.kind(2) != LIFETIME_IDENT)
    {
        let stand_in = [UNDERSCORE, COLON].map(|kind| Token { kind, joint: false, ..operator });
        let predicate = where_predicate(ast, [&left[..after], &stand_in].concat(), operator.span)?;
        children.extend(ast.node(predicate).child(FOR_BINDER).map(|binder| binder.id()));
        left = &left[after..];
    }
    let start = ast.tokens.len();
    children.push(parse(ast, left.to_vec(), TopEntryPoint::Type)?.complete()?);
    let operator = ast.add_tokens(vec![operator]);
    children.push(ast.add(Element::new(kind, operator)));
    children.push(parse(ast, right.to_vec(), TopEntryPoint::Type)?.complete()?);
    Ok(ast.add_parent(Element::new(WHERE_PRED, start..ast.tokens.len()), &children))
}
