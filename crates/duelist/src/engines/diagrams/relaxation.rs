//! The relaxed fight, in which each table of variables picks its own play and is paid a price for each label.
//!
//! What the prices leave of a label's reward is its *residual*. A real play earns its prices in every table and its
//! residuals, so no play earns more than each table's best path and each step's best residual together. That is so
//! for any prices.

use super::diagram::{Diagram, NEVER, Weights};
use super::unroll::Unrolled;
use crate::base::budget::{Budget, Stop};

/// No price is further from 0, so that no sum over all steps and tables passes 2^61.
pub(super) const DEAREST: i64 = 1 << 40;

pub(super) struct Table {
    /// Its variables, by their positions among those with a diagram.
    pub(super) members: Vec<usize>,
    /// Every node is on a path.
    pub(super) diagram: Diagram,
    pub(super) prices: Weights,
    /// The most that a path from each node earns. Sweeps use it as their own, and [`Relaxation::settle`] restores it.
    pub(super) ahead: Weights,
}

pub(super) struct Relaxation {
    pub(super) tables: Vec<Table>,
    /// For each label of each step.
    pub(super) rewards: Weights,
    /// For each step, the labels that a play worth finding may have.
    pub(super) open: Vec<Vec<u32>>,
}

/// How far each label falls short of the bound, split so that the shortfalls along a play add up.
pub(super) struct Losses {
    /// For each class of each table.
    pub(super) of_tables: Vec<Weights>,
    /// For each open label: that of its residual and those of its classes together.
    pub(super) of_labels: Weights,
}

impl Table {
    pub(super) fn new(members: Vec<usize>, diagram: Diagram, prices: Weights) -> Table {
        let mut table = Table { members, diagram, prices, ahead: Vec::new() };
        table.settle();
        table
    }

    /// What its best path earns.
    pub(super) fn best(&self) -> i64 {
        self.ahead[0][0]
    }

    pub(super) fn settle(&mut self) {
        self.look_ahead(i64::max);
    }

    /// Fills `ahead`, with this way to join two paths.
    pub(super) fn look_ahead(&mut self, join: impl Fn(i64, i64) -> i64 + Copy) {
        let layers = self.diagram.layers.len();
        self.ahead.resize(layers + 1, Vec::new());
        self.ahead[layers] = vec![0];
        (0..layers).rev().for_each(|at| self.step_back(at, join));
    }

    pub(super) fn step_back(&mut self, at: usize, join: impl Fn(i64, i64) -> i64) {
        let (layer, prices) = (&self.diagram.layers[at], &self.prices[at]);
        let [before, after, ..] = &mut self.ahead[at..] else { return };
        before.clear();
        before.resize(layer.nodes(), NEVER);
        for edge in &layer.edges {
            let from = &mut before[edge.from as usize];
            *from = join(*from, prices[edge.class as usize] + after[edge.to as usize]);
        }
    }

    /// A loss for each class, such that no path's losses add up to more than it falls short of the best path.
    fn losses(&self) -> Weights {
        // For each node, the least that a path through it is short by, less the losses counted so far.
        let mut owed = vec![0];
        let layers = self.diagram.layers.iter().enumerate().map(|(at, layer)| {
            let (prices, before, after) = (&self.prices[at], &self.ahead[at], &self.ahead[at + 1]);
            let shortfalls = layer.edges.iter().map(|edge| {
                let (from, class, to) = (edge.from as usize, edge.class as usize, edge.to as usize);
                (class, to, owed[from] + (before[from] - prices[class] - after[to]))
            });
            let (mut losses, mut next) = (vec![-NEVER; layer.classes], vec![-NEVER; after.len()]);
            shortfalls.clone().for_each(|(class, _, short)| losses[class] = losses[class].min(short));
            shortfalls.for_each(|(class, to, short)| next[to] = next[to].min(short - losses[class]));
            owed = next;
            losses
        });
        layers.collect()
    }
}

impl Relaxation {
    /// One table for each variable, none of whose diagrams may be empty.
    pub(super) fn new(unrolled: &Unrolled, rewards: Weights) -> Relaxation {
        let tables = unrolled.variables.iter().enumerate().map(|(member, variable)| {
            let prices = variable.diagram.layers.iter().map(|layer| vec![0; layer.classes]).collect();
            Table::new(vec![member], variable.diagram.clone(), prices)
        });
        let open = rewards.iter().map(|labels| (0..labels.len() as u32).collect()).collect();
        Relaxation { tables: tables.collect(), rewards, open }
    }

    pub(super) fn size(&self) -> usize {
        self.tables.iter().map(|table| table.diagram.size()).sum()
    }

    pub(super) fn settle(&mut self) {
        self.tables.iter_mut().for_each(Table::settle);
    }

    pub(super) fn residual(&self, at: usize, label: u32) -> i64 {
        let price = |table: &Table| table.prices[at][table.diagram.layers[at].class_of[label as usize] as usize];
        self.rewards[at][label as usize] - self.tables.iter().map(price).sum::<i64>()
    }

    /// For each step and the end, the sum of the best residuals from there on.
    pub(super) fn residuals_ahead(&self) -> Vec<i64> {
        let mut ahead = vec![0; self.open.len() + 1];
        for (at, open) in self.open.iter().enumerate().rev() {
            ahead[at] = ahead[at + 1] + open.iter().map(|&label| self.residual(at, label)).max().unwrap_or(0);
        }
        ahead
    }

    /// No play that the tables still have earns more.
    pub(super) fn bound(&self) -> i64 {
        self.residuals_ahead()[0] + self.tables.iter().map(Table::best).sum::<i64>()
    }

    pub(super) fn losses(&self) -> Losses {
        let of_tables: Vec<_> = self.tables.iter().map(Table::losses).collect();
        let ahead = self.residuals_ahead();
        let of_labels = self.open.iter().enumerate().map(|(at, open)| {
            let mut losses = vec![-NEVER; self.rewards[at].len()];
            for &label in open {
                let classes = self.tables.iter().map(|it| it.diagram.layers[at].class_of[label as usize] as usize);
                let parts = of_tables.iter().zip(classes).map(|(losses, class)| losses[at][class]);
                let own = ahead[at] - ahead[at + 1] - self.residual(at, label);
                losses[label as usize] = parts.fold(own, i64::saturating_add);
            }
            losses
        });
        Losses { of_labels: of_labels.collect(), of_tables }
    }

    /// The prices of some tables' common classes, less the least loss that the rest of the relaxation has there.
    pub(super) fn net_prices(&self, losses: &Losses, tables: &[usize], at: usize, class_of: &[u32]) -> Vec<i64> {
        let mut net = vec![NEVER; class_of.iter().max().map_or(0, |&last| last as usize + 1)];
        for &label in &self.open[at] {
            let (mut price, mut loss) = (0, losses.of_labels[at][label as usize]);
            for &table in tables {
                let class = self.tables[table].diagram.layers[at].class_of[label as usize] as usize;
                price += self.tables[table].prices[at][class];
                loss -= losses.of_tables[table][at][class];
            }
            let net = &mut net[class_of[label as usize] as usize];
            *net = (price - loss.min(DEAREST)).max(*net);
        }
        net
    }

    /// Removes labels and edges that no play earning `target` or more can have, and returns whether any play may be
    /// left. If not, or after a stop, the relaxation is spoilt.
    pub(super) fn prune(&mut self, target: i64, budget: &Budget) -> Result<bool, Stop> {
        let (losses, slack) = (self.losses(), self.bound() - target);
        if !self.close_labels(&losses, slack) {
            return Ok(false);
        }
        for index in 0..self.tables.len() {
            let layers = self.tables[index].diagram.layers.iter().enumerate();
            let net = layers.map(|(at, layer)| {
                let mut net = self.net_prices(&losses, &[index], at, &layer.class_of);
                net.resize(layer.classes, NEVER);
                net
            });
            let net = net.collect();
            let table = &mut self.tables[index];
            table.diagram.prune(&net, table.best() - slack, budget)?;
            if table.diagram.is_empty() {
                return Ok(false);
            }
            table.settle();
        }
        Ok(true)
    }

    /// Closes the labels that lose more than the slack. Returns whether each step has one left.
    pub(super) fn close_labels(&mut self, losses: &Losses, slack: i64) -> bool {
        for (open, losses) in self.open.iter_mut().zip(&losses.of_labels) {
            open.retain(|&label| losses[label as usize] <= slack);
        }
        self.open.iter().all(|open| !open.is_empty())
    }
}
