//! From chalk's data on an item to lazuli's declaration.

use chalk_ir as ir;
use chalk_ir::interner::Interner;
use chalk_solve::rust_ir::{self, AssociatedTyValueId, Movability};
use lazuli::*;

use crate::convert::{Importer, Item, ROLES, VARIANCES, forward};
use crate::dialect;

impl<I: Interner> Importer<'_, I> {
    pub fn decl(&mut self, def: DefId, item: Item<I>) -> Decl {
        match item {
            Item::Adt(id) => self.adt(id),
            Item::Foreign(_) => Decl::new(
                "extern",
                DeclKind::Adt(AdtDecl { kind: AdtKind::Extern, ..AdtDecl::default() }),
            ),
            Item::Coroutine(id) => {
                let (params, coroutine) = self.coroutine(id);
                Decl { params, ..Decl::new("coroutine", coroutine.kind()) }
            }
            Item::Witness(id) => self.witness(id),
            Item::Fn(id) => self.function(id),
            Item::Closure(_) => Decl::new("", DeclKind::Scope),
            Item::Trait(id) => self.a_trait(id),
            Item::AssocType(id) => self.assoc_type(def, id),
            Item::Opaque(id) => self.opaque(def, id),
            Item::Impl(id) => self.an_impl(def, id),
            Item::Value(id) => self.value(id),
        }
    }

    fn def(&self, item: Item<I>) -> DefId {
        self.cx.dictionary.def(item)
    }

    /// Parameters for the variables of a binder, and the terms for them, numbered on from `first`.
    fn params(&self, kinds: &ir::VariableKinds<I>, first: usize) -> (Vec<Param>, Terms) {
        let param =
            |(index, sort)| (dialect::param("_", sort), self.cx.program.mk_param(sort, index));
        (first..).zip(self.sorts(kinds)).map(param).unzip()
    }

    /// Runs `inner` under the binder of an item's generic parameters, and gives those too.
    pub fn generic<T, R>(
        &mut self,
        bound: &ir::Binders<T>,
        inner: impl FnOnce(&mut Self, &T) -> R,
    ) -> (Vec<Param>, R)
    where
        T: ir::interner::HasInterner<Interner = I>,
    {
        let (params, terms) = self.params(&bound.binders, 0);
        (params, self.under(terms, |this| inner(this, bound.skip_binders())))
    }

    fn set_variances(&self, params: &mut [Param], variances: &ir::Variances<I>) {
        let declared = variances.as_slice(self.cx.interner);
        for (index, param) in params.iter_mut().enumerate() {
            let variance = declared.get(index).and_then(|&it| forward(&VARIANCES, it));
            param.variance =
                Some(dialect::variance(param.kind.sort(), variance.unwrap_or(Variance::Invariant)));
        }
    }

    fn adt(&mut self, id: ir::AdtId<I>) -> Decl {
        let (db, datum) = (self.cx.db, self.cx.db.adt_datum(id));
        let (mut params, (variants, clauses)) = self.generic(&datum.binders, |this, bound| {
            let variants = bound.variants.iter().map(|it| dialect::variant(this.types(&it.fields)));
            (variants.collect(), this.clauses(&bound.where_clauses))
        });
        if !params.is_empty() {
            self.set_variances(&mut params, &db.unification_database().adt_variance(id));
        }
        let (kind, repr) = match datum.kind {
            rust_ir::AdtKind::Struct => (AdtKind::Struct, None),
            rust_ir::AdtKind::Union => (AdtKind::Union, None),
            rust_ir::AdtKind::Enum => {
                (AdtKind::Enum, db.adt_repr(id).int.as_ref().map(|ty| self.ty(ty)))
            }
        };
        Decl {
            params,
            clauses,
            krate: dialect::krate(datum.flags.upstream),
            lang: datum.flags.phantom_data.then_some(Lang::PhantomData),
            ..Decl::new(
                "",
                DeclKind::Adt(AdtDecl {
                    kind,
                    variants,
                    repr,
                    is_fundamental: datum.flags.fundamental,
                }),
            )
        }
    }

    /// The types that a coroutine holds across a `yield`, with their lifetimes erased.
    fn held(&mut self, id: ir::CoroutineId<I>) -> (Vec<Param>, Vec<Ty>) {
        self.generic(&self.cx.db.coroutine_witness_datum(id).inner_types, |this, bound| {
            let erased = this.sorts(&bound.types.binders).map(|_| Region::ERASED.term()).collect();
            this.under(erased, |this| this.types(bound.types.skip_binders()))
        })
    }

    fn witness(&mut self, id: ir::CoroutineId<I>) -> Decl {
        let (params, held) = self.held(id);
        let adt = AdtDecl {
            kind: AdtKind::Enum,
            variants: vec![dialect::variant(held)],
            ..AdtDecl::default()
        };
        Decl { params, ..Decl::new("witness", DeclKind::Adt(adt)) }
    }

    pub fn coroutine(&mut self, id: ir::CoroutineId<I>) -> (Vec<Param>, dialect::Coroutine) {
        let (datum, (_, held)) = (self.cx.db.coroutine_datum(id), self.held(id));
        self.generic(&datum.input_output, |this, bound| dialect::Coroutine {
            id: AdtId(this.def(Item::Coroutine(id))),
            is_movable: datum.movability == Movability::Movable,
            resume: this.ty(&bound.resume_type),
            yields: this.ty(&bound.yield_type),
            returns: this.ty(&bound.return_type),
            held: [this.types(&bound.upvars), held].concat(),
        })
    }

    fn function(&mut self, id: ir::FnDefId<I>) -> Decl {
        let (db, datum) = (self.cx.db, self.cx.db.fn_def_datum(id));
        let bound_sig = &datum.binders.skip_binders().inputs_and_output;
        let (late, late_terms) =
            self.params(&bound_sig.binders, datum.binders.len(self.cx.interner));
        let (header, late) = (self.header(datum.sig), late.into_iter());
        let (mut params, (sig, clauses)) = self.generic(&datum.binders, |this, bound| {
            (
                this.under(late_terms, |this| this.signature(header, bound_sig.skip_binders())),
                this.clauses(&bound.where_clauses),
            )
        });
        self.set_variances(&mut params, &db.unification_database().fn_def_variance(id));
        params.extend(late.map(|it| Param { kind: ParamKind::Region { late_bound: true }, ..it }));
        Decl { params, clauses, ..Decl::new("", dialect::function(sig)) }
    }

    fn a_trait(&mut self, id: ir::TraitId<I>) -> Decl {
        let datum = self.cx.db.trait_datum(id);
        let items: Vec<_> =
            datum.associated_ty_ids.iter().map(|&it| self.def(Item::AssocType(it))).collect();
        let (params, mut clauses) =
            self.generic(&datum.binders, |this, bound| this.clauses(&bound.where_clauses));
        dialect::mark_supertraits(self.cx.program, &mut clauses, |def| items.contains(&def));
        let decl = TraitDecl {
            items,
            is_auto: datum.flags.auto,
            is_marker: datum.flags.marker,
            is_coinductive: datum.flags.coinductive,
            is_fundamental: datum.flags.fundamental,
            dyn_compatible: Some(self.cx.db.is_object_safe(id)),
            ..TraitDecl::default()
        };
        let (krate, lang) = (
            dialect::krate(datum.flags.upstream),
            datum.well_known.and_then(|it| forward(&ROLES, it)),
        );
        Decl { params, clauses, krate, lang, ..Decl::new("", DeclKind::Trait(decl)) }
    }

    fn assoc_type(&mut self, def: DefId, id: ir::AssocTypeId<I>) -> Decl {
        let (program, datum) = (self.cx.program, self.cx.db.associated_ty_data(id));
        let (owner, bounds) =
            (self.def(Item::Trait(datum.trait_id)), datum.bounds_on_self(self.cx.interner));
        let (params, (bounds, clauses)) = self.generic(&datum.binders, |this, bound| {
            (this.clauses(&bounds), this.clauses(&bound.where_clauses))
        });
        let roles = [
            Lang::FnOnceOutput,
            Lang::FutureOutput,
            Lang::Metadata,
            Lang::Discriminant,
            Lang::AsyncFnOnceOutput,
        ];
        Decl {
            clauses,
            lang: roles.into_iter().find(|&role| program.lang(role) == Some(def)),
            ..self.member(
                owner,
                params,
                dialect::alias(AliasKind::Projection(TraitId(owner)), bounds, None),
            )
        }
    }

    /// An item of a trait or an impl. chalk lists the owner's parameters before its own.
    fn member(&self, owner: DefId, mut params: Vec<Param>, kind: DeclKind) -> Decl {
        let Decl { params: inherited, krate, .. } = self.cx.program.decl(owner);
        params.drain(..inherited.len().min(params.len()));
        Decl { parent: Some(owner), params, krate: *krate, ..Decl::new("", kind) }
    }

    fn opaque(&mut self, def: DefId, id: ir::OpaqueTyId<I>) -> Decl {
        let datum = self.cx.db.opaque_ty_data(id);
        let own = self.cx.program.mk_alias(AliasId(def), &self.params(&datum.bound.binders, 0).1);
        let (params, [bounds, clauses]) = self.generic(&datum.bound, |this, bound| {
            [&bound.bounds, &bound.where_clauses].map(|list| {
                this.under(Terms::from([own.term()]), |this| this.clauses(list.skip_binders()))
            })
        });
        let kind = dialect::alias(AliasKind::Opaque { uncaptured: Vec::new() }, bounds, None);
        Decl { params, clauses, ..Decl::new("", kind) }
    }

    fn an_impl(&mut self, def: DefId, id: ir::ImplId<I>) -> Decl {
        let (program, db, datum) = (self.cx.program, self.cx.db, self.cx.db.impl_datum(id));
        let (params, (header, clauses)) = self.generic(&datum.binders, |this, bound| {
            (this.trait_ref(&bound.trait_ref), this.clauses(&bound.where_clauses))
        });
        let item = |&declared: &DefId| {
            let Item::AssocType(assoc) = self.cx.dictionary.item(declared)? else { return None };
            let def = self.def(Item::Value(db.associated_ty_from_impl(id, assoc)?));
            Some(ImplItem { def, trait_item: Some(declared), is_default: false })
        };
        let items = program[program.trait_of(header)].items.iter().filter_map(item).collect();
        let mut decl =
            ImplDecl { items, ..dialect::trait_impl(program, header, datum.is_positive()) };
        dialect::complete(program, def, &mut decl);
        let krate = dialect::krate(datum.impl_type == rust_ir::ImplType::External);
        Decl { params, clauses, krate, ..Decl::new("", DeclKind::Impl(decl)) }
    }

    fn value(&mut self, id: AssociatedTyValueId<I>) -> Decl {
        let datum = self.cx.db.associated_ty_value(id);
        let (params, ty) = self.generic(&datum.value, |this, bound| this.ty(&bound.ty));
        self.member(self.def(Item::Impl(datum.impl_id)), params, dialect::free_alias("", ty).kind)
    }
}
