//! Finding the method or associated item that a name means for a type.

use lazuli::{
    Answer, Cause, DefId, FnId, Head, ImplId, Mutability, Predicate, Span, Term, Terms, TraitId,
    Ty, TyKind, elaborate,
};
use lazuli_hir::body::Segment;
use lazuli_hir::{Attrs, ItemKind};
use smallvec::SmallVec;

use super::inference::Inference;

/// Where a candidate comes from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Origin {
    InherentImpl(ImplId),
    /// A where-clause on a parameter, or a bound of a `dyn` type. It counts as inherent.
    Bound(Predicate),
    /// A trait in scope.
    Trait(TraitId),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Candidate {
    pub item: DefId,
    pub origin: Origin,
}

/// `x.name(..)` or `Type::name`
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mode {
    Method,
    Path,
}

/// What is done to the receiver after it has been dereferenced.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Autoref {
    None,
    Borrow(Mutability),
    /// From `*mut T` to `*const T`.
    ToConst,
}

pub(super) struct Pick {
    pub candidate: Candidate,
    /// The position of the receiver's type among the steps.
    pub step: usize,
    pub autoref: Autoref,
    /// The type that the method is called on.
    pub self_ty: Ty,
}

pub(super) enum ProbeError {
    NotFound,
    Private,
    Ambiguous(Vec<Candidate>),
}

type Candidates = SmallVec<Candidate, 4>;

impl Inference<'_> {
    /// `steps` are the types that the receiver dereferences to, itself first.
    pub fn pick(
        &mut self,
        steps: &[Ty],
        segment: &Segment,
        mode: Mode,
    ) -> Result<Pick, ProbeError> {
        let mut candidates = self.candidates(steps, segment, mode);
        let (hir, count) = (self.cx.hir, candidates.len());
        candidates.retain(|candidate| self.is_visible(hir.item(candidate.item).visibility));
        let has_private = candidates.len() < count;
        // An unstable method must not break a program that has its own of that name.
        let is_usable = |candidate: &Candidate| {
            hir.item(candidate.item)
                .unstable
                .as_ref()
                .is_none_or(|name| hir.local.has_feature(name))
        };
        let (stable, unstable): (Candidates, Candidates) =
            candidates.into_iter().partition(is_usable);
        let picked = self.pick_among(&stable, steps, segment.span, mode);
        let picked = picked.or_else(|| self.pick_among(&unstable, steps, segment.span, mode));
        picked.unwrap_or(Err(if has_private { ProbeError::Private } else { ProbeError::NotFound }))
    }

    fn candidates(&mut self, steps: &[Ty], segment: &Segment, mode: Mode) -> Candidates {
        let (hir, program) = (self.cx.hir, self.program);
        let mut found = Candidates::new();
        let mut offer = |owner: DefId, origin| {
            let Some(item) = hir.member(owner, &segment.name, false) else { return };
            let is_method =
                || hir.item(item).kind == ItemKind::AssocFn && program[FnId(item)].has_self;
            let candidate = Candidate { item, origin };
            if (mode == Mode::Path || is_method()) && !found.contains(&candidate) {
                found.push(candidate);
            }
        };
        for &ty in steps {
            for bound in self.inherent_bounds(ty) {
                program
                    .trait_id(bound)
                    .into_iter()
                    .for_each(|id| offer(id.0, Origin::Bound(bound)));
            }
            hir.inherent_impls(ty).into_iter().for_each(|id| offer(id.0, Origin::InherentImpl(id)));
        }
        segment.traits.iter().for_each(|&id| offer(id.0, Origin::Trait(id)));
        found
    }

    /// The bounds whose methods a type has even if their traits are not in scope.
    fn inherent_bounds(&mut self, ty: Ty) -> Vec<Predicate> {
        let program = self.program;
        match program.kind(ty) {
            TyKind::Param(_) => {
                let clauses = self.cx.solver.env_clauses(self.infer.env()).iter();
                let clauses = clauses.map(|clause| clause.as_predicate());
                clauses.filter(|&clause| program.self_ty(clause) == Some(ty)).collect()
            }
            TyKind::Dyn(object) => {
                let principal =
                    object.principal(program).map(|(_, bound)| program.with_self_ty(bound, ty));
                let mut bounds = elaborate(program, principal);
                bounds.retain(|&bound| program.self_ty(bound) == Some(ty));
                bounds
            }
            _ => Vec::new(),
        }
    }

    fn pick_among(
        &mut self,
        candidates: &[Candidate],
        steps: &[Ty],
        span: Span,
        mode: Mode,
    ) -> Option<Result<Pick, ProbeError>> {
        if candidates.is_empty() {
            return None;
        }
        let autorefs = [
            Autoref::None,
            Autoref::Borrow(Mutability::Not),
            Autoref::Borrow(Mutability::Mut),
            Autoref::ToConst,
        ];
        let autorefs = if mode == Mode::Path { &autorefs[..1] } else { &autorefs };
        for (step, &ty) in steps.iter().enumerate() {
            for &autoref in autorefs {
                let self_ty = match (autoref, self.program.kind(ty)) {
                    (Autoref::None, _) => ty,
                    (Autoref::Borrow(mutability), _) => self.mk_ref(ty, mutability),
                    (Autoref::ToConst, TyKind::RawPtr(pointee, Mutability::Mut)) => {
                        self.program.mk_raw_ptr(pointee, Mutability::Not)
                    }
                    (Autoref::ToConst, _) => continue,
                };
                if let Some(result) = self.pick_for(candidates, self_ty, span, mode) {
                    return Some(result.map(|candidate| Pick {
                        candidate,
                        step,
                        autoref,
                        self_ty,
                    }));
                }
            }
        }
        None
    }

    /// The candidate that takes just this type. Inherent ones come before those of traits in scope.
    fn pick_for(
        &mut self,
        candidates: &[Candidate],
        self_ty: Ty,
        span: Span,
        mode: Mode,
    ) -> Option<Result<Candidate, ProbeError>> {
        [false, true].into_iter().find_map(|from_traits| {
            let tier =
                candidates.iter().filter(|c| matches!(c.origin, Origin::Trait(_)) == from_traits);
            let applicable: Candidates =
                tier.copied().filter(|&c| self.applies(c, self_ty, span, mode)).collect();
            let (&first, others) = applicable.split_first()?;
            Some(match self.program.decl(first.item).parent {
                _ if others.is_empty() => Ok(first),
                // Several bounds of one trait: which is meant is left to inference.
                Some(owner) if others.iter().all(|other| other.item == first.item) => {
                    Ok(Candidate { origin: Origin::Trait(TraitId(owner)), ..first })
                }
                _ => Err(ProbeError::Ambiguous(applicable.to_vec())),
            })
        })
    }

    /// What a candidate is called on, in terms of its own parameters.
    pub fn declared_receiver(&self, candidate: Candidate, mode: Mode) -> Ty {
        match (mode, candidate.origin) {
            (Mode::Method, _) => self.program[FnId(candidate.item)].inputs[0],
            (Mode::Path, Origin::InherentImpl(id)) => self.program[id].self_ty,
            (Mode::Path, _) => self.program.mk_ty_param(0),
        }
    }

    /// Arguments for a candidate's impl or trait: variables, but for what a bound fixes.
    pub fn owner_args(&mut self, origin: Origin) -> Terms {
        match origin {
            Origin::InherentImpl(id) => self.infer.fresh_args(id.0),
            Origin::Trait(id) => self.infer.fresh_args(id.0),
            Origin::Bound(bound) => Terms::from(self.program.args(self.infer.open_fresh(bound))),
        }
    }

    fn applies(&mut self, candidate: Candidate, self_ty: Ty, span: Span, mode: Mode) -> bool {
        let (program, declared) = (self.program, self.declared_receiver(candidate, mode));
        if !self.may_match(declared, self_ty)
            || (mode == Mode::Method && self.is_hidden_by_edition(candidate, self_ty))
        {
            return false;
        }
        self.probe(|this| {
            let mut args = this.owner_args(candidate.origin);
            let owner_count = args.len();
            let own = program.decl(candidate.item).params.iter();
            args.extend(own.map(|param| this.infer.new_var(param.kind.sort())));
            let receiver = this.instantiate(span, declared, &args);
            let env = this.infer.env();
            // To look for a method does not define an opaque type.
            this.infer.set_env(this.plain_env);
            let fits = this.unify(span, receiver, self_ty).is_ok();
            this.infer.set_env(env);
            fits && this.may_implement(candidate.origin, &args[..owner_count])
        })
    }

    fn may_implement(&mut self, origin: Origin, args: &[Term]) -> bool {
        let program = self.program;
        let goal = match origin {
            Origin::Bound(_) => return true,
            Origin::Trait(id) => program.mk_trait(id, args),
            Origin::InherentImpl(id) => {
                let clauses = program.decl(id).clauses.iter();
                program.mk_all(clauses.map(|clause| program.instantiate(clause.predicate, args)))
            }
        };
        let goal = self.normalize(Cause::default(), goal);
        self.infer.evaluate(goal) != Answer::No
    }

    /// A quick test of the outer constructors, which spares most candidates a snapshot.
    fn may_match(&mut self, declared: Ty, actual: Ty) -> bool {
        let (program, actual) = (self.program, self.infer.resolve_head(actual));
        match (program.head(declared).index_key(), program.head(actual)) {
            (None, _) | (_, Head::Infer(..) | Head::Alias(..) | Head::Error(_)) => true,
            (Some(Head::Ref(a)), Head::Ref(b)) => {
                a == b
                    && self.may_match(
                        program.args(declared)[1].as_ty(),
                        program.args(actual)[1].as_ty(),
                    )
            }
            (Some(wanted), head) => wanted == head,
        }
    }

    /// Older editions keep `into_iter` on arrays and boxed slices meaning what it meant.
    fn is_hidden_by_edition(&mut self, candidate: Candidate, self_ty: Ty) -> bool {
        let Origin::Trait(id) = candidate.origin else { return false };
        let (attrs, edition) = (self.cx.hir.item(id).attrs, self.body.edition);
        let boxed = self.boxed_ty(self_ty).map(|content| self.infer.resolve_head(content));
        let is_array = self.program.head(self_ty) == Head::Array;
        let is_boxed_slice = boxed.is_some_and(|content| self.program.head(content) == Head::Slice);
        (edition < 2021 && is_array && attrs.contains(Attrs::SKIP_ARRAY_DISPATCH))
            || (edition < 2024
                && is_boxed_slice
                && attrs.contains(Attrs::SKIP_BOXED_SLICE_DISPATCH))
    }
}
