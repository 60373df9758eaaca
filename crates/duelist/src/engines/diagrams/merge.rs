//! Tightens the relaxation by making one table of two, whose variables must then follow the same play.

use std::cmp::Ordering;

use rustc_hash::{FxHashMap, FxHashSet};

use super::diagram::{Diagram, Edge, Layer, NEVER};
use super::relaxation::{DEAREST, Losses, Relaxation, Table};
use crate::base::budget::{Budget, Stop};

/// After so many products that were too large, merging waits for more room.
const MOST_MISSES: usize = 3;

/// Tables that have nothing in common are still merged in the end, the smallest first.
const LEAST_COUPLING: f64 = 0.01;

impl Relaxation {
    /// Merges tables while a product has at most `most_edges`, and keeps only what a play earning `target` may use.
    /// Returns whether any such play may be left. If not, or after a stop, the relaxation is spoilt.
    pub(super) fn merge(
        &mut self,
        target: i64,
        most_edges: usize,
        couplings: &[Vec<f64>],
        budget: &Budget,
    ) -> Result<bool, Stop> {
        let mut too_large = FxHashSet::default();
        while too_large.len() < MOST_MISSES {
            let (losses, slack) = (self.losses(), self.bound() - target);
            if !self.close_labels(&losses, slack) {
                return Ok(false);
            }
            // Merging renumbers the tables, so a pair is remembered by its sizes.
            let sizes: Vec<_> = self.tables.iter().map(|table| table.diagram.size()).collect();
            let is_fit = |pair: [usize; 2]| {
                let sizes = pair.map(|table| sizes[table]);
                sizes[0].max(sizes[1]) < most_edges && !too_large.contains(&sizes)
            };
            let Some(pair) = self.closest_pair(couplings, is_fit) else { break };
            let Some(product) = self.product(pair, &losses, slack, most_edges, budget)? else {
                too_large.insert(pair.map(|table| sizes[table]));
                continue;
            };
            if product.diagram.is_empty() {
                return Ok(false);
            }
            self.tables[pair[0]] = product;
            self.tables.remove(pair[1]);
        }
        Ok(true)
    }

    /// The two tables that are most tightly coupled, for the size that their product may have.
    fn closest_pair(&self, couplings: &[Vec<f64>], is_fit: impl Fn([usize; 2]) -> bool) -> Option<[usize; 2]> {
        let pairs = (0..self.tables.len()).flat_map(|second| (0..second).map(move |first| [first, second]));
        let worth = |pair: [usize; 2]| {
            let [first, second] = pair.map(|table| &self.tables[table]);
            let rows = first.members.iter().map(|&member| &couplings[member]);
            let coupling: f64 = rows.flat_map(|row| second.members.iter().map(|&member| row[member])).sum();
            let layers = first.diagram.layers.iter().zip(&second.diagram.layers);
            let nodes: f64 = layers.map(|(a, b)| a.nodes() as f64 * b.nodes() as f64).sum();
            // Merging a line costs nothing.
            (first.diagram.is_line() || second.diagram.is_line(), (coupling + LEAST_COUPLING) / nodes)
        };
        let pairs = pairs.filter(|&pair| is_fit(pair)).map(|pair| (worth(pair), pair));
        pairs.max_by(|a, b| a.0.partial_cmp(&b.0).unwrap_or(Ordering::Equal)).map(|best| best.1)
    }

    /// `None` if it has too many edges.
    fn product(
        &self,
        pair: [usize; 2],
        losses: &Losses,
        slack: i64,
        most_edges: usize,
        budget: &Budget,
    ) -> Result<Option<Table>, Stop> {
        let [first, second] = pair.map(|table| &self.tables[table]);
        let least = first.best() + second.best() - slack;
        let (mut diagram, mut prices, mut nets) = (Diagram::default(), Vec::new(), Vec::new());
        // The pairs of nodes, each with the best path to it at net prices.
        let (mut nodes, mut size) = (vec![([0, 0], 0)], 0);
        let mut numbers = FxHashMap::default();
        for (at, open) in self.open.iter().enumerate() {
            let layers = [first, second].map(|table| &table.diagram.layers[at]);
            let pairs = Pairs::new(layers, open);
            let net = self.net_prices(losses, &pair, at, &pairs.class_of);
            let (mut next, mut edges) = (Vec::<([u32; 2], i64)>::new(), Vec::new());
            // One that is growing far too fast is given up early.
            let allowed = most_edges.min(most_edges / self.open.len() * (at + 8) * 3 / 2);
            numbers.clear();
            for (from, &(node, behind)) in (0..).zip(&nodes) {
                pairs.edges(layers, node, |class, end| {
                    let behind = behind + net[class as usize];
                    if behind + first.ahead[at + 1][end[0] as usize] + second.ahead[at + 1][end[1] as usize] >= least {
                        let to = *numbers.entry(end).or_insert(next.len() as u32);
                        next.resize(numbers.len(), (end, NEVER));
                        next[to as usize].1 = behind.max(next[to as usize].1);
                        edges.push(Edge { from, class, to });
                    }
                });
                if size + edges.len() > allowed {
                    return Ok(None);
                } else if from % 4096 == 0 {
                    budget.check()?;
                }
            }
            let price = |&[a, b]: &[u32; 2]| first.prices[at][a as usize] + second.prices[at][b as usize];
            prices.push(pairs.parts.iter().map(|parts| price(parts).clamp(-DEAREST, DEAREST)).collect());
            size += edges.len();
            diagram.layers.push(Layer::new(pairs.class_of, pairs.parts.len(), nodes.len(), edges));
            nets.push(net);
            nodes = next;
        }
        diagram.prune(&nets, least, budget)?;
        Ok(Some(Table::new([&first.members[..], &second.members].concat(), diagram, prices)))
    }
}

/// The classes of the product of two layers: the pairs of theirs that some of these labels have.
struct Pairs {
    class_of: Vec<u32>,
    parts: Vec<[u32; 2]>,
    /// For each class of the first, the classes of the second that it goes with, each with the number of the pair.
    partners: Vec<Vec<(u32, u32)>>,
}

impl Pairs {
    fn new([first, second]: [&Layer; 2], labels: &[u32]) -> Pairs {
        let (class_of, partners) = (vec![0; first.class_of.len()], vec![Vec::new(); first.classes]);
        let (mut pairs, mut numbers) = (Pairs { class_of, parts: Vec::new(), partners }, FxHashMap::default());
        for &label in labels {
            let [a, b] = [first, second].map(|layer| layer.class_of[label as usize]);
            pairs.class_of[label as usize] = *numbers.entry([a, b]).or_insert_with(|| {
                pairs.partners[a as usize].push((b, pairs.parts.len() as u32));
                pairs.parts.push([a, b]);
                pairs.parts.len() as u32 - 1
            });
        }
        pairs
    }

    /// Calls `visit` with the class and the end of each edge that leaves a node of the product.
    #[inline]
    fn edges(&self, layers: [&Layer; 2], [a, b]: [u32; 2], mut visit: impl FnMut(u32, [u32; 2])) {
        let others = layers[1].edges_from(b);
        for edge in layers[0].edges_from(a) {
            for &(partner, class) in &self.partners[edge.class as usize] {
                if let Some(other) = others.iter().find(|other| other.class == partner) {
                    visit(class, [edge.to, other.to]);
                }
            }
        }
    }
}
