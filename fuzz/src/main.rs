//! The seeded `lazuli-fuzz` command.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{Parser, ValueEnum};
use lazuli_fuzz::{Dice, Finding, Property, Tally};
// `cargo fuzz build` instruments this binary too, and libFuzzer has what that calls.
#[cfg(feature = "libfuzzer")]
use libfuzzer_sys as _;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Checks a property of lazuli on generated programs. Exits with 1 if it finds a fault.
#[derive(Parser)]
struct Args {
    /// What to check.
    property: Name,
    /// The same seed gives the same programs.
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// How many goals to check, at least; for `coherence`, how many pairs of impls.
    #[arg(long, default_value_t = 10_000)]
    cases: u64,
    /// Stop after this many findings.
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
    findings: u64,
    /// Also write each finding as a file in this folder, such as `tests/cases/fuzz`.
    #[arg(long, value_name = "FOLDER")]
    save: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Name {
    /// An answer does not depend on spelling or order.
    Ambiguity,
    /// Lazy and eager never give a yes against a no.
    Strategies,
    /// Caches, threads and fast paths change no answer.
    Cache,
    /// No type matches two impls that are called disjoint.
    Coherence,
    /// Programs, valid and slightly broken, get rustc's verdict.
    #[cfg(feature = "front-end")]
    Rustc,
}

fn main() -> ExitCode {
    run(&Args::parse()).unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::from(2)
    })
}

fn run(args: &Args) -> Result<ExitCode> {
    let (mut seeds, mut tally, mut found) =
        (fastrand::Rng::with_seed(args.seed), Tally::default(), 0);
    let round = rounds(args.property)?;
    while tally.cases < args.cases && found < args.findings {
        let mut dice = Dice::from_seed(seeds.u64(..));
        for finding in round(&mut dice, args.findings - found, &mut tally)? {
            found += 1;
            println!("{finding}");
            if let Some(folder) = &args.save {
                let name = format!("{:?}_{}_{found}.rs", args.property, args.seed).to_lowercase();
                let path = folder.join(name);
                std::fs::write(&path, finding.source)
                    .with_context(|| format!("cannot write `{}`", path.display()))?;
            }
        }
    }
    println!("{tally}, {found} findings");
    Ok(ExitCode::from(u8::from(found > 0)))
}

/// Checks one program, or for `rustc` one batch, and returns at most so many findings.
type Round = Box<dyn Fn(&mut Dice<'_>, u64, &mut Tally) -> Result<Vec<Finding>>>;

fn rounds(name: Name) -> Result<Round> {
    let property = match name {
        Name::Ambiguity => Property::Ambiguity,
        Name::Strategies => Property::Strategies,
        Name::Cache => Property::Cache,
        Name::Coherence => Property::Coherence,
        #[cfg(feature = "front-end")]
        Name::Rustc => {
            let rustc = lazuli_fuzz::Rustc::find()?;
            return Ok(Box::new(move |dice, most, tally| rustc.check(dice, most as usize, tally)));
        }
    };
    Ok(Box::new(move |dice, _, tally| Ok(property.check(dice, tally).err().into_iter().collect())))
}
