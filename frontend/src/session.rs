//! The entry points: loading a crate, and reading goals in it.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use lazuli_hir::{Diagnostic, Edition, Facts, Hir, SourceMap};
use lazuli_ir::{CrateId, DefId, FileId, Name, Predicate, Program, Span, Ty};
use lazuli_syntax::{Cfg, Config, Crate, Upstream, read_source};

use crate::lower::{Goal, GoalReader, Mode, lower_crate};
use crate::model::Library;
use crate::paths::PublicPaths;

/// How to load a crate.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The edition of the crate and of its `externs`.
    pub edition: Edition,
    /// Upstream crates and their root files. Each sees those before it.
    pub externs: Vec<(Name, PathBuf)>,
    /// Upstream crates of edition 2024 that the crate cannot name, each with its text.
    pub models: Vec<(Name, &'static str)>,
    /// The target whose `cfg` options and pointer width the crate gets. The standard library stays the same.
    pub target: Option<String>,
    /// Items to add to the crate's root.
    pub with: Vec<String>,
    /// Lower every body, not only those that decide an opaque type or a const.
    pub bodies: bool,
}

/// Why a root file could not be read, or the options are wrong. Errors in its text are diagnostics instead.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct LoadError(String);

/// A loaded crate.
pub struct Session {
    /// What the checks take.
    pub hir: Hir,
    /// The errors of parsing, name resolution and lowering.
    pub diagnostics: Vec<Diagnostic>,
    pub(crate) krate: Crate,
    paths: Mutex<PublicPaths>,
}

/// The crates that are loaded so far.
pub(crate) struct Loading {
    program: Program,
    pub sources: Arc<SourceMap>,
    facts: Facts,
    upstream: Arc<dyn Upstream>,
    next_crate: CrateId,
    diagnostics: Vec<Diagnostic>,
}

impl Loading {
    /// Starts from the crates of a library, which `program` and `sources` know.
    pub fn new(program: Program, sources: Arc<SourceMap>, library: Arc<Library>) -> Loading {
        let (next_crate, facts) = (library.next_crate(), Facts::new(library.clone()));
        Loading { program, sources, facts, upstream: library, next_crate, diagnostics: Vec::new() }
    }

    fn with_std() -> Loading {
        let (mut program, sources) = (Program::new(), Arc::default());
        let library = Library::std(&mut program, &sources);
        Loading::new(program, sources, library)
    }

    fn read(&self, root: &Path) -> Result<FileId, LoadError> {
        read_source(&self.sources, root, Span::NONE)
            .map(|(file, _)| file)
            .map_err(|error| LoadError(error.message))
    }

    fn add_crate(&mut self, config: Config, options: &Options) -> (Crate, lazuli_hir::Crate) {
        let mut krate = Crate::load(&self.program, &self.sources, self.upstream.clone(), config);
        let mode = if options.bodies { Mode::Bodies } else { Mode::Signatures };
        let mut lowered = lower_crate(&self.program, &self.facts, &krate, self.next_crate, mode);
        self.next_crate = CrateId::new(self.next_crate.index() + 1);
        lowered.impls.into_iter().for_each(|id| self.program.add_impl(id));
        self.diagnostics.append(&mut krate.take_diagnostics());
        // What follows from a syntax error would only mislead, so nothing else is checked.
        if krate.has_syntax_errors() {
            lowered.krate.items.clear();
        } else {
            self.diagnostics.append(&mut lowered.diagnostics);
            self.diagnostics.extend(unstable_imports(&krate, &lowered.krate, &self.facts));
        }
        (krate, lowered.krate)
    }

    /// Returns its root module.
    fn add_upstream(&mut self, config: Config, options: &Options) -> DefId {
        let (krate, lowered) = self.add_crate(config, options);
        let root = lowered.root;
        self.facts.externs.push(lowered);
        self.upstream = Arc::new(krate);
        root
    }

    /// Loads the `externs` of `options`, and then the crate itself with the added items.
    pub fn finish(mut self, mut config: Config, options: &Options) -> Result<Session, LoadError> {
        if let Some(triple) = &options.target {
            config.cfg = Cfg::for_target(triple)
                .ok_or_else(|| LoadError(format!("`{triple}` is not a target that rustc knows")))?;
            self.program.pointer_bits =
                config.cfg.pointer_bits().unwrap_or(self.program.pointer_bits);
        }
        for (name, text) in &options.models {
            let root = self.sources.add(format!("<{name}>"), (*text).to_owned());
            self.add_upstream(Config::new(name.clone(), root, Edition::E2024), options);
        }
        for (name, root) in &options.externs {
            let upstream = Config {
                externs: config.externs.clone(),
                cfg: config.cfg.clone(),
                ..Config::new(name.clone(), self.read(root)?, options.edition)
            };
            config.externs.push((name.clone(), self.add_upstream(upstream, options)));
        }
        config
            .extra_roots
            .extend(options.with.iter().map(|items| self.sources.add("<with>", items.clone())));
        let (krate, local) = self.add_crate(config, options);
        let Loading { program, sources, facts, diagnostics, .. } = self;
        let paths = Mutex::new(PublicPaths::new(&krate));
        Ok(Session { hir: Hir { program, sources, local, facts }, diagnostics, krate, paths })
    }

    fn finish_at(self, path: &Path, root: FileId, options: &Options) -> Result<Session, LoadError> {
        let name = path.file_stem().unwrap_or_default().to_string_lossy().replace('-', "_");
        self.finish(Config::new(name, root, options.edition), options)
    }
}

/// The imports of library items whose features are not on.
fn unstable_imports(
    krate: &Crate,
    lowered: &lazuli_hir::Crate,
    facts: &Facts,
) -> impl Iterator<Item = Diagnostic> {
    krate.imported_items().filter(|_| !krate.is_expanded()).filter_map(|(span, items)| {
        let missing = |def| {
            facts
                .item(def)
                .filter(|item| item.krate != lowered.id)?
                .unstable
                .clone()
                .filter(|name| !lowered.has_feature(name))
        };
        let feature = items.map(missing).collect::<Option<Vec<_>>>()?.pop()?;
        Some(
            Diagnostic::error(span, format!("use of unstable library feature `{feature}`"))
                .code("E0658"),
        )
    })
}

impl Session {
    /// Loads the crate whose root is this file.
    pub fn load(root: &Path, options: &Options) -> Result<Session, LoadError> {
        let loading = Loading::with_std();
        let file = loading.read(root)?;
        loading.finish_at(root, file, options)
    }

    /// Loads a crate whose root has this text. With no text, that is the standard library alone.
    pub fn from_text(root: &Path, text: String, options: &Options) -> Result<Session, LoadError> {
        let loading = Loading::with_std();
        let file = loading.sources.add(root, text);
        loading.finish_at(root, file, options)
    }

    fn reader(&self, within: Option<DefId>) -> GoalReader<'_> {
        GoalReader { hir: &self.hir, krate: &self.krate, within }
    }

    /// The item or module that a path names, for use as the place of goals.
    pub fn resolve_item(&self, path: &str) -> Result<DefId, Box<Diagnostic>> {
        self.reader(None).item(path)
    }

    /// Reads predicates, in an item or else at the crate's root.
    pub fn goal(
        &self,
        text: &str,
        within: Option<DefId>,
    ) -> Result<Goal<Vec<Predicate>>, Box<Diagnostic>> {
        self.reader(within).predicates(text)
    }

    /// Reads a type, in an item or else at the crate's root.
    pub fn ty(&self, text: &str, within: Option<DefId>) -> Result<Goal<Ty>, Box<Diagnostic>> {
        self.reader(within).ty(text)
    }

    /// The names in the module or enum at this path, or else those at the crate's root, sorted.
    pub fn names(&self, module: Option<&str>) -> Vec<Name> {
        let modules = match module {
            Some(path) => [self.resolve_item(path).ok(), None],
            None => [Some(self.krate.root().def), self.krate.prelude()],
        };
        let exports = modules.into_iter().flatten().flat_map(|module| self.krate.bindings(module));
        let crates =
            self.krate.externs().filter(|_| module.is_none()).map(|(name, _)| name.clone());
        let names =
            exports.map(|export| export.name).filter(|name| !name.contains('#')).chain(crates);
        names.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
    }

    /// A path to an item that parses back in `within`: its name if that is in scope, or else the
    /// shortest public path.
    pub fn path(&self, def: DefId, within: Option<DefId>) -> String {
        let mut paths = self.paths.lock().unwrap_or_else(PoisonError::into_inner);
        paths.path(&self.hir, &self.krate, self.reader(within).scope(), def)
    }
}
