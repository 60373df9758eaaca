//! The rows that play can reach, each before a choice or before the reply, and the kernels that join them.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;
use std::ops::{Range, RangeInclusive};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::kernel::{self, Cells, Intervals, Kernel, Move, Term};
use super::layout::{FAR, Layout, Refusal, decline};
use super::walk::Walk;
use crate::base::budget::Budget;
use crate::model::Rules;
use crate::model::turn::{Next, Owner, Stage, TurnGraph};
use crate::states::interner::Interner;

pub(super) const WIDEST: usize = 1 << 22;
pub(super) const START: u32 = 0;
const UNLINKED: u32 = u32::MAX;

/// Where in a turn a row stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Phase {
    Start,
    Choice,
    Reply,
}

pub(super) struct Node {
    pub(super) phase: Phase,
    /// Play never comes here on a higher lane.
    pub(super) top: i64,
    edges: Range<u32>,
    links: Range<u32>,
}

/// One way on from a node: an action that is usable on some lane, or the only way.
pub(super) struct Edge {
    pub(super) stage: Stage,
    kernel: u32,
    /// The links from here on are the nodes that the kernel's effects lead to.
    first_link: u32,
}

pub(super) struct Graph {
    pub(super) layout: Layout,
    pub(super) nodes: Vec<Node>,
    /// Play never comes to a lower lane, in any node.
    pub(super) floor: i64,
    pub(super) ceiling: i64,
    /// Each row, followed by its phase.
    rows: Interner<i64>,
    edges: Vec<Edge>,
    links: Vec<u32>,
    kernels: Vec<Kernel>,
    /// What the kernels and the shelves take.
    shelf_bytes: usize,
}

impl Graph {
    pub(super) fn width(&self) -> usize {
        (self.ceiling - self.floor + 1) as usize
    }

    pub(super) fn node(&self, node: u32) -> &Node {
        &self.nodes[node as usize]
    }

    /// How many lanes of the node are swept.
    pub(super) fn lanes(&self, node: u32) -> usize {
        (self.node(node).top - self.floor + 1).max(0) as usize
    }

    pub(super) fn row(&self, node: u32) -> &[i64] {
        &self.rows.get(node)[..self.layout.row.len()]
    }

    pub(super) fn find(&self, phase: Phase, row: &[i64]) -> Option<u32> {
        let mut key = SmallVec::<[i64; 16]>::from_slice(row);
        key.push(phase as i64);
        self.rows.find(&key)
    }

    pub(super) fn edges(&self, node: u32) -> &[Edge] {
        let edges = &self.node(node).edges;
        &self.edges[edges.start as usize..edges.end as usize]
    }

    pub(super) fn kernel(&self, edge: &Edge) -> &Kernel {
        &self.kernels[edge.kernel as usize]
    }

    pub(super) fn successors(&self, node: u32) -> impl Iterator<Item = u32> {
        let links = &self.node(node).links;
        self.links[links.start as usize..links.end as usize].iter().copied().filter(|&link| link != UNLINKED)
    }

    /// The terms that apply to some lane of the node, each with those lanes.
    pub(super) fn terms(&self, node: u32, edge: &Edge) -> impl Iterator<Item = (&Term, RangeInclusive<i64>)> {
        let (floor, top) = (self.floor, self.node(node).top);
        let terms = self.kernel(edge).terms.iter().map(move |term| (term, term.low.max(floor)..=term.high.min(top)));
        terms.filter(|(_, lanes)| !lanes.is_empty())
    }

    /// Of a term that applies, and does not end the fight.
    pub(super) fn target(&self, edge: &Edge, term: &Term) -> u32 {
        self.links[edge.first_link as usize + term.effect]
    }

    /// With room for its lists to double, and for the schedule.
    pub(super) fn bytes(&self) -> usize {
        let lists = self.rows.units() * 8 + self.edges.len() * size_of::<Edge>() + self.links.len() * 4;
        2 * lists + 200 * self.nodes.len() + self.shelf_bytes
    }
}

/// What is known of a stage. Its guards are kept apart, or a strategy would need a kernel for every row.
struct Shelf {
    stage: Stage,
    /// The places of the row that decide where it runs, and those lanes by the cells there.
    guards: Vec<usize>,
    lanes: FxHashMap<Cells, Intervals>,
    /// The places that it touches, and its kernels by the cells there and the lanes.
    places: Vec<usize>,
    kernels: FxHashMap<(Cells, Intervals), u32>,
}

pub(super) struct Explorer<'a> {
    turn: TurnGraph<'a>,
    budget: &'a Budget,
    pub(super) graph: Graph,
    /// One for each stage, by its index.
    shelves: Vec<Shelf>,
    /// New nodes, and those whose top has risen.
    queue: VecDeque<u32>,
    is_queued: Vec<bool>,
    expanded: u32,
    visits: usize,
    steps: u64,
}

impl<'a> Explorer<'a> {
    pub(super) fn new(rules: &'a Rules, layout: Layout, budget: &'a Budget) -> Explorer<'a> {
        let turn = TurnGraph::new(rules);
        let shelf = |stage: Stage| Shelf {
            stage,
            guards: kernel::guards(&turn, stage, &layout),
            lanes: FxHashMap::default(),
            places: kernel::touches(&turn, stage, &layout),
            kernels: FxHashMap::default(),
        };
        let shelves = turn.stages().map(shelf).collect();
        let state: Vec<i128> = rules.variables.iter().map(|it| it.start).collect();
        let (row, lane) = layout.place(&state).expect("a layout is only for variables that start near zero");
        let mut rows = Interner::default();
        rows.intern_with(|key| key.extend(row.into_iter().chain([Phase::Start as i64])));
        let graph = Graph {
            layout,
            nodes: vec![Node { phase: Phase::Start, top: lane, edges: 0..0, links: 0..0 }],
            floor: lane,
            ceiling: lane,
            rows,
            edges: Vec::new(),
            links: Vec::new(),
            kernels: Vec::new(),
            shelf_bytes: 0,
        };
        let (queue, is_queued) = (VecDeque::from([START]), vec![true]);
        Explorer { turn, budget, graph, shelves, queue, is_queued, expanded: 0, visits: 0, steps: 0 }
    }

    /// Goes on until every row is known, or until this many visits in all.
    pub(super) fn explore(&mut self, most_visits: usize) -> Result<(), Refusal> {
        while self.visits < most_visits
            && let Some(node) = self.queue.pop_front()
        {
            self.is_queued[node as usize] = false;
            // Nodes first leave the queue in the order of their numbers.
            if node == self.expanded {
                self.expand(node)?;
                self.expanded += 1;
            }
            self.visit(node);
            self.visits += 1;
            self.check_limits()?;
        }
        Ok(())
    }

    /// The limits grow with the width, so that a sweep that declines has cost little beside the table that follows.
    fn check_limits(&self) -> Result<(), Refusal> {
        let graph = &self.graph;
        if graph.ceiling - graph.floor >= WIDEST as i64 || self.visits > 64 * graph.nodes.len() + 10_000 {
            return decline("its range is unbounded or too wide");
        }
        let width = graph.width().min(1000);
        if graph.nodes.len() > 4000 * width || self.steps > 300_000 + 30_000 * width as u64 {
            return decline("the other variables take too many values");
        }
        if graph.bytes() > self.budget.memory_limit / 2 || graph.links.len() > 1 << 30 {
            return decline("the rows would not fit the memory limit");
        }
        if self.visits.is_multiple_of(64) { Ok(self.budget.check()?) } else { Ok(()) }
    }

    fn expand(&mut self, node: u32) -> Result<(), Refusal> {
        let graph = &mut self.graph;
        let shelves = match graph.node(node).phase {
            Phase::Start => &mut self.shelves[..1],
            Phase::Reply => &mut self.shelves[1..2],
            Phase::Choice => &mut self.shelves[2..],
        };
        let (first_edge, first_link) = (graph.edges.len() as u32, graph.links.len() as u32);
        for Shelf { stage, guards, lanes, places, kernels } in shelves {
            let row = graph.rows.get(node);
            let cells = |places: &[usize]| places.iter().map(|&place| row[place]).collect::<Cells>();
            let mut walk =
                Walk { turn: &self.turn, layout: &graph.layout, budget: self.budget, steps: 0, ended: Vec::new() };
            let usable = match lanes.entry(cells(guards)) {
                Entry::Occupied(known) => known.get().clone(),
                Entry::Vacant(new) => {
                    let usable = kernel::lanes(&mut walk, *stage, (guards, new.key()))?;
                    graph.shelf_bytes += 200 + 8 * guards.len() + 16 * usable.len();
                    new.insert(usable).clone()
                }
            };
            if !usable.is_empty() {
                let kernel = match kernels.entry((cells(places), usable)) {
                    Entry::Occupied(known) => *known.get(),
                    Entry::Vacant(new) => {
                        self.budget.check()?;
                        let (cells, usable) = new.key();
                        let kernel = Kernel::derive(&mut walk, *stage, (places, cells), usable.clone())?;
                        graph.shelf_bytes += 400 + 200 * kernel.terms.len();
                        graph.kernels.push(kernel);
                        *new.insert(graph.kernels.len() as u32 - 1)
                    }
                };
                graph.edges.push(Edge { stage: *stage, kernel, first_link: graph.links.len() as u32 });
                graph.links.resize(graph.links.len() + graph.kernels[kernel as usize].effects.len(), UNLINKED);
            }
            self.steps += walk.steps;
        }
        let node = &mut graph.nodes[node as usize];
        (node.edges, node.links) = (first_edge..graph.edges.len() as u32, first_link..graph.links.len() as u32);
        Ok(())
    }

    /// Follows the terms that apply up to the node's top, and raises the tops of where they lead.
    fn visit(&mut self, node: u32) {
        let top = self.graph.node(node).top;
        let kernels = std::mem::take(&mut self.graph.kernels);
        let mut row = Vec::new();
        for edge in self.graph.node(node).edges.clone() {
            let Edge { stage, kernel, first_link } = self.graph.edges[edge as usize];
            let phase = match self.turn.next(stage) {
                Next::Stage(_) => Phase::Reply,
                Next::Choice(Owner::Player) => Phase::Choice,
            };
            let kernel = &kernels[kernel as usize];
            row.clear();
            row.extend(self.graph.row(node));
            for term in kernel.terms.iter().filter(|term| term.low <= top) {
                let highest = match term.moves {
                    Move::End { .. } => continue,
                    Move::Shift(by) if by >= 0 => term.high.min(top) + by,
                    Move::Shift(by) => {
                        self.graph.floor = self.graph.floor.min(term.low + by);
                        term.high.min(top) + by
                    }
                    Move::To(lane) => {
                        self.graph.floor = self.graph.floor.min(lane);
                        lane
                    }
                };
                let link = first_link as usize + term.effect;
                if self.graph.links[link] == UNLINKED {
                    let changes = self.shelves[stage.index()].places.iter().zip(&kernel.effects[term.effect]);
                    changes.for_each(|(&place, &cell)| row[place] = cell);
                    self.graph.links[link] = self.find_or_add(phase, &row);
                }
                self.raise(self.graph.links[link], highest);
            }
        }
        self.graph.kernels = kernels;
    }

    fn find_or_add(&mut self, phase: Phase, row: &[i64]) -> u32 {
        let (node, is_new) = self.graph.rows.intern_with(|key| key.extend(row.iter().chain(&[phase as i64])));
        if is_new {
            self.graph.nodes.push(Node { phase, top: -2 * FAR, edges: 0..0, links: 0..0 });
            self.is_queued.push(false);
        }
        node
    }

    fn raise(&mut self, node: u32, lane: i64) {
        if lane > self.graph.node(node).top {
            self.graph.nodes[node as usize].top = lane;
            self.graph.ceiling = self.graph.ceiling.max(lane);
            if !std::mem::replace(&mut self.is_queued[node as usize], true) {
                self.queue.push_back(node);
            }
        }
    }
}
