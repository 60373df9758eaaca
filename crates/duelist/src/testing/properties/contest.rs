//! The methods for contest fights decline, or agree with the naive search.

use std::time::Duration;

use super::leap::forced;
use super::search::agrees;
use crate::analysis::Analysis;
use crate::base::budget::Budget;
use crate::engines::leap::corridor;
use crate::engines::outcome::{Outcome, Partial};
use crate::engines::{allocation, deferral, search};
use crate::model::Rules;
use crate::testing::fights::{Sample, demands, gauntlet, procession, resources, sample, shop};
use crate::testing::naive::{Graph, Merge};
use crate::testing::trial::{Tally, for_fights_from};

const CAP: usize = 20_000;
const ALLOWANCE: u64 = 3_000_000;

fn compare(draw: fn(u64) -> Sample, count: u64, solve: impl Fn(&Rules) -> Option<Outcome>) -> Tally {
    for_fights_from(draw, count, |_, rules, tally| {
        let rules = &Rules { strategy: None, ..rules.clone() };
        let Some(outcome) = solve(rules) else { return Ok(()) };
        let verdict = Graph::of(rules, Merge::Counters, CAP).1;
        tally.note("applies", true);
        tally.note("solved", matches!(outcome, Outcome::Solved(_)));
        tally.note("solved, and known exactly", verdict.is_exact && matches!(outcome, Outcome::Solved(_)));
        tally.note("unwinnable", verdict.is_exact && matches!(outcome, Outcome::Unwinnable(_)));
        agrees(rules, &outcome, &verdict)
    })
}

#[test]
fn allocation_agrees_with_the_naive_search() {
    let solve = |rules: &Rules| Some(allocation::solve(rules, &Budget::ample(), ALLOWANCE).ok()?.outcome);
    let tally = compare(resources, 250, solve);
    tally.assert_percent("solved, and known exactly", 30);
    tally.assert_percent("unwinnable", 5);
    compare(sample, 100, solve);
}

#[test]
fn deferral_agrees_with_the_naive_search() {
    let solve = |rules: &Rules| Some(deferral::solve(rules, 1, &Budget::ample(), ALLOWANCE).ok()?.outcome);
    let tally = compare(procession, 250, solve);
    tally.assert_percent("solved, and known exactly", 45);
    tally.assert_percent("unwinnable", 2);
    compare(sample, 100, solve);
}

#[test]
fn least_levels_agree_with_the_naive_search() {
    let budget = &Budget::ample();
    let solve =
        |rules: &Rules| Some(corridor::solve(rules, &Analysis::new(rules, budget), budget, ALLOWANCE).ok()?.outcome);
    let tally = compare(demands, 250, solve);
    tally.assert_percent("solved, and known exactly", 14);
    tally.assert_percent("unwinnable", 5);
    compare(sample, 100, solve);
}

/// Purchases have no end, so the naive search sees only the cheaper plays. None of those may beat the answer.
#[test]
fn capped_phases_agree_with_the_naive_search() {
    compare(shop, 25, |rules| forced(rules, ALLOWANCE)).assert_percent("solved", 70);
}

#[test]
fn a_search_with_long_lists_agrees_with_the_naive_search() {
    let solve = |rules: &Rules| {
        let (mut analysis, budget) =
            (Analysis::new(rules, &Budget::ample()), Budget::ample().at_most(Duration::from_secs(30)));
        Some(search::solve(rules, &mut analysis, &budget, Partial::default()).outcome)
    };
    compare(gauntlet, 60, solve).assert_percent("solved, and known exactly", 80);
}
