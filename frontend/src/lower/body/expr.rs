//! Expressions, blocks and statements.

use lazuli_hir::body::*;
use lazuli_ir::{FnId, ParamKind};
use lazuli_ir::{Name, Scalar, Span, Ty, with_stack};
use lazuli_syntax::SyntaxKind::{self, *};
use lazuli_syntax::{Expected, Literal as Token, Node};

use super::scopes::FrameKind;
use crate::lower::cx::Cx;
use crate::lower::tree::Parts;

impl<'a> Cx<'_, 'a> {
    pub(super) fn expr(&mut self, node: Node<'a>) -> ExprId {
        let kind =
            with_stack(|| self.expr_kind(node.peeled())).unwrap_or(ExprKind::Error(Vec::new()));
        self.add_expr(kind, node.span())
    }

    /// An expression that a syntax error may have lost.
    pub(super) fn opt_expr(&mut self, node: Option<Node<'a>>) -> ExprId {
        match node {
            Some(node) => self.expr(node),
            None => self.add_expr(ExprKind::Error(Vec::new()), Span::NONE),
        }
    }

    fn exprs(&mut self, nodes: impl Iterator<Item = Node<'a>>) -> Vec<ExprId> {
        nodes.map(|node| self.expr(node)).collect()
    }

    /// The first operand of an expression.
    pub(super) fn operand(&mut self, node: Node<'a>) -> ExprId {
        self.opt_expr(node.first_child())
    }

    /// A call, with any const arguments that are written among the values moved to its path.
    fn call(&mut self, node: Node<'a>) -> ExprKind {
        let (callee, mut args) = (self.operand(node), Vec::from_iter(node.list(ARG_LIST)));
        if let ExprKind::Path(Path::Item(def, _)) = self.body.exprs[callee].kind
            && let positions @ [.., last] = &self.lower.item(def).legacy_const_args.clone()[..]
            && *last < args.len()
            && args.len() == self.program[FnId(def)].inputs.len() + positions.len()
        {
            let types = self.program.params(def).filter_map(|param| match param.kind {
                ParamKind::Const(ty) => Some(ty),
                _ => None,
            });
            let lower =
                |(taken, (at, ty))| self.const_in_type(args.remove(at - taken), ty, false).term();
            let consts = positions.iter().zip(types).enumerate().map(lower).collect();
            self.body.exprs[callee].kind = ExprKind::Path(Path::Item(def, consts));
        }
        ExprKind::Call { callee, args: self.exprs(args.into_iter()) }
    }

    /// `None` after an error.
    fn expr_kind(&mut self, node: Node<'a>) -> Option<ExprKind> {
        Some(match node.kind() {
            LITERAL => ExprKind::Literal(self.literal(node)?),
            PATH_EXPR | PATH_TYPE | PATH_PAT => self.path_expr(node.child(PATH)?),
            CALL_EXPR => self.call(node),
            METHOD_CALL_EXPR => {
                let (receiver, method) = (self.operand(node), Box::new(self.segment(node)));
                ExprKind::MethodCall { receiver, method, args: self.exprs(node.list(ARG_LIST)) }
            }
            FIELD_EXPR => ExprKind::Field {
                base: self.operand(node),
                name: node.ident().into(),
                name_span: node.ident_span(),
            },
            INDEX_EXPR => ExprKind::Index {
                base: self.operand(node),
                index: self.opt_expr(node.children().nth(1)),
            },
            PREFIX_EXPR if node.has(STAR) => ExprKind::Deref(self.operand(node)),
            PREFIX_EXPR => ExprKind::Unary(
                if node.has(MINUS) { UnaryOp::Neg } else { UnaryOp::Not },
                self.operand(node),
            ),
            BIN_EXPR => self.binary(node)?,
            REF_EXPR if node.has(RAW_KW) => {
                ExprKind::RawBorrow(node.mutability(), self.operand(node))
            }
            REF_EXPR => ExprKind::Borrow(node.mutability(), self.operand(node)),
            CAST_EXPR => ExprKind::Cast(self.operand(node), self.written_ty(node.after(AS_KW)?)),
            TUPLE_EXPR => ExprKind::Tuple(self.exprs(node.children())),
            ARRAY_EXPR => match node.after(SEMICOLON) {
                Some(count) => {
                    ExprKind::Repeat(self.operand(node), self.const_in_type(count, Ty::USIZE, true))
                }
                None => ExprKind::Array(self.exprs(node.children())),
            },
            RECORD_EXPR => self.struct_expr(node)?,
            BLOCK_EXPR => self.block_expr(node),
            IF_EXPR => self.if_expr(node),
            LET_EXPR => {
                let value = self.opt_expr(node.after(EQ));
                ExprKind::Let(self.declaring_pat(node.first_child()), value)
            }
            MATCH_EXPR => self.match_expr(node),
            LOOP_EXPR => self.loop_expr(node),
            WHILE_EXPR => self.while_loop(node),
            FOR_EXPR => self.for_loop(node),
            BREAK_EXPR | CONTINUE_EXPR => self.jump(node),
            RETURN_EXPR => ExprKind::Return(node.first_child().map(|value| self.expr(value))),
            CLOSURE_EXPR => self.closure(node),
            AWAIT_EXPR => self.await_expr(node),
            TRY_EXPR => self.try_expr(node),
            RANGE_EXPR => self.range(node)?,
            UNDERSCORE_EXPR => {
                self.reject(
                    node.span(),
                    "in expressions, `_` can only be used on the left-hand side of an assignment",
                );
                return None;
            }
            YIELD_EXPR => ExprKind::Unsupported("`yield`".into()),
            BECOME_EXPR => ExprKind::Unsupported("`become`".into()),
            YEET_EXPR => ExprKind::Unsupported("`do yeet`".into()),
            ASM_EXPR | OFFSET_OF_EXPR | FORMAT_ARGS_EXPR | INCLUDE_BYTES_EXPR => {
                ExprKind::Unsupported("a built-in macro".into())
            }
            _ => return None,
        })
    }

    fn literal(&mut self, node: Node<'a>) -> Option<Literal> {
        let Some(token) = node.literal() else {
            self.reject(node.span(), "this literal is malformed or too large");
            return None;
        };
        let mut suffix = |suffix: &str, fits: fn(Scalar) -> bool| match Scalar::from_name(suffix)
            .filter(|&scalar| fits(scalar))
        {
            None if !suffix.is_empty() => {
                self.reject(node.span(), format!("invalid suffix `{suffix}` for number literal"));
                None
            }
            scalar => Some(scalar),
        };
        Some(match token {
            Token::Bool(value) => Literal::Bool(value),
            Token::Char(value) => Literal::Char(value),
            Token::Byte(value) => Literal::Int(value.into(), Some(Scalar::U8)),
            Token::Int(value, written) => Literal::Int(value, suffix(written, Scalar::is_integer)?),
            Token::Float(digits, written) => {
                Literal::Float(digits.into(), suffix(written, Scalar::is_float)?)
            }
            Token::Str(value) => Literal::Str(value.into()),
            Token::ByteStr(value) => Literal::ByteStr(value.into()),
            Token::CStr => Literal::CStr(Box::default()),
        })
    }

    fn binary(&mut self, node: Node<'a>) -> Option<ExprKind> {
        let mut parts = node.elements();
        let (left, operator, right) = (parts.next()?, parts.next()?, parts.next());
        if operator.kind() == EQ {
            return Some(self.assignment(left, right));
        }
        let (left, right, op_span) = (self.expr(left), self.opt_expr(right), operator.span());
        Some(match (operator.kind(), binary_op(operator.kind())) {
            (AMP2, _) => ExprKind::Logical { op: LogicalOp::And, left, right },
            (PIPE2, _) => ExprKind::Logical { op: LogicalOp::Or, left, right },
            (_, Some((op, false))) => ExprKind::Binary { op, op_span, left, right },
            (_, Some((op, true))) => ExprKind::AssignOp { op, op_span, place: left, value: right },
            (_, None) => return None,
        })
    }

    fn struct_expr(&mut self, node: Node<'a>) -> Option<ExprKind> {
        let (path, list) = (node.child(PATH)?, node.child(RECORD_EXPR_FIELD_LIST)?);
        let (path, path_span) = (self.path(path, Expected::Struct), path.span());
        let fields = list
            .children_of(RECORD_EXPR_FIELD)
            .map(|field| named(field, self.opt_expr(field.children().last())));
        let (fields, base) = (fields.collect(), list.after(DOT2).map(|base| self.expr(base)));
        if let Some(dots) = list.token(DOT2).filter(|_| base.is_none()) {
            if self.lower.has_feature("default_field_values") {
                return Some(ExprKind::Unsupported("default field values".into()));
            }
            self.error(dots.span(), "E0797", "base expression required after `..`");
            return None;
        }
        Some(ExprKind::Struct(Box::new(StructExpr { path, path_span, fields, base })))
    }

    fn block_expr(&mut self, node: Node<'a>) -> ExprKind {
        let plain = |cx: &mut Self| {
            let block = cx.block(node);
            cx.add_expr(ExprKind::Block(Box::new(block)), node.span())
        };
        match node.elements().next().map(Node::kind) {
            _ if node.has(GEN_KW) => ExprKind::Unsupported("`gen` blocks".into()),
            Some(TRY_BLOCK_MODIFIER) => ExprKind::Unsupported("`try` blocks".into()),
            Some(ASYNC_KW) => self.async_block(node.span(), node.has(MOVE_KW), plain),
            Some(CONST_KW) => {
                ExprKind::ConstBlock(self.in_frame(FrameKind::Const, None, |cx, _| plain(cx)))
            }
            Some(LABEL) => self.in_frame(FrameKind::Block, Some(node), |cx, label| {
                ExprKind::Block(Box::new(Block { label: Some(label), ..cx.block(node) }))
            }),
            _ => ExprKind::Block(Box::new(self.block(node))),
        }
    }

    fn block(&mut self, node: Node<'a>) -> Block {
        let mut block = Block { is_unsafe: node.has(UNSAFE_KW), ..Block::default() };
        let Some(list) = node.child(STMT_LIST) else { return block };
        let (outer, mark, depth) = (self.scope, self.scopes.mark(), self.scopes.blocks.len());
        if let Some(scope) = list.scope() {
            self.scope = scope;
            self.scopes.blocks.push((scope, mark));
        }
        for part in list.children().filter(|part| !is_item(part.kind())) {
            block.stmts.extend(block.tail.take().map(Stmt::Expr));
            match part.kind() {
                LET_STMT => block.stmts.push(self.let_stmt(part)),
                EXPR_STMT if part.has(SEMICOLON) => {
                    block.stmts.push(Stmt::Semi(self.operand(part)))
                }
                EXPR_STMT => block.stmts.push(Stmt::Expr(self.operand(part))),
                _ => block.tail = Some(self.expr(part)),
            }
        }
        self.scope = outer;
        self.scopes.blocks.truncate(depth);
        self.scopes.leave(mark);
        block
    }

    fn let_stmt(&mut self, node: Node<'a>) -> Stmt {
        let ty = node
            .after(COLON)
            .map(|ty| self.in_place("the type of variable bindings", |cx| cx.written_ty(ty)));
        let init = node.after(EQ).map(|init| self.expr(init));
        let otherwise = node.child(LET_ELSE).map(|otherwise| self.operand(otherwise));
        let is_super = node.has(SUPER_KW);
        Stmt::Let { pat: self.declaring_pat(node.first_child()), ty, init, otherwise, is_super }
    }
}

/// A field of a struct expression or pattern, which may be named by its value alone.
pub(super) fn named<T>(field: Node<'_>, value: T) -> Named<T> {
    let mut firsts = std::iter::successors(Some(field), |node| node.first_child());
    let name = firsts.find(|node| matches!(node.kind(), NAME | NAME_REF)).unwrap_or(field);
    Named { name: Name::new(name.text()), name_span: name.span(), value }
}

fn is_item(kind: SyntaxKind) -> bool {
    matches!(kind, FN | STRUCT | ENUM | UNION | TRAIT | IMPL | TYPE_ALIAS | CONST | STATIC | MODULE)
        || matches!(kind, USE | EXTERN_CRATE | EXTERN_BLOCK | MACRO_RULES | MACRO_DEF)
}

/// The operation of a token, and whether it also assigns.
fn binary_op(token: SyntaxKind) -> Option<(BinaryOp, bool)> {
    let op = match token {
        PLUS | PLUSEQ => BinaryOp::Add,
        MINUS | MINUSEQ => BinaryOp::Sub,
        STAR | STAREQ => BinaryOp::Mul,
        SLASH | SLASHEQ => BinaryOp::Div,
        PERCENT | PERCENTEQ => BinaryOp::Rem,
        AMP | AMPEQ => BinaryOp::BitAnd,
        PIPE | PIPEEQ => BinaryOp::BitOr,
        CARET | CARETEQ => BinaryOp::BitXor,
        SHL | SHLEQ => BinaryOp::Shl,
        SHR | SHREQ => BinaryOp::Shr,
        EQ2 => BinaryOp::Eq,
        NEQ => BinaryOp::Ne,
        L_ANGLE => BinaryOp::Lt,
        LTEQ => BinaryOp::Le,
        R_ANGLE => BinaryOp::Gt,
        GTEQ => BinaryOp::Ge,
        _ => return None,
    };
    Some((op, !op.is_comparison() && token.text().ends_with('=')))
}
