//! Writes out a rule's template with what its parameters matched.

use lazuli_hir::Diagnostic;
use lazuli_ir::Span;
use ra_ap_parser::SyntaxKind::*;

use super::matcher::Capture;
use super::rules::Template;
use crate::Result;
use crate::limits::MAX_EXPANDED_TOKENS;
use crate::tree::{Fragment, Text, Token, Tokens};

/// The refusal of macros that produce more than [`MAX_EXPANDED_TOKENS`].
pub(super) fn too_large(span: Span) -> Box<Diagnostic> {
    Diagnostic::limit(
        span,
        format!("macros expand to more than the limit of {MAX_EXPANDED_TOKENS} tokens"),
    )
    .into()
}

pub(super) struct Transcriber<'a, F> {
    pub args: &'a [Token],
    pub captures: &'a [Capture],
    /// Gives a token of the template its place and hygiene in this expansion.
    pub mark: F,
    pub call: Span,
    pub out: Vec<Token>,
    /// The current round of each repetition that is open.
    pub rounds: Vec<usize>,
}

impl<'a, F: FnMut(Token) -> Token> Transcriber<'a, F> {
    pub fn write(&mut self, templates: &[Template]) -> Result<()> {
        for template in templates {
            match template {
                Template::Token(token) => self.out.push((self.mark)(*token)),
                Template::Param(param, name) => self.substitute(*param, *name)?,
                Template::Repeat { inner, separator, params, span } => {
                    for round in 0..self.round_count(params, *span)? {
                        if round > 0 {
                            self.out.extend(separator.iter().copied().map(&mut self.mark));
                        }
                        self.rounds.push(round);
                        self.write(inner)?;
                        self.rounds.pop();
                    }
                }
            }
            if self.out.len() > MAX_EXPANDED_TOKENS {
                return Err(too_large(self.call));
            }
        }
        Ok(())
    }

    /// What a parameter stands for in the current rounds.
    fn capture(&self, param: usize) -> &'a Capture {
        self.rounds.iter().fold(&self.captures[param], |capture, &round| match capture {
            Capture::Many(list) => &list[round],
            Capture::One(..) => capture,
        })
    }

    fn round_count(&self, params: &[usize], span: Span) -> Result<usize> {
        let mut counts = params.iter().filter_map(|&param| match self.capture(param) {
            Capture::Many(list) => Some(list.len()),
            Capture::One(..) => None,
        });
        let message = match counts.next() {
            Some(count) if counts.all(|other| other == count) => return Ok(count),
            Some(_) => "the meta-variables in this repetition repeat different numbers of times",
            None => "no meta-variable in this repetition repeats at this depth",
        };
        Err(Diagnostic::error(span.or(self.call), message).into())
    }

    fn substitute(&mut self, param: usize, name: Token) -> Result<()> {
        let name = (self.mark)(name);
        let Capture::One(range, fragment) = self.capture(param) else {
            return Err(Diagnostic::error(
                name.span,
                "this meta-variable is still repeating at this depth",
            )
            .into());
        };
        let tokens = &self.args[range.clone()];
        let is_opaque = !matches!(fragment, Fragment::Ident | Fragment::Lifetime | Fragment::Tt);
        let invisible = |kind| Token {
            kind,
            joint: false,
            fragment: Some(*fragment),
            text: Text::default(),
            ..name
        };
        if is_opaque {
            self.out.push(invisible(L_PAREN));
        }
        // A forwarded argument keeps one pair of invisible delimiters, not one for each macro.
        let is_forwarded =
            is_opaque && tokens.first().is_some_and(|open| open.fragment == Some(*fragment));
        self.out.extend_from_slice(if is_forwarded && tokens.tree_end(0) == tokens.len() {
            &tokens[1..tokens.len() - 1]
        } else {
            tokens
        });
        if let Some(last) = self.out.last_mut() {
            last.joint = false;
        }
        if is_opaque {
            self.out.push(invisible(R_PAREN));
        }
        Ok(())
    }
}
