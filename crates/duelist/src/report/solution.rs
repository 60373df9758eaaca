//! Turns a solution into an answer.

use std::sync::Arc;

use dashu_ratio::RBig;

use super::answer::{Answer, Comparison, RulesOfThumb, Status};
use super::figures::{self, Towards};
use super::mixes::Mixes;
use super::policy::Policy;
use super::{argument, cause, certain, chance, hint, log, objection, ranks, wording};
use crate::base::error::Diagnostic;
use crate::base::number::Number;
use crate::engines::outcome::{Outcome, Partial};
use crate::engines::reasons::Cause;
use crate::engines::simulation::list::List;
use crate::engines::solver::{Engine, Settings};
use crate::model::{Owner, Rules};
use crate::portfolio::estimate::Guess;
use crate::portfolio::solution::{Resignation, Solution};

pub(crate) fn answer(rules: &Rules, settings: &Settings, solution: Solution) -> Answer {
    let mut answer = values(rules, settings, &solution);
    let (is_certain, outcome) = (solution.engine != Engine::Chance, &solution.outcome);
    let mut clauses: Vec<_> = solution.argument.iter().flat_map(|it| argument::clauses(rules, it, outcome)).collect();
    if let Some(Resignation::TooFar { turns, leap }) = &solution.resignation {
        clauses.push(match leap {
            Ok(stop) => format!("the leap engine stopped, since {}", wording::stop(*stop)),
            Err(why) => format!("the leap engine declines, since {}", objection::clause(rules, why)),
        });
        clauses.push(format!("a search would have to go at least {} deep", wording::counted(*turns, "turn")));
    }
    if let Outcome::Expected { .. } = outcome {
        clauses.extend(chance::soundness(&answer));
    }
    let turns = solution.replayed.as_ref().map(|replayed| replayed.turns.clone());
    match (&answer.plan, solution.replayed) {
        (Some(_), None) => {
            answer.warnings.push(Diagnostic::unplaced("there was no time to replay the whole plan").into_warning());
        }
        (_, Some(replayed)) => {
            clauses.push("the plan was replayed by the rules, and reaches its value".into());
            answer.table = Some(replayed.table);
        }
        (None, None) => {}
    }
    answer.explanation = clauses.iter().map(|clause| argument::sentence(rules, clause)).collect();
    answer.log = solution.log.iter().map(|note| log::line(rules, note, outcome)).collect();

    let extras = solution.extras;
    if !is_certain
        && matches!(outcome, Outcome::Unwinnable(Cause::NotSure))
        && !rules.wins.is_empty()
        && !settings.is_brief
    {
        let best = extras.best_chance.map(|best| values(&rules.for_best_chance(), &Settings::default(), &best));
        let clause = chance::best_chance(rules, best.as_ref().filter(|best| best.status == Status::Solved));
        answer.reason = answer.reason.map(|reason| format!("{reason}; {clause}"));
    }
    answer.outlook = extras.outlook;
    answer.exact_values = solution.values.into_iter().map(Number).collect();
    let written = |it: &Number| if answer.is_decimal { Number(figures::between_bounds_of(&it.0)) } else { it.clone() };
    answer.values = answer.exact_values.iter().map(written).collect();
    let best = answer.value.as_ref().map_or(0.0, Number::to_f64);
    let thumb = |list: &List, given_up: Option<f64>, sentence| {
        let (lines, is_enemy) =
            (list.texts(rules).iter().map(|it| wording::one_line(it)).collect(), list.owner == Owner::Enemy);
        RulesOfThumb { lines, is_exact: given_up.is_none(), given_up: given_up.unwrap_or(0.0), is_enemy, sentence }
    };
    [answer.rules_of_thumb, answer.enemy_rules_of_thumb] = extras
        .rules_of_thumb
        .map(|it| it.map(|(list, given_up)| thumb(&list, given_up, chance::cost_of_thumb(rules, given_up, best))));
    if let Some(Guess { list, estimate, policy }) = extras.guess {
        let bound = rules.goal.objective.worst_first([&answer.lower, &answer.upper])[1].as_ref();
        let gap = bound.zip(estimate).map_or(0.0, |(bound, estimate)| (bound.to_f64() - estimate.value).abs());
        answer.rules_of_thumb = list.map(|list| thumb(&list, Some(gap), "the best that were found".into()));
        (answer.estimate, answer.policy) = (estimate, Some(Policy::new(Arc::new(policy))));
    }
    answer.mixes = extras.mixes.map(|sides| Mixes::new(rules, sides));
    if let (Some(widest), Outcome::Stopped(stop, _)) = (&extras.widest, outcome) {
        answer.hint = Some(hint::sentences(rules, widest, *stop));
    }
    answer.sentence = match settings.luck {
        _ if is_certain => certain::headline(rules, &answer, turns.as_ref()),
        Some(luck) => chance::with_luck(rules, luck, &answer),
        None => chance::headline(rules, &answer),
    };
    answer.sentence += &ranks::sentence(rules, &answer, !is_certain);
    if rules.questions.has_no_goal && answer.status == Status::Solved {
        answer.sentence = answer.outlook.as_ref().filter(|_| !is_certain).map_or(answer.sentence, chance::description);
        (answer.value, answer.lower, answer.upper, answer.reason) = (None, None, None, None);
    }
    if !rules.is_game && rules.actions.iter().any(|it| it.is_automatic) && !rules.actions[0].is_automatic {
        let is_automatic = |name: &str| rules.actions.iter().any(|it| it.is_automatic && it.name == name);
        answer.plan = answer.plan.map(|plan| plan.without(is_automatic));
    }
    if let Some(best) = extras.best_play {
        let (free, turns) =
            (Rules { strategy: None, ..rules.clone() }, best.replayed.as_ref().map(|it| it.turns.clone()));
        let best = self::answer(&free, &Settings { is_brief: true, ..settings.clone() }, *best);
        let sentence = match is_certain {
            true => certain::comparison(&free, &answer, &best, turns.as_ref()),
            false => chance::comparison(&free, &answer, &best),
        };
        answer.log.extend(best.log.iter().map(|line| format!("without the strategy, {line}")));
        answer.comparison = Some(Box::new(Comparison { best, sentence }));
    }
    answer
}

/// The answer's status, numbers and plan.
fn values(rules: &Rules, settings: &Settings, solution: &Solution) -> Answer {
    let new = |status, reason| Answer { reason, ..Answer::new(status, solution.engine, String::new()) };
    let rounded = |bound: &RBig, towards| figures::bound(bound, towards);
    let answer = match &solution.outcome {
        Outcome::Faulty(..) => unreachable!("a fault is a failure"),
        Outcome::Solved(_) => new(Status::Solved, None),
        Outcome::Unwinnable(why) if rules.goal.is_chance => {
            Answer { value: Some(0.into()), ..new(Status::Solved, Some(cause::clause(rules, why))) }
        }
        Outcome::Unwinnable(why) => new(Status::Unwinnable, Some(cause::clause(rules, why))),
        Outcome::Unbounded(why) => new(Status::Unbounded, Some(cause::clause(rules, why))),
        Outcome::Expected { lower, upper, policy } => {
            let solved = Answer { policy: policy.clone().map(Policy::new), ..new(Status::Solved, None) };
            if lower == upper && (settings.is_exact || lower.denominator().is_one()) {
                return Answer { value: Some(Number(lower.clone())), ..solved };
            }
            let upper = if rules.goal.is_chance { upper.min(&RBig::ONE).clone() } else { upper.clone() };
            let (lower, upper) = (rounded(lower, Towards::Down), rounded(&upper, Towards::Up));
            let [value, lower, upper] = [figures::between(&lower, &upper), lower, upper].map(|it| Some(Number(it)));
            Answer { value, lower, upper, is_decimal: true, ..solved }
        }
        Outcome::Stopped(stop, Partial { best, reached, bound, .. }) => {
            let reason = match &solution.resignation {
                None => wording::stop(*stop).into(),
                Some(Resignation::LittleTimeLeft) => "too little of the time limit was left to go on".into(),
                Some(Resignation::EndlessGame) => {
                    "the value of a loop in which both sides choose does not settle".into()
                }
                Some(Resignation::TooFar { leap, .. }) => {
                    let verdict = if leap.is_ok() { "cannot finish" } else { "does not apply" };
                    format!("the fight is far too long to search, and the leap engine {verdict}")
                }
            };
            let reached = best.as_ref().map(|play| &play.value).or(reached.as_ref());
            let [lower, upper] = rules.goal.objective.worst_first([reached, bound.as_ref()]);
            let is_decimal = solution.engine == Engine::Chance;
            let [lower, upper] = match (is_decimal, rules.goal.is_chance) {
                (true, _) => [lower.map(|it| rounded(it, Towards::Down)), upper.map(|it| rounded(it, Towards::Up))],
                (false, true) => [Some(RBig::ZERO), Some(RBig::ONE)],
                (false, false) => [lower.cloned(), upper.cloned()],
            };
            Answer {
                lower: lower.map(Number),
                upper: upper.map(Number),
                is_decimal,
                ..new(Status::Stopped, Some(reason))
            }
        }
    };
    match solution.outcome.play() {
        Some(play) => Answer { value: Some(Number(play.value.clone())), plan: Some(play.plan.clone()), ..answer },
        None => answer,
    }
}
