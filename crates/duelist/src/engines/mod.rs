//! The ways to solve a fight, and the one call that picks among them.

pub mod classic;
mod compare;
mod conclude;
mod contest;
pub(crate) mod leap;
pub(crate) mod outcome;
pub(crate) mod search;
mod strategy;

use web_time::Instant;

use crate::analysis::Analysis;
use crate::answer::{Answer, Engine};
use crate::budget::Budget;
use crate::error::Error;
use crate::options::Options;
use crate::rules::Rules;
use conclude::conclude;
pub(crate) use contest::Contest;
use outcome::{Head, Outcome};

/// A fight with no more states than this is solved sooner than it is analysed.
const GLANCE_STATES: u64 = 2_000;

/// Solves with the engine asked for, or else the first that does not decline. `contest` is the case for the classic
/// engine, or why there is none.
pub(crate) fn solve(
    rules: &Rules,
    contest: Result<Contest, &str>,
    options: &Options,
    budget: &Budget,
) -> Result<Answer, Error> {
    let mut log = Vec::new();
    for &engine in Engine::ALL.iter().filter(|&&engine| options.engine.is_none_or(|forced| forced == engine)) {
        let objection = match (engine, &contest) {
            (Engine::Classic, Ok(contest)) => {
                log.push("classic: chosen, since this is a bundled contest fight with its own goal".into());
                let answer = conclude(rules, contest.solve()?, engine, options, budget, &mut log)?.answer;
                return Ok(Answer { log, ..answer });
            }
            (Engine::Classic, Err(objection)) => objection,
            (Engine::Search, _) if rules.has_chance => "the fight draws by chance",
            (Engine::Search, _) => {
                log.push("search: chosen, since the fight has no chance".into());
                let answer = general(rules, options, budget, &mut log)?;
                return Ok(Answer { log, ..answer });
            }
            (Engine::Leap, _) if rules.has_chance => "the fight draws by chance",
            (Engine::Leap, _) => match leap::solve(rules, &mut Analysis::new(rules, budget), budget, u64::MAX) {
                leap::Attempt::Declined(objection) => &objection.clone(),
                leap::Attempt::Settled(outcome, argument) => {
                    log.extend(argument);
                    let answer = conclude(rules, outcome, engine, options, budget, &mut log)?.answer;
                    return Ok(Answer { log, ..answer });
                }
                leap::Attempt::Unfinished(stop, Head { best, bound }) => {
                    let outcome = Outcome::Stopped { stop, best, bound };
                    return Ok(conclude(rules, outcome, engine, options, budget, &mut log)?.answer);
                }
            },
            (Engine::Chance, _) => "this version does not have it",
        };
        if options.engine.is_some() {
            return Err(Error::new(format!("the {} engine declines: {objection}", engine.name())));
        }
        log.push(format!("{}: declined, since {objection}", engine.name()));
    }
    Err(refusal_of_chance("solve"))
}

pub(crate) fn refusal_of_chance(verb: &str) -> Error {
    Error::new(format!("this fight draws by chance, and this version cannot {verb} such fights"))
        .with_help("`check` reads it all the same; to solve it, put a fixed value in place of each draw")
}

fn general(rules: &Rules, options: &Options, budget: &Budget, log: &mut Vec<String>) -> Result<Answer, Error> {
    let Some(strategy) = &rules.strategy else {
        let outcome = best_play(rules, budget, Head::default(), log);
        return Ok(conclude(rules, outcome, Engine::Search, options, budget, log)?.answer);
    };
    log.push(format!("search: plays out the strategy `{}`", strategy.name));
    let played = conclude(rules, strategy::play_out(rules, budget, true).0, Engine::Search, options, budget, log)?;
    let comparison = compare::with_best_play(rules, &played, options, budget, log);
    Ok(Answer { comparison, ..played.answer })
}

fn best_play(rules: &Rules, budget: &Budget, head: Head, log: &mut Vec<String>) -> Outcome {
    let start = Instant::now();
    if let Some(searched) = search::glance(rules, budget, GLANCE_STATES) {
        log.push(format!("search: {} states, too few to need analysis, in {:.1?}", searched.states, start.elapsed()));
        return searched.outcome;
    }
    let mut analysis = Analysis::new(rules, budget);
    log.push(format!("search: the rules are analysed after {:.1?}", start.elapsed()));
    let searched = search::solve(rules, &mut analysis, budget, head);
    log.push(format!("search: {} states after {:.1?}", searched.states, start.elapsed()));
    searched.outcome
}
