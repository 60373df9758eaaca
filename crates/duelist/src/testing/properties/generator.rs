//! The generator and the naive search are themselves tested.

use super::{PLAIN_CAP, cap};
use crate::Setup;
use crate::model::lower::rules_of;
use crate::testing::fights::{Flavour, sample};
use crate::testing::naive::{Graph, Merge, Verdict, Worth};
use crate::testing::trial::{for_random_fights, require};

#[test]
fn every_construct_without_chance_appears() {
    let constructs = "param |var |def tense|mix(|rule tick|do tick|do hurt(|before {|after {|\naction |free action |\
        [i in 1..len(T)]|, j in |\nwin |\nlose |minimize |maximize turns|maximize chance| within |strategy | when |\
        \x20charges | cooldown | += | -= | *= |row[1] = |row = [|let |{ if |} else if |} else {|for k|break|together {|\
        1e1|1_0|0.5|125e-2|true|false|체력| # | then | or | and |not | < | <= | > | >= | == | != | + | - | * | / | // |\
        \x20% |(-a)|min(row)|max(row)|sum(row)|min(a, |max(a, |fill(|abs(|clamp(|floor(|ceil(|round(|T[|turns % ";
    let samples = (0..2000).step_by(4).map(sample);
    let texts: Vec<_> = samples.filter(|it| it.flavour == Flavour::Wild).map(|it| it.text).collect();
    for construct in constructs.split('|') {
        assert!(texts.iter().any(|text| text.contains(construct)), "no fight has {construct:?}");
    }
}

#[test]
fn the_naive_search_knows_fights_worked_out_on_paper() {
    let score = |score: i32| Worth::Score(score.into());
    let duel = "var foe = 7; var gold = 0; action hit { foe -= 2 }; win foe <= 0";
    for (text, best, is_exact) in [
        (format!("{duel}; action wait {{ }}; minimize turns"), score(4), true),
        (format!("{duel}; action wait {{ }}; maximize turns"), Worth::Unbounded, true),
        (format!("{duel}; action wait {{ }}; maximize turns within 9 turns"), score(-9), true),
        (format!("{duel}; minimize turns within 3 turns"), Worth::Nothing, true),
        (format!("{duel}; action dig {{ gold += 2 }}; maximize gold - 2 * turns"), score(8), true),
        (format!("{duel}; action dig {{ gold += 3 }}; maximize gold - 2 * turns"), Worth::Unbounded, true),
        (format!("{duel}; action slay when turns % 3 == 2 {{ foe = 0 }}; minimize turns"), score(2), true),
        (format!("{duel}; action feed {{ foe += 1 }}; minimize turns"), score(4), false),
        ("action wait { }; maximize turns".into(), Worth::Unbounded, true),
        ("free action wait { }; maximize turns".into(), Worth::Nothing, true),
        ("action wait charges 2 { }; maximize turns".into(), score(-3), true),
    ] {
        let rules = rules_of(&text, &Setup::default()).unwrap();
        assert_eq!(Graph::of(&rules, Merge::Counters, 100).1, Verdict { best, is_exact }, "{text}");
    }
}

#[test]
fn fights_are_of_every_kind_and_merging_counters_changes_no_verdict() {
    let tally = for_random_fights(200, |sample, rules, tally| {
        let (merged, verdict) = Graph::of(rules, Merge::Counters, cap(sample));
        let (plain, _) = Graph::of(rules, Merge::Equal, PLAIN_CAP);
        for state in &plain.states {
            let (Some(one), Some(other)) = (plain.verdict(state), merged.verdict(state)) else { continue };
            require!(one.allows(&other.best) && other.allows(&one.best), "merging: {one:?}, {other:?} at {state:?}");
        }
        let is_solved = verdict.is_exact && matches!(verdict.best, Worth::Score(_));
        let is_long = rules.wants_fewest_turns() && verdict.best >= Worth::Score(20.into());
        tally.note("winnable", is_solved);
        tally.note("long", is_solved && is_long);
        tally.note("unwinnable", verdict.is_exact && verdict.best == Worth::Nothing);
        tally.note("unbounded", verdict.best == Worth::Unbounded);
        tally.note("open", !verdict.is_exact);
        Ok(())
    });
    for (feature, percent) in [("winnable", 35), ("long", 3), ("unwinnable", 8), ("unbounded", 1), ("open", 5)] {
        tally.assert_percent(feature, percent);
    }
}
