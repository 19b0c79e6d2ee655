//! Which of a function's lifetime parameters its signature binds.

use lazuli_hir::{Edition, ItemKind};
use lazuli_ir::{DefId, Head, Sort, Span};
use lazuli_syntax::SyntaxKind::*;
use lazuli_syntax::{Expected, Node, Res, ScopeId};

use super::generics::{Origin, ParamInfo};
use super::lowerer::Lowerer;
use super::tree::Parts;

impl<'a> Lowerer<'a> {
    /// A lifetime is late-bound unless a where-clause mentions it, or the output does and no input
    /// determines it.
    pub(super) fn mark_late_bound(
        &mut self,
        def: DefId,
        function: Node<'a>,
        params: &mut [ParamInfo<'a>],
    ) {
        let is_candidate =
            |param: &ParamInfo<'_>| param.sort == Sort::Region && param.origin == Origin::Named;
        let Some(item) = self.krate.item(def).filter(|_| params.iter().any(is_candidate)) else {
            return;
        };
        let declarations: Vec<_> = params.iter().filter_map(|param| param.node).collect();
        let output = function.return_type();
        let captures_all = function.has(ASYNC_KW)
            || output.is_some_and(|output| self.has_greedy_opaque(def, output));
        for param in params.iter_mut().filter(|param| is_candidate(param)) {
            let name = param.name.as_str();
            let is_bounded = |node: Node<'a>| node.bounds().next().is_some();
            let bounded = declarations.iter().copied().filter(|&node| is_bounded(node));
            if bounded.chain(function.predicates()).any(|clause| mentions(clause, name)) {
                continue;
            }
            let in_output = captures_all || output.is_some_and(|output| mentions(output, name));
            param.is_late_bound = !in_output
                || function.list(PARAM_LIST).any(|input| self.determines(input, name, item.scope));
        }
    }

    /// Whether an opaque type in this function captures every lifetime unless `use<..>` says otherwise.
    pub(super) fn captures_all_lifetimes(&self, function: DefId, opaque: Node<'_>) -> bool {
        let container =
            self.item(function).parent.filter(|_| self.item(function).kind == ItemKind::AssocFn);
        let container = container.and_then(|container| self.source(container));
        opaque.edition() >= Edition::E2024
            || container.is_some_and(|it| it.kind() == TRAIT || it.has(FOR_KW))
    }

    fn has_greedy_opaque(&self, function: DefId, output: Node<'a>) -> bool {
        let mut found = false;
        output.walk(&mut |node| {
            found |= node.kind() == IMPL_TRAIT_TYPE
                && !node.bounds().any(|bound| bound.has(USE_KW))
                && self.captures_all_lifetimes(function, node);
            !found
        });
        found
    }

    /// Whether knowing a type tells the lifetime `name`: the arguments of a projection do not.
    fn determines(&mut self, ty: Node<'a>, name: &str, scope: ScopeId) -> bool {
        match ty.kind() {
            LIFETIME => ty.text() == name,
            PATH_TYPE if mentions(ty, name) => {
                ty.child(PATH).is_some_and(|path| self.path_determines(path, name, scope))
            }
            PATH_TYPE => false,
            _ => lazuli_ir::with_stack(|| {
                ty.children().any(|part| self.determines(part, name, scope))
            }),
        }
    }

    fn path_determines(&mut self, path: Node<'a>, name: &str, scope: ScopeId) -> bool {
        let segments = path.segments();
        let Some(&last) = segments.last().filter(|_| !segments[0].has(TYPE_ANCHOR)) else {
            return false;
        };
        let Ok(resolved) = self.krate.resolve_path(scope, path, Expected::Any) else {
            return segments.len() == 1;
        };
        match resolved.res {
            _ if resolved.consumed < segments.len() => false,
            Res::Def(ItemKind::TypeAlias, alias) => {
                let value = self.alias_value(alias, Span::NONE);
                let used = super::types::determined_by(self, &[value.term()]);
                let is_used = |index: usize| {
                    used.iter().any(|&term| matches!(self.program.head(term), Head::Param(_, it) if it.index() == index))
                };
                let args =
                    last.list(GENERIC_ARG_LIST).enumerate().filter(|&(index, _)| is_used(index));
                args.collect::<Vec<_>>()
                    .into_iter()
                    .any(|(_, arg)| self.determines(arg, name, scope))
            }
            _ => self.determines(last, name, scope),
        }
    }
}

fn mentions(node: Node<'_>, lifetime: &str) -> bool {
    let mut found = false;
    node.walk(&mut |part| {
        found |= part.kind() == LIFETIME && part.text() == lifetime;
        !found
    });
    found
}
