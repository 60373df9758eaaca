//! Turns what the chance engine proves into an answer, with the policy and its outlook in a form that people can read.

mod decision_list;
mod figures;
mod outlook;
mod sample;
mod sentences;

use std::ops::ControlFlow;
use std::panic::resume_unwind;
use std::sync::Arc;
use std::thread;

use dashu_base::Abs;
use dashu_ratio::RBig;

use super::{Luck, Policy, Request, Verdict, luck};
use crate::api::options::Options;
use crate::base::budget::{Budget, STACK};
use crate::base::error::Error;
use crate::base::number::Number;
use crate::model::Rules;
use crate::plan::replay::explain;
use crate::report::answer::{Answer, Comparison, Engine, RulesOfThumb, Status};
use crate::report::policy;
use decision_list::Imitation;
use figures::Towards;
pub(crate) use sample::sample;

/// Up to this many states, each length of the rules of thumb is solved. Past it only the longest is.
const FEW_STATES: u64 = 60_000;

/// A shorter list is preferred if it gives up at most this many times as much.
const BREVITY: f64 = 1.25;

/// The part of the time left that each side question may take.
const SIDE_SHARE: f64 = 0.4;

pub(crate) fn answer(
    rules: &Rules,
    options: &Options,
    budget: &Budget,
    log: &mut Vec<String>,
) -> Result<Answer, Error> {
    log.push("chance: chosen, since the fight draws by chance or it was asked for".into());
    if let Some(luck) = options.luck {
        return with_luck(rules, luck, budget, log);
    }
    let request = Request { is_exact: options.is_exact, wants_policy: !options.is_brief };
    let (mut answer, policy) = settle(rules, super::solve(rules, request, budget, log), request)?;
    answer.sentence = sentences::headline(rules, &answer);
    answer.explanation = sentences::explanation(&answer, log);
    if options.is_brief {
        return Ok(answer);
    }
    if answer.status == Status::Unwinnable && !rules.wins.is_empty() {
        add_best_chance(rules, &mut answer, budget);
    }
    if let Some(policy) = policy {
        (answer.outlook, answer.rules_of_thumb) = side_by_side(
            budget,
            |budget| outlook::of(rules, &*policy, budget),
            |budget| rules.strategy.is_none().then(|| rules_of_thumb(rules, &*policy, &answer, budget)).flatten(),
        );
        answer.policy = Some(policy::Policy::new(rules, policy.columns(), Arc::new(policy.clone())));
    }
    if rules.strategy.is_some() {
        let free = Rules { strategy: None, ..rules.clone() };
        answer.comparison = side_answer(&free, options.is_exact, &budget.share(SIDE_SHARE))
            .map(|best| Box::new(Comparison { sentence: sentences::comparison(&free, &answer, &best), best }));
    }
    Ok(answer)
}

/// Answers two side questions, at once if there are threads. Each has half the memory either way.
fn side_by_side<A: Send, B>(
    budget: &Budget,
    first: impl Fn(&Budget) -> A + Sync,
    second: impl FnOnce(&Budget) -> B,
) -> (A, B) {
    let share = || Budget { memory_limit: budget.memory_limit / 2, ..budget.share(SIDE_SHARE) };
    let first = || first(&share());
    thread::scope(|scope| {
        let hire = || thread::Builder::new().stack_size(STACK).spawn_scoped(scope, first).ok();
        let Some(helper) = (budget.threads > 1).then(hire).flatten() else { return (first(), second(&share())) };
        let second = second(&share());
        (helper.join().unwrap_or_else(|panic| resume_unwind(panic)), second)
    })
}

/// The answer's status and numbers, without its words.
fn settle(rules: &Rules, verdict: Verdict, request: Request) -> Result<(Answer, Option<Arc<dyn Policy>>), Error> {
    let new = |status, reason| Answer { reason, ..Answer::new(status, Engine::Chance, String::new()) };
    let rounded = |bound: Option<RBig>, towards| bound.map(|bound| Number(figures::bound(&bound, towards)));
    Ok(match verdict {
        Verdict::Faulty(fault, plan) => return Err(explain::fault(rules, &fault, &plan)),
        Verdict::Unwinnable(reason) => (new(Status::Unwinnable, Some(reason)), None),
        Verdict::Unbounded(reason) => (new(Status::Unbounded, Some(reason)), None),
        Verdict::Stopped { stop, lower, upper } => {
            let (lower, upper) = (rounded(lower, Towards::Down), rounded(upper, Towards::Up));
            (Answer { lower, upper, is_decimal: true, ..new(Status::Stopped, Some(stop.reason().into())) }, None)
        }
        Verdict::Solved { lower, upper, policy }
            if lower == upper && (request.is_exact || lower.denominator().is_one()) =>
        {
            (Answer { value: Some(Number(lower)), ..new(Status::Solved, None) }, policy)
        }
        Verdict::Solved { lower, upper, policy } => {
            let upper = if rules.goal.is_chance { upper.min(RBig::ONE) } else { upper };
            let (lower, upper) = (figures::bound(&lower, Towards::Down), figures::bound(&upper, Towards::Up));
            let [value, lower, upper] = [figures::between(&lower, &upper), lower, upper].map(|it| Some(Number(it)));
            (Answer { value, lower, upper, is_decimal: true, ..new(Status::Solved, None) }, policy)
        }
    })
}

/// The value alone, of a question that the user did not ask. A mistake that only it meets is not owed.
fn side_answer(rules: &Rules, is_exact: bool, budget: &Budget) -> Option<Answer> {
    budget.check().ok()?;
    let (request, budget) = (Request { is_exact, wants_policy: false }, Budget { listener: None, ..budget.clone() });
    let (mut answer, _) = settle(rules, super::solve(rules, request, &budget, &mut Vec::new()), request).ok()?;
    answer.sentence = sentences::headline(rules, &answer);
    Some(answer)
}

fn add_best_chance(rules: &Rules, answer: &mut Answer, budget: &Budget) {
    let best = side_answer(&rules.for_best_chance(), false, &budget.share(SIDE_SHARE));
    let clause = sentences::best_chance(rules, best.as_ref().filter(|best| best.status == Status::Solved));
    answer.reason = answer.reason.take().map(|reason| format!("{reason}; {clause}"));
    answer.sentence = sentences::headline(rules, answer);
}

fn rules_of_thumb(rules: &Rules, policy: &dyn Policy, answer: &Answer, budget: &Budget) -> Option<RulesOfThumb> {
    let (imitation, best) = (Imitation::new(rules, policy, budget)?, answer.value.as_ref()?);
    let written = |lines: &[decision_list::Line], given_up: Option<f64>| RulesOfThumb {
        lines: lines.iter().map(|line| imitation.text(line)).collect(),
        is_exact: given_up.is_none(),
        given_up: given_up.unwrap_or(0.0),
        sentence: sentences::cost_of_thumb(rules, given_up, best.to_f64()),
    };
    if imitation.is_exact(&imitation.lines) {
        return Some(written(&imitation.lines, None));
    }
    let dropped = 0..=if policy.size() <= FEW_STATES { imitation.lines.len() - imitation.plain } else { 0 };
    let solved = dropped.filter_map(|dropped| {
        let lines = &imitation.lines[dropped..];
        let rules = Rules { strategy: Some(imitation.strategy(lines)), ..rules.clone() };
        Some((lines, (side_answer(&rules, false, budget)?.value?.0 - &best.0).abs().to_f64().value()))
    });
    let solved: Vec<_> = solved.collect();
    let least = solved.iter().map(|it| it.1).reduce(f64::min)?;
    let (lines, given_up) = solved.into_iter().rfind(|it| it.1 <= least * BREVITY)?;
    Some(written(lines, Some(given_up)))
}

fn with_luck(rules: &Rules, luck: Luck, budget: &Budget, log: &mut Vec<String>) -> Result<Answer, Error> {
    let (verdict, plan) = luck::solve(rules, luck, budget, log);
    let (answer, _) = settle(rules, verdict, Request { is_exact: true, wants_policy: false })?;
    Ok(Answer { sentence: sentences::with_luck(rules, luck, &answer), plan, ..answer })
}

impl policy::Choices for Arc<dyn Policy> {
    fn size(&self) -> u64 {
        Policy::size(&**self)
    }

    fn each(&self, visit: &mut dyn FnMut(&[i128], usize) -> ControlFlow<()>) {
        Policy::each(&**self, visit);
    }
}
