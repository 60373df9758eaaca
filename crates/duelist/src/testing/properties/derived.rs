//! Each step of the leap engine's derived fights declines, or agrees with the searches.

use std::time::Duration;

use super::cap;
use super::search::{agrees, replayed};
use crate::analysis::Analysis;
use crate::base::budget::Budget;
use crate::engines::leap::derived::by_each_step;
use crate::engines::outcome::{Outcome, Partial};
use crate::engines::search;
use crate::model::Rules;
use crate::testing::fights::{Sample, duel, variant};
use crate::testing::naive::{Graph, Merge, Verdict, Worth};
use crate::testing::trial::{Check, Tally, for_fights_from, for_random_fights};
use crate::{Fight, Options, Status};

/// Far more than a fight of these sizes needs. A stop is no fault, and only lowers a share.
const PATIENCE: Duration = Duration::from_secs(2);

/// Notes the steps that prove a bound, and whether all of them together settle the fight.
fn each_step_agrees(rules: &Rules, verdict: &Verdict, tally: &mut Tally) -> Check {
    for (step, outcome) in by_each_step(rules, PATIENCE) {
        let is_settled = !matches!(outcome, Outcome::Stopped(..));
        let has_bound = is_settled || matches!(outcome, Outcome::Stopped(_, Partial { bound: Some(_), .. }));
        tally.note(step, verdict.is_exact && if step == "all" { is_settled } else { has_bound });
        agrees(rules, &outcome, verdict).map_err(|complaint| format!("{step}, {complaint}"))?;
    }
    Ok(())
}

fn searched(rules: &Rules) -> Result<Verdict, String> {
    let (mut analysis, budget) = (Analysis::new(rules, &Budget::ample()), Budget::ample().at_most(PATIENCE));
    let (best, is_exact) = match search::solve(rules, &mut analysis, &budget, Partial::default()).outcome {
        Outcome::Solved(play) => (replayed(rules, &play)?, true),
        Outcome::Unwinnable(_) => (Worth::Nothing, true),
        Outcome::Stopped(_, Partial { best: Some(play), .. }) => (replayed(rules, &play)?, false),
        _ => (Worth::Nothing, false),
    };
    Ok(Verdict { best, is_exact })
}

#[test]
fn derived_fights_agree_with_the_naive_search() {
    let tally = for_random_fights(80, |sample, rules, tally| {
        let rules = &Rules { strategy: None, ..rules.clone() };
        each_step_agrees(rules, &Graph::of(rules, Merge::Counters, cap(sample)).1, tally)
    });
    tally.assert_percent("all", 35);
}

#[test]
fn derived_fights_agree_with_the_search_on_duels() {
    let tally =
        for_fights_from(|seed| duel(seed, 8), 30, |_, rules, tally| each_step_agrees(rules, &searched(rules)?, tally));
    tally.assert_percent("all", 30);
}

#[test]
fn derived_fights_agree_with_the_search_on_variants() {
    let draw = |seed: u64| variant(seed, [150, 500, 1200][seed as usize % 3]);
    let tally = for_fights_from(draw, 50, |_, rules, tally| each_step_agrees(rules, &searched(rules)?, tally));
    for (step, least) in [("all", 55), ("parts", 25), ("stages", 35), ("easier", 2), ("opening", 40), ("stack", 8)] {
        tally.assert_percent(step, least);
    }
}

#[test]
fn the_most_damage_within_a_limit_agrees_with_the_search() {
    let draw = |seed: u64| {
        let sample = variant(seed, 1200);
        let lines =
            sample.text.lines().filter(|line| !["win", "minimize", "maximize"].iter().any(|it| line.starts_with(it)));
        let goal = format!("minimize boss within {} turns", 8 + seed % 25);
        Sample { text: lines.chain([&*goal]).collect::<Vec<_>>().join("\n"), ..sample }
    };
    for_fights_from(draw, 20, |_, rules, tally| each_step_agrees(rules, &searched(rules)?, tally))
        .assert_percent("target", 50);
}

#[test]
#[ignore = "up to ten seconds a fight; run it with --release -- --ignored --nocapture"]
fn most_huge_variants_are_proved() {
    let options = Options::default().time_limit(Some(Duration::from_secs(10)));
    let tally = for_fights_from(
        |seed| variant(seed, 1_000_000_000),
        200,
        |sample, _, tally| {
            let answer = Fight::parse("variant", &sample.text).and_then(|fight| fight.solve(&sample.setup(), &options));
            let answer = answer.map_err(|error| error.to_string())?;
            println!("# seed {}: {answer}\n{}", sample.seed, sample.text);
            tally.note("proved", answer.status != Status::Stopped);
            Ok(())
        },
    );
    tally.assert_percent("proved", 80);
}
