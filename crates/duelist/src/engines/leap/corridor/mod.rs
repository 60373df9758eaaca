//! Just in time: one level that must meet demands at known turns, and that costs more the higher it is kept.
//!
//! It applies where the actions shift or reset one variable, and all else follows the turn whatever is chosen. Bounds
//! propagation gives the least level in each turn, and so the least cost. Its time follows the count of demands, and
//! not of turns. `docs/internals/corridor.md` has the argument.

mod envelope;
mod timeline;

use dashu_ratio::RBig;

use super::ranges_of;
use crate::analysis::Analysis;
use crate::base::budget::{Budget, Meter};
use crate::base::integer::Int;
use crate::engines::outcome::{Attempt, Claim, NoProof, Outcome, Partial, Play};
use crate::engines::reasons::{Argument, Cause, Method, Objection};
use crate::engines::solver::{Problem, Solver, exact_start};
use crate::model::Rules;
use crate::plan::{Plan, Step};

/// Each is run on symbols for every stretch.
const MOST_ACTIONS: usize = 64;

pub(crate) struct Corridor;

impl Solver for Corridor {
    fn name(&self) -> &'static str {
        "leap by least levels"
    }

    fn work(&self, problem: &mut Problem, _: Partial, budget: &Budget, allowance: u64) -> Attempt {
        solve(problem.rules, problem.analysis(), budget, allowance)
    }
}

pub(crate) fn solve(rules: &Rules, analysis: &Analysis, budget: &Budget, allowance: u64) -> Attempt {
    let start = exact_start(rules)?;
    let fits = rules.actions.len() <= MOST_ACTIONS && !rules.may_qualify_stuck();
    let symbols = timeline::symbols(rules).filter(|_| fits).ok_or(Objection::NoTimeline)?;
    let result = timeline::timeline(rules, &symbols, &start, &ranges_of(rules, analysis, &start), budget)
        .and_then(|timeline| Ok((envelope::cheapest(&timeline, &mut Meter::new(budget, allowance))?, timeline)));
    let (cheapest, timeline) = match result {
        Ok(both) => both,
        Err(NoProof::Declined(objection)) => return Err(objection),
        Err(NoProof::Stopped(stop)) => return Ok(Claim::stopped(Method::Corridor, stop, Partial::default())),
    };
    let outcome = cheapest.map_or(Outcome::Unwinnable(Cause::EasierFight), |cheapest| {
        let mut plan = Plan::over(rules.actions.iter().map(|action| &action.name));
        cheapest.runs.iter().for_each(|&(action, count)| plan.push(Step::action(action, count.unsigned_abs())));
        let value = rules.goal.objective.cost(cheapest.cost);
        let bound = RBig::from_parts_signed(value.to_big(), Int::from(timeline.denominator).to_big());
        Outcome::of_bound(Play::up_to_the_end(rules, plan, budget), Some(bound), None, budget)
    });
    let (level, is_negated, stretches) = (timeline.level, timeline.is_negated, timeline.stretches.len());
    Ok(Claim::of_bound(Method::Corridor, outcome, Argument::Corridor { level, is_negated, stretches }))
}
