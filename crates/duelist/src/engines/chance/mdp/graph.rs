//! The nodes, choices and edges of an MDP, in flat lists.

use std::ops::Range;

use dashu_base::BitTest;
use dashu_ratio::RBig;
use rustc_hash::FxHashMap;

use crate::base::budget::Budget;

/// An edge to one of these ends the play: in a way that counts, or not.
pub(crate) const GOOD: u32 = u32::MAX;
pub(crate) const BAD: u32 = u32::MAX - 1;

/// Play starts at node 0. Nodes are numbered as they are closed, and each has at least one choice.
#[derive(Default)]
pub(crate) struct Mdp {
    /// Where the choices of each node end, and the edges of each choice.
    node_ends: Vec<u32>,
    choice_ends: Vec<u32>,
    /// The expected reward of each choice.
    pub(super) rewards: Vec<Constant>,
    edges: Vec<Edge>,
    constants: Vec<RBig>,
    constant_of: FxHashMap<RBig, Constant>,
    /// The memory that the constants' digits take, here and while it is solved.
    digit_bytes: usize,
}

/// An exact number, kept once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Constant(pub(crate) u32);

/// The chances of a choice's edges are positive, and add up to 1.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    pub(crate) to: u32,
    pub(crate) chance: Constant,
}

impl Mdp {
    /// What solving takes beside the MDP itself, without the digits of fractions.
    pub(crate) const BYTES_PER_NODE: usize = 110;
    pub(crate) const BYTES_PER_CHOICE: usize = 12;
    pub(crate) const BYTES_PER_EDGE: usize = 4;

    pub(crate) fn constant(&mut self, value: &RBig) -> Constant {
        self.constant_of.get(value).copied().unwrap_or_else(|| {
            let constant = Constant(self.constants.len() as u32);
            self.digit_bytes += (value.numerator().bit_len() + value.denominator().bit_len()) / 2;
            self.constants.push(value.clone());
            self.constant_of.insert(value.clone(), constant);
            constant
        })
    }

    pub(crate) fn value(&self, constant: Constant) -> &RBig {
        &self.constants[constant.0 as usize]
    }

    pub(crate) fn constants(&self) -> &[RBig] {
        &self.constants
    }

    pub(crate) fn reward(&self, choice: u32) -> &RBig {
        self.value(self.rewards[choice as usize])
    }

    /// Adds a choice to the node that is open.
    pub(crate) fn add_choice(&mut self, reward: Constant, edges: impl IntoIterator<Item = Edge>) {
        let edges = edges.into_iter();
        // Doubling would waste up to half of the memory limit.
        if self.edges.capacity() - self.edges.len() < edges.size_hint().0 {
            self.edges.reserve_exact(edges.size_hint().0.max(self.edges.len() / 8 + 1024));
        }
        self.edges.extend(edges);
        self.choice_ends.push(self.edges.len() as u32);
        self.rewards.push(reward);
    }

    pub(crate) fn close_node(&mut self) {
        self.node_ends.push(self.choice_ends.len() as u32);
    }

    /// The closed nodes. Any later node counts as unexplored, so an MDP can be solved as it grows.
    pub(crate) fn nodes(&self) -> u32 {
        self.node_ends.len() as u32
    }

    pub(crate) fn choices(&self, node: u32) -> Range<u32> {
        range(&self.node_ends, node)
    }

    pub(crate) fn edges(&self, choice: u32) -> &[Edge] {
        let Range { start, end } = range(&self.choice_ends, choice);
        &self.edges[start as usize..end as usize]
    }

    /// A measure of the work that solving takes.
    pub(crate) fn size(&self) -> usize {
        self.edges.len() + 4 * self.choice_ends.len()
    }

    /// The budget for the stack of a search through the graph: a third of the memory that is left.
    pub(crate) fn spare(&self, budget: &Budget) -> Budget {
        Budget { memory_limit: budget.memory_limit.saturating_sub(self.bytes()) / 3, ..budget.clone() }
    }

    /// The memory that it holds and that solving it will take.
    pub(crate) fn bytes(&self) -> usize {
        self.node_ends.capacity() * 4
            + self.choice_ends.capacity() * 8
            + self.edges.capacity() * size_of::<Edge>()
            + self.constants.capacity() * 5 * size_of::<RBig>()
            + self.digit_bytes
            + self.node_ends.len() * Self::BYTES_PER_NODE
            + self.choice_ends.len() * Self::BYTES_PER_CHOICE
            + self.edges.len() * Self::BYTES_PER_EDGE
    }
}

fn range(ends: &[u32], index: u32) -> Range<u32> {
    index.checked_sub(1).map_or(0, |before| ends[before as usize])..ends[index as usize]
}
