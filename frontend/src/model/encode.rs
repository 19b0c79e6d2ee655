//! Writes lowered crates as an image. Only what other crates can reach is kept.

use std::collections::BTreeMap;

use lazuli_hir::{Attrs, Facts, ItemKind, Visibility};
use lazuli_ir::{
    AliasId, ClosureId, DeclKind, DefId, FileId, Head, Lang, Program, Relocation, Span, Term,
};
use lazuli_syntax::{Crate, MacroSource, Namespace, Res, Upstream};
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::image::{Header, Image, Key, TermRecord, to_bytes};
use super::inferred::Inferred;
use super::library::Library;
use super::mount::renumber_export;
use crate::lower::Lowered;

/// A crate to be written.
pub(crate) struct Source<'a> {
    pub syntax: &'a Crate,
    pub lowered: &'a Lowered,
    pub export: Export,
}

/// How much of a crate its users see.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Export {
    /// Its items and its macros.
    Library,
    /// Its items, and the names of its macros.
    Standard,
    /// Nothing but the types and macros that the crates after it mention.
    Internal,
}

/// `header` gives the key and the source; the rest of it is filled in.
pub(crate) fn encode(
    program: &Program,
    facts: &Facts,
    library: &Library,
    crates: &[Source<'_>],
    inferred: &Inferred,
    header: Header,
) -> Image {
    let mut encoder = Encoder {
        program,
        facts,
        crates,
        inferred,
        first_own: library.next_def(),
        keeps_spans: header.source.is_some(),
        numbers: FxHashMap::default(),
        defs: Vec::new(),
        term_numbers: FxHashMap::default(),
        terms: Vec::new(),
        lang: Vec::new(),
        values: BTreeMap::new(),
    };
    let exported = || crates.iter().filter(|source| source.export != Export::Internal);
    let roots = exported()
        .map(|source| source.syntax.root())
        .map(|root| (root.name.clone(), encoder.def(root.def)))
        .collect();
    encoder.indexes();

    // Writing one declaration numbers those that it mentions, so the list grows meanwhile.
    let (mut decls, mut items) = (Vec::new(), Vec::new());
    while let Some(&def) = encoder.defs.get(decls.len()) {
        decls.push(encoder.decl(def).unwrap_or_default());
        items.push(encoder.item(def).unwrap_or_default());
    }
    let header = Header {
        imports: library.keys(),
        def_count: decls.len(),
        crate_count: crates.len(),
        roots,
        lang: encoder.lang,
        pointer_bits: program.pointer_bits,
        ..header
    };
    let (keys, values) = encoder.values.into_iter().unzip();
    Image::new(header, [decls, items, encoder.terms, keys, values])
}

struct Encoder<'a> {
    program: &'a Program,
    facts: &'a Facts,
    crates: &'a [Source<'a>],
    inferred: &'a Inferred,
    /// The ids before this are those of imports, which the image numbers as the program does.
    first_own: DefId,
    keeps_spans: bool,
    numbers: FxHashMap<DefId, DefId>,
    /// The declarations that have a number, in its order.
    defs: Vec<DefId>,
    term_numbers: FxHashMap<Term, Term>,
    terms: Vec<Vec<u8>>,
    lang: Vec<(Lang, DefId)>,
    values: BTreeMap<Vec<u8>, Vec<u8>>,
}

impl Encoder<'_> {
    fn insert(&mut self, key: &Key<'_>, value: &impl Serialize) {
        self.values.insert(to_bytes(key), to_bytes(value));
    }

    fn indexes(&mut self) {
        let mut impls: BTreeMap<DefId, Vec<(DefId, Option<Head>)>> = BTreeMap::new();
        let mut lists: BTreeMap<Vec<u8>, Vec<DefId>> = BTreeMap::new();
        for source in self.crates {
            for &id in &source.lowered.impls {
                let decl = &self.program[id];
                let Some(trait_id) =
                    decl.trait_ref.map(|trait_ref| self.program.trait_of(trait_ref))
                else {
                    continue;
                };
                // The types of an internal crate show only in fields, where only these traits look.
                let sees_fields = self.program[trait_id].is_auto
                    || self.program.lang_trait(Lang::Drop) == Some(trait_id);
                if source.export != Export::Internal || sees_fields {
                    let entry = (
                        self.def(id.0),
                        self.program.head(decl.self_ty).index_key().map(|head| self.head(head)),
                    );
                    impls.entry(self.def(trait_id.0)).or_default().push(entry);
                }
            }
            if source.export != Export::Internal {
                self.crate_index(&source.lowered.krate.index, &mut lists);
            }
        }
        impls.iter().for_each(|(&trait_id, entries)| self.insert(&Key::Impls(trait_id), entries));
        self.values.extend(lists.into_iter().map(|(key, list)| (key, to_bytes(&list))));
    }

    fn crate_index(
        &mut self,
        index: &lazuli_hir::CrateIndex,
        lists: &mut BTreeMap<Vec<u8>, Vec<DefId>>,
    ) {
        for (&head, impls) in &index.inherent_impls {
            let key = to_bytes(&Key::InherentImpls(self.head(head)));
            lists.entry(key).or_default().extend(impls.iter().map(|id| self.def(id.0)));
        }
        for (name, traits) in &index.traits_by_item {
            lists
                .entry(to_bytes(&Key::TraitsWithItem(name)))
                .or_default()
                .extend(traits.iter().map(|id| self.def(id.0)));
        }
        let lang = index.lang_items.iter().map(|(name, &def)| (Key::LangItem(name), def));
        for (key, def) in
            lang.chain(index.known_items.iter().map(|(name, &def)| (Key::KnownItem(name), def)))
        {
            let number = self.def(def);
            self.insert(&key, &number);
        }
    }

    /// Whether an item of an impl is of use to another crate. Its types may need a private const.
    fn is_usable(&self, member: DefId) -> bool {
        self.facts.item(member).is_none_or(|item| {
            item.visibility == Visibility::Public || item.kind != ItemKind::AssocFn
        })
    }

    fn decl(&mut self, def: DefId) -> Option<Vec<u8>> {
        let mut decl = self.program.try_decl(def)?.clone();
        match &mut decl.kind {
            DeclKind::Impl(decl) => decl.items.retain(|item| self.is_usable(item.def)),
            DeclKind::Alias(decl) => {
                decl.value = decl.value.or(self.inferred.values.get(&AliasId(def)).copied())
            }
            _ => {}
        }
        if let Some(held) = self.inferred.witnesses.get(&ClosureId(def)) {
            let held: Vec<_> = held.iter().map(|ty| self.term(ty.term())).collect();
            let key = Key::Witness(self.def(def));
            self.insert(&key, &held);
        }
        decl.relocate(self);
        let number = self.def(def);
        self.lang.extend(decl.lang.map(|lang| (lang, number)));
        Some(to_bytes(&decl))
    }

    fn item(&mut self, def: DefId) -> Option<Vec<u8>> {
        let mut item = self.facts.item(def)?.clone();
        let source = self.crates.iter().find(|source| source.lowered.krate.id == item.krate)?;
        match item.kind {
            ItemKind::Impl => item.members.retain(|member| self.is_usable(member.def)),
            ItemKind::Module | ItemKind::Enum if source.export != Export::Internal => {
                self.names(def, source.syntax)
            }
            ItemKind::Macro => self.macro_source(def, source),
            _ if self.inferred.inert.contains(&AliasId(def)) => item.attrs |= Attrs::INERT,
            _ => {}
        }
        item.relocate(self);
        Some(to_bytes(&item))
    }

    /// Private modules and types are kept too, since a goal may name them.
    fn names(&mut self, module: DefId, syntax: &Crate) {
        let is_own = |res: Res| {
            res.def()
                .and_then(|def| syntax.item(def))
                .is_some_and(|item| item.parent == Some(module))
        };
        let mut names = syntax.public_bindings(module);
        names.extend(syntax.declared_in(module).filter(|export| {
            export.visibility != Visibility::Public
                && export.namespace == Namespace::Type
                && is_own(export.res)
        }));
        names.sort_by(|a, b| (&a.name, a.namespace).cmp(&(&b.name, b.namespace)));
        names.iter_mut().for_each(|export| renumber_export(export, |def| self.def(def)));
        let key = Key::Names(self.def(module));
        self.insert(&key, &names);
    }

    fn macro_source(&mut self, def: DefId, source: &Source<'_>) {
        let written = match source.syntax.macro_source(def) {
            Some(MacroSource::Rules { krate, edition, text })
                if source.export == Export::Library =>
            {
                Some(MacroSource::Rules { krate: self.def(krate), edition, text })
            }
            _ => source.syntax.item(def).map(|item| MacroSource::Standard(item.name.clone())),
        };
        if let Some(written) = written {
            let key = Key::Macro(self.def(def));
            self.insert(&key, &written);
        }
    }

    fn head(&mut self, mut head: Head) -> Head {
        if let Some(def) = head.def_mut() {
            *def = self.def(*def);
        }
        head
    }
}

impl Relocation for Encoder<'_> {
    fn def(&mut self, id: DefId) -> DefId {
        if id < self.first_own {
            return id;
        }
        *self.numbers.entry(id).or_insert_with(|| {
            self.defs.push(id);
            DefId::new(self.first_own.index() + self.defs.len() - 1)
        })
    }

    fn term(&mut self, term: Term) -> Term {
        if let Some(&number) = self.term_numbers.get(&term) {
            return number;
        }
        let args = self
            .program
            .args(term)
            .iter()
            .map(|&arg| lazuli_ir::with_stack(|| self.term(arg)))
            .collect();
        let record: TermRecord = (self.head(self.program.head(term)), args);
        self.terms.push(to_bytes(&record));
        *self.term_numbers.entry(term).or_insert(Term::new(self.terms.len() - 1))
    }

    /// An image has at most one file, and writes no span as an empty one at its start.
    fn span(&mut self, span: Span) -> Span {
        let (start, end) = if self.keeps_spans { (span.start, span.end) } else { (0, 0) };
        Span { file: FileId::new(0), start, end }
    }
}
