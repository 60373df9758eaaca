//! Many fights, for several players on the same dice. Batches are added up in order, so threads change nothing.

use std::ops::Range;
use std::panic::resume_unwind;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use super::fights::{Arena, Fought, Mishap, Player};
use crate::base::budget::{Budget, Progress, STACK, Stop};
use crate::engines::course::Course;

const BATCH: u64 = 512;
const BATCHES_PER_ROUND: usize = 64;

/// A fight is cut off after this many moves. Once one has been, the next of its batch get half as many, but never
/// fewer than the second figure, or than twice the longest that has ended.
const MOST_MOVES: usize = 100_000;
const FEWEST_MOVES: usize = 500;

#[derive(Clone, Copy)]
pub(crate) struct Series {
    pub(crate) seed: u64,
    pub(crate) fights: u64,
}

/// One player's fights.
#[derive(Clone, Default)]
pub(crate) struct Totals {
    pub(crate) fights: u64,
    /// Of the goal, over the fights that count.
    pub(crate) value: Mean,
    /// How far the goal is above the first player's, where both count.
    pub(crate) lead: Mean,
    /// In counts of fights. Its rest were cut off.
    pub(crate) course: Course,
}

/// By Welford's method.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Mean {
    pub(crate) count: u64,
    pub(crate) mean: f64,
    squares: f64,
}

impl Mean {
    pub(super) fn add(&mut self, value: f64) {
        self.merge(Mean { count: 1, mean: value, squares: 0.0 });
    }

    pub(super) fn merge(&mut self, other: Mean) {
        let (step, share) = (other.mean - self.mean, other.count as f64 / (self.count + other.count).max(1) as f64);
        self.squares += other.squares + step * step * share * self.count as f64;
        (self.count, self.mean) = (self.count + other.count, self.mean + step * share);
    }

    pub(crate) fn standard_error(&self) -> f64 {
        (self.squares / (self.count.max(2) - 1) as f64 / self.count.max(1) as f64).sqrt()
    }
}

impl Series {
    /// With the limit that cut it short, if one did. The totals are then those of the first fights.
    pub(crate) fn play(self, players: &[Player], budget: &Budget) -> Result<(Vec<Totals>, Option<Stop>), Mishap> {
        let mut totals = vec![Totals::default(); players.len()];
        let mut firsts = (0..self.fights.div_ceil(BATCH)).map(|batch| batch * BATCH).peekable();
        while firsts.peek().is_some() {
            let round: Vec<_> = firsts.by_ref().take(BATCHES_PER_ROUND * budget.threads).collect();
            let batch = |&first: &u64| self.batch(players, first..self.fights.min(first.saturating_add(BATCH)), budget);
            for batch in in_parallel(&round, budget.threads, batch) {
                match batch {
                    Ok(batch) => totals.iter_mut().zip(batch).for_each(|(totals, more)| totals.merge(more)),
                    Err(Mishap::Stopped(stop)) => return Ok((totals, Some(stop))),
                    Err(fault) => return Err(fault),
                }
            }
            if totals.iter().map(|it| it.course.bytes()).sum::<usize>() > budget.memory_limit / 2 {
                return Ok((totals, Some(Stop::Memory)));
            }
            let fights = totals.first().map(|it| it.fights);
            budget.listener.iter().for_each(|listener| listener(&Progress { fights, ..Progress::default() }));
        }
        Ok((totals, None))
    }

    fn batch(self, players: &[Player], fights: Range<u64>, budget: &Budget) -> Result<Vec<Totals>, Mishap> {
        budget.check().map_err(Mishap::Stopped)?;
        let (mut all, mut firsts) = (Vec::new(), Vec::new());
        for player in players {
            let (mut totals, mut values) = (Totals::default(), Vec::new());
            each_fight(player, self.seed, fights.clone(), MOST_MOVES, true, budget, |fought| {
                let first = firsts.get(values.len()).copied().flatten();
                fought.value.zip(first).into_iter().for_each(|(own, first): (f64, f64)| totals.lead.add(own - first));
                values.push(fought.value);
                totals.add(player, fought);
            })?;
            if all.is_empty() {
                firsts = values;
            }
            all.push(totals);
        }
        Ok(all)
    }
}

pub(super) fn each_fight(
    player: &Player,
    seed: u64,
    fights: Range<u64>,
    mut most: usize,
    wants_reports: bool,
    budget: &Budget,
    mut take: impl FnMut(Fought),
) -> Result<(), Mishap> {
    let (mut arena, mut fewest) = (Arena::new(player, wants_reports, budget), FEWEST_MOVES);
    for fight in fights {
        let fought = arena.fight(seed, fight, most, None)?;
        match fought.ending {
            Some(_) => fewest = fewest.max(2 * fought.moves),
            None => most = most.min(fewest.max(most / 2)),
        }
        take(fought);
    }
    Ok(())
}

impl Totals {
    fn add(&mut self, player: &Player, Fought { ending, turns, value, reports, .. }: Fought) {
        self.fights += 1;
        value.into_iter().for_each(|value| self.value.add(value));
        let Some(ending) = ending else { return self.course.rest += 1.0 };
        self.course.add(&player.rules, ending, turns, 1.0);
        for (report, value) in reports.into_iter().enumerate() {
            self.course.add_value(report, value, [1.0, player.rules.is_won(ending).into()]);
        }
    }

    fn merge(&mut self, other: Totals) {
        self.fights += other.fights;
        self.value.merge(other.value);
        self.lead.merge(other.lead);
        self.course.merge(other.course);
    }
}

/// In the order of the items. Where no thread can be started, this one does it all.
pub(super) fn in_parallel<T: Sync, R: Send>(items: &[T], threads: usize, work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let take = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&index| index < items.len());
    let share = || std::iter::from_fn(take).map(|index| (index, work(&items[index]))).collect::<Vec<_>>();
    let mut results = thread::scope(|scope| {
        let spawn = |_| thread::Builder::new().stack_size(STACK).spawn_scoped(scope, share).ok();
        let others: Vec<_> = (1..threads.min(items.len())).filter_map(spawn).collect();
        let mut results = share();
        results.extend(others.into_iter().flat_map(|it| it.join().unwrap_or_else(|panic| resume_unwind(panic))));
        results
    });
    results.sort_by_key(|result| result.0);
    results.into_iter().map(|result| result.1).collect()
}
