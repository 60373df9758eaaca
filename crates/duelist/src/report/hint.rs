//! What makes a stopped fight large, and what to try.

use super::wording::{counted, listed};
use crate::base::budget::Stop;
use crate::base::number::Number;
use crate::model::Rules;
use crate::model::code::Slot;

const MOST_NAMED: usize = 4;

pub(super) fn sentences(rules: &Rules, widest: &[(Slot, u128)], stop: Stop) -> String {
    let named = |&(slot, count): &(Slot, u128)| {
        format!("`{}` about {}", rules.variables[slot].name, Number(count.into()).grouped())
    };
    let cause = match widest.len().checked_sub(MOST_NAMED) {
        _ if widest.is_empty() => {
            format!(
                "It has {} and {}",
                counted(rules.variables.len() - 1, "variable"),
                counted(rules.actions.len(), "action")
            )
        }
        None | Some(0) => format!(
            "Its states multiply the values that its variables take: {}",
            listed(widest.iter().map(named).collect())
        ),
        Some(more) => {
            let parts = widest[..MOST_NAMED].iter().map(named).chain([format!("{more} more")]);
            format!("Its states multiply the values that its variables take: {}", listed(parts.collect()))
        }
    };
    let remedies = [
        Some(if stop == Stop::Memory { "a higher memory limit" } else { "a longer time limit" }),
        Some("smaller or rounder numbers"),
        (rules.strategy.is_none() && rules.has_choices()).then_some("a strategy to solve in place of the best play"),
        rules.is_game.then_some("an enemy strategy"),
        rules.has_chance.then_some("a simulation"),
    ];
    let remedies: Vec<_> = remedies.into_iter().flatten().collect();
    format!("{cause}. Try {}, or {}.", remedies[..remedies.len() - 1].join(", "), remedies[remedies.len() - 1])
}
