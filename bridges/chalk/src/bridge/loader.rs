//! Reading a database on demand.
//!
//! chalk lends the database for one call only, and a program's loader lasts as long as the program.
//! So the loader holds nothing, and finds the database in a variable that is set for the call.

use std::cell::Cell;
use std::sync::Arc;

use chalk_ir as ir;
use chalk_ir::interner::Interner;
use chalk_solve::RustIrDatabase;
use chalk_solve::rust_ir::{WellKnownAssocType, WellKnownTrait};
use lazuli::*;

use super::symbols::Symbols;
use crate::convert::{Converter, Dictionary, Importer, Item, ROLES, Unsupported};
use crate::{Goal, dialect};

scoped_tls_hkt::scoped_thread_local!(static LENT: for<'a> &'a dyn Supply);

/// [`Loader`] and [`Host`], without their threads and their interner.
trait Supply {
    fn decl(&self, def: DefId) -> Option<Decl>;
    fn impls(&self, id: TraitId) -> Vec<ImplEntry>;
    fn hidden_type(&self, id: AliasId) -> Option<Ty>;
}

/// The loader and host of every mirror.
pub struct Lent;

impl Loader for Lent {
    fn decl(&self, _: &Program, def: DefId) -> Option<Decl> {
        LENT.with(|supply| supply.decl(def))
    }

    fn impls(&self, _: &Program, id: TraitId) -> Vec<ImplEntry> {
        LENT.with(|supply| supply.impls(id))
    }
}

impl Host for Lent {
    fn hidden_type(&self, _: &Solver<'_>, id: AliasId) -> Option<Ty> {
        LENT.with(|supply| supply.hidden_type(id))
    }
}

/// What has been read of a database.
pub struct Mirror<I: Interner> {
    symbols: Symbols<I>,
    coroutine_trait: Option<TraitId>,
    /// The fewest coroutines that were known when a list of their impls was made.
    coroutines_listed: Cell<Option<usize>>,
    /// Something in the database that has no counterpart, and that any answer may depend on.
    pub unsupported: Cell<Option<Unsupported>>,
}

impl<I: Interner> Mirror<I> {
    pub fn new(db: &dyn RustIrDatabase<I>, rust_abi: I::FnAbi) -> Self {
        let mut program = Program::new();
        program.add_loader(Arc::new(Lent));
        let symbols = Symbols::new(program, db.interner(), rust_abi);
        let set_role = |role, item| symbols.program.set_lang(role, symbols.def(item));
        for (known, role) in ROLES {
            let Some(id) = db.well_known_trait_id(known) else { continue };
            set_role(role, Item::Trait(id));
            if let Some(role) = dialect::first_item_role(role)
                && let Some(&first) = db.trait_datum(id).associated_ty_ids.first()
            {
                set_role(role, Item::AssocType(first));
            }
        }
        if let Some(id) = db.well_known_assoc_type_id(WellKnownAssocType::AsyncFnOnceOutput) {
            set_role(Lang::AsyncFnOnceOutput, Item::AssocType(id));
        }
        Mirror {
            coroutine_trait: db
                .well_known_trait_id(WellKnownTrait::Coroutine)
                .map(|id| TraitId(symbols.def(Item::Trait(id)))),
            symbols,
            coroutines_listed: Cell::new(None),
            unsupported: Cell::new(
                (!db.custom_clauses().is_empty()).then_some(Unsupported(Goal::CUSTOM_CLAUSE)),
            ),
        }
    }

    /// Runs `work`, during which the program reads what it needs from `db`.
    pub fn reading<R>(
        &self,
        db: &dyn RustIrDatabase<I>,
        work: impl FnOnce(Converter<'_, I>) -> R,
    ) -> R {
        let cx = Converter {
            program: &self.symbols.program,
            db,
            interner: db.interner(),
            dictionary: &self.symbols,
        };
        LENT.set(&Reader { mirror: self, cx }, || work(cx))
    }

    /// Whether a list of impls lacks a coroutine that has been met since. If so, forget all answers.
    pub fn take_staleness(&self) -> bool {
        let is_stale = self
            .coroutines_listed
            .get()
            .is_some_and(|count| self.symbols.coroutine(count).is_some());
        if is_stale {
            self.coroutines_listed.set(None);
        }
        is_stale
    }
}

struct Reader<'a, I: Interner> {
    mirror: &'a Mirror<I>,
    cx: Converter<'a, I>,
}

impl<I: Interner> Reader<'_, I> {
    fn import<R>(&self, work: impl FnOnce(&mut Importer<'_, I>) -> R) -> R {
        let mut importer = Importer::new(self.cx);
        let result = work(&mut importer);
        let stray =
            (!importer.free.is_empty()).then_some(Unsupported("a free variable in a declaration"));
        self.mirror.unsupported.update(|first| first.or(importer.unsupported).or(stray));
        result
    }

    /// Each impl that the database has of a trait: those that match a variable for each argument.
    fn declared_impls(&self, id: ir::TraitId<I>) -> Vec<ImplEntry> {
        let Converter { program, db, interner, dictionary } = self.cx;
        let generics = &db.trait_datum(id).binders;
        let kinds = generics
            .binders
            .iter(interner)
            .map(|it| ir::WithKind::new(it.clone(), ir::UniverseIndex::ROOT));
        let (args, kinds) = (
            generics.identity_substitution(interner),
            ir::CanonicalVarKinds::from_iter(interner, kinds),
        );
        let entry = |id| {
            let self_ty = |it: &mut Importer<'_, I>| {
                it.generic(&db.impl_datum(id).binders, |it, bound| {
                    it.ty(&bound.trait_ref.self_type_parameter(interner))
                })
                .1
            };
            ImplEntry {
                id: ImplId(dictionary.def(Item::Impl(id))),
                self_key: program.head(self.import(self_ty)).index_key(),
            }
        };
        db.impls_for_trait(id, args.as_slice(interner), &kinds).into_iter().map(entry).collect()
    }

    /// No database lists its coroutines, so these are the impls for those that have been met.
    fn coroutine_impls(&self, id: TraitId) -> Vec<ImplId> {
        let (program, Mirror { symbols, coroutine_trait, coroutines_listed, .. }) =
            (self.cx.program, self.mirror);
        if Some(id) != *coroutine_trait && Some(id) != program.lang_trait(Lang::Unpin) {
            return Vec::new();
        }
        let met: Vec<_> = (0..).map_while(|n| symbols.coroutine(n)).collect();
        coroutines_listed.update(|fewest| fewest.or(Some(met.len())));
        met.into_iter()
            .filter_map(|it| {
                self.import(|importer| importer.coroutine(it)).1.impl_of(
                    program,
                    id,
                    *coroutine_trait,
                )
            })
            .collect()
    }
}

impl<I: Interner> Supply for Reader<'_, I> {
    fn decl(&self, def: DefId) -> Option<Decl> {
        let item = self.cx.dictionary.item(def)?;
        Some(self.import(|importer| importer.decl(def, item)))
    }

    fn impls(&self, id: TraitId) -> Vec<ImplEntry> {
        let program = self.cx.program;
        let Some(Item::Trait(chalk_id)) = self.cx.dictionary.item(id.0) else { return Vec::new() };
        let mut entries = self.declared_impls(chalk_id);
        let built_in = self.coroutine_impls(id).into_iter().chain(dialect::array_impl(program, id));
        entries.extend(
            built_in.map(|id| ImplEntry {
                id,
                self_key: program.head(program[id].self_ty).index_key(),
            }),
        );
        entries
    }

    fn hidden_type(&self, id: AliasId) -> Option<Ty> {
        let Item::Opaque(opaque) = self.cx.dictionary.item(id.0)? else { return None };
        let (hidden, params) =
            (self.cx.db.hidden_opaque_type(opaque), self.cx.program.identity_args(id));
        Some(self.import(|importer| importer.under(params, |it| it.ty(&hidden))))
    }
}
