//! Runs the parser over tokens.

use lazuli_hir::Diagnostic;
use ra_ap_parser::SyntaxKind::ERROR;
use ra_ap_parser::{Output, PrefixEntryPoint, Step, TopEntryPoint};

use super::input::{Detail, Prepared, prepare};
use super::{build, nesting};
use crate::Result;
use crate::tree::{Ast, Element, NodeId, Token, Tokens};

/// A tree, which has gaps if there is an error.
pub(crate) struct Parsed {
    pub root: NodeId,
    pub error: Option<Diagnostic>,
}

impl Parsed {
    /// The tree, if it has no gaps.
    pub fn complete(self) -> Result<NodeId> {
        self.error.map_or(Ok(self.root), |error| Err(error.into()))
    }
}

/// Parses all of `tokens` as one construct, and adds it to the tree.
pub(crate) fn parse(ast: &mut Ast, tokens: Vec<Token>, entry: TopEntryPoint) -> Result<Parsed> {
    nesting::check(&tokens)?;
    let prepared = prepare(ast, &tokens, Detail::Full);
    let is_list = matches!(
        entry,
        TopEntryPoint::SourceFile | TopEntryPoint::MacroItems | TopEntryPoint::MacroStmts
    );
    let range = ast.add_tokens(tokens);
    if !is_list {
        return parse_single(ast, &prepared, range.start, &entry);
    }
    let (root, error) =
        build::build(ast, &entry.parse(&prepared.input), range.start, &prepared.origins);
    Ok(Parsed { root, error })
}

/// Parses a type, pattern or expression. The prefix parser is used since it tolerates any input.
fn parse_single(
    ast: &mut Ast,
    prepared: &Prepared,
    base: usize,
    entry: &TopEntryPoint,
) -> Result<Parsed> {
    let prefix = match entry {
        TopEntryPoint::Type => PrefixEntryPoint::Ty,
        TopEntryPoint::Pattern => PrefixEntryPoint::PatTop,
        _ => PrefixEntryPoint::Expr,
    };
    let output = prefix.parse(&prepared.input);
    let (root, mut error) = build::build(ast, &output, base, &prepared.origins);
    if let Some(&extra) = prepared.origins.get(consumed(&output)) {
        let token = &ast.tokens[base + extra as usize];
        error.get_or_insert_with(|| {
            Diagnostic::error(token.span, format!("unexpected `{}`", ast.text(token)))
        });
    }
    let root =
        if error.is_some() { ast.add(Element::new(ERROR, base..ast.tokens.len())) } else { root };
    Ok(Parsed { root, error })
}

/// How many of the leading tokens form one construct. What is inside groups is not checked.
pub(crate) fn prefix_len(ast: &Ast, tokens: &[Token], entry: &PrefixEntryPoint) -> Result<usize> {
    nesting::check(tokens)?;
    let prepared = prepare(ast, tokens, Detail::Outline);
    let Some(last) = consumed(&entry.parse(&prepared.input)).checked_sub(1) else { return Ok(0) };
    // A substituted macro argument is taken whole or not at all.
    let mut len = 0;
    while len <= prepared.origins[last] as usize {
        len = tokens.tree_end(len);
    }
    Ok(len)
}

fn consumed(output: &Output) -> usize {
    let lengths = output.iter().map(|step| match step {
        Step::Token { n_input_tokens, .. } => n_input_tokens.into(),
        Step::FloatSplit { .. } => 1,
        _ => 0,
    });
    lengths.sum()
}
