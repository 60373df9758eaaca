//! How play goes under a policy: wins, losses and lengths.

use std::collections::BTreeMap;

use crate::base::budget::Budget;
use crate::engines::chance::dice;
use crate::engines::outcome::Policy;
use crate::model::Rules;
use crate::model::code::TURNS;

/// The steps that computing it may take: a few seconds. A policy of more states is not even tried.
const MOST_WORK: u64 = 1_000_000_000;
const MOST_STATES: u64 = 20_000_000;

/// Past that, it is estimated from this many fights, or as many as these actions allow.
const MOST_FIGHTS: u64 = 20_000;
const MOST_ACTIONS: usize = 1_000_000;

/// Under this chance to go on, the fight is taken to end.
const NEGLIGIBLE: f64 = 1e-9;

/// How play goes under a policy. These figures are computed in floating point, and have no proved bounds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outlook {
    /// The chance that the fight ends and qualifies.
    pub win: f64,
    /// The chance that it ends and does not.
    pub loss: f64,
    /// The chance that it outlasts all the lengths below, if that is not negligible.
    pub endless: f64,
    /// The expected length, if the fight ends.
    pub mean_turns: Option<f64>,
    /// The lengths that it may have, ascending.
    pub lengths: Vec<Length>,
    /// If it was too much to compute, the number of fights that it is estimated from.
    pub samples: Option<u64>,
}

/// The chances that a fight ends in one turn.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Length {
    /// That turn.
    pub turns: u64,
    /// The chance that it is won there.
    pub win: f64,
    /// The chance that it is lost there.
    pub loss: f64,
}

pub(super) fn of(rules: &Rules, policy: &dyn Policy, budget: &Budget) -> Option<Outlook> {
    let course = (policy.size() <= MOST_STATES).then(|| policy.course(rules, MOST_WORK, budget)).flatten();
    let Some(course) = course else { return sampled(rules, policy, budget) };
    let first = u64::try_from(rules.variables[TURNS].start).ok()?;
    let chance = |chances: &[f64], position: usize| chances.get(position).copied().unwrap_or(0.0);
    let lengths = (0..course.wins.len().max(course.losses.len())).map(|position| Length {
        turns: first + position as u64,
        win: chance(&course.wins, position),
        loss: chance(&course.losses, position),
    });
    Some(summed(lengths.filter(|length| length.win + length.loss > 0.0).collect(), course.rest, None))
}

fn sampled(rules: &Rules, policy: &dyn Policy, budget: &Budget) -> Option<Outlook> {
    let (mut counts, mut fights, mut actions_left) = (BTreeMap::<u64, [u64; 2]>::new(), 0, MOST_ACTIONS);
    while fights < MOST_FIGHTS {
        let (game, ending) =
            dice::play_out(rules, Some(policy), fights, (&mut actions_left, budget), |_, _| {}).ok()?;
        let Some(ending) = ending else { break };
        counts.entry(u64::try_from(game.state()[TURNS]).ok()?).or_default()[usize::from(rules.qualifies(ending))] += 1;
        fights += 1;
    }
    let share = |count: u64| count as f64 / fights as f64;
    let lengths = counts.into_iter().map(|(turns, [lost, won])| Length { turns, win: share(won), loss: share(lost) });
    // A few fights would say nothing.
    (fights >= 100).then(|| summed(lengths.collect(), 0.0, Some(fights)))
}

fn summed(lengths: Vec<Length>, rest: f64, samples: Option<u64>) -> Outlook {
    let sum = |part: fn(&Length) -> f64| lengths.iter().map(part).fold(0.0, |sum, part| sum + part);
    let ends = rest < NEGLIGIBLE;
    Outlook {
        win: sum(|length| length.win).min(1.0),
        loss: sum(|length| length.loss).min(1.0),
        endless: if ends { 0.0 } else { rest },
        mean_turns: ends.then(|| sum(|length| length.turns as f64 * (length.win + length.loss))),
        lengths,
        samples,
    }
}
