//! Grows the table within the limits, and has it judged at growing sizes.

use std::time::Duration;

use dashu_ratio::RBig;
use web_time::Instant;

use super::build::{Builder, Filter, Table};
use crate::base::budget::{Budget, Progress, Stop};
use crate::base::number::Number;
use crate::engines::chance::turn::{Interruption, Turn, Words};
use crate::engines::chance::{RESERVED, Verdict};
use crate::engines::reasons::Argument;
use crate::model::Rules;

/// The table is first judged at this [size](crate::engines::chance::mdp::Mdp::size), and again whenever it has
/// grown by this factor.
const FIRST_SIZE: usize = 60_000;
const GROWTH: usize = 4;

const NODES_PER_LOOK: u32 = 512;
const TIME_PER_REPORT: Duration = Duration::from_millis(200);

/// What is proved of the best score.
#[derive(Clone, Default)]
pub(crate) struct Bounds {
    pub(crate) lower: Option<RBig>,
    pub(crate) upper: Option<RBig>,
}

impl Bounds {
    pub(crate) fn raise(&mut self, lower: RBig) {
        self.lower = self.lower.take().max(Some(lower));
    }

    pub(crate) fn cap(&mut self, upper: RBig) {
        self.upper = self.upper.take().into_iter().chain([upper]).min();
    }

    /// The lower and upper bound on the goal's own value.
    pub(crate) fn of_goal(self, rules: &Rules) -> [Option<RBig>; 2] {
        let objective = rules.goal.objective;
        objective.worst_first([self.lower, self.upper]).map(|it| Some(objective.reward(it?)))
    }

    pub(crate) fn stopped(self, rules: &Rules, stop: Stop) -> Verdict {
        let [lower, upper] = self.of_goal(rules);
        Verdict::Stopped { stop, lower, upper }
    }
}

pub(crate) struct Grown<T> {
    pub(crate) table: Table,
    pub(crate) words: Words,
    pub(crate) answer: T,
}

/// `judge` tightens the bounds, and gives an answer if the table settles one. It always does for a complete table.
/// With `has_tolls`, every outcome of a choice pays exactly the choice's reward.
pub(crate) fn grow<T>(
    turn: &Turn,
    (has_tolls, filter): (bool, Option<Filter>),
    budget: &Budget,
    argument: &mut Vec<Argument>,
    mut judge: impl FnMut(&Table, &Budget, &mut Bounds) -> Result<Option<T>, Stop>,
) -> Result<Grown<T>, Box<Verdict>> {
    let rules = turn.rules;
    let memory = budget.memory_limit - RESERVED.min(budget.memory_limit / 4 * 3);
    let bounds = if rules.goal.is_chance { [RBig::ZERO, RBig::ONE].map(Some) } else { [None, None] };
    let [lower, upper] = bounds;
    let (began, bounds) = (Instant::now(), Bounds { lower, upper });
    let mut growth =
        Growth { builder: Builder::new(turn, has_tolls, filter), turn, budget, memory, bounds, told: began };
    let (mut size, mut time_per_size) = (FIRST_SIZE, 0.0);
    loop {
        let stop = match growth.explore(size, time_per_size) {
            Ok(()) => None,
            Err(Interruption::Stop(stop)) => Some(stop),
            Err(Interruption::Fault(fault)) => {
                return Err(Box::new(Verdict::Faulty(*fault, growth.builder.plan_to_halt())));
            }
        };
        if growth.builder.needs_tolls() {
            growth.builder = Builder::new(turn, true, filter);
            continue;
        }
        let table = &growth.builder.table;
        let (is_last, began) = (stop.is_some() || table.is_complete(), Instant::now());
        let mut share = Budget { memory_limit: memory.saturating_sub(growth.builder.bytes()), ..budget.clone() };
        if let Some(deadline) = budget.deadline.filter(|_| !is_last) {
            share = share.at_most(deadline.saturating_duration_since(began) / 2);
        }
        let judged = match table.mdp.nodes() {
            0 => Ok(None),
            _ => share.check().and_then(|()| judge(table, &share, &mut growth.bounds)),
        };
        let (explored, met) = (table.mdp.nodes(), table.nodes.len() as usize);
        let size_now = Argument::TableSize { explored, met };
        match (judged, stop) {
            (Ok(Some(answer)), _) => {
                argument.push(size_now);
                let (table, words) = growth.builder.finish();
                return Ok(Grown { table, words, answer });
            }
            (Err(stop @ Stop::Cancelled), _) | (_, Some(stop)) | (Err(stop), None) if is_last => {
                argument.push(size_now);
                return Err(Box::new(growth.bounds.stopped(rules, stop)));
            }
            _ => assert!(!is_last, "a complete table settles the answer"),
        }
        time_per_size = began.elapsed().as_secs_f64() / table.mdp.size() as f64;
        size = table.mdp.size().saturating_mul(GROWTH);
    }
}

struct Growth<'t> {
    builder: Builder<'t>,
    turn: &'t Turn<'t>,
    budget: &'t Budget,
    memory: usize,
    bounds: Bounds,
    told: Instant,
}

impl Growth<'_> {
    /// It stops early enough to leave time and memory for judging the table once more.
    fn explore(&mut self, size: usize, time_per_size: f64) -> Result<(), Interruption> {
        let mut share = self.budget.clone();
        loop {
            let table = &self.builder.table;
            if table.is_complete() || table.mdp.size() >= size || self.builder.needs_tolls() {
                return Ok(());
            }
            let held = self.builder.bytes() + table.mdp.bytes();
            if held > self.memory / 3 * 2 || table.nodes.is_full() || table.mdp.size() > 1 << 31 {
                return Err(Stop::Memory.into());
            }
            if table.mdp.nodes().is_multiple_of(NODES_PER_LOOK) {
                let to_judge = Duration::from_secs_f64(1.5 * time_per_size * table.mdp.size() as f64);
                share.deadline =
                    self.budget.deadline.map(|deadline| deadline.checked_sub(to_judge).unwrap_or(deadline));
                share.check()?;
                self.tell();
            }
            share.memory_limit = self.memory - held;
            self.builder.expand(&share)?;
        }
    }

    fn tell(&mut self) {
        let Some(listener) = self.budget.listener.as_ref().filter(|_| self.told.elapsed() >= TIME_PER_REPORT) else {
            return;
        };
        let rules = self.turn.rules;
        let [lower, upper] = self.bounds.clone().of_goal(rules).map(|bound| bound.map(Number));
        let [best, bound] = rules.goal.objective.worst_first([lower, upper]);
        listener(&Progress { states: self.builder.table.mdp.nodes().into(), best, bound, fights: None });
        self.told = Instant::now();
    }
}
