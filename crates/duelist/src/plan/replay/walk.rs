//! Plays a plan, action by action.

use rustc_hash::FxHashMap;

use crate::base::budget::{Budget, Stop};
use crate::model::code::Fault;
use crate::model::game::{Arithmetic, Game};
use crate::model::{Ending, Requirement, Rules};
use crate::plan::Plan;

/// Where a walk ends.
#[derive(Clone, Debug)]
pub(crate) enum End<'r> {
    Ended(Ending),
    /// The plan is over, and the fight is not.
    Unfinished,
    /// The plan's next action cannot be played.
    Illegal(usize, Refusal<'r>),
    Stopped(Stop),
    Faulty(Fault),
}

#[derive(Clone, Debug)]
pub(crate) enum Refusal<'r> {
    Over(Ending),
    Unmet(&'r Requirement),
    /// The strategy plays this action instead.
    Strategy(usize),
}

/// Plays a new game by the plan, whose actions are all the fight's. Returns the end, and how many actions were begun.
/// `observe` sees each action before it is played. The walk is unfinished after `most` actions.
pub(crate) fn walk<'r, A: Arithmetic>(
    game: &mut Game<'r, A>,
    plan: &Plan,
    most: u128,
    budget: &Budget,
    mut observe: impl FnMut(&mut Game<'r, A>, usize),
) -> (End<'r>, u128) {
    let indices = action_numbers(game.rules, plan);
    let mut played = 0;
    let mut play_all = || {
        let mut ending = game.start()?;
        for action in plan.action_indices().map(|action| indices[action]) {
            if let Err(stop) = budget.check() {
                return Ok(End::Stopped(stop));
            } else if played == most {
                return Ok(End::Unfinished);
            }
            if let Some(refusal) = refusal(game, ending, action)? {
                return Ok(End::Illegal(action, refusal));
            }
            observe(game, action);
            played += 1;
            ending = game.play(action)?;
        }
        ending.map_or_else(|| conclusion(game), |ending| Ok(End::Ended(ending)))
    };
    (play_all().unwrap_or_else(End::Faulty), played)
}

/// The fight's number for each of the plan's actions.
pub(super) fn action_numbers(rules: &Rules, plan: &Plan) -> Vec<usize> {
    let by_name: FxHashMap<_, _> = rules.actions.iter().map(|action| action.name.as_str()).zip(0..).collect();
    plan.actions.iter().map(|name| by_name[name.as_str()]).collect()
}

/// How a walk ends whose plan is over at a choice.
pub(super) fn conclusion<'r, A: Arithmetic>(game: &mut Game<'r, A>) -> Result<End<'r>, Fault> {
    Ok(if game.choice()?.is_none() { End::Ended(Ending::Stuck) } else { End::Unfinished })
}

/// Why the action cannot be played now, if it cannot.
pub(super) fn refusal<'r, A: Arithmetic>(
    game: &mut Game<'r, A>,
    ending: Option<Ending>,
    action: usize,
) -> Result<Option<Refusal<'r>>, Fault> {
    if let Some(ending) = ending {
        return Ok(Some(Refusal::Over(ending)));
    }
    if let Some(requirement) = game.unmet(action)? {
        return Ok(Some(Refusal::Unmet(requirement)));
    }
    if game.rules.strategy.is_none() {
        return Ok(None);
    }
    Ok(match game.choice()? {
        None => Some(Refusal::Over(Ending::Stuck)),
        Some(chosen) => (chosen != action).then_some(Refusal::Strategy(chosen)),
    })
}
