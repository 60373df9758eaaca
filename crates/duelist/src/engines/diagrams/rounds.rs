//! Prices, beams and merges in turn, on a larger scale each round, with the best plan and bound so far.

use std::cmp::Reverse;

use super::beam::Beam;
use super::coupling::couplings;
use super::relaxation::Relaxation;
use super::scale::Scale;
use super::unroll::{EDGE_BYTES, MOST_STEPS, Unrolled};
use super::{Halt, Pace};
use crate::analysis::VariableFacts;
use crate::base::budget::{Budget, Progress, Stop};
use crate::base::number::Number;
use crate::engines::outcome::{Claim, Outcome, Partial, Play};
use crate::engines::reasons::{Argument, Cause, Method, Objection};
use crate::model::Rules;
use crate::model::code::{Expr, TURNS};
use crate::model::game::{Game, Plain};
use crate::plan::Plan;
use crate::states::memory::share_of;

/// Each round's beam is so many times wider than the last, and its tables may be so many times larger.
const GROWTH: usize = 3;

/// The first round's sweeps cover about this many edges, and cool between these shares of the largest reward.
const FIRST_WORK: f64 = 3e7;
const FIRST_TEMPERATURES: [f64; 2] = [0.05, 0.0002];

/// A later round has so many sweeps for tables of its full size, and cools between these shares of a step's slack.
const SWEEPS: f64 = 8.0;
const TEMPERATURES: [f64; 2] = [0.7, 0.1];

struct Rounds<'a> {
    rules: &'a Rules,
    facts: &'a [VariableFacts],
    budget: &'a Budget,
    unrolled: &'a Unrolled,
    scale: Scale,
    relaxation: Relaxation,
    best: Option<Play>,
    /// The least that a play must earn to be better than `best`.
    target: i64,
    /// No play that reaches the target earns more.
    bound: i64,
    states: u64,
}

pub(super) fn solve(
    rules: &Rules,
    facts: &[VariableFacts],
    known: Partial,
    budget: &Budget,
    pace: Pace,
) -> Result<Claim, Halt> {
    let limit = rules.goal.turn_limit.ok_or(Objection::NoTurnLimit)?;
    let Expr::Constant(denominator) = &rules.goal.denominator else { return Err(Objection::GoalDivides.into()) };
    let mut game = Game::new(rules, Plain);
    let start = game.start()?.is_none().then(|| game.state()).ok_or(Objection::NoChoice)?;
    if limit.saturating_sub(start[TURNS]) >= MOST_STEPS as i128 / 2 {
        return Err(Objection::TooManyTurns.into());
    }
    let unrolled = &Unrolled::new(rules, &start, facts, budget)?;
    if unrolled.variables.iter().any(|variable| variable.diagram.is_empty()) {
        return Ok(Claim { method: Method::Diagrams, outcome: settled(known.best), argument: Vec::new() });
    }
    let (scale, rewards) =
        Scale::new(unrolled, rules.goal.objective, denominator).ok_or(Objection::CaseMeetsMistake)?;
    let least = rewards.iter().filter_map(|labels| labels.iter().min()).sum();
    let target = known.best.as_ref().and_then(|play| scale.earned(&play.value)).map_or(least, |it| it + scale.unit);
    let relaxation = Relaxation::new(unrolled, rewards);
    let bound = relaxation.bound();
    let mut rounds =
        Rounds { rules, facts, budget, unrolled, scale, relaxation, best: known.best, target, bound, states: 0 };
    let outcome = match rounds.run(pace) {
        Err(stop) if !rounds.is_settled() => {
            Outcome::Stopped(stop, Partial::new(rounds.best, Some(rounds.scale.value(rounds.bound))))
        }
        _ => settled(rounds.best),
    };
    let (variables, tables) = (unrolled.variables.len(), rounds.relaxation.tables.len());
    let argument = vec![Argument::Diagrams { variables, tables }, Argument::Searched(rounds.states)];
    Ok(Claim { method: Method::Diagrams, outcome, argument })
}

fn settled(best: Option<Play>) -> Outcome {
    best.map_or(Outcome::Unwinnable(Cause::EasierFight), Outcome::Solved)
}

impl Rounds<'_> {
    /// Returns once the fight is settled.
    fn run(&mut self, Pace { first_width, most_sweeps, most_rounds }: Pace) -> Result<(), Stop> {
        let (budget, steps) = (self.budget, self.unrolled.steps.len());
        let memory = share_of(budget.memory_limit, 0);
        let couplings = &couplings(self.rules, &self.unrolled.variables);
        let largest = self.relaxation.rewards.iter().flatten().map(|it| it.abs()).fold(1, i64::max) as f64;
        let mut width = first_width;
        for round in 0..most_rounds {
            let room = (memory / EDGE_BYTES).saturating_sub(self.relaxation.size());
            let most_edges = if round == 0 { width / 2 } else { width }.saturating_mul(steps).min(room);
            if !self.prune()? || !self.relaxation.merge(self.target, most_edges, couplings, budget)? {
                return Ok(());
            }
            let size = self.relaxation.size() as f64;
            // With no plan yet, the slack says nothing of how fine the prices must be.
            let slack = ((self.relaxation.bound() - self.target).max(1) as f64 / steps as f64).min(largest / 16.0);
            let (temperatures, sweeps) = match round {
                0 => (FIRST_TEMPERATURES.map(|share| share * largest), FIRST_WORK / size),
                _ => (TEMPERATURES.map(|share| share * slack), SWEEPS * most_edges as f64 / size),
            };
            self.relaxation.anneal(temperatures, (sweeps as usize).max(SWEEPS as usize).min(most_sweeps), budget)?;
            if !self.prune()? {
                return Ok(());
            }
            self.search(width, memory.saturating_sub(self.relaxation.size() * EDGE_BYTES / 2))?;
            width = width.saturating_mul(GROWTH);
        }
        Err(Stop::Work)
    }

    fn is_settled(&self) -> bool {
        self.bound < self.target
    }

    /// Returns whether a better play may be left.
    fn prune(&mut self) -> Result<bool, Stop> {
        self.bound = self.bound.min(self.relaxation.bound());
        if let Some(listener) = self.budget.listener.as_ref().filter(|_| !self.is_settled()) {
            let best = self.best.as_ref().map(|play| Number(play.value.clone()));
            let bound = Some(Number(self.scale.value(self.bound)));
            listener(&Progress { states: self.states, best, bound, fights: None });
        }
        Ok(!self.is_settled() && self.relaxation.prune(self.target, self.budget)?)
    }

    fn search(&mut self, width: usize, memory: usize) -> Result<(), Stop> {
        // The beam tries only the labels that the first table allows.
        self.relaxation.tables.sort_by_cached_key(|table| Reverse(table.diagram.size()));
        let Rounds { unrolled, facts, budget, target, .. } = *self;
        let finding = Beam { unrolled, relaxation: &self.relaxation, facts, budget, width, target, memory }.run()?;
        self.states += finding.states;
        if let Some((actions, earned)) = finding.play {
            let names = self.rules.actions.iter().map(|action| action.name.clone()).collect();
            self.best = Some(Play { plan: Plan::folded(names, &actions), value: self.scale.value(earned) });
            self.target = earned + self.scale.unit;
        }
        self.bound = self.bound.min(finding.dropped.unwrap_or(i64::MIN));
        Ok(())
    }
}
