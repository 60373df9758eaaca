//! The nodes that play can reach. A node is a place in the code and a row, with a run of lanes.

use std::ops::Range;

use super::kernel::{EndKind, Kernel, Term};
use super::lanes::Lanes;
use super::layout::place_of;
use crate::model::Owner;
use crate::states::interner::Interner;

pub(super) const START: u32 = 0;

#[derive(Default)]
pub(super) struct Graph {
    pub(super) rows: Interner<u64>,
    pub(super) nodes: Vec<Node>,
    pub(super) branches: Vec<Branch>,
    /// For each branch, where each edge of its kernel leads.
    pub(super) targets: Vec<u32>,
    pub(super) kernels: Vec<Kernel>,
    /// The place of the nodes where the player chooses.
    pub(super) choice: usize,
    /// Of each action.
    pub(super) owners: Vec<Owner>,
    /// The address of each place.
    pub(super) addresses: Vec<usize>,
    pub(super) kernel_bytes: usize,
    /// So many of the last nodes count as unexplored.
    pub(super) ignored: u32,
}

#[derive(Clone)]
pub(super) struct Node {
    /// They include all that play can reach.
    pub(super) lanes: Lanes,
    /// Empty if it is unexplored. A node without a choice has one, and every lane has at least one.
    pub(super) branches: Range<u32>,
}

/// One way on from a node, on the lanes of its kernel.
#[derive(Clone, Copy)]
pub(super) struct Branch {
    pub(super) kernel: u32,
    pub(super) first_target: u32,
    /// Its action counted from 1, or 0.
    pub(super) action: u32,
}

impl Graph {
    pub(super) fn len(&self) -> u32 {
        self.nodes.len() as u32
    }

    #[inline]
    pub(super) fn lanes(&self, node: u32) -> Lanes {
        self.nodes[node as usize].lanes
    }

    #[inline]
    pub(super) fn branches(&self, node: u32) -> &[Branch] {
        let branches = if node < self.len() - self.ignored { &self.nodes[node as usize].branches } else { &(0..0) };
        &self.branches[branches.start as usize..branches.end as usize]
    }

    #[inline]
    pub(super) fn kernel(&self, branch: &Branch) -> &Kernel {
        &self.kernels[branch.kernel as usize]
    }

    /// Where each edge of a branch leads.
    #[inline]
    pub(super) fn targets(&self, branch: &Branch) -> &[u32] {
        &self.targets[branch.first_target as usize..][..self.kernel(branch).edges.len()]
    }

    /// Each term of a branch, and the node that it leads to.
    #[inline]
    pub(super) fn terms(&self, branch: &Branch) -> impl Iterator<Item = (&Term, u32)> {
        let targets = &self.targets[branch.first_target as usize..];
        self.kernel(branch).terms.iter().map(|term| (term, targets[term.edge as usize]))
    }

    #[inline]
    pub(super) fn successors(&self, node: u32) -> &[u32] {
        let branches = self.branches(node);
        let Some((first, last)) = branches.first().zip(branches.last()) else { return &[] };
        &self.targets[first.first_target as usize..last.first_target as usize + self.kernel(last).edges.len()]
    }

    pub(super) fn owner(&self, branch: &Branch) -> Owner {
        branch.action.checked_sub(1).map_or(Owner::Player, |action| self.owners[action as usize])
    }

    pub(super) fn has_owner(&self, is_meant: impl Fn(&Owner) -> bool) -> bool {
        self.owners.iter().any(is_meant)
    }

    pub(super) fn is_choice(&self, node: u32) -> bool {
        place_of(self.rows.get(node)) == self.choice
    }

    pub(super) fn has_end(&self, kind: EndKind) -> bool {
        self.kernels.iter().any(|kernel| kernel.ends.iter().any(|end| end.kind == kind))
    }

    /// The lanes of all nodes together.
    pub(super) fn size(&self) -> u64 {
        self.nodes.iter().map(|node| node.lanes.len() as u64).sum()
    }

    /// On average, past the start.
    pub(super) fn lanes_per_term(&self) -> Option<usize> {
        let terms = self.branches.iter().skip(1).flat_map(|branch| &self.kernel(branch).terms);
        terms.clone().map(|term| term.lanes.len()).sum::<usize>().checked_div(terms.count())
    }

    /// With room for the next growth of the largest list, and for ordering the nodes.
    pub(super) fn bytes(&self) -> usize {
        let lists = size_of_val(&self.nodes[..]) + size_of_val(&self.branches[..]) + size_of_val(&self.targets[..]);
        (lists + 8 * self.rows.units()) / 4 * 5 + 56 * self.nodes.len() + self.kernel_bytes
    }
}
