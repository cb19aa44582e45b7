//! What the gate would have said in past sessions. Nothing is run and nothing is stored.
//!
//! `calls` finds the shell calls in transcripts, `judging` judges each different one once, and `summary` counts.

mod calls;
mod judging;
mod summary;

use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use anyhow::{Result, anyhow};

use crate::host;

pub use calls::{History, Transcript, transcripts_in, users_transcripts};
pub use judging::judge;
pub use summary::{Summary, summarize};

/// As much as the main thread has, on which the analysis's limits on nesting were tried.
const STACK: usize = 8 << 20;

/// Is told how much more has been done.
pub type Progress<'a> = &'a (dyn Fn(u64) + Sync);

/// The static build's allocator has one lock, so there two threads are slower than one.
fn thread_count() -> usize {
    match cfg!(target_env = "musl") {
        true => 1,
        false => thread::available_parallelism().map_or(1, NonZero::get),
    }
}

/// Does `work` on each job, and keeps their order. Each thread has a state of its own, and takes the machine to stand still.
fn in_parallel<Job: Sync, State: Default, Done: Send>(
    jobs: &[Job],
    work: impl Fn(&mut State, &Job) -> Done + Sync,
) -> Result<Vec<Done>> {
    let next = AtomicUsize::new(0);
    let take_jobs = || {
        host::assume_standstill();
        let mut state = State::default();
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        let done = indices.map_while(|index| Some((index, work(&mut state, jobs.get(index)?))));
        Vec::from_iter(done)
    };
    let mut done = Vec::new();
    thread::scope(|scope| {
        let count = thread_count().min(jobs.len());
        let start = |_| thread::Builder::new().stack_size(STACK).spawn_scoped(scope, take_jobs);
        for thread in (0..count).map(start).collect::<Result<Vec<_>, _>>()? {
            done.extend(thread.join().map_err(|_| anyhow!("the replay has failed"))?);
        }
        anyhow::Ok(())
    })?;
    done.sort_unstable_by_key(|&(index, _)| index);
    Ok(done.into_iter().map(|(_, done)| done).collect())
}
