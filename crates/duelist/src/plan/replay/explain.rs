//! Says why a play went no further.

use std::collections::BTreeSet;

use super::reading::{self, Reading};
use super::walk::Refusal;
use crate::base::error::{Diagnostic, Error};
use crate::base::number::Number;
use crate::model::code::{Fault, Formula, Mistake, TURNS};
use crate::model::quantity::Quantity;
use crate::model::{Ending, RequirementKind, Rules};
use crate::plan::Plan;
use crate::report::wording::{count, one_line};

const MOST_VALUES: usize = 12;
const STEPS_SHOWN: usize = 30;

/// What stands in an action's way, as a clause.
pub(super) fn refusal(rules: &Rules, memory: &[Quantity], action: usize, refusal: &Refusal) -> String {
    let name = &rules.actions[action].name;
    let turn = reading::number(&memory[TURNS]);
    let obstacle = match refusal {
        Refusal::Over(ending) => {
            let when = if memory[TURNS].value.is_zero() {
                "at the start".into()
            } else {
                format!("in turn {}", turn.grouped())
            };
            let how = match ending {
                Ending::Won => "was won",
                Ending::Lost if !rules.wins.is_empty() => "was lost",
                Ending::Lost => "ended",
                Ending::OutOfTurns => "ran out of turns",
                Ending::Stuck => "ended, as no line of the strategy applied,",
            };
            return format!("`{name}` comes after the ending: the fight {how} {when}");
        }
        Refusal::Strategy(chosen) => format!("the strategy plays `{}` there", rules.actions[*chosen].name),
        Refusal::Unmet(requirement) => match requirement.kind {
            RequirementKind::Charges(slot) => match rules.variables[slot].start {
                0 => "it has no charges".into(),
                charges => format!("it has used up its {}", count(&charges.into(), "charge")),
            },
            RequirementKind::Cooldown(slot) => {
                let ready = Number(turn.0.clone() + reading::number(&memory[slot]).0);
                format!("it is cooling down, and is ready again in turn {}", ready.grouped())
            }
            RequirementKind::When => {
                let condition = one_line(requirement.holds.span.text(&rules.sources));
                format!("it needs `{condition}`{}", values_read(rules, memory, &requirement.holds))
            }
        },
    };
    format!("`{name}` cannot be used in turn {}: {obstacle}", turn.grouped())
}

fn values_read(rules: &Rules, memory: &[Quantity], formula: &Formula) -> String {
    let mut slots = BTreeSet::new();
    formula.visit_expressions(&mut |expr, _| {
        expr.visit_reads(&mut |run| {
            slots.extend(run.take(MOST_VALUES + 1).filter(|&slot| slot < rules.variables.len()))
        });
    });
    let value = |&slot: &usize| format!("{} = {}", rules.variables[slot].name, Reading::of(rules, slot, &memory[slot]));
    let values = slots.iter().take(MOST_VALUES).map(value).collect::<Vec<_>>().join(", ");
    match slots.len() {
        0 => ", which never holds".into(),
        1..=MOST_VALUES => format!(", but {values}"),
        _ => format!(", but {values}, ..."),
    }
}

/// Why a fight that ended so is not won, as a clause.
pub(crate) fn defeat(rules: &Rules, ending: Ending) -> &'static str {
    match ending {
        Ending::Won | Ending::Lost => "a `lose` line holds",
        Ending::OutOfTurns => "the turns have run out",
        Ending::Stuck if rules.strategy.is_some() => "no line of the strategy applies",
        Ending::Stuck => "no action is usable",
    }
}

/// The error for a fault at the end of this plan.
pub(crate) fn fault(rules: &Rules, fault: &Fault, plan: &Plan) -> Error {
    let help = match plan.action_indices().next() {
        Some(_) => format!("this plan leads there: {}", plan.abridged(STEPS_SHOWN).unwrap_or_else(|| plan.to_string())),
        None => "this happens before any action is played".into(),
    };
    Error::from(mistake(rules, fault).with_help(help))
}

pub(super) fn mistake(rules: &Rules, fault: &Fault) -> Diagnostic {
    let message = match &fault.mistake {
        Mistake::DivisionByZero => "division by zero".into(),
        Mistake::IndexOutside { index, length } => {
            format!("the index {index} is outside the list, which is 1..{length}")
        }
        Mistake::TooLarge => "a value here is too large to be held exactly; variables reach 4 * 10^37".into(),
        Mistake::BadDraw(words) => words.clone(),
    };
    Diagnostic::error(&rules.sources, fault.span, message)
}
