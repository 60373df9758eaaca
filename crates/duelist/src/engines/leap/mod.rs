//! The leap engine: the best play of fights far too long to search, from their rules alone.
//!
//! [`Leap`] applies where one of two structures is proved: an order of the actions ([`phases`]), or a rotation with few
//! states beside one big counter ([`steady`]). [`DerivedFights`] takes up the rest, by [`stages`] and by fights that it
//! derives. `docs/internals/leap.md` tells what each proves.

pub(crate) mod corridor;
pub(crate) mod derived;
mod phases;
mod probe;
mod stages;
mod steady;

use super::outcome::{Attempt, Claim, NoProof, Outcome, Partial, Play};
use super::reasons::{Method, Objection};
use super::solver::{Problem, Solver};
use crate::analysis::Analysis;
use crate::base::budget::Budget;
use crate::base::interval::{FAR, WordInterval};
use crate::model::Rules;
use crate::model::code::TURNS;
use crate::model::game::{Game, Plain};
use crate::plan::Plan;
use crate::plan::replay::replay;

/// The work that phases get before a rotation is looked for: some hundredths of a second.
const FIRST_ALLOWANCE: u64 = 20_000;

pub(crate) struct Leap;

pub(crate) struct DerivedFights;

impl Solver for DerivedFights {
    fn name(&self) -> &'static str {
        "leap by derived fights"
    }

    fn work(&self, problem: &mut Problem, _: Partial, budget: &Budget, _: u64) -> Attempt {
        derived::solve(problem.rules, budget)
    }
}

impl Solver for Leap {
    fn name(&self) -> &'static str {
        "leap"
    }

    fn work(&self, problem: &mut Problem, _: Partial, budget: &Budget, allowance: u64) -> Attempt {
        solve(problem.rules, problem.analysis(), budget, allowance)
    }
}

/// `allowance` caps the steps of fast-forwarding that a search of counts may take.
pub(crate) fn solve(rules: &Rules, analysis: &mut Analysis, budget: &Budget, allowance: u64) -> Attempt {
    let mut game = Game::new(rules, Plain);
    if !matches!(game.start(), Ok(None)) {
        return Err(Objection::NoChoice);
    }
    let is_settled = |attempt: &Attempt| attempt.as_ref().is_ok_and(|it| !matches!(it.outcome, Outcome::Stopped(..)));
    let start = game.here();
    let first = phases::solve(rules, analysis, &start, budget, allowance.min(FIRST_ALLOWANCE));
    if is_settled(&first) {
        return first;
    }
    match (first, steady::solve(rules, analysis, &game.state(), budget)) {
        (_, second) if is_settled(&second) => second,
        (Err(one), Err(other)) => match budget.check() {
            Ok(()) => Err(Objection::Both(Box::new([one, other]))),
            Err(stop) => Ok(Claim::stopped(Method::Leap, stop, Partial::default())),
        },
        (Err(_), unfinished) => unfinished,
        (_, _) if allowance > FIRST_ALLOWANCE && budget.check().is_ok() => {
            phases::solve(rules, analysis, &start, budget, allowance)
        }
        (first, _) => first,
    }
}

/// For each variable, a range that holds at every choice from `start` on.
fn ranges_of(rules: &Rules, analysis: &Analysis, start: &[i128]) -> Vec<WordInterval> {
    let ranges = analysis.facts.variable_facts.iter();
    let ranges = ranges.map(|it| WordInterval { low: it.least.unwrap_or(-FAR), high: it.greatest.unwrap_or(FAR) });
    let mut ranges: Vec<_> = ranges.collect();
    ranges[TURNS] = WordInterval { low: start[TURNS], high: rules.goal.turn_limit.map_or(FAR, |limit| limit.min(FAR)) };
    ranges
}

/// The plan with its value, if it ends the fight and qualifies.
fn played(rules: &Rules, plan: Plan, budget: &Budget) -> Option<Play> {
    Some(Play { value: replay(rules, &plan, budget, 0).value?, plan })
}
