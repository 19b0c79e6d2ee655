//! Telling by their heads that terms cannot be made equal.

use lazuli_ir::*;

/// Whether the generic parameters in a term are fixed, or will be instantiated.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Params {
    Rigid,
    Free,
}

/// Whether a term with this head might equal terms with other heads.
#[inline]
pub(crate) fn is_wild(head: Head, params: Params) -> bool {
    match head {
        _ if head.index_key().is_some() => false,
        Head::Param(Sort::Ty | Sort::Const, _) => params == Params::Free,
        Head::Alias(Sort::Ty, _, Rigidity::Rigid) => params == Params::Free,
        _ => true,
    }
}

/// The arguments that must match one by one. Under a binder they need not.
#[inline]
pub(super) fn indexed_args(node: &Node) -> &[Term] {
    match node.head {
        Head::FnPtr(_) | Head::Dyn => &[],
        _ => node.args(),
    }
}

/// A quick test that fails only if `a` and `b` cannot be made equal.
pub(crate) fn may_unify(program: &Program, a: (&[Term], Params), b: (&[Term], Params)) -> bool {
    let mut filter = Filter { program, params: (a.1, b.1), budget: 256 };
    filter.lists(a.0, b.0)
}

struct Filter<'p> {
    program: &'p Program,
    params: (Params, Params),
    budget: u32,
}

impl Filter<'_> {
    fn lists(&mut self, a: &[Term], b: &[Term]) -> bool {
        a.len() == b.len() && a.iter().zip(b).all(|(&a, &b)| a == b || self.terms(a, b))
    }

    #[inline]
    fn terms(&mut self, a: Term, b: Term) -> bool {
        let (a, b) = (self.program.node(a), self.program.node(b));
        self.budget = self.budget.saturating_sub(1);
        match (is_wild(a.head, self.params.0), is_wild(b.head, self.params.1)) {
            (true, true) => true,
            (true, false) => may_become(a.head, b.head),
            (false, true) => may_become(b.head, a.head),
            _ => {
                a.head == b.head
                    && (self.budget == 0 || self.lists(indexed_args(a), indexed_args(b)))
            }
        }
    }
}

/// Whether a wild head might come to be `other`.
#[inline]
pub(super) fn may_become(wild: Head, other: Head) -> bool {
    match wild {
        Head::Infer(VarKind::Int, _) => {
            matches!(other, Head::Scalar(scalar) if scalar.is_integer())
        }
        Head::Infer(VarKind::Float, _) => {
            matches!(other, Head::Scalar(scalar) if scalar.is_float())
        }
        _ => true,
    }
}
