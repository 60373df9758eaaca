//! The targets of a fight, and all that their own actions can make of each.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::vague::{Doubter, Vague};
use crate::base::budget::{Meter, Stop};
use crate::base::graph::linked;
use crate::base::integer::Int;
use crate::base::interval::Interval;
use crate::model::code::{Expr, Slot, TURNS};
use crate::model::game::Game;
use crate::model::linear::Linear;
use crate::model::{Action, Rules};

/// An action that touches more is not aimed at one target.
const MOST_VARIABLES: usize = 4;

/// A target with more outcomes stays in the state from the start.
const MOST_OUTCOMES: usize = 1_000;

/// A few variables, with actions that take a turn and touch nothing else but totals.
pub(super) struct Target {
    pub(super) slots: Vec<Slot>,
    pub(super) actions: Vec<usize>,
    /// For each slot, every value that it may have wherever the endings are due.
    pub(super) ranges: Vec<Interval>,
    /// Those with fewer turns first. A later one with the same values costs less.
    pub(super) outcomes: Vec<Outcome>,
}

/// Where some turns spent on a target leave it.
pub(super) struct Outcome {
    pub(super) values: Vec<Int>,
    pub(super) turns: usize,
    pub(super) cost: Int,
    /// The outcome that it follows, and the action between them.
    step: Option<(usize, usize)>,
}

/// What the totals in this memory cost.
pub(super) fn cost_of(score: &Linear, memory: &[Vague]) -> Int {
    let terms = score.factors.iter().filter_map(|(&slot, factor)| Some(factor * memory[slot].range.as_point()?));
    terms.fold(Int::ZERO, |sum, term| sum + term)
}

/// Each group's variables and actions. No action of one reads `turns`, or touches another's variables.
pub(super) fn groups(rules: &Rules, score: &Linear) -> Vec<(Vec<Slot>, Vec<usize>)> {
    let own = |action: &Action| {
        let mut slots = action.footprint().variables(rules);
        let is_aimed = !action.is_free && !slots.contains(&TURNS);
        slots.retain(|slot| !score.factors.contains_key(slot));
        if is_aimed && slots.len() <= MOST_VARIABLES { slots } else { Vec::new() }
    };
    let sets: Vec<_> = rules.actions.iter().map(own).collect();
    let group_of = linked(rules.variables.len(), &sets);
    let mut groups = vec![(Vec::new(), Vec::new()); group_of.len()];
    (0..group_of.len()).for_each(|slot| groups[group_of[slot]].0.push(slot));
    (0..)
        .zip(&sets)
        .for_each(|(action, set)| set.iter().take(1).for_each(|&slot| groups[group_of[slot]].1.push(action)));
    groups.retain(|(slots, actions)| !actions.is_empty() && slots.len() <= MOST_VARIABLES);
    groups
}

/// The longest list of variables that is read at an index which another variable gives.
pub(super) fn queue(rules: &Rules) -> Range<Slot> {
    let lists = rules.expressions().filter_map(|expr| {
        let (Expr::Element(element), mut is_pointed) = (expr, false) else { return None };
        element.index.visit_reads(&mut |slots| is_pointed |= slots.start < rules.variables.len());
        (is_pointed && element.slots.end <= rules.variables.len()).then(|| element.slots.clone())
    });
    lists.max_by_key(|list| list.len()).unwrap_or_default()
}

impl Target {
    /// The game's actions are free, and its totals are 0. `None` if there are too many outcomes, or the rules go wrong.
    pub(super) fn explore(
        (slots, actions): (Vec<Slot>, Vec<usize>),
        game: &mut Game<Doubter>,
        score: &Linear,
        meter: &mut Meter,
    ) -> Result<Option<Target>, Stop> {
        let values_in =
            |memory: &[Vague]| slots.iter().map(|&it| memory[it].range.low.clone().unwrap_or_default()).collect();
        let first: Vec<Int> = slots.iter().map(|&slot| game.rules.variables[slot].start.into()).collect();
        let mut ranges: Vec<_> = first.iter().cloned().map(Interval::point).collect();
        let mut cheapest = FxHashMap::from_iter([(first.clone(), Int::ZERO)]);
        let mut outcomes = vec![Outcome { values: first, turns: 0, cost: Int::ZERO, step: None }];
        for from in 0..MOST_OUTCOMES {
            if from == outcomes.len() {
                return Ok(Some(Target { slots, actions, ranges, outcomes }));
            }
            for &action in &actions {
                meter.spend(game.memory.len())?;
                let totals = score.factors.keys().map(|slot| (slot, &Int::ZERO));
                for (&slot, value) in slots.iter().zip(&outcomes[from].values).chain(totals) {
                    game.memory[slot] = Vague { range: Interval::point(value.clone()), doubt: None };
                }
                match game.is_usable(action).and_then(|is_usable| is_usable.then(|| game.play(action)).transpose()) {
                    Ok(Some(_)) => {}
                    Ok(None) => continue,
                    Err(_) => return Ok(None),
                }
                for memory in game.arithmetic.checkpoints.drain(..).chain([game.memory.clone()]) {
                    ranges.iter_mut().zip(&slots).for_each(|(range, &slot)| *range = range.hull(&memory[slot].range));
                }
                let (values, cost): (Vec<Int>, _) =
                    (values_in(&game.memory), cost_of(score, &game.memory) + &outcomes[from].cost);
                if cheapest.get(&values).is_none_or(|old| cost < *old) {
                    cheapest.insert(values.clone(), cost.clone());
                    outcomes.push(Outcome {
                        values,
                        turns: outcomes[from].turns + 1,
                        cost,
                        step: Some((from, action)),
                    });
                }
            }
        }
        Ok(None)
    }

    pub(super) fn actions_to(&self, outcome: usize) -> Vec<usize> {
        let steps = std::iter::successors(self.outcomes[outcome].step, |step| self.outcomes[step.0].step);
        let mut actions: Vec<_> = steps.map(|step| step.1).collect();
        actions.reverse();
        actions
    }
}
