//! Timing with criterion, in a form that gives ratios within one run.

use std::time::{Duration, Instant};

use criterion::Criterion;
use lazuli_frontend::{Options, Session};
use lazuli_hir::Edition;

const MOST_TIME: Duration = Duration::from_secs(4);

/// A criterion that takes few samples, as each is long. It obeys the filter on the command line.
pub fn criterion() -> Criterion {
    let quick = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(1));
    quick.measurement_time(Duration::from_millis(500)).configure_from_args()
}

/// The least time that `work` takes on a fresh input; `None` if the filter leaves it out.
/// On a noisy machine the least is steadier than the mean.
pub fn least_time<I>(
    criterion: &mut Criterion,
    name: &str,
    mut input: impl FnMut() -> I,
    mut work: impl FnMut(&mut I),
) -> Option<Duration> {
    let (mut least, mut spent) = (None, Duration::ZERO);
    let mut run = || {
        // criterion wants ten samples, and some peers take many seconds for one.
        if let Some(least) = least.filter(|_| spent > MOST_TIME) {
            return least;
        }
        let mut input = input();
        let start = Instant::now();
        work(&mut input);
        let time = start.elapsed();
        spent += time;
        least = Some(time.min(least.unwrap_or(time)));
        time
    };
    let mut group = criterion.benchmark_group(name);
    group.sampling_mode(criterion::SamplingMode::Flat);
    group.bench_function("time", |bencher| {
        bencher.iter_custom(|count| (0..count).map(|_| run()).sum())
    });
    group.finish();
    least
}

/// Lowers the text of an edition-2021 crate.
pub fn load(text: String, bodies: bool) -> Session {
    let options = Options { edition: Edition::E2021, bodies, ..Options::default() };
    Session::from_text("lib.rs".as_ref(), text, &options).expect("the text is in memory")
}

/// A duration in milliseconds, for a table.
pub fn millis(time: Duration) -> String {
    format!("{:.1}", time.as_secs_f64() * 1e3)
}
