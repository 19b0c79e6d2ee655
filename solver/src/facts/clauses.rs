//! What a declaration requires and promises, beyond what is written on it.

use lazuli_ir::*;

use super::tables::{Facts, Signature};
use crate::elaborate::elaborate;
use crate::obligation::ClauseId;

impl Facts<'_> {
    #[inline]
    pub(crate) fn signature(&self, id: DefId) -> &Signature {
        self.tables.signatures.get_or_insert_with(id, || self.compute_signature(id))
    }

    fn compute_signature(&self, id: DefId) -> Signature {
        let (program, decl) = (self.program, self.program.decl(id));
        let implicit = match decl.kind {
            DeclKind::Adt(_) => self.inferred_outlives(AdtId(id)).to_vec(),
            DeclKind::Alias(AliasDecl {
                kind: AliasKind::Free,
                const_ty: None,
                value: Some(value),
                ..
            }) if decl.parent.is_none() => self.outlives_from_value(AliasId(id), value),
            DeclKind::Trait(_) => {
                let predicate = program.mk_trait(TraitId(id), &program.identity_args(id));
                vec![Clause { predicate, span: decl.span, role: ClauseRole::Implicit }]
            }
            _ => Vec::new(),
        };
        let clauses = Vec::from_iter(decl.clauses.iter().copied().chain(implicit));
        let has_self = matches!(program.lineage(id)[0].1.kind, DeclKind::Trait(_));
        let params = program.params(id).enumerate().take(64).skip(has_self.into());
        let relaxed = params
            .filter(|(_, param)| matches!(param.kind, ParamKind::Ty { maybe_unsized: true, .. }));
        let fn_ptr_bound = match (&decl.kind, program.lang_trait(Lang::FnPtr)) {
            (DeclKind::Impl(imp), Some(id)) => Some(program.mk_trait(id, &[imp.self_ty.term()])),
            _ => None,
        };
        Signature {
            sorts: program.params(id).map(|param| param.kind.sort()).collect(),
            maybe_unsized: relaxed.map(|(index, _)| 1 << index).sum(),
            order: self.solving_order(id, &clauses),
            clauses: clauses.iter().map(|&it| (it, self.sized_param(it.predicate))).collect(),
            parent: decl.parent,
            is_for_fn_ptrs: decl
                .clauses
                .iter()
                .any(|clause| Some(clause.predicate) == fn_ptr_bound),
        }
    }

    /// The bindings that determine an impl's parameters come first. Otherwise a where-clause of the
    /// caller could guess one of those parameters, and guess wrong.
    fn solving_order(&self, id: DefId, clauses: &[Clause]) -> Vec<u32> {
        let (program, mut order) = (self.program, Vec::from_iter(0..clauses.len() as u32));
        let DeclKind::Impl(imp) = &program.decl(id).kind else { return order };
        let header = imp.trait_ref.map_or(imp.self_ty.term(), TraitRef::term);
        let binding = |at: u32| match program.predicate_kind(clauses[at as usize].predicate) {
            PredicateKind::Projection(alias, value) => Some((alias, value)),
            _ => None,
        };
        if !order.iter().any(|&at| binding(at).is_some()) {
            return order;
        }
        let mut open = program.identity_args(id);
        open.retain(|&param| !program.contains(header, param));
        for next in 0..order.len() {
            let has_open = |term| open.iter().any(|&param| program.contains(term, param));
            let ready = order[next..].iter().enumerate().find_map(|(offset, &at)| {
                let (alias, value) = binding(at)?;
                (!has_open(alias) && has_open(value)).then_some((offset, value))
            });
            let Some((offset, value)) = ready else { break };
            order[next..=next + offset].rotate_right(1);
            open.retain(|&param| !program.contains(value, param));
        }
        order
    }

    /// The `T` of a clause `T: Sized`.
    fn sized_param(&self, clause: Predicate) -> Option<ParamIndex> {
        let program = self.program;
        let is_sized = program.head(clause) == Head::Trait(program.lang_trait(Lang::Sized)?);
        match program.head(*program.args(clause).first()?) {
            Head::Param(_, index) if is_sized => Some(index),
            _ => None,
        }
    }

    pub(crate) fn own_clauses(&self, owner: DefId) -> impl Iterator<Item = (ClauseId, Clause)> {
        let clauses = self.signature(owner).clauses.iter();
        (0..).zip(clauses).map(move |(index, &(clause, _))| (ClauseId { owner, index }, clause))
    }

    pub(crate) fn all_clauses(&self, id: DefId) -> impl Iterator<Item = (ClauseId, Clause)> {
        self.program.lineage(id).into_iter().flat_map(|(owner, _)| self.own_clauses(owner))
    }

    pub(crate) fn clause(&self, id: ClauseId) -> Clause {
        self.signature(id.owner).clauses[id.index as usize].0
    }

    pub(crate) fn requires_sized_self(&self, id: DefId) -> bool {
        let clauses =
            elaborate(self.program, self.all_clauses(id).map(|(_, clause)| clause.predicate));
        clauses.into_iter().any(|clause| self.sized_param(clause) == Some(ParamIndex::new(0)))
    }

    /// An alias's declared bounds, and what its trait's where-clauses say of it.
    pub(crate) fn alias_bounds(&self, id: AliasId) -> &[Predicate] {
        self.tables.alias_bounds.get_or_insert_with(id, || {
            let program = self.program;
            let own = program[id].bounds.iter().map(|bound| bound.predicate);
            let AliasKind::Projection(trait_id) = program[id].kind else {
                return elaborate(program, own);
            };
            let clauses = program.decl(trait_id).clauses.iter();
            elaborate(
                program,
                own.chain(clauses.filter_map(|it| self.as_bound_of(id, trait_id, it.predicate))),
            )
        })
    }

    /// The wanted bounds of a rigid alias: its own, and those that the aliases in its self type
    /// put on it, as `type Iter: Iterator<Item: Copy>` does on `T::Iter::Item`.
    pub(crate) fn bounds_of(
        &self,
        ty: Term,
        is_wanted: impl Fn(Predicate) -> bool,
    ) -> Vec<Predicate> {
        let (program, mut found, mut owner) = (self.program, Vec::new(), ty);
        while let Head::Alias(sort, id, Rigidity::Rigid) = program.head(owner) {
            let args = program.args(owner);
            for &bound in self.alias_bounds(id).iter().filter(|&&bound| is_wanted(bound)) {
                let Some(subject) = program.self_ty(bound) else { continue };
                let is_on_owner = subject == program.mk_alias(id, &program.identity_args(id));
                if is_on_owner == (owner == ty)
                    && program.head(subject).def() == program.head(ty).def()
                {
                    let untried = program.mk(Head::Alias(sort, id, Rigidity::Untried), args);
                    let bound = program.instantiate(bound, args);
                    found.push(program.replace(bound, Flags::UNTRIED, |term, _| {
                        (term == untried).then_some(owner)
                    }));
                }
            }
            let AliasKind::Projection(_) = program[id].kind else { break };
            owner = args[0];
        }
        found
    }

    /// A trait's clause as a bound of its associated type, if that is what the clause is about.
    /// For a generic one the clause must hold for all arguments: `for<'a> Self::Item<'a>: Clone`.
    fn as_bound_of(&self, id: AliasId, trait_id: TraitId, clause: Predicate) -> Option<Predicate> {
        let (program, identity) = (self.program, self.program.identity_args(id));
        let trait_args = &identity[..program.param_count(trait_id)];
        let mut is_bound = false;
        let bound = program.map_bound(clause, |clause| {
            let inner = |&ty: &Term| program.projection_trait_ref(ty).map(|_| program.args(ty)[0]);
            let mut chain = std::iter::successors(program.self_ty(clause).map(Ty::term), inner);
            let alias = chain.find(|&ty| program.head(ty).def() == Some(id.0));
            let Some(vars) = alias.and_then(|it| program.args(it).strip_prefix(trait_args)) else {
                return clause;
            };
            let position = |term| vars.iter().position(|&var| var == term);
            let is_own_var = |(index, &var)| {
                matches!(program.head(var), Head::Placeholder(..)) && position(var) == Some(index)
            };
            is_bound = vars.iter().enumerate().all(is_own_var);
            program.replace(clause, Flags::PLACEHOLDER, |term, _| {
                Some(identity[trait_args.len() + position(term)?])
            })
        });
        is_bound.then_some(bound)
    }

    /// The type on which it depends whether an ADT is `Sized`; `None` if it always is.
    #[inline]
    pub(crate) fn sized_constraint(&self, id: AdtId) -> Option<Ty> {
        *self.tables.sized_constraints.get_or_insert_with(id, || self.compute_sized_constraint(id))
    }

    fn compute_sized_constraint(&self, id: AdtId) -> Option<Ty> {
        let program = self.program;
        let (mut tail, mut seen) = (program.mk_adt(id, &program.identity_args(id)), Vec::new());
        loop {
            tail = match program.kind(tail) {
                TyKind::Adt(inner, _) if program[inner].kind == AdtKind::Extern => {
                    return Some(tail);
                }
                // The same struct twice is either nesting, to be solved step by step, or infinite.
                TyKind::Adt(inner, _) if seen.contains(&inner) => {
                    return (inner != id).then_some(tail);
                }
                TyKind::Adt(inner, args) => {
                    seen.push(inner);
                    program.instantiate(program[inner].tail()?.ty, args)
                }
                TyKind::Tuple(fields) => fields.iter().next_back()?,
                TyKind::Param(index) => {
                    let mut clauses = program.decl(id).clauses.iter();
                    return clauses
                        .all(|it| self.sized_param(it.predicate) != Some(index))
                        .then_some(tail);
                }
                TyKind::Str | TyKind::Slice(_) | TyKind::Dyn(_) | TyKind::Alias(..) => {
                    return Some(tail);
                }
                _ => return None,
            };
        }
    }

    /// Whether a type's head alone shows it to be `Sized`.
    #[inline]
    pub(crate) fn is_plainly_sized(&self, ty: Term) -> bool {
        let node = self.program.node(ty);
        match node.head {
            Head::Adt(id) => self.sized_constraint(id).is_none(),
            Head::Tuple => {
                node.args().last().is_none_or(|&last| node.descend(|| self.is_plainly_sized(last)))
            }
            Head::Scalar(_) | Head::Never | Head::Array | Head::Ref(_) | Head::RawPtr(_) => true,
            Head::FnPtr(_) | Head::FnDef(_) | Head::Closure(_) | Head::Coroutine(_) => true,
            Head::Infer(kind, _) => kind != VarKind::Ty,
            head => matches!(head, Head::Error(_)),
        }
    }
}
