//! Phases: for fights whose actions are proved to have an order, with a heal that can wait.
//!
//! A play of that form is fixed by one count for each phase but the last, and each is fast-forwarded. The counts are
//! searched by branch and bound, which takes a few intervals for each doubling where the score has a slope, and up to
//! one for each count where it is flat.

mod counts;
mod policy;

use dashu_ratio::RBig;

use crate::analysis::Analysis;
use crate::base::budget::Budget;
use crate::base::integer::Int;
use crate::engines::outcome::{Attempt, Claim, Outcome, Partial, Play};
use crate::engines::reasons::{Argument, Cause, Method, Objection, Phase};
use crate::fast_forward::{Forward, Halt, Meter, Point};
use crate::model::Rules;
use crate::plan::{Plan, Step};
use counts::{Abort, Found, PhaseSolver};

/// The work that spelling out the best plan may take once a limit has been reached.
const GRACE: u64 = 100_000;

/// `allowance` caps the work, in steps of fast-forwarding.
pub(super) fn solve(rules: &Rules, analysis: &mut Analysis, start: &Point, budget: &Budget, allowance: u64) -> Attempt {
    let order = analysis.order().ok_or(Objection::NoOrder)?;
    let (phase_drifts, ample) =
        (analysis.phase_drifts(&order), Budget { memory_limit: budget.memory_limit, ..Budget::ample() });
    let mut solver = PhaseSolver {
        rules,
        order: &order,
        variable_facts: &analysis.facts.variable_facts,
        phase_drifts,
        forwards: order.phases.iter().map(|_| Forward::default()).collect(),
        meter: Meter::new(budget, allowance),
        tried: vec![[0; 2]; order.phases.len()],
    };
    let (search, result) = solver.solve_all(start);
    solver.meter = Meter::new(&ample, if result.is_ok() { u64::MAX } else { GRACE });
    let best = search.best.as_ref().and_then(|found| Some((play(&mut solver, start, found)?, found)));
    let mut argument = vec![Argument::Directions(solver.variable_facts.to_vec()), Argument::Order(order.clone())];
    let outcome = match (result, best) {
        (Ok(()), Some((play, found))) => {
            let phases = order.phases.iter().zip(found.counts.iter().rev()).zip(&solver.tried);
            let phases = phases.map(|((&action, &times), &[counts_played, intervals_bounded])| Phase {
                action,
                times,
                counts_played,
                intervals_bounded,
            });
            argument.push(Argument::Phases(phases.collect()));
            Outcome::Solved(play)
        }
        (Ok(()), None) if search.best.is_none() => Outcome::Unwinnable(Cause::NoneInOrder(order.clone())),
        (Err(Abort::Endless), _) => Outcome::Unbounded(Cause::EndlessInOrder(order.clone())),
        (Err(Abort::Stopped(stop)), best) => {
            let bound = search.bound.zip(best.as_ref());
            let bound = bound.map(|(bound, (_, found))| value(rules, bound.min(found.score.clone()), found));
            return Ok(Claim::stopped(Method::Leap, stop, Partial::new(best.map(|best| best.0), bound)));
        }
        _ => return Err(Objection::OrderMeetsMistake),
    };
    Ok(Claim { method: Method::Leap, outcome, argument })
}

fn value(rules: &Rules, score: Int, found: &Found) -> RBig {
    let numerator = rules.goal.objective.cost(score);
    RBig::from_parts_signed(numerator.to_big(), found.denominator.to_big())
}

/// Plays the counts again, to write them down.
fn play(solver: &mut PhaseSolver, start: &Point, found: &Found) -> Option<Play> {
    let rules = solver.rules;
    let (mut plan, mut point) = (Plan::over(rules.actions.iter().map(|action| &action.name)), start.clone());
    for (phase, &count) in found.counts.iter().rev().enumerate() {
        let ends = phase + 1 == found.counts.len();
        // Blocks that were learnt elsewhere would cut the plan in odd places.
        solver.forwards[phase] = Forward::default();
        let journey = solver.journey(phase, &mut point, Some(count).filter(|_| !ends));
        if matches!(journey.halt, Halt::Stopped(_)) {
            return None;
        }
        plan.append(&journey.runs);
        plan.push(Step::action(solver.order.phases[phase], ends.into()));
    }
    Some(Play { plan: plan.tidied(), value: value(rules, found.score.clone(), found) })
}
