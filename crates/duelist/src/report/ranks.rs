//! What the later goals add to an answer's sentence.

use super::answer::{Answer, Status};
use super::figures::short;
use super::wording::one_line;
use crate::model::{Objective, Rules};

/// Empty with one goal, and otherwise it starts with a space.
pub(super) fn sentence(rules: &Rules, answer: &Answer, is_average: bool) -> String {
    let goals = &rules.questions.later_goals;
    let text = |goal: &crate::model::Goal| one_line(goal.numerator.span.text(&rules.sources));
    let settled = goals.iter().zip(answer.exact_values.iter().skip(1)).map(|(goal, value)| {
        let most = if goal.objective == Objective::Maximize { "greatest" } else { "least" };
        let most = if rules.strategy.is_none() && rules.has_choices() { format!("{most} ") } else { String::new() };
        match is_average {
            true => format!("the {most}average {} is {}", text(goal), short(value.to_f64())),
            false => format!("the {most}{} is {}", text(goal), value.grouped()),
        }
    });
    let mut clauses: Vec<_> = settled.collect();
    if let Some(next) = goals.get(clauses.len()).filter(|_| !answer.exact_values.is_empty()) {
        match answer.status {
            Status::Stopped => clauses.push(format!("the best {} is not known", text(next))),
            Status::Unbounded => clauses.push(format!("it is {} that has no best value", text(next))),
            _ => {}
        }
    }
    let lead = if rules.goal.is_chance && is_average { "Over its wins" } else { "Among such plays" };
    if clauses.is_empty() { String::new() } else { format!(" {lead}, {}.", clauses.join(", and then ")) }
}
