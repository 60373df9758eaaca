//! The least level that a qualifying play can have in each turn: first from what lies ahead, and then from what went
//! before.
//!
//! Both passes take many turns at once. A step's *shape* tells how each of its comparisons came out. Those are linear
//! in the turn, so a shape that holds at both ends of a run holds throughout.

use std::cmp::Ordering;

use super::super::probe::Update;
use super::timeline::{Move, Timeline};
use crate::base::budget::{Meter, Stop};
use crate::base::integer::Int;
use crate::base::interval::FAR;

/// A need that no level meets.
const IMPOSSIBLE: i128 = FAR + 1;

/// Turns of one stretch. After the k-th of them, counted from 0, the level must be at least `need + k * rise`.
struct Run {
    stretch: usize,
    turns: i128,
    need: i128,
    rise: i128,
}

/// The least cost, with runs of actions that have it if they keep to the least levels.
pub(super) struct Cheapest {
    pub(super) cost: Int,
    pub(super) runs: Vec<(usize, i128)>,
}

/// One turn.
struct Step {
    shape: Vec<Ordering>,
    /// For each move, the least level from which it may be played and meet the need.
    levels: Vec<Option<i128>>,
}

fn step(moves: &[Move], least: i128, need: i128) -> Step {
    let mut shape = Vec::new();
    let mut compare = |a: i128, b: i128| {
        shape.push(a.cmp(&b));
        a <= b
    };
    let level = |it: &Move| {
        let mut level = if compare(least, it.range.low) { it.range.low } else { least };
        match it.update {
            Some(_) if compare(IMPOSSIBLE, need) => return None,
            Some(Update::Reset(value)) if !compare(need, value.into()) => return None,
            Some(Update::Shift(change)) if compare(level, need - i128::from(change)) => {
                level = need - i128::from(change)
            }
            _ => {}
        }
        compare(level, it.range.high).then_some(level)
    };
    let levels = moves.iter().map(level).collect();
    Step { shape, levels }
}

impl Step {
    /// The first move with the least key, and that key.
    fn least<K: Ord>(&self, moves: &[Move], key: impl Fn(&Move, i128) -> Option<K>) -> Option<(K, usize)> {
        (0..moves.len()).filter_map(|index| Some((key(&moves[index], self.levels[index]?)?, index))).min()
    }
}

/// The greatest count up to `most` whose last turn is like the first. Those that are make an interval.
fn longest(most: i128, meter: &mut Meter, width: usize, is_alike: impl Fn(i128) -> bool) -> Result<i128, Stop> {
    let (mut good, mut bad) = (1, most + 1);
    while good + 1 < bad {
        meter.spend(width)?;
        let count = (2 * good).min(good.midpoint(bad));
        *if is_alike(count - 1) { &mut good } else { &mut bad } = count;
    }
    meter.spend(width).map(|()| good)
}

fn along(first: i128, rise: i128, turns: i128) -> Option<i128> {
    rise.checked_mul(turns)?.checked_add(first).filter(|value| value.abs() <= IMPOSSIBLE)
}

/// In the order of play.
fn needs(timeline: &Timeline, meter: &mut Meter) -> Result<Vec<Run>, Stop> {
    let (mut runs, mut need) = (Vec::new(), IMPOSSIBLE);
    for (index, stretch) in timeline.stretches.iter().enumerate().rev() {
        let before = |need| {
            let step = step(&stretch.moves, -FAR, need);
            let least = step.least(&stretch.moves, |_, level| Some(level));
            (step.shape, least.map(|it| it.1), least.map_or(IMPOSSIBLE, |it| it.0) - need)
        };
        let mut left = stretch.turns;
        while left > 0 {
            let first = before(need);
            let is_alike = |turn| along(need, first.2, turn).is_some_and(|need| before(need) == first);
            let turns = longest(left, meter, stretch.moves.len(), is_alike)?;
            let earliest = need + first.2 * (turns - 1);
            runs.push(Run { stretch: index, turns, need: earliest, rise: -first.2 });
            (need, left) = (earliest + first.2, left - turns);
            fits(runs.len(), meter)?;
        }
    }
    runs.reverse();
    Ok(runs)
}

fn fits(runs: usize, meter: &Meter) -> Result<(), Stop> {
    (runs * 8 * size_of::<Run>() < meter.budget.memory_limit).then_some(()).ok_or(Stop::Memory)
}

/// No play costs less than the cheapest move of each turn at its least level. `None` if no play qualifies.
pub(super) fn cheapest(timeline: &Timeline, meter: &mut Meter) -> Result<Option<Cheapest>, Stop> {
    let (mut least, mut spent, mut runs) = (timeline.first, Int::ZERO, Vec::new());
    // With how many runs lead to it, and its last action.
    let mut best: Option<(Int, usize, usize)> = None;
    let cost = |it: &Move, level: i128| Int::from(it.cost) + Int::from(level) * it.rate;
    'play: for Run { stretch, mut turns, mut need, rise } in needs(timeline, meter)? {
        let moves = &timeline.stretches[stretch].moves;
        // Of moves that cost the same, the one that leaves the least is the likeliest to keep to the bound.
        let turn = |least, need| {
            let step = step(moves, least, need);
            let next = step.least(moves, |it, level| Some(it.update?.of(level)))?;
            let paid = step.least(moves, |it, level| Some((cost(it, level), it.update?.of(level))))?;
            Some(((step.shape, next.1, next.0 - least, paid.1), paid.0.0))
        };
        while turns > 0 {
            let ending =
                step(moves, least, need).least(moves, |it, level| it.update.is_none().then(|| cost(it, level)));
            best = best
                .into_iter()
                .chain(ending.map(|(cost, index)| (cost + &spent, runs.len(), moves[index].action)))
                .min();
            let Some((first, first_cost)) = turn(least, need) else { break 'play };
            let at = |count| turn(along(least, first.2, count)?, need + rise * count).filter(|it| it.0 == first);
            let count = longest(turns, meter, 2 * moves.len(), |count| at(count).is_some())?;
            let last_cost = at(count - 1).map_or(first_cost.clone(), |it| it.1);
            spent += ((first_cost + last_cost) * Int::from(count)).div_floor(&Int::Small(2));
            runs.push((moves[first.3].action, count));
            (least, need, turns) =
                (least + first.2 * (count - 1) + first.2, need + rise * (count - 1) + rise, turns - count);
            fits(runs.len(), meter)?;
        }
    }
    Ok(best.map(|(cost, length, action)| {
        runs.truncate(length);
        runs.push((action, 1));
        Cheapest { cost, runs }
    }))
}
