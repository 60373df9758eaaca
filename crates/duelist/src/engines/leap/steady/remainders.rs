//! The cheapest ways round the rotation, apart from whole rounds of the best cycle.
//!
//! Plays fall into classes by their node, the remainder of their progress (or cost) by one round's, and whether they
//! have touched a best cycle. Dijkstra's search finds the least slack in each class. Any play of the class is then no
//! better than that way plus a whole number of rounds, which may be negative: a lower bound. Where the way touches a
//! cycle and the number is not negative, the rounds can be played.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::cycle::{Cycles, Rate};
use super::graph::{Exit, Graph, Node, START};
use super::route::Route;
use crate::base::budget::Budget;
use crate::base::integer::Int;
use crate::base::interval::{FAR, WordInterval};
use crate::engines::leap::NoProof;
use crate::engines::reasons::Objection;

const MOST_WAYS: usize = 1 << 22;

/// A way, with its entries in the heap and the table, and their room to grow.
const BYTES_PER_WAY: usize = 400;

/// What the remainder is taken of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Measure {
    Progress,
    /// Needs a round to have a positive cost. It ignores how much progress is too much.
    Cost,
}

/// Every qualifying play scores at least the least of the two bounds and the score to beat.
#[derive(Default)]
pub(super) struct Findings {
    /// For the plays that touch a cycle, or that one of those matches.
    pub(super) touching: Option<Int>,
    /// For the others.
    pub(super) avoiding: Option<Int>,
    /// Still to be followed.
    pub(super) route: Option<Route>,
    pub(super) classes: usize,
}

#[derive(Clone, Copy)]
struct Way {
    node: Node,
    progress: i128,
    cost: i128,
    has_touched: bool,
    /// The way that this extends, and the edge.
    before: Option<(usize, usize)>,
}

pub(super) struct Search<'a> {
    graph: &'a Graph,
    cycles: &'a Cycles,
    measure: Measure,
    /// For each node, a cycle through it and its place in that cycle.
    places: Vec<Option<(usize, usize)>>,
    ways: Vec<Way>,
}

pub(super) fn lower(bound: &mut Option<Int>, score: Int) {
    if bound.as_ref().is_none_or(|bound| score < *bound) {
        *bound = Some(score);
    }
}

impl<'a> Search<'a> {
    pub(super) fn new(graph: &'a Graph, cycles: &'a Cycles, measure: Measure) -> Search<'a> {
        let mut places = vec![None; graph.nodes];
        for (index, cycle) in cycles.cycles.iter().enumerate() {
            cycle.iter().enumerate().for_each(|(place, edge)| places[edge.from] = Some((index, place)));
        }
        Search { graph, cycles, measure, places, ways: Vec::new() }
    }

    pub(super) fn is_on_cycle(&self, node: Node) -> bool {
        self.places[node].is_some()
    }

    pub(super) fn run(&mut self, to_beat: Option<&Int>, budget: &Budget) -> Result<Findings, NoProof> {
        let (graph, floor) = (self.graph, self.floor()?);
        let slacks: Vec<_> = graph.edges.iter().map(|edge| self.cycles.slack(edge)).collect();
        let (mut found, mut to_beat, mut best) = (Findings::default(), to_beat.cloned(), None);
        self.ways = vec![Way { node: START, progress: 0, cost: 0, has_touched: self.is_on_cycle(START), before: None }];
        // For each node and remainder, the least slack without and with touching.
        let mut least = FxHashMap::<_, [Option<Int>; 2]>::default();
        least.entry(self.class(&self.ways[0])).or_default()[usize::from(self.ways[0].has_touched)] = Some(Int::ZERO);
        let mut open = BinaryHeap::from([Reverse((Int::ZERO, 0))]);
        while let Some(Reverse((slack, index))) = open.pop() {
            let way = self.ways[index];
            if least[&self.class(&way)][usize::from(way.has_touched)].as_ref() != Some(&slack) {
                continue;
            }
            let bound = (&slack + &floor).div_ceil(&self.cycles.rate.progress.into());
            if to_beat.as_ref().is_some_and(|it| bound >= *it) || found.touching.as_ref().is_some_and(|it| bound > *it)
            {
                break;
            }
            if found.classes.is_multiple_of(256) {
                budget.check()?;
            }
            if self.ways.len() > MOST_WAYS.min(budget.memory_limit / 2 / BYTES_PER_WAY) {
                return Err(NoProof::Declined(Objection::TooManyRemainders));
            }
            found.classes += 1;
            for exit in graph.exits_of(way.node) {
                let Some(rounds) = self.rounds(&way, exit.stretch) else { continue };
                let score = Int::from(rounds) * Int::from(self.cycles.rate.cost) + Int::from(way.cost);
                let score = score + Int::from(exit.cost);
                if (rounds == 0 || rounds > 0 && way.has_touched) && to_beat.as_ref().is_none_or(|it| score < *it) {
                    (to_beat, best) = (Some(score.clone()), Some((index, exit, rounds)));
                }
                lower(if way.has_touched { &mut found.touching } else { &mut found.avoiding }, score);
            }
            for arrival in graph.leaving(way.node) {
                let (edge, slack) = (&graph.edges[arrival], &slack + &slacks[arrival]);
                let next = Way {
                    node: edge.to,
                    progress: way.progress + i128::from(edge.progress),
                    cost: way.cost + i128::from(edge.cost),
                    has_touched: way.has_touched || self.is_on_cycle(edge.to),
                    before: Some((index, arrival)),
                };
                let rivals = &mut least.entry(self.class(&next)).or_default()[usize::from(next.has_touched)..];
                if rivals.iter().flatten().all(|rival| slack < *rival) {
                    rivals[0] = Some(slack.clone());
                    open.push(Reverse((slack, self.ways.len())));
                    self.ways.push(next);
                }
            }
        }
        if let (Some((index, exit, rounds)), Some(score)) = (best, to_beat) {
            // The search stopped at this score, so nothing more is known of the plays that it left.
            lower(&mut found.touching, score);
            found.route = Some(self.route(index, exit, rounds));
        }
        Ok(found)
    }

    fn class(&self, way: &Way) -> (Node, i128) {
        match self.measure {
            Measure::Progress => (way.node, way.progress.rem_euclid(self.cycles.rate.progress)),
            Measure::Cost => (way.node, way.cost.rem_euclid(self.cycles.rate.cost)),
        }
    }

    /// A play's score, times the progress of a round, is at least this and its slack.
    fn floor(&self) -> Result<Int, NoProof> {
        let (rate, mut floor) = (self.cycles.rate, None);
        for exit in &self.graph.exits {
            let progress = if rate.cost < 0 { exit.stretch.high } else { exit.stretch.low };
            if progress.abs() == FAR && rate.cost != 0 {
                return Err(NoProof::Declined(Objection::EndIgnoresProgress));
            }
            lower(&mut floor, rate.weight(exit.cost, -progress) + &self.cycles.potentials[exit.from]);
        }
        Ok(floor.unwrap_or_default())
    }

    /// The cheapest number of rounds that takes the way into the stretch.
    fn rounds(&self, way: &Way, stretch: WordInterval) -> Option<i128> {
        let Rate { cost, progress } = self.cycles.rate;
        let fewest = -(way.progress - stretch.low).div_euclid(progress);
        let most = (stretch.high - way.progress).div_euclid(progress);
        (fewest <= most || self.measure == Measure::Cost).then(|| match cost {
            1.. => fewest,
            0 => 0.clamp(fewest, most),
            _ => most,
        })
    }

    fn route(&self, index: usize, exit: &Exit, rounds: i128) -> Route {
        let (mut way, mut edges) = (self.ways[index], Vec::new());
        while let Some((before, edge)) = way.before {
            edges.push(&self.graph.edges[edge]);
            way = self.ways[before];
        }
        edges.reverse();
        let mut prefix: Vec<_> = edges.iter().map(|edge| edge.action).chain(exit.action).collect();
        let nodes = [START].into_iter().chain(edges.iter().map(|edge| edge.to));
        let touch = nodes.enumerate().find_map(|(played, node)| Some((played, self.places[node]?)));
        let Some((played, (cycle, place))) = touch.filter(|_| rounds > 0) else {
            return Route { prefix, ..Route::default() };
        };
        let mut cycle: Vec<_> = self.cycles.cycles[cycle].iter().map(|edge| edge.action).collect();
        cycle.rotate_left(place);
        Route { tail: prefix.split_off(played), prefix, cycle, rounds, score: Int::ZERO }
    }
}
