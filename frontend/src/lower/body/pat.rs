//! Patterns, and the variables that they declare.

use lazuli_hir::Diagnostic;
use lazuli_hir::body::*;
use lazuli_hir::{Edition, ItemKind};
use lazuli_ir::{AdtId, Mutability, Shape, Span, with_stack};
use lazuli_syntax::SyntaxKind::*;
use lazuli_syntax::{Expected, Namespace, Node, Res};

use super::expr::named;
use crate::lower::cx::Cx;
use crate::lower::tree::Parts;

/// The variables of one pattern, or of one list of parameters.
#[derive(Default)]
struct Bindings<'a> {
    all: Vec<(Node<'a>, LocalId)>,
    /// Those bound so far, but not by other alternatives of an enclosing or-pattern.
    bound: Vec<LocalId>,
    /// How many of `bound` belong to earlier parameters.
    earlier: usize,
}

impl<'a> Cx<'_, 'a> {
    /// Lowers a pattern, and brings its variables into scope.
    pub(super) fn declaring_pat(&mut self, node: Option<Node<'a>>) -> PatId {
        self.declaring(|cx, bindings| cx.opt_pat(node, bindings))
    }

    /// Lowers the parameters of a function or closure, and brings their variables into scope.
    pub(super) fn params(&mut self, owner: Node<'a>) -> Vec<Param> {
        let params = owner.list(PARAM_LIST).filter(|param| !param.has(DOT3));
        let rest = owner.list(PARAM_LIST).find(|param| param.has(DOT3));
        self.declaring(|cx, bindings| {
            let params = params.map(|param| cx.param_pat(param, bindings)).collect();
            if let Some(rest) = rest {
                cx.report(Diagnostic::undecided(rest.span(), "a C-variadic body is not supported"));
                cx.param_pat(rest, bindings);
            }
            params
        })
    }

    fn declaring<T>(&mut self, f: impl FnOnce(&mut Self, &mut Bindings<'a>) -> T) -> T {
        let mut bindings = Bindings::default();
        let result = f(self, &mut bindings);
        bindings.all.into_iter().for_each(|(name, local)| self.scopes.declare(name, local));
        result
    }

    fn param_pat(&mut self, param: Node<'a>, bindings: &mut Bindings<'a>) -> Param {
        bindings.earlier = bindings.bound.len();
        let ty_span = param.ty().map_or(Span::NONE, Node::span);
        let Some(receiver) = param.child(NAME) else {
            return Param { pat: self.opt_pat(param.first_child(), bindings), ty_span };
        };
        let (span, mutability) =
            (param.span(), if param.has(AMP) { Mutability::Not } else { param.mutability() });
        let local = self.bind_name(receiver, mutability, span, bindings);
        Param {
            pat: self.add_pat(PatKind::Binding { local, by_ref: None, sub: None }, span),
            ty_span: ty_span.or(span),
        }
    }

    fn opt_pat(&mut self, node: Option<Node<'a>>, bindings: &mut Bindings<'a>) -> PatId {
        match node {
            Some(node) => self.pat(node, bindings),
            None => self.add_pat(PatKind::Error(Vec::new()), Span::NONE),
        }
    }

    fn pat(&mut self, node: Node<'a>, bindings: &mut Bindings<'a>) -> PatId {
        let node = node.peeled();
        let kind = with_stack(|| self.pat_kind(node, bindings));
        self.add_pat(kind, node.span())
    }

    fn pat_kind(&mut self, node: Node<'a>, bindings: &mut Bindings<'a>) -> PatKind {
        match node.kind() {
            WILDCARD_PAT => PatKind::Wild,
            IDENT_PAT => self.ident_pat(node, node.after(AT), bindings),
            LITERAL_PAT => PatKind::Literal(self.pat_value(node)),
            PATH_PAT => PatKind::Path(self.opt_path(Some(node), Expected::UnitPattern)),
            RANGE_PAT => self.range_pat(node),
            TUPLE_PAT => {
                let (fields, rest) = self.pat_list(node.children(), bindings);
                PatKind::Tuple { fields, rest }
            }
            TUPLE_STRUCT_PAT => {
                let path = self.opt_path(Some(node), Expected::TupleStruct);
                let (fields, rest) = self.pat_list(node.children().skip(1), bindings);
                PatKind::TupleStruct { path, fields, rest }
            }
            RECORD_PAT => {
                let (path, list) = (
                    self.opt_path(Some(node), Expected::Struct),
                    node.child(RECORD_PAT_FIELD_LIST).unwrap_or(node),
                );
                let fields = list
                    .children_of(RECORD_PAT_FIELD)
                    .map(|field| named(field, self.opt_pat(field.children().last(), bindings)));
                PatKind::Struct { path, fields: fields.collect(), has_rest: list.has(REST_PAT) }
            }
            SLICE_PAT => self.slice_pat(node, bindings),
            REF_PAT => PatKind::Ref(node.mutability(), self.opt_pat(node.first_child(), bindings)),
            BOX_PAT => {
                self.gate("box_patterns", node, "box pattern syntax is experimental");
                PatKind::Box(self.opt_pat(node.first_child(), bindings))
            }
            OR_PAT => self.or_pat(node, bindings),
            kind => {
                if kind != ERROR {
                    self.reject(node.span(), "this kind of pattern is not allowed here");
                }
                PatKind::Error(Vec::new())
            }
        }
    }

    /// The patterns of a tuple, and how many come before its `..`.
    fn pat_list(
        &mut self,
        nodes: impl Iterator<Item = Node<'a>>,
        bindings: &mut Bindings<'a>,
    ) -> (Vec<PatId>, Option<usize>) {
        let (mut fields, mut rest) = (Vec::new(), None);
        for node in nodes {
            if node.kind() != REST_PAT {
                fields.push(self.pat(node, bindings));
            } else if rest.replace(fields.len()).is_some() {
                self.reject(node.span(), "`..` can only be used once per tuple pattern");
            }
        }
        (fields, rest)
    }

    fn slice_pat(&mut self, node: Node<'a>, bindings: &mut Bindings<'a>) -> PatKind {
        let (mut before, mut middle, mut after) = (Vec::new(), None, Vec::new());
        for part in node.children() {
            let rest = match part.kind() {
                REST_PAT => PatKind::Wild,
                IDENT_PAT if part.has(REST_PAT) => self.ident_pat(part, None, bindings),
                _ => {
                    if middle.is_none() { &mut before } else { &mut after }
                        .push(self.pat(part, bindings));
                    continue;
                }
            };
            if middle.replace(self.add_pat(rest, part.span())).is_some() {
                self.reject(part.span(), "`..` can only be used once per slice pattern");
            }
        }
        PatKind::Slice { before, middle, after }
    }

    fn range_pat(&mut self, node: Node<'a>) -> PatKind {
        let operator = node.elements().find(|part| part.is_token()).map_or(DOT2, Node::kind);
        let start = node
            .elements()
            .next()
            .filter(|first| !first.is_token())
            .map(|start| self.pat_value(start));
        let end = node.after(operator).map(|end| self.pat_value(end));
        if operator == DOT3 && node.edition() >= Edition::E2021 {
            self.error(node.span(), "E0783", "`...` range patterns are deprecated");
        }
        PatKind::Range { start, end, is_inclusive: operator != DOT2 }
    }

    /// The literal or const that a pattern compares with.
    fn pat_value(&mut self, node: Node<'a>) -> ExprId {
        let (node, span) = (node.peeled(), node.span());
        let kind = match node.kind() {
            LITERAL_PAT if node.has(MINUS) => ExprKind::Unary(UnaryOp::Neg, self.operand(node)),
            LITERAL_PAT => return self.operand(node),
            IDENT_PAT => ExprKind::Path(self.named_value(node.text(), span).unwrap_or_else(|| {
                self.error(
                    span,
                    "E0425",
                    format!("cannot find constant `{}` in this scope", node.text()),
                );
                Path::Error
            })),
            _ => return self.expr(node),
        };
        self.add_expr(kind, span)
    }

    fn or_pat(&mut self, node: Node<'a>, bindings: &mut Bindings<'a>) -> PatKind {
        let start = bindings.bound.len();
        let lower = |part: Node<'a>| (self.pat(part, bindings), bindings.bound.split_off(start));
        let alternatives: Vec<(PatId, Vec<LocalId>)> = node.children().map(lower).collect();
        for &local in alternatives.iter().flat_map(|(_, bound)| bound) {
            if bindings.bound[start..].contains(&local) {
                continue;
            }
            bindings.bound.push(local);
            if let Some(&(lacking, _)) =
                alternatives.iter().find(|(_, bound)| !bound.contains(&local))
            {
                let message = format!(
                    "variable `{}` is not bound in all patterns",
                    self.body.locals[local].name
                );
                self.error(self.body.pats[lacking].span, "E0408", message);
            }
        }
        PatKind::Or(alternatives.into_iter().map(|(pat, _)| pat).collect())
    }

    /// A binding, unless the name is that of a const, a unit struct or a unit variant.
    fn ident_pat(
        &mut self,
        node: Node<'a>,
        sub: Option<Node<'a>>,
        bindings: &mut Bindings<'a>,
    ) -> PatKind {
        let (Some(name), span) = (node.child(NAME), node.span()) else {
            return PatKind::Error(Vec::new());
        };
        if let Some((what, is_pattern)) = self.unshadowable(name.text()) {
            if is_pattern && node.elements().nth(1).is_none() {
                return PatKind::Path(self.named_value(name.text(), span).unwrap_or(Path::Error));
            }
            self.error(name.span(), "E0530", format!("bindings cannot shadow {what}s"));
        }
        let by_ref = node.has(REF_KW).then(|| node.mutability());
        let mutability = if by_ref.is_some() { Mutability::Not } else { node.mutability() };
        let local = self.bind_name(
            name,
            mutability,
            if sub.is_some() { name.span() } else { span },
            bindings,
        );
        PatKind::Binding { local, by_ref, sub: sub.map(|sub| self.pat(sub, bindings)) }
    }

    /// What a name means, if no variable may have it; and whether it is a pattern by itself.
    fn unshadowable(&self, name: &str) -> Option<(&'static str, bool)> {
        if self.scopes.has_local(name) {
            return None;
        }
        if self.const_param(name).is_some() {
            return Some(("const parameter", true));
        }
        let Res::Def(kind, def) = self.lower.krate.lookup(self.scope, name, Namespace::Value)?
        else {
            return None;
        };
        let is_pattern = match kind {
            ItemKind::Const => true,
            ItemKind::Static => false,
            ItemKind::Struct => self.program[AdtId(def)].variants[0].shape == Shape::Unit,
            // Only a tuple variant has a declaration.
            ItemKind::Variant => self.program.try_decl(def).is_none(),
            _ => return None,
        };
        Some((kind.describe(), is_pattern))
    }

    fn bind_name(
        &mut self,
        name: Node<'a>,
        mutability: Mutability,
        span: Span,
        bindings: &mut Bindings<'a>,
    ) -> LocalId {
        let known = bindings.all.iter().find(|&&(other, _)| name.is_same_name(other));
        let local = known.map(|&(_, local)| local).unwrap_or_else(|| {
            let local = self.body.locals.push(Local { name: name.text().into(), span, mutability });
            bindings.all.push((name, local));
            local
        });
        match bindings.bound.iter().position(|&other| other == local) {
            None => bindings.bound.push(local),
            Some(position) => {
                let (code, place) = if position < bindings.earlier {
                    ("E0415", "this parameter list")
                } else {
                    ("E0416", "the same pattern")
                };
                self.error(
                    name.span(),
                    code,
                    format!("identifier `{}` is bound more than once in {place}", name.text()),
                );
            }
        }
        local
    }
}
