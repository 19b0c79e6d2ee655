//! Declarations.

use lazuli::*;
use lazuli_hir::Diagnostic;
use rustc_hash::FxHashSet;

use super::attribute;
use super::term::{Lowered, Lowerer, fail, member, unbound};
use crate::dialect;
use crate::text::names::{Names, child_ids};
use crate::text::tree::{self, Item, ItemKind, Path, Variable, Word};

/// What a program says that lazuli's declarations have no place for.
#[derive(Default)]
pub struct Extras {
    /// The items, in the order in which they are written.
    pub items: Vec<DefId>,
    pub custom_clauses: Vec<Span>,
    /// The errors of names that are defined twice. Goals get the last definition.
    pub duplicates: Vec<Diagnostic>,
    pub coroutine_trait: Option<TraitId>,
    /// `#[one_zst]`
    pub zero_sized: FxHashSet<DefId>,
    /// `#[repr(C)]` or `#[repr(packed)]`
    pub fixed_layout: FxHashSet<DefId>,
    coroutines: Vec<dialect::Coroutine>,
}

/// Adds the items to the program.
pub fn lower_items(
    program: &mut Program,
    items: &[Item<'_>],
) -> Result<(Names, Extras), Vec<Diagnostic>> {
    let (mut errors, mut extras) = (Vec::new(), Extras::default());
    let (names, ids) = Names::collect(program, items, &mut extras.duplicates);
    let mut impls = Vec::new();
    for (item, &id) in items.iter().zip(&ids) {
        match Lowerer::new(program, &names).item(item, id, &mut extras) {
            Ok(decl @ Decl { kind: DeclKind::Impl(_), .. }) => impls.push((id, decl)),
            Ok(decl) => drop(program.define(id, decl)),
            Err(error) => errors.push(*error),
        }
    }
    if !errors.is_empty() {
        return Err(errors);
    }
    for (id, mut decl) in impls {
        if let DeclKind::Impl(decl) = &mut decl.kind {
            dialect::complete(program, id, decl);
        }
        program.define(id, decl);
        program.add_impl(ImplId(id));
    }
    let traits = ids.iter().filter(|&&id| matches!(program.decl(id).kind, DeclKind::Trait(_)));
    let built_in: Vec<_> =
        traits.flat_map(|&id| extras.built_in_impls(program, TraitId(id))).collect();
    built_in.into_iter().for_each(|id| program.add_impl(id));
    Ok((names, Extras { items: ids, ..extras }))
}

impl Extras {
    fn built_in_impls(&self, program: &Program, id: TraitId) -> Vec<ImplId> {
        let of_coroutines =
            self.coroutines.iter().map_while(|it| it.impl_of(program, id, self.coroutine_trait));
        of_coroutines.chain(dialect::array_impl(program, id)).collect()
    }
}

impl<'t> Lowerer<'_, 't> {
    /// All of an item but what is particular to its kind. Its parameters come into scope.
    fn header(&mut self, item: &Item<'t>) -> Lowered<Decl> {
        attribute::validate(item)?;
        let inherited = self.params.len();
        if let ItemKind::Trait(_) = item.kind {
            self.declare(&[Variable {
                name: Word { text: "Self", ..item.name },
                kind: VarKind::Ty,
            }])?;
        }
        self.declare(&item.params)?;
        Ok(Decl {
            span: item.name.span,
            krate: dialect::krate(item.has("upstream")),
            params: self.params[inherited..].to_vec(),
            clauses: self.where_clauses(&item.clauses)?,
            lang: attribute::role(item)?,
            ..Decl::new(item.name.text, DeclKind::Scope)
        })
    }

    fn item(&mut self, item: &Item<'t>, id: DefId, extras: &mut Extras) -> Lowered<Decl> {
        let mut decl = self.header(item)?;
        extras.zero_sized.extend(item.has("one_zst").then_some(id));
        extras.fixed_layout.extend(
            item.attribute_args("repr").any(|it| matches!(it.text, "C" | "packed")).then_some(id),
        );
        decl.kind = match &item.kind {
            ItemKind::Struct(fields) => {
                adt(item, AdtKind::Struct, vec![self.variant(item.name, fields)?])?
            }
            ItemKind::Enum(variants) => {
                let variants = variants.iter().map(|(name, fields)| self.variant(*name, fields));
                adt(item, AdtKind::Enum, variants.collect::<Lowered<_>>()?)?
            }
            ItemKind::ExternType => adt(item, AdtKind::Extern, Vec::new())?,
            ItemKind::Trait(_) => {
                if item.attribute_args("lang").any(|it| it.text == "coroutine") {
                    extras.coroutine_trait = Some(TraitId(id));
                }
                let is_own = |def| child_ids(id).take(item.children().len()).any(|it| it == def);
                dialect::mark_supertraits(self.program, &mut decl.clauses, is_own);
                self.a_trait(item, TraitId(id), &decl)?
            }
            ItemKind::Impl { is_positive, path, self_ty, items } => {
                decl.span = decl.span.to(self_ty.span);
                decl.name = Name::default();
                self.an_impl(id, *is_positive, (self_ty, path), items)?
            }
            ItemKind::Opaque { bounds, hidden } => dialect::alias(
                AliasKind::Opaque { uncaptured: Vec::new() },
                self.bounds(self.own_alias(id), bounds)?,
                Some(self.ty(hidden)?),
            ),
            ItemKind::Fn(signature) => dialect::function(self.signature(signature)?),
            ItemKind::Closure { kind, signature, captures } => {
                dialect::free_alias("", self.closure(&decl, *kind, signature, captures)?).kind
            }
            ItemKind::Coroutine(coroutine) => {
                let coroutine = self.coroutine(AdtId(id), coroutine)?;
                extras.coroutines.push_mut(coroutine).kind()
            }
            ItemKind::CustomClause | ItemKind::AssocType(_) | ItemKind::AssocValue { .. } => {
                extras.custom_clauses.push(decl.span);
                DeclKind::Scope
            }
        };
        if let DeclKind::Adt(_) | DeclKind::Fn(_) = decl.kind {
            attribute::set_variances(item, &mut decl.params)?;
        }
        Ok(decl)
    }

    fn own_args(&self) -> Terms {
        self.scope.iter().map(|&(_, param)| param).collect()
    }

    fn own_alias(&self, id: DefId) -> Ty {
        self.program.mk_alias(AliasId(id), &self.own_args())
    }

    fn variant(&mut self, name: Word<'_>, written: &[tree::Field<'t>]) -> Lowered<Variant> {
        let types: Vec<_> =
            written.iter().map(|field| self.ty(&field.ty)).collect::<Lowered<_>>()?;
        let mut variant =
            Variant { name: name.text.into(), span: name.span, ..dialect::variant(types) };
        for (field, written) in variant.fields.iter_mut().zip(written) {
            field.span = written.ty.span;
            if let Some(name) = written.name {
                field.name = name.text.into();
            }
        }
        Ok(variant)
    }

    fn a_trait(&mut self, item: &Item<'t>, id: TraitId, decl: &Decl) -> Lowered<DeclKind> {
        if item.has("auto")
            && !(item.params.is_empty() && item.clauses.is_empty() && item.children().is_empty())
        {
            return fail(
                item.name.span,
                "E0567",
                "an auto trait may have no parameters, where-clauses or items".into(),
            );
        }
        let mut role = decl.lang.and_then(dialect::first_item_role);
        let mut items = Vec::new();
        for (child, def) in item.children().iter().zip(child_ids(id.0)) {
            let ItemKind::AssocType(bounds) = &child.kind else { continue };
            let mut inner = self.clone();
            let (header, alias) = (inner.header(child)?, inner.own_alias(def));
            let kind =
                dialect::alias(AliasKind::Projection(id), inner.bounds(alias, bounds)?, None);
            let lang = header.lang.or(role.take().filter(|_| child.params.is_empty()));
            self.program
                .define(def, Decl { parent: Some(id.0), krate: decl.krate, lang, kind, ..header });
            items.push(def);
        }
        Ok(DeclKind::Trait(TraitDecl {
            items,
            is_auto: item.has("auto"),
            is_marker: item.has("marker"),
            is_coinductive: item.has("coinductive"),
            is_fundamental: item.has("fundamental"),
            dyn_compatible: Some(item.has("object_safe")),
            ..TraitDecl::default()
        }))
    }

    fn an_impl(
        &mut self,
        id: DefId,
        is_positive: bool,
        (self_ty, path): (&tree::Term<'t>, &Path<'t>),
        items: &[Item<'t>],
    ) -> Lowered<DeclKind> {
        let self_ty = self.ty(self_ty)?;
        let (named, header) = self.trait_ref(self_ty, unbound(path)?)?;
        let mut decl = dialect::trait_impl(self.program, header, is_positive);
        for (child, def) in items.iter().zip(child_ids(id)) {
            let ItemKind::AssocValue { is_default, value } = &child.kind else { continue };
            let (declared, Word { text, span }) = (member(named, child.name)?, child.name);
            if !is_positive {
                return fail(span, "E0749", "a negative impl may have no items".into());
            }
            if !child.params.iter().map(|it| it.kind.sort()).eq(declared.sorts.iter().copied()) {
                return fail(
                    span,
                    "E0049",
                    format!("the parameters of `{text}` differ from those in the trait"),
                );
            }
            let mut inner = self.clone();
            let params = inner.header(child)?.params;
            self.program.define(
                def,
                Decl {
                    span,
                    parent: Some(id),
                    params,
                    ..dialect::free_alias(text, inner.ty(value)?)
                },
            );
            decl.items.push(ImplItem {
                def,
                trait_item: Some(declared.id),
                is_default: *is_default,
            });
        }
        Ok(DeclKind::Impl(decl))
    }

    /// A closure's type holds its signature and captures. Its name is an alias for that, so that
    /// closures may name each other in any order.
    fn closure(
        &mut self,
        decl: &Decl,
        kind: ClosureKind,
        signature: &tree::Signature<'t>,
        captures: &[tree::Term<'t>],
    ) -> Lowered<Ty> {
        let (program, id, sig) =
            (self.program, self.program.reserve(1), self.signature(signature)?);
        program.define(id, decl.clone());
        Ok(program.mk_closure(ClosureTy {
            id: ClosureId(id),
            parent_args: &self.own_args(),
            kind: program.mk_closure_kind(kind),
            sig: program.mk_fn_ptr(&[], sig.header, &sig.inputs, sig.output),
            captures: program.mk_tuple(self.types(captures)?),
        }))
    }

    fn coroutine(
        &mut self,
        id: AdtId,
        written: &tree::Coroutine<'t>,
    ) -> Lowered<dialect::Coroutine> {
        let (lifetimes, witnesses) =
            self.under(&written.witness_lifetimes, |inner| inner.types(&written.witnesses))?;
        let erase = |region: Region| {
            if lifetimes.contains(&region.term()) { Region::ERASED } else { region }
        };
        Ok(dialect::Coroutine {
            id,
            is_movable: written.is_movable,
            resume: self.ty(&written.resume)?,
            yields: self.ty(&written.yields)?,
            returns: self.output(written.returns.as_ref())?,
            held: [self.types(&written.captures)?, self.program.map_regions(witnesses, erase)]
                .concat(),
        })
    }
}

fn adt(item: &Item<'_>, kind: AdtKind, variants: Vec<Variant>) -> Lowered<DeclKind> {
    Ok(DeclKind::Adt(AdtDecl {
        kind,
        variants,
        repr: attribute::repr(item)?,
        is_fundamental: item.has("fundamental"),
    }))
}
