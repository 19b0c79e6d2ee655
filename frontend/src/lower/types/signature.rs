//! What function items, function pointers and `Fn(..)` bounds share: elision from inputs to output.

use lazuli_hir::ItemKind;
use lazuli_ir::{Abi, Flags, FnHeader, Head, Region, Sort, Span, Term, Terms, Ty};
use lazuli_syntax::SyntaxKind::*;
use lazuli_syntax::{Literal, Node};

use crate::lower::cx::{Cx, Elision, ImplTrait};
use crate::lower::lowerer::Lowerer;
use crate::lower::tree::Parts;

/// A lazy type alias may expand forever, which is an error of its own.
const MOST_EXPANSIONS: usize = 1024;

impl<'a> Cx<'_, 'a> {
    /// Lowers the types of parameters. Also returns what an elided lifetime means in the output:
    /// the only lifetime of the only input that has any.
    pub(in crate::lower) fn inputs(
        &mut self,
        nodes: impl Iterator<Item = Node<'a>>,
        mut lower: impl FnMut(&mut Self, Node<'a>) -> Ty,
    ) -> (Vec<Ty>, Elision) {
        let outer = self.seen_lifetimes.take();
        let (mut inputs, mut lifetimes) = (Vec::new(), Vec::new());
        for node in nodes {
            self.seen_lifetimes = Some(Vec::new());
            inputs.push(lower(self, node));
            lifetimes.extend(self.seen_lifetimes.take().unwrap_or_default());
        }
        self.seen_lifetimes = outer;
        (inputs, if let [only] = lifetimes[..] { Elision::To(only) } else { Elision::Missing })
    }

    /// Lowers the type after `->`.
    pub(in crate::lower) fn output(&mut self, node: Option<Node<'a>>, elision: Elision) -> Ty {
        let Some(node) = node else { return Ty::UNIT };
        let (outer, errors) = (self.seen_lifetimes.take(), self.diagnostics.len());
        let output = self.at(|it| it.elision = elision, |cx| cx.ty(node));
        self.seen_lifetimes = outer;
        // One error covers all the lifetimes that an output leaves out.
        let mut missing = 0;
        let later = self.diagnostics.split_off(errors).into_iter().filter(|error| {
            missing += usize::from(error.code == Some("E0106"));
            error.code != Some("E0106") || missing == 1
        });
        self.diagnostics.extend(later);
        output
    }

    /// Lowers inputs whose elided lifetimes the innermost binder binds.
    pub(super) fn bound_inputs(
        &mut self,
        nodes: impl Iterator<Item = Node<'a>>,
        place: &'static str,
    ) -> (Vec<Ty>, Elision) {
        let elision = Elision::Bind(self.binders.len() - 1);
        self.at(
            |it| (it.elision, it.impl_trait) = (elision, ImplTrait::Forbidden(place)),
            |cx| cx.inputs(nodes, |cx, input| cx.opt_ty(input.ty())),
        )
    }

    pub(super) fn fn_ptr(&mut self, node: Node<'a>, binder: Option<Node<'a>>) -> Ty {
        let header = self.fn_header(node, node.child(ABI));
        let ((inputs, output), vars) = self.under(binder, |cx| {
            let params = node.list(PARAM_LIST).filter(|param| !param.has(DOT3));
            let (inputs, elision) = cx.bound_inputs(params, "`fn` pointer parameters");
            (
                inputs,
                cx.in_place("`fn` pointer return types", |cx| {
                    cx.output(node.return_type(), elision)
                }),
            )
        });
        let input_terms: Terms = inputs.iter().map(|input| input.term()).collect();
        if self.has_undetermined(&vars, &input_terms, output.term()) {
            let message =
                "return type references a lifetime that is not constrained by the fn input types";
            self.error(node.return_type().map_or(Span::NONE, Node::span), "E0581", message);
        }
        self.program.mk_fn_ptr(&vars, header, &inputs, output)
    }

    /// Whether `output` mentions one of `vars` that `inputs` do not determine.
    pub(super) fn has_undetermined(
        &mut self,
        vars: &[Term],
        inputs: &[Term],
        output: Term,
    ) -> bool {
        let program = self.program;
        let mut used = vars
            .iter()
            .filter(|&&var| {
                program.head(var).sort() == Sort::Region && program.contains(output, var)
            })
            .peekable();
        used.peek().is_some() && !inputs.iter().any(|&input| program.has(input, Flags::ERROR)) && {
            let determined = determined_by(self.lower, inputs);
            used.any(|var| !determined.contains(var))
        }
    }

    /// The safety, calling convention and variadicity of a function or function pointer.
    pub(in crate::lower) fn fn_header(
        &mut self,
        node: Node<'a>,
        abi: Option<Node<'a>>,
    ) -> FnHeader {
        let abi = abi.map_or(Abi::RUST, |abi| self.abi(abi));
        let is_variadic = node.list(PARAM_LIST).any(|param| param.has(DOT3));
        if is_variadic
            && matches!(abi.name(), "Rust" | "rust-call" | "stdcall" | "fastcall" | "thiscall")
            && !node.has(BLOCK_EXPR)
        {
            let message = format!(
                "C-variadic functions with the \"{}\" calling convention are not supported",
                abi.name()
            );
            self.error(node.span(), "E0045", message);
        }
        FnHeader { is_unsafe: node.has(UNSAFE_KW), abi, is_variadic }
    }

    fn abi(&mut self, node: Node<'a>) -> Abi {
        let Some(string) = node.token(STRING) else { return Abi::C };
        let name = string.literal().and_then(Literal::into_string).unwrap_or_default();
        let abi = Abi::from_name(&name).unwrap_or_else(|| {
            self.error(string.span(), "E0703", format!("invalid ABI: found `{name}`"));
            Abi::RUST
        });
        if abi == Abi::RUST_CALL {
            self.gate("unboxed_closures", string, "the extern \"rust-call\" ABI is unstable");
        }
        abi
    }

    /// The lifetime of the reference to `Self` in a receiver's type. `Missing` if there are several.
    pub(in crate::lower) fn receiver_elision(&self, receiver: Ty, self_ty: Ty) -> Option<Elision> {
        let program = self.program;
        let is_self = |term: Term| {
            term == self_ty.term()
                || matches!(program.head(term), head @ Head::Adt(_) if head == program.head(self_ty))
        };
        let mut regions = Vec::<Region>::new();
        program.walk(receiver, |term, node| {
            if let (Head::Ref(_), &[region, referent]) = (node.head, node.args())
                && term != self_ty.term()
                && !regions.contains(&region.as_region())
            {
                let mut has_self = false;
                program.walk(referent, |part, _| {
                    has_self |= is_self(part);
                    !has_self
                });
                regions.extend(has_self.then_some(region.as_region()));
            }
            term != self_ty.term()
        });
        match regions[..] {
            [] => None,
            [only] => Some(Elision::To(only)),
            _ => Some(Elision::Missing),
        }
    }
}

/// The parameters and placeholders that knowing `terms` tells: those outside all projections.
pub(in crate::lower) fn determined_by(lowerer: &mut Lowerer<'_>, terms: &[Term]) -> Terms {
    let (program, mut found) = (lowerer.program, Terms::new());
    let (mut todo, mut expansions) = (Terms::from(terms), 0..MOST_EXPANSIONS);
    while let Some(term) = todo.pop() {
        program.walk(term, |part, node| match node.head {
            Head::Param(..) | Head::Placeholder(..) => {
                found.push(part);
                false
            }
            Head::Alias(_, id, _) => {
                if lowerer.item(id).kind == ItemKind::TypeAlias && expansions.next().is_some() {
                    todo.push(
                        program
                            .instantiate(lowerer.alias_value(id.0, Span::NONE).term(), node.args()),
                    );
                }
                false
            }
            _ => node.flags.intersects(Flags::PARAM | Flags::PLACEHOLDER),
        });
    }
    found
}
