//! The orphan rule, and what it tells of the impls that other crates could add.

use std::ops::ControlFlow;

use lazuli_ir::*;

use crate::index::header_of;
use crate::infer::Infer;
use crate::obligation::Cause;
use crate::solver::Solver;

/// Why a crate may not write an impl of a foreign trait.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OrphanError {
    /// No argument of the trait is a local type.
    NoLocalType,
    /// A type parameter comes before the first local type, and is inside no other type.
    UncoveredParam {
        /// The parameter.
        param: Ty,
        /// The first local type, if there is one.
        local_after: Option<Ty>,
        /// The parameter is inside a projection. rustc accepts that with a warning.
        only_in_projection: bool,
    },
}

/// Another crate that could add an impl.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum OtherCrate {
    Upstream,
    Downstream,
}

/// What a scan of a trait's arguments stops at.
enum Found {
    Local(Ty),
    /// A variable, or the alias that normalized to one.
    Unknown(Ty),
}

impl Solver<'_> {
    /// Whether a trait impl's crate may write it.
    pub fn orphan_check(&self, id: ImplId) -> Result<(), OrphanError> {
        let (program, krate) = (self.program, self.program.decl(id).krate);
        let header = header_of(program, id);
        if program.decl(program.trait_of(header)).krate == krate
            || program.has(header, Flags::ERROR)
        {
            return Ok(());
        }
        let mut infer = self.infer(self.coherence_env(krate));
        infer.set_reader(id);
        let vars = infer.fresh_args(id);
        let args = program.args(program.instantiate(header, &vars));
        let unknown = match infer.scan(krate, args, &mut |_| true) {
            Some(Found::Local(_)) => return Ok(()),
            Some(Found::Unknown(ty)) => ty,
            None => return Err(OrphanError::NoLocalType),
        };
        let params = program.identity_args(id);
        let as_written = |ty: Ty| {
            program.replace(ty, Flags::INFER, |term, _| {
                Some(params[vars.iter().position(|&it| it == term)?])
            })
        };
        let local =
            |found| if let Some(Found::Local(ty)) = found { Some(as_written(ty)) } else { None };
        let var = program.find(unknown, Flags::TY_INFER, |_, head| matches!(head, Head::Infer(..)));
        Err(OrphanError::UncoveredParam {
            param: as_written(var.map_or(unknown, Term::as_ty)),
            local_after: local(infer.scan(krate, args, &mut |_| false)),
            only_in_projection: local(
                infer.scan(krate, args, &mut |ty| !program.head(ty).is_untried()),
            )
            .is_some(),
        })
    }

    pub(super) fn coherence_env(&self, krate: CrateId) -> Env {
        self.program.mk(Head::Env(Mode::Coherence(krate)), &[List::EMPTY.term(); 2]).as_env()
    }
}

impl Infer<'_> {
    /// The crate, if any, that could make a normalized goal true without `krate` knowing.
    pub(crate) fn who_may_implement(
        &mut self,
        krate: CrateId,
        id: TraitId,
        args: &[Term],
    ) -> Option<OtherCrate> {
        // A variable could turn out to be a type of some crate downstream.
        let mut has_unknown = false;
        for &arg in args {
            has_unknown |=
                matches!(self.scan(krate, &[arg], &mut |_| true), Some(Found::Unknown(_)));
        }
        if has_unknown {
            return Some(OtherCrate::Downstream);
        }
        let is_ours = self.program.decl(id).krate == krate
            || self.program[id].is_fundamental
            || self.scan(krate, args, &mut |_| true).is_some();
        (!is_ours).then_some(OtherCrate::Upstream)
    }

    /// The first local type in `args`, or the first uncovered unknown that `counts`.
    fn scan(
        &mut self,
        krate: CrateId,
        args: &[Term],
        counts: &mut dyn FnMut(Ty) -> bool,
    ) -> Option<Found> {
        args.iter().try_for_each(|&arg| self.scan_type(krate, arg, counts)).break_value()
    }

    fn scan_type(
        &mut self,
        krate: CrateId,
        mut written: Term,
        counts: &mut dyn FnMut(Ty) -> bool,
    ) -> ControlFlow<Found> {
        let program = self.program;
        let mut alias = None;
        loop {
            let ty = self.resolve_head(written).as_ty();
            if program.head(ty).sort() != Sort::Ty {
                return ControlFlow::Continue(());
            }
            // References and fundamental types neither cover a type nor make it foreign.
            written = match program.kind(ty) {
                TyKind::Alias(_, _, Rigidity::Untried) if alias.is_none() => {
                    alias = Some(ty);
                    self.normalize_head(Cause::default(), ty).0.term()
                }
                TyKind::Ref(_, referent, _) => referent.term(),
                TyKind::Adt(id, _) if program.decl(id).krate == krate => {
                    return ControlFlow::Break(Found::Local(ty));
                }
                TyKind::Adt(id, &[first, ..]) if program[id].is_fundamental => program
                    .args(ty)
                    .iter()
                    .copied()
                    .find(|&it| program.head(it).sort() == Sort::Ty)
                    .unwrap_or(first),
                TyKind::Dyn(object)
                    if object
                        .principal(program)
                        .is_some_and(|(id, _)| program.decl(id).krate == krate) =>
                {
                    return ControlFlow::Break(Found::Local(ty));
                }
                TyKind::Infer(VarKind::Ty, _) | TyKind::Param(_) | TyKind::Placeholder(..) => {
                    // An alias without parameters is one fixed foreign type, even if it is opaque.
                    let unknown = alias.unwrap_or(ty);
                    let is_open = alias.is_none_or(|alias| program.has(alias, Flags::TY_INFER));
                    return if is_open && counts(unknown) {
                        ControlFlow::Break(Found::Unknown(unknown))
                    } else {
                        ControlFlow::Continue(())
                    };
                }
                _ => return ControlFlow::Continue(()),
            };
        }
    }
}
