//! Where chalk's language differs from Rust's, and how each difference is put in lazuli's terms.
//! Programs from text and from a database both go through here.

use std::iter::successors;

use itertools::Itertools;
use lazuli::*;

/// The crate of all that is not `#[upstream]`.
pub const LOCAL: CrateId = CrateId::new(0);

pub fn krate(is_upstream: bool) -> CrateId {
    CrateId::new(is_upstream.into())
}

/// A generic parameter. Nothing is implicitly `Sized`, and a const's type is not checked.
pub fn param(name: impl Into<Name>, sort: Sort) -> Param {
    let kind = match sort {
        Sort::Ty => ParamKind::Ty { maybe_unsized: true, synthetic: false },
        Sort::Region => ParamKind::Region { late_bound: false },
        Sort::Const => ParamKind::Const(Ty::USIZE),
    };
    Param::new(name, kind)
}

/// Translates a parameter's variance, either way: chalk's for a lifetime is the reverse of rustc's.
pub fn variance(sort: Sort, variance: Variance) -> Variance {
    if sort == Sort::Region { Variance::Contravariant.then(variance) } else { variance }
}

/// Marks the clauses that follow from a trait: those about `Self`, and those about the associated
/// types that it has through other traits, which is how chalk spells `Super<Item: Bound>`.
pub fn mark_supertraits(program: &Program, clauses: &mut [Clause], is_own: impl Fn(DefId) -> bool) {
    let inherited_from = |&ty: &Ty| match program.kind(ty) {
        TyKind::Alias(AliasId(id), args, _) if !is_own(id) => Some(args.first()?.as_ty()),
        _ => None,
    };
    for clause in clauses {
        if successors(program.self_ty(clause.predicate), inherited_from).last()
            == Some(program.mk_ty_param(0))
        {
            clause.role = ClauseRole::Supertrait;
        }
    }
}

/// The role of a built-in trait's first associated type.
pub fn first_item_role(role: Lang) -> Option<Lang> {
    match role {
        Lang::FnOnce => Some(Lang::FnOnceOutput),
        Lang::Future => Some(Lang::FutureOutput),
        Lang::Pointee => Some(Lang::Metadata),
        Lang::DiscriminantKind => Some(Lang::Discriminant),
        _ => None,
    }
}

/// `dyn bounds + 'region`, from bounds about [`Ty::DYN_SELF`] in any order.
pub fn object(
    program: &Program,
    bounds: Vec<Predicate>,
    region: Region,
    is_auto: impl Fn(TraitId) -> bool,
) -> Ty {
    let rank = |&bound: &Predicate| match program.predicate_kind(program.skip_binder(bound)) {
        PredicateKind::Trait(id, _) if is_auto(id) => (2, Some(id.0)),
        PredicateKind::Trait(id, _) => (0, Some(id.0)),
        PredicateKind::Projection(alias, _) => (1, program.head(alias).def()),
        _ => (3, None),
    };
    program.mk_dyn(bounds.into_iter().unique().sorted_by_key(rank), region)
}

/// What assuming a clause gives. From `WellFormed(T)` follow the where-clauses of `T`.
pub fn assume(program: &Program, clause: Predicate) -> Vec<Predicate> {
    let PredicateKind::WellFormed(ty) = program.predicate_kind(clause) else { return vec![clause] };
    let declared = match program.head(ty) {
        Head::Adt(AdtId(id)) | Head::FnDef(FnId(id)) => &program.decl(id).clauses[..],
        _ => &[],
    };
    declared.iter().map(|it| program.instantiate(it.predicate, program.args(ty))).collect()
}

/// An impl with no items yet. Any impl may specialize another.
pub fn trait_impl(program: &Program, header: TraitRef, is_positive: bool) -> ImplDecl {
    let polarity = if is_positive { Polarity::Positive } else { Polarity::Negative };
    ImplDecl {
        polarity,
        may_specialize: true,
        ..ImplDecl::new(program.args(header)[0].as_ty(), Some(header))
    }
}

/// An alias for a type.
pub fn alias(kind: AliasKind, bounds: Vec<Clause>, value: Option<Ty>) -> DeclKind {
    DeclKind::Alias(AliasDecl { kind, const_ty: None, bounds, value: value.map(Ty::term) })
}

/// A type alias, or the value of an associated type in an impl.
pub fn free_alias(name: impl Into<Name>, value: Ty) -> Decl {
    Decl::new(name, alias(AliasKind::Free, Vec::new(), Some(value)))
}

/// A function that is known by its signature alone.
pub fn function(FnSig { header, inputs, output }: FnSig) -> DeclKind {
    DeclKind::Fn(FnDecl {
        header,
        inputs,
        output,
        has_self: false,
        has_body: false,
        is_async: false,
    })
}

/// A variant whose fields are named by their positions.
pub fn variant(fields: impl IntoIterator<Item = Ty>) -> Variant {
    let field =
        |(index, ty): (usize, Ty)| Field { name: index.to_string().into(), span: Span::NONE, ty };
    Variant { fields: fields.into_iter().enumerate().map(field).collect(), ..Variant::default() }
}

/// Defines an item of an impl that leaves out the associated type `declared`, which then stays rigid.
fn omitted_item(program: &Program, owner: DefId, declared: DefId) -> ImplItem {
    let (unknown, def) = (program.reserve(1), program.reserve(1));
    let Decl { name, params, .. } = program.decl(declared);
    program.define(
        unknown,
        Decl::new(
            name.clone(),
            alias(AliasKind::Opaque { uncaptured: Vec::new() }, Vec::new(), None),
        ),
    );
    let value = free_alias(name.clone(), program.mk_alias(AliasId(unknown), &[]));
    program.define(def, Decl { parent: Some(owner), params: params.clone(), ..value });
    ImplItem { def, trait_item: Some(declared), is_default: true }
}

/// Gives an impl an item for each associated type that it leaves out.
pub fn complete(program: &Program, id: DefId, decl: &mut ImplDecl) {
    for &declared in decl.trait_ref.iter().flat_map(|&it| &program[program.trait_of(it)].items) {
        if decl.item(declared).is_none() {
            decl.items.push(omitted_item(program, id, declared));
        }
    }
}

/// Defines `impl<T: Trait, const N> Trait for [T; N]`, if the trait is `Copy` or `Clone`.
pub fn array_impl(program: &Program, id: TraitId) -> Option<ImplId> {
    let decl = program.decl(id);
    (matches!(decl.lang, Some(Lang::Copy | Lang::Clone)) && decl.params.len() == 1).then(|| {
        let element = program.mk_ty_param(0);
        let array = program.mk_array(element, program.mk_param(Sort::Const, 1).as_const());
        let header = program.mk_trait_ref(id, &[array.term()]);
        let clauses = vec![Clause::new(program.mk_trait(id, &[element.term()]))];
        let params = vec![param("T", Sort::Ty), param("N", Sort::Const)];
        built_in_impl(program, trait_impl(program, header, true), params, clauses, &[])
    })
}

/// Defines an impl whose associated types have `values`, in the trait's order.
fn built_in_impl(
    program: &Program,
    mut decl: ImplDecl,
    params: Vec<Param>,
    clauses: Vec<Clause>,
    values: &[Ty],
) -> ImplId {
    let id = program.reserve(1);
    let items = decl.trait_ref.iter().flat_map(|&header| &program[program.trait_of(header)].items);
    for (&item, &value) in items.zip(values) {
        let def = program.reserve(1);
        program.define(
            def,
            Decl { parent: Some(id), ..free_alias(program.decl(item).name.clone(), value) },
        );
        decl.items.push(ImplItem { def, trait_item: Some(item), is_default: false });
    }
    complete(program, id, &mut decl);
    program.define(
        id,
        Decl { params, clauses, krate: krate(true), ..Decl::new("", DeclKind::Impl(decl)) },
    );
    ImplId(id)
}

/// A coroutine, which lazuli sees as an enum of all that it holds, with impls.
pub struct Coroutine {
    pub id: AdtId,
    pub is_movable: bool,
    pub resume: Ty,
    pub yields: Ty,
    pub returns: Ty,
    /// Its captures, and what it holds across a `yield` with the lifetimes erased.
    pub held: Vec<Ty>,
}

impl Coroutine {
    pub fn kind(&self) -> DeclKind {
        let (variants, repr) =
            (vec![variant(self.held.iter().copied())], Some(Ty::scalar(Scalar::U32)));
        DeclKind::Adt(AdtDecl { kind: AdtKind::Enum, variants, repr, is_fundamental: false })
    }

    /// Defines its impl of a trait, if that is `Unpin` or `coroutine_trait`.
    pub fn impl_of(
        &self,
        program: &Program,
        id: TraitId,
        coroutine_trait: Option<TraitId>,
    ) -> Option<ImplId> {
        let ty = program.mk_adt(self.id, &program.identity_args(self.id)).term();
        let (args, is_positive, values) = match Some(id) {
            id if id == coroutine_trait => {
                (&[ty, self.resume.term()][..], true, &[self.yields, self.returns][..])
            }
            id if id == program.lang_trait(Lang::Unpin) => (&[ty][..], self.is_movable, &[][..]),
            _ => return None,
        };
        (program.param_count(id) == args.len()).then(|| {
            let decl = trait_impl(program, program.mk_trait_ref(id, args), is_positive);
            built_in_impl(program, decl, program.decl(self.id).params.clone(), Vec::new(), values)
        })
    }
}
