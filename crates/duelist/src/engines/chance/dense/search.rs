//! Explores until the bounds are close enough.

use std::sync::Arc;
use std::time::Duration;

use dashu_ratio::RBig;
use web_time::Instant;

use super::Refusal;
use super::bounds::{Bounds, Extent, Finding};
use super::draws::Draws;
use super::explore::Explorer;
use super::graph::Graph;
use super::layout::Layout;
use super::layouts::Layouts;
use super::machine::Machine;
use super::policy::DensePolicy;
use super::program::Program;
use super::runs::Runs;
use super::survey::Seen;
use super::values::Instructions;
use crate::base::budget::{Budget, Progress, Stop};
use crate::base::number::Number;
use crate::engines::chance::{Policy, RESERVED, Request, Verdict};
use crate::engines::reasons::{Argument, Cause, NotDense};
use crate::model::Rules;
use crate::model::code::TURNS;

/// A graph that seems to have no end is solved at this many nodes, and whenever they have grown by this factor.
const FIRST_LOOK: u32 = 256;
const GROWTH: u32 = 2;
/// Progress is told after so many nodes, if this long has passed.
const NODES_PER_REPORT: u32 = 4096;
const TIME_PER_REPORT: Duration = Duration::from_millis(200);
/// The share of the time for solving a graph. The rest is for bounds from a part of it, should that fail.
const ALL_BUT_A_PART: f64 = 0.92;

struct Search<'s> {
    rules: &'s Rules,
    program: &'s Program,
    bounds: Bounds<'s>,
    budget: &'s Budget,
}

enum Ending {
    Solved(Box<Graph>, Runs),
    Unwinnable,
}

pub(in super::super) fn solve(
    rules: &Rules,
    request: Request,
    budget: &Budget,
    argument: &mut Vec<Argument>,
) -> Result<Verdict, NotDense> {
    solve_with(rules, request, Instructions::best(), budget, argument)
}

pub(super) fn solve_with(
    rules: &Rules,
    request: Request,
    instructions: Instructions,
    budget: &Budget,
    argument: &mut Vec<Argument>,
) -> Result<Verdict, NotDense> {
    if request.is_exact {
        return Err(NotDense::Fractions);
    }
    let budget =
        &Budget { memory_limit: budget.memory_limit - RESERVED.min(budget.memory_limit / 4 * 3), ..budget.clone() };
    let [mut lower, mut upper] = [0, 1].map(|bound| rules.goal.is_chance.then(|| bound.into()));
    let result = Program::new(rules, budget).and_then(|mut program| {
        // An unexplored node counts as 0, which must not leave out a constant that every ending would pay.
        if !program.has_payoffs && !program.is_chance {
            let [numerator, denominator] = Machine::new(&program).goal().map_err(|_| NotDense::Fault)?;
            program.at_start += RBig::from_parts_signed(numerator.into(), denominator.into());
        }
        let (program, mut draws) = (&program, Draws::default());
        let mut layouts = Layouts::new(rules, program, &mut draws, budget)?;
        let mut search = Search { rules, program, bounds: Bounds::new(rules, program, request, instructions), budget };
        let result =
            layouts.try_each(&mut draws, |layouts, layout, draws| search.explore(layouts, layout, draws, argument));
        (lower, upper) = (search.bounds.lower, search.bounds.upper);
        result.map(|(ending, layout)| match ending {
            Ending::Unwinnable => None,
            Ending::Solved(graph, runs) => {
                let policy = || Arc::new(DensePolicy::new(rules, program, *graph, layout, runs)) as Arc<dyn Policy>;
                Some(request.wants_policy.then(policy))
            }
        })
    });
    match (result, lower, upper) {
        (Ok(Some(policy)), Some(lower), Some(upper)) => Ok(Verdict::Solved { lower, upper, policy }),
        (Ok(_), ..) => Ok(Verdict::Unwinnable(Cause::NotSure)),
        (Err(Refusal::Stopped(stop)), lower, upper) => Ok(Verdict::Stopped { stop, lower, upper }),
        (Err(Refusal::Declined(reason)), ..) => Err(reason),
        (Err(Refusal::Misfit(_)), ..) => Err(NotDense::LargeNumbers),
    }
}

impl Search<'_> {
    fn explore(
        &mut self,
        layouts: &Layouts,
        layout: &Layout,
        draws: &mut Draws,
        argument: &mut Vec<Argument>,
    ) -> Result<Ending, Refusal> {
        let mut explorer = Explorer::new(self.program, layout, &layouts.start, draws, self.budget)?;
        let (mut look, mut told, mut ranges) = (FIRST_LOOK, Instant::now(), Vec::new());
        // Half the time and a third of the memory are kept for solving what has been explored.
        let share = |whole: &Budget| Budget { memory_limit: whole.memory_limit / 3 * 2, ..whole.share_of_limit(0.5) };
        let mut budget = share(self.budget);
        loop {
            let stop = match explorer.explore(look.min(explorer.explored() + NODES_PER_REPORT), &budget) {
                Ok(()) => None,
                Err(Refusal::Stopped(stop @ (Stop::Time | Stop::Memory))) => Some(stop),
                Err(refusal) => return Err(refusal),
            };
            self.tell(&explorer, &mut told);
            let is_complete = explorer.is_complete();
            let is_due = explorer.explored() >= look;
            look = if is_due { look.saturating_mul(GROWTH) } else { look };
            if !(is_complete
                || stop.is_some()
                || is_due && self.seems_endless(&explorer.graph, layout, &layouts.seen, &mut ranges))
            {
                continue;
            }
            let rest = Budget {
                memory_limit: self.budget.memory_limit.saturating_sub(explorer.bytes()),
                ..self.budget.clone()
            };
            let extent = match stop {
                _ if is_complete => Extent::Complete,
                Some(_) => Extent::Stopped,
                None => Extent::Growing,
            };
            let finding = self.bounds.tighten(&explorer.graph, layout, extent, &rest.share_of_limit(ALL_BUT_A_PART));
            let (graph, lane) = (&explorer.graph, layout.axis.map(|axis| axis.slot));
            argument.clear();
            argument.push(Argument::Swept {
                explored: explorer.explored(),
                met: graph.len(),
                states: graph.size(),
                lane,
                threads: self.bounds.threads,
            });
            match finding {
                Ok(Finding::Tight(runs)) => return Ok(Ending::Solved(Box::new(explorer.finish()), runs)),
                Ok(Finding::Unwinnable) => return Ok(Ending::Unwinnable),
                Ok(Finding::Loose) if is_complete => return Err(Stop::Work.into()),
                Ok(Finding::Loose) if stop == Some(Stop::Memory) => return Err(Stop::Memory.into()),
                Ok(Finding::Loose) => {}
                Err(Refusal::Stopped(stop @ (Stop::Time | Stop::Memory))) => {
                    self.settle_for_part(explorer.finish(), layout, &rest)?;
                    return Err(stop.into());
                }
                Err(refusal) => return Err(refusal),
            }
            budget = share(self.budget);
        }
    }

    /// Takes bounds from more and more of the first nodes, as far as the limits allow.
    fn settle_for_part(&mut self, mut graph: Graph, layout: &Layout, budget: &Budget) -> Result<(), Refusal> {
        let counts =
            std::iter::successors(Some(graph.len() / 2), |count| Some(count / 3).filter(|&it| it >= FIRST_LOOK));
        for count in counts.collect::<Vec<_>>().into_iter().rev() {
            graph.ignored = graph.len() - count;
            match self.bounds.tighten(&graph, layout, Extent::Stopped, budget) {
                Ok(_) => {}
                Err(Refusal::Stopped(Stop::Time | Stop::Memory)) => break,
                Err(refusal) => return Err(refusal),
            }
        }
        Ok(())
    }

    /// Whether a variable has gone further since the last look, other than towards 0 or, within reason, an ending.
    fn seems_endless(&self, graph: &Graph, layout: &Layout, seen: &[Seen], ranges: &mut Vec<[i64; 2]>) -> bool {
        let newest: Vec<_> = (0..graph.len()).rev().filter(|&node| graph.is_choice(node)).take(4096).collect();
        let is_first = ranges.is_empty();
        ranges.extend(seen.iter().enumerate().filter(|_| is_first).map(|(slot, seen)| {
            let ends = self.rules.wins.iter().chain(&self.rules.losses).any(|rule| rule.reads.contains(&slot));
            let room = seen.greatest.abs_diff(seen.least).saturating_mul(2);
            let [least, greatest] = if ends {
                [seen.least.saturating_sub_unsigned(room), seen.greatest.saturating_add_unsigned(room)]
            } else {
                [seen.start; 2]
            };
            [least.min(0), greatest.max(0)]
        }));
        let is_limited = |slot| layout.is_lane(slot) || slot == TURNS && self.rules.goal.turn_limit.is_some();
        let mut has_grown = false;
        for slot in self.program.kept(self.program.choice).filter(|&slot| !is_limited(slot)) {
            let values = newest.iter().map(|&node| layout.read(graph.rows.get(node), slot));
            let range = values.fold(ranges[slot], |[least, greatest], value| [least.min(value), greatest.max(value)]);
            has_grown |= std::mem::replace(&mut ranges[slot], range) != range;
        }
        has_grown && !is_first
    }

    fn tell(&self, explorer: &Explorer, told: &mut Instant) {
        if let Some(listener) = self.budget.listener.as_ref().filter(|_| told.elapsed() >= TIME_PER_REPORT) {
            let bounds = [&self.bounds.lower, &self.bounds.upper].map(|bound| bound.clone().map(Number));
            let [best, bound] = self.rules.goal.objective.worst_first(bounds);
            listener(&Progress { states: explorer.explored().into(), best, bound, fights: None });
            *told = Instant::now();
        }
    }
}
