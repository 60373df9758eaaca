//! The leap engine declines, or agrees with the searches.

use std::time::Duration;

use super::cap;
use super::search::{agrees, replayed};
use crate::analysis::Analysis;
use crate::base::budget::Budget;
use crate::engines::leap;
use crate::engines::outcome::{Outcome, Partial};
use crate::engines::search;
use crate::model::Rules;
use crate::testing::fights::{Sample, duel};
use crate::testing::naive::{Graph, Merge, Verdict, Worth};
use crate::testing::trial::{Check, Tally, for_fights_from, for_random_fights};

/// Far more than a fight of these sizes needs, so a stop is rare and the shares hardly depend on the clock.
const PATIENCE: Duration = Duration::from_secs(1);
const ALLOWANCE: u64 = 100_000;

/// `None` if it declines.
pub(super) fn forced(rules: &Rules, allowance: u64) -> Option<Outcome> {
    let mut analysis = Analysis::new(rules, &Budget::ample());
    leap::solve(rules, &mut analysis, &Budget::ample().at_most(PATIENCE), allowance).ok().map(|claim| claim.outcome)
}

fn is_settled(outcome: &Option<Outcome>) -> bool {
    !matches!(outcome, None | Some(Outcome::Stopped(..)))
}

fn agrees_with_the_naive_search(sample: &Sample, rules: &Rules, tally: &mut Tally) -> Check {
    let rules = &Rules { strategy: None, ..rules.clone() };
    let outcome = forced(rules, ALLOWANCE);
    let is_accepted = is_settled(&outcome);
    tally.note("accepted", is_accepted);
    let Some(outcome) = outcome else { return Ok(()) };
    let (_, verdict) = Graph::of(rules, Merge::Counters, cap(sample));
    tally.note("stopped", !is_accepted);
    tally.note("accepted, and known exactly", is_accepted && verdict.is_exact);
    tally.note("solved", matches!(outcome, Outcome::Solved(_)));
    agrees(rules, &outcome, &verdict)
}

#[test]
fn leap_declines_or_agrees_with_the_naive_search() {
    let tally = for_random_fights(120, agrees_with_the_naive_search);
    tally.assert_percent("accepted", 55);
    tally.assert_percent("accepted, and known exactly", 45);
}

#[test]
fn leap_agrees_with_the_naive_search_on_small_duels() {
    let tally = for_fights_from(|seed| duel(seed, 1), 240, agrees_with_the_naive_search);
    tally.assert_percent("solved", 70);
}

#[test]
fn leap_agrees_with_the_search_on_middling_duels() {
    let draw = |seed| duel(seed, 25);
    let tally = for_fights_from(draw, 100, |sample, rules, tally| {
        let outcome = forced(rules, ALLOWANCE);
        tally.note("accepted", is_settled(&outcome));
        let Some(outcome) = outcome else { return Ok(()) };
        let (mut analysis, budget) = (Analysis::new(rules, &Budget::ample()), Budget::ample().at_most(PATIENCE));
        let (best, is_exact) = match search::solve(rules, &mut analysis, &budget, Partial::default()).outcome {
            Outcome::Solved(play) => (replayed(rules, &play)?, true),
            Outcome::Unwinnable(_) => (Worth::Nothing, true),
            Outcome::Unbounded(_) => (Worth::Unbounded, true),
            Outcome::Stopped(_, Partial { best: Some(play), .. }) => (replayed(rules, &play)?, false),
            _ => (Worth::Nothing, false),
        };
        tally.note("solved by both", is_exact && matches!(outcome, Outcome::Solved(_)));
        let verdict = Verdict { best, is_exact };
        agrees(rules, &outcome, &verdict)?;
        // The bounds of a search that is cut short must be true too.
        let cut = forced(rules, 10 + sample.seed * 37 % 200);
        tally.note("bounded when cut short", matches!(cut, Some(Outcome::Stopped(_, Partial { bound: Some(_), .. }))));
        cut.map_or(Ok(()), |cut| agrees(rules, &cut, &verdict))
    });
    tally.assert_percent("solved by both", 65);
    tally.assert_percent("bounded when cut short", 3);
}
