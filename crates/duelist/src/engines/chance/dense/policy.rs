//! A sweep's choices, as runs of lanes for each row.

use std::ops::{ControlFlow, Range};

use super::course;
use super::graph::{Graph, Phase, WIDEST};
use super::layout::MOST_ACTIONS;
use crate::base::budget::Budget;
use crate::engines::chance::{Course, Policy};
use crate::model::Rules;
use crate::model::code::{Slot, TURNS};

const ACTION_BITS: u32 = 10;
const _: () = assert!(MOST_ACTIONS < 1 << ACTION_BITS && WIDEST <= 1 << (u32::BITS - ACTION_BITS));

/// A lane, counted from the floor, and what is chosen from there up to the next run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Run(u32);

impl Run {
    pub(super) fn new(first: usize, action: Option<usize>) -> Run {
        Run((first as u32) << ACTION_BITS | action.map_or(0, |action| action as u32 + 1))
    }

    fn first(self) -> usize {
        (self.0 >> ACTION_BITS) as usize
    }

    pub(super) fn action(self) -> Option<usize> {
        (self.0 as usize % (1 << ACTION_BITS)).checked_sub(1)
    }
}

pub(super) struct Choices {
    pub(super) graph: Graph,
    runs: Vec<Box<[Run]>>,
    columns: Vec<(Slot, Option<i128>)>,
}

impl Choices {
    pub(super) fn new(graph: Graph, runs: Vec<Box<[Run]>>) -> Choices {
        let layout = &graph.layout;
        let column = |&slot: &Slot| (slot, layout.period.filter(|_| slot == TURNS).map(i128::from));
        let mut columns: Vec<_> = layout.row.iter().chain([&layout.lane]).map(column).collect();
        columns.sort_unstable();
        Choices { graph, runs, columns }
    }

    /// Divides some lanes of a node, counted from the floor, by what is chosen there.
    pub(super) fn within(&self, node: u32, lanes: Range<usize>) -> impl Iterator<Item = (Range<usize>, Option<usize>)> {
        let runs = &self.runs[node as usize];
        let (mut next, mut lane) = (runs.partition_point(|run| run.first() <= lanes.start), lanes.start);
        std::iter::from_fn(move || {
            let end = runs.get(next).map_or(lanes.end, |run| run.first().min(lanes.end));
            let piece = (lane < lanes.end).then(|| (lane..end, next.checked_sub(1).and_then(|run| runs[run].action())));
            (next, lane) = (next + 1, end);
            piece
        })
    }

    fn pieces(&self) -> impl Iterator<Item = (u32, Range<usize>, usize)> {
        let of = |node| self.within(node, 0..self.graph.lanes(node)).filter_map(move |it| Some((node, it.0, it.1?)));
        (0..self.graph.nodes.len() as u32).flat_map(of)
    }
}

impl Policy for Choices {
    fn columns(&self) -> &[(Slot, Option<i128>)] {
        &self.columns
    }

    fn action(&self, state: &[i128]) -> Option<usize> {
        let (row, lane) = self.graph.layout.place(state)?;
        let node = self.graph.find(Phase::Choice, &row)?;
        let lane =
            usize::try_from(lane.checked_sub(self.graph.floor)?).ok().filter(|&it| it < self.graph.lanes(node))?;
        self.within(node, lane..lane + 1).next()?.1
    }

    fn each(&self, visit: &mut dyn FnMut(&[i128], usize) -> ControlFlow<()>) {
        let layout = &self.graph.layout;
        let (column, mut cells) = (layout.row.partition_point(|&slot| slot < layout.lane), Vec::new());
        _ = self.pieces().try_for_each(|(node, mut lanes, action)| {
            cells.clear();
            cells.extend(self.graph.row(node).iter().map(|&cell| i128::from(cell)));
            cells.insert(column, 0);
            lanes.try_for_each(|lane| {
                cells[column] = ((self.graph.floor + lane as i64) * layout.sign).into();
                visit(&cells, action)
            })
        });
    }

    fn size(&self) -> u64 {
        self.pieces().map(|(_, lanes, _)| lanes.len() as u64).sum()
    }

    fn course(&self, _: &Rules, most_work: u64, budget: &Budget) -> Option<Course> {
        course::of(self, most_work, budget)
    }
}
