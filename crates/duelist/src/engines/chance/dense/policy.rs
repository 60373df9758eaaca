//! The best policy, as runs of lanes for each row.

use std::sync::OnceLock;

use super::course;
use super::graph::{Branch, Graph};
use super::lanes::Lanes;
use super::layout::Layout;
use super::program::Program;
use super::reach::Reach;
use super::runs::{Run, Runs};
use crate::analysis::dataflow::TurnPeriod;
use crate::base::budget::Budget;
use crate::engines::chance::{Course, Policy};
use crate::engines::policy::{Mix, MixVisitor};
use crate::model::Rules;
use crate::model::code::{Slot, TURNS};

/// In a graph with no more lanes than this, the policy lists only the states that its own play reaches.
const MOST_TRACED: u64 = 100_000;

pub(super) struct DensePolicy {
    graph: Graph,
    layout: Layout,
    runs: Runs,
    columns: Vec<(Slot, Option<i128>)>,
    period: TurnPeriod,
    reach: OnceLock<Option<Reach>>,
    rules: Rules,
}

impl DensePolicy {
    pub(super) fn new(rules: &Rules, program: &Program, graph: Graph, layout: Layout, runs: Runs) -> DensePolicy {
        let column = |slot| (slot, program.period.only_period().filter(|_| slot == TURNS));
        let (columns, period) = (program.kept(program.choice).map(column).collect(), program.period);
        DensePolicy { graph, layout, runs, columns, period, reach: OnceLock::new(), rules: rules.clone() }
    }

    /// The states that it lists. In a game, either side may leave the best play.
    fn pieces(&self) -> impl Iterator<Item = (u32, &[Run], Lanes)> {
        let graph = &self.graph;
        let follow = |node, lanes, take: &mut dyn FnMut(&Branch, Lanes)| {
            self.runs.follow(graph, node, lanes, |it, lanes, _| take(it, lanes))
        };
        let trace = || Reach::new(graph, follow, &Budget::ample()).ok();
        let reach =
            self.reach.get_or_init(|| (graph.size() <= MOST_TRACED && !self.rules.is_game).then(trace).flatten());
        (0..graph.len()).filter(|&node| !self.runs.of(node).is_empty()).flat_map(move |node| {
            let traced = reach.iter().flat_map(move |reach| reach.runs(graph, node, graph.lanes(node)));
            let pieces = traced
                .chain(reach.is_none().then(|| graph.lanes(node)))
                .flat_map(move |lanes| self.runs.mixes(node, lanes));
            pieces.filter(|(mix, _)| mix[0].action > 0).map(move |(mix, lanes)| (node, mix, lanes))
        })
    }
}

fn mix_of(runs: &[Run]) -> Mix {
    runs.iter().filter_map(|run| Some(((run.action as usize).checked_sub(1)?, run.chance))).collect()
}

impl Policy for DensePolicy {
    fn rules(&self) -> &Rules {
        &self.rules
    }

    fn columns(&self) -> &[(Slot, Option<i128>)] {
        &self.columns
    }

    fn known_mix(&self, state: &[i128]) -> Option<Mix> {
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
        Some(mix_of(self.runs.mixes(node, Lanes::one(lane)).next()?.0))
    }

    fn each_mix(&self, visit: MixVisitor) {
        let column = self.columns.iter().position(|column| self.layout.is_lane(column.0));
        let mut cells = Vec::new();
        _ = self.pieces().try_for_each(|(node, runs, lanes)| {
            let mix = mix_of(runs);
            cells.clear();
            cells.extend(
                self.columns.iter().map(|column| i128::from(self.layout.read(self.graph.rows.get(node), column.0))),
            );
            (lanes.start..lanes.end).try_for_each(|lane| {
                if let Some((column, axis)) = column.zip(self.layout.axis) {
                    cells[column] = axis.value(lane);
                }
                visit(&cells, &mix)
            })
        });
    }

    fn size(&self) -> u64 {
        self.pieces().map(|(_, _, lanes)| lanes.len() as u64).sum()
    }

    fn course(&self, most_work: u64, budget: &Budget) -> Option<Course> {
        course::of(&self.graph, &self.runs, None, most_work, budget)
    }
}
