//! The entry points: loading a crate, and reading goals in it.

use std::path::{Path, PathBuf};

use lazuli_hir::{Diagnostic, Edition, Hir};
use lazuli_ir::{DefId, Name, Predicate, Sort, Span, Term, Ty};

/// How to load a crate.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The edition of the crate and of its `externs`.
    pub edition: Edition,
    /// Upstream crates and their root files. Each sees those before it.
    pub externs: Vec<(Name, PathBuf)>,
    /// Items to add to the crate's root.
    pub with: Vec<String>,
    /// Lower every body, not only those that decide an opaque type or a const.
    pub bodies: bool,
}

/// Why a crate could not be loaded. Errors in its text are diagnostics instead.
#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    /// A root file could not be read.
    #[error("cannot read `{}`: {cause}", path.display())]
    Read {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: std::io::Error,
    },
}

/// A loaded crate.
pub struct Session {
    /// What the checks take.
    pub hir: Hir,
    /// The errors of parsing, name resolution and lowering.
    pub diagnostics: Vec<Diagnostic>,
}

/// A goal or a type that was read from text.
#[derive(Clone, Debug)]
pub struct Goal<T> {
    /// Whose parameters it mentions and whose clauses it assumes, if anyone's.
    pub scope: Option<DefId>,
    /// The sort of each `_`. They are parameters, numbered on from the scope's.
    pub unknowns: Vec<Sort>,
    /// The predicates, or the type.
    pub value: T,
    /// All of its text.
    pub span: Span,
}

impl Session {
    /// Loads the crate whose root is this file.
    pub fn load(_root: &Path, _options: &Options) -> Result<Session, LoadError> {
        unimplemented!()
    }

    /// Loads a crate whose root has this text. With no text, that is the standard library alone.
    pub fn from_text(
        _root: &Path,
        _text: String,
        _options: &Options,
    ) -> Result<Session, LoadError> {
        unimplemented!()
    }

    /// The item or module that a path names, for use as the place of goals.
    pub fn resolve_item(&self, _path: &str) -> Result<DefId, Box<Diagnostic>> {
        unimplemented!()
    }

    /// Reads predicates, in an item or else at the crate's root.
    pub fn goal(
        &self,
        _text: &str,
        _within: Option<DefId>,
    ) -> Result<Goal<Vec<Predicate>>, Box<Diagnostic>> {
        unimplemented!()
    }

    /// Reads a type, in an item or else at the crate's root.
    pub fn ty(&self, _text: &str, _within: Option<DefId>) -> Result<Goal<Ty>, Box<Diagnostic>> {
        unimplemented!()
    }

    /// A path to an item, public if it has one, that parses back in `within`.
    pub fn path(&self, _def: DefId, _within: Option<DefId>) -> String {
        unimplemented!()
    }

    /// Names the items in `terms` for people: each by as little of its path as tells it from the others.
    pub fn short_paths(&self, _terms: &[Term]) -> impl Fn(DefId) -> String {
        |def| self.hir.def_path(def)
    }
}
