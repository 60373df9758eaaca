//! Plays a plan, action by action.

use rustc_hash::FxHashMap;

use crate::base::budget::{Budget, Stop};
use crate::model::code::Fault;
use crate::model::game::{Arithmetic, Game};
use crate::model::{Ending, Requirement, RequirementKind, Rules};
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
/// It plays the automatic actions that the plan leaves out, and does not count them.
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
            while ending.is_none()
                && let Some(step) = step_towards(game, action)?
            {
                if let Err(stop) = budget.check() {
                    return Ok(End::Stopped(stop));
                }
                ending = game.play(step)?;
            }
            if let Some(refusal) = refusal(game, ending, action)? {
                return Ok(End::Illegal(action, refusal));
            }
            observe(game, action);
            played += 1;
            ending = game.play(action)?;
        }
        while ending.is_none()
            && let Some(step) = forced_step(game)?
        {
            if let Err(stop) = budget.check() {
                return Ok(End::Stopped(stop));
            }
            ending = game.play(step)?;
        }
        ending.map_or_else(|| conclusion(game), |ending| Ok(End::Ended(ending)))
    };
    (play_all().unwrap_or_else(End::Faulty), played)
}

/// The automatic action to play first, if it is not the move of this action's side.
fn step_towards<A: Arithmetic>(game: &mut Game<A>, action: usize) -> Result<Option<usize>, Fault> {
    let is_phased = game.rules.actions[action].requirements.first().is_some_and(|it| it.kind == RequirementKind::Phase);
    if is_phased && game.unmet(action)?.is_some_and(|it| it.kind == RequirementKind::Phase) {
        return first_usable(game, true);
    }
    Ok(None)
}

/// An automatic action, if nothing else is usable.
fn forced_step<A: Arithmetic>(game: &mut Game<A>) -> Result<Option<usize>, Fault> {
    let Some(step) = first_usable(game, true)? else { return Ok(None) };
    Ok(first_usable(game, false)?.is_none().then_some(step))
}

fn first_usable<A: Arithmetic>(game: &mut Game<A>, is_automatic: bool) -> Result<Option<usize>, Fault> {
    let actions = &game.rules.actions;
    for action in (0..actions.len()).filter(|&action| actions[action].is_automatic == is_automatic) {
        if game.is_usable(action)? {
            return Ok(Some(action));
        }
    }
    Ok(None)
}

/// The fight's number for each of the plan's actions.
pub(crate) fn action_numbers(rules: &Rules, plan: &Plan) -> Vec<usize> {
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
    if game.rules.strategy.as_ref().is_none_or(|it| !it.binds(&game.rules.actions[action])) {
        return Ok(None);
    }
    Ok(match game.choice()? {
        None => Some(Refusal::Over(Ending::Stuck)),
        Some(chosen) => (chosen != action).then_some(Refusal::Strategy(chosen)),
    })
}
