//! Solves a batch of cases in place, on more threads only once it has proved heavy.

use std::sync::{LazyLock, Mutex, PoisonError};
use std::time::{Duration, Instant};
use std::{mem, panic, thread};

use duelist::classic::{Classic, OutOfRange};

use super::cases::Numbers;

/// A batch that is done sooner than this is not worth starting a thread for.
const TIME_ALONE: Duration = Duration::from_micros(100);
/// A thread takes more jobs at once while they are quicker than this, so cheap jobs do not fight over the lock.
const QUICK_CLAIM: Duration = Duration::from_micros(20);
const LARGEST_CLAIM: usize = 64;

/// Lazy because it reads several system files, which takes as long as solving a small input.
static CORES: LazyLock<usize> = LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from));

pub(super) struct Job {
    pub(super) numbers: Numbers,
    /// Once solved, `None` means unwinnable.
    pub(super) value: Option<u128>,
}

pub(super) struct Workers {
    fight: Classic,
    threads: Option<usize>,
}

impl Workers {
    pub(super) fn new(fight: Classic, threads: Option<usize>) -> Workers {
        Workers { fight, threads }
    }

    pub(super) fn solve(&self, jobs: &mut [Job]) -> Result<(), OutOfRange> {
        let mut queue = Mutex::new(jobs);
        self.work(&queue, TIME_ALONE)?;
        let left = queue.get_mut().unwrap_or_else(PoisonError::into_inner).len();
        if left == 0 {
            return Ok(());
        }
        let threads = self.threads.unwrap_or_else(|| *CORES).min(left);
        let work = || self.work(&queue, Duration::MAX);
        thread::scope(|scope| {
            // If the system refuses a thread, the others do its share.
            let others: Vec<_> =
                (1..threads).map_while(|_| thread::Builder::new().spawn_scoped(scope, work).ok()).collect();
            work()?;
            others.into_iter().try_for_each(|other| other.join().unwrap_or_else(|cause| panic::resume_unwind(cause)))
        })
    }

    /// Takes jobs from the front of the queue until it is empty or the time is up.
    fn work(&self, queue: &Mutex<&mut [Job]>, time: Duration) -> Result<(), OutOfRange> {
        let start = Instant::now();
        let (mut claim, mut elapsed) = (1, Duration::ZERO);
        while elapsed < time {
            let jobs = take(queue, claim);
            if jobs.is_empty() {
                break;
            }
            for job in jobs {
                job.value = self.fight.value(|position| job.numbers[position])?;
            }
            let before = mem::replace(&mut elapsed, start.elapsed());
            claim = if elapsed.saturating_sub(before) < QUICK_CLAIM { claim * 2 } else { claim / 2 };
            claim = claim.clamp(1, LARGEST_CLAIM);
        }
        Ok(())
    }
}

/// Up to `claim` jobs, but never a large share of those left: they may be the heavy ones.
fn take<'jobs>(queue: &Mutex<&'jobs mut [Job]>, claim: usize) -> &'jobs mut [Job] {
    let mut queue = queue.lock().unwrap_or_else(PoisonError::into_inner);
    let length = claim.min(queue.len().div_ceil(16));
    let (taken, left) = mem::take(&mut *queue).split_at_mut(length);
    *queue = left;
    taken
}
