//! The system's graph, with a copy for each *stage*: a box of counter values in which the same moves apply.
//!
//! Any cut into stages gives true bounds, since each edge keeps its own guard. A good cut makes them tight.

use rustc_hash::FxHashMap;

use super::system::{Label, System};
use crate::base::budget::Budget;
use crate::base::interval::{FAR, WordInterval};
use crate::base::paths::firsts;
use crate::engines::leap::NoProof;
use crate::engines::leap::probe::Update;
use crate::engines::reasons::Objection;

/// Every qualifying end leads here.
pub(super) const END: usize = 0;
pub(super) const START: usize = 1;

const MOST_STAGES: usize = 100;
const BYTES_PER_EDGE: usize = 150;

/// One stretch of a counter's values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Zone {
    pub(super) range: WordInterval,
    /// Whether a few moves cross it, as at the border between two long stretches.
    pub(super) is_narrow: bool,
}

/// A label, where it leads from one stage to another. Its guard holds just the values that do so.
pub(super) struct Kind {
    pub(super) from: usize,
    pub(super) to: Option<usize>,
    pub(super) label: Label,
}

#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub(super) from: usize,
    pub(super) to: usize,
    pub(super) action: Option<usize>,
    pub(super) kind: usize,
}

pub(super) struct Graph {
    /// A zone for each counter. The first choice is in stage 0.
    pub(super) stages: Vec<Vec<Zone>>,
    pub(super) kinds: Vec<Kind>,
    pub(super) stage_of: Vec<usize>,
    /// By their source.
    pub(super) edges: Vec<Edge>,
    first_edges: Vec<usize>,
    /// Indices into `edges`, by their target.
    pub(super) arrivals: Vec<usize>,
    pub(super) first_arrivals: Vec<usize>,
    pub(super) origin: Vec<i128>,
}

impl Graph {
    pub(super) fn of(system: &System, budget: &Budget) -> Result<Graph, NoProof> {
        let zones: Vec<_> = (0..system.counters.len()).map(|counter| zones(system, counter)).collect();
        let first = zones.iter().zip(&system.origin).map(|(all, &it)| all.iter().find(|zone| zone.range.contains(it)));
        let first: Option<Vec<_>> = first.map(Option::<&Zone>::copied).collect();
        let mut stages = vec![first.ok_or(NoProof::Declined(Objection::StartTooLarge))?];
        let (mut kinds, mut kinds_of, mut edges) = (Vec::new(), FxHashMap::default(), Vec::new());
        let (mut nodes, mut node_of) = (vec![(0, 0); 2], FxHashMap::from_iter([((0, 0), START)]));
        let mut from = START;
        while let Some(&(state, stage)) = nodes.get(from) {
            budget.check()?;
            for step in &system.moves[state] {
                let made = kinds_of.entry((step.label, stage)).or_insert_with(|| {
                    let first = kinds.len();
                    split(&system.labels[step.label], step.to.is_none(), stage, &zones, &mut stages, &mut kinds);
                    first..kinds.len()
                });
                for kind in made.clone() {
                    let to = step.to.zip(kinds[kind].to).map_or(END, |place| {
                        *node_of.entry(place).or_insert_with(|| {
                            nodes.push(place);
                            nodes.len() - 1
                        })
                    });
                    edges.push(Edge { from, to, action: step.action, kind });
                }
                if stages.len() > MOST_STAGES || (edges.len() + kinds.len()) * BYTES_PER_EDGE > budget.memory_limit / 4
                {
                    return Err(NoProof::Declined(Objection::TooManyStates));
                }
            }
            from += 1;
        }
        let mut arrivals: Vec<_> = (0..edges.len()).collect();
        arrivals.sort_by_key(|&edge| edges[edge].to);
        Ok(Graph {
            first_edges: firsts(nodes.len(), edges.iter().map(|edge| edge.from)),
            first_arrivals: firsts(nodes.len(), edges.iter().map(|edge| edge.to)),
            stage_of: nodes.iter().map(|node| node.1).collect(),
            origin: system.origin.clone(),
            stages,
            kinds,
            edges,
            arrivals,
        })
    }

    pub(super) fn nodes(&self) -> usize {
        self.stage_of.len()
    }

    pub(super) fn leaving(&self, node: usize) -> std::ops::Range<usize> {
        self.first_edges[node]..self.first_edges[node + 1]
    }

    pub(super) fn kind(&self, edge: usize) -> &Kind {
        &self.kinds[self.edges[edge].kind]
    }
}

/// Adds a kind for each stage that the label can lead to from this one.
fn split(
    label: &Label,
    ends: bool,
    from: usize,
    zones: &[Vec<Zone>],
    stages: &mut Vec<Vec<Zone>>,
    kinds: &mut Vec<Kind>,
) {
    let mut ways = vec![(Vec::new(), Vec::new())];
    for (counter, zones) in zones.iter().enumerate() {
        let here = stages[from][counter];
        let guard = label.guard[counter].meet(here.range);
        let leading_to = |&zone: &Zone| match label.updates[counter] {
            Update::Shift(change) => Some((guard.meet(zone.range.measured_from(change.into())), zone)),
            Update::Reset(value) => zone.range.contains(value.into()).then_some((guard, zone)),
        };
        let mut parts = if ends { vec![(guard, here)] } else { zones.iter().filter_map(leading_to).collect() };
        parts.retain(|(guard, _)| guard.low <= guard.high);
        let extended = |(guards, target): &(Vec<_>, Vec<_>), &(guard, zone): &(WordInterval, Zone)| {
            ([&guards[..], &[guard]].concat(), [&target[..], &[zone]].concat())
        };
        ways = ways.iter().flat_map(|way| parts.iter().map(|part| extended(way, part))).collect();
    }
    for (guard, target) in ways {
        let to = stages.iter().position(|stage| *stage == target).unwrap_or_else(|| {
            stages.push(target);
            stages.len() - 1
        });
        kinds.push(Kind { from, to: (!ends).then_some(to), label: Label { guard, ..label.clone() } });
    }
}

/// Cuts a counter's range where the moves that go on change.
fn zones(system: &System, counter: usize) -> Vec<Zone> {
    let (whole, going) = (system.ranges[counter], system.labels.iter().filter(|label| !label.updates.is_empty()));
    let stride = going.clone().map(|label| label.updates[counter].shift().unsigned_abs()).max().unwrap_or(0);
    let guards: Vec<_> = going.map(|label| label.guard[counter]).collect();
    let mut cuts: Vec<_> = guards.iter().chain([&whole]).flat_map(|guard| [guard.low, guard.high + 1]).collect();
    cuts.sort_unstable();
    cuts.dedup();
    let mut zones: Vec<Zone> = Vec::new();
    for ends in cuts.windows(2) {
        let range = WordInterval { low: ends[0], high: ends[1] - 1 };
        let is_narrow = range.low > -FAR && range.high < FAR && range.high - range.low < 2 * i128::from(stride);
        match zones.last_mut() {
            Some(last) if last.is_narrow && is_narrow => last.range.high = range.high,
            _ => zones.push(Zone { range, is_narrow }),
        }
    }
    // A narrow zone in which moves only drop out, as near death, joins its neighbour.
    let meets = |guard: &WordInterval, zone: Zone| guard.low <= zone.range.high && zone.range.low <= guard.high;
    for index in (0..zones.len()).rev() {
        let zone = zones[index];
        let covers = |&other: &usize| {
            zones.get(other).is_some_and(|&it| guards.iter().all(|guard| !meets(guard, zone) || meets(guard, it)))
        };
        if let Some(other) = [index + 1, index.wrapping_sub(1)].into_iter().find(covers).filter(|_| zone.is_narrow) {
            let WordInterval { low, high } = zones[other].range;
            zones[other].range = WordInterval { low: low.min(zone.range.low), high: high.max(zone.range.high) };
            zones.remove(index);
        }
    }
    zones
}
