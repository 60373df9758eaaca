//! The best policy, as runs of lanes for each row.

use std::ops::ControlFlow;
use std::sync::OnceLock;

use super::course;
use super::graph::{Branch, Graph};
use super::lanes::Lanes;
use super::layout::Layout;
use super::program::Program;
use super::reach::Reach;
use super::values::Runs;
use crate::analysis::dataflow::TurnPeriod;
use crate::base::budget::Budget;
use crate::engines::chance::{Course, Policy};
use crate::model::Rules;
use crate::model::code::{Slot, TURNS};
use crate::model::game::{Game, Plain};

/// In a graph with no more lanes than this, the policy lists only the states that its own play reaches.
const MOST_TRACED: u64 = 100_000;

pub(super) struct DensePolicy {
    pub(super) graph: Graph,
    layout: Layout,
    runs: Runs,
    columns: Vec<(Slot, Option<i128>)>,
    period: TurnPeriod,
    reach: OnceLock<Option<Reach>>,
    /// For states that were too unlikely to explore.
    rules: Rules,
}

impl DensePolicy {
    pub(super) fn new(rules: &Rules, program: &Program, graph: Graph, layout: Layout, runs: Runs) -> DensePolicy {
        let column = |slot| (slot, program.period.only_period().filter(|_| slot == TURNS));
        let (columns, period) = (program.kept(program.choice).map(column).collect(), program.period);
        DensePolicy { graph, layout, runs, columns, period, reach: OnceLock::new(), rules: rules.clone() }
    }

    /// Divides some lanes of a choice by the action that is taken there, counted from 1.
    fn actions(&self, node: u32, lanes: Lanes) -> impl Iterator<Item = (u32, Lanes)> {
        let runs = self.runs.of(node);
        let runs = &runs[runs.partition_point(|run| run.lane <= lanes.start).saturating_sub(1)..];
        let ends = runs.iter().skip(1).map(|run| run.lane).chain([i32::MAX]);
        let pieces =
            runs.iter().zip(ends).map(move |(run, end)| (run.action, lanes.meet(Lanes { start: run.lane, end })));
        pieces.take_while(|piece| !piece.1.is_empty())
    }

    /// Calls `take` with each branch that is taken on some of these lanes of a node, and where.
    #[inline(always)]
    pub(super) fn follow(&self, node: u32, lanes: Lanes, mut take: impl FnMut(&Branch, Lanes)) {
        let branches = self.graph.branches(node);
        let only = (branches.len() == 1).then(|| (branches[0].action, lanes));
        for (action, lanes) in
            only.into_iter().chain(only.is_none().then(|| self.actions(node, lanes)).into_iter().flatten())
        {
            for branch in branches.iter().filter(|branch| branch.action == action) {
                let lanes = lanes.meet(self.graph.kernel(branch).lanes);
                if !lanes.is_empty() {
                    take(branch, lanes);
                }
            }
        }
    }

    /// The states that it lists.
    fn pieces(&self) -> impl Iterator<Item = (u32, usize, Lanes)> {
        let graph = &self.graph;
        let trace = || Reach::new(graph, |node, lanes, take| self.follow(node, lanes, take), &Budget::ample()).ok();
        let reach = self.reach.get_or_init(|| (graph.size() <= MOST_TRACED).then(trace).flatten());
        (0..graph.len()).filter(|&node| !self.runs.of(node).is_empty()).flat_map(move |node| {
            let traced = reach.iter().flat_map(move |reach| reach.runs(graph, node, graph.lanes(node)));
            let pieces = traced
                .chain(reach.is_none().then(|| graph.lanes(node)))
                .flat_map(move |lanes| self.actions(node, lanes));
            pieces.filter_map(move |(action, lanes)| Some((node, action.checked_sub(1)? as usize, lanes)))
        })
    }

    /// Counted from 1. `None` if the state is not explored.
    fn find_action(&self, state: &[i128]) -> Option<u32> {
        let (mut row, mut lane) = (self.layout.empty_row(), 0);
        row[0] = self.graph.choice as u64;
        for &(slot, _) in &self.columns {
            let value = i64::try_from(state[slot]).ok()?;
            match self.layout.axis.filter(|axis| axis.slot == slot) {
                Some(axis) => lane = axis.lane(value).ok()?,
                None => self
                    .layout
                    .write(&mut row, slot, if slot == TURNS { self.period.fold(value) } else { value })
                    .ok()?,
            }
        }
        let node = self.graph.rows.find(&row).filter(|&node| self.graph.lanes(node).contains(lane))?;
        Some(self.actions(node, Lanes::one(lane)).next()?.0)
    }
}

impl Policy for DensePolicy {
    fn columns(&self) -> &[(Slot, Option<i128>)] {
        &self.columns
    }

    fn action(&self, state: &[i128]) -> Option<usize> {
        if let Some(action) = self.find_action(state) {
            return (action as usize).checked_sub(1);
        }
        let mut game = Game::new(&self.rules, Plain);
        game.load(state);
        game.choice().ok()?
    }

    fn each(&self, visit: &mut dyn FnMut(&[i128], usize) -> ControlFlow<()>) {
        let column = self.columns.iter().position(|column| self.layout.is_lane(column.0));
        let mut cells = Vec::new();
        _ = self.pieces().try_for_each(|(node, action, lanes)| {
            cells.clear();
            cells.extend(
                self.columns.iter().map(|column| i128::from(self.layout.read(self.graph.rows.get(node), column.0))),
            );
            (lanes.start..lanes.end).try_for_each(|lane| {
                if let Some((column, axis)) = column.zip(self.layout.axis) {
                    cells[column] = axis.value(lane);
                }
                visit(&cells, action)
            })
        });
    }

    fn size(&self) -> u64 {
        self.pieces().map(|(_, _, lanes)| lanes.len() as u64).sum()
    }

    fn course(&self, _: &Rules, most_work: u64, budget: &Budget) -> Option<Course> {
        course::of(self, most_work, budget)
    }
}
