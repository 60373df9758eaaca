//! The steps of a solve, a line each.

use super::wording::{self, counted};
use super::{argument, objection};
use crate::base::budget::Stop;
use crate::engines::outcome::Outcome;
use crate::engines::reasons::Argument;
use crate::model::Rules;
use crate::portfolio::schedule::Condition;
use crate::portfolio::solution::Note;

pub(super) fn line(rules: &Rules, note: &Note, outcome: &Outcome) -> String {
    let result = match &note.result {
        Err(why) => format!("declined, since {}", objection::clause(rules, why)),
        Ok(None) => "settled".into(),
        Ok(Some(stop)) if note.step.work.is_some() || *stop == Stop::Work => "unfinished".into(),
        Ok(Some(stop)) => format!("stopped, since within its share {}", wording::stop(*stop)),
    };
    let work = note.argument.iter().flat_map(|step| match step {
        Argument::Glanced(states) | Argument::Searched(states) => vec![counted(*states, "state")],
        Argument::Swept { .. } | Argument::TableKeeps { .. } | Argument::TableSize { .. } => {
            argument::clauses(rules, step, outcome)
        }
        _ => Vec::new(),
    });
    let best = note.best.as_ref().map(|value| format!("the best plan has the value {value}"));
    let reasons: Vec<_> = note.step.when.iter().filter_map(|&condition| reason(condition)).collect();
    let why = (!reasons.is_empty()).then(|| format!("it was tried since {}", reasons.join(" and ")));
    let parts: Vec<_> = [result].into_iter().chain(work).chain(best).chain(why).collect();
    format!("{}: {} (at {:.1?})", note.step.solver.name(), parts.join("; "), note.at)
}

fn reason(condition: Condition) -> Option<&'static str> {
    Some(match condition {
        Condition::Draws => "the fight draws by chance",
        Condition::Enemy => "the enemy chooses too",
        Condition::Luck => "a luck was asked for",
        Condition::Strategy => "a strategy was given",
        Condition::Brief => "only the value is wanted",
        Condition::NoPlan => "no plan is known",
        Condition::LongPlan | Condition::Long => "the fight is long",
        Condition::TooFar => "a win is out of its reach",
        _ => return None,
    })
}
