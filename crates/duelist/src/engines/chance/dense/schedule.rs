//! The order of the sweep. Nodes that lead to one another form a group, and the groups of a level are independent.

use std::ops::Range;

use super::graph::{Graph, Phase, START};
use super::kernel::Move;
use super::layout::{Gain, Refusal, decline};
use crate::base::budget::Budget;
use crate::base::graph::visit_components;

pub(super) struct Schedule {
    members: Vec<u32>,
    /// Each comes after all that it leads to.
    groups: Vec<Range<u32>>,
    /// For each node, its group and its place in that.
    pub(super) homes: Vec<(u32, u32)>,
    /// For each node, whether its values are read outside its group.
    pub(super) is_kept: Vec<bool>,
    pub(super) levels: Vec<Level>,
    /// So many zeros lie below the floor of every row, so that a drop needs no test for falling through it.
    pub(super) pad: usize,
}

#[derive(Default)]
pub(super) struct Level {
    pub(super) groups: Vec<u32>,
    /// The nodes that no later level reads.
    pub(super) spent: Vec<u32>,
}

impl Schedule {
    pub(super) fn of(graph: &Graph, budget: &Budget) -> Result<Schedule, Refusal> {
        let count = graph.nodes.len();
        let (mut members, mut groups, mut homes) = (Vec::new(), Vec::new(), vec![(0, 0); count]);
        let (mut levels, mut level_of) = (Vec::<Level>::new(), Vec::<usize>::new());
        let (mut last_read, mut pad) = (vec![0; count], 0);
        visit_components(
            count as u32,
            [START],
            |node| graph.successors(node),
            budget,
            |nodes| {
                let group = groups.len() as u32;
                groups.push(members.len() as u32..(members.len() + nodes.len()) as u32);
                members.extend(nodes);
                (0..).zip(nodes).for_each(|(place, &node)| homes[node as usize] = (group, place));
                let outside = || {
                    let next = nodes.iter().flat_map(|&node| graph.successors(node));
                    next.map(|next| (next as usize, homes[next as usize].0)).filter(|next| next.1 != group)
                };
                let level = outside().map(|(_, group)| level_of[group as usize] + 1).max().unwrap_or(0);
                outside().for_each(|(next, _)| last_read[next] = last_read[next].max(level));
                level_of.push(level);
                levels.resize_with(levels.len().max(level + 1), Level::default);
                levels[level].groups.push(group);
                for &node in nodes {
                    pad = pad.max(check(graph, node, |next| homes[next as usize].0 == group)?);
                }
                Ok::<(), Refusal>(())
            },
        )?;
        let mut is_kept: Vec<bool> = last_read.iter().map(|&level| level > 0).collect();
        (0..count).filter(|&node| is_kept[node]).for_each(|node| levels[last_read[node]].spent.push(node as u32));
        is_kept[START as usize] = true;
        Ok(Schedule { members, groups, homes, is_kept, levels, pad })
    }

    pub(super) fn group_count(&self) -> u32 {
        self.groups.len() as u32
    }

    pub(super) fn members(&self, group: u32) -> &[u32] {
        let range = &self.groups[group as usize];
        &self.members[range.start as usize..range.end as usize]
    }

    /// With at most one choice in it, every loop of a group passes that, and has a closed form.
    pub(super) fn is_closed(&self, graph: &Graph, group: u32) -> bool {
        self.members(group).iter().filter(|&&node| graph.node(node).phase == Phase::Choice).count() <= 1
    }

    /// The most rows that are kept at one time.
    pub(super) fn most_kept(&self) -> usize {
        let (mut kept, mut most) = (0, 0);
        for level in &self.levels {
            let nodes = level.groups.iter().flat_map(|&group| self.members(group));
            kept += nodes.filter(|&&node| self.is_kept[node as usize]).count();
            most = most.max(kept);
            kept -= level.spent.len();
        }
        most
    }
}

/// Declines unless the node can be swept upwards. Returns its longest drop to the floor.
fn check(graph: &Graph, node: u32, is_inside: impl Fn(u32) -> bool) -> Result<usize, Refusal> {
    const MAY_LOSE: &str = "not every way to play is sure to win";
    let (must_qualify, mut pad) = (graph.layout.gain != Gain::Wins, 0);
    for edge in graph.edges(node) {
        for (term, _) in graph.terms(node, edge) {
            match term.moves {
                Move::End { qualifies: false } if must_qualify => return decline(MAY_LOSE),
                Move::Shift(1..) | Move::To(_) if is_inside(graph.target(edge, term)) => {
                    return decline("it can move both ways while the rest repeats");
                }
                Move::Shift(by) if by < 0 && term.low + by == graph.floor => pad = pad.max(-by as usize),
                _ => {}
            }
        }
    }
    if must_qualify && node != START {
        let mut usable: Vec<_> = graph.edges(node).iter().flat_map(|edge| &graph.kernel(edge).usable).collect();
        usable.sort_unstable();
        let first_gap = usable.iter().fold(graph.floor, |gap, it| if it.0 <= gap { gap.max(it.1 + 1) } else { gap });
        if first_gap <= graph.node(node).top {
            return decline("the fight may end for want of a usable action");
        }
    }
    Ok(pad)
}
