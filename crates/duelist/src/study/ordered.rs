//! Works through numbered jobs on threads, and hands their results over in order, in bounded memory.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use web_time::Instant;

use crate::base::budget::{Cancel, STACK};

/// A batch is closed after this long or this many jobs, so that results stream and slow jobs are shared out.
const SLICE: Duration = Duration::from_millis(10);
const LARGEST_BATCH: u64 = 2048;

/// No new job is begun while this many batches wait for an earlier one, or for the reader.
const MOST_WAITING: usize = 48;

/// How soon a waiting thread notices that the work is cancelled.
const NAP: Duration = Duration::from_millis(50);

struct Board<B> {
    /// Starts and ends of the jobs that nobody has taken. The last run may be long.
    open: BTreeMap<u64, u64>,
    /// By their start, with their end.
    done: BTreeMap<u64, (u64, B)>,
    busy: usize,
}

struct Crew<'a, B, F> {
    count: u64,
    board: Mutex<Board<B>>,
    changed: Condvar,
    cancel: &'a Cancel,
    fill: F,
}

/// Runs `fill` for each of `0..count`, and gives `emit` the batches in order, on this thread. Once cancelled it still
/// gives those that were finished, so they may have gaps. It throws `cancel` if `emit` fails.
pub(super) fn run<B: Default + Send, E>(
    count: u64,
    threads: usize,
    cancel: &Cancel,
    fill: impl Fn(u64, &mut B) + Sync,
    mut emit: impl FnMut(B) -> Result<(), E>,
) -> Result<(), E> {
    let board = Mutex::new(Board { open: [(0, count)].into(), done: BTreeMap::new(), busy: 0 });
    let crew = Crew { count, board, changed: Condvar::new(), cancel, fill };
    thread::scope(|scope| {
        let hire = |_| thread::Builder::new().stack_size(STACK).spawn_scoped(scope, || crew.work()).ok();
        if threads > 1 && count > 1 && (0..threads).filter_map(hire).count() > 0 {
            let _alarm = Alarm(cancel);
            return crew.collect(&mut emit).inspect_err(|_| cancel.cancel());
        }
        let (mut next, mut size) = (0, 1);
        while next < count && !cancel.is_cancelled() {
            let (end, batch) = crew.batch(next..count.min(next.saturating_add(size)));
            emit(batch)?;
            (next, size) = (end, next_size(next, end));
        }
        Ok(())
    })
}

/// Batches start small, so that the first results come at once and slow jobs are not hoarded.
fn next_size(start: u64, end: u64) -> u64 {
    (2 * (end - start)).min(LARGEST_BATCH)
}

/// Stops the others if its thread panics, so that the panic is reported and nothing waits for ever.
struct Alarm<'a>(&'a Cancel);

impl Drop for Alarm<'_> {
    fn drop(&mut self) {
        if thread::panicking() {
            self.0.cancel();
        }
    }
}

/// Counts a worker as busy while it lives.
struct Shift<'a, B>(&'a Mutex<Board<B>>, &'a Condvar);

impl<B> Drop for Shift<'_, B> {
    fn drop(&mut self) {
        lock(self.0).busy -= 1;
        self.1.notify_all();
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<B: Default, F: Fn(u64, &mut B)> Crew<'_, B, F> {
    /// Does the first job, and more while the slice lasts. Returns where it ended.
    fn batch(&self, jobs: Range<u64>) -> (u64, B) {
        let (start, mut batch) = (Instant::now(), B::default());
        for job in jobs.clone() {
            (self.fill)(job, &mut batch);
            if start.elapsed() >= SLICE || self.cancel.is_cancelled() {
                return (job + 1, batch);
            }
        }
        (jobs.end, batch)
    }

    fn work(&self) {
        let (_alarm, mut size) = (Alarm(self.cancel), 1);
        while let Some(jobs) = self.claim(size) {
            let _shift = Shift(&self.board, &self.changed);
            let (end, batch) = self.batch(jobs.clone());
            size = next_size(jobs.start, end);
            let mut board = lock(&self.board);
            board.done.insert(jobs.start, (end, batch));
            board.open.extend((end < jobs.end).then_some((end, jobs.end)));
        }
    }

    fn claim(&self, size: u64) -> Option<Range<u64>> {
        let mut board = lock(&self.board);
        // A busy worker may yet hand jobs back.
        while !self.cancel.is_cancelled() && (board.busy > 0 || !board.open.is_empty()) {
            let first = board.open.first_key_value().map(|(&start, &end)| start..end);
            let is_due = |jobs: &Range<u64>| board.done.range(..jobs.start).count() < MOST_WAITING;
            if let Some(Range { start, end }) = first.filter(is_due) {
                let middle = end.min(start.saturating_add(size));
                board.open.remove(&start);
                board.open.extend((middle < end).then_some((middle, end)));
                board.busy += 1;
                return Some(start..middle);
            }
            board = self.nap(board);
        }
        None
    }

    fn collect<E>(&self, emit: &mut impl FnMut(B) -> Result<(), E>) -> Result<(), E> {
        let mut next = 0;
        while next < self.count {
            let mut board = lock(&self.board);
            while !board.done.contains_key(&next) && (board.busy > 0 || !self.cancel.is_cancelled()) {
                board = self.nap(board);
            }
            let Some((_, (end, batch))) = board.done.pop_first() else { break };
            drop(board);
            self.changed.notify_all();
            emit(batch)?;
            next = end;
        }
        Ok(())
    }

    fn nap<'b>(&self, board: MutexGuard<'b, Board<B>>) -> MutexGuard<'b, Board<B>> {
        self.changed.wait_timeout(board, NAP).unwrap_or_else(PoisonError::into_inner).0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn gathered(count: u64, threads: usize, cancel: &Cancel, job: impl Fn(u64) + Sync) -> Vec<u64> {
        let mut all = Vec::new();
        let fill = |index, batch: &mut Vec<u64>| {
            job(index);
            batch.push(index);
        };
        let keep = |batch| {
            all.extend(batch);
            Ok::<_, ()>(())
        };
        run(count, threads, cancel, fill, keep).unwrap();
        all
    }

    #[test]
    fn uneven_jobs_come_in_order() {
        for threads in [1, 2, 5] {
            let job = |index| thread::sleep(SLICE * u32::from(index % 9973 < 3));
            assert!(gathered(50_000, threads, &Cancel::default(), job).into_iter().eq(0..50_000));
        }
    }

    #[test]
    fn cancelling_keeps_every_finished_job() {
        for threads in [1, 3] {
            let (cancel, finished) = (Cancel::default(), Mutex::new(Vec::new()));
            let all = gathered(u64::MAX, threads, &cancel, |index| {
                lock(&finished).push(index);
                if index == 10_000 {
                    cancel.cancel();
                }
            });
            lock(&finished).sort_unstable();
            assert_eq!(all, *lock(&finished));
        }
    }

    #[test]
    fn a_failing_reader_ends_endless_work() {
        assert_eq!(run(u64::MAX, 3, &Cancel::default(), |_, _: &mut ()| {}, |()| Err("closed")), Err("closed"));
    }
}
