//! Calls in generic const expressions, which are compared by their structure.
//!
//! All calls of one function are instances of one const, whose parameters are the function's and
//! then one for each input. So `size_of::<T>()` is the same term wherever it is written.

use lazuli_hir::ItemKind;
use lazuli_hir::body::{Body, Expr, ExprKind, Path};
use lazuli_ir::*;
use lazuli_syntax::SyntaxKind::*;
use lazuli_syntax::{Expected, Node};

use super::args::Omitted;
use super::consts::sole_expr;
use super::path::Root;
use crate::lower::cx::Cx;
use crate::lower::tree::Parts;

impl<'a> Cx<'_, 'a> {
    /// The term and the type of a call of a free function from scalars to a scalar.
    pub(super) fn call_const(&mut self, call: Node<'a>) -> Option<(Const, Ty)> {
        let callee = call.child(PATH_EXPR)?.child(PATH)?;
        let is_size = callee.child(PATH_SEGMENT)?.ident() == "size_of";
        let is_structural = self.lower.has_feature("generic_const_exprs");
        let path = (is_size || is_structural)
            .then(|| self.quietly(|cx| cx.resolve(callee, Expected::Value)))?;
        let Root::Item(ItemKind::Fn, function) = path.root else { return None };
        let (inputs, output) = self.scalar_signature(function)?;
        let (segment, errors) = (*path.segments.last()?, self.diagnostics.len());
        let mut args = self.plain_args(function, segment, Terms::new(), Omitted::Defaults);
        // Arguments that are left to inference take a body.
        if self.diagnostics.drain(errors..).count() > 0
            || call.list(ARG_LIST).count() != inputs.len()
        {
            return None;
        }
        if let Some(size) = self.scalar_size(function, &args) {
            return Some((self.program.mk_usize(size.into()), output));
        }
        if !is_structural {
            return None;
        }
        for (value, &ty) in call.list(ARG_LIST).zip(&inputs) {
            args.push(self.const_expr(value, ty)?.term());
        }
        let id = match self.lower.calls.get(&function) {
            Some(&known) => known,
            None => self.declare_call(function, &inputs, output, call.span()),
        };
        Some((self.program.mk_const_alias(id, &args), output))
    }

    /// The standard library has `size_of::<u32>()` in signatures, and no bodies to run.
    fn scalar_size(&self, function: DefId, args: &[Term]) -> Option<u32> {
        let local = || self.lower.index.known_items.get("mem_size_of").copied();
        self.lower
            .facts
            .library
            .known_item("mem_size_of")
            .or_else(local)
            .filter(|&it| it == function)?;
        Some(self.scalar(args.first()?.as_ty())?.bits(self.program.pointer_bits).div_ceil(8))
    }

    fn scalar_signature(&mut self, function: DefId) -> Option<(Vec<Ty>, Ty)> {
        let generics = self.lower.generics(function);
        let has_lifetimes = generics.find(|param| param.sort == Sort::Region).is_some();
        let mut types: Vec<Ty> = match generics.node {
            Some(node) => {
                let nodes = node.list(PARAM_LIST).map(Parts::ty).chain([node.return_type()]);
                let named = nodes.map(|ty| ty.filter(|ty| ty.bare_name().is_some()));
                let lower = |cx: &mut Cx<'_, 'a>| named.map(|ty| cx.opt_ty(ty)).collect();
                self.lower.within(generics, |cx| cx.quietly(lower))
            }
            None => {
                let sig = &self.program[FnId(function)];
                sig.inputs.iter().chain([&sig.output]).copied().collect()
            }
        };
        let is_plain = !has_lifetimes && types.iter().all(|&ty| self.scalar(ty).is_some());
        let output = types.pop().filter(|_| is_plain)?;
        Some((types, output))
    }

    /// Declares `const f<T, const A: usize>: usize = f::<T>(A);`.
    fn declare_call(&mut self, function: DefId, inputs: &[Ty], output: Ty, span: Span) -> AliasId {
        let program = self.program;
        let def = self.lower.add_unwritten(ItemKind::AnonConst, self.generics.owner);
        let inherited = self.lower.generics(function).identity(program);
        let own = (inherited.len()..).map(|index| program.mk_param(Sort::Const, index).as_const());
        let own: Vec<Const> = own.take(inputs.len()).collect();

        let alias = AliasDecl {
            kind: AliasKind::Free,
            const_ty: Some(output),
            bounds: Vec::new(),
            value: None,
        };
        let name = self.lower.item(function).name.clone();
        let mut decl = self.lower.child_decl(name, span, Some(function), DeclKind::Alias(alias));
        decl.params.extend(inputs.iter().map(|&ty| Param::new("_", ParamKind::Const(ty))));
        decl.clauses.extend(
            own.iter()
                .zip(inputs)
                .map(|(&param, &ty)| Clause::new(program.mk_const_has_type(param, ty))),
        );
        program.define(def, decl);

        let mut body = Body::new(def, 2021);
        let mut add = |kind| body.exprs.push(Expr { kind, span });
        let callee = add(ExprKind::Path(Path::Item(function, inherited.into_vec())));
        let args =
            own.into_iter().map(|param| add(ExprKind::Path(Path::ConstParam(param)))).collect();
        body.value = add(ExprKind::Call { callee, args });
        self.lower.facts.bodies.insert(def, body);
        self.lower.calls.insert(function, AliasId(def));
        AliasId(def)
    }
}

/// The first part of an expression that a generic const may not have.
pub(super) fn overly_complex(value: Node<'_>) -> Option<Node<'_>> {
    let mut found = None;
    value.walk(&mut |node| {
        let is_complex = match node.kind() {
            BLOCK_EXPR => sole_expr(node).is_none(),
            BIN_EXPR => node.has(AMP2) || node.has(PIPE2),
            IF_EXPR | MATCH_EXPR | LOOP_EXPR | WHILE_EXPR | FOR_EXPR | CLOSURE_EXPR => true,
            FIELD_EXPR | INDEX_EXPR | REF_EXPR | ARRAY_EXPR | TUPLE_EXPR | RECORD_EXPR => true,
            _ => false,
        };
        found = found.or(is_complex.then_some(node));
        found.is_none() && node.kind() != PATH
    });
    found
}
