//! How far rounding can take a value from the truth.
//!
//! Every operation adds, multiplies or compares numbers that are not negative. So a computed value is the exact
//! value of a fight in which each step of a play is scaled by a few factors within 1 ± 2^-53, and it is enough to
//! count those factors along the longest play. A *visit* is a stay on one lane of one group.

use super::graph::{Graph, Phase, START};
use super::kernel::Move;
use super::layout::{Refusal, decline};
use super::schedule::Schedule;

pub(super) const UNIT: f64 = f64::EPSILON / 2.0;
/// An action within so many units of the best counts as best, in a closed form and in an iteration.
pub(super) const CLOSED_TIE: usize = 32;
pub(super) const ITERATED_TIE: usize = 8;
/// Smaller values are flushed to zero, which keeps denormal numbers out. A closed form scales that loss by at most
/// 2^320, and a play has under 2^22 visits, so it stays below 10^-145 in all.
pub(super) const TINY: f64 = 1e-250;
/// Against a value of at least this, what was flushed is less than one unit.
pub(super) const SMALLEST: f64 = 1e-120;
/// Besides the additions: three roundings for each probability and the products, in at most three sums.
const OVERHEAD: usize = 32;
/// On either side of the value.
const WIDEST: f64 = 2.4e-10;
/// See [`Chain::relative_error`].
const SPARE_ROUNDS: f64 = 1100.0;

/// Upper bounds over all plays from the start.
pub(super) struct Chain {
    roundings: f64,
    visits: f64,
}

impl Chain {
    /// Bounds both by `base[group] + slope * lane`, where the slope pays for the shortest drop within a group.
    pub(super) fn of(graph: &Graph, schedule: &Schedule) -> Chain {
        let (mut costs, mut slopes) = (Vec::new(), [0f64; 2]);
        for group in 0..schedule.group_count() {
            let (mut additions, mut drop) = ([0; 2], f64::INFINITY);
            for &node in schedule.members(group) {
                let most = &mut additions[usize::from(graph.node(node).phase == Phase::Choice)];
                for edge in graph.edges(node) {
                    *most = graph.kernel(edge).additions.max(*most);
                    for (term, _) in graph.terms(node, edge) {
                        if let Move::Shift(by @ ..0) = term.moves
                            && schedule.homes[graph.target(edge, term) as usize].0 == group
                        {
                            drop = drop.min(-by as f64);
                        }
                    }
                }
            }
            let cost = [(additions[0] + additions[1] + OVERHEAD + CLOSED_TIE) as f64, 1.0];
            slopes = [0, 1].map(|kind| slopes[kind].max(cost[kind] / drop));
            costs.push(cost);
        }
        let mut bases: Vec<[f64; 2]> = Vec::with_capacity(costs.len());
        for (group, cost) in (0u32..).zip(costs) {
            let mut base = [0f64; 2];
            for &node in schedule.members(group) {
                for edge in graph.edges(node) {
                    for (term, lanes) in graph.terms(node, edge) {
                        let rise = match term.moves {
                            Move::End { .. } => continue,
                            Move::Shift(by) => by,
                            Move::To(lane) => lane - lanes.start(),
                        };
                        let home = schedule.homes[graph.target(edge, term) as usize].0;
                        if let Some(next) = bases.get(home as usize) {
                            base = [0, 1].map(|kind| base[kind].max(next[kind] + slopes[kind] * rise as f64));
                        }
                    }
                }
            }
            bases.push([0, 1].map(|kind| base[kind] + cost[kind]));
        }
        let base = bases[schedule.homes[START as usize].0 as usize];
        let [roundings, visits] = [0, 1].map(|kind| base[kind] + slopes[kind] * graph.lanes(START) as f64);
        Chain { roundings, visits }
    }

    /// Where visits are iterated, each *round* of steps costs at most `round` roundings and ends the visit with a
    /// chance of 15/16 or more. Then n >= 2 * visits rounds are exceeded with a chance under 2^n * 16^(-n/2) = 2^-n,
    /// and with the spare rounds those plays weigh less than one unit.
    pub(super) fn relative_error(&self, round: usize) -> Result<f64, Refusal> {
        let roundings = self.roundings + round as f64 * (2.0 * self.visits + SPARE_ROUNDS) + 8.0;
        // The margin covers the terms of higher order, and this sum's own rounding.
        let error = 1.001 * roundings * UNIT;
        if error <= WIDEST { Ok(error) } else { decline("the bounds on its rounding would be too wide") }
    }
}
