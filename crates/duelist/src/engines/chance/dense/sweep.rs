//! Sweeps the groups level by level, on threads, and keeps only the rows that are still to be read.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use rayon::ThreadPoolBuilder;
use rayon::prelude::*;
use web_time::Instant;

use super::graph::START;
use super::group::{Bench, Sweep};
use super::layout::{Refusal, decline};
use super::policy::Run;
use crate::base::budget::{Progress, Stop};

/// With fewer lanes than these, in all and in a level, threads cost more than they save.
const WORTH_A_POOL: u64 = 2_000_000;
const WORTH_SHARING: usize = 10_000;
const REPORT_EVERY: Duration = Duration::from_millis(100);

pub(super) struct Swept {
    /// At the start.
    pub(super) value: f64,
    /// For each node, if a policy is wanted.
    pub(super) runs: Vec<Box<[Run]>>,
    /// The most roundings in a round of an iteration.
    pub(super) round: usize,
    pub(super) threads: usize,
}

/// A thread's bench, and what it has finished in this level.
#[derive(Default)]
struct Worker<'g> {
    bench: Bench<'g>,
    rows: Vec<(u32, Vec<f64>)>,
    runs: Vec<(u32, Box<[Run]>)>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Sweep<'_> {
    /// The lanes of all nodes.
    pub(super) fn size(&self) -> u64 {
        (0..self.graph.nodes.len() as u32).map(|node| self.graph.lanes(node) as u64).sum()
    }

    /// How many threads to use, and the bytes that are then left for the policy.
    fn allot(&self) -> Result<(usize, usize), Refusal> {
        let row = self.pitch() * size_of::<f64>();
        let arena = (0..self.schedule.group_count()).map(|group| self.arena_rows(group)).max().unwrap_or(0);
        let shared = self.schedule.most_kept().saturating_mul(row).saturating_add(self.graph.bytes());
        let free = (self.budget.memory_limit / 8 * 7).saturating_sub(shared);
        let for_each = arena.saturating_mul(row);
        if for_each > free {
            return decline("the rows would not fit the memory limit");
        }
        let widest_level = self.schedule.levels.iter().map(|level| level.groups.len()).max().unwrap_or(1);
        let is_worth_it = self.size() >= WORTH_A_POOL && !cfg!(target_family = "wasm");
        let affordable = free / 2 / for_each.saturating_add(4 << 20);
        let threads = if is_worth_it { self.budget.threads.min(widest_level).min(affordable).clamp(1, 64) } else { 1 };
        Ok((threads, free - threads * for_each))
    }

    pub(super) fn run(&self) -> Result<Swept, Refusal> {
        let (threads, room) = self.allot()?;
        let pool = (threads > 1).then(|| ThreadPoolBuilder::new().num_threads(threads).build().ok()).flatten();
        match pool {
            Some(pool) => pool.install(|| self.levels(threads, room)),
            None => self.levels(1, room),
        }
    }

    fn levels(&self, threads: usize, room: usize) -> Result<Swept, Refusal> {
        let (graph, schedule) = (self.graph, self.schedule);
        let workers: Vec<Mutex<Worker<'_>>> = (0..threads).map(|_| Mutex::default()).collect();
        let spare: Mutex<Vec<Vec<f64>>> = Mutex::default();
        let mut rows = vec![Vec::new(); graph.nodes.len()];
        let mut runs = vec![Box::default(); if self.wants_policy { graph.nodes.len() } else { 0 }];
        let (policy_bytes, mut states, mut reported) = (AtomicUsize::new(0), 0, Instant::now());
        for level in &schedule.levels {
            let sweep = |group: u32, worker: usize| {
                let worker = &mut *lock(&workers[worker]);
                self.group(group, &rows, &mut worker.bench)?;
                for (member, &node) in schedule.members(group).iter().enumerate() {
                    if schedule.is_kept[node as usize] {
                        let mut row = lock(&spare).pop().unwrap_or_else(|| Vec::with_capacity(self.pitch()));
                        row.clear();
                        row.extend_from_slice(self.values(&worker.bench, member, node));
                        worker.rows.push((node, row));
                    }
                    let choices = &worker.bench.runs[member][..];
                    if !choices.is_empty() {
                        worker.runs.push((node, choices.into()));
                        if policy_bytes.fetch_add(size_of_val(choices), Ordering::Relaxed) > room {
                            return Err(Refusal::Stopped(Stop::Memory));
                        }
                    }
                }
                Ok(())
            };
            if threads > 1 && level.groups.len() > 1 && level.groups.len() * graph.width() >= WORTH_SHARING {
                level
                    .groups
                    .par_iter()
                    .try_for_each(|&group| sweep(group, rayon::current_thread_index().unwrap_or(0)))?;
            } else {
                level.groups.iter().try_for_each(|&group| sweep(group, 0))?;
            }
            for worker in &workers {
                let worker = &mut *lock(worker);
                worker.rows.drain(..).for_each(|(node, row)| rows[node as usize] = row);
                worker.runs.drain(..).for_each(|(node, choices)| runs[node as usize] = choices);
            }
            lock(&spare).extend(level.spent.iter().map(|&node| std::mem::take(&mut rows[node as usize])));
            if let Some(listener) = &self.budget.listener {
                states += level.groups.iter().map(|&group| graph.lanes(schedule.members(group)[0]) as u64).sum::<u64>();
                if reported.elapsed() >= REPORT_EVERY {
                    listener(&Progress { states, ..Progress::default() });
                    reported = Instant::now();
                }
            }
        }
        let value = rows[START as usize][schedule.pad + graph.lanes(START) - 1];
        let round = workers.iter().map(|worker| lock(worker).bench.round).max().unwrap_or(0);
        Ok(Swept { value, runs, round, threads })
    }
}
