//! The value of every node, component by component.

mod blocks;
mod choices;
mod closed_form;
mod error;
mod extrapolate;
mod game;
mod iterate;
mod order;
mod pass;
mod stalls;
mod sums;
mod system;

use std::sync::Mutex;

use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

use super::Refusal;
use super::graph::{Graph, START};
use super::runs::{Run, Runs};
use crate::base::budget::{Budget, Stop};
use blocks::Blocks;
use closed_form::ClosedForm;
use error::{Error, Growth};
use iterate::Iteration;
pub(super) use order::Order;
use order::{HEADER, Task};
pub(super) use pass::{Criterion, FLOOR, FLOOR_ERROR, Pass, Side};
pub(super) use sums::Instructions;
use sums::MARGIN;
use system::{Sources, System};

/// What a pass finds for the start.
pub(super) struct Solved {
    /// A bound on the pass's side.
    pub(super) value: f64,
    /// If all is explored, the truth differs from it by at most this part of the smaller of the two.
    pub(super) error: f64,
    pub(super) runs: Runs,
    pub(super) threads: usize,
}

/// What a thread keeps between components, to save allocations.
#[derive(Default)]
struct Workspace {
    system: System,
    closed_form: ClosedForm,
    iteration: Iteration,
    blocks: Blocks,
}

/// A task's values, and for each of its choices the node and the end of its runs.
struct Finished {
    values: Vec<f64>,
    runs: Vec<Run>,
    ends: Vec<(u32, usize)>,
}

struct Sweep<'s> {
    graph: &'s Graph,
    order: &'s Order,
    pass: &'s Pass,
    /// With the memory of one workspace.
    budget: Budget,
    arrays: Vec<Vec<f64>>,
}

pub(super) fn solve(graph: &Graph, order: &Order, pass: &Pass, budget: &Budget) -> Result<Solved, Refusal> {
    let threads = order.stages.iter().map(|tasks| tasks.len().min(budget.threads)).fold(1, usize::max);
    let pool = (threads > 1).then(|| ThreadPoolBuilder::new().num_threads(threads).build().ok()).flatten();
    let spare = budget.memory_limit.checked_sub(order.peak_bytes()).ok_or(Stop::Memory)?;
    // A quarter of what is spare is for the policy.
    let budget =
        Budget { memory_limit: (if pass.wants_policy { spare / 4 * 3 } else { spare }) / threads, ..budget.clone() };
    let mut sweep = Sweep { graph, order, pass, budget, arrays: Vec::new() };
    let workspaces: Vec<Mutex<Workspace>> = (0..threads).map(|_| Mutex::default()).collect();
    let mut runs = Runs::default();
    let mut by_last_reader: Vec<_> = (0..order.tasks.len()).collect();
    by_last_reader.sort_by_key(|&task| std::cmp::Reverse(order.tasks[task].last_reader));
    let mut run_stages = || {
        for (stage, tasks) in order.stages.iter().enumerate() {
            while let Some(task) = by_last_reader.pop_if(|task| order.tasks[*task].last_reader < stage) {
                sweep.arrays[task] = Vec::new();
            }
            let run = |task: usize| {
                let thread = pool.as_ref().and_then(|pool| pool.current_thread_index()).unwrap_or(0);
                sweep.run_task(task, &mut workspaces[thread].lock().expect("no task has panicked"))
            };
            let finished: Result<Vec<_>, _> = match pool {
                Some(_) if tasks.len() > 1 => tasks.clone().into_par_iter().with_max_len(1).map(run).collect(),
                _ => tasks.clone().map(run).collect(),
            };
            for finished in finished? {
                let mut start = 0;
                for &(node, end) in &finished.ends {
                    runs.set(node, |runs| {
                        runs.extend_from_slice(&finished.runs[std::mem::replace(&mut start, end)..end])
                    });
                }
                sweep.arrays.push(finished.values);
            }
            if runs.bytes() > spare / 4 || runs.is_full() {
                return Err(Refusal::Stopped(Stop::Memory));
            }
        }
        Ok(())
    };
    match &pool {
        Some(pool) => pool.install(run_stages)?,
        None => run_stages()?,
    }
    let home = order.homes[START as usize];
    let (array, offset) = (&sweep.arrays[home.task as usize], home.offset as usize);
    let error = Error { base: array[offset - 2], slope: array[offset - 1] }.at(-order.lowest_lane);
    let value = array[offset + home.first_lane.unsigned_abs() as usize];
    Ok(Solved { value, error: 1.001 * error.exp_m1(), runs, threads: pool.map_or(1, |_| threads) })
}

impl Sweep<'_> {
    fn run_task(&self, number: usize, workspace: &mut Workspace) -> Result<Finished, Refusal> {
        let (Sweep { graph, order, pass, budget, .. }, Task { components, values, .. }) =
            (self, &self.order.tasks[number]);
        let mut finished = Finished { values: vec![0.0; values + MARGIN], runs: Vec::new(), ends: Vec::new() };
        let Workspace { system, closed_form, iteration, blocks } = workspace;
        let (mut shifts, mut points) = (Vec::new(), Vec::new());
        for component in components.clone() {
            if (component - components.start).is_multiple_of(256) {
                budget.check()?;
            }
            let members = order.component(component);
            let array = |task: u32| &self.arrays.get(task as usize).unwrap_or(&finished.values)[..];
            let mut sources = Sources { graph, order, pass, array, shifts: emptied(shifts), points: emptied(points) };
            system.compile(members.clone(), &mut sources, budget)?;
            (shifts, points) = (emptied(sources.shifts), emptied(sources.points));
            let growth = if system.sums.is_empty() {
                system.for_each_row(system.width(), |_, values| values.fill(pass.unexplored()));
                Growth::Once(0.0)
            } else if !system.has_cycle() {
                Growth::Once(system.solve_at_once(pass))
            } else if let Some(growth) = closed_form.solve(system, pass, budget)? {
                growth
            } else {
                iteration.solve(system, blocks, pass, budget)?
            };
            let Error { base, slope } = system.error.grown(growth, system.lanes.shifted(-order.lowest_lane));
            for (row, &node) in order.nodes[members].iter().enumerate() {
                let (lanes, offset) = (graph.lanes(node), order.homes[node as usize].offset as usize);
                if offset > 0 {
                    finished.values[offset - HEADER..offset].copy_from_slice(&[base, slope]);
                    let values = &system.values[system.start_of(row)..][lanes.from(system.lanes.start)];
                    finished.values[offset..offset + lanes.len()].copy_from_slice(values);
                }
                if pass.wants_policy && !system.sums.is_empty() && graph.is_choice(node) {
                    choices::add_runs(system, row, lanes, pass, &mut finished.runs);
                    finished.ends.push((node, finished.runs.len()));
                }
            }
        }
        Ok(finished)
    }
}

/// The same allocation, free to borrow from somewhere else.
fn emptied<'b>(mut addends: Vec<sums::Addend<&[f64]>>) -> Vec<sums::Addend<&'b [f64]>> {
    addends.clear();
    addends.into_iter().map(|it| sums::Addend::new(&[][..], it.at, it.lanes, it.weight)).collect()
}
