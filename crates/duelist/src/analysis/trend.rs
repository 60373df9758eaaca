//! Whether the best value moves one way as a parameter grows.
//!
//! The parameter is a variable here, which no action changes. Two fights that differ by 1 in it are opened side by
//! side, and their first choices must compare by the [`directions`] of the variables. With chance both see the same
//! dice, so the better one keeps up in every course of the fight, and thus on average.

use super::execute::open;
use super::logic::{Context, Logic, Term};
use super::symbolic::Symbolic;
use super::{Facts, MOST_VARIABLES, WORK, directions, ranges};
use crate::base::budget::Budget;
use crate::base::integer::Int;
use crate::base::interval::Interval;
use crate::model::Rules;
use crate::model::code::{Slot, Statement, TURNS};
use crate::model::turn::TurnGraph;

/// A fight for each value of one variable, from 0 to `last`.
pub(crate) struct Family {
    pub(crate) rules: Rules,
    pub(crate) slot: Slot,
    pub(crate) last: u64,
    /// Gives the declared variables their first values.
    pub(crate) opening: Vec<Statement>,
    /// The variables that then start where the rules say, whatever the opening gave them.
    pub(crate) fixed: Vec<Slot>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Trend {
    NeverWorse,
    NeverBetter,
}

impl Family {
    /// How more of the variable affects the best play, if that can be proved.
    pub(crate) fn trend(&self, budget: &Budget) -> Option<Trend> {
        let rules = &self.rules;
        if rules.variables.len() > MOST_VARIABLES || rules.actions.is_empty() || self.last == 0 {
            return None;
        }
        let ranges = ranges::derive_from(rules, self.first_ranges(budget)?, budget);
        let (mut model, mut variable_facts) =
            (Symbolic::new(rules, &ranges, WORK, budget)?, Facts::none(rules).variable_facts);
        directions::derive(&mut model, &ranges, &mut variable_facts);
        let lower = model.logic.unknown(up_to(self.last - 1));
        let steps = [lower.clone(), lower.shifted(1)]
            .map(|index| open(&mut model.logic, &model.graph, &self.state(index), &self.opening, &self.fixed));
        let mut holds = |is_higher| directions::is_no_worse(&mut model, &variable_facts, steps.clone(), is_higher);
        let trend = if holds(true) { Some(Trend::NeverWorse) } else { holds(false).then_some(Trend::NeverBetter) };
        trend.filter(|_| !model.logic.is_spent())
    }

    fn first_ranges(&self, budget: &Budget) -> Option<Vec<Interval>> {
        let mut logic = Logic::new(WORK, budget);
        let index = logic.unknown(up_to(self.last));
        let step = open(&mut logic, &TurnGraph::new(&self.rules), &self.state(index), &self.opening, &self.fixed);
        let ranges = step.next.iter().map(|value| logic.extent(&Context::default(), value, step.continues));
        ranges.collect::<Option<_>>().filter(|_| !logic.is_spent())
    }

    fn state(&self, index: Term) -> Vec<Term> {
        let mut state: Vec<Term> = self.rules.variables.iter().map(|it| Int::from(it.start).into()).collect();
        (state[TURNS], state[self.slot]) = (Term::default(), index);
        state
    }
}

fn up_to(last: u64) -> Interval {
    Interval { low: Some(Int::ZERO), high: Some(i128::from(last).into()) }
}
