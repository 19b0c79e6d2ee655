//! The traits that the language implements, by the structure of the self type.

use lazuli_ir::*;

use super::candidate::*;
use crate::answer::{Certainty, NoSolution};
use crate::infer::Infer;
use crate::obligation::Origin;

impl<'s> Infer<'s> {
    /// The table of which rule serves which trait, for which types.
    #[inline]
    pub(super) fn builtin_sources(&self, goal: Goal<'s>, sources: &mut Sources) {
        use Head::{Closure, Coroutine, FnDef, FnPtr, Tuple};
        let (program, head) = (self.program, self.program.head(goal.args[0]));
        let rule = match (program.decl(goal.trait_id).lang, head) {
            _ if program[goal.trait_id].is_alias => Builtin::TraitAlias,
            _ if program[goal.trait_id].is_auto && self.has_structural_impl(goal) => {
                Builtin::AutoTrait
            }
            (None, _) => return,
            (Some(Lang::Sized), _) => Builtin::Sized,
            (
                Some(Lang::Copy | Lang::Clone),
                Tuple | Closure(_) | FnDef(_) | FnPtr(_) | Head::Infer(..),
            ) => Builtin::CopyClone,
            (Some(Lang::Fn | Lang::FnMut | Lang::FnOnce), Closure(_) | FnDef(_) | FnPtr(_)) => {
                Builtin::Callable
            }
            (
                Some(Lang::AsyncFn | Lang::AsyncFnMut | Lang::AsyncFnOnce),
                Closure(_) | FnDef(_) | FnPtr(_),
            ) => Builtin::AsyncCallable,
            (Some(Lang::Future), Coroutine(_)) => Builtin::Future,
            (Some(Lang::Pointee), _) => Builtin::Pointee,
            (Some(Lang::DiscriminantKind), _) => Builtin::Discriminant,
            (Some(Lang::MetaSized | Lang::PointeeSized | Lang::Destruct), _) => Builtin::Marker,
            (Some(Lang::Tuple), Tuple) | (Some(Lang::FnPtr), FnPtr(_)) => Builtin::Marker,
            (Some(Lang::Unsize), _) => return self.unsize_sources(goal, sources),
            _ => return,
        };
        sources.push(Source::Builtin(rule));
    }

    pub(super) fn match_builtin(&mut self, rule: Builtin, goal: Goal<'s>) -> Matched {
        let program = self.program;
        match (rule, goal.alias) {
            (Builtin::Sized, _) => self.sized(goal),
            (Builtin::CopyClone, _) => self.copy_or_clone(goal),
            (Builtin::AutoTrait, _) => self.auto_trait(goal),
            (Builtin::Callable, _) => self.callable(goal),
            (Builtin::AsyncCallable, _) => self.async_callable(goal),
            (Builtin::Unsize, _) => self.unsize(goal),
            (Builtin::Upcast(principal), _) => self.upcast(goal, principal),
            (Builtin::TraitAlias, _) => self.trait_alias(goal),
            (Builtin::Pointee, Some((id, alias))) => self.metadata(goal.self_ty(), id, alias),
            (Builtin::Discriminant, Some((_, alias))) => self.discriminant(goal.self_ty(), alias),
            (Builtin::Future, Some(_)) => match program.kind(goal.self_ty()) {
                TyKind::Coroutine(coroutine) => Match::value(coroutine.output),
                _ => Err(NoSolution),
            },
            // The assumption that makes the alias rigid does so only for its own arguments.
            (Builtin::Rigid, Some((_, alias))) if program.has(alias, Flags::TY_INFER) => {
                self.emit(program.mk_trait(goal.trait_id, goal.args), Origin::Condition);
                Match::rigid(program, alias)
            }
            (_, Some((_, alias))) => Match::rigid(program, alias),
            (_, None) => Match::holds(),
        }
    }

    /// The goal's trait holds for each of `parts`.
    #[inline]
    fn holds_for_all(&mut self, goal: Goal<'s>, parts: impl IntoIterator<Item = Ty>) -> Matched {
        let mut args = Terms::from(goal.args);
        for part in parts {
            args[0] = part.term();
            self.emit(self.program.mk_trait(goal.trait_id, &args), Origin::Condition);
        }
        Match::holds()
    }

    fn sized(&mut self, goal: Goal<'s>) -> Matched {
        let (program, facts) = (self.program, &self.solver.facts);
        let tail = match program.kind(goal.self_ty()) {
            _ if facts.is_plainly_sized(goal.args[0]) => None,
            TyKind::Tuple(fields) => fields.iter().next_back(),
            TyKind::Adt(id, args) if program[id].kind != AdtKind::Extern => {
                program.instantiate(facts.sized_constraint(id), args)
            }
            _ => return Err(NoSolution),
        };
        self.holds_for_all(goal, tail)
    }

    /// Scalars, references and arrays have ordinary impls in `core`.
    fn copy_or_clone(&mut self, goal: Goal<'s>) -> Matched {
        match self.program.kind(goal.self_ty()) {
            TyKind::Tuple(fields) => self.holds_for_all(goal, fields.iter()),
            TyKind::Closure(closure) => self.holds_for_all(goal, [closure.captures]),
            _ => Match::holds(),
        }
    }

    /// Any impl of an auto trait for a type constructor turns the structural rule off for all of
    /// it, even where that impl does not apply.
    fn has_structural_impl(&self, goal: Goal<'s>) -> bool {
        let (program, node) = (self.program, self.program.node(goal.args[0]));
        match node.head {
            Head::Param(..) | Head::Placeholder(..) | Head::Dyn => false,
            Head::Adt(id) if program[id].kind == AdtKind::Extern => false,
            Head::Coroutine(_) if program.decl(goal.trait_id).lang == Some(Lang::Unpin) => false,
            Head::Alias(_, id, _) => matches!(program[id].kind, AliasKind::Opaque { .. }),
            _ => !self.has_impl_for_constructor(goal.trait_id, node),
        }
    }

    fn has_impl_for_constructor(&self, trait_id: TraitId, ty: &Node) -> bool {
        self.solver.impl_index(trait_id).relevant(ty.head).any(|id| {
            let own = self.program.node(self.program[id].self_ty);
            own.head != ty.head || own.args().len() == ty.args().len()
        })
    }

    /// A type has an auto trait if all that it holds has. An opaque type leaks those of its hidden type.
    fn auto_trait(&mut self, goal: Goal<'s>) -> Matched {
        let program = self.program;
        match program.kind(goal.self_ty()) {
            TyKind::Adt(id, args) if program.decl(id).lang == Some(Lang::PhantomData) => {
                self.holds_for_all(goal, Tys(args).iter())
            }
            TyKind::Adt(id, args) => self.holds_for_all(
                goal,
                program[id].fields().map(|it| program.instantiate(it.ty, args)),
            ),
            TyKind::Tuple(fields) => self.holds_for_all(goal, fields.iter()),
            TyKind::Array(part, _)
            | TyKind::Slice(part)
            | TyKind::Ref(_, part, _)
            | TyKind::RawPtr(part, _) => self.holds_for_all(goal, [part]),
            TyKind::Str => self.holds_for_all(goal, [program.mk_slice(Ty::U8)]),
            TyKind::Closure(closure) => self.holds_for_all(goal, [closure.captures]),
            TyKind::Coroutine(coroutine) => {
                match self.solver.host.coroutine_witness(self.solver, coroutine.id) {
                    Some(held) => {
                        let held =
                            program.instantiate(program.unnormalize(held), coroutine.parent_args);
                        self.holds_for_all(goal, held.into_iter().chain([coroutine.captures]))
                    }
                    None => self
                        .holds_for_all(goal, [coroutine.captures])
                        .and_then(|_| self.unknown(coroutine.id.0)),
                }
            }
            TyKind::Alias(id, args, _) => {
                let is_open = self.is_being_defined(program.head(goal.self_ty()));
                match if is_open { None } else { self.hidden_type(id, args) } {
                    Some(hidden) => self.holds_for_all(goal, [hidden]),
                    None => self.unknown(id.0),
                }
            }
            TyKind::Infer(..) => Match::with(Certainty::AMBIGUOUS),
            _ => Match::holds(),
        }
    }

    fn trait_alias(&mut self, goal: Goal<'s>) -> Matched {
        for clause in &self.program.decl(goal.trait_id).clauses {
            self.emit(self.program.instantiate(clause.predicate, goal.args), Origin::Condition);
        }
        Match::holds()
    }

    /// `Pointee::Metadata`: what a pointer to the type holds beside the address.
    fn metadata(&mut self, ty: Ty, id: AliasId, alias: Term) -> Matched {
        let program = self.program;
        let of_tail = |tail: Option<Ty>| {
            Match::value(tail.map_or(Ty::UNIT, |tail| program.mk_alias(id, &[tail.term()])))
        };
        match program.kind(ty) {
            TyKind::Str | TyKind::Slice(_) => Match::value(Ty::USIZE),
            TyKind::Dyn(_) => {
                Match::value(program.mk_adt(
                    AdtId(program.lang(Lang::DynMetadata).ok_or(NoSolution)?),
                    &[ty.term()],
                ))
            }
            TyKind::Adt(adt, args) => {
                of_tail(program[adt].tail().map(|tail| program.instantiate(tail.ty, args)))
            }
            TyKind::Tuple(fields) => of_tail(fields.iter().next_back()),
            TyKind::Param(_) | TyKind::Alias(..) | TyKind::Placeholder(..) => {
                let sized = program
                    .mk_trait(program.lang_trait(Lang::Sized).ok_or(NoSolution)?, &[ty.term()]);
                match self.probe(|infer| infer.solve_goal(sized)) {
                    Ok(Certainty::Yes) => Match::value(Ty::UNIT),
                    Ok(maybe) => Match::with(maybe),
                    Err(NoSolution) => Match::rigid(program, alias),
                }
            }
            _ => Match::value(Ty::UNIT),
        }
    }

    fn discriminant(&self, ty: Ty, alias: Term) -> Matched {
        let program = self.program;
        match program.kind(ty) {
            TyKind::Adt(id, _) if program[id].kind == AdtKind::Enum => {
                Match::value(program[id].repr.unwrap_or(Ty::ISIZE))
            }
            TyKind::Param(_) | TyKind::Alias(..) | TyKind::Placeholder(..) => {
                Match::rigid(program, alias)
            }
            _ => Match::value(Ty::U8),
        }
    }
}
