//! Spreading independent work over threads, with the results in order.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// Threads cost processor time and memory, so they start only for work that someone would wait for.
const PATIENCE: Duration = Duration::from_millis(50);
const MOST_THREADS: usize = 8;
const STACK_BYTES: usize = 32 << 20;

/// `None` where there is one core, or threads cannot be started.
static POOL: LazyLock<Option<ThreadPool>> = LazyLock::new(|| {
    let cores = std::thread::available_parallelism().ok().filter(|cores| cores.get() > 1)?;
    let builder = ThreadPoolBuilder::new().num_threads(cores.get().min(MOST_THREADS));
    builder.stack_size(STACK_BYTES).build().ok()
});

/// The result of `work` for each job, in the order of the jobs.
pub fn map_in_order<T: Sync, R: Send>(jobs: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    // A log of goals is only readable if one thread writes it.
    let may_spread = !tracing::enabled!(tracing::Level::ERROR);
    let (start, mut results) = (Instant::now(), Vec::with_capacity(jobs.len()));
    while let rest @ [next, ..] = &jobs[results.len()..] {
        match (may_spread && start.elapsed() > PATIENCE).then(|| POOL.as_ref()).flatten() {
            Some(pool) => {
                pool.install(|| results.par_extend(rest.par_iter().with_max_len(16).map(&work)))
            }
            None => results.push(work(next)),
        }
    }
    results
}
