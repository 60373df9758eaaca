//! The linear relaxation, by the dual simplex method with bounded variables, in whole numbers over one denominator.
//!
//! It is made for few rows and many columns: one pivot moves any number of columns to their other bound. Doubles would
//! not do beside counts of 10^18. No verdict rests on the pivots, since each is computed afresh from the multipliers.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use super::program::{Row, columns};
use crate::base::budget::{Meter, Stop};
use crate::base::integer::Int;
use crate::base::interval::Interval;

/// For each row. It ends a cycle of degenerate pivots.
const MOST_PIVOTS: usize = 30;

pub(super) enum Relaxed {
    Infeasible,
    /// No whole solution costs less than `bound`. The best fractional one is `values` over `denominator`.
    Best {
        bound: Int,
        values: Vec<Int>,
        denominator: Int,
    },
    /// A count that pays has no limit, or the pivots did not end.
    Unknown,
}

/// Each row has one more column, its slack, which equals its sum and has its range.
pub(super) struct Simplex {
    columns: Vec<Vec<(usize, Int)>>,
    costs: Vec<Int>,
    ranges: Vec<Interval>,
    /// For each row, a column.
    basis: Vec<usize>,
    /// Of the basis, times `denominator`, which is positive.
    inverse: Vec<Vec<Int>>,
    denominator: Int,
    is_high: Vec<bool>,
}

/// A column that would mend the leaving row. The greatest is the cheapest for what it mends, and then the strongest.
#[derive(PartialEq, Eq)]
struct Candidate {
    column: usize,
    price: Int,
    strength: Int,
}

impl Ord for Candidate {
    fn cmp(&self, other: &Candidate) -> Ordering {
        let by_price = (&other.price * &self.strength).cmp(&(&self.price * &other.strength));
        by_price.then_with(|| self.strength.cmp(&other.strength)).then(other.column.cmp(&self.column))
    }
}

impl PartialOrd for Candidate {
    fn partial_cmp(&self, other: &Candidate) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

fn dot(dense: &[Int], sparse: &[(usize, Int)]) -> Int {
    sparse.iter().fold(Int::ZERO, |sum, (at, factor)| sum + &dense[*at] * factor)
}

impl Simplex {
    pub(super) fn new(rows: &[Row], costs: &[Int]) -> Simplex {
        let mut columns = columns(rows, costs.len());
        columns.extend((0..rows.len()).map(|row| vec![(row, Int::Small(-1))]));
        let costs = costs.iter().cloned().chain(rows.iter().map(|_| Int::ZERO)).collect();
        let ranges = rows.iter().map(|row| row.range.clone()).collect();
        let (basis, inverse, is_high) = Default::default();
        let mut simplex = Simplex { columns, costs, ranges, basis, inverse, denominator: Int::ONE, is_high };
        simplex.reset();
        simplex
    }

    /// Goes back to the basis of slacks.
    pub(super) fn reset(&mut self) {
        let (height, width) = (self.ranges.len(), self.columns.len());
        self.basis = (width - height..width).collect();
        self.inverse = (0..height).map(|row| (0..height).map(|at| -Int::from(at == row)).collect()).collect();
        (self.denominator, self.is_high) = (Int::ONE, vec![false; width]);
    }

    /// Goes on from the last basis, if these bounds allow that.
    pub(super) fn solve(&mut self, bounds: &[Interval], meter: &mut Meter) -> Result<Relaxed, Stop> {
        let all: Vec<_> = bounds.iter().chain(&self.ranges).cloned().collect();
        let mut relaxed = self.pivot_to_the_end(&all, meter)?;
        if let Relaxed::Unknown = relaxed {
            self.reset();
            relaxed = self.pivot_to_the_end(&all, meter)?;
        }
        Ok(relaxed)
    }

    fn pivot_to_the_end(&mut self, bounds: &[Interval], meter: &mut Meter) -> Result<Relaxed, Stop> {
        let height = self.basis.len();
        let size = height * height + self.columns.iter().map(|column| 1 + column.len()).sum::<usize>();
        for _ in 0..MOST_PIVOTS * (height + 1) {
            meter.spend(size * (1 + self.denominator.bits() / 16))?;
            let mut duals = vec![Int::ZERO; height];
            for (&column, row) in self.basis.iter().zip(&self.inverse).filter(|it| !self.costs[*it.0].is_zero()) {
                duals.iter_mut().zip(row).for_each(|(dual, entry)| *dual += &self.costs[column] * entry);
            }
            let reduced = self.reduced_costs(&duals, &self.denominator);
            let Some(mut values) = self.vertex(&reduced, bounds) else { break };
            let excess = |row: usize| {
                let (value, range) = (&values[self.basis[row]], bounds[self.basis[row]].scaled(&self.denominator));
                let above = range.high.map(|high| value - high).filter(Int::is_positive);
                Some((row, above.or(range.low.map(|low| value - low).filter(Int::is_negative))?))
            };
            let Some((leaving, excess)) = (0..height).filter_map(excess).max_by_key(|it| it.1.abs()) else {
                let Some(least) = least(&reduced, bounds) else { break };
                values.truncate(values.len() - height);
                let denominator = self.denominator.clone();
                return Ok(Relaxed::Best { bound: least.div_ceil(&denominator), values, denominator });
            };
            let sign = if excess.is_positive() { 1 } else { -1 };
            let ray: Vec<_> = self.inverse[leaving].iter().map(|entry| entry * sign).collect();
            let Some(entering) = self.entering(&ray, excess.abs(), &reduced, bounds) else {
                let least = least(&self.reduced_costs(&ray, &Int::ZERO), bounds);
                return Ok(if least.is_some_and(|it| it.is_positive()) {
                    Relaxed::Infeasible
                } else {
                    Relaxed::Unknown
                });
            };
            self.is_high[self.basis[leaving]] = excess.is_positive();
            self.pivot(leaving, entering);
        }
        Ok(Relaxed::Unknown)
    }

    /// Each row's sum less its slack is 0. So whatever the multipliers, these give `scale` times a solution's cost.
    fn reduced_costs(&self, multipliers: &[Int], scale: &Int) -> Vec<Int> {
        self.columns.iter().zip(&self.costs).map(|(column, cost)| cost * scale - dot(multipliers, column)).collect()
    }

    /// Times the denominator. `None` if a column outside the basis belongs at a bound that it lacks.
    fn vertex(&mut self, reduced: &[Int], bounds: &[Interval]) -> Option<Vec<Int>> {
        let (mut is_basic, mut sums) = (vec![false; bounds.len()], vec![Int::ZERO; self.basis.len()]);
        self.basis.iter().for_each(|&column| is_basic[column] = true);
        let mut values = vec![Int::ZERO; bounds.len()];
        for (column, bound) in bounds.iter().enumerate().filter(|it| !is_basic[it.0]) {
            let stays_high = reduced[column].is_zero() && self.is_high[column] && bound.high.is_some();
            self.is_high[column] = reduced[column].is_negative() || stays_high;
            let value = if self.is_high[column] { &bound.high } else { &bound.low }.as_ref()?;
            if !value.is_zero() {
                self.columns[column].iter().for_each(|(row, factor)| sums[*row] += factor * value);
                values[column] = value * &self.denominator;
            }
        }
        for (&column, row) in self.basis.iter().zip(&self.inverse) {
            values[column] = row.iter().zip(&sums).fold(Int::ZERO, |sum, (entry, other)| sum - entry * other);
        }
        Some(values)
    }

    /// Moves the cheapest columns to their other bound, up to the one that mends the row. `None` if all fall short.
    fn entering(&mut self, ray: &[Int], mut excess: Int, reduced: &[Int], bounds: &[Interval]) -> Option<usize> {
        let mut is_open: Vec<_> = bounds.iter().map(|bound| bound.as_point().is_none()).collect();
        self.basis.iter().for_each(|&column| is_open[column] = false);
        let candidates = (0..bounds.len()).filter(|&column| is_open[column]).filter_map(|column| {
            let strength = dot(ray, &self.columns[column]) * if self.is_high[column] { -1 } else { 1 };
            strength.is_positive().then(|| Candidate { column, price: reduced[column].abs(), strength })
        });
        let mut candidates: BinaryHeap<_> = candidates.collect();
        loop {
            let Candidate { column, strength, .. } = candidates.pop()?;
            let Interval { low: Some(low), high: Some(high) } = &bounds[column] else { return Some(column) };
            excess += strength * (low - high);
            if !excess.is_positive() {
                return Some(column);
            }
            self.is_high[column] ^= true;
        }
    }

    /// Bareiss's step, in which every division is exact.
    fn pivot(&mut self, leaving: usize, entering: usize) {
        let column: Vec<_> = self.inverse.iter().map(|row| dot(row, &self.columns[entering])).collect();
        let sign = if column[leaving].is_negative() { -1 } else { 1 };
        let (pivot_row, pivot) =
            (Vec::from_iter(self.inverse[leaving].iter().map(|it| it * sign)), column[leaving].abs());
        for (row, factor) in self.inverse.iter_mut().zip(&column) {
            for (entry, other) in row.iter_mut().zip(&pivot_row) {
                *entry = (&*entry * &pivot - factor * other).div_floor(&self.denominator);
            }
        }
        (self.inverse[leaving], self.denominator, self.basis[leaving]) = (pivot_row, pivot, entering);
    }
}

/// The least that a linear sum can be within the bounds.
fn least(factors: &[Int], bounds: &[Interval]) -> Option<Int> {
    let mut terms = factors.iter().zip(bounds).filter(|term| !term.0.is_zero());
    terms.try_fold(Int::ZERO, |sum, (factor, bound)| {
        Some(sum + factor * if factor.is_positive() { &bound.low } else { &bound.high }.as_ref()?)
    })
}
