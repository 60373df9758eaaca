//! Looks for prices that make the bound low, by coordinate descent on a smoothed bound.
//!
//! A sweep goes through the steps. At each, a table and the residuals move half way to agreeing on how good each class
//! is. With a plain maximum that soon stalls, so a soft one is used, and cooled from sweep to sweep. Nothing here has
//! to be right: any prices give a true bound.

use super::diagram::{NEVER, Weights};
use super::relaxation::{DEAREST, Relaxation, Table};
use crate::base::budget::{Budget, Stop};

const ENTRIES: usize = 512;

const MOST_MOMENTUM: f64 = 0.95;

/// The last sweeps have no momentum, so that they end where they aim.
const CALM_SWEEPS: usize = 2;

/// In temperatures. A price that moves further in one sweep is shutting out a class, and needs no push.
const FARTHEST_COAST: f64 = 20.0;

/// `t ln(exp(a / t) + exp(b / t))` for a temperature `t`, as the maximum and a correction from a table.
struct SoftMax {
    corrections: [i64; ENTRIES],
    shift: u32,
}

impl SoftMax {
    fn new(temperature: f64) -> SoftMax {
        let shift = ((temperature / 32.0) as u64).max(1).ilog2();
        let correction = |entry: usize| {
            let gap = (entry << shift) as f64 + ((1u64 << shift) / 2) as f64;
            if entry + 1 == ENTRIES { 0 } else { (temperature * (-gap / temperature).exp().ln_1p()) as i64 }
        };
        SoftMax { corrections: std::array::from_fn(correction), shift }
    }

    #[inline]
    fn join(&self, a: i64, b: i64) -> i64 {
        a.max(b) + self.corrections[(a.abs_diff(b) >> self.shift).min(ENTRIES as u64 - 1) as usize]
    }
}

impl Table {
    /// Moves each price on as it has moved since `earlier`, unless that is past `farthest`: Nesterov's momentum.
    fn coast(&mut self, earlier: &mut Weights, momentum: f64, farthest: f64) {
        for (price, earlier) in self.prices.iter_mut().flatten().zip(earlier.iter_mut().flatten()) {
            let moved = (*price - std::mem::replace(earlier, *price)) as f64;
            if moved.abs() <= farthest {
                *price = (*price + (moved * momentum) as i64).clamp(-DEAREST, DEAREST);
            }
        }
    }

    /// With `ahead` holding the paths behind the step's first nodes, makes it so for its last nodes.
    fn step_on(&mut self, at: usize, soft: &SoftMax) {
        let (layer, prices) = (&self.diagram.layers[at], &self.prices[at]);
        let [before, after, ..] = &mut self.ahead[at..] else { return };
        after.fill(NEVER);
        for edge in &layer.edges {
            let to = &mut after[edge.to as usize];
            *to = soft.join(*to, before[edge.from as usize] + prices[edge.class as usize]);
        }
    }

    /// What the paths through each class of the step earn in the other steps.
    fn marginals(&self, at: usize, soft: &SoftMax, marginals: &mut Vec<i64>) {
        let (layer, before, after) = (&self.diagram.layers[at], &self.ahead[at], &self.ahead[at + 1]);
        marginals.clear();
        marginals.resize(layer.classes, NEVER);
        for edge in &layer.edges {
            let marginal = &mut marginals[edge.class as usize];
            *marginal = soft.join(*marginal, before[edge.from as usize] + after[edge.to as usize]);
        }
    }
}

#[derive(Default)]
struct Scratch {
    marginals: Vec<Vec<i64>>,
    residuals: Vec<i64>,
    shifts: Vec<i64>,
}

impl Relaxation {
    /// Sweeps there and back so many times, while the temperature falls from `hot` to `cold`. A stop leaves it spoilt.
    pub(super) fn anneal(&mut self, [hot, cold]: [f64; 2], sweeps: usize, budget: &Budget) -> Result<(), Stop> {
        let (steps, tables) = (self.open.len(), self.tables.len());
        let mut scratch = Scratch { marginals: vec![Vec::new(); tables], ..Scratch::default() };
        let mut earlier: Vec<_> = self.tables.iter().map(|table| table.prices.clone()).collect();
        let (there, back): (Vec<_>, Vec<_>) = (0..tables).zip((0..tables).rev()).unzip();
        for sweep in 0..sweeps {
            let temperature = (hot * (cold / hot).powf(sweep as f64 / sweeps as f64)).clamp(1.0, 1e9);
            let soft = &SoftMax::new(temperature);
            let join = |a, b| soft.join(a, b);
            let momentum = (sweep as f64 / (sweep as f64 + 3.0)).min(MOST_MOMENTUM);
            let momentum = if sweep + CALM_SWEEPS < sweeps { momentum } else { 0.0 };
            for (table, earlier) in self.tables.iter_mut().zip(&mut earlier) {
                table.coast(earlier, momentum, FARTHEST_COAST * temperature);
                table.look_ahead(join);
                table.ahead[0][0] = 0;
            }
            for at in 0..steps {
                budget.check()?;
                self.balance(at, &there, soft, &mut scratch);
                self.tables.iter_mut().for_each(|table| table.step_on(at, soft));
            }
            self.tables.iter_mut().for_each(|table| table.ahead[steps][0] = 0);
            for at in (0..steps).rev() {
                budget.check()?;
                self.balance(at, &back, soft, &mut scratch);
                self.tables.iter_mut().for_each(|table| table.step_back(at, join));
            }
        }
        self.settle();
        Ok(())
    }

    /// Lets the tables move in this order.
    fn balance(&mut self, at: usize, order: &[usize], soft: &SoftMax, scratch: &mut Scratch) {
        let Scratch { marginals, residuals, shifts } = scratch;
        let open = &self.open[at];
        residuals.clear();
        residuals.extend(open.iter().map(|&label| self.residual(at, label)));
        self.tables.iter().zip(&mut *marginals).for_each(|(table, marginals)| table.marginals(at, soft, marginals));
        for &index in order {
            let (table, marginals) = (&mut self.tables[index], &marginals[index]);
            let (class_of, prices) = (&table.diagram.layers[at].class_of, &mut table.prices[at]);
            shifts.clear();
            shifts.resize(prices.len(), NEVER);
            for (&label, &residual) in open.iter().zip(&*residuals) {
                let joined = &mut shifts[class_of[label as usize] as usize];
                *joined = soft.join(*joined, residual);
            }
            // Only differences between classes matter, so each side is measured from its best.
            let best_residual = shifts.iter().copied().fold(NEVER, i64::max);
            let best_path = marginals.iter().zip(&*prices).map(|(a, b)| a + b).fold(NEVER, i64::max);
            for ((shift, price), marginal) in shifts.iter_mut().zip(prices).zip(marginals) {
                let [outside, inside] = [*shift - best_residual, marginal + *price - best_path];
                let moved = (*price + (outside.max(-DEAREST) - inside.max(-DEAREST)) / 2).clamp(-DEAREST, DEAREST);
                *shift = moved - std::mem::replace(price, moved);
            }
            for (&label, residual) in open.iter().zip(&mut *residuals) {
                *residual -= shifts[class_of[label as usize] as usize];
            }
        }
    }
}
