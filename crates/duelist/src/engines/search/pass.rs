//! One sweep from the start: a beam, which keeps a few states of each depth, or the complete pass.

use std::time::Duration;

use rayon::prelude::*;

use super::context::Context;
use super::expand::{PassEnd, Round, Worker};
use super::open::{Batch, Label, Queue};
use super::route::{Leg, Link, Route, Tree};
use super::score::Score;
use super::statistics::Statistics;
use crate::base::budget::Stop;
use crate::model::machine::Cell;
use crate::states::memory::Meter;
use crate::states::packing::{Axis, Layout, Place};
use crate::states::store::Store;

/// A round is cut into at most this many shares, whatever the number of threads.
const SHARES: usize = 32;

/// Sorting more states at once would hold up an interrupt.
const LARGEST_SORT: usize = 1 << 20;

/// A round that takes less effort is not worth waking threads for.
const LEAST_SHARED_EFFORT: u64 = 256;

/// It can be left between any two steps, and taken up again.
pub(super) struct Pass<'s, C> {
    context: &'s Context<'s, C>,
    beam_width: Option<usize>,
    /// What a beam adds to a state's bound for each unit that it lacks of these variables.
    pub(super) surcharges: Vec<(Axis, f64)>,
    /// States are taken in order of this, or else by depth.
    cost: Option<Axis>,
    layout: Layout<C>,
    place: Place<C>,
    store: Store<C>,
    queue: Queue<C>,
    /// The states admitted last, of which the first `done` are expanded.
    batch: Batch<C>,
    done: usize,
    ranking: Vec<Ranked>,
    workers: Vec<Worker<'s, C>>,
    root: Label,
    /// The least bound of what a beam has dropped, if it has dropped anything.
    dropped: Option<i128>,
    pub(super) tree: Tree,
    pub(super) meter: Meter,
    pub(super) statistics: Statistics,
    /// The way to the best score, if this pass has improved it.
    pub(super) found: Option<Route>,
}

/// Sorts best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Ranked {
    group: i64,
    /// The bits of a number that is not negative, which sort as it does.
    badness: u32,
    index: u32,
}

impl<'s, C: Cell> Pass<'s, C> {
    pub(super) fn new(context: &'s Context<'s, C>, beam_width: Option<usize>, memory: usize) -> Result<Self, Stop> {
        let problem = context.problem;
        let cost = problem.path_cost().filter(|_| beam_width.is_none());
        let phases = problem.order.as_ref().map_or(0, |order| order.phases.len());
        let layout = Layout::new(problem.variable_facts, phases, cost.map(|axis| axis.slot), !context.gains.is_empty());
        let link = Link { parent: 0, leg: Leg::chain(0) };
        let root = Label { bound: problem.scale.bound(&context.start), link, depth: 0, phase: 0, is_pumped: false };
        let (meter, mut queue) = (Meter::new(memory), Queue::new());
        queue.push(rank(cost, &context.start, &root), &context.start, root, &meter)?;
        Ok(Pass {
            context,
            beam_width,
            surcharges: Vec::new(),
            cost,
            place: layout.blank_place(),
            layout,
            store: Store::new(),
            queue,
            batch: Batch::new(context.start.len()),
            done: 0,
            ranking: Vec::new(),
            workers: Vec::new(),
            root,
            dropped: None,
            tree: Tree::default(),
            meter,
            statistics: Statistics::default(),
            found: None,
        })
    }

    /// No play that beats the best one known scores less than this. It holds after a halt too.
    pub(super) fn bound(&self) -> i128 {
        let in_hand = if self.done < self.batch.len() { self.batch.bound } else { i128::MAX };
        self.queue.bound().min(in_hand).min(self.dropped.unwrap_or(i128::MAX))
    }

    pub(super) fn is_exhausted(&self) -> bool {
        self.done == self.batch.len() && self.queue.first().is_none()
    }

    pub(super) fn is_beam(&self) -> bool {
        self.beam_width.is_some()
    }

    /// Whether it has dropped nothing that could beat `best`.
    pub(super) fn is_complete(&self, best: Option<&Score>) -> bool {
        self.dropped.is_none_or(|bound| bound >= self.context.problem.scale.cutoff(best))
    }

    /// About how long it takes to free.
    pub(super) fn freeing_time(&self) -> Duration {
        Duration::from_nanos(self.meter.used() as u64 / 8 + 300 * self.queue.bucket_count() as u64)
    }

    /// Admits the next batch if need be, and expands at most `most` of its states.
    pub(super) fn step(&mut self, best: &mut Option<Score>, most: usize) -> Result<(), PassEnd> {
        let cutoff = self.context.problem.scale.cutoff(best.as_ref());
        if self.done == self.batch.len() {
            self.admit(cutoff)?;
        }
        if self.done < self.batch.len() { self.expand(best, cutoff, most) } else { Ok(()) }
    }

    /// Moves the states of the first bucket that nothing dominates into the store and the batch.
    fn admit(&mut self, cutoff: i128) -> Result<(), Stop> {
        self.batch.truncate(0);
        self.done = 0;
        let kept = self.rank_first_bucket(cutoff)?;
        let Some(bucket) = self.queue.first() else { return Ok(()) };
        let mut poller = self.context.poller();
        for ranked in &self.ranking {
            poller.poll()?;
            let (state, label) = (bucket.state(ranked.index as usize), bucket.labels[ranked.index as usize]);
            self.layout.locate(state, label.phase, label.is_pumped, &mut self.place);
            if Some(self.batch.len()) == self.beam_width {
                if self.dropped.is_none_or(|least| label.bound < least) && !self.store.dominates(&self.place) {
                    self.dropped = Some(label.bound);
                }
            } else if self.store.admit(&self.layout, &self.place, &self.meter)? {
                self.tree.push(label.link, &self.meter)?;
                self.batch.push(state, label, &self.meter)?;
            } else {
                self.statistics.has_dominated = true;
            }
        }
        self.queue.truncate_first(kept, &self.meter);
        Ok(())
    }

    /// Sorts the last states of the first bucket so that a state comes before those that it dominates, and in a beam
    /// so that the promising come first. Returns how many states it left for later.
    fn rank_first_bucket(&mut self, cutoff: i128) -> Result<usize, Stop> {
        self.ranking.clear();
        let Some(bucket) = self.queue.first() else { return Ok(0) };
        let kept = bucket.len().saturating_sub(LARGEST_SORT);
        self.meter.reserve(&mut self.ranking, bucket.len() - kept)?;
        for index in (kept..bucket.len()).filter(|&index| bucket.labels[index].bound < cutoff) {
            let label = &bucket.labels[index];
            let group = if self.beam_width.is_some() {
                let lack = |axis: &Axis, index| axis.coordinate(bucket.state(index)).to_f64();
                let surcharges = self.surcharges.iter().map(|(axis, each)| each * (lack(axis, index) - lack(axis, 0)));
                let excess = label.bound.saturating_sub(bucket.bound).min(i64::MAX.into()) as i64;
                excess.saturating_add(surcharges.sum::<f64>() as i64)
            } else {
                // States with one key go in together, while their front is in the cache.
                self.layout.locate(bucket.state(index), label.phase, label.is_pumped, &mut self.place);
                (self.place.hash << 1 | u64::from(!label.is_pumped)) as i64
            };
            self.ranking.push(Ranked { group, badness: 0, index: index as u32 });
        }
        if self.ranking.len() > 1 {
            for axis in &self.layout.axes {
                let value = |ranked: &Ranked| axis.coordinate(bucket.state(ranked.index as usize));
                let ends = (!C::MIN, C::MIN);
                let (least, most) = self.ranking.iter().map(value).fold(ends, |(a, b), it| (a.min(it), b.max(it)));
                let distance = |to: C| to.minus(least).map_or_else(|| to.to_f64() - least.to_f64(), C::to_f64);
                let scale = 1.0 / distance(most).max(1.0);
                for ranked in &mut self.ranking {
                    let share = (distance(value(ranked)) * scale) as f32;
                    ranked.badness = (f32::from_bits(ranked.badness) + share).to_bits();
                }
            }
            self.ranking.sort_unstable();
        }
        Ok(kept)
    }

    /// Shares are fixed in size, see nothing of each other and are merged in order: so threads change nothing.
    fn expand(&mut self, best: &mut Option<Score>, cutoff: i128, most: usize) -> Result<(), PassEnd> {
        let (context, problem) = (self.context, self.context.problem);
        let family_bytes = problem.rules.actions.len().max(1) * (size_of_val(&*context.start) + size_of::<Label>());
        let share = ((1 << 16) / family_bytes).clamp(1, if problem.order.is_some() { 16 } else { 64 });
        let shares = ((1 << 22) / (context.program.machine_bytes() + family_bytes)).clamp(1, SHARES);
        let (start, count) = (self.done, (self.batch.len() - self.done).min(most).min(share * shares));
        let shares = count.div_ceil(share);
        while self.workers.len() < shares {
            self.meter.take(context.program.machine_bytes())?;
            self.workers.push(Worker::new(context, &self.layout, self.root));
        }
        let (layout, store, tree, meter, batch) = (&self.layout, &self.store, &self.tree, &self.meter, &self.batch);
        let round = Round {
            layout,
            store,
            tree,
            meter,
            batch,
            best: best.as_ref(),
            cutoff,
            sifts: self.statistics.is_worth_sifting(),
        };
        let work = |(index, worker): (usize, &mut Worker<C>)| {
            worker.expand(&round, start + index * share..start + count.min((index + 1) * share));
        };
        let effort = count as u64 * self.statistics.effort() / self.statistics.expanded.max(1);
        let workers = &mut self.workers[..shares];
        match (shares > 1 && effort >= LEAST_SHARED_EFFORT).then(|| problem.pool()).flatten() {
            Some(pool) => pool.install(|| workers.par_iter_mut().enumerate().for_each(work)),
            None => workers.iter_mut().enumerate().for_each(work),
        }
        for worker in workers.iter_mut() {
            self.statistics.absorb(std::mem::take(&mut worker.statistics));
            if let Some((score, route)) = worker.best.take().filter(|(score, _)| score.beats(best.as_ref())) {
                (*best, self.found) = (Some(score), Some(route));
            }
        }
        for worker in workers {
            worker.halt.take().map_or(Ok(()), Err)?;
            for (index, label) in worker.children.labels.iter().enumerate() {
                let state = worker.children.state(index);
                self.queue.push(rank(self.cost, state, label), state, *label, &self.meter)?;
            }
            worker.children.truncate(0);
        }
        self.done += count;
        Ok(())
    }
}

fn rank<C: Cell>(cost: Option<Axis>, state: &[C], label: &Label) -> C {
    cost.map_or_else(|| C::try_from(label.depth.into()).unwrap_or(C::ZERO), |axis| axis.coordinate(state))
}
