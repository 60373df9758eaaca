//! What the answer of a fight without chance says to people.

use super::answer::{Answer, Status};
use super::wording::{self, aim, capitalized};
use crate::base::number::Number;
use crate::model::Rules;

/// `turns` is how long its plan takes, if that was replayed.
pub(super) fn headline(rules: &Rules, answer: &Answer, turns: Option<&Number>) -> String {
    let reason = answer.reason.as_deref().unwrap_or_default();
    let subject = rules.strategy.as_ref().map(|strategy| format!("The strategy `{}`", strategy.name));
    let achievement = achievement(rules, answer, turns);
    let found = match (&achievement, &subject) {
        (Some(achievement), None) => capitalized(achievement),
        (Some(achievement), Some(subject)) => format!("{subject} {achievement}"),
        (None, Some(subject)) if answer.is_hopeless() => format!("{subject} does not {}", aim(rules)),
        (None, None) if answer.is_hopeless() && rules.wins.is_empty() => "No play ends the fight".into(),
        (None, None) if answer.is_hopeless() && !rules.has_choices() => "Is not won".into(),
        (None, None) if answer.is_hopeless() => "Cannot be won".into(),
        (None, Some(subject)) => format!("{subject} was still playing"),
        (None, None) => "No plan was found".into(),
    };
    match answer.status {
        Status::Unbounded => format!("There is no best value: {reason}."),
        Status::Unwinnable => format!("{found}: {reason}."),
        Status::Solved if answer.is_hopeless() => format!("{found}: {reason}. The chance to win is 0."),
        Status::Solved if subject.is_some() || !rules.has_choices() => format!("{found}."),
        Status::Solved => format!("{found}. {}.", capitalized(&wording::optimality(rules))),
        Status::Stopped => {
            let proved = match bound(rules, answer) {
                _ if subject.is_some() || rules.goal.is_chance => String::new(),
                Some(bound) => format!("; {}", wording::limit(rules, bound, achievement.is_none())),
                None if achievement.is_some() => "; a better plan may exist".into(),
                None => String::new(),
            };
            format!("{found}{proved}. Stopped because {reason}.")
        }
    }
}

/// How a strategy stands beside the best play, whose plan takes these turns.
pub(super) fn comparison(rules: &Rules, played: &Answer, best: &Answer, turns: Option<&Number>) -> String {
    let (Some(achievement), Some(value)) = (achievement(rules, best, turns), &best.value) else {
        return format!("Without the strategy: {best}");
    };
    let own = played.value.as_ref().filter(|_| played.plan.is_some());
    let gap = match own {
        Some(own) if rules.goal.objective.is_better(value, own) => format!(": {}", wording::gap(rules, value, own)),
        _ => String::new(),
    };
    let found = match (best.status, own == Some(value)) {
        (Status::Solved, true) => return format!("{}.", capitalized(&wording::optimality(rules))),
        (Status::Solved, false) => return format!("The best play {achievement}{gap}."),
        (_, true) => "No better plan was found".into(),
        (_, false) => format!("Another plan {achievement}{gap}"),
    };
    match bound(rules, best) {
        Some(bound) => format!("{found}; {}.", wording::limit(rules, bound, true)),
        None => format!("{found}; the search for the best play was stopped."),
    }
}

fn achievement(rules: &Rules, answer: &Answer, turns: Option<&Number>) -> Option<String> {
    answer.plan.as_ref().and(answer.value.as_ref()).map(|value| wording::achievement(rules, value, turns))
}

fn bound<'a>(rules: &Rules, answer: &'a Answer) -> Option<&'a Number> {
    rules.goal.objective.worst_first([&answer.lower, &answer.upper])[1].as_ref()
}
