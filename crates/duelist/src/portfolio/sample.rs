//! One fight, played out with seeded dice.

use super::solution::Failure;
use crate::base::budget::Budget;
use crate::engines::chance::dice;
use crate::engines::outcome::Outcome;
use crate::engines::solver::{Engine, Need, Settings};
use crate::model::Rules;
use crate::plan::Plan;

/// A fight that goes on longer is left unfinished.
const MOST_ACTIONS: usize = 1_000_000;

/// The actions that the strategy, or else the best policy, plays with the dice of this seed.
pub(crate) fn sample(rules: &Rules, seed: u64, budget: &Budget) -> Result<Plan, Failure> {
    let settings =
        Settings { engine: Some(Engine::Chance), is_brief: true, needs: Need::Policy, ..Settings::default() };
    let has_choice = rules.is_game || rules.strategy.is_none() && rules.has_choices();
    let policy = match has_choice.then(|| super::solve(rules, &settings, budget)).transpose()? {
        None => None,
        Some(best) => match best.outcome {
            Outcome::Expected { policy, .. } => policy,
            outcome => return Err(Failure::NoPolicy(outcome.into())),
        },
    };
    let (rules, mut actions) = (policy.as_ref().map_or(rules, |it| it.rules()), Vec::new());
    let limits = (&mut { MOST_ACTIONS }, budget);
    // The plan ends at a mistake, and its replay reports it.
    dice::play_out(rules, policy.as_deref(), seed, limits, |_, action| actions.push(action)).ok();
    Ok(Plan::named(rules, &actions))
}
