//! An image in a program: decoding its records, and translating its numbers to the program's.

use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use lazuli_hir::Item;
use lazuli_ir::{CrateId, Decl, DefId, FileId, Head, Program, Relocation, Span, Term, Terms, Ty};
use lazuli_syntax::{Export, Res, Visibility};
use rustc_hash::FxHashMap;

use super::image::{Image, Key, Table, TermRecord};

pub(super) struct Mount {
    pub image: Arc<Image>,
    /// The program's ids for the image's own declarations and crates.
    pub defs: Range<usize>,
    pub crates: Range<usize>,
    def_numbers: Numbering,
    crate_numbers: Numbering,
    /// The file that its spans are in.
    file: Option<FileId>,
    terms: Mutex<FxHashMap<Term, Term>>,
}

/// The program's ranges of ids for an image's imports and itself, each after the image's number
/// for its first.
struct Numbering(Vec<(usize, Range<usize>)>);

impl Numbering {
    fn new(ranges: impl Iterator<Item = Range<usize>>) -> Self {
        let mut next = 0;
        let numbered = ranges.map(|range| {
            next += range.len();
            (next - range.len(), range)
        });
        Self(numbered.collect())
    }

    fn to_program(&self, number: usize) -> usize {
        let (first, range) = &self.0[self.0.partition_point(|&(first, _)| first <= number) - 1];
        range.start + (number - first)
    }

    fn to_image(&self, id: usize) -> Option<usize> {
        self.0
            .iter()
            .find(|(_, range)| range.contains(&id))
            .map(|(first, range)| first + (id - range.start))
    }
}

impl Mount {
    /// `earlier` must include the image's imports.
    pub fn new(
        program: &Program,
        image: Arc<Image>,
        earlier: &[Mount],
        file: Option<FileId>,
    ) -> Mount {
        let first_def = program.reserve(image.header.def_count).index();
        let first_crate = earlier.last().map_or(0, |last| last.crates.end);
        let defs = first_def..first_def + image.header.def_count;
        let crates = first_crate..first_crate + image.header.crate_count;
        let find = |key: &u64| {
            earlier
                .iter()
                .find(|mount| mount.image.header.key == *key)
                .expect("imports are mounted first")
        };
        let imports: Vec<&Mount> = image.header.imports.iter().map(find).collect();
        Mount {
            def_numbers: Numbering::new(
                imports.iter().map(|import| import.defs.clone()).chain([defs.clone()]),
            ),
            crate_numbers: Numbering::new(
                imports.iter().map(|import| import.crates.clone()).chain([crates.clone()]),
            ),
            image,
            defs,
            crates,
            file,
            terms: Mutex::default(),
        }
    }

    /// The program's id for a number in the image.
    pub fn def(&self, number: DefId) -> DefId {
        DefId::new(self.def_numbers.to_program(number.index()))
    }

    /// The image's number for an id, if it can refer to that at all.
    pub fn number(&self, id: DefId) -> Option<DefId> {
        self.def_numbers.to_image(id.index()).map(DefId::new)
    }

    pub fn head(&self, mut head: Head) -> Head {
        if let Some(def) = head.def_mut() {
            *def = self.def(*def);
        }
        head
    }

    fn krate(&self, number: CrateId) -> CrateId {
        CrateId::new(self.crate_numbers.to_program(number.index()))
    }

    pub fn decl(&self, program: &Program, id: DefId) -> Option<Decl> {
        let mut decl: Decl = self.image.get(Table::Decls, id.index() - self.defs.start)?;
        let mut terms = self.terms.lock().unwrap_or_else(PoisonError::into_inner);
        decl.relocate(&mut Decoder { mount: self, terms: Some((program, &mut terms)) });
        Some(Decl { krate: self.krate(decl.krate), ..decl })
    }

    pub fn witness(&self, program: &Program, id: DefId) -> Option<Vec<Ty>> {
        let held: Vec<Term> = self.image.find(&Key::Witness(self.number(id)?))?;
        let mut terms = self.terms.lock().unwrap_or_else(PoisonError::into_inner);
        let mut decoder = Decoder { mount: self, terms: Some((program, &mut terms)) };
        Some(held.into_iter().map(|number| decoder.term(number).as_ty()).collect())
    }

    pub fn item(&self, id: DefId) -> Option<Item> {
        let mut item: Item = self.image.get(Table::Items, id.index() - self.defs.start)?;
        item.relocate(&mut Decoder { mount: self, terms: None });
        Some(Item { krate: self.krate(item.krate), ..item })
    }

    pub fn names(&self, module: DefId) -> Option<Vec<Export>> {
        let mut names: Vec<Export> = self.image.find(&Key::Names(self.number(module)?))?;
        names.iter_mut().for_each(|export| renumber_export(export, |def| self.def(def)));
        Some(names)
    }
}

pub(super) fn renumber_export(export: &mut Export, mut renumber: impl FnMut(DefId) -> DefId) {
    if let Res::Def(_, def) = &mut export.res {
        *def = renumber(*def);
    }
    if let Visibility::Restricted(module) = &mut export.visibility {
        *module = renumber(*module);
    }
}

struct Decoder<'a> {
    mount: &'a Mount,
    /// Where terms are interned, and those that have been. Items have none.
    terms: Option<(&'a Program, &'a mut FxHashMap<Term, Term>)>,
}

impl Relocation for Decoder<'_> {
    fn def(&mut self, id: DefId) -> DefId {
        self.mount.def(id)
    }

    fn term(&mut self, number: Term) -> Term {
        if let Some(&term) = self.terms.as_ref().and_then(|(_, known)| known.get(&number)) {
            return term;
        }
        let (head, args): TermRecord =
            self.mount.image.get(Table::Terms, number.index()).expect("an image has all its terms");
        let args: Terms =
            args.into_iter().map(|arg| lazuli_ir::with_stack(|| self.term(arg))).collect();
        let (program, known) = self.terms.as_mut().expect("only declarations have terms");
        *known.entry(number).or_insert(program.mk(self.mount.head(head), &args))
    }

    fn span(&mut self, span: Span) -> Span {
        match self.mount.file {
            Some(file) if span.end > 0 => Span { file, ..span },
            _ => Span::NONE,
        }
    }
}
