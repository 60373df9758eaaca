//! The rotation as a graph: its states are the nodes, and the counter's distance from its start is the *progress*.
//!
//! A play's score is the sum of its edges' costs and its exit's cost. Less is better.

use std::ops::Range;

use crate::base::budget::Stop;

pub(super) type Node = usize;

/// The node of the first choice.
pub(super) const START: Node = 0;

/// Stands for no limit. It is past every value that a variable holds.
pub(super) const FAR: i128 = i128::MAX / 4;

/// Why some work gave no result.
#[derive(Debug)]
pub(super) enum NoProof {
    Stopped(Stop),
    /// With the reason, as a clause.
    Declined(String),
}

/// Both ends are included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Stretch {
    pub(super) low: i128,
    pub(super) high: i128,
}

/// A move that goes on with the fight, if the progress before it is within `stretch`.
#[derive(Clone, Debug)]
pub(super) struct Edge {
    pub(super) from: Node,
    pub(super) to: Node,
    pub(super) action: usize,
    pub(super) progress: i64,
    pub(super) cost: i64,
    pub(super) stretch: Stretch,
}

/// A qualifying end of the fight, if the progress before it is within `stretch`.
#[derive(Clone, Debug)]
pub(super) struct Exit {
    pub(super) from: Node,
    /// `None` where the fight ends for want of a usable action.
    pub(super) action: Option<usize>,
    pub(super) cost: i128,
    pub(super) stretch: Stretch,
}

pub(super) struct Graph {
    pub(super) nodes: usize,
    pub(super) edges: Vec<Edge>,
    pub(super) exits: Vec<Exit>,
    first_edges: Vec<usize>,
    first_exits: Vec<usize>,
}

impl From<Stop> for NoProof {
    fn from(stop: Stop) -> NoProof {
        NoProof::Stopped(stop)
    }
}

impl Stretch {
    pub(super) const ALL: Stretch = Stretch { low: -FAR, high: FAR };

    pub(super) fn contains(self, value: i128) -> bool {
        (self.low..=self.high).contains(&value)
    }

    pub(super) fn negated(self) -> Stretch {
        Stretch { low: -self.high, high: -self.low }
    }

    /// The same stretch, measured from `origin`. An end without a limit stays so.
    pub(super) fn measured_from(self, origin: i128) -> Stretch {
        let moved = |end: i128| if end.abs() == FAR { end } else { (end - origin).clamp(-FAR, FAR) };
        Stretch { low: moved(self.low), high: moved(self.high) }
    }
}

/// Where each node's items begin, once they are sorted by node.
fn firsts(nodes: usize, owners: impl Iterator<Item = Node>) -> Vec<usize> {
    let mut firsts = vec![0; nodes + 1];
    owners.for_each(|node| firsts[node + 1] += 1);
    (0..nodes).for_each(|node| firsts[node + 1] += firsts[node]);
    firsts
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

    /// For each node, a node that stands for its strongly connected component (Kosaraju's method).
    pub(super) fn components(&self) -> Vec<Node> {
        let (mut is_seen, mut finished, mut path) = (vec![false; self.nodes], Vec::new(), Vec::new());
        for root in 0..self.nodes {
            if !std::mem::replace(&mut is_seen[root], true) {
                path.push((root, self.leaving(root)));
            }
            while let Some((node, edges)) = path.last_mut() {
                match edges.next().map(|edge| self.edges[edge].to) {
                    Some(next) if std::mem::replace(&mut is_seen[next], true) => {}
                    Some(next) => path.push((next, self.leaving(next))),
                    None => {
                        finished.push(*node);
                        path.pop();
                    }
                }
            }
        }
        let (reversed, mut components, mut open) = (self.reversed(), vec![Node::MAX; self.nodes], Vec::new());
        for &root in finished.iter().rev() {
            open.push(root);
            while let Some(node) = open.pop() {
                if components[node] == Node::MAX {
                    components[node] = root;
                    open.extend(reversed.edges[reversed.leaving(node)].iter().map(|edge| edge.to));
                }
            }
        }
        components
    }
}
