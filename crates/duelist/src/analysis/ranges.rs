//! A range for each variable that holds at the first choice, and that no action leaves.
//!
//! That is proved for every state in the ranges, reachable or not, so other proofs may pass through any of them.

use super::execute::{Transition, play};
use super::logic::{Context, Logic, Term};
use crate::base::budget::Budget;
use crate::base::integer::Int;
use crate::base::interval::Interval;
use crate::model::quantity::{Quantity, Side};
use crate::model::turn::TurnGraph;
use crate::model::{Rules, VariableKind};

const WORK: usize = 4_000_000;

/// An end that has moved this often is given up.
const MOST_MOVES: usize = 4;

pub(super) fn derive(rules: &Rules, start: &[i128], budget: &Budget) -> Vec<Interval> {
    let first = start.iter().map(|&cell| Quantity::from_cell(cell));
    let first = first.map(|it| if it.side == Side::Exactly { Interval::point(it.value) } else { Interval::ALL });
    derive_from(rules, first.collect(), budget)
}

/// For a first choice anywhere in these ranges.
pub(super) fn derive_from(rules: &Rules, first: Vec<Interval>, budget: &Budget) -> Vec<Interval> {
    let by_kind = rules.variables.iter().map(|variable| match variable.kind {
        VariableKind::Truth => Interval { low: Some(Int::ZERO), high: Some(Int::ONE) },
        VariableKind::Number => Interval::ALL,
        _ => Interval { low: Some(Int::ZERO), high: None },
    });
    let by_kind: Vec<_> = by_kind.collect();
    let (mut logic, graph) = (Logic::new(WORK, budget), TurnGraph::new(rules));
    let state: Vec<_> = by_kind.iter().map(|range| logic.unknown(range.clone())).collect();
    let steps: Vec<_> = (0..rules.actions.len())
        .map_while(|action| (!logic.is_spent()).then(|| play(&mut logic, &graph, &state, action)))
        .collect();
    let mut moves = vec![[0; 2]; first.len()];
    let mut growth = Growth { logic, state, ranges: first };
    let mut has_grown = true;
    while std::mem::take(&mut has_grown) && !growth.logic.is_spent() {
        for (slot, moves) in moves.iter_mut().enumerate() {
            for (is_upward, moves) in [false, true].into_iter().zip(moves) {
                if let Some(wider) = growth.widened(&steps, slot, is_upward) {
                    *moves += 1;
                    *end(&mut growth.ranges[slot], is_upward) = wider.filter(|_| *moves <= MOST_MOVES);
                    has_grown = true;
                }
            }
        }
    }
    if growth.logic.is_spent() {
        return by_kind;
    }
    growth.ranges.iter().zip(&by_kind).map(|(range, by_kind)| range.meet(by_kind)).collect()
}

fn end(range: &mut Interval, is_upward: bool) -> &mut Option<Int> {
    if is_upward { &mut range.high } else { &mut range.low }
}

struct Growth {
    logic: Logic,
    state: Vec<Term>,
    ranges: Vec<Interval>,
}

impl Growth {
    /// A new end for the range, if a step can cross the present one.
    fn widened(&mut self, steps: &[Transition], slot: usize, is_upward: bool) -> Option<Option<Int>> {
        let present = end(&mut self.ranges[slot], is_upward).clone().filter(|_| !self.logic.is_spent())?;
        let mut reached = self.reach(steps, slot, is_upward);
        if *end(&mut reached, is_upward) == Some(present.clone()) {
            return None;
        }
        // How far it can go from anywhere finds a cap such as `min(90, hp + 55)` at once.
        *end(&mut self.ranges[slot], is_upward) = None;
        let mut capped = self.reach(steps, slot, is_upward);
        let mut range = Interval::point(present);
        if end(&mut capped, is_upward).is_some() {
            range = range.hull(&capped);
        }
        Some(end(&mut range.hull(&reached), is_upward).clone())
    }

    /// Covers the variable's values after the steps that move it this way, and its range's present end if it has one.
    fn reach(&mut self, steps: &[Transition], slot: usize, is_upward: bool) -> Interval {
        self.logic.spend(self.state.len() * self.state.len() / 16 + steps.len());
        let context = Context::of_unknowns(self.state.iter().zip(&self.ranges));
        let mut hull = end(&mut self.ranges[slot], is_upward).clone().map(Interval::point);
        for step in steps.iter().filter(|step| step.next[slot] != self.state[slot]) {
            let (now, next) = (&self.state[slot], &step.next[slot]);
            let stays = if is_upward { self.logic.at_least(now, next) } else { self.logic.at_least(next, now) };
            let given = self.logic.all([!stays, step.continues]);
            if let Some(range) = self.logic.extent(&context, next, given) {
                hull = Some(hull.map_or_else(|| range.clone(), |hull| hull.hull(&range)));
            }
        }
        hull.unwrap_or(Interval::ALL)
    }
}
