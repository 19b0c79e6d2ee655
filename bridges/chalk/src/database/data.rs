//! From lazuli's declarations to chalk's data on items.

use chalk_ir as ir;
use chalk_ir::interner::HasInterner;
use chalk_solve::rust_ir::*;
use lazuli::{AliasId, Clause, DefId, FnId, Lang, Predicate, PredicateKind, Term, TraitId, Ty};

use super::interner::Ir;
use crate::convert::{Exporter, ROLES, backward};
use crate::dialect::LOCAL;

fn predicates(clauses: &[Clause]) -> impl Iterator<Item = Predicate> {
    clauses.iter().map(|it| it.predicate)
}

/// The inputs and output of a function pointer type, under its binder.
pub fn inputs_and_output(pointer: ir::FnPointer<Ir>) -> ir::Binders<FnDefInputsAndOutputDatum<Ir>> {
    pointer.into_binders(Ir).map(|ir::FnSubst(parts)| {
        let mut argument_types: Vec<_> = parts.type_parameters(Ir).collect();
        FnDefInputsAndOutputDatum {
            return_type: argument_types.pop().expect("a signature has an output"),
            argument_types,
        }
    })
}

impl Exporter<'_, Ir> {
    /// Binds a declaration's generic parameters, and its parents'.
    pub fn generic<T: HasInterner<Interner = Ir>>(
        &mut self,
        def: DefId,
        inner: impl FnOnce(&mut Self) -> T,
    ) -> ir::Binders<T> {
        self.under(&self.cx.program.identity_args(def), inner)
    }

    /// The where-clauses of a declaration and its parents.
    fn inherited_clauses(&mut self, def: DefId) -> Vec<ir::QuantifiedWhereClause<Ir>> {
        self.clauses(
            self.cx
                .program
                .lineage(def)
                .into_iter()
                .flat_map(|(_, decl)| predicates(&decl.clauses)),
        )
    }

    pub fn adt_datum(&mut self, def: DefId) -> AdtDatum<Ir> {
        let (decl, adt) = (self.cx.program.decl(def), &self.cx.program[lazuli::AdtId(def)]);
        let binders = self.generic(def, |this| {
            let variant = |it: &lazuli::Variant| AdtVariantDatum {
                fields: it.fields.iter().map(|field| this.ty(field.ty)).collect(),
            };
            AdtDatumBound {
                variants: adt.variants.iter().map(variant).collect(),
                where_clauses: this.inherited_clauses(def),
            }
        });
        let kind = match adt.kind {
            lazuli::AdtKind::Enum => AdtKind::Enum,
            lazuli::AdtKind::Union => AdtKind::Union,
            lazuli::AdtKind::Struct | lazuli::AdtKind::Extern => AdtKind::Struct,
        };
        let flags = AdtFlags {
            upstream: decl.krate != LOCAL,
            fundamental: adt.is_fundamental,
            phantom_data: decl.lang == Some(Lang::PhantomData),
        };
        AdtDatum { binders, id: ir::AdtId(def), flags, kind }
    }

    pub fn trait_datum(&mut self, def: DefId) -> TraitDatum<Ir> {
        let program = self.cx.program;
        let (decl, own) = (program.decl(def), &program[TraitId(def)]);
        if own.is_alias {
            self.refuse::<()>("a trait alias");
        }
        let is_type = |&item: &DefId| {
            let decl = program.decl(item);
            decl.parent == Some(def)
                && matches!(&decl.kind, lazuli::DeclKind::Alias(alias) if alias.const_ty.is_none())
        };
        TraitDatum {
            id: ir::TraitId(def),
            binders: self.generic(def, |this| TraitDatumBound {
                where_clauses: this.inherited_clauses(def),
            }),
            flags: TraitFlags {
                auto: own.is_auto,
                marker: own.is_marker,
                upstream: decl.krate != LOCAL,
                fundamental: own.is_fundamental,
                // As in Rust, the impls of a trait are not searched for an unknown self type.
                non_enumerable: true,
                coinductive: own.is_coinductive,
            },
            associated_ty_ids: own
                .items
                .iter()
                .copied()
                .filter(is_type)
                .map(ir::AssocTypeId)
                .collect(),
            well_known: decl.lang.and_then(|role| backward(&ROLES, role)),
        }
    }

    pub fn impl_datum(&mut self, def: DefId) -> ImplDatum<Ir> {
        let program = self.cx.program;
        let own = &program[lazuli::ImplId(def)];
        let header = own.trait_ref.expect("only trait impls are listed");
        let binders = self.generic(def, |this| ImplDatumBound {
            trait_ref: ir::TraitRef {
                trait_id: ir::TraitId(program.trait_of(header).0),
                substitution: this.args(program.args(header)),
            },
            where_clauses: this.inherited_clauses(def),
        });
        let is_type = |it: &&lazuli::ImplItem| matches!(&program.decl(it.def).kind, lazuli::DeclKind::Alias(alias) if alias.const_ty.is_none());
        ImplDatum {
            polarity: if own.polarity == lazuli::Polarity::Negative {
                Polarity::Negative
            } else {
                Polarity::Positive
            },
            binders,
            impl_type: if program.decl(def).krate == LOCAL {
                ImplType::Local
            } else {
                ImplType::External
            },
            // A `default` value is rigid, as is one that chalk does not know.
            associated_ty_value_ids: own
                .items
                .iter()
                .filter(|it| !it.is_default)
                .filter(is_type)
                .map(|it| AssociatedTyValueId(it.def))
                .collect(),
        }
    }

    pub fn associated_ty_value(&mut self, def: DefId) -> AssociatedTyValue<Ir> {
        let program = self.cx.program;
        let owner = program.lineage(def)[0].0;
        let item = program[lazuli::ImplId(owner)].items.iter().find(|it| it.def == def);
        let value = program[AliasId(def)].value.map_or(Ty::ERROR, Term::as_ty);
        AssociatedTyValue {
            impl_id: ir::ImplId(owner),
            associated_ty_id: ir::AssocTypeId(item.and_then(|it| it.trait_item).unwrap_or(def)),
            value: self.generic(def, |this| AssociatedTyValueBound { ty: this.ty(value) }),
        }
    }

    pub fn associated_ty_datum(&mut self, def: DefId) -> AssociatedTyDatum<Ir> {
        let (program, id) = (self.cx.program, AliasId(def));
        let own = program.mk_alias(id, &program.identity_args(id));
        let binders = self.generic(def, |this| AssociatedTyDatumBound {
            bounds: predicates(&program[id].bounds)
                .filter_map(|it| this.quantified(it, |this, it| this.inline_bound(own, it)))
                .collect(),
            where_clauses: this.clauses(predicates(&program.decl(def).clauses)),
        });
        let (trait_id, name) =
            (ir::TraitId(program.lineage(def)[0].0), program.decl(def).name.clone());
        AssociatedTyDatum { trait_id, id: ir::AssocTypeId(def), name, binders }
    }

    /// A bound without its self type. chalk has no such form of an outlives bound, and proves
    /// those without it.
    fn inline_bound(&mut self, own: Ty, bound: Predicate) -> Option<InlineBound<Ir>> {
        let program = self.cx.program;
        let (trait_ref, binding) = match program.predicate_kind(bound) {
            PredicateKind::Outlives(..) => return None,
            _ if program.self_ty(bound) != Some(own) => {
                return self.refuse("a bound inside the bound of an associated type");
            }
            PredicateKind::Projection(alias, value) => {
                (program.projection_trait_ref(alias)?, Some((alias, value)))
            }
            _ => (bound.term().as_trait_ref(), None),
        };
        let (trait_id, args) =
            (ir::TraitId(program.trait_of(trait_ref).0), program.args(trait_ref));
        let trait_bound =
            TraitBound { trait_id, args_no_self: self.args(&args[1..]).as_slice(Ir).to_vec() };
        let Some((alias, value)) = binding else {
            return Some(InlineBound::TraitBound(trait_bound));
        };
        Some(InlineBound::AliasEqBound(AliasEqBound {
            trait_bound,
            associated_ty_id: ir::AssocTypeId(program.head(alias).def()?),
            parameters: self.args(&program.args(alias)[args.len()..]).as_slice(Ir).to_vec(),
            value: self.ty(value.as_ty()),
        }))
    }

    pub fn opaque_datum(&mut self, def: DefId) -> OpaqueTyDatum<Ir> {
        let (program, id) = (self.cx.program, AliasId(def));
        let own = [program.mk_alias(id, &program.identity_args(id)).term()];
        let bound = self.generic(def, |this| OpaqueTyDatumBound {
            bounds: this.under(&own, |this| this.clauses(predicates(&program[id].bounds))),
            where_clauses: this.under(&own, |this| this.inherited_clauses(def)),
        });
        OpaqueTyDatum { opaque_ty_id: ir::OpaqueTyId(def), bound }
    }

    pub fn fn_datum(&mut self, def: DefId) -> FnDefDatum<Ir> {
        let (program, id) = (self.cx.program, FnId(def));
        let early = program.args(program.mk_fn_def(id, &program.identity_args(id)));
        let mut sig =
            ir::FnSig { abi: lazuli::Abi::RUST, safety: ir::Safety::Safe, variadic: false };
        let binders = self.under(early, |this| {
            let pointer = this
                .fn_pointer(program.fn_sig(id, early))
                .expect("each ABI is its own counterpart");
            sig = pointer.sig;
            FnDefDatumBound {
                inputs_and_output: inputs_and_output(pointer),
                where_clauses: this.inherited_clauses(def),
            }
        });
        FnDefDatum { id: ir::FnDefId(def), sig, binders }
    }
}
