//! Facts proved from the rules: ranges, which way each variable is better, bounds and action order.
//!
//! Except for [`dataflow`], they hold for fights without chance, where the player is free to choose: not under a
//! strategy. A *score* is the goal's numerator, negated if it is maximised, so that less is always better.

mod bounds;
pub(crate) mod dataflow;
mod directions;
mod drift;
pub(crate) mod effects;
mod execute;
mod logic;
mod order;
mod ranges;
mod saturation;
mod symbolic;
#[cfg(test)]
mod tests;
pub(crate) mod trend;

pub(crate) use bounds::Bounds;
pub(crate) use drift::{Drift, PhaseDrifts};
pub(crate) use saturation::Saturation;

use std::sync::Arc;

use crate::base::budget::Budget;
use crate::base::integer::Int;
use crate::base::interval::Interval;
use crate::model::Rules;
use crate::model::code::{Expr, Slot};
use crate::model::game::{Game, Plain};
use crate::model::quantity::LARGEST;
use logic::Context;
use symbolic::Symbolic;

/// The steps that each kind of proof may take: a few tenths of a second.
const WORK: usize = 4_000_000;

/// With more variables no proof would fit that work.
const MOST_VARIABLES: usize = 1000;

/// Nor with more pairs of an action and a variable, since each action is run again for each variable.
const MOST_PAIRS: usize = 200_000;

/// What was proved about one variable, at every choice that play can reach.
#[derive(Clone, Debug, Default)]
pub(crate) struct VariableFacts {
    pub(crate) least: Option<i128>,
    pub(crate) greatest: Option<i128>,
    pub(crate) better: Better,
    /// At least 1. `better` compares only values that differ by a multiple of it, as `turns % 4` demands.
    pub(crate) stride: i128,
    /// An advantage in it lasts to the end, and makes the score strictly better there.
    pub(crate) is_lasting: bool,
    /// It only adds up: a stride more of it changes nothing but the score, and how a lost play ends.
    /// This implies `is_lasting`.
    pub(crate) is_cost: bool,
    /// No action moves it in its better direction.
    pub(crate) never_improves: bool,
}

/// A state *dominates* another if it is at least as good in every variable. Then whatever qualifying play the other
/// has, it has one that is at least as good; and a search that drops dominated states still finds a best play.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Better {
    More,
    Less,
    /// Only equal values compare.
    #[default]
    Unknown,
    /// All values are alike.
    Either,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Facts {
    /// One for each variable.
    pub(crate) variable_facts: Vec<VariableFacts>,
    /// No play qualifies, whatever is chosen.
    pub(crate) is_hopeless: bool,
}

/// From every state, some best play has this form: runs of `phases` in order, any of them empty, with `heal` played
/// exactly when the next action is unusable or would end the fight without a win. No other action is needed.
///
/// In a fight with no `win` line there is one phase, and its action is played when `heal` is not usable.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Order {
    pub(crate) phases: Vec<usize>,
    pub(crate) heal: Option<usize>,
    /// Each other action, with the one that does at least as well, or none if it can just be left out.
    pub(crate) needless: Vec<(usize, Option<usize>)>,
}

/// All that was proved, to be shown. It is empty if the fight has no choice to reason about.
#[derive(Clone, Debug, Default)]
pub(crate) struct Findings {
    pub(crate) facts: Facts,
    pub(crate) order: Option<Order>,
}

/// Derives each kind of fact when asked, since the cheap ones often suffice. Work is capped by counts of steps, so
/// the facts do not depend on the clock unless the budget runs out.
pub(crate) struct Analysis<'r> {
    rules: &'r Rules,
    budget: Budget,
    /// `None` if the fight has no choice to reason about, or is too large.
    reachable: Option<Reachable>,
    order: Option<Option<Order>>,
    bounds: Option<Arc<Bounds>>,
    pub(crate) facts: Facts,
}

/// The first choice, and the ranges that hold at every choice.
struct Reachable {
    start: Vec<i128>,
    ranges: Vec<Interval>,
}

impl Facts {
    /// What holds with no proof.
    pub(crate) fn none(rules: &Rules) -> Facts {
        Facts {
            variable_facts: vec![VariableFacts { stride: 1, ..VariableFacts::default() }; rules.variables.len()],
            is_hopeless: false,
        }
    }
}

impl Reachable {
    fn new(rules: &Rules, budget: &Budget) -> Option<Reachable> {
        let is_large =
            rules.variables.len() > MOST_VARIABLES || rules.actions.len() * rules.variables.len() > MOST_PAIRS;
        if rules.has_chance || rules.is_game || is_large {
            return None;
        }
        let mut game = Game::new(rules, Plain);
        let start = matches!(game.start(), Ok(None)).then(|| game.state())?;
        Some(Reachable { ranges: ranges::derive(rules, &start, budget), start })
    }
}

impl<'r> Analysis<'r> {
    pub(crate) fn new(rules: &'r Rules, budget: &Budget) -> Analysis<'r> {
        let (reachable, mut facts) = (Reachable::new(rules, budget), Facts::none(rules));
        if let Some(Reachable { ranges, .. }) = &reachable {
            let held = |end: &Option<Int>| end.as_ref()?.to_i128().filter(|end| end.abs() <= LARGEST);
            for (found, range) in facts.variable_facts.iter_mut().zip(ranges) {
                (found.least, found.greatest) = (held(&range.low), held(&range.high));
            }
            if let Some(mut model) = Symbolic::new(rules, ranges, WORK, budget) {
                facts.is_hopeless =
                    !rules.rewards_endless_play() && model.steps.iter().all(|it| model.logic.refutes([it.qualifies]));
                directions::derive(&mut model, ranges, &mut facts.variable_facts);
            }
        }
        Analysis { rules, budget: budget.clone(), reachable, order: None, bounds: None, facts }
    }

    pub(crate) fn bounds(&mut self) -> Arc<Bounds> {
        let bounds = self.bounds.take().unwrap_or_else(|| Arc::new(self.derive_bounds()));
        self.bounds.insert(bounds).clone()
    }

    fn derive_bounds(&self) -> Bounds {
        // Bounds speak of plays that end, and are in whole units of a fixed denominator.
        let applies = !self.rules.rewards_endless_play()
            && matches!(self.rules.goal.denominator, Expr::Constant(_))
            && self.rules.actions.len() <= bounds::MOST_EDGES;
        let Some((mut model, reachable)) = applies.then(|| self.model()).flatten() else { return Bounds::default() };
        Bounds::derive(&mut model, &reachable.ranges, &self.facts.variable_facts, &reachable.start)
    }

    pub(crate) fn order(&mut self) -> Option<Order> {
        if self.order.is_none() && self.rules.actions.len() <= order::MOST_ACTIONS {
            let order = self.model().and_then(|(mut model, reachable)| {
                order::Exchanges {
                    model: &mut model,
                    ranges: &reachable.ranges,
                    variable_facts: &self.facts.variable_facts,
                }
                .order()
            });
            self.order = Some(order);
        }
        self.order.clone().flatten()
    }

    /// For each phase of the order, how each variable moves in it.
    pub(crate) fn phase_drifts(&self, order: &Order) -> Vec<PhaseDrifts> {
        let (variable_facts, mut model) = (&self.facts.variable_facts, self.model());
        let of_phase = |&action: &usize| match &mut model {
            Some((model, _)) => drift::of_phase(model, variable_facts, action, order.heal),
            None => PhaseDrifts {
                drifts: vec![Drift::Unknown; variable_facts.len()],
                may_end: true,
                ending_cost: Int::ZERO,
            },
        };
        order.phases.iter().map(of_phase).collect()
    }

    pub(crate) fn saturations(&self) -> Vec<Saturation> {
        self.model().map_or_else(Vec::new, |(mut model, _)| saturation::derive(&mut model, &self.facts.variable_facts))
    }

    /// For each action, what it may add to the variable if the fight goes on.
    pub(crate) fn changes(&self, slot: Slot) -> Option<Vec<Interval>> {
        let Symbolic { mut logic, steps, state, .. } = self.model()?.0;
        let changes = steps.iter().take(self.rules.actions.len()).map(|step| {
            let change = logic.extent(&Context::default(), &(&step.next[slot] - &state[slot]), step.continues);
            change.unwrap_or(Interval::point(Int::ZERO))
        });
        Some(changes.collect())
    }

    pub(crate) fn score_never_improves(&self) -> bool {
        self.model().is_some_and(|(model, _)| model.score_never_improves)
    }

    /// The actions that are proved never to be usable.
    pub(crate) fn unusable_actions(&mut self) -> Vec<usize> {
        let Some((mut model, _)) = self.model() else { return Vec::new() };
        (0..self.rules.actions.len()).filter(|&action| model.logic.refutes([model.steps[action].usable])).collect()
    }

    pub(crate) fn findings(&mut self) -> Findings {
        if self.reachable.is_none() {
            return Findings::default();
        }
        Findings { order: if self.facts.is_hopeless { None } else { self.order() }, facts: self.facts.clone() }
    }

    fn model(&self) -> Option<(Symbolic<'r>, &Reachable)> {
        let reachable = self.reachable.as_ref()?;
        Some((Symbolic::new(self.rules, &reachable.ranges, WORK, &self.budget)?, reachable))
    }
}
