//! Prices for the relaxed fight's variables, and the bound that they give.

use microlp::{ComparisonOp, OptimizationDirection, Problem};

use super::graph::{Edge, Graph};
use crate::base::budget::Budget;
use crate::base::integer::Int;
use crate::base::paths::{Paths, firsts, shortest};
use crate::model::code::Slot;

/// A price may be this many times the greatest cost for the greatest change. That keeps the program bounded.
const DEAREST: f64 = 1e4;

const MOST_CUTS: usize = 400;

/// While prices are sought, lengths are whole multiples of this, and a few of them too long.
const GRAIN: f64 = 1.0 / (1u64 << 44) as f64;

/// Rounding can make a loop that breaks even look like a gain. Prices a little lower or higher cure that.
const NUDGES: [f64; 7] = [0.0, -1e-13, 1e-13, -1e-9, 1e-9, -1e-5, 1e-5];

/// A node's distance plus the weighted variables: no action lowers it, and no ending scores less. All are multiplied
/// by `2^shift`.
#[derive(PartialEq)]
pub(super) struct Potential {
    /// Each with whether it has a price beyond its own part in the score.
    weights: Vec<(Slot, i128, bool)>,
    /// `None` where no ending can be reached.
    distances: Vec<Option<i128>>,
    shift: u32,
}

impl Potential {
    /// The one with the best bound at the start, among those that put no price on `free`.
    pub(super) fn best(graph: &Graph, start: &[i128], free: Option<Slot>, budget: &Budget) -> Option<Potential> {
        let prices = best_prices(graph, start, free, budget).unwrap_or_else(|| vec![0.0; graph.priced.len()]);
        let factors = graph.priced.iter().map(|(_, factor)| factor.to_f64());
        let largest = factors.chain(prices.iter().copied()).fold(1.0, |largest: f64, it| largest.max(it.abs()));
        let shift = 56u32.saturating_sub(largest.log2() as u32);
        NUDGES.iter().find_map(|nudge| {
            let whole = prices.iter().map(|price| (price * (1.0 + nudge) * 2f64.powi(shift as i32)).round() as i128);
            Potential::exactly(graph, &whole.collect::<Vec<_>>(), shift)
        })
    }

    pub(super) fn priced(&self) -> Vec<Slot> {
        self.weights.iter().filter(|weight| weight.2).map(|weight| weight.0).collect()
    }

    pub(super) fn at(&self, node: usize, value: impl Fn(Slot) -> Option<i128>) -> Option<i128> {
        let Some(mut sum) = self.distances[node] else { return Some(i128::MAX) };
        for &(slot, weight, _) in &self.weights {
            sum = sum.checked_add(weight.checked_mul(value(slot)?)?)?;
        }
        Some(sum.checked_add((1 << self.shift) - 1)? >> self.shift)
    }

    /// `None` if a loop gains at these prices.
    fn exactly(graph: &Graph, prices: &[i128], shift: u32) -> Option<Potential> {
        let length = |edge: &Edge| {
            let mut sum = &edge.cost * Int::from(1i128 << shift);
            for (change, &price) in edge.changes.iter().zip(prices) {
                sum += change.scaled(&price.into()).low?;
            }
            sum.to_i128()
        };
        let lengths: Vec<_> = graph.edges.iter().map(length).collect::<Option<_>>()?;
        let mut distances = vec![None; graph.node_of.len()];
        for _ in 0..=distances.len() + 1 {
            let mut is_settled = true;
            for (edge, length) in graph.edges.iter().zip(&lengths).rev() {
                let Some(rest) = edge.to.map_or(Some(0), |to| distances[to]) else { continue };
                let distance = length.checked_add(rest)?;
                if distances[edge.from].is_none_or(|known| distance < known) {
                    (distances[edge.from], is_settled) = (Some(distance), false);
                }
            }
            if is_settled {
                let weight = |((slot, factor), &price): (&(Slot, Int), &i128)| {
                    Some((*slot, factor.to_i128()?.checked_mul(1 << shift)?.checked_add(price)?, price != 0))
                };
                let mut weights: Vec<_> = graph.priced.iter().zip(prices).map(weight).collect::<Option<_>>()?;
                weights.retain(|weight| weight.1 != 0);
                return Some(Potential { weights, distances, shift });
            }
        }
        None
    }
}

/// The positive or the negative part of one price: each meets another end of a change's range.
struct Column {
    position: usize,
    /// The price of one unit of the column, which is scaled to keep the program's numbers near 1.
    scale: f64,
    at_start: f64,
    ends: Vec<f64>,
}

/// Kelley's cutting planes: the program has the prices alone, and gains a row for each path or loop that they miss.
fn best_prices(graph: &Graph, start: &[i128], free: Option<Slot>, budget: &Budget) -> Option<Vec<f64>> {
    // Paths run back from the ending, which is node 0 here.
    let (mut edges, target) = (ending_edges(graph), |edge: &Edge| edge.to.map_or(0, |to| to + 1));
    edges.iter().find(|edge| edge.from == 0)?;
    edges.sort_by_key(|edge| target(edge));
    let nodes = graph.node_of.len() + 1;
    let first = firsts(nodes, edges.iter().map(|edge| target(edge)));
    let worst_way = |lengths: &[Int]| {
        let follow = |edge: usize| (edges[edge].from + 1, lengths[edge].clone());
        Some(match shortest(nodes, |node| first[node]..first[node + 1], follow, budget).ok()? {
            Paths::Shortest(tree) => (tree.way_back(1, 0), true),
            Paths::NegativeCycle(cycle) => (cycle, false),
        })
    };
    let size = |end: &Int| end.to_f64().abs();
    let cost_unit = edges.iter().map(|edge| size(&edge.cost)).fold(1.0, f64::max);
    let mut parts = Vec::new();
    for (position, (slot, _)) in graph.priced.iter().enumerate().filter(|(_, it)| Some(it.0) != free) {
        for sign in [1, -1] {
            let ends = edges.iter().map(|edge| edge.changes[position].scaled(&Int::Small(sign)).low);
            let Some(ends) = ends.collect::<Option<Vec<_>>>() else { continue };
            let moves = ends.iter().zip(&edges).filter(|(_, edge)| edge.to.is_some());
            let unit = moves.map(|(end, _)| size(end)).fold(1.0, f64::max);
            let (ends, scale) = (ends.iter().map(|end| end.to_f64() / unit).collect(), sign as f64 / unit);
            parts.push(Column { position, scale, at_start: start[*slot] as f64 * scale, ends });
        }
    }
    let scale = parts.iter().map(|part| part.at_start.abs() / 1e6).fold(1.0, f64::max);
    let mut problem = Problem::new(OptimizationDirection::Maximize);
    let distance = problem.add_var(1.0 / scale, (f64::NEG_INFINITY, f64::INFINITY));
    // A slight charge keeps a price at zero where it makes no difference.
    let variables: Vec<_> =
        parts.iter().map(|part| problem.add_var(part.at_start / scale - 1e-6, (0.0, DEAREST))).collect();
    let costs: Vec<_> = edges.iter().map(|edge| edge.cost.to_f64() / cost_unit).collect();
    let (mut way, mut rows) = (worst_way(&vec![Int::ONE; edges.len()])?, Vec::new());
    let values: Vec<f64> = loop {
        let sum = |each: &[f64]| way.0.iter().map(|&edge| each[edge]).sum::<f64>();
        let prices = variables.iter().zip(&parts).map(|(&variable, part)| (variable, -sum(&part.ends)));
        let row: Vec<_> = way.1.then_some((distance, 1.0)).into_iter().chain(prices.filter(|it| it.1 != 0.0)).collect();
        problem.add_constraint(&row, ComparisonOp::Le, sum(&costs));
        way.0.sort_unstable();
        rows.push(way);
        let solution = problem.solve().ok()?.into_solution().ok()?;
        let values: Vec<_> = variables.iter().map(|&variable| solution.var_value(variable)).collect();
        let length =
            |edge: usize| costs[edge] + parts.iter().zip(&values).map(|(part, it)| part.ends[edge] * it).sum::<f64>();
        let lengths: Vec<_> = (0..edges.len()).map(|edge| Int::from((length(edge) / GRAIN) as i128) + 16).collect();
        way = worst_way(&lengths)?;
        way.0.sort_unstable();
        let is_met =
            way.1 && way.0.iter().map(|&edge| length(edge)).sum::<f64>() >= solution.var_value(distance) - 1e-9;
        if is_met || rows.contains(&way) || rows.len() == MOST_CUTS {
            break values;
        }
    };
    let mut prices = vec![0.0; graph.priced.len()];
    for (value, part) in values.into_iter().zip(&parts) {
        prices[part.position] += if value > 1e-12 { value * part.scale * cost_unit } else { 0.0 };
    }
    Some(prices)
}

/// The edges after which an ending can still be reached.
fn ending_edges(graph: &Graph) -> Vec<&Edge> {
    let mut can_end = vec![false; graph.node_of.len()];
    let leads_on = |edge: &Edge, can_end: &[bool]| edge.to.is_none_or(|to| can_end[to]);
    while let Some(edge) = graph.edges.iter().find(|edge| !can_end[edge.from] && leads_on(edge, &can_end)) {
        can_end[edge.from] = true;
    }
    graph.edges.iter().filter(|edge| leads_on(edge, &can_end)).collect()
}
