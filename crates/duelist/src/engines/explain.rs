//! Clauses for the argument behind an answer.

use super::outcome::Outcome;
use super::search::Search;
use crate::analysis::findings;
use crate::base::number::Number;
use crate::model::Rules;
use crate::plan::{Item, Plan, Step};
use crate::report::wording::{self, capitalized, count};

/// A longer cycle is measured and not quoted.
const LONGEST_QUOTE: u128 = 200;

/// A name of the fight's keeps its case.
pub(super) fn sentence(rules: &Rules, clause: &str) -> String {
    let word = clause.split([' ', ',', ':']).next().unwrap_or_default();
    let mut names = rules.actions.iter().map(|it| &it.name).chain(rules.variables.iter().map(|it| &it.name));
    format!("{}.", if names.any(|name| name == word) { clause.into() } else { capitalized(clause) })
}

pub(super) fn of_glance(outcome: &Outcome, states: u64) -> Vec<String> {
    vec![match states {
        0 => "the fight is decided before any choice is made".into(),
        _ => format!("the fight is small enough to need no analysis: {}", searched(outcome, states)),
    }]
}

pub(super) fn of_search(search: &Search, outcome: &Outcome, states: u64) -> Vec<String> {
    let rules = search.rules;
    let mut clauses = findings::of_directions(rules, &search.variable_facts);
    clauses.extend(search.order.iter().flat_map(|order| findings::of_order(rules, order)));
    if let Some(bound) = search.first_bound().filter(|_| !rules.goal.is_chance) {
        clauses.push(format!("{RELAXATION} shows that {}", wording::limit(rules, &Number(bound), true)));
    }
    clauses.push(searched(outcome, states));
    clauses
}

pub(super) const RELAXATION: &str = "a relaxed fight, in which each action always does its best,";

fn searched(outcome: &Outcome, states: u64) -> String {
    let result = match outcome {
        Outcome::Solved(_) => "leaves no play that could do better",
        Outcome::Unwinnable(_) => "leaves no play that could count",
        Outcome::Unbounded(_) => "finds a loop that gains each time round, and loses nothing",
        Outcome::Stopped { .. } | Outcome::Faulty(..) => "did not finish",
    };
    format!("a search of {} {result}", count(&Number(states.into()), "position"))
}

pub(super) fn of_strategy(name: &str, outcome: &Outcome, has_leapt: bool) -> Vec<String> {
    let pace = if has_leapt { "with its repeats skipped in closed form" } else { "turn by turn" };
    let mut clauses = vec![format!("the strategy `{name}` leaves no choice, so its one play is followed {pace}")];
    match outcome {
        Outcome::Solved(play) => clauses.extend(cycle(&play.plan)),
        Outcome::Unwinnable(reason) | Outcome::Unbounded(reason) => clauses.push(reason.clone()),
        Outcome::Stopped { .. } | Outcome::Faulty(..) => {}
    }
    clauses
}

/// The repeat that takes up most of a plan.
pub(super) fn cycle(plan: &Plan) -> Option<String> {
    let lengths = Lengths::of(plan, |_| true);
    let step = plan.steps.iter().filter(|step| step.count > 1).max_by_key(|step| lengths.step(step))?;
    let round = Step { count: 1, ..step.clone() };
    let (length, times) = (lengths.step(&round), count(&Number(step.count.into()), "time"));
    let text = (length <= LONGEST_QUOTE).then(|| {
        let actions: Vec<_> = Plan { steps: vec![round], ..plan.clone() }.action_indices().collect();
        format!(", `{}`,", Plan::folded(plan.actions.clone(), &actions))
    });
    Some(format!(
        "a cycle of {}{} comes {times} in a row",
        count(&Number(length.into()), "action"),
        text.unwrap_or_default()
    ))
}

/// How often a plan plays each action.
pub(super) fn uses(plan: &Plan) -> String {
    let times = |action| Lengths::of(plan, |other| other == action).steps(&plan.steps);
    let uses = plan.actions.iter().enumerate().map(|(action, name)| (name, times(action))).filter(|it| it.1 > 0);
    let uses: Vec<_> = uses.map(|(name, times)| format!("{name} {}", count(&Number(times.into()), "time"))).collect();
    format!("here the best plan plays {}", uses.join(", "))
}

/// How many actions a plan plays, up to `u128::MAX`.
pub(super) fn length(plan: &Plan) -> u128 {
    Lengths::of(plan, |_| true).steps(&plan.steps)
}

/// Counts some of the actions in a plan's steps.
struct Lengths<F> {
    counts: F,
    parts: Vec<u128>,
}

impl<F: Fn(usize) -> bool> Lengths<F> {
    fn of(plan: &Plan, counts: F) -> Self {
        let mut lengths = Lengths { counts, parts: Vec::new() };
        for part in &plan.parts {
            lengths.parts.push(lengths.steps(&part.steps));
        }
        lengths
    }

    fn steps(&self, steps: &[Step]) -> u128 {
        steps.iter().map(|step| self.step(step)).fold(0, u128::saturating_add)
    }

    fn step(&self, step: &Step) -> u128 {
        step.count.saturating_mul(match &step.item {
            Item::Action(action) => (self.counts)(*action).into(),
            Item::Part(part) => self.parts[*part],
            Item::Group(inner) => self.steps(inner),
        })
    }
}
