//! The least cost of every node at every progress, for fights too short to settle into a cycle.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::graph::{Graph, Node, START};
use super::route::Route;
use crate::base::budget::{Budget, Stop};
use crate::base::integer::Int;

const MOST_ENTRIES: usize = 1 << 18;
const BYTES_PER_ENTRY: usize = 400;

pub(super) enum Table {
    /// With the best play, if it beats the score given.
    Complete {
        better: Option<Route>,
        entries: usize,
    },
    TooLarge,
}

#[derive(Clone, Copy)]
struct Entry {
    node: Node,
    progress: i128,
    cost: i128,
    /// The entry that this extends, and the action.
    before: Option<(usize, usize)>,
}

pub(super) fn fill(graph: &Graph, to_beat: Option<&Int>, budget: &Budget) -> Result<Table, Stop> {
    let only_pays = graph.edges.iter().all(|edge| edge.cost >= 0);
    let cheapest_exit = Int::from(graph.exits.iter().map(|exit| exit.cost).min().unwrap_or(0));
    let (mut to_beat, mut best) = (to_beat.cloned(), None);
    let mut entries = vec![Entry { node: START, progress: 0, cost: 0, before: None }];
    let mut least = FxHashMap::from_iter([((START, 0), 0)]);
    // An entry that improves is extended again, so the order matters only to the speed and to stopping early.
    let mut open = BinaryHeap::from([Reverse((0, 0))]);
    while let Some(Reverse((_, index))) = open.pop() {
        let Entry { node, progress, cost, .. } = entries[index];
        if index.is_multiple_of(256) {
            budget.check()?;
        }
        if only_pays && to_beat.as_ref().is_some_and(|it| Int::from(cost) + &cheapest_exit >= *it) {
            break;
        } else if entries.len() > MOST_ENTRIES.min(budget.memory_limit / 2 / BYTES_PER_ENTRY) {
            return Ok(Table::TooLarge);
        } else if least[&(node, progress)] < cost {
            continue;
        }
        for exit in graph.exits_of(node).iter().filter(|exit| exit.stretch.contains(progress)) {
            let score = Int::from(cost) + Int::from(exit.cost);
            if to_beat.as_ref().is_none_or(|it| score < *it) {
                (to_beat, best) = (Some(score), Some((index, exit.action)));
            }
        }
        for edge in graph.edges[graph.leaving(node)].iter().filter(|edge| edge.stretch.contains(progress)) {
            let (progress, cost) = (progress + i128::from(edge.progress), cost + i128::from(edge.cost));
            let known = least.entry((edge.to, progress)).or_insert(i128::MAX);
            if cost < *known {
                *known = cost;
                open.push(Reverse((if only_pays { cost } else { progress }, entries.len())));
                entries.push(Entry { node: edge.to, progress, cost, before: Some((index, edge.action)) });
            }
        }
    }
    let better = best.zip(to_beat).map(|((index, last), score)| {
        let earlier = std::iter::successors(entries[index].before, |&(index, _)| entries[index].before);
        let mut prefix: Vec<_> = last.into_iter().chain(earlier.map(|(_, action)| action)).collect();
        prefix.reverse();
        Route { prefix, score, ..Route::default() }
    });
    Ok(Table::Complete { better, entries: least.len() })
}
