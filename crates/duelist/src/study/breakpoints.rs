//! The rows of a sweep where the answer changes.

use super::family;
use super::sweep::{Sweep, SweepRow};
use crate::base::budget::Budget;
use crate::model::Rules;

impl Sweep {
    /// As [`try_for_each`](Self::try_for_each), for only the rows whose answers differ from the row before. Each run
    /// of the last varied parameter begins with a row. Decimals differ when their bounds do not meet.
    ///
    /// Where one parameter is varied and it has a proved direction, the rows between two equal answers are skipped.
    ///
    /// # Errors
    ///
    /// The error of `emit`.
    pub fn breakpoints<E>(&self, mut emit: impl FnMut(SweepRow) -> Result<(), E>) -> Result<(), E> {
        let run = self.grid.axes.last().map_or(u64::MAX, |(_, range)| range.count());
        let mut shown: Option<SweepRow> = None;
        let mut offer = |row: SweepRow| match &shown {
            Some(last) if !row.index.is_multiple_of(run) && are_alike(last, &row) => Ok(()),
            _ => emit(shown.insert(row).clone()),
        };
        let budget = self.options.budget();
        if self.can_skip(&budget) {
            return self.gallop(&budget, &mut offer);
        }
        // After an interruption there may be gaps, and a change past a gap has no known place.
        let mut next = 0;
        self.try_for_each(|row| match row.index == next {
            true => offer(row).map(|()| next += 1),
            false => Ok(()),
        })
    }

    fn can_skip(&self, budget: &Budget) -> bool {
        let ([(name, range)], [], []) = (&self.grid.axes[..], &self.grid.cases[..], &self.grid.strategies[..]) else {
            return false;
        };
        // Rounded values that are alike at two places say too little about those between.
        let is_exact = |rules: &Rules| !rules.has_chance || self.options.is_exact;
        // A direction is proved for the first goal alone.
        let is_alone = |rules: &Rules| rules.questions.later_goals.is_empty() && rules.questions.reports.is_empty();
        self.fight.bind(&self.setup_at(0)).is_ok_and(|bound| is_exact(&bound.rules) && is_alone(&bound.rules))
            && family::trend(&self.fight, &self.setup, (name, range), &self.options, budget).is_some()
    }

    /// Offers the first row, and then at least each that differs from the one before it.
    fn gallop<E>(&self, budget: &Budget, offer: &mut impl FnMut(SweepRow) -> Result<(), E>) -> Result<(), E> {
        let solve = |index| Some(self.solve(index, budget)).filter(|_| !budget.cancel.is_cancelled());
        let Some(mut here) = solve(0) else { return Ok(()) };
        offer(here.clone())?;
        // The rows that are solved and not yet reached, the nearest last.
        let (mut ahead, mut stride) = (Vec::<SweepRow>::new(), 1u64);
        while here.index + 1 < self.rows() {
            let next = match ahead.last() {
                Some(row) if row.index == here.index + 1 || is_proved(row) && are_alike(&here, row) => {
                    stride = if are_alike(&here, row) { stride.saturating_mul(2) } else { (stride / 2).max(1) };
                    here = ahead.pop().unwrap_or(here);
                    offer(here.clone())?;
                    continue;
                }
                Some(row) => here.index.midpoint(row.index),
                None => here.index.saturating_add(stride.min(here.index + 1)).min(self.rows() - 1),
            };
            let Some(row) = solve(next) else { break };
            ahead.push(row);
        }
        Ok(())
    }
}

fn is_proved(row: &SweepRow) -> bool {
    !row.is_stopped() && row.worths.iter().all(|worth| worth.as_ref().is_ok_and(|worth| !worth.is_decimal))
}

fn are_alike(a: &SweepRow, b: &SweepRow) -> bool {
    a.worths.iter().zip(&b.worths).all(|pair| match pair {
        (Ok(a), Ok(b)) => a.is_like_in_all(b),
        (a, b) => a.is_err() && b.is_err(),
    })
}
