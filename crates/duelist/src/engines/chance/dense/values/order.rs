//! The order of work: each strongly connected component after those that it leads to.
//!
//! Components are gathered into *tasks*, whose values share one array, and tasks into *stages*, whose tasks do not
//! depend on one another. An array is dropped after the last stage that reads it.

use std::ops::Range;

use super::sums::MARGIN;
use crate::base::budget::{Budget, Stop};
use crate::base::graph::visit_components;
use crate::engines::chance::dense::graph::{Graph, START};

/// Work is shared out only among so many components in a row, which keeps what they read in the cache.
const WINDOW: usize = 8192;
/// In products of a weight and a value.
const TASK_WORK: u64 = 400_000;
const TASK_VALUES: usize = 1 << 16;
/// Before a node's values stand the two numbers of their [`Error`](super::error::Error).
pub(super) const HEADER: usize = 2;

#[derive(Clone, Copy, Default)]
pub(super) struct Home {
    /// Its place in [`Order::nodes`].
    pub(super) position: u32,
    pub(super) task: u32,
    /// Where its values begin in its task's array, or 0 if no other component reads them, and their first lane.
    pub(super) offset: u32,
    pub(super) first_lane: i32,
}

#[derive(Default)]
pub(super) struct Task {
    pub(super) components: Range<usize>,
    pub(super) values: usize,
    pub(super) last_reader: usize,
}

#[derive(Default)]
pub(in super::super) struct Order {
    /// Those of a component stand together, in the order of a sweep.
    pub(super) nodes: Vec<u32>,
    /// Where each component ends in `nodes`.
    ends: Vec<u32>,
    pub(super) homes: Vec<Home>,
    pub(super) tasks: Vec<Task>,
    pub(super) stages: Vec<Range<usize>>,
    /// The most components with cycles that a play can pass.
    pub(in super::super) depth: u32,
    pub(super) lowest_lane: i32,
}

struct Component {
    nodes: Range<u32>,
    /// Within its window, it depends only on components of lower levels.
    level: u32,
    depth: u32,
    work: u64,
}

struct Condensation {
    /// Component by component.
    nodes: Vec<u32>,
    components: Vec<Component>,
    /// Whether each node is read from outside its component.
    is_read: Vec<bool>,
}

impl Order {
    pub(in super::super) fn new(graph: &Graph, budget: &Budget) -> Result<Order, Stop> {
        let Condensation { nodes, mut components, is_read } = components(graph, budget)?;
        let mut order = Order { homes: vec![Home::default(); graph.nodes.len()], ..Order::default() };
        order.depth = components.last().map_or(0, |start| start.depth);
        let mut is_open = false;
        for window in components.chunks_mut(WINDOW) {
            if budget.threads > 1 {
                window.sort_by_key(|component| component.level);
            }
            for level in window.chunk_by(|a, b| budget.threads > 1 && a.level == b.level) {
                let is_shared = level.len() > 1 && level.iter().map(|it| it.work).sum::<u64>() >= TASK_WORK;
                let mut work = 0;
                for (index, component) in level.iter().enumerate() {
                    let is_full = order.tasks.last().is_none_or(|task| task.values > TASK_VALUES);
                    if is_shared && index == 0 || !is_shared && (is_full || !is_open) {
                        order.stages.push(order.tasks.len()..order.tasks.len());
                        order.add_task();
                    } else if is_shared && (is_full || work >= TASK_WORK / 4) {
                        order.add_task();
                        work = 0;
                    }
                    (work, is_open) = (work + component.work, !is_shared);
                    order.add_component(
                        graph,
                        &nodes[component.nodes.start as usize..component.nodes.end as usize],
                        &is_read,
                    )?;
                }
            }
        }
        order.find_last_readers(graph, budget)?;
        Ok(order)
    }

    /// Its positions in `nodes`.
    pub(super) fn component(&self, component: usize) -> Range<usize> {
        component.checked_sub(1).map_or(0, |before| self.ends[before]) as usize..self.ends[component] as usize
    }

    /// The most that the arrays of values take at one time.
    pub(in super::super) fn peak_bytes(&self) -> usize {
        let (mut dropped, mut held, mut peak) = (vec![0; self.stages.len()], 0, 0);
        for (stage, tasks) in self.stages.iter().enumerate() {
            for task in &self.tasks[tasks.clone()] {
                held += task.values + MARGIN;
                dropped[task.last_reader] += task.values + MARGIN;
            }
            peak = peak.max(held);
            held -= dropped[stage];
        }
        peak.saturating_mul(size_of::<f64>())
    }

    fn add_task(&mut self) {
        let (components, last_reader) = (self.ends.len()..self.ends.len(), self.stages.len() - 1);
        self.tasks.push(Task { components, values: MARGIN, last_reader });
        self.stages[last_reader].end += 1;
    }

    fn add_component(&mut self, graph: &Graph, nodes: &[u32], is_read: &[bool]) -> Result<(), Stop> {
        let number = self.tasks.len() - 1;
        let task = &mut self.tasks[number];
        for &node in nodes {
            let (lanes, position) = (graph.lanes(node), self.nodes.len() as u32);
            let offset = u32::try_from(task.values + HEADER).map_err(|_| Stop::Memory)?;
            let offset = if is_read[node as usize] { offset } else { 0 };
            self.homes[node as usize] = Home { position, task: number as u32, offset, first_lane: lanes.start };
            self.lowest_lane = self.lowest_lane.min(lanes.start);
            self.nodes.push(node);
            task.values += if offset > 0 { HEADER + lanes.len() } else { 0 };
        }
        self.ends.push(self.nodes.len() as u32);
        task.components.end += 1;
        Ok(())
    }

    fn find_last_readers(&mut self, graph: &Graph, budget: &Budget) -> Result<(), Stop> {
        let mut readers: Vec<_> = self.tasks.iter().map(|task| task.last_reader).collect();
        for task in &self.tasks {
            budget.check()?;
            let nodes = self.component(task.components.start).start..self.component(task.components.end - 1).end;
            for &next in self.nodes[nodes].iter().flat_map(|&node| graph.successors(node)) {
                readers[self.homes[next as usize].task as usize] = task.last_reader;
            }
        }
        self.tasks.iter_mut().zip(readers).for_each(|(task, reader)| task.last_reader = reader);
        Ok(())
    }
}

fn components(graph: &Graph, budget: &Budget) -> Result<Condensation, Stop> {
    let mut is_read = vec![false; graph.nodes.len()];
    is_read[START as usize] = true;
    let (mut nodes, mut components) = (Vec::with_capacity(graph.nodes.len()), Vec::<Component>::new());
    let (mut numbers, mut marks) = (vec![u32::MAX; graph.nodes.len()], vec![0; graph.nodes.len()]);
    visit_components(
        graph.len(),
        [START],
        |node| graph.successors(node).iter().copied(),
        budget,
        |members| {
            let (number, first) = (components.len(), nodes.len() as u32);
            members.iter().for_each(|&node| numbers[node as usize] = number as u32);
            let (mut level, mut depth, mut work, mut has_cycle) = (0, 0, 0, false);
            for &node in members {
                let terms: usize = graph.branches(node).iter().map(|branch| graph.kernel(branch).depth as usize).sum();
                work += (terms as u64 + 8) * (graph.lanes(node).len() as u64 + 64);
                for (target, next) in graph.successors(node).iter().map(|&next| (next, numbers[next as usize] as usize))
                {
                    let Some(earlier) = components.get(next) else {
                        has_cycle = true;
                        continue;
                    };
                    (depth, is_read[target as usize]) = (depth.max(earlier.depth), true);
                    if next / WINDOW == number / WINDOW {
                        level = level.max(earlier.level + 1);
                    }
                }
            }
            match members {
                [only] => nodes.push(*only),
                _ => sweep_order(
                    graph,
                    members[0],
                    |node| numbers[node as usize] == number as u32,
                    &mut marks,
                    &mut nodes,
                ),
            }
            let (depth, work) = if has_cycle { (depth + 1, 2 * work) } else { (depth, work) };
            components.push(Component { nodes: first..nodes.len() as u32, level, depth, work });
            Ok::<_, Stop>(())
        },
    )?;
    Ok(Condensation { nodes, components, is_read })
}

/// The choices come in postorder, and before each the nodes up to the next choices. So a sweep takes in at least one
/// more choice, and a whole attempt if only a restart goes back.
fn sweep_order(graph: &Graph, root: u32, is_member: impl Fn(u32) -> bool, marks: &mut [u8], order: &mut Vec<u32>) {
    let mut postorder = |root: u32, mark: u8, enters: &dyn Fn(u32) -> bool, order: &mut Vec<u32>| {
        marks[root as usize] = mark;
        let mut path = vec![(root, graph.successors(root).iter())];
        while let Some((node, rest)) = path.last_mut() {
            if let Some(&next) = rest.find(|&&next| marks[next as usize] != mark && is_member(next) && enters(next)) {
                marks[next as usize] = mark;
                path.push((next, graph.successors(next).iter()));
            } else {
                order.push(*node);
                path.pop();
            }
        }
    };
    let mut all = Vec::new();
    postorder(root, 1, &|_| true, &mut all);
    for choice in all.into_iter().filter(|&node| graph.is_choice(node)) {
        postorder(choice, 2, &|next| !graph.is_choice(next), order);
    }
}
