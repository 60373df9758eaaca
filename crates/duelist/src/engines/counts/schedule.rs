//! Puts the counts in an order, by list scheduling. It follows only cooldowns and phases, so the plan may not replay.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use rustc_hash::FxHashMap;

use super::formulate::Model;
use crate::base::budget::Budget;
use crate::plan::{Plan, Step};

/// A rotation is looked for while no more actions than this are waiting on cooldowns.
const FEW_PACED: usize = 32;
const LONGEST_ROTATION: usize = 1 << 16;

const MOST_RUNS: usize = 1 << 21;
const BYTES_PER_RUN: usize = 256;

/// Each use puts `due` off by `gap` turns, and the action is usable from `lead` turns before it is due.
#[derive(Clone, Copy)]
pub(super) struct Pace {
    pub(super) gap: u128,
    pub(super) lead: u128,
    pub(super) due: u128,
}

/// The uses of one action in one phase that are still to be played.
pub(super) struct Job {
    pub(super) action: usize,
    pub(super) phase: usize,
    pub(super) left: u128,
}

struct Scheduler {
    /// The most urgent first.
    jobs: Vec<Job>,
    /// For each action.
    paces: Vec<Option<Pace>>,
    /// The unfinished jobs that have a pace.
    paced: BTreeSet<usize>,
    /// For each phase, the free jobs and the others that are not known to be waiting.
    ready: Vec<[BTreeSet<usize>; 2]>,
    waiting: BinaryHeap<Reverse<(u128, usize)>>,
    turn: u128,
    plan: Plan,
    /// Jobs and counts, since a job was last finished. They are not yet in the plan.
    runs: Vec<(usize, u128)>,
    /// The phase and the waits at each turn since then, with the turn and the count of runs.
    seen: FxHashMap<Vec<u128>, (u128, usize)>,
}

/// `paces` has one for each action.
pub(super) fn schedule(model: &Model, jobs: Vec<Job>, paces: Vec<Option<Pace>>, budget: &Budget) -> Option<Plan> {
    let rules = model.rules;
    let mut scheduler = Scheduler {
        paced: (0..jobs.len()).filter(|&job| paces[jobs[job].action].is_some()).collect(),
        ready: vec![Default::default(); model.effects.phases.len()],
        waiting: (0..jobs.len()).map(|job| Reverse((0, job))).collect(),
        turn: 0,
        plan: Plan::over(rules.actions.iter().map(|action| &action.name)),
        runs: Vec::new(),
        seen: FxHashMap::default(),
        jobs,
        paces,
    };
    let most_runs = MOST_RUNS.min(budget.memory_limit / BYTES_PER_RUN);
    while scheduler.play_turn(|action| rules.actions[action].is_free) {
        (scheduler.turn >> 126 == 0
            && scheduler.plan.steps.len() + scheduler.runs.len() < most_runs
            && budget.check().is_ok())
        .then_some(())?;
    }
    scheduler.flush();
    Some(scheduler.plan)
}

impl Scheduler {
    /// Plays one turn, or several alike. Returns whether an action was left to end it.
    fn play_turn(&mut self, is_free: impl Fn(usize) -> bool) -> bool {
        self.repeat_rotation();
        while let Some(&Reverse((_, job))) = self.waiting.peek().filter(|next| next.0.0 <= self.turn) {
            self.waiting.pop();
            let Job { action, phase, .. } = self.jobs[job];
            self.ready[phase][usize::from(!is_free(action))].insert(job);
        }
        let phase = (self.turn % self.ready.len() as u128) as usize;
        while let Some(job) = self.next(phase, 0) {
            let Job { action, left, .. } = self.jobs[job];
            self.play(
                job,
                self.paces[action]
                    .map_or(left, |pace| left.min((self.turn + pace.lead - pace.due.max(self.turn)) / pace.gap + 1)),
            );
        }
        let Some(job) = self.next(phase, 1) else { return false };
        let is_steady = self.ready.len() == 1 && self.paces[self.jobs[job].action].is_none();
        let quiet = self.waiting.peek().map_or(u128::MAX, |next| next.0.0 - self.turn);
        let count = if is_steady { self.jobs[job].left.min(quiet) } else { 1 };
        self.play(job, count);
        self.turn += count;
        true
    }

    /// The most urgent job of its kind that is usable now. Those before it are set to wait.
    fn next(&mut self, phase: usize, kind: usize) -> Option<usize> {
        loop {
            let job = *self.ready[phase][kind].first()?;
            let from = self.paces[self.jobs[job].action].map_or(0, |pace| pace.due.saturating_sub(pace.lead));
            if self.jobs[job].left > 0 && from <= self.turn {
                return Some(job);
            }
            self.ready[phase][kind].pop_first();
            self.waiting.extend((self.jobs[job].left > 0).then_some(Reverse((from, job))));
        }
    }

    fn play(&mut self, job: usize, count: u128) {
        self.runs.push((job, count));
        self.jobs[job].left -= count;
        if let Some(pace) = &mut self.paces[self.jobs[job].action] {
            pace.due = pace.due.max(self.turn) + pace.gap * count;
        }
        if self.jobs[job].left == 0 {
            self.paced.remove(&job);
            self.flush();
        }
    }

    fn flush(&mut self) {
        self.runs.drain(..).for_each(|(job, count)| self.plan.push(Step::action(self.jobs[job].action, count)));
        self.seen = FxHashMap::default();
    }

    /// If this turn begins as an earlier one did, what came between is repeated until a job is nearly finished.
    fn repeat_rotation(&mut self) {
        if self.paced.len() > FEW_PACED {
            return;
        } else if self.seen.len() > LONGEST_ROTATION {
            self.flush();
        }
        let actions: BTreeSet<_> = self.paced.iter().map(|&job| self.jobs[job].action).collect();
        let waits = actions.iter().filter_map(|&action| Some(self.paces[action]?.due.saturating_sub(self.turn)));
        let key = waits.chain([self.turn % self.ready.len() as u128]).collect();
        let Some((then, first)) = self.seen.insert(key, (self.turn, self.runs.len())) else { return };
        let mut uses: FxHashMap<usize, u128> = FxHashMap::default();
        self.runs[first..].iter().for_each(|&(job, count)| *uses.entry(job).or_default() += count);
        let rounds = uses.iter().map(|(&job, each)| (self.jobs[job].left - 1) / each).min().unwrap_or(0);
        if rounds == 0 {
            return;
        }
        let mut round = Vec::new();
        self.runs
            .drain(first..)
            .for_each(|(job, count)| Step::action(self.jobs[job].action, count).append_to(&mut round));
        self.flush();
        self.plan.push(Step::group(round, rounds + 1));
        uses.into_iter().for_each(|(job, each)| self.jobs[job].left -= rounds * each);
        let skipped = rounds * (self.turn - then);
        self.turn += skipped;
        actions.into_iter().for_each(|action| self.paces[action].iter_mut().for_each(|pace| pace.due += skipped));
    }
}
