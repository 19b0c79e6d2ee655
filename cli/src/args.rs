//! The command line.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};
use lazuli::Strategy;
use lazuli_hir::Edition;

use crate::render::Format;

const AFTER_HELP: &str = "\
SOURCE is a crate root (FILE.rs) or a program in chalk's syntax (FILE.chalk). With
--manifest-path it is a Cargo package. With none, goals are about the standard library.

Examples:
  lazuli check src/lib.rs
  lazuli prove 'Vec<u8>: IntoIterator<Item = _> + Send'
  lazuli normalize '<Vec<u8> as IntoIterator>::IntoIter'
  lazuli explain 'Vec<std::rc::Rc<u8>>: Send'

Exit status: 0 all holds; 1 an error, or a goal that does not hold; 2 a wrong call, or input
that cannot be read; 3 undecided. LAZULI_LOG=debug traces the solver.";

/// Ask why a Rust trait bound holds or fails
#[derive(Debug, Parser)]
#[command(name = "lazuli", version, after_help = AFTER_HELP)]
pub struct Cli {
    #[command(subcommand)]
    pub verb: Verb,
    #[command(flatten)]
    pub common: Common,
    #[command(flatten)]
    pub source: SourceOptions,
}

#[derive(Debug, Subcommand)]
pub enum Verb {
    /// Report the errors that rustc would give
    Check {
        /// The crate root
        source: Option<PathBuf>,
        /// Leave out the bodies of functions, consts and statics
        #[arg(long)]
        no_bodies: bool,
    },
    /// Answer goals with yes, no or maybe
    Prove(Questions),
    /// Resolve the aliases in types
    Normalize(Questions),
    /// Show the proof of a goal, or where it fails
    Explain {
        #[command(flatten)]
        questions: Questions,
        /// Also write the proof as one self-contained page
        #[arg(long, value_name = "FILE")]
        html: Option<PathBuf>,
        /// Unfold the parts of a failed proof that hold
        #[arg(long)]
        all: bool,
    },
    /// List what `main` reaches, with the impl chosen for each call
    Instances {
        /// The crate root
        source: Option<PathBuf>,
    },
    /// List where lazy and eager normalization differ, and what each costs
    Compare {
        #[command(flatten)]
        questions: Questions,
        /// Leave out the bodies of functions, consts and statics
        #[arg(long)]
        no_bodies: bool,
    },
}

/// Goals or types, after the source if there is one.
#[derive(Debug, Args)]
pub struct Questions {
    /// The crate root, if any, and then the goals or types
    #[arg(value_name = "[SOURCE] GOAL")]
    pub words: Vec<String>,
    /// Read them from a file, one a line
    #[arg(long, value_name = "FILE")]
    pub goals: Option<PathBuf>,
    /// Ask inside this item or module, assuming its where-clauses
    #[arg(long = "in", value_name = "PATH")]
    pub within: Option<String>,
}

#[derive(Debug, Args)]
pub struct Common {
    /// When aliases are normalized
    #[arg(long, global = true, value_enum, default_value_t, value_name = "WHEN")]
    pub normalize: Normalize,
    /// How results are printed
    #[arg(long, global = true, value_enum, default_value_t, value_name = "FORMAT")]
    pub message_format: Format,
    /// Print large types whole, up to a million constructors
    #[arg(long, global = true)]
    pub full_types: bool,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Source options")]
pub struct SourceOptions {
    /// The edition of FILE.rs and its externs
    #[arg(long, global = true, default_value = "2024", value_name = "YEAR")]
    pub edition: Edition,
    /// Add an upstream crate, which sees those named before it
    #[arg(long = "extern", global = true, value_name = "NAME=FILE.rs", value_parser = parse_extern)]
    pub externs: Vec<(String, PathBuf)>,
    /// Add items to the crate's root for this run
    #[arg(long, global = true, value_name = "ITEMS")]
    pub with: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, ValueEnum)]
pub enum Normalize {
    /// When they are needed
    #[default]
    Lazy,
    /// At once, as rustc does
    Eager,
}

impl From<Normalize> for Strategy {
    fn from(when: Normalize) -> Strategy {
        match when {
            Normalize::Lazy => Strategy::Lazy,
            Normalize::Eager => Strategy::Eager,
        }
    }
}

impl Questions {
    /// The source, if the first word names one, and the other words.
    pub fn split(&self) -> (Option<PathBuf>, &[String]) {
        match &self.words[..] {
            [first, rest @ ..] if first.ends_with(".rs") || first.ends_with(".chalk") => {
                (Some(first.into()), rest)
            }
            all => (None, all),
        }
    }
}

fn parse_extern(text: &str) -> Result<(String, PathBuf), &'static str> {
    let (name, file) = text.split_once('=').ok_or("expected NAME=FILE.rs")?;
    Ok((name.to_owned(), file.into()))
}
