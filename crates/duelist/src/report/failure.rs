//! Errors for solves that end with no answer.

use super::wording::{self, quoted};
use super::{cause, objection};
use crate::base::error::{Diagnostic, Error};
use crate::engines::outcome::Outcome;
use crate::model::Rules;
use crate::model::code::{Fault, Mistake};
use crate::plan::Plan;
use crate::portfolio::solution::Failure;

/// A fault's error spells out the way there, up to this many actions, and shows this many steps of it.
const LONGEST_WAY: usize = 1 << 20;
const STEPS_SHOWN: usize = 30;

pub(crate) fn error(rules: &Rules, failure: &Failure) -> Error {
    match failure {
        Failure::Declined(engine, why) => {
            Error::new(format!("the {} engine declines: {}", engine.name(), objection::clause(rules, why)))
        }
        Failure::Faulty(met, plan, None) => fault(rules, met, plan),
        Failure::Faulty(met, plan, Some(played)) => fault_after(rules, met, plan, *played),
        Failure::AtEnding(met) => mistake(rules, met).with_help("this happens at one of the fight's endings").into(),
        Failure::NoPolicy(outcome) => {
            let why = match &**outcome {
                Outcome::Unwinnable(cause) | Outcome::Unbounded(cause) => cause::clause(rules, cause),
                Outcome::Stopped(stop, _) => wording::stop(*stop).into(),
                _ => "none was found".into(),
            };
            Error::new(format!("there is no best policy to play: {why}")).with_help("give a plan or a strategy")
        }
        Failure::FalseClaim { engine, claimed, against } => {
            let against =
                against.as_ref().map_or("its replay does not".into(), |bound| format!("its bound is {bound}"));
            Error::new(format!(
                "internal error in the {} engine: its plan reaches {claimed}, but {against}",
                engine.name()
            ))
            .with_help("this is a bug in duelist, not in the fight; please report it with the fight and the command")
        }
    }
}

/// The error for a fault that comes when this many of a plan's actions have begun.
pub(super) fn fault_after(rules: &Rules, met: &Fault, plan: &Plan, played: u128) -> Error {
    match usize::try_from(played) {
        Ok(played) if played <= LONGEST_WAY => {
            let way: Vec<_> = plan.action_indices().take(played).collect();
            fault(rules, met, &Plan::folded(plan.actions.clone(), &way))
        }
        _ => mistake(rules, met).with_help(format!("the plan's first {played} actions lead there")).into(),
    }
}

/// The error for a fault at the end of this plan.
pub(crate) fn fault(rules: &Rules, fault: &Fault, plan: &Plan) -> Error {
    let help = match plan.action_indices().next() {
        Some(_) => format!("this plan leads there: {}", quoted(plan, STEPS_SHOWN)),
        None => "this happens before any action is played".into(),
    };
    Error::from(mistake(rules, fault).with_help(help))
}

fn mistake(rules: &Rules, fault: &Fault) -> Diagnostic {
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
