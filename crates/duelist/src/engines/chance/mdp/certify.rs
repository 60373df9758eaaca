//! Proved floating-point bounds for a component with real cycles.
//!
//! Values that no choice can exceed in one step are upper bounds. Values that a leaving policy reaches in one step are
//! lower bounds. Each kind is found by solving with a tiny bonus or fee on every step, which leaves room for rounding,
//! and is then checked in interval arithmetic. So how they were found is no part of the proof.

use super::amount::Amount;
use super::iterate::{Circuit, Way};
use super::question::NoValue;
use crate::base::budget::{Budget, Stop};
use crate::base::interval::FloatInterval;

/// The bonus for each term of a step, as a share of the step's size. It grows while the check fails.
const FIRST_MARGIN: f64 = 5e-16;
const LAST_MARGIN: f64 = 1e-11;

/// A share of a value that has underflowed is no bonus. So once the margin has grown, a step is at least this.
const LEAST_SIZE: f64 = 1e-280;

/// Elimination may take this much work for each edge. Past that, values are iterated.
const WORK_PER_EDGE: usize = 60;

/// Iteration that goes on longer may be following a cycle that gains.
const MOST_SWEEPS: usize = 200_000;
const MOST_POLICIES: usize = 2_000;

pub(super) fn bounds(
    circuit: &Circuit<FloatInterval>,
    policy: &mut [usize],
    budget: &Budget,
) -> Result<Vec<FloatInterval>, NoValue> {
    let [high, low] = [1.0, -1.0].map(|side| {
        let mut near = circuit.map(|interval| interval.low.midpoint(interval.high));
        for (near, way) in near.nodes.iter_mut().flatten().zip(circuit.nodes.iter().flatten()) {
            near.gain = if side > 0.0 { way.gain.high } else { way.gain.low };
        }
        Side { circuit, near, side, margin: FIRST_MARGIN, values: vec![0.0; policy.len()] }.solve(policy, budget)
    });
    Ok(low?.into_iter().zip(high?).map(|(low, high)| FloatInterval { low, high }).collect())
}

struct Side<'c> {
    circuit: &'c Circuit<FloatInterval>,
    near: Circuit<f64>,
    /// 1 for upper bounds, and -1 for lower.
    side: f64,
    margin: f64,
    values: Vec<f64>,
}

impl Side<'_> {
    fn solve(mut self, policy: &mut [usize], budget: &Budget) -> Result<Vec<f64>, NoValue> {
        if !self.near.leaves(policy, true) {
            return Err(NoValue::Doubt);
        }
        let edges: usize = self.near.nodes.iter().flatten().map(|way| way.edges.len()).sum();
        let (mut may_eliminate, mut failures) = (true, 0);
        for round in 0..MOST_SWEEPS {
            budget.check()?;
            if may_eliminate {
                let gain = |way: &Way<f64>| way.gain + self.side * self.slack(way);
                match self.near.evaluate(policy, gain, 100_000 + edges * WORK_PER_EDGE, budget) {
                    Ok(Some(values)) => self.values = values,
                    Ok(None) | Err(Stop::Memory) => may_eliminate = false,
                    Err(stop) => return Err(stop.into()),
                }
            }
            let is_settled = self.improve(policy, !may_eliminate);
            if may_eliminate && (round > MOST_POLICIES || !self.near.leaves(policy, false)) {
                break;
            } else if is_settled && self.is_proved(policy) {
                return Ok(self.values);
            }
            failures += usize::from(is_settled);
            if is_settled && failures % 2 == 0 {
                self.margin *= 4.0;
            }
            if self.margin > LAST_MARGIN || self.values.iter().any(|value| !value.is_finite()) {
                break;
            }
        }
        Err(NoValue::Doubt)
    }

    fn slack(&self, way: &Way<f64>) -> f64 {
        let size = way.edges.iter().fold(way.gain.abs(), |sum, (to, chance)| sum + chance * self.values[*to].abs());
        let size = if self.margin > FIRST_MARGIN { size.max(LEAST_SIZE) } else { size };
        size * self.margin * (way.edges.len() + 2) as f64
    }

    /// Picks better choices, and if asked takes their values too. Says whether nothing changed by enough to matter.
    fn improve(&mut self, policy: &mut [usize], is_iterating: bool) -> bool {
        let mut is_settled = true;
        for (node, ways) in self.near.nodes.iter().enumerate() {
            let worth = |way: &Way<f64>| way.worth(&self.values) + self.side * self.slack(way);
            let (mut best, noise) = (worth(&ways[policy[node]]), self.slack(&ways[policy[node]]) / 4.0);
            for (position, way) in ways.iter().enumerate() {
                let worth = worth(way);
                if worth > best + noise {
                    (best, policy[node], is_settled) = (worth, position, false);
                }
            }
            if is_iterating {
                is_settled &= (best - self.values[node]).abs() <= noise;
                self.values[node] = best;
            }
        }
        is_settled
    }

    fn is_proved(&self, policy: &mut [usize]) -> bool {
        let step = |way: &Way<FloatInterval>| {
            let mut sum = way.gain;
            way.edges
                .iter()
                .for_each(|(to, chance)| sum.add_weighted(chance, &FloatInterval::exactly(self.values[*to])));
            sum
        };
        let mut nodes = self.circuit.nodes.iter().zip(&self.values).enumerate();
        if self.side > 0.0 {
            nodes.all(|(_, (ways, &value))| ways.iter().all(|way| step(way).high <= value))
        } else {
            nodes.all(|(node, (ways, &value))| step(&ways[policy[node]]).low >= value)
                && self.near.leaves(policy, false)
        }
    }
}
