//! Stages: for fights with a few large counters that are tested against thresholds, beside a small state.
//!
//! Thresholds cut the fight into stages. In each, a long play spends nearly all its time on a few cycles, which a
//! linear program finds. What is left to choose does not grow with the counters. An answer is given only where a lower
//! bound meets a replayed plan. `docs/internals/stages.md` has the argument and its cost.

mod classes;
mod cycles;
mod graph;
mod lagrangian;
mod lattice;
mod route;
mod simplex;
mod system;

use dashu_ratio::RBig;

use super::{NoProof, played};
use crate::base::budget::{Budget, Stop};
use crate::base::integer::Int;
use crate::base::interval::WordInterval;
use crate::engines::outcome::{Claim, Outcome, Partial, Play};
use crate::engines::reasons::{self, Argument, Cause, Method};
use crate::model::Rules;
use crate::model::code::Slot;
use classes::Search;
use cycles::Cycles;
use graph::Graph;
use lagrangian::Prices;
use route::Route;
use system::{Explorer, System};

/// How often the limit on slack is doubled, for the bound and for a plan.
const BOUND_ROUNDS: usize = 48;
const PLAN_ROUNDS: usize = 12;

/// A search may keep this many ways for each state that the graph may have.
const WAYS_PER_STATE: usize = 8;

/// A fight at its best prices.
pub(super) struct Priced<'a> {
    rules: &'a Rules,
    system: System,
    graph: Graph,
    prices: Prices,
    cycles: Cycles,
    most_ways: usize,
    budget: &'a Budget,
    /// No qualifying play scores less.
    pub(super) least: Int,
    classes: usize,
}

/// A lower bound on the score, as a function of one counter's first value.
pub(super) struct Line {
    /// Where it holds.
    range: WordInterval,
    at_zero: Int,
    slope: Int,
    denominator: Int,
}

impl Line {
    /// For all the values from one to the other.
    pub(super) fn least(&self, ends: [i128; 2]) -> Option<Int> {
        let at = |&value: &i128| (&self.at_zero + &self.slope * Int::from(value)).div_ceil(&self.denominator);
        ends.iter().map(at).min().filter(|_| ends.iter().all(|&end| self.range.contains(end)))
    }

    /// The least value from which on the bound is at least `score`, within its range.
    pub(super) fn reaches(&self, score: &Int) -> Option<i128> {
        let below =
            self.slope.is_positive().then(|| ((score - 1) * &self.denominator - &self.at_zero).div_floor(&self.slope));
        Some((below?.to_i128()?.saturating_add(1)).max(self.range.low))
    }
}

/// `ranges` hold at every choice, and `start` is the first.
pub(super) fn solve(
    rules: &Rules,
    (start, ranges): (&[i128], &[WordInterval]),
    most_states: usize,
    budget: &Budget,
) -> Result<Claim, NoProof> {
    let unwinnable =
        || Claim { method: Method::Leap, outcome: Outcome::Unwinnable(Cause::NoWayInStages), argument: Vec::new() };
    let Some(mut priced) = Priced::new(rules, (start, ranges), most_states, budget)? else { return Ok(unwinnable()) };
    if priced.raise(None) == Ok(false) {
        return Ok(unwinnable());
    }
    let (best, bound) = (priced.play(rules, None), priced.value(&priced.least));
    let outcome = match best {
        Some(play) if play.value == bound => Outcome::Solved(play),
        best => Outcome::Stopped(budget.check().err().unwrap_or(Stop::Work), Partial::new(best, Some(bound))),
    };
    Ok(Claim { method: Method::Leap, outcome, argument: vec![Argument::Stages(priced.argument())] })
}

impl<'a> Priced<'a> {
    /// `None` if no play qualifies.
    pub(super) fn new(
        rules: &'a Rules,
        (start, ranges): (&[i128], &[WordInterval]),
        most_states: usize,
        budget: &'a Budget,
    ) -> Result<Option<Priced<'a>>, NoProof> {
        let system = Explorer { rules, start, ranges, most_states, budget }.system()?;
        let graph = Graph::of(&system, budget)?;
        let Some(prices) = lagrangian::best(&graph, budget)? else { return Ok(None) };
        let (cycles, least) = (Cycles::of(&graph, &prices, budget)?, prices.bound.div_ceil(&prices.denominator));
        let most_ways = most_states * WAYS_PER_STATE;
        Ok(Some(Priced { rules, system, graph, prices, cycles, most_ways, budget, least, classes: 0 }))
    }

    /// Raises `least` as far as the classes show, or to `enough`. False if no play qualifies.
    pub(super) fn raise(&mut self, enough: Option<&Int>) -> Result<bool, Stop> {
        let mut stride = Int::ZERO;
        for _ in 0..BOUND_ROUNDS {
            if enough.is_some_and(|enough| self.least >= *enough) {
                break;
            }
            let most = &self.least + &stride;
            let mut search = Search::new((&self.graph, &self.prices, &self.cycles), None, self.most_ways, self.budget);
            search.run(&self.slack(&self.least), self.slack(&most))?;
            let found = search.found;
            self.classes += found.classes;
            if let Some(slack) = found.slack {
                self.least = (&self.prices.bound + slack).div_ceil(&self.prices.denominator).max(self.least.clone());
                break;
            } else if !found.is_limited {
                return Ok(false);
            }
            (self.least, stride) = (most + 1, stride * 2 + 1);
        }
        Ok(true)
    }

    /// The best plan that it finds with a score under `to_beat`, with its value in a fight that has the same actions.
    pub(super) fn play(&self, real: &Rules, to_beat: Option<&Int>) -> Option<Play> {
        let (mut best, mut stride) = (None::<Play>, Int::ZERO);
        for _ in 0..PLAN_ROUNDS {
            let most = &self.least + &stride;
            if to_beat.is_some_and(|to_beat| most >= *to_beat) {
                break;
            }
            let mut judge = |route: &Route| {
                let Some(play) = played(real, route.plan(self.rules), self.budget) else { return false };
                let is_enough = !real.goal.objective.is_better(&self.value(&most), &play.value);
                if best.as_ref().is_none_or(|best| real.goal.objective.is_better(&play.value, &best.value)) {
                    best = Some(play);
                }
                is_enough
            };
            let parts = (&self.graph, &self.prices, &self.cycles);
            let mut search = Search::new(parts, Some(&mut judge), self.most_ways, self.budget);
            let result = search.run(&self.slack(&self.least), self.slack(&most));
            if result.is_err() || search.found.slack.is_some() || !search.found.is_limited {
                break;
            }
            stride = stride * 2 + 1;
        }
        best
    }

    /// What the prices say of the same fight with a counter that starts elsewhere.
    pub(super) fn line(&self, slot: Slot) -> Option<Line> {
        let counter = self.system.counters.iter().position(|&it| it == slot)?;
        let (slope, denominator) = (self.prices.prices[0][counter].clone(), self.prices.denominator.clone());
        let at_zero = &self.prices.bound - &slope * Int::from(self.graph.origin[counter]);
        Some(Line { range: self.graph.stages[0][counter].range, at_zero, slope, denominator })
    }

    fn slack(&self, score: &Int) -> Int {
        score * &self.prices.denominator - &self.prices.bound
    }

    fn value(&self, score: &Int) -> RBig {
        RBig::from_parts_signed(self.rules.goal.objective.cost(score.to_big()), self.system.denominator.into())
    }

    fn argument(&self) -> reasons::Stages {
        let Prices { bound, denominator, .. } = &self.prices;
        reasons::Stages {
            counters: self.system.counters.clone(),
            states: self.system.moves.len(),
            stages: self.graph.stages.len(),
            cycles: self.cycles.all.iter().map(|cycle| cycle.actions.clone()).collect(),
            priced_bound: self.value(&bound.div_ceil(denominator)),
            classes: self.classes,
            bound: self.value(&self.least),
        }
    }
}
