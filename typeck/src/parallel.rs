//! Spreading independent work over threads, with the results in order.

use std::sync::LazyLock;

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// Below this many jobs, starting threads costs more than it saves.
const FEWEST_JOBS: usize = 96;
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
    let is_worthwhile = jobs.len() >= FEWEST_JOBS && !tracing::enabled!(tracing::Level::ERROR);
    match is_worthwhile.then(|| POOL.as_ref()).flatten() {
        Some(pool) => pool.install(|| jobs.par_iter().with_max_len(16).map(&work).collect()),
        None => jobs.iter().map(work).collect(),
    }
}
