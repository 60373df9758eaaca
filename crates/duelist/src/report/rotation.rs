//! The argument for a steady rotation, in the fight's own names.

use super::wording::counted;
use crate::base::number::Number;
use crate::engines::reasons::{Cap, Rotation, RotationPart};
use crate::model::Rules;
use crate::plan::Plan;

pub(super) fn clauses(rules: &Rules, rotation: &Rotation) -> Vec<String> {
    let name = |slot: usize| rules.variables[slot].name.as_str();
    let (counter, states) = (name(rotation.counter), counted(rotation.states, "state"));
    let mut clauses = vec![format!("{counter} moves by fixed steps, beside a rotation of {states}")];
    for &(slot, modulus) in &rotation.remainders {
        clauses.push(format!("the remainder of {} by {modulus} is part of the rotation", name(slot)));
    }
    if let Some(Cap { resource, is_upper, value }) = rotation.cap {
        let (resource, cap) = (name(resource), Number::from(value).grouped());
        let side = if is_upper { "above" } else { "below" };
        clauses.push(format!(
            "the moves can be reordered to use {resource} as soon as it allows, so {resource} {side} {cap} is no help"
        ));
    }
    for (index, part) in rotation.parts.iter().enumerate() {
        let scope = if index == 0 { "" } else { "away from that cycle, " };
        match part {
            RotationPart::Cycle { actions, progress, change, is_remainder_of_cost, classes } => {
                let turns = counted(actions.iter().filter(|&&action| !rules.actions[action].is_free).count(), "turn");
                let goal = match rotation.costs_turns {
                    true => String::new(),
                    false => format!(" and changes the goal by {}", Number(change.clone()).grouped()),
                };
                let cycle = Plan::folded(rules.actions.iter().map(|action| action.name.clone()).collect(), actions);
                let verb = if rotation.counts_down { "lowers" } else { "raises" };
                clauses.push(format!(
                    "{scope}no cycle has a better rate than `{cycle}`, which in {turns} {verb} {counter} by {}{goal}",
                    Number::from(*progress).grouped()
                ));
                let measured = match is_remainder_of_cost {
                    false => counter,
                    true if rotation.costs_turns => "the turns",
                    true => "the goal",
                };
                clauses.push(format!(
                    "apart from whole rounds of it, plays differ by their state and the remainder of {measured}; after \
                     {}, the rest waste too much to do better",
                    counted(*classes, "such case")
                ));
            }
            RotationPart::FallsShort => {
                clauses
                    .push(format!("{scope}no cycle brings {counter} nearer the end, and no other way goes far enough"));
            }
            RotationPart::Table { entries } => {
                let pairs = counted(*entries, "pair");
                clauses
                    .push(format!("{scope}{pairs} of a state and a value of {counter} cover every play that matters"));
            }
        }
    }
    clauses
}
