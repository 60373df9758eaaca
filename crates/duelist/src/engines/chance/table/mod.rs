//! The table of reachable states.
//!
//! It applies to every fight. The states become a [decision process](super::mdp), which is solved with proof. While some are
//! unexplored it is solved twice, as if they were all lost and as if they were all won, and the truth lies between.

mod build;
pub(crate) mod explosions;
mod game;
mod grow;
mod nodes;
mod policy;
pub(crate) mod ranks;
mod spreads;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::time::Duration;

use dashu_ratio::RBig;
use web_time::Instant;

use super::mdp::game::Picks;
use super::mdp::{Accuracy, Criterion, Question, Solution};
use super::turn::Turn;
use super::{Policy, Request, Verdict};
use crate::base::budget::{Budget, Stop};
use crate::engines::reasons::{Argument, Cause};
use crate::model::Rules;
pub(super) use build::Table;
pub(super) use grow::{Bounds, Grown, grow};
use policy::TablePolicy;

/// Fractions of a table that is still growing get as long as all the work so far, and at least this.
const LEAST_TIME_FOR_FRACTIONS: Duration = Duration::from_millis(100);

enum Finding {
    Impossible,
    Unbounded,
    /// The bounds on the score, and a policy that reaches the lower.
    Value(RBig, RBig, Picks),
    /// Fractions cannot settle it.
    Doubt(Bounds),
}

pub(super) fn solve(rules: &Rules, request: Request, budget: &Budget, argument: &mut Vec<Argument>) -> Verdict {
    explosions::deepen(rules, |explosions| solve_to_depth(rules, explosions, request, budget, argument), |it| it)
}

fn solve_to_depth(
    rules: &Rules,
    explosions: usize,
    request: Request,
    budget: &Budget,
    argument: &mut Vec<Argument>,
) -> Verdict {
    let turn = match prepare(rules, explosions, budget, argument) {
        Ok(turn) => turn,
        Err(stop) => return Bounds::default().stopped(rules, stop),
    };
    let judge = Judge { criterion: criterion(rules), request, began: Instant::now() };
    let grown = grow(&turn, (false, None), budget, argument, |table, budget, bounds| match rules.is_game {
        true => game::judge(rules, table, request, budget, bounds),
        false => judge.judge(table, budget, bounds),
    });
    let Grown { table, words, answer } = match grown {
        Ok(grown) => grown,
        Err(verdict) => return *verdict,
    };
    match answer {
        Finding::Impossible => Verdict::Unwinnable(Cause::NotSure),
        Finding::Unbounded => Verdict::Unbounded(Cause::ChanceLoop),
        Finding::Doubt(bounds) => bounds.stopped(rules, Stop::Work),
        Finding::Value(lower, upper, picks) => {
            let criterion = rules.goal.objective;
            let [lower, upper] = criterion.worst_first([lower, upper]).map(|it| criterion.reward(it));
            let policy = || Arc::new(TablePolicy::new(&turn, table, words, picks)) as Arc<dyn Policy>;
            Verdict::Solved { lower, upper, policy: request.wants_policy.then(policy) }
        }
    }
}

fn criterion(rules: &Rules) -> Criterion {
    match rules.goal.is_chance {
        true => Criterion::Chance,
        false if rules.rewards_endless_play() => Criterion::Endurance,
        false => Criterion::Reward,
    }
}

/// Cuts the rules down, and notes what is left.
pub(super) fn prepare<'r>(
    rules: &'r Rules,
    explosions: usize,
    budget: &Budget,
    argument: &mut Vec<Argument>,
) -> Result<Turn<'r>, Stop> {
    let mut turn = Turn::new(rules, budget)?;
    turn.explosions = explosions;
    argument.retain(|earlier| !matches!(earlier, Argument::TableKeeps { .. }));
    argument.push(Argument::TableKeeps { kept: turn.at_choice.clone(), added: turn.tallies().collect() });
    Ok(turn)
}

struct Judge {
    criterion: Criterion,
    request: Request,
    began: Instant,
}

impl Judge {
    fn judge(&self, table: &Table, budget: &Budget, bounds: &mut Bounds) -> Result<Option<Finding>, Stop> {
        let solve = |accuracy, is_hopeful, budget: &Budget| {
            table.mdp.solve(Question { criterion: self.criterion, accuracy, is_hopeful }, budget)
        };
        let value = |lower, upper, pure| Finding::Value(lower, upper, Picks { pure, ..Picks::default() });
        let accuracy = match (table.is_complete(), self.request.is_exact) {
            (false, _) => Accuracy::Any,
            (true, false) => Accuracy::Tight(self.request.precision),
            (true, true) => Accuracy::Exact,
        };
        let wary = match solve(accuracy, false, budget)? {
            Solution::Unbounded => return Ok(Some(Finding::Unbounded)),
            Solution::Impossible if table.is_complete() => return Ok(Some(Finding::Impossible)),
            Solution::Impossible => None,
            Solution::Value { lower, upper, policy, stop } => {
                bounds.raise(lower.clone());
                if table.is_complete() {
                    let upper = if self.criterion == Criterion::Chance { upper.min(RBig::ONE) } else { upper };
                    bounds.cap(upper.clone());
                    return stop.map_or(Ok(Some(value(lower, upper, policy))), Err);
                }
                Some((lower, upper, policy))
            }
        };
        let is_bound = self.criterion == Criterion::Chance || table.never_gains;
        if !is_bound && wary.is_some() {
            return Ok(None);
        }
        let hope = match solve(Accuracy::Any, true, budget)? {
            Solution::Impossible => return Ok(Some(Finding::Impossible)),
            Solution::Value { lower, upper, .. } if is_bound => {
                bounds.cap(upper);
                lower
            }
            _ => return Ok(None),
        };
        let (Some((lower, at_most, policy)), Some(upper)) = (wary, bounds.upper.clone()) else { return Ok(None) };
        let is_tight = self.request.precision.accepts(&lower, &upper);
        if lower == upper || is_tight && !self.request.is_exact {
            return Ok(Some(value(lower, upper, policy)));
        } else if hope > at_most {
            return Ok(None);
        }
        // Floating point cannot tell the two sides apart, so the best play may stay clear of all that is unexplored.
        let slice = budget.at_most(self.began.elapsed().max(LEAST_TIME_FOR_FRACTIONS));
        Ok(match [false, true].map(|is_hopeful| solve(Accuracy::Exact, is_hopeful, &slice)) {
            [Ok(Solution::Value { lower, policy, .. }), Ok(Solution::Value { upper, .. })] if lower == upper => {
                Some(value(lower, upper, policy))
            }
            _ => None,
        })
    }
}
