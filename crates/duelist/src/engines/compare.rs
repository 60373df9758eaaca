//! Sets a strategy beside the best play.

use std::time::Duration;

use web_time::Instant;

use super::choice::best_play;
use super::conclude::{Concluded, conclude, is_better};
use super::outcome::{Head, Play};
use crate::api::options::Options;
use crate::base::budget::Budget;
use crate::model::{Ending, Rules};
use crate::report::answer::{Comparison, Status};
use crate::report::wording::{self, capitalized};

/// The best play is a side question, so it gets one part in this many of the time left.
const SHARE: u32 = 10;
const LONGEST: Duration = Duration::from_secs(60);

pub(super) fn with_best_play(
    rules: &Rules,
    played: &Concluded,
    options: &Options,
    budget: &Budget,
    log: &mut Vec<String>,
) -> Option<Box<Comparison>> {
    budget.check().ok()?;
    let left = budget.deadline.map_or(LONGEST, |deadline| deadline.saturating_duration_since(Instant::now()));
    let budget = budget.at_most((left / SHARE).min(LONGEST));
    let free = Rules { strategy: None, ..rules.clone() };
    // Where a strategy has no line, a free player may have to play on.
    let is_open_to_all = played.ending.is_some_and(|ending| ending != Ending::Stuck);
    let known = played.answer.plan.clone().zip(played.answer.value.clone()).filter(|_| is_open_to_all);
    let head = Head { best: known.map(|(plan, value)| Play { plan, value: value.0 }), bound: None };
    log.push("comparison: solves again without the strategy".into());
    let best = best_play(&free, options, &budget, head, log);
    let best = best.and_then(|claim| conclude(&free, claim, options, &budget, log));
    let best = best.map_err(|error| log.push(format!("comparison: there is none, because of\n{error}"))).ok()?;
    let sentence = sentence(&free, played, &best);
    Some(Box::new(Comparison { best: best.answer, sentence }))
}

fn sentence(rules: &Rules, played: &Concluded, best: &Concluded) -> String {
    let (Some(achievement), Some(value)) = (&best.achievement, &best.answer.value) else {
        return format!("Without the strategy: {}", best.answer);
    };
    let own = played.answer.value.as_ref().filter(|_| played.achievement.is_some());
    let gap = match own {
        Some(own) if is_better(rules, value, own) => format!(": {}", wording::gap(rules, value, own)),
        _ => String::new(),
    };
    if best.answer.status == Status::Solved {
        return match own {
            Some(own) if own == value => format!("{}.", capitalized(&wording::optimality(rules))),
            _ => format!("The best play {achievement}{gap}."),
        };
    }
    let found =
        if own == Some(value) { "No better plan was found".into() } else { format!("Another plan {achievement}{gap}") };
    let [_, bound] = rules.goal.objective.worst_first([&best.answer.lower, &best.answer.upper]);
    match bound {
        Some(bound) => format!("{found}; {}.", wording::limit(rules, bound, true)),
        None => format!("{found}; the search for the best play was stopped."),
    }
}
