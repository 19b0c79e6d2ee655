//! Putting any input through all that reads it. Only a panic or a hang is a fault.

use std::path::Path;

use lazuli::{FileId, Options, Solver, Strategy};
use lazuli_cli::render::{Format, Printer};
use lazuli_cli::{Analysis, Depth, Place};
use lazuli_frontend::Session;
use lazuli_hir::Edition;

/// Checks `text` as Rust and as chalk's syntax, and asks what follows each `//?` or `//=` in it.
pub fn read_source(text: &str) {
    let lines =
        text.lines().filter_map(|line| line.strip_prefix("//?").or(line.strip_prefix("//=")));
    let questions: Vec<_> = lines.filter_map(|line| line.split(" =>").next()).collect();
    let strategy = if text.len().is_multiple_of(2) { Strategy::Lazy } else { Strategy::Eager };
    let options = Options { strategy, fuel: 5_000, ..Options::default() };
    read_rust(text, &questions, options.clone());
    read_chalk(text, &questions, options);
}

fn read_rust(text: &str, questions: &[&str], options: Options) {
    let edition = [Edition::E2021, Edition::E2015, Edition::E2024][text.len() % 3];
    let loading = lazuli_frontend::Options { edition, bodies: true, ..Default::default() };
    let Ok(session) = Session::from_text(Path::new("input.rs"), text.to_owned(), &loading) else {
        return;
    };
    let printer = Printer { format: Format::Human, sources: &session.hir.sources };
    Analysis::run(&session, options, |analysis| {
        let (mut diagnostics, place) =
            (analysis.check(Depth::Bodies), Place { within: None, wants_reasons: true });
        for question in questions {
            diagnostics.extend(analysis.explain(question, place).0.reasons);
            diagnostics.extend(analysis.normalize(question, place).reasons);
        }
        diagnostics.iter().for_each(|it| drop(printer.diagnostic(it)));
    });
}

fn read_chalk(text: &str, questions: &[&str], options: Options) {
    let file = FileId::new(0);
    let Ok(source) = lazuli_chalk::text::Source::parse(file, text) else { return };
    let solver = Solver::with_options(source.program(), options);
    source.check(&solver);
    for question in questions.iter().filter_map(|it| source.goal(file, it).ok()) {
        lazuli_chalk::solve(&solver, &question.goal);
    }
}

/// Reads `bytes` as a cached crate. Then does so again with the right checksum, to get past that.
/// Returns how many records could be decoded the second time.
pub fn read_image(bytes: &[u8]) -> Option<usize> {
    lazuli_frontend::verify_image(bytes.to_vec());
    let (_, content) = bytes.split_first_chunk::<8>()?;
    lazuli_frontend::verify_image(
        [&xxhash_rust::xxh3::xxh3_64(content).to_le_bytes(), content].concat(),
    )
}
