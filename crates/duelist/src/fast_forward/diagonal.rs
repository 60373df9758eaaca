//! Whether every split of a number of steps between two actions goes on, for all splits at once.
//!
//! After `k` steps of the first and `n - k` of the second, each variable is a quadratic in `k`, if each step moves the
//! state along a line. So is each linear test, and a quadratic is at its extremes at the ends or beside its vertex.

use super::polynomial::{degree, sum_at};
use super::{Point, Summary};
use crate::base::integer::Int;
use crate::model::code::Slot;

pub(crate) enum Diagonal {
    /// No split ends the fight, or comes to an illegal step.
    GoesOn,
    /// With this many of the first step, the second's summary does not last.
    Breaks(Int),
    Unknown,
}

impl Summary {
    fn is_linear(&self) -> bool {
        self.guard.remainders.is_empty()
            && self.guard.degree() <= 1
            && self.changes.iter().all(|change| degree(&change.1.terms) <= 1 && change.1.denominator.is_one())
            && self.sides.iter().all(Vec::is_empty)
    }

    /// How far one step moves the values, if the next moves them as far. For a linear map, all later ones then do.
    fn stride(&self, values: &[Int]) -> Option<Vec<Int>> {
        let next = self.map(values);
        let stride: Vec<_> = next.iter().zip(values).map(|(next, now)| next - now).collect();
        (self.map(&next) == along(&next, &stride, &Int::ONE)).then_some(stride)
    }

    /// Plays this step `k` times from the point, for each `k` from 0 to `last`, and then `second` until the variable
    /// `clock` is at least `until`. Each step must add 1 to the clock.
    pub(crate) fn diagonal(
        &self,
        second: &Summary,
        start: &Point,
        last: &Int,
        (clock, until): (Slot, &Int),
    ) -> Diagonal {
        let steps = until - &start.values[clock];
        let is_plain = self.is_linear() && second.is_linear() && start.sides.is_empty() && steps > *last;
        let Some(stride) = is_plain.then(|| self.stride(&start.values)).flatten() else { return Diagonal::Unknown };
        let corner = |count: &Int| along(&start.values, &stride, count);
        // A linear condition that holds at both ends of a line holds all along it.
        let lasts = [Int::ZERO, last - 1].iter().all(|count| self.guard.holds(&corner(count)));
        let goes_straight = [&Int::ZERO, last].map(corner).iter().all(|values| {
            second.guard.holds(values) && second.stride(values).is_some_and(|stride| stride[clock].is_one())
        });
        if !lasts || !goes_straight || !stride[clock].is_one() {
            return Diagonal::Unknown;
        }
        let before_last_step = |count: &Int| {
            let values = corner(count);
            let stride: Vec<_> = second.map(&values).iter().zip(&values).map(|(next, now)| next - now).collect();
            along(&values, &stride, &(&steps - count - 1))
        };
        let samples = [0, 1, 2].map(|count| before_last_step(&Int::Small(count)));
        let mut counts = Vec::new();
        for limit in &second.guard.limits {
            let [a, b, c] = samples.each_ref().map(|values| sum_at(&limit.sum, values));
            let bend = &a + c - &b * 2;
            if !bend.is_zero() {
                // The first differences change sign here.
                let turn = (a - b).div_floor(&bend);
                counts.extend([&turn + 1, turn].map(|count| count.clamp(Int::ZERO, last.clone())));
            }
        }
        counts.extend([Int::ZERO, last.clone()]);
        let failure = counts.into_iter().find(|count| !second.guard.holds(&before_last_step(count)));
        failure.map_or(Diagonal::GoesOn, Diagonal::Breaks)
    }
}

fn along(values: &[Int], stride: &[Int], times: &Int) -> Vec<Int> {
    values.iter().zip(stride).map(|(value, stride)| value + stride * times).collect()
}
