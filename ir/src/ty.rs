//! Types: how to make them and how to look at them.

use crate::decl::AliasKind;
use crate::fold::Foldable;
use crate::head::*;
use crate::ids::*;
use crate::program::Program;
use crate::term::*;

/// A type, by its outermost constructor.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum TyKind<'p> {
    Scalar(Scalar),
    Str,
    Never,
    Adt(AdtId, &'p [Term]),
    Tuple(Tys<'p>),
    Array(Ty, Const),
    Slice(Ty),
    Ref(Region, Ty, Mutability),
    RawPtr(Ty, Mutability),
    /// See [`Program::open_sig`] for its inputs and output.
    FnPtr(FnHeader),
    /// The type of a function item, with its early-bound arguments. See [`Program::fn_sig`].
    FnDef(FnId, &'p [Term]),
    Closure(ClosureTy<'p>),
    /// Marks a closure's kind.
    ClosureKind(ClosureKind),
    Coroutine(CoroutineTy<'p>),
    Dyn(DynTy<'p>),
    /// The self type in the bounds of a `dyn` type.
    DynSelf,
    Alias(AliasId, &'p [Term], Rigidity),
    Param(ParamIndex),
    Infer(VarKind, VarId),
    Bound,
    Placeholder(Universe, BoundVar),
    Error,
}

/// A list of types.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tys<'p>(pub &'p [Term]);

impl<'p> Tys<'p> {
    /// The types, in order.
    pub fn iter(self) -> impl DoubleEndedIterator<Item = Ty> + ExactSizeIterator + Clone + 'p {
        self.0.iter().map(|term| term.as_ty())
    }

    /// The type at a position.
    pub fn get(self, index: usize) -> Option<Ty> {
        self.0.get(index).map(|term| term.as_ty())
    }

    /// How many types there are.
    pub fn len(self) -> usize {
        self.0.len()
    }

    /// Whether there are none.
    pub fn is_empty(self) -> bool {
        self.0.is_empty()
    }
}

/// The type of a closure. Its kind and captures are variables until its body has been checked.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ClosureTy<'p> {
    /// The closure.
    pub id: ClosureId,
    /// The arguments of the item that it is in.
    pub parent_args: &'p [Term],
    /// A [`TyKind::ClosureKind`].
    pub kind: Ty,
    /// A function pointer type with the closure's parameters and result.
    pub sig: Ty,
    /// A tuple of the types that it captures.
    pub captures: Ty,
}

/// The type of an `async` block or body. The host supplies the types held across its `await`s.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CoroutineTy<'p> {
    /// The block.
    pub id: ClosureId,
    /// The arguments of the item that it is in.
    pub parent_args: &'p [Term],
    /// What awaiting it gives.
    pub output: Ty,
    /// A tuple of the types that it captures.
    pub captures: Ty,
}

/// A trait object type.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DynTy<'p> {
    /// The region that the erased type outlives.
    pub region: Region,
    bounds: &'p [Term],
}

impl<'p> DynTy<'p> {
    /// Predicates about [`Ty::DYN_SELF`]: the principal trait if there is one, a binding for each
    /// associated type, and the auto traits in the order of their ids.
    pub fn bounds(self) -> impl Iterator<Item = Predicate> + Clone + 'p {
        self.bounds.iter().map(|bound| bound.as_predicate())
    }

    /// The bound of the trait that is not an auto trait.
    pub fn principal(self, program: &Program) -> Option<(TraitId, Predicate)> {
        let first = self.bounds().next()?;
        program.trait_id(first).filter(|&id| !program[id].is_auto).map(|id| (id, first))
    }

    /// The bounds that give associated types their values.
    pub fn bindings(self, program: &'p Program) -> impl Iterator<Item = Predicate> + 'p {
        self.bounds().filter(|&bound| program.trait_id(bound).is_none())
    }

    /// The auto traits that are listed.
    pub fn auto_traits(self, program: &'p Program) -> impl Iterator<Item = TraitId> + 'p {
        self.bounds().filter_map(|bound| program.trait_id(bound)).filter(|&id| program[id].is_auto)
    }
}

/// A signature whose bound variables have been replaced.
#[derive(Clone, Debug, PartialEq)]
pub struct FnSig {
    /// Its safety and calling convention.
    pub header: FnHeader,
    /// The types of its parameters.
    pub inputs: Vec<Ty>,
    /// Its return type.
    pub output: Ty,
}

impl Foldable for FnSig {
    fn map_terms(self, f: &mut impl FnMut(Term) -> Term) -> FnSig {
        FnSig { inputs: self.inputs.map_terms(f), output: self.output.map_terms(f), ..self }
    }
}

impl Program {
    /// Looks at a type's outermost constructor.
    #[inline]
    pub fn kind(&self, ty: Ty) -> TyKind<'_> {
        let node = self.node(ty);
        match (node.head, node.args()) {
            (Head::Scalar(scalar), _) => TyKind::Scalar(scalar),
            (Head::Str, _) => TyKind::Str,
            (Head::Never, _) => TyKind::Never,
            (Head::Adt(id), args) => TyKind::Adt(id, args),
            (Head::Tuple, fields) => TyKind::Tuple(Tys(fields)),
            (Head::Array, [element, len]) => TyKind::Array(element.as_ty(), len.as_const()),
            (Head::Slice, [element]) => TyKind::Slice(element.as_ty()),
            (Head::Ref(mutability), [region, referent]) => {
                TyKind::Ref(region.as_region(), referent.as_ty(), mutability)
            }
            (Head::RawPtr(mutability), [pointee]) => TyKind::RawPtr(pointee.as_ty(), mutability),
            (Head::FnPtr(header), _) => TyKind::FnPtr(header),
            (Head::FnDef(id), args) => TyKind::FnDef(id, args),
            (Head::Closure(id), [parent_args @ .., kind, sig, captures]) => {
                let (kind, sig, captures) = (kind.as_ty(), sig.as_ty(), captures.as_ty());
                TyKind::Closure(ClosureTy { id, parent_args, kind, sig, captures })
            }
            (Head::ClosureKind(kind), _) => TyKind::ClosureKind(kind),
            (Head::Coroutine(id), [parent_args @ .., output, captures]) => {
                let (output, captures) = (output.as_ty(), captures.as_ty());
                TyKind::Coroutine(CoroutineTy { id, parent_args, output, captures })
            }
            (Head::Dyn, [region, bounds @ ..]) => {
                TyKind::Dyn(DynTy { region: region.as_region(), bounds })
            }
            (Head::DynSelf, _) => TyKind::DynSelf,
            (Head::Alias(_, id, rigidity), args) => TyKind::Alias(id, args, rigidity),
            (Head::Param(_, index), _) => TyKind::Param(index),
            (Head::Infer(kind, var), _) => TyKind::Infer(kind, var),
            (Head::Bound(..), _) => TyKind::Bound,
            (Head::Placeholder(_, universe, var), _) => TyKind::Placeholder(universe, var),
            _ => TyKind::Error,
        }
    }

    /// `Adt<args>`
    pub fn mk_adt(&self, id: AdtId, args: &[Term]) -> Ty {
        self.mk(Head::Adt(id), args).as_ty()
    }

    /// `(fields,)`
    pub fn mk_tuple(&self, fields: impl IntoIterator<Item = Ty>) -> Ty {
        self.mk(Head::Tuple, &fields.into_iter().map(Ty::term).collect::<Terms>()).as_ty()
    }

    /// `[element; len]`
    pub fn mk_array(&self, element: Ty, len: Const) -> Ty {
        self.mk(Head::Array, &[element.term(), len.term()]).as_ty()
    }

    /// `[element]`
    pub fn mk_slice(&self, element: Ty) -> Ty {
        self.mk(Head::Slice, &[element.term()]).as_ty()
    }

    /// `&'region referent` or `&'region mut referent`
    pub fn mk_ref(&self, region: Region, referent: Ty, mutability: Mutability) -> Ty {
        self.mk(Head::Ref(mutability), &[region.term(), referent.term()]).as_ty()
    }

    /// `*const pointee` or `*mut pointee`
    pub fn mk_raw_ptr(&self, pointee: Ty, mutability: Mutability) -> Ty {
        self.mk(Head::RawPtr(mutability), &[pointee.term()]).as_ty()
    }

    /// The type of a function item. Arguments for late-bound lifetimes, if given, are dropped.
    pub fn mk_fn_def(&self, id: FnId, args: &[Term]) -> Ty {
        let early = self.params(id).take_while(|param| !param.is_late_bound()).count();
        self.mk(Head::FnDef(id), &args[..early.min(args.len())]).as_ty()
    }

    /// The type of a closure.
    pub fn mk_closure(&self, closure: ClosureTy<'_>) -> Ty {
        let own = [closure.kind, closure.sig, closure.captures].map(Ty::term);
        self.mk(Head::Closure(closure.id), &[closure.parent_args, &own].concat()).as_ty()
    }

    /// The type that marks a closure's kind.
    pub fn mk_closure_kind(&self, kind: ClosureKind) -> Ty {
        self.mk(Head::ClosureKind(kind), &[]).as_ty()
    }

    /// The type of an `async` block.
    pub fn mk_coroutine(&self, coroutine: CoroutineTy<'_>) -> Ty {
        let own = [coroutine.output, coroutine.captures].map(Ty::term);
        self.mk(Head::Coroutine(coroutine.id), &[coroutine.parent_args, &own].concat()).as_ty()
    }

    /// `dyn bounds + 'region`, with the bounds as [`DynTy::bounds`] describes them.
    pub fn mk_dyn(&self, bounds: impl IntoIterator<Item = Predicate>, region: Region) -> Ty {
        let args = [region.term()].into_iter().chain(bounds.into_iter().map(Predicate::term));
        self.mk(Head::Dyn, &args.collect::<Terms>()).as_ty()
    }

    /// An untried type alias.
    pub fn mk_alias(&self, id: AliasId, args: &[Term]) -> Ty {
        self.mk(Head::Alias(Sort::Ty, id, Rigidity::Untried), args).as_ty()
    }

    /// A type parameter.
    pub fn mk_ty_param(&self, index: usize) -> Ty {
        self.mk_param(Sort::Ty, index).as_ty()
    }

    /// The signature of a function with these early-bound arguments, as a function pointer type
    /// that binds its late-bound lifetimes.
    pub fn fn_sig(&self, id: FnId, args: &[Term]) -> Ty {
        let (decl, mut late) = (&self[id], self.identity_args(id));
        let late_count = self.decl(id).params.iter().filter(|param| param.is_late_bound()).count();
        late.drain(..late.len() - late_count);
        self.instantiate(self.mk_fn_ptr(&late, decl.header, &decl.inputs, decl.output), args)
    }

    /// For a projection, the trait that it belongs to, with that trait's arguments.
    pub fn projection_trait_ref(&self, alias: impl Interned) -> Option<TraitRef> {
        let Head::Alias(_, id, _) = self.head(alias) else { return None };
        let AliasKind::Projection(trait_id) = self[id].kind else { return None };
        Some(self.mk_trait_ref(trait_id, self.args(alias).get(..self.decl(trait_id).params.len())?))
    }
}
