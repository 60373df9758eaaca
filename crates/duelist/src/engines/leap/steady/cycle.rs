//! The cycle with the least cost for its progress.
//!
//! Given a rate, a cycle that beats it is a negative cycle, and gives the next rate (Dinkelbach's method).

use std::collections::VecDeque;

use super::graph::{Edge, Graph, Node};
use crate::base::budget::{Budget, Stop};
use crate::base::integer::Int;
use crate::base::paths::{Paths, shortest};
use crate::engines::leap::NoProof;
use crate::engines::reasons::Objection;

/// The cost and the progress of one round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Rate {
    pub(super) cost: i128,
    pub(super) progress: i128,
}

pub(super) enum Pace {
    Steady(Cycles),
    /// No cycle makes progress. With the most progress that each node can be reached with.
    Limited(Vec<Int>),
}

pub(super) struct Cycles {
    pub(super) rate: Rate,
    /// At least one, and each has exactly that cost and that progress.
    pub(super) cycles: Vec<Vec<Edge>>,
    /// The least weight of a way to each node.
    pub(super) potentials: Vec<Int>,
}

enum Distances {
    Least(Vec<Int>),
    NegativeCycle(Vec<Edge>),
}

impl Rate {
    fn of(cycle: &[Edge]) -> Rate {
        let sum = |part: fn(&Edge) -> i64| cycle.iter().map(|edge| i128::from(part(edge))).sum();
        Rate { cost: sum(|edge| edge.cost), progress: sum(|edge| edge.progress) }
    }

    /// What is spent over this rate, times the progress of a round.
    pub(super) fn weight(self, cost: i128, progress: i128) -> Int {
        Int::from(self.progress) * Int::from(cost) - Int::from(self.cost) * Int::from(progress)
    }

    fn weight_of(self, edge: &Edge) -> Int {
        self.weight(edge.cost.into(), edge.progress.into())
    }
}

impl Cycles {
    /// Never negative, and zero all along a best cycle.
    pub(super) fn slack(&self, edge: &Edge) -> Int {
        self.rate.weight_of(edge) + &self.potentials[edge.from] - &self.potentials[edge.to]
    }

    /// Takes a short cycle from each component of the edges without slack, and keeps those with the least progress.
    /// A play may have to pass one component rather than another, as when it keeps or spends a charge.
    fn spread(mut self, graph: &Graph, budget: &Budget) -> Result<Cycles, Stop> {
        let edges = graph.edges.iter().filter(|edge| self.slack(edge).is_zero());
        let tight = Graph::new(graph.nodes, edges.cloned().collect(), Vec::new());
        let components = tight.components(budget)?;
        let (mut is_done, mut arrivals) = (vec![false; graph.nodes], vec![None; graph.nodes]);
        for first in tight.edges.iter().filter(|it| it.progress > 0 && components[it.from] == components[it.to]) {
            if std::mem::replace(&mut is_done[components[first.from] as usize], true) {
                continue;
            }
            let mut open = VecDeque::from([first]);
            while let Some(edge) = open.pop_front() {
                if components[edge.to] == components[first.to] && arrivals[edge.to].is_none() {
                    arrivals[edge.to] = Some(edge);
                    open.extend(&tight.edges[tight.leaving(edge.to)]);
                }
            }
            self.cycles.push(way_back(first.from, first, |node| arrivals[node]));
        }
        let rates = self.cycles.iter().map(|cycle| Rate::of(cycle)).filter(|rate| rate.progress > 0);
        let rate = rates.min_by_key(|rate| rate.progress).unwrap_or(self.rate);
        self.cycles.retain(|cycle| Rate::of(cycle) == rate);
        // The rate is the same ratio, so every weight scales by one factor.
        let (new, old) = (Int::from(rate.progress), Int::from(self.rate.progress));
        let potentials = self.potentials.iter().map(|potential| (potential * &new).div_floor(&old)).collect();
        Ok(Cycles { rate, cycles: self.cycles, potentials })
    }
}

/// The cycle that starts with `first`, and reaches `last` by the edges that arrive at each node.
fn way_back<'g>(last: Node, first: &Edge, arrival: impl Fn(Node) -> Option<&'g Edge>) -> Vec<Edge> {
    let (mut cycle, mut node) = (Vec::new(), last);
    while node != first.to {
        let edge = arrival(node).expect("the node was reached from the cycle's first edge");
        cycle.push(edge.clone());
        node = edge.from;
    }
    cycle.push(first.clone());
    cycle.reverse();
    cycle
}

/// Every edge must be reachable from the start.
pub(super) fn best(graph: &Graph, budget: &Budget) -> Result<Pace, NoProof> {
    // Any cycle with progress beats this rate.
    let (mut rate, mut best) = (Rate { cost: 1, progress: 0 }, None);
    loop {
        match (distances(graph, rate, budget)?, best) {
            (Distances::Least(least), None) => return Ok(Pace::Limited(least.into_iter().map(|it| -it).collect())),
            (Distances::Least(potentials), Some(cycle)) => {
                return Ok(Pace::Steady(Cycles { rate, cycles: vec![cycle], potentials }.spread(graph, budget)?));
            }
            (Distances::NegativeCycle(cycle), _) => (rate, best) = (Rate::of(&cycle), Some(cycle)),
        }
        if rate.progress <= 0 {
            return Err(NoProof::Declined(Objection::GainsWithoutProgress));
        }
    }
}

fn distances(graph: &Graph, rate: Rate, budget: &Budget) -> Result<Distances, Stop> {
    let follow = |edge: usize| (graph.edges[edge].to, rate.weight_of(&graph.edges[edge]));
    Ok(match shortest(graph.nodes, |node| graph.leaving(node), follow, budget)? {
        Paths::Shortest(tree) => Distances::Least(tree.distances.into_iter().map(Option::unwrap_or_default).collect()),
        Paths::NegativeCycle(edges) => {
            Distances::NegativeCycle(edges.iter().map(|&it| graph.edges[it].clone()).collect())
        }
    })
}
