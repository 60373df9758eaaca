//! Shortest paths from node 0, or a negative cycle.
//!
//! Bellman and Ford's search drops a node's subtree whenever the node improves (Tarjan), so it meets a cycle as soon
//! as one forms.

use std::collections::VecDeque;

use crate::base::budget::{Budget, Stop};
use crate::base::integer::Int;

pub(crate) enum Paths {
    Shortest(Tree),
    /// Its edges, in order.
    NegativeCycle(Vec<usize>),
}

pub(crate) struct Tree {
    /// `None` where no path leads.
    pub(crate) distances: Vec<Option<Int>>,
    /// The node before, and the edge from it.
    arrivals: Vec<(usize, usize)>,
}

impl Tree {
    /// The edges between a node and one of its ancestors, the last first.
    pub(crate) fn way_back(&self, mut node: usize, ancestor: usize) -> Vec<usize> {
        let mut edges = Vec::new();
        while node != ancestor {
            edges.push(self.arrivals[node].1);
            node = self.arrivals[node].0;
        }
        edges
    }
}

/// `leaving` numbers a node's edges, and `follow` gives an edge's target and weight.
pub(crate) fn shortest<I: Iterator<Item = usize>>(
    nodes: usize,
    leaving: impl Fn(usize) -> I,
    follow: impl Fn(usize) -> (usize, Int),
    budget: &Budget,
) -> Result<Paths, Stop> {
    let mut tree = Tree { distances: vec![None; nodes], arrivals: vec![(0, 0); nodes] };
    // The tree as a ring in preorder. A node outside it has depth 0.
    let (mut next, mut previous, mut depths) = (vec![0; nodes], vec![0; nodes], vec![0usize; nodes]);
    let (mut open, mut is_open) = (VecDeque::from([0]), vec![false; nodes]);
    (tree.distances[0], depths[0]) = (Some(Int::ZERO), 1);
    let mut visits = 0u64;
    while let Some(from) = open.pop_front() {
        is_open[from] = false;
        let Some(here) = tree.distances[from].clone().filter(|_| depths[from] > 0) else { continue };
        for edge in leaving(from) {
            if visits.is_multiple_of(4096) {
                budget.check()?;
            }
            visits += 1;
            let (to, weight) = follow(edge);
            let distance = &here + weight;
            if tree.distances[to].as_ref().is_some_and(|least| *least <= distance) {
                continue;
            }
            if depths[to] > 0 {
                let (depth, mut node) = (depths[to], to);
                while node == to || depths[node] > depth {
                    if node == from {
                        let rest = tree.way_back(from, to).into_iter().rev();
                        return Ok(Paths::NegativeCycle([edge].into_iter().chain(rest).collect()));
                    }
                    (depths[node], node) = (0, next[node]);
                }
                (next[previous[to]], previous[node]) = (node, previous[to]);
            }
            (tree.distances[to], tree.arrivals[to], depths[to]) = (Some(distance), (from, edge), depths[from] + 1);
            let after = next[from];
            (next[from], previous[to], next[to], previous[after]) = (to, from, after, to);
            if !std::mem::replace(&mut is_open[to], true) {
                open.push_back(to);
            }
        }
    }
    Ok(Paths::Shortest(tree))
}

/// Where each node's items begin, once they are sorted by node.
pub(crate) fn firsts(nodes: usize, owners: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut firsts = vec![0; nodes + 1];
    owners.for_each(|node| firsts[node + 1] += 1);
    (0..nodes).for_each(|node| firsts[node + 1] += firsts[node]);
    firsts
}
