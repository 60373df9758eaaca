//! What people want to know next: how a strategy stands beside the best play, and how play goes under a policy.
//!
//! Each has a part of the time that is left. A mistake in the rules that only a side question meets is not reported.

use std::panic::resume_unwind;
use std::thread;
use std::time::Duration;

use dashu_base::Abs;
use dashu_ratio::RBig;

use super::decision_list::{Imitation, Line};
use super::outlook;
use super::run::run;
use super::solution::Solution;
use crate::base::budget::{Budget, STACK};
use crate::engines::outcome::{Outcome, Policy};
use crate::engines::solver::{Engine, Settings};
use crate::model::{Ending, Rules};

/// The parts of the time left, with chance and without.
const CHANCE_SHARE: f64 = 0.4;
const CERTAIN_SHARE: f64 = 0.1;
const LONGEST_CERTAIN: Duration = Duration::from_secs(60);

/// Up to this many states, each length of the rules of thumb is solved. Past it only the longest is.
const FEW_STATES: u64 = 60_000;

/// A shorter list is preferred if it gives up at most this many times as much.
const BREVITY: f64 = 1.25;

pub(super) fn answer(rules: &Rules, settings: &Settings, solution: &mut Solution, budget: &Budget) {
    let free = rules.strategy.as_ref().map(|_| Rules { strategy: None, ..rules.clone() });
    if solution.engine != Engine::Chance {
        solution.extras.best_play = free.and_then(|free| best_play(&free, settings, solution, budget));
        return;
    } else if settings.luck.is_some() {
        return;
    }
    let (extras, decimal) = (&mut solution.extras, Settings { is_exact: false, ..settings.clone() });
    match (&solution.outcome, solution.outcome.value()) {
        (Outcome::Unwinnable(_), _) if !rules.wins.is_empty() => {
            extras.best_chance = value_alone(&rules.for_best_chance(), &decimal, &budget.share(CHANCE_SHARE));
        }
        (Outcome::Expected { policy: Some(policy), .. }, Some(best)) => {
            (extras.outlook, extras.rules_of_thumb) = side_by_side(
                budget,
                |budget| outlook::of(rules, &**policy, budget),
                |budget| free.is_none().then(|| rules_of_thumb(rules, &decimal, &**policy, &best, budget)).flatten(),
            );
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
}

fn best_play(free: &Rules, settings: &Settings, played: &Solution, budget: &Budget) -> Option<Box<Solution>> {
    budget.check().ok()?;
    // Where a strategy has no line, a free player may have to play on.
    let is_open_to_all = played.replayed.as_ref().is_some_and(|replayed| replayed.ending != Ending::Stuck);
    let known = played.outcome.play().filter(|_| is_open_to_all).cloned();
    let budget = budget.at_most(LONGEST_CERTAIN.div_f64(CERTAIN_SHARE)).share(CERTAIN_SHARE);
    run(free, settings, known, &budget).ok().map(Box::new)
}

fn value_alone(rules: &Rules, settings: &Settings, budget: &Budget) -> Option<Box<Solution>> {
    budget.check().ok()?;
    let settings = Settings { engine: Some(Engine::Chance), is_brief: true, ..settings.clone() };
    run(rules, &settings, None, &Budget { listener: None, ..budget.clone() }).ok().map(Box::new)
}

/// Answers two side questions, at once if there are threads. Each has half the memory either way.
fn side_by_side<A: Send, B>(
    budget: &Budget,
    first: impl Fn(&Budget) -> A + Sync,
    second: impl FnOnce(&Budget) -> B,
) -> (A, B) {
    let share = || Budget { memory_limit: budget.memory_limit / 2, ..budget.share(CHANCE_SHARE) };
    let first = || first(&share());
    thread::scope(|scope| {
        let spawn = || thread::Builder::new().stack_size(STACK).spawn_scoped(scope, first).ok();
        let Some(helper) = (budget.threads > 1).then(spawn).flatten() else { return (first(), second(&share())) };
        let second = second(&share());
        (helper.join().unwrap_or_else(|panic| resume_unwind(panic)), second)
    })
}

fn rules_of_thumb(
    rules: &Rules,
    settings: &Settings,
    policy: &dyn Policy,
    best: &RBig,
    budget: &Budget,
) -> Option<(Vec<String>, Option<f64>)> {
    let imitation = Imitation::new(rules, policy, budget)?;
    let written = |lines: &[Line]| lines.iter().map(|line| imitation.text(line)).collect();
    if imitation.is_exact(&imitation.lines) {
        return Some((written(&imitation.lines), None));
    }
    let dropped = 0..=if policy.size() <= FEW_STATES { imitation.lines.len() - imitation.plain } else { 0 };
    let solved = dropped.filter_map(|dropped| {
        let lines = &imitation.lines[dropped..];
        let rules = Rules { strategy: Some(imitation.strategy(lines)), ..rules.clone() };
        Some((lines, (value_alone(&rules, settings, budget)?.outcome.value()? - best).abs().to_f64().value()))
    });
    let solved: Vec<_> = solved.collect();
    let least = solved.iter().map(|it| it.1).reduce(f64::min)?;
    // Gaps within the rounding of the values are ties.
    let slack = best.to_f64().value().abs() * settings.precision.part();
    let (lines, given_up) = solved.into_iter().rfind(|it| it.1 <= least * BREVITY + slack)?;
    Some((written(lines), Some(given_up)))
}
