//! The standard macros that rules cannot express.

use std::path::PathBuf;

use lazuli_hir::Diagnostic;
use ra_ap_parser::SyntaxKind::*;

use super::expander::{Call, Expander, Site};
use super::format;
use super::fragment::fragment_len;
use super::quote::Quote;
use crate::Result;
use crate::file::{read_bytes, read_source};
use crate::parse::{Origin, lex};
use crate::resolve::Scopes;
use crate::tree::{Ast, Attr, Fragment, Literal, Token, Tokens};

impl Expander<'_> {
    pub(super) fn builtin(
        &mut self,
        ast: &mut Ast,
        scopes: &Scopes,
        name: &str,
        call: &Call,
    ) -> Result<Vec<Token>> {
        let location = || self.sources.location(call.span);
        let string = |value: &str| format!("{value:?}");
        let text = match name {
            "format_args" | "const_format_args" => return self.format_args(ast, scopes, call, ""),
            "format_args_nl" => return self.format_args(ast, scopes, call, "\n"),
            "cfg" => {
                let [predicate] = &*call.args.split_commas() else {
                    return Err(Diagnostic::error(call.span, "`cfg!` takes one predicate").into());
                };
                self.cfg.holds(Attr::new(ast, &call.args[predicate.clone()]))?.to_string()
            }
            "global_asm" => String::new(),
            "cfg_choice" => return self.cfg_choice(ast, &call.args),
            "line" => format!("{}u32", location().map_or(0, |location| location.line)),
            "column" => format!("{}u32", location().map_or(0, |location| location.column)),
            "file" => string(
                &location().map(|location| location.path.to_string_lossy()).unwrap_or_default(),
            ),
            "module_path" => string(&scopes.module_path(call.site.scope)),
            "stringify" => string(&ast.print(&call.args)),
            "concat" => string(&self.concat(ast, scopes, call)?),
            "compile_error" => {
                return Err(
                    Diagnostic::error(call.span, self.first_string(ast, scopes, call)?).into()
                );
            }
            "env" => {
                let variable = self.first_string(ast, scopes, call)?;
                let message =
                    format!("environment variable `{variable}` not defined at compile time");
                string(
                    &std::env::var(&variable).map_err(|_| Diagnostic::error(call.span, message))?,
                )
            }
            "option_env" => match std::env::var(self.first_string(ast, scopes, call)?) {
                Ok(value) => format!("$core::option::Option::Some({value:?})"),
                Err(_) => {
                    "$core::option::Option::None::<&'static $core::primitive::str>".to_owned()
                }
            },
            "include_str" => string(&String::from_utf8_lossy(&read_bytes(
                &self.included(ast, scopes, call)?,
                call.span,
            )?)),
            "include_bytes" => format!(
                "b\"{}\"",
                read_bytes(&self.included(ast, scopes, call)?, call.span)?.escape_ascii()
            ),
            "include" => {
                let (file, text) =
                    read_source(self.sources, &self.included(ast, scopes, call)?, call.span)?;
                return lex(ast, text, scopes.edition, Origin::File(file));
            }
            _ => {
                return Err(Diagnostic::undecided(
                    call.span,
                    format!("the macro `{name}!` is not supported"),
                )
                .into());
            }
        };
        Ok(Quote::new(ast, call.span).text(&text).finish())
    }

    /// `cfg_choice! { predicate, { then }, { otherwise } }`
    fn cfg_choice(&self, ast: &Ast, args: &[Token]) -> Result<Vec<Token>> {
        let parts = args.split_commas();
        let [predicate, then, otherwise] = &*parts else { return Ok(Vec::new()) };
        let chosen = if self.cfg.holds(Attr::new(ast, &args[predicate.clone()]))? {
            then
        } else {
            otherwise
        };
        Ok(args[chosen.start + 1..chosen.end - 1].to_vec())
    }

    fn format_args(
        &mut self,
        ast: &mut Ast,
        scopes: &Scopes,
        call: &Call,
        end: &str,
    ) -> Result<Vec<Token>> {
        let args = split_exprs(ast, &call.args)?;
        let Some((&first, rest)) = args.split_first() else {
            return Err(
                Diagnostic::error(call.span, "requires at least a format string argument").into()
            );
        };
        let template = self.string(ast, scopes, first, call)? + end;
        format::expand(ast, call.span, &template, first.unwrapped()[0], rest)
    }

    fn concat(&mut self, ast: &mut Ast, scopes: &Scopes, call: &Call) -> Result<String> {
        let mut joined = String::new();
        for arg in split_exprs(ast, &call.args)? {
            for token in self.evaluate(ast, scopes, arg, call.site)? {
                match Literal::new(token.kind, ast.text(&token)) {
                    Some(Literal::Str(value)) => joined += &value,
                    Some(Literal::Char(value)) => joined.push(value),
                    Some(Literal::Int(value, _)) => joined += &value.to_string(),
                    Some(Literal::Float(digits, _)) => joined += digits,
                    Some(Literal::Bool(value)) => joined += &value.to_string(),
                    None if token.kind == MINUS => joined.push('-'),
                    _ => return Err(Diagnostic::error(token.span, "expected a literal").into()),
                }
            }
            self.charge(joined.len() / 64, call.span)?;
        }
        Ok(joined)
    }

    /// The path that an `include!` names, which is relative to the file of the call.
    fn included(&mut self, ast: &mut Ast, scopes: &Scopes, call: &Call) -> Result<PathBuf> {
        let directory = self.sources.file(call.span.file).and_then(|file| file.path().parent());
        Ok(directory
            .map(PathBuf::from)
            .unwrap_or_default()
            .join(self.first_string(ast, scopes, call)?))
    }

    fn first_string(&mut self, ast: &mut Ast, scopes: &Scopes, call: &Call) -> Result<String> {
        let first = split_exprs(ast, &call.args)?.first().copied().unwrap_or_default();
        self.string(ast, scopes, first, call)
    }

    fn string(
        &mut self,
        ast: &mut Ast,
        scopes: &Scopes,
        arg: &[Token],
        call: &Call,
    ) -> Result<String> {
        let value = match &*self.evaluate(ast, scopes, arg, call.site)? {
            [token] => Literal::new(token.kind, ast.text(token)).and_then(Literal::into_string),
            _ => None,
        };
        let span = arg.first().map_or(call.span, |token| token.span);
        value.ok_or_else(|| Diagnostic::error(span, "the argument must be a string literal").into())
    }

    /// Expands an argument for as long as it is a macro call.
    fn evaluate(
        &mut self,
        ast: &mut Ast,
        scopes: &Scopes,
        arg: &[Token],
        mut site: Site,
    ) -> Result<Vec<Token>> {
        let mut tokens = arg.unwrapped().to_vec();
        loop {
            site.depth += 1;
            let Some(call) = Call::from_tokens(ast, &tokens, site) else { return Ok(tokens) };
            let callee = self
                .resolve(ast, scopes, &call.path, site, call.context)
                .ok_or_else(|| call.unresolved())?;
            tokens = lazuli_ir::with_stack(|| self.expand(ast, scopes, &callee, &call))?
                .unwrap_or_default()
                .unwrapped()
                .to_vec();
        }
    }
}

/// Splits arguments of the form `expr` or `name = expr` at their commas.
fn split_exprs<'t>(ast: &Ast, mut tokens: &'t [Token]) -> Result<Vec<&'t [Token]>> {
    let mut args = Vec::new();
    while let Some(first) = tokens.first() {
        let name = if first.is_word() && tokens.operator(1).0 == EQ { 2 } else { 0 };
        let len = fragment_len(ast, &tokens[name..], Fragment::Expr)?.map(|len| name + len);
        let Some(len) = len.filter(|&len| matches!(tokens.kind(len), COMMA | EOF)) else {
            return Err(Diagnostic::error(
                first.span,
                "expected an expression, then `,` or the end of the call",
            )
            .into());
        };
        args.push(&tokens[..len]);
        tokens = tokens.get(len + 1..).unwrap_or_default();
    }
    Ok(args)
}
