//! The linear program for the prices, by the revised simplex method in exact fractions.
//!
//! It maximises `z` under cuts `z <= cost + factors * prices` for plays, and `0 <= cost + factors * prices` for
//! cycles. Each cut is a column of the dual, so adding one keeps the basis. Doubles would not do: a cycle's slack must
//! be exactly zero, beside counts of 10^18.

use dashu_ratio::RBig;

use crate::base::budget::{Budget, Stop};
use crate::base::integer::Int;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Cut {
    pub(super) is_play: bool,
    pub(super) cost: Int,
    /// One for each price.
    pub(super) factors: Vec<Int>,
}

pub(super) struct Simplex {
    pub(super) cuts: Vec<Cut>,
    /// For each row, its cut. Without one, the row's price stays at 0.
    pub(super) basis: Vec<Option<usize>>,
    /// The inverse of the basis. Its first column is the solution, as the right-hand side is (1, 0, 0, ...).
    inverse: Vec<Vec<RBig>>,
}

/// `z` and the prices, over one denominator.
#[derive(Clone)]
pub(super) struct Solution {
    pub(super) value: Int,
    pub(super) prices: Vec<Int>,
    pub(super) denominator: Int,
}

fn fraction(whole: &Int) -> RBig {
    whole.to_big().into()
}

impl Cut {
    /// By how much the solution keeps to it, times the denominator.
    pub(super) fn margin(&self, solution: &Solution) -> Int {
        let mut sum = &self.cost * &solution.denominator;
        for (factor, price) in self.factors.iter().zip(&solution.prices).filter(|it| !it.0.is_zero()) {
            sum += factor * price;
        }
        if self.is_play { sum - &solution.value } else { sum }
    }
}

impl Simplex {
    /// Starts from one play, with every price between `-dearest` and `dearest`.
    pub(super) fn new(play: Cut, dearest: &Int) -> Simplex {
        let width = play.factors.len();
        let mut simplex = Simplex { cuts: Vec::new(), basis: vec![Some(2 * width)], inverse: Vec::new() };
        simplex.inverse = vec![vec![RBig::ZERO; width + 1]; width + 1];
        simplex.inverse[0][0] = RBig::ONE;
        for (price, factor) in play.factors.iter().enumerate() {
            for sign in [1, -1] {
                let factors = (0..width).map(|other| Int::Small(if other == price { sign } else { 0 })).collect();
                simplex.cuts.push(Cut { is_play: false, cost: dearest.clone(), factors });
            }
            simplex.basis.push((!factor.is_zero()).then_some(2 * price + usize::from(factor.is_positive())));
            simplex.inverse[price + 1][0] = fraction(&factor.abs());
            simplex.inverse[price + 1][price + 1] = if factor.is_positive() { RBig::NEG_ONE } else { RBig::ONE };
        }
        simplex.cuts.push(play);
        simplex
    }

    /// Whether `dearest` holds the value down.
    pub(super) fn is_capped(&self) -> bool {
        let is_cap = |cut: usize| cut < 2 * (self.basis.len() - 1);
        self.basis.iter().zip(&self.inverse).any(|(cut, row)| cut.is_some_and(is_cap) && !row[0].is_zero())
    }

    /// `None` if no prices keep to every cut. Bland's rule picks the pivots, so it ends.
    pub(super) fn solve(&mut self, budget: &Budget) -> Result<Option<Solution>, Stop> {
        loop {
            budget.check()?;
            let solution = self.solution();
            // The caps come last, so that they enter only where nothing else limits a price.
            let caps = 2 * solution.prices.len();
            let rank = |cut: usize| (cut < caps, cut);
            let mut in_order = (caps..self.cuts.len()).chain(0..caps);
            let Some(entering) = in_order.find(|&cut| self.cuts[cut].margin(&solution).is_negative()) else {
                return Ok(Some(solution));
            };
            let cut = &self.cuts[entering];
            let entries = [Int::from(cut.is_play)].into_iter().chain(cut.factors.iter().cloned());
            let entries: Vec<_> =
                entries.enumerate().filter(|it| !it.1.is_zero()).map(|it| (it.0, fraction(&it.1))).collect();
            let times = |row: &Vec<RBig>| entries.iter().fold(RBig::ZERO, |sum, (at, entry)| sum + &row[*at] * entry);
            let column: Vec<_> = self.inverse.iter().map(times).collect();
            let blocks = |&row: &usize| column[row] > RBig::ZERO || self.basis[row].is_none() && !column[row].is_zero();
            let ratio = |&row: &usize| (&self.inverse[row][0] / &column[row], self.basis[row].map(rank));
            let Some(leaving) = (0..column.len()).filter(blocks).min_by_key(ratio) else { return Ok(None) };
            self.pivot(leaving, &column);
            self.basis[leaving] = Some(entering);
        }
    }

    fn pivot(&mut self, leaving: usize, column: &[RBig]) {
        let scaled: Vec<_> = self.inverse[leaving].iter().map(|entry| entry / &column[leaving]).collect();
        for (row, factor) in self.inverse.iter_mut().zip(column).filter(|it| !it.1.is_zero()) {
            for (entry, scaled) in row.iter_mut().zip(&scaled).filter(|it| !it.1.is_zero()) {
                *entry -= factor * scaled;
            }
        }
        self.inverse[leaving] = scaled;
    }

    fn solution(&self) -> Solution {
        let mut duals = vec![RBig::ZERO; self.basis.len()];
        for (cut, row) in self.basis.iter().zip(&self.inverse) {
            let Some(cost) = cut.map(|cut| fraction(&self.cuts[cut].cost)) else { continue };
            for (dual, entry) in duals.iter_mut().zip(row).filter(|it| !it.1.is_zero()) {
                *dual += &cost * entry;
            }
        }
        let under = |dual: &RBig| Int::from(dashu_int::IBig::from(dual.denominator().clone()));
        let denominator = duals.iter().fold(Int::ONE, |common, dual| common.lcm(&under(dual)));
        let whole = |dual: &RBig| Int::from(dual.numerator().clone()) * denominator.div_floor(&under(dual));
        Solution { value: whole(&duals[0]), prices: duals[1..].iter().map(|it| -whole(it)).collect(), denominator }
    }
}

#[cfg(test)]
mod tests {
    use microlp::{ComparisonOp, OptimizationDirection, Problem};

    use super::*;
    use crate::testing::fights::Dice;

    #[test]
    fn the_value_is_that_of_a_library() {
        let mut feasible = 0;
        for seed in 0..500 {
            let dice = Dice::new(seed);
            let width = 1 + dice.below(4);
            let cut = |is_play| {
                let factors = (0..width).map(|_| Int::Small(dice.roll(-3..=3))).collect();
                Cut { is_play, cost: Int::Small(dice.roll(-3..=9)), factors }
            };
            let mut simplex = Simplex::new(cut(true), &Int::Small(50));
            let mut solution = None;
            for _ in 0..=dice.below(9) {
                simplex.cuts.push(cut(dice.percent(30)));
                solution = simplex.solve(&Budget::ample()).unwrap();
            }
            let mut problem = Problem::new(OptimizationDirection::Maximize);
            let all: Vec<_> = (0..=width).map(|at| problem.add_var(f64::from(at == 0), (-1e6, 1e6))).collect();
            for cut in &simplex.cuts {
                let factors = [f64::from(cut.is_play)].into_iter().chain(cut.factors.iter().map(|it| -it.to_f64()));
                problem.add_constraint(all.iter().copied().zip(factors), ComparisonOp::Le, cut.cost.to_f64());
            }
            let twin = problem.solve().ok().and_then(|it| it.into_solution().ok()).map(|it| it.var_value(all[0]));
            let value = solution.map(|it| it.value.to_f64() / it.denominator.to_f64());
            assert!(
                value.is_some() == twin.is_some() && value.zip(twin).is_none_or(|(a, b)| (a - b).abs() < 1e-6),
                "{seed}"
            );
            feasible += u32::from(value.is_some());
        }
        assert!((250..490).contains(&feasible), "{feasible}");
    }
}
