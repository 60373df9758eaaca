//! The search engine: the best play of any fight without chance, for any goal.
//!
//! It is exact because it drops a state only if another dominates it, or a proved bound shows that it cannot beat the
//! best plan. Beams find that plan early, and one complete pass proves it. The cost follows the number of states that
//! nothing dominates. `docs/internals/search.md` has the details.

mod context;
mod expand;
mod open;
mod pass;
mod plans;
mod route;
mod schedule;
mod score;
mod solvers;
mod statistics;
#[cfg(test)]
mod tests;

use std::sync::{Arc, OnceLock};

use dashu_ratio::RBig;

use super::outcome::{Outcome, Partial, Play};
use super::reasons::Cause;
use crate::analysis::{Analysis, Facts, Order, VariableFacts};
use crate::base::budget::Budget;
use crate::model::Rules;
use crate::model::game::{Game, Plain};
use crate::plan::Plan;
use context::{Context, Problem};
use schedule::{End, Standing, has_outgrown_numbers};
use score::Scale;
pub(crate) use solvers::{FullSearch, Glance, Relaxation, SearchWithoutBounds, least_turns};

#[derive(Clone, Debug)]
pub(crate) struct Searched {
    pub(crate) outcome: Outcome,
    /// The states expanded by all passes, and those that chains went through.
    pub(crate) states: u64,
}

/// What the analysis gives the search of a fight without chance, in which the player is free to choose.
pub(crate) struct Search<'r> {
    pub(crate) rules: &'r Rules,
    pub(crate) variable_facts: Vec<VariableFacts>,
    pub(crate) first_choice: Vec<i128>,
    pub(crate) order: Option<Order>,
    scale: Scale,
}

impl<'r> Search<'r> {
    /// Fails with the outcome of a fight that needs no search.
    pub(crate) fn new(rules: &'r Rules, analysis: &mut Analysis) -> Result<Search<'r>, Box<Outcome>> {
        let first_choice = first_choice(rules)?;
        // Hopelessness and bounds speak of plays that end, and here one that does not end counts too.
        let is_endless = rules.rewards_endless_play();
        if analysis.facts.is_hopeless && !is_endless {
            return Err(Box::new(Outcome::Unwinnable(Cause::Hopeless)));
        }
        let scale = Scale::new(rules, (!is_endless).then(|| analysis.bounds()));
        let order = analysis.order().filter(|order| !order.phases.is_empty());
        Ok(Search { rules, variable_facts: analysis.facts.variable_facts.clone(), first_choice, order, scale })
    }

    /// With only the ranges and the directions, which are quick to prove. `None` where `new` may know better.
    pub(crate) fn without_bounds(rules: &'r Rules, facts: &Facts) -> Option<Search<'r>> {
        let first_choice = first_choice(rules).ok().filter(|_| !facts.is_hopeless)?;
        let scale = Scale::new(rules, (!rules.rewards_endless_play()).then(Arc::default));
        Some(Search { rules, variable_facts: facts.variable_facts.clone(), first_choice, order: None, scale })
    }

    /// No qualifying play from this state scores less: see [`Scale`].
    pub(crate) fn bound(&self, state: &[i128]) -> i128 {
        self.scale.bound(state)
    }

    /// No play has a better value than this.
    pub(crate) fn first_bound(&self) -> Option<RBig> {
        self.scale.score_of_bound(self.bound(&self.first_choice)).map(|score| self.scale.value(&score))
    }

    /// Stops after about `most_states`.
    pub(crate) fn run(&self, budget: &Budget, known: Partial, most_states: u64) -> Searched {
        let Search { rules, variable_facts, first_choice, order, scale } = self;
        let problem = &Problem { rules, variable_facts, order: order.clone(), scale, budget, pool: OnceLock::new() };
        let mut standing = Standing::new(known, scale, most_states);
        let mut end =
            Context::<i64>::new(problem, first_choice).map_or(End::Outgrown, |context| standing.search(&context));
        if let End::Outgrown = end {
            end =
                Context::<i128>::new(problem, first_choice).map_or(End::Outgrown, |context| standing.search(&context));
        }
        let states = standing.states;
        let outcome = match end {
            End::Settled(outcome) => *outcome,
            End::Stopped(stop) => standing.stopped(stop, scale),
            End::Outgrown => unreachable!("every state fits the widest cells"),
        };
        Searched { outcome, states }
    }
}

impl Searched {
    fn at_once(outcome: Outcome) -> Searched {
        Searched { outcome, states: 0 }
    }
}

/// A whole search in one call.
#[cfg(test)]
pub(crate) fn solve(rules: &Rules, analysis: &mut Analysis, budget: &Budget, start: Partial) -> Searched {
    Search::new(rules, analysis).map_or_else(|it| Searched::at_once(*it), |search| search.run(budget, start, u64::MAX))
}

/// Settles a tiny fight with no analysis and no threads. `None` if that takes more than about `most_states`.
pub(crate) fn glance(rules: &Rules, budget: &Budget, most_states: u64) -> Option<Searched> {
    let first_choice = match first_choice(rules) {
        Ok(state) => state,
        Err(outcome) => return Some(Searched::at_once(*outcome)),
    };
    let (facts, budget) = (Facts::none(rules), &Budget { threads: 1, listener: None, ..budget.clone() });
    let scale = &Scale::new(rules, None);
    let problem =
        Problem { rules, variable_facts: &facts.variable_facts, order: None, scale, budget, pool: OnceLock::new() };
    let mut standing = Standing::new(Partial::default(), scale, u64::MAX);
    match standing.sweep(&Context::<i64>::new(&problem, &first_choice)?, most_states) {
        Err(End::Settled(outcome)) if !has_outgrown_numbers(&outcome) => {
            Some(Searched { outcome: *outcome, states: standing.states })
        }
        _ => None,
    }
}

/// The state at the first choice, or the outcome of a fight that never gets there.
fn first_choice(rules: &Rules) -> Result<Vec<i128>, Box<Outcome>> {
    let plan = || Plan::over(rules.actions.iter().map(|action| action.name.as_str()));
    let faulty = |fault| Outcome::Faulty(fault, plan());
    let mut game = Game::new(rules, Plain);
    let outcome = match game.start() {
        Ok(None) => return Ok(game.state()),
        Ok(Some(ending)) if rules.qualifies(ending) => {
            game.goal().map_or_else(faulty, |value| Outcome::Solved(Play { plan: plan(), value }))
        }
        Ok(Some(ending)) => Outcome::Unwinnable(Cause::AtOnce(ending)),
        Err(fault) => faulty(fault),
    };
    Err(Box::new(outcome))
}
