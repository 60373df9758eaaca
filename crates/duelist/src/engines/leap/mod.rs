//! The leap engine: the best play of fights far too long to search, from their rules alone.
//!
//! It applies where one of two structures is proved: an order of the actions ([`phases`]), or a rotation with few
//! states beside one big counter ([`steady`]). It declines otherwise. `docs/internals/leap.md` has the arguments.

mod phases;
mod steady;

use super::outcome::{Attempt, Claim, Outcome, Partial};
use super::reasons::{Method, Objection};
use super::solver::{Problem, Solver};
use crate::analysis::Analysis;
use crate::base::budget::Budget;
use crate::model::Rules;
use crate::model::game::{Game, Plain};

/// The work that phases get before a rotation is looked for: some hundredths of a second.
const FIRST_ALLOWANCE: u64 = 20_000;

pub(crate) struct Leap;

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
