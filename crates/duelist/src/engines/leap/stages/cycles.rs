//! The cycles that waste nothing at the best prices: what they do to the counters, and where they can be played.

use rustc_hash::FxHashMap;

use super::graph::Graph;
use super::lagrangian::Prices;
use super::lattice::Vector;
use crate::base::budget::{Budget, Stop};
use crate::base::graph::representatives;
use crate::base::integer::Int;
use crate::engines::leap::probe::Update;

/// A set of cycles, a bit for each.
pub(super) type Set = u32;

pub(super) struct Cycle {
    pub(super) stage: usize,
    pub(super) actions: Vec<usize>,
    /// Of its edges.
    kinds: Vec<usize>,
    /// For each counter.
    pub(super) changes: Vec<i128>,
    /// The cycles that gain what this one spends, and so are played before it.
    pub(super) suppliers: Set,
}

pub(super) struct Cycles {
    pub(super) all: Vec<Cycle>,
    /// For each stage, the vectors that its classes are taken modulo.
    pub(super) vectors: Vec<Vec<Vector>>,
    /// For each stage and counter, 1 or -1 if one cycle gains it that way for another to spend, and otherwise 0.
    pub(super) stocks: Vec<Vec<i128>>,
    /// For each node, whether any cycle without slack passes it and moves a counter.
    pub(super) is_on_any: Vec<bool>,
    /// For each node, those of `all` that can be played from it.
    pub(super) at: Vec<Set>,
    /// For a node and such a cycle, where in its actions to begin.
    pub(super) places: FxHashMap<(usize, usize), usize>,
}

impl Cycles {
    pub(super) fn of(graph: &Graph, prices: &Prices, budget: &Budget) -> Result<Cycles, Stop> {
        let stays = |edge: usize| graph.kind(edge).to == Some(graph.kind(edge).from);
        let is_tight = |edge| stays(edge) && prices.slack(graph, edge).is_some_and(|slack| slack.is_zero());
        let is_tight: Vec<_> = (0..graph.edges.len()).map(is_tight).collect();
        let usable = prices.cycles.iter().filter(|edges| edges.iter().all(|&edge| is_tight[edge]));
        let mut all: Vec<_> = usable.filter_map(|edges| Cycle::along(graph, edges)).take(Set::BITS as usize).collect();
        let stocks = order(&mut all, prices);
        let vectors = (0..graph.stages.len()).map(|stage| vectors(graph, prices, &all, stage)).collect();
        let (is_on_any, at) = (on_any(graph, &is_tight, budget)?, vec![0; graph.nodes()]);
        let mut cycles = Cycles { all, vectors, stocks, is_on_any, at, places: FxHashMap::default() };
        for node in 0..graph.nodes() {
            for cycle in 0..cycles.all.len() {
                if cycles.is_on_any[node] && cycles.all[cycle].stage == graph.stage_of[node] {
                    budget.check()?;
                    cycles.place(graph, &is_tight, cycle, node);
                }
            }
        }
        Ok(cycles)
    }

    /// The same actions may close a cycle in many places, such as with any number of potions left.
    fn place(&mut self, graph: &Graph, is_tight: &[bool], cycle: usize, first: usize) {
        let (mut node, mut edges) = (first, Vec::new());
        for (&action, &kind) in self.all[cycle].actions.iter().zip(&self.all[cycle].kinds) {
            let fits = |&edge: &usize| {
                is_tight[edge] && (graph.edges[edge].action, graph.edges[edge].kind) == (Some(action), kind)
            };
            let Some(edge) = graph.leaving(node).find(fits) else { return };
            node = graph.edges[edge].to;
            edges.push(edge);
        }
        if node == first {
            for (place, &edge) in edges.iter().enumerate() {
                self.at[graph.edges[edge].from] |= 1 << cycle;
                self.places.entry((graph.edges[edge].from, cycle)).or_insert(place);
            }
        }
    }
}

impl Cycle {
    /// `None` if it changes nothing, or cannot be repeated for long.
    fn along(graph: &Graph, edges: &[usize]) -> Option<Cycle> {
        let stage = graph.kind(edges[0]).from;
        let change = |counter: usize| {
            let shifts = edges.iter().map(|&edge| match graph.kind(edge).label.updates[counter] {
                Update::Shift(change) => Some(i128::from(change)),
                Update::Reset(_) => None,
            });
            shifts.sum::<Option<i128>>().unwrap_or(0)
        };
        let changes: Vec<_> = (0..graph.origin.len()).map(change).collect();
        let has_room = changes.iter().zip(&graph.stages[stage]).all(|(&change, zone)| change == 0 || !zone.is_narrow);
        let actions = edges.iter().filter_map(|&edge| graph.edges[edge].action).collect();
        let kinds = edges.iter().map(|&edge| graph.edges[edge].kind).collect();
        (has_room && changes.iter().any(|&change| change != 0)).then_some(Cycle {
            stage,
            actions,
            kinds,
            changes,
            suppliers: 0,
        })
    }
}

/// Finds each cycle's suppliers, and returns the stocks.
fn order(cycles: &mut [Cycle], prices: &Prices) -> Vec<Vec<i128>> {
    let mut stocks: Vec<_> = prices.prices.iter().map(|prices| vec![0; prices.len()]).collect();
    for (spender, supplier) in
        (0..cycles.len()).flat_map(|a| (0..cycles.len()).map(move |b| (a, b))).collect::<Vec<_>>()
    {
        let stage = cycles[spender].stage;
        for (counter, price) in prices.prices[stage].iter().enumerate().filter(|it| !it.1.is_zero()) {
            let better = if price.is_negative() { 1 } else { -1 };
            let [spent, gained] = [spender, supplier].map(|cycle| better * cycles[cycle].changes[counter]);
            if cycles[supplier].stage == stage
                && spent < 0
                && gained > 0
                && cycles[supplier].suppliers >> spender & 1 == 0
            {
                cycles[spender].suppliers |= 1 << supplier;
                stocks[stage][counter] = better;
            }
        }
    }
    stocks
}

/// A counter that has no price, and room to move, may have any value.
fn vectors(graph: &Graph, prices: &Prices, cycles: &[Cycle], stage: usize) -> Vec<Vector> {
    let counters = graph.origin.len();
    let unit = |at: usize| -> Vector { (0..counters + cycles.len()).map(|entry| Int::from(entry == at)).collect() };
    let mut vectors = Vec::new();
    for (counter, zone) in graph.stages[stage].iter().enumerate() {
        let mut inner = graph.kinds.iter().filter(|kind| kind.from == stage && kind.to == Some(stage));
        let is_moved = inner.any(|kind| kind.label.updates[counter].shift() != 0);
        vectors.extend((is_moved && !zone.is_narrow && prices.prices[stage][counter].is_zero()).then(|| unit(counter)));
    }
    for (index, cycle) in cycles.iter().enumerate().filter(|it| it.1.stage == stage) {
        let mut vector = unit(counters + index);
        vector.iter_mut().zip(&cycle.changes).for_each(|(entry, &change)| *entry = change.into());
        vectors.push(vector);
    }
    vectors
}

fn on_any(graph: &Graph, is_tight: &[bool], budget: &Budget) -> Result<Vec<bool>, Stop> {
    let tight = |node: u32| graph.leaving(node as usize).filter(|&edge| is_tight[edge]);
    let components =
        representatives(graph.nodes() as u32, |node| tight(node).map(|it| graph.edges[it].to as u32), budget)?;
    let mut moves = vec![false; graph.nodes()];
    for (index, edge) in graph.edges.iter().enumerate() {
        let is_inside = is_tight[index] && components[edge.from] == components[edge.to];
        moves[components[edge.from] as usize] |=
            is_inside && graph.kind(index).label.updates.iter().any(|it| it.shift() != 0);
    }
    Ok(components.iter().map(|&component| moves[component as usize]).collect())
}
