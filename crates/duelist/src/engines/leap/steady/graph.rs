//! The rotation as a graph: its states are the nodes, and the counter's distance from its start is the *progress*.
//!
//! A play's score is the sum of its edges' costs and its exit's cost. Less is better.

use std::ops::Range;

use crate::base::budget::{Budget, Stop};
use crate::base::graph::representatives;
use crate::base::interval::WordInterval;
use crate::base::paths::firsts;

pub(super) type Node = usize;

/// The node of the first choice.
pub(super) const START: Node = 0;

/// A move that goes on with the fight, if the progress before it is within `stretch`.
#[derive(Clone, Debug)]
pub(super) struct Edge {
    pub(super) from: Node,
    pub(super) to: Node,
    pub(super) action: usize,
    pub(super) progress: i64,
    pub(super) cost: i64,
    pub(super) stretch: WordInterval,
}

/// A qualifying end of the fight, if the progress before it is within `stretch`.
#[derive(Clone, Debug)]
pub(super) struct Exit {
    pub(super) from: Node,
    /// `None` where the fight ends for want of a usable action.
    pub(super) action: Option<usize>,
    pub(super) cost: i128,
    pub(super) stretch: WordInterval,
}

pub(super) struct Graph {
    pub(super) nodes: usize,
    pub(super) edges: Vec<Edge>,
    pub(super) exits: Vec<Exit>,
    first_edges: Vec<usize>,
    first_exits: Vec<usize>,
}

impl Graph {
    pub(super) fn new(nodes: usize, mut edges: Vec<Edge>, mut exits: Vec<Exit>) -> Graph {
        edges.sort_by_key(|edge| edge.from);
        exits.sort_by_key(|exit| exit.from);
        let first_edges = firsts(nodes, edges.iter().map(|edge| edge.from));
        let first_exits = firsts(nodes, exits.iter().map(|exit| exit.from));
        Graph { nodes, edges, exits, first_edges, first_exits }
    }

    /// Indices into `edges`.
    pub(super) fn leaving(&self, node: Node) -> Range<usize> {
        self.first_edges[node]..self.first_edges[node + 1]
    }

    pub(super) fn exits_of(&self, node: Node) -> &[Exit] {
        &self.exits[self.first_exits[node]..self.first_exits[node + 1]]
    }

    pub(super) fn reversed(&self) -> Graph {
        let edges = self.edges.iter().map(|edge| Edge { from: edge.to, to: edge.from, ..*edge });
        Graph::new(self.nodes, edges.collect(), Vec::new())
    }

    /// What lies on a way from the start through kept nodes to a kept exit. Nodes keep their numbers.
    pub(super) fn trimmed(&self, keeps_node: impl Fn(Node) -> bool, keeps_exit: impl Fn(&Exit) -> bool) -> Graph {
        let is_reached = self.reach(vec![START], &keeps_node);
        let exits: Vec<_> = self.exits.iter().filter(|it| is_reached[it.from] && keeps_exit(it)).cloned().collect();
        let is_useful = self.reversed().reach(exits.iter().map(|exit| exit.from).collect(), |node| is_reached[node]);
        let edges = self.edges.iter().filter(|edge| is_useful[edge.from] && is_useful[edge.to]);
        Graph::new(self.nodes, edges.cloned().collect(), exits)
    }

    fn reach(&self, mut open: Vec<Node>, is_allowed: impl Fn(Node) -> bool) -> Vec<bool> {
        let mut is_reached = vec![false; self.nodes];
        while let Some(node) = open.pop() {
            if is_allowed(node) && !std::mem::replace(&mut is_reached[node], true) {
                open.extend(self.edges[self.leaving(node)].iter().map(|edge| edge.to));
            }
        }
        is_reached
    }

    /// For each node, a node that stands for its strongly connected component.
    pub(super) fn components(&self, budget: &Budget) -> Result<Vec<u32>, Stop> {
        let successors = |node: u32| self.edges[self.leaving(node as Node)].iter().map(|edge| edge.to as u32);
        representatives(self.nodes as u32, successors, budget)
    }
}
