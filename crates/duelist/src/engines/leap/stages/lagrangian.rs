//! A price for each counter in each stage, and the lower bound that they give: a Lagrangian relaxation.
//!
//! A node's distance plus the priced counters is a potential: no move lowers it by more than its cost. Any prices
//! without a negative cycle give one. Cutting planes (Kelley's method) find those with the best bound at the start.

use rustc_hash::FxHashSet;

use super::graph::{END, Graph, Kind, START};
use super::simplex::{Cut, Simplex, Solution};
use crate::base::budget::Budget;
use crate::base::integer::Int;
use crate::base::interval::FAR;
use crate::base::paths::{Paths, shortest};
use crate::engines::leap::NoProof;
use crate::engines::leap::probe::Update;
use crate::engines::reasons::Objection;

const MOST_CUTS: usize = 2000;
const MOST_PRICES: usize = 150;

/// A price may be this many times the greatest cost of a move.
const DEAREST: i64 = 1 << 40;

/// All numbers are multiplied by `denominator`.
pub(super) struct Prices {
    pub(super) denominator: Int,
    /// No qualifying play scores less.
    pub(super) bound: Int,
    /// For each stage and counter.
    pub(super) prices: Vec<Vec<Int>>,
    /// For each node. `None` where no end can be reached.
    pub(super) distances: Vec<Option<Int>>,
    /// For each kind of edge.
    pub(super) weights: Vec<Weight>,
    /// The edges of each cycle that holds a price in place.
    pub(super) cycles: Vec<Vec<usize>>,
}

/// A move's cost and what it does to the priced counters: `least + slopes * (counters - corner)`.
pub(super) struct Weight {
    pub(super) least: Int,
    pub(super) slopes: Vec<Int>,
    pub(super) corner: Vec<i128>,
}

struct Pricing<'a> {
    graph: &'a Graph,
    /// For each stage and counter, the number of its price. A counter with one value needs none.
    numbers: Vec<Vec<Option<usize>>>,
    width: usize,
    /// Without costs, a positive bound shows that no play qualifies.
    has_costs: bool,
    budget: &'a Budget,
}

/// `None` if no play qualifies.
pub(super) fn best(graph: &Graph, budget: &Budget) -> Result<Option<Prices>, NoProof> {
    let mut width = 0;
    let mut number = |is_priced: bool| {
        width += usize::from(is_priced);
        is_priced.then(|| width - 1)
    };
    let stages = graph.stages.iter();
    let numbers = stages.map(|zones| zones.iter().map(|it| number(it.range.low < it.range.high)).collect()).collect();
    if width > MOST_PRICES {
        return Err(NoProof::Declined(Objection::TooManyStates));
    }
    let pricing = Pricing { graph, numbers, width, has_costs: true, budget };
    let Some((prices, is_capped)) = pricing.optimum()? else { return Ok(None) };
    let pricing = Pricing { has_costs: false, ..pricing };
    let is_hopeless = is_capped && pricing.optimum()?.is_none_or(|(free, _)| free.bound.is_positive());
    Ok((!is_hopeless).then_some(prices))
}

impl Prices {
    /// What the edge wastes at the best corner of its guard. It is never negative, and `None` for a dead end.
    pub(super) fn slack(&self, graph: &Graph, edge: usize) -> Option<Int> {
        let edge = &graph.edges[edge];
        Some(&self.weights[edge.kind].least + self.distances[edge.to].as_ref()? - self.distances[edge.from].as_ref()?)
    }
}

impl Pricing<'_> {
    /// With whether the cap on prices holds the bound down.
    fn optimum(&self) -> Result<Option<(Prices, bool)>, NoProof> {
        let graph = self.graph;
        let unpriced = Solution { value: Int::ZERO, prices: vec![Int::ZERO; self.width], denominator: Int::ONE };
        let Paths::Shortest(tree) = self.paths(|_| Int::ONE)? else { unreachable!("every weight is positive") };
        if tree.distances[START].is_none() {
            return Ok(None);
        }
        let costs = graph.kinds.iter().filter(|kind| kind.to.is_some()).map(|kind| kind.label.cost.abs());
        let dearest = Int::from(costs.fold(1, i128::max)) * DEAREST;
        let mut simplex = Simplex::new(self.cut(&tree.way_back(START, END), true, &self.weights(&unpriced)), &dearest);
        simplex.cuts.extend(self.rays());
        let mut cycles = Vec::new();
        while simplex.cuts.len() < MOST_CUTS {
            let solution = simplex.solve(self.budget)?.ok_or(NoProof::Declined(Objection::GainsWithoutProgress))?;
            let weights = self.weights(&solution);
            let tree = match self.paths(|kind| weights[kind].least.clone())? {
                Paths::Shortest(tree) => tree,
                Paths::NegativeCycle(mut edges) => {
                    edges.reverse();
                    simplex.cuts.push(self.cut(&edges, false, &weights));
                    cycles.push((simplex.cuts.len() - 1, edges));
                    continue;
                }
            };
            let play = self.cut(&tree.way_back(START, END), true, &weights);
            let margin = play.margin(&solution);
            if margin.is_negative() {
                simplex.cuts.push(play);
                continue;
            }
            let prices = (0..graph.stages.len()).map(|stage| self.prices_in(stage, &solution)).collect();
            cycles.retain(|cycle| simplex.basis.contains(&Some(cycle.0)));
            let cycles = cycles.into_iter().map(|cycle| cycle.1).collect();
            let (bound, denominator) = (solution.value + margin, solution.denominator);
            let prices = Prices { denominator, bound, prices, distances: tree.distances, weights, cycles };
            return Ok(Some((prices, simplex.is_capped())));
        }
        Err(NoProof::Declined(Objection::TooManyStates))
    }

    /// Back from the end.
    fn paths(&self, weight: impl Fn(usize) -> Int) -> Result<Paths, NoProof> {
        let Graph { edges, arrivals, first_arrivals, .. } = self.graph;
        let follow = |edge: usize| (edges[edge].from, weight(edges[edge].kind));
        let leaving = |node: usize| arrivals[first_arrivals[node]..first_arrivals[node + 1]].iter().copied();
        Ok(shortest(self.graph.nodes(), leaving, follow, self.budget)?)
    }

    fn prices_in(&self, stage: usize, solution: &Solution) -> Vec<Int> {
        self.numbers[stage].iter().map(|number| number.map_or(Int::ZERO, |it| solution.prices[it].clone())).collect()
    }

    fn weights(&self, solution: &Solution) -> Vec<Weight> {
        let prices: Vec<_> = (0..self.numbers.len()).map(|stage| self.prices_in(stage, solution)).collect();
        let weigh = |kind: &Kind| {
            let least = Int::from(if self.has_costs { kind.label.cost } else { 0 }) * &solution.denominator;
            let mut weight = Weight { least, slopes: Vec::new(), corner: Vec::new() };
            for (counter, guard) in kind.label.guard.iter().enumerate() {
                let mut slope = -&prices[kind.from][counter];
                if let Some(to) = kind.to {
                    let (later, update) = (&prices[to][counter], kind.label.updates[counter]);
                    weight.least += later * Int::from(update.of(0));
                    if let Update::Shift(_) = update {
                        slope += later.clone();
                    }
                }
                // The rays see to it that a slope never points to a missing end.
                let corner = match slope.cmp(&Int::ZERO) {
                    std::cmp::Ordering::Greater => guard.low,
                    std::cmp::Ordering::Less => guard.high,
                    std::cmp::Ordering::Equal => 0.clamp(guard.low, guard.high),
                };
                weight.least += &slope * Int::from(corner);
                weight.slopes.push(slope);
                weight.corner.push(corner);
            }
            weight
        };
        self.graph.kinds.iter().map(weigh).collect()
    }

    /// The weight of these edges at their present corners, as a function of the prices.
    fn cut(&self, edges: &[usize], is_play: bool, weights: &[Weight]) -> Cut {
        let mut cut = Cut { is_play, cost: Int::ZERO, factors: vec![Int::ZERO; self.width] };
        for (counter, &value) in self.graph.origin.iter().enumerate().filter(|_| is_play) {
            self.add(&mut cut, 0, counter, value);
        }
        for &edge in edges {
            let kind = self.graph.kind(edge);
            cut.cost += Int::from(if self.has_costs { kind.label.cost } else { 0 });
            for (counter, &value) in weights[self.graph.edges[edge].kind].corner.iter().enumerate() {
                self.add(&mut cut, kind.from, counter, -value);
                if let Some(to) = kind.to {
                    self.add(&mut cut, to, counter, kind.label.updates[counter].of(value));
                }
            }
        }
        cut
    }

    /// Where a guard has no end, going further that way must not lower the weight.
    fn rays(&self) -> Vec<Cut> {
        let (mut rays, mut seen) = (Vec::new(), FxHashSet::default());
        for kind in &self.graph.kinds {
            for (counter, guard) in kind.label.guard.iter().enumerate() {
                let to = kind.to.filter(|_| matches!(kind.label.updates[counter], Update::Shift(_)));
                for (sign, end) in [(-1, guard.low), (1, guard.high)] {
                    if end == sign * FAR && to != Some(kind.from) && seen.insert((kind.from, to, counter, sign)) {
                        let mut ray = Cut { factors: vec![Int::ZERO; self.width], ..Cut::default() };
                        self.add(&mut ray, kind.from, counter, -sign);
                        to.into_iter().for_each(|to| self.add(&mut ray, to, counter, sign));
                        rays.push(ray);
                    }
                }
            }
        }
        rays
    }

    fn add(&self, cut: &mut Cut, stage: usize, counter: usize, amount: i128) {
        if let Some(number) = self.numbers[stage][counter] {
            cut.factors[number] += Int::from(amount);
        }
    }
}
