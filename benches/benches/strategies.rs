//! The lazy strategy beside the eager one, without the time to parse and lower.

use std::path::Path;
use std::process::ExitCode;

use lazuli::{Options, Stats, Strategy};
use lazuli_benches::families::FAMILIES;
use lazuli_benches::timing::{criterion, least_time, load, millis};
use lazuli_benches::{bodies, chart};
use lazuli_cli::{Analysis, Depth};
use lazuli_frontend::Session;
use lazuli_frontend::cargo::{self, Package};

#[global_allocator]
static HEAP: peak_alloc::PeakAlloc = peak_alloc::PeakAlloc;

type Input = Box<dyn Fn() -> Vec<Session>>;

fn texts(texts: Vec<String>) -> Input {
    Box::new(move || texts.iter().map(|text| load(text.clone(), true)).collect())
}

fn regression_corpus() -> anyhow::Result<Vec<String>> {
    let pattern = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/cases/*/*.rs");
    glob::glob(&pattern.to_string_lossy())?
        .map(|path| Ok(std::fs::read_to_string(path?)?))
        .collect()
}

/// Crates that this workspace depends on, and that make heavy use of traits.
const REAL_CRATES: [&str; 3] = ["clap_builder", "rayon", "serde_core"];

fn real_crate(name: &'static str) -> Input {
    let manifest_path = Some(Path::new(env!("CARGO_MANIFEST_DIR")).join("../Cargo.toml"));
    let package = Package { manifest_path, package: Some(name.into()), ..Package::default() };
    let options = lazuli_frontend::Options { bodies: true, ..Default::default() };
    Box::new(move || {
        let session = cargo::load(&package, &options, &lazuli_cli::infer_upstream);
        vec![session.expect("cargo can check the crate")]
    })
}

fn check(sessions: &[Session], strategy: Strategy) -> Stats {
    let mut total = Stats::default();
    for session in sessions {
        total += Analysis::run(session, Options { strategy, ..Options::default() }, |analysis| {
            analysis.check(Depth::Bodies);
            analysis.cx().solver.stats()
        });
    }
    total
}

fn main() -> anyhow::Result<ExitCode> {
    match cargo::wrap_rustc() {
        Some(status) => Ok(status),
        None => lazuli_cli::with_large_stack(compare).map(|()| ExitCode::SUCCESS),
    }
}

fn compare() -> anyhow::Result<()> {
    let mut inputs: Vec<_> =
        FAMILIES.iter().map(|family| (family.name, texts(vec![family.source(1)]))).collect();
    inputs.extend([
        ("bodies", texts(vec![bodies::source(1)])),
        ("test_corpus", texts(regression_corpus()?)),
    ]);
    inputs.extend(REAL_CRATES.map(|name| (name, real_crate(name))));

    let (mut criterion, mut table, mut ratios) = (criterion(), String::new(), Vec::new());
    for (name, input) in &inputs {
        let measured = [Strategy::Lazy, Strategy::Eager].map(|strategy| {
            let time = least_time(&mut criterion, &format!("{name}/{strategy:?}"), input, |it| {
                check(it, strategy);
            })?;
            let sessions = input();
            let before = HEAP.current_usage();
            HEAP.reset_peak_usage();
            Some((time, check(&sessions, strategy), (HEAP.peak_usage() - before) / 1024))
        });
        let [Some(lazy), Some(eager)] = measured else { continue };
        let ratio = eager.0.div_duration_f64(lazy.0);
        let both = |count: fn(Stats) -> u64| format!("{} / {}", count(lazy.1), count(eager.1));
        let counts = [
            both(|it| it.aliases_normalized),
            both(|it| it.obligations_emitted),
            both(|it| it.cache_hits),
        ];
        table += &format!(
            "| {name} | {} / {} | {ratio:.2}x | {} / {} | {} |\n",
            millis(lazy.0),
            millis(eager.0),
            lazy.2,
            eager.2,
            counts.join(" | ")
        );
        ratios.push((name.to_string(), ratio));
    }
    println!(
        "Each pair is lazy / eager.\n\n| Program | ms | Lazy's gain | Heap, KiB | Aliases normalized | Obligations | Cache hits |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|\n{table}");
    if ratios.len() == inputs.len() {
        chart::draw("strategies", "Lazy normalization, times as fast as eager", &ratios)?;
    }
    Ok(())
}
