//! Search, then leap: an opening with many states may leave only a few simple fights behind it.
//!
//! The race is searched turn by turn, without the states that others dominate. Some best play passes one of the states
//! that are still open, so the best of their fights is the fight's own best.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use dashu_ratio::RBig;

use super::{FEW_STATES, Task};
use crate::analysis::Better;
use crate::base::budget::Stop;
use crate::engines::leap::{ranges_of, stages};
use crate::engines::outcome::{Outcome, Partial, Play};
use crate::engines::reasons::{Argument, Cause};
use crate::model::code::TURNS;
use crate::model::machine::{Machine, Moved, Program};
use crate::plan::Plan;
use crate::states::memory::{Meter, share_of};
use crate::states::packing::Layout;
use crate::states::store::Store;

/// The states that may be expanded, and those that may be left to leap from.
const MOST_STATES: usize = 6_000_000;
const MOST_LEFT: usize = 200;

/// The turn of the first try to leap. Each later one is at twice the turn.
const FIRST_TRY: i64 = 32;

/// A state's parent and the action from there, unless it is the first.
type Arrival = Option<(u32, u32)>;

/// By turn, and then so that no state dominates one before it. With the state, and the move that led there.
type Waiting = Reverse<(i64, Vec<i64>, Vec<i64>, Arrival)>;

/// For each expanded state.
type Tree = Vec<Arrival>;

pub(super) fn solve(task: &mut Task) {
    if task.rules.wants_fewest_turns() && !task.rules.wins.is_empty() && task.rules.goal.turn_limit.is_none() {
        // A limit only ends this step.
        search(task).ok();
    }
}

fn search(task: &mut Task) -> Result<(), Stop> {
    let rules = task.rules;
    let start = task.start.iter().map(|&cell| i64::try_from(cell).map_err(|_| Stop::Work));
    let start: Vec<_> = start.collect::<Result<_, _>>()?;
    // States come in the order of their turns, so one that is stored is never the later.
    let facts = &task.analysis.facts.variable_facts;
    let left_out = (facts[TURNS].better == Better::Less).then_some(TURNS);
    let (program, layout) = (Program::new(rules), Layout::new(facts, 0, left_out, false));
    let (mut machine, mut place, mut store) = (Machine::new(rules, &program), layout.blank_place(), Store::new());
    let (meter, mut tree) = (Meter::new(share_of(task.budget.memory_limit, program.bytes()) / 2), Tree::new());
    let waiting_bytes = 2 * size_of::<Waiting>() + 16 * start.len() + 64;
    let mut next_try = start[TURNS] + FIRST_TRY;
    let mut open: BinaryHeap<Waiting> = BinaryHeap::from([Reverse((start[TURNS], Vec::new(), start, None))]);
    meter.take(waiting_bytes)?;
    while let Some(turn) = open.peek().map(|it| it.0.0) {
        if task.known.best.as_ref().is_some_and(|best| best.value <= turn.into()) {
            break;
        } else if turn >= next_try {
            next_try = turn.saturating_mul(2);
            // The states of this turn are all here, and are put to the test of dominance in a store of their own.
            let (mut left, mut fresh, mut sorted) = (Vec::new(), Store::new(), open.clone().into_sorted_vec());
            while let Some(Reverse((_, _, state, arrival))) = sorted.pop().filter(|_| left.len() <= MOST_LEFT) {
                layout.locate(&state, 0, false, &mut place);
                if !store.dominates(&place) && fresh.admit(&layout, &place, &meter)? {
                    left.push((state, arrival));
                }
            }
            if left.len() <= MOST_LEFT && leap(task, &tree, &left, turn).is_some() {
                return Ok(());
            }
        }
        let Some(Reverse((_, _, state, arrival))) = open.pop() else { break };
        meter.give_back(waiting_bytes);
        layout.locate(&state, 0, false, &mut place);
        if !store.admit(&layout, &place, &meter)? {
            continue;
        } else if tree.len() == MOST_STATES {
            return Err(Stop::Work);
        } else if tree.len().is_multiple_of(256) {
            task.budget.check()?;
        }
        meter.push(&mut tree, arrival)?;
        machine.stand_at(&state);
        for action in 0..rules.actions.len() {
            let arrival = Some((tree.len() as u32 - 1, action as u32));
            match machine.play(action).map_err(|_| Stop::Work)? {
                Moved::On => {
                    layout.locate(machine.next(), 0, false, &mut place);
                    if !store.dominates(&place) {
                        meter.take(waiting_bytes)?;
                        open.push(Reverse((
                            machine.next()[TURNS],
                            place.point.clone(),
                            machine.next().to_vec(),
                            arrival,
                        )));
                    }
                }
                Moved::Ended(ending) if rules.qualifies(ending) => {
                    let [turns, _] = machine.goal().map_err(|_| Stop::Work)?;
                    let value = turns.to_big().into();
                    if task.known.best.as_ref().is_none_or(|best| value < best.value) {
                        let plan = plan_to(task, &tree, arrival);
                        task.offer(Some(Play { plan, value }));
                    }
                }
                _ => {}
            }
        }
    }
    conclude(task, None, Argument::Searched(tree.len() as u64));
    Ok(())
}

/// Solves the fight from each state that is left. `None` if any has too large a graph.
fn leap(task: &mut Task, tree: &Tree, left: &[(Vec<i64>, Arrival)], turn: i64) -> Option<()> {
    let (ranges, mut least) = (ranges_of(task.rules, task.analysis, &task.start), None::<RBig>);
    let mut rest = task.rules.clone();
    for (state, arrival) in left.iter().rev() {
        let state: Vec<_> = state.iter().map(|&cell| i128::from(cell)).collect();
        rest.resume_at(&state);
        let outcome = stages::solve(&rest, (&state, &ranges), FEW_STATES, &task.budget).ok()?.outcome;
        if let Some(play) =
            outcome.play().filter(|it| task.known.best.as_ref().is_none_or(|best| it.value < best.value))
        {
            let mut plan = plan_to(task, tree, *arrival);
            play.plan.steps.iter().for_each(|step| plan.push(step.clone()));
            task.try_plan(Some(plan));
        }
        if let Outcome::Solved(Play { value: bound, .. }) | Outcome::Stopped(_, Partial { bound: Some(bound), .. }) =
            outcome
        {
            least = least.into_iter().chain([bound]).min();
        }
    }
    conclude(task, least, Argument::Opening { turns: turn - 1, states: tree.len(), left: left.len() });
    Some(())
}

/// Every play that the best one does not match scores at least `least`.
fn conclude(task: &mut Task, least: Option<RBig>, argument: Argument) {
    match least.into_iter().chain(task.known.best.as_ref().map(|best| best.value.clone())).min() {
        Some(bound) => task.tighten(bound, || vec![argument]),
        None => (task.known.defeat, task.known.argument) = (Some(Cause::NoWayInStages), vec![argument]),
    }
}

fn plan_to(task: &Task, tree: &Tree, arrival: Arrival) -> Plan {
    let moves = std::iter::successors(arrival, |&(parent, _)| tree[parent as usize]);
    let mut actions: Vec<_> = moves.map(|(_, action)| action as usize).collect();
    actions.reverse();
    Plan::folded(task.rules.actions.iter().map(|action| action.name.clone()).collect(), &actions)
}
