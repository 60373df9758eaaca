//! Dense sweeps, for regular fights.
//!
//! One variable is the *lane*, and the others that steer the play are the *row*. It applies where the rules only
//! compare the lane, add to it or set it, and where the lane moves one way while rows repeat. Then each row's values
//! follow from a few others by weighted sums over all lanes at once, and no matrix is stored. It costs one
//! multiplication for each state and outcome. [`rounding`] proves the bounds, and `docs/internals/dense.md` has the details.

mod branch;
mod course;
mod graph;
mod group;
mod kernel;
mod layout;
mod loops;
mod policy;
mod probability;
mod rounding;
mod schedule;
mod steering;
mod sweep;
#[cfg(test)]
mod tests;
mod vector;
mod walk;

use std::sync::Arc;

use dashu_ratio::RBig;

use super::{Policy, Request, Verdict};
use crate::base::budget::Budget;
use crate::engines::reasons::Argument;
use crate::model::Rules;
use crate::model::code::TURNS;
use graph::Explorer;
use group::Sweep;
use layout::{Gain, Layout, Refusal, decline};
use policy::Choices;
use rounding::{Chain, SMALLEST};
use schedule::Schedule;
use vector::Instructions;

/// So many visits tell how wide a lane is.
const GLANCE: usize = 24;
const NARROWEST: usize = 8;

/// `Err` says why it does not apply, as a clause.
pub(super) fn solve(
    rules: &Rules,
    request: Request,
    budget: &Budget,
    argument: &mut Vec<Argument>,
) -> Result<Verdict, String> {
    match solve_with(rules, request, Instructions::best(), budget, argument) {
        Ok(verdict) => Ok(verdict),
        Err(Refusal::Declined(reason)) => Err(reason),
        Err(Refusal::Stopped(stop)) => {
            let [lower, upper] = [RBig::ZERO, RBig::ONE].map(|bound| rules.goal.is_chance.then_some(bound));
            Ok(Verdict::Stopped { stop, lower, upper })
        }
    }
}

fn solve_with(
    rules: &Rules,
    request: Request,
    instructions: Instructions,
    budget: &Budget,
    argument: &mut Vec<Argument>,
) -> Result<Verdict, Refusal> {
    if request.is_exact {
        return decline("it gives no exact fractions");
    }
    let mut objections = Vec::new();
    let mut object = |lane: usize, refusal| match refusal {
        Refusal::Declined(reason) => {
            objections.push(format!("along {}, {reason}", rules.variables[lane].name));
            Ok(())
        }
        stopped => Err(stopped),
    };
    let mut explorers = Vec::new();
    for layout in Layout::candidates(rules)? {
        let (lane, mut explorer) = (layout.lane, Explorer::new(rules, layout, budget));
        match explorer.explore(GLANCE) {
            Ok(()) if explorer.graph.width() < NARROWEST => {}
            Ok(()) => explorers.push(explorer),
            Err(refusal) => object(lane, refusal)?,
        }
    }
    // The player's own health is preferred: the actions' many outcomes then lead to other rows, which is cheaper.
    explorers.sort_by_key(|Explorer { graph, .. }| {
        let can_lose = rules.losses.iter().any(|rule| rule.reads.contains(&graph.layout.lane));
        std::cmp::Reverse(graph.width() * if can_lose { 4 } else { 1 })
    });
    for explorer in explorers {
        let lane = explorer.graph.layout.lane;
        match sweep_along(rules, explorer, request.wants_policy, instructions, budget, argument) {
            Ok(Some(verdict)) => return Ok(verdict),
            Ok(None) => return decline("the value is zero, or too near it"),
            Err(refusal) => object(lane, refusal)?,
        }
    }
    if objections.is_empty() { decline("no variable has a wide range") } else { decline(&objections.join("; ")) }
}

/// `None` if underflow may have spoilt the value.
fn sweep_along(
    rules: &Rules,
    mut explorer: Explorer<'_>,
    wants_policy: bool,
    instructions: Instructions,
    budget: &Budget,
    argument: &mut Vec<Argument>,
) -> Result<Option<Verdict>, Refusal> {
    explorer.explore(usize::MAX)?;
    let graph = explorer.graph;
    let at_start = match graph.layout.gain {
        Gain::Wins => 0,
        Gain::Turns => rules.variables[TURNS].start,
        Gain::Tally(slot) => rules.variables[slot].start,
    };
    if at_start < 0 {
        return decline("the goal starts below zero");
    }
    let schedule = Schedule::of(&graph, budget)?;
    let chain = Chain::of(&graph, &schedule);
    chain.relative_error(0)?;
    let swept = Sweep { graph: &graph, schedule: &schedule, instructions, wants_policy, budget }.run()?;
    let error = chain.relative_error(swept.round)?;
    let exactly = |number: f64| RBig::try_from(number).ok().filter(|_| swept.value >= SMALLEST);
    let (Some(lower), Some(upper)) = (exactly(swept.value * (1.0 - error)), exactly(swept.value * (1.0 + error)))
    else {
        return Ok(None);
    };
    let (rows, lanes, lane) = (graph.nodes.len(), graph.width(), graph.layout.lane);
    argument.push(Argument::Swept { rows, lanes, lane, threads: swept.threads, error });
    let upper = if rules.goal.is_chance { upper.min(RBig::ONE) } else { upper };
    let [lower, upper] = [lower, upper].map(|bound| bound + RBig::from(at_start));
    let policy = wants_policy.then(|| Arc::new(Choices::new(graph, swept.runs)) as Arc<dyn Policy>);
    Ok(Some(Verdict::Solved { lower, upper, policy }))
}
