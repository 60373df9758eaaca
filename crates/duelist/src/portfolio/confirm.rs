//! Checks what an engine claims, by replaying its plan.

use std::time::Duration;

use super::lucky_draws::{self, Draws};
use super::solution::{Failure, Replayed, Solution};
use crate::base::budget::Budget;
use crate::engines::outcome::{Outcome, Partial, Play};
use crate::engines::solver::Settings;
use crate::model::Rules;
use crate::model::code::TURNS;
use crate::plan::replay::{End, Played, Thrower, reading, replay_with};

/// How long a plan may be replayed after the budget has run out.
const GRACE: Duration = Duration::from_millis(500);

/// A plan that there is no time to replay is not called the best.
pub(super) fn confirm(
    rules: &Rules,
    mut solution: Solution,
    settings: &Settings,
    budget: &Budget,
) -> Result<Solution, Failure> {
    solution.outcome = match solution.outcome {
        Outcome::Faulty(fault, plan) => return Err(Failure::Faulty(fault.into(), plan.into(), None)),
        // No chance is greater than that of a plan that wins.
        Outcome::Stopped(_, Partial { best: Some(play), .. }) if rules.goal.is_chance => Outcome::Solved(play),
        outcome => outcome,
    };
    let Some(play) = solution.outcome.play() else { return Ok(solution) };
    let false_claim =
        |against| Failure::FalseClaim { engine: solution.engine, claimed: play.value.clone().into(), against };
    if let Outcome::Stopped(_, Partial { bound: Some(bound), .. }) = &solution.outcome
        && rules.goal.objective.is_better(&play.value, bound)
    {
        return Err(false_claim(Some(bound.clone().into())));
    }
    let draws = match rules.has_chance.then(|| lucky_draws::find(rules, play, budget)) {
        None => None,
        Some(Draws::Found(draws)) => Some(draws),
        Some(Draws::Impossible) => return Err(false_claim(None)),
        Some(Draws::TooMany) => return Ok(solution),
    };
    let replay = |budget: &Budget| {
        let dice: Option<Thrower> = draws.clone().map(lucky_draws::thrower);
        replay_with(dice, rules, &play.plan, budget, settings.table_rows, None)
    };
    let mut played = replay(budget);
    if let End::Stopped(stop) = played.end {
        played = replay(&Budget::ample().at_most(GRACE));
        if let End::Stopped(_) = played.end {
            if let Outcome::Solved(play) = solution.outcome {
                let bound = Some(play.value.clone());
                solution.outcome = Outcome::Stopped(stop, Partial::new(Some(play), bound));
            }
            return Ok(solution);
        }
    }
    let Play { plan, value: claimed } = play;
    match played {
        Played { end: End::Ended(ending), value: Some(value), memory, table, .. } if value == *claimed => {
            let replayed = Some(Replayed { turns: reading::number(&memory[TURNS]), ending, table, memory });
            Ok(Solution { replayed, ..solution })
        }
        Played { end: End::Faulty(fault), actions, .. } => {
            Err(Failure::Faulty(fault.into(), plan.clone().into(), Some(actions)))
        }
        _ => Err(false_claim(None)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::budget::Stop;
    use crate::plan::Plan;
    use crate::portfolio::solution::Extras;
    use crate::{Engine, Fight, Setup};

    fn play(actions: &[usize], value: i32) -> Play {
        Play { plan: Plan::folded(vec!["attack".into(), "cure".into()], actions), value: value.into() }
    }

    fn confirmed(fight: &Fight, outcome: Outcome, budget: &Budget) -> Result<Solution, Failure> {
        let (rules, extras) = (fight.bind(&Setup::default()).unwrap().rules, Extras::default());
        let (engine, argument, log) = (Engine::Search, Vec::new(), Vec::new());
        let solution =
            Solution { engine, outcome, argument, resignation: None, replayed: None, values: Vec::new(), log, extras };
        confirm(&rules, solution, &Settings::default(), budget)
    }

    #[test]
    fn a_false_claim_is_refused() {
        let past_its_bound =
            Outcome::Stopped(Stop::Time, Partial::new(Some(play(&[0, 0, 1, 0, 0], 5)), Some(6.into())));
        let plays = [play(&[0, 0, 1, 0, 0], 4), play(&[0, 0, 0], 3), play(&[0], 1), play(&[0, 0, 1, 0, 0, 0], 5)];
        for outcome in plays.map(Outcome::Solved).into_iter().chain([past_its_bound]) {
            let result = confirmed(&Fight::bundled("dragon").unwrap(), outcome, &Budget::ample());
            assert!(matches!(result, Err(Failure::FalseClaim { .. })));
        }
    }

    #[test]
    fn a_lucky_plan_needs_draws_that_reach_its_value() {
        let rules = "var foe = 20\nvar spent = 0\naction attack { foe -= roll(1..6)\n spent += roll(2..4) }\n\
                     action cure { foe += 1 }\nwin foe <= 0\nminimize spent";
        let fight = Fight::parse("f", rules).unwrap();
        let check =
            |attacks, spent| confirmed(&fight, Outcome::Solved(play(&vec![0; attacks], spent)), &Budget::ample());
        for (attacks, spent) in [(4, 7), (5, 13), (20, 76)] {
            assert_eq!(check(attacks, spent).unwrap().replayed.unwrap().table.rows.len(), attacks + 1);
        }
        for (attacks, spent) in [(3, 4), (4, 5), (21, 60)] {
            assert!(matches!(check(attacks, spent), Err(Failure::FalseClaim { .. })));
        }
    }

    #[test]
    fn a_cancelled_run_still_replays_its_plan() {
        let budget = Budget::ample();
        budget.cancel.cancel();
        let outcome = Outcome::Stopped(Stop::Cancelled, Partial::new(Some(play(&[0, 0, 1, 0, 0], 5)), Some(4.into())));
        let solution = confirmed(&Fight::bundled("dragon").unwrap(), outcome, &budget).unwrap();
        assert_eq!(solution.replayed.unwrap().table.rows.len(), 6);
    }
}
