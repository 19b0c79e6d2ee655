//! The command line.

use std::path::{Path, PathBuf};

use clap::{Args, Parser, Subcommand, ValueEnum};
use lazuli::Strategy;
use lazuli_hir::Edition;

use crate::render::Format;
use crate::verbs::check::Check;
use crate::verbs::emit::Output;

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
    Check(Check),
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
    /// Translate the crate to another language
    #[command(subcommand)]
    Emit(Output),
    /// Load the source once, and answer goals as they are typed
    Repl {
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
    #[command(flatten)]
    pub cargo: CargoOptions,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Cargo options")]
pub struct CargoOptions {
    /// Import this package. As `cargo check` does, that runs its build scripts and procedural macros
    #[arg(long, global = true, value_name = "Cargo.toml")]
    pub manifest_path: Option<PathBuf>,
    /// Take this member of the workspace, or this dependency
    #[arg(long, short, global = true, value_name = "SPEC")]
    pub package: Option<String>,
    /// Take this binary, not the library
    #[arg(long, global = true, value_name = "NAME")]
    pub bin: Option<String>,
    /// Turn on these features
    #[arg(long, short = 'F', global = true)]
    pub features: Vec<String>,
    /// Turn on all features
    #[arg(long, global = true)]
    pub all_features: bool,
    /// Leave the default features off
    #[arg(long, global = true)]
    pub no_default_features: bool,
    /// The target to import the package for, or to emit code for
    #[arg(long, global = true, value_name = "TRIPLE")]
    pub target: Option<String>,
    /// Whether the source is the package around the working directory, unless another is named.
    #[arg(skip)]
    pub is_implied: bool,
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

impl Verb {
    /// The file that is named as the source, if there is one.
    pub fn source(&self) -> Option<&Path> {
        match self {
            Verb::Check(Check { source, .. })
            | Verb::Instances { source }
            | Verb::Repl { source }
            | Verb::Emit(Output::Cells { source, .. } | Output::Codeview { source }) => {
                source.as_deref()
            }
            Verb::Prove(questions)
            | Verb::Normalize(questions)
            | Verb::Explain { questions, .. }
            | Verb::Compare { questions, .. } => match questions.split().0 {
                Some(_) => Some(Path::new(&questions.words[0])),
                None => None,
            },
        }
    }
}

impl CargoOptions {
    /// Whether the source is a package, unless a file is named.
    pub fn names_package(&self) -> bool {
        self.is_implied || self.manifest_path.is_some() || self.package.is_some()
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
