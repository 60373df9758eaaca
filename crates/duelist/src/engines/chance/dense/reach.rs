//! Exactly which lanes of which nodes play can reach.

use std::collections::VecDeque;

use super::graph::{Branch, Graph, START};
use super::kernel::EndKind;
use super::lanes::Lanes;
use crate::base::budget::{Budget, Stop};

pub(super) struct Reach {
    /// For the lanes of each node in turn.
    is_reached: Vec<bool>,
    /// Where each node's lanes begin.
    starts: Vec<usize>,
}

impl Reach {
    /// `follow` is given a node and some of its lanes, and calls back with each branch that is taken, and where.
    pub(super) fn new(
        graph: &Graph,
        follow: impl Fn(u32, Lanes, &mut dyn FnMut(&Branch, Lanes)),
        budget: &Budget,
    ) -> Result<Reach, Stop> {
        if graph.size() + 24 * u64::from(graph.len()) > budget.memory_limit as u64 {
            return Err(Stop::Memory);
        }
        let starts =
            graph.nodes.iter().scan(0, |start, node| Some(std::mem::replace(start, *start + node.lanes.len())));
        let mut reach = Reach { is_reached: vec![false; graph.size() as usize], starts: starts.collect() };
        // For each node in the queue, a run that holds its new lanes.
        let (mut news, mut queue) = (vec![Lanes::default(); graph.nodes.len()], VecDeque::from([START]));
        reach.mark(graph, START, Lanes::one(0));
        news[START as usize] = Lanes::one(0);
        while let Some(node) = queue.pop_front() {
            budget.check()?;
            let runs: Vec<_> = reach.runs(graph, node, std::mem::take(&mut news[node as usize])).collect();
            for lanes in runs {
                follow(node, lanes, &mut |branch, lanes| {
                    for (term, next) in graph.terms(branch).filter(|(term, _)| !term.lanes.meet(lanes).is_empty()) {
                        let image = term.step.image(term.lanes.meet(lanes));
                        if reach.mark(graph, next, image) {
                            queue.extend(news[next as usize].is_empty().then_some(next));
                            news[next as usize] = news[next as usize].hull(image);
                        }
                    }
                });
            }
        }
        Ok(reach)
    }

    fn of_any_play(graph: &Graph, budget: &Budget) -> Result<Reach, Stop> {
        Reach::new(graph, |node, lanes, take| graph.branches(node).iter().for_each(|it| take(it, lanes)), budget)
    }

    /// Whether any of them is new.
    fn mark(&mut self, graph: &Graph, node: u32, lanes: Lanes) -> bool {
        let marks = &mut self.is_reached[self.starts[node as usize]..][lanes.from(graph.lanes(node).start)];
        marks.iter_mut().fold(false, |any, mark| any | !std::mem::replace(mark, true))
    }

    /// Those that are reached among some lanes of a node.
    pub(super) fn runs(&self, graph: &Graph, node: u32, lanes: Lanes) -> impl Iterator<Item = Lanes> + use<'_> {
        let marks = &self.is_reached[self.starts[node as usize]..][lanes.from(graph.lanes(node).start)];
        let runs = marks.chunk_by(|a, b| a == b).scan(lanes.start, |start, run| {
            *start += run.len() as i32;
            Some(run[0].then_some(Lanes { start: *start - run.len() as i32, end: *start }))
        });
        runs.flatten()
    }
}

/// Whether some play comes to a fault. The graph also has lanes that no play comes to.
pub(super) fn meets_fault(graph: &Graph, budget: &Budget) -> Result<bool, Stop> {
    if !graph.has_end(EndKind::Fault) {
        return Ok(false);
    }
    let reach = Reach::of_any_play(graph, budget)?;
    Ok((0..graph.len()).any(|node| {
        let mut ends = graph.branches(node).iter().flat_map(|branch| &graph.kernel(branch).ends);
        ends.any(|end| end.kind == EndKind::Fault && reach.runs(graph, node, end.lanes).next().is_some())
    }))
}

/// Whether some play comes to a node that is not explored.
pub(super) fn meets_frontier(graph: &Graph, budget: &Budget) -> Result<bool, Stop> {
    let reach = Reach::of_any_play(graph, budget)?;
    let mut frontier = (0..graph.len()).filter(|&node| graph.branches(node).is_empty());
    Ok(frontier.any(|node| reach.runs(graph, node, graph.lanes(node)).next().is_some()))
}
