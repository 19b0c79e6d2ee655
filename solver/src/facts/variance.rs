//! The variance of an ADT's parameters, inferred from its fields.

use lazuli_ir::Variance::{Bivariant, Contravariant, Covariant, Invariant};
use lazuli_ir::*;

use super::fixpoint::{Estimates, expand_free_alias, least_fixpoint};
use super::tables::Facts;

/// The variance of a term's argument at `index`. `of_adt` gives it for an ADT.
///
/// A region is covariant where a longer one makes a subtype, as in `&'a T`.
fn variance_of_arg(
    program: &Program,
    node: &Node,
    index: usize,
    of_adt: impl FnOnce(AdtId) -> Variance,
) -> Variance {
    match (node.head, index) {
        (Head::Adt(id), _) => of_adt(id),
        (Head::Ref(Mutability::Mut), 1) | (Head::RawPtr(Mutability::Mut), _) => Invariant,
        (Head::Ref(_) | Head::RawPtr(_) | Head::Tuple | Head::Slice, _) => Covariant,
        (Head::Array | Head::Dyn, 0) => Covariant,
        (Head::FnPtr(_), _) if index + 1 == node.args().len() => Covariant,
        (Head::FnPtr(_), _) => Contravariant,
        (Head::Alias(_, id, _), _) => match &program[id].kind {
            AliasKind::Opaque { uncaptured } if uncaptured.contains(&ParamIndex::new(index)) => {
                Bivariant
            }
            _ => Invariant,
        },
        _ => Invariant,
    }
}

impl Facts<'_> {
    /// The variance of a term's argument, where the term itself has variance `outer`.
    #[inline]
    pub(crate) fn variance_in(&self, outer: Variance, node: &Node, index: usize) -> Variance {
        if outer == Invariant && !matches!(node.head, Head::Alias(..)) {
            return Invariant;
        }
        match variance_of_arg(self.program, node, index, |id| self.variances(id)[index]) {
            Bivariant => Bivariant,
            inner => outer.then(inner),
        }
    }

    pub(crate) fn variances(&self, id: AdtId) -> &[Variance] {
        let improve = |id, known: &Estimates<'_, _>| {
            let mut uses = Uses {
                program: self.program,
                known,
                found: self.declared_variances(id),
                seen: Memo::default(),
            };
            self.program[id].fields().for_each(|field| uses.add(field.ty.term(), Covariant));
            let declared = self.program.decl(id).params.iter().map(|param| param.variance);
            declared.zip(uses.found).map(|(declared, found)| declared.unwrap_or(found)).collect()
        };
        least_fixpoint::<Vec<_>>(
            self.program,
            &self.tables.variances,
            id,
            |_| true,
            |id| self.declared_variances(id),
            improve,
        )
    }

    fn declared_variances(&self, id: AdtId) -> Vec<Variance> {
        let decl = self.program.decl(id);
        let of = |param: &Param| match (param.kind, decl.lang) {
            (ParamKind::Const(_), _) | (_, Some(Lang::UnsafeCell)) => Invariant,
            (_, Some(Lang::PhantomData)) => Covariant,
            _ => Bivariant,
        };
        decl.params.iter().map(|param| param.variance.unwrap_or_else(|| of(param))).collect()
    }
}

/// Collects how the fields of one ADT use its parameters.
struct Uses<'a> {
    program: &'a Program,
    known: &'a Estimates<'a, Vec<Variance>>,
    found: Vec<Variance>,
    seen: Memo<(Term, Variance), ()>,
}

impl Uses<'_> {
    fn add(&mut self, term: Term, variance: Variance) {
        let (program, node) = (self.program, self.program.node(term));
        if variance == Bivariant
            || !node.flags.intersects(Flags::PARAM)
            || self.seen.get(&(term, variance)).is_some()
        {
            return;
        }
        self.seen.insert((term, variance), ());
        if let Head::Param(_, index) = node.head
            && let Some(found) = self.found.get_mut(index.index())
        {
            *found = found.meet(variance);
        }
        if let Some(expanded) = expand_free_alias(program, term) {
            return with_stack(|| self.add(expanded, variance));
        }
        for (index, &arg) in node.args().iter().enumerate() {
            let of_adt = |id| self.known.get(id).map_or(Invariant, |variances| variances[index]);
            let inner = variance_of_arg(program, node, index, of_adt);
            node.descend(|| self.add(arg, variance.then(inner)));
        }
    }
}
