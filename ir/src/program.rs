//! The owner of all terms and declarations.

use std::ops::Index;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use crate::decl::*;
use crate::flags::Flags;
use crate::head::Head;
use crate::ids::*;
use crate::intern::{Interner, Node};
use crate::table::DefTable;
use crate::term::{Interned, List, Term};

/// Supplies declarations when they are first needed, so that a large library costs only what is used.
pub trait Loader: Send + Sync {
    /// The declaration with an id from [`Program::reserve`], or `None` if it is not this loader's.
    fn decl(&self, program: &Program, id: DefId) -> Option<Decl>;

    /// This loader's impls of a trait.
    fn impls(&self, _program: &Program, _trait_id: TraitId) -> Vec<ImplEntry> {
        Vec::new()
    }
}

/// An impl, with enough of its header to tell that it need not be loaded.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ImplEntry {
    /// The impl.
    pub id: ImplId,
    /// The [`Head::index_key`] of its self type. `None` is always safe.
    pub self_key: Option<Head>,
}

/// A set of declarations, and the interner of the terms that speak of them.
///
/// Terms and declarations are added through `&self`, from any thread. What could change an answer
/// takes `&mut self`.
pub struct Program {
    interner: Interner,
    decls: DefTable<Decl>,
    reserved: AtomicUsize,
    impls: FxHashMap<TraitId, Vec<ImplEntry>>,
    lang: [OnceLock<DefId>; Lang::COUNT],
    loaders: Vec<Arc<dyn Loader>>,
    /// The width of `usize` on the target.
    pub pointer_bits: u32,
}

impl Default for Program {
    fn default() -> Program {
        Program::new()
    }
}

impl Program {
    /// A program with no declarations, for a 64-bit target.
    pub fn new() -> Program {
        Program {
            interner: Interner::new(),
            decls: DefTable::default(),
            reserved: AtomicUsize::new(0),
            impls: FxHashMap::default(),
            lang: [const { OnceLock::new() }; Lang::COUNT],
            loaders: Vec::new(),
            pointer_bits: 64,
        }
    }

    /// The term that applies `head` to `args`.
    #[inline]
    pub fn mk(&self, head: Head, args: &[Term]) -> Term {
        self.interner.intern(head, args)
    }

    /// The list of `terms`.
    pub fn mk_list(&self, terms: &[Term]) -> List {
        if terms.is_empty() { List::EMPTY } else { self.mk(Head::List, terms).as_list() }
    }

    /// All that is stored of a term.
    #[inline]
    pub fn node(&self, term: impl Interned) -> &Node {
        self.interner.node(term.term())
    }

    /// The outermost constructor of a term.
    #[inline]
    pub fn head(&self, term: impl Interned) -> Head {
        self.node(term).head
    }

    /// The arguments of a term's head, or the elements of a list.
    #[inline]
    pub fn args(&self, term: impl Interned) -> &[Term] {
        self.node(term).args()
    }

    /// Whether any of `flags` occurs in a term.
    #[inline]
    pub fn has(&self, term: impl Interned, flags: Flags) -> bool {
        term.term().may_have(flags) && self.node(term).flags.intersects(flags)
    }

    /// How many terms have been interned.
    pub fn term_count(&self) -> usize {
        self.interner.len()
    }

    /// Sets `count` consecutive ids aside and returns the first. Each is given its declaration
    /// by [`Program::define`] or by a [`Loader`].
    pub fn reserve(&self, count: usize) -> DefId {
        DefId::new(self.reserved.fetch_add(count, Ordering::Relaxed))
    }

    /// How many ids have been reserved.
    pub fn def_count(&self) -> usize {
        self.reserved.load(Ordering::Relaxed)
    }

    /// Gives a reserved id its declaration, unless it has one. A trait impl takes part in solving
    /// once it is passed to [`Program::add_impl`].
    pub fn define(&self, id: impl Into<DefId>, decl: Decl) -> &Decl {
        let id = id.into();
        if let Some(lang) = decl.lang {
            self.set_lang(lang, id);
        }
        self.decls.insert(id, decl)
    }

    /// Replaces a declaration, and returns the old one. To change an impl's header, remove the
    /// impl before and add it after.
    pub fn redefine(&mut self, id: impl Into<DefId>, decl: Decl) -> Option<Decl> {
        let id = id.into();
        let old = self.decls.remove(id);
        self.define(id, decl);
        old
    }

    /// Makes a defined trait impl a candidate for goals. Inherent impls are ignored.
    pub fn add_impl(&mut self, id: ImplId) {
        let ImplDecl { self_ty, trait_ref: Some(trait_ref), .. } = self[id] else { return };
        let entry = ImplEntry { id, self_key: self.head(self_ty).index_key() };
        self.impls.entry(self.trait_of(trait_ref)).or_default().push(entry);
    }

    /// Undoes [`Program::add_impl`].
    pub fn remove_impl(&mut self, id: ImplId) {
        let Some(trait_ref) = self[id].trait_ref else { return };
        self.impls.entry(self.trait_of(trait_ref)).or_default().retain(|entry| entry.id != id);
    }

    /// Adds a source of declarations and impls.
    pub fn add_loader(&mut self, loader: Arc<dyn Loader>) {
        self.loaders.push(loader);
    }

    /// All impls of a trait: the loaders', then those added, each in order.
    pub fn impls_of(&self, trait_id: TraitId) -> Vec<ImplEntry> {
        let loaded = self.loaders.iter().flat_map(|loader| loader.impls(self, trait_id));
        loaded.chain(self.impls.get(&trait_id).into_iter().flatten().copied()).collect()
    }

    /// The declaration with this id, loaded if need be.
    #[inline]
    pub fn try_decl(&self, id: impl Into<DefId>) -> Option<&Decl> {
        let id = id.into();
        self.decls.get(id).or_else(|| self.load(id))
    }

    #[cold]
    fn load(&self, id: DefId) -> Option<&Decl> {
        let decl = self.loaders.iter().find_map(|loader| loader.decl(self, id))?;
        Some(self.define(id, decl))
    }

    /// The declaration with this id. Index the program with a typed id for the part that is
    /// particular to its kind.
    ///
    /// # Panics
    /// If the id has no declaration.
    #[inline]
    pub fn decl(&self, id: impl Into<DefId>) -> &Decl {
        let id = id.into();
        self.decls.get(id).unwrap_or_else(|| self.must_load(id))
    }

    #[cold]
    fn must_load(&self, id: DefId) -> &Decl {
        self.load(id).unwrap_or_else(|| panic!("{id:?} has no declaration"))
    }

    /// The declarations that have been defined or loaded so far.
    pub fn loaded_decls(&self) -> impl Iterator<Item = (DefId, &Decl)> {
        (0..self.def_count()).map(DefId::new).filter_map(|id| Some((id, self.decls.get(id)?)))
    }

    /// Says which item plays a role, before it is loaded. The first item to claim a role keeps it.
    pub fn set_lang(&self, lang: Lang, id: DefId) {
        self.lang[lang as usize].get_or_init(|| id);
    }

    /// The item that plays a role.
    #[inline]
    pub fn lang(&self, lang: Lang) -> Option<DefId> {
        self.lang[lang as usize].get().copied()
    }

    /// The trait that plays a role.
    #[inline]
    pub fn lang_trait(&self, lang: Lang) -> Option<TraitId> {
        self.lang(lang).map(TraitId)
    }
}

#[cold]
#[track_caller]
fn wrong_kind(id: DefId) -> ! {
    panic!("{id:?} is declared as something else")
}

macro_rules! index_by {
    ($($id:ident => $kind:ident($decl:ident),)*) => {$(
        impl Index<$id> for Program {
            type Output = $decl;

            #[inline]
            #[track_caller]
            fn index(&self, id: $id) -> &$decl {
                match &self.decl(id).kind {
                    DeclKind::$kind(decl) => decl,
                    _ => wrong_kind(id.0),
                }
            }
        }
    )*};
}

index_by! {
    AdtId => Adt(AdtDecl),
    TraitId => Trait(TraitDecl),
    ImplId => Impl(ImplDecl),
    AliasId => Alias(AliasDecl),
    FnId => Fn(FnDecl),
}
