//! The ways to solve a fight, and the one call that picks among them.

pub(crate) mod chance;
mod choice;
pub mod classic;
mod compare;
mod conclude;
mod contest;
mod explain;
mod known;
pub(crate) mod leap;
pub(crate) mod outcome;
mod scout;
pub(crate) mod search;
pub(crate) mod strategy;

use crate::api::options::Options;
use crate::base::budget::Budget;
use crate::base::error::Error;
use crate::model::Rules;
use crate::report::answer::{Answer, Engine};
use conclude::{Claim, conclude};
pub(crate) use contest::Contest;
use outcome::Head;

/// Solves with the engine asked for, or else with those that suit the fight. `contest` is the case for the classic
/// engine, or why there is none.
pub(crate) fn solve(
    rules: &Rules,
    contest: Result<Contest, &str>,
    options: &Options,
    budget: &Budget,
) -> Result<Answer, Error> {
    let mut log = Vec::new();
    let answer = match (options.engine, contest) {
        (None | Some(Engine::Classic), Ok(contest)) => {
            log.push("classic: chosen, since this is a bundled contest fight with its own goal".into());
            conclude(rules, contest.solve()?, options, budget, &mut log)?.answer
        }
        (Some(Engine::Classic), Err(objection)) => return Err(declined(Engine::Classic, objection)),
        (Some(Engine::Chance), _) => chance::report::answer(rules, options, budget, &mut log)?,
        (Some(engine), _) if rules.has_chance => return Err(declined(engine, "the fight draws by chance")),
        (None, _) if rules.has_chance => chance::report::answer(rules, options, budget, &mut log)?,
        (None, Err(objection)) => {
            log.push(format!("classic: declined, since {objection}"));
            general(rules, options, budget, &mut log)?
        }
        (Some(Engine::Search | Engine::Leap), _) => general(rules, options, budget, &mut log)?,
    };
    Ok(Answer { log, ..answer })
}

fn declined(engine: Engine, objection: &str) -> Error {
    Error::new(format!("the {} engine declines: {objection}", engine.name()))
}

fn general(rules: &Rules, options: &Options, budget: &Budget, log: &mut Vec<String>) -> Result<Answer, Error> {
    let Some(strategy) = &rules.strategy else {
        let claim = choice::best_play(rules, options, budget, Head::default(), log)?;
        return Ok(conclude(rules, claim, options, budget, log)?.answer);
    };
    let (outcome, has_leapt) = strategy::play_out(rules, budget, options.engine != Some(Engine::Search));
    let engine = options.engine.unwrap_or(if has_leapt { Engine::Leap } else { Engine::Search });
    let verb = if has_leapt { "fast-forwards" } else { "plays out" };
    log.push(format!("{}: {verb} the strategy `{}`", engine.name(), strategy.name));
    let argument = explain::of_strategy(&strategy.name, &outcome, has_leapt);
    let played = conclude(rules, Claim::new(outcome, engine, argument), options, budget, log)?;
    let comparison =
        (!options.is_brief).then(|| compare::with_best_play(rules, &played, options, budget, log)).flatten();
    Ok(Answer { comparison, ..played.answer })
}
