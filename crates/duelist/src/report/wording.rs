//! Phrases for each kind of goal.

use dashu_ratio::RBig;

use crate::base::budget::Stop;
use crate::base::number::Number;
use crate::model::Objective::{Maximize, Minimize};
use crate::model::{Ending, Rules};
use crate::plan::Plan;

/// What a qualifying play does, as a verb.
pub(crate) fn aim(rules: &Rules) -> &'static str {
    if rules.wins.is_empty() { "end the fight" } else { "win" }
}

/// `1 turn`, `1,204 turns`.
pub(crate) fn count(number: &Number, noun: &str) -> String {
    format!("{} {noun}{}", number.grouped(), if number.to_i128() == Some(1) { "" } else { "s" })
}

pub(crate) fn counted(amount: impl Into<RBig>, noun: &str) -> String {
    count(&Number(amount.into()), noun)
}

/// A plan in at most this many steps.
pub(crate) fn quoted(plan: &Plan, steps: usize) -> String {
    plan.abridged(steps).unwrap_or_else(|| plan.to_string())
}

pub(crate) fn capitalized(clause: &str) -> String {
    let mut letters = clause.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// `a`, `a and b`, `a, b and c`.
pub(crate) fn listed(mut parts: Vec<String>) -> String {
    let last = parts.pop().unwrap_or_default();
    if parts.is_empty() { last } else { format!("{} and {last}", parts.join(", ")) }
}

/// Source text without its comments and line breaks.
pub(crate) fn one_line(text: &str) -> String {
    let code = text.lines().map(|line| line.split_once('#').map_or(line, |(code, _)| code));
    code.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
}

/// What a qualifying play does: "wins in 12 turns with spent = 1,824".
pub(crate) fn achievement(rules: &Rules, value: &Number, turns: Option<&Number>) -> String {
    let turns = if rules.goal_is_turns() { Some(value) } else { turns };
    let (verb, link) = match rules.wins.is_empty() {
        true if rules.wants_most_turns() => ("lasts", ""),
        true => ("ends", " after"),
        false => ("wins", " in"),
    };
    let length = turns.map_or(String::new(), |turns| format!("{link} {}", count(turns, "turn")));
    if rules.goal_is_turns() || rules.goal.is_chance {
        return format!("{verb}{length}");
    }
    format!("{verb}{length} with {} = {}", goal_text(rules), value.grouped())
}

/// That the value cannot be bettered: "no plan is faster".
pub(crate) fn optimality(rules: &Rules) -> String {
    match (rules.goal_is_turns(), rules.goal.objective) {
        _ if rules.is_game => "no play does better against the enemy's best".into(),
        _ if rules.goal.is_chance => "the chance to win is 1".into(),
        (true, Minimize) => "no plan is faster".into(),
        (true, Maximize) => format!("no {} lasts longer", rival(rules)),
        (false, Minimize) => format!("no {} gets less", rival(rules)),
        (false, Maximize) => format!("no {} gets more", rival(rules)),
    }
}

/// A proved bound: "no plan takes fewer than 1,198". After an achievement the unit goes without saying.
pub(crate) fn limit(rules: &Rules, bound: &Number, names_unit: bool) -> String {
    let amount = match rules.goal_is_turns() {
        true if names_unit => count(bound, "turn"),
        _ => bound.grouped(),
    };
    let subject = if names_unit { format!("{} ", goal_text(rules)) } else { String::new() };
    match (rules.goal_is_turns(), rules.goal.objective) {
        (true, Minimize) => format!("no plan takes fewer than {amount}"),
        (true, Maximize) => format!("no {} lasts more than {amount}", rival(rules)),
        (false, Minimize) => format!("no {} gets {subject}below {amount}", rival(rules)),
        (false, Maximize) => format!("no {} gets {subject}above {amount}", rival(rules)),
    }
}

/// How much better one value is than another: "2 turns fewer".
pub(crate) fn gap(rules: &Rules, best: &Number, other: &Number) -> String {
    let is_more = best > other;
    let size = Number(if is_more { &best.0 - &other.0 } else { &other.0 - &best.0 });
    match rules.goal_is_turns() {
        true => format!("{} {}", count(&size, "turn"), if is_more { "more" } else { "fewer" }),
        false => format!("{} {}", size.grouped(), if is_more { "more" } else { "less" }),
    }
}

/// Why a fight that ended so is not won, as a clause.
pub(crate) fn defeat(rules: &Rules, ending: Ending) -> &'static str {
    match ending {
        Ending::Won | Ending::AlsoWon | Ending::Lost => "a `lose` line holds",
        Ending::Drawn => "a `draw` line holds",
        Ending::OutOfTurns => "the turns have run out",
        Ending::Stuck if rules.strategy.is_some() => "no line of the strategy applies",
        Ending::Stuck => "no action is usable",
    }
}

/// Why some work ended, as a clause.
pub(crate) fn stop(stop: Stop) -> &'static str {
    match stop {
        Stop::Time => "the time limit was reached",
        Stop::Memory => "going on would pass the memory limit",
        Stop::Cancelled => "it was interrupted",
        Stop::Work => "it had done all the work that it may",
    }
}

fn rival(rules: &Rules) -> &'static str {
    if rules.wins.is_empty() { "plan" } else { "winning plan" }
}

pub(crate) fn goal_text(rules: &Rules) -> String {
    if rules.goal.is_chance { "chance".into() } else { one_line(rules.goal.numerator.span.text(&rules.sources)) }
}

/// Of all the goals, by rank.
pub(crate) fn goal_texts(rules: &Rules) -> Vec<String> {
    let later = rules.questions.later_goals.iter().map(|goal| one_line(goal.numerator.span.text(&rules.sources)));
    (!rules.questions.has_no_goal).then(|| goal_text(rules)).into_iter().chain(later).collect()
}
