//! What people want to know next: how a strategy stands beside the best play, and how play goes under a policy.
//!
//! Each has a part of the time that is left. A mistake in the rules that only a side question meets is not reported.

use std::panic::resume_unwind;
use std::thread;
use std::time::Duration;

use super::run::run;
use super::solution::{Failure, Solution};
use super::{outlook, size, thumb};
use crate::base::budget::{Budget, STACK, Stop};
use crate::engines::outcome::Outcome;
use crate::engines::policy::Policy;
use crate::engines::simulation::Player;
use crate::engines::solver::{Engine, Settings};
use crate::model::{Ending, Owner, Rules};

/// The parts of the time left, with chance and without.
const CHANCE_SHARE: f64 = 0.4;
const CERTAIN_SHARE: f64 = 0.1;
const LONGEST_CERTAIN: Duration = Duration::from_secs(60);

/// So many choices show whether the first picks always come in the same state.
const OPENINGS: usize = 400;

pub(super) fn answer(
    rules: &Rules,
    settings: &Settings,
    solution: &mut Solution,
    budget: &Budget,
) -> Result<(), Failure> {
    let is_whole = !settings.is_brief;
    if is_whole && matches!(solution.outcome, Outcome::Stopped(Stop::Time | Stop::Memory, _)) {
        solution.extras.widest = Some(size::widest(rules));
    }
    let free = rules.strategy.as_ref().filter(|_| is_whole).map(|_| Rules { strategy: None, ..rules.clone() });
    if solution.engine != Engine::Chance {
        solution.extras.best_play = free.and_then(|free| best_play(&free, settings, solution, budget));
        if is_whole && rules.questions.reports.is_empty() {
            return Ok(());
        }
        return end_of_play(rules, solution, budget);
    } else if settings.luck.is_some() {
        return Ok(());
    }
    let (extras, decimal) = (&mut solution.extras, Settings { is_exact: false, ..settings.clone() });
    match (&solution.outcome, solution.outcome.value()) {
        (Outcome::Unwinnable(_), _) if !rules.wins.is_empty() && is_whole => {
            extras.best_chance = value_alone(&rules.for_best_chance(), &decimal, &budget.share(CHANCE_SHARE));
        }
        (Outcome::Expected { policy: Some(policy), .. }, Some(best)) => {
            let is_imitated = is_whole && free.is_none() && !rules.has_hidden_picks();
            let thumb = |owner, budget: &Budget| {
                is_imitated.then(|| thumb::of(rules, owner, &decimal, (&**policy, &best), budget))?
            };
            // Reports are part of the question.
            let share = if rules.questions.reports.is_empty() { CHANCE_SHARE } else { 1.0 };
            let (outlook, rules_of_thumb) = side_by_side(
                budget,
                |budget| outlook::of(&**policy, &budget.share(share)),
                |budget| [Owner::Player, Owner::Enemy].map(|owner| thumb(owner, &budget.share(CHANCE_SHARE))),
            );
            (extras.outlook, extras.rules_of_thumb) = (outlook?, rules_of_thumb);
            extras.mixes = rules.has_hidden_picks().then(|| first_mixes(&**policy, budget)).flatten();
        }
        _ => {}
    }
    extras.best_play = free.and_then(|free| value_alone(&free, settings, &budget.share(CHANCE_SHARE)));
    // Where being stuck does not qualify, a free player can do all that the strategy does.
    if let Some(Solution { outcome: Outcome::Stopped(_, partial), .. }) = extras.best_play.as_deref_mut()
        && let Outcome::Expected { lower, upper, .. } = &solution.outcome
        && !rules.wins.is_empty()
    {
        let [reached, _] = rules.goal.objective.worst_first([lower, upper]);
        if partial.reached.as_ref().is_none_or(|known| rules.goal.objective.is_better(reached, known)) {
            partial.reached = Some(reached.clone());
        }
    }
    Ok(())
}

/// The outlook of a fight without chance. With no choices there is a play to report on, even if it loses.
fn end_of_play(rules: &Rules, solution: &mut Solution, budget: &Budget) -> Result<(), Failure> {
    let is_lost = matches!(solution.outcome, Outcome::Unwinnable(_));
    let has_one_play = !rules.is_game && (rules.strategy.is_some() || !rules.has_choices());
    let lost = (is_lost && has_one_play)
        .then(|| run(&rules.for_fewest_turns().at_any_ending(), &Settings::default(), None, budget));
    let lost = lost.transpose()?;
    let played = lost.as_ref().unwrap_or(solution);
    let outlook = played
        .replayed
        .as_ref()
        .zip(played.outcome.play())
        .map(|(end, play)| outlook::of_replay(rules, end, &play.plan));
    solution.extras.outlook = outlook.transpose()?;
    Ok(())
}

/// Each side's mix at the first picks, unless the state there depends on chance.
fn first_mixes(policy: &dyn Policy, budget: &Budget) -> Option<[Vec<(usize, f64)>; 2]> {
    let (actions, mut states) = (&policy.rules().actions, Vec::<Vec<i128>>::new());
    Player::of_policy(policy).watch(0, OPENINGS, budget, |state, action| {
        if matches!(actions[action].owner, Owner::Both(..)) && states.first().is_none_or(|first| first[0] == state[0]) {
            states.push(state.to_vec());
        }
    });
    states.dedup();
    let [state] = &states[..] else { return None };
    Some(crate::engines::policy::by_side(policy.rules(), &policy.mix(state)))
}

fn best_play(free: &Rules, settings: &Settings, played: &Solution, budget: &Budget) -> Option<Box<Solution>> {
    budget.check().ok()?;
    // Where a strategy has no line, a free player may have to play on.
    let is_open_to_all = played.replayed.as_ref().is_some_and(|replayed| replayed.ending != Ending::Stuck);
    let known = played.outcome.play().filter(|_| is_open_to_all).cloned();
    let budget = budget.at_most(LONGEST_CERTAIN.div_f64(CERTAIN_SHARE)).share(CERTAIN_SHARE);
    run(free, settings, known, &budget).ok().map(Box::new)
}

pub(super) fn value_alone(rules: &Rules, settings: &Settings, budget: &Budget) -> Option<Box<Solution>> {
    budget.check().ok()?;
    let settings = Settings { engine: Some(Engine::Chance), ..settings.for_value_alone() };
    run(rules, &settings, None, &Budget { listener: None, ..budget.clone() }).ok().map(Box::new)
}

/// Answers two side questions, at once if there are threads. Each has half the memory either way.
fn side_by_side<A: Send, B>(
    budget: &Budget,
    first: impl Fn(&Budget) -> A + Sync,
    second: impl FnOnce(&Budget) -> B,
) -> (A, B) {
    let share = || Budget { memory_limit: budget.memory_limit / 2, ..budget.clone() };
    let first = || first(&share());
    thread::scope(|scope| {
        let spawn = || thread::Builder::new().stack_size(STACK).spawn_scoped(scope, first).ok();
        let Some(helper) = (budget.threads > 1).then(spawn).flatten() else { return (first(), second(&share())) };
        let second = second(&share());
        (helper.join().unwrap_or_else(|panic| resume_unwind(panic)), second)
    })
}
