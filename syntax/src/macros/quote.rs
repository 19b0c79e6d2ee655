//! Builds the tokens of built-in expansions from text and from pieces of the input.

use lazuli_hir::Edition;
use lazuli_ir::Span;
use ra_ap_parser::SyntaxKind::*;

use super::rules::crate_token;
use crate::parse::{Origin, lex_into};
use crate::tree::{Ast, Context, ContextId, Fragment, Text, Token};

/// The crates that generated code can name as `$core` and so on, whatever is in scope.
const SYSROOT: [&str; 4] = ["core", "alloc", "std", "macro_support"];

pub(super) struct Quote<'a> {
    pub ast: &'a mut Ast,
    /// Where the text that is added next says it is.
    pub span: Span,
    context: ContextId,
    tokens: Vec<Token>,
}

impl<'a> Quote<'a> {
    pub fn new(ast: &'a mut Ast, span: Span) -> Self {
        let edition = Edition::E2021;
        let context = ast.add_context(Context {
            parent: ContextId::ROOT,
            edition,
            krate: None,
            local_definition: None,
        });
        Self { ast, span, context, tokens: Vec::new() }
    }

    /// Adds code, whose delimiters need not balance yet.
    pub fn text(&mut self, text: &str) -> &mut Self {
        let mut tokens = Vec::new();
        // Generated text is valid, so this fails only past the token limit, which the caller checks.
        if lex_into(
            self.ast,
            text,
            Edition::E2021,
            Origin::Generated(self.span, self.context),
            &mut tokens,
        )
        .is_ok()
        {
            self.tokens.extend(join_sysroot_names(self.ast, tokens));
        }
        self
    }

    /// Adds a string literal.
    pub fn string(&mut self, value: &str) -> &mut Self {
        self.text(&format!("{value:?}"))
    }

    pub fn tokens(&mut self, tokens: &[Token]) -> &mut Self {
        self.tokens.extend_from_slice(tokens);
        if let Some(last) = self.tokens.last_mut() {
            last.joint = false;
        }
        self
    }

    /// Adds an expression, so that no operator around it can tear it apart.
    pub fn expr(&mut self, tokens: &[Token]) -> &mut Self {
        let (span, context) = (self.span, self.context);
        let invisible = |kind| Token {
            kind,
            joint: false,
            fragment: Some(Fragment::Expr),
            text: Text::default(),
            span,
            context,
        };
        self.tokens(&[invisible(L_PAREN)]).tokens(tokens).tokens(&[invisible(R_PAREN)])
    }

    pub fn finish(&mut self) -> Vec<Token> {
        std::mem::take(&mut self.tokens)
    }
}

/// Makes one token of each `$core` and its like.
pub(super) fn join_sysroot_names(ast: &mut Ast, tokens: Vec<Token>) -> Vec<Token> {
    let mut joined: Vec<Token> = Vec::with_capacity(tokens.len());
    for token in tokens {
        let is_crate = SYSROOT.contains(&ast.text(&token))
            && joined.pop_if(|last| last.kind == DOLLAR).is_some();
        joined.push(if is_crate { crate_token(ast, token) } else { token });
    }
    joined
}
