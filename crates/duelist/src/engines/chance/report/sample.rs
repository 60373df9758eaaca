//! One fight, played out with seeded dice.

use crate::base::budget::Budget;
use crate::base::error::Error;
use crate::engines::chance::{self, Request, Verdict, dice};
use crate::model::Rules;
use crate::plan::Plan;
use crate::plan::replay::explain;

/// A fight that goes on longer is left unfinished.
const MOST_ACTIONS: usize = 1_000_000;

/// The actions that the strategy, or else the best policy, plays with the dice of this seed.
pub(crate) fn sample(rules: &Rules, seed: u64, budget: &Budget) -> Result<Plan, Error> {
    let mut policy = None;
    if rules.strategy.is_none() {
        let lacking = |why: &str| {
            Err(Error::new(format!("there is no best policy to play: {why}")).with_help("give a plan or a strategy"))
        };
        policy = match chance::solve(rules, Request { is_exact: false, wants_policy: true }, budget, &mut Vec::new()) {
            Verdict::Solved { policy, .. } => policy,
            Verdict::Unwinnable(reason) | Verdict::Unbounded(reason) => return lacking(&reason),
            Verdict::Stopped { stop, .. } => return lacking(stop.reason()),
            Verdict::Faulty(fault, plan) => return Err(explain::fault(rules, &fault, &plan)),
        };
    }
    let mut actions = Vec::new();
    let limits = (&mut { MOST_ACTIONS }, budget);
    // The plan ends at a mistake, and its replay reports it.
    dice::play_out(rules, policy.as_deref(), seed, limits, |_, action| actions.push(action)).ok();
    Ok(Plan::folded(rules.actions.iter().map(|action| action.name.clone()).collect(), &actions))
}
