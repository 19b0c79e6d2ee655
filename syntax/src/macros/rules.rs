//! Reads the definition of a `macro_rules!` into patterns and templates.

use std::ops::Range;

use lazuli_hir::Diagnostic;
use lazuli_hir::Edition;
use lazuli_ir::Span;
use ra_ap_parser::SyntaxKind::{self, *};

use crate::Result;
use crate::tree::{Ast, Fragment, Token, Tokens};

/// `(pattern) => { template }`. Both refer to the rule's parameters by position.
pub(super) struct Rule {
    pub pattern: Vec<Pattern>,
    pub template: Vec<Template>,
    pub params: usize,
    pub span: Span,
}

pub(super) enum Pattern {
    /// One token as rustc counts them, so `=>` is one.
    Exact(Vec<Token>),
    Group(SyntaxKind, Vec<Pattern>),
    Param(usize, Fragment),
    Repeat {
        inner: Vec<Pattern>,
        repetition: Repetition,
        params: Range<usize>,
    },
}

pub(super) enum Template {
    Token(Token),
    /// A parameter, with the token that names it.
    Param(usize, Token),
    Repeat {
        inner: Vec<Template>,
        separator: Vec<Token>,
        params: Vec<usize>,
        span: Span,
    },
}

/// What follows `$(..)`.
pub(super) struct Repetition {
    pub separator: Vec<Token>,
    /// `STAR`, `PLUS` or `QUESTION`.
    pub operator: SyntaxKind,
}

/// Reads what stands between the outer delimiters of a definition.
pub(super) fn read_rules(ast: &mut Ast, tokens: &[Token]) -> Result<Vec<Rule>> {
    let mut rules = Vec::new();
    let mut at = 0;
    while at < tokens.len() {
        let arrow = tokens.tree_end(at);
        let template = if tokens.operator(arrow).0 == FAT_ARROW { arrow + 2 } else { arrow };
        if !tokens[at].opens() || !tokens.get(template).is_some_and(Token::opens) {
            return Err(Diagnostic::error(
                tokens[at].span,
                "expected a rule of the form `(..) => {..}`",
            )
            .into());
        }
        let end = tokens.tree_end(template);
        let mut reader = Reader { ast, params: Vec::new() };
        let pattern = reader.patterns(&tokens[at + 1..arrow - 1])?;
        let template = reader.templates(&tokens[template + 1..end - 1], &mut Vec::new())?;
        rules.push(Rule { pattern, template, params: reader.params.len(), span: tokens[at].span });
        at = end + usize::from(matches!(tokens.kind(end), SEMICOLON | COMMA));
    }
    Ok(rules)
}

/// Joins `$` and a crate's name into the one token that starts a path into that crate.
pub(super) fn crate_token(ast: &mut Ast, name: Token) -> Token {
    let text = ast.add_text(&format!("${}", ast.text(&name)));
    Token { kind: CRATE_KW, text, ..name }
}

struct Reader<'a> {
    ast: &'a mut Ast,
    params: Vec<Token>,
}

impl Reader<'_> {
    fn patterns(&mut self, tokens: &[Token]) -> Result<Vec<Pattern>> {
        let mut patterns = Vec::new();
        let mut at = 0;
        while let Some(token) = tokens.get(at) {
            let (pattern, next) = match (token.kind, tokens.get(at + 1)) {
                (DOLLAR, Some(open)) if open.kind == L_PAREN => {
                    let (end, first) = (tokens.tree_end(at + 1), self.params.len());
                    let inner = self.patterns(&tokens[at + 2..end - 1])?;
                    let (repetition, next) = repetition(tokens, end)?;
                    (Pattern::Repeat { inner, repetition, params: first..self.params.len() }, next)
                }
                (DOLLAR, Some(name))
                    if name.is_word() && name.kind != CRATE_KW || name.kind == UNDERSCORE =>
                {
                    let specifier = tokens.get(at + 3).filter(|_| tokens.kind(at + 2) == COLON);
                    let Some(fragment) = specifier.and_then(|token| self.fragment(token)) else {
                        return Err(Diagnostic::error(
                            name.span,
                            "missing or invalid fragment specifier",
                        )
                        .into());
                    };
                    let is_same = |other: &Token| {
                        other.context == name.context && self.ast.text(other) == self.ast.text(name)
                    };
                    if self.params.iter().any(is_same) {
                        return Err(
                            Diagnostic::error(name.span, "duplicate matcher binding").into()
                        );
                    }
                    self.params.push(*name);
                    (Pattern::Param(self.params.len() - 1, fragment), at + 4)
                }
                _ if token.opens() => {
                    let end = tokens.tree_end(at);
                    (Pattern::Group(token.kind, self.patterns(&tokens[at + 1..end - 1])?), end)
                }
                _ => {
                    let end = at + tokens.operator(at).1;
                    (Pattern::Exact(tokens[at..end].to_vec()), end)
                }
            };
            patterns.push(pattern);
            at = next;
        }
        Ok(patterns)
    }

    fn fragment(&self, specifier: &Token) -> Option<Fragment> {
        let edition = self.ast.edition(specifier);
        Some(match self.ast.text(specifier) {
            "block" => Fragment::Block,
            "expr" if edition >= Edition::E2024 => Fragment::Expr,
            "expr" | "expr_2021" => Fragment::Expr2021,
            "ident" => Fragment::Ident,
            "item" => Fragment::Item,
            "lifetime" => Fragment::Lifetime,
            "literal" => Fragment::Literal,
            "meta" => Fragment::Meta,
            "pat" if edition >= Edition::E2021 => Fragment::Pat,
            "pat" | "pat_param" => Fragment::PatParam,
            "path" => Fragment::Path,
            "stmt" => Fragment::Stmt,
            "tt" => Fragment::Tt,
            "ty" => Fragment::Ty,
            "vis" => Fragment::Vis,
            _ => return None,
        })
    }

    /// Adds the parameters that the templates mention to `used`.
    fn templates(&mut self, tokens: &[Token], used: &mut Vec<usize>) -> Result<Vec<Template>> {
        let mut templates = Vec::with_capacity(tokens.len());
        let mut at = 0;
        while let Some(&token) = tokens.get(at) {
            let (template, next) = match (token.kind, tokens.get(at + 1)) {
                (DOLLAR, Some(open)) if open.kind == L_PAREN => {
                    let (end, mut params) = (tokens.tree_end(at + 1), Vec::new());
                    let inner = self.templates(&tokens[at + 2..end - 1], &mut params)?;
                    let (Repetition { separator, .. }, next) = repetition(tokens, end)?;
                    used.extend(&params);
                    (Template::Repeat { inner, separator, params, span: open.span }, next)
                }
                (DOLLAR, Some(&name)) if name.kind == CRATE_KW => {
                    (Template::Token(crate_token(self.ast, name)), at + 2)
                }
                (DOLLAR, Some(name)) if let Some(param) = self.param(name) => {
                    used.push(param);
                    (Template::Param(param, *name), at + 2)
                }
                _ => (Template::Token(token), at + 1),
            };
            templates.push(template);
            at = next;
        }
        Ok(templates)
    }

    /// The parameter with this name. Hygiene tells apart two that are spelled alike.
    fn param(&self, name: &Token) -> Option<usize> {
        let named = || {
            self.params
                .iter()
                .enumerate()
                .filter(|(_, param)| self.ast.text(param) == self.ast.text(name))
        };
        named()
            .find(|(_, param)| param.context == name.context)
            .or_else(|| named().next())
            .map(|(index, _)| index)
    }
}

/// Reads the separator and operator at `at`, and returns the index after them.
fn repetition(tokens: &[Token], at: usize) -> Result<(Repetition, usize)> {
    let is_operator = |at| matches!(tokens.operator(at).0, STAR | PLUS | QUESTION);
    let operator = if is_operator(at) { at } else { at + tokens.operator(at).1 };
    if !is_operator(operator) || tokens[at].opens() || tokens[at].closes() {
        return Err(
            Diagnostic::error(tokens[at - 1].span, "expected one of: `*`, `+`, or `?`").into()
        );
    }
    if operator > at && tokens[operator].kind == QUESTION {
        return Err(Diagnostic::error(
            tokens[at].span,
            "the `?` repetition operator does not take a separator",
        )
        .into());
    }
    let mut separator = tokens[at..operator].to_vec();
    if let Some(last) = separator.last_mut() {
        last.joint = false;
    }
    Ok((Repetition { separator, operator: tokens[operator].kind }, operator + 1))
}
