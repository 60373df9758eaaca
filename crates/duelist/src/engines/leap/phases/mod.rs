//! Phases: for fights whose actions are proved to have an order, with a heal that can wait.
//!
//! A play of that form is fixed by one count for each phase but the last, and each is fast-forwarded. The counts are
//! searched by branch and bound, which takes a few intervals for each doubling where the score has a slope, and up to
//! one for each count where it is flat.

mod counts;
mod policy;

use dashu_ratio::RBig;

use super::Attempt;
use crate::analysis::{Analysis, Order, findings};
use crate::base::budget::Budget;
use crate::base::integer::Int;
use crate::base::number::Number;
use crate::engines::outcome::{Head, Outcome, Play};
use crate::fast_forward::{Forward, Halt, Meter, Point};
use crate::model::Rules;
use crate::plan::{Plan, Step};
use crate::report::wording::count;
use counts::{Abort, Counter, Found, Quest};

/// The work that spelling out the best plan may take once a limit has been reached.
const GRACE: u64 = 100_000;

/// `allowance` caps the work, in steps of fast-forwarding.
pub(super) fn solve(rules: &Rules, analysis: &mut Analysis, start: &Point, budget: &Budget, allowance: u64) -> Attempt {
    let Some(order) = analysis.order() else { return Attempt::Declined("no order of the actions is proved".into()) };
    let (courses, ample) = (analysis.courses(&order), Budget { memory_limit: budget.memory_limit, ..Budget::ample() });
    let mut counter = Counter {
        rules,
        order: &order,
        variable_facts: &analysis.facts.variable_facts,
        courses,
        forwards: order.phases.iter().map(|_| Forward::default()).collect(),
        meter: Meter::new(budget, allowance),
        tried: vec![[0; 2]; order.phases.len()],
    };
    let mut quest = Quest::default();
    let result = counter.pursue(&mut quest, start);
    counter.meter = Meter::new(&ample, if result.is_ok() { u64::MAX } else { GRACE });
    let best = quest.best.as_ref().and_then(|found| Some((play(&mut counter, start, found)?, found)));
    let mut argument = findings::of_directions(rules, counter.variable_facts);
    argument.extend(findings::of_order(rules, &order));
    let outcome = match (result, best) {
        (Ok(()), Some((play, found))) => {
            argument.extend(counts_tried(rules, &order, &counter.tried, found));
            Outcome::Solved(play)
        }
        (Ok(()), None) if quest.best.is_none() => Outcome::Unwinnable(format!(
            "if any play {}, one does that plays {}, and none of those does",
            if rules.wins.is_empty() { "ends" } else { "wins" },
            form(rules, &order)
        )),
        (Err(Abort::Endless), _) => Outcome::Unbounded(format!("playing {} lasts for ever", form(rules, &order))),
        (Err(Abort::Stopped(stop)), best) => {
            let bound = quest
                .bound
                .zip(best.as_ref())
                .map(|(bound, (_, found))| value(rules, bound.min(found.score.clone()), found));
            return Attempt::Unfinished(stop, Head { best: best.map(|best| best.0), bound });
        }
        _ => {
            return Attempt::Declined(
                "a play in the proved order meets a mistake, or a count too large to hold".into(),
            );
        }
    };
    Attempt::Settled(outcome, argument)
}

fn value(rules: &Rules, score: Int, found: &Found) -> RBig {
    let numerator = rules.goal.objective.cost(score);
    RBig::from_parts_signed(numerator.to_big(), found.denominator.to_big())
}

/// Plays the counts again, to write them down.
fn play(counter: &mut Counter, start: &Point, found: &Found) -> Option<Play> {
    let rules = counter.rules;
    let (mut plan, mut point) = (Plan::over(rules.actions.iter().map(|action| &action.name)), start.clone());
    for (phase, &count) in found.counts.iter().rev().enumerate() {
        let ends = phase + 1 == found.counts.len();
        // Blocks that were learnt elsewhere would cut the plan in odd places.
        counter.forwards[phase] = Forward::default();
        let journey = counter.journey(phase, &mut point, Some(count).filter(|_| !ends));
        if matches!(journey.halt, Halt::Stopped(_)) {
            return None;
        }
        plan.append(&journey.runs);
        plan.push(Step::action(counter.order.phases[phase], ends.into()));
    }
    Some(Play { plan: plan.tidied(), value: value(rules, found.score.clone(), found) })
}

fn form(rules: &Rules, order: &Order) -> String {
    let phases: Vec<_> = order.phases.iter().map(|&action| rules.actions[action].name.as_str()).collect();
    let heal =
        order.heal.map(|heal| format!(", with {} only where that cannot go on without it", rules.actions[heal].name));
    phases.join(", then ") + &heal.unwrap_or_default()
}

fn counts_tried(rules: &Rules, order: &Order, tried: &[[u64; 2]], found: &Found) -> Vec<String> {
    let name = |phase: usize| &rules.actions[order.phases[phase]].name;
    let number = |amount: u128| Number(amount.into());
    let searched = tried.iter().enumerate().filter(|(_, tried)| tried[0] > 0).map(|(phase, &[counts, intervals])| {
        let (counts, intervals) =
            (count(&number(counts.into()), "count"), count(&number(intervals.into()), "interval"));
        format!("for {}, {counts} played out and {intervals} bounded leave no better choice", name(phase))
    });
    let mut clauses: Vec<_> = searched.collect();
    if clauses.is_empty() {
        clauses.push("that leaves one play, which is followed to its end by skipping its cycles".into());
    }
    let used = found
        .counts
        .iter()
        .rev()
        .enumerate()
        .map(|(phase, &times)| format!("{} {}", name(phase), count(&number(times), "time")));
    clauses.push(format!("the best plan plays {}", used.collect::<Vec<_>>().join(", then ")));
    clauses
}
