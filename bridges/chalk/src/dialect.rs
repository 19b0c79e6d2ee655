//! Where chalk's language differs from Rust's, and how each difference is put in lazuli's terms.
//! Programs from text and from a database both go through here.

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

/// Marks the clauses of a trait that are about `Self`, which follow from it.
pub fn mark_supertraits(program: &Program, clauses: &mut [Clause]) {
    for clause in clauses {
        if program.self_ty(clause.predicate) == Some(program.mk_ty_param(0)) {
            clause.role = ClauseRole::Supertrait;
        }
    }
}

/// The clauses of a trait that are about one of its associated types, and so are bounds of it.
pub fn bounds_among(program: &Program, clauses: &[Clause], alias: Ty) -> Vec<Clause> {
    clauses.iter().filter(|it| program.self_ty(it.predicate) == Some(alias)).copied().collect()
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

/// A type alias, or the value of an associated type in an impl.
pub fn free_alias(name: impl Into<Name>, value: Ty) -> Decl {
    let alias = AliasDecl {
        kind: AliasKind::Free,
        const_ty: None,
        bounds: Vec::new(),
        value: Some(value.term()),
    };
    Decl::new(name, DeclKind::Alias(alias))
}

/// A variant whose fields are named by their positions.
pub fn variant(fields: impl IntoIterator<Item = Ty>) -> Variant {
    let field =
        |(index, ty): (usize, Ty)| Field { name: index.to_string().into(), span: Span::NONE, ty };
    Variant { fields: fields.into_iter().enumerate().map(field).collect(), ..Variant::default() }
}

/// Adds `impl<T: Trait, const N> Trait for [T; N]`, if the trait is `Copy` or `Clone`.
pub fn add_array_impl(program: &mut Program, id: TraitId) {
    let decl = program.decl(id);
    if matches!(decl.lang, Some(Lang::Copy | Lang::Clone)) && decl.params.len() == 1 {
        let element = program.mk_ty_param(0);
        let array = program.mk_array(element, program.mk_param(Sort::Const, 1).as_const());
        let header = program.mk_trait_ref(id, &[array.term()]);
        let clauses = vec![Clause::new(program.mk_trait(id, &[element.term()]))];
        let params = vec![param("T", Sort::Ty), param("N", Sort::Const)];
        add_impl(program, trait_impl(program, header, true), params, clauses, &[]);
    }
}

/// Adds a built-in impl, whose associated types have `values` in the trait's order.
fn add_impl(
    program: &mut Program,
    mut decl: ImplDecl,
    params: Vec<Param>,
    clauses: Vec<Clause>,
    values: &[Ty],
) {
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
    program.define(
        id,
        Decl { params, clauses, krate: krate(true), ..Decl::new("", DeclKind::Impl(decl)) },
    );
    program.add_impl(ImplId(id));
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

    /// Adds its impls of the traits `Coroutine` and `Unpin`, once it and they are defined.
    pub fn add_impls(&self, program: &mut Program, coroutine_trait: Option<TraitId>) {
        let ty = program.mk_adt(self.id, &program.identity_args(self.id)).term();
        let impls = [
            (
                coroutine_trait,
                &[ty, self.resume.term()][..],
                true,
                &[self.yields, self.returns][..],
            ),
            (program.lang_trait(Lang::Unpin), &[ty], self.is_movable, &[]),
        ];
        for (id, args, is_positive, values) in impls {
            if let Some(id) = id.filter(|&id| program.param_count(id) == args.len()) {
                let decl = trait_impl(program, program.mk_trait_ref(id, args), is_positive);
                add_impl(program, decl, program.decl(self.id).params.clone(), Vec::new(), values);
            }
        }
    }
}
