//! The intervals of each action's effect hold in play, and the program over counts agrees with the naive search.

use super::search::agrees;
use crate::analysis::effects::Effects;
use crate::base::budget::Budget;
use crate::base::integer::Int;
use crate::engines::counts;
use crate::engines::outcome::{Outcome, Partial};
use crate::model::Rules;
use crate::testing::fights::{Sample, counted};
use crate::testing::naive::{Graph, Merge};
use crate::testing::trial::{Check, Tally, for_fights_from, for_random_fights, require};

const CAP: usize = 4000;

fn agrees_with_the_naive_search(_: &Sample, rules: &Rules, tally: &mut Tally) -> Check {
    let rules = &Rules { strategy: None, ..rules.clone() };
    let Ok(claim) = counts::solve(rules, &Budget::ample(), 100_000) else { return Ok(()) };
    let (graph, verdict) = Graph::of(rules, Merge::Counters, CAP);
    let effects = graph.states.first().and_then(|start| Effects::derive(rules, start, &Budget::ample()).ok());
    let ranges = effects.map_or(Vec::new(), |it| it.at_choice);
    for state in &graph.states {
        let is_inside = ranges.iter().zip(state).all(|(range, &cell)| range.contains(&Int::from(cell)));
        require!(is_inside, "ranges: {state:?} is outside {ranges:?}");
    }
    tally.note("solved", verdict.is_exact && matches!(claim.outcome, Outcome::Solved(_)));
    tally.note("unwinnable", verdict.is_exact && matches!(claim.outcome, Outcome::Unwinnable(_)));
    tally.note(
        "bounded",
        verdict.is_exact && matches!(claim.outcome, Outcome::Stopped(_, Partial { bound: Some(_), .. })),
    );
    agrees(rules, &claim.outcome, &verdict)
}

#[test]
fn counts_agree_with_the_naive_search_on_any_fight() {
    for_random_fights(150, agrees_with_the_naive_search).assert_percent("solved", 8);
}

#[test]
fn counts_agree_with_the_naive_search_on_fights_of_their_kind() {
    let tally = for_fights_from(counted, 300, agrees_with_the_naive_search);
    for (feature, least) in [("solved", 45), ("unwinnable", 5), ("bounded", 5)] {
        tally.assert_percent(feature, least);
    }
}
