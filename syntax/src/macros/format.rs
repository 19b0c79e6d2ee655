//! `format_args!`: each argument is borrowed, and must implement the trait that its use asks for.

use lazuli_hir::Diagnostic;
use lazuli_ir::Span;
use ra_ap_parser::SyntaxKind::*;
use ra_ap_rustc_parse_format::{Count, ParseMode, Parser, Piece, Position};

use super::quote::Quote;
use crate::Result;
use crate::tree::{Ast, Token, Tokens};

struct Argument {
    name: Option<String>,
    expr: Vec<Token>,
}

struct Format<'a> {
    ast: &'a mut Ast,
    /// The template's literal, whose place and hygiene captured names take.
    literal: Token,
    args: Vec<Argument>,
    /// Each use of an argument, with the function of `macro_support` that checks it.
    uses: Vec<(usize, &'static str)>,
}

/// Expands a call whose first argument has the value `template`.
pub(super) fn expand(
    ast: &mut Ast,
    span: Span,
    template: &str,
    literal: Token,
    args: &[&[Token]],
) -> Result<Vec<Token>> {
    let args = args.iter().map(|&arg| match arg {
        [name, _, expr @ ..] if name.is_word() && arg.operator(1).0 == EQ => {
            Argument { name: Some(ast.text(name).to_owned()), expr: expr.to_vec() }
        }
        _ => Argument { name: None, expr: arg.to_vec() },
    });
    let mut format = Format { args: args.collect(), ast, literal, uses: Vec::new() };
    format.read(template)?;
    if let Some(unused) =
        (0..format.args.len()).find(|&arg| format.uses.iter().all(|&(used, _)| used != arg))
    {
        let span = format.args[unused].expr.first().map_or(span, |token| token.span);
        return Err(Diagnostic::error(span, "argument never used").into());
    }
    Ok(format.write(span, template))
}

impl Format<'_> {
    fn read(&mut self, template: &str) -> Result<()> {
        let mut parser = Parser::new(template, None, None, false, ParseMode::Format);
        let pieces: Vec<_> = parser.by_ref().collect();
        if let Some(error) = parser.errors.first() {
            return Err(self.error(format!("invalid format string: {}", error.description)));
        }
        let written = self.args.len();
        for piece in pieces {
            let Piece::NextArgument(piece) = piece else { continue };
            for count in [&piece.format.width, &piece.format.precision] {
                match *count {
                    Count::CountIsName(name, _) => {
                        self.add_use(&Position::ArgumentNamed(name), "count", written)?
                    }
                    Count::CountIsParam(index) | Count::CountIsStar(index) => {
                        self.add_use(&Position::ArgumentIs(index), "count", written)?
                    }
                    Count::CountIs(_) | Count::CountImplied => {}
                }
            }
            let check = match piece.format.ty {
                "" => "display",
                "?" => "debug",
                "x" => "lower_hex",
                "X" => "upper_hex",
                "o" => "octal",
                "b" => "binary",
                "e" => "lower_exp",
                "E" => "upper_exp",
                "p" => "pointer",
                other => return Err(self.error(format!("unknown format trait `{other}`"))),
            };
            self.add_use(&piece.position, check, written)?;
        }
        Ok(())
    }

    fn add_use(
        &mut self,
        position: &Position<'_>,
        check: &'static str,
        written: usize,
    ) -> Result<()> {
        let index = match *position {
            Position::ArgumentNamed(name) => self.named(name),
            Position::ArgumentIs(index) | Position::ArgumentImplicitlyIs(index)
                if index < written =>
            {
                index
            }
            _ => {
                return Err(self.error(
                    "the format string refers to more arguments than there are".to_owned(),
                ));
            }
        };
        self.uses.push((index, check));
        Ok(())
    }

    /// The argument with this name, which is captured from the scope if none is written.
    fn named(&mut self, name: &str) -> usize {
        self.args.iter().position(|arg| arg.name.as_deref() == Some(name)).unwrap_or_else(|| {
            let kind = if name == "self" { SELF_KW } else { IDENT };
            let captured = Token { kind, text: self.ast.add_text(name), ..self.literal };
            self.args.push(Argument { name: Some(name.to_owned()), expr: vec![captured] });
            self.args.len() - 1
        })
    }

    fn error(&self, message: String) -> Box<Diagnostic> {
        Diagnostic::error(self.literal.span, message).into()
    }

    fn write(self, span: Span, template: &str) -> Vec<Token> {
        let Self { ast, args, uses, .. } = self;
        let mut quote = Quote::new(ast, span);
        if args.is_empty() {
            return quote.text("$macro_support::format_str(").string(template).text(")").finish();
        }
        let arg_span =
            |index: usize| args[index].expr.unwrapped().first().map_or(span, |token| token.span);
        // Each argument is evaluated once and in order, however the template uses them.
        let in_order = uses.iter().map(|&(index, _)| index).eq(0..args.len());
        if !in_order {
            quote.text("match (");
            for arg in &args {
                quote.text("&").expr(&arg.expr).text(",");
            }
            quote.text(") { args =>");
        }
        quote.text("$macro_support::format_args(").string(template).text(", [");
        for (index, check) in uses {
            quote.span = arg_span(index);
            match in_order {
                true => quote
                    .text(&format!("$macro_support::{check}(&"))
                    .expr(&args[index].expr)
                    .text("),"),
                false => quote.text(&format!("$macro_support::{check}(args.{index}),")),
            };
        }
        quote.span = span;
        quote.text(if in_order { "])" } else { "]) }" }).finish()
    }
}
