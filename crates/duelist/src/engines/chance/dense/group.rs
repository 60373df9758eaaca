//! Sweeps one group: first what other groups contribute, and then its own lanes from the floor up.

use std::ops::Range;

use super::graph::{Edge, Graph, Phase};
use super::kernel::{Move, Term};
use super::layout::{Gain, Refusal, decline};
use super::loops::{Member, Stretch, Way};
use super::policy::Run;
use super::rounding::{CLOSED_TIE, ITERATED_TIE, UNIT};
use super::schedule::Schedule;
use super::vector::{BLOCK, Instructions, Program};
use crate::base::budget::Budget;
use crate::model::turn::Stage;

/// About so many multiplications lie between two looks at the budget.
const WORK_PER_CHECK: usize = 1 << 20;

/// What every group's sweep shares. Lanes are counted from the floor here.
#[derive(Clone, Copy)]
pub(super) struct Sweep<'g> {
    pub(super) graph: &'g Graph,
    pub(super) schedule: &'g Schedule,
    pub(super) instructions: Instructions,
    pub(super) wants_policy: bool,
    pub(super) budget: &'g Budget,
}

/// One thread's working memory.
#[derive(Default)]
pub(super) struct Bench<'g> {
    /// A row for each member, and three for each edge: what other groups contribute, a scratch row and its value.
    /// Nothing ever writes a row's pad.
    arena: Vec<f64>,
    /// For each edge, whether other groups or endings contribute.
    has_base: Vec<bool>,
    inner: Vec<Inner<'g>>,
    cuts: Vec<usize>,
    stretch: Stretch<'g>,
    program: Program,
    /// The choices of each member, if they are wanted.
    pub(super) runs: Vec<Vec<Run>>,
    /// The most roundings in a round of any iteration so far.
    pub(super) round: usize,
}

/// A term that stays within the group.
struct Inner<'g> {
    edge: usize,
    lanes: Range<usize>,
    member: usize,
    drop: usize,
    term: &'g Term,
}

impl<'g> Sweep<'g> {
    /// The length of a row with its pad.
    pub(super) fn pitch(&self) -> usize {
        (self.schedule.pad + self.graph.width() + BLOCK).next_multiple_of(BLOCK)
    }

    pub(super) fn arena_rows(&self, group: u32) -> usize {
        self.schedule.members(group).iter().map(|&node| 1 + 3 * self.graph.edges(node).len()).sum()
    }

    /// A member's values after its group's sweep, with their pad.
    pub(super) fn values<'b>(&self, bench: &'b Bench<'_>, member: usize, node: u32) -> &'b [f64] {
        &bench.arena[member * self.pitch()..][..self.schedule.pad + self.graph.lanes(node)]
    }

    fn place(&self, row: usize) -> usize {
        row * self.pitch() + self.schedule.pad
    }

    fn index(&self, lane: i64) -> usize {
        (lane - self.graph.floor).clamp(0, self.graph.width() as i64) as usize
    }

    /// `rows` has the values of the nodes that it reads in other groups, with their pads.
    pub(super) fn group(&self, group: u32, rows: &[Vec<f64>], bench: &mut Bench<'g>) -> Result<(), Refusal> {
        let (graph, members) = (self.graph, self.schedule.members(group));
        let length = self.arena_rows(group) * self.pitch();
        if bench.arena.len() < length {
            bench.arena = Vec::new();
            bench.arena = vec![0.0; length];
        }
        bench.has_base.clear();
        bench.inner.clear();
        bench.cuts.clear();
        bench.runs.resize_with(bench.runs.len().max(members.len()), Vec::new);
        bench.runs[..members.len()].iter_mut().for_each(Vec::clear);
        for &node in members {
            bench.cuts.extend([0, graph.lanes(node)]);
            for edge in graph.edges(node) {
                let ends = graph.kernel(edge).usable.iter().flat_map(|&(low, high)| [low, high + 1]);
                bench.cuts.extend(ends.map(|lane| self.index(lane).min(graph.lanes(node))));
                self.gather(group, node, edge, rows, bench)?;
            }
        }
        bench.cuts.extend(bench.inner.iter().flat_map(|it| [it.lanes.start, it.lanes.end]));
        bench.cuts.sort_unstable();
        bench.cuts.dedup();

        let is_closed = self.schedule.is_closed(graph, group);
        bench.program.objective = graph.layout.objective;
        for cut in 1..bench.cuts.len() {
            let lanes = bench.cuts[cut - 1]..bench.cuts[cut];
            self.describe(members, lanes.start, bench);
            if is_closed {
                bench.stretch.close(&mut bench.program, graph.layout.gain == Gain::Wins)?;
            } else {
                bench.round = bench.round.max(bench.stretch.iterate(&mut bench.program)?);
            }
            let work = (bench.program.operands.len() + 1) * if is_closed { 1 } else { 100 };
            let most = (WORK_PER_CHECK / work).max(BLOCK);
            for first in (0..lanes.len()).step_by(most) {
                self.budget.check()?;
                if !self.instructions.run(&bench.program, &mut bench.arena, first..lanes.len().min(first + most)) {
                    return decline("an iteration does not settle");
                }
            }
            if self.wants_policy {
                self.choose(lanes, if is_closed { CLOSED_TIE } else { ITERATED_TIE }, bench);
            }
        }
        Ok(())
    }

    /// Adds up what an edge gains and what it leads to in other groups, and notes its other terms.
    fn gather(
        &self,
        group: u32,
        node: u32,
        edge: &Edge,
        rows: &[Vec<f64>],
        bench: &mut Bench<'g>,
    ) -> Result<(), Refusal> {
        let (graph, pad, number) = (self.graph, self.schedule.pad, bench.has_base.len());
        let place = self.place(self.schedule.members(group).len() + 3 * number);
        let mut base = Base { sums: &mut bench.arena[place..][..graph.lanes(node)], is_used: false };
        let (mut window, mut sources) = (0..0, smallvec::SmallVec::<[(&[f64], f64); 20]>::new());
        for (term, lanes) in graph.terms(node, edge) {
            let mut lanes = self.index(*lanes.start())..self.index(lanes.end() + 1);
            if term.gain > 0.0 {
                base.add(lanes.clone(), term.gain);
            }
            match term.moves {
                Move::End { .. } => {}
                Move::To(lane) => {
                    base.add(lanes, term.weight * rows[graph.target(edge, term) as usize][pad + self.index(lane)]);
                }
                Move::Shift(by) => {
                    // A drop to the floor may as well apply below, where it reads the pad's zeros.
                    if by < 0 && term.low + by == graph.floor {
                        lanes.start = 0;
                    }
                    let target = graph.target(edge, term) as usize;
                    let (home, member) = self.schedule.homes[target];
                    if home == group {
                        bench.inner.push(Inner {
                            edge: number,
                            lanes,
                            member: member as usize,
                            drop: -by as usize,
                            term,
                        });
                        continue;
                    }
                    if !sources.is_empty() && (lanes != window || sources.len() == sources.inline_size()) {
                        self.instructions.accumulate(base.lanes(window), &sources);
                        sources.clear();
                        self.budget.check()?;
                    }
                    sources.push((&rows[target][(pad + lanes.start).wrapping_add_signed(by as isize)..], term.weight));
                    window = lanes;
                }
            }
        }
        if !sources.is_empty() {
            self.instructions.accumulate(base.lanes(window), &sources);
        }
        bench.has_base.push(base.is_used);
        Ok(())
    }

    /// Sets the bench's stretch to that which begins at the lane. Its places are those of that lane.
    fn describe(&self, members: &[u32], lane: usize, bench: &mut Bench<'g>) {
        let (graph, stretch) = (self.graph, &mut bench.stretch);
        stretch.members.clear();
        stretch.ways.clear();
        stretch.known.clear();
        stretch.stays.clear();
        stretch.shortest_drop = usize::MAX;
        let (mut numbers, mut inner) = (0.., &bench.inner[..]);
        for (member, &node) in members.iter().enumerate() {
            let (first_way, is_choice) = (stretch.ways.len(), graph.node(node).phase == Phase::Choice);
            for (edge, number) in graph.edges(node).iter().zip(&mut numbers) {
                let terms;
                (terms, inner) = inner.split_at(inner.iter().take_while(|it| it.edge == number).count());
                if lane >= graph.lanes(node) || !graph.kernel(edge).is_usable(graph.floor + lane as i64) {
                    continue;
                }
                let [base, scratch, copy] = [0, 1, 2].map(|row| self.place(members.len() + 3 * number + row) + lane);
                let (first_known, first_stay) = (stretch.known.len(), stretch.stays.len());
                stretch.known.extend(bench.has_base[number].then_some((base, 1.0)));
                // The longest drops come first, since the lanes just written are the slowest to read.
                for it in terms.iter().rev().filter(|it| it.lanes.contains(&lane)) {
                    if it.drop == 0 {
                        stretch.stays.push((it.member, it.term));
                    } else {
                        stretch.known.push((self.place(it.member) + lane - it.drop, it.term.weight));
                        stretch.shortest_drop = stretch.shortest_drop.min(it.drop);
                    }
                }
                stretch.ways.push(Way {
                    action: if let Stage::Action(action) = edge.stage { action } else { 0 },
                    known: first_known..stretch.known.len(),
                    stays: first_stay..stretch.stays.len(),
                    scratch,
                    copy: (is_choice && self.wants_policy).then_some(copy),
                });
            }
            stretch.members.push(Member {
                place: self.place(member) + lane,
                is_choice,
                ways: first_way..stretch.ways.len(),
            });
        }
    }

    /// Keeps each action for as long as it ties with the best, and then takes the first that does.
    fn choose(&self, lanes: Range<usize>, tie: usize, bench: &mut Bench<'_>) {
        let factor = 1.0 + tie as f64 * self.graph.layout.objective.cost(UNIT);
        for (member, runs) in bench.stretch.members.iter().zip(&mut bench.runs).filter(|it| it.0.is_choice) {
            let mut lane = lanes.start;
            while lane < lanes.end {
                let rest = |place: usize| &bench.arena[place..][lane - lanes.start..lanes.len()];
                let ways = bench.stretch.ways[member.ways.clone()].iter();
                let last = runs.last().and_then(|run| run.action());
                let choice = ways.clone().filter(|way| Some(way.action) == last).chain(ways).find_map(|way| {
                    let count = self.instructions.count_near(rest(way.copy?), rest(member.place), factor);
                    (count > 0).then_some((way.action, count))
                });
                if choice.map(|it| it.0) != last {
                    runs.push(Run::new(lane, choice.map(|it| it.0)));
                }
                lane = choice.map_or(lanes.end, |(_, count)| lane + count);
            }
        }
    }
}

/// A row of sums that is cleared at its first use.
struct Base<'a> {
    sums: &'a mut [f64],
    is_used: bool,
}

impl Base<'_> {
    fn lanes(&mut self, lanes: Range<usize>) -> &mut [f64] {
        if !std::mem::replace(&mut self.is_used, true) {
            self.sums.fill(0.0);
        }
        &mut self.sums[lanes]
    }

    fn add(&mut self, lanes: Range<usize>, amount: f64) {
        self.lanes(lanes).iter_mut().for_each(|sum| *sum += amount);
    }
}
