//! Turns what an engine claims into an answer, replaying its plan first.

use std::time::Duration;

use super::explain::sentence;
use super::outcome::{Outcome, Play};
use crate::api::options::Options;
use crate::base::budget::{Budget, Stop};
use crate::base::error::{Diagnostic, Error};
use crate::base::number::Number;
use crate::model::{Ending, Rules};
use crate::plan::replay::{Finish, Replay, explain, replay};
use crate::report::answer::{Answer, Engine, Status};
use crate::report::wording::{self, capitalized};

/// How long a plan may be replayed after the budget has run out.
const GRACE: Duration = Duration::from_millis(500);

pub(super) struct Concluded {
    pub(super) answer: Answer,
    /// How the plan's replay ended.
    pub(super) ending: Option<Ending>,
    /// What the plan does, as in "wins in 5 turns".
    pub(super) achievement: Option<String>,
}

/// What an engine says of a fight.
pub(super) struct Claim {
    pub(super) outcome: Outcome,
    pub(super) engine: Engine,
    /// How it knows, as clauses in the fight's own names.
    pub(super) argument: Vec<String>,
    /// Why it stopped, if that was before any limit.
    pub(super) resignation: Option<String>,
}

impl Claim {
    pub(super) fn new(outcome: Outcome, engine: Engine, argument: Vec<String>) -> Claim {
        Claim { outcome, engine, argument, resignation: None }
    }
}

pub(super) fn conclude(
    rules: &Rules,
    claim: Claim,
    options: &Options,
    budget: &Budget,
    log: &mut Vec<String>,
) -> Result<Concluded, Error> {
    let Claim { outcome, engine, argument, resignation } = claim;
    let mut concluded = word(rules, outcome, resignation.as_deref(), engine, options, budget, log)?;
    let replayed = concluded.ending.map(|_| "the plan was replayed by the rules, and reaches its value".to_owned());
    concluded.answer.explanation = argument.into_iter().chain(replayed).map(|it| sentence(rules, &it)).collect();
    Ok(concluded)
}

fn word(
    rules: &Rules,
    outcome: Outcome,
    resignation: Option<&str>,
    engine: Engine,
    options: &Options,
    budget: &Budget,
    log: &mut Vec<String>,
) -> Result<Concluded, Error> {
    let without_plan = |answer| Ok(Concluded { answer, ending: None, achievement: None });
    let why = |stop: Stop| resignation.unwrap_or(stop.reason());
    let (mut stop, play, bound) = match outcome {
        Outcome::Faulty(fault, plan) => return Err(explain::fault(rules, &fault, &plan)),
        Outcome::Unwinnable(reason) => return without_plan(unwinnable(rules, engine, reason)),
        Outcome::Unbounded(reason) => {
            let answer = Answer::new(Status::Unbounded, engine, format!("There is no best value: {reason}."));
            return without_plan(Answer { reason: Some(reason), ..answer });
        }
        Outcome::Stopped { stop, best: None, bound } => {
            return without_plan(stopped(rules, engine, why(stop), None, bound.map(Number)));
        }
        Outcome::Stopped { stop, best: Some(play), bound } if !rules.goal.is_chance => (Some(stop), play, bound),
        // No chance is greater than that of a plan that wins.
        Outcome::Solved(play) | Outcome::Stopped { best: Some(play), .. } => {
            let bound = Some(play.value.clone());
            (None, play, bound)
        }
    };
    if let Some(bound) = bound.as_ref().filter(|&bound| is_better(rules, &play.value, bound)) {
        return Err(internal(engine, format!("its plan reaches {}, past its own bound of {bound}", play.value)));
    }
    let (mut replayed, mut warnings) = (None, Vec::new());
    let attempt = confirm(rules, &play, engine, options, budget)?;
    if let Some(replay_stop) = attempt.stop {
        stop = stop.or(Some(replay_stop));
        warnings.push(Diagnostic::unplaced("there was no time to replay the whole plan").into_warning());
    } else {
        log.push(format!("replay: the plan reaches {}, as claimed", play.value));
        replayed = Some(attempt);
    }
    let value = Number(play.value);
    let achievement = wording::achievement(rules, &value, replayed.as_ref().map(|replayed| &replayed.turns));
    let answer = match (stop, &rules.strategy) {
        (Some(stop), _) => stopped(rules, engine, why(stop), Some((&value, &achievement)), bound.map(Number)),
        (None, Some(strategy)) => {
            Answer::new(Status::Solved, engine, format!("The strategy `{}` {achievement}.", strategy.name))
        }
        (None, None) => {
            let sentence = format!("{}. {}.", capitalized(&achievement), capitalized(&wording::optimality(rules)));
            Answer::new(Status::Solved, engine, sentence)
        }
    };
    let ending = replayed.as_ref().and_then(|replayed| replayed.fight_ending);
    let table = replayed.map(|replayed| replayed.table);
    let answer = Answer { value: Some(value), plan: Some(play.plan), table, warnings, ..answer };
    Ok(Concluded { answer, ending, achievement: Some(achievement) })
}

pub(super) fn is_better<T: Ord>(rules: &Rules, value: &T, other: &T) -> bool {
    rules.goal.objective.is_better(value, other)
}

/// A replay that reached the claimed value, or that was stopped.
fn confirm(rules: &Rules, play: &Play, engine: Engine, options: &Options, budget: &Budget) -> Result<Replay, Error> {
    let mut replayed = replay(rules, &play.plan, budget, options.table_rows, None)?;
    if replayed.ending == Finish::Stopped {
        let stop = replayed.stop;
        replayed = replay(rules, &play.plan, &Budget::ample().at_most(GRACE), options.table_rows, None)?;
        replayed.stop = replayed.stop.and(stop);
    }
    match replayed.ending {
        Finish::Stopped => Ok(replayed),
        Finish::Won if replayed.value.as_ref().is_some_and(|value| value.0 == play.value) => Ok(replayed),
        _ => Err(internal(engine, format!("it claims {}, but the replay of its plan says: {replayed}", play.value))),
    }
}

fn internal(engine: Engine, what: String) -> Error {
    Error::new(format!("internal error in the {} engine: {what}", engine.name()))
        .with_help("this is a bug in duelist, not in the fight; please report it with the fight and the command")
}

fn unwinnable(rules: &Rules, engine: Engine, reason: String) -> Answer {
    let lead = match (&rules.strategy, rules.wins.is_empty()) {
        (Some(strategy), true) => format!("The strategy `{}` does not end the fight", strategy.name),
        (Some(strategy), false) => format!("The strategy `{}` does not win", strategy.name),
        (None, true) => "No play ends the fight".into(),
        (None, false) => "Cannot be won".into(),
    };
    let answer = if rules.goal.is_chance {
        let sentence = format!("{lead}: {reason}. The chance to win is 0.");
        Answer { value: Some(0.into()), ..Answer::new(Status::Solved, engine, sentence) }
    } else {
        Answer::new(Status::Unwinnable, engine, format!("{lead}: {reason}."))
    };
    Answer { reason: Some(reason), ..answer }
}

/// `best` is the best value found, and what its plan does.
fn stopped(rules: &Rules, engine: Engine, why: &str, best: Option<(&Number, &str)>, bound: Option<Number>) -> Answer {
    let found = match (best, &rules.strategy) {
        (Some((_, achievement)), None) => capitalized(achievement),
        (Some((_, achievement)), Some(strategy)) => format!("The strategy `{}` {achievement}", strategy.name),
        (None, Some(strategy)) => format!("The strategy `{}` was still playing", strategy.name),
        (None, None) => "No plan was found".into(),
    };
    let proved = match &bound {
        _ if rules.strategy.is_some() || rules.goal.is_chance => String::new(),
        Some(bound) => format!("; {}", wording::limit(rules, bound, best.is_none())),
        None if best.is_some() => "; a better plan may exist".into(),
        None => String::new(),
    };
    let sentence = format!("{found}{proved}. Stopped because {why}.");
    let value = best.map(|(value, _)| value.clone());
    let [lower, upper] = match rules.goal.is_chance {
        true => [Some(0.into()), Some(1.into())],
        false => rules.goal.objective.worst_first([value, bound]),
    };
    Answer { lower, upper, reason: Some(why.into()), ..Answer::new(Status::Stopped, engine, sentence) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::plan::Plan;
    use crate::{Fight, Setup};

    fn play(actions: &[usize], value: i32) -> Play {
        Play { plan: Plan::folded(vec!["attack".into(), "cure".into()], actions), value: value.into() }
    }

    fn concluded(outcome: Outcome, budget: &Budget) -> Result<Answer, Error> {
        let rules = Fight::bundled("dragon").unwrap().bind(&Setup::default()).unwrap().rules;
        conclude(&rules, Claim::new(outcome, Engine::Search, Vec::new()), &Options::default(), budget, &mut Vec::new())
            .map(|it| it.answer)
    }

    #[test]
    fn a_false_claim_is_an_internal_error() {
        let past_its_bound =
            Outcome::Stopped { stop: Stop::Time, best: Some(play(&[0, 0, 1, 0, 0], 5)), bound: Some(6.into()) };
        let plays = [play(&[0, 0, 1, 0, 0], 4), play(&[0, 0, 0], 3), play(&[0], 1), play(&[0, 0, 1, 0, 0, 0], 5)];
        for outcome in plays.map(Outcome::Solved).into_iter().chain([past_its_bound]) {
            assert!(concluded(outcome, &Budget::ample()).unwrap_err().to_string().contains("internal error"));
        }
    }

    #[test]
    fn a_stopped_run_keeps_its_replayed_plan_and_its_bound() {
        let budget = Budget::ample();
        budget.cancel.cancel();
        let best = Some(play(&[0, 0, 1, 0, 0], 5));
        let answer =
            concluded(Outcome::Stopped { stop: Stop::Cancelled, best, bound: Some(4.into()) }, &budget).unwrap();
        let expected = "Wins in 5 turns; no plan takes fewer than 4. Stopped because it was interrupted.";
        assert_eq!(answer.to_string(), expected);
        assert_eq!((answer.status, answer.lower, answer.upper), (Status::Stopped, Some(4.into()), Some(5.into())));
        assert_eq!(answer.table.unwrap().rows.len(), 6);
    }
}
