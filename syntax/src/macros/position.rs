//! The positions that a macro can be called in.

use lazuli_hir::Diagnostic;
use ra_ap_parser::SyntaxKind::SEMICOLON;
use ra_ap_parser::TopEntryPoint;

use super::expander::Call;
use crate::Result;
use crate::parse::parse;
use crate::tree::{Ast, NodeId, Token};

/// What a macro call must expand to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Position {
    Items,
    Statements,
    Expr,
    Type,
    Pattern,
}

impl Position {
    /// Parses the expansion of a call that stands for one expression, type or pattern.
    pub fn parse_single(
        self,
        ast: &mut Ast,
        mut tokens: Vec<Token>,
        call: &Call,
    ) -> Result<NodeId> {
        let entry = match self {
            Position::Type => TopEntryPoint::Type,
            Position::Pattern => TopEntryPoint::Pattern,
            _ => TopEntryPoint::Expr,
        };
        // rustc only warns of a semicolon after the expression.
        tokens.pop_if(|last| self == Position::Expr && last.kind == SEMICOLON);
        if tokens.is_empty() {
            return Err(Diagnostic::error(
                call.span,
                format!("`{}!` expands to nothing here", call.path.text()),
            )
            .into());
        }
        parse(ast, tokens, entry)?.complete()
    }
}
