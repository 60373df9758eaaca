//! Words the proof in the fight's own names.

use dashu_ratio::RBig;

use super::affine::COUNTER;
use super::explore::Rotation;
use super::optimum::{Finding, Optimum};
use super::remainders::Measure;
use super::route::folded;
use crate::base::interval::FAR;
use crate::base::number::Number;
use crate::model::Rules;
use crate::report::wording::count;

fn counted(amount: usize, noun: &str) -> String {
    count(&Number(amount.into()), noun)
}

fn grouped(amount: i128) -> String {
    Number(amount.into()).grouped()
}

pub(super) fn clauses(rules: &Rules, rotation: &Rotation, optimum: &Optimum) -> Vec<String> {
    let name = |slot: usize| rules.variables[slot].name.as_str();
    let counter = name(rotation.symbols[COUNTER].slot);
    let states = counted(rotation.graph.nodes, "state");
    let mut clauses = vec![format!("{counter} moves by fixed steps, beside a rotation of {states}")];
    for symbol in rotation.symbols.iter().filter(|symbol| symbol.modulus > 1) {
        clauses.push(format!("the remainder of {} by {} is part of the rotation", name(symbol.slot), symbol.modulus));
    }
    if let Some((slot, kept)) = rotation.cap {
        let (side, cap) = if kept.high < FAR { ("above", kept.high) } else { ("below", kept.low) };
        let (resource, cap) = (name(slot), grouped(cap));
        clauses.push(format!(
            "the moves can be reordered to use {resource} as soon as it allows, so {resource} {side} {cap} is no help"
        ));
    }
    for (index, finding) in optimum.findings.iter().enumerate() {
        let scope = if index == 0 { "" } else { "away from that cycle, " };
        match finding {
            Finding::Cycle { actions, rate, measure, classes } => {
                let turns = counted(actions.iter().filter(|&&action| !rules.actions[action].is_free).count(), "turn");
                let cost = RBig::from_parts_signed(rate.cost.into(), rotation.denominator.into());
                let change = Number(rules.goal.objective.cost(cost)).grouped();
                let goal =
                    if rules.goal_is_turns() { String::new() } else { format!(" and changes the goal by {change}") };
                let (cycle, progress) = (folded(rules, actions), grouped(rate.progress));
                let verb = if rotation.counts_down { "lowers" } else { "raises" };
                clauses.push(format!(
                    "{scope}no cycle has a better rate than `{cycle}`, which in {turns} {verb} {counter} by \
                     {progress}{goal}"
                ));
                let measured = match measure {
                    Measure::Progress => counter,
                    Measure::Cost if rules.goal_is_turns() => "the turns",
                    Measure::Cost => "the goal",
                };
                clauses.push(format!(
                    "apart from whole rounds of it, plays differ by their state and the remainder of {measured}; after \
                     {}, the rest waste too much to do better",
                    counted(*classes, "such case")
                ));
            }
            Finding::FallsShort => {
                clauses
                    .push(format!("{scope}no cycle brings {counter} nearer the end, and no other way goes far enough"));
            }
            Finding::Table { entries } => {
                let pairs = counted(*entries, "pair");
                clauses
                    .push(format!("{scope}{pairs} of a state and a value of {counter} cover every play that matters"));
            }
        }
    }
    clauses
}
