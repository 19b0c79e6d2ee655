//! Turns the units that cargo has checked into images, each after its dependencies.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use indicatif::ProgressBar;
use lazuli_hir::{Facts, Hir, SourceMap};
use lazuli_ir::{FileId, Program};
use lazuli_syntax::{Config, Crate};

use super::cache;
use super::package::Error;
use super::unit::Unit;
use crate::lower::{Mode, lower_crate};
use crate::model::{Export, Header, Image, Inferred, Library, Source, encode};

/// The root's dependencies by their `.rmeta`, each after its own; `None` if a record is damaged.
pub(super) fn dependencies(root: &Unit) -> Option<IndexMap<PathBuf, Unit>> {
    fn visit(unit: &Unit, found: &mut IndexMap<PathBuf, Unit>) -> Option<()> {
        for (_, rmeta) in &unit.externs {
            if !found.contains_key(rmeta) {
                let dependency = Unit::read(rmeta)?;
                visit(&dependency, found)?;
                found.insert(rmeta.clone(), dependency);
            }
        }
        Some(())
    }
    let mut found = IndexMap::new();
    visit(root, &mut found).map(|()| found)
}

/// How to load an expanded crate, given the key of each image that it may name.
pub(super) fn config(
    unit: &Unit,
    file: FileId,
    externs: &[(String, u64)],
    library: &Library,
) -> Config {
    let externs = externs.iter().filter_map(|(name, key)| Some((name.into(), library.root(*key)?)));
    let proc_macro = lazuli_syntax::Upstream::crate_named(library, "proc_macro")
        .map(|root| ("proc_macro".into(), root));
    Config {
        externs: proc_macro.into_iter().chain(externs).collect(),
        expanded: true,
        ..Config::new(&unit.name, file, unit.edition)
    }
}

/// The type checker's part in lowering a dependency.
pub(super) type Infer<'a> = &'a dyn Fn(&Hir) -> Inferred;

/// The images that have been made or found in the cache.
pub(super) struct Images<'a> {
    infer: Infer<'a>,
    std: Arc<Image>,
    done: IndexMap<PathBuf, Done>,
}

struct Done {
    image: Arc<Image>,
    /// The positions of all that it depends on, each after its own dependencies.
    upstream: IndexSet<usize>,
}

impl<'a> Images<'a> {
    pub fn new(std: Image, infer: Infer<'a>) -> Self {
        Self { infer, std: Arc::new(std), done: IndexMap::new() }
    }

    pub fn key(&self, rmeta: &Path) -> u64 {
        self.done[rmeta].image.header.key
    }

    pub fn externs(&self, unit: &Unit) -> Vec<(String, u64)> {
        unit.externs.iter().map(|(name, rmeta)| (name.clone(), self.key(rmeta))).collect()
    }

    /// Adds a unit whose dependencies are there. Returns whether its expanded source was intact.
    pub fn add(&mut self, unit: &Unit, progress: &ProgressBar) -> Result<bool, Error> {
        let direct = unit.externs.iter().filter_map(|(_, rmeta)| self.done.get_full(rmeta));
        let upstream: IndexSet<usize> = direct
            .flat_map(|(index, _, done)| done.upstream.iter().copied().chain([index]))
            .collect();
        let key = cache::key((
            &unit.rmeta,
            unit.text_hash,
            unit.edition,
            self.externs(unit),
            self.std.header.key,
        ));
        let image = match cache::read_image(&unit.image_path(), key) {
            Some(image) => image,
            None => {
                let Some(text) = unit.text() else { return Ok(false) };
                progress.set_message(format!("reading crates: {}", unit.name));
                let image = self.lower(unit, text, &upstream, key)?;
                cache::write(&unit.image_path(), image.bytes())?;
                image
            }
        };
        self.done.insert(unit.rmeta.clone(), Done { image: Arc::new(image), upstream });
        Ok(true)
    }

    fn lower(
        &self,
        unit: &Unit,
        text: String,
        upstream: &IndexSet<usize>,
        key: u64,
    ) -> Result<Image, Error> {
        let (mut program, sources) = (Program::new(), SourceMap::default());
        let images = upstream.iter().map(|&index| self.done[index].image.clone());
        let library =
            Library::new(&mut program, &sources, [self.std.clone()].into_iter().chain(images));
        let config =
            config(unit, sources.add(unit.text_path(), text), &self.externs(unit), &library);
        let syntax = Crate::load(&program, &sources, library.clone(), config);
        // With an item lost, any "no" could be wrong.
        if let Some(error) = syntax.syntax_error(&sources) {
            return Err(Error::Dependency(unit.name.clone(), error));
        }
        let facts = Facts::new(library.clone());
        let lowered =
            lower_crate(&program, &facts, &syntax, library.next_crate(), Mode::Signatures);
        lowered.impls.iter().for_each(|&id| program.add_impl(id));
        let hir = Hir { program, sources: Arc::new(sources), local: lowered.krate.clone(), facts };
        let header = Header {
            key,
            source: Some((unit.text_path(), unit.rust_files())),
            ..Header::default()
        };
        Ok(encode(
            &hir.program,
            &hir.facts,
            &library,
            &[Source { syntax: &syntax, lowered: &lowered, export: Export::Library }],
            &(self.infer)(&hir),
            header,
        ))
    }
}
