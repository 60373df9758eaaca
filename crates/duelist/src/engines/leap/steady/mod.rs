//! Steady rotations: for fights with one big counter, where everything else has few states or only adds up.
//!
//! A long play spends nearly all its time on the cycle with the best rate, so what is left to choose does not grow
//! with the counter. An answer is given only where a lower bound meets a replayed plan. `docs/internals/rotations.md` has the
//! argument and its cost.

mod argument;
mod cycle;
mod explore;
mod graph;
mod optimum;
mod remainders;
mod resource;
mod route;
mod table;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::cmp::Reverse;

use dashu_ratio::RBig;

use super::{NoProof, ranges_of};
use crate::analysis::Analysis;
use crate::base::budget::Budget;
use crate::base::interval::WordInterval;
use crate::engines::outcome::{Attempt, Claim, Outcome, Partial, Play};
use crate::engines::reasons::{Argument, Cause, Method, Objection};
use crate::model::Objective;
use crate::model::code::{Expr, Slot, TURNS};
use crate::model::{Rules, VariableKind};
use crate::plan::replay::{End, replay};
use explore::{Explorer, MOST_NODES, Rotation};
use optimum::Optimum;
use route::Route;

/// How many variables are tried as the counter.
const MOST_COUNTERS: usize = 4;

/// `start` is the state at the first choice.
pub(super) fn solve(rules: &Rules, analysis: &mut Analysis, start: &[i128], budget: &Budget) -> Attempt {
    if rules.rewards_endless_play() {
        return Err(Objection::MayLastForEver);
    }
    let ranges = ranges_of(rules, analysis, start);
    let mut is_wide: Vec<_> = ranges.iter().map(|range| range.high - range.low > MOST_NODES as i128).collect();
    let mut objection = None;
    for counter in counters(rules, &ranges, &is_wide) {
        let simpler = simplified(rules, counter);
        let explorer = Explorer { rules: &simpler, start, ranges: &ranges, is_wide: &is_wide, counter, budget };
        match explorer.rotation().and_then(|rotation| settle(rules, &explorer, &rotation)) {
            Ok(claim) => return Ok(claim),
            Err(NoProof::Stopped(stop)) => return Ok(Claim::stopped(Method::Leap, stop, Partial::default())),
            Err(NoProof::Declined(reason)) => objection = objection.or(Some(reason)),
        }
        // Listing the values of a likelier counter is the search engine's work.
        is_wide[counter] = true;
    }
    Err(objection.unwrap_or(Objection::NoCounter))
}

/// The variables that may end the fight, the widest first.
fn counters(rules: &Rules, ranges: &[WordInterval], is_wide: &[bool]) -> Vec<Slot> {
    let is_read = |slot: Slot| rules.wins.iter().chain(&rules.losses).any(|line| line.reads_any(&(slot..slot + 1)));
    let is_timed = rules.goal.turn_limit.is_some();
    let may_end = |&slot: &Slot| match rules.variables[slot].kind {
        VariableKind::Turns => is_read(slot) || is_timed,
        VariableKind::Number => is_read(slot) || rules.wins.is_empty() && !is_timed && is_wide[slot],
        _ => false,
    };
    let mut slots: Vec<_> = (0..ranges.len()).filter(may_end).collect();
    let is_mere_limit = |slot: Slot| slot == TURNS && !rules.wins.is_empty() && !is_read(slot);
    slots.sort_by_key(|&slot| (is_mere_limit(slot), Reverse(ranges[slot].high - ranges[slot].low)));
    slots.truncate(MOST_COUNTERS);
    slots
}

/// The rules without a turn limit that can only take wins away, and with the fastest win standing for any win.
fn simplified(rules: &Rules, counter: Slot) -> Cow<'_, Rules> {
    let mut simpler = Cow::Borrowed(rules);
    if rules.goal.turn_limit.is_some() && counter != TURNS && !rules.wins.is_empty() {
        simpler.to_mut().goal.turn_limit = None;
    }
    if rules.goal.is_chance {
        let goal = &mut simpler.to_mut().goal;
        (goal.is_chance, goal.objective, goal.numerator.value) = (false, Objective::Minimize, Expr::Slot(TURNS));
    }
    simpler
}

fn settle(rules: &Rules, explorer: &Explorer, rotation: &Rotation) -> Result<Claim, NoProof> {
    let (simpler, counter) = (explorer.rules, explorer.counter);
    let value = |route: &Route| {
        let numerator = simpler.goal.objective.cost(route.score.clone());
        RBig::from_parts_signed(numerator.to_big(), rotation.denominator.into())
    };
    let play = |route: &Route| Play {
        plan: route.plan(rules),
        value: if rules.goal.is_chance { RBig::ONE } else { value(route) },
    };
    let is_limit_dropped = simpler.goal.turn_limit != rules.goal.turn_limit;
    let mut optimum = Optimum::default();
    match optimum.settle(&rotation.graph, explorer.budget) {
        Ok(true) => {}
        Ok(false) if rotation.has_phases => return Err(NoProof::Declined(Objection::RotationChanges(counter))),
        Ok(false) => return Err(NoProof::Declined(Objection::BoundNotMet)),
        Err(NoProof::Stopped(stop)) => {
            let best = optimum.best.as_ref().filter(|_| !is_limit_dropped).map(play);
            return Ok(Claim::stopped(Method::Leap, stop, Partial::new(best, None)));
        }
        Err(declined) => return Err(declined),
    }
    let argument = vec![Argument::Rotation(argument::of(simpler, rotation, &optimum))];
    let claim = |outcome| Claim { method: Method::Leap, outcome, argument };
    let Some(best) = &optimum.best else { return Ok(claim(Outcome::Unwinnable(Cause::RotationFallsShort(counter)))) };
    let is_race = is_limit_dropped && simpler.wants_fewest_turns();
    if is_race && rules.goal.turn_limit.is_some_and(|limit| best.score > limit.into()) {
        return Ok(claim(Outcome::Unwinnable(Cause::PastTurnLimit)));
    }
    let play = play(best);
    let replayed = replay(rules, &play.plan, explorer.budget, 0);
    if let End::Stopped(stop) = replayed.end {
        return Err(stop.into());
    } else if replayed.value.as_ref() != Some(&play.value) {
        let flaw = if is_limit_dropped { Objection::BreaksTurnLimit } else { Objection::DoesNotReplay };
        return Err(NoProof::Declined(flaw));
    }
    let mut claim = claim(Outcome::Solved(play));
    claim.argument.extend(is_limit_dropped.then_some(Argument::KeepsToLimit));
    Ok(claim)
}
