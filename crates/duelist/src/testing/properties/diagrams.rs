//! The decision diagrams decline, or agree with the naive search after any number of rounds.

use dashu_ratio::RBig;

use super::search::{agrees, replayed};
use crate::Setup;
use crate::analysis::{Analysis, Facts};
use crate::base::budget::Budget;
use crate::engines::diagrams::{Pace, solve};
use crate::engines::outcome::{Outcome, Partial, Play};
use crate::model::Rules;
use crate::model::lower::rules_of;
use crate::plan::Plan;
use crate::testing::fights::raid;
use crate::testing::naive::{Graph, Merge, Worth};
use crate::testing::trial::{Check, Tally, for_fights_from, for_random_fights, require};

const CAP: usize = 6000;

fn each_pace_agrees(rules: &Rules, tally: &mut Tally) -> Check {
    let (verdict, budget) = (Graph::of(rules, Merge::Counters, CAP).1, &Budget::ample());
    if !verdict.is_exact {
        return Ok(());
    }
    // A plan that is a hair short of the best prunes all that can be pruned. It is no plan, so it must not be kept.
    let nearly_best = match &verdict.best {
        Worth::Score(score) => Some(rules.goal.objective.cost(score + RBig::from_parts(1.into(), 1_000_000u32.into()))),
        _ => None,
    };
    let nearly_best = Partial::new(nearly_best.map(|value| Play { plan: Plan::default(), value }), None);
    let (proved, none) = (Analysis::new(rules, budget).facts, Facts::none(rules));
    for (facts, known, first_width, most_rounds) in [
        (&proved, Partial::default(), 1, 1),
        (&proved, Partial::default(), 1, 3),
        (&proved, Partial::default(), 64, u64::MAX),
        (&proved, nearly_best.clone(), 1, u64::MAX),
        (&none, nearly_best, 2, u64::MAX),
    ] {
        let pace = Pace { first_width, most_sweeps: 8, most_rounds };
        let Ok(claim) = solve(rules, &facts.variable_facts, known, budget, pace) else { return Ok(()) };
        agrees(rules, &claim.outcome, &verdict).map_err(|it| format!("{it}, from width {first_width}"))?;
        let is_stopped = matches!(claim.outcome, Outcome::Stopped(..));
        require!(!is_stopped || most_rounds < u64::MAX, "undecided: {:?}", claim.outcome);
        tally.note("stopped after one round", is_stopped && most_rounds == 1);
    }
    tally.note("solved", verdict.best != Worth::Nothing);
    tally.note("unwinnable", verdict.best == Worth::Nothing);
    Ok(())
}

#[test]
fn diagrams_agree_with_the_naive_search_on_raids() {
    let tally = for_fights_from(raid, 60, |_, rules, tally| each_pace_agrees(rules, tally));
    tally.assert_percent("solved", 60);
    tally.assert_percent("stopped after one round", 30);
}

#[test]
fn diagrams_agree_with_the_naive_search_on_any_fight_with_a_turn_limit() {
    let tally = for_random_fights(150, |sample, rules, tally| {
        let mut rules = Rules { strategy: None, ..rules.clone() };
        rules.goal.turn_limit = Some(2 + i128::from(sample.seed % 7));
        each_pace_agrees(&rules, tally)
    });
    tally.assert_percent("solved", 25);
    tally.assert_percent("unwinnable", 5);
}

#[test]
fn a_rotation_too_large_to_search_is_proved() {
    let text = include_str!("../../../../../bench/inputs/ffxiv_warrior.fight");
    let rules = &rules_of(text, &Setup::default().parameter("gcds", "12")).unwrap();
    let (budget, pace) = (&Budget::ample(), Pace { first_width: 256, most_sweeps: 50, most_rounds: 3 });
    let facts = Analysis::new(rules, budget).facts.variable_facts;
    let outcome = solve(rules, &facts, Partial::default(), budget, pace).unwrap().outcome;
    assert_eq!(outcome.value(), Some(9921.into()));
    replayed(rules, outcome.play().unwrap()).unwrap();
}
