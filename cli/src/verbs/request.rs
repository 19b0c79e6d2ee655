//! What all verbs do first: load the source and set up a solver, as the options say.
//!
//! These live until the process ends, so they are leaked: freeing them would only take time.

use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use lazuli::{DefId, Options, Strategy};
use lazuli_frontend::Session;
use lazuli_typeck::Checker;

use crate::analysis::{Analysis, Depth};
use crate::args::{Cli, Questions, Verb};
use crate::render::Printer;
use crate::source::{self, Wanted};

const FULL_TYPE_LIMIT: usize = 1_000_000;

#[derive(Clone, Copy)]
pub struct Request<'c> {
    pub cli: &'c Cli,
}

impl Request<'_> {
    pub fn load(self, wanted: &Wanted<'_>) -> Result<&'static Session> {
        let cargo = &self.cli.source.cargo;
        let is_package = wanted.root.is_none() && cargo.names_package();
        ensure!(
            cargo.target.is_none() || is_package || matches!(self.cli.verb, Verb::Emit(_)),
            "`--target` needs a Cargo package, since the built-in standard library is that of {}",
            lazuli_frontend::Cfg::STANDARD_TARGET
        );
        Ok(Box::leak(Box::new(source::load(&self.cli.source, wanted)?)))
    }

    /// Loads a source that must be there, and analyses it with the chosen strategy.
    pub fn analyse(self, root: Option<&Path>, depth: Depth) -> Result<&'static Analysis<'static>> {
        let session = self.load(&Wanted::new(root, depth))?;
        Ok(self.analysis(session, self.cli.common.normalize.into()))
    }

    pub fn analysis(
        self,
        session: &'static Session,
        strategy: Strategy,
    ) -> &'static Analysis<'static> {
        let checker = Box::leak(Box::new(Checker::new(&session.hir)));
        if self.cli.common.full_types {
            checker.type_limit = FULL_TYPE_LIMIT;
        }
        Box::leak(Box::new(Analysis::new(
            session,
            checker,
            Options { strategy, ..Options::default() },
        )))
    }

    pub fn printer(self, session: &Session) -> Printer<'_> {
        Printer { format: self.cli.common.message_format, sources: &session.hir.sources }
    }
}

/// The goals on the command line, then those in `--goals FILE`.
pub fn texts(questions: &Questions) -> Result<Vec<String>> {
    let mut texts = questions.split().1.to_vec();
    if let Some(file) = &questions.goals {
        let listed = std::fs::read_to_string(file)
            .with_context(|| format!("cannot read `{}`", file.display()))?;
        let lines = listed.trim_start_matches('\u{feff}').lines().map(str::trim);
        texts.extend(
            lines.filter(|line| !line.is_empty() && !line.starts_with("//")).map(str::to_owned),
        );
    }
    Ok(texts)
}

/// The item that `--in` names.
pub fn within(session: &Session, questions: &Questions) -> Result<Option<DefId>> {
    let resolve = |path| {
        session.resolve_item(path).map_err(|error| anyhow!("--in {path}: {}", error.message))
    };
    questions.within.as_deref().map(resolve).transpose()
}
