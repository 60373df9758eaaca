//! The least slack with which a play can end: Gomory's group relaxation, searched by Dijkstra's method.
//!
//! A play's score is the prices' bound plus its slack. A *class* is a node with a coset of counter values, and a move
//! from it covers that move from each of those values. So the least slack of any class that ends is a lower bound,
//! whatever the lattices are. They are spanned by the cycles without slack, which keeps the classes few.
//!
//! A second search looks for a way that also passes those cycles, so that their rounds can be played.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::cycles::{Cycles, Set};
use super::graph::{END, Graph, START};
use super::lagrangian::Prices;
use super::lattice::{Lattice, Lattices, TRIVIAL, Vector, add_multiple};
use super::route::Route;
use crate::base::budget::{Budget, Stop};
use crate::base::integer::Int;
use crate::base::interval::WordInterval;
use crate::engines::leap::probe::Update;

/// A way with its keys and its place in the heap, and their room to grow.
const BYTES_PER_WAY: usize = 900;

/// The values of counters that may be tried, for each way that may be kept.
const TRIES_PER_WAY: usize = 16;

type Class = (usize, Set, (usize, Vector));

/// Tells whether a route will do.
pub(super) type Judge<'a> = &'a mut dyn FnMut(&Route) -> bool;

#[derive(Clone)]
struct Way {
    node: usize,
    vector: Vector,
    lattice: Lattice,
    slack: Int,
    /// The cycles that it has passed, when a route is sought.
    passed: Set,
    /// How far the stocks have risen since they could last be spent. They must not have been below their guards then.
    rise: i128,
    /// The way that this extends, and the edge.
    before: Option<(usize, usize)>,
    is_replaced: bool,
}

pub(super) struct Search<'a> {
    graph: &'a Graph,
    prices: &'a Prices,
    cycles: &'a Cycles,
    budget: &'a Budget,
    judge: Option<Judge<'a>>,
    lattices: Lattices,
    ways: Vec<Way>,
    best_of: FxHashMap<Class, usize>,
    /// The classes that ways would have, if their stage's cycles were theirs to use.
    met: FxHashSet<Class>,
    open: BinaryHeap<Reverse<(Int, i128, usize)>>,
    /// More slack than this is of no interest.
    limit: Int,
    most_ways: usize,
    tries: usize,
    pub(super) found: Found,
}

#[derive(Default)]
pub(super) struct Found {
    /// The least slack of an end that was reached, or whose route was accepted.
    pub(super) slack: Option<Int>,
    /// Whether any way was over the limit.
    pub(super) is_limited: bool,
    pub(super) classes: usize,
}

impl<'a> Search<'a> {
    /// With a judge, it seeks a route and proves nothing.
    pub(super) fn new(
        (graph, prices, cycles): (&'a Graph, &'a Prices, &'a Cycles),
        judge: Option<Judge<'a>>,
        most_ways: usize,
        budget: &'a Budget,
    ) -> Search<'a> {
        let (ways, best_of, met, open, limit, found) = Default::default();
        let (lattices, most_ways) =
            (Lattices::new(graph.origin.len()), most_ways.min(budget.memory_limit / 4 / BYTES_PER_WAY));
        Search {
            graph,
            prices,
            cycles,
            budget,
            judge,
            lattices,
            ways,
            best_of,
            met,
            open,
            limit,
            most_ways,
            tries: 0,
            found,
        }
    }

    /// Looks for the least slack up to `limit`, and is content with `enough`.
    pub(super) fn run(&mut self, enough: &Int, limit: Int) -> Result<(), Stop> {
        self.limit = limit;
        let counts = self.cycles.all.iter().map(|_| Int::ZERO);
        let vector = self.graph.origin.iter().map(|&value| value.into()).chain(counts).collect();
        let (slack, lattice) = (Int::ZERO, TRIVIAL);
        self.arrive(Way { node: START, vector, lattice, slack, passed: 0, rise: 0, before: None, is_replaced: false });
        while let Some(Reverse((slack, _, index))) = self.open.pop() {
            if slack > self.limit || self.found.slack.as_ref().is_some_and(|slack| slack <= enough) {
                break;
            } else if self.ways[index].is_replaced {
                continue;
            }
            self.found.classes += 1;
            for edge in self.graph.leaving(self.ways[index].node) {
                let Some(slack) = self.prices.slack(self.graph, edge).map(|more| more + &slack) else { continue };
                if self.is_within_limit(&slack) {
                    self.fix(Way { slack, before: Some((index, edge)), ..self.ways[index].clone() }, edge, 0)?;
                }
            }
        }
        Ok(())
    }

    fn is_within_limit(&mut self, slack: &Int) -> bool {
        self.found.is_limited |= *slack > self.limit;
        *slack <= self.limit
    }

    /// Splits the way by the value of each counter that the edge's slack or target depends on, from `first` on.
    fn fix(&mut self, way: Way, edge: usize, first: usize) -> Result<(), Stop> {
        self.tries += 1;
        if self.ways.len() > self.most_ways || self.tries > self.most_ways * TRIES_PER_WAY {
            return Err(Stop::Work);
        } else if self.tries.is_multiple_of(256) {
            self.budget.check()?;
        }
        let (graph, kind) = (self.graph, self.graph.kind(edge));
        let weight = &self.prices.weights[graph.edges[edge].kind];
        let crosses = |counter: usize| {
            kind.to.is_some_and(|to| graph.stages[to][counter] != graph.stages[kind.from][counter])
                && matches!(kind.label.updates[counter], Update::Shift(_))
        };
        let matters = |&counter: &usize| !weight.slopes[counter].is_zero() || crosses(counter);
        let Some(counter) = (first..graph.origin.len()).find(matters) else {
            self.follow(way, edge);
            return Ok(());
        };
        let (slope, guard) = (&weight.slopes[counter], kind.label.guard[counter]);
        let (lattice, step) = self.lattices.fixed(way.lattice, counter);
        let (mut next, direction) = (Way { lattice, ..way }, Int::Small(if slope.is_negative() { -1 } else { 1 }));
        if let Some(step) = &step {
            let end = if slope.is_negative() { guard.high } else { guard.low };
            let gap = (Int::from(end) - &next.vector[counter]) * &direction;
            add_multiple(&mut next.vector, step, &(gap.div_ceil(&step[counter]) * &direction));
        }
        while holds(guard, &next.vector[counter]) {
            let slack = &next.slack + slope * (&next.vector[counter] - Int::from(weight.corner[counter]));
            if !self.is_within_limit(&slack) {
                break;
            }
            self.fix(Way { slack, ..next.clone() }, edge, counter + 1)?;
            let Some(step) = &step else { break };
            add_multiple(&mut next.vector, step, &direction);
        }
        Ok(())
    }

    /// Takes the edge, unless the way surely fails its guard.
    fn follow(&mut self, mut way: Way, edge: usize) {
        let (kind, to) = (self.graph.kind(edge), self.graph.edges[edge].to);
        for (counter, &guard) in kind.label.guard.iter().enumerate() {
            let value = &way.vector[counter];
            if !holds(guard, value) && !self.may_move(&way, counter, *value < guard.low.into()) {
                return;
            }
        }
        if to == END {
            return self.end(way, edge);
        } else if self.judge.is_some() && kind.to != Some(kind.from) && !self.has_playable_counts(&way) {
            return;
        }
        for (counter, update) in kind.label.updates.iter().enumerate() {
            match *update {
                Update::Shift(change) => way.vector[counter] += Int::Small(change),
                Update::Reset(value) => {
                    (way.vector[counter], way.lattice) =
                        (Int::Small(value), self.lattices.without(way.lattice, counter));
                }
            }
            way.rise += self.cycles.stocks[kind.from][counter] * i128::from(update.shift());
        }
        self.arrive(Way { node: to, ..way });
    }

    fn may_move(&self, way: &Way, counter: usize, is_upward: bool) -> bool {
        let mut passed = self.cycles.all.iter().enumerate().filter(|(index, _)| way.passed >> index & 1 == 1);
        self.lattices.moves(way.lattice, counter)
            && (self.judge.is_none()
                || passed.any(|(_, cycle)| cycle.changes[counter].signum() == if is_upward { 1 } else { -1 }))
    }

    /// Whether each count of rounds that is settled can be played.
    fn has_playable_counts(&self, way: &Way) -> bool {
        let counters = self.graph.origin.len();
        way.vector[counters..].iter().enumerate().all(|(cycle, count)| {
            count.is_zero()
                || count.is_positive() && way.passed >> cycle & 1 == 1
                || self.lattices.moves(way.lattice, counters + cycle)
        })
    }

    fn end(&mut self, mut way: Way, edge: usize) {
        if self.judge.is_some() {
            // A counter without a price needs only to be within the guard.
            for (counter, guard) in self.graph.kind(edge).label.guard.iter().enumerate() {
                let (lattice, Some(step)) = self.lattices.fixed(way.lattice, counter) else { continue };
                let [low, high] = [guard.low, guard.high].map(|end| Int::from(end) - &way.vector[counter]);
                let times = Int::ZERO.max(low.div_ceil(&step[counter])).min(high.div_floor(&step[counter]));
                add_multiple(&mut way.vector, &step, &times);
                way.lattice = lattice;
            }
            let earlier = std::iter::successors(way.before, |&(index, _)| self.ways[index].before);
            let mut edges: Vec<_> = earlier.map(|(_, edge)| edge).collect();
            edges.reverse();
            let counts = &way.vector[self.graph.origin.len()..];
            let route = self.has_playable_counts(&way).then(|| Route::new(self.graph, self.cycles, &edges, counts));
            let Some((route, judge)) = route.flatten().zip(self.judge.as_mut()) else { return };
            if !judge(&route) {
                // A replay is worth many tries.
                self.tries += self.most_ways / 4;
                return;
            }
        }
        // Scores are whole, so only the next lower one is still of interest.
        let (Prices { bound, denominator, .. }, slack) = (self.prices, way.slack);
        self.limit = ((bound + &slack).div_ceil(denominator) - 1) * denominator - bound;
        self.found.slack = Some(slack);
    }

    /// Keeps the way, unless one of its class is as good.
    fn arrive(&mut self, mut way: Way) {
        let (cycles, stage) = (self.cycles, self.graph.stage_of[way.node]);
        way.rise = way.rise.max(0);
        if self.judge.is_some() {
            let here = cycles.at[way.node];
            for (index, cycle) in cycles.all.iter().enumerate().filter(|(index, _)| here >> index & 1 == 1) {
                if cycle.suppliers & !(way.passed | here) == 0 {
                    way.passed |= 1 << index;
                    way.rise = if cycle.suppliers == 0 { way.rise } else { 0 };
                }
            }
        } else {
            way.rise = 0;
        }
        let wide = self.lattices.widened(way.lattice, stage, &cycles.vectors[stage]);
        let mut class = (way.node, way.passed, self.lattices.coset(wide, &way.vector));
        if self.is_outdone(&way, &class) {
            return;
        }
        // A way that has met no cycle stays exact, which keeps the guards of the opening, until its class comes twice.
        if wide != way.lattice && self.judge.is_none() && !cycles.is_on_any[way.node] {
            let exact = (way.node, 0, self.lattices.coset(way.lattice, &way.vector));
            if self.is_outdone(&way, &exact) {
                return;
            } else if self.best_of.contains_key(&exact) || self.met.insert(class.clone()) {
                class = exact;
            } else {
                way.lattice = wide;
            }
        } else {
            way.lattice = wide;
        }
        if let Some(worse) = self.best_of.insert(class, self.ways.len()) {
            self.ways[worse].is_replaced = true;
        }
        self.open.push(Reverse((way.slack.clone(), way.rise, self.ways.len())));
        self.ways.push(way);
    }

    fn is_outdone(&self, way: &Way, class: &Class) -> bool {
        self.best_of.get(class).is_some_and(|&it| (&self.ways[it].slack, self.ways[it].rise) <= (&way.slack, way.rise))
    }
}

fn holds(guard: WordInterval, value: &Int) -> bool {
    value.to_i128().is_some_and(|value| guard.contains(value))
}
