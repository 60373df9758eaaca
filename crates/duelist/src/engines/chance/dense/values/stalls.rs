//! Loops that play need never leave. Sweeps alone do not settle them, so they are looked at lane by lane.

use super::pass::{Criterion, Pass, Side};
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
}

/// Gives the worst value to each state from which no policy qualifies for sure. Whether it found any.
pub(super) fn mark_endless(
    system: &mut System,
    lanes: usize,
    criterion: Criterion,
    budget: &Budget,
) -> Result<bool, Stop> {
    let (rows, mut has_found) = (0..system.rows.len(), false);
    loop {
        // The other lanes are solved already, or are not read.
        let mut is_stuck = vec![false; system.start_of(rows.end)];
        for start in rows.clone().map(|row| system.start_of(row)) {
            (0..lanes).for_each(|lane| is_stuck[start + lane] = system.values[start + lane].is_finite());
        }
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for row in rows.clone() {
                budget.check()?;
                for (lane, at) in (0..lanes).map(|lane| (lane, system.start_of(row) + lane)) {
                    let leads_out = |sum: &Sum| {
                        let is_safe = system.fixed[sum.fixed + lane].is_finite()
                            && system.operands(sum, lane).all(|it| system.values[it].is_finite());
                        is_safe && (system.can_leave(sum, lane) || system.operands(sum, lane).any(|it| !is_stuck[it]))
                    };
                    if is_stuck[at] && system.open_sums(row, lane).any(leads_out) {
                        (is_stuck[at], has_changed) = (false, true);
                    }
                }
            }
        }
        if !is_stuck.contains(&true) {
            return Ok(has_found);
        }
        has_found = true;
        system.values.iter_mut().zip(is_stuck).filter(|it| it.1).for_each(|it| *it.0 = criterion.closed());
    }
}

/// Raises lower bounds on a chance until they are upper bounds. False if so many sweeps do not.
///
/// Rounding up would lift a loop with no way out for ever. But an average is at most its greatest part, which stops that.
pub(super) fn bound_chance(
    system: &mut System,
    lanes: usize,
    pass: &Pass,
    most: usize,
    budget: &Budget,
) -> Result<bool, Stop> {
    for _ in 0..most {
        let mut has_risen = false;
        for row in 0..system.rows.len() {
            budget.check()?;
            for (lane, at) in (0..lanes).zip(system.start_of(row)..) {
                let (mut needed, mut ample) = (0f64, 0f64);
                for sum in system.open_sums(row, lane) {
                    let value = system.sum::<1>(sum, lane)[0] * Side::Upper.factor(sum.error);
                    let greatest = match system.can_leave(sum, lane) {
                        true => 1.0,
                        false => system.operands(sum, lane).map(|it| system.values[it]).fold(0.0, f64::max),
                    };
                    needed = needed.max(value.min(greatest));
                    ample = ample.max((value * Side::Upper.factor(pass.tolerance)).min(greatest));
                }
                if needed > system.values[at] {
                    (system.values[at], has_risen) = (ample, true);
                }
            }
        }
        if !has_risen {
            return Ok(true);
        }
    }
    Ok(false)
}
