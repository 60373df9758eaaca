//! Loops that play need never leave. Sweeps alone do not settle them, so they are looked at lane by lane.

use smallvec::SmallVec;

use super::game;
use super::pass::{Criterion, FLOOR, Pass, Side};
use super::system::{Sum, System};
use crate::base::budget::{Budget, Stop};

impl System {
    /// Where the values that a sum reads on one lane lie.
    fn operands(&self, sum: &Sum, lane: usize) -> impl Iterator<Item = usize> {
        let shifts = self.shifts[sum.shifts.clone()].iter().filter(move |it| it.lanes.contains(lane as i32));
        let points = self.points[sum.points.clone()].iter().filter(move |it| it.lanes.contains(lane as i32));
        shifts.map(move |it| (it.at + lane as isize) as usize).chain(points.map(|it| it.at as usize))
    }

    fn can_leave(&self, sum: &Sum, lane: usize) -> bool {
        self.exits[sum.exits.clone()].iter().any(|lanes| lanes.contains(lane as i32))
    }

    fn open_sums(&self, row: usize, lane: usize) -> impl Iterator<Item = &Sum> {
        self.sums[self.rows[row].clone()].iter().filter(move |sum| sum.lanes.contains(lane as i32))
    }

    /// One step of a chance, rounded up and then raised by a factor. That would lift a loop with no way out for ever,
    /// but an average is at most its greatest part.
    fn capped_step(&self, row: usize, lane: usize, factor: f64) -> f64 {
        let sums = &self.sums[self.rows[row].clone()];
        let entry = |sum: usize| {
            let sum = &sums[sum];
            let greatest = match self.can_leave(sum, lane) {
                true => 1.0,
                false => self.operands(sum, lane).map(|it| self.values[it]).fold(0.0, f64::max),
            };
            (self.sum::<1>(sum, lane)[0] * Side::Upper.factor(sum.error) * factor).min(greatest)
        };
        self.game_value(sums, lane, entry, Criterion::Chance, Side::Upper)
    }
}

/// Gives the worst value to each state from which no policy qualifies for sure. Whether it found any.
pub(super) fn mark_endless(
    system: &mut System,
    lanes: usize,
    criterion: Criterion,
    budget: &Budget,
) -> Result<bool, Stop> {
    let mut has_found = false;
    loop {
        // Against every column, some row that is safe in all of them must come nearer.
        let is_stuck = stuck_states(system, lanes, budget, |row, lane, nears| {
            let is_safe = |sum: &&Sum| {
                system.fixed[sum.fixed + lane].is_finite()
                    && system.operands(sum, lane).all(|it| system.values[it].is_finite())
            };
            let sums: SmallVec<[_; 16]> = system.open_sums(row, lane).collect();
            let width = game::width(sums.iter().copied());
            (0..width).all(|column| sums.chunks(width).any(|row| nears(row[column]) && row.iter().all(is_safe)))
        })?;
        if !is_stuck.contains(&true) {
            return Ok(has_found);
        }
        has_found = true;
        system.values.iter_mut().zip(is_stuck).filter(|it| it.1).for_each(|it| *it.0 = criterion.closed());
    }
}

/// Whether the two sides together can keep play in the component for ever.
pub(super) fn can_stay(system: &System, lanes: usize, budget: &Budget) -> Result<bool, Stop> {
    let is_stuck = stuck_states(system, lanes, budget, |row, lane, nears| {
        system.open_sums(row, lane).all(|sum| nears(sum) || system.operands(sum, lane).next().is_none())
    })?;
    Ok(is_stuck.contains(&true))
}

/// The states with finite values that never come to lead out. `leads_out` is given a row, a lane, and a test of whether
/// a sum may leave or come to a state that leads out.
fn stuck_states(
    system: &System,
    lanes: usize,
    budget: &Budget,
    leads_out: impl Fn(usize, usize, &dyn Fn(&Sum) -> bool) -> bool,
) -> Result<Vec<bool>, Stop> {
    // The other lanes are solved already, or are not read.
    let (rows, mut has_changed) = (0..system.rows.len(), true);
    let mut is_stuck = vec![false; system.start_of(rows.end)];
    for start in rows.clone().map(|row| system.start_of(row)) {
        (0..lanes).for_each(|lane| is_stuck[start + lane] = system.values[start + lane].is_finite());
    }
    while std::mem::take(&mut has_changed) {
        for row in rows.clone() {
            budget.check()?;
            for (lane, at) in (0..lanes).zip(system.start_of(row)..) {
                let nears =
                    |sum: &Sum| system.can_leave(sum, lane) || system.operands(sum, lane).any(|it| !is_stuck[it]);
                if is_stuck[at] && leads_out(row, lane, &nears) {
                    (is_stuck[at], has_changed) = (false, true);
                }
            }
        }
    }
    Ok(is_stuck)
}

/// Raises lower bounds on a chance until they are upper bounds. False if so many sweeps do not.
pub(super) fn bound_chance(
    system: &mut System,
    lanes: usize,
    pass: &Pass,
    most: usize,
    budget: &Budget,
) -> Result<bool, Stop> {
    sweep_by_lane(system, lanes, most, budget, |system, row, lane, old| {
        let needed = system.capped_step(row, lane, 1.0);
        (needed > old).then(|| system.capped_step(row, lane, Side::Upper.factor(pass.tolerance)).max(needed))
    })
}

/// Sweeps a chance down from 1. The values are upper bounds all the way, though they may stay above the truth.
pub(super) fn bound_from_above(
    system: &mut System,
    lanes: usize,
    pass: &Pass,
    most: usize,
    budget: &Budget,
) -> Result<bool, Stop> {
    system.for_each_row(lanes, |_, values| values.fill(1.0));
    sweep_by_lane(system, lanes, most, budget, |system, row, lane, old| {
        Some(system.capped_step(row, lane, 1.0).max(FLOOR)).filter(|&new| new < old * (1.0 - pass.tolerance))
    })
}

/// `change` is given a row, a lane and its value. Whether one of so many sweeps changed nothing.
fn sweep_by_lane(
    system: &mut System,
    lanes: usize,
    most: usize,
    budget: &Budget,
    change: impl Fn(&System, usize, usize, f64) -> Option<f64>,
) -> Result<bool, Stop> {
    for _ in 0..most {
        let mut has_changed = false;
        for row in 0..system.rows.len() {
            budget.check()?;
            for (lane, at) in (0..lanes).zip(system.start_of(row)..) {
                if let Some(new) = change(system, row, lane, system.values[at]) {
                    (system.values[at], has_changed) = (new, true);
                }
            }
        }
        if !has_changed {
            return Ok(true);
        }
    }
    Ok(false)
}
