//! The argument behind an answer, in the fight's own names.

use super::wording::{self, capitalized, counted};
use super::{cause, classic, derived, findings, rotation};
use crate::base::number::Number;
use crate::engines::outcome::Outcome;
use crate::engines::reasons::{Argument, Method, Phase};
use crate::model::Rules;
use crate::model::code::Slot;
use crate::plan::Plan;

/// A longer cycle is measured and not quoted.
const LONGEST_QUOTE: u128 = 200;

/// A name of the fight's keeps its case.
pub(super) fn sentence(rules: &Rules, clause: &str) -> String {
    let word = clause.split([' ', ',', ':']).next().unwrap_or_default();
    let mut names = rules.actions.iter().map(|it| &it.name).chain(rules.variables.iter().map(|it| &it.name));
    format!("{}.", if names.any(|name| name == word) { clause.into() } else { capitalized(clause) })
}

pub(crate) fn clauses(rules: &Rules, argument: &Argument, outcome: &Outcome) -> Vec<String> {
    let cycle = || outcome.play().and_then(|play| cycle(&play.plan));
    vec![match argument {
        Argument::Findings(all) => return findings::clauses(rules, all),
        Argument::Directions(facts) => return findings::of_directions(rules, facts),
        Argument::Order(order) => return findings::of_order(rules, order),
        Argument::Phases(all) => return phases(rules, all),
        Argument::Rotation(steady) => return rotation::clauses(rules, steady),
        Argument::Stages(stages) => return derived::of_stages(rules, stages),
        Argument::Derived(fight) => return derived::of_fight(fight),
        Argument::Counts(program) => derived::of_counts(rules, program),
        Argument::Allocation { counter, parts } => {
            let part = |(slots, states): &(Vec<Slot>, usize)| {
                format!("{} ({})", names(rules, slots), counted(*states, "state"))
            };
            let parts: Vec<_> = parts.iter().map(part).collect();
            return vec![
                format!(
                    "these parts share only the turns and {}: {}",
                    rules.variables[*counter].name,
                    parts.join("; ")
                ),
                "each is solved alone for every count of turns, and the best way to share the turns gives a bound"
                    .into(),
            ];
        }
        Argument::Deferral { targets, states } => {
            return vec![
                format!(
                    "a turn spent on one of {} is banked until the rules depend on that target",
                    counted(*targets, "target")
                ),
                format!("the best way through the {} that this leaves gives a bound", counted(*states, "state")),
            ];
        }
        Argument::Corridor { level, is_negated, stretches } => format!(
            "over {} of turns, what lies ahead and what went before give the {} that {} can be in each turn, and so a bound",
            counted(*stretches, "run"),
            if *is_negated { "most" } else { "least" },
            rules.variables[*level].name
        ),
        Argument::Saturation(saturation) => derived::of_saturation(rules, saturation),
        Argument::Stack { variable, fights } => derived::of_stack(rules, *variable, *fights),
        Argument::Opening { turns, states, left } => derived::of_opening(*turns, *states, *left),
        Argument::PlanFrom(None) => "no plan was found".into(),
        Argument::PlanFrom(Some(method)) => {
            return [format!("the plan comes from {}", source(*method).trim_end_matches(','))]
                .into_iter()
                .chain(cycle())
                .collect();
        }
        Argument::Bound(_) if rules.goal.is_chance => "no chance is greater than 1".into(),
        Argument::Bound(None) => "no bound was proved".into(),
        Argument::Bound(Some((bound, method))) => {
            let source = match method {
                Method::Search => "the best bound among the positions left to search",
                Method::Leap => "what the leap engine has left to try",
                _ => source(*method),
            };
            format!("{source} shows that {}", wording::limit(rules, &Number(bound.clone()), true))
        }
        Argument::Minimax => "each position is worth its best action to the side that chooses there".into(),
        Argument::Ranked => {
            "each later goal was solved among the plays that are exactly best in those before it".into()
        }
        Argument::MeetsBound => "the plan meets that bound, so none is better".into(),
        Argument::Glanced(0) => "the fight is decided before any choice is made".into(),
        Argument::Glanced(states) => {
            format!("the fight is small enough to need no analysis: {}", searched(outcome, *states))
        }
        Argument::Searched(states) => searched(outcome, *states),
        Argument::PlayedOut { has_leapt } => {
            let name = rules.strategy.as_ref().map_or("", |strategy| &strategy.name);
            let pace = if *has_leapt { "with its repeats skipped in closed form" } else { "turn by turn" };
            let end = match outcome {
                Outcome::Unwinnable(why) | Outcome::Unbounded(why) => Some(cause::clause(rules, why)),
                _ => cycle(),
            };
            let start = format!("the strategy `{name}` leaves no choice, so its one play is followed {pace}");
            return [start].into_iter().chain(end).collect();
        }
        Argument::Classic(fight) => {
            let [form, counts] = classic::method(*fight).map(String::from);
            return match outcome.play() {
                Some(play) => vec![form, counts, uses(&play.plan)],
                None => vec![form, "here no play of that form wins".into()],
            };
        }
        Argument::Diagrams { variables, tables } => format!(
            "the plays that each of {} allows, merged into {} and paid by prices, bound what any position can reach",
            counted(*variables as u64, "variable"),
            counted(*tables as u64, "decision diagram")
        ),
        Argument::KeepsToLimit => "the best plan with no turn limit keeps to the limit".into(),
        Argument::Swept { explored, met, states, lane, threads } => {
            let along = lane.map(|lane| format!(", for all values of {} at once", rules.variables[lane].name));
            let left = (explored < met).then(|| format!("; {} of {met} groups of them are unexplored", met - explored));
            let (states, threads) = (counted(*states, "position"), counted(*threads, "thread"));
            format!("{states} were solved{}, on {threads}{}", along.unwrap_or_default(), left.unwrap_or_default())
        }
        Argument::TableKeeps { kept, added } => {
            format!("a state of the table keeps {}; its moves add up {}", names(rules, kept), names(rules, added))
        }
        Argument::TableSize { explored, met } => format!("the table has {explored} nodes explored, of {met} met"),
    }]
}

fn source(method: Method) -> &'static str {
    match method {
        Method::Classic => "the classic engine",
        Method::Strategy => "the strategy",
        Method::Relaxation => "a relaxed fight, in which each action always does its best,",
        Method::Search => "the search",
        Method::Diagrams => "a search by decision diagrams of the variables",
        Method::Leap => "the leap engine's work so far",
        Method::Derived => "the leap engine's work on simpler fights, derived from this one,",
        Method::Counts => "an integer program over how often each action is played",
        Method::Allocation => "sharing the turns among the fight's independent parts",
        Method::Deferral => "banking turns until their targets matter",
        Method::Corridor => "keeping one level no further out than the demands need",
        Method::Habits => "trying simple habits: one action again and again, and another where that fails",
        Method::Loops => "looking a few hundred moves ahead, and repeating the best loops seen there",
        Method::Chance => "the chance engine",
    }
}

fn searched(outcome: &Outcome, states: u64) -> String {
    let result = match outcome {
        Outcome::Solved(_) | Outcome::Expected { .. } => "leaves no play that could do better",
        Outcome::Unwinnable(_) => "leaves no play that could count",
        Outcome::Unbounded(_) => "finds a loop that gains each time round, and loses nothing",
        Outcome::Stopped(..) | Outcome::Faulty(..) => "did not finish",
    };
    format!("a search of {} {result}", counted(states, "position"))
}

fn phases(rules: &Rules, phases: &[Phase]) -> Vec<String> {
    let name = |phase: &Phase| &rules.actions[phase.action].name;
    let searched = phases.iter().filter(|phase| phase.counts_played > 0).map(|phase| {
        let (counts, intervals) = (counted(phase.counts_played, "count"), counted(phase.intervals_bounded, "interval"));
        format!("for {}, {counts} played out and {intervals} bounded leave no better choice", name(phase))
    });
    let mut clauses: Vec<_> = searched.collect();
    if clauses.is_empty() {
        clauses.push("that leaves one play, which is followed to its end by skipping its cycles".into());
    }
    let used: Vec<_> = phases.iter().map(|phase| format!("{} {}", name(phase), counted(phase.times, "time"))).collect();
    clauses.push(format!("the best plan plays {}", used.join(", then ")));
    clauses
}

/// The repeat that takes up most of a plan.
fn cycle(plan: &Plan) -> Option<String> {
    let (round, times) = plan.main_cycle()?;
    let text = (round.length() <= LONGEST_QUOTE).then(|| {
        let actions: Vec<_> = round.action_indices().collect();
        format!(", `{}`,", Plan::folded(plan.actions.clone(), &actions))
    });
    let (length, times) = (counted(round.length(), "action"), counted(times, "time"));
    Some(format!("a cycle of {length}{} comes {times} in a row", text.unwrap_or_default()))
}

/// How often a plan plays each action.
fn uses(plan: &Plan) -> String {
    let uses = plan.actions.iter().enumerate().map(|(action, name)| (name, plan.uses_of(action))).filter(|it| it.1 > 0);
    let uses: Vec<_> = uses.map(|(name, times)| format!("{name} {}", counted(times, "time"))).collect();
    format!("here the best plan plays {}", uses.join(", "))
}

/// A list is named once.
fn names(rules: &Rules, slots: &[Slot]) -> String {
    let mut names: Vec<_> =
        slots.iter().map(|&it| &rules.variables[it]).map(|it| it.list.as_deref().unwrap_or(&it.name)).collect();
    names.dedup();
    if names.is_empty() { "nothing".into() } else { names.join(", ") }
}
