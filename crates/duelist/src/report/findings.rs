//! What was proved, in plain words.

use crate::analysis::{Better, Findings, Order, VariableFacts};
use crate::model::{Rules, Variable, VariableKind};

/// Past this, the variables are counted and not listed.
const MOST_LISTED: usize = 40;

pub(crate) fn clauses(rules: &Rules, findings: &Findings) -> Vec<String> {
    let mut clauses = of_variables(rules, &findings.facts.variable_facts);
    clauses.extend(findings.facts.is_hopeless.then(|| "within these ranges, no action wins".into()));
    clauses.extend(findings.order.iter().flat_map(|order| of_order(rules, order)));
    clauses
}

fn of_variables(rules: &Rules, variable_facts: &[VariableFacts]) -> Vec<String> {
    let mut sentences: Vec<_> = rules.variables.iter().zip(variable_facts).take(MOST_LISTED).map(of_variable).collect();
    if variable_facts.len() > MOST_LISTED {
        sentences.push(format!("{} more variables are not listed", variable_facts.len() - MOST_LISTED));
    }
    sentences
}

/// The directions that a proof rests on, as one clause if there are any.
pub(super) fn of_directions(rules: &Rules, variable_facts: &[VariableFacts]) -> Vec<String> {
    let directed = rules.variables.iter().zip(variable_facts).filter(|(_, found)| found.better != Better::Either);
    let clauses: Vec<_> =
        directed.filter_map(|(variable, found)| direction(variable, found)).take(MOST_LISTED).collect();
    if clauses.is_empty() { clauses } else { vec![clauses.join("; ")] }
}

/// Which way the variable is better, if that was proved.
fn direction(variable: &Variable, found: &VariableFacts) -> Option<String> {
    let name = &variable.name;
    let is_counted = matches!(variable.kind, VariableKind::Turns | VariableKind::Charges);
    let clause = match (found.better, variable.kind) {
        (Better::Unknown, _) => return None,
        (Better::Either, _) => format!("{name} makes no difference"),
        (Better::More, VariableKind::Truth) => format!("{name} true is never worse"),
        (Better::Less, VariableKind::Truth) => format!("{name} false is never worse"),
        (Better::More, _) if is_counted => format!("more {name} are never worse"),
        (Better::Less, _) if is_counted => format!("fewer {name} are never worse"),
        (Better::More, _) => format!("more {name} is never worse"),
        (Better::Less, _) => format!("less {name} is never worse"),
    };
    Some(if found.stride > 1 { format!("{clause}, in steps of {}", found.stride) } else { clause })
}

fn of_variable((variable, found): (&Variable, &VariableFacts)) -> String {
    let name = &variable.name;
    let range = match (found.least, found.greatest, variable.kind) {
        (Some(least), Some(greatest), kind) if least == greatest => {
            let value = if kind == VariableKind::Truth { (least == 1).to_string() } else { least.to_string() };
            return format!("{name} is {value} at every choice");
        }
        (_, _, VariableKind::Truth | VariableKind::Turns) | (None, None, _) => String::new(),
        (Some(least), Some(greatest), _) => format!(" (from {least} to {greatest} at every choice)"),
        (Some(least), None, _) => format!(" (at least {least} at every choice)"),
        (None, Some(greatest), _) => format!(" (at most {greatest} at every choice)"),
    };
    direction(variable, found).unwrap_or_else(|| format!("{name} has no proved direction")) + &range
}

pub(super) fn of_order(rules: &Rules, order: &Order) -> Vec<String> {
    let name = |action: usize| rules.actions[action].name.as_str();
    let needless = order.needless.iter().rev().map(|&(action, replacement)| match replacement {
        Some(other) => format!("{} is never needed: {} always does at least as well", name(action), name(other)),
        None => format!("{} is never needed: it gains nothing", name(action)),
    });
    let mut sentences: Vec<_> = needless.collect();
    if order.phases.len() > 1 {
        let phases: Vec<_> = order.phases.iter().map(|&action| name(action)).collect();
        let phases = phases.join(", then every ");
        sentences.push(format!("some best plan plays every {phases}: swapping two into that order never hurts"));
    }
    if let Some(heal) = order.heal {
        sentences.push(format!("{} can wait until the next action would be fatal or unusable", name(heal)));
    }
    sentences
}
