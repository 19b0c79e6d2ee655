//! Consts in types. Literals, named consts and operators become terms that the solver evaluates;
//! any other expression becomes an anonymous const with a body.

use lazuli_hir::{Diagnostic, ItemKind, Written, inherent_key};
use lazuli_ir::*;
use lazuli_syntax::SyntaxKind::{self, *};
use lazuli_syntax::{Expected, Literal, Node};

use super::args::Omitted;
use super::assoc::Wanted;
use super::generic_consts::overly_complex;
use super::path::{Root, TypePath};
use crate::lower::cx::{Cx, Elision};
use crate::lower::lowerer::AnonConst;
use crate::lower::tree::Parts;

impl<'a> Cx<'_, 'a> {
    /// The const that a `CONST_ARG`, or a `TYPE_ARG` that names a value, stands for.
    pub(in crate::lower) fn const_arg(&mut self, arg: Option<Node<'a>>, expected: Ty) -> Const {
        let Some(value) = arg.and_then(Node::first_child) else { return Const::ERROR };
        let term = self.const_in_type(value, expected, false);
        if self.program.head(term).is_untried() {
            self.record(term.term(), value);
        }
        term
    }

    /// A const of the expected type. The count of `[x; N]` may mention parameters if its value
    /// does not depend on them.
    pub(in crate::lower) fn const_in_type(
        &mut self,
        value: Node<'a>,
        expected: Ty,
        is_count: bool,
    ) -> Const {
        let bare = sole_expr(value).unwrap_or(value).peeled();
        if matches!(bare.kind(), INFER_TYPE | UNDERSCORE_EXPR) {
            return self.placeholder(Sort::Const, value.span()).as_const();
        }
        if let Some(param) = bare
            .bare_name()
            .filter(|name| !self.scopes.has_local(name))
            .and_then(|name| self.const_param(name))
        {
            return param;
        }
        let Some(is_generic) = self.check_names(value, is_count) else { return Const::ERROR };
        if is_generic
            && !is_count
            && let Some(part) = overly_complex(value)
        {
            let error = Diagnostic::error(value.span(), "overly complex generic constant");
            self.report(
                error
                    .secondary(part.span(), "this is not supported")
                    .help("move it into a `const fn`"),
            );
            return Const::ERROR;
        }
        let errors = self.diagnostics.len();
        match self
            .at(|it| it.elision = Elision::To(Region::STATIC), |cx| cx.const_expr(value, expected))
        {
            _ if self.diagnostics.len() > errors || expected == Ty::ERROR => Const::ERROR,
            Some(term) if !is_generic || self.lower.has_feature("generic_const_exprs") => term,
            Some(_) => {
                self.reject(value.span(), "constant expression depends on a generic parameter");
                Const::ERROR
            }
            None if is_generic && !is_count => {
                self.report(Diagnostic::undecided(
                    value.span(),
                    "this generic const expression is not supported",
                ));
                Const::ERROR
            }
            None => self.anon_const(value, expected, is_generic, None),
        }
    }

    /// Declares the const with this body, once.
    pub(in crate::lower) fn anon_const(
        &mut self,
        value: Node<'a>,
        ty: Ty,
        is_generic: bool,
        term: Option<Const>,
    ) -> Const {
        if let Some(known) = self.lower.terms.get(&value) {
            return known.as_const();
        }
        let (owner, span) = (self.generics.owner, value.span());
        let def = self.lower.add_unwritten(ItemKind::AnonConst, owner);
        let alias = AliasDecl {
            kind: AliasKind::Free,
            const_ty: Some(ty),
            bounds: Vec::new(),
            value: term.map(Const::term),
        };
        let parent = is_generic.then_some(owner);
        self.program.define(def, self.lower.child_decl("", span, parent, DeclKind::Alias(alias)));
        self.lower
            .facts
            .written
            .insert(def, Written { whole: span, value: span, ..Written::default() });
        self.lower.anon_consts.push_back(AnonConst {
            def,
            value,
            generics: self.generics.clone(),
            scope: self.scope,
        });
        let args = parent.map(|parent| self.program.identity_args(parent)).unwrap_or_default();
        let term = self.program.mk_const_alias(AliasId(def), &args);
        self.lower.terms.insert(value, term.term());
        term
    }

    /// Whether an expression mentions generic parameters. `None` if it may not, or mentions a variable.
    pub(in crate::lower) fn check_names(
        &mut self,
        value: Node<'a>,
        is_count: bool,
    ) -> Option<bool> {
        let (mut names, mut bindings, mut values) = (Vec::new(), Vec::new(), Vec::new());
        value.walk(&mut |node| {
            match node.kind() {
                PATH if !node.has(PATH) => {
                    names.extend(node.first_child().and_then(|it| it.elements().next()))
                }
                PATH_EXPR if node.bare_name().is_some() => values.push(node.span()),
                LIFETIME => names.push(node),
                IDENT_PAT => bindings.extend(node.name()),
                _ => {}
            }
            node.def().is_none()
        });
        let (errors, mut is_generic) = (self.diagnostics.len(), false);
        let allows_generics = is_count || self.lower.has_feature("generic_const_exprs");
        for name in names.into_iter().filter(|name| {
            matches!(name.kind(), NAME_REF | LIFETIME) && !bindings.contains(&name.text())
        }) {
            let (text, span) = (name.text(), name.span());
            if self.scopes.has_local(text)
                && self
                    .lower
                    .krate
                    .lookup(self.scope, text, lazuli_syntax::Namespace::Type)
                    .is_none()
            {
                self.error(span, "E0435", "attempt to use a non-constant value in a constant");
            } else if values.contains(&span) && self.const_param(text).is_none() {
                // A type parameter of this name is in another namespace.
            } else if self.param_named(text).is_some() {
                is_generic = true;
                if !allows_generics {
                    let error = Diagnostic::error(
                        span,
                        "generic parameters may not be used in const operations",
                    );
                    self.report(error.help(
                        "add `#![feature(generic_const_exprs)]` to allow generic const expressions",
                    ));
                }
            } else if text == "Self" && self.has_generic_self(span) {
                is_generic = true;
                if !allows_generics {
                    self.reject(
                        span,
                        "generic `Self` types are currently not permitted in anonymous constants",
                    );
                }
            }
        }
        (self.diagnostics.len() == errors).then_some(is_generic)
    }

    fn has_generic_self(&mut self, at: Span) -> bool {
        let Some(outermost) =
            self.generics.levels().last().filter(|it| it.count() > 0).map(|it| it.owner)
        else {
            return false;
        };
        let has_self = matches!(
            self.lower.kind(outermost),
            Some(ItemKind::Impl | ItemKind::Struct | ItemKind::Enum | ItemKind::Union)
        );
        has_self && self.program.has(self.self_ty(outermost, at), Flags::PARAM)
    }

    /// The term for a body that is also lowered as such, and has its errors reported then.
    pub(in crate::lower) fn try_const_expr(&mut self, node: Node<'a>, ty: Ty) -> Option<Const> {
        self.quietly(|cx| {
            let errors = cx.diagnostics.len();
            let term =
                cx.at(|it| it.elision = Elision::To(Region::STATIC), |cx| cx.const_expr(node, ty));
            term.filter(|_| cx.diagnostics.len() == errors)
        })
    }

    /// A const argument whose parameter is not known. A plain integer gets the type `!`.
    pub(in crate::lower) fn untyped_const(&mut self, value: Node<'a>) -> Const {
        let bare = sole_expr(value).unwrap_or(value).peeled();
        let is_negated = bare.kind() == PREFIX_EXPR && bare.has(MINUS);
        let literal = if is_negated { bare.first_child() } else { Some(bare) }
            .filter(|it| it.kind() == LITERAL);
        if let Some(Literal::Int(bits, "")) = literal.and_then(Node::literal) {
            return self
                .program
                .mk_value(if is_negated { bits.wrapping_neg() } else { bits }, Ty::NEVER);
        }
        let found = self.quietly(|cx| cx.typed_const(value, Some(Ty::USIZE)));
        self.const_in_type(value, found.map_or(Ty::USIZE, |(_, ty)| ty), false)
    }

    /// The term for an expression, if it has one and is of type `ty`.
    pub(super) fn const_expr(&mut self, node: Node<'a>, ty: Ty) -> Option<Const> {
        let (term, found) = self.typed_const(node, Some(ty))?;
        (found == ty).then_some(term)
    }

    /// The term for an expression and its type. An unsuffixed integer takes the type `hint`.
    fn typed_const(&mut self, node: Node<'a>, hint: Option<Ty>) -> Option<(Const, Ty)> {
        with_stack(|| match node.kind() {
            PAREN_EXPR => self.typed_const(node.first_child()?, hint),
            BLOCK_EXPR => self.typed_const(sole_expr(node)?, hint),
            LITERAL => self.literal_const(node, hint, false),
            PATH_EXPR | PATH_TYPE => self.named_const(node.child(PATH)?),
            CALL_EXPR => self.call_const(node),
            PREFIX_EXPR => self.unary_const(node, hint),
            BIN_EXPR => self.binary_const(node, hint),
            CAST_EXPR => {
                let (operand, target) = (node.first_child()?, self.opt_ty(node.ty()));
                let is_literal = operand.peeled().kind() == LITERAL;
                let (operand, from) =
                    self.typed_const(operand, Some(if is_literal { target } else { Ty::I32 }))?;
                self.scalar(from).filter(|from| !from.is_float())?;
                self.scalar(target)
                    .filter(|to| to.is_integer() || (*to == Scalar::Char && from == Ty::U8))?;
                Some((self.program.mk_expr(Op::Cast, &[operand.term(), target.term()]), target))
            }
            IF_EXPR => {
                let [condition, then, otherwise] = node.children().collect::<Vec<_>>()[..] else {
                    return None;
                };
                let condition = self.const_expr(condition, Ty::BOOL)?;
                let (then, otherwise, ty) = self.const_pair(then, otherwise, hint)?;
                Some((
                    self.program.mk_expr(Op::If, &[condition, then, otherwise].map(Const::term)),
                    ty,
                ))
            }
            _ => None,
        })
    }

    pub(super) fn scalar(&self, ty: Ty) -> Option<Scalar> {
        match self.program.head(ty) {
            Head::Scalar(scalar) => Some(scalar),
            _ => None,
        }
    }

    fn literal_const(
        &mut self,
        node: Node<'a>,
        hint: Option<Ty>,
        is_negated: bool,
    ) -> Option<(Const, Ty)> {
        let (bits, ty) = match node.literal()? {
            Literal::Int(value, suffix) => {
                let scalar =
                    if suffix.is_empty() { self.scalar(hint?) } else { Scalar::from_name(suffix) };
                let scalar = scalar
                    .filter(|scalar| scalar.is_signed() || (scalar.is_integer() && !is_negated))?;
                // A literal that is out of range wraps; that is only a lint.
                let unused = 128 - scalar.bits(self.program.pointer_bits);
                let high = (if is_negated { value.wrapping_neg() } else { value }) << unused;
                (
                    if scalar.is_signed() {
                        (high as i128 >> unused) as u128
                    } else {
                        high >> unused
                    },
                    Ty::scalar(scalar),
                )
            }
            _ if is_negated => return None,
            Literal::Bool(value) => (value.into(), Ty::BOOL),
            Literal::Char(value) => (value.into(), Ty::CHAR),
            Literal::Byte(value) => (value.into(), Ty::U8),
            _ => return None,
        };
        Some((self.program.mk_value(bits, ty), ty))
    }

    fn unary_const(&mut self, node: Node<'a>, hint: Option<Ty>) -> Option<(Const, Ty)> {
        let (operand, is_negation) = (node.first_child()?, node.has(MINUS));
        if is_negation && operand.peeled().kind() == LITERAL {
            return self.literal_const(operand.peeled(), hint, true);
        }
        let (operand, ty) = self.typed_const(operand, hint)?;
        let op = match self.scalar(ty)? {
            scalar if is_negation && scalar.is_signed() => Op::Neg,
            scalar if node.has(BANG) && (scalar.is_integer() || scalar == Scalar::Bool) => Op::Not,
            _ => return None,
        };
        Some((self.program.mk_expr(op, &[operand.term()]), ty))
    }

    fn binary_const(&mut self, node: Node<'a>, hint: Option<Ty>) -> Option<(Const, Ty)> {
        let program = self.program;
        let [left, operator, right] = node.elements().collect::<Vec<_>>()[..] else { return None };
        if let kind @ (AMP2 | PIPE2) = operator.kind() {
            let (left, right) =
                (self.const_expr(left, Ty::BOOL)?, self.const_expr(right, Ty::BOOL)?);
            let decided = program.mk_value((kind == PIPE2).into(), Ty::BOOL);
            let operands =
                if kind == AMP2 { [left, right, decided] } else { [left, decided, right] };
            return Some((program.mk_expr(Op::If, &operands.map(Const::term)), Ty::BOOL));
        }
        let op = operation(operator.kind())?;
        let is_comparison = matches!(op, Op::Eq | Op::Ne | Op::Lt | Op::Le | Op::Gt | Op::Ge);
        let (left, right, ty) = match op {
            Op::Shl | Op::Shr => {
                let ((left, ty), (right, amount)) =
                    (self.typed_const(left, hint)?, self.typed_const(right, Some(Ty::I32))?);
                self.scalar(amount).filter(|amount| amount.is_integer())?;
                (left, right, ty)
            }
            _ if is_comparison => self.const_pair(left, right, Some(Ty::I32))?,
            _ => self.const_pair(left, right, hint)?,
        };
        let scalar = self.scalar(ty).filter(|scalar| !scalar.is_float())?;
        let is_logical =
            scalar == Scalar::Bool && matches!(op, Op::BitAnd | Op::BitOr | Op::BitXor);
        let term = program.mk_expr(op, &[left.term(), right.term()]);
        (scalar.is_integer() || is_comparison || is_logical)
            .then_some((term, if is_comparison { Ty::BOOL } else { ty }))
    }

    /// Two expressions of one type, which either may decide.
    fn const_pair(
        &mut self,
        left: Node<'a>,
        right: Node<'a>,
        hint: Option<Ty>,
    ) -> Option<(Const, Const, Ty)> {
        if is_untyped(left) && !is_untyped(right) {
            let (right, ty) = self.typed_const(right, hint)?;
            return Some((self.const_expr(left, ty)?, right, ty));
        }
        let (left, ty) = self.typed_const(left, hint)?;
        Some((left, self.const_expr(right, ty)?, ty))
    }

    fn named_const(&mut self, path: Node<'a>) -> Option<(Const, Ty)> {
        let (program, path) = (self.program, self.resolve(path, Expected::Value));
        let (&last, span) = (path.segments.last()?, path.node.span());
        let (def, args) = match (path.root, path.segments.len() - path.consumed) {
            (Root::Error, _) => return Some((Const::ERROR, Ty::ERROR)),
            (Root::Param(param), 0) => {
                let Head::Param(Sort::Const, index) = program.head(param) else { return None };
                let level =
                    self.generics.levels().find(|level| level.first <= index.index())?.clone();
                return Some((
                    param.as_const(),
                    self.lower.const_param_type(&level, index.index() - level.first, span),
                ));
            }
            (Root::Item(ItemKind::Const, def), 0) => (def, Terms::new()),
            (_, 0) | (Root::Item(ItemKind::Trait, _), _) => return None,
            (Root::Anchor(anchor), 1) if anchor.has(AS_KW) => {
                let kinds = [ItemKind::AssocConst, ItemKind::AssocFn];
                let (trait_ref, item) = self.qualified(anchor, last, &kinds, Omitted::Defaults)?;
                (item, program.args(trait_ref).into())
            }
            _ => self.relative_const(&path)?,
        };
        let is_const = matches!(self.lower.item(def).kind, ItemKind::Const | ItemKind::AssocConst);
        if !is_const || last.has(GENERIC_ARG_LIST) || self.lower.generics(def).count() != args.len()
        {
            return None;
        }
        let ty = program.instantiate(self.lower.const_type(def, span), &args);
        Some((program.mk_const_alias(AliasId(def), &args), ty))
    }

    /// `Type::NAME`, where that takes no inference.
    fn relative_const(&mut self, path: &TypePath<'a>) -> Option<(DefId, Terms)> {
        let (program, span, len) = (self.program, path.node.span(), path.segments.len() - 1);
        let name = path.segments[len].ident();
        let errors = self.diagnostics.len();
        let ty = self.prefix_ty(path, len, Omitted::Defaults);
        if self.diagnostics.drain(errors..).count() > 0 {
            return None;
        }
        let inherent = self.inherent_consts(ty, name, span);
        if !inherent.is_empty() {
            let [(owner, item)] = inherent[..] else { return None };
            return Some((item, self.impl_args(owner, ty, span)?));
        }
        let qualifier = self.qualifier(path).filter(|root| {
            len == path.consumed && !matches!(*root, Root::SelfTy(def) if !self.is_trait_impl(def))
        });
        if let Some(qualifier) = qualifier
            && let [(bound, item)] = self
                .candidates_of(qualifier, Wanted { name, kind: ItemKind::AssocConst, span })?[..]
        {
            return (program.head(bound) != Head::ForAll)
                .then(|| (item, program.args(bound).into()));
        }
        let traits = self.traits_with_item(name);
        let [only] = traits[..] else { return None };
        Some((self.lower.member(only, name, ItemKind::AssocConst)?, Terms::from([ty.term()])))
    }

    /// The inherent impls for types like `ty` that have a const of this name, each with that const.
    fn inherent_consts(&mut self, ty: Ty, name: &str, at: Span) -> Vec<(DefId, DefId)> {
        let program = self.program;
        let Some(key) = inherent_key(program, ty) else { return Vec::new() };
        let mut impls: Vec<DefId> =
            self.lower.facts.inherent_impls(key).into_iter().map(|id| id.0).collect();
        impls.extend(
            self.lower
                .index
                .inherent_impls
                .get(&key)
                .filter(|_| self.is_goal())
                .into_iter()
                .flatten()
                .map(|id| id.0),
        );
        for local in self.lower.impl_consts.get(name).cloned().unwrap_or_default() {
            if !self.is_trait_impl(local)
                && inherent_key(program, self.lower.impl_self_ty(local, at)) == Some(key)
            {
                impls.push(local);
            }
        }
        impls
            .into_iter()
            .filter_map(|owner| {
                Some((owner, self.lower.member(owner, name, ItemKind::AssocConst)?))
            })
            .collect()
    }

    /// The arguments that make an impl's self type `ty`, if they can be read off its own.
    fn impl_args(&mut self, owner: DefId, ty: Ty, at: Span) -> Option<Terms> {
        let (program, self_ty) = (self.program, self.lower.impl_self_ty(owner, at));
        let pairs = || program.args(self_ty).iter().zip(program.args(ty));
        let params = self.lower.generics(owner).identity(program);
        let args: Terms = params
            .iter()
            .map(|param| pairs().find(|(own, _)| *own == param).map(|(_, &arg)| arg))
            .collect::<Option<_>>()?;
        (program.instantiate(self_ty, &args) == ty).then_some(args)
    }
}

/// The expression in a block that has nothing else.
pub(super) fn sole_expr(block: Node<'_>) -> Option<Node<'_>> {
    let mut parts = block
        .child(STMT_LIST)
        .filter(|_| block.kind() == BLOCK_EXPR && !block.has(ASYNC_KW))?
        .children();
    parts.next().filter(|only| {
        parts.next().is_none()
            && !matches!(only.kind(), EXPR_STMT | LET_STMT)
            && only.def().is_none()
    })
}

/// Whether an expression is made of unsuffixed integers, so that its context decides its type.
fn is_untyped(node: Node<'_>) -> bool {
    match node.kind() {
        LITERAL => matches!(node.literal(), Some(Literal::Int(_, ""))),
        PAREN_EXPR | PREFIX_EXPR | BIN_EXPR | BLOCK_EXPR | STMT_LIST => {
            // The right operand is the shallower one in a long chain, so it is asked first.
            let parts: Vec<_> = node.children().collect();
            with_stack(|| parts.into_iter().rev().all(is_untyped))
        }
        _ => false,
    }
}

fn operation(token: SyntaxKind) -> Option<Op> {
    Some(match token {
        PLUS => Op::Add,
        MINUS => Op::Sub,
        STAR => Op::Mul,
        SLASH => Op::Div,
        PERCENT => Op::Rem,
        AMP => Op::BitAnd,
        PIPE => Op::BitOr,
        CARET => Op::BitXor,
        SHL => Op::Shl,
        SHR => Op::Shr,
        EQ2 => Op::Eq,
        NEQ => Op::Ne,
        L_ANGLE => Op::Lt,
        LTEQ => Op::Le,
        R_ANGLE => Op::Gt,
        GTEQ => Op::Ge,
        _ => return None,
    })
}
