//! An integer program over how often each action is played, and a schedule of its solution.
//!
//! It applies where the goal is linear and actions add bounded amounts. The counts of every play satisfy the program,
//! so its optimum is a bound, and the fight is solved if a schedule of those counts replays to that value. The cost of a
//! node follows the count of actions. `docs/internals/counts.md` has the argument.

mod branch;
mod formulate;
mod priority;
mod program;
mod rest;
mod schedule;
mod simplex;
#[cfg(test)]
mod tests;

use dashu_ratio::RBig;

use super::outcome::{Attempt, Claim, Outcome, Partial, Play};
use super::reasons::{Argument, Cause, Counted, Method, Objection};
use super::solver::{Problem, Solver, exact_start};
use crate::analysis::effects::Effects;
use crate::base::budget::{Budget, Meter, Stop};
use crate::base::integer::Int;
use crate::model::Rules;
use formulate::Model;
use priority::Priority;

/// The linear program keeps a dense inverse of so many rows.
const MOST_ROWS: usize = 200;

/// On top of its allowance, a program gets the work of some hundred nodes of its own size.
const WORK_PER_TERM: u64 = 2_000;

pub(crate) struct Counts;

impl Solver for Counts {
    fn name(&self) -> &'static str {
        "leap by counts"
    }

    fn work(&self, problem: &mut Problem, _: Partial, budget: &Budget, allowance: u64) -> Attempt {
        solve(problem.rules, budget, allowance)
    }
}

pub(crate) fn solve(rules: &Rules, budget: &Budget, allowance: u64) -> Attempt {
    let (start, goal) = (exact_start(rules)?, &rules.goal);
    let (score, denominator) = rules.linear_score().ok_or(Objection::NotLinear)?;
    let effects = match Effects::derive(rules, &start, budget) {
        Ok(effects) => effects,
        Err(Stop::Work) => return Err(Objection::TooLargeToDerive),
        Err(stop) => return Ok(Claim::stopped(Method::Counts, stop, Partial::default())),
    };
    let model = Model::new(rules, &effects, &start);
    let programs = model.programs(&score).ok_or(Objection::NotLinear)?;
    if programs.iter().any(|program| branch::height(program) > MOST_ROWS) {
        return Err(Objection::TooLargeToDerive);
    }
    let size = programs.iter().map(|program| program.size() as u64).max().unwrap_or(0);
    let optimum = branch::minimize(&programs, &mut Meter::new(budget, allowance.saturating_add(size * WORK_PER_TERM)));

    let value = |cost: Int| RBig::from_parts_signed(goal.objective.cost(cost).to_big(), denominator.to_big());
    let bound = optimum.bound.map(value);
    let best = optimum.best.and_then(|(cost, counts)| best_play(&model, &counts, &value(cost), budget));
    let counted = Counted {
        counts: model.uses.len(),
        rows: programs.iter().map(|program| program.rows.len()).max().unwrap_or(0),
        nodes: optimum.nodes,
        bound: bound.clone(),
        is_finished: optimum.stop.is_none(),
    };
    let outcome = match best {
        _ if optimum.is_infeasible => Outcome::Unwinnable(Cause::NoCounts),
        None if bound.is_none() && optimum.stop.is_none() => return Err(Objection::NoLimitOnCounts),
        best => Outcome::of_bound(best, bound, optimum.stop, budget),
    };
    Ok(Claim::of_bound(Method::Counts, outcome, Argument::Counts(counted)))
}

/// Tries schedules until one is worth what the counts are.
fn best_play(model: &Model, counts: &[Int], worth: &RBig, budget: &Budget) -> Option<Play> {
    let (objective, mut best) = (model.rules.goal.objective, None::<Play>);
    for priority in [Priority::Careful, Priority::Greedy, Priority::Reversed] {
        let (jobs, paces) = priority::jobs(model, counts, priority)?;
        let play = schedule::schedule(model, jobs, paces, budget)
            .and_then(|plan| Play::up_to_the_end(model.rules, plan, budget));
        best = best.into_iter().chain(play).min_by_key(|play| objective.cost(play.value.clone()));
        if best.as_ref().is_some_and(|best| !objective.is_better(worth, &best.value)) {
            break;
        }
    }
    best
}
