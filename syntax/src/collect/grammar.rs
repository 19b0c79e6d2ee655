//! The rules of Rust's grammar that the parser, which is made for editors, lets pass.

use lazuli_hir::{Diagnostic, Edition};
use ra_ap_parser::SyntaxKind::{self, *};

use crate::tree::Node;

/// What is wrong with a node, before its macros are expanded. `in_trait` is for a function.
pub(super) fn check(node: Node<'_>, in_trait: bool) -> Option<Diagnostic> {
    let (culprit, message) = match node.kind() {
        BIN_EXPR => binary(node)?,
        RANGE_EXPR => (bare_operand(node, RANGE_EXPR)?, "range operators cannot be chained"),
        PAREN_EXPR | LET_STMT | EXPR_STMT | ARG_LIST | PREFIX_EXPR => {
            (node.child(LET_EXPR)?, STRAY_LET)
        }
        REF_TYPE | PTR_TYPE => (bare_sum(node)?, "ambiguous `+` in a type: add parentheses"),
        TYPE_BOUND if node.first_token_kind() == L_PAREN && !node.tokens()[0].is_invisible() => {
            (node.child(LIFETIME)?, "lifetime bounds may not be parenthesized")
        }
        LIFETIME_PARAM => (
            node.child(LIFETIME).filter(|&name| is_keyword(name))?,
            "lifetimes cannot use keyword names",
        ),
        FN if !in_trait && node.edition() == Edition::E2015 => {
            (anonymous_param(node)?, "only the methods of a trait may have anonymous parameters")
        }
        ASSOC_ITEM_LIST => {
            (other_item(node, CONST)?, "this item is not supported in `trait`s or `impl`s")
        }
        EXTERN_ITEM_LIST => {
            (other_item(node, STATIC)?, "this item is not supported in `extern` blocks")
        }
        EXTERN_BLOCK if node.edition() >= Edition::E2024 && !node.has(UNSAFE_KW) => {
            (node, "extern blocks must be unsafe")
        }
        _ => return None,
    };
    Some(Diagnostic::error(culprit.span(), message))
}

const STRAY_LET: &str = "expected expression, found `let` statement";

fn binary(node: Node<'_>) -> Option<(Node<'_>, &'static str)> {
    if let Some(binding) = node.child(LET_EXPR) {
        let is_early = node.edition() < Edition::E2024;
        return match node.has(AMP2) {
            true => {
                is_early.then_some((binding, "let chains are only allowed in Rust 2024 or later"))
            }
            false => Some((binding, STRAY_LET)),
        };
    }
    let operand = bare_operand(node, BIN_EXPR)?;
    comparison(node)?;
    Some((comparison(operand)?, "comparison operators cannot be chained"))
}

fn comparison(node: Node<'_>) -> Option<Node<'_>> {
    node.elements().find(|part| matches!(part.kind(), EQ2 | NEQ | L_ANGLE | R_ANGLE | LTEQ | GTEQ))
}

/// The left operand if it is of this kind, and no macro argument, which is taken whole.
fn bare_operand(node: Node<'_>, kind: SyntaxKind) -> Option<Node<'_>> {
    let starts_node = |operand: &Node<'_>| operand.tokens().as_ptr() == node.tokens().as_ptr();
    node.first_child().filter(|operand| operand.kind() == kind).filter(starts_node)
}

/// The `dyn A + B` of `&dyn A + B`.
fn bare_sum(node: Node<'_>) -> Option<Node<'_>> {
    let pointee = node.child(DYN_TRAIT_TYPE).or_else(|| node.child(IMPL_TRAIT_TYPE))?;
    let is_argument = node.tokens().last()?.is_invisible()
        || pointee.tokens().as_ptr_range().end != node.tokens().as_ptr_range().end;
    (pointee.child(TYPE_BOUND_LIST)?.has(PLUS) && !is_argument).then_some(pointee)
}

fn is_keyword(lifetime: Node<'_>) -> bool {
    let name = lifetime.text().trim_start_matches('\'');
    name != "static"
        && SyntaxKind::from_keyword(name, crate::tree::parser_edition(lifetime.edition())).is_some()
}

/// The parser was shown a `_:` before such a parameter, which has no tokens of its own.
fn anonymous_param(function: Node<'_>) -> Option<Node<'_>> {
    function.child(PARAM_LIST)?.children().find(|param| {
        param.token(COLON).is_some_and(|colon| {
            param
                .child(WILDCARD_PAT)
                .is_some_and(|pat| pat.tokens().as_ptr() == colon.tokens().as_ptr())
        })
    })
}

/// The first item of a list that is neither a function, a type, a macro call nor of the kind `value`.
fn other_item(list: Node<'_>, value: SyntaxKind) -> Option<Node<'_>> {
    list.children().find(|item| {
        !matches!(item.kind(), FN | TYPE_ALIAS | MACRO_CALL | ERROR) && item.kind() != value
    })
}
