//! Runs the parser over tokens.

use std::ops::Range;

use lazuli_hir::Diagnostic;
use ra_ap_parser::SyntaxKind::ERROR;
use ra_ap_parser::{Output, PrefixEntryPoint, Step, TopEntryPoint};

use super::build::build;
use super::input::{Detail, prepare};
use super::nesting;
use super::plain::{PlainList, read_lists};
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
    ast.reserve(tokens.len() * 3);
    let lists = read_lists(ast, &tokens, ast.tokens.len());
    let range = ast.add_tokens(tokens);
    let parsed = parse_range(ast, range.clone(), &entry, &lists);
    Ok(if parsed.error.is_some() && !lists.is_empty() {
        parse_range(ast, range, &entry, &[])
    } else {
        parsed
    })
}

fn parse_range(
    ast: &mut Ast,
    range: Range<usize>,
    entry: &TopEntryPoint,
    lists: &[PlainList],
) -> Parsed {
    let prepared = prepare(ast, &ast.tokens[range.clone()], Detail::Full, lists);
    // The parser's own entries for one construct panic on some faulty input. Its prefix entries do not.
    let prefix = match entry {
        TopEntryPoint::Type => PrefixEntryPoint::Ty,
        TopEntryPoint::Pattern => PrefixEntryPoint::PatTop,
        TopEntryPoint::Expr => PrefixEntryPoint::Expr,
        list => {
            let (root, error) = build(ast, &list.parse(&prepared.input), range.start, &prepared);
            return Parsed { root, error };
        }
    };
    let output = prefix.parse(&prepared.input);
    let (root, mut error) = build(ast, &output, range.start, &prepared);
    if let Some(&extra) = prepared.origins.get(consumed(&output)) {
        let token = &ast.tokens[range.start + extra as usize];
        error.get_or_insert_with(|| {
            Diagnostic::error(token.span, format!("unexpected `{}`", ast.text(token)))
        });
    }
    Parsed { root: if error.is_some() { ast.add(Element::new(ERROR, range)) } else { root }, error }
}

/// How many of the leading tokens form one construct. What is inside groups is not checked.
pub(crate) fn prefix_len(ast: &Ast, tokens: &[Token], entry: &PrefixEntryPoint) -> Result<usize> {
    nesting::check(tokens)?;
    let prepared = prepare(ast, tokens, Detail::Outline, &[]);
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

#[cfg(test)]
mod tests {
    use lazuli_hir::Edition;
    use lazuli_ir::FileId;

    use super::*;
    use crate::parse::{Origin, lex};
    use crate::tree::Node;

    fn outline(node: Node<'_>) -> String {
        let children: Vec<_> = node.elements().map(outline).collect();
        format!("{:?}@{}..{}{children:?}", node.kind(), node.span().start, node.span().end)
            .replace(['"', '\\'], "")
    }

    #[test]
    fn the_shortcut_for_plain_lists_changes_no_tree() {
        let texts = [
            "type A = B<C, D<E<>, (F, (G), (H,), ())>, &'a mut I::J<'b,>, <K as L<Self>>::M<N>>;",
            "impl<T: A<B<C>, D = E<F>>> G<H<[u8; 1]>, I<J>> for K<<L<M>>::N> where O<P>: Q<&&R> {}",
            "fn f() { g(a < b, c > d); x < y >> 1; let _: V<W>= 0; }",
            "union U<T> { a: A<T> } struct S(A<B C>);",
        ];
        for text in texts {
            let mut ast = Ast::new(Edition::E2024);
            let tokens = lex(&mut ast, text, Edition::E2024, Origin::File(FileId::new(0))).unwrap();
            let range = 0..tokens.len();
            let quick = parse(&mut ast, tokens, TopEntryPoint::SourceFile).unwrap();
            let general = parse_range(&mut ast, range, &TopEntryPoint::SourceFile, &[]);
            assert_eq!(outline(ast.node(quick.root)), outline(ast.node(general.root)), "{text}");
            assert_eq!(quick.error, general.error);
        }
    }
}
