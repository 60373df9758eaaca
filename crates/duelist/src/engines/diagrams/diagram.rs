//! A decision diagram: a layered graph whose paths are the plays that some of the variables allow.
//!
//! Every diagram of a fight has one layer for each step of the unrolled turns, one node before the first and one after
//! the last. A layer's labels are the same in all of them, and a diagram sorts those that it treats alike into *classes*.

use std::ops::Range;

use crate::base::budget::{Budget, Stop};
use crate::states::interner::{AnyLength, Interner};

/// The weight of what has no path. It stays far below all true weights when one of them is added.
pub(super) const NEVER: i64 = -(1 << 62);

/// In place of a node that was removed.
const GONE: u32 = u32::MAX;

/// A number for each class of each layer, or for each node between the layers.
pub(super) type Weights = Vec<Vec<i64>>;

#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub(super) from: u32,
    pub(super) class: u32,
    pub(super) to: u32,
}

/// A node has at most one edge of each class.
#[derive(Clone, Default)]
pub(super) struct Layer {
    /// For each label.
    pub(super) class_of: Vec<u32>,
    pub(super) classes: usize,
    /// In the order of `from`.
    pub(super) edges: Vec<Edge>,
    /// Where the edges of each node end.
    ends: Vec<u32>,
}

#[derive(Clone, Default)]
pub(super) struct Diagram {
    pub(super) layers: Vec<Layer>,
}

impl Layer {
    pub(super) fn new(class_of: Vec<u32>, classes: usize, nodes: usize, mut edges: Vec<Edge>) -> Layer {
        edges.sort_by_key(|edge| edge.from);
        edges.shrink_to_fit();
        let mut end = 0;
        let ends = (0..nodes as u32).map(|node| {
            end += edges[end..].iter().take_while(|edge| edge.from == node).count();
            end as u32
        });
        Layer { class_of, classes, ends: ends.collect(), edges }
    }

    pub(super) fn nodes(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub(super) fn edges_from(&self, node: u32) -> &[Edge] {
        &self.edges[self.span(node as usize)]
    }

    /// Where the label leads, if the node allows it.
    #[inline]
    pub(super) fn follow(&self, node: u32, label: u32) -> Option<u32> {
        let class = self.class_of[label as usize];
        self.edges_from(node).iter().find(|edge| edge.class == class).map(|edge| edge.to)
    }

    /// From the heaviest path to each node before the layer, that to each of the `nodes` after it.
    pub(super) fn carry(&self, before: &[i64], weights: &[i64], nodes: usize) -> Vec<i64> {
        let mut after = vec![NEVER; nodes];
        for edge in
            self.edges.iter().filter(|edge| before[edge.from as usize].min(weights[edge.class as usize]) > NEVER)
        {
            let to = &mut after[edge.to as usize];
            *to = (before[edge.from as usize] + weights[edge.class as usize]).max(*to);
        }
        after
    }

    #[inline]
    fn span(&self, node: usize) -> Range<usize> {
        node.checked_sub(1).map_or(0, |before| self.ends[before] as usize)..self.ends[node] as usize
    }
}

impl Diagram {
    /// How many nodes come before this layer, which may be one past the last.
    pub(super) fn nodes(&self, layer: usize) -> usize {
        self.layers.get(layer).map_or(1, Layer::nodes)
    }

    pub(super) fn size(&self) -> usize {
        self.layers.iter().map(|layer| layer.edges.len()).sum()
    }

    /// Whether it remembers nothing.
    pub(super) fn is_line(&self) -> bool {
        self.layers.iter().all(|layer| layer.nodes() == 1)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.nodes(0) == 0
    }

    /// Removes every edge that no path of weight `least` or more takes, and then merges the nodes that have the same
    /// paths ahead. A class of weight [`NEVER`] goes too. Returns what became of each node. A stop leaves it spoilt.
    pub(super) fn prune(&mut self, weights: &Weights, least: i64, budget: &Budget) -> Result<Vec<Vec<u32>>, Stop> {
        let mut behind: Weights = vec![(0..self.nodes(0)).map(|node| if node == 0 { 0 } else { NEVER }).collect()];
        for (at, layer) in self.layers.iter().enumerate() {
            budget.check()?;
            behind.push(layer.carry(&behind[at], &weights[at], self.nodes(at + 1)));
        }
        let (mut fates, mut ahead) = (vec![vec![0]], vec![0]);
        let (mut kept, mut signature) = (Vec::new(), Vec::new());
        for (at, layer) in self.layers.iter_mut().enumerate().rev() {
            budget.check()?;
            let later = &fates[fates.len() - 1];
            let is_left = |edge: &&Edge| later[edge.to as usize] != GONE && weights[at][edge.class as usize] > NEVER;
            let (mut fate, mut heaviest) = (vec![GONE; layer.nodes()], vec![NEVER; layer.nodes()]);
            let (mut signatures, mut edges) = (Interner::<u64, AnyLength>::default(), Vec::new());
            for node in (0..layer.nodes()).filter(|&node| behind[at][node] > NEVER) {
                kept.clear();
                for edge in layer.edges_from(node as u32).iter().filter(is_left) {
                    let weight = weights[at][edge.class as usize] + ahead[edge.to as usize];
                    if behind[at][node] + weight >= least {
                        heaviest[node] = heaviest[node].max(weight);
                        kept.push((edge.class, later[edge.to as usize]));
                    }
                }
                if kept.is_empty() {
                    continue;
                }
                kept.sort_unstable();
                signature.clear();
                signature.extend(kept.iter().map(|&(class, to)| u64::from(class) << 32 | u64::from(to)));
                let (from, is_new) = signatures.intern(&signature);
                fate[node] = from;
                edges.extend(kept.iter().filter(|_| is_new).map(|&(class, to)| Edge { from, class, to }));
            }
            *layer = Layer::new(std::mem::take(&mut layer.class_of), layer.classes, signatures.len(), edges);
            ahead = heaviest;
            fates.push(fate);
        }
        fates.reverse();
        Ok(fates)
    }
}
