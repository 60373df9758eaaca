//! A policy on the graph: for each choice, what is taken on each run of its lanes.

use super::graph::{Branch, Graph};
use super::lanes::Lanes;

/// What is chosen from a lane up to the next run. Those that begin at one lane form a mix.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Run {
    pub(super) lane: i32,
    /// Counted from 1, and 0 is none.
    pub(super) action: u32,
    pub(super) chance: f64,
}

/// The runs of all nodes, end to end, and where each node's lie.
#[derive(Default)]
pub(super) struct Runs {
    runs: Vec<Run>,
    of_node: Vec<[u32; 2]>,
}

/// Adds the mix of a lane to a node's runs, which begin at `first`, unless it is the pure choice of the lane before.
pub(super) fn push_mix(runs: &mut Vec<Run>, first: usize, lane: i32, mix: impl Iterator<Item = (u32, f64)>) {
    let is_repeat = |runs: &[Run], action, chance| {
        chance == 1.0 && runs.last().is_some_and(|it: &Run| (it.action, it.chance) == (action, 1.0))
    };
    for (action, chance) in mix {
        if !is_repeat(&runs[first..], action, chance) {
            runs.push(Run { lane, action, chance });
        }
    }
}

impl Runs {
    pub(super) fn of(&self, node: u32) -> &[Run] {
        let [start, end] = self.of_node.get(node as usize).copied().unwrap_or_default();
        &self.runs[start as usize..end as usize]
    }

    pub(super) fn set(&mut self, node: u32, add: impl FnOnce(&mut Vec<Run>)) {
        let start = self.runs.len() as u32;
        add(&mut self.runs);
        self.of_node.resize(self.of_node.len().max(node as usize + 1), [0; 2]);
        self.of_node[node as usize] = [start, self.runs.len() as u32];
    }

    pub(super) fn bytes(&self) -> usize {
        2 * size_of_val(&self.runs[..])
    }

    pub(super) fn is_full(&self) -> bool {
        self.runs.len() > 1 << 31
    }

    /// Divides some lanes of a choice by the mix that is taken there.
    pub(super) fn mixes(&self, node: u32, lanes: Lanes) -> impl Iterator<Item = (&[Run], Lanes)> {
        let runs = self.of(node);
        let lane =
            runs.get(runs.partition_point(|run| run.lane <= lanes.start).saturating_sub(1)).map_or(0, |run| run.lane);
        let mixes = runs[runs.partition_point(|run| run.lane < lane)..].chunk_by(|a, b| a.lane == b.lane);
        let ends = mixes.clone().skip(1).map(|mix| mix[0].lane).chain([i32::MAX]);
        let pieces = mixes.zip(ends).map(move |(mix, end)| (mix, lanes.meet(Lanes { start: mix[0].lane, end })));
        pieces.take_while(|piece| !piece.1.is_empty())
    }

    /// Calls `take` with each branch that is taken on some of these lanes of a node, where, and with what chance.
    #[inline(always)]
    pub(super) fn follow(&self, graph: &Graph, node: u32, lanes: Lanes, mut take: impl FnMut(&Branch, Lanes, f64)) {
        let branches = graph.branches(node);
        let only = (branches.len() == 1).then(|| (branches[0].action, lanes, 1.0));
        let mixes = only.is_none().then(|| self.mixes(node, lanes)).into_iter().flatten();
        let runs = mixes.flat_map(|(mix, lanes)| mix.iter().map(move |run| (run.action, lanes, run.chance)));
        for (action, lanes, chance) in only.into_iter().chain(runs) {
            for branch in branches.iter().filter(|branch| branch.action == action) {
                let lanes = lanes.meet(graph.kernel(branch).lanes);
                if !lanes.is_empty() {
                    take(branch, lanes, chance);
                }
            }
        }
    }
}
